"""The entry of one claim: its statement, its evidence and its proof."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symgeo.claims.claim import Claim, Proposition, Use
from symgeo.claims.document import Remark
from symgeo.explaining.explanation import argument
from symgeo.explaining.narration import Piece
from symgeo.report.blocks import Block
from symgeo.report.measurements import measurements
from symgeo.report.prose import Prose, Span, capitalised, formulas, joined, sentence, words
from symgeo.report.references import References
from symgeo.report.statements import Statements
from symgeo.syntax.latex import RELATION_SIGNS, latex
from symgeo.syntax.propositions import witness_latex
from symgeo.syntax.text import SUM
from symgeo.terms import Term

_LINKS = RELATION_SIGNS | {"is_equal": "="}
_DEEPEST = 4


class Entries:
    def __init__(self, references: References, statements: Statements) -> None:
        self.references, self.statements, self.verdicts = references, statements, references.verdicts

    def heading(self, label: str, item: Claim | Remark) -> Block:
        source = [*words(" ("), *self.references.place(item), *words(")")] if item.source.strip() else []
        verdict = self.references.outcome(item) if isinstance(item, Claim) else []
        return Block("heading", [Span("code", item.id), *source], label, self.references.anchor(item), aside=verdict)

    def entry(self, label: str, claim: Claim) -> Iterator[Block]:
        verdict = self.verdicts[claim]
        yield self.heading(label, claim)
        yield from self.references.paragraphs(claim.about)
        yield from self.statements.blocks(claim)
        if verdict.witness:
            yield Block("paragraph", sentence(formulas(witness_latex(verdict))), "Counterexample")
        yield from measurements(verdict)
        if verdict.assumes:
            yield Block("note", sentence(self.references.prose(capitalised("; ".join(verdict.assumes)))), "Assumes")
        if claim.steps:
            yield Block("note", [], "Derivation", folds=True)
            yield from (replace(block, folds=True) for block in self._steps(claim, "", 1))
        if verdict.certificate is None:
            yield Block("note", [], aside=self._grounds(claim))
        elif verdict.reason != "by its steps":
            label = "Proof" if verdict.outcome == "proved" else "Check"
            yield from (replace(block, folds=True) for block in self._argument(claim, [Span("label", f"{label}. ")], 0))

    def _grounds(self, claim: Claim) -> list[Span]:
        notes = {"Check": self._reason(claim), "Uses": joined(map(self._use, claim.uses), "; ")}
        return joined(([Span("label", f"{name}. "), *sentence(prose)] for name, prose in notes.items() if prose), " ")

    def _reason(self, claim: Claim) -> list[Span]:
        """An experiment's allowance, which ends its reason as formula text, is typeset."""
        reason = capitalised(self.verdicts[claim].reason)
        if claim.experiment and reason.endswith(ending := f"bias of {claim.experiment.allowance}"):
            allowance = formulas([latex(claim.experiment.allowance)])
            return [*self.references.prose(reason.removesuffix(ending)), *words(" bias of "), *allowance]
        return self.references.prose(reason)

    def _use(self, use: Use) -> list[Span]:
        changed = [f"{latex(symbol)} := {latex(value)}" for symbol, value in use.values if symbol is not value]
        return [*self.references.to(use.lemma), *words(" with " * bool(changed)), *formulas(changed)]

    def _piece(self, piece: Piece) -> list[Span]:
        if isinstance(piece, Proposition):
            return self.references.to(piece)
        return formulas([latex(piece)]) if isinstance(piece, Term) else words(piece)

    def _argument(self, claim: Claim, opening: Prose, depth: int) -> Iterator[Block]:
        """Moves of one depth run on in a paragraph, unless a deeper one argues for them or they start a case."""
        moves = argument(self.verdicts[claim])
        prose, level = list(opening), 0
        for count, move in enumerate(moves):
            has_reasons = count + 1 < len(moves) and moves[count + 1].depth > move.depth
            starts_case = str(move.pieces[0]).startswith(("Suppose", "Otherwise", "Show"))
            if count and (move.depth != level or has_reasons or starts_case):
                yield Block("proof", prose, depth=min(depth + level, _DEEPEST))
                prose, level = [], move.depth
            elif count:
                prose += words(" ")
            prose += [span for piece in move.pieces for span in self._piece(piece)]
        yield Block("proof", prose, depth=min(depth + level, _DEEPEST))

    def _steps(self, claim: Claim, prefix: str, depth: int) -> Iterator[Block]:
        is_chain = _is_chain(claim)
        start = latex(claim.steps[0].statement.args[0], SUM) if is_chain else ""
        for count, step in enumerate(claim.steps, 1):
            grounds = self._justification(step, f"Step {prefix}{count}", min(depth + is_chain, _DEEPEST))
            if step.statement is claim.statement and len(claim.steps) == 1:
                pass  # It stands just above.
            elif is_chain:
                line = f"{_LINKS[step.statement.op]} {latex(step.statement.args[1], SUM)}"
                written = f"{start} {line}" if count == 1 else f"{{}}{line}"
                yield Block("formula" if count == 1 else "continuation", formulas([written]), depth=depth - 1)
            else:
                yield from self.statements.blocks(step, depth - 1, within=claim)
            yield from grounds
            if step.steps and step not in self.references.standing:
                yield from self._steps(step, f"{prefix}{count}.", min(depth + 1, _DEEPEST))

    def _justification(self, step: Claim, label: str, depth: int) -> Iterator[Block]:
        """What the author says of the step, and how it was checked."""
        verdict, opening = self.verdicts[step], [Span("label", f"{label}. ")]
        if step in self.references.standing:
            yield Block(
                "proof",
                sentence([*opening, *self.references.to(step), *words(", "), *self.references.outcome(step)]),
                depth=depth,
            )
            return
        if step.about:
            why = sentence(self.references.prose(capitalised(step.about)))
            opening += [Span("label", "Note, unchecked: "), *why, *words(" ")]
        point = [*words(" at "), *formulas(witness_latex(verdict))] if verdict.witness else []
        opening += [Span("verdict", verdict.outcome), *point, *words(": ")]
        if verdict.certificate is None:
            yield Block("proof", sentence([*opening, *self.references.prose(verdict.reason)]), depth=depth)
        else:
            yield from self._argument(step, opening, depth)


def _is_chain(claim: Claim) -> bool:
    """Whether each step continues the one before it, on the claim's own domain."""
    if not claim.steps or any(step.statement.op not in _LINKS for step in claim.steps):
        return False
    is_linked = all(first.statement.args[1] is second.statement.args[0] for first, second in pairwise(claim.steps))
    return is_linked and all(set(step.conditions) <= set(claim.conditions) for step in claim.steps)
