"""Closed forms against values from tables, and what is said when there is none."""

import json

import pytest
import sympy
from click.testing import CliRunner

from symgeo import InputError, check, verify
from symgeo.cli.closed_form import closed_form as command
from symgeo.deriving import lines
from symgeo.deriving.closed_form import closed_form, derive_closed_form
from symgeo.syntax.reading import read_expression

KNOWN = [
    ("integrate(x^2*exp(-a*x), (x, 0, oo))", "a > 0", "2/a**3"),
    ("integrate(1/(1 + a*cos(x)), (x, 0, 2*pi))", "0 < a < 1", "2*pi/sqrt(1 - a**2)"),
    ("summation(k*a^k, (k, 0, oo))", "0 < a < 1", "a/(1 - a)**2"),
    ("limit((1 + a/x)^x, x, oo)", "a > 0", "exp(a)"),
    ("diff(log(1 + exp(a)), a, 2)", (), "exp(a)/(1 + exp(a))**2"),
    ("E[X^4]", "X ~ Normal(1, a)", "1 + 6*a**2 + 3*a**4"),
    ("KL(Exponential(a), Exponential(1))", "a > 0", "log(a) + 1/a - 1"),
    ("sup(t - a*t^2/2, t)", "a > 0", "1/(2*a)"),
    ("argmin(a/t + log(t), t, t > 0)", "a > 0", "a"),
    ("(a^2 - 1)/(a - 1)", "a < 1", "a + 1"),
]


@pytest.mark.parametrize(("expression", "where", "known"), KNOWN)
def test_a_known_value_is_found_and_proved(expression, where, known):
    result = closed_form(expression, where=where)
    assert result.verdict.outcome == "proved"
    assert [step.verdict.outcome for step in result.steps] == ["proved"] * len(result.steps) != []
    for a in (0.3, 0.8):
        assert float((sympy.sympify(known) - result).subs("a", a)) == pytest.approx(0, abs=1e-12)
    assert not result.value.has(sympy.Integral, sympy.Sum, sympy.Limit, sympy.Derivative)


def test_assumptions_of_sympy_symbols_are_conditions():
    a, x = sympy.Symbol("a", positive=True), sympy.Symbol("x")
    result = closed_form(sympy.Integral(sympy.exp(-a * x), (x, 0, sympy.oo)))
    assert result.record()["where"] == ["a > 0"]
    assert result.value == 1 / a


@pytest.mark.parametrize("expression", ["integrate(1/x, (x, 0, 1))", "x/x", "summation(a^k, (k, 0, oo))"])
def test_an_expression_that_is_undefined_somewhere_has_no_value(expression):
    result = closed_form(expression)
    assert (result.value, result.verdict.outcome) == (None, "refuted")
    with pytest.raises(InputError, match="no closed form was proved"):
        sympy.sympify(result, strict=True)


def test_a_random_expression_is_refused():
    with pytest.raises(InputError, match="ask for its mean"):
        closed_form("X^2", where="X ~ Normal(0, 1)")


def test_a_matrix_has_a_closed_form():
    result = closed_form("inv(A)*(A*B + A)", where="A, B in R^(d, d), invertible(A)")
    assert (result.text, result.verdict.outcome) in {("B + eye(d)", "proved"), ("eye(d) + B", "proved")}


def test_a_wrong_proposal_is_not_returned(monkeypatch):
    monkeypatch.setattr(lines, "_by_tactics", lambda *_: read_expression("1/2"))
    monkeypatch.setattr(lines, "_by_sympy", lambda *_: None)
    result = closed_form("integrate(x^2, (x, 0, 1))")
    assert (result.value, result.verdict.outcome) == (None, "undecided")


def test_a_derivation_is_a_claim_like_any_other():
    claim = derive_closed_form(
        "slope", "diff(f(t), t)", where="t > 0", define="f(t) = 1/t + log(t)", about="The slope."
    )
    assert (str(claim.statement), claim.about) == ("diff(f(t), t) == (t - 1)/t**2", "The slope.")
    assert verify(claim)[0].outcome == "proved"
    with pytest.raises(InputError, match="no closed form"):
        derive_closed_form("dream", "integrate(x^x, (x, 0, 1))")


def test_the_command_exits_with_1_unless_the_value_is_proved():
    def run(*arguments):
        result = CliRunner().invoke(command, [*arguments, "--json"], standalone_mode=False)
        record = json.loads(result.output)
        return result.return_value, record["value"], record["verdict"]

    assert run("-summation(k, (k, 1, n))", "--where", "n >= 0", "--integer", "n") == (0, "-n*(n + 1)/2", "proved")
    assert run("integrate(x^x, (x, 0, 1))") == (1, None, "undecided")


@pytest.mark.parametrize(
    ("expression", "known"),
    [
        ("diff(norm(A*x - y)^2, x)", "2*A.T*(A*x - y)"),
        ("inf(norm(z - y)^2/2 + norm(z)^2, z, z in R^d)", "norm(y)^2/3"),
    ],
)
def test_gradients_and_optima_over_vectors(expression, known):
    where = "A in R^(d, d), x in R^d, y in R^d"
    result = closed_form(expression, where=where)
    assert result.verdict.outcome == "proved"
    assert check(f"{result.text} == {known}", where=where).outcome == "proved"
