"""Density, divergence and entropy of centred Gaussians, in nats.

Covariances are `MatrixSymbol`s of any dimension, expressions in them, or explicit matrices. Traces, determinants and
inverses stay unevaluated, so the result is the formula as it is printed; `.doit()` evaluates it on explicit matrices.
"""

from sympy import Determinant, Expr, Inverse, MatAdd, MatMul, MatrixExpr, S, Trace, exp, log, pi, sqrt


def density(point: MatrixExpr, covariance: MatrixExpr) -> Expr:
    """The density of N(0, covariance) at a column vector."""
    exponent = -Trace(MatMul(point.T, Inverse(covariance), point)) / 2
    return exp(exponent) / sqrt((2 * pi) ** covariance.rows * Determinant(covariance))


def e_mixture(first: MatrixExpr, second: MatrixExpr) -> MatrixExpr:
    """The covariance of the normalised geometric mean of two densities, whose precision is the mean of theirs."""
    return Inverse(MatMul(S.Half, MatAdd(Inverse(first), Inverse(second))))


def kl_divergence(truth: MatrixExpr, model: MatrixExpr) -> Expr:
    """KL(N(0, truth) || N(0, model)) for positive definite covariances (eq. 25)."""
    log_det_ratio = log(Determinant(model) / Determinant(truth))
    return kl_from_invariants(Trace(MatMul(Inverse(model), truth)), log_det_ratio, truth.rows)


def kl_from_invariants(trace: Expr, log_det_ratio: Expr, dim: Expr | int) -> Expr:
    """The same divergence from tr(model^-1 truth) and log(det model / det truth)."""
    return S.Half * (trace - dim + log_det_ratio)


def scalar_kl(truth: Expr, model: Expr) -> Expr:
    """The divergence in one dimension, from the two variances."""
    return kl_from_invariants(truth / model, log(model / truth), 1)


def entropy(log_det: Expr, dim: Expr | int) -> Expr:
    """Differential entropy, from the log-determinant of the covariance."""
    return S.Half * (dim * (1 + log(2 * pi)) + log_det)
