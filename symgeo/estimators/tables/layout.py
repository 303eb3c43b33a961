"""Which rows of a grid are titles, the header and the data."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats
from symgeo.estimators.tables.cells import Cell, is_missing, is_number
from symgeo.estimators.tables.grid import Grid
from symgeo.estimators.tables.units import strip_units

_SUMMARY = re.compile(r"(grand |sub-?)?totals?:?|(sum|mean|average|median|std|stdev|sd):?", re.IGNORECASE)


@dataclass
class Layout:
    header: list[str] | None
    rows: dict[int, list[Cell]]
    """The data, padded to the header's width and to one another's."""
    notes: list[str]
    titles: str = ""
    """The text above and below the data."""
    has_row_names: bool = False


@dataclass
class _Rows:
    """The rows of a grid, judged by the columns that mostly hold numbers."""

    cells: dict[int, list[Cell]]
    numeric: list[int]

    def count_numbers(self, at: int) -> int:
        return sum(is_number(self.cells[at][column]) for column in self.numeric)

    def count_words(self, at: int) -> int:
        return sum(not is_missing(self.cells[at][column]) for column in self.numeric) - self.count_numbers(at)

    def count_filled(self, at: int) -> int:
        return sum(cell != "" for cell in self.cells[at])

    def spans_table(self, at: int) -> bool:
        return 2 * self.count_filled(at) > len(self.numeric) and self.count_numbers(at) + self.count_words(at) > 0

    def is_data(self, at: int) -> bool:
        return 2 * self.count_numbers(at) > len(self.numeric)

    def has_numbers(self, at: int) -> bool:
        return any(is_number(self.cells[at][column]) for column in self.numeric)


def find_layout(grid: Grid, *, header: bool | None) -> Layout:
    """`header` says whether there is a row of names; None looks for one."""
    width = max(map(len, grid.rows.values()), default=0)
    cells = {at: row + [""] * (width - len(row)) for at, row in grid.rows.items()}
    units = strip_units(cells)
    notes = [f"read {len(units)} column(s) without their unit, such as {units[0]!r}"] if units else []
    if grid.names is not None:
        return Layout(grid.names, cells, notes)

    rows = _Rows(cells, _numeric_columns(list(cells.values())))
    first_data = next(filter(rows.is_data, cells), None)
    if first_data is None:
        raise InputError("found no table of numbers" + (" (is --delimiter needed?)" if grid.delimiter else ""))
    header_row = None if header is False else _find_header(rows, first_data, wanted=bool(header))
    around = dict.fromkeys(_rows_above(rows, first_data, header_row), "above")
    around |= dict.fromkeys(_rows_below(rows, first_data), "below")
    titles = "\n".join(" ".join(map(str, cells[at])) for at in around)
    notes += [f"left out row {at}, {side} the data: {_excerpt(cells.pop(at))}" for at, side in around.items()]
    if header_row is None:
        return Layout(None, cells, notes, titles)

    names = [cell if isinstance(cell, str) else f"{cell:.15g}" for cell in cells.pop(header_row)]
    if grid.delimiter and cells and _names_skip_first_column(grid, rows, header_row):
        return Layout(["", *names[:-1]], cells, notes, titles, has_row_names=True)
    return Layout(names, cells, notes, titles)


def _find_header(rows: _Rows, first_data: int, *, wanted: bool) -> int | None:
    above = (at for at in rows.cells if at < first_data)
    headings = [at for at in above if rows.spans_table(at) and (wanted or not rows.has_numbers(at))]
    if headings:
        # Group names above the names, and units below them, repeat themselves or leave gaps.
        return max(headings, key=lambda at: (len(set(rows.cells[at]) - {""}), at))
    # Too few names for the cells below them: decimal commas may have been split.
    adjacent = first_data - 1
    enough = min(2, len(rows.numeric) / 2)
    if adjacent in rows.cells and not rows.has_numbers(adjacent) and rows.count_words(adjacent) >= enough:
        return adjacent
    return first_data if wanted else None


def _rows_above(rows: _Rows, first_data: int, header_row: int | None) -> Iterator[int]:
    """Titles and units. What may be a damaged row of data stays, to be named in an error."""
    for at in takewhile(lambda at: at < first_data, rows.cells):
        if header_row is not None:
            outside = at < header_row or (at > header_row and rows.count_words(at) > 0 and not rows.has_numbers(at))
        else:
            outside = not rows.has_numbers(at) and not rows.spans_table(at)
            if sum(rows.cells[at][column] != "" for column in rows.numeric) > 1:
                outside = outside and rows.count_words(at) > 0
        if outside:
            yield at


def _rows_below(rows: _Rows, first_data: int) -> list[int]:
    """The footer: text after a blank row, with no data under it. If there are data, they are a second table."""
    body = [at for at in rows.cells if at >= first_data]
    for place, at in enumerate(body):
        if place < 2 or rows.has_numbers(at):
            continue
        after_blank = at - 1 not in rows.cells
        is_heading = rows.count_words(at) >= max(2, len(rows.numeric) / 2)
        is_text = rows.count_words(at) > 0 or rows.count_filled(at) == 1
        if not (is_heading or (after_blank and is_text)):
            continue
        if any(map(rows.is_data, body[place:])):
            raise InputError(
                f"row {at}, {_excerpt(rows.cells[at])}, starts a second table: pass --drop-rows {at}-{body[-1]} "
                f"for the first, --drop-rows 1-{at - 1} for the rest, or --drop-rows {at} if the table only goes on"
            )
        return body[place:] if after_blank else []
    return []


def _names_skip_first_column(grid: Grid, rows: _Rows, header_row: int) -> bool:
    """R writes no name above the row names. Any other misfit that would shift the names is an error."""
    names, data = grid.rows[header_row], [grid.rows[at] for at in rows.cells]
    named = _filled_length(names)
    ((usual, _),) = Counter(map(_filled_length, data)).most_common(1)
    filled = max(map(_filled_length, data))
    # A separator at the end of each row adds no cell, and a name that is there but empty is not lacking.
    if 1 < named == filled - 1 and 2 * sum(len(row) > len(names) for row in data) > len(data):
        firsts = [str(row[0]) for row in data]
        if len(set(firsts)) == len(firsts) and (grid.starts_quoted or _are_names(firsts, grid.delimiter)):
            return True
    if len(names) <= max(rows.numeric) or (grid.delimiter == " " and named > filled):
        raise InputError(
            f"row {header_row} has {named} name(s) but the rows below have {usual} cells: pass --delimiter if they "
            f"are split wrongly, put quotes around a name that has a space, or pass --drop-rows {header_row}"
        )
    return False


def _are_names(cells: list[str], delimiter: str) -> bool:
    if not any(map(is_number, cells)):
        return True
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    # Before a comma, whole numbers may be the first halves of decimals.
    return delimiter != "," or cells == sorted(cells, key=int)


def _filled_length(cells: list[Cell]) -> int:
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at] != ""), 0)


def _numeric_columns(rows: list[list[Cell]]) -> list[int]:
    """The columns that mostly hold numbers, judged by rows spread over the table."""
    rows = [cells for cells in rows if any(map(is_number, cells))]
    sample = rows[:: -max(1, len(rows) // 15)]
    counts = Counter(column for cells in sample for column, cell in enumerate(cells) if is_number(cell))
    return [column for column, count in counts.items() if 2 * count >= len(sample)]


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
