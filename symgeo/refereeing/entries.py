"""Each thing that a document says about its symbols: one relation, or one property that the prose declares."""

import re
from dataclasses import dataclass, field

from symgeo.refereeing.cues import Role
from symgeo.refereeing.outline import Formula, Scope, Sentence
from symgeo.syntax.latex_reading.tokens import spell
from symgeo.syntax.latex_reading.tree import MOMENTS, Node
from symgeo.syntax.latex_reading.usage import Vocabulary

NAMES = ("symbol", "index", "call")


def base_of(name: Node) -> str:
    """A symbol without its primes and labels, as `Entry.symbols` has it."""
    depth = 0
    for position, character in enumerate(name.text):
        depth += (character == "{") - (character == "}")
        if depth == 0 and character in "_^'":
            return name.text[:position]
    return name.text


@dataclass(eq=False)
class Entry:
    sentence: Sentence
    formula: Formula
    role: Role
    file: str
    line: int
    end_line: int
    latex: str
    symbols: frozenset[str]  # all that are written in it, read or not
    vocabulary: Vocabulary
    node: Node | None = None
    trouble: str = ""  # why there is no node
    sign: str = ""  # the relation, as written; empty for a description in prose
    order: int = 0
    is_link: bool = False
    is_chained: bool = False  # it shares a side with a neighbouring relation
    tentative: str = ""  # a word that shows that the author may not be asserting it
    span: tuple[Node, Node] | None = None  # the range of the index, in X_1, ..., X_n
    parts: list["Entry"] = field(default_factory=list)  # the links, if this joins the two ends of a chain

    @property
    def scope(self) -> Scope:
        return self.sentence.scope

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def quantified(self) -> set[str]:
        """The letters of which its sentence says "for all"."""
        phrases = re.findall(
            r"\b(?:all|any|every|each)\b[\w\s-]{0,30}((?:⟨\d+⟩(?:,| and|, and)? ?)+)", self.sentence.text
        )
        formulas = [self.sentence.formulas[int(number)] for number in re.findall(r"\d+", "".join(phrases))]
        written = spell(self.formula.tokens)
        bound = re.findall(r"\\forall[\s\\,;]*?(\\[a-z]{2,}|[A-Za-z])", written)
        return {token.text for formula in formulas if not formula.is_display for token in formula.tokens} | set(bound)

    @property
    def defined(self) -> Node | None:
        """The name that stands alone on one side of an equation."""
        if self.node is None or self.node.op != "relation" or self.node.text != "==":
            return None
        left, right = self.node.args[::-1] if self.sign == "=:" else self.node.args
        if left.op in NAMES:
            return left
        return right if right.op in NAMES and left.op not in MOMENTS and left.free else None

    @property
    def value(self) -> Node:
        """The side opposite `defined`."""
        assert self.node is not None
        return self.node.args[self.node.args[0] == self.defined]
