import pytest
import sympy

from symgeo import Citation, Claim, InputError, Step, check, define, derive, verify

x, y = sympy.symbols("x y")


def outcomes(*claims):
    return [verdict.outcome for verdict in verify(list(claims), timeout=5)]


def test_a_sympy_symbols_assumptions_become_conditions():
    p, n = sympy.Symbol("p", positive=True), sympy.Symbol("n", integer=True, nonnegative=True)
    claim = Claim("assumed", sympy.Ge((1 + p) ** n, 1 + n * p))
    assert sorted(map(str, claim.conditions)) == ["n >= 0", "n in Integers", "p > 0"]


def test_a_relation_that_sympy_or_python_has_already_decided_is_refused():
    for decided in (sympy.Symbol("p", positive=True) > 0, x == x + 0):
        with pytest.raises(InputError, match="reduced"):
            Claim("gone", decided)


def test_the_sympy_relation_keeps_what_was_written():
    assert Claim("kept", "x/x == 1").relation.lhs.args == (x, sympy.Pow(x, -1, evaluate=False))


def test_a_witness_converts_to_sympy():
    assert sympy.sympify(check("(x - sqrt(2))^2 > 0").witness["x"]) == sympy.sqrt(2)


def test_a_definition_is_printed_by_name_and_checked_by_body():
    f = define("f(t) = 1/t + log(t)")
    claims = Claim("text", "f(x) >= 1", define=f, where="x > 0"), Claim("sympy", f(x) >= 1)
    assert [str(claim.statement) for claim in claims] == ["f(x) >= 1"] * 2
    assert outcomes(*claims) == ["proved", "refuted"]


def test_a_definitions_variables_are_not_captured():
    total = define("total(n) = summation(k*c, (k, 1, n))")
    assert outcomes(Claim("free", "total(k) == c*k*(k + 1)/2", define=total, where="k >= 0", integer="k")) == ["proved"]


@pytest.mark.parametrize("text", ["f(t)", "f(t) = 1", "f(t, t) = t", "f( = 1", "2f = 1", "f(pi) = pi"])
def test_a_malformed_definition_is_refused(text):
    with pytest.raises(InputError):
        define(text)


def test_a_derivation_is_no_stronger_than_its_weakest_step():
    sound = derive("sound", "x^2 + 2", [Step(">", "x^2 + 1"), Step("==", "(x - 1)^2 + 2*x"), Step(">=", "2*x")])
    slipped = derive("slipped", "x^2 + 2", [Step("==", "x^2 + 1"), Step(">=", "2*x")])
    assert str(sound.statement) == "x**2 + 2 > 2*x"
    assert outcomes(sound, slipped) == ["proved", "undecided"]
    with pytest.raises(InputError, match="same way"):
        derive("both", "x", [Step("<", "x + 1"), Step(">", "x - 1")])


def test_what_a_lemma_assumes_is_passed_on():
    cited = Citation("a bound on h", sympy.Function("h")(x) <= 1)
    lemma = Claim("lemma", sympy.Function("h")(y) < 2, uses=cited.at(x=y))
    (verdict,) = verify(Claim("user", sympy.Function("h")(0) < 3, uses=lemma.at(y=0)))
    assert verdict.outcome == "proved"
    assert "a bound on h" in verdict.assumes


@pytest.mark.parametrize("where", ["x > 1, x < 0", "x^2 < 0", "exp(x) < 0", "log(x) > 0, x < 1/2", "exp(x) < x"])
def test_an_empty_domain_is_an_input_error(where):
    with pytest.raises(InputError, match="empty"):
        check("x > 5", where=where)


def test_expect_never_influences_the_verdict():
    claims = [Claim(expect, "x^2 >= x", expect=expect) for expect in ("holds", "proved", "refuted")]
    assert [(verdict.outcome, verdict.ok) for verdict in verify(claims)] == [("refuted", False)] * 2 + [
        ("refuted", True)
    ]
