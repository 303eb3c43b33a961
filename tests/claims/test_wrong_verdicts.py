"""Claims that once got a wrong verdict, or a traceback."""

import pytest

from symgeo import Claim, InputError
from symgeo.running.decide import decide


def read(text):
    statement, *conditions = text.split("; ")
    return Claim("claim", statement, where=conditions)


def outcome(text):
    return decide(read(text), {}, seconds=60, seed=0, depth=0).outcome


EITHER_SIGN = "random(X, Y); implies({0} > 0, {1}); implies({0} <= 0, {1})"


@pytest.mark.parametrize("conclusion", ["y > 0", "Y > 0"])
def test_a_premise_with_an_expectation_may_be_undefined(conclusion):
    claim = f"{conclusion}; {EITHER_SIGN.format('E[X]', conclusion)}"
    assert outcome(claim) != "proved"
    assert outcome(f"{claim}; finite(E[X])") == "proved"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("forall(i, a[i] >= 0)", "all(a[i] >= 0, (i, -oo, oo))"),
        ("forall((i, t), a[i + 1] >= t)", "all(forall(t, a[i + 1] >= t), (i, -oo, oo))"),
        ("forall(n, sum(a[i], (i, 1, n)) > 0)", "all(sum(a[i], (i, 1, n)) > 0, (n, -oo, oo))"),
        ("sup(a[k], k, k >= 1) <= 1", "sup(a[k], k, k in Integers and k >= 1) <= 1"),
        ("argmax(x[k], k, 1 <= k <= 2) > 0; x in R^2", "argmax(x[k], k, k in Integers and 1 <= k <= 2) > 0; x in R^2"),
        ("a[2^n] >= 0", "a[2^n] >= 0; n in Integers"),
    ],
)
def test_an_index_is_whole_wherever_it_is_bound(text, reading):
    assert repr(read(text)) == repr(read(reading))


def test_a_statement_about_every_index_is_not_refuted_between_the_integers():
    assert outcome("forall(i, a[i]*sin(pi*i) == 0)") != "refuted"


def test_a_bound_namesake_does_not_make_a_variable_whole():
    assert outcome("limit(sum((-1)^x, (x, 1, 2)) + sin(pi*x), x, oo) == 0") != "proved"
    assert read("forall(t, sum(a[t], (t, 1, 2)) <= t)").statement.op == "for_every"


@pytest.mark.parametrize(("first", "group"), [("X[1]", "U, V, W"), ("X[1]", "X[2], X[3], X[4]")])
def test_a_group_of_three_is_not_a_range(first, group):
    one = group.partition(",")[0]
    claim = f"E[({first})*{one}] == E[{first}]*E[{one}]; independent({first}, ({group}))"
    assert outcome(f"{claim}; discrete({first}, {one})") == "proved"


def test_an_implication_is_not_negated_twice():
    with pytest.raises(InputError, match="two negations"):
        read("not (not implies(log(x) > 0, x > 1) and x < 5)")


def test_the_premise_of_a_statement_about_laws_holds_almost_surely():
    assert outcome("implies(X >= 0, E[X] >= 0); discrete(X)") == "proved"
    assert outcome("implies(X >= 0, E[X] > 0); discrete(X)") == "refuted"
    assert outcome("implies(X >= 0, Y >= 0); discrete(X, Y); P(X < 0) > 0") == "refuted"


@pytest.mark.parametrize(
    "statement", ["P(X == 0 and Y > 0) < 1", "E[Y*indicator(X == 0)] < 1", "X == 0 or Y > 0", "implies(Y > 0, X == 0)"]
)
def test_an_equation_of_random_vectors_is_not_taken_for_an_event(statement):
    with pytest.raises(InputError, match="not an event"):
        read(f"{statement}; random(X, Y); X in R^d")


def test_a_point_from_z3_may_have_thousands_of_digits():
    assert decide(read("x < 10^4400; x > 10^4399"), {}, seconds=60, seed=0, depth=3).outcome == "refuted"


def test_a_condition_on_one_index_is_pointed_out():
    statement = "sum(a[i], (i, 1, n)) >= 0; n >= 1"
    assert read(f"{statement}; a[i] >= 0").hints_for_reader == [
        "a[i] >= 0 is about one i; for each i write all(a[i] >= 0, (i, first, last))"
    ]
    assert read(f"{statement}; all(a[i] >= 0, (i, 1, n))").hints_for_reader == []
