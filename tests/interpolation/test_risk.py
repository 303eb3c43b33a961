from decimal import Decimal
from fractions import Fraction as F
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy
from scipy.stats import ortho_group

from symgeo.errors import InputError
from symgeo.numerics.interpolation import (
    aligned_risk,
    effective_rank,
    interpolation_risk,
    random_design_risk,
    tail_bounds,
    tail_rank,
)
from symgeo.theory import interpolation as theory

SPIKED = [4, 2, 1, F(1, 2), F(1, 4), F(1, 4)]
DECAYING = [F(1, 2**j) for j in range(6)]
NOISE = {"noise_variance": F(1, 5), "fresh_noise_variance": Decimal("0.1")}
DESIGN = sympy.Matrix([[1, 2, 0, -1], [0, 1, 3, 1]])
COVARIANCE = sympy.Matrix([[2, 1, 0, 0], [1, 2, 1, 0], [0, 1, 2, 1], [0, 0, 1, 2]])
SIGNAL = sympy.Matrix([1, -2, 0, 3])


@pytest.mark.parametrize(
    ("spectrum", "tail", "missed", "total"),
    [
        ([1] * 6, [1, F(1, 2), 0], "1.25", "1.95"),
        (SPIKED, [2, 0, 0], "2", "3.5"),
        (SPIKED, [0, 0, 2], "1", "2.5"),
        (DECAYING, [2, 0, 0], "0.5", "0.95"),
        (DECAYING, [0, 0, 2], "0.125", "0.575"),
    ],
)
def test_worked_examples(spectrum, tail, missed, total):
    signal = [0, 0, 0, *tail]
    terms = interpolation_risk(np.eye(3, 6, dtype=int), spectrum, signal, **NOISE)
    assert (terms.missed_signal, terms.total) == (sympy.Rational(missed), sympy.Rational(total))
    assert aligned_risk(spectrum, signal, 3, **NOISE) == terms
    rounded = aligned_risk(np.array(spectrum, dtype=float), signal, 3, **NOISE)
    assert type(rounded.total) is float
    assert rounded.total == pytest.approx(float(total))


def test_ranks_and_bounds():
    assert (effective_rank(SPIKED), tail_rank(SPIKED, 3)) == (2, 2)
    assert (effective_rank(DECAYING), tail_rank(DECAYING, 3)) == (F(63, 32), F(7, 4))
    assert tail_bounds(SPIKED, [9, 9, 9, 1, 1, 2], 3) == (F(3, 2), 3)


def test_every_route_matches_enumeration_of_the_noise():
    errors = [DESIGN.pinv() * (DESIGN * SIGNAL + 3 * sympy.Matrix(e)) - SIGNAL for e in product((-1, 1), repeat=2)]
    expected = 2 + sum((error.T * COVARIANCE * error)[0] for error in errors) / 4
    noise = {"noise_variance": 9, "fresh_noise_variance": 2}
    assert interpolation_risk(DESIGN, COVARIANCE, SIGNAL, **noise).total == expected
    assert theory.risk_terms(DESIGN, COVARIANCE, SIGNAL, 9, 2).total == expected
    t = sympy.Symbol("t")
    moved = DESIGN + t * sympy.eye(2, 4)
    assert interpolation_risk(moved, COVARIANCE, SIGNAL, **noise).total.subs(t, 0) == expected
    rounded = interpolation_risk(np.array(DESIGN, dtype=float), COVARIANCE, SIGNAL, **noise).total
    assert type(rounded) is float
    assert rounded == pytest.approx(float(expected), rel=1e-14)
    symbols = [sympy.MatrixSymbol(*each) for each in (("X", 2, 4), ("S", 4, 4), ("b", 4, 1))]
    explicit = map(sympy.ImmutableMatrix, (DESIGN, COVARIANCE, SIGNAL, sympy.eye(4)))
    values = dict(zip([*symbols, sympy.Identity(4)], explicit, strict=True))
    assert theory.risk_terms(*symbols, 9, 2).total.xreplace(values).doit() == expected


def test_integers_past_64_bits_stay_exact():
    assert interpolation_risk([[1, 0]], [1, 1], [-1, 2**63 + 1], noise_variance=0).total == (2**63 + 1) ** 2


def test_interpolator_is_the_pseudoinverse():
    assert theory.interpolator(DESIGN, sympy.Matrix([5, 7])) == DESIGN.pinv() * sympy.Matrix([5, 7])


def test_corollary_with_symbolic_sizes():
    n, p = sympy.symbols("n p", integer=True)
    terms = theory.aligned_risk_terms(lambda j: 1 / j, lambda j: j, n, p, 6, 1)
    assert terms.total.subs({n: 3, p: 5}).doit() == 1 + (4 + 5) + 11


def test_symbolic_and_irrational_entries():
    t, s = sympy.symbols("t s")
    terms = interpolation_risk([[1, t]], [1, 0.1], [0, 1], noise_variance=s)
    assert sympy.cancel(terms.missed_signal - (t**2 + F(1, 10)) / (1 + t**2) ** 2) == 0
    assert sympy.cancel(terms.fitted_noise - s * (1 + t**2 / 10) / (1 + t**2) ** 2) == 0
    assert interpolation_risk([[1, sympy.sqrt(2)]], [1, 1], [1, 0], noise_variance=1) == (0, F(2, 3), F(1, 3))
    assert float(interpolation_risk([[2.0, 0.0]], [1, 1], [0, 0], noise_variance=s).total / s) == 0.25


