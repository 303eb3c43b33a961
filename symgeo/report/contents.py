"""Decides what the report says, and in what order."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from symgeo.claims.claim import Citation, Claim, Proposition, Use
from symgeo.claims.definitions import Definition, definitions_in
from symgeo.claims.document import Document, Erratum, Figure, Item, Remark, Section, ThresholdTable, claims_of
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.report.blocks import Block, Fragment, Report, SummaryRow
from symgeo.report.prose import Prose, Span, formulas, joined, page, read_prose, sentence, words
from symgeo.running.outcomes import tally
from symgeo.syntax.formula.abbreviations import definition_name
from symgeo.syntax.latex import RELATION_SIGNS, latex
from symgeo.syntax.latex_layout import WIDEST, is_tall, width
from symgeo.syntax.latex_names import name_latex
from symgeo.syntax.propositions import conditions_latex, definition_latex, domain_latex, witness_latex
from symgeo.syntax.text import SUM
from symgeo.terms import Term, conjuncts, subterms

_LINKS = RELATION_SIGNS | {"is_equal": "="}
_MEANINGS = {
    "proved": "The kernel checked a certificate that covers the whole domain, granted what the claim assumes.",
    "refuted": "The kernel checked a counterexample.",
    "supported": "There is no proof, but a numerical or statistical attempt at a refutation failed.",
    "undecided": "Nothing was established; the entry says why.",
}
_CONVENTION = (
    "Each formula is printed from the object that was checked. A claim is true when, at every point of its domain, both"
    " sides are defined and finite and the relation holds. Variables are real unless they are said to be otherwise."
)


def compose(document: Document, verdicts: Mapping[Claim, Verdict]) -> Report:
    composer = _Composer(document, verdicts)
    fragments: list[Fragment] = []
    for item in document.items:
        try:
            fragments += composer.fragments(item)
        except InputError as error:
            raise document.error(item, str(error)) from None
    return Report(list(composer.overview()), list(composer.summary()), fragments)


class _Composer:
    def __init__(self, document: Document, verdicts: Mapping[Claim, Verdict]) -> None:
        self.document, self.verdicts = document, verdicts
        self.taken: set[str] = set()
        self.paths: dict[object, str] = {claim: self.path("claims", claim.id) for claim in document.claims}
        folders = {Figure: "figures", ThresholdTable: "tables", Remark: "remarks"}
        others = [item for item in document.items if isinstance(item, Remark | Figure | ThresholdTable)]
        self.paths |= {item: self.path(folders[type(item)], item.id) for item in others}
        self.anchors = {item.id: self.anchor(item) for item in (*others, *document.claims)}
        self.standing = set(document.claims)
        # Prose may use a name before its definition is printed.
        self.vocabulary = {each.name: each for claim in reversed(document.claims) for each in claim.definitions}
        self.printed: dict[str, Definition] = {}
        self.numbers: Counter[str] = Counter()

    def path(self, folder: str, name: str) -> str:
        """A file name that TeX accepts, and that is unique on any file system."""
        path = stem = f"{folder}/{re.sub(r'[^A-Za-z0-9_.-]', lambda found: f'u{ord(found[0]):x}', name)[:130]}"
        count = 1
        while path.lower() in self.taken:
            count += 1
            path = f"{stem}-{count}"
        self.taken.add(path.lower())
        return path

    def anchor(self, item: object) -> str:
        return self.paths.get(item, "").replace("/", ":")

    def number(self, kind: str) -> int:
        self.numbers[kind] += 1
        return self.numbers[kind]

    def prose(self, text: str) -> list[Span]:
        return read_prose(text, list(self.vocabulary.values()), self.anchors)

    def paragraphs(self, text: str) -> list[Block]:
        return [Block("paragraph", self.prose(part)) for part in re.split(r"\n\s*\n", text) if part.strip()]

    def reference(self, lemma: Proposition) -> list[Span]:
        if isinstance(lemma, Citation):
            return [Span("text", lemma.name, self.anchor(lemma))]
        return [Span("code", lemma.id, self.anchor(lemma))] if isinstance(lemma, Claim) else []

    def outcome(self, claim: Claim) -> list[Span]:
        verdict = self.verdicts[claim]
        return [Span("verdict", verdict.outcome), *words("" if verdict.ok else f" (expected: {claim.expect})")]

    def overview(self) -> Iterator[Block]:
        claims = self.document.claims
        verdicts = [self.verdicts[claim] for claim in claims]
        yield Block("paragraph", words(f"This report holds {tally(verdicts)}. {_CONVENTION}"))
        for outcome, meaning in _MEANINGS.items():
            if any(verdict.outcome == outcome for verdict in self.verdicts.values()):
                yield Block("note", [Span("verdict", outcome), *words(f": {meaning}")], depth=1)
        unmet = [self.listed(claim) for claim in claims if not self.verdicts[claim].ok]
        errata = [self.listed(item.claim) for item in self.document.items if isinstance(item, Erratum)]
        counts = Counter(name for verdict in verdicts for name in verdict.assumes)
        assumed = [self.prose(f"{_capitalised(name)} ({n} claim{'s' * (n > 1)})") for name, n in counts.items()]
        for label, listed in ("Not as expected (!)", unmet), ("Errata", errata), ("Assumed without proof (†)", assumed):
            if listed:
                yield Block("heading", [], label)
                yield from (Block("item", prose) for prose in listed)

    def listed(self, claim: Claim) -> list[Span]:
        source = [*words(": "), *self.prose(claim.source)] if claim.source.strip() else []
        return [*self.reference(claim), *source, *page(self.anchor(claim))]

    def summary(self) -> Iterator[SummaryRow]:
        title: Prose = ()
        for item in self.document.items:
            if isinstance(item, Section):
                title = self.prose(item.title)
            for claim in claims_of(item)[:1]:
                verdict = self.verdicts[claim]
                outcome = [*self.outcome(claim)[:1], *words("†" * bool(verdict.assumes) + " (!)" * (not verdict.ok))]
                yield SummaryRow(self.reference(claim), self.prose(claim.source), outcome, self.anchor(claim), title)
                title = ()

    def fragments(self, item: Item) -> Iterator[Fragment]:
        if isinstance(item, Section):
            title = Block("section", self.prose(item.title), anchor=f"section:{self.number('section')}")
            yield Fragment("prose", [title, *self.paragraphs(item.text)])
        elif isinstance(item, Remark):
            yield Fragment("remark", [self.heading("Remark", item), *self.paragraphs(item.text)], self.paths[item])
        elif isinstance(item, Figure):
            yield Fragment("figure", [self.caption("Figure", item)], self.paths[item])
        elif isinstance(item, ThresholdTable):
            yield Fragment("table", [self.caption("Table", item)], self.paths[item], _thresholds(item))
        elif isinstance(item, Erratum):
            earlier = set(self.printed.values())
            yield from self.preliminaries([item.claim, *item.correction])
            blocks = [*self.entry("Erratum", item.claim, earlier), *self.correction(item)]
            yield Fragment("erratum", blocks, self.paths[item.claim])
        else:
            earlier = set(self.printed.values())
            yield from self.preliminaries([item])
            yield Fragment("claim", list(self.entry("Claim", item, earlier)), self.paths[item])

    def caption(self, kind: str, item: Figure | ThresholdTable) -> Block:
        return Block("caption", self.prose(item.caption), f"{kind} {self.number(kind)}", self.anchor(item))

    def heading(self, label: str, item: Claim | Remark) -> Block:
        source = [*words(" ("), *self.prose(item.source), *words(")")] if item.source.strip() else []
        verdict = self.outcome(item) if isinstance(item, Claim) else []
        return Block("heading", [Span("code", item.id), *source], label, self.anchor(item), aside=verdict)

    def preliminaries(self, claims: Sequence[Claim]) -> Iterator[Fragment]:
        """The definitions and cited theorems that these claims and their steps are the first to need."""
        for claim in claims:
            yield from self.definitions(claim.definitions)
            for use in claim.uses:
                yield from self.definitions(definitions_in(value for _, value in use.values))
                if isinstance(cited := use.lemma, Citation) and cited not in self.paths:
                    yield from self.definitions(cited.definitions)
                    self.paths[cited] = self.path("citations", "-".join(re.findall(r"\w+", cited.name.lower())) or "x")
                    heading = Block("heading", self.prose(cited.name), "Cited without proof.", self.anchor(cited))
                    yield Fragment("definition", [heading, *_statement(cited)], self.paths[cited])
            yield from self.preliminaries([step for step in claim.steps if step not in self.standing])

    def definitions(self, definitions: Sequence[Definition]) -> Iterator[Fragment]:
        for definition in definitions:
            if self.printed.get(definition.name) != definition:
                self.printed[definition.name] = self.vocabulary[definition.name] = definition
                self.paths[definition] = self.path("definitions", definition.name)
                written = definition_latex(definition)
                about, formula = self.prose(definition.about), formulas([written])
                is_inline = not about and not is_tall(written) and width(written) <= WIDEST
                heading = Block("heading", formula if is_inline else about, "Definition.", self.anchor(definition))
                blocks = [heading] if is_inline else [heading, Block("formula", formula)]
                yield Fragment("definition", blocks, self.paths[definition])

    def entry(self, label: str, claim: Claim, earlier: set[Definition]) -> Iterator[Block]:
        """`earlier` has the definitions that do not stand just above, and so need a link."""
        yield self.heading(label, claim)
        yield from self.paragraphs(claim.about)
        yield from _statement(claim)
        if claim.steps:
            yield Block("note", [], "Derivation")
            yield from self.steps(claim, "", 1)
        verdict = self.verdicts[claim]
        printed = subterms(Term("and", (claim.statement, *claim.conditions)), bound=True)
        distant = dict.fromkeys(part.data for part in printed if part.op == "named" and part.data in earlier)
        if verdict.witness:
            yield Block("paragraph", sentence(formulas(witness_latex(verdict))), "Counterexample")
        if verdict.assumes:
            yield Block("note", sentence(self.prose(_capitalised("; ".join(verdict.assumes)))), "Assumes")
        measured = claim.experiment.measured if claim.experiment else ()
        notes = {
            "Measured": formulas(map(name_latex, measured)),
            "Check": self.reason(claim),
            "Uses": joined(map(self.use, claim.uses), "; "),
            "Notation": joined(
                [Span("math", definition_name(each), self.anchor(each)), *page(self.anchor(each))] for each in distant
            ),
        }
        labelled = ([Span("label", f"{name}. "), *sentence(prose)] for name, prose in notes.items() if prose)
        yield Block("note", [], aside=joined(labelled, " "))

    def reason(self, claim: Claim) -> list[Span]:
        """An experiment's allowance, which ends its reason as formula text, is typeset."""
        reason = _capitalised(self.verdicts[claim].reason)
        if claim.experiment and reason.endswith(ending := f"bias of {claim.experiment.allowance}"):
            return [
                *self.prose(reason.removesuffix(ending)),
                *words(" bias of "),
                *formulas([latex(claim.experiment.allowance)]),
            ]
        return self.prose(reason)

    def use(self, use: Use) -> list[Span]:
        changed = [f"{latex(symbol)} := {latex(value)}" for symbol, value in use.values if symbol is not value]
        return [*self.reference(use.lemma), *words(" with " * bool(changed)), *formulas(changed)]

    def steps(self, claim: Claim, prefix: str, depth: int) -> Iterator[Block]:
        is_chain = _is_chain(claim)
        start = latex(claim.steps[0].statement.args[0], SUM) if is_chain else ""
        for count, step in enumerate(claim.steps, 1):
            why, check = self.justification(step)
            note = Block("note", why, f"Step {prefix}{count}", depth=depth + is_chain, aside=check)
            if is_chain:
                line = f"{_LINKS[step.statement.op]} {latex(step.statement.args[1], SUM)}"
                if count == 1:
                    yield Block("formula", formulas([f"{start} {line}"]), depth=depth - 1)
                else:
                    yield Block("continuation", formulas([f"{{}}{line}"]), depth=depth - 1)
                yield note
            else:
                yield note
                yield from _statement(step, depth, within=claim)
            if step.steps and step not in self.standing:
                yield from self.steps(step, f"{prefix}{count}.", min(depth + 1, 4))

    def justification(self, step: Claim) -> tuple[Prose, Prose]:
        """What the author says of the step, and how it was checked."""
        verdict = self.verdicts[step]
        point = [*words(" at "), *formulas(witness_latex(verdict))] if verdict.witness else []
        why = self.reference(step) if step in self.standing else self.prose(_capitalised(step.about))
        checks: list[Prose] = [
            [Span("verdict", verdict.outcome), *point, *words(": "), *self.prose(verdict.reason)],
            [*words("Uses "), *joined(map(self.use, step.uses), "; ")] if step.uses else [],
        ]
        return sentence(why), joined(map(sentence, filter(None, checks)), " ")

    def correction(self, erratum: Erratum) -> Iterator[Block]:
        for claim in erratum.correction:
            prose = [*self.reference(claim), *words(", which is "), *self.outcome(claim), *words(":")]
            yield Block("paragraph", prose, "Correction")
            yield from _statement(claim)
        for count, block in enumerate(self.paragraphs(erratum.survives)):
            yield block if count else Block("paragraph", block.prose, "What survives")


