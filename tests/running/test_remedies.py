import pytest

from symgeo import check


@pytest.mark.parametrize(
    ("statement", "where", "sides"),
    [
        ("x^2 > x", (), ("0", "0")),
        ("integrate(exp(-x^2), (x, 0, 1)) > 0.8", (), ("about 0.7468", "4/5")),
        ("sum(k, (k, 1, n)) == n^2", "n == 3, n in Integers", ("6", "9")),
        ("log(1 + x) <= x - x^2/2", "x == 1/10000", ("about 9.999500033e-5", "19999/200000000 (about 9.999500000e-5)")),
    ],
)
def test_a_witness_comes_with_the_value_of_each_side(statement, where, sides):
    assert check(statement, where=where).sides == sides


def test_a_refutation_at_an_undefined_edge_says_so():
    assert "holds wherever both sides are defined" in check("x/x == 1").reason
    assert "holds wherever" not in check("x/x == 2").reason


@pytest.mark.parametrize(
    ("statement", "condition"), [("sin(pi*n) == 0", "n in Integers"), ("log(x) <= x - 1", "x > 0")]
)
def test_a_condition_that_would_settle_a_claim_is_named(statement, condition):
    assert check(statement).reason.endswith(f"it is proved under the further condition {condition}")
    assert check(statement, where=condition).outcome == "proved"


def test_no_condition_is_named_that_would_empty_the_domain():
    assert "further condition" not in check("log(x) > x", where="x < 0").reason
