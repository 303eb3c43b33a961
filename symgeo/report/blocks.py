"""The pieces of a report, which the LaTeX and HTML templates lay out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from symgeo.report.graph import Graph
from symgeo.report.prose import Prose


@dataclass(frozen=True)
class Block:
    """A line or paragraph. A `formula` holds one span of mathematics, and a `continuation` starts with a relation."""

    kind: Literal[
        "part", "section", "heading", "paragraph", "formula", "continuation", "note", "proof", "item", "caption", "grid"
    ]
    prose: Prose
    label: str = ""
    anchor: str = ""
    depth: int = 0
    aside: Prose = ()  # the verdict beside a heading, the domain after a formula, or the fine print of a note
    cells: Sequence[Sequence[Prose]] = ()  # the rows of a grid, headings first
    folds: bool = False  # whether it belongs to the proof, which a page can fold away


@dataclass(frozen=True)
class Fragment:
    """Blocks that belong together, and make the file `path`.tex if there is a path."""

    kind: Literal["prose", "definition", "claim", "erratum", "remark", "figure", "table"]
    blocks: Sequence[Block]
    path: str = ""
    rows: Sequence[Mapping[str, str]] = ()

    @property
    def runs(self) -> list[tuple[bool, list[Block]]]:
        """The blocks in runs that fold, or do not."""
        return [(folds, list(run)) for folds, run in groupby(self.blocks, lambda block: block.folds)]


@dataclass(frozen=True)
class SummaryRow:
    claim: Prose
    source: Prose
    verdict: Prose
    anchor: str
    section: Prose = ()  # the title, if this is its first claim


@dataclass(frozen=True)
class Report:
    """`overview` is the first page, and `legend` says how to read the rest."""

    overview: Sequence[Block]
    legend: Sequence[Block]
    summary: Sequence[SummaryRow]
    fragments: Sequence[Fragment]
    notation: Sequence[Block]
    graphs: Sequence[Graph]

    @property
    def is_long(self) -> bool:
        """Whether the table of verdicts would fill pages, and so belongs at the end."""
        return len(self.summary) > 40

    @property
    def sections(self) -> list[Block]:
        return [block for fragment in self.fragments for block in fragment.blocks if block.kind in ("part", "section")]
