"""The limiting sample spectrum of any true covariance, and the error of epsilon-PCA on it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from symgeo.errors import InputError
from symgeo.numerics.checks import kept_fractions, number_between, positive_number, real_vector, whole_number
from symgeo.numerics.epsilon_pca import Optimum, Phase
from symgeo.numerics.floats import excess, on_floats
from symgeo.numerics.law import Law, elementwise
from symgeo.numerics.limit_spectrum.curve import Curve
from symgeo.numerics.limit_spectrum.panels import Place, Series, bisect, totals, trace
from symgeo.theory import epsilon_pca as pca

_keep_change = on_floats(pca.keep_change)

_MOST_VALUES = 100_000
_MOST_DIMENSIONS = 10**6
_WIDEST_SPREAD = 1e15
_LEAST_SHARE = 1e-20  # of alpha times a weight, whose square root is the relative width of an outlier's interval
_SAME_MASS = 1e-12
_SAMPLES = 49  # places in each panel at which the optimum is sought


class LimitSpectrum(Law):
    """The law of the sample eigenvalues as N and D grow with N/D = alpha, for the true eigenvalues `spectrum`.

    `weights` are their shares, equal by default. It works like a frozen `scipy.stats` law. For alpha > 1 there is an
    atom of mass 1 - 1/alpha at zero, which every method counts except `pdf` and `logpdf`.
    """

    def __init__(self, spectrum: ArrayLike, alpha: float, *, weights: ArrayLike | None = None) -> None:
        self._alpha = alpha = number_between("alpha", alpha, 1e-15, 1e15)
        values, shares = _read_truth(spectrum, weights, alpha)
        self._unit = float(values[-1])  # all that is stored is in this unit
        self._values, self._shares = values / self._unit, shares
        self._atom = max(0.0, (alpha - 1) / alpha)
        curve = Curve(self._values, shares, alpha)
        starts, stops = curve.arches()
        panels = trace(curve, starts, stops)
        self._first = np.flatnonzero(np.diff(panels.arch, prepend=-1))
        self._last = np.append(self._first[1:], len(panels.arch)) - 1

        # Each interval holds exactly the share of the true eigenvalues under its arch (Bai and Silverstein).
        exact = np.add.reduceat(shares, np.searchsorted(self._values, starts))
        if alpha > 1:
            exact[0] = 1 / alpha - exact[1:].sum()
        mass = panels.mass * (exact / np.add.reduceat(totals(panels.mass), self._first))[panels.arch]

        self._eigenvalue, self._variance = Series.through(panels.eigenvalue), Series.through(panels.variance)
        self._density, self._mass_above = Series.through(panels.density), Series.integral_above(mass)
        self._kept_cost = Series.integral_above(
            mass * (panels.variance / panels.eigenvalue + np.log(panels.eigenvalue))
        )
        self._variance_below = Series.integral_below(mass * panels.variance)
        self._null_variance = _null_variance(self._values, shares, alpha) if alpha > 1 else 0.0

    def __repr__(self) -> str:
        return f"<LimitSpectrum of {len(self._values):,} true value(s) at alpha = {self._alpha!r}>"

    @property
    def alpha(self) -> float:
        return self._alpha

    @property
    def intervals(self) -> np.ndarray:
        """The edges of the bulk: one ascending row for each of its intervals."""
        edges = self._unit * np.column_stack([self._eigenvalue.starts[self._first], self._eigenvalue.stops[self._last]])
        if self._alpha == 1:
            edges[0, 0] = 0
        return edges

    def support(self) -> tuple[float, float]:
        """The least and greatest values. The least is 0 when there is an atom."""
        return 0.0 if self._atom else float(self.intervals[0, 0]), float(self.intervals[-1, 1])

    @elementwise
    def pdf(self, x: np.ndarray) -> np.ndarray:
        place, inside = self._at_eigenvalue(x)
        return np.where(inside, np.maximum(self._density(place), 0) / self._unit, 0)

    @elementwise
    def sf(self, x: np.ndarray) -> np.ndarray:
        """The mass above x: the kept fraction for a cutoff at x."""
        above = np.clip(self._mass_above(self._at_eigenvalue(x)[0]), 0, 1)
        return np.select([x < 0, x <= self.intervals[0, 0], x >= self.support()[1]], [1, 1 - self._atom, 0], above)

    def cdf(self, x: ArrayLike) -> Any:
        return 1 - self.sf(x)

    @elementwise
    def isf(self, q: np.ndarray) -> np.ndarray:
        bulk = self._unit * np.maximum(self._eigenvalue(self._at_mass(q)), 0)
        return np.select([(q < 0) | (q > 1), self._reaches_zero(q)], [np.nan, 0], bulk)

    def ppf(self, q: ArrayLike) -> Any:
        return self.isf(1 - np.asarray(q, dtype=float))

    @elementwise
    def variance_along(self, x: np.ndarray) -> np.ndarray:
        """The true variance along the sample eigenvectors of eigenvalue x; nan where there are none."""
        place, inside = self._at_eigenvalue(x)
        null = (x == 0) & (self._alpha > 1)
        return self._unit * np.select([null, inside], [self._null_variance, self._variance(place)], np.nan)

    def rank_means(self, dim: int) -> tuple[np.ndarray, np.ndarray]:
        """The sample eigenvalues of `dim` dimensions, descending, and the true variances along their eigenvectors.

        Each eigenvalue is the middle quantile of its share 1/dim of the law, and each variance the mean over it.
        """
        bounds = np.arange(whole_number("dim", dim, most=_MOST_DIMENSIONS) + 1) / dim
        null = np.minimum(1 - bounds, self._atom) * self._null_variance
        below = self._variance_below(self._at_mass(bounds)) + null
        return self.isf((bounds[:-1] + bounds[1:]) / 2), -self._unit * dim * np.diff(below)

    def error(self, epsilon: float, kept: ArrayLike) -> Any:
        """The KL divergence of epsilon-PCA from the truth, in nats per dimension, for each kept fraction.

        It is infinite for kept > 1/alpha, where the model keeps a zero eigenvalue, and at alpha = kept = 1.
        """
        shares = kept_fractions(kept)
        flat = shares.ravel()
        errors = self._error(self._floor(epsilon), self._at_mass(flat), flat)
        return np.where(self._reaches_zero(flat), np.inf, errors).reshape(shares.shape)[()]

    def optimum(self, epsilon: float) -> Optimum:
        """The globally best model at this floor. In the phase `gap` it keeps whole intervals of the support."""
        floor = self._floor(epsilon)
        turns = self._local_minima(floor)
        # First the top, which keeps nothing; then the lower edge of each interval; then the minima inside them.
        panel = np.concatenate([self._last[-1:], self._first, turns.panel])
        place = Place(panel, np.concatenate([[1], np.full(len(self._first), -1), turns.coordinate]))
        kept = np.append(0, self._mass_above(place)[1:])
        errors = np.where(self._reaches_zero(kept), np.inf, self._error(floor, place, kept))
        best = int(np.argmin(errors))
        if best == 0:
            return Optimum("collapse", 0.0, math.inf, float(errors[0]))
        phase: Phase = "retain-all" if best == 1 else "gap" if best <= len(self._first) else "interior"
        share = 1 - self._atom if best == 1 else float(kept[best])
        return Optimum(phase, share, self._unit * float(self._eigenvalue(place)[best]), float(errors[best]))

    def _floor(self, epsilon: float) -> float:
        """The floor in the stored unit."""
        ratio = positive_number("epsilon", epsilon) / self._unit
        return number_between("epsilon over the top eigenvalue", ratio, 1e-200, 1e200)

    def _error(self, floor: float, place: Place, kept: np.ndarray) -> np.ndarray:
        # The rounding error of an empty sum would be magnified by a tiny floor.
        dropped = np.where(kept > 1 - self._atom - _SAME_MASS, 0, self._variance_below(place))
        dropped += self._atom * self._null_variance
        model = self._kept_cost(place) + dropped / floor + (1 - kept) * math.log(floor)
        errors = np.maximum(model - 1 - self._shares @ np.log(self._values), 0) / 2
        return np.where(kept == 0, self._shares @ excess(floor / self._values) / 2, errors)

    def _local_minima(self, floor: float) -> Place:
        """The places inside the intervals above which keeping a direction pays, and below which it does not."""

        def pays(place: Place) -> np.ndarray:
            return _keep_change(np.maximum(self._eigenvalue(place), 1e-100), self._variance(place), floor) < 0

        panels, grid = np.arange(self._last[-1] + 1), np.linspace(-1, 1, _SAMPLES)
        paying = pays(Place(panels[:, None], grid[None, :]))
        # Two panels share a place, where rounding must not hide a change of sign.
        joined = np.setdiff1d(panels, self._last)
        paying[joined, -1] = paying[joined + 1, 0]
        panel, cell = np.nonzero(~paying[:, :-1] & paying[:, 1:])
        found = bisect(lambda coordinate: pays(Place(panel, coordinate)), grid[cell], grid[1] - grid[0])
        # The floor is always stationary, and may lie closer to another root than the grid can tell.
        at_floor, inside = self._at_eigenvalue(np.array([floor * self._unit]))
        return Place(np.append(panel, at_floor.panel[inside]), np.append(found, at_floor.coordinate[inside]))

    def _at_eigenvalue(self, x: np.ndarray) -> tuple[Place, np.ndarray]:
        """The first place at or above each eigenvalue, and whether the eigenvalue is in the bulk."""
        panel = np.minimum(np.searchsorted(self._eigenvalue.stops, x / self._unit), self._last[-1])
        lower, upper = self.intervals[np.searchsorted(self._last, panel)].T
        return self._eigenvalue.reaching(x / self._unit, panel), (lower <= x) & (x <= upper)

    def _at_mass(self, above: np.ndarray) -> Place:
        """The place with each mass above it. A mass that ends in a gap gives the edge below the gap."""
        tops = self._mass_above.stops
        panel = np.minimum(np.searchsorted(-tops, -above * (1 + _SAME_MASS)), self._last[-1])
        coordinate = self._mass_above.reaching(above, panel).coordinate
        # At an edge the mass is so flat that its rounding error would move the place visibly.
        coordinate[above <= tops[panel] * (1 + _SAME_MASS)] = 1
        coordinate[above <= 0] = 1
        coordinate[above >= 1 - self._atom] = -1
        return Place(panel, coordinate)

    def _reaches_zero(self, kept: np.ndarray) -> np.ndarray:
        # D/N times N/D can round to just over 1.
        return kept > 1 - 1e-14 if self._alpha == 1 else kept * self._alpha > 1 + _SAME_MASS


def _read_truth(spectrum: ArrayLike, weights: ArrayLike | None, alpha: float) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, ascending, and their shares."""
    values = _positive_vector("spectrum", spectrum)
    given = np.ones(len(values)) if weights is None else _positive_vector("weights", weights)
    if len(given) != len(values):
        raise InputError(f"there are {len(given)} weights for {len(values)} values")
    distinct, which = np.unique(values, return_inverse=True)
    if len(distinct) > _MOST_VALUES:
        raise InputError(f"a spectrum has at most {_MOST_VALUES:,} distinct values, not {len(distinct):,}")
    if distinct[-1] / _WIDEST_SPREAD > distinct[0]:
        raise InputError(f"the true eigenvalues must lie within a factor of {_WIDEST_SPREAD:g} of one another")
    merged = np.bincount(which, given / given.max())
    shares = merged / merged.sum()
    if alpha * shares.min() < _LEAST_SHARE:
        raise InputError(f"alpha times the share of each true eigenvalue must be at least {_LEAST_SHARE:g}")
    return distinct, shares


def _positive_vector(name: str, values: ArrayLike) -> np.ndarray:
    vector = real_vector(name, values)
    if vector.min() <= 0:
        raise InputError(f"{name} must be positive, but entry {vector.argmin()} is {vector.min():g}")
    return vector


def _null_variance(values: np.ndarray, shares: np.ndarray, alpha: float) -> float:
    """The mean true variance in the null space of the sample, which is 1/((alpha - 1) v(0))."""

    def balance(log_variance: float) -> float:
        variance = math.exp(log_variance)
        return shares @ ((values - variance) / (values + (alpha - 1) * variance))

    return math.exp(brentq(balance, math.log(values[0] / 2), math.log(2 * values[-1]), xtol=1e-15))
