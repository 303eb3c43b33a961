"""Numbers that stand for "no value", such as -99.99."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.spectrum import Floats

NO_CODE = "none"
"""As a code, this says that every number is a measurement."""

_NINES = [float(f"{'9' * whole}.{'9' * decimals}") for whole in range(1, 10) for decimals in range(5)]
_OTHER_CODES = [97, 98, 777, 888, 997, 998, 7777, 8888, 9997, 9998, 32767, 32768, 65535]
_USUAL_CODES = np.array([sign * code for code in (*_NINES[1:], *_OTHER_CODES) for sign in (1, -1)])
_SMALL_CODES = (9, -9, -1)  # which are as often real
_HUGE = 1e20
_ANNOUNCEMENT = re.compile(r"(?i)missing|no[ _-]?data|fill[ _]?value|not available")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?|\b9{2,}(?:\.\d+)?")


def suspect_codes(values: np.ndarray, columns: Sequence[str], titles: str) -> list[str]:
    """Refuse a table that has what is surely a code, and return a note on each value that may be one.

    `values` has nan where a value is known to be missing. `titles` is the text around the table.
    """
    sure: dict[float, str] = {}
    doubtful: dict[float, str] = {}
    for code in _announced(titles):
        for at in np.flatnonzero((values == code).any(axis=0))[:1]:
            sure[code] = columns[at]
    far_columns: Counter[float] = Counter()
    for at in _worth_a_look(values):
        for code, count, gap, rest in _stragglers(values[:, at]):
            varied = len(np.unique(rest)) >= 10
            if count > 1 and varied and code != 0 and gap > 3 * np.ptp(rest):
                far_columns[code] += 1
            apart = gap > (2.5 * rest.std() if count > 1 else np.ptp(rest))
            if (apart and _is_usual(code)) or far_columns[code] > 1:
                sure.setdefault(code, columns[at])
            elif count > 1 and (apart or _lone_negative(code, rest)) and (varied or code in _SMALL_CODES):
                doubtful.setdefault(code, columns[at])
    if sure:
        code, column = next(iter(sure.items()))
        flags = " ".join(f"--missing {each:.10g}" for each in sure)
        raise InputError(
            f"{code:.10g}, in column {column}, looks like a code for a missing value "
            f"({np.isin(values, list(sure)).any(axis=1).sum()} row(s) have one): pass {flags} --drop-incomplete "
            f"if it is, or --missing {NO_CODE} if it is a measurement"
        )
    return [
        f"read {code:.10g}, which recurs apart from the other values of column {column}, as a measurement: "
        f"if it stands for no value, pass --missing {code:.10g}"
        for code, column in doubtful.items()
    ]


def _announced(titles: str) -> list[float]:
    lines = (line for line in titles.splitlines() if _ANNOUNCEMENT.search(line))
    return [float(text) for line in lines for text in _NUMBER.findall(re.sub(r"\w-", " ", line))]


def _is_usual(values: Floats | float) -> np.ndarray:
    return np.isin(values, _USUAL_CODES) | (np.abs(values) >= _HUGE)


def _worth_a_look(values: np.ndarray) -> np.ndarray:
    """The columns whose least or greatest value recurs, or is a usual code."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    return np.flatnonzero(
        np.any([((values == end).sum(axis=0) > 1) | _is_usual(_as_typed(end)) for end in ends], axis=0)
    )


def _as_typed(values: np.ndarray) -> Floats:
    """In float32, -99.99 is another number."""
    return values.astype(str).astype(float) if values.dtype != np.float64 else values


def _stragglers(column: np.ndarray) -> Iterator[tuple[float, int, float, Floats]]:
    """Each extreme value, how often it occurs, and its distance from the rest, which has no usual code."""
    column = _as_typed(column[~np.isnan(column)])
    ordinary = column[~_is_usual(column)]
    if not len(ordinary):
        return
    beyond = column[(column <= ordinary.min()) | (column >= ordinary.max())]
    for code, count in zip(*np.unique_counts(beyond), strict=True):
        rest = ordinary[ordinary != code]
        if len(rest) >= 3 and np.ptp(rest) > 0:
            yield float(code), int(count), float(np.abs(rest - code).min()), rest


def _lone_negative(code: float, rest: Floats) -> bool:
    return code in _SMALL_CODES and code < 0 <= rest.min() and rest.max() > 1
