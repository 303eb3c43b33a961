import pytest
import sympy
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import ARB, MPMATH
from symgeo.numerics.rounding import round_ball, round_ratio
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

inside = st.fractions(0, 1, max_denominator=1000).filter(lambda value: 0 < value < 1)


def awkward(x, y):
    return sympy.Rational(1, 3) - x ** sympy.Rational(-3, 2) / (7 * y**3) + sympy.pi / x - 2 * sympy.exp(-y)


@pytest.mark.parametrize("formula", [awkward, pca.threshold_function, pca.finite_size_correction])
@settings(derandomize=True, deadline=None, max_examples=12)
@given(first=inside, second=inside, bits=st.integers(8, 100))
def test_a_ball_contains_the_value_that_sympy_gives(formula, first, second, bits):
    expected = formula(sympy.Rational(3 * first), sympy.Rational(second)).evalf(50)
    with ARB.precision(bits):
        arguments = [ARB.arithmetic["rational"](*value.as_integer_ratio()) for value in (3 * first, second)]
        ball = compile_formula(formula, ARB.arithmetic)(*arguments)
    with ARB.precision(300):
        assert ball.contains(arb(str(expected)))
    assert bits < 70 or ball.rad() < 1e-6


@settings(derandomize=True, deadline=None, max_examples=150)
@given(u=st.floats(-4, 0.999), v=st.floats(-4, 4))
def test_the_two_dilogarithms_agree(u, v):
    with MPMATH.precision(150), ARB.precision(150):
        estimate = MPMATH.arithmetic["imag_dilog"](MPMATH.exact(u), MPMATH.exact(v))
        assert abs(ARB.arithmetic["imag_dilog"](arb(u), arb(v)) - arb(estimate)) < 1e-40


def test_the_square_of_a_ball_around_zero_is_finite():
    assert compile_formula(lambda x: x**2, ARB.arithmetic)(arb(0, 1)).contains(1)
    assert compile_formula(lambda x: x**2, ARB.arithmetic)(arb(0, 1)).is_finite()


def test_an_unsupported_formula_is_refused():
    with pytest.raises(NotImplementedError):
        compile_formula(lambda x: law.tail_mass_integral(x, sympy.S.Half), ARB.arithmetic)


@pytest.mark.parametrize(
    ("top", "bottom", "digits", "expected"),
    [(9, 4, 2, "2.2"), (47, 20, 2, "2.4"), (1, 4, 5, "0.25000"), (9996, 10000, 3, "1.00"), (2, 3, 1, "0.7")],
)
def test_rounding_is_half_to_even_and_keeps_zeros(top, bottom, digits, expected):
    assert str(round_ratio(top, bottom, digits)) == expected


def test_a_ball_across_a_rounding_boundary_has_no_rounding():
    assert str(round_ball(arb(0.125, 1e-9), 3)) == "0.125"
    assert round_ball(arb(0.125, 1e-9), 2) is None
    assert round_ball(arb("nan"), 2) is None
