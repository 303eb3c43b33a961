"""The order in which methods are tried on a relation about sequences."""

from contextlib import suppress
from functools import partial

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.numbers import as_numbers
from symgeo.strategies.measures.relations import prove_relation as by_linearity
from symgeo.strategies.measures.scopes import folds, unknowns
from symgeo.strategies.measures.universals import readings
from symgeo.strategies.search import Proof, Search, Tactic
from symgeo.strategies.sequences.bounding import by_bounding_terms
from symgeo.strategies.sequences.finishing import cancelling, finish, handed_over
from symgeo.strategies.sequences.induction import by_induction, by_stronger_induction
from symgeo.strategies.sequences.lemmas import knowing
from symgeo.strategies.sequences.outer_functions import by_linearising
from symgeo.strategies.sequences.products import by_logarithms
from symgeo.strategies.sequences.recurrences import by_unrolling, recurrences, with_invariants
from symgeo.strategies.sequences.signs import in_sight, member_bounds, with_extremes, with_signs
from symgeo.strategies.sequences.tangents import by_convexity
from symgeo.strategies.sequences.telescoping import by_telescoping
from symgeo.strategies.sequences.vanishing import by_vanishing
from symgeo.strategies.steps import forgetting, having, normalising, once_defined, subtracting
from symgeo.terms import RELATIONS, ZERO, Term, variables


def nesting_of(search: Search) -> int:
    """How many goals about sequences are open."""
    return int(search.memory.get(prove_relation, 0))


def prove_relation(search: Search, goal: Goal, depth: int) -> Proof:
    """The methods leave many side goals. Those get a few cheap ones, lest every method be tried within every other."""
    if folds([goal.proposition]) and fails_in_a_model(search, goal.context, goal.proposition):
        return None
    nesting = nesting_of(search)
    search.memory[prove_relation] = nesting + 1
    try:
        is_main = not nesting or (nesting == 1 and depth > 1 and _has_moving_fold(goal))
        return with_extremes(search, goal, depth, partial(_main_goal if is_main else _side_goal, search, depth=depth))
    finally:
        search.memory[prove_relation] = nesting


def _points(goal: Goal) -> list[Term]:
    return [fact.args[0] for fact in goal.context.facts if fact.op == "is_point"]


def _has_moving_fold(goal: Goal) -> bool:
    """Whether the goal is about one term of an outer sum, which is itself a sum or a product."""
    return any(point in part.free for point in _points(goal)[-1:] for part in folds([goal.proposition]))


def _is_about_a_sign(goal: Goal) -> bool:
    return goal.proposition.args[1] is ZERO and len(folds([goal.proposition])) == 1


def _side_goal(search: Search, goal: Goal, depth: int) -> Proof:
    parts = folds([goal.proposition])
    points = _points(goal)
    is_pointwise = not goal.proposition.free.isdisjoint(points)
    return (
        (_by_signs(search, goal, depth) if _is_about_a_sign(goal) else None)
        or by_linearity(search, goal, depth, splitting=not points or (len(points) == 1 and _has_moving_fold(goal)))
        or (by_induction(search, goal, depth) if depth and is_pointwise and recurrences(goal) else None)
        or (handed_over(search, goal, depth) if parts else None)
    )


def _main_goal(search: Search, goal: Goal, depth: int) -> Proof:
    proof = (_by_signs(search, goal, depth) if _is_about_a_sign(goal) else None) or by_linearity(search, goal, depth)
    if proof or not depth:
        return proof
    methods = partial(_attempts, search, depth=depth, methods=(_by_hints, *_METHODS))
    return with_invariants(search, goal, depth, partial(with_signs, search, then=methods))


def _by_signs(search: Search, goal: Goal, depth: int) -> Proof:
    """Most such goals say that a divisor or the argument of a logarithm is not zero."""

    def from_members(signed: Goal) -> Proof:
        if proof := finish(search, signed, 0):
            return proof
        if goal.proposition.op in (">=", "<="):
            return None
        lemmas = list(filter(None, member_bounds(search, signed, folds([goal.proposition]), depth)))
        if not lemmas:
            return None
        return knowing(search, signed, lemmas, partial(finish, search, depth=0)) or by_vanishing(search, signed, depth)

    return with_signs(search, goal, from_members)


def _attempts(search: Search, goal: Goal, depth: int, methods: tuple[Tactic, ...]) -> Proof:
    for method in methods:
        with suppress(Rejected):
            if proof := method(search, goal, depth):
                return proof
    return None


def _by_members(search: Search, goal: Goal, depth: int) -> Proof:
    lemmas = list(filter(None, member_bounds(search, goal, in_sight(goal), depth)))
    return (
        knowing(search, goal, lemmas, partial(by_linearity, search, depth=depth, splitting=False)) if lemmas else None
    )


def _by_early_induction(search: Search, goal: Goal, depth: int) -> Proof:
    """A product, or a value that a recurrence governs, is most often bounded step by step."""
    stepping = unknowns(*recurrences(goal))
    is_likely = any(part.op == "product" for part in folds([goal.proposition])) or any(
        seen.sequence in stepping and seen.at.free for seen in readings(goal.proposition)
    )
    return by_induction(search, goal, depth) if is_likely else None


def _by_hints(search: Search, goal: Goal, depth: int) -> Proof:
    """The hint "have" lists relations to show first, each with the help of those before it."""
    for hint in search.hints("have"):
        is_new = hint.op in RELATIONS and hint not in goal.context.facts and hint is not goal.proposition
        if is_new and folds([hint]) and hint.free <= goal.context.free | goal.proposition.free:
            onward = partial(_attempts, search, depth=depth, methods=(_by_hints, by_linearity, *_METHODS))
            alone = partial(_attempts, search, depth=depth, methods=(by_linearity, *_METHODS))
            return having(search, goal, hint, shown=partial(once_defined, search, depth=depth, then=alone), then=onward)
    return None


def _through_a_fact(search: Search, goal: Goal, depth: int) -> Proof:
    """Where a fact bounds a fold by one of the goal's variables, put the fold in the variable's place."""
    context = goal.context
    for fact in (fact for fact in context.facts if fact.op in ("<=", ">=", "<", ">", "==") and folds([fact])):
        for x in variables(fact):
            if x in fact.args and not context.known.is_integer(x) and (weight := cancelling(goal, fact, x)):
                onward = partial(forgetting, search, facts=(fact,), then=partial(_main_goal, search, depth=depth))
                return subtracting(search, goal, ((fact, weight),), then=partial(normalising, search, then=onward))
    return None


def _by_linearising(search: Search, goal: Goal, depth: int) -> Proof:
    return by_linearising(
        search, goal, depth, partial(_attempts, search, depth=depth, methods=(by_linearity, _by_members))
    )


_METHODS: tuple[Tactic, ...] = (
    as_numbers,
    _by_early_induction,
    by_convexity,
    _by_linearising,
    by_telescoping,
    by_induction,
    partial(by_logarithms, then=_main_goal),
    by_stronger_induction,
    _by_members,
    by_bounding_terms,
    _through_a_fact,
    by_vanishing,
    partial(by_unrolling, then=_main_goal),
    finish,
)
