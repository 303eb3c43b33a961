"""Checks of the numbers that callers pass in."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from symgeo.errors import InputError


def whole_number(name: str, value: object, *, least: int = 1, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if not least <= number <= most:
        shown = number if abs(number) < 10**40 else "a number of over 40 digits"
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {shown}")
    return number


def positive_number(name: str, value: object) -> float:
    try:
        number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    except OverflowError:
        raise InputError(f"{name} is too large for a float") from None
    if not 0 < number < math.inf:
        raise InputError(f"{name} must be a positive, finite number, not {value!r}")
    return number


def number_between(name: str, value: object, least: float, most: float) -> float:
    """A positive number within these limits."""
    number = positive_number(name, value)
    if not least <= number <= most:
        raise InputError(f"{name} must be from {least:g} to {most:g}, not {number:g}")
    return number


def kept_fractions(kept: ArrayLike) -> np.ndarray:
    shares = np.asarray(kept, dtype=float)
    if not np.all((shares >= 0) & (shares <= 1)):
        raise InputError("a kept fraction must lie between 0 and 1")
    return shares


def real_vector(name: str, values: ArrayLike) -> np.ndarray:
    """One or more finite floats."""
    try:
        vector = np.asarray(values).astype(float, casting="safe" if np.iscomplexobj(values) else "unsafe")
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a list of real numbers") from None
    if vector.ndim != 1 or not len(vector):
        raise InputError(f"{name} must be a list of one or more numbers, not of shape {vector.shape}")
    if len(bad := np.flatnonzero(~np.isfinite(vector))):
        raise InputError(f"{name} must be finite, but entry {bad[0]} is {vector[bad[0]]:g}")
    return vector
