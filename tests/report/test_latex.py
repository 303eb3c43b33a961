import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from symgeo import Claim, InputError, Verdict, define
from symgeo.claims.loading import load
from symgeo.report.html import math_html
from symgeo.report.tex_text import escape
from symgeo.syntax.latex import latex
from symgeo.syntax.latex_layout import WIDEST, parts, width
from symgeo.syntax.latex_names import is_harmless, name_latex
from symgeo.syntax.parser import parse_expression
from symgeo.terms import num, substitute, var


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x/x", r"\frac{x}{x}"),
        ("a - (b - c)", "a - (b - c)"),
        ("a - -b", "a - (-b)"),
        ("-x^2 + (-x)^2", "-x^{2} + (-x)^{2}"),
        ("(a^b)^c - a^b^c", "(a^{b})^{c} - a^{b^{c}}"),
        ("2*3*x*(-y)", r"2 \cdot 3 x\,(-y)"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("(1/2)^(n/2)", r"\left(\frac{1}{2}\right)^{n/2}"),
        ("x^((a + b)/(2*c))", "x^{(a + b)/(2 c)}"),
        ("exp(x)^2 + e^x", r"(\mathrm{e}^{x})^{2} + e^{x}"),
        ("factorial(n - 1)*gamma(gamma)", r"(n - 1)!\,\Gamma(\gamma)"),
        ("2.5e-7^2", r"(2.5 \times 10^{-7})^{2}"),
        ("summation(k + 1, (k, 0, n))*x", r"\left(\sum_{k=0}^{n} (k + 1)\right)\,x"),
        ("diff(x*y, x, 2)", r"\frac{\partial ^{2}}{\partial x^{2}}\,(x\,y)"),
        ("limit(1/x, x, 0)", r"\lim_{x \downarrow 0} \frac{1}{x}"),
        ("λ_minus*sigma2*Q_bar*rate", r"\lambda_{-}\,\sigma_{2}\,\bar{Q}\,\mathit{rate}"),
    ],
)
def test_the_formula_is_printed_as_written(source, expected):
    assert latex(parse_expression(source)) == expected


def test_a_definition_shows_an_implicit_symbol_once_it_is_replaced():
    edge = define("edge = 1 + sqrt(alpha)", latex=r"\lambda^+")
    square = parse_expression("edge^2", [edge])
    assert latex(square) == r"(\lambda^+)^{2}"
    assert latex(substitute(square, {var("alpha"): num(4)})) == r"\lambda^+(\alpha = 4)^{2}"


@pytest.mark.parametrize("markup", [r"I_{\log}", r"\bar Q^{*}_{1}", "f''", r"\operatorname{KL}", r"\mathrm{GE}_0"])
def test_ordinary_latex_names_pass(markup):
    assert is_harmless(markup)


@pytest.mark.parametrize(
    "markup",
    [r"\input{a}", "^^5cinput", "a$", "a%", "{a", "a}{", "a^", "a^b^c", "a^b'", "a_b_c", r"\bar", r"\text{<b>}"],
)
def test_other_latex_names_are_refused_or_escaped(markup):
    with pytest.raises(InputError, match="LaTeX name"):
        latex(define("f = 1", latex=markup).term())
    assert re.fullmatch(r"(\\text\{\[U\+[0-9A-F]+\]\}|\\_|\w|_\{[\w,]+\})+", name_latex(markup))


def test_parts_keep_every_symbol_and_fit():
    for claim in load([Path(__file__).parents[1] / "data/field-claims.toml"]).claims:
        whole = latex(claim.statement)
        pieces = [part.latex for part in parts(whole)]
        layout = r"\\(left|right|bigg?[lr])(?![a-z])|\{\}|\\,| "
        assert re.sub(layout, "", "".join(pieces)) == re.sub(layout, "", whole)
        for piece in pieces:
            assert width(piece) <= WIDEST + 2  # opening brackets stay with what follows
        page = ElementTree.fromstring(f"<p>{str(math_html(whole, True)).replace('<wbr>', '')}</p>")
        assert "\\" not in "".join(page.itertext())


def test_notebooks_get_mathematics():
    claim = Claim("a", "p*n > 1", where=["0 < p", "p <= 1", "n > 0"], integer="n")
    domain = r"p\,n > 1 \qquad\text{for } 0 < p \le 1,\ n > 0,\ n \in \mathbb{Z}"
    assert claim._repr_latex_() == rf"$\displaystyle {domain}$"
    shown = Verdict(claim, "undecided", "", ("A $law}",), {"n": num(1)})._repr_latex_()
    assert shown.startswith(r"$\displaystyle \textbf{undecided}\text{ at } n = 1\text{, assuming A  law }")


def test_text_is_escaped():
    assert escape(r"5% \x {é} α≤β₁ 漢") == (
        r"5\% \textbackslash{}x \{\'{e}\} \ensuremath{\alpha}\ensuremath{\le}\ensuremath{\beta}\textsubscript{1}"
        " {[}U+6F22{]}"
    )
