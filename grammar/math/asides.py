"""Lifts out of a line what only comments on it: `5 (birthday) + 12`, `(since 3 × 4 = 12)`, `<<3*4=12>>`."""

from typing import Final

from ..limits import MAX_NESTING
from ..tokens.pieces import ENDS_OPERAND, INFIX, OPERATORS, Piece
from .cursor import WORDS
from .roles import EDGE

_PROSE_MARKS: Final = frozenset({"RELATION", "PERIOD", "COLON", "ARROW", "STOP", "PROSE"})


def lift_asides(pieces: list[Piece]) -> list[list[Piece]]:
    """The main text, then each aside. An ASIDE piece marks where one with arithmetic stood."""
    if not any(piece.kind == "OPEN" and piece.text != "{" for piece in pieces):
        return [pieces]
    main, lifted = [EDGE], []
    opened: list[int] = []
    for index, piece in enumerate(pieces):
        kind = piece.kind
        main.append(piece)
        if kind == "OPEN":
            opened.append(len(main) - 1)
        elif kind == "NEWLINE":
            opened.clear()
        elif kind == "CLOSE" and opened:
            at = opened.pop()
            if _names_a_set(main[at], main[at + 1 : at + 60]):
                text = "".join(each.text for each in main[at:])
                main[at:] = [Piece("NAME", text, main[at].start, piece.end, piece.math, main[at].spaced)]
                continue
            if main[at].text not in ("(", "[") or len(opened) > MAX_NESTING or len(main) - at > 200:
                continue
            inside, after = main[at + 1 : -1], pieces[index + 1] if index + 1 < len(pieces) else EDGE
            before, kinds = main[at - 1], {each.kind for each in inside}
            if _is_named_event(before, main[at], kinds):
                before.kind, before.end = "WORDED" if kinds & WORDS else "NAME", piece.end
                before.text += f"({' '.join(each.text for each in inside)})"
                del main[at:]
            elif _is_aside(before, main[at], kinds, after) or (main[at - 2].kind == "REMAINDER" and kinds == {"NAME"}):
                computes = bool(kinds & OPERATORS) and not kinds & (WORDS | _PROSE_MARKS)
                opening = main[at]
                del main[at:]
                lifted.append(inside)
                if computes or kinds == {"NUMBER"}:
                    main.append(Piece("ASIDE", "", opening.start, piece.end))
    return [main[1:], *lifted]


def _names_a_set(opening: Piece, pieces: list[Piece]) -> bool:
    """|A ∪ B| and {x : x > 0} are names."""
    kinds = {piece.kind for piece in pieces}
    if opening.text == "\\{":
        return "RELATION" in kinds and any(piece.text in (":", "∣", "\\mid") for piece in pieces)
    return opening.text == "|" and "UNION" in kinds and "NUMBER" not in kinds


def _is_named_event(before: Piece, opening: Piece, kinds: set[str]) -> bool:
    """P(X = 1) and P(red ball) are names."""
    return (
        before.kind in ("FUNCTION", "NAME")
        and not opening.spaced
        and len(before.text) == 1
        and (bool(kinds & WORDS) or (before.kind == "FUNCTION" and bool(kinds & {"RELATION", "UNION", "UNKNOWN"})))
    )


def _is_aside(before: Piece, opening: Piece, kinds: set[str], after: Piece) -> bool:
    if kinds & _PROSE_MARKS:
        return "ITERATED" not in kinds  # The bounds of a Σ are no remark.
    if before.kind in INFIX or before.kind in ("OPEN", "FUNCTION", "ROOT", "CURRENCY"):
        return False
    if kinds & WORDS:
        labels = before.kind in ENDS_OPERAND or (not kinds & {"NUMBER"} and before.kind == "WORD")
        return after.kind not in INFIX or (labels and (opening.spaced or not kinds & OPERATORS))
    if "NAME" in kinds or not opening.spaced:
        return False
    if before.kind == "WORD":
        return False  # Whether the word is a label is for the runs to say.
    # 40260 (671 × 600) explains a number; 2 (3 + 4) = 14 multiplies.
    in_prose = not opening.math or opening.math != before.math
    return in_prose and before.kind in ENDS_OPERAND - {"CLOSE"} and after.kind not in INFIX
