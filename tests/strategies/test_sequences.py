"""Claims about sequences, products and extremes, decided end to end."""

from pathlib import Path

import pytest
from sympy import IndexedBase, Sum, symbols

from symgeo import Claim, InputError
from symgeo.running.decide import decide

LINES = (Path(__file__).parents[1] / "data" / "sequence-claims.txt").read_text().splitlines()[1:]
ROWS = {row[1]: row for row in ([part.strip() for part in line.split(" |")] for line in LINES)}
# One for each method. The others are run with the slow tests.
QUICK = {"qm-am", "weierstrass", "unrolled", "best-iterate", "minimax", "wallis", "logistic", "four", "maximin"}


def verdict(statement, where="", **options):
    conditions = [part for part in where.split(";") if part]
    return decide(Claim("claim", statement, where=conditions, **options), {}, seconds=120, seed=0)


@pytest.mark.parametrize("name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in ROWS])
def test_claim(name):
    outcome, _, statement, where = ROWS[name]
    assert verdict(statement, where).outcome == outcome


def test_a_forgotten_dimension_shows_at_the_first_size_that_has_it():
    a, (i, n) = IndexedBase("a"), symbols("i n")
    claim = Claim("claim", Sum(a[i], (i, 1, n)) ** 2 <= 4 * Sum(a[i] ** 2, (i, 1, n)), where=n >= 1)
    assert decide(claim, {}, seconds=120, seed=0).record()["witness"] == {"a": "[1, 1, 1, 1, 1, start=1]", "n": "5"}


def test_a_printed_witness_can_be_given_back():
    statement, where = "a[T] <= a[0] + 100", "T >= 0; all(a[t + 1] <= a[t]^2, (t, 0, T - 1))"
    found = verdict(statement, where, witness={"a": "[11, 121, start=0]", "T": 1})
    assert found.record()["witness"] == {"a": "[11, 121, start=0]", "T": "1"}


def test_a_list_starts_at_a_whole_number():
    with pytest.raises(InputError, match="whole number"):
        verdict("a[1] > 0", witness={"a": "[1, 2, start=1/2]"})


def test_support_says_how_long_the_sequences_were():
    # It fails from 51 terms on.
    claim = Claim("claim", "sum(a[i], (i, 1, n)) <= 50", where=["n >= 1", "all(0 <= a[i] <= 1, (i, 1, n))"])
    found = decide(claim, {}, seconds=120, seed=0, depth=0)
    assert found.outcome == "supported"
    assert "sequences of up to 32 terms" in found.reason
