"""epsilon-PCA computed literally, from whole covariance matrices: the slow route that the fast ones are checked by."""

import numpy as np
from scipy.linalg import lapack

from symgeo.simulation.isotropic import floor_errors, kept_errors


def matrix_errors(data: np.ndarray, epsilon: float, truth: np.ndarray | None = None) -> np.ndarray:
    """KL(N(0, truth), N(0, U D U')) for the ranks 0 to min(data.shape), by equations 18 and 25 of the paper.

    `data` has one sample a row, and `truth` is a covariance matrix, by default the identity.
    """
    samples, dim = data.shape
    root = np.eye(dim) if truth is None else np.linalg.cholesky(truth)
    values, vectors = np.linalg.eigh(data.T @ data / samples)
    errors = np.empty(min(samples, dim) + 1)
    for rank in range(len(errors)):
        model = (vectors * np.where(np.arange(dim) >= dim - rank, values, epsilon)) @ vectors.T
        factor = np.linalg.cholesky(model)
        trace = np.square(lapack.dtrtri(factor, lower=True)[0] @ root).sum()
        errors[rank] = (trace - dim) / 2 + np.log(factor.diagonal() / root.diagonal()).sum()
    return errors


def rotation_gap(dim: int = 64, samples: int = 96, epsilon: float = 0.5, *, trials: int = 800, seed: int = 0) -> float:
    """Lemma 1, checked: the largest difference in nats, over trials and ranks, between the two models' errors.

    One model is epsilon-PCA with its sample eigenvectors, the other has the same eigenvalues on the diagonal.
    """
    generator, gap = np.random.default_rng(seed), 0.0
    for _ in range(trials):
        data = generator.standard_normal((samples, dim))
        kept = kept_errors(np.linalg.eigh(data.T @ data / samples)[0][::-1][:samples])
        diagonal = floor_errors(dim, epsilon)[: len(kept) + 1] + np.insert(kept, 0, 0)
        gap = max(gap, float(np.abs(matrix_errors(data, epsilon) - diagonal).max()))
    return gap
