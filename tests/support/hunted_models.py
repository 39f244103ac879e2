"""Scripted models whose faults are known. They share no code with the deviant rules that a hunt tries."""

import random
import re


def numbers(prompt):
    """The two inputs of a sum, in any style."""
    found = re.search(r"A = (\d+), B = (\d+)$", prompt) or re.search(r"(\d+) \+ (\d+)", prompt)
    return int(found[1]), int(found[2])


def answering(function):
    return lambda prompt: f"The answer is {function(*numbers(prompt))}."


def up_to(digits):
    return answering(lambda a, b: a + b + (len(str(a)) > digits))


def coin(*key):
    """A number from 0 to 1 that depends on the key alone."""
    return random.Random(repr(key)).random()


def written(states, answer):
    lines = (
        "(" + ", ".join(f'"{each}"' if isinstance(each, str) else str(each) for each in state) + ")" for state in states
    )
    return "\n".join(lines) + f"\nThe answer is {answer}."


def trace(a, b, column=lambda x, y, carry: divmod(x + y + carry, 10), *, base=10, most=None, backwards=False):
    """The states and the result of adding by columns. `column` gives the next carry and what is written."""
    states = [(a, b, 0, "")]
    while a or b:
        carry, out = states[-1][2:]
        if len(states) - 1 == most:
            return states, int(out)
        carry, digit = column(a % base, b % base, carry)
        a, b, digit = a // base, b // base, str(digit).zfill(len(str(base)) - 1)
        states.append((a, b, carry, out + digit if backwards else digit + out))
    return states, int("1" * (states[-1][2] == 1) + states[-1][3])


def tracing(*column, **options):
    return lambda prompt: written(*trace(*numbers(prompt), *column, **options))


def table_12(prompt):
    """As in the paper: no carry, a 0 at every step, a state too many, and the right sum."""
    a, b = numbers(prompt)
    states, _ = trace(a, b, lambda x, y, carry: (0, 0))
    return written([*states, (0, 0, 0, "0" + states[-1][3])], a + b)


class Counted:
    def __init__(self, model):
        self.model, self.prompts = model, []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        return self.model(prompt)
