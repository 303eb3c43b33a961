import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from symgeo import check
from symgeo.cli import main

CLAIMS = """
[[claim]]
id = "square"
statement = "x^2 >= 0"

[[claim]]
id = "slip"
statement = "x^2 > 0"
source = "a draft"
"""
DERIVATION = """
from symgeo import Step, derive
print("loading")
good = derive("good", "(x + 1)^2", [Step("==", "x^2 + 2*x + 1"), Step(">", "x^2 + 2*x")])
bad = derive("bad", "(x + 1)^2 + 1", [Step("==", "x^2 + 2"), Step(">", "0")])
"""


@pytest.fixture
def symgeo(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("claims.toml").write_text(CLAIMS)
    Path("steps.py").write_text(DERIVATION)
    return lambda *arguments: (main(list(arguments)), *capfd.readouterr())


@pytest.mark.parametrize(
    ("arguments", "status", "outcome"),
    [
        (["-x^2 <= 0"], 0, "proved"),
        (["--where", "-1 < h < 1", "-h < 1"], 0, "proved"),
        (["-h<1", "--where=-1<h<1", "--expect", "proved"], 0, "proved"),
        (["--", "--x == x"], 0, "proved"),
        ([r"\frac{1}{x} > 0", "--where", r"x \geq 1", "--latex"], 0, "proved"),
        (["α² ≥ −1"], 0, "proved"),
        (["n*m > 1/2", "--where", "n > 0, m > 0"], 1, "refuted"),
        (["n > 1/2", "--where", "n > 0, m > 0", "--integer", "n,m"], 0, "proved"),
        (["x/x == 1", "--expect", "refuted"], 0, "refuted"),
    ],
)
def test_check(symgeo, arguments, status, outcome):
    found, output, _ = symgeo("check", *arguments)
    assert (found, output.split()[0]) == (status, outcome)


def test_check_prints_a_witness_that_refutes(symgeo):
    record = json.loads(symgeo("check", "x^2 >= x", "--json")[1])
    assert 0 < Fraction(record["witness"]["x"]) < 1
    assert record.keys() >= {"id", "statement", "source", "verdict", "expect", "ok", "assumes", "reason", "seconds"}


def test_check_shows_the_formula_as_it_was_read(symgeo):
    lines = symgeo("check", "n² ≥ n", "--where", "0 < n", "--integer", "n")[1].splitlines()
    assert lines[-2:] == ["  statement: n**2 >= n", "  where: n in Integers, 0 < n"]


def test_a_probable_slip_is_pointed_out_unless_the_claim_is_proved():
    refuted, proved = check("e^x >= 1 + x"), check("e^2 >= 0")
    assert (refuted.outcome, proved.outcome) == ("refuted", "proved")
    assert refuted.reason.endswith(refuted.claim.hints_for_reader[0])
    assert ";" not in proved.reason


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_output_to_a_full_device_is_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "symgeo", "check", "1 > 0"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (2, "symgeo: error: No space left on device\n")


def test_a_report_is_the_same_when_replayed_and_leaves_a_foreign_pdf(symgeo):
    def report(*flags):
        assert symgeo("report", "claims.toml", "steps.py", "--no-pdf", "--jobs", "1", *flags)[0] == 1
        return {path: path.read_bytes() for path in Path("reports").rglob("*.*")}

    Path("steps.py").write_text(DERIVATION.partition("bad =")[0])
    first = report()
    Path("reports/report.pdf").write_bytes(b"mine")
    assert report("--replay") == first | {Path("reports/report.pdf"): b"mine"}


def test_the_audit_keeps_the_certificates_of_mutants(symgeo):
    def replayed():
        (record,) = json.loads(symgeo("audit", "claims.toml", "--only", "square", "--json")[1])["claims"]
        return {each["replayed"] for each in [record, *record["mutants"]]}

    assert (replayed(), replayed()) == ({False}, {True})


@pytest.mark.parametrize("command", [["check", "x^2 >= 0"], ["verify", "claims.toml", "--only", "square"]])
def test_explain_adds_the_same_lines_to_text_and_to_json(symgeo, command):
    data = json.loads(symgeo(*command, "--explain", "--json")[1])
    lines = data.get("claims", [data])[0]["explanation"]
    plain, explained = symgeo(*command)[1], symgeo(*command, "--explain")[1]
    assert all(line in explained for line in lines)
    assert explained.count("\n") - plain.count("\n") == len(lines) > 0


def test_verify_explains_what_fails(symgeo):
    status, output, _ = symgeo("verify", "claims.toml")
    assert status == 1
    assert "witness: x = 0" in output
    assert output.endswith("2 claims: 1 proved, 1 refuted; 1 not as expected\n")
    assert symgeo("verify", "claims.toml", "steps.py", "--only", "square", "--only", "good")[0] == 0


def test_steps_are_nested_in_json_and_a_failing_one_is_shown(symgeo):
    good, bad = json.loads(symgeo("verify", "steps.py", "--json")[1])["claims"]
    assert [(step["id"], step["verdict"]) for step in good["steps"]] == [("good.1", "proved"), ("good.2", "proved")]
    assert not bad["ok"]
    assert "step bad.1 is refuted" in symgeo("verify", "steps.py")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "x >* 1"], "column 4"),
        (["check", "__import__('os') > 0"], "unknown function"),
        (["check", "x > 0", "--where", "x > 1, x < 0"], "empty"),
        (["check", r"x^2 \geq 0"], "add --latex"),
        (["check", "α == alpha"], "print alike"),
        (["check", "x > 0", "--wher=x>1"], "--wher"),
        (["check", "x > 0", "--timeout", "-1"], "timeout"),
        (["verify", "missing.toml"], "missing.toml: no such file"),
        (["verify", "claims.toml", "--only", "square", "--only", "nothing"], "no claim has the id 'nothing'"),
        (["verify", "claims.toml", "--fresh", "--replay"], "exclude each other"),
        (["verify", "claims.toml", "--store", "steps.py"], "not a folder"),
        (["audit", "claims.toml", "--timeout", "0"], "timeout"),
        (["report", "claims.toml", "--out", "claims.toml"], "not a folder"),
    ],
)
def test_bad_input_is_one_line_and_status_2(symgeo, arguments, message):
    status, output, error = symgeo(*arguments)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error


