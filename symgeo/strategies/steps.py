"""The rules that most tactics use, with a name for each goal that they leave.

A plan for a goal is a certificate, a depth at which to search, or a function of the goal.
"""

from collections.abc import Iterable

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.linear import collected, difference
from symgeo.kernel.rules import algebra, domains, logic, special_values
from symgeo.strategies.search import Plan, Proof, Search
from symgeo.terms import ONE, Term, call


def having(search: Search, goal: Goal, fact: Term, *, shown: Plan, then: Plan) -> Proof:
    return search.by(logic.have, goal, fact, plans={0: shown, 1: then})


def as_part_of(search: Search, goal: Goal, fact: Term, shown: Certificate) -> Proof:
    """For `defined(term)`, where the term occurs in a fact that has been shown."""
    return having(search, goal, fact, shown=shown, then=lambda rest: search.by(domains.part_of_fact, rest))


def forgetting(search: Search, goal: Goal, facts: Iterable[Term], *, then: Plan) -> Proof:
    return search.by(logic.forget, goal, tuple(facts), plans={0: then})


def carried(proof: Certificate, source: Context, target: Context) -> Certificate:
    """A proof in one context, as a proof in another that has further facts after those."""
    return proof if source == target else Certificate(logic.forget, (target.facts[len(source.facts) :],), (proof,))


def replacing(
    search: Search, goal: Goal, old: Term, value: tuple[Term, Certificate], depth: int, *, then: Plan | None = None
) -> Proof:
    """`value` comes with a certificate for `evaluates(old, value)`."""
    new, proof = value
    return search.by(logic.replace, goal, old, new, depth=depth, plans={-2: proof, -1: depth if then is None else then})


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


def bounding_floor(search: Search, goal: Goal, term: Term, depth: int = 0, *, then: Plan) -> Proof:
    """Adds the two bounds that define a floor to the facts."""

    def from_below(inner: Goal) -> Proof:
        return search.by(special_values.known_bound, inner, term, 1, depth=depth, plans={-1: then})

    return search.by(special_values.known_bound, goal, term, 0, depth=depth, plans={-1: from_below})


def remainder(goal: Goal, part: Term, is_strict: bool) -> Goal:
    """What `in_two_parts` leaves besides the part."""
    expression, relation = difference(goal.proposition)
    return goal.then(call(">=" if is_strict else relation, collected(expression - part), 0))


def in_two_parts(
    search: Search, goal: Goal, part: Term, depth: int, *, is_strict: bool, shown: Plan, rest: Plan
) -> Proof:
    """The difference is `part` plus the rest, and neither is negative. `is_strict` says that the part is positive."""
    is_strict = is_strict and goal.proposition.op in ("<", ">")
    fact = call(">" if is_strict else ">=", part, 0)

    def alone(inner: Goal) -> Proof:
        return forgetting(search, inner, inner.context.facts[len(goal.context.facts) :], then=rest)

    def subtracted(inner: Goal) -> Proof:
        return subtracting(search, inner, ((fact, ONE),), strict=0 if is_strict else None, then=alone)

    return having(search, goal, fact, shown=lambda own: once_defined(search, own, depth, then=shown), then=subtracted)
