"""The order in which tactics are tried on a relation: cheap and decisive ones first."""

from contextlib import suppress
from functools import partial

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import SIGNS, difference, negation
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies import operators, sums
from symgeo.strategies.points.numeric import is_explicit
from symgeo.strategies.points.sampling import looks_false, samples, seen_signs
from symgeo.strategies.scalar.boxes import by_branching, by_precision
from symgeo.strategies.scalar.facts import by_real_algebra, by_subtraction, from_facts
from symgeo.strategies.scalar.increasing import by_same_function
from symgeo.strategies.scalar.monotonicity import by_calculus, by_recurrence
from symgeo.strategies.scalar.radicals import by_rational_bounds
from symgeo.strategies.scalar.ratios import by_ratios
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.scalar.sides import by_parts, by_regrouped_sides, by_written_sides
from symgeo.strategies.scalar.signs import by_factor_signs, by_resolving_branches
from symgeo.strategies.scalar.steps import applying
from symgeo.strategies.scalar.univariate import by_zones
from symgeo.strategies.scalar.variables import (
    by_elimination,
    by_homogeneity,
    by_sign_of_slope,
    by_whole_cases,
)
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import at_once, bounding_floor
from symgeo.terms import RELATIONS, Term, call, subterms, variables

_BOXES = (24, 500, 500, 4000)


def prove_relation(search: Search, goal: Goal, depth: int) -> Proof:
    if proof := search.by(algebra.evident, goal):
        return proof
    if looks_false(goal):
        return None
    return operators.around(search, goal, depth, lambda plain: _plainly(search, plain, depth))


def _plainly(search: Search, goal: Goal, depth: int) -> Proof:
    expression, relation = difference(goal.proposition)
    if not expression.free and relation != "==" and (proof := by_precision(search, goal, depth)):
        return proof
    for tactic in _TACTICS:
        with suppress(Rejected):
            if proof := tactic(search, goal, depth):
                return proof
    return None


def _by_normal_form(search: Search, goal: Goal, depth: int) -> Proof:
    return at_once(search, goal)


def _on_surface(search: Search, goal: Goal, depth: int) -> Proof:
    """Real algebra can use an equation such as `a*b*c == 1` without spoiling the symmetry, as solving it would."""
    expression, relation = difference(goal.proposition)
    surfaces = (fact for fact in goal.context.facts if fact.op == "==" and len(fact.free) > 2)
    applies = relation[0] == ">" and is_algebraic(expression) and any(fact.free <= expression.free for fact in surfaces)
    freely = partial(by_real_algebra, search, depth=max(depth, 1))
    return by_real_algebra(search, goal, depth) or by_ratios(search, goal, freely) if applies else None


def _by_emptiness(search: Search, goal: Goal, depth: int) -> Proof:
    return None if samples(goal.context) else search.by(logic.absurd, goal, depth=depth)


def _by_strengthening(search: Search, goal: Goal, depth: int) -> Proof:
    if goal.proposition.op != "!=":
        return None
    expression = difference(goal.proposition)[0]
    seen = seen_signs(goal.context, expression)
    if not {-1, 1} <= seen:
        return first(search.by(logic.strengthen, goal, to, depth=depth) for to in "><" if seen <= SIGNS[to] | {0})
    # A fact such as `a != b` may cut the domain into halves, on each of which there is one sign.
    for fact in goal.context.facts if not is_algebraic(expression) else ():
        halves = [call(to, *fact.args) for to in "><"] if fact.op == "!=" else []
        if halves and all(len(seen_signs(goal.context.given(half), expression)) == 1 for half in halves):
            return search.by(logic.cases, goal, halves[0], depth=depth)
    return None


def _by_boxes(search: Search, goal: Goal, depth: int) -> Proof:
    expression, relation = difference(goal.proposition)
    count = len(variables(expression))
    if relation == "==" or not 1 <= count <= 10 or expression.size > 600:
        return None
    if is_algebraic(expression) or 0 in seen_signs(goal.context, expression) or not is_explicit(expression):
        return by_branching(search, goal, 12 if count == 1 else 1)
    return by_branching(search, goal, _BOXES[min(depth if count == 1 else max(depth - 1, 0), 3)] if count <= 4 else 1)


