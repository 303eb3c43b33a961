"""A statement with its domain, in which hypotheses that were stated once are only named."""

import copy
from collections.abc import Iterator, Sequence

from symgeo.claims.claim import Claim, Proposition
from symgeo.claims.document import Hypotheses
from symgeo.report.blocks import Block
from symgeo.report.prose import Prose, Span, formulas, joined, sentence, words
from symgeo.report.references import References
from symgeo.syntax.latex_layout import WIDEST, width
from symgeo.syntax.propositions import conditions_latex, domain_latex
from symgeo.terms import Term, conjuncts


class Statements:
    def __init__(self, references: References) -> None:
        self._references = references
        self._stated: list[Hypotheses] = []
        self._standing: list[Hypotheses] = []

    def hypotheses(self, item: Hypotheses) -> Iterator[Block]:
        """States them, and lets the claims that follow leave them out."""
        label = "Standing hypotheses" if item.standing else "Hypotheses"
        about = [*words(". "), *self._references.prose(item.about)] if item.about else []
        yield Block("heading", [Span("code", item.id), *about], label, self._references.anchor(item))
        names, rest = self._named(item.conditions)
        earlier = [*words("Those of "), *joined(names), *words(", and " if rest else "")] if names else []
        yield Block("paragraph", sentence([*earlier, *_numbered(conditions_latex(rest))]), depth=1)
        self._stated.append(item)
        if item.standing:
            self._standing.append(item)

    def end_part(self) -> None:
        self._standing.clear()

    def _named(self, conditions: Sequence[Term]) -> tuple[list[Prose], list[Term]]:
        """The names of the stated hypotheses that lie among the conditions, and the conditions that are left."""
        names: dict[Hypotheses, Prose] = {}
        rest = list(conditions)
        for item in sorted(self._stated, key=lambda each: -len(each.conditions)):
            if set(item.conditions) <= set(conditions) and set(item.conditions) & set(rest):
                rest = [condition for condition in rest if condition not in item.conditions]
                names[item] = [Span("code", item.id, self._references.anchor(item))]
        return [names[item] for item in self._stated if item in names and item not in self._standing], rest

    def _waived(self, proposition: Proposition) -> list[Prose]:
        """The standing hypotheses that are about the proposition's symbols, and that it does not have."""
        return [
            [Span("code", item.id, self._references.anchor(item))]
            for item in self._standing
            if not set(item.conditions) <= set(proposition.conditions)
            and any(condition.free & set(proposition.symbols) for condition in item.conditions)
        ]

    def blocks(self, proposition: Proposition, depth: int = 0, within: Claim | None = None) -> Iterator[Block]:
        """A short domain follows the formula. A long one is numbered, so that each quantifier's reach is plain."""
        relations = conditions_latex(conjuncts(proposition.statement))
        if within is not None and set(proposition.conditions) == set(within.conditions):
            yield from _lines(relations, depth, ())
            return
        names, rest = self._named(proposition.conditions)
        shortened = copy.copy(proposition)
        shortened.conditions = tuple(rest)
        domain, waived = domain_latex(shortened), self._waived(proposition)
        is_short = sum(map(width, domain)) <= WIDEST and not any(r"\quad" in condition for condition in domain)
        asides: list[Prose] = [
            [*words("under "), *joined(names)] if names else [],
            [*words("without "), *joined(waived)] if waived else [],
            [*words("for "), *formulas(domain)] if domain and is_short else [],
        ]
        aside = joined(filter(None, asides))
        yield from _lines(relations, depth, [*words("all " * (len(relations) > 1)), *aside] if aside else ())
        if not is_short:
            yield Block(
                "paragraph", sentence(_numbered(domain)), "Further hypotheses" if names else "Hypotheses", depth=depth
            )


def _numbered(conditions: list[str]) -> list[Span]:
    numbered = [rf"\text{{({count})}}\;\; {condition}" for count, condition in enumerate(conditions, 1)]
    listed = numbered if len(conditions) > 1 else conditions
    return joined(([Span("math", each.replace(r"\quad", r"\;\;"))] for each in listed), "; ")


def _lines(relations: list[str], depth: int, aside: Prose) -> Iterator[Block]:
    """Short relations share a line."""
    lines: list[str] = []
    for relation in relations:
        together = rf"{lines[-1]},\qquad {relation}" if lines else ""
        if together and width(together) <= WIDEST and r"\quad" not in together:
            lines[-1] = together
        else:
            lines.append(relation)
    for count, line in enumerate(lines, 1):
        yield Block("formula", formulas([line]), depth=depth, aside=aside if count == len(lines) else ())
