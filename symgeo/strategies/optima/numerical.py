"""Untrusted values of optima."""

from itertools import pairwise

from flint import arb

from symgeo.kernel.context import Context
from symgeo.kernel.rules.optima import Optimum
from symgeo.strategies.optima.contenders import contenders, leaders, merit_at
from symgeo.strategies.points.numeric import Point, value
from symgeo.terms import Term, call, conjuncts

_NAN = arb.nan()
_REFINEMENTS = 60


def _grid(optimum: Optimum, point: Point) -> list[arb]:
    """Places at all moderate scales, and evenly between the special points."""
    if call("integer", optimum.x) in conjuncts(optimum.constraint):
        return [arb(n) for n in range(-40, 41)]
    special = (value(each.place, point) for each in contenders(optimum) if each.n is None)
    marks = sorted({float(place) for place in special if abs(place) < 1e100})
    inner = [a + (b - a) * step / 8 for a, b in pairwise(marks) for step in range(1, 8)]
    scales = [side * 2 ** (step / 3) for step in range(-15, 22) for side in (1, -1)]
    return [arb(place) for place in sorted({*inner, *scales, *marks})]


def best_found(optimum: Optimum, point: Point) -> tuple[arb, arb] | None:
    """A place and its merit, by a scan and then by narrowing down. The merit is nan if the objective has a gap."""
    grid = _grid(optimum, point)
    scored = [(index, score) for index, x in enumerate(grid) if (score := merit_at(optimum, point, x)) is not None]
    if not scored:
        return None
    if any(score.is_nan() and abs(grid[index]) < 20 for index, score in scored):
        return _NAN, _NAN
    index, best = max(
        (pair for pair in scored if pair[1].is_finite()), key=lambda pair: float(pair[1]), default=(0, _NAN)
    )
    place, step = grid[index], grid[min(index + 1, len(grid) - 1)] - grid[max(index - 1, 0)]
    for _ in range(_REFINEMENTS):
        step /= 2
        for trial in ((place - step).mid(), (place + step).mid()):
            if (score := merit_at(optimum, point, trial)) is not None and score > best:
                place, best = trial, score
    return place, best


def approximate(term: Term, point: Point) -> arb:
    if term.args[1].op != "var":
        return _NAN
    optimum = Optimum.of(Context(), term)
    exact, found = leaders(optimum, point), best_found(optimum, point)
    if found and (not exact or found[1].is_nan() or found[1] > exact[0][1] + 1e-14):
        place, score = found
        return place + arb(0, 1e-6) if optimum.is_place else score * optimum.side + arb(0, 1e-12)
    if not exact or not exact[0][1].is_finite():
        return _NAN
    if not optimum.is_place:
        return exact[0][1] * optimum.side
    places = [value(each.place, point) for each, _ in exact if each.n is None]
    return places[0] if places and all(place.overlaps(places[0]) for place in places) else _NAN
