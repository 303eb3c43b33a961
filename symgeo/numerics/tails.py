"""Mass and integrals near one edge of the Marchenko-Pastur bulk, in float64.

A point of the bulk is held as the sine and cosine of half its angle from an edge. Their squares are its distances from
the two edges, as fractions of the width, so neither edge loses digits.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from sympy import Function

from symgeo.errors import InputError
from symgeo.numerics.floats import on_floats
from symgeo.theory import marchenko_pastur as law

_mass = on_floats(
    lambda sine, cosine, t, x, plus, minus: law.stable_tail_mass(
        sine, cosine, t, x, plus, minus, Function("sine_gap"), Function("atan_gap")
    )
)
_eigenvalue = on_floats(law.stable_eigenvalue)
_angle_density = on_floats(law.stable_angle_density)

# Values of v = log tan(t/2). The log of the mass is smooth in v, and a straight line below -45.
_TABLE = np.concatenate([np.arange(-350, -45, 5), np.arange(-45, 2, 1 / 64)])
_NEWTON_STEPS = 2
_LEAST_MASS = 1e-150

# In v every integrand's singularities lie pi/2 off the axis, so twelve points on panels of width 1 give all digits.
_PANELS = np.arange(-60.0, 355.0)
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


class Tail:
    """The bulk, scaled to mass 1, seen from its upper edge (x > 0) or its lower edge (x < 0).

    |x| is the square root of min(alpha, 1/alpha); `plus` and `minus` are 1 + x and 1 - x, each correctly rounded.
    """

    def __init__(self, x: float, plus: float, minus: float) -> None:
        self._shape = x, plus, minus

    def mass(self, sine: np.ndarray, cosine: np.ndarray) -> np.ndarray:
        """The mass between the edge and each point."""
        with np.errstate(all="ignore"):
            mass = _mass(sine, cosine, 2 * np.arctan2(sine, cosine), *self._shape)
        mass[sine == 0] = 0
        mass[cosine == 0] = 1
        return np.minimum(mass, 1, out=mass)

    def distance(self, mass: np.ndarray) -> np.ndarray:
        """How far from the edge, as a fraction of the width, each mass of at most 1/2 ends."""
        target = np.maximum(mass, _LEAST_MASS)
        tangent = np.exp(np.interp(np.log(target), *self._table))
        for _ in range(_NEWTON_STEPS):
            sine, cosine = _half_angle(tangent)
            reached = self.mass(sine, cosine)
            tangent *= np.exp(np.log(target / reached) * reached / self._weight(sine, cosine))
        return np.where(mass < _LEAST_MASS, 0, _half_angle(tangent)[0] ** 2)

    def integral(
        self, g: Callable[[np.ndarray], np.ndarray], sine: np.ndarray, cosine: np.ndarray, edges: tuple[float, float]
    ) -> np.ndarray:
        """The integral of g over the mass between the edge and each point. `edges` are the far and the near one."""

        def between(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
            total, half = np.zeros_like(start), (stop - start) / 2
            for node, weight in zip(_NODES, _WEIGHTS, strict=True):
                point = _half_angle(np.exp(start + half * (1 + node)))
                total += weight * self._weight(*point) * g(_eigenvalue(*point, *edges))
            return total * half

        with np.errstate(divide="ignore"):
            stop = np.clip(np.log(sine / cosine), _PANELS[0], _PANELS[-1])
        # Next to an edge at zero g may overflow, in panels that only a cut at zero needs.
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            parts = between(_PANELS[:-1], _PANELS[1:])
            whole = np.concatenate([[0], np.cumsum(parts)])
            panel = np.clip(np.searchsorted(_PANELS, stop, side="right") - 1, 0, None)
            integrals = whole[panel] + between(_PANELS[panel], stop)
        if edges[0] == 0 and (cosine == 0).any():
            integrals[cosine == 0] = _down_to_zero(parts)
        return integrals

    def _weight(self, sine: np.ndarray, cosine: np.ndarray) -> np.ndarray:
        """The density of v, for which dt/dv = sin(t)."""
        _, plus, minus = self._shape
        return _angle_density(sine, cosine, _eigenvalue(sine, cosine, minus**2, plus**2)) * 2 * sine * cosine

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray]:
        mass = self.mass(*_half_angle(np.exp(_TABLE)))
        usable = mass > 1e-300
        return np.log(mass[usable]), _TABLE[usable]


def _down_to_zero(parts: np.ndarray) -> float:
    """The sum of all the panels and of those beyond, over each of which the eigenvalue falls by a factor of e^2.

    A power of the eigenvalue gives a geometric series, which may diverge. Anything slower cannot be told from here.
    """
    overflow = np.flatnonzero(~np.isfinite(parts))
    known = parts[: overflow[0]] if len(overflow) else parts
    if len(known) < 3 or np.isnan(parts[overflow[:1]]).any():
        return float(parts.sum())
    total, (first, second, last) = float(known.sum()), known[-3:]
    if abs(last) <= 1e-17 * np.abs(known).max():
        return total
    ratio = last / second
    if min(ratio, second / first) > 1 - 1e-12:
        return float(np.copysign(np.inf, last))
    if not (0 < ratio < 1 and abs(ratio - second / first) < 1e-12):
        raise InputError("the integral converges too slowly at 0 to be computed, if it converges at all")
    return total + float(last * ratio / (1 - ratio))


def _half_angle(tangent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cosine = 1 / np.sqrt(1 + tangent * tangent)
    return tangent * cosine, cosine
