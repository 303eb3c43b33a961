"""The prover on labelled claims of common kinds, and on the field claims."""

from pathlib import Path

import pytest

from symgeo import Claim, check, verify
from symgeo.claims.loading import load

DATA = Path(__file__).parent.parent / "data"


def common_claims():
    for number, line in enumerate((DATA / "common-claims.txt").read_text().splitlines()[1:], 2):
        truth, statement, where, integer = [*(part.strip() for part in line.split("|")), "", ""][:4]
        expect = "proved" if truth == "true" else "refuted"
        yield Claim(
            f"line-{number}", statement, where=where or (), integer=integer.split(",") if integer else (), expect=expect
        )


@pytest.mark.slow
def test_common_claims_are_all_decided():
    assert [(verdict.claim, verdict) for verdict in verify(list(common_claims())) if not verdict.ok] == []


# True claims that are out of reach or slow to prove. They get little time here, and all of it in the scoreboard.
HARD = {
    "arrangement-count-right",
    "binomial-entropy-bound",
    "bretagnolle-huber",
    "bsc-strong-data-processing",
    "jaakkola-jordan",
    "pinsker-fourth-order",
    "polya-erf-bound",
}
FIELD = load([DATA / "field-claims.toml"]).claims


@pytest.mark.slow
def test_field_claims_are_decided_rightly():
    verdicts = verify([claim for claim in FIELD if claim.id not in HARD])
    right = {"holds": "proved", "refuted": "refuted"}
    assert [(verdict.claim.id, verdict) for verdict in verdicts if verdict.outcome != right[verdict.claim.expect]] == []


@pytest.mark.slow
def test_hard_field_claims_are_not_refuted():
    verdicts = verify([claim for claim in FIELD if claim.id in HARD], timeout=1.5)
    assert len(verdicts) == len(HARD)
    assert "refuted" not in {verdict.outcome for verdict in verdicts}


@pytest.mark.parametrize(
    ("statement", "where", "witness"),
    [
        ("x/x == 1", (), {"x": "0"}),
        ("x^2 >= x", (), {"x": "1/2"}),
        ("x - 1 > log(x)", "x > 0", {"x": "1"}),
        ("sin(x) + cos(x) < sqrt(2)", "0 < x < 1", {"x": "pi/4"}),
        ("1/x < 10^29", "x > 0", {"x": f"1/{10**29}"}),
    ],
)
def test_the_witness_is_the_simplest(statement, where, witness):
    assert check(statement, where=where).record()["witness"] == witness


def test_a_polynomial_inequality_rests_on_no_solver():
    verdict = check("(a*x + b*y)^2 + x^4 <= (a^2 + b^2)*(x^2 + y^2) + x^4 + (a - b)^2")
    assert (verdict.outcome, verdict.assumes) == ("proved", ())
