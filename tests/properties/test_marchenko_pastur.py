"""The formulas of the Marchenko-Pastur law against mpmath's quadrature."""

import mpmath
import pytest
from sympy import Rational, cos, pi, sin, sqrt, symbols

from symgeo import cross_check
from symgeo.theory import marchenko_pastur as law

alpha, t = symbols("alpha t")
ANGLES = "1/100 <= alpha <= 99/100, 1/10 <= t <= 3"
TAILS = {
    "mass": (law.tail_mass, lambda lam: 1),
    "inverse": (law.tail_inverse, lambda lam: 1 / lam),
    "log": (law.tail_log, mpmath.log),
}


def agrees_and_has_power(formula, factor, **options):
    cross_check(formula, **options)
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(Rational(factor) * formula, **options)


def density(lam, alpha):
    return mpmath.sqrt(abs(4 * alpha - (lam - 1 - alpha) ** 2)) / (2 * mpmath.pi * alpha * lam)


def at_angle(t, alpha):
    return abs(1 + mpmath.sqrt(alpha) * mpmath.expj(t)) ** 2


def integral_above(g, t, alpha):
    return float(mpmath.quad(lambda lam: g(lam) * density(lam, alpha), [at_angle(t, alpha), at_angle(0, alpha)]))


@pytest.mark.parametrize("name", TAILS)
def test_tail_integrals_equal_their_quadratures(name):
    formula, g = TAILS[name]
    options = {"implementation": lambda t, alpha: integral_above(g, t, alpha), "where": ANGLES, "points": 10}
    agrees_and_has_power(formula(t, alpha), "1.000001", **options)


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
