"""Arithmetic on finite sums of monomials with order terms.

A series stands for a function that is defined for all large t. Its coefficients are defined; they are constant, or
continuous and periodic functions of phases, which are variables that stand for angles depending on t. So they are
bounded, and one whose sign is strict for all phases stays away from zero. Order terms may depend on the parameters.
"""

from collections.abc import Callable, Iterable
from functools import cmp_to_key

from symgeo.kernel.asymptotics.scale import Imprecise, Scale, exp_of, log_of
from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.monomials import UNIT, Monomial, Series, Summand
from symgeo.terms import ONE, ZERO, Operand, Term, add, call, lift, num

_MOST_WORK = 60_000


class Arithmetic(Scale):
    """`order` is the number of terms taken from each power series."""

    def __init__(self, context: Context, order: int) -> None:
        super().__init__(context)
        self.order = order
        self._work = 0

    def constant(self, value: Operand) -> Series:
        tidied = self.tidy(lift(value))
        return Series(() if tidied is ZERO else ((UNIT, tidied),))

    def _below(self, monomial: Monomial, others: Iterable[Monomial]) -> bool:
        return any(1 not in self.trends(monomial, other) for other in others)

    def _later(self, first: Monomial, second: Monomial) -> int:
        return sum(self.trends(second, first))

    def largest(self, monomials: Iterable[Monomial]) -> tuple[Monomial, ...]:
        """Some of the monomials, such that each of the others is at most one of them."""
        kept: list[Monomial] = []
        for monomial in dict.fromkeys(monomials):
            if not self._below(monomial, kept):
                kept = [*(other for other in kept if not self._below(other, [monomial])), monomial]
        return tuple(kept)

    def series(self, summands: Iterable[Summand], errors: Iterable[Monomial] = ()) -> Series:
        """Collect like terms, and move the least ones into the errors. The sorting only serves precision."""
        errors = self.largest(errors)
        groups: dict[Monomial, list[Term]] = {}
        for monomial, coefficient in summands:
            groups.setdefault(monomial, []).append(coefficient)
            self._work += 1 if coefficient.op == "num" else 1 + coefficient.size // 8
        require(self._work < _MOST_WORK, "the expansion is too long")
        visible = [monomial for monomial in groups if not self._below(monomial, errors)]
        visible.sort(key=cmp_to_key(self._later))
        terms: list[Summand] = []
        for index, monomial in enumerate(visible):
            if len(terms) > 2 * self.order + 1:
                return self.series(terms, [*errors, *visible[index:]])
            if (coefficient := self.tidy(add(*groups[monomial]))) is not ZERO:
                terms.append((monomial, coefficient))
        return Series(tuple(terms), errors)

    def plus(self, *parts: Series) -> Series:
        return self.series((term for part in parts for term in part.terms), (e for part in parts for e in part.errors))

    def times(self, first: Series, second: Series, slack: Iterable[Monomial] = ()) -> Series:
        errors = list(slack)
        for one, other in ((first, second), (second, first)):
            errors += [self.product(error, size) for error in one.errors for size in self.largest(other.monomials)]
        kept = self.largest(errors)
        pairs = ((self.product(m, n), a, b) for m, a in first.terms for n, b in second.terms)
        return self.series(((monomial, a * b) for monomial, a, b in pairs if not self._below(monomial, kept)), kept)

    def scaled(self, series: Series, factor: Operand, monomial: Monomial = UNIT) -> Series:
        return self.times(series, Series(((monomial, lift(factor)),)))

    def lead(self, series: Series) -> tuple[Monomial, Term, Series] | None:
        """The series as monomial * coefficient * (1 + small), with a coefficient that is not zero; None if it is 0."""
        for index, (monomial, coefficient) in enumerate(series.terms):
            signs = self.signs(coefficient)
            if signs == {0}:
                continue
            rest = Series(series.terms[index + 1 :], series.errors)
            trends = [self.trend(other, monomial) for other in rest.monomials]
            if any(trend >= 0 for trend in trends):
                raise Imprecise("no term leads")
            if 0 in signs:
                raise self.undetermined(coefficient)
            return monomial, coefficient, self.scaled(rest, 1 / coefficient, self.raised(monomial, -1))
        if series.errors:
            raise Imprecise("all terms cancel")
        return None

    def eventual_sign(self, series: Series) -> int:
        lead = self.lead(series)
        return self.sign(lead[1]) if lead else 0

    def parts(self, series: Series) -> tuple[Series, Term, Series]:
        """The terms that grow, the constant, and the rest, which tends to zero."""
        if any(self.trend(error) >= 0 for error in series.errors):
            raise Imprecise("the error does not vanish")
        by_trend: dict[int, list[Summand]] = {1: [], 0: [], -1: []}
        for monomial, coefficient in series.terms:
            if self.trends(monomial) in ({-1}, {0}) or self.signs(coefficient) != {0}:
                by_trend[self.trend(monomial)].append((monomial, coefficient))
        constant = add(*(coefficient for _, coefficient in by_trend[0]))
        return Series(tuple(by_trend[1])), constant, Series(tuple(by_trend[-1]), series.errors)

    def power_series(self, small: Series, coefficient: Callable[[int], Operand], count: int = 0) -> Series:
        """f(small), for a function with this Taylor or asymptotic series at zero, of which `count` terms are used."""
        count = count or self.order
        remainder = [self.raised(size, count) for size in self.largest(small.monomials)]
        power, total = self.constant(1), [self.constant(coefficient(0)), Series((), tuple(remainder))]
        for degree in range(1, count if remainder else 0):
            power = self.times(power, small, remainder)
            if (factor := self.tidy(lift(coefficient(degree)))) is not ZERO:
                total.append(self.scaled(power, factor))
        return self.plus(*total)

    def power(self, base: Series, exponent: Term) -> Series:
        """A constant power."""
        if exponent.op == "num" and exponent.data in range(33):
            if exponent.data < 2:
                return base if exponent.data else self.constant(1)
            half = self.power(base, num(exponent.data // 2))
            return self.times(half, self.times(half, base) if exponent.data % 2 else half)
        lead = self.lead(base)
        if lead is None:
            require(self.sign(exponent) >= 0, "zero to a negative power")
            return self.constant(1 - self.sign(exponent))
        monomial, coefficient, small = lead
        require(self.context.known.is_integer(exponent) or self.sign(coefficient) > 0, "a power of a negative number")
        binomials = [ONE]
        for degree in range(self.order - 1):
            binomials.append(binomials[-1] * (exponent - degree) / (degree + 1))
        factor = ONE if coefficient is ONE else coefficient**exponent
        return self.scaled(self.power_series(small, binomials.__getitem__), factor, self.raised(monomial, exponent))

    def log(self, series: Series) -> Series:
        lead = self.lead(series)
        require(lead and self.sign(lead[1]) > 0, "the logarithm of a number that is not positive")
        assert lead
        monomial, coefficient, small = lead
        rest = self.power_series(small, lambda n: num(-((-1) ** n)) / n if n else call("log", coefficient))
        return self.plus(Series(tuple((log_of(base), exponent) for base, exponent in monomial)), rest)

    def exp(self, series: Series) -> Series:
        if any(self.trend(error) >= 0 for error in series.errors):
            return self._exp_bound(series)
        large, constant, small = self.parts(series)
        require(all(self.is_steady(weight) for _, weight in large.terms), "an exponent oscillates without bound")
        monomial = UNIT
        for size, weight in large.terms:
            monomial = self.product(monomial, frozenset([(exp_of(size), weight)]))
        rest = self.power_series(small, lambda n: 1 / call("factorial", n))
        return self.scaled(rest, ONE if constant is ZERO else call("exp", constant), monomial)

    def _exp_bound(self, series: Series) -> Series:
        """An exponent that tends to minus infinity is at last below half of its leading term."""
        lead = self.lead(series)
        if not (lead and self.is_steady(lead[1]) and self.trend(lead[0]) > 0 and self.sign(lead[1]) < 0):
            raise Imprecise("the error of an exponent does not vanish")
        return Series((), (frozenset([(exp_of(lead[0]), self.tidy(lead[1] / 2))]),))
