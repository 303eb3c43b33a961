"""The Fourier series whose coefficients are powers of the frequency: Bernoulli polynomials, and log(sin(x))."""

from collections.abc import Iterator
from math import comb, factorial
from typing import Literal, NamedTuple

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import bernoulli
from symgeo.kernel.goals import Cites, Goal, Obligation, rule, valid
from symgeo.kernel.rules.series import Sum, asked
from symgeo.terms import HALF, ONE, PI, Term, add, call, mul

HIGHEST_ORDER = 12


class Fourier(NamedTuple):
    """weight * wave(n*angle)/n**power, over all n >= 1, the odd ones, or all with the sign (-1)**n."""

    wave: Literal["sin", "cos"]
    frequencies: Literal["all", "odd", "alternating"]
    power: int
    angle: Term
    weight: Term

    def term(self, total: Sum) -> Term:
        n = (2 if self.frequencies == "odd" else 1) * (total.k - total.first) + 1
        sign = (-ONE) ** n if self.frequencies == "alternating" else ONE
        return self.weight * sign * call(self.wave, n * self.angle) / n**self.power

    def parts(self) -> list[tuple[Term, Term]]:
        """Multiples of the series over all n, at angles that must lie between 0 and 2*pi."""
        if self.frequencies == "odd":
            return [(ONE, self.angle), (-(HALF**self.power), 2 * self.angle)]
        return [(ONE, self.angle + PI if self.frequencies == "alternating" else self.angle)]

    def _whole(self, angle: Term) -> Term:
        m = self.power
        if (self.wave, m) == ("cos", 1):
            return -call("log", 2 * call("sin", angle / 2))
        require(m in range(1, HIGHEST_ORDER + 1) and self.wave == ("sin" if m % 2 else "cos"), "not a known series")
        polynomial = add(*(mul(comb(m, j), bernoulli(j), (2 * PI) ** j, *[angle] * (m - j)) for j in range(m + 1)))
        return (-1) ** (m // 2 + 1) * polynomial / (2 * factorial(m))

    def value(self) -> Term:
        return self.weight * add(*(share * self._whole(angle) for share, angle in self.parts()))


@rule("a known series")
def fourier_series(goal: Goal, series: Fourier) -> Iterator[Obligation]:
    total, value = asked(goal)
    total.require_tail()
    require(value is series.value(), "not the value of the series")
    yield from (*total.proper(), *total.constants(series.angle, series.weight))
    # With the first power the sum jumps, or diverges, at the ends.
    below = "<" if series.power == 1 else "<="
    for _, angle in series.parts():
        yield from (goal.then(call(below, 0, angle)), goal.then(call(below, angle, 2 * PI)))
    yield Goal(total.inside, valid(call("==", total.body, series.term(total))))
    yield Cites("the Fourier series of the Bernoulli polynomials and of log(sin(x))")
