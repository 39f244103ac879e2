"""`quus show`: print the chosen audits."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from rich.text import Text

from ..audit.findings import false_steps, rests_on_false_step
from ..audit.jobs import Options, audit_files, input_statuses
from ..display.listing import listing
from ..display.reporting import Reporter
from ..display.summary import counted
from ..display.terminal import PlainConsole, as_text, visible
from ..errors import UsageError
from ..files.logs.scores import compared_scores


def run_show(
    paths: Sequence[str],
    options: Options,
    *,
    ids: Sequence[str],
    verdicts: Sequence[str],
    reasons: Sequence[str],
    false_step: str | None,
    disagreements: bool,
    scores: Sequence[str],
    limit: int | None,
) -> int:
    input_statuses(paths, options)
    console = PlainConsole()
    first_ids: list[str] = []
    unseen_ids = set(ids)
    passed_over: Counter[str] = Counter()
    score_names: set[str] = set()
    shown = too_old = 0

    def wanted(id: Any) -> bool:
        text = as_text(id)
        if len(first_ids) < 3:
            first_ids.append(text)
        unseen_ids.discard(text)
        return not ids or text in ids

    # Options that change an audit would otherwise be ignored without a word.
    keep_stored = options.keeps_stored
    with Reporter() as reporter:
        for audit in audit_files(paths, options, reporter, keep_stored=keep_stored, wanted=wanted):
            compared = compared_scores(audit) if disagreements else []
            score_names.update(score.name for score in compared)
            disputed = any(score.disputed and _is_chosen(score.name, scores) for score in compared)
            rests = rests_on_false_step(audit)
            too_old += bool(false_step and rests is None and false_steps(audit))
            if (
                (verdicts and audit.verdict not in verdicts)
                or (reasons and audit.reason not in reasons)
                or (false_step and rests is not (false_step == "used"))
                or (disagreements and not disputed)
            ):
                passed_over[f"{audit.verdict} ({audit.reason})" if audit.reason else audit.verdict] += 1
                continue
            console.print(Text("\n").join(listing(audit, console.width)), soft_wrap=True)
            shown += 1
            if shown == limit:
                break

    if too_old:
        left_out = f"{counted(too_old, 'audit')} with a false step, from before quus recorded what an answer rests on"
        print(f"Left out {left_out}. quus audit makes them afresh.", file=sys.stderr)
    if unseen_ids and first_ids and shown != limit:
        missing = " or ".join(f'"{id}"' for id in sorted(unseen_ids))
        raise UsageError(f"no record has the id {missing}; the first ids are {', '.join(first_ids)}")
    if passed_over and disagreements and not any(_is_chosen(name, scores) for name in score_names):
        if score_names:
            raise UsageError(f"no score is named {' or '.join(scores)}; there are {', '.join(sorted(score_names))}")
        raise UsageError("no record has both a score of its own, such as exact_match or correct, and a gold answer")
    if passed_over and not shown and disagreements and not (ids or verdicts or reasons or false_step):
        print("quus and the log agree on every record that both have graded.", file=sys.stderr)
    elif passed_over and not shown:
        found = ", ".join(f"{times:,} {outcome}" for outcome, times in passed_over.most_common())
        print(visible(f"No record matches. Found instead: {found}."), file=sys.stderr)
    return 2 if reporter.failed else 0


def _is_chosen(name: str, scores: Sequence[str]) -> bool:
    """The harness's `exact_match,strict-match` can be chosen by either half."""
    return not scores or any(each in scores for each in (name, *name.split(",")))
