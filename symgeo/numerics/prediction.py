"""What the limiting spectrum predicts for epsilon-PCA in N dimensions, rank by rank."""

from dataclasses import dataclass

import numpy as np

from symgeo.numerics.epsilon_pca import Phase, gavish_donoho_cutoff, limit_errors, optimum
from symgeo.numerics.limit_spectrum.law import LimitSpectrum
from symgeo.numerics.marchenko_pastur import MarchenkoPastur


@dataclass(frozen=True, eq=False)
class Prediction:
    ge: np.ndarray
    """The error in nats at each rank from 0 to N: N times the limit per dimension."""
    eigenvalues: np.ndarray
    variances: np.ndarray
    """The true variance along each sample eigenvector."""
    best_rank: float
    """The global optimum, which need not be a whole number."""
    cutoff: float
    phase: Phase
    gavish_donoho: float
    """Their cutoff, for noise whose variance is the median true eigenvalue."""


def isotropic_prediction(dim: int, samples: int, epsilon: float) -> Prediction:
    alpha = dim / samples
    best = optimum(alpha, epsilon)
    return Prediction(
        ge=dim * limit_errors(alpha, epsilon, np.arange(dim + 1) / dim).ge,
        eigenvalues=MarchenkoPastur(alpha).isf((np.arange(dim) + 0.5) / dim),
        variances=np.ones(dim),
        best_rank=dim * best.kept,
        cutoff=best.cutoff,
        phase=best.phase,
        gavish_donoho=gavish_donoho_cutoff(alpha),
    )


def general_prediction(truth: np.ndarray, samples: int, epsilon: float) -> Prediction:
    """Each true eigenvalue has the share 1/N of the law, so a spike keeps the weight that it has at this size."""
    dim = len(truth)
    limit = LimitSpectrum(truth, dim / samples)
    best, (eigenvalues, variances) = limit.optimum(epsilon), limit.rank_means(dim)
    return Prediction(
        ge=dim * limit.error(epsilon, np.arange(dim + 1) / dim),
        eigenvalues=eigenvalues,
        variances=variances,
        best_rank=dim * best.kept,
        cutoff=best.cutoff,
        phase=best.phase,
        gavish_donoho=gavish_donoho_cutoff(limit.alpha) * float(np.median(truth)),
    )
