"""Steps that follow from the sign of a derivative: a function of both sides, and concavity."""

import pytest
import sympy

from symgeo import Claim
from symgeo.kernel.context import Context
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.goals import Goal, check
from symgeo.kernel.rules.monotone import Segment
from symgeo.kernel.verdicts import truth_goal
from symgeo.strategies.prover import new_search
from symgeo.strategies.scalar import increasing
from symgeo.strategies.scalar.concavity import by_concavity
from symgeo.syntax.parser import parse_conditions
from symgeo.terms import ONE, ZERO, call, unfold, var

MONOTONE = {
    name: record.monotone
    for name, record in FUNCTIONS.items()
    if record.monotone and (record.partials or record.formula or name == "floor")
}


def goal(wanted, facts=""):
    return Goal(Context.of(map(unfold, parse_conditions(facts) if facts else ())), unfold(parse_conditions(wanted)[0]))


def is_proved(start, proof):
    return proof is not None and check(start, proof).cited == ()


@pytest.mark.parametrize("name", MONOTONE)
def test_each_monotone_function_keeps_or_reverses_an_order(name):
    direction, start, strict = MONOTONE[name]
    where = "2 < b <= a < 3" if start is not None or name == "acosh" else "0 < b <= a < 1"
    right, wrong = (">=", "<=") if direction > 0 else ("<=", ">=")
    cases = [(right, where, True), (wrong, where, False), (right[0], where, False)]
    for relation, facts, holds in [*cases, (right[0], where.replace("<=", "<"), strict)]:
        wanted = goal("a > b", facts).then(call(relation, call(name, var("a")), call(name, var("b"))))
        assert is_proved(wanted, increasing.by_same_function(new_search(), wanted, 0)) is holds, (relation, facts)


@pytest.mark.parametrize(
    ("wanted", "facts", "holds"),
    [
        ("atan(a) == atan(b)", "a == b", True),
        ("gamma(a) >= gamma(b)", "a > b > 0", False),
    ],
)
def test_values_of_one_function(wanted, facts, holds):
    start = goal(wanted, facts)
    assert is_proved(start, increasing.by_same_function(new_search(), start, 0)) is holds


@pytest.mark.parametrize(
    ("function", "image", "domain"),
    [
        (increasing.EXP, "exp(@)", "a < 5"),
        (increasing.LOG, "log(@)", "a > 0, b > 0"),
        (increasing.SQUARE, "@^2", "a >= 0, b >= 0"),
        (increasing.SINE, "sin(@)", "-1 <= a <= 1, -1 <= b <= 1"),
        (increasing.TIMES_EXP, "@*exp(@)", "a >= -1, b >= -1"),
    ],
)
@pytest.mark.parametrize("relation", [">", ">=", "=="])
def test_a_function_is_taken_off_only_where_it_increases(function, image, domain, relation):
    images = f"{image.replace('@', 'a')} {relation} {image.replace('@', 'b')}"
    # Below -2 the exponential still increases, and a fact about the logarithm cannot hold.
    is_forced = function in (increasing.EXP, increasing.LOG)
    for facts, holds in ((f"{images}, {domain}", True), (f"{images}, a < -2", is_forced)):
        start = goal(f"a {relation} b", facts)
        assert is_proved(start, increasing.on_both_sides(new_search(), start, function, var("b"), 0)) is holds


@pytest.mark.parametrize(
    ("wanted", "facts", "strict", "holds"),
    [
        ("log(1 + x) >= x*log(2)", "0 <= x <= 1", False, True),
        ("log(1 + x) > x*log(2)", "0 < x < 1", True, True),
        ("log(1 + x) > x*log(2)", "0 <= x <= 1", True, False),
        ("x^2 >= x", "0 <= x <= 1", False, False),
        ("abs(x - 1/2) >= 1/2", "0 <= x <= 1", False, False),
    ],
)
def test_concavity(wanted, facts, strict, holds):
    start, segment = goal(wanted, facts), Segment(var("x"), ZERO, ONE, True, True)
    assert is_proved(start, by_concavity(new_search(), start, segment, strict, 0)) is holds


def test_an_unknown_function_has_equal_values_at_equal_arguments_only():
    f, (a, b, c) = sympy.Function("f"), sympy.symbols("a b c", real=True)
    for statement, where, holds in [
        (sympy.Eq(f(a + 1, b), f(c, b)), sympy.Eq(c - 1, a), True),
        (f(a) >= f(b), a >= b, False),
    ]:
        start = truth_goal(Claim("congruence", statement, where=where))
        start = start.then(start.proposition.args[0])
        assert is_proved(start, increasing.by_same_function(new_search(), start, 0)) is holds
