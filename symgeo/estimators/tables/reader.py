"""A data file as a matrix, with an account of all that was left out."""

from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats
from symgeo.estimators.tables.cells import Cell, decimal_mark, is_missing, is_number, number, numbers
from symgeo.estimators.tables.columns import Column, bad_cell, find_columns, holds_measurements, why_not_numbers
from symgeo.estimators.tables.grid import MOST_MEGABYTES, Grid, read_array, read_frame, read_text, read_workbook
from symgeo.estimators.tables.labels import are_row_keys, doubt_about, why_a_label
from symgeo.estimators.tables.layout import Layout, counts_columns, find_layout, may_be_names, refuse_summary_rows
from symgeo.estimators.tables.missing import NO_CODE, suspect_codes

_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".npz", ".json", ".mat", ".pkl", ".rds", ".tar", ".7z"}


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user has settled. Rows and columns are those of the file, and count from 1."""

    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    drop_rows: tuple[range, ...] = ()
    drop_columns: tuple[str, ...] = ()
    keep_columns: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    drop_incomplete: bool = False
    transpose: bool = False


@dataclass(frozen=True)
class Table:
    values: np.ndarray
    """One row for each sample."""
    columns: list[str]
    """Names, or positions where the file gives no name."""
    notes: list[str]
    """Each row and column that was left out, and each guess."""


@dataclass
class _Numbers:
    """The measurements as the file lays them out, with nan for a missing value."""

    values: np.ndarray
    rows: list[int]
    columns: list[Column]
    notes: list[str]
    row_names: tuple[Cell, ...] = ()
    titles: str = ""


def read_table(path: Path, options: Options) -> Table:
    try:
        return _samples(_read_numbers(path, options), options)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_numbers(path: Path, options: Options) -> _Numbers:
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{suffix} files are not read: save the table as CSV, TSV, xlsx, parquet or npy")
    if not path.stat().st_size and path.is_file():
        raise InputError("the file is empty")
    if suffix == ".npy":
        return _from_array(read_array(path), options)
    if path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise InputError(f"the file is over {MOST_MEGABYTES} MB: save the table as npy, which has no limit")
    if suffix in (".parquet", ".pq"):
        return _from_grid(read_frame(path), options)
    if suffix in (".xlsx", ".xlsm"):
        return _from_grid(read_workbook(path, sheet=options.sheet), options)
    return _from_grid(read_text(path, encoding=options.encoding, delimiter=options.delimiter), options)


def _from_array(array: np.ndarray, options: Options) -> _Numbers:
    rows, notes = _without_dropped(list(range(1, len(array) + 1)), options)
    columns = [Column(position, "", ()) for position in range(1, array.shape[1] + 1)]
    dropped = find_columns(columns, options.drop_columns)
    notes += [f"left out column {position}: as asked" for position in sorted(dropped)]
    columns = [column for column in columns if column.position not in dropped]
    if not rows or not columns:
        raise InputError("no data are left")
    values = array[np.ix_(np.subtract(rows, 1), np.subtract([column.position for column in columns], 1))]
    if values.dtype.kind != "f" or values.dtype.itemsize > 4:
        values = values.astype(np.float64, copy=False)
    values[np.isinf(values) | np.isin(values, _codes(options, ".").astype(values.dtype))] = np.nan
    return _Numbers(values, rows, columns, notes)


def _without_dropped(rows: list[int], options: Options) -> tuple[list[int], list[str]]:
    notes = []
    for span in options.drop_rows:
        label = f"row {span[0]}" if span[0] == span[-1] else f"rows {span[0]}-{span[-1]}"
        if not any(row in span for row in rows):
            raise InputError(f"there is nothing to drop in {label}")
        notes.append(f"left out {label}: as asked")
    return [row for row in rows if not any(row in span for span in options.drop_rows)], notes


def _codes(options: Options, decimal: str) -> Floats:
    """The codes that are numbers. One may be typed with a point, or as the file has it."""
    pairs = [(number(code, decimal), number(code, ".")) for code in options.missing]
    return np.array([plain if np.isnan(local) else local for local, plain in pairs])


def _from_grid(grid: Grid, options: Options) -> _Numbers:
    remaining, notes = _without_dropped(list(grid.rows), options)
    words = {code for code in options.missing if code != NO_CODE and not is_number(code)}
    cells = {row: ["NA" if cell in words else cell for cell in grid.rows[row]] for row in remaining}
    layout = find_layout(replace(grid, rows=cells), header=options.header)
    notes = grid.notes + notes + layout.notes
    rows, columns = list(layout.rows), _columns(layout)
    reasons, kept = _named_columns(columns, layout, options)
    # Spreadsheets pad a table with columns that have neither a name nor a value.
    columns = [column for column in columns if column.name or any(cell != "" for cell in column.cells)]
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
    unsettled = [column for column in candidates if column.position not in kept]
    reasons |= _numeric_labels(unsettled, parsed, columns[0], _codes(options, decimal))
    measured = [column for column in candidates if column.position not in reasons]
    if not measured:
        raise InputError("no column of measurements is left (see --keep-column)")
    values = np.column_stack([parsed[column.position] for column in measured])

    header_unsure = layout.header is None and options.header is None
    if header_unsure and counts_columns(values):
        found = _from_grid(grid, replace(options, header=True))
        note = f"took row {rows[0]}, which counts the columns, as the header (--no-header keeps it as data)"
        return replace(found, notes=[note, *found.notes])
    _refuse_unreadable_cells(measured, values, rows, decimal, header_unsure=header_unsure)
    values[np.isin(values, _codes(options, decimal))] = np.nan
    if header_unsure and may_be_names(values):
        raise InputError(f"row {rows[0]} is unlike the rest and could be names or data: pass --header or --no-header")
    refuse_summary_rows(rows, values, labels)

    left_out = [column for column in columns if column.position in reasons]
    notes += [f"left out column {column}: {reasons[column.position]}" for column in left_out]
    doubts = (doubt_about(column, parsed[column.position]) for column in unsettled if column.position not in reasons)
    notes += filter(None, doubts)
    if header_unsure:
        notes.append(f"found no header, so row {rows[0]} is data (--header takes it as names)")
    names = columns[0].cells if columns[0].position in reasons else ()
    return _Numbers(values, rows, measured, notes, names, layout.titles)


def _columns(layout: Layout) -> list[Column]:
    if not layout.rows:
        raise InputError("there are no rows of data below the header")
    by_column = zip(*layout.rows.values(), strict=True)
    return [Column(at + 1, layout.header[at] if layout.header else "", cells) for at, cells in enumerate(by_column)]


def _named_columns(columns: list[Column], layout: Layout, options: Options) -> tuple[dict[int, str], set[int]]:
    """By position: why the user or the layout leaves a column out, and which columns the user keeps."""
    dropped, kept = find_columns(columns, options.drop_columns), find_columns(columns, options.keep_columns)
    if dropped & kept:
        raise InputError(f"column {columns[min(dropped & kept) - 1]} is both dropped and kept")
    reasons = {1: "row names, as the header has no name for it"} if layout.has_row_names and 1 not in kept else {}
    return reasons | dict.fromkeys(dropped, "as asked"), kept


def _numeric_labels(columns: list[Column], parsed: dict[int, Floats], first: Column, codes: Floats) -> dict[int, str]:
    """By position: why a column of numbers holds no measurements."""
    reasons = {}
    others_named = len(columns) > 1 and all(column.name for column in columns if column is not first)
    for column in columns:
        values = parsed[column.position]
        if len(codes):
            values = np.where(np.isin(values, codes), np.nan, values)
            if np.isnan(values).all():
                reasons[column.position] = "no values"
        if column is first and not column.name and others_named and are_row_keys(values):
            reason: str | None = "an index, as it alone has no name"
        else:
            reason = why_a_label(column, values, first=column is first)
        if reason:
            reasons[column.position] = f"{reason} (--keep-column keeps it)"
    return reasons


def _refuse_unreadable_cells(
    columns: list[Column], values: Floats, rows: list[int], decimal: str, *, header_unsure: bool
) -> None:
    """Missing values are left for later, unless they suggest that a row or a column is out of place."""
    found = []
    for at in np.flatnonzero(np.isnan(values).any(axis=0)):
        column, unread = columns[at], np.isnan(values[:, at])
        if column.name or header_unsure or 4 * unread.sum() <= 3 * len(rows):
            unread[unread] = [not is_missing(column.cells[row]) for row in np.flatnonzero(unread)]
        if unread.any():
            found.append((*bad_cell(column, unread, rows, decimal), column))
    if not found:
        return
    row, problem, column = min(found, key=lambda entry: entry[0])
    remedy = f"correct it, or pass --drop-rows {row} or --drop-column {column}"
    if header_unsure and row == rows[0]:
        remedy += ", or --header if the row holds names"
    raise InputError(f"{problem}: {remedy}")


def _samples(found: _Numbers, options: Options) -> Table:
    """One complete row for each sample."""
    notes = found.notes
    if NO_CODE not in options.missing:
        notes = notes + suspect_codes(found.values, list(map(str, found.columns)), found.titles)
    if options.transpose:
        names, doubts = _row_variables(found)
        values, notes = found.values.T, notes + doubts
    else:
        values, names = found.values, [column.name or str(column.position) for column in found.columns]
    incomplete = np.isnan(values).any(axis=1)
    if not incomplete.any():
        return Table(values, names, notes)

    kind, places = ("column", found.columns) if options.transpose else ("row", found.rows)
    if not options.drop_incomplete or incomplete.all():
        raise InputError(_describe_gaps(found, f"{incomplete.sum()} of {len(values)} {kind}s", all(incomplete)))
    listed = ", ".join(str(places[at]) for at in np.flatnonzero(incomplete)[:8]) + ", ..." * int(incomplete.sum() > 8)
    note = f"left out {incomplete.sum()} of {len(values)} {kind}s for missing values: {listed}"
    return Table(values[~incomplete], names, [*notes, note])


def _row_variables(found: _Numbers) -> tuple[list[str], list[str]]:
    """The name of each row of the file as a variable, and a note on each that looks like a date or a label."""
    names, notes = [], []
    for row, label, values in zip(found.rows, found.row_names or repeat(""), found.values, strict=False):
        name = label if isinstance(label, str) else f"{label:.15g}"
        if name and (reason := why_a_label(Column(row, name, tuple(values.tolist())), values, first=False)):
            notes.append(f"read row {row}, {name!r}, as a measurement, though it looks like {reason} (see --drop-rows)")
        names.append(name or str(row))
    return names, notes


def _describe_gaps(found: _Numbers, affected: str, nothing_is_complete: bool) -> str:
    gaps = np.isnan(found.values)
    row, at = np.argwhere(gaps)[0]
    column, worst = found.columns[at], int(gaps.sum(axis=0).argmax())
    cell = column.cells[row] if column.cells else None
    shown = "missing or infinite" if cell is None else "empty" if cell == "" else repr(cell)
    remedies = [] if nothing_is_complete else ["--drop-incomplete to leave those out"]
    if nothing_is_complete or 2 * gaps[:, worst].sum() > max(gaps.sum(), 2):
        remedies.append(f"--drop-column {found.columns[worst]}, which has {gaps[:, worst].sum()} of the gaps")
    return (
        f"row {found.rows[row]}, column {column} is {shown}, and {affected} have missing values: "
        f"pass {', or '.join(remedies)}"
    )
