"""Powers, inverses and transposes of matrices."""

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ONE, ZERO, Scalar, UnsupportedError, divide, negate
from ...checker.values.arrays import Array, Value, determinant, multiply_values
from ...checker.values.budget import Budget


def raised(matrix: Value, exponent: Scalar | None, budget: Budget) -> Value:
    """With no exponent, the transpose."""
    if not isinstance(matrix, Array):
        raise UnsupportedError("a power of a set")
    rows, size = matrix.rows, matrix.columns
    if exponent is None:
        return Array(tuple(entry for column in zip(*rows, strict=True) for entry in column), len(rows))
    if matrix.is_vector and exponent == 2:
        return multiply_values(matrix, matrix, budget)
    if len(rows) != size or size < 2 or not isinstance(exponent, Fraction) or exponent.denominator > 1:
        raise UnsupportedError("no rule gives this power of a matrix")
    base = _inverse(rows, budget) if exponent < 0 else matrix
    result: Value = Array(tuple(ONE if at % (size + 1) == 0 else ZERO for at in range(size * size)), size)
    for bit in f"{abs(exponent.numerator):b}":
        result = multiply_values(result, result, budget)
        result = multiply_values(result, base, budget) if bit == "1" else result
    return result


def _inverse(rows: list[tuple[Scalar, ...]], budget: Budget) -> Array:
    whole, places = determinant(rows, budget), range(len(rows))

    def cofactor(row: int, column: int) -> Scalar:
        minor = determinant([each[:column] + each[column + 1 :] for each in rows[:row] + rows[row + 1 :]], budget)
        return negate(minor) if (row + column) % 2 else minor

    return Array(tuple(divide(cofactor(row, column), whole, budget) for column in places for row in places), len(rows))
