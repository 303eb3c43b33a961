import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from referee.papers import write

import symgeo
from symgeo.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "referee" / "paper.tex"
KEYS = {"file", "line", "end_line", "latex", "reading", "where", "status", "reason", "assumes", "witness", "suggestion"}
WITH_MARKUP = r"\section{<b>A</b>} So \[ 2x = x + x \] and \[ \href{a}{y} = \text{<script>alert(1)</script>} x \]"

# The page has no script, so another page clicks on it, and notes what is shown before and after.
DRIVER = """<output></output><iframe src="referee.html" width="1000" height="800"></iframe><script>
onload = () => {
  const find = selector => frames[0].document.querySelector(selector);
  const box = selector => find(selector).getBoundingClientRect();
  const isShown = selector => find(selector).checkVisibility();
  const clicking = (target, part) => [isShown(part), (find(target).click(), isShown(part))];
  document.querySelector("output").textContent = JSON.stringify({
    "findings come first": box("article.error").bottom < box("details").top,
    "fractions are stacked": box("mfrac > :first-child").top + 3 < box("mfrac > :last-child").top,
    "a proof is shown": clicking("details.proved summary", "details.proved dl"),
    "proved links are shown": clicking("#show-proved", "details.proved"),
  });
};
</script>"""


def test_an_error_is_a_line_for_an_editor_and_fails_the_run(tmp_path, capsys):
    path = Path(shutil.copy(EXAMPLE, tmp_path))
    assert main(["referee", str(path), "--jobs", "1"]) == 1
    printed = capsys.readouterr().out
    assert printed.startswith(f"{path}:17: error: ")
    assert printed.splitlines()[-1].startswith("3 links: 1 error, 2 proved")


def test_json_and_python_agree(tmp_path, capsys):
    path = write(tmp_path, r"For $x > 0$, \[ \log x \le x - 1 . \]")
    assert main(["referee", str(path), "--json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)["links"]
    assert set(record) >= KEYS
    assert (record["reading"], record["where"], record["status"]) == ("log(x) <= x - 1", ["x > 0"], "proved")
    assert json.loads(json.dumps([link.record() for link in symgeo.referee(path)])) == [record]


def test_a_second_run_replays_the_stored_certificates(tmp_path):
    path = write(tmp_path, r"So \[ 2x = x + x . \]")
    symgeo.referee(path)
    (certificate,) = (tmp_path / ".symgeo").glob("*.json")
    written = certificate.stat().st_ino
    assert symgeo.referee(path)[0].status == "proved"
    assert certificate.stat().st_ino == written


def test_the_exported_claims_fail_where_the_paper_does(tmp_path):
    path = write(tmp_path, r"So \[ (a+1)^2 = a^2 + 2a + 1 = a(a + 3) + 1 . \]")
    main(["referee", str(path), "--out", str(tmp_path / "out")])
    exported = tmp_path / "out" / "referee_claims.toml"
    assert len(tomllib.loads(exported.read_text())["claim"]) == 2
    assert [(v.outcome, v.ok) for v in symgeo.verify(exported, jobs=1)] == [("proved", True), ("refuted", False)]


@pytest.mark.slow
def test_pytest_finds_the_exported_claims(tmp_path):
    main(["referee", str(write(tmp_path, r"So \[ (a+1)^2 = a^2 + 2a + 1 = a(a + 3) + 1 . \]")), "--out", str(tmp_path)])
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in run.stdout


def test_the_page_keeps_the_documents_text_as_text(tmp_path):
    main(["referee", str(write(tmp_path, WITH_MARKUP)), "--out", str(tmp_path)])
    page = (tmp_path / "referee.html").read_text()
    assert "<mi>x</mi>" in page
    assert not re.search(r"<script|<b>|href=\"[^#]|src=", page)


@pytest.mark.slow
def test_the_page_in_a_browser(tmp_path):
    browser = shutil.which("chromium") or pytest.skip("chromium is not installed")
    main(["referee", str(shutil.copy(EXAMPLE, tmp_path)), "--out", str(tmp_path)])
    driver = tmp_path / "driver.html"
    driver.write_text(DRIVER)
    options = ["--headless", "--no-sandbox", "--allow-file-access-from-files", "--virtual-time-budget=5000"]
    command = [browser, *options, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", driver.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert json.loads(re.search("<output>(.*)</output>", shown)[1]) == {
        "findings come first": True,
        "fractions are stacked": True,
        "a proof is shown": [False, True],
        "proved links are shown": [True, False],
    }


def test_a_missing_document_is_bad_input(tmp_path, capsys):
    assert main(["referee", str(tmp_path / "none.tex")]) == 2
    assert "none.tex does not exist" in capsys.readouterr().err


def test_a_document_with_nothing_to_check_is_not_passed_in_silence(tmp_path, capsys):
    assert main(["referee", str(write(tmp_path, "Only words, and $x$."))]) == 0
    assert "warning: no display was found" in capsys.readouterr().err
