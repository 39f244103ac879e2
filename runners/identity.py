"""Which audits answer the same problem."""

import hashlib

from ..verifier import Audit
from . import exact_json


def problem_key(audit: Audit) -> str:
    """The same for every sample and every model's response to one prompt. Ids differ between those, or are row numbers.

    Where a record holds no problem at all, only its id can tell.
    """
    asked = [audit.task, audit.question, audit.problem]
    known = [audit.id] if audit.question is None and audit.problem is None else asked
    return hashlib.sha256(exact_json.dumps(known).encode("ascii")).hexdigest()
