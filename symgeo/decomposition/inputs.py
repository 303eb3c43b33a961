"""Checks on the arguments that users give to distributions and families."""

from typing import Any

import numpy as np

from symgeo.errors import InputError
from symgeo.numerics.checks import whole_number


def count(name: str, value: Any, least: int, most: int = 10**9) -> int:
    return whole_number(name, value, least=least, most=most)


def real_array(name: str, value: Any, ndim: int) -> np.ndarray:
    """A finite, non-empty float copy."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a rectangular array of real numbers") from None
    if array.ndim != ndim or array.size == 0:
        raise InputError(f"{name} must be a non-empty {ndim}-dimensional array, not one of shape {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, but entry {np.argwhere(~np.isfinite(array))[0].tolist()} is not")
    return array


def vector(name: str, value: Any, length: int) -> np.ndarray:
    array = real_array(name, value, 1)
    if len(array) != length:
        raise InputError(f"{name} must have {length} entries, not {len(array)}")
    return array


def generator(seed: int | None) -> np.random.Generator:
    return np.random.default_rng(None if seed is None else count("seed", seed, 0, 2**128 - 1))
