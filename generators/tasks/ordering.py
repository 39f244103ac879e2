"""Order people from statements about pairs. Size is the number of people. It uses only what any task may."""

from itertools import pairwise, product

from .. import Choices, Draft, Options

_SCALES = (
    ("height", "taller", "shorter", "tallest", "shortest"),
    ("age", "older", "younger", "oldest", "youngest"),
    ("weight", "heavier", "lighter", "heaviest", "lightest"),
    ("speed", "faster", "slower", "fastest", "slowest"),
)
# None is an English word, and each in a list has its own initial, since models abbreviate.
_NAMES = """Alice Boris Clara David Elena Felix Greta Hugo Irene Jonas Karin Leo Maya Nadia Omar Priya Quinn Rosa Samir
Tara Umar Vera Wanda Xavier Yusuf Zoe"""
_OTHER_NAMES = """Zainab Yuki Ximena Wei Viktor Ulla Tomas Sofia Ravi Qiang Paolo Olga Nikos Mateo Lena Kofi Julia Ivan
Hana Goran Farah Emil Dana Carlos Bianca Anton"""
_MORE_NAMES = ["".join(each) for each in product("BDKLNRTZ", "aeiou", ("lko", "rvi", "nda", "smu", "bru"))]
_REQUESTS = {
    "cot": "Reason step by step, stating each comparison that you use. "
    'End with "Answer:" and the names, separated by commas.',
    "direct": "Give only the names, separated by commas.",
}


def draw(choices: Choices, size: int, options: Options) -> Draft:
    scale, more, less, most, least = choices.pick(_SCALES)
    known = (_OTHER_NAMES if options.presentation == "renamed" else _NAMES).split()
    order = choices.shuffled([*known, *_MORE_NAMES][:size])
    # Every neighbouring pair is needed. A few that follow from those keep the statements from being one plain chain.
    spare = [(at, at + 2) for at in choices.subset((size - 2) // 2, size - 2)]
    pairs = [(order[a], order[b]) for a, b in choices.shuffled([*pairwise(range(size)), *spare])]
    turned = [bool(each) != (options.presentation == "reworded") for each in choices.many(len(pairs), 2)]
    up, down = ("{} > {}", "{1} < {0}")
    if options.presentation != "notation":
        up, down = f"{{}} is {more} than {{}}.", f"{{1}} is {less} than {{0}}."
    statements = [(down if is_turned else up).format(*pair) for pair, is_turned in zip(pairs, turned, strict=True)]
    lines = [
        *([f'Here X > Y means "X is {more} than Y".'] if options.presentation == "notation" else []),
        *(reversed(statements) if options.presentation == "reordered" else statements),
        f"Order these {size} people from {most} to {least}. {_REQUESTS[options.style]}",
    ]

    def work(order: list[str]) -> str:
        steps = (f"{greater} is {more} than {lesser}." for greater, lesser in pairwise(order))
        return "\n".join([*steps, f"Answer: {', '.join(order)}"])

    at = choices.below(size - 1)
    swapped = [*order[:at], order[at + 1], order[at], *order[at + 2 :]]
    sound, flawed = work(order), work(swapped)
    if at:  # The two must agree up to the false step.
        flawed = flawed.replace(f"{order[at - 1]} is {more} than {order[at + 1]}.", sound.split("\n")[at - 1])
    problem = {"greater": list(map(list, pairs)), "by": scale}
    return Draft("\n".join(lines), problem, ", ".join(order), sound, flawed)
