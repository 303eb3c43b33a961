"""Textbook theorems as data: their statements in `*.toml`, and their certificates in `certificates/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
# A theorem's proof may use only those before it.
SUBJECTS = ("numbers", "sums", "vectors", "matrices", "probability")


@cache
def entries() -> dict[str, dict[str, Any]]:
    files = [tomllib.loads((FOLDER / f"{subject}.toml").read_text(encoding="utf-8")) for subject in SUBJECTS]
    return {table["id"]: table for file in files for table in file.get("theorem", [])}


def certificate_path(id: str) -> Path:
    return FOLDER / "certificates" / f"{id}.json"
