"""Bounds on sums: a partial sum with bounded tails, and comparison with an integral."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from symgeo.claims.terms import INFINITY, ONE, Term, call, fresh, is_infinite, mul, num, substitute
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Certificate, Goal, valid
from symgeo.kernel.intervals import fraction
from symgeo.kernel.rules import limits, logic, series_bounds
from symgeo.kernel.rules.series import Sum
from symgeo.kernel.rules.series_bounds import between
from symgeo.strategies import operators
from symgeo.strategies.limits.signs import with_enough_terms
from symgeo.strategies.numeric import is_explicit, simplest_between, value
from symgeo.strategies.sampling import seen_signs
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.sums.rewriting import without_operators

_SPARE_BITS = 40
_MOST_FAST_TERMS, _MOST_FINITE_TERMS = 1 << 14, 20_000
_FAR = (1, 2, 3, 5, 10, 100, 10**4, 10**8, 10**16)


class Bounds(NamedTuple):
    low: Term
    high: Term
    proof: Certificate


def _along(total: Sum, term: Term) -> list[arb]:
    """Values from the first index to very far out."""
    with ctx.workprec(300):
        return [value(term, {total.k: arb(int(total.first.data) * factor)}) for factor in _FAR]


def _simple(number: arb, slack: Fraction) -> Fraction:
    """A simple rational that differs from the number by between one and two times the relative slack."""
    return simplest_between(*sorted(fraction(number.mid()) * (1 + slack * n) for n in (1, 2)))


def _geometric_ratio(total: Sum) -> Term | None:
    sizes = series_bounds.majorants(total.inside, total.body, total.k)
    seen = [number for size in sizes for number in _along(total, total.at(total.k + 1, size) / size)[:-1]]
    if not all(number < 0.999 for number in seen):
        return None
    most = max(number.mid() for number in seen)
    return num(1 - _simple(1 - most.max(arb(0.25)), Fraction(-1, 8)))


def _proved(search: Search, total: Sum, low: Term, high: Term, *rule_and_args: object) -> Bounds | None:
    goal = Goal(total.context, valid(between(low, total.over(total.first, total.last), high)))
    proof = search.by(*rule_and_args[:1], goal, *rule_and_args[1:], depth=2)  # type: ignore[arg-type,call-arg]
    return Bounds(low, high, proof) if proof else None


def _power_primitive(total: Sum) -> Term:
    """A function that rises to zero, and whose derivative is of the size of the summand."""
    limit, k = Term("limit", (total.body, total.k, INFINITY), 0), total.k
    monomial, _ = with_enough_terms(lambda *effort: _leading(*limits.series_of(total.context, limit, *effort)))[2]
    require(all(isinstance(base, int) for base, _ in monomial), "the summand is not like a power")
    powers, logs, factors = dict(monomial), k, []
    integrated = False
    for count in range(4):
        exponent = powers.get(count, 0 * ONE) + int(not integrated)
        integrated = integrated or exponent.op != "num" or exponent.data != 0
        factors += [] if exponent.op == "num" and not exponent.data else [logs**exponent]
        logs = call("log", logs)
    return -mul(*factors)


def _leading(expansion: limits.Expansion, series: limits.Series) -> tuple[limits.Monomial, Term]:
    lead = expansion.lead(series)
    require(lead and expansion.is_steady(lead[1]), "the summand has no steady leading term")
    assert lead
    return lead[:2]


def _like_a_power(search: Search, total: Sum) -> Bounds | None:
    primitive = _power_primitive(total)
    quotient = total.inside.simplified(total.body / derivative(primitive, total.k))
    seen = _along(total, quotient)
    if not (all(number > 0 for number in seen) or all(number < 0 for number in seen)):
        return None
    rising = seen[0] < 0
    sizes = [abs(number).mid() for number in seen]
    for slack in (Fraction(1, 1000), Fraction(1, 20), Fraction(2, 5)):
        weights = num(_simple(min(sizes), -slack)), num(_simple(max(sizes), slack))
        if not quotient.free:
            weights = (total.context.simplified(call("abs", quotient)),) * 2
        # Negative terms lie above the larger multiple.
        args = (-primitive, weights[::-1], True) if rising else (primitive, weights, False)
        if found := _proved(
            search, total, *series_bounds.integral_bounds(total, *args), series_bounds.integral_test, *args
        ):
            return _evaluated(search, total, found)
    return None


def _evaluated(search: Search, total: Sum, bounds: Bounds) -> Bounds | None:
    """The same bounds, with values in the place of their limits."""
    context, term = total.context, total.over(total.first, total.last)
    ends = [without_operators(search, context, end, 1) for end in bounds[:2]]
    if not (ends[0] and ends[1]):
        return None
    goal = Goal(context, valid(between(ends[0][0], term, ends[1][0])))
    proof = search.by(
        series_bounds.restated, goal, *bounds[:2], plans={0: bounds.proof, 1: ends[0][1], 2: ends[1][1]}, depth=1
    )
    return Bounds(ends[0][0], ends[1][0], proof) if proof else None


def _slow_tail(search: Search, total: Sum) -> Bounds | None:
    start = total.at(total.first)
    if value(start * total.at(total.first + 1), {}) < 0:
        size = total.inside.simplified((-ONE) ** total.k * total.body)
        size = size if value(total.at(total.first, size), {}) > 0 else -size
        return _proved(
            search, total, call("min", start, 0), call("max", start, 0), series_bounds.alternating_tail, size
        )
    return _like_a_power(search, total)


def _tails(total: Sum, reach: int) -> tuple[int, int, list[Sum]]:
    """Where the added terms start and stop, and the series that are left."""
    first, last = (None if is_infinite(end) else int(end.data) for end in (total.first, total.last))
    start = min(last or 0, 0) - reach + 1 if first is None else first
    stop = max(first or 0, 0) + reach if last is None else last + 1
    return start, stop, [Sum.of(total.context, rest) for rest in series_bounds.cut_up(total, start, stop)]


def _fast_tails(search: Search, total: Sum, bits: int) -> tuple[int, int, list[Bounds | None]] | None:
    reach = 8
    while reach <= _MOST_FAST_TERMS:
        start, stop, rests = _tails(total, reach)
        ratios = [ratio for rest in rests if (ratio := _geometric_ratio(rest))]
        if len(ratios) == len(rests):
            highs = [series_bounds.geometric_bound(*pair) for pair in zip(rests, ratios, strict=True)]
            scale = arb(1).min(
                sum((abs(value(total.at(n), {})) for n in {start, (start + stop) // 2, stop - 1}), arb(0))
            )
            small = all(value(high, {}) < (scale if scale > 0 else 1) * arb(2) ** -bits for high in highs)
            if small or 2 * reach > _MOST_FAST_TERMS:
                triples = zip(rests, highs, ratios, strict=True)
                return start, stop, [_proved(search, r, -h, h, series_bounds.geometric_tail, q) for r, h, q in triples]
        reach += reach // 2
    return None


def enclose(search: Search, context: Context, term: Term, bits: int) -> tuple[Term, Certificate] | None:
    total = Sum.of(context, term)
    ends = [end for end in term.args[2:] if not is_infinite(end)]
    if not is_explicit(total.body) or any(end.op != "num" or end.data.denominator > 1 for end in ends):
        return None
    if len(ends) == 2 and ends[1].data - ends[0].data > _MOST_FINITE_TERMS:
        return None
    found = _fast_tails(search, total, bits)
    if found is None:
        start, stop, rests = _tails(total, 200 if bits <= 32 else 1500 if bits <= 96 else 10_000)
        found = start, stop, [_slow_tail(search, rest) for rest in rests]
    start, stop, tails = found[0], found[1], [tail for tail in found[2] if tail]
    if len(tails) < len(found[2]):
        return None
    args = start, stop, bits + _SPARE_BITS, tuple((tail.low, tail.high) for tail in tails)
    low, high = map(num, series_bounds.added_up(total, *args))
    fact, plans = between(low, term, high), {index: tail.proof for index, tail in enumerate(tails)}
    proof = search.by(series_bounds.partial_sum, Goal(context, valid(fact)), *args, depth=1, plans=plans)
    return (fact, proof) if proof else None


def _integral_bounds(search: Search, total: Sum, depth: int) -> Iterator[Bounds | None]:
    """For a monotone summand that has an antiderivative."""
    y = fresh("y", total.body, total.k, *total.context.facts)
    slopes = seen_signs(total.inside, derivative(total.body, total.k))
    if is_infinite(total.first) or {-1, 1} <= slopes:
        return
    beyond = total.context.given(call(">", y, total.first))
    if found := operators.evaluate(search, beyond, Term("integrate", (total.body, total.k, total.first, y)), depth):
        args = substitute(found[0], {y: total.k}), (ONE, ONE), 1 in slopes
        bounds = _proved(
            search, total, *series_bounds.integral_bounds(total, *args), series_bounds.integral_test, *args
        )
        yield bounds and (_evaluated(search, total, bounds) if total.last is INFINITY else bounds)


def by_integral(search: Search, goal: Goal, term: Term, depth: int) -> Proof:
    total = Sum.of(goal.context, term)
    with suppress(Rejected):
        for bounds in filter(None, _integral_bounds(search, total, depth)):
            fact = between(bounds.low, total.over(total.first, total.last), bounds.high)
            return search.by(logic.have, goal, fact, depth=depth, plans={0: bounds.proof})
    return None
