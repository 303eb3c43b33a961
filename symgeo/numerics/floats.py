"""The formulas of `symgeo.theory` on float64 arrays."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from symgeo.numerics.compiler import compile_formula
from symgeo.theory.epsilon_pca import stable_excess

# Above this the plain differences lose under three digits; below it seven terms of each series give them all.
_SMALL = 1 / 16
_SINE_GAP = [(-1) ** k / math.factorial(2 * k + 3) for k in range(7)]
_ATAN_GAP = [(-1) ** k / (2 * k + 3) for k in range(7)]


def _gap(function: np.ufunc, series: list[float]) -> Callable[[np.ndarray], np.ndarray]:
    """x - function(x) on a one-dimensional array, given the series of that difference over x^3 in powers of x^2."""

    def gap(x: np.ndarray) -> np.ndarray:
        result = x - function(x)
        near_zero = np.flatnonzero(np.abs(x) < _SMALL)
        small = x[near_zero]
        result[near_zero] = small * small * small * np.polyval(series[::-1], small * small)
        return result

    return gap


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "rational": operator.truediv,
    "pi": lambda: np.pi,
    "sqrt": np.sqrt,
    "log": np.log,
    "sine_gap": _gap(np.sin, _SINE_GAP),
    "atan_gap": _gap(np.arctan, _ATAN_GAP),
}


def on_floats(formula: Callable[..., Any]) -> Callable[..., Any]:
    return compile_formula(formula, _ARITHMETIC)


excess = on_floats(stable_excess)
"""f(t) - 1: twice the KL divergence of a direction whose model variance is t times the true one."""
