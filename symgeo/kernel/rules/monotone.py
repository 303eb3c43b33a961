"""Rules that carry a relation along one variable, from a point or a limit where it is known."""

from collections.abc import Iterator
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, rule, valid
from symgeo.kernel.linear import difference
from symgeo.kernel.regularity import continuity, smoothness
from symgeo.terms import INFINITY, MINUS_INFINITY, Term, call, conjunction, is_infinite, substitute, subterms


class Segment(NamedTuple):
    """The values of a variable between two ends, which may be infinite and may depend on the other variables."""

    x: Term
    lo: Term
    hi: Term
    lo_closed: bool = False
    hi_closed: bool = False

    @property
    def interior(self) -> "Segment":
        return self._replace(lo_closed=False, hi_closed=False)

    @property
    def facts(self) -> list[Term]:
        require(self.x.op == "var" and self.x not in self.lo.free | self.hi.free, "an end depends on the variable")
        require(self.lo is not INFINITY and self.hi is not MINUS_INFINITY, "an end is on the wrong side")
        ends = [(self.lo, ">=" if self.lo_closed else ">"), (self.hi, "<=" if self.hi_closed else "<")]
        return [call(relation, self.x, end) for end, relation in ends if not is_infinite(end)]

    def closed(self, side: int) -> bool:
        return (
            (self.lo_closed and not is_infinite(self.lo)) if side < 0 else (self.hi_closed and not is_infinite(self.hi))
        )

    def end(self, side: int) -> Term:
        return self.lo if side < 0 else self.hi

    def over(self, context: Context) -> Context:
        """The context in which the variable ranges over this segment and obeys nothing else."""
        return context.without(self.x).given(*self.facts)


def _regular(goal: Goal, expression: Term, segment: Segment) -> Iterator[Goal]:
    """The point lies on the segment, where the expression is continuous, and smooth between the ends."""
    require(all(node.op != "diff" for node in subterms(expression, bound=True)), "write derivatives out first")
    yield from (goal.then(valid(fact)) for fact in segment.facts)
    inside, whole = segment.interior.over(goal.context), segment.over(goal.context)
    yield from (Goal(inside, condition) for condition in smoothness(expression, segment.x, known_defined=True))
    if segment.closed(-1) or segment.closed(1):
        yield from (Goal(whole, condition) for condition in continuity(expression, segment.x, known_defined=True))


def _at_end(goal: Goal, expression: Term, relation: str, segment: Segment, side: int) -> Goal:
    """The relation at a closed end, or for the limit at an open one."""
    end = segment.end(side)
    if segment.closed(side):
        return goal.then(call(relation, substitute(expression, {segment.x: end}), 0))
    return goal.then(valid(call(relation, call("limit", expression, segment.x, end, data=-side), 0)))


@rule("the sign of a derivative")
def monotone(goal: Goal, segment: Segment, side: int, strict_slope: bool) -> Iterator[Goal]:
    """The mean value theorem: the relation holds at one end (side -1 or 1), and the difference grows away from it.

    For an equation the derivative is zero. With `strict_slope`, a strict relation may be an equality at the end.
    """
    expression, relation = difference(goal.proposition)
    require(relation != "!=" and side in (-1, 1), "not an equation or an inequality")
    require(relation == ">" or not strict_slope, "the relation is not strict")
    yield _at_end(goal, expression, ">=" if strict_slope else relation, segment, side)
    if strict_slope and segment.closed(side):
        yield goal.then(call("!=", segment.x, segment.end(side)))
    yield from _regular(goal, expression, segment)
    slope = -side * derivative(expression, segment.x)
    kind = "==" if relation == "==" else ">" if strict_slope else ">="
    yield Goal(segment.interior.over(goal.context), call(kind, slope, 0))


@rule("a recurrence and a limit")
def descend(goal: Goal, segment: Segment) -> Iterator[Goal]:
    """If the difference falls from x to x + 1 all along a ray, it is at least its limit at infinity."""
    expression, relation = difference(goal.proposition)
    require(relation != "!=" and segment.hi is INFINITY, "not an equation or an inequality on a ray")
    x = segment.x
    yield _at_end(goal, expression, ">=" if relation == ">" else relation, segment, 1)
    yield goal.then(valid(conjunction(segment.facts)))
    yield Goal(segment.over(goal.context), valid(call(relation, expression, substitute(expression, {x: x + 1}))))
