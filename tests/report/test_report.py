import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from symgeo import Claim, Remark, Verdict
from symgeo.claims.loading import load
from symgeo.cli import main
from symgeo.report.writing import write_report

SAMPLE = Path(__file__).with_name("sample.py")
SMALL = '[[claim]]\nid = "{}"\nstatement = "1 > 0"'
needs_tex = pytest.mark.skipif(not (shutil.which("latexmk") and shutil.which("pdftotext")), reason="needs TeX")


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    assert main(["report", str(SAMPLE), "--out", str(out)]) == 0
    return out


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(id, *options):
        Path("c.toml").write_text(SMALL.format(id))
        return main(["report", "c.toml", "--out", "out", *options])

    return run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.attributes = "", set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_keeps_text_as_text(report):
    page = Page(report / "report.html")
    assert not page.tags & {"script", "link"}
    assert r"\input{missing} <script>alert(1)</script>" in page.text
    anchors = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert {value for name, value in page.attributes if name == "href"} <= anchors
    assert [value[:22] for name, value in page.attributes if name == "src"] == ["data:image/png;base64,"]
    for expected in (
        "Counterexample",
        "Correction",
        "What survives",
        "Step 2",
        "Hypotheses",
        "Cited without proof",
        "0.72423306",
    ):
        assert expected in page.text


@needs_tex
def test_the_pdf_prints_text_as_text(report):
    text = subprocess.run(["pdftotext", report / "report.pdf", "-"], capture_output=True, text=True).stdout
    for expected in ("50% of $5 & #1_a", r"\input{missing}", "-- [opt]", "[U+6F22]", "0.72423306", "What survives"):
        assert expected in " ".join(text.split())


@needs_tex
def test_fragments_fit_a_plain_article_and_no_character_breaks_the_build(report, tmp_path):
    claim = Claim("a", "1 > 0")
    codes = [*range(0x500), *range(0x1E00, 0x2400), *range(0x27E0, 0x27F0), *range(0x2A7D, 0x2AB1), 0xD800, 0x1D53C]
    document = load([claim, Remark("all", " ".join(map(chr, codes)))])
    write_report(document, {claim: Verdict(claim, "undecided", "")}, tmp_path / "all", pdf=False)
    shutil.copytree(report, tmp_path, dirs_exist_ok=True)
    names = [name for name in files(report) if "/" in name and name.endswith(".tex")]
    inputs = "".join(rf"\input{{{name}}}" for name in ["summary", *names, "all/remarks/all"])
    paper = r"\documentclass{article}\usepackage{lmodern}\input{symgeo-preamble}\begin{document}%s\end{document}"
    (tmp_path / "paper.tex").write_text(paper % inputs)
    run = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0, run.stdout[-1000:]
    assert not re.findall(r"Overfull.*|Missing character.*", (tmp_path / "paper.log").read_text(errors="replace"))


def test_text_files_are_reproducible(report, tmp_path):
    moved = shutil.copy(SAMPLE, tmp_path / "moved.py")
    assert main(["report", str(moved), "--out", str(tmp_path / "out"), "--no-pdf", "--jobs", "1"]) == 0
    assert files(tmp_path / "out") == {name: data for name, data in files(report).items() if name != "report.pdf"}


def test_a_new_report_removes_its_own_stale_files_and_no_others(small, capsys, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert small("old") == 0
    assert "no PDF was built, because latexmk is not installed" in capsys.readouterr().out
    for name in ("notes.txt", "claims/mine.tex", "report.pdf"):
        Path("out", name).write_text("kept")
    assert small("new") == 0
    assert sorted(path.name for path in Path("out/claims").iterdir()) == ["mine.tex", "new.tex"]
    assert Path("out/notes.txt").read_text() == "kept"
    assert Path("out/report.pdf").read_text() == "kept"
    assert small("mine") == 2
    assert Path("out/claims/mine.tex").read_text() == "kept"


def test_a_failed_run_leaves_the_earlier_report_whole(small, tmp_path, monkeypatch, capsys):
    assert small("old", "--no-pdf") == 0
    before = files(Path("out"))
    Path("latexmk").write_text("#!/bin/sh\necho\necho '! No font.'\nexit 12\n")
    Path("latexmk").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert small("new") == 2
    assert "latexmk failed (No font.)" in capsys.readouterr().err
    Path("f.py").write_text("import symgeo\nitems = symgeo.Claim('a', '1 > 0'), symgeo.Figure('f', '', lambda: 1/0)")
    assert main(["report", "f.py", "--out", "out"]) == 2
    assert "f.py: figure 'f': ZeroDivisionError" in capsys.readouterr().err
    assert files(Path("out")) == before
