"""Tables in the shapes of public ones, each against its clean twin."""

import bz2
import gzip
import json
import lzma
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from symgeo import InputError
from symgeo.cli import main
from symgeo.estimators.tables import grid
from symgeo.estimators.tables.reader import Options, read_table

FOLDER = Path(__file__).parent / "tables"
CLEAN = pd.read_csv(FOLDER / "clean.csv")
RANDOM = np.random.default_rng(0)


@pytest.fixture
def rank(capsys):
    def rank(name, *flags):
        status = main(["rank", str(FOLDER / name), "--json", *flags])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else err

    return rank


@pytest.fixture
def read(tmp_path):
    def read(table, **options):
        (tmp_path / "data.csv").write_text(table if isinstance(table, str) else table.to_csv(index=False))
        return read_table(tmp_path / "data.csv", Options(**options))

    return read


def assert_clean(table, note=None, frame=CLEAN):
    assert table.columns == list(frame.columns)
    assert_array_equal(table.values, frame)
    assert note is None or any(note in line for line in table.notes)


@pytest.mark.parametrize(
    ("name", "flags", "twin"),
    [
        ("r-write-table-text-last.txt", "", "clean.csv"),
        ("r-write-table-subset.txt", "", "clean.csv"),
        ("missing-code.csv", "--missing -99.99 --drop-incomplete", "missing-code-clean.csv"),
        ("scattered-na.csv", "--drop-incomplete", "missing-code-clean.csv"),
        ("date-newest-first.csv", "", "clean.csv"),
        ("year-month.csv", "", "clean.csv"),
        ("genes-by-samples.tsv", "--transpose", "genes-by-samples-clean.tsv"),
        ("percent.csv", "", "clean.csv"),
        ("clean.csv.gz", "", "clean.csv"),
        ("clean.parquet", "", "clean.csv"),
    ],
)
def test_a_file_gives_the_result_of_its_twin(rank, name, flags, twin):
    found, expected = rank(name, *flags.split()), rank(twin)
    for key in "columns", "samples", "rank", "signals":
        assert found[key] == expected[key]
    assert found["eigenvalues"] == pytest.approx(expected["eigenvalues"])
    assert bool(found["notes"]) != name.startswith("clean")


@pytest.mark.parametrize(
    ("name", "cause", "advice", "samples"),
    [
        ("missing-code.csv", "-99.99, in column 'wind'", r"pass (--missing \S+ --drop-incomplete)", 37),
        ("missing-code.csv", "-99.99, in column 'wind'", r"or (--missing \S+) if", 40),
        ("scattered-na.csv", "3 of 40 rows", r"pass (\S+)", 37),
        ("two-tables.csv", "starts a second table", r"pass (\S+ \S+)", 40),
    ],
)
def test_a_message_names_the_cause_and_its_advice_works(rank, name, cause, advice, samples):
    message = rank(name)
    assert cause in message
    result = rank(name, *shlex.split(re.search(advice, message)[1]))
    assert (result["samples"], result["columns"]) == (samples, list(CLEAN.columns))


@pytest.mark.parametrize(
    ("name", "flags", "signals", "note"),
    [
        ("three-factors.csv", ["--standardize"], 3, ""),
        ("rare-flag.csv", [], 2, "column 'rare' has the same value in all but 3"),
        ("repeated-rows.csv", [], 2, "30 row(s) repeat"),
    ],
)
def test_signals_where_the_rank_misleads(rank, name, flags, signals, note):
    result = rank(name, *flags)
    assert result["signals"] == signals < result["rank"]
    assert note in " ".join(result["notes"])


WEEKDAYS = pd.bdate_range("2023-12-11", periods=40)
SERIAL = (WEEKDAYS - pd.Timestamp("1899-12-30")).days
LABELS = {
    "shuffled days": RANDOM.permutation(WEEKDAYS.strftime("%Y%m%d")),
    "months": pd.period_range("1926-07", periods=40, freq="M").strftime("%Y%m"),
    "serial dates": SERIAL,
    "serial dates, newest first": SERIAL[::-1],
    "serial dates of a panel": np.tile(SERIAL[:20], 2),
    "Unix times": 86400 * (SERIAL - 25569),
    "decimal years": (1958 + np.arange(40) / 12).round(3),
    "years of quarters": 2001 + np.arange(40) // 4,
    "months of the year": np.arange(40) % 12 + 1,
    "filtered row numbers": np.delete(np.arange(44), [3, 9, 10, 30]),
    "row numbers with a gap": [*range(20), None, *range(21, 40)],
}


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize("kind", LABELS)
def test_dates_and_row_numbers_are_known_by_their_values(read, kind, place):
    frame = CLEAN.copy()
    frame.insert(place, "x", LABELS[kind])
    assert_clean(read(frame), "left out column 'x'")


@pytest.mark.parametrize("name", ["Date", "visit_date", "Year", "month", "rownames", "No."])
def test_dates_and_row_numbers_are_known_by_their_names(read, name):
    values = RANDOM.integers(1, 13, 40) if name == "month" else RANDOM.permutation(900)[:40] + 1000
    assert_clean(read(CLEAN.assign(**{name: values})), f"left out column {name!r}")
    assert name in read(CLEAN.assign(**{name: values}), keep_columns=(name,)).columns


MEASUREMENTS = {
    "income": np.sort(RANDOM.integers(20_000, 70_000, 40)),
    "price": RANDOM.integers(180_000, 210_000, 40),
    "years": RANDOM.integers(1, 30, 40),
    "time": RANDOM.exponential(size=40).round(2),
    "weight": RANDOM.integers(1800, 2100, 40),
    "score": [99, 99, *RANDOM.integers(60, 99, 38)],
    "answer": RANDOM.integers(-1, 2, 40),
    "rating": RANDOM.integers(1, 10, 40),
}


