"""The pieces of a report, which the LaTeX and HTML templates lay out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from symgeo.report.prose import Prose


@dataclass(frozen=True)
class Block:
    """A line or paragraph. A `formula` holds one span of mathematics, and a `continuation` starts with a relation."""

    kind: Literal["section", "heading", "paragraph", "formula", "continuation", "note", "item", "caption"]
    prose: Prose
    label: str = ""
    anchor: str = ""
    depth: int = 0
    aside: Prose = ()  # the verdict beside a heading, the domain after a formula, or the fine print of a note


@dataclass(frozen=True)
class Fragment:
    """Blocks that belong together, and make the file `path`.tex if there is a path."""

    kind: Literal["prose", "definition", "claim", "erratum", "remark", "figure", "table"]
    blocks: Sequence[Block]
    path: str = ""
    rows: Sequence[Mapping[str, str]] = ()


@dataclass(frozen=True)
class SummaryRow:
    claim: Prose
    source: Prose
    verdict: Prose
    anchor: str
    section: Prose = ()  # the title, if this is its first claim


@dataclass(frozen=True)
class Report:
    overview: Sequence[Block]
    summary: Sequence[SummaryRow]
    fragments: Sequence[Fragment]

    @property
    def is_long(self) -> bool:
        """Whether the table of verdicts would fill pages, and so belongs at the end."""
        return len(self.summary) > 40

    @property
    def sections(self) -> list[Block]:
        return [block for fragment in self.fragments for block in fragment.blocks if block.kind == "section"]
