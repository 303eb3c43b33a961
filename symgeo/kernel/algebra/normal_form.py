"""Terms to normal forms and back. Every result holds wherever the known facts hold and the input is defined."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import TypeVar

from symgeo.kernel.algebra.ring import Plan, Ratio, Restart
from symgeo.kernel.algebra.special import Special
from symgeo.kernel.errors import Rejected
from symgeo.kernel.knowledge import Knowledge
from symgeo.terms import HALF, Term, num, up_to_renaming

_MOST_RESTARTS = 60
_TWO = num(2)
Result = TypeVar("Result")


class Algebra(Special):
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
        if op == "pi":
            return self.pi
        if op == "pow" and term.args[1] is _TWO and term.args[0].op == "pow" and term.args[0].args[1] is HALF:
            # Going through the root would need the signs of the radicand's factors.
            return self.normal(term.args[0].args[0])
        if op == "log" and term.args[0].op == "abs":
            return self.log(self.normal(term.args[0].args[0]))
        if op in _FUNCTIONS:
            return _FUNCTIONS[op](self, *map(self.normal, term.args))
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

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        constant = exponent.constant
        if constant is not None and constant.denominator > 1:
            return self.root(base, constant)
        if constant is not None and base.can_raise_to(int(constant)):
            return base ** int(constant)
        signs = self.signs(base)
        if signs <= {1}:
            return self.exp(exponent * self.log(base))
        if signs <= {-1}:
            # A negative base has only whole powers.
            return self.alternating(exponent) * self.exp(exponent * self.log(base))
        if signs <= {0} and self.signs(exponent) <= {1}:
            return self.lift(0)
        # The base may vanish, so exponents are only lowered to the least that occurs, which is known to be defined.
        whole = self.whole_part(exponent) if constant is None else 0
        least = -self.plan.largest(("pow", self.term(base), self.term(exponent - whole)), -whole)
        return self.function("pow", base, exponent - whole + least) * base ** (whole - least)

    def magnitude(self, value: Ratio) -> Ratio:
        signs = self.signs(value)
        return value if -1 not in signs else -value if 1 not in signs else self.magnitude_power(value, Fraction(1))

    def extreme(self, side: int, *values: Ratio) -> Ratio:
        return reduce(lambda a, b: (a + b + self.magnitude(a - b) * side) / 2, values)

    def hyperbolic(self, value: Ratio, side: int) -> Ratio:
        rising = self.exp(value)
        return (rising + self.lift(side) / rising) / 2

    def asinh(self, value: Ratio) -> Ratio:
        side = -1 if value.num.leading_coefficient() < 0 else 1
        return self.log(value * side + self.sqrt(value**2 + 1)) * side

    def tangent(self, value: Ratio) -> Ratio:
        cosine, sine = self.rotation(value)
        return sine / cosine

    def imag_dilog(self, u: Ratio, v: Ratio) -> Ratio:
        return v if v.is_zero else self.function("imag_dilog", u, v)


def _unsigned(terms: tuple[Term, ...]) -> list[Term]:
    return [term.args[0] if term.op == "neg" else term for term in terms]


_FUNCTIONS: dict[str, Callable[..., Ratio]] = {
    "add": lambda _, *parts: reduce(add, parts),
    "mul": lambda _, *parts: reduce(mul, parts),
    "neg": lambda _, x: -x,
    "div": lambda _, a, b: a / b,
    "pow": Algebra.power,
    "abs": Algebra.magnitude,
    "max": lambda algebra, *parts: algebra.extreme(1, *parts),
    "min": lambda algebra, *parts: algebra.extreme(-1, *parts),
    "floor": Algebra.floor,
    "exp": Algebra.exp,
    "log": Algebra.log,
    "cos": lambda algebra, x: algebra.rotation(x)[0],
    "sin": lambda algebra, x: algebra.rotation(x)[1],
    "tan": Algebra.tangent,
    "asin": lambda algebra, x: algebra.inverse("asin", x),
    "acos": lambda algebra, x: algebra.pi / 2 - algebra.inverse("asin", x),
    "atan": lambda algebra, x: algebra.inverse("atan", x),
    "sinh": lambda algebra, x: algebra.hyperbolic(x, -1),
    "cosh": lambda algebra, x: algebra.hyperbolic(x, 1),
    "tanh": lambda algebra, x: algebra.lift(-2) / (algebra.exp(x * 2) + 1) + 1,
    "asinh": Algebra.asinh,
    "acosh": lambda algebra, x: algebra.log(x + algebra.sqrt(x**2 - 1)),
    "atanh": lambda algebra, x: algebra.log((x + 1) / (-x + 1)) / 2,
    "erf": lambda algebra, x: -algebra.erfc(x) + 1,
    "erfc": Algebra.erfc,
    "gamma": Algebra.gamma,
    "factorial": lambda algebra, x: algebra.gamma(x + 1),
    "loggamma": lambda algebra, x: algebra.log(algebra.gamma(x)),
    "digamma": lambda algebra, x: algebra.polygamma(0, x),
    "polygamma": lambda algebra, order, x: algebra.polygamma(int(order.constant), x),
    "binomial": Algebra.binomial,
    "polylog": Algebra.polylog,
    "imag_dilog": Algebra.imag_dilog,
    "LambertW": Algebra.lambert,
}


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
