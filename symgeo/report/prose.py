"""Running text as spans that LaTeX and HTML each know how to write."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from symgeo.errors import InputError
from symgeo.syntax.latex import latex
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.syntax.propositions import conditions_latex
from symgeo.terms import Abbreviation


@dataclass(frozen=True)
class Span:
    """`content` is LaTeX that we wrote if the kind is math, and otherwise anyone's text.

    A `label` opens a note, and a `page` is the page of `link`, where there are pages.
    """

    kind: Literal["text", "code", "math", "verdict", "label", "strong", "page"]
    content: str
    link: str = ""


Prose = Sequence[Span]


def words(text: str) -> list[Span]:
    return [Span("text", text)] if text else []


def page(anchor: str) -> list[Span]:
    return [Span("page", "", anchor)]


def joined(items: Iterable[Prose], separator: str = ", ") -> list[Span]:
    return [span for index, item in enumerate(items) for span in (*words(separator * bool(index)), *item)]


def formulas(written: Iterable[str]) -> list[Span]:
    return joined([Span("math", each)] for each in written)


def read_prose(text: str, definitions: Sequence[Abbreviation], anchors: Mapping[str, str]) -> list[Span]:
    """Between backticks, an id becomes a link and formula text mathematics; anything else there stays as code."""
    spans: list[Span] = []
    for index, piece in enumerate(re.split("`([^`]+)`", " ".join(text.split()))):
        if index % 2 == 0:
            spans += words(piece)
        elif piece in anchors and len(piece) > 1:
            spans.append(Span("code", piece, anchors[piece]))
        else:
            spans += _quoted(piece, definitions)
    return spans


def _quoted(source: str, definitions: Sequence[Abbreviation]) -> list[Span]:
    # The name of a function, on its own, is not a formula while its definition is in force.
    for known in (definitions, ()):
        try:
            if re.search("[<>=≤≥≠]", source):
                conditions = parse_conditions(source, known)
            else:
                conditions = [parse_expression(source, known)]
        except InputError:
            continue
        return formulas(conditions_latex(conditions) if len(conditions) > 1 else map(latex, conditions))
    return [Span("code", source)]


def capitalised(text: str) -> str:
    """With a capital first letter, unless the text starts with what may be a variable or a function."""
    return text[0].upper() + text[1:] if re.match(r"(a|[a-z][a-z-]+),? [A-Za-z`]|[a-z]{4,}$", text) else text


def sentence(prose: Prose) -> list[Span]:
    """The prose with a full stop."""
    is_closed = not prose or (prose[-1].kind == "text" and prose[-1].content.endswith((".", "?", "!", ":")))
    return [*prose, *words("" if is_closed else ".")]
