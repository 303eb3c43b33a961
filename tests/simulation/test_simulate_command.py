import json

import pytest
import tqdm

from symgeo.cli import main

SMALL = ["simulate", "--dim", "4", "--samples", "5", "--epsilon", "1/2", "--trials", "60"]


def record(capsys, *arguments):
    assert main([*SMALL, "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def test_an_infinite_expectation_is_null_in_json_and_named_in_text(capsys):
    result = record(capsys)
    assert result["infinite_from_rank"] == 4
    for name in "ge", "ge_stderr", "data_bias", "variance":
        assert [value is None for value in result[name]] == [False] * 4 + [True]
    assert result["ge"][result["best_rank"]] == min(result["ge"][:4])
    assert main(SMALL) == 0
    text = capsys.readouterr().out
    assert "The expected error is infinite from rank 4" in text
    assert text.splitlines()[5].split() == ["4", "infinite", "infinite", "0", "infinite", "infinite", "6.80472"]


def test_one_trial_has_no_standard_error(capsys):
    assert record(capsys, "--trials", "1")["ge_stderr"][1:] == [None] * 4


def test_a_spectrum_file_as_windows_saves_it_equals_the_same_spikes(capsys, tmp_path):
    path = tmp_path / "truth.txt"
    path.write_bytes(b"\xef\xbb\xbf1\r\n 9.0 \r\n\r\n1e0\r\n1\r\n")
    result = record(capsys, "--spectrum", str(path))
    assert result == record(capsys, "--spikes", "9")
    assert result["spikes"][0]["predicted_outlier"] == pytest.approx(9.9)


@pytest.mark.parametrize(
    ("name", "start", "extra"),
    [("a.png", b"\x89PNG", []), ("b.PDF", b"%PDF", ["--spikes", "5"]), ("c.svg", b"<?xml", ["--epsilon", "1"])],
)
def test_plots(capsys, tmp_path, name, start, extra):
    record(capsys, "--plot", str(tmp_path / name), *extra)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--epsilon", "0"], "epsilon must be a positive"),
        (["--epsilon", "nan"], "epsilon must be a positive"),
        (["--epsilon", "0,5"], "--epsilon: expected one number"),
        (["--epsilon", "1/0"], "--epsilon: expected one number"),
        (["--epsilon", "1e-300"], "from 1e-50"),
        (["--dim", "0"], "dim must be from 1"),
        (["--dim", "10000000"], "dim must be from 1 to 1,000,000"),
        (["--trials", "-3"], "trials must be from 1"),
        (["--jobs", "0"], "jobs must be from 1"),
        (["--seed", "-1"], "seed must be from 0"),
        (["--spikes", "0.5"], "above 1"),
        (["--spikes", "2,3,4,5"], "at most 3 spikes"),
        (["--spikes", "1e20"], "within a factor"),
        (["--spikes", "2", "--dim", "5000"], "at most 4,000"),
        (["--spikes", "2", "--spectrum", "short.txt"], "not both"),
        (["--spectrum", "short.txt"], "has 2 values, but dim is 4"),
        (["--spectrum", "commas.txt"], "commas.txt, line 2"),
        (["--spectrum", "wide.txt"], "UTF-8"),
        (["--spectrum", "absent.txt"], "does not exist"),
        (["--plot", "absent/a.png"], "no folder"),
        (["--plot", "a.bmp"], ".pdf, .png or .svg"),
        (["--scheduler", "tcp://127.0.0.1:port"], "tcp://HOST:PORT"),
    ],
)
def test_bad_input_gets_one_line(capsys, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.txt").write_text("2\n1\n")
    (tmp_path / "commas.txt").write_text("2\n1,5\n1\n")
    (tmp_path / "wide.txt").write_text("2\n1\n1\n1\n", encoding="utf-16")
    assert main([*SMALL, *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize("command", [SMALL, ["table", "--alpha", "0.5"]])
def test_no_progress_bar_is_drawn_into_a_file(capsys, monkeypatch, command):
    patient = tqdm.tqdm
    monkeypatch.setattr(tqdm, "tqdm", lambda **options: patient(**options | {"delay": 0}))
    assert main(command) == 0
    assert capsys.readouterr().err == ""
