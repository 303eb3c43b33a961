"""Intervals with exact, possibly infinite or open ends, on top of Arb.

One contract: the result contains the value at every point of the arguments where the operation is defined.
Precision is Arb's current one.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from symgeo.kernel.errors import require

BELOW_ALL, ABOVE_ALL = arb.neg_inf(), arb.pos_inf()
_ZERO, _ONE = arb(0), arb(1)
_MOST_EXPONENT_BITS = 100_000


def down(value: arb) -> arb:
    return value.lower() if value.is_finite() else BELOW_ALL


def up(value: arb) -> arb:
    return value.upper() if value.is_finite() else ABOVE_ALL


def ball(value: Fraction | int) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def fraction(end: arb) -> Fraction:
    """An exact, finite end as a rational."""
    require(end.is_finite() and end.is_exact(), "an end is not a finite number")
    mantissa, exponent = end.man_exp()
    require(abs(exponent) < _MOST_EXPONENT_BITS, "a number is too large or too small to write down")
    return int(mantissa) * Fraction(2) ** int(exponent)


class Interval(NamedTuple):
    lo: arb
    hi: arb
    lo_open: bool = False
    hi_open: bool = False

    @staticmethod
    def of(value: arb | Fraction | int) -> Interval:
        value = value if isinstance(value, arb) else ball(value)
        return Interval(down(value), up(value))

    @property
    def is_bounded(self) -> bool:
        return self.lo.is_finite() and self.hi.is_finite()

    @property
    def signs(self) -> frozenset[int]:
        """The signs, among -1, 0 and 1, that a member can have."""
        misses_zero = self.lo > 0 or self.hi < 0 or (self.lo == 0 and self.lo_open) or (self.hi == 0 and self.hi_open)
        return frozenset([-1] * (self.lo < 0) + [0] * (not misses_zero) + [1] * (self.hi > 0))

    @property
    def ball(self) -> arb:
        return self.lo.union(self.hi) if self.is_bounded else arb.nan()

    @property
    def may_hold_integer(self) -> bool:
        return not (self.is_bounded and self.lo.ceil() > self.hi)

    def meet(self, other: Interval) -> Interval:
        low = other if other.lo > self.lo or (other.lo == self.lo and other.lo_open) else self
        high = other if other.hi < self.hi or (other.hi == self.hi and other.hi_open) else self
        return Interval(low.lo, high.hi, low.lo_open, high.hi_open)

    def join(self, other: Interval) -> Interval:
        low = other if other.lo < self.lo or (other.lo == self.lo and self.lo_open) else self
        high = other if other.hi > self.hi or (other.hi == self.hi and self.hi_open) else self
        return Interval(low.lo, high.hi, low.lo_open, high.hi_open)

    def negated(self) -> Interval:
        return Interval(down(-self.hi), up(-self.lo), self.hi_open, self.lo_open)

    def plus(self, other: Interval) -> Interval:
        lo, hi = down(self.lo + other.lo), up(self.hi + other.hi)
        return Interval(lo, hi, self.lo_open or other.lo_open, self.hi_open or other.hi_open)

    def minus(self, other: Interval) -> Interval:
        return self.plus(other.negated())

    def times(self, other: Interval) -> Interval:
        a, b = (self, other) if self.lo >= _ZERO or self.hi <= _ZERO else (other, self)
        if a.lo >= _ZERO:
            near, far, low, high = (a.lo, a.lo_open), (a.hi, a.hi_open), (b.lo, b.lo_open), (b.hi, b.hi_open)
        elif a.hi <= _ZERO:
            near, far, low, high = (a.hi, a.hi_open), (a.lo, a.lo_open), (b.hi, b.hi_open), (b.lo, b.lo_open)
        else:
            return Interval(a.lo, _ZERO).times(b).join(Interval(_ZERO, a.hi).times(b))
        # `near` and `far` are the ends of a by distance from zero; `low` is the end of b that gives the low product.
        # At a zero end of b the near end is taken, since a zero that a attains makes the product attain it too.
        low_side, high_side = (low[0], high[0]) if a.lo >= _ZERO else (-low[0], -high[0])
        lo, lo_open = _corner(*(near if low_side >= _ZERO else far), *low)
        hi, hi_open = _corner(*(near if high_side <= _ZERO else far), *high)
        return Interval(down(lo), up(hi), lo_open, hi_open)

    def reciprocal(self) -> Interval:
        if self.lo >= 0:
            lo = down(1 / self.hi) if self.hi.is_finite() else _ZERO
            return Interval(lo, up(1 / self.lo), self.hi_open, self.lo_open).meet(POSITIVE)
        return self.negated().reciprocal().negated() if self.hi <= 0 else REALS

    def magnitude(self) -> Interval:
        if self.lo >= 0:
            return self
        return self.negated() if self.hi <= 0 else self.join(self.negated()).meet(NONNEGATIVE)

    def power(self, exponent: int) -> Interval:
        if exponent <= 0:
            return self.power(-exponent).reciprocal() if exponent else Interval(_ONE, _ONE)
        if exponent % 2:
            return self.rising(lambda end: end**exponent)
        return self.magnitude().rising(lambda end: end**exponent, NONNEGATIVE)

    def rising(self, function: Callable[[arb], arb], values: Interval | None = None) -> Interval:
        """The image under a strictly increasing function, all of whose values lie in `values`."""
        lo = down(function(self.lo)) if self.lo.is_finite() else BELOW_ALL
        hi = up(function(self.hi)) if self.hi.is_finite() else ABOVE_ALL
        image = Interval(lo, hi, self.lo_open, self.hi_open)
        return image if values is None else image.meet(values)

    def falling(self, function: Callable[[arb], arb], values: Interval | None = None) -> Interval:
        image = self.rising(lambda end: -function(end)).negated()
        return image if values is None else image.meet(values)


def _corner(a: arb, a_open: bool, b: arb, b_open: bool) -> tuple[arb, bool]:
    """A product of ends, and whether it is out of reach. An attained zero makes it attained."""
    if a.is_zero() or b.is_zero():
        return _ZERO, not ((a.is_zero() and not a_open) or (b.is_zero() and not b_open))
    return a * b, a_open or b_open


REALS = Interval(BELOW_ALL, ABOVE_ALL)
NONNEGATIVE = Interval(_ZERO, ABOVE_ALL)
POSITIVE = Interval(_ZERO, ABOVE_ALL, lo_open=True)
CLOSED_UNIT = Interval(-_ONE, _ONE)
OPEN_UNIT = Interval(-_ONE, _ONE, lo_open=True, hi_open=True)
