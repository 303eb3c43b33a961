"""Products of monomials, and which of two is the larger."""

from __future__ import annotations

from functools import cmp_to_key

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.linear import SIGNS, Signs
from symgeo.kernel.monomials import UNIT, Base, Monomial
from symgeo.terms import ONE, ZERO, Operand, Term, lift


class Undetermined(Rejected):
    """The facts do not give the sign of this term. No case split can, if it oscillates."""

    def __init__(self, term: Term, oscillates: bool) -> None:
        super().__init__("the expansion depends on a sign that the facts do not give")
        self.term, self.oscillates = term, oscillates


class Imprecise(Rejected):
    """An expansion with more terms may do."""


def iterated_log(count: int, exponent: Operand = 1) -> Monomial:
    return frozenset([(count, lift(exponent))])


def log_of(base: Base) -> Monomial:
    return iterated_log(base + 1) if isinstance(base, int) else base


def exp_of(monomial: Monomial) -> Base:
    """The base whose logarithm is this monomial, which tends to infinity."""
    (base, exponent), *others = monomial
    return base - 1 if isinstance(base, int) and base > 0 and exponent is ONE and not others else monomial


class Scale:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.phases: set[Term] = set()
        self._products: dict[tuple[Monomial, Monomial], Monomial] = {}
        self._comparisons: dict[tuple[Monomial, Monomial], tuple[Signs, Term]] = {}

    def is_steady(self, coefficient: Term) -> bool:
        return self.phases.isdisjoint(coefficient.free)

    def undetermined(self, term: Term) -> Undetermined:
        return Undetermined(term, not self.is_steady(term))

    def tidy(self, constant: Term) -> Term:
        return self.context.expanded(constant) if constant.args else constant

    def signs(self, constant: Term) -> Signs:
        if constant.op == "num":
            return frozenset([(constant.data > 0) - (constant.data < 0)])
        signs = self.context.signs(constant)
        if len(signs) > 1 and constant.args:
            signs &= self.context.signs(self.context.simplified(constant))
        require(signs, "the facts contradict each other")
        return signs

    def sign(self, constant: Term) -> int:
        signs = self.signs(constant)
        if len(signs) > 1:
            raise self.undetermined(constant)
        return min(signs)

    def product(self, first: Monomial, second: Monomial) -> Monomial:
        if not (first and second):
            return first or second
        if (first, second) not in self._products:
            powers = dict(first)
            for base, exponent in second:
                powers[base] = self.tidy(powers[base] + exponent) if base in powers else exponent
            self._products[first, second] = frozenset(item for item in powers.items() if item[1] is not ZERO)
        return self._products[first, second]

    def raised(self, monomial: Monomial, power: Operand) -> Monomial:
        powers = [(base, self.tidy(exponent * power)) for base, exponent in monomial]
        return frozenset(item for item in powers if item[1] is not ZERO)

    def trends(self, first: Monomial, second: Monomial = UNIT) -> Signs:
        """What first/second may do: tend to infinity (1), be one (0), or tend to zero (-1)."""
        return self._compared(first, second)[0]

    def trend(self, first: Monomial, second: Monomial = UNIT) -> int:
        signs, doubt = self._compared(first, second)
        if len(signs) > 1:
            raise self.undetermined(doubt)
        return min(signs)

    def _compared(self, first: Monomial, second: Monomial) -> tuple[Signs, Term]:
        if (first, second) not in self._comparisons:
            self._comparisons[first, second] = self._growth(self.product(first, self.raised(second, -1)))
        return self._comparisons[first, second]

    def _growth(self, monomial: Monomial) -> tuple[Signs, Term]:
        """The exponent of the fastest base decides, unless it is zero. The term is the first whose sign is open."""
        powers = dict(monomial)
        kinds = {self.signs(exponent) for exponent in powers.values()}
        if kinds in ({SIGNS[">"]}, {SIGNS["<"]}):
            return kinds.pop(), ZERO
        possible: Signs = frozenset()
        doubt = None
        for base in sorted(powers, key=cmp_to_key(self._faster), reverse=True):
            signs = self.signs(powers[base])
            doubt = doubt or (powers[base] if len(signs) > 1 else None)
            possible |= signs - {0}
            if 0 not in signs:
                return possible, doubt or ZERO
        return possible | {0}, doubt or ZERO

    def _faster(self, first: Base, second: Base) -> int:
        if isinstance(first, int) and isinstance(second, int):
            return second - first
        trend = self.trend(log_of(first), log_of(second))
        require(trend, "one base is written in two ways")
        return trend
