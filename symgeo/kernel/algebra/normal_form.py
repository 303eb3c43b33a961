"""Terms to normal forms and back. Every result holds wherever the known facts hold and the input is defined."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeVar

from symgeo.kernel.algebra.recurrences import Recurrences
from symgeo.kernel.algebra.ring import Plan, Ratio, Restart
from symgeo.kernel.errors import Rejected
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.knowledge import Knowledge
from symgeo.terms import HALF, Term, num, up_to_renaming

_MOST_RESTARTS = 60
_TWO = num(2)
Result = TypeVar("Result")


class Algebra(Recurrences):
    def __init__(self, plan: Plan, knowledge: Knowledge) -> None:
        super().__init__(plan, knowledge)
        self._done: dict[Term, Ratio] = {}

    def normal(self, term: Term) -> Ratio:
        if term not in self._done:
            self._done[term] = self._normal(term)
        return self._done[term]

    def _normal(self, term: Term) -> Ratio:
        op = term.op
        if op == "num":
            return self.lift(term.data)
        if op == "pow" and term.args[1] is _TWO and term.args[0].op == "pow" and term.args[0].args[1] is HALF:
            # Going through the root would need the signs of the radicand's factors.
            return self.normal(term.args[0].args[0])
        if op == "log" and term.args[0].op == "abs":
            return self.log(self.normal(term.args[0].args[0]))
        if record := FUNCTIONS.get(op):
            if record.formula and not record.normal:
                return self.normal(record.formula(*term.args))
            args = [self.normal(arg) for arg in term.args]
            return record.normal(self, *args) if record.normal else self.function(op, *args)
        if op == "apply":
            args = [self.normal(arg) for arg in term.args[1:]]
            return self.atom(term.args[0], Term(op, (term.args[0], *map(self.term, args)), term.data), *args)
        if op in ("integrate", "summation") and not any(arg.op == "oo" for arg in _unsigned(term.args[2:])):
            ends = [self.normal(end) for end in term.args[2:]]
            if (ends[1] - ends[0]).constant == (0 if op == "integrate" else -1):
                return self.lift(0)
            head = op, up_to_renaming(Term("lambda", term.args[:2]))
            return self.atom(head, Term(op, (*term.args[:2], *map(self.term, ends))), *ends)
        return self.atom(up_to_renaming(term), term)

    def magnitude(self, value: Ratio) -> Ratio:
        signs = self.signs(value)
        return value if -1 not in signs else -value if 1 not in signs else self.magnitude_power(value, Fraction(1))

    def extreme(self, side: int, *values: Ratio) -> Ratio:
        return reduce(lambda a, b: (a + b + self.magnitude(a - b) * side) / 2, values)

    def asinh(self, value: Ratio) -> Ratio:
        side = -1 if value.num.leading_coefficient() < 0 else 1
        return self.log(value * side + self.sqrt(value**2 + 1)) * side


def _unsigned(terms: tuple[Term, ...]) -> list[Term]:
    return [term.args[0] if term.op == "neg" else term for term in terms]


def in_algebra(knowledge: Knowledge, work: Callable[[Algebra], Result], *, factors_radicands: bool = True) -> Result:
    """Run `work` in a fresh algebra, again from the start whenever the choice of generators has to be refined."""
    plan = Plan(factors_radicands=factors_radicands)
    for _ in range(_MOST_RESTARTS):
        try:
            return work(Algebra(plan, knowledge))
        except Restart:
            continue
    raise Rejected("the normal form does not settle")


@lru_cache(maxsize=20_000)
def expanded(knowledge: Knowledge, term: Term) -> Term:
    """The normal form as one quotient of expanded sums."""
    return in_algebra(knowledge, lambda algebra: algebra.term(algebra.normal(term)))


@lru_cache(maxsize=20_000)
def simplified(knowledge: Knowledge, term: Term) -> Term:
    """The normal form, factored."""
    return in_algebra(knowledge, lambda algebra: algebra.factored_term(algebra.normal(term)))


@lru_cache(maxsize=20_000)
def factorised(knowledge: Knowledge, term: Term) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """A constant and powers of factors whose product is the term. A factor with a negative power is not zero."""

    def work(algebra: Algebra) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
        constant, factors = algebra.factors(algebra.normal(term))
        return constant, tuple((algebra.poly_term(factor), exponent) for factor, exponent in factors)

    return in_algebra(knowledge, work)
