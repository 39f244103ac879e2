"""Holds claims against one call. Every value is text, and every calculation must be one that the call makes."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import product

from .....grammar.rules.nodes import Rule, State, Value
from .....grammar.tokens.numerals import whole
from ....formal.execution import Execution, Machine, as_text
from .claims import Sentence

text_of = lru_cache(256, typed=True)(as_text)  # Writing out a long number is slow.


class Call(Machine):
    """Runs a call again, and keeps what anyone who works it through may meet on the way.

    `made` has the results of each operator by its operands, and `names` what each name may stand for.
    """

    def __init__(self, rule: Rule, inputs: list[int], execution: Execution, state: State) -> None:
        super().__init__()
        self.made, self.names = defaultdict[tuple[str, ...], set[str]](set), defaultdict[str, set[str]](set)
        self.registers, self.inputs, self._terms = rule.registers, [{text_of(each)} for each in inputs], [0]
        self.carry = "".join(re.findall(r"(\w+) is (?:an?|the) (?:carry|borrow)", rule.text)[:1])
        call, names, result = self.call(rule, state), self.names, {execution.result}
        for line, value in call.assigned:
            names[line.name] |= {text_of(value), text_of(value).zfill(2)}
        after = call.next_state or [call.variables[register] for register in rule.registers]
        for register, old, new in zip(rule.registers, call.state, after, strict=True):
            names[f"{register}@"], names[f"{register}'"] = {text_of(old)}, {text_of(new)}
            if isinstance(old, str) and isinstance(new, str):
                names.update(output={old, new}, prepend={new.removesuffix(old) or "0"}, zeros={str(+(new[:1] == "0"))})
                if call.next_state is None:  # Its zeros may be removed at any moment, even too soon.
                    names[f"{register}'"] = result = {new, *result}
                    names["too_soon"] = {new.removesuffix(old) + old.lstrip("0")}
        names.update(state=result, total=names["T"] | result, output=names["output"] | names["T"] | result)
        names.update({"return": result, "base": {str(+(call.next_state is None))}, "digit": names["D"]})
        first, second = ({*names[a], *names[x], *[""] * ("0" in names[a])} for a, x in (("A@", "X"), ("B@", "Y")))
        names.update(first=first, second=second, remainder=names["digits"])  # What "both" may stand for.
        names["calls"] = {str(len(execution.calls) - spare) for spare in (0, 1)}
        names["length"] = {"1", "2", *[str(len(min(each))) for each in (*self.inputs, {execution.result})]}
        self.values = set[str]().union(*names.values(), *self.made, *self.made.values())
        for sign in {"Add": "+", "Sub": "-", "Mul": "*"}.get(rule.text[:3], ""):  # The rule gives the sign its meaning.
            self._note(sign, execution.result, *inputs)

    def apply(self, name: str, *values: Value) -> Value:
        result, first, last = super().apply(name, *values), values[0], values[-1]
        self._note({"//": "/", "**": "^"}.get(name, name.removesuffix("()")), result, *values)
        if isinstance(first, int) and isinstance(last, int) and name in ("//", "%"):
            self.names["quotient" if name == "//" else "digits"].add(text_of(result))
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
            self.made[sign, *map(text_of, order)].add(text_of(result))


class Judge:
    """Holds a sentence against a call. Once the call's sum is worked out, a bare carry is the next call's."""

    def __init__(self, sentence: Sentence, values: list[str], call: Call, has_worked: bool) -> None:
        self._sentence, self._values, self._call, self.has_worked = sentence, values, call, has_worked

    def shown(self) -> list[str]:
        """The value that the sentence gives to each register. An empty string may go unwritten."""
        chains = [chain for ways, said, _ in self._sentence.claims if said and not ways[1:] for chain in ways[0]]
        given = [chain for chain in chains[::-1] if chain[1:2] == chain[-2:-1] == ["="] and chain[-1][0] not in "$&"]
        shown = {self.name(chain[0])[0]: min(self._evaluate(chain[-1:])) for chain in given}
        return [shown.get(each, shown.get("output" * (each == "O"), "")) for each in self._call.registers]

    def holds(self, constants: set[str]) -> bool:
        """A supposition may be false, if it has a name and no values but the rule's `constants`."""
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
        """What each side may stand for. One that is none of the call's calculations stands for nothing."""
        sides, (name, time) = [each.split() for each in re.split("==|[=≠<>≤≥]", " ".join(chain))], self.name(chain[0])
        if chain[1:2] == ["="] and name in self._call.registers and not time:
            is_next = self.has_worked and name == self._call.carry and not is_reason
            sides[0] = [f"${name}" + ("?" if chain[3:] or chain[-1][0] in "$&" else "'" * is_next)]
        values = list(map(self._evaluate, sides))
        self.has_worked |= len(sides) > 1 and (name in ("T", "D", "total", "digit") or "+" in chain or "/" in chain)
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
                return items[0] if function == "(" else self.made(function, items[:3])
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
