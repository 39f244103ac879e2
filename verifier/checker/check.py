"""The only code that can say `verified`."""

from .coverage import unaccounted
from .lines import Replay
from .page import Page
from .problem import Problem
from .proof import Certified, Fault, NoRouteError, Proof, Rejected
from .values.algebra import ONE
from .waivers import WAIVERS


def check(text: str, problem: Problem, proof: Proof) -> Certified | Rejected:
    """Whether every piece of mathematics in a text holds, and the proof's route settles the problem."""
    page = Page(text, problem.question)
    page.known.update(map(abs, problem.givens()), [ONE])
    replay = Replay(page, problem)
    for number, line in enumerate(proof.lines):
        replay.take(number, line)
    faults, used = replay.faults, []
    try:
        used = sorted(set(problem.route(proof, frozenset(replay.asserted), page)))
        if not replay.asserted.issuperset(used):
            raise NoRouteError("the answer rests on a step that the response does not assert")
    except NoRouteError as error:
        faults.append(Fault(*proof.answer, "route", str(error)))
        used = []
    replay.close()
    for waiver in proof.waivers:
        if waiver.reason not in WAIVERS or not WAIVERS[waiver.reason](waiver, proof, page):
            faults.append(Fault(waiver.start, waiver.end, "coverage", f"nothing shows that this is {waiver.reason}"))
    faults += unaccounted(replay, proof)
    route = tuple([proof.lines[number] for number in used])
    return Rejected(tuple(faults), route) if faults else Certified(route)
