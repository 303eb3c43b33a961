"""Claims about integrals, one or two of each kind. The labels are model-labelled, from the standard closed forms."""

import pytest
from flint import arb, ctx

from symgeo.claims.claim import Claim
from symgeo.running.decide import decide
from symgeo.strategies.points import numeric
from symgeo.strategies.prover import SUBJECTS
from symgeo.syntax.parser import parse_expression
from symgeo.terms import unfold, var

TRUE = [
    ("integrate(abs(x-m)*exp(-abs(x-m)/b)/(2*b), (x, -oo, oo)) == b", "b>0", ""),
    ("integrate(cos(t*x)*exp(-x^2/2)/sqrt(2*pi), (x, -oo, oo)) == exp(-t^2/2)", "", ""),
    ("integrate(log(x)*b^a*x^(a-1)*exp(-b*x)/gamma(a), (x, 0, oo)) == digamma(a)-log(b)", "a>0, b>0", ""),
    ("integrate(x*(k/l)*(x/l)^(k-1)*exp(-(x/l)^k), (x, 0, oo)) == l*gamma(1+1/k)", "k>0, l>0", ""),
    (
        "integrate(log(x)*x^(a-1)*(1-x)^(b-1), (x, 0, 1)) == gamma(a)*gamma(b)/gamma(a+b)*(digamma(a)-digamma(a+b))",
        "a>0, b>0",
        "",
    ),
    ("integrate((1+x^2/n)^(-(n+1)/2), (x, -oo, oo)) == sqrt(n*pi)*gamma(n/2)/gamma((n+1)/2)", "n>0", ""),
    ("integrate(x^2*exp(-x)/(1+exp(-x))^2, (x, -oo, oo)) == pi^2/3", "", ""),
    ("integrate(x*exp(-x-exp(-x)), (x, -oo, oo)) == -digamma(1)", "", ""),
    ("integrate(exp(-(log(x)-m)^2/(2*s^2))/(s*sqrt(2*pi)), (x, 0, oo)) == exp(m+s^2/2)", "s>0", ""),
    ("integrate(-x*log(x)-(1-x)*log(1-x), (x, 0, 1)) == 1/2", "", ""),
    ("integrate(sqrt(l/(2*pi*x^3))*exp(-l*(x-m)^2/(2*m^2*x)), (x, 0, oo)) == 1", "l>0, m>0", ""),
    ("integrate(x^3/(exp(x)-1), (x, 0, oo)) == pi^4/15", "", ""),
    ("integrate((exp(-a*x)-exp(-b*x))/x, (x, 0, oo)) == log(b/a)", "a>0, b>0", ""),
    ("integrate(sin(x)/x, (x, -oo, oo)) == pi", "", ""),
    ("integrate(sin(x^2), (x, 0, oo)) == sqrt(pi/8)", "", ""),
    ("integrate(exp(-a*x)*sin(x)/x, (x, 0, oo)) == atan(1/a)", "a>0", ""),
    ("integrate(cos(t*x)/(pi*(1+x^2)), (x, -oo, oo)) == exp(-abs(t))", "", ""),
    ("integrate((1-exp(-s*x))*x^(-1-a), (x, 0, oo)) == s^a*gamma(1-a)/a", "0<a<1, s>0", ""),
    ("integrate(x^(a-1)/(1+x), (x, 0, oo)) == pi/sin(pi*a)", "0<a<1", ""),
    ("integrate(1/(1+x^4), (x, -oo, oo)) == pi/sqrt(2)", "", ""),
    ("integrate(1/(1+x^3), (x, 0, 1)) == log(2)/3+pi/(3*sqrt(3))", "", ""),
    ("integrate(1/((x^2+a^2)*(x^2+b^2)), (x, -oo, oo)) == pi/(a*b*(a+b))", "a>0, b>0", ""),
    ("integrate(log(sin(x)), (x, 0, pi/2)) == -pi*log(2)/2", "", ""),
    ("integrate(1/(2+sin(x)), (x, 0, 2*pi)) == 2*pi/sqrt(3)", "", ""),
    ("integrate(1/(a^2*cos(x)^2+b^2*sin(x)^2), (x, 0, 2*pi)) == 2*pi/(a*b)", "a>0, b>0", ""),
    ("integrate(x*sin(x)/(1+cos(x)^2), (x, 0, pi)) == pi^2/4", "", ""),
    ("integrate(sin(m*x)*sin(n*x), (x, 0, pi)) == 0", "m>n, n>=1", "m n"),
    ("integrate(log(1+x)/x, (x, 0, 1)) == pi^2/12", "", ""),
    ("integrate(log(1-t)/t, (t, 0, x)) == -polylog(2, x)", "0<x<1", ""),
    ("integrate(sqrt(4-x^2)/(2*pi*(z-x)), (x, -2, 2)) == (z-sqrt(z^2-4))/2", "z>2", ""),
    ("integrate(sqrt(4-t^2)/(2*pi), (t, -2, x)) == 1/2+x*sqrt(4-x^2)/(4*pi)+asin(x/2)/pi", "-2<=x<=2", ""),
    ("integrate(exp(-t^2), (t, 0, x)) == sqrt(pi)*erf(x)/2", "", ""),
    ("integrate(abs(x-a), (x, 0, 1)) == a^2-a+1/2", "0<=a<=1", ""),
    ("integrate(min(x, 1-x), (x, 0, 1)) == 1/4", "", ""),
    ("integrate(floor(x), (x, 0, 4)) == 6", "", ""),
    ("integrate(integrate(exp(-x-y), (y, 0, x)), (x, 0, oo)) == 1/2", "", ""),
    ("integrate(x^x, (x, 0, 1)) < 0.7835", "", ""),
    ("integrate(tanh(a*x)*exp(-x^2/2), (x, -oo, oo)) == 0", "", ""),
    ("integrate(tanh(a*x)^2*exp(-x^2/2)/sqrt(2*pi), (x, -oo, oo)) <= 1", "", ""),
    ("integrate(exp(-x^2/2)/(1+exp(-a*x))/sqrt(2*pi), (x, -oo, oo)) == 1/2", "", ""),
    ("integrate(exp(-t)/t, (t, x, oo)) <= exp(-x)/x", "x>0", ""),
    ("integrate(x^n*exp(x^2), (x, 0, 1)) >= integrate(x^(n+1)*exp(x^2), (x, 0, 1))", "n>=0", ""),
    ("integrate(log(abs(x)), (x, -1, 1)) == -2", "", ""),
    ("integrate(sin(x)/(1+x), (x, 0, oo)) > 0.62", "", ""),
    ("integrate(1/cosh(x), (x, -oo, oo)) == pi", "", ""),
    ("integrate(1/sqrt(x^2+1), (x, 0, a)) == asinh(a)", "", ""),
    ("integrate(atan(x)/(1+x)^2, (x, 0, oo)) == pi/4", "", ""),
    ("integrate((-log(x))^(s-1), (x, 0, 1)) == gamma(s)", "s>0", ""),
    ("integrate(erfc(x), (x, 0, oo)) == 1/sqrt(pi)", "", ""),
    ("integrate(x^(2*n)*exp(-x^2/2)/sqrt(2*pi), (x, -oo, oo)) == factorial(2*n)/(2^n*factorial(n))", "n>=0", "n"),
    ("integrate(abs(exp(-x^2/2)-exp(-(x-m)^2/2))/sqrt(2*pi), (x, -oo, oo))/2 == erf(m/(2*sqrt(2)))", "m>0", ""),
    ("diff(integrate(exp(-a*x^2), (x, 0, oo)), a) == -sqrt(pi)/(4*a^(3/2))", "a>0", ""),
    ("diff(integrate(exp(a*x^2), (x, 0, 1)), a) == integrate(x^2*exp(a*x^2), (x, 0, 1))", "", ""),
    ("integrate(1/log(t), (t, 2, x)) == integrate(exp(u)/u, (u, log(2), log(x)))", "x>2", ""),
    (
        "integrate(x^(a-1)*(1-x)^(b-1)*exp(x), (x, 0, 1)) == integrate(x^(b-1)*(1-x)^(a-1)*exp(1-x), (x, 0, 1))",
        "a>0, b>0",
        "",
    ),
    ("integrate(1/(pi*(1+x^2))*log((s^2+(x-m)^2)/(s*(1+x^2))), (x, -oo, oo)) == log(((1+s)^2+m^2)/(4*s))", "s>0", ""),
    ("integrate(log(1+a^2*x^2)/(1+x^2), (x, 0, oo)) == pi*log(1+a)", "a>0", ""),
    (
        "integrate(log(z-x)*sqrt(4-x^2)/(2*pi), (x, -2, 2)) == z^2/4-1/2-z*sqrt(z^2-4)/4+log((z+sqrt(z^2-4))/2)",
        "z>2",
        "",
    ),
    ("integrate(log(abs(x))*sqrt(4-x^2)/(2*pi), (x, -2, 2)) == -1/2", "", ""),
    ("integrate(sin(x)^3/x^3, (x, 0, oo)) == 3*pi/8", "", ""),
    ("integrate((1-x^a)/(1-x), (x, 0, 1)) == digamma(a+1)-digamma(1)", "a>0", ""),
    ("integrate(sqrt(1+sin(x)), (x, 0, 2*pi)) == 4*sqrt(2)", "", ""),
    ("integrate(1/(x*sqrt(x^2-1)), (x, 1, oo)) == pi/2", "", ""),
    ("integrate(exp(-x^2-1/x^2), (x, 0, oo)) == sqrt(pi)/2*exp(-2)", "", ""),
    ("integrate(integrate(1/(1-x*y), (y, 0, 1)), (x, 0, 1)) == pi^2/6", "", ""),
    ("integrate(exp(-x)*log(1+s*x), (x, 0, oo)) <= log(1+s)", "s>0", ""),
    ("integrate(x^(-x), (x, 0, 1)) == summation(k^(-k), (k, 1, oo))", "", ""),
    ("integrate(log(x+a)/(x^2+a^2), (x, 0, a)) == pi/(8*a)*log(2*a^2)", "a>0", ""),
    ("integrate((atan(a*x)-atan(b*x))/x, (x, 0, oo)) == pi/2*log(a/b)", "a>0, b>0", ""),
    ("integrate(integrate(x^a*y^a/(1-x*y), (x, 0, 1)), (y, 0, 1)) == summation(1/(n+a+1)^2, (n, 0, oo))", "a>-1", ""),
    ("integrate(sin(x)^2/(x^2*(x^2+1)), (x, 0, oo)) == pi*(1+exp(-2))/4", "", ""),
    ("integrate(cos(x)^2*exp(-x^2), (x, -oo, oo)) == sqrt(pi)*(1+exp(-1))/2", "", ""),
    ("integrate(log(x+1)/(x^2+1), (x, 0, oo)) == pi/4*log(2)+summation((-1)^n/(2*n+1)^2, (n, 0, oo))", "", ""),
    ("integrate(x*sin(t*x)*exp(-x^2/2), (x, 0, oo)) == t*sqrt(pi/2)*exp(-t^2/2)", "", ""),
]
FALSE = [
    ("integrate(x*a*m^a/x^(a+1), (x, m, oo)) == a*m/(a-1)", "a>0, m>0", ""),
    ("integrate(sin(a*x)/x, (x, 0, oo)) == pi/2", "", ""),
    ("integrate(abs(x-a), (x, 0, 1)) == a^2-a+1/2", "", ""),
    ("integrate(x^x, (x, 0, 1)) == 0.7834305107", "", ""),
    ("integrate(sin(x), (x, 0, oo)) == 1", "", ""),
    ("integrate(1/x, (x, -1, 1)) == 0", "", ""),
    ("integrate(tan(x), (x, 0, pi)) == 0", "", ""),
    ("integrate(1/(x*log(x)), (x, 2, oo)) > 0", "", ""),
    ("integrate(log(x), (x, -1, 1)) == -2", "", ""),
    ("integrate(x^(a-1)*exp(-x), (x, 0, oo)) == gamma(a)", "a>-1,  a!=0", ""),
    ("integrate(exp(t*x)/(1+x^2), (x, -oo, oo)) > 0", "t>0", ""),
    ("integrate(exp(t*x)*exp(-abs(x))/2, (x, -oo, oo)) == 1/(1-t^2)", "t>1", ""),
    ("integrate(sqrt(x*(4-x))/(2*pi*x^2), (x, 0, 4)) > 0", "", ""),
    ("integrate(1/(x^3-x-1), (x, 0, 2)) < 1", "", ""),
]


