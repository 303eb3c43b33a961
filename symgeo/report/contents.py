"""Puts the pieces of a report in order, with each definition before the first claim that needs it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from symgeo.claims.claim import Citation, Claim
from symgeo.claims.definitions import definitions_in
from symgeo.claims.document import (
    Document,
    Erratum,
    Figure,
    Hypotheses,
    Item,
    Remark,
    Section,
    ThresholdTable,
)
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.report import overview
from symgeo.report.blocks import Block, Fragment, Report
from symgeo.report.entries import Entries
from symgeo.report.graph import graphs
from symgeo.report.prose import Span, formulas, joined, page, words
from symgeo.report.references import References
from symgeo.report.statements import Statements
from symgeo.syntax.formula.abbreviations import definition_name
from symgeo.syntax.latex import latex
from symgeo.syntax.latex_layout import WIDEST, is_tall, width
from symgeo.syntax.propositions import definition_latex
from symgeo.terms import Abbreviation

_ERRATA = {"error": "Erratum", "condition": "Missing condition", "conjecture": "Conjecture", "reading": "Reading"}


def compose(document: Document, verdicts: Mapping[Claim, Verdict]) -> Report:
    references = References(document, verdicts)
    composer = _Composer(references)
    fragments: list[Fragment] = []
    for item in document.items:
        try:
            fragments += composer.fragments(item)
        except InputError as error:
            raise document.error(item, str(error)) from None
    return Report(
        list(overview.overview(document, references)),
        list(overview.legend(document, references)),
        list(overview.summary(document, references)),
        fragments,
        list(composer.notation()),
        graphs({claim: (references.anchor(claim), verdicts[claim].outcome) for claim in document.claims}),
    )


class _Composer:
    def __init__(self, references: References) -> None:
        self.references, self.paths = references, references.paths
        self.statements = Statements(references)
        self.entries = Entries(references, self.statements)
        self.printed: dict[str, Abbreviation] = {}
        self.numbers: Counter[str] = Counter()

    def number(self, kind: str) -> int:
        self.numbers[kind] += 1
        return self.numbers[kind]

    def fragments(self, item: Item) -> Iterator[Fragment]:
        if isinstance(item, Section):
            yield from self.section(item)
        elif isinstance(item, Hypotheses):
            yield from self.definitions(definitions_in(item.conditions))
            yield Fragment("definition", list(self.statements.hypotheses(item)), self.paths[item])
        elif isinstance(item, Remark):
            blocks = [self.entries.heading("Remark", item), *self.references.paragraphs(item.text)]
            yield Fragment("remark", blocks, self.paths[item])
        elif isinstance(item, Figure):
            yield Fragment("figure", [self.caption("Figure", item)], self.paths[item])
        elif isinstance(item, ThresholdTable):
            yield Fragment("table", [self.caption("Table", item)], self.paths[item], _thresholds(item))
        elif isinstance(item, Erratum):
            yield from self.preliminaries([item.claim, *([] if item.summary else item.correction)])
            blocks = [*self.entries.entry(_ERRATA[item.kind], item.claim), *self.correction(item)]
            yield Fragment("erratum", blocks, self.paths[item.claim])
        else:
            yield from self.preliminaries([item])
            yield Fragment("claim", list(self.entries.entry("Claim", item)), self.paths[item])

    def section(self, item: Section) -> Iterator[Fragment]:
        if item.kind == "summary":
            return
        anchor, title = f"section:{self.number('heading')}", self.references.prose(item.title)
        if item.kind == "part":
            self.statements.end_part()
            heading = Block("part", title, anchor=anchor)
        else:
            heading = Block("section", title, "A" * (item.kind == "appendix") + str(self.number(item.kind)), anchor)
        yield Fragment("prose", [heading, *self.references.paragraphs(item.text)])

    def caption(self, kind: str, item: Figure | ThresholdTable) -> Block:
        label = f"{kind} {self.number(kind)}"
        return Block("caption", self.references.prose(item.caption), label, self.references.anchor(item))

    def preliminaries(self, claims: Sequence[Claim]) -> Iterator[Fragment]:
        """The definitions and cited theorems that these claims and their steps are the first to need."""
        for claim in claims:
            yield from self.definitions(claim.definitions)
            for use in claim.uses:
                yield from self.definitions(definitions_in(value for _, value in use.values))
                if isinstance(use.lemma, Citation) and use.lemma not in self.paths:
                    yield from self.citation(use.lemma)
            yield from self.preliminaries([step for step in claim.steps if step not in self.references.standing])

    def citation(self, cited: Citation) -> Iterator[Fragment]:
        yield from self.definitions(cited.definitions)
        self.paths[cited] = self.references.new_path(
            "citations", "-".join(re.findall(r"\w+", cited.name.lower())) or "x"
        )
        name, anchor = self.references.prose(cited.name), self.references.anchor(cited)
        heading = Block("heading", name, "Cited without proof.", anchor)
        yield Fragment("definition", [heading, *self.statements.blocks(cited)], self.paths[cited])

    def definitions(self, definitions: Sequence[Abbreviation]) -> Iterator[Fragment]:
        for definition in definitions:
            self.references.vocabulary[definition.name] = definition
            if self.printed.get(name := definition_name(definition)) != definition:
                self.printed[name] = definition
                self.paths[definition] = self.references.new_path("definitions", definition.name)
                written, anchor = definition_latex(definition), self.references.anchor(definition)
                about, formula = self.references.prose(definition.about), formulas([written])
                is_inline = not about and not is_tall(written) and width(written) <= WIDEST
                heading = Block("heading", formula if is_inline else about, "Definition.", anchor)
                blocks = [heading] if is_inline else [heading, Block("formula", formula)]
                yield Fragment("definition", blocks, self.paths[definition])

    def correction(self, erratum: Erratum) -> Iterator[Block]:
        references = self.references
        corrections = [
            [*references.to(claim), *page(references.anchor(claim)), *words(", which is "), *references.outcome(claim)]
            for claim in erratum.correction
        ]
        if corrections:
            summary = [*references.prose(erratum.summary), *words(" See ")] if erratum.summary else []
            yield Block("paragraph", [*summary, *joined(corrections, "; "), *words(".")], "Correction")
        for claim in erratum.correction if not erratum.summary else ():
            yield from self.statements.blocks(claim)
        for count, block in enumerate(references.paragraphs(erratum.survives)):
            yield block if count else Block("paragraph", block.prose, "What survives")

    def notation(self) -> Iterator[Block]:
        """Each defined name with its meaning and its page, in the order of the text."""
        for definition in (item for item in self.paths if isinstance(item, Abbreviation)):
            anchor, about = self.references.anchor(definition), self.references.prose(definition.about)
            name = Span("math", latex(definition.term()), anchor)
            yield Block("item", [name, *page(anchor), *words(": " * bool(about)), *about])


def _thresholds(table: ThresholdTable) -> Sequence[Mapping[str, str]]:
    from symgeo.numerics.ratios import aspect_ratio, exact_list
    from symgeo.numerics.thresholds import threshold_table

    return threshold_table(exact_list("alpha", table.alpha, aspect_ratio), digits=table.digits)
