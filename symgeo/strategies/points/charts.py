"""Coordinates on a domain: each list of real numbers names a point, and large ones reach extreme scales."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import NamedTuple

from flint import arb

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import collected, difference
from symgeo.strategies.points.numeric import Point, is_condition, is_explicit, sign_of, truth, value
from symgeo.strategies.scalar.solving import solutions
from symgeo.terms import RELATIONS, ZERO, Term, substitute, subterms, variables


class Bound(NamedTuple):
    """`slope * (x - end) R 0`."""

    end: Term
    slope: Term
    relation: str


@lru_cache(maxsize=20_000)
def linear_bound(fact: Term, x: Term) -> Bound | None:
    if fact.op not in RELATIONS or x not in fact.free:
        return None
    expression, relation = difference(fact)
    with suppress(Rejected):
        slope = collected(derivative(expression, x))
        rest = collected(substitute(expression, {x: ZERO}))
        if x not in slope.free and slope is not ZERO:
            return Bound(collected(-rest / slope), slope, relation)
    return None


class Axis(NamedTuple):
    """How one variable is placed once the earlier ones are: at one of its `pins` if it has any, else within bounds."""

    x: Term
    whole: bool
    bounds: tuple[Bound, ...]
    pins: tuple[Term, ...]


class Chart:
    def __init__(self, context: Context, extra: Iterable[Term] = ()) -> None:
        self.context = context
        self.relations = [fact for fact in context.facts if fact.op in RELATIONS]
        self.explicit = [fact for fact in self.relations if is_explicit(fact)]
        others = (fact for fact in context.facts if fact not in self.explicit and fact.op != "integer")
        self.compound = [fact for fact in others if is_condition(fact) and _is_pointwise(fact)]
        self._wholes = [fact.args[0] for fact in context.facts if fact.op == "integer" and is_explicit(fact.args[0])]
        self.axes = self._ordered(variables(*context.facts, *extra))
        self._box = context.known.enclosures()

    def _ordered(self, names: list[Term]) -> list[Axis]:
        facts, axes = list(self.explicit), list[Axis]()

        def awkwardness(x: Term) -> tuple[int, int]:
            own = [fact for fact in facts if x in fact.free]
            unsolved = sum(10 if fact.op == "==" else 1 for fact in own if not linear_bound(fact, x))
            return unsolved + 5 * (x in self._wholes and any(fact.op == "==" for fact in own)), len(own)

        while names:
            x = min(reversed(names), key=awkwardness)
            own = [fact for fact in facts if x in fact.free]
            bounds = [bound for fact in own if fact.op[0] in "<>" and (bound := linear_bound(fact, x))]
            pins = [root for fact in own if fact.op == "==" for root in solutions(Context(), difference(fact)[0], x)]
            axes.insert(0, Axis(x, x in self._wholes, tuple(bounds), tuple(pins)))
            names, facts = [name for name in names if name is not x], [fact for fact in facts if fact not in own]
        return axes

    def ends(self, axis: Axis, point: Point) -> Iterator[tuple[int, Term, arb]]:
        """Each bound that applies at this partial point: its side, its formula and its value."""
        for bound in axis.bounds:
            side, end = sign_of(value(bound.slope, point)), value(bound.end, point)
            if side and end.is_finite():
                yield -side, bound.end, end

    def _span(self, axis: Axis, point: Point) -> tuple[arb, arb]:
        outer = self._box(axis.x)
        lo, hi = outer.lo, outer.hi
        for side, _, end in self.ends(axis, point):
            lo, hi = (end if side < 0 and not end < lo else lo), (end if side > 0 and not end > hi else hi)
        return lo, hi

    def place(self, axis: Axis, point: Point, coordinate: float) -> arb:
        """An infinite coordinate is the end itself."""
        if axis.pins:
            roots = [root for root in (value(pin, point) for pin in axis.pins) if root.is_finite()]
            return (
                roots[int(abs(min(coordinate, 1e6) * 97) % len(roots)) if coordinate > -inf else 0]
                if roots
                else arb.nan()
            )
        lo, hi = self._span(axis, point)
        if axis.whole:
            lo, hi = (
                (lo.mid() - 1e-20).ceil() if lo.is_finite() else lo,
                (hi.mid() + 1e-20).floor() if hi.is_finite() else hi,
            )
        if abs(coordinate) == inf:
            end = lo if coordinate < 0 else hi
            return end if end.is_finite() else lo if lo.is_finite() else hi if hi.is_finite() else arb(0)
        growth = arb(coordinate).exp()
        if lo.is_finite() and hi.is_finite():
            placed = lo + (hi - lo) * growth / (1 + growth)
        elif lo.is_finite() or hi.is_finite():
            placed = lo + growth if lo.is_finite() else hi - 1 / growth
        else:
            placed = (growth - 1 / growth) / 2
        return (placed.mid() + 0.5).mid().floor() if axis.whole else placed.mid()

    def point(self, coordinates: Sequence[float]) -> dict[Term, arb] | None:
        """None if the point is outside the domain."""
        point: dict[Term, arb] = {}
        for axis, coordinate in zip(self.axes, coordinates, strict=True):
            point[axis.x] = self.place(axis, point, coordinate)
            if not point[axis.x].is_finite():
                return None
        return point if self.contains(point) else None

    def satisfies(self, point: Point, facts: Iterable[Term]) -> bool:
        return all(truth(fact, point) for fact in facts)

    def contains(self, point: Point) -> bool:
        wholes = (value(whole, point) for whole in self._wholes)
        holds = self.satisfies(point, self.explicit) and self.satisfies(point, self.compound)
        return holds and all(whole.is_finite() and whole.contains_integer() for whole in wholes)


def _is_pointwise(fact: Term) -> bool:
    """Whether it is about numbers alone, and quick to evaluate."""
    return all(symbol.op == "var" for symbol in fact.free) and not any(
        node.operator.binds for node in subterms(fact, bound=True)
    )
