"""Runs the examples in the README and the manual.

A `pycon` block is a doctest. In a `console` block each `$` line is run and its output compared, with `...` as a
wildcard. A block with `title="NAME"` is first saved under that name. Each page has one namespace and one folder.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
QUICK = ("README.md", "api.md", "claims.md", "referee.md", "verdicts.md")
EXAMPLES = sorted(ROOT.glob("examples/*/README.md"))
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_session(text):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        done = subprocess.run(command, shell=True, capture_output=True, text=True, env={**os.environ, "PATH": path})
        printed = done.stdout + (done.stderr if done.returncode == 2 else "")
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize(
    "page", [pytest.param(page, id=page.name, marks=() if page.name in QUICK else pytest.mark.slow) for page in PAGES]
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            Path(title).write_text(text)
        elif language == "console":
            run_session(text)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, namespace, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False).failed == 0
            namespace = example.globs


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.parent.name)
def test_a_worked_example_runs_as_a_project_of_its_own(example, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(example.parent, tmp_path / "project", ignore=shutil.ignore_patterns(".*")))
    for language, _, text in BLOCK.findall(example.read_text()):
        if language == "console":
            run_session(text)
    if Path("paper.tex").exists() and shutil.which("latexmk"):
        subprocess.run(["latexmk", "-pdf", "-interaction=nonstopmode", "paper.tex"], check=True, capture_output=True)
        assert re.findall("Overfull|undefined", Path("paper.log").read_text(errors="replace")) == []


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in [*PAGES, *EXAMPLES]
        for link in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)\s]*\)", page.read_text())
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "module", ["symgeo", "symgeo.decomposition", "symgeo.epsilon_pca", "symgeo.interpolation", "symgeo.plots"]
)
def test_the_api_page_lists_exactly_the_public_names(module):
    section = (ROOT / "docs/api.md").read_text().partition(f"## `{module}`\n")[2]
    table = re.search(r"^\| names .*?\n\n", section, re.MULTILINE | re.DOTALL).group()
    listed = [name for row in table.splitlines() if row for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    assert sorted(listed) == sorted(import_module(module).__all__)