def verdict(statement, where="", integer="", **options):
    claim = Claim("claim", statement, where=[where] if where else [], integer=integer.split(), **options)
    return decide(claim, {}, seconds=60, seed=0)


def term(text):
    return unfold(parse_expression(text))


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "where", "integer"), TRUE)
def test_true_claims_are_proved(statement, where, integer):
    assert verdict(statement, where, integer).outcome == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "where", "integer"), FALSE)
def test_false_claims_are_refuted(statement, where, integer):
    assert verdict(statement, where, integer).outcome == "refuted"


def test_a_table_entry_is_cited_and_an_antiderivative_is_not():
    assert "Euler's Gamma integral" in verdict("integrate(x^(a - 1)*exp(-x), (x, 0, oo)) == gamma(a)", "a > 0").assumes
    assert not verdict("integrate(1/(1 + x^2), (x, 0, 1)) == pi/4").assumes


def test_a_hinted_antiderivative_is_used_and_a_wrong_one_is_harmless():
    statement = "integrate(x^x*(1 + log(x))*cos(x^x), (x, 1, 2)) == {}"
    assert verdict(statement.format("sin(4) - sin(1)"), hints={"antiderivative": "sin(x^x)"}).outcome == "proved"
    assert verdict(statement.format("3"), hints={"antiderivative": "x^x"}).outcome == "refuted"


