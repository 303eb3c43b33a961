import pickle
import re
from contextlib import suppress
from fractions import Fraction

import pytest
from formulas import expressions, fuzzing, words
from hypothesis import given
from hypothesis import strategies as st
from oracle import Undefined, Unsure, gap_sign, value

from symgeo import Claim, InputError
from symgeo.syntax.parser import parse_conditions, parse_expression, parse_statement
from symgeo.terms import unfold

POINT = {"x": Fraction(3, 7), "y": Fraction(-5, 2), "n": Fraction(2)}
PIECES = [" ", *words("x y 2 0.5 1e5 ( ) ( ) , + - * / ** ^ == < ≤ = − ² α lambda oo pi log diff limit max . ' [ \0")]


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("x² − 1 ≥ 2·x⁻¹", "x**2 - 1 >= 2*x**-1"),
        ("ln(x) = x^2", "log(x) == x**2"),
        ("sin(π) ≤ ϵ\u00a0+\n1", "sin(pi) <= ε + 1"),
        ("limit(1/x, x, ∞) < 1e−3", "limit(1/x, x, oo) < 1e-3"),
    ],
)
def test_pasted_text_means_the_same(pasted, plain):
    assert parse_statement(pasted) is parse_statement(plain)


def test_any_name_that_is_not_called_is_a_variable():
    claim = Claim("names", "gamma + lambda + N + I + e + α + gamma(pi) > E")
    assert {symbol.data for symbol in claim.symbols} == {"gamma", "lambda", "N", "I", "e", "α"}


def test_decimals_are_exact():
    assert unfold(parse_expression("0.1 + 0.2 - 3e-1")).data == 0


def test_conditions_chain_and_list():
    assert list(map(str, parse_conditions("0 < x <= 1, y != x"))) == ["0 < x", "x <= 1", "y != x"]


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("x + > 1", "expected a number", 5),
        ("2 x > 1", r"write \* for a product", 3),
        ("foo(x) > 1", "unknown function 'foo'", 1),
        ("exp(x, 2) > 1", "takes 1 argument", 1),
        ("x + 1", "a relation", 6),
        ("n!=3", "two ways", 2),
        ("x ≤ (1", r"expected '\)'", 7),
        ("xⁿ > 1", "found 'ⁿ'", 2),
        ("x < oo", "finite", 3),
        ("x > 1e99999", "digits", 5),
        ("diff(x, x, n) > 0", "order of a derivative", 12),
        ("__import__('os').system('true') > 0", "found '.'", 17),
        ("x.real > 0", "found '.'", 2),
    ],
)
def test_an_error_names_its_cause_and_column(text, cause, column):
    with pytest.raises(InputError, match=f"{cause}.* at column {column} "):
        parse_statement(text)


@pytest.mark.parametrize("text", ["(" * 4000 + "x" + ")" * 4000, "-" * 500 + "x", "x" + "/x" * 500, "x+" * 6000 + "x"])
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match=r"nested|limit"):
        parse_statement(f"{text} > 0")


@fuzzing(600)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_claim_or_one_line_of_error(text):
    try:
        claim = Claim("fuzzed", text, where=text[::-1] if len(text) % 5 == 0 else ())
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert parse_statement(str(claim.statement))


@fuzzing(300)
@given(st.lists(st.sampled_from(words("x y 2 3 - - + * / ** ( )")), min_size=1, max_size=7).map(" ".join))
def test_precedence_is_pythons(text):
    try:
        term = parse_expression(text)
        number = value(term, POINT)
    except (InputError, Undefined, Unsure):
        return
    expected = eval(re.sub(r"\d", r"Fraction(\g<0>)", text), {"Fraction": Fraction, **POINT})
    assert float(number) == pytest.approx(float(expected))


@fuzzing(200)
@given(expressions)
def test_printing_and_pickling_keep_the_formula(text):
    term = parse_expression(text)
    assert pickle.loads(pickle.dumps(term)) is term
    with suppress(Undefined, Unsure):
        for form in (term, unfold(term), unfold(-1 * term - 2 * term)):
            assert gap_sign(value(parse_expression(str(form)), POINT), value(form, POINT)) == 0
