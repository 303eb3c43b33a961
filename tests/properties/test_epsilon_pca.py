"""The formulas of epsilon-PCA against mpmath, and the finite-size correction against Wishart matrices."""

import mpmath
import numpy as np
import pytest
from sympy import Rational, symbols

from symgeo import cross_check
from symgeo.proofs import cutoff, threshold
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

alpha, epsilon, t, D = symbols("alpha epsilon t D")
FLOORS = "1/5 <= epsilon <= 4"
VOCABULARY = [*cutoff.ERRORS, threshold.angle, threshold.growth, threshold.bend, threshold.middle]


def agrees_and_has_power(formula, factor, **options):
    cross_check(formula, **options)
    wrong = f"{factor}*({formula})" if isinstance(formula, str) else Rational(factor) * formula
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(wrong, **options)


def spectra(rng, dim, samples, draws):
    data = rng.standard_normal((draws, samples, dim))
    return np.linalg.eigvalsh(data.transpose(0, 2, 1) @ data / samples)


def doubled_kl(variances):
    return np.sum(1 / variances + np.log(variances) - 1, axis=-1)


def trained(rng, samples, t, epsilon, dim, draws):
    """The variances of the models that keep the eigenvalues above the angle t."""
    lam = spectra(rng, dim, samples, draws)
    return np.where(lam > abs(1 + np.sqrt(dim / samples) * np.exp(1j * t)) ** 2, lam, epsilon)


def test_finite_size_correction_is_what_the_limit_misses():
    def sampler(rng, D, t):
        floor = abs(1 + np.sqrt(16 / D) * np.exp(1j * t)) ** 2
        return doubled_kl(trained(rng, D, t, floor, dim=16, draws=3000))

    limit = 16 * pca.generalization_error(t, 16 / D, law.eigenvalue(t, 16 / D))
    options = {"where": "32 <= D <= 40, 9/4 <= t <= 5/2", "integer": "D", "allowance": "1/32", "points": 3}
    cross_check(limit + pca.finite_size_correction(t, 16 / D), sampler=sampler, **options)
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(limit - pca.finite_size_correction(t, 16 / D), sampler=sampler, **options)


def cost(lam):
    return 1 / lam + mpmath.log(lam)


def density(lam, alpha):
    return mpmath.sqrt(abs(4 * alpha - (lam - 1 - alpha) ** 2)) / (2 * mpmath.pi * alpha * lam)


def above(g, cut, alpha):
    return mpmath.quad(lambda lam: g(lam) * density(lam, alpha), [cut, (1 + mpmath.sqrt(alpha)) ** 2])


def at_angle(t, alpha):
    return abs(1 + mpmath.sqrt(alpha) * mpmath.expj(t)) ** 2


def difference(floor, alpha):
    return above(lambda lam: cost(lam) - cost(floor), floor, alpha)


def slope(function, x, step=1e-4):
    """A central difference of fourth order."""
    return (8 * (function(x + step) - function(x - step)) - function(x + 2 * step) + function(x - 2 * step)) / (
        12 * step
    )


def in_the_rank(function, cut, alpha):
    return slope(function, cut) / slope(lambda y: above(lambda lam: 1, y, alpha), cut)


def error_slope(cut, floor, alpha):
    return in_the_rank(lambda y: above(lambda lam: cost(lam) - cost(floor), y, alpha), cut, alpha)


def growth(floor, alpha):
    return mpmath.pi * alpha**2 * slope(lambda a: difference(floor, a), alpha)


RATIOS = "1/5 <= alpha <= 4/5"
ANGLES = [RATIOS, "1/2 <= t <= 3"]
LOW_FLOORS = [RATIOS, "2/5 <= epsilon <= 9/10"]
DETERMINISTIC = {
    "stable excess": (pca.stable_excess(epsilon), FLOORS, lambda epsilon: cost(epsilon) - 1),
    "conjugate root": (
        pca.conjugate_above(epsilon),
        "1/5 <= epsilon <= 9/10",
        lambda epsilon: mpmath.findroot(
            lambda y: cost(y) - cost(epsilon), (1.01, 100), solver="illinois", maxsteps=200
        ),
    ),
    "edge gap": (
        "4*x/(1 - x^2)^2 - 2*log((1 + x)/(1 - x))",
        "1/10 <= x <= 9/10",
        lambda x: cost((1 - x) ** 2) - cost((1 + x) ** 2),
    ),
    "edge gap derivative": (
        "4*x^2*(5 - x^2)/(1 - x^2)^3",
        "1/10 <= x <= 9/10",
        lambda x: mpmath.diff(lambda y: cost((1 - y) ** 2) - cost((1 + y) ** 2), x),
    ),
    "slope in the rank": (
        "f(c) - f(epsilon)",
        [*LOW_FLOORS, "1 <= c <= 2"],
        lambda alpha, c, epsilon: error_slope(c, epsilon, alpha),
    ),
    "curvature in the rank": (
        "(1 - epsilon)/(epsilon^2*p(epsilon))",
        LOW_FLOORS,
        lambda alpha, epsilon: in_the_rank(cost, epsilon, alpha),
    ),
    "envelope": (
        "r(epsilon)*(1 - epsilon)/epsilon^2",
        LOW_FLOORS,
        lambda alpha, epsilon: slope(lambda y: difference(y, alpha), epsilon),
    ),
    "threshold function": (
        pca.threshold_function(t, alpha),
        ANGLES,
        lambda alpha, t: difference(at_angle(t, alpha), alpha),
    ),
    "threshold slope": (
        pca.threshold_slope(t, alpha),
        ANGLES,
        lambda alpha, t: slope(lambda y: difference(at_angle(y, alpha), alpha), t),
    ),
    "full rank": (
        pca.full_rank_limit(alpha),
        RATIOS,
        lambda alpha: above(lambda lam: cost(lam) - 1, (1 - mpmath.sqrt(alpha)) ** 2, alpha),
    ),
    "growth with the ratio": (
        "M(tau(epsilon, alpha), alpha)",
        LOW_FLOORS,
        lambda alpha, epsilon: growth(epsilon, alpha),
    ),
    "its derivative at 1": ("A(tau_1(alpha), alpha)", RATIOS, lambda alpha: slope(lambda a: growth(1, a), alpha, 1e-3)),
}


@pytest.mark.parametrize("name", DETERMINISTIC)
def test_identities_equal_an_independent_evaluation(name):
    formula, where, reference = DETERMINISTIC[name]
    agrees_and_has_power(
        formula,
        "1.0001",
        implementation=lambda **point: float(reference(**point)),
        where=where,
        define=VOCABULARY,
        rtol=1e-7,
        points=4,
    )
