"""Turns each claim into a test. This loads in everyone's test run, so it imports the library only for a claim file."""

from __future__ import annotations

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

_PATTERNS = ["claims.toml", "claims_*.toml", "*_claims.toml", "claims_*.py"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("symgeo_files", "patterns for the names of claim files", type="args", default=_PATTERNS)
    parser.addini("symgeo_timeout", "time limit for each claim, in seconds", default="20")
    parser.addini("symgeo_seed", "seed of symgeo's random choices", default="0")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "symgeo: a claim that symgeo decides")


def _matches(path: Path, config: pytest.Config) -> bool:
    patterns = config.getini("symgeo_files")
    return any(path.match(pattern) if "/" in pattern else fnmatchcase(path.name, pattern) for pattern in patterns)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_named = file_path.suffix == ".toml" and parent.session.isinitpath(file_path)
    if file_path.suffix in (".toml", ".py") and (is_named or _matches(file_path, parent.config)):
        return ClaimFile.from_parent(parent, path=file_path) if _mentions_claims(file_path, parent.config) else None
    return None


def _mentions_claims(path: Path, config: pytest.Config) -> bool:
    """Another project's claims_export.py must not be run just because symgeo is installed."""
    if path.suffix == ".toml":
        return path.name != "pyproject.toml"
    return config.getini("symgeo_files") != _PATTERNS or b"symgeo" in path.read_bytes()


class ClaimFile(pytest.File):
    document: Document
    verdicts: dict[Claim, Verdict]

    def collect(self) -> Iterator[ClaimTest]:
        from symgeo.claims.loading import load

        try:
            self.document, self.verdicts = load([self.path]), {}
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
        verdicts |= runner.run(self.file.document, [self.claim], jobs=1, known=verdicts, **options)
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
