"""The curve u = x + iy of `theory.covariance`, on which Silverstein's equation gives a real sample eigenvalue.

Over each x it has the height at which phi = alpha E tau^2/|u - tau|^2 is 1. Powers of phi are concave, in x between
two atoms and in y^2, so each Newton iteration here climbs to its root from below and cannot overshoot.
"""

from typing import NamedTuple

import numpy as np

from symgeo.numerics.floats import on_floats
from symgeo.numerics.limit_spectrum.atoms import Atoms
from symgeo.theory import covariance

_variance = on_floats(covariance.variance_along)
_eigenvalue = on_floats(covariance.sample_eigenvalue)
_density = on_floats(covariance.sample_density)

_ROUNDING = float(np.finfo(float).eps)
_MOST_STEPS = 200  # a double root, where a gap is about to open, gains only one bit a step


class Points(NamedTuple):
    eigenvalue: np.ndarray
    variance: np.ndarray
    density: np.ndarray
    slope: np.ndarray
    """The derivative of the eigenvalue in x."""
    noise: np.ndarray
    """The relative error that rounding leaves in the density."""


class Curve:
    def __init__(self, values: np.ndarray, weights: np.ndarray, alpha: float) -> None:
        self.atoms, self.alpha = Atoms(values, weights), alpha

    def arches(self) -> tuple[np.ndarray, np.ndarray]:
        """The ascending starts and stops of the ranges of x where y > 0: one for each interval of the support."""
        values = self.atoms.values
        reach = np.sqrt(self.alpha * self.atoms.weights) * values
        # The two neighbours alone keep phi above 1 across most spaces between atoms.
        wide = np.flatnonzero((reach[:-1] ** (2 / 3) + reach[1:] ** (2 / 3)) ** 1.5 < np.diff(values))
        left, right = values[wide], values[wide + 1]
        stops, starts = np.empty(len(wide)), np.empty(len(wide))
        for run, *law in self.atoms.groups(left, right):
            stops[run] = self._foot(left[run] + reach[wide[run]], right[run], *law)
            starts[run] = self._foot(right[run] - reach[wide[run] + 1], left[run], *law)
        gaps = stops < starts
        outside = np.array([values[0] - reach[0], values[-1] + reach[-1]])
        first, last = self._foot(outside, np.array([-np.inf, np.inf]), values, self.atoms.weights)
        return np.append(0 if self.alpha == 1 else first, starts[gaps]), np.append(stops[gaps], last)

    def points(self, x: np.ndarray) -> Points:
        """The curve over ascending x, all inside the arches."""
        result = np.empty((len(Points._fields), len(x)))
        for run, values, weights in self.atoms.groups(x, x):
            result[:, run] = self._points(x[run], values, weights)
        return Points(*result)

    def _foot(self, x: np.ndarray, limit: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Where phi falls to 1 on the real axis, going from each x towards its limit; nan if it never does."""
        direction, active = np.sign(limit - x), np.arange(len(x))
        for _ in range(_MOST_STEPS):
            here = x[active]
            inverse = 1 / (here[:, None] - values)
            excess, _ = self._excess(here, 0, (inverse * inverse) @ _powers(values, weights))
            fall = self.alpha * ((inverse * inverse * inverse) @ (weights * values**2))
            step = (1 + excess) * excess / ((1 + np.sqrt(1 + excess)) * fall)
            lost = (fall * direction[active] <= 0) | ((limit[active] - here - step) * direction[active] <= 0)
            x[active] = np.where(lost, np.nan, here + step)
            active = active[~lost & (step * direction[active] > 4 * _ROUNDING * np.abs(here))]
            if not len(active):
                break
        return x

    def _points(self, x: np.ndarray, values: np.ndarray, weights: np.ndarray) -> Points:
        offsets = x[:, None] - values
        squares, powers = offsets * offsets, _powers(values, weights)
        pull = self.alpha * weights * values**2
        lift = np.maximum((pull - squares).max(axis=1), 0)  # y^2, at first as if there were one atom only
        for _ in range(_MOST_STEPS):
            closeness = squares + lift[:, None]
            np.reciprocal(closeness, out=closeness)
            moments = closeness @ powers
            closeness *= closeness
            steepness = closeness @ pull
            excess, error = self._excess(x, lift, moments)
            higher = np.maximum(lift + excess * (1 + excess) / steepness, 0)
            if (np.abs(higher - lift) * steepness <= 16 * error).all():
                break
            lift = higher
        tilt = (closeness * offsets) @ pull
        y, variance = np.sqrt(higher), _variance(moments[:, 1], self.alpha)
        lift_error = (error + 2 * _ROUNDING * np.abs(x * tilt)) / steepness
        slope = 2 * (lift * steepness + tilt**2 / steepness)
        noise = lift_error / (lift + lift_error)
        return Points(_eigenvalue(x, y, variance), variance, _density(x, y, self.alpha), slope, noise)

    def _excess(self, x: np.ndarray, lift: np.ndarray | float, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """phi - 1 and its rounding error, from the means of 1, tau and tau^2 over |u - tau|^2."""
        zeroth, first, second = moments.T
        # Near u = 0, where the support starts if alpha is near 1, the 1 is cancelled term by term.
        terms = np.array([(self.alpha - 1) * second, 2 * x * first, -(x * x + lift) * zeroth])
        size = np.abs(terms).sum(axis=0)
        return np.where(size < 1, terms.sum(axis=0), self.alpha * second - 1), _ROUNDING * np.minimum(size, 1)


def _powers(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.column_stack([weights, weights * values, weights * values**2])
