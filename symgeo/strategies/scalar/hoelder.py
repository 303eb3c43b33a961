"""What a sum of roots loses by Hölder's inequality, with weights that are found by trial.

The roots are to add up to at least 1, or to at most 1. Each loss is written so that it is evidently not negative.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, islice, product
from math import gcd
from random import Random

import numpy as np
from flint import ctx

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.strategies.points.numeric import Point, value
from symgeo.strategies.points.sampling import BITS, chart_of
from symgeo.strategies.scalar.shapes import is_root
from symgeo.terms import ONE, Term, add, mul, substitute, subterms, variables

_SPREADS, _POINTS_OF_EACH = (0.2, 0.7, 2.0, 5.0), 40
_COEFFICIENTS = {2: range(6), 3: range(6), 4: range(3)}
_MOST_WEIGHTINGS = 2
_TOLERANCE = 1e-9


def _tangent_loss(size: Term, share: Term, order: int, side: int) -> Term:
    """How far the size is from a bound on it that is rational in `size**order`, and is exact where it is `share`."""
    count = order if side > 0 else order - 1
    weights = range(count, 0, -1) if side > 0 else range(1, order)
    cofactor = add(*(mul(weight, *[size] * (count - 1 - j), *[share] * j) for j, weight in enumerate(weights)))
    return (size - share) ** 2 * cofactor / (order * (size if side > 0 else share) ** count)


class _Trials:
    """Points of the domain, both near its centre and far from it."""

    def __init__(self, context: Context, names: list[Term]) -> None:
        chart, random = chart_of(context, tuple(x for x in names if x not in context.free)), Random(0)
        draws = ([random.gauss(0, spread) for _ in chart.axes] for spread in _SPREADS for _ in range(_POINTS_OF_EACH))
        with ctx.workprec(BITS):
            self.points: list[Point] = list(filter(None, map(chart.point, draws)))

    def values(self, term: Term) -> np.ndarray:
        with ctx.workprec(BITS):
            return np.array([float(value(term, point)) for point in self.points])


def _rotations(context: Context, sizes: list[Term], names: list[Term]) -> list[dict[Term, Term]] | None:
    """For each size, the cyclic shift of the variables that makes it from the first."""
    shifts = [dict(zip(names, names[step:] + names[:step], strict=True)) for step in range(len(names))]
    found = [next((s for s in shifts if context.equal(substitute(sizes[0], s), size)), None) for size in sizes]
    return None if None in found else list(filter(None, found))


def _multipliers(context: Context, power: Term, shift: dict[Term, Term]) -> list[Term]:
    """Products of up to two of the factors that tell this summand from the others."""
    factors = [f for f, _ in factorised(context.known, power)[1] if not context.equal(f, substitute(f, shift))]
    positive = [f for f in factors if context.signs(f) <= {0, 1} and not any(map(is_root, subterms(f)))][:4]
    return [mul(*chosen) for count in range(3) for chosen in combinations_with_replacement(positive, count)]


def _weightings(context: Context, sizes: list[Term], order: int, side: int) -> Iterator[list[Term]]:
    """Weights of low degree first: a multiplier, perhaps times a linear form, shifted along with the summands."""
    names = variables(*sizes)
    shifts = _rotations(context, sizes, names) if len(names) == len(sizes) in _COEFFICIENTS else None
    if not shifts or not (trials := _Trials(context, names)).points:
        return
    multipliers = _multipliers(context, sizes[0] ** order, shifts[1])
    forms = [row for row in product(_COEFFICIENTS[len(names)], repeat=len(names)) if gcd(*row) == 1]
    forms = sorted(forms, key=sum) if all(context.signs(x) <= {0, 1} for x in names) else []
    roots = np.array([trials.values(size) for size in sizes])
    columns = {x: trials.values(x) for x in names}
    coordinates = np.array([[columns[shift[x]] for shift in shifts] for x in names])
    plain = {term: np.array([trials.values(substitute(term, shift)) for shift in shifts]) for term in multipliers}
    for form, multiplier in [*product([None], multipliers), *((f, m) for m in multipliers for f in forms)]:
        weights = plain[multiplier] * (1 if form is None else np.tensordot(form, coordinates, 1))
        with np.errstate(all="ignore"):
            shares = weights / weights.sum(axis=0)
            is_enough = ((shares * (roots / shares) ** (-side * order)).sum(axis=0) <= 1 + _TOLERANCE).all()
        if is_enough:
            linear = ONE if form is None else add(*(count * x for count, x in zip(form, names, strict=True) if count))
            yield [substitute(multiplier * linear, shift) for shift in shifts]


def weighted_losses(context: Context, sizes: list[Term], order: int, side: int) -> Iterator[Term]:
    """Each root is bounded by its tangent at a share of the total. The shares add up to 1."""
    for weights in islice(_weightings(context, sizes, order, side), _MOST_WEIGHTINGS):
        shares = [weight / add(*weights) for weight in weights]
        yield add(*(_tangent_loss(size, share, order, side) for size, share in zip(sizes, shares, strict=True)))
