"""Monte Carlo estimates of interpolation risk. They train on drawn responses and do not use the risk formula."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lstsq, qr, solve_triangular

from symgeo.errors import InputError
from symgeo.numerics import matrices
from symgeo.numerics.checks import whole_number
from symgeo.numerics.interpolation import interpolation_risk, random_design_risk
from symgeo.simulation.blocks import run_blocks

__all__ = ["RiskEstimate", "simulate_random_design", "simulate_risk"]

_MOST_TRIALS = 10**8
_MOST_SIZE = 20_000
_BLOCK = 1000


class RiskEstimate(NamedTuple):
    mean: float
    stderr: float


def simulate_risk(
    design: Any,
    covariance: Any,
    coefficients: Any,
    *,
    noise_variance: float,
    fresh_noise_variance: float = 0,
    trials: int = 10_000,
    seed: int | None = None,
) -> RiskEstimate:
    """The mean squared error on one fresh Gaussian observation, with new Gaussian training noise in every trial."""
    design, covariance, coefficients, noise, fresh = _numbers(
        design=design,
        covariance=covariance,
        coefficients=coefficients,
        noise_variance=noise_variance,
        fresh_noise_variance=fresh_noise_variance,
    )
    # Called for its checks, so that the formula and the simulation refuse the same problems.
    interpolation_risk(design, covariance, coefficients, noise_variance=noise, fresh_noise_variance=fresh)
    design, covariance, coefficients = design.astype(float), covariance.astype(float), coefficients.ravel()
    basis, triangle = qr(design.T, mode="economic")
    root = _square_root(np.diag(covariance) if covariance.ndim == 1 else covariance)

    def squared_errors(rng: np.random.Generator, count: int) -> np.ndarray:
        responses = design @ coefficients + rng.normal(scale=math.sqrt(noise), size=(count, len(design)))
        fitted = solve_triangular(triangle, responses.T, trans="T").T @ basis.T
        features = rng.standard_normal(fitted.shape) @ root.T
        labels = features @ coefficients + rng.normal(scale=math.sqrt(fresh), size=count)
        return (labels - np.sum(features * fitted, axis=1)) ** 2

    return _average(squared_errors, trials, seed)


def simulate_random_design(
    samples: int,
    dim: int,
    *,
    signal: float,
    noise_variance: float,
    fresh_noise_variance: float = 0,
    trials: int = 200,
    seed: int | None = None,
) -> RiskEstimate:
    """The risk of minimum-norm least squares, over isotropic Gaussian designs and training noise.

    `signal` is |beta|^2. With noise, and `dim` within 1 of `samples`, the expectation is infinite, and so is the
    result. Within 3, the trials have infinite variance, and `stderr` is infinite.
    """
    samples, dim = whole_number("samples", samples, most=_MOST_SIZE), whole_number("dim", dim, most=_MOST_SIZE)
    norm, noise, fresh = _numbers(
        signal=signal, noise_variance=noise_variance, fresh_noise_variance=fresh_noise_variance
    )
    random_design_risk(dim / samples, signal=norm, noise_variance=noise, fresh_noise_variance=fresh)  # for its checks
    coefficients = np.full(dim, math.sqrt(norm / dim))

    def risk(rng: np.random.Generator) -> float:
        design = rng.standard_normal((samples, dim))
        responses = design @ coefficients + rng.normal(scale=math.sqrt(noise), size=samples)
        error = lstsq(design, responses, lapack_driver="gelsy", check_finite=False)[0] - coefficients
        return float(fresh + error @ error)

    distance = abs(samples - dim) if noise else math.inf
    if distance <= 1:
        return RiskEstimate(math.inf, math.inf)
    estimate = _average(lambda rng, count: np.array([risk(rng) for _ in range(count)]), trials, seed)
    return estimate._replace(stderr=math.inf) if distance <= 3 else estimate


def _numbers(**named: Any) -> list[np.ndarray]:
    arrays = []
    for name, value in named.items():
        array = matrices.read_array(name, value)
        if matrices.has_symbols(array):
            raise InputError(f"{name} holds symbols, and a simulation needs numbers")
        arrays.append(array if array.dtype.kind == "f" else array.astype(float))
    return arrays


def _square_root(covariance: np.ndarray) -> np.ndarray:
    """Factor the correlations, so that small variances survive beside large ones. The matrix may be singular."""
    deviations = np.sqrt(covariance.diagonal())
    divisors = np.where(deviations > 0, deviations, 1.0)
    spectrum, axes = np.linalg.eigh(covariance / np.outer(divisors, divisors))
    return deviations[:, None] * axes * np.sqrt(spectrum.clip(min=0))


def _average(work: Callable[[np.random.Generator, int], np.ndarray], trials: int, seed: int | None) -> RiskEstimate:
    trials = whole_number("trials", trials, least=2, most=_MOST_TRIALS)
    values = np.concatenate(list(run_blocks(work, trials, _BLOCK, seed=seed, jobs=1)))
    return RiskEstimate(float(values.mean()), float(values.std(ddof=1) / math.sqrt(trials)))
