"""Which columns are measurements."""

import re
from dataclasses import dataclass

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats
from symgeo.estimators.tables.cells import Cell, is_missing, is_number, is_quantity

_LABEL_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|label)|index|idx|class|target|group|category|cluster|unnamed: \d+)|.*[a-z]I[dD]"
)


@dataclass(frozen=True)
class Column:
    position: int
    """From 1."""
    name: str
    """Empty if the file gives none."""
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        """As a message shows it, and as a flag takes it."""
        return repr(self.name) if self.name else str(self.position)


def find_columns(columns: list[Column], wanted: tuple[str, ...]) -> set[int]:
    """The positions of the columns that the user named or numbered. A name comes before a number."""
    positions: set[int] = set()
    for key in wanted:
        found = {column.position for column in columns if column.name == key}
        found = found or {column.position for column in columns if str(column.position) == key}
        if not found:
            known = ", ".join(map(str, columns[:12])) + (", ..." if len(columns) > 12 else "")
            raise InputError(f"there is no column {key!r}; the columns are {known}")
        positions |= found
    return positions


def holds_measurements(column: Column) -> bool:
    """A single number is enough, so that a column with many gaps is an error and not a label."""
    return any(map(is_number, column.cells)) or all(map(is_quantity, column.cells))


def why_not_numbers(column: Column) -> str:
    example = next((cell for cell in column.cells if not is_missing(cell)), None)
    return "no values" if example is None else f"text, such as {str(example)[:30]!r}"


def has_label_name(column: Column) -> bool:
    return bool(_LABEL_NAME.fullmatch(column.name))


def why_a_label(column: Column, values: Floats, *, first: bool) -> str | None:
    """Why a column of numbers is taken to name the rows and not to measure them."""
    if np.isnan(values).any():
        mostly_text = 2 * sum(not is_number(cell) and not is_missing(cell) for cell in column.cells) > len(values)
        return "a label, by its name" if has_label_name(column) and mostly_text else None
    whole = not (values % 1).any()
    if whole and has_label_name(column):
        return "a label, by its name"
    if len(values) < 5:
        return None
    steps = np.diff(values)
    if steps[0] and (np.abs(steps - steps[0]) <= 1e-6 * abs(steps[0])).all():
        return f"an index, counting {values[0]:.15g}, {values[1]:.15g}, ..."
    if first and whole and len(values) >= 10 and ((steps > 0).all() or (np.diff(np.sort(values)) == 1).all()):
        raise InputError(
            f"column {column} holds a different whole number in each row, like an index: "
            f"pass --drop-column {column} if it is one, or --keep-column {column} if it is a measurement"
        )
    return None


def bad_cell(column: Column, values: Floats, rows: list[int], decimal: str) -> tuple[int, str]:
    """The row and the description of the cell that spoils a column."""
    bad = np.isnan(values)
    if 0 < 4 * sum(map(is_number, column.cells)) < len(values) and not any(map(is_quantity, column.cells)):
        at = next(at for at, cell in enumerate(column.cells) if is_number(cell))
        problem = f"is {column.cells[at]!r}, a number in a column that has few (has the row a cell too many?)"
    else:
        at = int(bad.argmax())
        cell = column.cells[at]
        if cell == "":
            problem = "is empty"
        elif is_number(cell):
            mark = "point" if decimal == "." else "comma"
            problem = f"is {cell!r}, which is not a number with a decimal {mark} (see --decimal)"
        else:
            problem = f"is {str(cell)[:40]!r}, not a finite number"
        if bad.sum() > 1:
            problem += f", and {bad.sum() - 1} more in that column cannot be read"
    return rows[at], f"row {rows[at]}, column {column} {problem}"
