import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from symgeo import InputError
from symgeo.estimators.tables.cells import number, numbers
from symgeo.estimators.tables.reader import Options, read_table

VALUES = (np.random.default_rng(0).standard_normal((12, 3)) * [1, 10, 3000]).round(2)
BODY = [",".join(map(str, row)) for row in VALUES]
CLEAN = "\n".join(["a,b,c", *BODY]) + "\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def with_column(name, cells):
    return "\n".join(f"{cell},{line}" for cell, line in zip([name, *cells], CLEAN.splitlines(), strict=True))


def with_row(line, at=3):
    lines = CLEAN.splitlines()
    return "\n".join([*lines[: at - 1], line, *lines[at - 1 :]])


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, Options(**options))

    return read


SAME = {
    "clean": (CLEAN, None),
    "BOM and CRLF": ("\ufeff" + CLEAN.replace("\n", "\r\n"), None),
    "CR": (CLEAN.replace("\n", "\r"), None),
    "tabs": (CLEAN.replace(",", "\t"), None),
    "spaces": ("# " + CLEAN.replace(",", "   "), None),
    "decimal commas": (GERMAN, None),
    "quoted decimal commas": ("\n".join('"' + row.replace(";", '","') + '"' for row in GERMAN.splitlines()), None),
    "sep line": ("sep=;\n" + GERMAN, None),
    "fence": (f"```csv\n{CLEAN}```\n", None),
    "blank rows": (CLEAN.replace("\n", "\n\n,,\n  \n"), None),
    "trailing separator": (CLEAN.replace("\n", ",\n"), None),
    "typographic minus": (CLEAN.replace("-", "−"), None),
    "no header": ("\n".join(BODY), "found no header"),
    "BOM and no header": ("\ufeff" + "\n".join(BODY), "found no header"),
    "title": ("Run 7, in 2024\n\n" + CLEAN, "left out row 1"),
    "title and no header": ("Results\n" + "\n".join(BODY), "left out row 1"),
    "metadata": ("Samples,12\nBy,lab\n" + CLEAN, "left out row 2"),
    "units": (with_row("kg,m,m", at=2), "left out row 2"),
    "unnamed columns": (pd.DataFrame(VALUES).to_csv(index=False), "took row 1"),
    "unnamed columns and index": (pd.DataFrame(VALUES).to_csv(), "an index"),
    "index": (with_column("", range(12)), "an index"),
    "time": (with_column("t", np.arange(12) / 10), "an index"),
    "text label": (with_column("site", [f'"x; {i}, y"' for i in range(12)]), "text, such as"),
    "underscored label": (with_column("well", [f"1_{i * i}" for i in range(12)]), "text, such as"),
    "date": (with_column("day", [f"2024-01-{i + 10}" for i in range(12)]), "text, such as"),
    "numeric label": (with_column("Class", [0, 1, 1] * 4), "a label"),
    "identifier": (with_column("patient_id", [i * 7 % 13 for i in range(12)]), "a label"),
    "R row names": (with_column("", range(1, 13))[1:], "row names"),
    "empty column": (with_column("gone", ["NA"] * 12), "no values"),
}


@pytest.mark.parametrize("name", SAME)
def test_saved_forms_give_the_clean_values_and_say_what_was_left_out(read, name):
    text, note = SAME[name]
    table = read(text)
    assert_array_equal(table.values, VALUES)
    assert any(note in line for line in table.notes) if note else not table.notes


