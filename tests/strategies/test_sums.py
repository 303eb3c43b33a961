"""Sums and induction, from the claim to the verdict."""

import mpmath
import pytest
from flint import arb, ctx

from symgeo import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, integer, valid
from symgeo.running.decide import decide
from symgeo.strategies.operators import evaluate
from symgeo.strategies.points.numeric import value
from symgeo.strategies.prover import new_search
from symgeo.strategies.search import OutOfMoves
from symgeo.strategies.sums.creative_telescoping import by_recurrence
from symgeo.syntax.parser import parse_expression, parse_statement
from symgeo.terms import call, unfold, var

CLAIMS = [
    ("proved", "diff(summation(r**k, (k, 0, oo)), r) == 1/(1 - r)**2", "0 < r < 1", ""),
    ("proved", "summation(k**3, (k, 1, n)) == (n*(n + 1)/2)**2", "n >= 0", "n"),
    ("proved", "summation(k*r**k, (k, 0, oo)) == r/(1 - r)**2", "-1 < r < 1", ""),
    ("proved", "summation(r**k, (k, 0, n - 1)) == (1 - r**n)/(1 - r)", "r != 1, n >= 1", "n"),
    (
        "proved",
        "summation((k - n*p)**2*binomial(n, k)*p**k*(1 - p)**(n - k), (k, 0, n)) == n*p*(1 - p)",
        "0 <= p <= 1, n >= 1",
        "n",
    ),
    ("proved", "summation(binomial(n, k)*x**k*y**(n - k), (k, 0, n)) == (x + y)**n", "n >= 0", "n"),
    ("proved", "summation(binomial(n, k)**2, (k, 0, n)) == binomial(2*n, n)", "n >= 0", "n"),
    (
        "proved",
        "summation(k*binomial(k + r - 1, k)*p**k*(1 - p)**r, (k, 0, oo)) == r*p/(1 - p)",
        "r > 0, 0 < p < 1",
        "",
    ),
    ("proved", "summation(x**k/k, (k, 1, oo)) == -log(1 - x)", "-1 < x < 1", ""),
    ("proved", "summation((-1)**k/(2*k + 1), (k, 0, oo)) == pi/4", "", ""),
    ("proved", "summation(x**k/(k*(k + 1)), (k, 1, oo)) == 1 + (1 - x)*log(1 - x)/x", "0 < x < 1", ""),
    ("proved", "summation(x**(2*k)/factorial(2*k), (k, 0, oo)) == cosh(x)", "", ""),
    ("proved", "summation(exp(-l)*l**k/factorial(k)/(k + 2), (k, 0, oo)) == (l - 1 + exp(-l))/l**2", "l > 0", ""),
    ("proved", "summation(log(1 + 1/k), (k, 1, n)) == log(n + 1)", "n >= 1", "n"),
    ("proved", "summation(k*factorial(k), (k, 1, n)) == factorial(n + 1) - 1", "n >= 1", "n"),
    ("proved", "summation(1/(sqrt(k) + sqrt(k + 1)), (k, 1, n)) == sqrt(n + 1) - 1", "n >= 1", "n"),
    ("proved", "summation(k**(-s), (k, 1, oo)) == polylog(s, 1)", "s > 1", ""),
    ("proved", "summation(1/(k**2 + a**2), (k, -oo, oo)) == pi/(a*tanh(pi*a))", "a > 0", ""),
    ("proved", "summation(r**abs(k), (k, -oo, oo)) == (1 + r)/(1 - r)", "0 < r < 1", ""),
    ("proved", "summation(r**k*cos(k*t), (k, 0, oo)) == (1 - r*cos(t))/(1 - 2*r*cos(t) + r**2)", "0 < r < 1", ""),
    (
        "proved",
        "summation(summation(1/j, (j, 1, k)), (k, 1, n)) == (n + 1)*summation(1/j, (j, 1, n)) - n",
        "n >= 1",
        "n",
    ),
    ("proved", "summation(min(k, m), (k, 1, n)) == m*n - m*(m - 1)/2", "1 <= m <= n", "m n"),
    ("proved", "summation((-1)**(k + 1)/k, (k, 1, 2*n)) == summation(1/k, (k, n + 1, 2*n))", "n >= 1", "n"),
    ("proved", "summation(binomial(a, k)*x**k, (k, 0, oo)) == (1 + x)**a", "-1 < x < 1", ""),
    ("proved", "summation(log(1 - 1/k**2), (k, 2, oo)) == -log(2)", "", ""),
    (
        "proved",
        "summation(binomial(n, k)*gamma(k+a)*gamma(n-k+b), (k, 0, n)) == gamma(a)*gamma(b)*gamma(n+a+b)/gamma(a+b)",
        "a > 0, b > 0, n >= 0",
        "n",
    ),
    ("proved", "2**n >= n**2", "n >= 4", "n"),
    ("proved", "factorial(n) > 2**n", "n >= 4", "n"),
    ("proved", "(1 + x)**n >= 1 + n*x", "x >= -1, n >= 0", "n"),
    ("proved", "summation(1/sqrt(k), (k, 1, n)) >= 2*sqrt(n + 1) - 2", "n >= 1", "n"),
    ("proved", "summation(x**k/factorial(k), (k, 0, n)) <= exp(x)", "x >= 0, n >= 0", "n"),
    ("proved", "summation(exp(-a*k**2), (k, 1, oo)) <= exp(-a)/(1 - exp(-a))", "a > 0", ""),
    ("proved", "summation(r**k/(k + a), (k, 0, oo)) > 0", "0 < r < 1, a > 0", ""),
    ("proved", "summation(k**(-s), (k, 1, oo)) <= s/(s - 1)", "s > 1", ""),
    ("proved", "binomial(n, k) <= 2**n", "0 <= k <= n", "n k"),
    ("proved", "summation(1/k**k, (k, 1, oo)) < 1.2913", "", ""),
    ("proved", "summation((-1)**k/sqrt(k), (k, 1, oo)) < -0.5", "", ""),
    ("proved", "summation(1/(k**2 + sqrt(k)), (k, 1, oo)) < 1.1", "", ""),
    ("refuted", "summation(1/k, (k, 1, oo)) < 100", "", ""),
    ("refuted", "summation(r**k, (k, 0, oo)) == 1/(1 - r)", "-1 <= r < 1", ""),
    ("refuted", "summation(1/(k*log(k)), (k, 2, oo)) < 100", "", ""),
    ("refuted", "summation(1/k**2, (k, 0, oo)) == pi**2/6", "", ""),
    ("refuted", "summation(k*r**k, (k, 0, oo)) == 1/(1 - r)**2", "0 < r < 1", ""),
    ("refuted", "summation((-1)**k, (k, 0, oo)) == 1/2", "", ""),
    ("refuted", "summation(sin(k)/k**2, (k, 1, oo)) > 1.1", "", ""),
    ("refuted", "summation(1/k**3, (k, 1, oo)) == pi**3/26", "", ""),
    ("refuted", "summation(1/k**2, (k, 1, n)) <= 1.64", "n >= 1", "n"),
    ("refuted", "summation(p*(1 - p)**k*exp(t*k), (k, 0, oo)) == p/(1 - (1 - p)*exp(t))", "0 < p < 1, t < 1", ""),
    ("proved", "summation(sin((2*k + 1)*x)/(2*k + 1), (k, 0, oo)) == pi/4", "0 < x < pi", ""),
    ("proved", "summation((-1)**k*cos(k*x)/k**2, (k, 1, oo)) == x**2/4 - pi**2/12", "-pi <= x <= pi", ""),
    ("proved", "summation(binomial(n + k, k)/2**k, (k, 0, n)) == 2**n", "n >= 0", "n"),
    (
        "proved",
        "summation((-1)**k*binomial(n, k)*binomial(k + b, k), (k, 0, n)) == (-1)**n*binomial(b, n)",
        "b >= n >= 0",
        "n",
    ),
    (
        "proved",
        "summation(binomial(n, k)*binomial(n + k, k), (k, 0, n)) == summation(binomial(n, k)**2*2**k, (k, 0, n))",
        "n >= 0",
        "n",
    ),
    ("proved", "summation(binomial(n, i), (i, 0, d)) <= (E*n/d)**d", "1 <= d <= n", "n d"),
    ("proved", "summation(1/(1 + t*log(t)**2), (t, 1, n)) <= 5/2", "n >= 1", "n"),
    ("refuted", "summation(binomial(n, k), (k, 0, d)) <= n**d", "1 <= d <= n", "n d"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("outcome", "statement", "where", "whole"), CLAIMS)
def test_claim(outcome, statement, where, whole):
    claim = Claim("claim", statement, where=where or (), integer=whole.split())
    assert decide(claim, {}, seconds=120, seed=0).outcome == outcome


@pytest.mark.slow
@pytest.mark.parametrize("wrong", ["2**(n + 1)", "2**n + n*(n - 1)*(n - 2)"])
def test_a_recurrence_needs_both_its_first_value_and_its_step(wrong):
    n, equation = var("n"), unfold(parse_statement(f"summation(binomial(n + k, k)/2**k, (k, 0, n)) == {wrong}"))
    goal = Goal(Context.of([integer(n), call(">=", n, 0)]), valid(equation))
    assert by_recurrence(new_search(seconds=120), goal, 0) is None


def approximately(text, **point):
    with ctx.workprec(64):
        return value(unfold(parse_expression(text)), {var(name): arb(number) for name, number in point.items()})


@pytest.mark.parametrize(
    ("text", "expected", "error"),
    [
        ("1/factorial(k), (k, 0, oo)", mpmath.e, 1e-15),
        ("1/k**(3/2), (k, 1, oo)", mpmath.zeta(1.5), 1e-8),
        ("(-1)**k/sqrt(k), (k, 1, oo)", -mpmath.altzeta(0.5), 1e-8),
        ("sin(k)/k, (k, 1, oo)", (mpmath.pi - 1) / 2, 1e-8),
        ("1/(1 + k**2), (k, -oo, oo)", mpmath.pi * mpmath.coth(mpmath.pi), 1e-8),
        ("1/k, (k, 1, 10**20)", mpmath.harmonic(10**20), 1e-5),
        ("k**2, (k, 1, 1001)", 1001 * 1002 * 2003 // 6, 10),
        ("exp(-k/5000), (k, 0, oo)", -1 / mpmath.expm1(-1 / 5000), 1),
    ],
)
def test_an_approximation_is_within_its_error(text, expected, error):
    found = approximately(f"summation({text})")
    assert found.overlaps(arb(float(expected), abs(float(expected)) * 1e-15)) and found.rad() < error


@pytest.mark.parametrize("text", ["1/k, (k, 1, oo)", "(-1)**k, (k, 0, oo)", "1/k**2, (k, 0, oo)", "k, (k, 1/2, 3)"])
def test_an_undefined_sum_has_no_approximation(text):
    assert not approximately(f"summation({text})").is_finite()


@pytest.mark.parametrize("text", ["exp(-a)*a**k/factorial(k), (k, 0, oo)", "binomial(a, k)/2**a, (k, 0, a)"])
def test_a_distant_peak_is_not_overlooked(text):
    found = approximately(f"summation({text})", a=10**7)
    assert not found.is_finite() or found.contains(1)


def test_a_sum_is_evaluated_afresh_after_a_stage_ran_out_of_moves():
    search, total = new_search(), unfold(parse_expression("summation(1/2**k, (k, 0, oo))"))
    search.moves_left = 1
    with pytest.raises(OutOfMoves):
        evaluate(search, Context(), total, 0)
    search.moves_left = 1000
    assert evaluate(search, Context(), total, 0)[0].data == 2
