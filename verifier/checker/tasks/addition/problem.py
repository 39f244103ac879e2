"""The rules for column talk, sums in words and stacked sums. Each reads the words of its line for itself."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from .....grammar.document.tables import titled_tables
from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import whole
from .....grammar.tokens.places import PLACE, place_of
from ....formal.long_numbers import digits_of
from ...page import Page
from ...problem import Problem
from ...proof import Line, Proof
from ...scan import NAME, NUMBER, Token
from .addends import Addends, is_part, is_rounding
from .remarks import CARRY, DENIAL, NUMERAL, PREDICATES, VERB, is_true
from .route import route

_GIVES = rf"(?:(?<!\( carry )[=→⇒]|(?<!carry )(?<!carry in ):|\b(?:{VERB}|totals?|add up to|as|or|into)\b(?! carr))"
_NOT_A_SUM = r"[-/^%] (?:\( )?\d|[\d)] (?:[-/*]|minus|times|mod|x) (?:[\d(]|the |carr)|[<>≤≥≠≈±]|\d\.\d"
_NOT_A_SUM += rf"|(?s:^(?=.*\d).*{DENIAL})"
_BARE_CARRY = rf"(?<!\d )(?<!\d \( ){CARRY}(?! (?:of |over |\( )*\d)"
_ASIDES = r"\+ nothing|\( (?:there is )?no (?:[a-z@]\w* )*\) |(?<=\b[01]) \* 1(?=0 )"
_LEADING = re.compile(r"\d+\.\d|\d+ (?:thousand|[a-z]+illion)")  # A rounding without its zeros.
_RAISED = r"\\(?:overset|stackrel)\{\D*(\d)|\^\{?(\d)|(¹)(?=[0-9])"
_LAYOUT = r"\\(?:[hv]?phantom|hspace)\{[^{}]*\}|[12]:|^\W*\d\d[\d,]*(?=\W*\|\W*\d\W*\|)"
# The figures of a column, each with the words that would make a number another of them.
_CONTRARY = {"given": rf"\bwrit|{CARRY}", "digit": r"^carry (?:out |in )?[:=\d]", "carry_out": r"carry in\b|from|prev"}
_CONTRARY |= {"column": r"\bwrit|^carry [^|+]*$", "carry_in": r"\b(?:out|next|new|to)\b|no carries"}


class Addition(Problem):
    def __init__(self, addends: Addends) -> None:
        super().__init__()
        self.small = 10  # A digit, or the base.
        self.addends, self._page = addends, Page("")

    def givens(self) -> list[Fraction]:
        return [Fraction(whole(each)) for each in self.addends.numerals]

    def admits(self, name: str, line: Line, page: Page) -> bool | None:
        if name in ("a", "b"):
            return line.values.get(name) == self.givens()[name == "b"]
        return False if line.rule == "premise" else None  # An addition has no unknowns.

    def _open(self, page: Page) -> None:
        """A part or a rounding of a given is known, as is the gap, and what moving the gap makes of another given."""
        self._page, self._words, self._stated = page, [f"{_spelled(each)} " for each in page.tokens], set[object]()
        for name in re.finditer(PLACE, page.text, re.IGNORECASE):
            if (first := page.index(name.start())) < (end := page.index(name.end())):
                self._words[first:end] = [f"@{place_of(name[0])} "] + [""] * (end - first - 1)
                page.cover(name.start(), name.end())
        rows = [zip(row, table.rows[0], strict=False) for table in titled_tables(page.text) for row in table.rows[1:]]
        self._cells = sorted([((0, 0), (0, 0)), *(each for row in rows for each in row)])
        found, givens = re.findall(rf"({NUMERAL})(?: @(\d\d?) )?", "".join(self._words)), self.givens()
        self._numerals = {numeral + zeros for numeral, place in found for zeros in ("", "0" * int(place or 0))}
        heads = {n.text.replace(".", ""): n for n in page.tokens if _LEADING.match(page.text, n.start)}
        for each, given in zip(self.addends.numerals, givens, strict=True):
            gaps = [whole(numeral) - given for numeral in self._numerals if is_rounding(numeral, each)]
            page.known.update(abs(n) for gap in gaps for n in (gap, given + gap, givens[0] - gap, givens[1] - gap))
            page.known.update(Fraction(whole(n)) for n in self._numerals if is_part(n, each) or n.rstrip("0") == "1")
            page.known.update(n.value for head, n in heads.items() if is_rounding(head.ljust(len(each), "0"), each))

    def _said(self, start: int, end: int, page: Page) -> str:
        """The words of a span, as `remarks` reads them."""
        if page is not self._page:
            self._open(page)
        return "".join(self._words[page.index(start) : page.index(end)])

    def replay(self, line: Line, sides: Sequence[object], page: Page) -> bool:
        if line.terms:  # An estimate: `47 + 89 ≈ 50 + 90`.
            exact, rough = (each if isinstance(each, Fraction) else Fraction(-1) for each in (sides[0], sides[-1]))
            is_near = not rough % 10 and abs(rough - exact) <= max(exact / 10, Fraction(10))
            return line.relation == "≈" and exact in self.givens() and is_near
        said, at = self._said(line.start, line.end, page), page.index(line.start)
        said = re.sub(r"(?:from|in|digits? of) (\d\d+) ", lambda of: of[0] * (of[1] not in self.addends.numerals), said)
        lead = "".join(self._words[max(0, at - 5) : at])
        is_subject = re.match(r"(?:is (?:not |an? )*|(?=exceeds))(\w+)", self._said(line.end, line.end + 30, page))
        if (is_subject and is_subject[1] in PREDICATES) or (
            said[:1] == "=" and re.search(rf"{NUMERAL} (?:\) )?$", lead)
        ):
            return False
        page.cover(page.tokens[at - 2].start if re.search(r"[a-z] = (?:\( )?$", lead) else line.start, line.start)
        page.known.update(token.value for token in page.numerals(line.start, line.end))
        if line.rule == "sum":
            return self._numerals.issuperset(map(digits_of, line.witness)) and _is_a_sum(said, line.witness)
        if line.rule in ("digits", "carries"):
            return not re.search(r"- \d", said) and self._digits(line, said, page.text[line.start : line.end])
        (place, width), labels = line.witness, re.findall(r"()@(\d+) (?:digits? )?: $", lead)
        meant = {"": range(place, place + width), "to": [place + width], "from": [place - 1], "in": [place]}
        labels += re.findall(r"(to|from|\bin) (?:the )?@(\d+)", said)
        return all(int(each) in meant[word] for word, each in labels) and self._column(line, said, page)

    def _digits(self, line: Line, said: str, written: str) -> bool:
        """A number digit by digit, of which the witness is the lowest place; or the carries of so many columns."""
        addends, written = self.addends, re.sub(_LAYOUT, "", written).translate(str.maketrans("⁰₀₁", "001"))
        plain = re.sub(_RAISED, "", written).replace("¹", "1")
        lists = [re.findall("[0-9]+", each) for each in (plain if re.search("[0-9]", plain) else said).split("=")]
        if line.rule == "carries":
            raised, digits = "".join(map("".join, re.findall(_RAISED, written))).replace("¹", "1"), "".join(lists[-1])
            counts, marks = [sum(addends.carries[: line.witness - last]) for last in (0, 1)], raised or digits
            return set(marks) <= {"0", "1"} and marks.count("1") in counts and digits in (marks, addends.a, addends.b)
        shown = f"0{addends.sum[: len(addends.sum) - line.witness]}"
        readings = [("".join(each), "".join(each[::-1])) for each in lists]
        is_read = all(any(shown.endswith(n) or n.lstrip("0") in addends.numerals for n in each) for each in readings)
        return is_read and not addends.column(line.witness).carry_in

    def _column(self, line: Line, said: str, page: Page) -> bool:
        """The rule names a figure, and the witness a place and a width. A figure may have the zeros of its place."""
        (place, width), (cell, title) = line.witness, self._cells[bisect_right(self._cells, ((line.start + 1,),)) - 1]
        top, bottom, carry_in, total, carry_out, digit = self.addends.column(place, width)
        base, sums = 10**width, {top + bottom, total, top + carry_in, bottom + carry_in}
        if line.rule == "comparison":
            *_, subject, bound = total, *_amounts(said, place)
            gap = bound - subject if re.search("[<≤]|less|small|most|under|below", said) else subject - bound
            holds = gap >= 0 if re.search(r"[≤≥]|\b(?:or|at)\b", said) else gap > 0
            return subject in sums and holds != bool(re.search(DENIAL, said))
        division = r"(?:%|mod\w*)" if line.rule == "digit" else "(?:/ /|div)"
        said = re.sub(rf"(?:\b{total} )?{division} {base} = |{_ASIDES}", "", said)
        parts = [each for each in ([said] if line.rule == "given" else re.split(_GIVES, said)) if _amounts(each)]
        amounts = _amounts(parts[0], place) if parts else [Fraction(not re.search(DENIAL, said))]
        is_sum, is_added = len(parts) > 1 or len(amounts) > 1 or "+" in said, (place, "total") in self._stated
        terms = {0, top, bottom, carry_in, digit, carry_out * base, *sums}
        figures = {
            "given": {top, bottom, 0},
            "column": terms if is_sum else {total, total if (place, "carry_in") in self._stated else top + bottom},
            "digit": {digit, total if place + width >= self.addends.width else digit},
            "carry_in": set()
            if is_added and not re.search(r"\b(?:in|from|with|previous|includ)", said)
            else {carry_in},
            "carry_out": {carry_out, carry_out * base},
        }.get(line.rule, set())
        scales, after = (1, Fraction(10) ** -min(place, 40)), self._said(line.end, line.end + 15, page)
        for at, part in enumerate(parts):  # Unsaid: "the carry"; the ten of `= 4 carry 1`; the 12 of "plus 1 is 13".
            unsaid = [0, *[carry_in] * bool(re.search(_BARE_CARRY, part))]
            unsaid += [base] * bool(at and re.match("(with )?carry", after))
            unsaid += [top + bottom] * bool(not at and len(amounts) == 1 and re.search("[a-z+]", part))
            sums &= {sum(_amounts(part, place)) * scale + each for scale in scales for each in unsaid}
        self._stated.add((place, "total" if total in sums and len(parts) > 1 else line.rule))
        page.known.update(Fraction(each * 10**place) for each in (top + bottom, total) if place < 40)
        cues = self._said(*title, page) * (line.start < cell[1]) + said
        is_contrary = re.search(_CONTRARY.get(line.rule, ""), cues) or re.search(_NOT_A_SUM, re.sub(r"@\d+", "", said))
        is_own = all(any(each * scale in figures for scale in scales) for each in amounts)
        return is_own and (bool(sums) or len(parts) + len(amounts) < 3) and not is_contrary

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        words = self._words[(first := page.index(sentence[0].start)) : first + len(sentence)]
        for at, (token, word) in enumerate(zip(sentence, words, strict=True)):
            if not page.is_covered(token) and (re.match(rf"\d+ |same |{CARRY}", word) or word[:-1] in PREDICATES):
                before, after = "".join(words[max(0, at - 30) : at]), "".join(words[at + 1 : at + 20])
                value = token.value if token.kind == NUMBER else Fraction(0)
                if holds := is_true(before, word[:-1], after, self.addends, is_known=page.knows(value)):
                    for each in [each for each in sentence[max(0, at - 1) : at + 3] if each.text == "than"]:
                        page.cover(each.start, each.end)
                    page.cover(sentence[at - before.endswith("= ")].start, token.end)
                    page.known.add(value)
                elif holds is False and (
                    token.text not in ("one", "two") or re.search(f"({VERB}|only|carry) $", before)
                ):
                    return token
        return None

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> list[int]:
        """The witness lists equations, whose numbers must stand in their lines. A column's digit may give its total."""
        everything, stated = re.findall(NUMERAL, self._said(0, len(page.text), page)), []
        for each in [each for each in proof.route if sum(each.left) == sum(each.right)]:
            lines = [proof.lines[number] for number in each.lines if number in asserted]
            said = re.findall(NUMERAL, "".join(self._said(line.start, line.end, page) for line in lines))
            said += [digits_of(n) for line in lines if line.rule == "sum" for n in line.witness]
            said += [f"1{n}" for n in said] * any(line.rule == "digit" for line in lines)
            is_split = (
                not each.lines
                and each.right[1:]
                and all(is_part(digits_of(n), *self.addends.numerals[:2]) for n in each.left)
            )
            heads = {"", "1", *(numeral.rstrip("0") for numeral in (everything if is_split else said))}
            is_said = heads.issuperset(digits_of(abs(n)).rstrip("0") for n in each.left + each.right)
            is_stacked = any(line.rule == "carries" and line.witness >= self.addends.width for line in lines)
            if (is_split or lines) and (is_said or is_stacked or each.left == each.right):
                stated.append(each)
        usable = route(self.addends, stated)
        page.known.update(Fraction(abs(n)) for each in usable for n in each.right)
        return [number for each in usable for number in each.lines if number in asserted]


