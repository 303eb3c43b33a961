"""Goals that apply a function to a sum are made linear in it, so that its terms can be compared."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules.logic import replaced
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.scopes import totals
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.sequences.finishing import finish, slope_in
from symgeo.strategies.sequences.lemmas import knowing, shown
from symgeo.strategies.sequences.stepping import Then
from symgeo.strategies.steps import once_defined
from symgeo.terms import Term, call, fresh, subterms

_MOST_TRIED = 4


def _by_tangents(gap: Term) -> Iterator[Term]:
    """With log(u) or exp(u) replaced by its tangent at 1 or at 0."""
    for node in subterms(gap):
        if node.op in ("log", "exp") and totals(node.args):
            yield replaced(gap, node, node.args[0] - 1 if node.op == "log" else node.args[0] + 1)


def _solved(goal: Goal, gap: Term) -> Iterator[Term]:
    """The difference between a sum and the value at which it would close the gap."""
    x = fresh("x", gap, *goal.context.facts)
    for part in totals([gap]):
        if slope_in(goal.context, gap, part) is None:
            context = goal.context if -1 in goal.context.signs(part) else goal.context.given(call(">", x, 0))
            for root in solutions(context, replaced(gap, part, x), x)[:1]:
                yield from (root - part, part - root)


def by_linearising(search: Search, goal: Goal, depth: int, linear: Then) -> Proof:
    """`linear` proves the new goal."""
    gap, relation = difference(goal.proposition)
    if relation[0] != ">":
        return None
    for simpler in [*_by_tangents(gap), *_solved(goal, gap)][:_MOST_TRIED]:
        fact = call(relation, simpler, 0)
        if fails_in_a_model(search, goal.context, fact):
            continue
        if rest := finish(search, goal.then(goal.proposition, fact), max(depth, 2)):
            lemma = shown(goal.context, fact, partial(once_defined, search, depth=depth, then=linear))
            if lemma:
                return knowing(search, goal, [lemma], rest)
    return None
