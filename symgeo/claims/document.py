"""What a claim file holds besides claims, and the document that they make together.

All prose is plain Unicode text. A blank line starts a paragraph, and formula text between backticks is typeset.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from symgeo.claims.claim import Claim
from symgeo.claims.definitions import read_definitions
from symgeo.errors import InputError
from symgeo.syntax.latex_names import name_latex
from symgeo.syntax.reading import check_prose, read_conditions, several
from symgeo.terms import SYMBOLS, subterms

SECTION_KINDS = ("section", "part", "appendix", "summary")
ERRATUM_KINDS = ("error", "condition", "conjecture", "reading")


def _check_id(id: str) -> None:
    if not (isinstance(id, str) and re.fullmatch(r"\w[\w.\-]{0,119}", id)):
        raise InputError(f"the id {id!r} must be at most 120 letters, digits, '_', '-' and '.'")


@dataclass(frozen=True, eq=False)
class Section:
    """A heading of the report, with the prose that opens it.

    `kind` is "section", "part" for a heading above sections, "appendix", or "summary" for the text that opens the first
    page. The items in `holds` are printed here, in this order, wherever they were written.
    """

    title: str
    text: str = ""
    _: KW_ONLY
    kind: str = "section"
    holds: Sequence[Item] = ()

    def __post_init__(self) -> None:
        check_prose(title=self.title, text=self.text)
        if self.kind not in SECTION_KINDS:
            raise InputError(f"the kind of a section is one of {', '.join(SECTION_KINDS)}, not {self.kind!r}")
        object.__setattr__(self, "holds", tuple(several(self.holds)))
        if any(isinstance(item, Section) or not isinstance(item, Item) for item in self.holds):
            raise InputError(f"the section {self.title!r} can hold claims, errata, hypotheses, remarks and figures")


class Hypotheses:
    """Conditions that the report states once, under a name. A later claim that has them all gives the name instead.

    `standing` ones are not even named by the claims that follow, up to the next part. They add nothing to any claim.
    """

    def __init__(self, name: str, where: Any, *, define: Any = (), about: str = "", standing: bool = False) -> None:
        _check_id(name)
        check_prose(about=about)
        self.id, self.about, self.standing = name, about, standing
        self.conditions = tuple(read_conditions(where, read_definitions(define)))
        if not self.conditions:
            raise InputError(f"the hypotheses {name!r} are empty")


@dataclass(frozen=True, eq=False)
class Remark:
    """An observation in prose. It is not checked, and has no verdict."""

    id: str
    text: str
    _: KW_ONLY
    source: str = ""

    def __post_init__(self) -> None:
        _check_id(self.id)
        check_prose(text=self.text, source=self.source)


class Erratum:
    """A false claim, the claims that are true instead, and prose on whether the conclusion survives.

    `kind` says how the claim stands to its source: an `error` in it, a regularity `condition` that it leaves out, a
    `conjecture` that it offers, or a `reading` that it does not clearly assert. `summary` is a line for the first page.
    """

    def __init__(
        self,
        claim: Claim,
        *,
        correction: Claim | Sequence[Claim] = (),
        survives: str = "",
        kind: str = "error",
        summary: str = "",
    ) -> None:
        check_prose(survives=survives, summary=summary)
        if kind not in ERRATUM_KINDS:
            raise InputError(f"the kind of an erratum is one of {', '.join(ERRATUM_KINDS)}, not {kind!r}")
        self.claim, self.survives, self.kind, self.summary = claim, survives, kind, summary
        self.correction: tuple[Claim, ...] = tuple(several(correction))
        if not all(isinstance(part, Claim) for part in (claim, *self.correction)):
            raise InputError("an erratum takes a claim, and claims as its correction")
        if claim.expect != "refuted":
            raise InputError(f'claim {claim.id!r}: an erratum needs expect="refuted"')


@dataclass(frozen=True, eq=False)
class Figure:
    """A picture in the report. `draw()` returns a Matplotlib figure, and only the report calls it."""

    id: str
    caption: str
    draw: Callable[[], Any]

    def __post_init__(self) -> None:
        _check_id(self.id)
        check_prose(caption=self.caption)
        if not callable(self.draw):
            raise InputError(f"figure {self.id!r}: draw must be a function that returns a Matplotlib figure")


@dataclass(frozen=True, eq=False)
class ThresholdTable:
    """The collapse thresholds in the report. `alpha` and `digits` are those of `symgeo table`."""

    id: str
    caption: str
    _: KW_ONLY
    alpha: str = "0.1:0.9:0.1"
    digits: int = 10

    def __post_init__(self) -> None:
        _check_id(self.id)
        check_prose(caption=self.caption, alpha=self.alpha)


Item: TypeAlias = Claim | Section | Hypotheses | Remark | Erratum | Figure | ThresholdTable


def claims_of(item: Item) -> tuple[Claim, ...]:
    if isinstance(item, Erratum):
        return (item.claim, *item.correction)
    return (item,) if isinstance(item, Claim) else ()


def with_lemmas(claims: Iterable[Claim], closed: Container[Claim] = ()) -> list[Claim]:
    """The claims with all their lemmas and steps, each after those that it needs. A `closed` claim brings none."""
    found: dict[Claim, None] = {}
    # A stack, since a chain of lemmas may be longer than Python's recursion limit.
    pending = [(claim, False) for claim in reversed(list(claims))]
    while pending:
        claim, expanded = pending.pop()
        if expanded or claim in closed:
            found[claim] = None
        elif claim not in found:
            pending += [(claim, True), *((lemma, False) for lemma in reversed(claim.lemmas))]
    return list(found)


@dataclass(frozen=True)
class Document:
    """Items in reading order. `places` names the file of each item that came from one."""

    items: tuple[Item, ...]
    places: Mapping[Item, str] = field(default_factory=dict)

    @property
    def claims(self) -> list[Claim]:
        """The claims that stand on their own; the steps of a derivation are reached through it."""
        standing = [item.claim if isinstance(item, Erratum) else item for item in self.items]
        return [item for item in standing if isinstance(item, Claim)]

    def select(self, patterns: Sequence[str]) -> list[Claim]:
        """The claims with these ids, in which `*` is a wildcard; with no patterns, all. A step is named in full."""
        if not patterns:
            return self.claims
        standing, everything = set(self.claims), with_lemmas(self.claims)
        chosen: set[Claim] = set()
        for pattern in patterns:
            matches = [c for c in everything if c.id == pattern or (c in standing and fnmatchcase(c.id, pattern))]
            if not matches:
                is_remark = any(isinstance(item, Remark) and item.id == pattern for item in self.items)
                raise InputError(f"no claim has the id {pattern!r}" + "; it is a remark, with no verdict" * is_remark)
            chosen.update(matches)
        return [claim for claim in dict.fromkeys([*self.claims, *everything]) if claim in chosen]

    def error(self, item: Item, message: str) -> InputError:
        return InputError(f"{self.places[item]}: {message}" if self.places.get(item) else message)


def arrange(found: Mapping[Item, str]) -> Document:
    """The document of these items, given with their files. Every claim that they rest on is listed exactly once."""
    places = dict(found)
    for item, place in found.items():
        for held in _held(item):
            places.setdefault(held, place)
    seen: set[Claim] = set()  # or a chain of lemmas would be walked again for each of its links
    for item, place in list(places.items()):
        for claim in with_lemmas(claims_of(item), seen):
            seen.add(claim)
            places.setdefault(claim, place)
    document = Document(tuple(_completed(_in_sections(list(found)))), places)
    _refuse_duplicates(document)
    for claim in with_lemmas(document.claims):
        if clash := _two_spellings(claim):
            raise document.error(claim, f"claim {claim.id!r}: {clash} would be two variables that print alike; use one")
    return document


def _held(item: Item) -> Sequence[Item]:
    return item.holds if isinstance(item, Section) else ()


def _in_sections(items: list[Item]) -> list[Item]:
    held = {each for item in items for each in _held(item)}
    return list(dict.fromkeys(each for item in items if item not in held for each in (item, *_held(item))))


def _completed(items: list[Item]) -> Iterator[Item]:
    """An erratum stands for its claim, a lemma listed nowhere precedes its first user, and a correction follows."""
    in_errata = {item.claim for item in items if isinstance(item, Erratum)}
    listed = {item for item in items if isinstance(item, Claim)} | in_errata
    seen: set[Claim] = set()

    def unlisted(claims: Iterable[Claim]) -> Iterator[Claim]:
        for claim in claims:
            if claim not in listed:
                listed.add(claim)
                yield claim

    def lemmas(claim: Claim) -> Iterator[Claim]:
        below = with_lemmas([claim], seen)
        seen.update(below)
        used = {use.lemma for user in below for use in user.uses}
        return unlisted(lemma for lemma in below if lemma in used)

    for item in items:
        if item not in in_errata:
            for claim in claims_of(item)[:1]:
                yield from lemmas(claim)
            yield item
            for correction in claims_of(item)[1:]:
                yield from lemmas(correction)
                yield from unlisted([correction])


def _refuse_duplicates(document: Document) -> None:
    seen: dict[tuple[bool, str], Item] = {}
    others = [item for item in document.items if isinstance(item, Remark | Figure | ThresholdTable)]
    for item in (*with_lemmas(document.claims), *others):
        first = seen.setdefault((isinstance(item, Claim | Remark), item.id), item)
        if first is not item:
            elsewhere = document.places[first] not in ("", document.places[item])
            also = f", first in {document.places[first]}" if elsewhere else ""
            raise document.error(item, f"duplicate id {item.id!r}{also}")


def _two_spellings(claim: Claim) -> str:
    spelled: dict[str, str] = {}
    for term in (claim.statement, *claim.conditions):
        for node in subterms(term, bound=True):
            if node.op in SYMBOLS and (first := spelled.setdefault(name_latex(node.data), node.data)) != node.data:
                return f"{first!r} and {node.data!r}"
    return ""
