"""Each rule about integrals accepts a right certificate, and not a wrong one that is much like it."""

import pytest

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, check, defined, evaluates, undefined, valid
from symgeo.kernel.rules import integral_convergence as convergence
from symgeo.kernel.rules import integral_parameters as parameters
from symgeo.kernel.rules import integrals, logic
from symgeo.kernel.rules.integral_exchange import exchange
from symgeo.kernel.rules.integral_table import Wave, from_table, mellin_transform
from symgeo.kernel.rules.monotone import Segment
from symgeo.strategies.prover import new_search
from symgeo.syntax.parser import parse_conditions, parse_expression, parse_statement
from symgeo.terms import INFINITY, ONE, ZERO, call, unfold, var

CLOSED, OPEN = (True, True), (False, False)
t = var("t")


def term(text):
    return unfold(parse_expression(text))


def integral(text):
    return term(f"integrate({text})")


def value(text, result):
    return evaluates(integral(text), term(result))


def accepts(rule, proposition, *args, where=""):
    goal = Goal(Context.of(map(unfold, parse_conditions(where))) if where else Context(), proposition)
    proof = new_search().by(rule, goal, *args, depth=1)
    return proof is not None and check(goal, proof) is not None


def test_an_antiderivative_must_have_the_right_derivative():
    assert accepts(integrals.antiderivative, value("x, (x, 0, 1)", "1/2"), term("x^2/2"), ZERO, CLOSED)
    assert not accepts(integrals.antiderivative, value("x, (x, 0, 1)", "1"), term("x^2"), ZERO, CLOSED)


def test_an_antiderivative_must_not_jump_or_have_a_pole():
    assert accepts(integrals.antiderivative, value("1/x^2, (x, 1, 2)", "1/2"), term("-1/x"), ZERO, CLOSED)
    assert not accepts(integrals.antiderivative, value("1/x^2, (x, -1, 1)", "-2"), term("-1/x"), ZERO, CLOSED)
    jumping = term("-atan(1/x)")
    assert not accepts(integrals.antiderivative, value("1/(1 + x^2), (x, -1, 1)", "-pi/2"), jumping, ZERO, OPEN)
    assert not accepts(integrals.antiderivative, value("0, (x, 0, 1)", "1"), term("floor(x)"), ZERO, CLOSED)


def test_an_antiderivative_does_not_hide_an_undefined_integrand():
    goal = value("sqrt(x)^2, (x, -1, 0)", "-1/2")
    assert not accepts(integrals.antiderivative, goal, term("x^2/2"), ZERO, CLOSED)


def test_a_reversed_range_is_not_taken_for_an_empty_one():
    assert not accepts(integrals.antiderivative, value("x, (x, 1, 0)", "0"), ZERO, ZERO, CLOSED)
    assert not accepts(integrals.linearity, value("x, (x, 1, 0)", "0"), ())
    assert accepts(integrals.reverse_ends, value("x, (x, 1, 0)", "-1/2"))
    assert not accepts(integrals.reverse_ends, value("x, (x, 1, 0)", "1/2"))


def test_facts_about_a_parameter_say_nothing_of_a_bound_variable_of_the_same_name():
    goal = value("abs(x), (x, -1, 1)", "0")
    for name in ("x", "x1"):
        assert not accepts(integrals.antiderivative, goal, term(f"{name}^2/2"), ZERO, CLOSED, where="x > 0")


def test_equal_ends():
    assert accepts(integrals.linearity, value("1/x, (x, a, a)", "0"), ())
    assert not accepts(integrals.linearity, value("1, (x, 0, a)", "0"), (), where="a >= 0")


def test_a_split_gives_no_principal_value():
    assert accepts(integrals.split_range, value("abs(x), (x, -1, 1)", "1"), (ZERO,))
    assert not accepts(integrals.split_range, value("1/x, (x, -1, 1)", "0"), (ZERO,))


def test_linearity_needs_constant_weights_and_the_same_integrand():
    x = var("x")
    assert accepts(integrals.linearity, value("2*x, (x, 0, 1)", "1"), ((term("2"), x),))
    assert not accepts(integrals.linearity, value("2*x, (x, 0, 1)", "3/2"), ((term("3"), x),))
    assert not accepts(integrals.linearity, value("x, (x, 0, 1)", "x"), ((x, ONE),))


def test_a_substitution_must_cover_the_range():
    def substitutes(result, new, lo, hi, direction=1):
        goal = value("1, (x, 0, 4)", result)
        return accepts(integrals.substitution, goal, term(new), Segment(t, term(lo), term(hi), True, True), direction)

    assert substitutes("4", "t^2", "0", "2")
    assert not substitutes("1", "t^2", "0", "1")
    assert not substitutes("-4", "t^2", "0", "2", -1)


