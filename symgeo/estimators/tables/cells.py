"""Which cells are numbers, and in which notation."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats

Cell = str | float
"""Stripped text, or a number that a workbook stored as one."""


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{thousands} '’])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_PLAIN = {".": re.compile(r"[0-9.eE+\-]*"), ",": re.compile(r"[0-9,eE+\-]*")}
_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_MISSING = re.compile(
    r"|n/?a|<na>|n\.a\.|\\N|nan|null|none|nil|missing|[-–—?.]+|[+-]?inf(inity)?|#[a-z/0]+[!?]?", re.IGNORECASE
)
_QUANTITY = re.compile(
    r"[-+−(]?([$€£¥<>] ?-?\d[\d.,]*|\d[\d.,]*\s?[%$€£°].?|\d[\d.,]*\s[^\d\s]+|\d+[.,]\d+[^\W\d]+)\)?"
)


def number(cell: Cell, decimal: str) -> float:
    """The value of a cell, or nan if it is not a finite number with this decimal mark."""
    if not isinstance(cell, str):
        return cell
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    # That normal form also turns 10² into 102.
    if not cell.isascii() and any(character.isdigit() and not character.isdecimal() for character in cell):
        return math.nan
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if not (match := _NOTATIONS[decimal].fullmatch(text)):
        return math.nan
    value = float((text.replace(match["gap"], "") if match["gap"] else text).replace(",", "."))
    return value if math.isfinite(value) else math.nan


def numbers(cells: Sequence[Cell], decimal: str) -> Floats:
    """`number` for a whole column."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    if len(texts) == len(cells) and _PLAIN[decimal].fullmatch("".join(texts)):
        try:
            values = np.array([text.replace(",", ".") for text in texts], dtype=float)
            return np.where(np.isfinite(values), values, np.nan)
        except ValueError:
            pass  # a blank or a date; the slow way marks which
    return np.array([number(cell, decimal) for cell in cells])


def is_number(cell: Cell) -> bool:
    """With either decimal mark."""
    if not isinstance(cell, str) or _NOTATIONS["."].fullmatch(cell):
        return True
    return any(not math.isnan(number(cell, decimal)) for decimal in _NOTATIONS)


def is_missing(cell: Cell) -> bool:
    """Blank, or one of the ways in which programs and people write "no value"."""
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def is_quantity(cell: Cell) -> bool:
    """A number with a unit, a currency or a percent sign: a measurement, once that is taken off."""
    return isinstance(cell, str) and bool(_QUANTITY.fullmatch(cell))


def decimal_mark(columns: Iterable[tuple[str, Sequence[Cell]]], rows: Sequence[int], delimiter: str) -> tuple[str, str]:
    """The decimal mark of these named columns, and a note for the user if a point was only presumed.

    The first cell that has a single reading settles it. A cell that disagrees is later named as not a number.
    """
    doubtful: dict[str, str] = {}
    beside_whole_numbers = False
    for name, cells in columns:
        beside_whole_numbers |= len({isinstance(cell, str) and "." in cell for cell in cells}) > 1
        for row, cell in zip(rows, cells, strict=True):
            if isinstance(cell, str) and ("," in cell or "." in cell):
                marks = [mark for mark in _NOTATIONS if not math.isnan(number(cell, mark))]
                if len(marks) == 1:
                    return marks[0], ""
                if marks:
                    doubtful.setdefault("," if "," in cell else ".", f"{cell!r} (row {row}, column {name})")
    if not doubtful or (delimiter == "," and "," not in doubtful):
        return ".", ""
    if "," in doubtful or delimiter == ";" or beside_whole_numbers:
        raise InputError(
            f"the mark in {doubtful.get(',') or doubtful['.']} could set off decimals or thousands: "
            "pass --decimal point or --decimal comma"
        )
    return ".", f"took the point in {doubtful['.']} as decimal; if it sets off thousands, pass --decimal comma"
