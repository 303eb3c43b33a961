"""Prediction risk of the minimum-norm interpolator ("Worked Risk Comparisons Across Covariance Models").

The design X is n by p with full row rank, y = X beta + training noise, and a fresh feature has second moment Sigma.
`noise` is the variance sigma^2 of the training noise and `fresh_noise` the variance tau^2 of the test noise.
Matrices are `MatrixSymbol`s or explicit SymPy matrices, and vectors are columns. Nothing here checks its input.

A spectrum or a list of coefficients is a sequence, or, for symbolic n and p, a function of the index j = 1..p.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sympy import Add, Expr, Identity, MatrixExpr, Piecewise, Sum, Symbol, eye, trace
from sympy.matrices import MatrixBase

Entries = Sequence[Expr] | Callable[[Expr], Expr]
Size: TypeAlias = Expr | int

INDEX = Symbol("j", integer=True)


class RiskTerms(NamedTuple):
    """The three parts of the risk."""

    fresh_noise: Expr
    missed_signal: Expr
    fitted_noise: Expr

    @property
    def total(self) -> Expr:
        return self.fresh_noise + self.missed_signal + self.fitted_noise


def right_inverse(design: MatrixExpr) -> MatrixExpr:
    """A = X'(XX')^-1."""
    return design.T * (design * design.T) ** -1


def interpolator(design: MatrixExpr, responses: MatrixExpr) -> MatrixExpr:
    """The solution of X b = y with the least Euclidean norm."""
    return right_inverse(design) * responses


def projector(design: MatrixExpr) -> MatrixExpr:
    """The orthogonal projection onto the row space of X."""
    return right_inverse(design) * design


def unobserved_signal(design: MatrixExpr, coefficients: MatrixExpr) -> MatrixExpr:
    """b = (I - P_X) beta, the part of the signal outside the row space."""
    identity = eye(design.cols) if isinstance(design, MatrixBase) else Identity(design.cols)
    return (identity - projector(design)) * coefficients


def noise_gain(design: MatrixExpr) -> MatrixExpr:
    """X'(XX')^-2 X, the covariance of the interpolator under training noise of variance 1."""
    return design.T * (design * design.T) ** -2 * design


def prediction_cost(error: MatrixExpr, covariance: MatrixExpr) -> Expr:
    """d' Sigma d for a coefficient error d, as the trace of that 1 by 1 matrix so that it is a scalar."""
    return trace(error.T * covariance * error)


def risk_terms(
    design: MatrixExpr, covariance: MatrixExpr, coefficients: MatrixExpr, noise: Expr, fresh_noise: Expr
) -> RiskTerms:
    """The theorem: tau^2, b' Sigma b and sigma^2 tr(Sigma X'(XX')^-2 X)."""
    return RiskTerms(
        fresh_noise,
        prediction_cost(unobserved_signal(design, coefficients), covariance),
        noise * trace(covariance * noise_gain(design)),
    )


def aligned_risk_terms(
    spectrum: Entries, coefficients: Entries, samples: Size, dim: Size, noise: Expr, fresh_noise: Expr
) -> RiskTerms:
    """The corollary: the three terms for X = [I 0] and Sigma = diag(spectrum)."""
    return RiskTerms(
        fresh_noise,
        _sum(lambda j: _entry(spectrum, j) * _entry(coefficients, j) ** 2, samples + 1, dim),
        noise * _sum(lambda j: _entry(spectrum, j), 1, samples),
    )


def tail_bounds(spectrum: Entries, coefficients: Entries, samples: Size, dim: Size) -> tuple[Expr, Expr]:
    """Lower and upper bound on the aligned design's missed signal, for a descending spectrum and n < p."""
    squared_norm = _sum(lambda j: _entry(coefficients, j) ** 2, samples + 1, dim)
    return _entry(spectrum, dim) * squared_norm, _entry(spectrum, samples + 1) * squared_norm


def tail_rank(spectrum: Entries, samples: Size, dim: Size) -> Expr:
    """The sum of a descending spectrum after its first n entries, over the largest entry of that tail."""
    return _sum(lambda j: _entry(spectrum, j), samples + 1, dim) / _entry(spectrum, samples + 1)


def effective_rank(spectrum: Entries, dim: Size) -> Expr:
    """The trace over the largest eigenvalue, for a descending spectrum."""
    return tail_rank(spectrum, 0, dim)


def random_design_terms(ratio: Expr, signal: Expr, noise: Expr, fresh_noise: Expr) -> RiskTerms:
    """The limit of the three terms for isotropic Gaussian designs as p/n tends to `ratio`, other than 1.

    `signal` is |beta|^2. Below ratio 1 the estimator is least squares. From Hastie, Montanari, Rosset and Tibshirani,
    "Surprises in High-Dimensional Ridgeless Least Squares Interpolation".
    """
    return RiskTerms(
        fresh_noise,
        Piecewise((0, ratio < 1), (signal * (1 - 1 / ratio), True)),
        Piecewise((noise * ratio / (1 - ratio), ratio < 1), (noise / (ratio - 1), True)),
    )


def _entry(entries: Entries, index: Size) -> Expr:
    return entries(index) if callable(entries) else entries[index - 1]


def _sum(term: Callable[[Size], Expr], first: Size, last: Size) -> Expr:
    if isinstance(first, int) and isinstance(last, int):
        return Add(*(term(j) for j in range(first, last + 1)))
    return Sum(term(INDEX), (INDEX, first, last))
