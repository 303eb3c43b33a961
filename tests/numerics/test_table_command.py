import csv
import json
import shutil
import subprocess
import sys

import pytest

from symgeo.cli import main


def table(capsys, *arguments):
    assert main(["table", *arguments]) == 0
    return capsys.readouterr().out


def test_the_formats_hold_the_same_values(capsys):
    arguments = ["--alpha", "1e-12, 2/3,0.1:0.35:0.1,1/3:2/3:1/3", "--digits", "20", "--format"]
    rows = json.loads(table(capsys, *arguments, "json"))
    assert [row["alpha"] for row in rows] == ["1e-12", "2/3", "0.1", "0.2", "0.3", "1/3", "2/3"]
    assert rows[1]["epsilon_star"] == "0.62998209868625749261"
    assert list(csv.DictReader(table(capsys, *arguments, "csv").splitlines())) == rows
    heading, *lines = (line.split() for line in table(capsys, *arguments, "text").splitlines())
    assert [dict(zip(heading, line, strict=True)) for line in lines] == rows
    latex = table(capsys, *arguments, "latex").replace(" ", "")
    assert all(value in latex for value in rows[1].values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--alpha", "0.5,1"], "item 2 of the alpha list, '1': alpha must lie strictly between 0 and 1"),
        (["--alpha", "0:0.5:0.1"], "between 0 and 1, not 0"),
        (["--alpha", "0.1:0.9"], "START:STOP:STEP"),
        (["--alpha", "0.1:0.9:0"], "step must be positive"),
        (["--alpha", "0.9:0.1:0.1"], "stops before it starts"),
        (["--alpha", "0.5,,0.6"], "item 2"),
        (["--alpha", "1/0"], "denominator is zero"),
        (["--alpha", "nan"], "a decimal or a fraction"),
        (["--alpha", "1e-999999999999"], "at most 1e300"),
        (["--alpha", "0." + "3" * 5000], "at most 1e300"),
        (["--alpha", "0.1:0.9:1e-100"], "at most 100,000 rows"),
        (["--alpha", "0.5", "--digits", "0"], "from 1 to 100,000"),
        (["--alpha", "0.5", "--digits", "5000", "--engine", "mpmath"], "from 1 to 3,000"),
        (["--alpha", "0.001:0.999:0.001", "--digits", "50000"], "rows times digits"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert main(["table", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert len(err) < 200


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_latex_fragments_stay_inside_the_page(capsys, tmp_path, size):
    awkward = f"1e-12,2/3,0.999999999999,{10**80}/{3 * 10**80 + 1}"
    requests = [("0.01:0.99:0.01", digits) for digits in (3, 7, 8, 9, 15, 16, 17)] + [
        ("1e-12,0.9999", 3),
        (awkward, 50),
        ("2/3", 3000),
    ]
    fragments = [table(capsys, "--alpha", a, "--digits", str(digits), "--format", "latex") for a, digits in requests]
    (tmp_path / "tables.tex").write_text("".join(fragments))
    (tmp_path / "main.tex").write_text(
        rf"\documentclass[{size}]{{article}}\begin{{document}}\input{{tables}}\end{{document}}"
    )
    log = subprocess.run(
        ["pdflatex", "-halt-on-error", "main"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "Overfull" not in log.stdout


def test_the_commands_load_no_heavy_library_until_they_run():
    code = "import sys, symgeo.cli.table, symgeo.cli.simulate; print({'sympy', 'numpy', 'flint'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
