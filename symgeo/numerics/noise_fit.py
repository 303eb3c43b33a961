"""The aspect ratio and the variance of the noise in a sample spectrum that may have outliers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from symgeo.errors import InputError
from symgeo.numerics.checks import positive_number, real_vector
from symgeo.numerics.tracy_widom import TracyWidom, largest_eigenvalue_scale

_LEVEL = 0.001
_LEAST_BULK = 3


def fit_noise(
    eigenvalues: ArrayLike, alpha: float | None, quantiles: Callable[[float, np.ndarray], np.ndarray]
) -> tuple[float, float]:
    """Alpha and the variance. `quantiles(alpha, levels)` are those of noise of variance 1.

    The lower quantiles give a first variance that outliers cannot spoil, and so a first count of those. Then the
    moments of the rest, which vary far less than any quantile, and the count are refined in turn.
    """
    values = np.sort(real_vector("eigenvalues", eigenvalues))
    rounding = len(values) * np.finfo(float).eps * values[-1]
    if values[0] < -abs(rounding):
        raise InputError(f"the eigenvalues of a covariance are not negative, but one is {values[0]:g}")
    positive = values[values > rounding] / values[-1]
    if len(positive) < _LEAST_BULK:
        raise InputError(f"a fit needs at least {_LEAST_BULK} positive eigenvalues, not {len(positive)}")
    if alpha is not None:
        alpha = positive_number("alpha", alpha)
    elif len(positive) < len(values):
        alpha = len(values) / len(positive)

    # The positive eigenvalues of wide data are those of the transposed data, scaled.
    ratio = None if alpha is None else min(alpha, 1 / alpha)
    ratio, variance = _fit_tall(positive, ratio, quantiles)
    if alpha is None:
        return ratio, variance * float(values[-1])
    return alpha, variance * float(values[-1]) / max(alpha, 1)


def _fit_tall(
    values: np.ndarray, known: float | None, quantiles: Callable[[float, np.ndarray], np.ndarray]
) -> tuple[float, float]:
    """The same for ascending positive values and a ratio of at most 1."""
    dim = len(values)
    lower = values[: max(dim // 2, _LEAST_BULK)]
    levels = (np.arange(len(lower)) + 0.5) / dim
    ratio = known or min(np.geomspace(1e-6, 1, 25), key=lambda each: np.std(np.log(lower / quantiles(each, levels))))
    variance, outliers = float(lower.sum() / quantiles(ratio, levels).sum()), 0
    limit, seen = TracyWidom(1).isf(_LEVEL), set()
    while True:
        # Each outlier takes a dimension and a sample from the noise.
        samples = dim / ratio
        centre, spread = largest_eigenvalue_scale(dim - outliers, samples - outliers)
        edge = variance * (centre + limit * spread) * (1 - outliers / samples)
        outliers = min(int((values > edge).sum()), dim - _LEAST_BULK)
        if outliers in seen:
            return float(ratio), variance
        seen.add(outliers)
        bulk = values[: dim - outliers]
        if known is None:
            # The relative variance of the eigenvalues of real white noise is (N + 1)/D.
            dispersion = max(float(np.var(bulk / bulk.mean())), 1e-30)
            ratio = min(dim / ((len(bulk) + 1) / dispersion + outliers), 1)
        variance = float(bulk.mean()) / (1 - outliers * ratio / dim)
