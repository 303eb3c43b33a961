"""The first page of a report, the key to the rest, and the table of verdicts."""

from collections import Counter
from collections.abc import Iterator

from symgeo.claims.claim import Claim
from symgeo.claims.document import ERRATUM_KINDS, Document, Erratum, Section, claims_of
from symgeo.report.blocks import Block, SummaryRow
from symgeo.report.prose import Prose, Span, capitalised, page, words
from symgeo.report.references import References
from symgeo.running.outcomes import tally

_MEANINGS = {
    "proved": "The kernel checked a certificate that covers the whole domain, granted what the claim assumes.",
    "refuted": "The kernel checked a counterexample.",
    "supported": "There is no proof, but a numerical or statistical attempt at a refutation failed.",
    "undecided": "Nothing was established; the entry says why.",
}
_CONVENTION = (
    "Each formula is printed from the object that was checked. A claim is true when, at every point of its domain, both"
    " sides are defined and finite and the relation holds. Variables are real unless they are said to be otherwise."
    " A proof is written from its certificate, without the routine checks that its terms are defined. All other prose,"
    " the notes on the steps of a derivation included, is the author's and is not checked."
)
_ERRATA = dict(
    zip(
        ERRATUM_KINDS,
        ("Errors", "Missing conditions", "Conjectures that fail", "Readings that the text does not clearly assert"),
        strict=True,
    )
)


def overview(document: Document, references: References) -> Iterator[Block]:
    """What is wrong, and what survives."""
    for item in document.items:
        if isinstance(item, Section) and item.kind == "summary":
            yield Block(
                "heading",
                [
                    Span("strong", span.content) if span.kind == "text" else span
                    for span in references.prose(item.title)
                ],
            )
            yield from references.paragraphs(item.text)
    unmet = [claim for claim in document.claims if not references.verdicts[claim].ok]
    yield from _list("Not as expected (!)", [_listed(claim, references) for claim in unmet])
    errata = [item for item in document.items if isinstance(item, Erratum)]
    for kind, title in _ERRATA.items():
        yield from _list(title, [_erratum(each, references) for each in errata if each.kind == kind])
    counts = tally(references.verdicts[claim] for claim in document.claims)
    yield Block("heading", [], "Verdicts")
    yield Block("paragraph", words(f"This report holds {counts}."))


def legend(document: Document, references: References) -> Iterator[Block]:
    yield Block("paragraph", words(_CONVENTION))
    for outcome, meaning in _MEANINGS.items():
        if any(verdict.outcome == outcome for verdict in references.verdicts.values()):
            yield Block("note", [Span("verdict", outcome), *words(f": {meaning}")], depth=1)
    counts = Counter(name for claim in document.claims for name in references.verdicts[claim].assumes)
    assumed = [references.prose(f"{capitalised(name)} ({n} claim{'s' * (n > 1)})") for name, n in counts.items()]
    yield from _list("Assumed without proof (†)", assumed)


def _list(title: str, items: list[list[Span]]) -> Iterator[Block]:
    if items:
        yield Block("heading", [], title)
        yield from (Block("item", prose) for prose in items)


def _listed(claim: Claim, references: References) -> list[Span]:
    source = [*words(", "), *references.place(claim)] if claim.source.strip() else []
    return [*references.to(claim), *source, *page(references.anchor(claim))]


def _erratum(erratum: Erratum, references: References) -> list[Span]:
    summary = references.prose(erratum.summary)
    return [*_listed(erratum.claim, references), *words(". " * bool(summary)), *summary]


def summary(document: Document, references: References) -> Iterator[SummaryRow]:
    title: Prose = ()
    for item in document.items:
        if isinstance(item, Section):
            title = references.prose(item.title)
        for claim in claims_of(item)[:1]:
            verdict = references.verdicts[claim]
            outcome = [*references.outcome(claim)[:1], *words("†" * bool(verdict.assumes) + " (!)" * (not verdict.ok))]
            yield SummaryRow(references.to(claim), references.place(claim), outcome, references.anchor(claim), title)
            title = ()