def _by_many_boxes(search: Search, goal: Goal, depth: int) -> Proof:
    """For an inequality with room to spare, on a bounded domain, that is too large for real algebra."""
    expression, relation = difference(goal.proposition)
    names, spans = variables(expression), goal.context.known.enclosures()
    if not depth or relation[0] != ">" or not 1 <= len(names) <= 10 or expression.size > 600:
        return None
    is_new = is_algebraic(expression) or len(names) > 4
    applies = is_new and all(spans(x).is_bounded for x in names) and seen_signs(goal.context, expression) == {1}
    return by_branching(search, goal, _BOXES[min(depth, 3)]) if applies else None


def _by_hints(search: Search, goal: Goal, depth: int) -> Proof:
    """The hint "cases" lists conditions to split on, and "have" facts to show first."""
    facts = goal.context.facts
    for kind, rule in (("have", logic.have), ("cases", logic.cases)):
        for hint in search.hints(kind) if depth else ():
            is_new = hint.op in RELATIONS and hint not in facts and negation(hint) not in facts
            applies = hint is not goal.proposition and hint.free <= goal.context.free | goal.proposition.free
            if is_new and applies and (proof := search.by(rule, goal, hint, depth=depth - 1)):
                return proof
    return None


def _by_floors(search: Search, goal: Goal, depth: int) -> Proof:
    for node in subterms(goal.proposition):
        if node.op == "floor" and call("<=", node, node.args[0]) not in goal.context.facts:
            return bounding_floor(search, goal, node, depth, then=depth)
    expression, relation = difference(goal.proposition)
    if relation in (">=", "==") and any(node.op == "floor" for node in subterms(expression)):

        def by_bounds(part: Goal) -> Proof:
            # The general prover would come back here.
            return search.prove(part) if part.proposition.op == "integer" else from_facts(search, part, depth)

        return applying(search, algebra.whole_gap, goal, conditions=by_bounds, then=by_bounds)
    return None


def _by_induction(search: Search, goal: Goal, depth: int) -> Proof:
    whole = any(map(goal.context.known.is_integer, variables(goal.proposition)))
    return sums.by_induction(search, goal, depth) if whole else None


def _is_irreducible(goal: Goal, expression: Term) -> bool:
    factors = factorised(goal.context.known, expression)[1]
    return len(factors) == 1 and factors[0][1] == 1


def _by_moves(search: Search, goal: Goal, depth: int) -> Proof:
    """The costly moves. A product's main factor gets its own turn, so a product tries fewer."""
    expression, relation = difference(goal.proposition)
    if not depth or relation == "!=":
        return None
    irreducible = _is_irreducible(goal, expression)
    return (
        by_subtraction(search, goal, 1, depth)
        or by_homogeneity(search, goal, depth)
        or (by_regrouped_sides(search, goal, depth) if irreducible else None)
        or (by_recurrence(search, goal, depth) if irreducible else None)
        or by_calculus(search, goal, depth, isolating=irreducible)
        or by_parts(search, goal, depth)
        or _by_induction(search, goal, depth)
        or by_zones(search, goal, depth)
        or (by_sign_of_slope(search, goal, depth) if relation == "==" else None)
    )


_TACTICS = (
    _by_normal_form,
    by_rational_bounds,
    _on_surface,
    by_elimination,
    _by_emptiness,
    _by_strengthening,
    by_same_function,
    lambda search, goal, depth: by_factor_signs(search, goal, 0),
    _by_boxes,
    _by_hints,
    from_facts,
    _by_many_boxes,
    by_written_sides,
    by_resolving_branches,
    by_whole_cases,
    _by_floors,
    by_factor_signs,
    _by_moves,
)
