"""A data file as a matrix, with an account of all that was left out."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats
from symgeo.estimators.tables.cells import decimal_mark, numbers
from symgeo.estimators.tables.columns import (
    Column,
    bad_cell,
    find_columns,
    holds_measurements,
    why_a_label,
    why_not_numbers,
)
from symgeo.estimators.tables.grid import Grid, read_text, read_workbook
from symgeo.estimators.tables.layout import counts_columns, find_layout, may_be_names, refuse_summary_rows

_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".npz", ".parquet", ".json", ".mat", ".pkl", ".gz", ".zip"}
_MOST_MEGABYTES = 300  # cells are held as Python objects, which take several times the room


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user has settled. Rows and columns count from 1."""

    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    drop_rows: tuple[range, ...] = ()
    drop_columns: tuple[str, ...] = ()
    keep_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    values: np.ndarray
    """One row for each sample."""
    columns: list[str]
    """Names, or positions where the file gives no name."""
    notes: list[str]
    """Each row and column that was left out, and each guess."""


def read_table(path: Path, options: Options) -> Table:
    suffix = path.suffix.lower()
    try:
        if suffix in _OTHER_FORMATS:
            raise InputError(f"{suffix} files are not read: save the table as CSV, TSV, xlsx or npy")
        if not path.stat().st_size and path.is_file():
            raise InputError("the file is empty")
        if suffix == ".npy":
            return _from_array(path, options)
        if path.stat().st_size > _MOST_MEGABYTES * 10**6:
            raise InputError(f"the file is over {_MOST_MEGABYTES} MB: save the table as npy, which has no limit")
        if suffix in (".xlsx", ".xlsm"):
            return _from_grid(read_workbook(path, sheet=options.sheet), options)
        return _from_grid(read_text(path, encoding=options.encoding, delimiter=options.delimiter), options)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _from_array(path: Path, options: Options) -> Table:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except (ValueError, MemoryError) as error:
        raise InputError(f"not an npy file of plain numbers ({error})") from None
    if array.dtype.kind not in "biuf" or array.ndim != 2 or not array.size:
        raise InputError(f"expected real numbers, samples by features, not {array.dtype} of shape {array.shape}")
    rows, notes = _without_dropped(list(range(1, len(array) + 1)), options)
    columns = [Column(position, "", ()) for position in range(1, array.shape[1] + 1)]
    dropped = find_columns(columns, options.drop_columns)
    notes += [f"left out column {position}: as asked" for position in sorted(dropped)]
    kept = [column.position for column in columns if column.position not in dropped]
    if not rows or not kept:
        raise InputError("no data are left")
    values = array[np.ix_(np.subtract(rows, 1), np.subtract(kept, 1))]
    if values.dtype.kind != "f" or values.dtype.itemsize > 4:
        values = values.astype(np.float64, copy=False)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise InputError(f"row {rows[row]}, column {kept[column]} (counting from 1) is {values[row, column]}")
    return Table(values, list(map(str, kept)), notes)


def _without_dropped(rows: list[int], options: Options) -> tuple[list[int], list[str]]:
    notes = []
    for span in options.drop_rows:
        label = f"row {span[0]}" if span[0] == span[-1] else f"rows {span[0]}-{span[-1]}"
        if not any(row in span for row in rows):
            raise InputError(f"there is nothing to drop in {label}")
        notes.append(f"left out {label}: as asked")
    return [row for row in rows if not any(row in span for span in options.drop_rows)], notes


def _from_grid(grid: Grid, options: Options) -> Table:
    remaining, notes = _without_dropped(list(grid.rows), options)
    layout = find_layout(replace(grid, rows={row: grid.rows[row] for row in remaining}), header=options.header)
    notes = grid.notes + notes + layout.notes
    rows = list(layout.rows)
    if not rows:
        raise InputError("there are no rows of data below the header")
    columns = [
        Column(at + 1, layout.header[at] if layout.header else "", cells)
        for at, cells in enumerate(zip(*layout.rows.values(), strict=True))
    ]
    dropped, kept = find_columns(columns, options.drop_columns), find_columns(columns, options.keep_columns)
    if dropped & kept:
        raise InputError(f"column {columns[min(dropped & kept) - 1]} is both dropped and kept")
    # Spreadsheets pad a table with columns that have neither a name nor a value.
    columns = [column for column in columns if column.name or any(cell != "" for cell in column.cells)]

    reasons = dict.fromkeys(dropped, "as asked")
    labels = {}
    for column in columns:
        if column.position not in reasons and column.position not in kept and not holds_measurements(column):
            reasons[column.position] = why_not_numbers(column)
            labels[str(column)] = column.cells
    candidates = [column for column in columns if column.position not in reasons]

    decimal = options.decimal
    if decimal is None:
        decimal, doubt = decimal_mark(((str(column), column.cells) for column in candidates), rows, grid.delimiter)
        notes += [doubt] if doubt else []
    parsed = {column.position: numbers(column.cells, decimal) for column in candidates}
    for column in candidates:
        if column.position not in kept and (
            reason := why_a_label(column, parsed[column.position], first=column is columns[0])
        ):
            reasons[column.position] = f"{reason} (--keep-column keeps it)"
    measured = [column for column in candidates if column.position not in reasons]
    if not measured:
        raise InputError("no column of measurements is left (see --keep-column)")
    values = np.column_stack([parsed[column.position] for column in measured])

    header_unsure = layout.header is None and options.header is None
    if header_unsure and counts_columns(values):
        table = _from_grid(grid, replace(options, header=True))
        note = f"took row {rows[0]}, which counts the columns, as the header (--no-header keeps it as data)"
        return replace(table, notes=[note, *table.notes])
    _refuse_bad_cells(measured, values, rows, decimal, header_unsure=header_unsure)
    if header_unsure and may_be_names(values):
        raise InputError(f"row {rows[0]} is unlike the rest and could be names or data: pass --header or --no-header")
    refuse_summary_rows(rows, values, labels)
    notes += [
        f"left out column {column}: {reasons[column.position]}" for column in columns if column.position in reasons
    ]
    if header_unsure:
        notes.append(f"found no header, so row {rows[0]} is data (--header takes it as names)")
    return Table(values, [column.name or str(column.position) for column in measured], notes)


def _refuse_bad_cells(
    columns: list[Column], values: Floats, rows: list[int], decimal: str, *, header_unsure: bool
) -> None:
    spoiled = np.flatnonzero(np.isnan(values).any(axis=0))
    if not len(spoiled):
        return
    found = [(*bad_cell(columns[at], values[:, at], rows, decimal), columns[at]) for at in spoiled]
    row, problem, column = min(found, key=lambda entry: entry[0])
    remedy = f"correct it, or pass --drop-rows {row} or --drop-column {column}"
    if header_unsure and row == rows[0]:
        remedy += ", or --header if the row holds names"
    raise InputError(f"{problem}: {remedy}")
