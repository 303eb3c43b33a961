"""Rules that bound a sum."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.enclosure import Enclosures, enclose
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, evaluates, rule, valid
from symgeo.kernel.intervals import Interval, fraction
from symgeo.kernel.regularity import smoothness
from symgeo.kernel.rules.bounds import MOST_BITS
from symgeo.kernel.rules.series import Sum, moved, reflected
from symgeo.terms import INFINITY, MINUS_INFINITY, ONE, Term, call, is_infinite, mul, num

MOST_ADDED_TERMS = 200_000
_MOST_MAJORANTS = 16


def between(low: Term, term: Term, high: Term) -> Term:
    return Term("and", (Term("<=", (low, term)), Term("<=", (term, high))))


def _bounded(goal: Goal) -> tuple[Term, Sum, Term]:
    (fact,) = goal.about("valid")
    require(fact.op == "and" and len(fact.args) == 2 and all(len(p.args) == 2 for p in fact.args), "not two bounds")
    (low, term), high = fact.args[0].args, fact.args[1].args[1]
    require(fact is between(low, term, high), "not two bounds on one term")
    return low, Sum.of(goal.context, term), high


def majorants(context: Context, term: Term, k: Term) -> list[Term]:
    """Smoother terms whose sum is at least the term's size, wherever that is defined."""
    op, args = term.op, term.args
    if k in term.free and op in ("sin", "cos", "tanh", "erf", "atan"):
        return [num(2) if op == "atan" else ONE]
    if k in term.free and op in ("add", "neg", "abs", "floor"):
        return [size for arg in args for size in majorants(context, arg, k)] + [ONE] * (op == "floor")
    if k in term.free and op in ("mul", "div"):
        factors = [majorants(context, arg, k) for arg in (args if op == "mul" else args[:1])]
        factors += [[1 / call("abs", args[1])]] if op == "div" else []
        sizes = [mul(*chosen) for chosen, _ in zip(product(*factors), range(_MOST_MAJORANTS + 1), strict=False)]
        if len(sizes) <= _MOST_MAJORANTS:
            return sizes
    if op == "pow" and args[1].op == "num" and args[1].data == 2 and len(sizes := majorants(context, args[0], k)) == 1:
        return [sizes[0] ** 2]
    return [term if -1 not in context.signs(term) else call("abs", term)]


def geometric_bound(total: Sum, ratio: Term) -> Term:
    return call("add", *(total.at(total.first, size) for size in majorants(total.inside, total.body, total.k))) / (
        1 - ratio
    )


@rule("a geometric majorant")
def geometric_tail(goal: Goal, ratio: Term) -> Iterator[Goal]:
    low, total, high = _bounded(goal)
    total.require_tail()
    require(high is geometric_bound(total, ratio) and low is -high, "not the geometric bound")
    yield from (
        *total.proper(),
        *total.constants(ratio),
        goal.then(call("<", ratio, 1)),
        goal.then(call(">=", ratio, 0)),
    )
    yield Goal(total.inside, defined(total.body))
    for size in majorants(total.inside, total.body, total.k):
        yield Goal(total.inside, call(">", size, 0))
        yield Goal(total.inside, call("<=", total.inside.simplified(total.at(total.k + 1, size) / size), ratio))


@rule("Leibniz's test")
def alternating_tail(goal: Goal, size: Term) -> Iterator[Goal]:
    """The summand is (-1)**k, or its negative, times a size that falls to zero."""
    low, total, high = _bounded(goal)
    total.require_tail()
    start = total.at(total.first)
    require(low is call("min", start, 0) and high is call("max", start, 0), "not the bounds by the first term")
    yield from total.proper()
    yield Goal(total.inside, valid(call(">=", size, total.at(total.k + 1, size))))
    yield Goal(total.inside, valid(call("==", total.body * total.at(total.k + 1, size), -total.at(total.k + 1) * size)))
    yield Goal(total.inside, valid(call("==", total.body**2, size**2)))
    yield goal.then(evaluates(total.after(size), 0))


def integral_bounds(total: Sum, primitive: Term, weights: tuple[Term, Term], rising: bool) -> tuple[Term, Term]:
    """Bounds from the integrals of the primitive's derivative over the range, and over one step more."""
    start, slope = total.at(total.first, primitive), derivative(primitive, total.k)
    far = Term("limit", (primitive, total.k, INFINITY), -1)
    long, short = (far if total.last is INFINITY else total.at(moved(total.last, n), primitive) for n in (1, 0))
    low, high = long - start, total.at(total.first, slope) + short - start
    return (weights[0] * high, weights[1] * low) if rising else (weights[0] * low, weights[1] * high)


