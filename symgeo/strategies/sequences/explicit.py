"""Products, maxima and minima whose members are given by a formula."""

from collections.abc import Mapping
from functools import reduce
from operator import mul as times

from flint import arb

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import domains, series
from symgeo.kernel.rules.series import Sum
from symgeo.strategies import operators
from symgeo.strategies.points.numeric import value
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search, Tactic, first
from symgeo.strategies.steps import once_defined
from symgeo.strategies.subjects import Evaluation, Subject
from symgeo.strategies.sums.rewriting import step
from symgeo.terms import INFINITY, RELATIONS, ZERO, Term, call, fresh, is_infinite, mul, num, substitute, subterms

_COMBINE = {"product": times, "range_max": arb.max, "range_min": arb.min}
_MOST_MEMBERS = 3000
_FIRST_MEMBERS = 3


def _partial_products(search: Search, total: Sum, factor: Term, depth: int) -> Term | None:
    """A function of the index whose quotient at successive indices is the factor."""
    k = total.k
    if k not in factor.free:
        return factor**k
    if factor.op == "exp":
        end = fresh("n", factor, k, *total.context.facts)
        beyond = total.context.given(call("integer", end), call(">=", end, total.first))
        exponent = operators.evaluate(search, beyond, total.over(total.first, end - 1, factor.args[0]), depth)
        return exponent and call("exp", substitute(exponent[0], {end: k}))
    slope = total.context.simplified(total.at(k + 1, factor) - factor)
    if k in slope.free or slope is ZERO:
        return None
    if total.context.signs(slope) == {-1}:
        return (-slope) ** k / call("gamma", total.context.expanded(1 - factor / slope))
    return slope**k * call("gamma", total.context.expanded(factor / slope))


def _primitive(search: Search, total: Sum, depth: int) -> Term | None:
    constant, factors = factorised(total.inside.known, total.body)
    parts = [] if constant == 1 else [num(constant) ** total.k]
    for factor, exponent in factors:
        if (part := _partial_products(search, total, factor, depth)) is None:
            return None
        parts.append(part**exponent)
    return total.inside.simplified(mul(*parts))


def _evaluate(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    """A product of linear factors and exponentials telescopes."""
    if term.op != "product" or is_infinite(term.args[2]):
        return None
    total = Sum.of(context, Term("summation", term.args))
    if (primitive := _primitive(search, total, depth)) is None:
        return None
    closed = series.telescoped(total, primitive, "product")
    return step(search, context, term, closed, series.telescope, primitive, depth=depth)


def _diverges(search: Search, goal: Goal, depth: int) -> Proof:
    """Some member has no value: one of the first, or one at which a divisor vanishes."""
    (term,) = goal.proposition.args
    body, k, start, _ = term.args
    suspects = [] if is_infinite(start) else [start + offset for offset in range(_FIRST_MEMBERS)]
    for node in subterms(body):
        suspects += solutions(Context(), node.args[1], k) if node.op == "div" else ()
    return first(search.by(domains.undefined_summand, goal, index, depth=depth) for index in suspects)


def _approximate(term: Term, point: Mapping[Term, arb]) -> arb:
    body, k, start, stop = term.args
    if stop is INFINITY:
        logs = Term("summation", (call("log", body), k, start, stop))
        return value(logs, point).exp() if term.op == "product" else arb.nan()
    ends = [value(end, point) for end in (start, stop)]
    if not all(end.is_finite() and end.is_integer() for end in ends):
        return arb.nan()
    low, high = (int(end.unique_fmpz()) for end in ends)
    if term.op == "product" and high == low - 1:
        return arb(1)
    if not 0 <= high - low < _MOST_MEMBERS:
        return arb.nan()
    members = [value(body, {**point, k: arb(index)}) for index in range(low, high + 1)]
    return reduce(_COMBINE[term.op], members) if all(member.is_finite() for member in members) else arb.nan()


def subject(prove_relation: Tactic) -> Subject:
    def attack(search: Search, goal: Goal, depth: int) -> Proof:
        if goal.proposition.op == "valid":
            return once_defined(search, goal, depth, then=lambda plain: attack(search, plain, depth))
        return prove_relation(search, goal, depth) if goal.proposition.op in RELATIONS else None

    return Subject(evaluate=_evaluate, diverges=_diverges, attack=attack, approximate=_approximate)
