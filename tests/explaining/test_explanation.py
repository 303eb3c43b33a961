"""What an explanation says, against arguments worked by hand."""

import pytest
import sympy

from symgeo import Citation, Claim, Step, Verdict, check, derive, verify
from symgeo.explaining import explanation
from symgeo.explaining.explanation import argument, explain
from symgeo.explaining.wordings import WORDINGS
from symgeo.kernel.certificates import rulebook
from symgeo.terms import Term


def formulas(verdict):
    pieces = (piece for move in argument(verdict) for piece in move.pieces)
    return [sympy.sympify(str(piece)) for piece in pieces if isinstance(piece, Term) and "=" not in str(piece)]


def test_pinsker_is_told_by_its_cases_and_its_derivative():
    verdict = check("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2", where="0 < p < 1, 0 < q < 1")
    text, (p, q) = repr(explain(verdict)), sympy.symbols("p q")
    assert "Suppose that" in text and "Otherwise" in text and "defined" not in text
    assert len(text.splitlines()) <= 12
    slopes = [(q - p) * (1 - 2 * q) ** 2 / (q * (1 - q))]
    assert any(sympy.simplify(found - slope) == 0 for found in formulas(verdict) if found.is_Mul for slope in slopes)


@pytest.mark.parametrize(
    ("statement", "where", "words"),
    [
        ("log(1 + x) <= x/2", "x == 1", "left side is about 0.693147, and the right side 0.5"),
        ("exp(x) <= 1 + x", "x == 1e-10", "the left side less the right side is about 5e-21"),
        ("x/x == 1", (), "is undefined"),
        ("integrate(2*x*cos(x^2), (x, 0, a)) == sin(a^2)", "a > 0", "An antiderivative is sin(x**2)"),
        ("integrate(x^x, (x, 0, 1)) < 0.79", (), "lies between 0.783"),
    ],
)
def test_the_decisive_formula_is_shown(statement, where, words):
    assert words in repr(explain(check(statement, where=where)))


def test_steps_come_with_their_lemmas_and_the_authors_words_are_marked():
    tangent = Citation("the tangent bound", "log(u) <= u - 1", where="u > 0")
    steps = [Step("==", "-log(1/t)", "by *magic* <b>"), Step(">=", "1 - 1/t", uses=tangent.at(u="1/t"))]
    (verdict,) = verify(derive("floor", "log(t)", steps, where="t > 0"))
    assert "The author's note, not checked: by *magic* <b>" in repr(explain(verdict))
    assert "Apply the tangent bound (log(1/t) <= 1/t - 1)" in repr(explain(verdict))
    notebook = explain(verdict)._repr_markdown_()
    assert r"$\log\left(\frac{1}{t}\right)" in notebook
    assert "*magic*" not in notebook and "<b>" not in notebook


def test_a_rule_without_a_wording_is_told_by_its_method(monkeypatch):
    monkeypatch.setattr(explanation, "WORDINGS", {})
    assert "By the sign of a derivative" in repr(explain(check("sin(x) <= x - x^3/6 + x^5/120", where="x >= 0")))


def test_no_argument_is_made_up_for_a_verdict_without_a_certificate():
    verdict = Verdict(Claim("guess", "x^2 >= 0"), "supported", "no proof was found")
    assert (argument(verdict), repr(explain(verdict))) == ([], "There is no certificate: no proof was found.")


def test_every_wording_is_for_a_rule_of_the_kernel():
    assert set(WORDINGS) <= set(rulebook())
