"""The curve as Chebyshev series on panels, split until each is resolved. Later questions never solve it again.

Each arch is traced by an angle, as x = start + (stop - start) sin^2(angle/2), which makes its ends smooth. A *place*
is a panel's index and a coordinate from -1 to 1 within it. Places and eigenvalues ascend together.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from symgeo.numerics.limit_spectrum.curve import Curve

_NODES = chebyshev.chebpts1(24)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))
_TOLERANCE = 2e-9
_MOST_SPLITS = 48
_MOST_PANELS_A_VALUE = 32


class Place(NamedTuple):
    panel: np.ndarray
    coordinate: np.ndarray


class Panels(NamedTuple):
    """Values at the nodes, one column a panel."""

    arch: np.ndarray
    eigenvalue: np.ndarray
    variance: np.ndarray
    density: np.ndarray
    mass: np.ndarray
    """The derivative of the distribution function in the coordinate."""


def trace(curve: Curve, starts: np.ndarray, stops: np.ndarray) -> Panels:
    arch, begin = np.arange(len(starts)), np.zeros(len(starts))
    done, beginnings = [], []
    for splits in range(_MOST_SPLITS + 1):
        half = np.pi / 2 ** (splits + 1)
        angle, span = begin + half * (1 + _NODES[:, None]), (stops - starts)[arch]
        x = starts[arch] + span * np.sin(angle / 2) ** 2
        eigenvalue, variance, density, slope, noise = (
            field.reshape(x.T.shape).T for field in curve.points(x.T.ravel())
        )
        mass = density * slope * span * np.sin(angle) * half / 2
        resolved = _resolved(np.array([mass, mass * variance, mass * variance / eigenvalue]), noise)
        resolved |= splits == _MOST_SPLITS
        done.append([field[..., resolved] for field in (arch, eigenvalue, variance, density, mass)])
        beginnings.append(begin[resolved])
        arch, begin = np.repeat(arch[~resolved], 2), np.add.outer(begin[~resolved], [0, half]).ravel()
        if not len(arch):
            break
        if len(arch) > _MOST_PANELS_A_VALUE * len(curve.atoms.values):
            raise ArithmeticError("rounding errors keep the limiting spectrum from being resolved")
    fields = [np.concatenate(parts, axis=-1) for parts in zip(*done, strict=True)]
    order = np.lexsort((np.concatenate(beginnings), fields[0]))
    return Panels(*(field[..., order] for field in fields))


def _resolved(integrands: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """By panel: whether the last terms of every series are negligible, or no larger than rounding makes them."""
    tails = np.abs(_TO_SERIES[-3:] @ integrands).max(axis=1)
    return (tails <= (integrands * (_TOLERANCE + 4 * noise)).max(axis=1)).all(axis=0)


class Series:
    """A function of the place."""

    def __init__(self, coefficients: np.ndarray) -> None:
        self._coefficients = coefficients
        self.starts = chebyshev.chebval(-1, coefficients)
        self.stops = chebyshev.chebval(1, coefficients)

    @classmethod
    def through(cls, values: np.ndarray) -> "Series":
        return cls(_TO_SERIES @ values)

    @classmethod
    def integral_below(cls, derivative: np.ndarray) -> "Series":
        """The integral from the lowest place."""
        coefficients = chebyshev.chebint(_TO_SERIES @ derivative, lbnd=-1)
        coefficients[0, 1:] += np.cumsum(totals(derivative))[:-1]
        return cls(coefficients)

    @classmethod
    def integral_above(cls, derivative: np.ndarray) -> "Series":
        """The integral up to the highest place. It keeps its digits however large the part below is."""
        coefficients = -chebyshev.chebint(_TO_SERIES @ derivative, lbnd=1)
        coefficients[0, :-1] += np.cumsum(totals(derivative)[:0:-1])[::-1]
        return cls(coefficients)

    def __call__(self, place: Place) -> np.ndarray:
        return chebyshev.chebval(place.coordinate, self._coefficients[:, place.panel], tensor=False)

    def reaching(self, levels: np.ndarray, panel: np.ndarray) -> Place:
        """Where this monotone series has each level within the given panel, or else the nearer end of it."""
        coefficients, direction = self._coefficients[:, panel], np.sign(self.stops - self.starts)[panel]

        def beyond(coordinate: np.ndarray) -> np.ndarray:
            return direction * (chebyshev.chebval(coordinate, coefficients, tensor=False) - levels) > 0

        return Place(panel, bisect(beyond, np.full(len(panel), -1.0), 2.0))


def totals(derivative: np.ndarray) -> np.ndarray:
    """The integral over each panel."""
    return chebyshev.chebval(1, chebyshev.chebint(_TO_SERIES, lbnd=-1)) @ derivative


def bisect(beyond: Callable[[np.ndarray], np.ndarray], low: np.ndarray, width: float) -> np.ndarray:
    """For each range from `low`, the coordinate at which `beyond` turns true."""
    while width > 1e-14:
        width /= 2
        low = np.where(beyond(low + width), low, low + width)
    return low + width / 2
