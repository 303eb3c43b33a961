"""The Marchenko-Pastur law in float64, for every aspect ratio."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import sympy
from numpy.typing import ArrayLike

from symgeo.numerics.checks import number_between, positive_number, whole_number
from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import MP, MPMATH
from symgeo.numerics.floats import on_floats
from symgeo.numerics.law import Law, chosen_stats, elementwise
from symgeo.numerics.noise_fit import fit_noise
from symgeo.numerics.tails import Tail
from symgeo.theory import marchenko_pastur as law

_edges = compile_formula(lambda alpha: (law.lower_edge(alpha), law.upper_edge(alpha)), MPMATH.arithmetic)
_density = on_floats(law.stable_density)
_stieltjes = on_floats(law.stieltjes)
_stable_stieltjes = on_floats(law.stable_stieltjes)

_EDGE_BITS = 1200  # enough to tell the edges apart for any float alpha
_MOST_ORDER = 200


class MarchenkoPastur(Law):
    """The limiting law of the eigenvalues of X'X/D, for a D by N matrix X of noise of variance `scale`, N/D = alpha.

    It works like a frozen `scipy.stats` law. For alpha > 1 there is an atom of mass 1 - 1/alpha at zero, which every
    method counts except `pdf` and `logpdf`.
    """

    def __init__(self, alpha: float, scale: float = 1.0) -> None:
        self._alpha = alpha = positive_number("alpha", alpha)
        self._scale = scale = number_between("scale", scale, 1e-280, 1e280)
        self._dilution = max(1.0, alpha)  # the bulk has mass 1/dilution
        self._atom = (self._dilution - 1) / self._dilution
        with MPMATH.precision(_EDGE_BITS):
            lower, upper = (scale * edge for edge in _edges(MP.mpf(alpha)))
            self._width = float(upper - lower)
            self._lower = float(MP.mpf(lower, prec=53, rounding="f"))
            self._upper = float(MP.mpf(upper, prec=53, rounding="c"))
            # What rounding took from each edge: a distance from the edge needs it back.
            self._lower_rest, self._upper_rest = float(lower - self._lower), float(upper - self._upper)
            x = MP.sqrt(alpha) / self._dilution
            self._top, self._bottom = (Tail(float(y), float(1 + y), float(1 - y)) for y in (x, -x))

    def __repr__(self) -> str:
        return f"MarchenkoPastur({self._alpha!r}{'' if self._scale == 1 else f', scale={self._scale!r}'})"

    @classmethod
    def fit(cls, eigenvalues: ArrayLike, *, alpha: float | None = None) -> Self:
        """The law of the noise in a sample spectrum. Outliers above the bulk are set aside.

        Give `alpha`, which is N/D, if it is known: only the scale is then estimated.
        """
        return cls(*fit_noise(eigenvalues, alpha, lambda ratio, levels: cls(ratio).ppf(levels)))

    @property
    def alpha(self) -> float:
        return self._alpha

    @property
    def scale(self) -> float:
        return self._scale

    @property
    def edges(self) -> tuple[float, float]:
        """The ends of the bulk, rounded outwards."""
        return self._lower, self._upper

    def support(self) -> tuple[float, float]:
        """The least and greatest values. The least is 0 when there is an atom."""
        return 0.0 if self._atom else self._lower, self._upper

    @elementwise
    def pdf(self, x: np.ndarray) -> np.ndarray:
        below, above = self._distances(x)
        with np.errstate(all="ignore"):
            density = _density(x, self._alpha, below, above) / self._scale
        density[(below <= 0) | (above <= 0)] = 0
        if self._alpha == 1:
            density[x == 0] = np.inf
        return density

    @elementwise
    def cdf(self, x: np.ndarray) -> np.ndarray:
        sine, cosine = self._half_angle(x)
        mass = self._bottom.mass(cosine, sine)
        return np.where(x < 0, 0, (self._dilution - 1 + mass) / self._dilution) if self._atom else mass

    @elementwise
    def sf(self, x: np.ndarray) -> np.ndarray:
        """The mass above x: the kept fraction r for a cutoff at x."""
        return np.where(x < 0, 1, self._top.mass(*self._half_angle(x)) / self._dilution)

    @elementwise
    def ppf(self, q: np.ndarray) -> np.ndarray:
        return self._quantile(q, (q - self._atom) * self._dilution, (1 - q) * self._dilution)

    @elementwise
    def isf(self, q: np.ndarray) -> np.ndarray:
        return self._quantile(q, (1 / self._dilution - q) * self._dilution, q * self._dilution)

    def moment(self, order: int) -> float:
        """The mean of lam^order."""
        return float(self._moment(whole_number("order", order, least=0, most=_MOST_ORDER)))

    def mean(self) -> float:
        return self.moment(1)

    def var(self) -> float:
        return float(self._central_moment(2))

    def std(self) -> float:
        return float(sympy.sqrt(self._central_moment(2).evalf(20)))

    def stats(self, moments: str = "mv") -> Any:
        """Those of the mean, variance, skewness and excess kurtosis whose letters (m, v, s, k) are given."""
        second, third, fourth = map(self._central_moment, (2, 3, 4))
        return chosen_stats(moments, self.mean(), second, third / second / self.std(), fourth / second**2 - 3)

    def stieltjes(self, z: ArrayLike) -> Any:
        """The mean of 1/(lam - z), as a complex number. On the bulk it is the limit from above the real axis."""
        points = np.asarray(z, dtype=complex)
        with np.errstate(all="ignore"):
            root = np.sqrt(points - self._lower - self._lower_rest) * np.sqrt(points - self._upper - self._upper_rest)
            far, points, root = np.isinf(points), points / self._scale, root / self._scale
            cancels = ((1 - self._alpha - points) * root.conj()).real <= 0
            forms = (form(points, self._alpha, root) for form in (_stable_stieltjes, _stieltjes))
            return np.where(far, 0, np.where(cancels, *forms) / self._scale)[()]

    @elementwise
    def tail_inverse(self, cut: np.ndarray) -> np.ndarray:
        """I_-1: the integral of 1/lam over lam > cut."""
        return np.where((cut < 0) & (self._alpha > 1), np.inf, self.tail_integral(np.reciprocal, cut))

    @elementwise
    def tail_log(self, cut: np.ndarray) -> np.ndarray:
        """I_log: the integral of log(lam) over lam > cut."""
        return np.where((cut < 0) & (self._alpha > 1), -np.inf, self.tail_integral(np.log, cut))

    def tail_integral(self, g: Callable[[np.ndarray], np.ndarray], cut: ArrayLike) -> Any:
        """The integral of g over the bulk above `cut`, with no atom. g takes arrays, and is smooth for lam > 0."""
        cuts = np.asarray(cut, dtype=float)
        integral = self._top.integral(g, *self._half_angle(cuts.ravel()), self.edges)
        return (integral / self._dilution).reshape(cuts.shape)[()]

    def _distances(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return x - self._lower - self._lower_rest, self._upper - x + self._upper_rest

    def _half_angle(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sine and cosine of half the angle from the upper edge."""
        cosine, sine = (np.sqrt(np.clip(distance, 0, self._width) / self._width) for distance in self._distances(x))
        return sine, cosine

    def _quantile(self, q: np.ndarray, below: np.ndarray, above: np.ndarray) -> np.ndarray:
        """The points with these shares of the bulk below and above them, each found from the nearer edge."""
        valid = (q >= 0) & (q <= 1)
        upper = valid & (above <= below)
        lower = valid & ~upper & (below > 0)
        result = np.where(valid, self.support()[0], np.nan)
        result[upper] = self._upper - (self._width * self._top.distance(above[upper]) - self._upper_rest)
        result[lower] = self._lower + (self._width * self._bottom.distance(below[lower]) + self._lower_rest)
        result[above == 0] = self._upper
        return result

    def _moment(self, order: int) -> sympy.Rational:
        if not order:
            return sympy.S.One
        return law.moment(order, sympy.Rational(self._alpha)) * sympy.Rational(self._scale) ** order

    def _central_moment(self, order: int) -> sympy.Rational:
        mean = self._moment(1)
        return sum(sympy.binomial(order, k) * (-mean) ** (order - k) * self._moment(k) for k in range(order + 1))
