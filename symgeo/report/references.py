"""Where each item of a document is printed, and how prose refers to it."""

import re
from collections.abc import Mapping

from symgeo.claims.claim import Citation, Claim, Proposition
from symgeo.claims.document import Document, Figure, Hypotheses, Remark, Section, ThresholdTable, claims_of
from symgeo.claims.verdict import Verdict
from symgeo.report.blocks import Block
from symgeo.report.prose import Span, read_prose, words

_FOLDERS = {Figure: "figures", ThresholdTable: "tables", Remark: "remarks", Hypotheses: "definitions"}


class References:
    def __init__(self, document: Document, verdicts: Mapping[Claim, Verdict]) -> None:
        self.verdicts, self.standing = verdicts, set(document.claims)
        self._taken: set[str] = set()
        self.paths: dict[object, str] = {claim: self.new_path("claims", claim.id) for claim in document.claims}
        others = [item for item in document.items if isinstance(item, Remark | Figure | ThresholdTable | Hypotheses)]
        self.paths |= {item: self.new_path(_FOLDERS[type(item)], item.id) for item in others}
        self._anchors = {item.id: self.anchor(item) for item in (*others, *document.claims)}
        # Prose may use a name before its definition is printed.
        self.vocabulary = {each.name: each for claim in reversed(document.claims) for each in claim.definitions}
        self._parts: dict[object, str] = {}
        title = ""
        for item in document.items:
            if isinstance(item, Section) and item.kind == "part":
                title = item.title
            self._parts |= dict.fromkeys([item, *claims_of(item)[:1]], title)

    def new_path(self, folder: str, name: str) -> str:
        """A file name that TeX accepts, and that is unique on any file system."""
        path = stem = f"{folder}/{re.sub(r'[^A-Za-z0-9_.-]', lambda found: f'u{ord(found[0]):x}', name)[:130]}"
        count = 1
        while path.lower() in self._taken:
            count += 1
            path = f"{stem}-{count}"
        self._taken.add(path.lower())
        return path

    def anchor(self, item: object) -> str:
        return self.paths.get(item, "").replace("/", ":")

    def prose(self, text: str) -> list[Span]:
        return read_prose(text, list(self.vocabulary.values()), self._anchors)

    def paragraphs(self, text: str) -> list[Block]:
        return [Block("paragraph", self.prose(part)) for part in re.split(r"\n\s*\n", text) if part.strip()]

    def to(self, lemma: Proposition) -> list[Span]:
        if isinstance(lemma, Citation):
            return [Span("text", lemma.name, self.anchor(lemma))]
        return [Span("code", lemma.id, self.anchor(lemma))] if isinstance(lemma, Claim) else []

    def place(self, item: Claim | Remark) -> list[Span]:
        """The item's source, without the title of the part that it stands in."""
        title = self._parts.get(item, "")
        return self.prose(item.source.removeprefix(f"{title}, ") if title else item.source)

    def outcome(self, claim: Claim) -> list[Span]:
        verdict = self.verdicts[claim]
        return [Span("verdict", verdict.outcome), *words("" if verdict.ok else f" (expected: {claim.expect})")]
