"""Writes whole numbers of any length, which `str` refuses past 4,300 digits."""

from decimal import MAX_EMAX, MAX_PREC, Context, Decimal

_SHORT_BITS = 2_000  # Under 640 digits, the lowest limit that a program can set on `str`.
_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX)


def digits_of(number: int) -> str:
    """`str(number)`.

    >>> len(digits_of(10**5000))
    5001
    """
    return str(number) if number.bit_length() <= _SHORT_BITS else str(_decimal(number, _EXACT.copy(), {}))


def _decimal(number: int, context: Context, powers: dict[int, Decimal]) -> Decimal:
    """By halves, since `decimal` multiplies long numbers much faster than `int` divides them."""
    if number.bit_length() <= _SHORT_BITS:
        return Decimal(number)
    shift = 1 << (number.bit_length() // 2).bit_length() - 1
    if shift not in powers:
        powers[shift] = context.power(2, shift)
    high, low = _decimal(number >> shift, context, powers), _decimal(number & (1 << shift) - 1, context, powers)
    return context.fma(high, powers[shift], low)


def digits_in_base(number: int, base: int) -> str:
    """Of a number of 0 or more, in a base from 2 to 10."""
    powers = [base]
    while 2 * powers[-1].bit_length() - 2 < number.bit_length():
        powers.append(powers[-1] ** 2)
    pieces = [number]
    for power in reversed(powers):
        pieces = [half for piece in pieces for half in divmod(piece, power)]
    return "".join(map(str, pieces)).lstrip("0") or "0"
