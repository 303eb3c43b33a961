"""An expansion's order term really bounds its error: the function itself is evaluated ever nearer to the point."""

from random import Random

import pytest
from flint import arb, ctx

from symgeo.kernel.asymptotics.expansion import expand
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.strategies.points.numeric import value
from symgeo.syntax.parser import parse_expression
from symgeo.terms import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, call, is_infinite, unfold, var

x = var("x")
UNARY = "exp log sqrt sin cos tan atan asin acos sinh cosh tanh asinh acosh atanh erf erfc gamma loggamma digamma abs"


def size(monomial, t):
    exponent = arb(0)
    for base, power in monomial:
        logarithm = t if isinstance(base, int) else size(base, t)
        for _ in range(base + 1 if isinstance(base, int) else 0):
            logarithm = logarithm.log()
        exponent += logarithm * value(power, {})
    return exponent.exp()


def error_ratios(limit, series):
    """The true error over the order term, far out and much farther out."""
    body, _, point = limit.args
    with ctx.workprec(900):
        for t in (arb(1_100_000), arb(1_100_000_000_000)):
            place = (t if point is INFINITY else -t) if is_infinite(point) else value(point, {}) + limit.data / t
            exact = value(body, {x: place})
            error = abs(exact - sum((size(m, t) * value(c, {}) for m, c in series.terms), arb(0)))
            yield error / sum((size(m, t) for m in series.errors), (abs(exact) + 1e-200) * arb(2) ** -700)


def is_honest(limit, series):
    near, nearer = error_ratios(limit, series)
    return nearer < 30 or (series.errors and nearer < 1.5 * near)


def parsed(text):
    return unfold(parse_expression(text))


@pytest.mark.parametrize(
    ("body", "point", "side"),
    [
        (parsed("erfc(x)"), INFINITY, -1),
        (parsed("loggamma(x + 1/3)"), INFINITY, -1),
        (parsed("digamma(x)"), INFINITY, -1),
        (call("polygamma", 2, x), INFINITY, -1),
        (call("polygamma", 3, x), -ONE, -1),
        (parsed("gamma(x)"), -2 * ONE, 1),
        (parsed("LambertW(x)"), INFINITY, -1),
        (parsed("LambertW(x)"), ZERO, -1),
        (parsed("LambertW(x)"), ONE, -1),
        (parsed("LambertW(x - 1/E)"), ZERO, 1),
        (parsed("polylog(2, x)"), ONE, -1),
        (parsed("polylog(3, x)"), ONE, -1),
        (parsed("polylog(3, x)"), MINUS_INFINITY, 1),
        (parsed("polylog(4, x)"), MINUS_INFINITY, 1),
        (parsed("polylog(5/2, x)"), ZERO, -1),
        (parsed("acos(x)"), -ONE, 1),
        (parsed("atan(x)"), MINUS_INFINITY, 1),
        (parsed("binomial(2*x, x)"), INFINITY, -1),
        (parsed("imag_dilog(x/2, x)"), ONE, 1),
        (parsed("floor(x + 1)*x"), ONE, -1),
        (parsed("uppergamma(1/3, x)"), INFINITY, -1),
        (parsed("uppergamma(1/3, x)"), ZERO, 1),
        (parsed("besseli(1/3, x)"), INFINITY, -1),
        (parsed("besselk(2, x)"), INFINITY, -1),
        (parsed("besselk(0, x)"), ZERO, 1),
        (parsed("besselk(2/3, x)"), ZERO, 1),
        (parsed("besselj(2, x)"), ZERO, -1),
        (parsed("zeta(x)"), ONE, -1),
        (parsed("sinc(x)*sign(x)"), ZERO, -1),
    ],
    ids=str,
)
def test_known_series(body, point, side):
    limit = Term("limit", (body, x, point), side)
    series = expand(Context(), limit, 5, False, False)[1]
    assert is_honest(limit, series)
    *others, (monomial, coefficient) = series.terms
    if all(isinstance(base, int) and base == 0 for m in series.monomials for base, _ in m):
        assert not is_honest(limit, series._replace(terms=(*others, (monomial, 2 * coefficient))))


def formula(random, depth):
    if depth == 0:
        return random.choice(["x", "x", "1/x", "(1 - x)", "(-x)", "2", "1/2"])
    if random.random() < 0.5:
        return f"{random.choice(UNARY.split())}({formula(random, depth - 1)})"
    return f"({formula(random, depth - 1)}){random.choice(['+', '-', '*', '/', '**'])}({formula(random, depth - 1)})"


def test_random_formulas():
    random, judged = Random(0), 0
    for _ in range(300):
        point = random.choice([ZERO, ONE, INFINITY, MINUS_INFINITY])
        limit = Term("limit", (parsed(formula(random, 2)), x, point), random.choice([1, -1]))
        try:
            expansion, series = expand(Context(), limit, 3, False, False)
        except Rejected:
            continue
        if not expansion.phases and all(ratio.rad() < 1 for ratio in error_ratios(limit, series)):
            assert is_honest(limit, series), limit
            judged += 1
    assert judged > 100


def test_the_oscillating_series_of_besselj_and_that_of_zeta_at_infinity():
    for text, place in (("besselj(2/3, x)", 1000), ("zeta(x)", 40)):
        expansion, series = expand(Context(), Term("limit", (parsed(text), x, INFINITY), -1), 4, False, False)
        with ctx.workprec(300):
            t = arb(place)
            total = sum(size(m, t) * value(c, dict.fromkeys(expansion.phases, t)) for m, c in series.terms)
            assert abs(value(parsed(text), {x: t}) - total) < 100 * sum(size(m, t) for m in series.errors) < 1e-20


@pytest.mark.parametrize("name", ["u", "phase", "#argument", "#phase"])
def test_no_name_is_private_to_an_expansion(name):
    def coefficients(parameter):
        body = call("besseli", parameter, 1 + 1 / x) + parameter * call("sin", x)
        expansion, series = expand(Context(), Term("limit", (body, x, INFINITY), -1), 2, False, False)
        point = {parameter: arb(3), **dict.fromkeys(expansion.phases, arb(1))}
        return [float(value(coefficient, point)) for _, coefficient in series.terms]

    assert coefficients(var(name)) == pytest.approx(coefficients(var("a")))
