"""A text file or a workbook as rows of cells."""

import csv
import io
import re
import warnings
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from symgeo.errors import InputError
from symgeo.estimators.extra import needs_data_extra
from symgeo.estimators.tables.cells import Cell, is_number

# Commas and spaces come last, because they also occur inside numbers.
_DELIMITERS = "\t;|, "
_SAMPLE_LINES = 200


@dataclass
class Grid:
    """The rows that are not blank, by the number that an editor or a spreadsheet shows beside them."""

    rows: dict[int, list[Cell]]
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)


def read_text(path: Path, *, encoding: str, delimiter: str | None) -> Grid:
    try:
        text = path.read_text(encoding=encoding)
    except UnicodeError:
        raise InputError(
            f"not {encoding.removesuffix('-sig')} text: save it as CSV UTF-8, "
            "or pass --encoding (such as cp1252 or utf-16)"
        ) from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    if "\0" in text:
        raise InputError("not a text file, or one in UTF-16: save it as CSV UTF-8, or pass --encoding")
    # Excel's hint and the fences of a pasted block hold no data. They become blank lines, so rows keep their numbers.
    if hint := re.match(r"sep=(.)\n", text):
        delimiter, text = delimiter or hint[1], text[hint.end() - 1 :]
    lines = ["\n" if line.startswith("```") else line.removeprefix("# ") for line in io.StringIO(text)]
    delimiter = delimiter or _find_delimiter(lines)

    rows: dict[int, list[Cell]] = {}
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                rows[line] = list(stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {line} has a stray or unclosed quote, or an overlong cell ({error})") from None
    return Grid(rows, delimiter)


def _find_delimiter(lines: list[str]) -> str:
    """The first candidate that splits most lines, and into at least one number."""
    # From the end, as a long preamble may stand above the table.
    sample = list(islice((line[:2000] for line in reversed(lines) if re.search(r"\d", line)), _SAMPLE_LINES))
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line.strip(" \n")], delimiter=delimiter, skipinitialspace=True)) for line in sample]
        if 2 * sum(len(row) > 1 and any(is_number(cell.strip()) for cell in row) for row in rows) > len(rows):
            return delimiter
    return ","


def read_workbook(path: Path, *, sheet: str | None) -> Grid:
    sheets = _sheets(path)
    names = ", ".join(map(repr, sheets))
    if sheet is None:
        tables = [name for name, rows in sheets.items() if _holds_table(rows)] or list(sheets)[:1]
        if len(tables) != 1:
            raise InputError(f"the sheets {', '.join(map(repr, tables))} all hold numbers: choose one with --sheet")
        sheet = tables[0]
    elif sheet not in sheets:
        raise InputError(f"there is no sheet {sheet!r}, only {names}")
    return Grid(sheets[sheet], notes=[f"read sheet {sheet!r} of {names}"] if len(sheets) > 1 else [])


def _holds_table(rows: dict[int, list[Cell]]) -> bool:
    return sum(any(map(is_number, cells)) for cells in islice(rows.values(), _SAMPLE_LINES)) >= 3


def _sheets(path: Path) -> dict[str, dict[int, list[Cell]]]:
    with needs_data_extra("Reading a workbook"):
        import openpyxl
    sheets: dict[str, dict[int, list[Cell]]] = {}
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no values
        try:
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some writers state too small a range, which would cut the table short
                rows = ([_cell(value) for value in row] for row in sheet.iter_rows(values_only=True))
                sheets[sheet.title] = {at: row for at, row in enumerate(rows, 1) if any(cell != "" for cell in row)}
        except Exception as error:  # a damaged workbook can fail in zipfile, the XML parser or openpyxl
            raise InputError(f"not a readable xlsx workbook ({error})") from None
    return sheets


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return "" if value is None else str(value).strip()
