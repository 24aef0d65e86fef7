"""Brook's operations on one number.

A Python float holds either floating type. For + - * / and sqrt, rounding to double and then to
float gives the correctly rounded float, because 53 >= 2 * 24 + 2. Whatever computes a NaN returns
`NAN`, so any other payload is known to have been moved from an input.
"""

import ctypes
import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction

from .basetypes import DOUBLE, FLOAT, Base

Number = int | float

COMPARISONS: dict[str, Callable[[Number, Number], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_RING: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
_BITWISE: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda a, b: a << b % 32,
    ">>": lambda a, b: a >> b % 32,
}


def from_bits(bits: int, base: Base) -> Number:
    if not base.floating:
        return _wrap(bits, base)
    if base is FLOAT and bits & 0x7FFFFFFF > 0x7F800000:
        # The processor's own widening would quiet a signalling NaN.
        return from_bits(bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29, DOUBLE)
    layout = "<f" if base is FLOAT else "<d"
    return float(struct.unpack(layout, bits.to_bytes(base.size, "little"))[0])


def to_bits(x: Number, base: Base) -> int:
    if not base.floating:
        return int(x) % (1 << 8 * base.size)
    if base is FLOAT and math.isnan(x):
        wide = to_bits(x, DOUBLE)
        return wide >> 63 << 31 | 0xFF << 23 | wide >> 29 & 0x7FFFFF
    return int.from_bytes(struct.pack("<f" if base is FLOAT else "<d", x), "little")


def _wrap(x: int, base: Base) -> int:
    return (x - base.lowest) % (1 << 8 * base.size) + base.lowest


NAN = from_bits(0x7FFFFFFFFFFFFFFF, DOUBLE)


def fit(x: Number, base: Base) -> Number:
    """Round or wrap the result of an operation that was carried out in `base`."""
    if not base.floating:
        return _wrap(int(x), base)
    if math.isnan(x):
        return NAN
    return ctypes.c_float(x).value if base is FLOAT else float(x)


def convert(x: Number, source: Base, target: Base) -> Number:
    if source is target:
        return x
    if source.floating and not target.floating:
        return 0 if math.isnan(x) else int(min(max(x, target.lowest), target.highest))
    return fit(x, target)


def _divide(a: Number, b: Number) -> Number:
    if b != 0:
        return a / b
    return a * math.copysign(math.inf, b)


def _remainder(a: Number, b: Number) -> Number:
    return NAN if b == 0 or math.isinf(a) else math.fmod(a, b)


def _divide_integers(op: str, a: int, b: int) -> int:
    if b == 0:
        return -1
    quotient = int(Fraction(a, b))
    return quotient if op == "/" else a - quotient * b


def binary(op: str, a: Number, b: Number, base: Base) -> Number:
    if op in _RING:
        result = _RING[op](a, b)
    elif op in COMPARISONS:
        result = COMPARISONS[op](a, b)
    elif op in _BITWISE:
        result = _BITWISE[op](int(a), int(b))
    elif op in ("&&", "||"):
        result = bool(a and b if op == "&&" else a or b)
    elif base.floating:
        result = _divide(a, b) if op == "/" else _remainder(a, b)
    else:
        result = _divide_integers(op, int(a), int(b))
    return fit(result, base)


def unary(op: str, x: Number, base: Base) -> Number:
    if op == "+":
        return x
    return fit(-x if op == "-" else not x if op == "!" else ~int(x), base)


def fused_multiply_add(a: Number, b: Number, c: Number, base: Base) -> Number:
    if not (math.isfinite(a) and math.isfinite(b)) or a == 0 or b == 0:
        return fit(a * b + c, base)  # The product is exact.
    if not math.isfinite(c):
        return fit(c, base)  # The product is finite, even where a double cannot hold it.
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    magnitude = _round_once(abs(exact), base)
    return -magnitude if exact < 0 else magnitude


def _round_once(x: Fraction, base: Base) -> Number:
    digits, least = (24, -149) if base is FLOAT else (53, -1074)
    exponent = x.numerator.bit_length() - x.denominator.bit_length()  # The latter is a power of 2.
    unit = max(exponent - digits + 1, least)
    try:
        return fit(math.ldexp(round(x / Fraction(2) ** unit), unit), base)
    except OverflowError:
        return math.inf
