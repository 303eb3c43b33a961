"""Checks of the numbers that callers pass in."""

import math
from numbers import Integral, Real

from symgeo.errors import InputError


def whole_number(name: str, value: object, *, least: int = 1, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if not least <= number <= most:
        shown = number if abs(number) < 10**40 else "a number of over 40 digits"
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {shown}")
    return number


def positive_number(name: str, value: object) -> float:
    try:
        number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    except OverflowError:
        raise InputError(f"{name} is too large for a float") from None
    if not 0 < number < math.inf:
        raise InputError(f"{name} must be a positive, finite number, not {value!r}")
    return number
