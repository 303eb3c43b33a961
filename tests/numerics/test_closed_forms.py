"""The closed forms against direct quadrature of their definitions, written out again here."""

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import MP, MPMATH
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law
from symgeo.theory import spikes

points = given(alpha=st.floats(0.01, 0.95).map(mpmath.mpf), t=st.floats(0.05, 3.1).map(mpmath.mpf))
quick = settings(derandomize=True, deadline=None, max_examples=6)


@pytest.fixture(autouse=True, scope="module")
def thirty_digits():
    with mpmath.workdps(30):
        yield


def value(formula, *arguments):
    with MPMATH.precision(mpmath.mp.prec):
        return mpmath.mpf(compile_formula(formula, MPMATH.arithmetic)(*map(MP.mpf, arguments)))


def f(u):
    return 1 / u + mpmath.log(u)


@pytest.mark.parametrize(
    ("formula", "g"),
    [
        (law.tail_mass, lambda u, cut: 1),
        (law.tail_inverse, lambda u, cut: 1 / u),
        (law.tail_log, lambda u, cut: mpmath.log(u)),
        (pca.data_bias, lambda u, cut: f(u) - 1),
        (pca.threshold_function, lambda u, cut: f(u) - f(cut)),
    ],
)
@quick
@points
def test_tail_integrals(formula, g, alpha, t):
    lower, upper, cut = (1 - alpha**0.5) ** 2, (1 + alpha**0.5) ** 2, value(law.eigenvalue, t, alpha)
    integral = mpmath.quad(
        lambda u: g(u, cut) * abs((upper - u) * (u - lower)) ** 0.5 / u, [cut, 2 * cut / (1 + cut / upper), upper]
    )
    assert abs(value(formula, t, alpha) - integral / (2 * mpmath.pi * alpha)) < 1e-22


@quick
@points
def test_finite_size_correction(alpha, t):
    at_cut = f(value(law.eigenvalue, t, alpha))
    arc = mpmath.quad(lambda s: f(1 + alpha + 2 * alpha**0.5 * mpmath.cos(s)) - at_cut, [0, t * 0.9, t])
    expected = (f((1 + alpha**0.5) ** 2) - at_cut) / 4 - arc / (2 * mpmath.pi)
    assert abs(value(pca.finite_size_correction, t, alpha) - expected) < 1e-22


@quick
@points
def test_slopes_are_derivatives(alpha, t):
    slope = mpmath.diff(lambda s: value(pca.threshold_function, s, alpha), t)
    assert abs(value(pca.threshold_slope, t, alpha) - slope) < 1e-22
    slope = mpmath.diff(lambda s: value(spikes.outlier, s, alpha), 1 + t)
    assert abs(value(spikes.outlier_slope, 1 + t, alpha) - slope) < 1e-22


@quick
@points
def test_stable_forms_equal_their_originals(alpha, t):
    x, lam = alpha**0.5, value(law.eigenvalue, t, alpha)
    sine, cosine, lower, upper = mpmath.sin(t / 2), mpmath.cos(t / 2), (1 - x) ** 2, (1 + x) ** 2
    mass = value(law.tail_mass, t, alpha)
    pairs = [
        (value(law.stable_tail_mass, sine, cosine, t, x, 1 + x, 1 - x), mass),
        (value(law.stable_tail_mass, cosine, sine, mpmath.pi - t, -x, 1 - x, 1 + x), 1 - mass),
        (value(law.stable_eigenvalue, sine, cosine, lower, upper), lam),
        (value(law.stable_density, lam, alpha, lam - lower, upper - lam), value(law.density, lam, alpha)),
        (value(law.stable_angle_density, sine, cosine, lam), value(law.angle_density, t, alpha)),
        (value(pca.stable_excess, lam), f(lam) - 1),
        (value(law.angle, lam, alpha), t),
        (value(pca.full_rank_limit, alpha), value(pca.data_bias, +mpmath.pi, alpha)),
    ]
    assert max(abs(rewritten - original) for rewritten, original in pairs) < 1e-24
