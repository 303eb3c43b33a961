"""What theory predicts for epsilon-PCA on isotropic Gaussian data, for any alpha = N/D > 0 and any floor epsilon > 0.

Errors are KL divergences in nats. Functions of alpha give the limit per dimension; functions of `dim` and `samples`
give totals.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import sympy
from numpy.typing import ArrayLike

from symgeo.errors import InputError
from symgeo.numerics.checks import kept_fractions, number_between, positive_number, whole_number
from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import ARB, MPMATH
from symgeo.numerics.floats import excess, on_floats
from symgeo.numerics.marchenko_pastur import MarchenkoPastur
from symgeo.theory import covariance
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

__all__ = [
    "LimitErrors",
    "Optimum",
    "RateDistortion",
    "finite_size_correction",
    "full_rank_error",
    "gavish_donoho_cutoff",
    "limit_errors",
    "optimum",
    "rate_distortion",
]

Phase = Literal["retain-all", "interior", "gap", "collapse"]

_conjugate_below = compile_formula(pca.conjugate_below, MPMATH.arithmetic)
_angle = compile_formula(law.angle, MPMATH.arithmetic)
_correction = compile_formula(pca.finite_size_correction, ARB.arithmetic)
_model_error = compile_formula(pca.model_error, MPMATH.arithmetic)
_gavish_donoho = on_floats(covariance.gavish_donoho)
_BITS = 256
_MOST_DIMENSIONS = 10**6


@dataclass(frozen=True)
class LimitErrors:
    """Nats per dimension, shaped like the kept fraction. The variance is zero in the limit."""

    ge: Any
    model_error: Any
    data_bias: Any


@dataclass(frozen=True)
class Optimum:
    """The best model: it keeps the fraction `kept` of the directions, those whose eigenvalue exceeds `cutoff`."""

    phase: Phase
    kept: float
    cutoff: float
    ge: float


@dataclass(frozen=True)
class RateDistortion:
    """The model as a code, per dimension.

    Each unit of rate removes `saving` nats of `distortion` and adds `price` nats of data bias. More rate pays while
    the price is below the saving.
    """

    distortion: Any
    saving: float
    price: Any


def limit_errors(alpha: float, epsilon: float, kept: ArrayLike) -> LimitErrors:
    """The generalization error and its parts when the top fraction `kept` of the eigenvalues is kept.

    The data bias is infinite for kept > 1/alpha, where the model keeps a zero eigenvalue, and at alpha = kept = 1.
    """
    bulk, fractions = MarchenkoPastur(alpha), kept_fractions(kept)
    model_error = _distortion(positive_number("epsilon", epsilon), fractions)
    bias = np.where(_keeps_zero(bulk, fractions), np.inf, bulk.tail_integral(excess, _cutoff(bulk, fractions)) / 2)[()]
    return LimitErrors(ge=model_error + bias, model_error=model_error, data_bias=bias)


def optimum(alpha: float, epsilon: float) -> Optimum:
    """The phase and the globally best kept fraction. For alpha > 1, retain-all keeps every non-zero eigenvalue."""
    bulk, epsilon = MarchenkoPastur(alpha), positive_number("epsilon", epsilon)
    # The error falls while the cutoff lies between the two roots of f = f(epsilon), so its one local minimum
    # besides rank 0 is at the lower root.
    cutoff = epsilon
    if epsilon > 1:
        with MPMATH.precision(_BITS):
            cutoff = float(_conjugate_below(MPMATH.exact(epsilon)))
    kept, bias = float(bulk.sf(cutoff)), float(bulk.tail_integral(excess, cutoff)) / 2
    if bias >= kept * _distortion(epsilon, 0.0):
        return Optimum("collapse", 0.0, math.inf, _distortion(epsilon, 0.0))
    phase: Phase = "retain-all" if cutoff <= bulk.edges[0] else "interior"
    # Next to 1, the fraction left at the floor has more digits than the fraction kept.
    pinned = float(bulk.cdf(cutoff))
    return Optimum(phase, kept, cutoff, bias + (pinned and pinned * _distortion(epsilon, 0.0)))


def gavish_donoho_cutoff(alpha: float) -> float:
    """The sample eigenvalue above which a direction lowers the squared error of denoising, for noise of variance 1."""
    return float(_gavish_donoho(number_between("alpha", alpha, 1e-100, 1e100)))


def rate_distortion(alpha: float, epsilon: float, rate: ArrayLike) -> RateDistortion:
    """The rate-distortion reading, where the rate is the kept fraction and the distortion is the model error."""
    bulk, fractions, epsilon = MarchenkoPastur(alpha), kept_fractions(rate), positive_number("epsilon", epsilon)
    cutoff = _cutoff(bulk, fractions)
    with np.errstate(all="ignore"):
        price = np.where(_keeps_zero(bulk, fractions), np.inf, excess(cutoff) / 2)[()]
    return RateDistortion(_distortion(epsilon, fractions), _distortion(epsilon, 0.0), price)


def full_rank_error(dim: int, samples: int) -> float:
    """The exact expected error when every eigenvalue is kept. It is infinite for samples <= dim + 1."""
    dim = whole_number("dim", dim, most=_MOST_DIMENSIONS)
    samples = whole_number("samples", samples, most=10**15)
    if samples <= dim + 1:
        return math.inf
    formula = pca.full_rank_error(sympy.Integer(dim), sympy.Symbol("samples"))
    (series,) = formula.atoms(sympy.Sum)
    term = compile_formula(lambda i, samples: series.function, ARB.arithmetic)
    whole = compile_formula(lambda samples, total: formula.xreplace({series: total}), ARB.arithmetic)
    with ARB.precision(192):
        exact = ARB.exact(samples)
        return float(whole(exact, sum(term(i, exact) for i in range(dim))))


def finite_size_correction(alpha: float, kept: ArrayLike) -> Any:
    """The nats to add to N times `limit_errors(...).ge`, for alpha < 1. What is then left vanishes as N grows."""
    bulk, fractions = MarchenkoPastur(alpha), kept_fractions(kept)
    if bulk.alpha >= 1:
        raise InputError(f"the finite-size correction needs alpha < 1, not {alpha!r}")

    def correction(cutoff: float) -> float:
        with MPMATH.precision(_BITS), ARB.precision(_BITS):
            # A rounded edge may lie just outside the bulk, where the angle gains an imaginary part.
            t = ARB.exact(float(_angle(cutoff, MPMATH.exact(bulk.alpha)).real))
            return float(_correction(t, ARB.exact(bulk.alpha))) / 2

    return np.where(fractions == 0, 0, np.vectorize(correction, otypes=[float])(_cutoff(bulk, fractions)))[()]


def _keeps_zero(bulk: MarchenkoPastur, kept: np.ndarray) -> Any:
    # D/N times N/D can round to just over 1.
    return kept == 1 if bulk.alpha == 1 else kept * bulk.alpha > 1 + 1e-15


def _cutoff(bulk: MarchenkoPastur, kept: np.ndarray) -> Any:
    return np.maximum(bulk.isf(kept), bulk.edges[0])


def _distortion(epsilon: float, kept: Any) -> Any:
    """The model error, which is linear in the kept fraction."""
    with MPMATH.precision(_BITS):
        return (1 - kept) * float(_model_error(0, MPMATH.exact(epsilon)) / 2)