ROW_3 = {"drop_rows": (range(3, 4),)}
SETTLED = {
    "empty cell": (with_row("1,,2"), "row 3, column 'b' is empty", ROW_3),
    "word": (with_row("1,2,n/a"), "row 3, column 'c' is 'n/a'", ROW_3),
    "infinity": (with_row("inf,1,2"), "row 3, column 'a' is 'inf'", ROW_3),
    "overflow": (with_row("1e999,1,2"), "row 3, column 'a' is '1e999'", ROW_3),
    "short row": (with_row("1,2"), "row 3, column 'c' is empty", ROW_3),
    "long row": (with_row("1,2,3,4"), "row 3, column 4 is '4'", ROW_3),
    "second header": (with_row("a,b,c"), "row 3, column 'a' is 'a'", ROW_3),
    "mixed marks": (with_row('"1,5",2,3'), "row 3, column 'a' is '1,5'", ROW_3),
    "first row missing": (with_row("NA,NA,NA", at=2), "row 2, column 'a'", {"drop_rows": (range(2, 3),)}),
    "first row mostly empty": (with_row("1.5,,", at=2), "row 2, column 'b'", {"drop_rows": (range(2, 3),)}),
    "no header, first row dirty": ("\n".join(["x,2.5,3", *BODY]), "row 1, column 1.*--header", {"header": True}),
    "years": ("\n".join(["2019,2020,2021", *BODY]), "--header or --no-header", {"header": True}),
    "total": (CLEAN + ",".join(map(str, VALUES.sum(axis=0))), "row 14 is the sum", {"drop_rows": (range(14, 15),)}),
    "mean": (with_column("", "abcdefghijkl") + "\nMean,1,2,3", "row 14 is labelled", {"drop_rows": (range(14, 15),)}),
    "mixed units": (with_column("p", ["5%", 0.05] * 6), "row 2, column 'p' is '5%'", {"drop_columns": ("p",)}),
    "mostly missing": (with_column("p", ["NA"] * 8 + [1] * 4), "row 2, column 'p'", {"drop_columns": ("1",)}),
    "gapped index": (with_column("n", np.arange(12) ** 2), "--drop-column 'n'", {"drop_columns": ("n",)}),
    "cp1252": (CLEAN.replace("a", "ä").encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
    "UTF-16": (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
    "other delimiter": (CLEAN.replace(",", ":"), "--delimiter", {"delimiter": ":"}),
}


@pytest.mark.parametrize("name", SETTLED)
def test_a_message_names_the_cause_and_a_flag_settles_it(read, name):
    text, message, options = SETTLED[name]
    with pytest.raises(InputError, match=message):
        read(text)
    assert_array_equal(read(text, **options).values, VALUES)


@pytest.mark.parametrize("delimiter", ";\t")
@pytest.mark.parametrize(("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)])
def test_an_ambiguous_mark_is_not_guessed(read, cell, point, comma, delimiter):
    text = f"a;b\n{cell};7\n9;8\n".replace(";", delimiter)
    with pytest.raises(InputError, match=r"row 2, column 'a'.*--decimal"):
        read(text)
    assert (read(text, decimal=".").values[0, 0], read(text, decimal=",").values[0, 0]) == (point, comma)


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u00a0234,5", ",", 1234.5),
        ("(2.5)", ".", -2.5),
        ("2.5-", ".", -2.5),
        ("１２", ".", 12),
        ("1,5E-3", ",", 0.0015),
        *((cell, ".", np.nan) for cell in ("1_000", "10²", "12,34", "0,123", "(-1)", "1.2.3", "½", "e", "")),
    ],
)
def test_notations(cell, decimal, value):
    assert_array_equal([number(cell, decimal), *numbers([cell], decimal)], [value, value])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no table"),
        ("x\n1,5\n2,7\n3,1\n", "row 1 has 1 name"),
        (with_row('1,"2,3'), "row 3 has a stray"),
        (GERMAN.replace(";", ","), "row 1 has 3 name"),
    ],
)
def test_unreadable_text(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_index_can_be_kept(read):
    assert read(with_column("dose", range(12)), keep_columns=("dose",)).columns == ["dose", "a", "b", "c"]
    with pytest.raises(InputError, match="no column 'x'"):
        read(CLEAN, drop_columns=("x",))


def test_workbook(tmp_path):
    path = tmp_path / "data.XLSX"
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("data")
    for row in [["Title"], [], [None, "a", "b", "c"], *([None, *row] for row in VALUES.tolist())]:
        sheet.append(row)
    sheet["B5"] = str(VALUES[1, 0])
    book.save(path)
    assert_array_equal(read_table(path, Options()).values, VALUES)

    book.copy_worksheet(sheet)["C6"] = "=A1"  # a formula that was never calculated
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        read_table(path, Options())
    with pytest.raises(InputError, match="row 6, column 'b' is empty"):
        read_table(path, Options(sheet="data Copy"))
    path.write_text(CLEAN)
    with pytest.raises(InputError, match="not a readable xlsx"):
        read_table(path, Options())


def test_a_huge_text_file_is_refused_unread(tmp_path):
    with (tmp_path / "data.csv").open("wb") as file:
        file.truncate(301 * 10**6)
    with pytest.raises(InputError, match="over 300 MB"):
        read_table(tmp_path / "data.csv", Options())


def test_npy(tmp_path):
    path = tmp_path / "data.npy"
    np.save(path, VALUES)
    table = read_table(path, Options(drop_rows=(range(1, 3),), drop_columns=("2",)))
    assert_array_equal(table.values, VALUES[2:, [0, 2]])
    gap = VALUES.copy()
    gap[4, 1] = np.nan
    for array, message in [
        (gap, "row 5, column 2"),
        (VALUES[0], "shape"),
        (VALUES * 1j, "complex"),
        (VALUES.astype(object), "plain numbers"),
    ]:
        np.save(path, array)
        with pytest.raises(InputError, match=message):
            read_table(path, Options())