def test_a_substitution_must_reach_an_infinite_end():
    goal = value("exp(-x), (x, 0, oo)", "1")
    assert accepts(integrals.substitution, goal, term("-log(t)"), Segment(t, ZERO, ONE, False, True), -1)
    short = value("exp(-x), (x, 0, oo)", "1 - exp(-1)")
    assert not accepts(integrals.substitution, short, t, Segment(t, ZERO, ONE, True, False), 1)


def test_symmetry_needs_convergence_and_the_right_centre():
    assert accepts(integrals.average_with_mirror, value("x*exp(-x^4), (x, -oo, oo)", "0"), ZERO)
    assert not accepts(integrals.average_with_mirror, value("x/(1 + x^2), (x, -oo, oo)", "0"), ZERO)
    assert not accepts(integrals.average_with_mirror, value("x, (x, 0, 1)", "0"), ZERO)


def test_a_part_cannot_be_rewritten_to_infinity_or_to_another_value():
    goal = defined(integral("exp(-x), (x, 0, 1)"))
    assert not accepts(logic.replace, goal, ONE, INFINITY)
    assert not accepts(logic.replace, valid(call(">", var("a"), 0)), var("a"), ONE)
    assert not accepts(integrals.identical, value("x, (x, 0, 1)", "integrate(x, (y, 0, 1))"))


def test_comparison_needs_a_sign_and_for_strictness_a_range():
    def compares(statement, where=""):
        relation = unfold(parse_statement(statement))
        return accepts(integrals.compare_integrands, relation, ((ONE, relation.args[0]),), where=where)

    assert compares("integrate(exp(x^2), (x, 0, a)) >= 0", "a >= 0")
    assert not compares("integrate(exp(x^2), (x, 0, a)) > 0", "a >= 0")
    assert not compares("integrate(exp(x^2), (x, 0, a)) >= 0")
    assert not compares("integrate(x*exp(x^3), (x, -1, 0)) >= 0")


@pytest.mark.parametrize(
    ("text", "powers", "converges"),
    [
        ("exp(x)/sqrt(x), (x, 0, 1)", ("1/2", None), True),
        ("exp(x)/x, (x, 0, 1)", ("1", None), False),
        ("exp(x)/x, (x, 0, 1)", ("1/2", None), False),
        ("exp(x)/x, (x, 0, 1)", (None, None), False),
        ("exp(x)/x, (x, -1, 1)", ("0", "0"), False),
        ("1/(1 + x^2), (x, 0, oo)", (None, "2"), True),
        ("1/(1 + x), (x, 0, oo)", (None, "1"), False),
        ("1/(1 + x), (x, 0, oo)", (None, None), False),
    ],
)
def test_convergence_by_powers(text, powers, converges):
    given = tuple(power and term(power) for power in powers)
    assert accepts(convergence.continuous_integrand, defined(integral(text)), given) == converges


def test_a_majorant_must_bound_the_size_and_converge():
    assert accepts(convergence.dominated, defined(integral("sin(x)/x^2, (x, 1, oo)")), term("1/x^2"))
    assert not accepts(convergence.dominated, defined(integral("-1/x, (x, 1, oo)")), term("1/x^2"))
    assert not accepts(convergence.dominated, defined(integral("1/x, (x, 1, oo)")), term("1/x"))


def test_divergence_of_a_part_counts_only_inside_the_range():
    assert accepts(convergence.part_of_range, undefined(integral("1/x, (x, -1, 1)")), ZERO, ONE)
    assert not accepts(convergence.part_of_range, undefined(integral("1/x, (x, 1, 2)")), ZERO, ONE)


def test_an_undefined_integrand_counts_only_on_an_interval():
    assert accepts(convergence.undefined_integrand, undefined(integral("log(x), (x, -1, 0)")))
    assert not accepts(convergence.undefined_integrand, undefined(integral("log(x), (x, -1, -1)")))
    assert not accepts(convergence.undefined_integrand, undefined(integral("sin(x)/x, (x, -1, 1)")))


@pytest.mark.parametrize(
    ("text", "side", "logarithms", "diverges"),
    [
        ("1/x, (x, 0, 1)", -1, 0, True),
        ("1/sqrt(x), (x, 0, 1)", -1, 0, False),
        ("1/(x*log(x)), (x, 2, oo)", 1, 1, True),
        ("1/(x*log(x)^2), (x, 2, oo)", 1, 2, False),
        ("1/(x*log(x)^2), (x, 0, 1/2)", -1, 2, False),
        ("sin(x)/sqrt(x), (x, 1, oo)", 1, 0, False),
    ],
)
def test_limit_comparison(text, side, logarithms, diverges):
    assert accepts(convergence.divergent_end, undefined(integral(text)), side, logarithms) == diverges


