"""The Tracy-Widom laws of the largest eigenvalue, from Fredholm determinants (Bornemann's method).

With K the kernel Ai((x + y)/2 + s)/2 on the positive axis, F1(s) = det(I - K), F2(s) = det(I - K) det(I + K), and
F4(s/sqrt(2)) is the mean of the two determinants. What is tabulated is log(-log F), which is smooth and gives both
tails their relative accuracy.
"""

import math
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, chebyshev, legendre
from scipy.special import airy, kv

from symgeo.errors import InputError
from symgeo.numerics.checks import whole_number
from symgeo.numerics.law import Law, chosen_stats, elementwise

# Short pieces on the left, where 1 - K is nearly singular, keep its rounding error from spreading.
_BREAKS = np.array([-10.0, -8, -6.5, -5, -3.5, -2, 0, 2, 5, 10, 20, 35, 60])
_PIECES = list(pairwise(_BREAKS.tolist()))
_NODES = chebyshev.chebpts1(20)
_FAR_LEFT, _FAR_RIGHT = -40.0, 120.0  # beyond these the tails underflow
_QUADRATURE_POINTS = 40
_MOST_ORDER = 8


class TracyWidom(Law):
    """The limiting law of the largest eigenvalue of a real (beta = 1), complex (2) or quaternion (4) ensemble.

    It works like a frozen `scipy.stats` law. For beta = 4 the scale is Tracy and Widom's, with mean -2.3069.
    """

    def __init__(self, beta: int = 1) -> None:
        self._beta = dyson_index(beta)
        self._stretch = math.sqrt(2) if beta == 4 else 1.0

    def __repr__(self) -> str:
        return f"TracyWidom({self._beta})"

    @property
    def beta(self) -> int:
        return self._beta

    def support(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @elementwise
    def pdf(self, x: np.ndarray) -> np.ndarray:
        level, slope = self._level(x)
        return -slope * np.exp(level - np.exp(level))

    @elementwise
    def cdf(self, x: np.ndarray) -> np.ndarray:
        return np.exp(-np.exp(self._level(x)[0]))

    @elementwise
    def sf(self, x: np.ndarray) -> np.ndarray:
        return -np.expm1(-np.exp(self._level(x)[0]))

    @elementwise
    def ppf(self, q: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._reaching(np.log(-np.log(q)))

    @elementwise
    def isf(self, q: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._reaching(np.log(-np.log1p(-q)))

    def moment(self, order: int) -> float:
        """The mean of x^order."""
        return self._moment_about(0, whole_number("order", order, least=0, most=_MOST_ORDER))

    def mean(self) -> float:
        return self.moment(1)

    def var(self) -> float:
        return self._moment_about(self.mean(), 2)

    def std(self) -> float:
        return self.var() ** 0.5

    def stats(self, moments: str = "mv") -> Any:
        """Those of the mean, variance, skewness and excess kurtosis whose letters (m, v, s, k) are given."""
        mean = self.mean()
        second, third, fourth = (self._moment_about(mean, order) for order in (2, 3, 4))
        return chosen_stats(moments, mean, second, third / second**1.5, fourth / second**2 - 3)

    def _moment_about(self, centre: float, order: int) -> float:
        # The trapezoidal rule converges geometrically for a smooth density with such tails.
        x, step = np.linspace(-14, 22, 361, retstep=True)
        return float(step * np.sum((x - centre) ** order * self.pdf(x)))

    def _level(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """log(-log F) and its derivative."""
        s = np.clip(np.nan_to_num(x), _FAR_LEFT, _FAR_RIGHT) * self._stretch
        level, slope = np.empty((2, len(s)))
        which = np.searchsorted(_BREAKS, s) - 1
        for index in np.unique(which).tolist():
            chosen = which == index
            if index < 0:
                level[chosen], slope[chosen] = _left_tail(self._beta, s[chosen])
            elif index == len(_PIECES):
                level[chosen], slope[chosen] = _right_tail(self._beta, s[chosen])
            else:
                piece = _piece(self._beta, index)
                level[chosen], slope[chosen] = piece(s[chosen]), piece.deriv()(s[chosen])
        return level, slope * self._stretch

    def _reaching(self, target: np.ndarray) -> np.ndarray:
        """Where log(-log F) has each value, by Newton's method: the function falls, and is concave."""
        finite = np.isfinite(target)
        x = np.zeros(finite.sum())
        for _ in range(40):
            level, slope = self._level(x)
            step = (level - target[finite]) / slope
            x = np.clip(x - step, _FAR_LEFT, _FAR_RIGHT)
            if not (np.abs(step) > 1e-9).any():
                break
        result = -target
        result[finite] = x
        return result


def dyson_index(beta: object) -> int:
    index = whole_number("beta", beta, most=4)
    if index == 3:
        raise InputError("beta must be 1 (real), 2 (complex) or 4 (quaternion), not 3")
    return index


def largest_eigenvalue_scale(dim: float, samples: float) -> tuple[float, float]:
    """The centre and spread with which the top eigenvalue of real white noise follows `TracyWidom(1)`.

    The halves are those of Ma, "Accuracy of the Tracy-Widom limits for the extreme eigenvalues in white Wishart
    matrices", and make the law usable from a few dimensions up.
    """
    first, second = math.sqrt(samples - 0.5), math.sqrt(dim - 0.5)
    return (first + second) ** 2 / samples, (first + second) * (1 / first + 1 / second) ** (1 / 3) / samples


@cache
def _piece(beta: int, index: int) -> Chebyshev:
    kernel = _kernel_eigenvalues(index)
    minus, plus = np.log1p(-kernel).sum(axis=1), np.log1p(kernel).sum(axis=1)
    # On the right the two determinants differ from 1 by opposite amounts, and their logs would cancel.
    both = np.where(np.abs(kernel) < 0.5, np.log1p(-kernel * kernel), np.log1p(-kernel) + np.log1p(kernel)).sum(axis=1)
    log_cdf = {1: minus, 2: both, 4: both / 2 + np.log1p(2 * np.sinh((plus - minus) / 4) ** 2)}[beta]
    return Chebyshev(chebyshev.chebfit(_NODES, np.log(-log_cdf), len(_NODES) - 1), _PIECES[index])


@cache
def _kernel_eigenvalues(index: int) -> np.ndarray:
    """Those of K on Gauss-Legendre points: one row for each Chebyshev node of a piece."""
    low, high = _PIECES[index]
    s = (low + (high - low) * (1 + _NODES) / 2)[:, None]
    # Ai falls like exp(-2/3 x^(3/2)), and the kernel is cut where it has fallen by e^-20.
    length = 2 * ((np.maximum(s, 0) ** 1.5 + 30) ** (2 / 3) - s)
    nodes, weights = legendre.leggauss(_QUADRATURE_POINTS)
    rows, columns = np.tril_indices(_QUADRATURE_POINTS)
    entries = _airy(s + length * (2 + nodes[rows] + nodes[columns]) / 4)
    matrices = np.zeros((len(s), _QUADRATURE_POINTS, _QUADRATURE_POINTS))
    matrices[:, rows, columns] = entries * np.sqrt(weights[rows] * weights[columns]) * length / 4
    return np.linalg.eigvalsh(matrices)


def _airy(x: np.ndarray) -> np.ndarray:
    """Ai. SciPy's own computes three more functions, which on the right takes many times as long."""
    right = x > 2
    values = np.empty_like(x)
    values[~right] = airy(x[~right])[0]
    values[right] = np.sqrt(x[right] / 3) / np.pi * kv(1 / 3, 2 / 3 * x[right] ** 1.5)
    return values


def _left_tail(beta: int, s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Beyond the table, -log F goes on as the leading terms of its expansion do."""
    cubic, root, log = {1: (1 / 24, 18**-0.5, 1 / 16), 2: (1 / 12, 0, 1 / 8), 4: (1 / 24, -(18**-0.5), 1 / 16)}[beta]
    depth, joint = -s, -_BREAKS[0]
    growth = cubic * (depth**3 - joint**3) + root * (depth**1.5 - joint**1.5) + log * np.log(depth / joint)
    minus_log = math.exp(_piece(beta, 0)(-joint)) + growth
    return np.log(minus_log), -(3 * cubic * depth**2 + 1.5 * root * depth**0.5 + log / depth) / minus_log


def _right_tail(beta: int, s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Beyond the table, 1 - F goes on as exp(-rate s^(3/2))/s^power."""
    rate, power = {1: (2 / 3, 3 / 4), 2: (4 / 3, 3 / 2), 4: (4 / 3, 3)}[beta]
    joint = _BREAKS[-1]
    level = _piece(beta, len(_PIECES) - 1)(joint) - rate * (s**1.5 - joint**1.5) - power * np.log(s / joint)
    return level, -1.5 * rate * np.sqrt(s) - power / s
