"""Match the problems of two runs, whatever their order, ids and numbers of samples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from ...verifier import Audit
from ...verifier.formal.problems import as_mapping
from ..audit.findings import outcome
from ..audit.identity import problem_id, problem_key, statement_key
from ..audit.metrics import Metric
from ..display.terminal import as_text
from ..errors import UsageError
from .statistics import Counts

Samples = list[Audit]
_ROW_NUMBER = re.compile(r"row-\d+")


class Pair(NamedTuple):
    """The two runs' responses to one prompt."""

    old: Samples
    new: Samples

    def counts(self, metric: Metric) -> tuple[Counts, Counts]:
        old, new = (Counts(sum(outcome(each) in metric.outcomes for each in run), len(run)) for run in self)
        return old, new


@dataclass(frozen=True, slots=True)
class Pairing:
    pairs: list[Pair]
    missing: list[Samples]
    """The problems that only the old run has graded."""
    added: list[Samples]
    without_gold: int

    def short_of_samples(self) -> list[Pair]:
        """The problems that have lost samples, where the new run looks like the old one with rows gone.

        A run that was asked for fewer samples of every problem has lost none.
        """
        if any(len(pair.new) > len(pair.old) for pair in self.pairs):
            return []
        most = max((len(pair.new) for pair in self.pairs), default=0)
        return [pair for pair in self.pairs if len(pair.new) < min(len(pair.old), most)]


def paired(old: Sequence[Audit], new: Sequence[Audit], *, by_id: bool) -> Pairing:
    """Raises `UsageError` where only its row number tells one record from another."""
    before, after = (_grouped((each for each in run if each.correct is not None), by_id) for run in (old, new))
    pairs = {key: Pair(samples, after.pop(key)) for key, samples in before.items() if key in after}
    # A formal or generated problem is still the same when its prompt is reworded.
    left = {key: samples for key, samples in before.items() if key not in pairs}
    reworded = _only_prompts(after)
    for statement, key in _only_prompts(left).items():
        if statement in reworded:
            pairs[key] = Pair(left.pop(key), after.pop(reworded[statement]))
    without_gold = sum(each.correct is None for run in (old, new) for each in run)
    return Pairing([pairs[key] for key in before if key in pairs], list(left.values()), [*after.values()], without_gold)


def problems_of(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """The prompts that ask one problem, in several styles or wordings. They are not independent evidence."""
    golds = defaultdict(set)
    for each in (each for pair in pairs for each in pair.old):
        golds[problem_id(each)].add(as_text(each.answer))
    # An id that comes with several answers names no one problem.
    ids = {id for id, answers in golds.items() if len(answers) == 1 and not _ROW_NUMBER.fullmatch(id)}
    linked, first_with = DisjointSet(range(len(pairs))), dict[tuple[str, str], int]()
    for index, pair in enumerate(pairs):
        for name in _names(pair, ids):
            linked.merge(first_with.setdefault(name, index), index)
    problems = defaultdict(list)
    for index, pair in enumerate(pairs):
        problems[linked[index]].append(pair)
    return list(problems.values())


def _names(pair: Pair, ids: set[str]) -> Iterator[tuple[str, str]]:
    if as_mapping(pair.old[0].problem) and (statement := statement_key(pair.old[0])):
        yield "statement", statement
    yield from (("id", id) for id in map(problem_id, pair.old) if id in ids)
    for each in (*pair.old, *pair.new):
        # Another tool's `instance` may mean anything.
        if {"family", "instance"} <= each.extra.keys():
            yield "instance", as_text(each.extra["instance"])


def _grouped(audits: Iterable[Audit], by_id: bool) -> dict[str, Samples]:
    problems = defaultdict(list)
    for audit in audits:
        id = problem_id(audit)
        if not by_id and (audit.question is not None or audit.problem is not None):
            problems[problem_key(audit)].append(audit)
        elif _ROW_NUMBER.fullmatch(id):
            needed = "an id; name it with --field id=NAME" if by_id else "a question, a problem or an id"
            raise UsageError(f"{id} cannot be paired by its row number; a record needs {needed}")
        else:
            problems[id].append(audit)
    return dict(problems)


def _only_prompts(problems: dict[str, Samples]) -> dict[str, str]:
    """The key of each problem that has a `statement_key` and was asked in one way only."""
    prompts = defaultdict(list)
    for key, samples in problems.items():
        prompts[statement_key(samples[0])].append(key)
    return {statement: keys[0] for statement, keys in prompts.items() if statement and len(keys) == 1}
