"""The sample spectrum of any true covariance, in the limit (Silverstein; Ledoit and Peche).

With u = x + iy = -1/v, Silverstein's equation makes the sample eigenvalue the mean of `spikes.outlier(u, alpha, tau)`
over the true eigenvalues tau. That is real, with y > 0, on the curve where alpha tau^2 `closeness` has the mean 1.
"""

from sympy import Expr, pi, sqrt


def closeness(x: Expr, y: Expr, tau: Expr) -> Expr:
    """1/|u - tau|^2."""
    return 1 / ((x - tau) ** 2 + y**2)


def variance_along(first_moment: Expr, alpha: Expr) -> Expr:
    """s: the true variance along the sample eigenvector at u, from the mean of tau `closeness`."""
    return 1 / (alpha * first_moment)


def sample_eigenvalue(x: Expr, y: Expr, variance: Expr) -> Expr:
    """The sample eigenvalue at a point of the curve, from `variance_along`."""
    return (x**2 + y**2) / variance


def sample_density(x: Expr, y: Expr, alpha: Expr) -> Expr:
    """Im v/(alpha pi): the density of the sample eigenvalues there."""
    return y / (alpha * pi * (x**2 + y**2))


def gavish_donoho(alpha: Expr) -> Expr:
    """The square of the optimal hard threshold for singular values: a sample eigenvalue, for noise of variance 1.

    It is 16/3 at alpha = 1, and holds for alpha above 1 as well.
    """
    return 2 * (alpha + 1) + 8 * alpha / (alpha + 1 + sqrt(alpha**2 + 14 * alpha + 1))
