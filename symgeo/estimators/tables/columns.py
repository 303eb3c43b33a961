"""Which columns are measurements."""

from dataclasses import dataclass

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.tables.cells import Cell, is_missing, is_number, is_quantity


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


def bad_cell(column: Column, bad: np.ndarray, rows: list[int], decimal: str) -> tuple[int, str]:
    """The row and the description of the cell that spoils a column, given which cells cannot be read."""
    if 0 < 4 * sum(map(is_number, column.cells)) < len(bad) and not any(map(is_quantity, column.cells)):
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
            problem = f"is {str(cell)[:40]!r}, not a finite number (if it stands for no value, see --missing)"
        if bad.sum() > 1:
            problem += f", and {bad.sum() - 1} more in that column cannot be read"
    return rows[at], f"row {rows[at]}, column {column} {problem}"
