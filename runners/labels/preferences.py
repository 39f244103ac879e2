"""Pairs of a verified and a flawed response to one problem. Responses wait on disk, since a pair may be far apart."""

import hashlib
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle

from ...verifier import Audit
from ..audit.identity import problem_key
from .formats import Export, Row, completion_of, current, prompt_of, text
from .labelling import flaw_of, is_trusted, why_untrusted
from .reasons import LeftOutError


def preference_rows(export: Export, audits: Iterable[Audit]) -> Iterator[Row]:
    """Each flawed response is rejected once. Its problem's verified responses take turns to be chosen."""
    places: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    seen: set[bytes] = set()
    with tempfile.TemporaryFile() as spool:

        def read(place: int) -> Row:
            spool.seek(place)
            return dict(json.loads(spool.readline()))

        for candidate in export.rows(_candidate, audits):
            key = candidate.pop("problem")
            if (digest := hashlib.sha256((key + candidate["completion"]).encode()).digest()) in seen:
                export.left_out["repeated"] += 1
                continue
            seen.add(digest)
            places[key][candidate["is_flawed"]].append(spool.tell())
            spool.write(json.dumps(candidate).encode("ascii") + b"\n")
        for verified, flawed in places.values():
            export.left_out["no_flawed"] += max(len(verified) - len(flawed), 0)
            export.left_out["no_verified"] += 0 if verified else len(flawed)
            for chosen, rejected in zip(map(read, cycle(verified)), map(read, flawed), strict=False):
                yield {
                    "prompt": export.message("user", chosen["prompt"]),
                    "chosen": export.message("assistant", chosen["completion"]),
                    "rejected": export.message("assistant", rejected["completion"]),
                    "chosen_id": chosen["id"],
                    "rejected_id": rejected["id"],
                    "flaw": rejected["flaw"],
                }


def _candidate(export: Export, audit: Audit) -> Row:
    audit = current(audit)
    prompt = prompt_of(audit)
    flaw = None if is_trusted(audit, lenient=export.lenient) else _flaw(audit)
    row = {"id": text(audit.id), "prompt": prompt, "completion": completion_of(export, audit), "flaw": flaw}
    return row | {"problem": problem_key(audit), "is_flawed": flaw is not None}


def _flaw(audit: Audit) -> str:
    if flaw := flaw_of(audit):
        return flaw
    raise LeftOutError(why_untrusted(audit))
