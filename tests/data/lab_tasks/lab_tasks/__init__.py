"""A package that is installed beside quus, with a task that has a route of its own."""

from quus.generators import Draft, Task
from quus.verifier.extending import by_route


def parts(number):
    return [int(digit) * 10**place for place, digit in enumerate(reversed(number)) if digit != "0"]


def draw(choices, size, options):
    a, b = choices.numeral(size + options.wider), choices.numeral(size)
    rows = [int(a) * part for part in parts(b)]
    work = [f"{a} × {part} = {int(a) * part}" for part in parts(b)]
    work += [f"{' + '.join(map(str, rows))} = {sum(rows)}"] * (len(rows) > 1)
    question = f"Multiply {a} by {b}. Show each partial product."
    return Draft(question, {"a": a, "b": b}, sum(rows), "\n".join([*work, f"The answer is {sum(rows)}."]))


def route(problem, statements):
    a, by = int(problem["a"]), parts(problem["b"])
    yield from (statements.need("*", a, part) for part in by)
    if len(by) > 1:
        yield statements.need("+", *(a * part for part in by))


long_multiplication = Task(
    name="long_multiplication", draw=draw, assess=by_route(route), unit="digits", options={"wider": 0}
)