@pytest.mark.parametrize("condition", [1e2, 9e4, 1e8, 1e14])
@pytest.mark.parametrize("row_scale", [1, 1e30])
def test_floats_stay_accurate_on_ill_conditioned_designs(condition, row_scale):
    rng = np.random.default_rng(0)
    left, right = ortho_group.rvs(5, random_state=rng), ortho_group.rvs(9, random_state=rng)[:5]
    design = np.geomspace(1, row_scale, 5)[:, None] * (left * np.geomspace(1, 1 / condition, 5)) @ right
    factor, signal = rng.integers(-3, 4, size=(9, 7)), rng.normal(size=9)
    terms = interpolation_risk(design, factor @ factor.T, signal, noise_variance=1)
    with mpmath.workdps(200):
        x, root, beta = (mpmath.matrix(array.tolist()) for array in (design, factor, signal))
        inverse = x.T * (x * x.T) ** -1
        missed, fitted = mpmath.norm(root.T * (beta - inverse * x * beta)), mpmath.mnorm(root.T * inverse, "f")
    assert terms[1:] == pytest.approx((float(missed) ** 2, float(fitted) ** 2), rel=1e-10, abs=0)


def test_fractions_resolve_what_floats_refuse():
    with pytest.raises(InputError, match="working precision"):
        interpolation_risk([[1, 0, 0], [1, 1e-20, 0]], [1, 1, 1], [0, 0, 0], noise_variance=1)
    exact = interpolation_risk([[1, 0, 0], [1, F(1, 10**20), 0]], [1, 1, 1], [0, 0, 0], noise_variance=1)
    assert exact.total == 1 + 2 * 10**40


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_singular_covariance_is_accepted_despite_rounding(dtype):
    factor = np.random.default_rng(0).normal(size=(30, 4)).astype(dtype)
    terms = interpolation_risk(np.eye(2, 30), factor @ factor.T, np.zeros(30), noise_variance=1)
    assert terms.total == pytest.approx(np.sum(factor[:2] ** 2), rel=1e-5)


def test_random_design_limit():
    def limit(ratio, noise=1):
        return random_design_risk(ratio, signal=4, noise_variance=noise)

    assert limit(F(1, 3)) == (0, 0, F(1, 2))
    assert limit(4) == (0, 3, F(1, 3))
    assert (limit(1).total, limit(1.0).total, limit(1, noise=0).total) == (sympy.oo, np.inf, 0)


T = sympy.Symbol("t", positive=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"design": [[1, 2, 3], [2, 4, 6]]}, "rank-deficient: it has 2 rows but rank 1"),
        ({"design": [[0.1, 0.2, 0.3], [0.3, 0.6, 0.9]]}, "rank-deficient"),
        ({"design": [[0.0, 0.0, 0.0]]}, "rank-deficient"),
        ({"design": [[1, T, 0], [T, T**2, 0]]}, "rank-deficient"),
        ({"design": [[1, 1, 0], [1, sympy.sin(T) ** 2 + sympy.cos(T) ** 2, 0]]}, "rank-deficient"),
        ({"design": np.eye(4, 3)}, "rank-deficient"),
        ({"design": [1, 2, 3]}, "must be a matrix"),
        ({"design": [[1, 2, 3], [1]]}, "different lengths"),
        ({"design": [[1, np.nan, 0]]}, "design must be finite"),
        ({"design": [[F(1), np.nan, 0]]}, "finite real"),
        ({"design": [["1", "0", "0"]]}, "not text"),
        ({"design": [[1j, 0, 0]]}, "complex"),
        ({"design": sympy.MatrixSymbol("X", 2, 3)}, "explicit entries"),
        ({"covariance": np.eye(2)}, r"shape \(3, 3\)"),
        ({"covariance": [1, -1, 1]}, "semidefinite: diagonal entry 1"),
        ({"covariance": [1, -T, 1]}, "semidefinite"),
        ({"covariance": [[1, 1, 0], [0, 1, 0], [0, 0, 1]]}, "not symmetric"),
        ({"covariance": [[1, 0.5, 0], [0, 1, 0], [0, 0, 1]]}, "not symmetric"),
        ({"covariance": [[1, 0, 0], [0, 0, 1], [0, 1, 0]]}, "semidefinite"),
        ({"covariance": [[1.0, 0, 0], [0, 0, 1], [0, 1, 0]]}, "semidefinite"),
        ({"covariance": [[1e30, 0, 0], [0, 1, 2], [0, 2, 1]]}, "semidefinite"),
        ({"covariance": [[1, 0, 0], [0, 1, 1], [0, 1, 1 - F(1, 10**30)]]}, "semidefinite"),
        ({"covariance": [[1, 0, 0], [0, 1, sympy.sqrt(2)], [0, sympy.sqrt(2), 1]]}, "semidefinite"),
        ({"covariance": [[1, 0, 0], [0, T, 2 * T], [0, 2 * T, T]]}, "semidefinite"),
        ({"coefficients": [1, 2]}, "must have 3 entries"),
        ({"noise_variance": -0.1}, "noise_variance must be one non-negative"),
        ({"noise_variance": None}, "noise_variance must hold"),
    ],
)
def test_bad_problem_names_its_cause(change, message):
    problem = {"design": [[1, 0, 0]], "covariance": [1, 1, 1], "coefficients": [1, 1, 1], "noise_variance": 1}
    with pytest.raises(InputError, match=message):
        interpolation_risk(**problem | change)


@pytest.mark.parametrize(
    ("spectrum", "samples", "message"),
    [([1, 2], 0, "descending"), ([1, 0], 1, "undefined"), ([1, -1], 0, "semidefinite"), ([2, 1], 2, "samples")],
)
def test_bad_spectrum_names_its_cause(spectrum, samples, message):
    with pytest.raises(InputError, match=message):
        tail_rank(spectrum, samples)
