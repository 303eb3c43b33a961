"""Splits a whole variable by its remainder: n is written as q*m, then as q*m + 1, and so on."""

from collections.abc import Callable
from functools import partial

from symgeo.kernel.goals import Goal, integer
from symgeo.kernel.intervals import fraction
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import forgetting, having, once_defined
from symgeo.terms import Term, call, conjunction, fresh, subterms


def _without_floors(search: Search, goal: Goal, then: Callable[[Goal], Proof]) -> Proof:
    for node in subterms(goal.proposition):
        value = goal.context.expanded(node) if node.op == "floor" else None
        if value and all(part.op != "floor" for part in subterms(value)):
            equal = partial(search.by, logic.by_equality)
            onward = partial(_without_floors, search, then=then)
            return search.by(logic.replace, goal, node, value, plans={-2: equal, -1: onward})
    return then(goal)


def _with_least_value(search: Search, goal: Goal, m: Term, then: Callable[[Goal], Proof]) -> Proof:
    """From 2*m + 1 >= 0, say, it is not evident that m >= 0."""
    low = goal.context.known.span(m).lo
    if not low.is_finite():
        return then(goal)
    rounded = partial(once_defined, search, depth=0, then=partial(search.by, algebra.whole_gap))
    return having(search, goal, call(">=", m, fraction(low.ceil())), shown=rounded, then=then)


def by_residues(search: Search, goal: Goal, n: Term, modulus: int, then: Callable[[Goal], Proof]) -> Proof:
    m, quotient = fresh("m", goal.proposition, *goal.context.facts), call("floor", n / modulus)
    remainder = n - modulus * m
    bounds = call(">=", remainder, 0), call("<", remainder, modulus)
    tidied = partial(_with_least_value, search, m=m, then=partial(_without_floors, search, then=then))

    def substituted(case: Goal, value: int) -> Proof:
        def eliminated(bare: Goal) -> Proof:
            return search.by(logic.eliminate, bare, n, modulus * m + value, plans={1: tidied})

        return forgetting(search, case, (call("==", m, quotient), integer(n), *bounds), then=eliminated)

    def in_turn(bounded: Goal) -> Proof:
        plans = {value + 1: partial(substituted, value=value) for value in range(modulus)}
        return search.by(logic.whole_cases, bounded, remainder, 0, modulus - 1, plans=plans)

    def by_definition(wanted: Goal) -> Proof:
        return search.by(logic.eliminate, wanted, m, quotient, plans={1: 1})

    named = partial(having, search, fact=conjunction([integer(m), *bounds]), shown=by_definition, then=in_turn)
    return search.by(logic.introduce, goal, m, quotient, plans={1: named})
