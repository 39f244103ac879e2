"""Lines a formula up with the same formula after numbers were put in."""

from ..grammar.nodes import Compound, Name, Node, Sum, core, is_closed

Pairs = list[tuple[Name, Node]]


def paired_names(formula: Node, filled: Node) -> Pairs | None:
    """Each name of the formula with what stands in its place; None if the two differ in any other way."""
    pairs: Pairs = []
    return pairs if is_closed(filled) and _pair(formula, filled, pairs) else None


def _pair(formula: Node, filled: Node, pairs: Pairs) -> bool:
    pattern, instance = core(formula), core(filled)
    if isinstance(pattern, Name):
        pairs.append((pattern, filled))
        return True
    if not isinstance(pattern, Compound) or not isinstance(instance, Compound):
        return pattern == instance
    if type(pattern) is not type(instance) or len(pattern.operands) != len(instance.operands):
        return False
    operands = instance.operands
    if isinstance(pattern, Sum) and isinstance(instance, Sum):
        # With B = -3, A + B may be written A - 3: the sign goes with the number.
        signs = zip(pattern.signs, instance.signs, operands, strict=True)
        operands = tuple(each if a == b else Sum(each.start, each.end, (each,), ("-",)) for a, b, each in signs)
    elif any(getattr(pattern, mark, None) != getattr(instance, mark, None) for mark in ("operators", "function")):
        return False
    return all(_pair(a, b, pairs) for a, b in zip(pattern.operands, operands, strict=True))
