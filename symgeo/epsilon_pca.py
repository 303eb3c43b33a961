"""What theory predicts for ε-PCA on Gaussian data, and the simulation that tests it."""

from symgeo.numerics.epsilon_pca import (
    finite_size_correction,
    full_rank_error,
    gavish_donoho_cutoff,
    limit_errors,
    optimum,
    rate_distortion,
)
from symgeo.simulation.epsilon_pca import simulate

__all__ = [
    "finite_size_correction",
    "full_rank_error",
    "gavish_donoho_cutoff",
    "limit_errors",
    "optimum",
    "rate_distortion",
    "simulate",
]
