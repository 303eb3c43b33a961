"""Limits, from the claim to the verdict."""

import mpmath
import pytest
from flint import arb, ctx

from symgeo import Claim
from symgeo.running.decide import decide
from symgeo.strategies.points.numeric import value
from symgeo.syntax.parser import parse_expression
from symgeo.terms import unfold, var

CLAIMS = [
    ("proved", "limit(log(exp(b*x) + exp(b*y))/b, b, oo) == max(x, y)", "", ""),
    ("proved", "limit(((x**p + y**p)/2)**(1/p), p, 0) == sqrt(x*y)", "x > 0, y > 0", ""),
    (
        "proved",
        "limit(binomial(n, k)*(l/n)**k*(1 - l/n)**(n - k), n, oo) == exp(-l)*l**k/factorial(k)",
        "l > 0, k >= 0",
        "k",
    ),
    ("proved", "limit(r**n, n, oo) == 0", "-1 < r < 1", ""),
    ("proved", "limit(n*r**n, n, oo) == 0", "abs(r) < 1", ""),
    ("refuted", "limit(r**n, n, oo) == 0", "0 < r <= 1", ""),
    ("refuted", "limit(r**x*sin(pi*x), x, oo) == 0", "-1 < r <= 1, r > 1/2", ""),
    ("refuted", "limit(sin(1/x), x, 0) == 0", "", ""),
    ("refuted", "limit((-1)**n, n, oo) == 1", "", ""),
    ("refuted", "limit(x*sin(x), x, oo) >= 0", "", ""),
    ("refuted", "limit(log(x), x, 0) < 0", "", ""),
    ("refuted", "limit(x**a*log(x), x, 0) == 0", "a >= 0", ""),
    ("refuted", "limit(x**a, x, 0) == 0", "a >= 0", ""),
    ("proved", "limit(tanh(m*t), t, oo) >= 0", "m >= 0", ""),
    ("proved", "limit(gamma(n + a)/(gamma(n)*n**a), n, oo) == 1", "", ""),
    ("proved", "limit(cos(t/sqrt(n))**n, n, oo) == exp(-t**2/2)", "", ""),
    ("refuted", "limit(s**2/(s**2 + l), l, 0) == 1", "s >= 0", ""),
    ("proved", "limit(log(erfc(a*x))/x**2, x, oo) == -a**2", "a > 0", ""),
    ("proved", "limit(floor(n*x)/n, n, oo) == x", "", ""),
    ("proved", "limit(exp(LambertW(x))*log(x)/x, x, oo) == 1", "", ""),
    ("proved", "limit((x**a - a**x)/(x - a), x, a) == a**a*(1 - log(a))", "a > 0", ""),
    ("proved", "limit(log(1 + x**a)/log(x), x, oo) == max(a, 0)", "", ""),
    ("proved", "limit(integrate(exp(t**2), (t, 0, x))*x*exp(-x**2), x, oo) == 1/2", "", ""),
    ("proved", "limit(limit(x/(x + y), x, 0), y, 0) == 0", "", ""),
    ("refuted", "limit((1 + 1/n)**(n**2)*exp(-n), n, oo) == 1", "", ""),
    ("proved", "limit(summation(1/k, (k, 1, n)) - log(n), n, oo) == -digamma(1)", "", ""),
    ("proved", "limit(summation(1/sqrt(k), (k, 1, n))/sqrt(n), n, oo) == 2", "", ""),
    ("proved", "limit(summation(n/(n**2 + k**2), (k, 1, n)), n, oo) == pi/4", "", ""),
    ("proved", "limit(summation(x**k/factorial(k), (k, 0, n)), n, oo) == exp(x)", "", ""),
    ("refuted", "limit(summation(1/k, (k, 1, n)), n, oo) < 1000", "", ""),
    ("proved", "limit(summation(r**k, (k, 0, n - 1)), r, 1) == n", "n >= 1", "n"),
    ("proved", "limit(summation(1/sqrt(n**2 + k), (k, 1, n)), n, oo) == 1", "", ""),
]


@pytest.mark.parametrize(("outcome", "statement", "where", "whole"), CLAIMS)
def test_claim(outcome, statement, where, whole):
    claim = Claim("claim", statement, where=where or (), integer=whole.split())
    assert decide(claim, {}, seconds=120, seed=0).outcome == outcome


def approximately(text, **point):
    with ctx.workprec(64):
        return value(unfold(parse_expression(text)), {var(name): arb(number) for name, number in point.items()})


def test_a_tiny_exponent_is_not_taken_for_zero():
    assert approximately("limit(x**a, x, 0)", a=1e-30) == 0


def test_an_oscillating_limit_has_no_approximation():
    assert not approximately("limit(sin(a*x), x, oo)", a=1).is_finite()


def test_a_sampled_limit_is_within_its_error():
    found = approximately("limit(summation(n/(n**2 + k**2), (k, 1, n)), n, oo)")
    assert found.contains(arb(float(mpmath.pi / 4))) and found.rad() < 0.01
