"""False claims that a normal form or a continuity argument could be led to accept."""

import pytest
import sympy

from symgeo import Claim, InputError, Step, check, derive
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, defined, obligations
from symgeo.kernel.regularity import continuity, definedness
from symgeo.kernel.rules import domains, logic, measures
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.terms import INFINITY, MINUS_INFINITY, ONE, RELATIONS, Term, call, substitute, unfold, var

x = sympy.Symbol("x")


@pytest.mark.parametrize("text", ["sin(sqrt(atan(x)))", "sin(exp(atan(x)))", "cos(exp(atan(x)))", "cos(sqrt(asin(x)))"])
def test_a_root_or_an_exponential_of_an_angle_is_not_that_angle(text):
    normal = Context.of(parse_conditions("0 < x < 1")).expanded(unfold(parse_expression(text)))
    at_half = {x: sympy.Rational(1, 2)}
    found, expected = (float(sympy.sympify(str(side)).subs(at_half)) for side in (normal, text))
    assert found == pytest.approx(expected)


def test_an_integral_is_not_continuous_where_its_ends_meet_at_a_pole():
    # It is log(2) for x > 0 and 0 at x = 0, so being defined is not enough.
    integral = parse_expression("integrate(1/t, (t, x, 2*x))")
    (either,) = (part for part in continuity(integral, var("x"), known_defined=True) if part.op == "or")
    apart, regular = either.args
    assert (str(apart), regular.op) == ("x != 2*x", "throughout")
    assert check("integrate(1/t, (t, x, 2*x)) == 0", where="0 <= x <= 1").outcome == "refuted"


def test_an_infinite_end_in_a_fact_is_not_a_defined_number():
    context = Context.of(map(unfold, parse_conditions("integrate(exp(t), (t, -oo, 0)) > 0")))
    with pytest.raises(Rejected, match="not a part"):
        obligations(domains.part_of_fact, Goal(context, defined(MINUS_INFINITY)), ())


def test_an_index_without_an_end_is_not_compared_with_infinity():
    # Facts count as defined, and a comparison with infinity is not.
    k = var("k")
    every = Term("forall", (call("<", k, 5), k, ONE, INFINITY))
    (left,) = obligations(measures.at_any_point, Goal(Context.of(()), every), ())
    assert [fact for fact in left.context.facts if fact.op in RELATIONS] == [call(">=", var("i"), 1)]


def test_only_a_number_can_be_given_a_name():
    false = Goal(Context.of(()), call("<", var("x"), 0))
    with pytest.raises(Rejected, match="not a number"):
        obligations(logic.introduce, false, (var("y"), call(">", var("x"), 0)))


def test_a_call_of_a_formula_is_not_defined_everywhere():
    logarithm = Term("lambda", (call("log", var("t")), var("t")))
    with pytest.raises(Rejected, match="function symbol"):
        definedness(Term("apply", (logarithm, var("x"))))


def test_a_function_that_ignores_its_argument_does_not_hide_a_gap_in_it():
    g, constant = Term("function", (), "g"), Term("lambda", (ONE, var("t")))
    value = substitute(Term("apply", (g, call("log", var("x")))), {g: constant})
    assert definedness(value) == (call(">", var("x"), 0),)


def test_an_index_ranges_over_the_integers_between_its_ends():
    i = sympy.Idx("i", (1, 3))
    assert check(sympy.Ge(i * (i - 1) * (3 - i), 0, evaluate=False)).outcome == "proved"
    assert check(sympy.Lt(i * i, 9, evaluate=False)).record()["witness"] == {"i": "3"}


@pytest.mark.parametrize(
    ("op", "args", "data", "cause"),
    [
        ("summation", (var("k"), ONE, ONE, ONE), None, "is a symbol"),
        ("diff", (var("x"), var("x"), ONE), 0, "at least 1"),
    ],
)
def test_a_node_without_a_meaning_cannot_be_built(op, args, data, cause):
    with pytest.raises(InputError, match=cause):
        Term(op, args, data)


def test_a_polylogarithm_at_1_is_called_undefined_only_where_every_convention_agrees():
    assert check("polylog(1, x) >= 0", where="0 <= x <= 1").record()["witness"] == {"x": "1"}
    assert check("polylog(0, x) == -1/2", where="x == 1").outcome != "refuted"


@pytest.mark.parametrize(
    "value",
    [
        sympy.Symbol("n", even=True),
        sympy.Symbol("n", composite=True),
        sympy.Symbol("q", rational=True),
        sympy.Symbol("z", complex=True),
        sympy.Function("g", positive=True)(x),
    ],
    ids=["even", "composite", "rational", "complex", "positive function"],
)
def test_an_assumption_that_a_claim_cannot_state_is_refused(value):
    with pytest.raises(InputError, match="assumption"):
        Claim("c", sympy.Ge(value + x, 0))


def test_a_float_below_the_range_of_doubles_is_not_zero():
    assert check(sympy.Eq(x * sympy.Float("1e-400"), 0), where="x > 0").outcome == "refuted"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Claim("c", "x²^3 >= 0"), "brackets"),
        (lambda: Claim("c", sympy.polygamma(sympy.Symbol("s"), x) >= 0), "polygamma"),
        (lambda: Claim("c", "x >= 0", hints={"guess": "x"}), "unknown hint 'guess'"),
        (lambda: Claim("c", "x >= 0", witness=["x"]), "witness must be a dictionary"),
        (lambda: Claim("c", "x >= 0", about=3), "about must be text"),
        (lambda: Step("!=", "x"), "one of the relations"),
        (lambda: derive("c", "x", ["x"]), "list of Step objects"),
    ],
)
def test_input_with_two_readings_or_none_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_an_arbitrary_index_is_not_a_variable_of_the_facts():
    i = var("i")
    every = Term("forall", (call("<=", i, 1), i, ONE, 2 * ONE))
    (left,) = obligations(measures.at_any_point, Goal(Context.of([call("<=", i, 1)]), every), ())
    assert i not in left.proposition.free
