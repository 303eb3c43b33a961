"""Keeps certificates between runs. Nothing here is trusted, and a failure to read or write costs only time."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from symgeo.claims.claim import Claim, Proposition
from symgeo.claims.document import Document
from symgeo.claims.loading import bundled_folder
from symgeo.errors import InputError
from symgeo.files import replacing
from symgeo.terms import Term, unfold
from symgeo.terms.json_form import TermWriter

FOLDER = ".symgeo"
MOST_BYTES = 50_000_000


def file_name(claim: Claim) -> str:
    """A digest of all that the search sees, so that editing the id, the prose or another claim changes nothing."""
    terms = TermWriter()

    def indices(*parts: Term) -> list[int]:
        return [terms.index(unfold(part)) for part in parts]

    def stated(proposition: Proposition) -> list[int]:
        return indices(proposition.statement, *proposition.conditions)

    content = [
        stated(claim),
        [[stated(use.lemma), [indices(*pair) for pair in use.values]] for use in claim.uses],
        [stated(step) for step in claim.steps],
        [[hint.kind, indices(*hint.terms)] for hint in claim.hints],
        [[indices(*pair) for pair in point] for point in (claim.example, claim.witness)],
    ]
    return hashlib.sha256(json.dumps([content, terms.rows]).encode()).hexdigest()[:24] + ".json"


class Store:
    """The certificates of one run. `folders` says where each claim's is kept; a claim that it omits has none.

    With `fresh` nothing is read, and with `replay` nothing is searched for.
    """

    def __init__(
        self, folders: Mapping[Claim, Path], *, fresh: bool = False, replay: bool = False, writes: bool = True
    ) -> None:
        if fresh and replay:
            raise InputError("fresh searches for everything and replay for nothing; choose one")
        self.fresh, self.replay = fresh, replay
        self._folders, self._writes = dict(folders), writes
        self._paths: dict[Claim, Path] = {}
        self._written: set[Path] = set()

    def keep_beside(self, claim: Claim, original: Claim) -> None:
        if original in self._folders:
            self._folders[claim] = self._folders[original]

    def _path(self, claim: Claim) -> Path | None:
        if claim not in self._folders or claim.experiment is not None:
            return None
        if claim not in self._paths:
            self._paths[claim] = self._folders[claim] / file_name(claim)
        return self._paths[claim]

    def read(self, claim: Claim) -> str | None:
        path = self._path(claim)
        # Of two equal claims, the second would otherwise be replayed or not as the workers happened to finish.
        if path is None or self.fresh or path in self._written:
            return None
        with suppress(OSError, UnicodeDecodeError):
            if path.is_file() and path.stat().st_size <= MOST_BYTES:
                return path.read_text(encoding="utf-8-sig")
        return None

    def write(self, claim: Claim, certificate: str) -> None:
        """The file appears whole or not at all, so runs may share a folder."""
        if self._writes and (path := self._path(claim)):
            self._written.add(path)
            with suppress(OSError, InputError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as scratch:
                    scratch.write_bytes(certificate.encode())


def open_store(
    document: Document, folder: str | os.PathLike[str] | None = None, *, bundled: bool = False, **mode: Any
) -> Store:
    """The store in `folder`, or else beside each claim's file. That of the `bundled` proofs is only read."""
    places = {item: place for item, place in document.places.items() if isinstance(item, Claim)}
    if folder is not None:
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"the store {folder} is not a folder")
        return Store(dict.fromkeys(places, Path(folder).absolute()), **mode)
    if bundled:
        return Store(dict.fromkeys(places, bundled_folder() / "certificates"), writes=False, **mode)
    beside = {place: Path(place).absolute().parent / FOLDER for place in set(places.values()) if place}
    return Store({claim: beside[place] for claim, place in places.items() if place}, **mode)
