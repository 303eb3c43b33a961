"""Bounds on a sum without variables: some terms are added up, and the rest is bounded."""

from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Certificate, Goal, Rule, valid
from symgeo.kernel.intervals import fraction
from symgeo.kernel.rules import limits, series_bounds
from symgeo.kernel.rules.series import Sum
from symgeo.kernel.rules.series_bounds import between
from symgeo.strategies.points.numeric import is_explicit, simplest_between, value
from symgeo.strategies.scalar.expansion_signs import with_enough_terms
from symgeo.strategies.search import Search
from symgeo.strategies.sums.rewriting import with_value
from symgeo.terms import INFINITY, ONE, Term, call, is_infinite, mul, num

_SPARE_BITS = 40
_MOST_FAST_TERMS, _MOST_FINITE_TERMS = 1 << 14, 5000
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


def _proved(search: Search, total: Sum, low: Term, high: Term, rule: Rule, *args: Hashable) -> Bounds | None:
    goal = Goal(total.context, valid(between(low, total.over(total.first, total.last), high)))
    proof = search.by(rule, goal, *args, depth=2)
    return Bounds(low, high, proof) if proof else None


def _power_primitive(total: Sum) -> Term:
    """A function whose derivative is of the size of the summand."""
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
    return mul(*factors)


def _leading(expansion: limits.Expansion, series: limits.Series) -> tuple[limits.Monomial, Term]:
    lead = expansion.lead(series)
    require(lead and expansion.is_steady(lead[1]), "the summand has no steady leading term")
    assert lead
    return lead[:2]


def _like_a_power(search: Search, total: Sum) -> Bounds | None:
    primitive = _power_primitive(total)
    if _along(total, total.body / derivative(primitive, total.k))[0] < 0:
        primitive = -primitive
    slope = derivative(primitive, total.k)
    quotient = total.inside.simplified(total.body / slope)
    seen = _along(total, quotient)
    if not all(number > 0 for number in seen):
        return None
    sizes = [number.mid() for number in seen]
    sign, rising = 1 if _along(total, slope)[0] > 0 else -1, _along(total, derivative(slope, total.k))[0] > 0
    for slack in (Fraction(1, 1000), Fraction(1, 20), Fraction(2, 5)):
        weights = num(_simple(min(sizes), -slack)), num(_simple(max(sizes), slack))
        # Negative terms lie above the larger multiple.
        if found := integral_test(
            search, total, primitive, weights[::sign] if quotient.free else (quotient,) * 2, rising
        ):
            return found
    return None


def integral_test(search: Search, total: Sum, *args: Any) -> Bounds | None:
    """The bounds by that rule, with values in the place of their limits."""
    bounds = _proved(search, total, *series_bounds.integral_bounds(total, *args), series_bounds.integral_test, *args)
    if not bounds or total.last is not INFINITY:
        return bounds
    limit = Term("limit", (args[0], total.k, INFINITY), -1)
    fact = between(bounds.low, total.over(total.first, total.last), bounds.high)
    found = with_value(search, total.context, (fact, bounds.proof), limit, 1)
    return Bounds(found[0].args[0].args[0], found[0].args[1].args[1], found[1]) if found else None


def _majorised(search: Search, total: Sum) -> Bounds | None:
    larger = Sum.of(total.context, series_bounds.majorant_sum(total))
    if not (bounds := _like_a_power(search, larger)):
        return None
    goal = Goal(total.context, valid(between(-bounds.high, total.over(total.first, total.last), bounds.high)))
    proof = search.by(series_bounds.majorised, goal, bounds.low, depth=1, plans={0: bounds.proof})
    return Bounds(-bounds.high, bounds.high, proof) if proof else None


def _alternating(search: Search, total: Sum) -> Bounds | None:
    start = total.at(total.first)
    if not value(start * total.at(total.first + 1), {}) < 0:
        return None
    size = total.inside.simplified((-ONE) ** total.k * total.body)
    size = size if value(total.at(total.first, size), {}) > 0 else -size
    return _proved(search, total, call("min", start, 0), call("max", start, 0), series_bounds.alternating_tail, size)


def _slow_tail(search: Search, total: Sum) -> Bounds | None:
    for method in (_alternating, _like_a_power, _majorised):
        with suppress(Rejected):
            if found := method(search, total):
                return found
    return None


def _tails(total: Sum, reach: int) -> tuple[int, int, list[Sum]]:
    """Where the added terms start and stop, and the sums that are left."""
    first, last = (None if is_infinite(end) else int(end.data) for end in (total.first, total.last))
    start = min(last or 0, 0) - reach + 1 if first is None else first
    stop = max(first or 0, 0) + reach
    if last is not None and (first is None or last < stop + _MOST_FINITE_TERMS):
        stop = last + 1
    return start, stop, [Sum.of(total.context, rest) for rest in series_bounds.cut_up(total, start, stop)]


def _fast_tails(search: Search, total: Sum, bits: int) -> tuple[int, int, list[Bounds | None]] | None:
    reach = 8
    while reach <= _MOST_FAST_TERMS:
        start, stop, rests = _tails(total, reach)
        ratios = [ratio for rest in rests if rest.last is INFINITY and (ratio := _geometric_ratio(rest))]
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
