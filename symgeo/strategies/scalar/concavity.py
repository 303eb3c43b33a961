"""A concave function is at least its smaller value at the two ends, by the mean value theorem used twice.

Where the slope is not negative, it is no smaller anywhere to the left, so the function has risen from the left end.
Elsewhere the same holds from the right end.
"""

from functools import partial

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import logic
from symgeo.kernel.rules.monotone import Segment, monotone
from symgeo.strategies.scalar.steps import applying, having
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import forgetting, in_cases
from symgeo.terms import Term, call, fresh, substitute


class _Concavity:
    """`here` is a name for the point at hand, which stays still while the variable moves."""

    def __init__(self, search: Search, segment: Segment, here: Term, strict: bool, depth: int) -> None:
        self._search, self._segment, self._here, self._strict, self._depth = search, segment, here, strict, depth

    def named(self, goal: Goal) -> Proof:
        places = self._segment.interior._replace(x=self._here).facts
        return having(self._search, goal, places, 0, self._by_slope)

    def _by_slope(self, goal: Goal) -> Proof:
        x = self._segment.x
        rising = call(">=", substitute(derivative(difference(goal.proposition)[0], x), {x: self._here}), 0)
        left, right = (partial(self._from_end, side=side) for side in (-1, 1))
        return in_cases(self._search, goal, rising, if_so=left, if_not=right)

    def _from_end(self, goal: Goal, side: int) -> Proof:
        if side < 0:
            part = self._segment._replace(hi=self._here, hi_closed=True)
            inside = part._replace(lo_closed=False)
        else:
            part = self._segment._replace(lo=self._here, lo_closed=True)
            inside = part._replace(hi_closed=False)

        def by_curvature(slope: Goal) -> Proof:
            arguments = inside, -side, self._strict
            return applying(self._search, monotone, slope, *arguments, conditions=self._plainly, then=self._plainly)

        return applying(
            self._search, monotone, goal, part, side, self._strict, conditions=self._plainly, then=by_curvature
        )

    def _plainly(self, goal: Goal) -> Proof:
        """Most goals are about the whole segment, and are easier without the point."""
        if self._here in goal.proposition.free:
            return self._search.prove(goal, self._depth)

        def without_point(wide: Goal) -> Proof:
            idle = tuple(fact for fact in wide.context.facts if self._here in fact.free)
            return forgetting(self._search, wide, idle, then=self._depth)

        return having(self._search, goal, self._segment.interior.facts, 0, without_point)


def by_concavity(search: Search, goal: Goal, segment: Segment, strict: bool, depth: int) -> Proof:
    """With `strict`, the second derivative is negative, so a strict relation may be an equality at the ends."""
    x = segment.x
    for end in (segment.end(side) for side in (-1, 1) if segment.closed(side)):
        if 0 in goal.context.signs(x - end) and call("!=", x, end) not in goal.context.facts:
            inside = partial(by_concavity, search, segment=segment, strict=strict, depth=depth)
            return in_cases(search, goal, call("==", x, end), if_so=depth, if_not=inside)
    here = fresh("c", goal.proposition, *goal.context.facts)
    concavity = _Concavity(search, segment, here, strict, depth)
    naming = partial(applying, search, logic.introduce, then=concavity.named)
    return having(search, goal, segment.interior.facts, 0, lambda inner: naming(inner, here, x))
