"""What the laws of eigenvalues share: the methods of a frozen `scipy.stats` law that follow from the others."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from symgeo.errors import InputError

_CHUNK = 8192  # points at a time, so that the intermediate arrays stay in the cache


def elementwise(method: Callable[[Any, np.ndarray], np.ndarray]) -> Callable[..., Any]:
    """Let a method of flat float arrays take any real array or scalar, and return the same shape. Nan stays nan."""

    parameters = signature(method)

    @wraps(method)
    def shaped(*positional: Any, **named: Any) -> Any:
        self, values = parameters.bind(*positional, **named).args
        points = np.asarray(values, dtype=float)
        flat, result = points.ravel(), np.empty(points.size)
        for start in range(0, flat.size, _CHUNK):
            result[start : start + _CHUNK] = method(self, flat[start : start + _CHUNK])
        result[np.isnan(flat)] = np.nan
        return result.reshape(points.shape)[()]

    return shaped


class Law(ABC):
    @abstractmethod
    def pdf(self, x: ArrayLike) -> Any: ...

    @abstractmethod
    def cdf(self, x: ArrayLike) -> Any: ...

    @abstractmethod
    def sf(self, x: ArrayLike) -> Any: ...

    @abstractmethod
    def ppf(self, q: ArrayLike) -> Any: ...

    @abstractmethod
    def isf(self, q: ArrayLike) -> Any: ...

    def logpdf(self, x: ArrayLike) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(x))

    def logcdf(self, x: ArrayLike) -> Any:
        return _log_probability(self.cdf(x), self.sf(x))

    def logsf(self, x: ArrayLike) -> Any:
        return _log_probability(self.sf(x), self.cdf(x))

    def rvs(self, size: int | tuple[int, ...] | None = None, random_state: Any = None) -> Any:
        """Independent draws. `random_state` is a seed, a NumPy Generator or a RandomState."""
        legacy = isinstance(random_state, np.random.RandomState)
        return self.ppf((random_state if legacy else np.random.default_rng(random_state)).random(size))

    def median(self) -> float:
        return self.ppf(0.5)

    def interval(self, confidence: ArrayLike) -> tuple[Any, Any]:
        """The interval that leaves equal mass on each side."""
        outside = (1 - np.asarray(confidence, dtype=float)) / 2
        if np.any((outside < 0) | (outside > 0.5)):
            raise InputError("confidence must lie between 0 and 1")
        return self.ppf(outside), self.isf(outside)


def chosen_stats(moments: str, mean: float, variance: float, skewness: float, kurtosis: float) -> Any:
    """Those of the four whose letters (m, v, s, k) are given, as `scipy.stats` returns them."""
    if not moments or set(moments) - set("mvsk"):
        raise InputError(f"moments must be made of the letters m, v, s and k, not {moments!r}")
    values = {"m": mean, "v": variance, "s": skewness, "k": kurtosis}
    chosen = tuple(float(value) for letter, value in values.items() if letter in moments)
    return chosen if len(chosen) > 1 else chosen[0]


def _log_probability(probability: Any, complement: Any) -> Any:
    with np.errstate(divide="ignore"):
        return np.where(complement < 0.5, np.log1p(-complement), np.log(probability))[()]
