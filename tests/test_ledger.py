"""Every row of the two papers' ledger is in proofs/ and reaches its outcome."""

import csv
from collections import Counter
from pathlib import Path

from symgeo import Erratum, Figure, Remark, Section, verify
from symgeo.claims.document import with_lemmas
from symgeo.claims.loading import load_bundled
from symgeo.kernel.rules.polynomial import TRUSTS_Z3
from symgeo.syntax.formula.abbreviations import definition_name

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
    assert figures == {
        "geometry",
        "boltzmann",
        "phase-diagram",
        "figure-three",
        "spikes",
        "double-descent",
        "spiked-phases",
    }


def test_four_of_the_refuted_statements_are_errors():
    kinds = {}
    for erratum in (item for item in load_bundled().items if isinstance(item, Erratum)):
        kinds.setdefault(erratum.kind, set()).add(erratum.claim.id)
    assert kinds == {
        "error": {"f-convex", "collapse", "fig3-closed-form-sum", "cancellation-kl-only"},
        "condition": {"pythagoras-any-p"},
        "conjecture": {"spike-cutoff", "spike-shift"},
        "reading": {"thm3-equivalently", "data-worthless", "pitfall-cross-term"},
    }


def test_a_printed_name_has_one_definition():
    definitions = {each for claim in with_lemmas(load_bundled().claims) for each in claim.definitions}
    assert [name for name, count in Counter(map(definition_name, definitions)).items() if count > 1] == []


def test_every_statement_of_a_paper_is_in_the_main_text():
    items = load_bundled().items
    back = items[next(place for place, item in enumerate(items) if getattr(item, "kind", "") == "appendix") :]
    assert not {getattr(item, "claim", item).id for item in back if not isinstance(item, Section)} & set(ROWS)