def test_an_antiderivative_without_a_limit():
    rule, converging = convergence.divergent_antiderivative, undefined(integral("exp(-x), (x, 0, oo)"))
    assert accepts(rule, undefined(integral("cos(x), (x, 0, oo)")), term("sin(x)"), ZERO, 1)
    assert not accepts(rule, converging, term("x"), ZERO, 1)
    assert not accepts(rule, converging, term("x"), term("exp(-x) - 1"), 1)


def test_a_table_entry_needs_its_conditions_its_range_and_its_integrand():
    def looked_up(text, where):
        values = (("s", var("a")), ("b", ONE), ("p", ONE))
        return accepts(from_table, value(text, "gamma(a)"), "gamma", values, "", ONE, where=where)

    assert looked_up("x^(a - 1)*exp(-x), (x, 0, oo)", "a > 0")
    assert not looked_up("x^(a - 1)*exp(-x), (x, 0, oo)", "-1 < a < 0")
    assert not looked_up("x^(a - 1)*exp(-x), (x, 1, oo)", "a > 0")
    assert not looked_up("x^a*exp(-x), (x, 0, oo)", "a > 0")


def test_termwise_transforms_need_convergence_at_both_ends():
    sine = Wave(ONE, ZERO, ONE, ZERO, (), (ONE,))
    assert accepts(mellin_transform, value("sin(x)/x, (x, 0, oo)", "pi/2"), (sine,))
    assert not accepts(mellin_transform, defined(integral("sin(x), (x, 0, oo)")), (sine._replace(s=ONE),))
    assert not accepts(mellin_transform, defined(integral("sin(x)/x^2, (x, 0, oo)")), (sine._replace(s=-ONE),))
    square = Wave(ONE, ZERO, ONE, ZERO, (), (ONE, ONE))
    assert not accepts(mellin_transform, defined(integral("sin(x)^2/x, (x, 0, oo)")), (square,))


def test_a_condition_throughout_a_range_includes_its_ends():
    def holds(lo, is_reversed=False):
        return accepts(parameters.throughout_range, call("throughout", call(">", t, 0), t, term(lo), 2), is_reversed)

    assert holds("1")
    assert not holds("0")
    assert not holds("-1", is_reversed=True)


def test_a_body_is_replaced_under_a_derivative_only_on_an_open_set():
    def replaces(relation, where):
        goal = evaluates(term("diff(abs(a), a)"), ONE)
        return accepts(parameters.equal_nearby, goal, t, (call(relation, t, 0),), t, where=where)

    assert replaces(">", "a > 0")
    assert not replaces(">", "a >= 0")
    assert not replaces(">=", "a >= 0")


def test_a_pole_must_be_crossed_and_not_cancelled():
    def has_pole(text, rest):
        return accepts(convergence.inner_pole, undefined(integral(text)), term("x^3 - 2"), 1, term(rest))

    assert has_pole("1/(x^3 - 2), (x, 1, 2)", "1")
    assert not has_pole("1/(x^3 - 2), (x, 2, 3)", "1")
    assert not has_pole("sin(x^3 - 2)/(x^3 - 2), (x, 1, 2)", "sin(x^3 - 2)")
    assert not has_pole("x, (x, 1, 2)", "1")


def exchanges(text, result, op, ends, *parts):
    return accepts(exchange, value(text, result), op, (t, *ends), *map(term, parts))


def test_a_series_is_integrated_only_if_it_is_the_integrand_and_its_terms_have_those_integrals():
    def gives(body, result, each):
        return exchanges(f"{body}, (x, 0, 1)", result, "summation", (ZERO, INFINITY), "1/factorial(t)", "x^t", each)

    assert gives("exp(x)", "E - 1", "1/(t + 1)")
    assert not gives("exp(2*x)", "E - 1", "1/(t + 1)")
    assert not gives("exp(x)", "E", "1")


def test_an_exchange_needs_one_sign():
    # The two orders give -pi/4 and pi/4.
    shape, parts = "(t^2 - x^2)/(t^2 + x^2)^2", ("integrate", (ZERO, ONE), "1")
    assert not exchanges("-1/(1 + x^2), (x, 0, 1)", "pi/4", *parts, shape, "1/(1 + t^2)")
    assert exchanges("x/2, (x, 0, 1)", "1/4", *parts, "t*x", "t/2")


def test_an_exchange_needs_absolute_convergence():
    parts = "summation", (ZERO, INFINITY), "(-1)^t", "x^t", "1/(t + 1)"
    assert not exchanges("1/(1 + x), (x, 0, 1)", "log(2)", *parts)
