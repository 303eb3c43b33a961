"""Correct rounding to significant decimal digits, in exact arithmetic. A tie goes to the even digit."""

from decimal import ROUND_HALF_EVEN, Context, Decimal

from flint import arb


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
