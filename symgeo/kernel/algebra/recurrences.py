"""Functions whose orders, a whole number apart, are tied by a recurrence: incomplete Gamma and Bessel functions."""

from fractions import Fraction

from symgeo.kernel.algebra.ring import Ratio
from symgeo.kernel.algebra.special import Special

_MOST_STEPS = 24


class Recurrences(Special):
    def _steps_above_least(self, head: str, order: Ratio, x: Ratio) -> int:
        """How far the order is above the least one seen with this argument, which is known to be defined."""
        whole = self.whole_part(order)
        if abs(whole) > _MOST_STEPS:
            return 0
        return whole + self.plan.largest((head, self.term(order - whole), self.term(x)), -whole)

    def upper_gamma(self, s: Ratio, x: Ratio) -> Ratio:
        if x.is_zero:
            return self.gamma(s)
        if s.constant == 1:
            return self.exp(-x)
        if s.constant == Fraction(1, 2):
            return self.sqrt(self.pi) * self.erfc(self.sqrt(x))
        is_elementary = s.constant is not None and s.constant.denominator <= 2 and 1 < s.constant <= _MOST_STEPS
        if is_elementary or self._steps_above_least("uppergamma", s, x):
            return (s - 1) * self.upper_gamma(s - 1, x) + self.power(x, s - 1) * self.exp(-x)
        return self.function("uppergamma", s, x)

    def bessel(self, op: str, order: Ratio, x: Ratio) -> Ratio:
        constant = order.constant
        is_whole = constant is not None and constant.denominator == 1
        if constant is not None and constant < 0 and (is_whole or op == "besselk"):
            return self.bessel(op, -order, x) * (-1 if op == "besselj" and constant % 2 else 1)
        if x.is_zero and op != "besselk" and (order.is_zero or self.signs(order) <= {1}):
            return self.lift(int(order.is_zero))
        if constant is not None and is_whole and op != "besselk" and not x.is_zero and x.num.leading_coefficient() < 0:
            return self.bessel(op, order, -x) * (-1 if constant % 2 else 1)
        if op != "besselk" and 0 in self.signs(x):
            return self.function(op, order, x)
        if constant is not None and constant.denominator == 2 and -1 < constant < _MOST_STEPS:
            steps = int(constant + Fraction(1, 2))
            return self._climbed(op, order - steps, x, steps, *self._half_orders(op, x))
        steps = self._steps_above_least(op, order, x)
        if steps < 2:
            return self.function(op, order, x)
        least = order - steps
        return self._climbed(op, least, x, steps, self.function(op, least, x), self.function(op, least + 1, x))

    def _half_orders(self, op: str, x: Ratio) -> tuple[Ratio, Ratio]:
        """The values at the orders -1/2 and 1/2, for x > 0."""
        scale = self.sqrt(self.lift(2) / (self.pi * x))
        if op == "besselj":
            cosine, sine = self.rotation(x)
            return scale * cosine, scale * sine
        rising, falling = self.exp(x) * scale / 2, self.exp(-x) * scale / 2
        return (rising + falling, rising - falling) if op == "besseli" else (falling * self.pi, falling * self.pi)

    def _climbed(self, op: str, least: Ratio, x: Ratio, steps: int, low: Ratio, high: Ratio) -> Ratio:
        """The value at the order least + steps, from those at least and least + 1."""
        middle_sign, low_sign = {"besselj": (1, -1), "besseli": (-1, 1), "besselk": (1, 1)}[op]
        for step in range(1, steps + 1):
            low, high = high, (least + step) * high * (2 * middle_sign) / x + low * low_sign
        return low
