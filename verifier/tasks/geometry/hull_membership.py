"""Sets apart `q ∈ conv(V₁, V₂, V₃)`, which is the question or its answer in symbols. The kernel knows no sets."""

import re

from ....grammar.document.spans import blanked
from ...formal.hulls import Hull
from .points import SUBSCRIPTS

_MEMBERSHIP = re.compile(
    r"(?:(?<![A-Za-z\\])q|\\(?:mathbf|vec)\{q\}) *+(?:(?P<off>∉|\\notin|\\not ?\\in)|∈|\\in) *+"
    r"(?:\\[a-z]{4,12}\{ ?[Cc]onv ?\}|[Cc]onv) *+(?:\\left|\\[,!])?"
    r"(?P<vertices>\((?:[^()\n=]{1,400})\)|\\?\{(?:[^{}\n=]|\{[^{}\n]{1,9}\}){1,400}?\\?\})"
)
_DRESS = re.compile(r"\\(?:mathbf|vec|right)|[\\\s(){}_]")
_ONLY_VERTICES = re.compile(r"(?:(?:[Vv](?:[0-9]{1,5}|[imn])?|\.\.\.|[lc]?dots|…)(?:,|\Z))+")
_SUPPOSED = re.compile(r"\b(?:if|iff|whether|suppose|assume|were|check|test|decide)\b[^.\n]{0,30}\Z", re.IGNORECASE)
_CONDITIONAL = re.compile(r"[^\w.\n]{0,9}(?:iff?\b|\\iff|⟺|⇔|exactly when|means|requires|would)")


def without_memberships(text: str, hull: Hull) -> str:
    """One that is false and not supposed, or that is about only some of the vertices, stays to be found undecided."""
    spans = []
    for said in _MEMBERSHIP.finditer(text) if "onv" in text else ():
        is_true = hull.contains_q != bool(said["off"])
        is_supposed = _SUPPOSED.search(text, max(0, said.start() - 50), said.start())
        if (is_true or is_supposed or _CONDITIONAL.match(text, said.end())) and _names_all(said["vertices"], hull):
            spans.append(said.span())
    return blanked(text, spans)


def _names_all(vertices: str, hull: Hull) -> bool:
    names = _DRESS.sub("", vertices.translate(SUBSCRIPTS))
    if not _ONLY_VERTICES.fullmatch(names):
        return False
    indexes = {int(each) for each in re.findall("[0-9]{1,5}", names)}
    count = len(hull.vertices)
    if re.search(r"\.\.\.|dots|…", vertices):
        return min(indexes, default=1) == 1 and (max(indexes, default=1) == count or len(indexes) < 2)
    return indexes == set(range(1, count + 1)) or not indexes