def _spelled(token: Token) -> str:
    if token.kind == NUMBER:
        return digits_of(token.value.numerator) if token.value.denominator == 1 else "0.5"
    return " ".join(re.findall("[a-z]+", token.text.lower())) if token.kind == NAME else token.text


def _amounts(said: str, place: int = 0) -> list[Fraction]:
    found = re.findall(rf"({NUMERAL})(?: (?:\( (?=@\d+ \)))?@(\d+))?", said)
    return [whole(each) * Fraction(10) ** min(max(int(unit or place) - place, -50), 50) for each, unit in found]


def _is_a_sum(said: str, earlier: Sequence[int]) -> bool:
    """It goes on from the earlier results. Among cells, the total may stand at either end."""
    sides, amounts = [each for part in re.split(_GIVES, said) if (each := _amounts(part))], _amounts(said)
    sign = -1 if re.search(r"subtract|tak(?:e|ing)|remov", said) else 1
    if len(sides) < 2 or re.search("[|;]", said):
        holds = len(amounts) + len(earlier) > 1 and sum(amounts) + sum(earlier) in (2 * amounts[0], 2 * amounts[-1])
    else:
        holds = all(sum(earlier) + sign * sum(sides[0]) == sum(each) for each in sides[1:])
    return holds and not re.search(_NOT_A_SUM, said)
