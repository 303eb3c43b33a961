"""Which columns of numbers name or date the rows, and do not measure them."""

import re

import numpy as np
import pandas as pd

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats
from symgeo.estimators.tables.cells import is_missing, is_number
from symgeo.estimators.tables.columns import Column

_LABEL_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|label)|index|idx|class|target|group|category|cluster|unnamed: \d+)|.*[a-z]I[dD]"
)
# These could be measurements too, so the values must all differ as well.
_COUNTER_NAME = re.compile(
    r"(?i)#|(no|nr|num)\.?|(row|line|obs|case|record|sample|subject|participant)[ _.]?(names?|no|nr|num|number|id)?"
)
_DATE_NAME = re.compile(r"(?i:(.*[ _.-])?(date|datum|datetime|timestamp)|date[ _.-](?!diff|range).*)|.*[a-z]Date")
_CALENDAR_NAMES = {
    re.compile(r"(?i)year|yr|yyyy|yy|jahr"): 2200,
    re.compile(r"(?i)month|mon|mo|monat"): 12,
    re.compile(r"(?i)quarter|qtr"): 4,
    re.compile(r"(?i)week"): 53,
    re.compile(r"(?i)day|doy|day[ _.]?of[ _.]?(year|month|week)|weekday"): 366,
    re.compile(r"(?i)hour"): 24,
    re.compile(r"(?i)minute"): 59,
}
_DATE_FORMATS = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_YEARS = 1700, 2100
_CLOCKS = {
    "years": _YEARS,
    "a spreadsheet's serial dates": (18_264, 73_051),  # 1950 to 2100
    "Julian days": (2.4e6, 2.5e6),
    "Unix times": (3e8, 4e9),
    "Unix times in milliseconds": (3e11, 4e12),
}
_RECENT_SERIAL_DATES = 36_526, 49_310  # 2000 to 2035
_LEAST_ROWS = 5
_ROWS_FOR_A_TREND = 10


def why_a_label(column: Column, values: Floats, *, first: bool) -> str | None:
    """Why a column is taken for labels. `values` has nan where a cell is no number."""
    known = values[~np.isnan(values)]
    if len(known) < len(values):
        words = sum(not is_number(cell) and not is_missing(cell) for cell in column.cells)
        if 2 * words > len(values):
            return "a label, by its name" if _LABEL_NAME.fullmatch(column.name) else None
    if not len(known):
        return None
    reason = _by_name(column.name, known)
    if reason or len(known) < _LEAST_ROWS:
        return reason
    reason = _packed_dates(known) or _counter(known) or _clock(known, first=first)
    if reason is None and first and _looks_like_keys(known):
        raise InputError(
            f"column {column} holds a different whole number in each row, like an index: "
            f"pass --drop-column {column} if it is one, or --keep-column {column} if it is a measurement"
        )
    return reason


def doubt_about(column: Column, values: Floats) -> str | None:
    """A note on a column that is read as a measurement, and may be none."""
    if len(values) < _ROWS_FOR_A_TREND or not _whole(values) or np.ptp(values) == 0:
        return None
    if _within(values, _RECENT_SERIAL_DATES):
        suspicion = "a spreadsheet's serial dates"
    elif _looks_like_keys(values):
        suspicion = "row numbers"
    else:
        return None
    return f"read column {column} as a measurement, though it could hold {suspicion} (see --drop-column)"


def are_row_keys(values: Floats) -> bool:
    return _whole(values) and len(np.unique(values)) == len(values)


def _by_name(name: str, values: Floats) -> str | None:
    if _DATE_NAME.fullmatch(name):
        return "dates, by its name"
    if not name or not _whole(values):
        return None
    if _LABEL_NAME.fullmatch(name) or (_COUNTER_NAME.fullmatch(name) and are_row_keys(values)):
        return "a label, by its name"
    for pattern, most in _CALENDAR_NAMES.items():
        if pattern.fullmatch(name) and _within(values, (0, most)):
            return "part of a date, by its name"
    return None


def _packed_dates(values: Floats) -> str | None:
    """Digits such as 20240226 or 202402, in any order of rows."""
    digits = len(f"{values[0]:.0f}")
    if digits not in _DATE_FORMATS or not _whole(values) or not _within(values // 10 ** (digits - 4), _YEARS):
        return None
    texts = values.astype(np.int64).astype(str)
    if pd.to_datetime(texts, format=_DATE_FORMATS[digits], errors="coerce").hasnans:
        return None
    return f"dates, such as {texts[0]}"


def _counter(values: Floats) -> str | None:
    steps = np.diff(values)
    even = steps[0] != 0 and (np.abs(steps - steps[0]) <= 1e-6 * abs(steps[0])).all()
    if not even and len(values) >= _ROWS_FOR_A_TREND:
        # Row numbers skip what was filtered out, months start again, and the times of a regular record are rounded.
        by_one = _whole(values) and np.ptp(values) > 5 and max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.75
        even = by_one or (np.abs(steps - steps.mean()) < 0.15 * abs(steps.mean())).all()
    return f"an index, counting {values[0]:.15g}, {values[1]:.15g}, ..." if even else None


def _clock(values: Floats, *, first: bool) -> str | None:
    """Numbers in order and in the range of a way to count time. A sorted measurement has no commonest step."""
    name = next((name for name, limits in _CLOCKS.items() if _within(values, limits)), None)
    if name is None or len(values) < _ROWS_FOR_A_TREND or np.ptp(values) == 0:
        return None
    steps = np.diff(values)
    # A panel goes through the same dates once for each unit.
    in_order = max(np.mean(steps >= 0), np.mean(steps <= 0)) >= 0.9
    commonest = np.unique_counts(steps.round(4)).counts.max() / len(steps)
    if in_order and (commonest >= 0.4 or (first and name != "years")):
        return f"dates, as {name} such as {values[0]:.15g}"
    return None


def _looks_like_keys(values: Floats) -> bool:
    if len(values) < _ROWS_FOR_A_TREND or not _whole(values):
        return False
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all() or (np.diff(np.sort(values)) == 1).all())


def _whole(values: Floats) -> bool:
    return not (values % 1).any()


def _within(values: Floats, limits: tuple[float, float]) -> bool:
    return bool(limits[0] <= values.min() and values.max() <= limits[1])
