"""Where the eigenvalues of white noise lie at a finite size."""

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal


def typical_eigenvalues(order: int, freedom: int) -> np.ndarray:
    """The ascending zeros of the mean characteristic polynomial of X'X, which is a Laguerre polynomial.

    X is standard normal, with `freedom` rows and no more than that many columns.
    """
    index, surplus = np.arange(order, dtype=float), freedom - order
    return eigvalsh_tridiagonal(2 * index + surplus + 1, np.sqrt(index[1:] * (index[1:] + surplus)))
