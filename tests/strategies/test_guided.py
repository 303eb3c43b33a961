"""Outlines prove what they should on claims from elsewhere, and lend nothing to a false claim or a wrong hint."""

import pytest

from symgeo import Claim, InputError, define
from symgeo.claims.document import with_lemmas
from symgeo.running.decide import decide
from symgeo.strategies.lemmas import prove_claim
from symgeo.strategies.prover import new_search

AREA = define("F(x) = integrate(exp(sin(u))/(1 + u^2), (u, 0, x))")
KEEP = {"keep": "F(x)"}
RISES = Claim("rises", "F(a) < F(b)", where="0 <= a < b", define=AREA, hints={**KEEP, "between": ["t", "b", "a"]})


def outcome(claim):
    verdicts = {}
    for each in with_lemmas([claim]):
        verdicts[each] = decide(each, verdicts, seconds=60, seed=0)
    return verdicts[claim].outcome


def has_proof(claim):
    return prove_claim(new_search(seconds=60, hints=claim.hints), claim, 0) is not None


def test_mean_value_theorem_for_an_integral_with_no_closed_form():
    assert outcome(RISES) == "proved"


def test_the_direction_of_travel_is_split_on():
    claim = Claim("tangent", "exp(x) >= exp(a)*(1 + x - a)", hints={"between": ["t", "x", "a"]})
    assert has_proof(claim)


def test_lemmas_apply_case_by_case():
    claim = Claim(
        "reflects",
        "x < y",
        where="x >= 0, y >= 0, F(x) < F(y)",
        define=AREA,
        uses=RISES.at(a="y", b="x"),
        hints={**KEEP, "split": ["x == y", "x > y"]},
        example={"x": 1, "y": 2},
    )
    assert outcome(claim) == "proved"


def test_a_long_chain_of_lemmas_is_added_up():
    uses = [RISES.at(a=f"x + {step}", b=f"x + {step + 1}") for step in range(5)]
    assert outcome(Claim("far", "F(x) < F(x + 5)", where="x > 0", define=AREA, uses=uses, hints=KEEP)) == "proved"


@pytest.mark.parametrize(
    ("statement", "where"),
    [("F(a) > F(b)", "0 <= a < b"), ("F(a) < F(b)", "0 <= a <= b"), ("F(b) - F(a) <= (b - a)/2", "0 <= a < b")],
)
def test_a_false_claim_gets_no_proof(statement, where):
    hints = {**KEEP, "between": ["t", "b", "a"]}
    assert not has_proof(Claim("false", statement, where=where, define=AREA, uses=RISES, hints=hints))


def test_the_mean_value_theorem_does_not_cross_a_pole():
    assert not has_proof(Claim("pole", "1/a > 1/b", where="a < 0 < b", hints={"between": ["t", "b", "a"]}))


def test_a_malformed_hint_is_named():
    with pytest.raises(InputError, match='hint "between"'):
        outcome(Claim("short", "exp(x) >= 1 + x", hints={"between": ["t", "x"]}))
