"""Correct rounding to significant decimal digits, in exact arithmetic. A tie goes to the even digit."""

from collections.abc import Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal

import mpmath
from flint import arb
from mpmath.libmp import dps_to_prec, from_rational

from symgeo.numerics.engines import ARB

SPARE_BITS = [16 << attempt for attempt in range(11)]
"""The bits beyond those wanted, at each attempt to settle a rounding."""
CHECK_BITS = 32
"""How much finer the second of mpmath's two evaluations is."""


def round_ratio(numerator: int, denominator: int, digits: int) -> Decimal:
    """The quotient with exactly this many significant digits, trailing zeros included."""
    context = Context(prec=digits, rounding=ROUND_HALF_EVEN)
    value = context.divide(numerator, denominator)
    return context.quantize(value, Decimal((0, (1,), value.adjusted() - digits + 1)))


def round_ball(ball: arb, digits: int) -> Decimal | None:
    """The rounding that every point of the ball shares, or None if the ball is too wide to have one."""
    if not ball.is_finite():
        return None
    low, high = (_round_point(end, digits) for end in (ball.lower(), ball.upper()))
    return low if low == high else None


def _round_point(point: arb, digits: int) -> Decimal:
    mantissa, exponent = map(int, point.man_exp())
    return round_ratio(mantissa << max(exponent, 0), 1 << max(-exponent, 0), digits)


def estimated_balls(rough: Sequence[mpmath.mpf], fine: Sequence[mpmath.mpf], bits: int) -> list[arb]:
    """Balls around the fine values, as wide as their distance from the rough ones, which had `bits` bits."""
    with ARB.precision(bits + CHECK_BITS):
        pairs = [(arb(first), arb(second)) for first, second in zip(rough, fine, strict=True)]
        return [second + arb(0, abs(second - first) + abs(second) / 2**bits) for first, second in pairs]


def as_mpf(value: Decimal, digits: int) -> mpmath.mpf:
    """A number of the caller's mpmath that prints as these digits, whatever precision the caller has set."""
    return mpmath.mp.make_mpf(from_rational(*value.as_integer_ratio(), dps_to_prec(digits + 20), "n"))
