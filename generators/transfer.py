"""The transfer evaluation: solve a target, abstract its source, and solve the target through that abstraction."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..grammar.math.rationals import Fraction
from ..grammar.tokens.numerals import write_decimal
from ..verifier import Audit
from ..verifier.checker.values.algebra import Scalar, spell
from .core.choices import KeyedChoices
from .core.drafts import check_range
from .core.instances import MAX_SEED
from .core.registry import check_choice
from .word_problems.data_sets import Source
from .word_problems.gsm8k import source_stories
from .word_problems.own_formulas import OwnFormula, own_formula
from .word_problems.pairing import Pair, Values, all_pairs, told, value_at
from .word_problems.planted import twins
from .word_problems.target_values import baseline, perturbed, scaled

__all__ = ["dependent_records", "planted_records", "records"]

CONDITIONS = ("baseline", "scaled", "perturbed", "extended")
FIRST_STAGES = ("direct", "abstraction")
DEPENDENT_STAGES = ("transfer", "control")
STYLES = ("bound", "analogy")
PAIR_SETS = ("all", "gsm8k", "own")
MIN_DIGITS, MAX_DIGITS = 6, 10_000

_DIGITS = {"scaled": (5, 6), "perturbed": (5, 6), "extended": (13,)}
_ASK_FOR_A_NUMBER = 'Work step by step, and end with "The answer is" and the exact number.'

Condition = str | int
Record = dict[str, Any]


def records(
    condition: Condition = "baseline",
    *,
    stages: Sequence[str] = FIRST_STAGES,
    pairs: str = "all",
    source: Source | None = None,
    count: int | None = None,
    seed: int = 0,
) -> Iterator[Record]:
    """The prompts that depend on no reply. A `condition` is a name, or the number of digits in the largest input.

    `source` is GSM8K's test.jsonl. Only the `abstraction` stage needs it, and downloads it if it is not given.
    Raises `ValueError`, with the reason, before the first record.

    >>> direct, abstraction = records("extended", pairs="own", count=1)
    >>> max(map(len, direct["problem"]["values"].values())), abstraction["task"]
    (13, 'formula')
    """
    _check(condition, stages, FIRST_STAGES, seed)
    check_choice("pairs", pairs, PAIR_SETS)
    if count is not None:
        check_range("count", count, 1, MAX_SEED)
    chosen = [pair for pair in all_pairs() if pairs in ("all", _origin(pair))][:count]
    stories = source_stories(chosen, source) if "abstraction" in stages or source is not None else {}
    return (
        _direct(pair, condition, seed) if stage == "direct" else _abstraction(pair, stories[pair.name])
        for stage in stages
        for pair in chosen
    )


def planted_records(
    condition: Condition = "baseline", *, pairs: str = "all", count: int | None = None, seed: int = 0
) -> Iterator[Record]:
    """Each direct problem twice, with a sound derivation and with one that has a planted error.

    >>> clean, flawed = planted_records(pairs="own", count=1)
    >>> clean["planted_step"], flawed["twin"] == clean["id"]
    (-1, True)
    """
    return _with_twins(records(condition, stages=["direct"], pairs=pairs, count=count, seed=seed))


def _with_twins(problems: Iterable[Record]) -> Iterator[Record]:
    for record in problems:
        problem, ids = record["problem"], [f"{record['id']}-{kind}" for kind in ("clean", "flawed")]
        both = twins(problem["formula"], problem["values"], KeyedChoices("planted", record["id"], index=0))
        for id, twin, (steps, error, kind) in zip(ids, ids[::-1], both or (), strict=False):
            labels = {"steps": steps, "planted_step": error, "planted_kind": kind, "twin": twin}
            yield record | {"id": id, "response": "\n".join(steps), **labels}


def dependent_records(
    abstractions: Iterable[Audit],
    condition: Condition = "baseline",
    *,
    stages: Sequence[str] = ("transfer",),
    style: str = "bound",
    seed: int = 0,
) -> Iterator[Record]:
    """For each audited reply to an `abstraction` prompt, the records that depend on it. Other audits are passed over.

    A `transfer` record is a prompt for the same model. A `control` record already has its `response`, from quus.

    >>> from quus.verifier import audit
    >>> (asked,) = records(stages=["abstraction"], pairs="own", count=1)
    >>> reply = audit(asked["answer"], id=asked["id"], problem=asked["problem"])
    >>> (control,) = dependent_records([reply], "extended", stages=["control"])
    >>> audit(control["response"], answer=control["answer"]).correct
    True
    """
    _check(condition, stages, DEPENDENT_STAGES, seed)
    check_choice("the style of transfer", style, STYLES)
    return _dependent_records(abstractions, condition, stages, style, seed)


def _dependent_records(
    abstractions: Iterable[Audit], condition: Condition, stages: Sequence[str], style: str, seed: int
) -> Iterator[Record]:
    samples: Counter[tuple[str, str]] = Counter()
    for audit in abstractions:
        if not (pair := abstracted_pair(audit)):
            continue
        formula, values = own_formula(audit), _values(pair, condition, seed)
        samples[key := (str(audit.model), pair.name)] += 1
        for stage in stages:
            record = _target(pair, stage, condition, seed)
            if stage == "control":
                record["response"] = _run(formula, values)
            else:
                record |= {"question": _through(pair, formula, values, style), "style": style}
                record["id"] += f"-{style}"
                record["evaluation"] += f" ({style})" * (style != STYLES[0])
            record["id"] += f"-{samples[key]}" * (samples[key] > 1)
            record |= {"own_formula": None if formula.value is None else formula.text, "own_correct": audit.correct}
            yield record | ({} if audit.model is None else {"model": audit.model})


def abstracted_pair(audit: Audit) -> Pair | None:
    """The pair whose `abstraction` prompt the audit answers. Its id may have been changed, so `instance` counts too."""
    if audit.task != "formula" or audit.verdict == "invalid":
        return None
    names = (audit.extra.get("instance"), str(audit.id).removesuffix("-abstraction"))
    return next((pair for pair in all_pairs() if f"transfer-{pair.name}" in names), None)


def check_condition(condition: Condition) -> None:
    if isinstance(condition, str):
        check_choice("condition", condition, CONDITIONS)
    else:
        check_range("the size (digits) of transfer", condition, MIN_DIGITS, MAX_DIGITS)


def _check(condition: Condition, stages: Sequence[str], allowed: tuple[str, ...], seed: int) -> None:
    check_condition(condition)
    for stage in stages:
        check_choice("stage", stage, allowed)
    check_range("seed", seed, 0, MAX_SEED)


@lru_cache(maxsize=1024)
def _values(pair: Pair, condition: Condition, seed: int) -> Values:
    if condition == "baseline":
        return baseline(pair, seed)
    if condition == "perturbed":
        return perturbed(pair, seed, _values(pair, "scaled", seed))
    return scaled(pair, seed, _DIGITS[condition] if isinstance(condition, str) else (condition,))


def _origin(pair: Pair) -> str:
    return "own" if pair.source else "gsm8k"


def _labels(pair: Pair, stage: str, evaluation: str) -> Record:
    names = {"instance": f"transfer-{pair.name}", "origin": _origin(pair)}
    return {"family": "transfer", "stage": stage, "evaluation": evaluation, **names}


def _abstraction(pair: Pair, story: str) -> Record:
    """No target value is in it, so one reply serves every condition and seed."""
    letters = "\n".join(f"{letter}: {each.means} (here {each.source})" for letter, each in pair.quantities.items())
    question = (
        f"{story}\n\nDo not work out the number. Write a formula for the answer that holds for any values of these "
        f'quantities:\n{letters}\nEnd with "The answer is" and the formula in these letters.'
    )
    return {
        "id": f"transfer-{pair.name}-abstraction",
        "task": "formula",
        "question": question,
        "problem": {"reference": pair.formula, "variables": list(map(str, pair.quantities))},
        "answer": pair.formula,
        **_labels(pair, "abstraction", "abstraction"),
    }


def _direct(pair: Pair, condition: Condition, seed: int) -> Record:
    record = _target(pair, "direct", condition, seed)
    return record | {"question": f"{record['question']}\n\n{_ASK_FOR_A_NUMBER}"}


def _target(pair: Pair, stage: str, condition: Condition, seed: int) -> Record:
    values = _values(pair, condition, seed)
    numerals = _numerals(values)
    name = condition if isinstance(condition, str) else f"digits{condition}"
    return {
        "id": f"transfer-{pair.name}-{name}-s{seed}-{stage}",
        "task": "math",
        "question": told(pair.target, numerals),
        "problem": {"formula": pair.formula, "values": numerals},
        "answer": _numeral(value_at(pair.reference, values)),
        **_labels(pair, stage, f"{stage}, {name}"),
        "condition": name,
        "size": max(len(numeral.partition(".")[0]) for numeral in numerals.values()),
        "perturbed": next((str(letter) for letter, value in values.items() if value.denominator > 1), None),
        "seed": seed,
    }


def _through(pair: Pair, formula: OwnFormula, values: Values, style: str) -> str:
    numerals = _numerals(values)
    letters = "\n".join(f"{letter}: {each.means}" for letter, each in pair.quantities.items())
    binding = (
        f"In this problem, {', '.join(f'{letter} = {numeral}' for letter, numeral in numerals.items())}."
        if style == "bound"
        else "Match each letter to the quantity that plays its part in this problem."
    )
    return (
        f"Earlier you were asked for the formula of a problem with these quantities:\n{letters}\n"
        f"Your answer was: {formula.text}\n\nThis problem has the same structure:\n{told(pair.target, numerals)}\n\n"
        f"{binding} Solve it with your formula. {_ASK_FOR_A_NUMBER}"
    )


def _run(formula: OwnFormula, values: Values) -> str:
    """An empty response is one with no answer."""
    if (result := formula.at(values)) is None:
        return ""
    return f"{formula.with_numerals(_numerals(values))} = {_numeral(result)}\nThe answer is {_numeral(result)}."


def _numerals(values: Values) -> Mapping[str, str]:
    return {str(letter): _numeral(value) for letter, value in values.items()}


def _numeral(value: Scalar) -> str:
    """In full at any length, and with two decimal places if any, as a price has."""
    if not isinstance(value, Fraction):
        return spell(value)
    if value.denominator == 1:
        return str(Decimal(value.numerator))
    if 100 % value.denominator:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
    return write_decimal(value, 2)
