"""Turns each claim into a test. This loads in everyone's test run, so it imports the library only for a claim file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from symgeo.errors import InputError

if TYPE_CHECKING:
    from symgeo.claims.claim import Claim
    from symgeo.claims.document import Document
    from symgeo.claims.verdict import Verdict
    from symgeo.running.store import Store

_PATTERNS = ["claims.toml", "claims_*.toml", "*_claims.toml", "claims_*.py"]
_CLAIM_TABLE = re.compile(r"""\bclaims?["']?\s*(\]|=\s*[\[{])""", re.IGNORECASE)
_CLAIM_KEY = re.compile(r"""\b(statement|where|expect)["']?\s*=""", re.IGNORECASE)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("symgeo_files", "patterns for the names of claim files", type="args", default=_PATTERNS)
    parser.addini("symgeo_timeout", "CPU time for each claim, in seconds", default="20")
    parser.addini("symgeo_seed", "seed of symgeo's random choices", default="0")
    parser.addini("symgeo_store", "folder of certificates, in place of .symgeo beside each claim file", default="")
    group = parser.getgroup("symgeo")
    group.addoption("--symgeo-fresh", action="store_true", help="search for every certificate again")
    group.addoption("--symgeo-replay", action="store_true", help="search for no certificate; replay the stored ones")
    group.addoption("--symgeo-no-solver", action="store_true", help="refuse a verdict that rests on z3's word alone")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "symgeo: a claim that symgeo decides")


def _matches(path: Path, config: pytest.Config) -> bool:
    patterns = config.getini("symgeo_files")
    return any(path.match(pattern) if "/" in pattern else fnmatchcase(path.name, pattern) for pattern in patterns)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_named = file_path.suffix == ".toml" and parent.session.isinitpath(file_path)
    is_listed = file_path.suffix in (".toml", ".py") and _matches(file_path, parent.config)
    if file_path.name != "pyproject.toml" and (is_named or (is_listed and _mentions_claims(file_path, parent.config))):
        return ClaimFile.from_parent(parent, path=file_path)
    return None


def _mentions_claims(path: Path, config: pytest.Config) -> bool:
    """Another project's claims_export.py or config/claims.toml must be left alone, though symgeo is installed."""
    if config.getini("symgeo_files") != _PATTERNS:
        return True
    content = path.read_bytes()
    if path.suffix == ".py":
        return b"symgeo" in content
    # Not by parsing, so that a claim file with a slip in it is still collected, and fails. The zeros are UTF-16's.
    text = content.replace(b"\0", b"").decode(errors="replace")
    return bool(_CLAIM_TABLE.search(text) and _CLAIM_KEY.search(text))


class ClaimFile(pytest.File):
    document: Document
    store: Store
    verdicts: dict[Claim, Verdict]

    def collect(self) -> Iterator[ClaimTest]:
        from symgeo.claims.loading import load
        from symgeo.running.store import open_store

        folder = self.config.getini("symgeo_store")
        mode = {name: self.config.getoption(f"symgeo_{name}") for name in ("fresh", "replay")}
        try:
            self.document, self.verdicts = load([self.path]), {}
            self.store = open_store(self.document, self.config.rootpath / folder if folder else None, **mode)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for claim in self.document.claims:
            yield ClaimTest.from_parent(self, name=claim.id, file=self, claim=claim)


class ClaimTest(pytest.Item):
    def __init__(self, *, file: ClaimFile, claim: Claim, **options: Any) -> None:
        super().__init__(**options)
        self.file, self.claim = file, claim
        self.add_marker("symgeo")

    def runtest(self) -> None:
        from symgeo.running import outcomes, runner

        verdicts = self.file.verdicts
        options = {"timeout": self._setting("symgeo_timeout", float), "seed": self._setting("symgeo_seed", int)}
        options["solver"] = not self.config.getoption("symgeo_no_solver")
        verdicts |= runner.run(
            self.file.document, [self.claim], jobs=1, known=verdicts, store=self.file.store, **options
        )
        verdict = verdicts[self.claim]
        self.user_properties.append(("verdict", verdict.outcome))
        if not verdict.ok:
            point = f" at {outcomes.witness_text(verdict)}" if verdict.witness else ""
            head = f"{verdict.outcome}{point} (expected: {self.claim.expect})"
            pytest.fail("\n  ".join([head, *outcomes.explanation(self.claim, verdicts)]), pytrace=False)

    def _setting(self, name: str, kind: type[float]) -> float:
        try:
            return kind(self.config.getini(name))
        except (ValueError, TypeError) as error:
            raise InputError(f"{name}: {error}") from None

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, InputError) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.claim.id}"
