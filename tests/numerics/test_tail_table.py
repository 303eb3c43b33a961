import json
from fractions import Fraction

import mpmath
import pytest

from symgeo import InputError, tail_integrals
from symgeo.cli import main


def by_quadrature(alpha, cutoff):
    alpha, cutoff = (mpmath.fdiv(*Fraction(value).as_integer_ratio()) for value in (alpha, cutoff))
    lower, upper = (1 - mpmath.sqrt(alpha)) ** 2, (1 + mpmath.sqrt(alpha)) ** 2

    def integral(g):
        area = mpmath.quad(lambda u: g(u) * mpmath.sqrt((upper - u) * (u - lower)) / u, [max(cutoff, lower), upper])
        return area.real / (2 * mpmath.pi * alpha)

    return [integral(g) for g in (lambda u: 1, lambda u: 1 / u, mpmath.log)]


@pytest.mark.parametrize(("alpha", "cutoff"), [("2/3", "1/2"), ("0.1", "1.7"), ("1/4", "1/4"), ("1/2", "-3")])
def test_forty_digits_agree_with_quadrature(alpha, cutoff):
    values = tail_integrals(alpha, cutoff, digits=40)
    with mpmath.workdps(50):
        assert [mpmath.nstr(v, 40) for v in values] == [mpmath.nstr(v, 40) for v in by_quadrature(alpha, cutoff)]


@pytest.mark.parametrize(
    ("alpha", "cutoff", "digits"),
    [
        ("2/3", "0.5", 300),
        ("1/4", Fraction(9, 4) - Fraction(1, 10**100), 20),
        ("1/4", Fraction(1, 4) + Fraction(1, 10**100), 20),
        ("1e-40", 1, 20),
        ("0." + "9" * 30, "1e-50", 20),
    ],
)
def test_the_engines_agree_where_the_terms_cancel(alpha, cutoff, digits):
    values = tail_integrals(alpha, cutoff, digits=digits)
    assert values == tail_integrals(alpha, cutoff, digits=digits, engine="arb")
    assert values.r > 0


def test_the_command_has_a_row_for_each_pair(capsys):
    assert main(["table", "--alpha", "0.2,1/4", "--cutoff", "0,9/4", "--digits", "2", "--format", "json"]) == 0
    rows = [list(row.values()) for row in json.loads(capsys.readouterr().out)]
    # I_-1 is 1.25 in the first row: a tie.
    assert rows == [
        ["0.2", "0", "1.0", "1.2", "-0.11"],
        ["0.2", "2.25", "0", "0", "0"],
        ["0.25", "0", "1.0", "1.3", "-0.14"],
        ["0.25", "2.25", "0", "0", "0"],
    ]


def test_bad_input_is_refused(capsys):
    with pytest.raises(InputError, match="a decimal or a fraction"):
        tail_integrals(0.5, float("nan"))
    assert main(["table", "--alpha", "0.001:0.999:0.001", "--cutoff", "0:1:0.001"]) == 2
    assert "at most 100,000 rows" in capsys.readouterr().err