@rule("the integral test")
def integral_test(goal: Goal, primitive: Term, weights: tuple[Term, Term], rising: bool) -> Iterator[Goal]:
    """The summand lies between two multiples of the primitive's derivative, which is monotone."""
    low, total, high = _bounded(goal)
    require(not is_infinite(total.first) and not any(weight.free for weight in weights), "no first term, or no weights")
    require((low, high) == integral_bounds(total, primitive, weights, rising), "not the bounds by integrals")
    k, slope = total.k, derivative(primitive, total.k)
    yield from (*total.proper(1), *(goal.then(valid(call(">=", weight, 0))) for weight in weights))
    along = goal.context.given(*total._replace(last=moved(total.last, 1)).bounds(k))
    yield from (Goal(along, need) for need in (*smoothness(primitive, k), *smoothness(slope, k)))
    yield Goal(along, valid(call(">=" if rising else "<=", derivative(slope, k), 0)))
    yield from (goal.then(defined(low)), goal.then(defined(high)))
    yield Goal(total.inside, valid(between(weights[0] * slope, total.body, weights[1] * slope)))


def cut_up(total: Sum, start: int, stop: int) -> list[Term]:
    """The sums that are left when the terms from `start` to before `stop` are taken out."""
    require(0 <= stop - start <= MOST_ADDED_TERMS, "too many terms to add")
    require(total.first in (MINUS_INFINITY, num(start)), "not the start of the range")
    left = [reflected(total._replace(last=num(start - 1)))] * is_infinite(total.first)
    return left + [total.over(num(stop), total.last)] * (total.last is not num(stop - 1))


@lru_cache(maxsize=64)
def added_up(
    total: Sum, start: int, stop: int, bits: int, tails: tuple[tuple[Term, Term], ...]
) -> tuple[Fraction, Fraction]:
    require(2 <= bits <= MOST_BITS, "precision out of range")
    with ctx.workprec(bits):
        span = Interval.of(0)
        for index in range(start, stop):
            span = span.plus(Enclosures({total.k: Interval.of(index)}, bits)(total.body))
        for low, high in tails:
            span = span.plus(Interval(enclose(low, bits=bits).lo, enclose(high, bits=bits).hi))
    return fraction(span.lo), fraction(span.hi)


@rule("ball arithmetic")
def partial_sum(goal: Goal, start: int, stop: int, bits: int, tails: tuple[tuple[Term, Term], ...]) -> Iterator[Goal]:
    """Add up some terms, and bounds on the series that are left."""
    low, total, high = _bounded(goal)
    rests = cut_up(total, start, stop)
    require(len(rests) == len(tails), "not one pair of bounds for each tail")
    require((low, high) == tuple(map(num, added_up(total, start, stop, bits, tails))), "not the computed bounds")
    yield from (
        goal.then(valid(between(below, rest, above))) for rest, (below, above) in zip(rests, tails, strict=True)
    )
    yield Goal(total._replace(first=num(start), last=num(stop - 1)).inside, defined(total.body))


def majorant_sum(total: Sum) -> Term:
    return total.over(total.first, total.last, call("add", *majorants(total.inside, total.body, total.k)))


@rule("the comparison test")
def majorised(goal: Goal, least: Term) -> Iterator[Goal]:
    low, total, high = _bounded(goal)
    require(low is -high, "the bounds are not opposite")
    yield goal.then(valid(between(least, majorant_sum(total), high)))
    yield Goal(total.inside, defined(total.body))


@rule("termwise comparison")
def compare_terms(goal: Goal) -> Iterator[Goal]:
    """The smaller sum has smaller terms. If its range is shorter, no term of the larger is negative."""
    (fact,) = goal.about("valid")
    require(fact.op == "<=", "not a comparison of sums")
    small, large = (Sum.of(goal.context, side) for side in fact.args)
    yield from (goal.then(defined(side)) for side in fact.args)
    require(small.k not in fact.free, "the index is taken")
    yield Goal(small.inside, call("<=", small.body, large.at(small.k)))
    if (small.first, small.last) != (large.first, large.last):
        yield Goal(large.inside, call(">=", large.body, 0))
        for outer, inner, relation in ((large.first, small.first, "<="), (large.last, small.last, ">=")):
            require(is_infinite(outer) or not is_infinite(inner), "the range is not within the other")
            yield from [goal.then(call(relation, outer, inner))] * (not is_infinite(outer))
