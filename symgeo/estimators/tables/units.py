"""Columns whose numbers all carry the same percent sign, currency or unit."""

import re
from collections import defaultdict

from symgeo.estimators.tables.cells import Cell, is_number, is_quantity

_PARTS = re.compile(r"([-+−(]?)([$€£¥]?)\s?([-−]?[.,]?\d(?:[\d.,'’\s]*\d)?)\s?([^\d()]*)(\)?)")
_SAMPLE_ROWS = 50


def strip_units(rows: dict[int, list[Cell]]) -> list[str]:
    """Take the unit off in each column that has only one, and return those units.

    A column that mixes units, or has bare numbers other than 0 among them, stays as it is, to be named in an error.
    """
    sample = list(rows.values())[:: max(1, len(rows) // _SAMPLE_ROWS)]
    units = []
    for at in sorted({at for cells in sample for at, cell in enumerate(cells) if is_quantity(cell)}):
        by_unit: dict[str, list[tuple[list[Cell], Cell]]] = defaultdict(list)
        for cells in rows.values():
            if parts := _split(cells[at]):
                by_unit[parts[0]].append((cells, parts[1]))
        bare = by_unit.pop("", [])
        if len(by_unit) == 1 and all(number in ("0", 0) for _, number in bare):
            ((unit, found),) = by_unit.items()
            units.append(unit)
            for cells, number in found:
                cells[at] = number
    return units


def _split(cell: Cell) -> tuple[str, Cell] | None:
    """The unit, which may be empty, and the number."""
    if is_number(cell):
        return "", cell
    match = _PARTS.fullmatch(str(cell))
    if match is None or not is_number(number := match[1] + match[3] + match[5]):
        return None
    return match[2] + match[4].strip(), number
