"""The table and rigorous quadrature, against mpmath and against known constants."""

import math
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.enclosure import enclose
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, obligations, valid
from symgeo.kernel.rules.integral_quadrature import bounds, by_quadrature, quadrature
from symgeo.kernel.rules.integral_table import TABLE, table_instance
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies.integrals.ends import end_depths
from symgeo.strategies.points import numeric
from symgeo.syntax.parser import parse_expression
from symgeo.terms import num, substitute, unfold

LETTERS = {"a": "0.7", "b": "1.3", "c": "0.9", "h": "2.1", "l": "0.4", "p": "2.5", "q": "0.6", "r": "3.2", "s": "1.9"}
LETTERS |= {"u": "0.3", "v": "0.8", "z": "-0.6"}


def term(text):
    return unfold(parse_expression(text))


def integral(text):
    return Integral.of(Context(), term(f"integrate({text})"))


def integrated(text, bits):
    return quadrature(integral(text), end_depths(integral(text), bits), bits)


def number(found):
    return mpmath.mpf(found.mid().str(30, radius=False)) if found.is_finite() else mpmath.mpf(0)


@pytest.mark.parametrize(
    ("name", "orders"), [(name, orders) for name, entry in TABLE.items() for orders in ("", entry.free)]
)
def test_each_table_entry_agrees_with_mpmath(name, orders):
    standard = term(f"integrate({TABLE[name].integral})")
    values = {letter: num(Fraction(LETTERS[letter.data])) for letter in standard.free}
    chosen = Integral.of(Context(), substitute(standard, values))
    letters = tuple((letter.data, given) for letter, given in values.items() if letter.data not in "lh")
    body, conditions, result = table_instance(chosen, name, letters, orders)
    assert all(Context().known.shows(part) for part in conditions.args if part.op != "==")

    def integrand(x):
        return number(numeric.value(body, {chosen.x: arb(mpmath.nstr(x, 30))}))

    with ctx.workprec(128), mpmath.workdps(18):
        lo, hi = (mpmath.mpf(str(end).replace("oo", "inf")) for end in (chosen.lo, chosen.hi))
        if name in ("cauchy cosine", "cauchy sine"):
            # A smooth cutoff changes an oscillating tail by next to nothing.
            pieces = [0, 1, 2, *range(4, 101, 8)]
            expected = mpmath.fp.quad(lambda x: float(integrand(x)) * math.erfc(x / 10 - 5) / 2, pieces, maxdegree=3)
        else:
            expected = mpmath.quad(integrand, [lo, 0.75, hi], maxdegree=5)
    assert float(enclose(result).ball) == pytest.approx(float(expected), rel=1e-6)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("exp(-x^2), (x, -oo, oo)", "sqrt(pi)"),
        ("x^(-0.99999999), (x, 0, 1)", "10^8"),
        ("log(x)/(1 + x), (x, 0, 1)", "-pi^2/12"),
        ("exp(-(x - 116000)^2/2), (x, 0, oo)", "sqrt(2*pi)"),
        ("sqrt(x*(4 - x))/x, (x, 0, 4)", "2*pi"),
        ("1/sqrt(2 - x^2), (x, 0, sqrt(2))", "pi/2"),
        ("x/(exp(x) - 1), (x, 0, oo)", "pi^2/6"),
        ("log(1 + exp(-x)), (x, 0, oo)", "pi^2/12"),
        ("abs(sin(x)), (x, 0, 3*pi)", "6"),
        ("max(x, x^2), (x, 0, 2)", "17/6"),
        ("floor(x), (x, 0, 3)", "3"),
        ("1/(x*log(x)^2), (x, 2, oo)", "1/log(2)"),
        ("log(sin(x)), (x, 0, pi)", "-pi*log(2)"),
        ("erfc(x), (x, 0, oo)", "1/sqrt(pi)"),
        ("atan(x)/(1 + x^2), (x, 0, oo)", "pi^2/8"),
        ("atan(100*x), (x, 0, 1)", "atan(100) - log(10001)/200"),
        ("asin(x), (x, 0, 1)", "pi/2 - 1"),
        ("exp(-log(x)^2)/x, (x, 0, oo)", "sqrt(pi)"),
        ("x*exp(-x - exp(-x)), (x, -oo, oo)", "-digamma(1)"),
        ("x^pi, (x, 0, 1)", "1/(pi + 1)"),
        ("log(-log(x)), (x, 0, 1)", "digamma(1)"),
    ],
)
@pytest.mark.parametrize("bits", [4, 40])
def test_quadrature_contains_the_exact_value(text, exact, bits):
    found, expected = integrated(text, bits), enclose(term(exact), bits=200).ball
    assert found.overlaps(expected)
    assert found.rad() < 2.0 ** (12 - bits) * (1 + abs(expected))


@pytest.mark.parametrize(
    "text",
    ["1/x, (x, 0, 1)", "1/x, (x, -1, 2)", "1/(x*log(x)), (x, 2, oo)", "sin(x), (x, 0, oo)", "exp(x/100), (x, 0, oo)"],
)
def test_quadrature_refuses_a_divergent_integral(text):
    with pytest.raises(Rejected):
        integrated(text, 8)


@pytest.mark.parametrize("depths", [(0, 0), (4, 0), (300, 0), (-4, 0), (4, 1)])
def test_no_choice_of_depths_hides_a_pole_at_an_end(depths):
    with pytest.raises(Rejected):
        quadrature(integral("1/x, (x, 0, 1)"), depths, 8)


def test_quadrature_rejects_bounds_that_miss_and_parameters():
    def bounded(text, lo, hi):
        fact = bounds(term(f"integrate({text})"), Fraction(lo), Fraction(hi))
        return obligations(
            by_quadrature, Goal(Context(), valid(fact)), ((), (end_depths(integral("x^x, (x, 0, 1)"), 40),), 40)
        )

    assert bounded("x^x, (x, 0, 1)", "0.78343051", "0.78343052")
    for wrong in (("x^x, (x, 0, 1)", "0.78343052", "1"), ("x^a, (x, 0, 1)", "0", "1")):
        with pytest.raises(Rejected):
            bounded(*wrong)
