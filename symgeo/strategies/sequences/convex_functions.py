"""Jensen's inequality for an unknown convex or concave function, by its supporting plane at the mean."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import collected
from symgeo.kernel.rules import finite_sums, unknowns
from symgeo.kernel.rules.measure_ranges import enter, total
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.numbers import as_numbers, atoms
from symgeo.strategies.measures.scopes import nesting, totals
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sequences.finishing import slope_in
from symgeo.strategies.sequences.lemmas import knowing, shown
from symgeo.strategies.steps import once_defined
from symgeo.strategies.vectors.properties import at_point, plane
from symgeo.terms import ONE, ZERO, Term, call, subterms


def _values(function: Term, formula: Term) -> list[Term]:
    return [atom for atom in atoms(formula) if atom.operator.applies and atom.args[0] is function]


def _means(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """A property of a function, its value at a point that holds a sum, and a sum of its values."""
    for fact in (fact for fact in goal.context.facts if fact.op in unknowns.CURVED):
        for value in _values(fact.args[0], goal.proposition):
            if any(node.op in ("summation", "matrix_sum") for node in subterms(value)):
                sums = (part for part in totals([goal.proposition]) if part.op == "summation")
                yield from ((fact, value, part) for part in sums if len(_values(fact.args[0], part.args[0])) == 1)


def _above_plane(search: Search, goal: Goal, support: Term, value: Term, part: Term, depth: int) -> Proof:
    """Each term lies on one side of the plane, and the plane's values add up to its value at the mean."""
    context, span = goal.context, part.args[2:]
    inside, point = enter(context, span, goal.proposition)
    (term,) = _values(value.args[0], member(part, point))
    weight = slope_in(inside, member(part, point), term)
    if weight is None:
        return None
    _, instance = at_point(support, term.args[1])
    planes = total(weight * inside.expanded(term - instance.args[0]), point, span)
    sign = ONE if instance.op == ">=" else -ONE
    weighted = ((sign, part), (-sign, planes))

    def pointwise(wanted: Goal) -> Proof:
        (term,) = _values(value.args[0], member(part, wanted.context.facts[len(context.facts)].args[0]))
        move, _ = at_point(support, term.args[1])
        numbers = partial(once_defined, search, depth=depth, then=partial(as_numbers, search, depth=depth))
        return move.take(search, wanted, depth, numbers)

    def compared(wanted: Goal) -> Proof:
        return nesting(search, finite_sums.termwise, wanted, weighted, ZERO, None, depth=depth, plans={-1: pointwise})

    mass = total(weight, point, span) if point in weight.free else weight * collected(span[1] - span[0] + 1)
    lemmas = [
        shown(context, call("<=", ZERO, finite_sums.combination(span, weighted, ZERO)), compared),
        shown(context, call("==", planes, mass * value), partial(search.prove, depth=depth)),
    ]
    rest = partial(search.prove, depth=depth - 1)
    return knowing(search, goal, lemmas, rest) if all(lemmas) else None


def by_supporting_plane(search: Search, goal: Goal, depth: int) -> Proof:
    def using(fact: Term, value: Term, part: Term) -> Proof:
        move, support = plane(goal, fact, value.args[1], "slope")
        onward = partial(_above_plane, search, support=support, value=value, part=part, depth=depth)
        return move.take(search, goal, depth, onward)

    return first(using(*found) for found in _means(goal))
