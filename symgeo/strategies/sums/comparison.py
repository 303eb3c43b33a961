"""Inequalities with a sum that has parameters and no useful closed form: the sum is replaced by a bound."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, Rule, evaluates, valid
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import logic, series, series_bounds
from symgeo.kernel.rules.series import Sum, moved
from symgeo.strategies import operators
from symgeo.strategies.points.sampling import looks_false, seen_signs
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import having, normalising, once_defined, replacing, subtracting
from symgeo.strategies.subjects import Evaluation
from symgeo.strategies.sums import summands, tails
from symgeo.strategies.sums.rewriting import affine_in, with_value
from symgeo.terms import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, call, fresh, is_infinite, substitute

_BITS = 32


class Bound(NamedTuple):
    """`show` gives a fact, and a certificate for its validity, that compares the sum with `value`."""

    value: Term
    show: Callable[[], Evaluation]


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "div", "neg") or (term.op == "pow" and term.args[1].op == "num"):
        yield from (factor for arg in term.args for factor in _factors(arg))
    yield term


def _frozen_bodies(total: Sum) -> Iterator[Term]:
    """The summand with one factor, or all of it, held at its value at an end."""
    ends = [end for end in (total.first, total.last) if not is_infinite(end)]
    for factor in dict.fromkeys(part for part in _factors(total.body) if total.k in part.free):
        for end in ends:
            yield logic.replaced(total.body, factor, total.at(end, factor))
            yield total.body * total.at(end, factor) / factor


def _tilted(total: Sum, top: Term) -> Iterator[Term]:
    """Chernoff's method: a tail of a binomial sum is at most the whole sum, with weights that are 1 at the cut."""
    cut = total.last if total.first is ZERO else total.first
    odds = summands.term_ratio(total, total.body / call("binomial", top, total.k))
    if cut is top or is_infinite(cut) or odds.above or odds.below or odds.rest is not ONE:
        return
    for tilt in (cut / top, cut / (top - cut)):
        weight = total.context.simplified(tilt / odds.constant)
        yield total.over(ZERO, top, total.body * weight**total.k / weight**cut)


def _other_sums(total: Sum, upper: bool) -> Iterator[Term]:
    """Sums that look larger, or smaller, term by term."""
    wrong = -1 if upper else 1
    if -1 not in seen_signs(total.inside, total.body):
        start = ZERO if is_infinite(total.first) else total.first
        tops = [
            node.args[0] for node in _factors(total.body) if node.op == "binomial" and total.k not in node.args[0].free
        ]
        lasts = (tops[:1] or [INFINITY]) if upper else [start, moved(start, 1)]
        yield from (total.over(total.first if upper else start, last) for last in lasts if last is not total.last)
        yield from _tilted(total, tops[0]) if upper and tops else ()
    for body in dict.fromkeys([ZERO, *_frozen_bodies(total)]):
        if (seen := seen_signs(total.inside, body - total.body)) and wrong not in seen:
            yield total.over(total.first, total.last, body)


def _termwise(search: Search, total: Sum, upper: bool, depth: int) -> Iterator[Bound]:
    context, term = total.context, total.over(total.first, total.last)
    for other in _other_sums(total, upper):

        def show(other: Term = other) -> Evaluation:
            fact = call("<=", term, other) if upper else call("<=", other, term)
            proof = search.by(series_bounds.compare_terms, Goal(context, valid(fact)), depth=depth)
            return with_value(search, context, (fact, proof), other, depth) if proof else None

        if found := operators.evaluate(search, context, other, depth):
            yield Bound(found[0], show)
        elif upper and not other.free and (enclosed := tails.enclose(search, context, other, _BITS)):
            yield _through_number(search, context, term, other, enclosed, depth)


def _through_number(
    search: Search, context: Context, term: Term, other: Term, enclosed: tuple[Term, Certificate], depth: int
) -> Bound:
    """The sum is at most another, which has no parameters and has been enclosed."""
    smaller, high = call("<=", term, other), enclosed[0].args[1].args[1]
    fact = call("<=", term, high)

    def joined(goal: Goal) -> Proof:
        return having(search, goal, enclosed[0], shown=enclosed[1], then=partial(once_defined, search, depth=1, then=1))

    def show() -> Evaluation:
        shown = search.by(series_bounds.compare_terms, Goal(context, valid(smaller)), depth=depth)
        proof = shown and having(search, Goal(context, valid(fact)), smaller, shown=shown, then=joined)
        return (fact, proof) if proof else None

    return Bound(high, show)