def test_a_hinted_substitution_finds_its_own_ends():
    density = "sqrt(((1 + sqrt(a))^2 - x)*(x - (1 - sqrt(a))^2))/(2*pi*a*x)"
    lower = "1 + a + 2*sqrt(a)*cos(s)"
    angle = "atan(sqrt(a)*sin({0})/(1 + sqrt(a)*cos({0})))"
    mass = "(a*{0} - sqrt(a)*sin({0}) + (1 - a)*" + angle + ")/(pi*a)"
    found = verdict(
        f"integrate({density}, (x, {lower}, (1 + sqrt(a))^2)) == {mass.format('s')}",
        "0 < a < 1, 0 < s < pi",
        hints={"substitution": "1 + a + 2*sqrt(a)*cos(t)", "antiderivative": mass.format("t")},
    )
    assert found.outcome == "proved"
    assert "substitution" in found.reason


@pytest.mark.parametrize(
    ("text", "exact", "a"),
    [
        ("exp(-(x - a)^2/2), (x, -oo, oo)", "sqrt(2*pi)", 1e9),
        ("exp(-x^2) + exp(-(x - a)^2*10^4), (x, -oo, oo)", "1.01*sqrt(pi)", 500),
        ("x^(a - 1)*exp(-x), (x, 0, oo)", "gamma(a)", 1e-3),
        ("x^(a - 1)*exp(-x), (x, 0, oo)", "gamma(a)", 1e5),
        ("(1 - x)^(a - 1), (x, 0, 1)", "1/a", 0.02),
        ("abs(x - a), (x, 1, 0)", "a - a^2 - 1/2", 0.3),
        ("1/(a^2 + x^2), (x, -oo, oo)", "pi/a", 1e-12),
        ("sin(a*x)/x, (x, 0, oo)", "pi/2", 3),
        ("sqrt(x*(a - x))/x, (x, 0, a)", "pi*a/2", 4),
    ],
)
def test_an_approximation_is_close_and_honest(text, exact, a):
    point = {var("a"): arb(a)}
    with ctx.workprec(64):
        found = SUBJECTS["integrate"].approximate(term(f"integrate({text})"), point)
    with ctx.workprec(200):
        assert found.overlaps(numeric.value(term(exact), point))
    assert found.rel_accuracy_bits() > 20


@pytest.mark.parametrize(
    "text", ["1/x, (x, 0, 1)", "1/(x - 1/3)^2, (x, 0, 1)", "x/(1 + x^2), (x, -oo, oo)", "log(x), (x, -1, 1)"]
)
def test_an_undefined_integral_has_no_approximation(text):
    with ctx.workprec(64):
        assert not SUBJECTS["integrate"].approximate(term(f"integrate({text})"), {}).is_finite()
