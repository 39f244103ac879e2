"""Writes terms in ASCII, Unicode or LaTeX."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .terms import Call, Operand, Operation, Symbol, Term, Whole, term

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, slots=True)
class Notation:
    """A way to write a derivation. The name also chooses a task's layout, and sometimes its method."""

    name: str
    minus: str
    times: str
    square: str
    spellings: Mapping[str, str]
    """Of relations and Greek letters, where they differ from Unicode's."""

    @property
    def latex(self) -> bool:
        return self.name == "latex"

    def spell(self, sign: str) -> str:
        return self.spellings.get(sign, sign)

    def math(self, text: str, *, display: bool = False) -> str:
        if not self.latex:
            return text
        return f"\\[\n{text}\n\\]" if display else f"\\( {text} \\)"

    def inline(self, value: Operand) -> str:
        return self.math(self.write(value))

    def label(self, name: str, index: int | None = None) -> str:
        name = self.spell(name)
        if index is None:
            return name
        if self.latex:
            return f"{name}_{index}" if index < 10 else f"{name}_{{{index}}}"
        if self.minus != "-":
            return name + str(index).translate(_SUBSCRIPTS)
        return f"{name}{index}" if len(name) == 1 else f"{name}_{index}"

    def write(self, value: Operand) -> str:
        """
        >>> formula = (term(-2) / 7).squared() - 3 * Symbol("λ", 0, 1)
        >>> PLAIN.write(formula), UNICODE.write(formula)
        ('(-2/7)^2 - 3*lambda_1', '(−2/7)² − 3λ₁')
        """
        match term(value):
            case Whole(whole):
                return str(whole)
            case Symbol(name, _, index):
                return self.label(name, index)
            case Call(name, argument):
                return self.label(name[0], int(name[1:]) if name[1:] else None) + self._bracket(self.write(argument))
            case Operation("sum", (first, *rest)):
                return self.write(first) + "".join(map(self._summand, rest))
            case Operation("negative", (operand,)):
                return self.minus + self._operand(operand, "sum", signed=False)
            case Operation("product", (left, right)):
                return self._product(left, right)
            case Operation("quotient", (top, bottom)) if self.latex:
                return f"\\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"
            case Operation("quotient", (top, bottom)):
                below = self._operand(bottom, "sum", "product", "quotient", signed=False)
                return f"{self._operand(top, 'sum', 'quotient')}/{below}"
            case Operation("square", (operand,)):
                return self._operand(operand, "sum", "product", "quotient", "square", signed=False) + self.square
            case Operation("vector", operands):
                return self._bracket(", ".join(map(self.write, operands)))
        raise TypeError(f"not a term: {value!r}")

    def _summand(self, part: Term) -> str:
        if isinstance(part, Operation) and part.operator == "negative":
            return f" {self.minus} {self._operand(part.operands[0], 'sum', signed=False)}"
        return f" + {self._operand(part, 'sum', signed=False)}"

    def _product(self, left: Term, right: Term) -> str:
        # On one line, `1/2 x` could be read as 1/(2x).
        loose = ("sum",) if self.latex else ("sum", "quotient")
        first, second = self._operand(left, *loose), self._operand(right, *loose, signed=False)
        if isinstance(left, Operation) and left.operator == "negative" and not isinstance(left.operands[0], Whole):
            first = self._bracket(first)
        side_by_side = self.times != "*" and _is_numeral(left) and not _is_numeral(right) and not second[0].isdigit()
        return first + second if side_by_side else first + self.times + second

    def _operand(self, part: Term, *bracketed: str, signed: bool = True) -> str:
        text = self.write(part)
        loose = isinstance(part, Operation) and part.operator in bracketed
        return self._bracket(text) if loose or (not signed and text.startswith(self.minus)) else text

    def _bracket(self, text: str) -> str:
        return f"\\left({text}\\right)" if "\\frac" in text else f"({text})"


def _is_numeral(part: Term) -> bool:
    if isinstance(part, Operation) and part.operator in ("negative", "quotient"):
        return all(map(_is_numeral, part.operands))
    return isinstance(part, Whole)


PLAIN = Notation("plain", "-", "*", "^2", {"≠": "!=", "≥": ">=", "≤": "<=", "λ": "lambda"})
UNICODE = Notation("unicode", "−", " × ", "²", {})
LATEX = Notation("latex", "-", " \\cdot ", "^2", {"≠": "\\neq", "≥": "\\ge", "≤": "\\le", "λ": "\\lambda"})
NOTATIONS = {
    each.name: each for each in (PLAIN, UNICODE, LATEX, replace(UNICODE, name="table"), replace(PLAIN, name="json"))
}
