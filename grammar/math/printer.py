"""Writes a tree in plain notation that reads back as the same tree. It shows how a step was understood."""

from typing import Final

from .nodes import (
    OWN_OPERATORS,
    Call,
    Either,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Percent,
    Power,
    Previous,
    Product,
    Quantity,
    Quotient,
    Ratio,
    Remainder,
    Sum,
)

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_CONSTANTS: Final = {"pi": "π", "infinity": "∞", "reals": "ℝ", "...": "..."}
_OF_SETS: Final = {"union": "∪", "intersection": "∩", "without": "∖"}


def write(node: Node) -> str:
    if type(node) is Number:
        return (
            node.text if node.text.isdecimal() else node.text.replace("{,}", ",").replace("\\,", ",").replace("\\!", "")
        )
    match node:
        case Name():
            return node.text
        case Sum() if len(node.operands) == 1:
            return node.signs[0] + _operand(node.operands[0], _SIGNED)
        case Sum():
            return node.signs[0].strip("+") + _joined(node.operands, node.signs, _PRODUCT)
        case Product():
            return _joined(node.operands, node.operators, _SIGNED)
        case Quotient():
            return "/".join(_operand(part, _ATOM) for part in node.operands)
        case Power():
            return "^".join(_operand(part, _ATOM) for part in node.operands)
        case Quantity() if node.unit == "$":
            return "$" + _operand(node.operands[0], _POWER)
        case Quantity():
            return _operand(node.operands[0], _SIGNED) + ("" if node.unit[0] in "°/" else " ") + node.unit
        case Percent():
            return _operand(node.operands[0], _ATOM) + "%"
        case Group():
            return f"({write(node.operands[0])})"
        case Either():
            return write(node.operands[0])
        case Listing():
            return node.brackets[0] + _listed(node.operands) + node.brackets[1]
        case Matrix():
            starts = range(0, len(node.operands), node.columns)
            return "[" + ", ".join(f"[{_listed(node.operands[at : at + node.columns])}]" for at in starts) + "]"
        case Ratio():
            return " : ".join(map(write, node.operands))
        case Remainder():
            return " R ".join(map(write, node.operands))
        case Call():
            return _call(node)
    return "(the last result)" if isinstance(node, Previous) else "(unread)"


def _call(node: Call) -> str:
    function, operands = node.function, node.operands
    if not operands:
        return _CONSTANTS.get(function, f"{function}()")
    if function == "root" and [write(each) for each in operands[1:]] == ["2"]:
        return f"sqrt({write(operands[0])})"
    if function == "factorial" and len(operands) == 1:
        return _operand(operands[0], _ATOM) + "!"
    if function == "∫":
        bounds = f"[{write(operands[2])}, {write(operands[3])}]" if len(operands) > 2 else ""
        return f"∫{bounds} {write(operands[0])} d{write(operands[1])}"
    if function == "at":
        return f"[{write(operands[0])}]_{_operand(operands[2], _ATOM)}^{_operand(operands[3], _ATOM)}"
    if function in ("lim", "lim+", "lim-"):
        return f"lim_{{{write(operands[1])} → {write(operands[2])}{function[3:]}}} {write(operands[0])}"
    if function == "′":
        return f"d/d{write(operands[1])}({write(operands[0])})"
    if function == "clock":
        return f"{write(operands[0])}:{write(operands[1]).zfill(2)}"
    if function == "sparse":
        return (
            "{"
            + ", ".join(f"{write(at)}: {write(entry)}" for at, entry in zip(operands[::2], operands[1::2], strict=True))
            + "}"
        )
    if function == "component":
        return f"({write(operands[0])})_{write(operands[1])}"
    if function == "measures":
        return " ".join(map(write, operands))
    if _is_infix(node):
        return f" {_OF_SETS.get(function, function)} ".join([_operand(each, _SIGNED) for each in operands])
    return f"{function}({_listed(operands)})"


def _is_infix(node: Call) -> bool:
    return node.function in _OF_SETS or node.function in OWN_OPERATORS


def _joined(operands: tuple[Node, ...], marks: tuple[str, ...], at_least: int) -> str:
    words = [_operand(operands[0], at_least)]
    for at in range(1, len(operands)):
        words.append(marks[at])
        words.append(_operand(operands[at], at_least))
    return " ".join(words)


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(write, nodes))


def _operand(node: Node, at_least: int) -> str:
    if type(node) is Name:
        return node.text
    return write(node) if _binding(node) >= at_least else f"({write(node)})"


def _binding(node: Node) -> int:
    if type(node) is Number:
        return _SIGNED if "/" in node.text else _ATOM
    match node:
        case Either():
            return _binding(node.operands[0])
        case Sum():
            return _SIGNED if len(node.operands) == 1 else _SUM
        case Product():
            return _PRODUCT
        case Call() if _is_infix(node):
            return _SUM
        case Quotient() | Quantity():
            return _SIGNED
    return _POWER if isinstance(node, Power) else _ATOM
