"""The files of a document. Only those under its folder, or under one that the user allows, are opened."""

import os
from collections.abc import Iterable
from pathlib import Path

from symgeo.errors import InputError
from symgeo.refereeing.markdown import markdown_as_latex
from symgeo.syntax.latex_reading.tokens import Token, tokenize

MOST_BYTES = 5_000_000
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} has more than {MOST_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text or text.startswith("%PDF"):
        raise InputError(f"{path} is not LaTeX or Markdown source in UTF-8")
    return text


class Sources:
    def __init__(self, main: Path, allowed: Iterable[Path] = ()) -> None:
        self.main = main
        self.roots = [folder.resolve() for folder in (main.parent, *allowed)]
        self.warnings: list[str] = []
        self._characters = 0
        self._input_by: dict[Path, Path] = {}

    def enter(self, path: Path, place: Token) -> None:
        outer: Path | None = Path(place.file).resolve()
        self._input_by[path.resolve()] = Path(place.file).resolve()
        while outer is not None:
            if outer == path.resolve():
                raise InputError(f"{place.file}:{place.line}: {path.name} inputs itself")
            outer = self._input_by.get(outer)

    def tokens(self, path: Path) -> list[Token]:
        text = read_text(path)
        self._characters += len(text) + 100
        if self._characters > MOST_BYTES:
            raise InputError(f"{path} takes the document past {MOST_BYTES:,} characters")
        if path.suffix.lower() in MARKDOWN:
            text = markdown_as_latex(text)
        return tokenize(text, os.path.normpath(path))

    def find(self, name: str, suffix: str, place: Token) -> Path | None:
        """The file that a command at `place` names. A package that is not here is one of TeX's own."""
        folders = dict.fromkeys([self.main.parent, Path(place.file).parent])
        outside = False
        for path in (folder / (name + ending) for folder in folders for ending in (suffix, "")):
            if "\0" in name or len(name) > 250:
                break
            if not any(Path(os.path.realpath(path)).is_relative_to(root) for root in self.roots):
                outside = True
            elif path.is_file():
                return path
        if outside:
            self.warn(place, f"{name} is outside the document's folder, and was not read (see --allow)")
        elif suffix == ".tex":
            self.warn(place, f"{name} was not found")
        return None

    def warn(self, place: Token, message: str) -> None:
        self.warnings.append(f"{place.file}:{place.line}: warning: {message}")
