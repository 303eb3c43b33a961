"""Taylor models contain the values that mpmath gives, are tight, and say nothing across a singularity."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx

from symgeo.kernel.intervals import Interval
from symgeo.kernel.taylor import taylor_bounds
from symgeo.syntax.parser import parse_expression
from symgeo.terms import unfold, var

x = var("x")


def bound(formula, lo, hi, order=12):
    term = unfold(parse_expression(formula))
    return taylor_bounds(term, x, Interval(arb(lo), arb(hi)), order, 128).get(term)


@pytest.mark.parametrize("order", [1, 2, 5, 14])
@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("exp(x)/(1 + x^2) - tan(x/2)", lambda t: mpmath.exp(t) / (1 + t * t) - mpmath.tan(t / 2)),
        ("x^x*log(x) + abs(x - 2)^-3", lambda t: t**t * mpmath.log(t) + abs(t - 2) ** -3),
        ("sqrt(x)*erf(x) - acos(x/2)*tanh(x)", lambda t: t**0.5 * mpmath.erf(t) - mpmath.acos(t / 2) * mpmath.tanh(t)),
        ("sin(20*x)*gamma(x) + (x - 3/4)^15", lambda t: mpmath.sin(20 * t) * mpmath.gamma(t) + (t - 0.75) ** 15),
    ],
)
def test_the_bound_holds_all_over_the_span(formula, function, order):
    span = bound(formula, 0.625, 0.875, order)
    assert all(span.lo <= float(function(mpmath.mpf(k) / 64)) <= span.hi for k in range(40, 57))


def test_parts_that_nearly_cancel_get_a_tight_bound():
    # The next term of the series is x**7/5040, which is below 2**-33 here.
    span = bound("sin(x) - x + x^3/6 - x^5/120", 0, 0.125)
    assert max(-span.lo, span.hi) < float(Fraction(1, 2**32))


@pytest.mark.parametrize("formula", ["x/x", "abs(x)", "sqrt(x)", "log(x)", "x^-2", "tan(2*x)", "asin(x)", "gamma(x)"])
@pytest.mark.parametrize("lo", [-1, 0])
def test_there_is_no_bound_across_a_singularity(formula, lo):
    cap = ctx.cap
    assert bound(formula, lo, 1) is None
    assert ctx.cap == cap
