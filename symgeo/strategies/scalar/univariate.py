"""Inequalities in one variable that are tight or singular somewhere: calculus near those points, boxes between them."""

from functools import partial

from flint import arb, ctx

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.goals import Goal
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import difference
from symgeo.kernel.rules.monotone import Segment, monotone
from symgeo.strategies.points.numeric import is_explicit, sign_of, simplest_between, value
from symgeo.strategies.points.sampling import BITS, seen_signs
from symgeo.strategies.scalar.boxes import by_branching
from symgeo.strategies.scalar.segments import closing, segment_of
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.scalar.steps import applying
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import in_cases, normalising
from symgeo.terms import HALF, ONE, ZERO, Term, call, is_infinite, num, substitute, variables

_HIGHEST_CONTACT = 12
_SHRINKING = (4, 32, 1024)
_BOXES = 999


def _sign_at(expression: Term, x: Term, point: Term) -> int | None:
    with ctx.workprec(2 * BITS):
        return None if is_infinite(point) else sign_of(value(substitute(expression, {x: point}), {}))


def by_zones(search: Search, goal: Goal, depth: int) -> Proof:
    context = goal.context
    expression, relation = difference(goal.proposition)
    names = variables(expression)
    if relation[0] != ">" or len(names) != 1 or not is_explicit(expression) or is_algebraic(expression):
        return None
    x = names[0]
    segment = segment_of(context, x)
    if segment.lo.free or segment.hi.free or ("zone", segment.lo, segment.hi) in search.memory:
        return None
    for point in [ZERO, ONE, -ONE, HALF, num(2), *solutions(context, derivative(expression, x), x)]:
        if seen_signs(segment.interior.over(context), x - point) >= {-1, 1} and _sign_at(expression, x, point) == 0:
            half = partial(_peeled, search, x=x, sides=(-1, 1), depth=depth)
            return in_cases(search, goal, call(">=", x, point), if_so=half, if_not=half)
    return _peeled(search, goal, x, (-1, 1), depth)


def _cuts(segment: Segment, side: int) -> list[Term]:
    """Simple numbers ever closer to one end."""
    with ctx.workprec(BITS):
        near, far = (value(segment.end(which), {}) for which in (side, -side))
        if near.is_finite():
            width = abs(far - near) if far.is_finite() else arb(4)
            offsets = [(near - side * width / shrink, width / shrink / 8) for shrink in _SHRINKING]
        else:
            start = far if far.is_finite() and side * far > 0 else arb(0)
            offsets = [(start + side * shrink * (1 + abs(start)) / 2, arb(0.25)) for shrink in _SHRINKING]
        return [num(simplest_between(*(fraction((at + s * slack).mid()) for s in (-1, 1)))) for at, slack in offsets]


def _peeled(search: Search, goal: Goal, x: Term, sides: tuple[int, ...], depth: int) -> Proof:
    """Cut a zone off each troublesome end."""
    if not sides:
        return by_branching(search, goal, _BOXES)
    expression, segment, side = difference(goal.proposition)[0], segment_of(goal.context, x), sides[0]
    contact = _sign_at(expression, x, segment.end(side))
    if contact == 1:
        return _peeled(search, goal, x, sides[1:], depth)

    def in_zone(zone: Goal) -> Proof:
        small = segment_of(zone.context, x)
        search.memory["zone", small.lo, small.hi] = True
        touching = _by_contact(search, zone, closing(small, side), side, _HIGHEST_CONTACT) if contact == 0 else None
        return touching or search.prove(zone, depth - 1)

    for cut in _cuts(segment, side):
        condition = call("<=" if side < 0 else ">=", x, cut)
        if near := in_zone(goal.then(goal.proposition, condition)):
            rest = partial(_peeled, search, x=x, sides=sides[1:], depth=depth)
            return in_cases(search, goal, condition, if_so=near, if_not=rest)
    return None


def _by_contact(search: Search, goal: Goal, segment: Segment, side: int, order: int) -> Proof:
    """Taylor's theorem: derivatives vanish at the end until one does not, and that one keeps its sign."""
    expression, relation = difference(goal.proposition)
    contact = _sign_at(expression, segment.x, segment.end(side))
    if contact == 1:
        return by_branching(search, goal, 30)
    if contact != 0 or not order or -1 in seen_signs(goal.context, expression) or expression.size > 5000:
        return None

    deeper = partial(_by_contact, search, segment=segment, side=side, order=order - 1)

    def slope(inner: Goal) -> Proof:
        return deeper(inner) if inner.proposition.size < 150 else normalising(search, inner, then=deeper)

    return applying(search, monotone, goal, segment, side, relation == ">", then=slope)
