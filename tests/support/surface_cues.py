"""Tries to tell yes from no without doing the mathematics: cheap features of a record, and learners to use them."""

import re
from fractions import Fraction
from math import gcd, lcm


def _summary(name, values):
    return {f"{name} min": min(values), f"{name} max": max(values), f"{name} sum": sum(values)}


def _points(problem):
    points = problem.get("points") or [problem["q"], *problem["vertices"]]
    if "dimension" not in problem:
        return [list(map(Fraction, point)) for point in points]
    axes = sorted({int(axis) for point in points for axis in point})
    return [[Fraction(point.get(str(axis), 0)) for axis in axes] for point in points]


def _of_numbers(numbers):
    """Of one point or one difference, over its common denominator."""
    bottom = lcm(*(each.denominator for each in numbers))
    tops = [each.numerator * bottom // each.denominator for each in numbers]
    sizes = list(map(abs, tops))
    return {
        "denominator": bottom,
        "denominators": len({each.denominator for each in numbers}),
        "whole": sum(each.denominator == 1 for each in numbers),
        "digits": sum(len(str(each)) for each in sizes),
        "negative": sum(each < 0 for each in tops),
        "zeros": tops.count(0),
        "repeats": len(sizes) - len(set(sizes)),
        "divisor": gcd(*tops),
        "largest": max(sizes) / bottom,
        "smallest": min(sizes) / bottom,
        "parity": (sum(tops) + bottom) % 2,
        "place of largest": sizes.index(max(sizes)),
        **{f"multiples of {n}": sum(each % n == 0 for each in (*tops, bottom)) for n in (2, 3, 4, 5)},
    }


def _of_box(q, vertices):
    places = [
        float((each - min(axis)) / (max(axis) - min(axis) or 1)) for each, *axis in zip(q, *vertices, strict=True)
    ]
    # Only the nearest wall. For a corner simplex or a segment, the places together are the weights themselves.
    return {"depth in box": min(min(each, 1 - each) for each in places)}


def _of_line(a, b, c):
    to_b, to_c = ([one - other for one, other in zip(end, a, strict=True)] for end in (b, c))
    pairs = list(zip(to_b, to_c, strict=True))
    return {
        "sign patterns": len({u * v > 0 for u, v in pairs}),
        "orders": len({(u * v > 0, abs(u) < abs(v), abs(u) == abs(v)) for u, v in pairs}),
        "parity patterns": len({(u % 2, v % 2) for u, v in pairs} - {(0, 0)}),
        **{f"B - A {name}": value for name, value in _of_numbers(to_b).items()},
        **{f"C - A {name}": value for name, value in _of_numbers(to_c).items()},
    }


def features(record):
    question, points = record["question"], _points(record["problem"])
    found = {
        "length": len(question),
        "id length": len(record["id"]),
        "index": record["index"],
        **{f"index mod {n}": record["index"] % n for n in (2, 3, 4)},
        **{f"count of {sign}": question.count(sign) for sign in "0123456789-/"},
        **_summary("numeral length", [len(each) for each in re.findall("[0-9]+", question)]),
    }
    each_point = list(map(_of_numbers, points))
    for name in each_point[0]:
        found |= _summary(name, [point[name] for point in each_point])
        found |= {f"{name} of point {place}": point[name] for place, point in enumerate(each_point[:3])}
    if record["task"] == "convex_hull":
        found |= _of_box(points[0], points[1:])
    if record["task"] == "collinearity":
        found |= _of_line(*points)
    return found


def _mask(flags):
    """A set of records, as the bits of an integer."""
    return int("".join("01"[flag] for flag in flags)[::-1], 2)


def _questions(rows):
    """Each yes-or-no question about one feature, with the records that pass it."""
    for name in rows[0]:
        column = [row[name] for row in rows]
        values = sorted(set(column))
        cuts = values[:-1] if len(values) <= 12 else sorted(set(sorted(column)[:: len(rows) // 12]))
        yield from ((f"{name} <= {cut}", _mask(each <= cut for each in column)) for cut in cuts)


def _purity(group, yes):
    size, hits = group.bit_count(), (group & yes).bit_count()
    return (hits**2 + (size - hits) ** 2) / size if size else 0


def _tree(questions, yes, training, reach, depth):
    """The records within `reach` that a decision tree calls yes."""
    seen = training & reach
    if not depth or seen.bit_count() < 20:
        return reach if 2 * (seen & yes).bit_count() > seen.bit_count() else 0
    _, best = max(questions, key=lambda each: _purity(seen & each[1], yes) + _purity(seen & ~each[1], yes))
    return sum(_tree(questions, yes, training, reach & side, depth - 1) for side in (best, ~best))


def best_guess(records, features=features):
    """The best accuracy on the later half of the records, by learners fitted to the earlier half, and which won."""
    count = len(records)
    questions = list(_questions(list(map(features, records))))
    yes = _mask(record["answer"] == "yes" for record in records)
    everything, training = (1 << count) - 1, (1 << count // 2) - 1

    def accuracy(guess, group):
        return (~(guess ^ yes) & group).bit_count() / group.bit_count()

    both_ways = [*questions, *((f"not {name}", ~mask) for name, mask in questions)]
    ranked = sorted(both_ways, key=lambda each: -accuracy(each[1], training))[:31]
    guesses = {
        ranked[0][0]: ranked[0][1],
        "a vote": _mask(sum(mask >> place & 1 for _, mask in ranked) > len(ranked) // 2 for place in range(count)),
        "a tree": _tree(questions, yes, training, everything, 4),
    }
    return max((accuracy(guess, everything & ~training), name) for name, guess in guesses.items())
