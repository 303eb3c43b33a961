"""Every row of the two papers' ledger is in proofs/ and reaches its outcome."""

import csv
from pathlib import Path

from symgeo import Erratum, Figure, Remark, verify
from symgeo.claims.loading import load_bundled
from symgeo.kernel.rules.polynomial import TRUSTS_Z3

with (Path(__file__).parent / "data" / "statements.tsv").open(newline="") as file:
    ROWS = {row["id"]: row["expect"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}


# One test, since a shared fixture would verify the whole ledger again on each parallel worker.
def test_every_row_reaches_its_outcome_and_every_erratum_has_a_proved_correction():
    verdicts = {verdict.claim.id: verdict for verdict in verify(timeout=60)}
    assert {id: verdict for id, verdict in verdicts.items() if not verdict.ok} == {}
    assert [id for id, verdict in verdicts.items() if TRUSTS_Z3 in verdict.assumes] == []

    enough = {"proved": {"proved"}, "refuted": {"refuted"}, "holds": {"holds", "proved"}}
    claims = {id: expect for id, expect in ROWS.items() if expect != "note"}
    assert [id for id in claims if id not in verdicts or verdicts[id].claim.expect not in enough[claims[id]]] == []

    for erratum in (item for item in load_bundled().items if isinstance(item, Erratum)):
        assert "proved" in {verdicts[claim.id].outcome for claim in erratum.correction}, erratum.claim.id
        assert erratum.survives


def test_notes_are_remarks_and_refuted_rows_are_errata():
    items = load_bundled().items
    assert {id for id, expect in ROWS.items() if expect == "note"} <= {i.id for i in items if isinstance(i, Remark)}
    errata = {item.claim.id for item in items if isinstance(item, Erratum)}
    assert {id for id, expect in ROWS.items() if expect == "refuted"} <= errata


def test_a_row_of_a_paper_cites_its_title():
    titles = ("Information-Geometric Decomposition, ", "Worked Risk Comparisons, ")
    items = [item.claim if isinstance(item, Erratum) else item for item in load_bundled().items]
    rows = [item for item in items if getattr(item, "id", None) in ROWS]
    assert [item.id for item in rows if not item.source.startswith(titles)] == ["cutoff-any-covariance"]


def test_the_figures_are_there():
    figures = {item.id for item in load_bundled().items if isinstance(item, Figure)}
    assert figures == {"geometry", "boltzmann", "phase-diagram", "figure-three", "spikes", "double-descent"}
