"""Aspect ratios and cutoffs as exact fractions: reading them, alone or as lists and ranges, and writing them back."""

import re
from collections.abc import Callable
from decimal import Context, Decimal, Inexact
from fractions import Fraction

from symgeo.errors import InputError

Exact = str | Fraction | float

MOST_ROWS = 100_000
_MOST_DIGITS = 300
_NUMBER = re.compile(r"[+-]?(\d+\s*/\s*\d+|(\d+\.?\d*|\.\d+)([eE][+-]?(?P<exponent>\d+))?)")


def exact_number(name: str, number: Exact) -> Fraction:
    """A float stands for the decimal that it prints as: 0.1 is one tenth."""
    value = number if isinstance(number, Fraction) else _number(name, str(number))
    if max(abs(value.numerator), value.denominator) > 10**_MOST_DIGITS:
        raise InputError(f"{name} must be a fraction whose terms are at most 1e{_MOST_DIGITS}")
    return value


def aspect_ratio(alpha: Exact) -> Fraction:
    """The exact value of an alpha in (0, 1)."""
    value = exact_number("alpha", alpha)
    if not 0 < value < 1:
        raise InputError(f"alpha must lie strictly between 0 and 1, not {_shorten(ratio_text(value))}")
    return value


def exact_list(name: str, text: str, check: Callable[[Fraction], Fraction] = lambda value: value) -> list[Fraction]:
    """Read decimals, fractions and inclusive ranges START:STOP:STEP, separated by commas."""
    values: list[Fraction] = []
    for position, item in enumerate(text.split(","), start=1):
        try:
            start, step, count = _progression(name, item)
            if len(values) + count > MOST_ROWS:
                raise InputError(f"a table has at most {MOST_ROWS:,} rows")
            values += [check(exact_number(name, start + index * step)) for index in range(count)]
        except InputError as error:
            raise InputError(f"item {position} of the {name} list, {_shorten(item.strip())!r}: {error}") from None
    return values


def ratio_text(value: Fraction) -> str:
    """The exact decimal where there is one, and p/q otherwise."""
    try:
        return format(Context(prec=4 * _MOST_DIGITS, traps=[Inexact]).divide(*value.as_integer_ratio()), "g")
    except Inexact:
        return str(value)


def _progression(name: str, item: str) -> tuple[Fraction, Fraction, int]:
    parts = item.split(":")
    if len(parts) == 1:
        return _number(name, item), Fraction(0), 1
    if len(parts) != 3:
        raise InputError("a range is START:STOP:STEP, such as 0.1:0.9:0.1")
    start, stop, step = (_number(name, part) for part in parts)
    if step <= 0:
        raise InputError("the step must be positive")
    if stop < start:
        raise InputError("the range stops before it starts")
    return start, step, (stop - start) // step + 1


def _number(name: str, text: str) -> Fraction:
    text = text.strip()
    match = _NUMBER.fullmatch(text) if len(text) <= 3 * _MOST_DIGITS else None
    if len(text) > 3 * _MOST_DIGITS or (match and int(match["exponent"] or 0) > 3 * _MOST_DIGITS):
        raise InputError(f"{name} must be a fraction whose terms are at most 1e{_MOST_DIGITS}")
    if not match:
        raise InputError(f"expected a decimal or a fraction, such as 0.25, 1e-6 or 2/3, not {_shorten(text)!r}")
    top, _, bottom = text.partition("/")
    if bottom and int(bottom) == 0:
        raise InputError("the denominator is zero")
    return Fraction(Decimal(top)) / int(bottom or 1)


def _shorten(text: str) -> str:
    return text if len(text) <= 40 else text[:37] + "..."
