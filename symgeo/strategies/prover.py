"""Sends each goal to the tactics for its kind."""

from collections.abc import Iterable
from contextlib import suppress

from symgeo.claims.claim import Hint
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import FALSE, Goal
from symgeo.kernel.linear import negation
from symgeo.kernel.rules import algebra, domains, logic, measures
from symgeo.strategies import (
    connectives,
    floors,
    integrals,
    limits,
    matrices,
    operators,
    probability,
    sequences,
    sums,
)
from symgeo.strategies.limits import joints, orders
from symgeo.strategies.optima import over_numbers, over_vectors
from symgeo.strategies.scalar.facts import by_contradiction, with_instances
from symgeo.strategies.scalar.relations import prove_relation
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.special_functions import by_algebraic_numbers, by_known_bounds
from symgeo.strategies.steps import at_once, forgetting
from symgeo.strategies.subjects import SUBJECTS, is_operator
from symgeo.terms import RELATIONS, Term, subterms
from symgeo.terms.operators.calculus import OPTIMA
from symgeo.terms.operators.logic import BRANCHING


def new_search(*, seconds: float = 20.0, hints: Iterable[Hint] = ()) -> Search:
    return Search(_prove, seconds=seconds, hints=hints)


def _prove(search: Search, goal: Goal, depth: int) -> Proof:
    op = goal.proposition.op
    tactic = _relation if op in RELATIONS else _TACTICS.get(op)
    return (
        search.by(logic.assumption, goal)
        or probability.attack(search, goal, depth)
        or connectives.attack(search, goal, depth)
        or orders.attack(search, goal, depth)
        or over_vectors.attack(search, goal, depth)
        or matrices.attack(search, goal, depth)
        or sequences.attack(search, goal, depth)
        or (tactic(search, goal, depth) if tactic else None)
    )


def _relation(search: Search, goal: Goal, depth: int) -> Proof:
    if proof := search.by(algebra.evident, goal):
        return proof
    is_plain = not operators.operators_in(goal.proposition)
    for tactic in _RELATION_TACTICS if is_plain else (prove_relation,):
        with suppress(Rejected):
            if proof := tactic(search, goal, depth):
                return proof
    return None


def _valid(search: Search, goal: Goal, depth: int) -> Proof:
    if goal.proposition.args[0].op == "and":
        return search.by(logic.each, goal, depth=depth)
    return operators.around(
        search, goal, depth, lambda plain: search.by(logic.well_formed, plain, depth=depth)
    ) or joints.attack(search, goal, depth)


def _defined(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    if is_operator(term) and (proof := search.by(domains.part_of_fact, goal)):
        return proof
    return (
        search.by(domains.by_conditions, goal, depth=0)
        or search.by(domains.part_of_fact, goal)
        or search.by(domains.by_conditions, goal, depth=depth)
        or operators.exists(search, goal, depth)
    )


def _undefined(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    ways = range(len(domains.violations(term)))
    parts = (part for part in subterms(term) if part is not term and _may_be_undefined(part))
    return (
        first(search.by(domains.in_part, goal, part, depth=depth) for part in parts)
        or first(search.by(domains.outside_domain, goal, way, depth=depth) for way in ways)
        or operators.does_not_exist(search, goal, depth)
    )


def _may_be_undefined(term: Term) -> bool:
    return bool(domains.violations(term)) or is_operator(term) or term.op == "forall"


def _either(search: Search, goal: Goal, depth: int) -> Proof:
    options = range(len(goal.proposition.args))
    if proof := first(
        search.by(logic.pick, goal, index, depth=level) for level in range(depth + 1) for index in options
    ):
        return proof
    # The usual first alternative is `base > 0`; the others may cover the rest.
    case = goal.proposition.args[0]
    if case.op in RELATIONS and not goal.context.known.shows(negation(case)):
        return search.by(logic.cases, goal, case, depth=depth)
    return None


def _integer(search: Search, goal: Goal, depth: int) -> Proof:
    return at_once(search, goal) or floors.is_whole(search, goal)


def _for_each(search: Search, goal: Goal, depth: int) -> Proof:
    def as_a_number(inner: Goal) -> Proof:
        marks = [fact for fact in inner.context.facts[len(goal.context.facts) :] if fact.op == "is_point"]
        return forgetting(search, inner, marks, then=lambda plain: with_instances(search, plain, depth))

    return search.by(measures.at_any_point, goal, plans={0: as_a_number})


def _evaluates(search: Search, goal: Goal, depth: int) -> Proof:
    return operators.has_the_value(search, goal, depth) or search.by(logic.by_equality, goal, depth=depth)


SUBJECTS["integrate"] = integrals.subject(lambda: new_search(seconds=float("inf")))
SUBJECTS["summation"] = sums.SUBJECT
SUBJECTS |= dict.fromkeys(("product", "range_max", "range_min"), sequences.SUBJECT)
SUBJECTS["limit"] = limits.SUBJECT
SUBJECTS |= dict.fromkeys(BRANCHING, connectives.SUBJECT) | dict.fromkeys(OPTIMA, over_numbers.SUBJECT)
_RELATION_TACTICS = (by_algebraic_numbers, floors.by_floor_bounds, prove_relation, by_known_bounds)
_TACTICS = {
    "valid": _valid,
    "defined": _defined,
    "undefined": _undefined,
    "evaluates": _evaluates,
    "and": lambda search, goal, depth: search.by(logic.each, goal, depth=depth),
    "or": _either,
    "integer": _integer,
    "forall": _for_each,
    "throughout": integrals.holds_throughout,
    FALSE.op: by_contradiction,
}