def _geometric(search: Search, total: Sum, upper: bool, depth: int) -> Iterator[Bound]:
    """Where the ratio of successive terms is largest at the start."""
    sizes = series_bounds.majorants(total.inside, total.body, total.k)
    if total.last is INFINITY and len(sizes) == 1:
        ratio = total.context.simplified(total.at(total.first + 1, sizes[0]) / total.at(total.first, sizes[0]))
        high = series_bounds.geometric_bound(total, ratio)
        fact = series_bounds.between(-high, total.over(total.first, total.last), high)

        def show() -> Evaluation:
            proof = search.by(series_bounds.geometric_tail, Goal(total.context, valid(fact)), ratio, depth=depth)
            return (fact, proof) if proof else None

        if seen_signs(total.context, 1 - ratio) == {1}:
            yield Bound(high if upper else -high, show)


def _integral(search: Search, total: Sum, upper: bool, depth: int) -> Iterator[Bound]:
    """For a monotone summand that has an antiderivative."""
    y = fresh("y", total.body, total.k, *total.context.facts)
    slopes = seen_signs(total.inside, derivative(total.body, total.k))
    if {-1, 1} <= slopes:
        return
    beyond = total.context.given(call(">", y, total.first))
    found = operators.evaluate(search, beyond, Term("integrate", (total.body, total.k, total.first, y)), depth)
    if found and (
        bounds := tails.integral_test(search, total, substitute(found[0], {y: total.k}), (ONE, ONE), 1 in slopes)
    ):
        fact = series_bounds.between(bounds.low, total.over(total.first, total.last), bounds.high)
        yield Bound(bounds.high if upper else bounds.low, lambda: (fact, bounds.proof))


def bounds(search: Search, context: Context, term: Term, upper: bool, depth: int) -> Iterator[Bound]:
    total = Sum.of(context, term)
    for method in (_termwise,) if total.first is MINUS_INFINITY else (_termwise, _geometric, _integral):
        with suppress(Rejected):
            yield from method(search, total, upper, depth)


def _rearranged(search: Search, goal: Goal, term: Term, onward: Callable[..., Proof]) -> Iterator[Proof]:
    """Other ranges give other bounds: one that starts a step earlier or later, or two halves."""
    total = Sum.of(goal.context, term)
    ways: list[tuple[Term, Rule, tuple[Term | int, ...]]]
    if total.first is not MINUS_INFINITY:
        ways = [(series.with_ends_moved(total, n, 0), series.move_ends, (n, 0)) for n in (-1, 1)]
    elif total.last is INFINITY:
        ways = [(series.halves(total, ZERO), series.cut_at, (ZERO,))]
    else:
        ways = [(series.reflected(total), series.reindex, (-1, ZERO))]
    for value, rule, args in ways:
        # A range that has become empty leaves no sum.
        inner = next(iter(operators.operators_in(value)), None)
        if inner and (same := search.by(rule, Goal(goal.context, evaluates(term, value)), *args)):
            yield replacing(search, goal, term, (value, same), 1, then=partial(onward, term=inner))


def by_bounds(search: Search, goal: Goal, term: Term, depth: int, moves: int = 1) -> Proof:
    """For an inequality that is affine in the sum."""
    expression, relation = difference(goal.proposition)
    parts = affine_in(goal.context, expression, term)
    signs = goal.context.signs(parts[0]) - {0} if parts else set()
    if not parts or len(signs) != 1:
        return None
    upper = signs == {-1}

    def without_sum(inner: Goal) -> Proof:
        def alone(normal: Goal) -> Proof:
            return search.by(logic.forget, normal, inner.context.facts[len(goal.context.facts) :], depth=depth)

        side = 0 if upper else 1
        fact = next(f for f in reversed(inner.context.facts) if f.op == "<=" and f.args[side] is own)
        weight = -parts[0] if upper else parts[0]
        return subtracting(search, inner, ((fact, weight),), then=lambda rest: normalising(search, rest, then=alone))

    total = Sum.of(goal.context, term)
    own = total.over(total.first, total.last)
    for bound in bounds(search, goal.context, term, upper, depth):
        hopeless = looks_false(goal.then(call(relation, logic.replaced(expression, term, bound.value), 0)))
        shown = None if hopeless else bound.show()
        if shown and (proof := having(search, goal, shown[0], shown=shown[1], then=without_sum)):
            return proof
    left = moves if total.first is MINUS_INFINITY else moves - 1
    tries = _rearranged(search, goal, term, partial(by_bounds, search, depth=depth, moves=left))
    return first(tries) if left >= 0 else None
