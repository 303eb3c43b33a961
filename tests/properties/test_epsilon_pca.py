"""The formulas of epsilon-PCA against sampled log-density ratios and Wishart matrices, and against mpmath."""

import mpmath
import numpy as np
import pytest
from sympy import Rational, symbols

from symgeo import cross_check
from symgeo.proofs import cutoff, threshold
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import gaussian
from symgeo.theory import marchenko_pastur as law

alpha, c, epsilon, s, t, D, K, N = symbols("alpha c epsilon s t D K N")
DIM = 48
FLOORS = "1/5 <= epsilon <= 4"
VOCABULARY = [*cutoff.ERRORS, threshold.angle, threshold.growth, threshold.bend, threshold.middle]


def agrees_and_has_power(formula, factor, **options):
    cross_check(formula, **options)
    wrong = f"{factor}*({formula})" if isinstance(formula, str) else Rational(factor) * formula
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(wrong, **options)


def log_density(points, variances):
    return -np.sum(points**2 / variances + np.log(2 * np.pi * variances), axis=-1) / 2


def spectra(rng, dim, samples, draws=60):
    data = rng.standard_normal((draws, samples, dim))
    return np.linalg.eigvalsh(data.transpose(0, 2, 1) @ data / samples)


def doubled_kl(variances):
    return np.sum(1 / variances + np.log(variances) - 1, axis=-1)


def trained(rng, samples, t, epsilon, dim=DIM, draws=60):
    """The variances of the models that keep the eigenvalues above the angle t."""
    lam = spectra(rng, dim, samples, draws)
    return np.where(lam > abs(1 + np.sqrt(dim / samples) * np.exp(1j * t)) ** 2, lam, epsilon)


def test_distortion_is_a_mean_log_density_ratio():
    def sampler(rng, epsilon):
        points = rng.standard_normal((20_000, 1))
        return log_density(points, 1.0) - log_density(points, epsilon)

    agrees_and_has_power(gaussian.scalar_kl(1, epsilon), "5/4", sampler=sampler, where=FLOORS, points=10)


def test_model_error_is_a_mean_log_density_ratio():
    def sampler(rng, K, epsilon):
        points = rng.standard_normal((5000, 8))
        return log_density(points, 1.0) - log_density(points, np.where(np.arange(8) < K, 1.0, epsilon))

    options = {"where": [FLOORS, "0 <= K <= 8"], "integer": "K", "points": 10}
    agrees_and_has_power(8 * pca.model_error(K / 8, epsilon) / 2, "5/4", sampler=sampler, **options)


def test_change_from_keeping_a_direction_is_a_mean_log_density_ratio():
    def sampler(rng, c, s, epsilon):
        points = np.sqrt(s) * rng.standard_normal((20_000, 1))
        return 2 * (log_density(points, epsilon) - log_density(points, c))

    where = [FLOORS, "1/5 <= c <= 4, 1/2 <= s <= 5"]
    agrees_and_has_power(pca.keep_change(c, s, epsilon), "5/4", sampler=sampler, where=where, points=10)


def test_limiting_error_is_the_mean_divergence_of_trained_models():
    def sampler(rng, D, t, epsilon):
        return doubled_kl(trained(rng, D, t, epsilon)) / DIM

    options = {"where": "100 <= D <= 200, 1 <= t <= 5/2, 1/4 <= epsilon <= 3/4", "integer": "D", "points": 6}
    formula = pca.generalization_error(t, DIM / D, epsilon)
    agrees_and_has_power(formula, "5/4", sampler=sampler, allowance=f"1/{DIM}", **options)


def test_data_bias_is_the_divergence_of_the_e_mixture():
    def mixture_error(D, K):
        kept = spectra(np.random.default_rng(0), DIM, D, 100)[:, -K:]
        return doubled_kl(1 / np.mean(1 / kept, axis=0)) / DIM

    agrees_and_has_power(
        pca.data_bias(t, DIM / D),
        "3/2",
        implementation=lambda D, t: mixture_error(D, round(DIM * float(law.tail_mass(t, DIM / D)))),
        where="100 <= D <= 200, 1 <= t <= 5/2",
        integer="D",
        allowance=f"1/(2*{DIM})",
        points=5,
    )


def test_finite_size_correction_is_what_the_limit_misses():
    def sampler(rng, D, t):
        floor = abs(1 + np.sqrt(16 / D) * np.exp(1j * t)) ** 2
        return doubled_kl(trained(rng, D, t, floor, dim=16, draws=3000))

    limit = 16 * pca.generalization_error(t, 16 / D, law.eigenvalue(t, 16 / D))
    options = {"where": "32 <= D <= 40, 9/4 <= t <= 5/2", "integer": "D", "allowance": "1/32", "points": 3}
    cross_check(limit + pca.finite_size_correction(t, 16 / D), sampler=sampler, **options)
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(limit - pca.finite_size_correction(t, 16 / D), sampler=sampler, **options)


def test_exact_error_at_full_rank():
    def sampler(rng, N, D):
        return doubled_kl(spectra(rng, N, D, 3000)) / 2

    options = {"where": "2 <= N <= 5, 20 <= D <= 40", "integer": ["N", "D"], "points": 5}
    agrees_and_has_power(pca.full_rank_error(N, D), "5/4", sampler=sampler, **options)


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
