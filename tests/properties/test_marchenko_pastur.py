"""The formulas of the Marchenko-Pastur law against sampled Wishart matrices, and against mpmath's quadrature."""

import mpmath
import numpy as np
import pytest
from sympy import Rational, cos, pi, sin, sqrt, symbols

from symgeo import cross_check
from symgeo.theory import marchenko_pastur as law
from symgeo.theory import spikes

alpha, t, theta, z, D = symbols("alpha t theta z D")
N = 48
ANGLES = "1/100 <= alpha <= 99/100, 1/10 <= t <= 3"
TAILS = {
    "mass": (law.tail_mass, lambda lam: lam**0, lambda lam: 1),
    "inverse": (law.tail_inverse, np.reciprocal, lambda lam: 1 / lam),
    "log": (law.tail_log, np.log, mpmath.log),
}


def agrees_and_has_power(formula, factor, **options):
    cross_check(formula, **options)
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(Rational(factor) * formula, **options)


def spectra(rng, samples, draws=60):
    data = rng.standard_normal((draws, samples, N))
    return np.linalg.eigvalsh(data.transpose(0, 2, 1) @ data / samples)


def density(lam, alpha):
    return mpmath.sqrt(abs(4 * alpha - (lam - 1 - alpha) ** 2)) / (2 * mpmath.pi * alpha * lam)


def at_angle(t, alpha):
    return abs(1 + mpmath.sqrt(alpha) * mpmath.expj(t)) ** 2


def integral_above(g, t, alpha):
    return float(mpmath.quad(lambda lam: g(lam) * density(lam, alpha), [at_angle(t, alpha), at_angle(0, alpha)]))


@pytest.mark.parametrize("name", TAILS)
def test_tail_integrals_are_means_over_sampled_spectra(name):
    formula, g, _ = TAILS[name]

    def sampler(rng, D, t):
        lam = spectra(rng, D)
        return np.mean(g(lam) * (lam > float(at_angle(t, N / D))), axis=1)

    # A sum over eigenvalues has a bias of order one, which is 1/N of the mean.
    options = {"where": "100 <= D <= 200, 1 <= t <= 5/2", "integer": "D", "allowance": f"1/{N}", "points": 6}
    agrees_and_has_power(formula(t, N / D), "3/2", sampler=sampler, **options)


@pytest.mark.parametrize("name", TAILS)
def test_tail_integrals_equal_their_quadratures(name):
    formula, _, g = TAILS[name]
    options = {"implementation": lambda t, alpha: integral_above(g, t, alpha), "where": ANGLES, "points": 10}
    agrees_and_has_power(formula(t, alpha), "1.000001", **options)


@pytest.mark.parametrize("order", [2, 3])
def test_moments_are_means_over_sampled_spectra(order):
    options = {"where": "60 <= D <= 200", "integer": "D", "allowance": f"{order}*{order - 1}/D", "points": 5}
    agrees_and_has_power(
        law.moment(order, N / D), "5/4", sampler=lambda rng, D: np.mean(spectra(rng, D) ** order, axis=1), **options
    )


HALVES = sin(t / 2), cos(t / 2)
EDGES = law.lower_edge(alpha), law.upper_edge(alpha)
LAM = law.eigenvalue(t, alpha)


def stable_mass(x):
    return law.stable_tail_mass(*HALVES, t, x, 1 + x, 1 - x)


def angle_density(t, alpha):
    return -density(at_angle(t, alpha), alpha) * mpmath.diff(lambda y: at_angle(y, alpha), t)


DETERMINISTIC = {
    "density": (law.density(LAM, alpha), lambda t, alpha: density(at_angle(t, alpha), alpha)),
    "stable density": (
        law.stable_density(LAM, alpha, LAM - EDGES[0], EDGES[1] - LAM),
        lambda t, alpha: density(at_angle(t, alpha), alpha),
    ),
    "angle": (law.angle(LAM, alpha), lambda t, alpha: t),
    "stable eigenvalue": (law.stable_eigenvalue(*HALVES, *EDGES), at_angle),
    "angle density": (law.angle_density(t, alpha), angle_density),
    "stable angle density": (law.stable_angle_density(*HALVES, LAM), angle_density),
    "stable mass": (stable_mass(sqrt(alpha)), lambda t, alpha: integral_above(lambda lam: 1, t, alpha)),
    "stable mass from below": (
        1 - stable_mass(-sqrt(alpha)).subs(t, pi - t),
        lambda t, alpha: integral_above(lambda lam: 1, t, alpha),
    ),
    "arc inverse": (law.arc_inverse(t, alpha), lambda t, alpha: mpmath.quad(lambda y: 1 / at_angle(y, alpha), [0, t])),
    "arc log": (law.arc_log(t, alpha), lambda t, alpha: mpmath.quad(lambda y: mpmath.log(at_angle(y, alpha)), [0, t])),
}


@pytest.mark.parametrize("name", DETERMINISTIC)
def test_forms_in_the_angle_equal_an_independent_evaluation(name):
    formula, reference = DETERMINISTIC[name]
    options = {"implementation": lambda t, alpha: float(reference(t, alpha)), "where": ANGLES, "points": 8}
    agrees_and_has_power(formula, "1.000001", **options)


@pytest.mark.parametrize("form", [law.stieltjes, law.stable_stieltjes])
def test_stieltjes_transform_is_the_mean_resolvent(form):
    root = -sqrt((z - law.lower_edge(N / D)) * (z - law.upper_edge(N / D)))
    options = {"where": "30 <= D <= 200, -3 <= z <= -1", "integer": "D", "allowance": f"1/(4*{N})", "points": 5}
    agrees_and_has_power(
        form(z, N / D, root), "11/10", sampler=lambda rng, D, z: np.mean(1 / (spectra(rng, D) - z), axis=1), **options
    )


@pytest.mark.parametrize("formula", [spikes.outlier, spikes.overlap])
def test_a_strong_spike_shows_where_predicted(formula):
    def sampler(rng, D, theta):
        data = rng.standard_normal((60, D, N))
        data[:, :, 0] *= np.sqrt(1 + theta)
        values, vectors = np.linalg.eigh(data.transpose(0, 2, 1) @ data / D)
        return values[:, -1] if formula is spikes.outlier else vectors[:, 0, -1] ** 2

    options = {"where": "100 <= D <= 200, 3 <= theta <= 6", "integer": "D", "allowance": f"1/{N}", "points": 4}
    agrees_and_has_power(formula(1 + theta, N / D), "5/4", sampler=sampler, **options)