def test_measurements_that_resemble_dates_or_codes_are_kept(read):
    frame = CLEAN.assign(**MEASUREMENTS)
    assert_clean(read(frame), frame=frame)
    assert not read(frame.drop(columns="income")).notes


def test_what_may_be_dates_gets_a_note(read):
    assert "could hold a spreadsheet's serial dates" in read(CLEAN.assign(x=RANDOM.permutation(SERIAL))).notes[0]


def test_row_names_and_their_lookalikes(read):
    shuffled = CLEAN.set_axis(RANDOM.permutation(500)[:40])
    assert_clean(read(shuffled.to_csv()), "an index")
    assert_clean(read(shuffled.assign(kind="a").to_csv(sep="\t", index_label=False)), "row names")
    header, *lines = CLEAN.to_csv(index=False).splitlines()
    for ending in ",", ",checked":
        assert_clean(read("\n".join([header, *(line + ending for line in lines)])))
    with pytest.raises(InputError, match=r"6 name.*5 cells"):
        read(CLEAN.to_csv(sep=" ", index=False).replace("wind", "wind speed"))


@pytest.mark.parametrize(("code", "rows"), [(-999, [4]), (9999, [4, 7]), (99.9, [4, 7]), (1e30, [4]), (-200, [4, 7])])
def test_codes_are_found_without_a_title_that_names_them(read, code, rows):
    frame = CLEAN.copy()
    frame.iloc[rows, 1:3] = code
    with pytest.raises(InputError, match=re.escape(f"--missing {code:g}")):
        read(frame)
    with pytest.raises(InputError, match=f"{len(rows)} of 40 rows"):
        read(frame, missing=(str(code),))
    assert_clean(read(frame, missing=(str(code),), drop_incomplete=True), "for missing", CLEAN.drop(index=rows))


def test_a_code_that_may_be_real_gets_a_note(read):
    assert "--missing 9" in read(CLEAN.assign(answer=[9, 9, *RANDOM.integers(1, 6, 38)])).notes[0]


def test_codes_in_words_in_decimal_commas_and_in_arrays(read, tmp_path):
    frame, complete = CLEAN.astype(object), CLEAN.drop(index=[0, 5])
    frame.iloc[0, 1], frame.iloc[5, 2] = "ND", -99.99
    german = frame.to_csv(index=False, sep=";").replace(".", ",")
    for code in "-99.99", "-99,99":
        assert_clean(read(german, missing=("ND", code), drop_incomplete=True), frame=complete)
    with pytest.raises(InputError, match="'ND', not a finite number"):
        read(german, drop_incomplete=True)

    np.save(tmp_path / "data.npy", frame.replace("ND", np.nan).to_numpy(np.float32).T)
    with pytest.raises(InputError, match=r"--missing -99\.99 "):
        read_table(tmp_path / "data.npy", Options())
    options = Options(missing=("-99.99",), drop_incomplete=True, transpose=True)
    assert_array_equal(read_table(tmp_path / "data.npy", options).values, complete.to_numpy(np.float32))


def test_dropping_incomplete_rows_never_joins_two_tables_or_empties_one(rank, read):
    assert "second table" in rank("two-tables.csv", "--drop-incomplete")
    with pytest.raises(InputError, match=r"40 of 40 rows.*--drop-column 'a'"):
        read(CLEAN.assign(a=[1.5, None] * 20, b=[None, 2.5] * 20), drop_incomplete=True)


def test_a_footer_is_left_out(read):
    assert_clean(read(CLEAN.to_csv(index=False) + "\nSource: the station\n"), "below the data")


@pytest.mark.parametrize("form", ["${}", "{} €", "{} kg", "{} %"])
def test_a_unit_in_every_cell_is_taken_off(read, form):
    assert_clean(read(CLEAN.map(form.format).to_csv(index=False, sep=";")), "without their unit")


def test_compressed_files(tmp_path, monkeypatch):
    data = (FOLDER / "clean.csv").read_bytes()
    (tmp_path / "a.csv.bz2").write_bytes(bz2.compress(data))
    (tmp_path / "a.csv.xz").write_bytes(lzma.compress(data))
    with zipfile.ZipFile(tmp_path / "a.ZIP", "w") as archive:
        archive.writestr("folder/a.csv", data)
    for path in tmp_path.iterdir():
        assert_clean(read_table(path, Options()))
    for name in "b.gz", "b.zip", "b.xz", "b.bz2", "b.parquet":
        (tmp_path / name).write_bytes(gzip.compress(data)[:-20])
        with pytest.raises(InputError, match=r"not a readable|cannot read"):
            read_table(tmp_path / name, Options())
    monkeypatch.setattr(grid, "MOST_MEGABYTES", 1)
    (tmp_path / "c.gz").write_bytes(gzip.compress(data * 1000))
    with pytest.raises(InputError, match="over 1 MB"):
        read_table(tmp_path / "c.gz", Options())


def test_a_frame_with_dates_text_and_gaps(tmp_path):
    frame = CLEAN.astype("Float64").assign(site="a", when=WEEKDAYS).set_axis(WEEKDAYS)
    frame.iloc[2, 0] = None
    frame.to_parquet(tmp_path / "data.parquet")
    with pytest.raises(InputError, match="row 3, column 'ozone' is empty"):
        read_table(tmp_path / "data.parquet", Options())
    assert_clean(read_table(tmp_path / "data.parquet", Options(drop_incomplete=True)), "'when'", CLEAN.drop(index=2))