def _statement(proposition: Proposition, depth: int = 0, within: Claim | None = None) -> Iterator[Block]:
    """A short domain follows the formula. A long one is a numbered list, so that each quantifier's reach is plain."""
    relations = conditions_latex(conjuncts(proposition.statement))
    line = r",\qquad ".join(relations)
    *others, last = [line] if width(line) <= WIDEST and r"\quad" not in line else relations
    is_known = within is not None and set(proposition.conditions) == set(within.conditions)
    domain = [] if is_known else domain_latex(proposition)
    is_short = sum(map(width, domain)) <= WIDEST and not any(r"\quad" in condition for condition in domain)
    aside = [*words("all for " if len(relations) > 1 else "for "), *formulas(domain)] if domain and is_short else []
    yield from (Block("formula", formulas([relation]), depth=depth) for relation in others)
    yield Block("formula", formulas([last]), depth=depth, aside=aside)
    if not is_short:
        numbered = (rf"\text{{({count})}}\;\; {condition}" for count, condition in enumerate(domain, 1))
        listed = joined(([Span("math", each.replace(r"\quad", r"\;\;"))] for each in numbered), "; ")
        yield Block("paragraph", sentence(listed), "Hypotheses", depth=depth)


def _is_chain(claim: Claim) -> bool:
    """Whether each step continues the one before it, on the claim's own domain."""
    if not claim.steps or any(step.statement.op not in _LINKS for step in claim.steps):
        return False
    is_linked = all(first.statement.args[1] is second.statement.args[0] for first, second in pairwise(claim.steps))
    return is_linked and all(set(step.conditions) <= set(claim.conditions) for step in claim.steps)


def _capitalised(text: str) -> str:
    """With a capital first letter, unless the text starts with what may be a variable or a function."""
    return text[0].upper() + text[1:] if re.match(r"(a|[a-z][a-z-]+),? [A-Za-z`]|[a-z]{4,}$", text) else text


def _thresholds(table: ThresholdTable) -> Sequence[Mapping[str, str]]:
    from symgeo.numerics.ratios import aspect_ratios
    from symgeo.numerics.thresholds import threshold_table

    return threshold_table(aspect_ratios(table.alpha), digits=table.digits)
