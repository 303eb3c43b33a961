"""Divergences, exponential families and e-mixtures on any space (eq. 5 and 6).

A density is an expression in a point of the space. `integral` takes such an expression to its integral or sum over the
space, and `average` takes one in a training set to its mean.
"""

from collections.abc import Callable

from sympy import Expr, S, exp, log, pi

Total = Callable[[Expr], Expr]


def p_log_p(p: Expr) -> Expr:
    """p log p, written so that it is defined, and zero, at p = 0."""
    return log(p**p)


def entropy(truth: Expr, integral: Total) -> Expr:
    return -integral(p_log_p(truth))


def cross_entropy(truth: Expr, model: Expr, integral: Total) -> Expr:
    return -integral(truth * log(model))


def divergence(truth: Expr, model: Expr, integral: Total, *, may_vanish: bool = False) -> Expr:
    """KL(truth || model) for a positive model. The truth is positive too, unless it `may_vanish`."""
    return integral(p_log_p(truth) - truth * log(model) if may_vanish else truth * log(truth / model))


def algebraic_bias(truth: Expr, projection: Expr, mixture: Expr, integral: Total) -> Expr:
    """The form of the data bias that is additive in every model class (eq. 12)."""
    return integral(truth * log(projection / mixture))


def partition_function(exponent: Expr, integral: Total) -> Expr:
    """Its logarithm is the cumulant function, if the exponent is the natural parameter times the statistic."""
    return integral(exp(exponent))


def geometric_mean(model: Expr, average: Total) -> Expr:
    """The e-mixture before it is normalised."""
    return exp(average(log(model)))


def bernoulli(probability: Expr, bit: Expr) -> Expr:
    return bit * probability + (1 - bit) * (1 - probability)


def normal_log_density(point: Expr, variance: Expr) -> Expr:
    return -(point**2) / (2 * variance) - S.Half * log(2 * pi * variance)


def harmonic_mean(variance: Expr, average: Total) -> Expr:
    """The variance of the e-mixture of centred normal laws."""
    return 1 / average(1 / variance)
