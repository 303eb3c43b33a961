"""Which rows of a grid are titles, the header and the data."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats
from symgeo.estimators.tables.cells import Cell, is_missing, is_number
from symgeo.estimators.tables.grid import Grid

_SUMMARY = re.compile(r"(grand |sub-?)?totals?:?|(sum|mean|average|median|std|stdev|sd):?", re.IGNORECASE)


@dataclass
class Layout:
    header: list[str] | None
    rows: dict[int, list[Cell]]
    """The data, padded to the header's width and to one another's."""
    notes: list[str]


def find_layout(grid: Grid, *, header: bool | None) -> Layout:
    """`header` says whether there is a row of names; None looks for one."""
    width = max(map(len, grid.rows.values()), default=0)
    rows = {at: cells + [""] * (width - len(cells)) for at, cells in grid.rows.items()}
    numeric, usual_length = _shape(list(grid.rows.values()))

    def count_numbers(at: int) -> int:
        return sum(is_number(rows[at][column]) for column in numeric)

    def count_words(at: int) -> int:
        return sum(not is_missing(rows[at][column]) for column in numeric) - count_numbers(at)

    def spans_table(at: int) -> bool:
        return 2 * sum(cell != "" for cell in rows[at]) > len(numeric) and count_numbers(at) + count_words(at) > 0

    first_data = next((at for at in rows if 2 * count_numbers(at) > len(numeric)), None)
    if first_data is None:
        raise InputError("found no table of numbers" + (" (is --delimiter needed?)" if grid.delimiter else ""))
    above = [at for at in rows if at < first_data]
    headings = [at for at in above if spans_table(at) and (header or not count_numbers(at))]
    adjacent = first_data - 1
    if not headings and adjacent in rows and count_words(adjacent) >= min(2, len(numeric) / 2):
        # Too few names for the cells below them: decimal commas may have been split.
        headings = [] if count_numbers(adjacent) else [adjacent]
    if header is False:
        header_row = None
    elif headings:
        # Group names above the names, and units below them, repeat themselves or leave gaps.
        header_row = max(headings, key=lambda at: (len(set(rows[at]) - {""}), at))
    else:
        header_row = first_data if header else None

    notes = []
    for at in above:
        # What may be a damaged row of data stays, to be named in an error.
        title = at < header_row if header_row else not count_numbers(at) and not spans_table(at)
        if header_row is None and title and sum(rows[at][column] != "" for column in numeric) > 1:
            title = count_words(at) > 0
        units = header_row is not None and at > header_row and count_words(at) and not count_numbers(at)
        if at != header_row and (title or units):
            notes.append(f"left out row {at}, above the data: {_excerpt(rows.pop(at))}")
    if header_row is None:
        return Layout(None, rows, notes)

    names = [cell if isinstance(cell, str) else f"{cell:.15g}" for cell in rows.pop(header_row)]
    length = len(grid.rows[header_row])
    if grid.delimiter and length <= max(numeric):
        row_names = 0 not in numeric or all(cells[0] == str(at) for at, cells in enumerate(rows.values(), 1))
        if not (row_names and 1 < length == usual_length - 1):
            raise InputError(
                f"row {header_row} has {length} name(s) but the rows below have {usual_length} cells: "
                f"pass --delimiter if they are split wrongly, or --drop-rows {header_row} if it is a title"
            )
        names = ["", *names[:-1]]  # R writes no name above the row names
    return Layout(names, rows, notes)


def _shape(rows: list[list[Cell]]) -> tuple[list[int], int]:
    """The columns that mostly hold numbers, and the usual length of a row, from rows spread over the table."""
    rows = [cells for cells in rows if any(map(is_number, cells))]
    sample = rows[:: -max(1, len(rows) // 15)]
    counts = Counter(column for cells in sample for column, cell in enumerate(cells) if is_number(cell))
    lengths = Counter(map(len, sample)).most_common(1)
    return [column for column, count in counts.items() if 2 * count >= len(sample)], lengths[0][0] if lengths else 0


def _excerpt(cells: list[Cell]) -> str:
    text = ", ".join(str(cell) for cell in cells if cell != "")
    return repr(text if len(text) <= 50 else text[:47] + "...")


def counts_columns(values: Floats) -> bool:
    """Whether the first row is 0, 1, 2, ... or 1, 2, 3, ..., unlike the rest, as when columns were never named."""
    above_index = bool(np.isnan(values[0, 0]))
    values = values[:, 1:] if above_index else values
    first = values[0]
    if len(values) < 2 or len(first) < 2 or first[0] not in (0, 1) or (np.diff(first) != 1).any():
        return False
    if above_index and first[0] == 0:
        return True
    return (len(first) > 7 or (values[1:] % 1 != 0).mean() > 0.8) and _rising_share(values) < 0.9


def may_be_names(values: Floats) -> bool:
    """Whether the first row is unlike the rest in the way that years, wavelengths or codes are."""
    first, rest = values[0], values[1:]
    if len(rest) < 3:
        return False
    whole = not (first % 1).any()
    if whole and len(first) > 1 and (rest % 1 != 0).mean() > 0.8:
        return True
    steps = np.diff(first)
    ordered = (steps > 0).all() or (steps < 0).all()
    if (
        ordered
        and (len(first) > 7 or (len(first) > 2 and whole and (steps == 1).all()))
        and _rising_share(values) < 0.2
    ):
        return True
    spread = np.ptp(rest, axis=0)
    return len(first) > 1 and bool((np.abs(first - rest.mean(axis=0)) > 5 * spread).all())


def _rising_share(values: Floats) -> float:
    """The share of the later rows that rise and fall as the first does."""
    signs = np.sign(np.diff(values, axis=1))
    return float((signs[1:] == signs[0]).all(axis=1).mean())


def refuse_summary_rows(rows: list[int], values: Floats, labels: dict[str, tuple[Cell, ...]]) -> None:
    """A row of totals would pass for a sample, and a large one."""
    for name, cells in labels.items():
        marked = [at for at, cell in enumerate(cells) if isinstance(cell, str) and _SUMMARY.fullmatch(cell)]
        # A word that labels many rows, as SD does in a column of states, is a category.
        marked = [at for at in marked if at >= len(cells) - len(marked) or "total" in str(cells[at]).lower()]
        if marked:
            listed = ",".join(str(rows[at]) for at in marked)
            raise InputError(
                f"row {rows[marked[0]]} is labelled {cells[marked[0]]!r}, like a summary of other rows: "
                f"pass --drop-rows {listed} if it is one, or --drop-column {name} if it is a sample"
            )
    last, rest = values[-1], values[:-1]
    if len(rest) >= 5 and values.shape[1] > 1 and (np.abs(last) > np.abs(rest).max(axis=0)).any():
        totals = np.abs(last - rest.sum(axis=0)) <= 1e-3 * np.linalg.norm(rest, axis=0)
        if totals.all():
            raise InputError(f"row {rows[-1]} is the sum of the rows above it: pass --drop-rows {rows[-1]}")
