"""Each claim is proved with 1 in the place of #, and refuted with a number just above 1."""

import pytest

from symgeo import Claim
from symgeo.running.decide import decide

ABC = "a > 0, b > 0, c > 0"
WHOLE = "n in Integers, n >= 1"


def slow(*claim):
    return pytest.param(*claim, marks=pytest.mark.slow)


CLAIMS = {
    "a series that ends": ("sum(k*binomial(n, k), (k, -oo, oo)) == #*n*2^(n - 1)", WHOLE),
    "a range that ends at a floor": slow("sum(binomial(n, 2*k + 1), (k, 0, floor(n/2))) == #*2^(n - 1)", WHOLE),
    "a support that depends on parity": slow("sum((-1/4)^k*binomial(n - k, k), (k, 0, n)) == #*(n + 1)/2^n", WHOLE),
    "irrational poles": ("sum(1/(k^2 - 2), (k, 2, oo)) == #*(digamma(2 + sqrt(2)) - digamma(2 - sqrt(2)))/sqrt(8)", ""),
    "reflection of polygamma": ("sum((-1)^k/(2*k + 1)^5, (k, 0, oo)) == #*5*pi^5/1536", ""),
    "summation by parts": ("sum(harmonic(k)/3^k, (k, 1, oo)) == #*3/2*log(3/2)", ""),
    "a sum of roots below": ("sum(1/(sqrt(k*(k + 2))*(sqrt(k) + sqrt(k + 2))), (k, 1, oo)) == #*(2 + sqrt(2))/4", ""),
    "a quartic with a parameter": slow("integrate(x^2/(x^4 + a*x^2 + 4), (x, 0, oo)) == #*pi/(2*sqrt(a + 4))", "a > 0"),
    "Hölder in four variables": slow(
        "a/sqrt(a^2 + 15*b*d) + b/sqrt(b^2 + 15*c*a) + c/sqrt(c^2 + 15*d*b) + d/sqrt(d^2 + 15*a*c) >= #",
        f"{ABC}, d > 0",
    ),
    "a product of roots": ("#*9*(a + b)^(1/3)*(b + c)^(1/3)*(c + a)^(1/3)*(a*b + b*c + c*a) <= 2*(a + b + c)^3", ABC),
    "a fixed product": slow("a^5/(b + 2*c) + b^5/(c + 2*a) + c^5/(a + 2*b) >= #", f"{ABC}, a*b*c == 1"),
    "equality on a surface": slow("#*(sqrt(a) + sqrt(b) + sqrt(c)) <= 3", f"{ABC}, a^2 + b^2 + c^2 + a*b*c == 4"),
    "an unknown exponent": ("x == #*log(3)/r", "2*exp(r*x) == 6, r > 0"),
    "an unknown under a logarithm": ("x == #*(exp(2) - 1)", "log(x + 1) == 2"),
    "reflection off the whole numbers": ("gamma(z)*gamma(-z)*z*sin(pi*z) == -#*pi", "floor(z) != z"),
    "a gap beyond all orders": ("limit(x*exp(x)*(cos(1/x) - cos(1/x + exp(-x))), x, oo) == #", ""),
    "equal arguments": ("f(x*y) == #*f(z^2)", "function(f), x == z, y == z"),
    "a bound whose side depends on a sign": slow("atan(x) + atan(y) == #*atan((x + y)/(1 - x*y))", "x*y < 1"),
}


def has_outcome(statement, where, expected):
    claim = Claim("claim", statement, where=where or (), expect=expected)
    return decide(claim, {}, seconds=120, seed=0).outcome == expected


@pytest.mark.parametrize(("statement", "where"), CLAIMS.values(), ids=CLAIMS)
def test_a_claim_is_proved_and_its_neighbour_refuted(statement, where):
    assert has_outcome(statement.replace("#", "1"), where, "proved")
    assert has_outcome(statement.replace("#", "(1001/1000)"), where, "refuted")


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "expected"), [(3, "proved"), (1, "refuted")])
def test_a_fact_is_subtracted_so_as_to_balance_the_logarithms(factor, expected):
    assert has_outcome("x >= a*log(x)", f"a > 0, x > 0, x >= {factor}*a*log(a)", expected)


@pytest.mark.slow
def test_a_tower_is_bounded_by_its_tangent():
    tower = "limit(exp(exp(x/(1 - 1/x))) - exp(exp(x)), x, oo)"
    assert has_outcome(f"{tower} == oo", "", "proved")
    assert not has_outcome(f"{tower} == -oo", "", "proved")
