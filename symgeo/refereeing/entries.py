"""Each thing that a document says about its symbols: one relation, or one property that the prose declares."""

from dataclasses import dataclass, field

from symgeo.refereeing.cues import Role
from symgeo.refereeing.outline import Formula, Scope, Sentence
from symgeo.syntax.latex_reading.tree import MOMENTS, Node
from symgeo.syntax.latex_reading.usage import Vocabulary

NAMES = ("symbol", "index", "call")
Span = tuple[Node, Node]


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
    span: Span | None = None  # the range of the index, in X_1, ..., X_n
    general: dict[Node, Span | None] = field(default_factory=dict)  # the indices for all of whose values it holds
    domain: list[Node] = field(default_factory=list)  # the conditions of its sentence, if it defines a function
    quantified: frozenset[Node] = frozenset()  # the letters of which its sentence says "for all"
    parts: list["Entry"] = field(default_factory=list)  # the links, if it joins the ends of a chain or applies a lemma
    grounds: list["Entry"] = field(default_factory=list)  # what else was used to show it
    caveats: list[str] = field(default_factory=list)  # what was not checked in applying it

    @property
    def scope(self) -> Scope:
        return self.sentence.scope

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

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
