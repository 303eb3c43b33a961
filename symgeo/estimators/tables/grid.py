"""A text file, a workbook or a data frame as rows of cells."""

import bz2
import csv
import gzip
import io
import lzma
import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from symgeo.errors import InputError
from symgeo.estimators.extra import needs_data_extra
from symgeo.estimators.tables.cells import Cell, is_number, is_quantity

MOST_MEGABYTES = 300  # cells are held as Python objects, which take several times the room
_MOST_CELLS = 50_000_000
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

# Commas and spaces come last, because they also occur inside numbers.
_DELIMITERS = "\t;|, "
_SAMPLE_LINES = 200


@dataclass
class Grid:
    """The rows that are not blank, by the number that an editor or a spreadsheet shows beside them."""

    rows: dict[int, list[Cell]]
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    names: list[str] | None = None
    """Those of the columns, in a format that stores them apart from the rows."""
    starts_quoted: bool = False
    """Whether the last row's first cell is in quotes, as R's row names are."""


def read_text(path: Path, *, encoding: str, delimiter: str | None) -> Grid:
    try:
        with _open_bytes(path) as file:
            data = file.read(MOST_MEGABYTES * 10**6 + 1)
    except (gzip.BadGzipFile, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"not a readable {path.suffix} file ({error})") from None
    if len(data) > MOST_MEGABYTES * 10**6:
        raise InputError(f"the text is over {MOST_MEGABYTES} MB: save the table as npy, which has no limit")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding).read()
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
    return Grid(rows, delimiter, starts_quoted=bool(rows) and lines[max(rows) - 1].startswith('"'))


def _open_bytes(path: Path) -> Any:
    if path.suffix.lower() != ".zip":
        return _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise InputError(f"the archive holds {len(names)} files, not one: unpack it and name the table")
        return archive.open(names[0])


def _find_delimiter(lines: list[str]) -> str:
    """The first candidate that splits most lines, and into at least one number."""
    # From the end, as a long preamble may stand above the table.
    sample = list(islice((line[:2000] for line in reversed(lines) if re.search(r"\d", line)), _SAMPLE_LINES))
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line.strip(" \n")], delimiter=delimiter, skipinitialspace=True)) for line in sample]
        if 2 * sum(len(row) > 1 and any(map(_is_measurement, row)) for row in rows) > len(rows):
            return delimiter
    return ","


def _is_measurement(text: str) -> bool:
    return is_number(text.strip()) or is_quantity(text.strip())


def read_array(path: Path) -> np.ndarray:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except (ValueError, MemoryError) as error:
        raise InputError(f"not an npy file of plain numbers ({error})") from None
    if array.dtype.kind not in "biuf" or array.ndim != 2 or not array.size:
        raise InputError(f"expected real numbers, samples by features, not {array.dtype} of shape {array.shape}")
    return array


def read_frame(path: Path) -> Grid:
    """A parquet file. Its index, unless that only counts the rows, becomes the first column."""
    with needs_data_extra("Reading a parquet file"):
        import pyarrow.parquet
    try:
        metadata = pyarrow.parquet.read_metadata(path)
        if metadata.num_rows * metadata.num_columns > _MOST_CELLS:
            raise InputError(f"the table has over {_MOST_CELLS:,} cells: save it as npy, which has no limit")
        frame = pd.read_parquet(path)
    except pyarrow.ArrowException as error:
        raise InputError(f"not a readable parquet file ({error})") from None
    if not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None)
    rows = {at: list(map(_cell, row)) for at, row in enumerate(cells.itertuples(index=False, name=None), start=1)}
    return Grid(rows, names=list(map(str, frame.columns)))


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
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return float(value)
    return "" if value is None else str(value).strip()
