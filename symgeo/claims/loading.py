"""Finds claim files, and reads them into one document."""

import os
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from symgeo.claims.document import Document, Item, arrange, claims_of
from symgeo.claims.loading_python import PythonFiles, chapters, imported_by, items_of
from symgeo.claims.loading_toml import read_toml
from symgeo.errors import InputError

Source = Item | str | os.PathLike[str]

MOST_BYTES = 10_000_000
_NOT_CLAIM_FILES = {"pyproject.toml", "ruff.toml", "setup.py", "conftest.py"}


class _File(NamedTuple):
    place: str
    items: list[Item]
    imported: set[Item]


def load(sources: Iterable[Source]) -> Document:
    """The document made of these claims, claim files and folders. Python files are run."""
    found: dict[Item, str] = {}
    read: set[Path] = set()
    with PythonFiles() as python:
        for source in sources:
            if isinstance(source, Item):
                found.setdefault(source, "")
                continue
            if not isinstance(source, str | os.PathLike):
                raise InputError(f"expected a claim or a path, not the {type(source).__name__} {source!r}")
            path = Path(source)
            if not os.path.exists(path):
                raise InputError(f"{path}: no such file or folder")
            files = list(_files_in(path)) if path.is_dir() else [path]
            contents = [_read(name, python) for name in files if name.resolve() not in read]
            if len(contents) == len(files) and not any(claims_of(item) for file in contents for item in file.items):
                raise InputError(f"{path}: no claims found")
            read.update(map(Path.resolve, files))
            for file in contents:
                _add(found, file)
    if not any(map(claims_of, found)):
        raise InputError("no claims found")
    return arrange(found)


def bundled_folder() -> Path:
    return Path(import_module("symgeo.proofs").__path__[0])


def load_bundled() -> Document:
    """The proofs that come with symgeo."""
    folder = bundled_folder()
    found: dict[Item, str] = {}
    for file in _files_in(folder):
        module = import_module(".".join(["symgeo.proofs", *file.relative_to(folder).with_suffix("").parts]))
        _add(found, _File(f"proofs/{file.name}", items_of(module), imported_by(module)))
    if not any(map(claims_of, found)):
        raise InputError("the bundled proofs hold no claims")
    return arrange(found)


def _add(found: dict[Item, str], file: _File) -> None:
    """An imported claim is listed here only until the file that wrote it is read."""
    for item in file.items:
        if item not in file.imported:
            found.pop(item, None)
            found[item] = file.place
        elif claims_of(item):
            found.setdefault(item, file.place)


def _files_in(folder: Path) -> Iterator[Path]:
    """Claim files at any depth: the folder's chapters first, and then the rest by name."""
    try:
        entries = [entry for entry in folder.iterdir() if entry.name[0] not in "._"]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    order = chapters(folder)
    if missing := [name for name in order if name not in {entry.stem for entry in entries}]:
        raise InputError(f"{folder / '__init__.py'}: CHAPTERS lists {missing[0]!r}, which is not in the folder")
    for entry in sorted(entries, key=lambda entry: ([*order, entry.stem].index(entry.stem), entry.name)):
        if entry.is_dir():
            if not entry.is_symlink() and not (entry / "pyvenv.cfg").exists():
                yield from _files_in(entry)
        elif entry.suffix.lower() in (".py", ".toml") and entry.name not in _NOT_CLAIM_FILES:
            yield entry


def _read(path: Path, python: PythonFiles) -> _File:
    try:
        if path.suffix.lower() not in (".py", ".toml"):
            raise InputError("the name of a claim file ends in .toml or .py")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"the file is larger than the limit of {MOST_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix.lower() == ".toml":
            return _File(str(path), [*read_toml(text)], set())
        module = python.run(path, text)
        return _File(str(path), items_of(module), imported_by(module))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start + 1} is not UTF-8; save the file as UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error.__cause__
