"""The rules that most tactics use, with a name for each goal that they leave.

A plan for a goal is a certificate, a depth at which to search, or a function of the goal.
"""

from collections.abc import Iterable

from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.rules import algebra, domains, logic
from symgeo.strategies.search import Plan, Proof, Search
from symgeo.terms import Term


def having(search: Search, goal: Goal, fact: Term, *, shown: Plan, then: Plan) -> Proof:
    return search.by(logic.have, goal, fact, plans={0: shown, 1: then})


def as_part_of(search: Search, goal: Goal, fact: Term, shown: Certificate) -> Proof:
    """For `defined(term)`, where the term occurs in a fact that has been shown."""
    return having(search, goal, fact, shown=shown, then=lambda rest: search.by(domains.part_of_fact, rest))


def forgetting(search: Search, goal: Goal, facts: Iterable[Term], *, then: Plan) -> Proof:
    return search.by(logic.forget, goal, tuple(facts), plans={0: then})


def replacing(
    search: Search, goal: Goal, old: Term, value: tuple[Term, Certificate], depth: int, *, then: Plan | None = None
) -> Proof:
    """`value` comes with a certificate for `evaluates(old, value)`."""
    new, proof = value
    return search.by(logic.replace, goal, old, new, depth=depth, plans={1: proof, 2: depth if then is None else then})


def once_defined(search: Search, goal: Goal, depth: int, *, then: Plan) -> Proof:
    """For `valid(p)`: show that p is defined, then p."""
    return search.by(logic.well_formed, goal, depth=depth, plans={1: then})


def in_cases(search: Search, goal: Goal, condition: Term, *, if_so: Plan, if_not: Plan) -> Proof:
    return search.by(logic.cases, goal, condition, plans={1: if_so, 2: if_not})


def normalising(search: Search, goal: Goal, *, then: Plan) -> Proof:
    return search.by(algebra.normalise, goal, plans={0: then})


def subtracting(
    search: Search,
    goal: Goal,
    weighted: tuple[tuple[Term, Term], ...],
    *,
    then: Plan,
    strict: int | None = None,
    depth: int = 0,
) -> Proof:
    """Subtract multiples of facts, whose signs are shown at `depth`."""
    return search.by(algebra.combine, goal, weighted, strict, depth=depth, plans={-1: then})


def at_once(search: Search, goal: Goal) -> Proof:
    """A relation that is evident, or is so in normal form."""
    return search.by(algebra.evident, goal) or normalising(
        search, goal, then=lambda simpler: search.by(algebra.evident, simpler)
    )
