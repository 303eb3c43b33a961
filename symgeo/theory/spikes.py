"""Where a spike of the true covariance shows in the sample spectrum (Baik, Ben Arous and Peche; Paul).

`spike` is the true eigenvalue itself. The formulas hold where `outlier` increases with it, which over a bulk at 1
means |spike - 1| > sqrt(alpha); elsewhere the eigenvalue sticks to the edge and the overlap is 0.
"""

from sympy import Expr, S, sqrt


def critical_spike(alpha: Expr) -> Expr:
    """The true eigenvalue above which an outlier leaves a bulk at 1."""
    return 1 + sqrt(alpha)


def outlier(spike: Expr, alpha: Expr, bulk: Expr = S.One) -> Expr:
    """The limit of the sample eigenvalue. For a bulk with several levels, average over `bulk`."""
    return spike * (1 + alpha * bulk / (spike - bulk))


def outlier_slope(spike: Expr, alpha: Expr, bulk: Expr = S.One) -> Expr:
    """The derivative of `outlier` in the spike."""
    return 1 - alpha * bulk**2 / (spike - bulk) ** 2


def overlap_from(spike: Expr, position: Expr, slope: Expr) -> Expr:
    """The limit of the squared cosine between the sample eigenvector and the true one, from `outlier` and its slope."""
    return spike * slope / position


def overlap(spike: Expr, alpha: Expr, bulk: Expr = S.One) -> Expr:
    """That limit for a bulk with one level."""
    return overlap_from(spike, outlier(spike, alpha, bulk), outlier_slope(spike, alpha, bulk))