def test_audit(symgeo):
    status, output, _ = symgeo("audit", "claims.toml", "--only", "square", "--json", "--timeout", "20")
    assert status == 0
    assert json.loads(output)["totals"] == {"killed": 3, "still true": 0, "still false": 0, "unexplained": 0}
    assert symgeo("audit", "claims.toml", "--only", "slip")[0] == 1


def test_pytest_makes_a_test_of_each_claim(symgeo):
    Path("steps.py").rename("claims_steps.py")
    Path("claims_export.py").write_text("raise SystemExit('not ours')")
    Path("config").mkdir()
    Path("config/claims.toml").write_text('[[claim]]\nid = "sub"\nissuer = "a login service"')
    Path("field-claims.toml").write_text("not collected")
    Path("broken_claims.toml").write_text(CLAIMS.replace("x^2 >=", "x^^2 >="))
    command = [sys.executable, "-m", "pytest", "-rA", "--continue-on-collection-errors", "-p", "no:cacheprovider"]
    output = subprocess.run(command, capture_output=True, text=True, timeout=200).stdout
    assert "2 failed, 2 passed, 1 error" in output
    assert "PASSED claims_steps.py::good" in output
    assert "FAILED claims.toml::slip - Failed: refuted at x = 0" in output
    assert len(list(Path(".symgeo").iterdir())) == 7
    assert "claim 'square': expected a number, a name or '(' but found '^' at column 3" in output


def test_the_plugin_and_the_commands_import_nothing_heavy():
    modules = "symgeo.pytest_plugin, symgeo.cli.check, symgeo.cli.verify, symgeo.cli.report, symgeo.cli.audit"
    code = f"import sys, {modules}; sys.exit(any(name in sys.modules for name in ('sympy', 'numpy', 'flint')))"
    assert subprocess.run([sys.executable, "-c", code], timeout=100).returncode == 0
