"""Cuts a sum down to where its binomial coefficients are not zero. That place may depend on a variable's remainder."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.rules import series
from symgeo.kernel.rules.series import Sum, moved
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import replacing
from symgeo.strategies.sums.residues import by_residues
from symgeo.terms import ZERO, Term, call, is_infinite, subterms

_LARGEST_MODULUS = 4


def _edges(total: Sum) -> Iterator[tuple[Term, int]]:
    """Places above (side 1) or below (side -1) which the summand vanishes, unless the range ends there anyway."""
    for node in subterms(total.body):
        for gap in (node.args[1], node.args[0] - node.args[1]) if node.op == "binomial" else ():
            if not (slope := linear(gap).get(total.k)) or total.inside.known.shows(call(">=", gap, 0)):
                continue
            place = collected(total.k - gap / slope)
            if total.k not in place.free and total.inside.given(call("<", gap, 0)).equal(total.body, ZERO):
                yield place, 1 if slope < 0 else -1


def _divided(goal: Goal, place: Term) -> tuple[Term, int] | None:
    """The one whole variable that has a fractional weight in the place, and its denominator."""
    parts = [(n, weight.denominator) for n, weight in linear(place).items() if n.free and weight.denominator > 1]
    if len(parts) != 1 or parts[0][1] > _LARGEST_MODULUS:
        return None
    return parts[0] if parts[0][0].op == "var" and goal.context.known.is_integer(parts[0][0]) else None


def _is_inside(search: Search, total: Sum, cut: Term) -> bool:
    ends = (total.first, cut), (cut, moved(total.last, 1))
    return all(
        any(map(is_infinite, pair))
        or (not total.context.equal(*pair) and search.shows(total.context, call("<=", *pair)))
        for pair in ends
    )


def on_support(search: Search, goal: Goal, sums: list[Term], depth: int) -> Proof:
    """For `valid` of a relation."""
    context, onward = goal.context, partial(search.prove, depth=depth)
    for term in sums if goal.proposition.op == "valid" else ():
        total = Sum.of(context, term)
        edges = list(_edges(total))
        floors = [node.args[0] for end in term.args[2:] for node in subterms(end) if node.op == "floor"]
        for place in (*floors, *(place for place, _ in edges)):
            if divided := _divided(goal, place):
                return by_residues(search, goal, *divided, onward)
        for place, side in edges:
            cut = context.expanded(call("floor", place) + 1 if side > 0 else -call("floor", -place))
            if _is_inside(search, total, cut):
                value = series.halves(total, cut)
                same = search.by(series.cut_at, Goal(context, evaluates(term, value)), cut)
                return same and replacing(search, goal, term, (value, same), depth)
    return None
