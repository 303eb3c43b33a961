"""The referee's finding on one link, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from symgeo.refereeing.asking import Outcome
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.posed import Posed
from symgeo.refereeing.questions import Question
from symgeo.syntax.latex_reading.tree import Node
from symgeo.syntax.latex_reading.writing import Writer, describe

STATUSES = ("error", "query", "proved", "supported", "undecided", "given", "unread")
_NOT_FORMULAS = ("vector(", "matrix(", "law(")  # the sizes and signs that these stand for are in the claim
FINDINGS = ("error", "query")


@dataclass(frozen=True)
class Condition:
    """One with no `file` is implied by the formula, as x > 0 is by log x."""

    text: str
    role: str
    file: str | None = None
    line: int | None = None

    def origin(self, file: str) -> str:
        """Where it comes from, as seen from a link in this file."""
        if self.file is None:
            return self.role
        return f"line {self.line}" if self.file == file else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Link:
    """One relation of a document. docs/referee.md describes the fields."""

    file: str
    line: int
    end_line: int
    latex: str
    reading: str | None
    where: tuple[str, ...]
    status: str
    reason: str
    assumes: tuple[str, ...] = ()
    witness: Mapping[str, str] | None = None
    suggestion: str | None = None
    conditions: tuple[Condition, ...] = ()
    opaque: Mapping[str, str] = field(default_factory=dict)
    claim: Posed | None = None
    section: str = ""
    change: str | None = None

    def record(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return asdict(self)

    def __repr__(self) -> str:
        return f"<{self.file}:{self.line}: {self.status}: {self.reading or self.latex}>"


def link_of(entry: Entry, outcome: Outcome, statuses: Mapping[Entry, str]) -> Link:
    question, verdict = outcome.question, outcome.verdict
    sources = question.sources if question else []
    formulas = [source.node for source in (entry, *sources) if source.node]
    writer = Writer(formulas, question.abstraction.arrays if question else ())
    reading = writer.text(entry.node) if entry.node else None
    conditions = [Condition(writer.text(s.node), s.role.value, s.file, s.line) for s in sources if s.node]
    stated = {condition.text for condition in conditions}
    conditions += [each for each in _implied(question) if each.text not in stated] if question else []
    assumes = [*(verdict.assumes if verdict else ()), *(question.caveats if question else ())]
    for part in (part for source in sources if not source.role.is_given for part in source.parts or [source]):
        if statuses.get(part) not in ("proved", "given"):
            assumes.append(f"{part.place}, which is {statuses.get(part, 'not checked')}")
    suggestion = " and ".join(map(writer.text, outcome.conditions))
    suggestion = f"{reading} where {suggestion}" if suggestion else ""
    opaque = {question.writer.text(name): describe(part) for name, part in _unknowns(question)} if question else {}
    return Link(
        entry.file,
        entry.line,
        entry.end_line,
        entry.latex,
        reading,
        tuple(
            dict.fromkeys(condition.text for condition in conditions if not condition.text.startswith(_NOT_FORMULAS))
        ),
        outcome.status,
        outcome.reason,
        tuple(dict.fromkeys(assumes)) if outcome.status in ("proved", "supported", *FINDINGS) else (),
        verdict.record()["witness"] if verdict and outcome.status in FINDINGS else None,
        (writer.text(outcome.edit.goal) if outcome.edit else suggestion) or None,
        tuple(dict.fromkeys(conditions)),
        writer.legend | (opaque if verdict else {}),
        question.posed if question and verdict else None,
        entry.scope.section.title,
        _change(entry, outcome, writer),
    )


def _change(entry: Entry, outcome: Outcome, writer: Writer) -> str | None:
    """The suggestion in a few words."""
    edit = outcome.edit
    if edit is None:
        return f"assume {' and '.join(map(writer.text, outcome.conditions))}" if outcome.conditions else None
    if edit.kind == "direction":
        return f"write {edit.new.text} for {edit.old.text}"
    old, new = (edit.old, edit.new) if edit.old.free or not entry.node else _surroundings(entry.node, edit.goal)
    return f"write {writer.text(new)} for {writer.text(old)}"


def _surroundings(old: Node, new: Node) -> tuple[Node, Node]:
    """The smallest part that changed and has a letter, since "write 1 for -1" does not say where."""
    is_alike = (old.op, old.text, len(old.args)) == (new.op, new.text, len(new.args))
    changed = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]] if is_alike else []
    goes_on = len(changed) == 1 and (changed[0][0].free or old.op == "relation")
    return _surroundings(*changed[0]) if goes_on else (old, new)


def _unknowns(question: Question) -> list[tuple[Node, Node]]:
    unknowns = question.abstraction.unknowns.items()
    return [(name, part) for name, part in unknowns if name in question.statement.free and part.op != "index"]


def _implied(question: Question) -> list[Condition]:
    nodes = [*question.setting, *question.reduction.conditions, *question.implied]
    texts = [question.writer.text(node) for node in nodes]
    texts += [f"{name} in Integers" for name in question.posed.integer]
    return [Condition(text, "implied") for text in texts]
