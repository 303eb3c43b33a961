"""Bounds a binomial coefficient by the binomial theorem, of whose sum it gives one term."""

from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import logic, series_bounds
from symgeo.strategies.points.sampling import looks_false
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import forgetting, having, in_two_parts, subtracting
from symgeo.strategies.sums.rewriting import affine_in, with_value
from symgeo.terms import HALF, Term, call, fresh, subterms


def _by_probability(search: Search, goal: Goal, binomial: Term, p: Term, depth: int) -> Proof:
    context, (n, k) = goal.context, binomial.args
    bound = 1 / (p**k * (1 - p) ** (n - k))
    expression, relation = difference(goal.proposition)
    part = call("log", binomial) if call("log", binomial) in subterms(expression) else binomial
    needed = call("<=", part, logic.replaced(part, binomial, bound))
    remainder = call(relation, logic.replaced(expression, binomial, bound), 0)
    slopes = affine_in(context, expression, part)
    if not slopes or looks_false(goal.then(remainder)) or not search.shows(context, remainder, depth):
        return None
    j = fresh("j", goal.proposition, *context.facts)
    one, whole = (
        call("summation", call("binomial", n, j) * p**j * (1 - p) ** (n - j), j, *ends) for ends in ((k, k), (0, n))
    )
    proof = search.by(series_bounds.compare_terms, Goal(context, valid(call("<=", one, whole))))
    shown = (call("<=", one, whole), proof) if proof else None
    for total in (one, whole):
        shown = shown and with_value(search, context, shown, total, 0)

    def conclude(inner: Goal) -> Proof:
        def remaining(rest: Goal) -> Proof:
            def settle(plain: Goal) -> Proof:
                return in_two_parts(
                    search, plain, difference(remainder)[0], depth, is_strict=True, shown=depth, rest=depth
                )

            return forgetting(search, rest, inner.context.facts[len(context.facts) :], then=settle)

        return subtracting(search, inner, ((needed, -slopes[0]),), then=remaining)

    def bounded(inner: Goal) -> Proof:
        return having(search, inner, needed, shown=1, then=conclude)

    return having(search, goal, shown[0], shown=shown[1], then=bounded) if shown else None


def by_binomial_theorem(search: Search, goal: Goal, depth: int) -> Proof:
    """For an inequality that bounds a binomial coefficient, or its logarithm, from above."""
    if goal.proposition.op not in ("<", "<=", ">", ">=") or any(
        n.op == "binomial" for f in goal.context.facts for n in subterms(f)
    ):
        return None
    whole = goal.context.known.is_integer
    nodes = [n for n in subterms(goal.proposition) if n.op == "binomial" and n.free and all(map(whole, n.args))]
    if not nodes or not depth:
        return None
    n, k = nodes[0].args
    return first(_by_probability(search, goal, nodes[0], p, depth) for p in (HALF, k / n, k / (n + k)))
