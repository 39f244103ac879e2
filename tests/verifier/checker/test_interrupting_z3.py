"""Ctrl-C reaches the caller wherever z3 is at work, and changes no result."""

import gc
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import z3
from kernel_values import condition
from quus.generators.word_problems.target_values import baseline, scaled
from quus.verifier.checker.values.budget import Budget
from quus.verifier.checker.values.kernel import HOLDS
from quus.verifier.formal.invariants import prove_addition
from quus.verifier.formal.rulebook import load_rule
from quus.verifier.search.entailment import entails
from word_problem_files import made_pair

PAIR = made_pair("a + b", ["a > b"], ["a/7"], a=("count", 100, 900), b=("count", 100, 900))
PREMISES = [condition("x^2 + y^2 - 1 = 0"), condition("x*y*z - 2 > 0")]
USES = {
    "entailment": lambda: entails(PREMISES, condition("z^2 - 16 > 0"), Budget()).outcome,
    "invariant": lambda: prove_addition(load_rule("add")),
    "baseline": lambda: baseline.__wrapped__(PAIR, 0),
    "scaled": lambda: scaled(PAIR, 0, [5]),
}


@pytest.fixture(params=USES)
def use(request):
    USES[request.param]()  # So that whatever is cached or imported on first use is out of the way.
    return USES[request.param]


def test_while_it_solves(use, monkeypatch):
    check, answers, solving = z3.Z3_solver_check_assumptions, [], threading.Event()
    # This thread gets its turn when the call of z3 gives up the interpreter's lock.
    user = threading.Thread(target=lambda: (solving.wait(), os.kill(os.getpid(), signal.SIGINT)), daemon=True)

    def watched(*arguments):
        solving.set()
        answers.append(check(*arguments))
        user.join()
        return answers[-1]

    monkeypatch.setattr(z3.z3, "Z3_solver_check_assumptions", watched)
    user.start()
    with pytest.raises(KeyboardInterrupt):
        use()
    assert answers[0] != z3.Z3_L_UNDEF


@pytest.mark.parametrize("owner", [z3.Solver, z3.Context])
def test_in_a_finalizer(use, monkeypatch, owner):
    finalize, waiting = owner.__del__, [signal.SIGINT]

    def interrupted(self):
        if waiting:
            signal.raise_signal(waiting.pop())
        finalize(self)

    gc.collect()  # Other tests' objects must not take the signal.
    monkeypatch.setattr(owner, "__del__", interrupted)
    with pytest.raises(KeyboardInterrupt):
        use()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_after_threads():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: USES["entailment"](), range(16))) == {HOLDS}
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
