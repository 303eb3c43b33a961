"""The range of one variable in a context."""

from collections.abc import Iterator

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import difference
from symgeo.kernel.rules.monotone import Segment
from symgeo.strategies.points.charts import linear_bound
from symgeo.strategies.points.numeric import is_explicit, value
from symgeo.strategies.points.sampling import BITS, samples, seen_signs
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.scalar.solving import solutions
from symgeo.terms import INFINITY, MINUS_INFINITY, Term, is_infinite, num, substitute


def _ends(context: Context, x: Term, side: int) -> Iterator[Term]:
    """Terms that bound x from below (side -1) or above, latest first."""
    for fact in reversed(context.facts):
        if fact.op[0] not in "<>" or x not in fact.free:
            continue
        if bound := linear_bound(fact, x):
            if side not in context.signs(bound.slope) and is_explicit(bound.slope):
                yield bound.end
        elif is_algebraic(fact) and fact.size < 30:
            roots = solutions(context, difference(fact)[0], x)
            yield from (root for root in roots if seen_signs(context, x - root) - {0} == {-side})
    span = context.known.enclosures()(x)
    end = span.lo if side < 0 else span.hi
    if abs(end) < 1e9 and (4 * end).is_integer():
        yield num(fraction(end))


def segment_of(context: Context, x: Term) -> Segment:
    """The tightest bounds that the facts state."""
    chosen = []
    for side, unbounded in ((-1, MINUS_INFINITY), (1, INFINITY)):
        best = unbounded
        for end in _ends(context, x, side):
            gap = None if best is unbounded else context.signs(end - best)
            if gap is not None and {-1, 1} <= gap:
                gap = seen_signs(context, end - best)
            best = end if gap is None or gap - {0} == {-side} else best
        chosen.append(best)
    closed = [not is_infinite(end) and 0 in context.signs(x - end) for end in chosen]
    return Segment(x, chosen[0], chosen[1], closed[0], closed[1])


def is_finite_at(context: Context, expression: Term, x: Term, end: Term) -> bool:
    """Whether the expression looks defined with x at this end."""
    if is_infinite(end):
        return False
    there = substitute(expression, {x: end})
    if not is_explicit(there):
        parts = (part for part in there.args if is_explicit(part))
        return all(is_finite_at(context, part, x, end) for part in parts)
    with ctx.workprec(BITS):
        points = samples(context, expression, end)
        return sum(value(there, point).is_finite() for point in points) * 4 >= len(points) * 3


def closing(segment: Segment, side: int) -> Segment:
    return segment._replace(lo_closed=True) if side < 0 else segment._replace(hi_closed=True)
