"""An optimal value that a point attains."""

from functools import partial

from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.rules import algebra, domains, logic, optima
from symgeo.kernel.rules.optima import Optimum
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import carried, having, once_defined, subtracting
from symgeo.terms import ONE, Term, call


def attained(search: Search, goal: Goal, point: Term, depth: int) -> Proof:
    """For `evaluates(optimum, value)`: the objective at the point, and a bound on it, are both that value."""
    term, value = goal.proposition.args
    optimum = Optimum.of(goal.context, term, value)
    meets, reaches = call("==", optimum.at(point), value), optimum.within(optimum.at(point), term)
    if not (met := search.prove(goal.then(valid(meets)), depth)):
        return None
    evidently = partial(search.by, algebra.evident)

    def equal(inner: Goal) -> Proof:
        return search.by(logic.by_equality, inner, plans={0: partial(search.by, domains.part_of_fact), 1: evidently})

    def squeezed(inner: Goal) -> Proof:
        chain = partial(subtracting, search, weighted=((reaches, ONE), (meets, optimum.side * ONE)), then=evidently)
        shown = partial(once_defined, search, depth=depth, then=chain)
        return having(search, inner, optimum.within(value, term), shown=shown, then=equal)

    def bounded(inner: Goal) -> Proof:
        return having(search, inner, meets, shown=carried(met, goal.context, inner.context), then=squeezed)

    return search.by(optima.between, goal, term, point, value, depth=depth, plans={-1: bounded})
