"""A rule executed by hand: every entry state is shown in order, and each sentence holds of the call that it is about.

Every value here is text, and every calculation in a sentence must be one that its call makes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

from ....grammar.math.rationals import Fraction
from ....grammar.rules.nodes import Rule, State, Value
from ....grammar.tokens.numerals import whole
from ...formal.execution import Execution, Machine, as_text
from ..page import Page
from ..problem import Problem
from ..proof import Line, NoRouteError, Proof
from ..scan import WORD, Token, scan
from .recursion_reading import Sentence, Text, digits, mark, read

_MOST_TRIED, _text = 60, lru_cache(256, typed=True)(as_text)  # Writing out a long number is slow.
_LABEL, _NTH = re.compile(r"(\b(?:in|at|from) )?label#(\d+)"), {"first": 0, "second": 1, "third": 2}
_CALCULATES = re.compile(r"(?:\d|\)|\$\w+) [-+*/%] |checked|\$(?:[D-NP-Z]|digit|total)")


class Call(Machine):
    """Runs a call again, and keeps what anyone who works it through may meet on the way."""

    def __init__(self, rule: Rule, inputs: list[int], execution: Execution, state: State) -> None:
        super().__init__()
        self.made, self.names = defaultdict[tuple[str, ...], set[str]](set), defaultdict[str, set[str]](set)
        self.registers, self.inputs, self._terms = rule.registers, [{_text(each)} for each in inputs], [0]
        self.carry = "".join(re.findall(r"(\w+) is (?:an?|the) (?:carry|borrow)", rule.text)[:1])
        call, names, result = self.call(rule, state), self.names, {execution.result}
        for line, value in call.assigned:
            names[line.name] |= {_text(value), _text(value).zfill(2)}
        after = call.next_state or [call.variables[register] for register in rule.registers]
        for register, old, new in zip(rule.registers, call.state, after, strict=True):
            names[f"{register}@"], names[f"{register}'"] = {_text(old)}, {_text(new)}
            if isinstance(old, str) and isinstance(new, str):
                names.update(output={old, new}, prepend={new.removesuffix(old) or "0"}, zeros={str(+(new[:1] == "0"))})
                if call.next_state is None:  # Its zeros may be removed at any moment, even too soon.
                    names[f"{register}'"] = result = {new, *result}
                    names["too_soon"] = {new.removesuffix(old) + old.lstrip("0")}
        names.update(state=result, total=names["T"] | result, output=names["output"] | names["T"] | result)
        names.update({"return": result, "base": {str(+(call.next_state is None))}, "digit": names["D"]})
        names.update(first=names["A@"] | names["X"], second=names["B@"] | names["Y"])
        names["calls"] = {str(len(execution.calls) - spare) for spare in (0, 1)}
        names["length"] = {"1", "2", *[str(len(min(each))) for each in (*self.inputs, {execution.result})]}
        self.values = set[str]().union(*names.values(), *self.made, *self.made.values())
        for sign in {"Add": "+", "Sub": "-", "Mul": "*"}.get(rule.text[:3], ""):  # The rule gives the sign its meaning.
            self._note(sign, execution.result, *inputs)

    def apply(self, name: str, *values: Value) -> Value:
        result, first, last = super().apply(name, *values), values[0], values[-1]
        self._note({"//": "/", "**": "^"}.get(name, name.removesuffix("()")), result, *values)
        if isinstance(first, int) and isinstance(last, int) and name in ("//", "%"):
            self.names["quotient" if name == "//" else "digits"].add(_text(result))
            self._note("/", quotient := first // last, first, last)
            self._note("*", multiple := quotient * last, quotient, last)
            self._note("+", first, multiple, first - multiple)
            self._note("-", first - multiple, first, multiple)
        elif isinstance(first, int) and isinstance(last, int) and name in ("+", "-"):
            earlier = self._terms if len(self._terms) < 4 and sum(self._terms) == first else [first]
            self._terms = terms = [*earlier, last if name == "+" else -last]
            ways = product(*[((term, 0), (0, term), (0, 0)) for term in terms])  # They may be added in any order.
            for left, right in {tuple(map(sum, zip(*way, strict=True))) for way in ways}:
                self._note("+", left + right, left, right)
                self._note("-", left + right, left, -right)
        return result

    def _note(self, sign: str, result: Value, *operands: Value) -> None:
        for order in (operands, operands[::-1]) if sign == "*" else (operands,):
            self.made[sign, *map(_text, order)].add(_text(result))


class Judge:
    """Holds a sentence against a call. Once the call's sum is worked out, a bare carry is the next call's."""

    def __init__(self, sentence: Sentence, values: list[str], call: Call, has_worked: bool) -> None:
        self._sentence, self._values, self._call, self.has_worked = sentence, values, call, has_worked

    def shown(self) -> list[str]:
        chains = [chain for ways, said, _ in self._sentence.claims if said and not ways[1:] for chain in ways[0]]
        given = [chain for chain in chains[::-1] if chain[1:2] == chain[-2:-1] == ["="] and chain[-1][0] not in "$&"]
        shown = {self.name(chain[0])[0]: min(self._evaluate(chain[-1:])) for chain in given}
        return [shown.get(each, shown.get("output" * (each == "O"), "")) for each in self._call.registers]

    def holds(self, constants: set[str]) -> bool:
        is_met = False  # What follows a condition that is met must hold.
        for ways, said, role in self._sentence.claims:
            words = [word for way in ways for chain in way for word in chain]
            is_true = any(all(self.is_true(chain, role == "since") for chain in way) for way in ways)
            is_general = said is None and all(self._values[int(w[1:])] in constants for w in words if w[0] == "#")
            is_general = ((is_general and not (is_met and role == "then")) or len(words) == 1) and "$" in "".join(words)
            is_met = is_true if role == "if" else is_met
            if is_true == (said is False and len(words) > 1) and not is_general:
                return False
        return self._sentence.is_whole

    def is_true(self, chain: list[str], is_reason: bool) -> bool:
        left, *others = self.sides(chain, is_reason)
        for relation, side in zip([word for word in chain if word in "==≠<>≤≥"], others, strict=True):
            left = {right for right in side if any(relates(each, relation, right) for each in left)}
        return bool(left)

    def sides(self, chain: list[str], is_reason: bool) -> list[set[str]]:
        sides, (name, time) = [each.split() for each in re.split("==|[=≠<>≤≥]", " ".join(chain))], self.name(chain[0])
        if chain[1:2] == ["="] and name in self._call.registers and not time:
            is_next = self.has_worked and name == self._call.carry and not is_reason
            sides[0] = [f"${name}" + ("?" if chain[3:] or chain[-1][0] in "$&" else "'" * is_next)]
        values = list(map(self._evaluate, sides))
        self.has_worked |= len(sides) > 1 and (name in ("T", "D", "total", "digit") or "+" in chain)
        return values

    def name(self, word: str) -> tuple[str, str]:
        name = word[1:].rstrip("'@?")
        return self._call.carry if name == "carry" else name, word[len(name) + 1 :][:1]

    def _evaluate(self, words: list[str]) -> set[str]:
        call, (name, time) = self._call, self.name(words[0])
        for signs, at in product(("+-", "*/%", "^"), range(len(words) - 2, 0, -1)):
            if words[at] in signs and words[at - 1] not in "+-*/%^":
                return self.made(words[at], [self._evaluate(words[:at]), self._evaluate(words[at + 1 :])])
        if len(words) > 1:
            return {f"-{each}" for each in self._evaluate(words[1:])}
        if words[0][0] == "&":
            function, *inner = self._sentence.groups[int(name)]
            items = [self._evaluate(item.split()) for item in inner]
            if function != "(" or len(items) == 1:
                return items[0] if function == "(" else self.made(function, items)
            states = [call.inputs, *[[call.names[each + time] for each in call.registers] for time in "@'"]]
            fits = any(len(state) == len(items) and all(map(set.intersection, state, items)) for state in states)
            return call.names["state"] if fits else set()
        if words[0][0] != "$":
            return {self._values[int(name)] if words[0][0] == "#" else words[0]}
        times = time.strip("?") or ("@'" if time or self.has_worked or "1" in call.names["base"] else "@")
        return set[str]().union(*[call.names[name + each] for each in (times if name in call.registers else [""])])

    def made(self, sign: str, operands: list[set[str]]) -> set[str]:
        return {result for each in product(*operands) for result in self._call.made.get((sign, *each), ())}


def relates(left: str, relation: str, right: str) -> bool:
    if relation in "==≠" or not re.fullmatch(r"-?\d+ -?\d+", f"{left} {right}"):
        return relation in ("==" if left == right else "≠")
    first, second = (-whole(each[1:]) if each[0] == "-" else whole(each) for each in (left, right))
    return relation in ("<≤" if first < second else ">≥" if first > second else "≤≥")


class Recursion(Problem):
    """The witness of a state is the number of its call."""

    def __init__(self, rule: Rule, inputs: Mapping[str, int], execution: Execution) -> None:
        super().__init__(rule.text)
        self._rule, self._calls, self._inputs = rule, execution.calls, (given := [inputs[name] for name in rule.inputs])
        self._quoted = {" ".join(token.text for token in scan(line)) for line in rule.text.split("\n")}
        self._constants = {"", "0", "1", "2", "9", "10", *re.findall(r"\d+", rule.text)}
        self._given = {*self._constants, *map(_text, [*given, sum(given)]), execution.result}
        self._call = lru_cache(2 * _MOST_TRIED)(lambda at: Call(rule, given, execution, self._calls[at].state))
        self._met = self._given.union(*[self._call(at).values for at in range(len(self._calls))[-_MOST_TRIED:]])
        self._text, self._faults = cache(lambda page: Text(page, rule)), dict[Page, set[int]]()
        self._shown: dict[Token, tuple[int, int]] = {}
        """By the token at which a state takes effect: its call, and the end of any text that only shows it."""
        self._at, self._has_worked, self._habits, self._first_label = 0, False, set[bool](), 1

    def givens(self) -> list[Fraction]:
        """Also the place values of the inputs, for a check of the result."""
        units = [
            (each, base**at) for each in self._inputs for base in (10, min(self._inputs[-1], 10)) for at in range(13)
        ]
        parts = [part for each, unit in units if 0 < unit <= each for part in (unit, each % unit, each - each % unit)]
        return list(map(Fraction, [*parts, *[whole(each) for each in self._met if each.isdecimal()]]))

    def replay(self, line: Line, sides: object, page: Page) -> bool:
        text, registers = self._text(page), [f"${name}" for name in self._rule.registers]
        tokens = text.within(line.start, line.end)
        if line.rule != "state" or line.terms or not tokens or line.witness not in range(len(self._calls)):
            return False
        state, (row, column) = list(map(_text, self._calls[line.witness].state)), text.cells.get(tokens[0], ([], 0))
        is_row = bool(row) and any(text.cells.get(each, (row, -1))[1] != column for each in tokens)
        words, values = text.spelled(row if is_row else tokens)
        names = [word.rstrip("'@") for word in words.split() if word.rstrip("'@") in registers]
        written = [",".join(filter(None, each)) for each in (state, map(digits, values), [v.text for v in values])]
        is_plain = not is_row and names in ([], registers) and not re.search(r"[-+*/%^≠<>≤≥] #|\b(no|not|or)\b", words)
        if is_plain and written[0] in written[1:]:
            self._shown[tokens[0]] = line.witness, line.end
            return True
        # Each register is given its value by name. Those claims are also judged with the rest of the working.
        self._shown[(row if is_row else text.within(line.end, line.end + 80) or tokens)[0]] = line.witness, 0
        return Judge(read(words), list(map(digits, values)), self._call(0), False).shown() == state

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> list[int]:
        used: list[int] = []
        for number in sorted(asserted, key=lambda number: proof.lines[number].start):
            used += [number] * (proof.lines[number].rule == "state" and proof.lines[number].witness == len(used))
        if len(used) < len(self._calls):
            raise NoRouteError(f"the entry state of step {len(used)} is not shown in its place")
        return used

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        if page not in self._faults:
            self._faults[page] = {page.tokens[page.index(end) - 1].start for end in self._false_ends(proof, page)}
        return next((token for token in sentence if token.start in self._faults[page]), None)

    def _false_ends(self, proof: Proof, page: Page) -> Iterator[int]:
        own = {token for line in proof.lines if not line.terms for token in page.within(line.start, line.end)}
        checked, last = {token for token in page.tokens if page.is_covered(token)} - own, -1
        for part, entered, is_bound in self._text(page).parts(self._shown):
            if entered >= 0:
                last, self._at, self._has_worked = entered, entered, False
            tokens = [mark("checked") if token in checked else token for token in part]
            if not self._holds(tokens, last, is_bound and last + 1 < len(self._calls), page):
                yield max([each.end for each in part if each.text != "\n"], default=0)

    def _holds(self, tokens: list[Token], last: int, is_bound: bool, page: Page) -> bool:
        """Between two states that follow each other, working is about one call. Elsewhere it may move on."""
        words, numerals = self._text(page).spelled(tokens)
        sentence, values, count = read(words), list(map(digits, numerals)), len(self._calls)
        labels = [(word, values[int(at)]) for word, at in _LABEL.findall(sentence.words)]
        labels = [(word, step) for word, step in labels if re.fullmatch(r"\d{1,5}", step) and int(step) < 9 * count + 9]
        self._first_label &= all(step != "0" for _, step in labels)
        named = [min(max(int(step) - self._first_label, 0), count - 1) for word, step in labels if word]
        named += [min(_NTH.get(nth, count), count - 1) for nth in re.findall("label([a-z]+)", sentence.words)]
        self._met.update([step for _, step in labels], [v for v in values if v.isdecimal() and whole(v) in page.known])
        known, judges = self._given if is_bound else self._met, list[Judge]()

        def holds(at: int, *moments: bool) -> bool:
            judges[:] = [Judge(sentence, values, self._call(at), each) for each in moments]
            unknown = set(values) - known - self._call(at).values - {step for _, step in labels}
            return not unknown and any(judge.holds(self._constants) for judge in judges)

        at, calculates = self._at, _CALCULATES.search(sentence.words) is not None
        may_lag = is_bound and last > 0 and (False in self._habits or re.search(r"#\d+ [-+*%] #|T = #", words))
        is_earlier, is_true = may_lag and holds(last - 1, False), holds(at, self._has_worked)
        if may_lag and calculates and is_true != is_earlier:
            self._habits.add(is_true)  # Working may explain the state before it, but then it must do so throughout.
            is_true = len(self._habits) == 1
        elif named and not is_bound:
            is_true = all(holds(each, False, True) for each in named)
        elif not is_true and not is_bound:
            later = [(at + step) % count for step in range(min(count, _MOST_TRIED))] * (last < 0 or calculates)
            at = next((each for each in [max(last, 0), *later] if holds(each, each == at and self._has_worked)), -1)
            is_true = at >= 0
        if not is_true and " ".join(token.text for token in tokens).strip("\n ") not in self._quoted:
            return False
        self._at, self._has_worked = max(at, 0), judges[0].has_worked or "checked" in words
        # What is said of the numbers that stand alone is left to the general reading of prose.
        lone = {chain[0] for ways, *_ in sentence.claims for chain in ways[0] if len(chain) == 1}
        loose = {each for at, each in enumerate(numerals) if f"#{at}" in lone and page.text[each.start - 1] != '"'}
        page.known.update([Fraction(whole(digits(each))) for each in loose if digits(each).isdecimal()])
        compares = () if re.search("less|more", sentence.words) else ("than", "exceeds", "below", "under", "above")
        for token in tokens:
            if (
                token.kind != WORD and token.text not in [*",;:.()?\n|→$"] and token not in loose
            ) or token.text in compares:
                page.cover(token.start, token.end)
        return True
