"""Compares a formula with measurements. Nothing here is rigorous, so it never leads to a proof or a refutation."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import mpmath
import numpy as np
import sympy
from scipy.special import stdtrit

from symgeo.errors import InputError
from symgeo.syntax.sympy_bridge import to_sympy
from symgeo.terms import BINDERS, RELATIONS, Term, num, substitute, var

FEWEST_SAMPLES = 10
_DIGITS = 50
_TIE = Fraction(1, 10**40)

Point = Mapping[Term, Fraction]


class Undefined(ArithmeticError):
    """A formula has no real, finite value at a point."""


@dataclass(frozen=True)
class Measurement:
    value: float
    margin: float = 0.0  # half the width of the confidence interval
    samples: int = 0


def measurement(name: str, result: Any, false_alarm: float) -> Measurement:
    """A number as it is, or the mean of samples with Student's interval, which misses with that probability."""
    try:
        if np.iscomplexobj(result) or result is None:
            raise TypeError
        values = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a real number or an array of them, not {result!r:.60}") from None
    if not np.isfinite(values).all():
        raise Undefined(f"{name} is not finite")
    if values.ndim == 0:
        return Measurement(float(values))
    if values.ndim > 1 or len(values) < FEWEST_SAMPLES:
        raise InputError(f"{name} must be a number or a row of {FEWEST_SAMPLES} or more samples, not {values.shape}")
    error = values.std(ddof=1) / math.sqrt(len(values))
    return Measurement(float(values.mean()), float(-stdtrit(len(values) - 1, false_alarm / 2) * error), len(values))


def value(term: Term, point: Point) -> Fraction:
    """An unfolded term to about 50 digits, node by node so that no undefined part cancels out."""
    if term.op in ("num", "var"):
        return term.data if term.op == "num" else point[term]
    with mpmath.workdps(_DIGITS):
        result = _evaluated(term, point)
    if result and mpmath.mag(result) > 1000:
        raise Undefined(f"{term} is too large for a float")
    if mpmath.mag(result) < -10_000:
        return Fraction(int(mpmath.sign(result)), 2**10_000)
    return Fraction(*map(int, mpmath.libmp.to_rational(result._mpf_)))


def _evaluated(term: Term, point: Point) -> Any:
    if term.op in ("num", "var"):
        exact = term.data if term.op == "num" else point[term]
        return mpmath.mpf(exact.numerator) / exact.denominator
    try:
        if term.op in BINDERS:
            result = _closed(substitute(term, {symbol: num(point[symbol]) for symbol in term.free}))
        else:
            result = _operation(term.op, len(term.args))(*(_evaluated(arg, point) for arg in term.args))
        result = mpmath.chop(mpmath.mpmathify(result)) if isinstance(result, mpmath.mpc) else mpmath.mpf(result)
    except (ZeroDivisionError, ValueError, TypeError):
        raise Undefined(f"{term} is undefined") from None
    if isinstance(result, mpmath.mpc) or not mpmath.isfinite(result):
        raise Undefined(f"{term} is undefined")
    return result


@cache
def _operation(op: str, arity: int) -> Callable[..., Any]:
    if op == "imag_dilog":
        return lambda u, v: mpmath.im(mpmath.polylog(2, mpmath.mpc(u, v)))
    if op == "polygamma":
        return mpmath.psi
    names = tuple(var(f"x{index}") for index in range(arity))
    return sympy.lambdify([to_sympy(name) for name in names], to_sympy(Term(op, names)), "mpmath")


@lru_cache(maxsize=1000)
def _closed(term: Term) -> Any:
    expression = to_sympy(term, evaluate=True)
    if (quick := _by_quadrature(expression)) is not None:
        return quick
    return sympy.N(expression.doit() if term.op in ("diff", "limit") else expression, 20)


def _by_quadrature(expression: Any) -> Any:
    """A plain integral over a finite range, if that settles 18 digits. SymPy would take ten times as long."""
    if not isinstance(expression, sympy.Integral) or len(expression.limits) > 1:
        return None
    ((x, *ends),) = expression.limits
    if expression.function.has(sympy.Integral, sympy.Sum, sympy.Derivative, sympy.Limit):
        return None
    with mpmath.workdps(25), suppress(ArithmeticError, ValueError, TypeError, NameError):
        span = [mpmath.mpf(sympy.N(end, 30)) for end in ends]
        if all(map(mpmath.isfinite, span)):
            total, error = mpmath.quad(sympy.lambdify(x, expression.function, "mpmath"), span, error=True)
            if error + abs(total.imag) < 1e-18 * abs(total):
                return total.real
    return None


def holds(condition: Term, point: Point) -> bool:
    """Whether a relation or an `integer` condition holds; one with an undefined side does not."""
    try:
        sides = [value(side, point) for side in condition.args]
    except Undefined:
        return False
    if condition.op == "integer":
        return sides[0].denominator == 1
    gap = sides[0] - sides[1]
    gap *= abs(gap) > _TIE * max(map(abs, sides))
    return can_hold(condition.op, gap, gap)


def can_hold(relation: str, low: Fraction, high: Fraction) -> bool:
    """Whether some difference of the two sides between `low` and `high` satisfies the relation."""
    possible = {"<": low < 0, "<=": low <= 0, ">": high > 0, ">=": high >= 0}
    return (possible | {"==": low <= 0 <= high, "!=": low < 0 or high > 0})[relation]


def limits(symbol: Term, conditions: Sequence[Term], point: Point) -> Iterator[tuple[str, Fraction]]:
    """The conditions that compare the symbol itself with something known, as (relation, value)."""
    for condition in conditions:
        if condition.op in RELATIONS:
            mirrored = condition.op.translate(str.maketrans("<>", "><"))
            for relation, (left, right) in ((condition.op, condition.args), (mirrored, condition.args[::-1])):
                if left is symbol and right.free <= point.keys():
                    bound = value(right, point)
                    # A whole number that was reached through rounded steps.
                    yield relation, Fraction(round(bound)) if abs(bound - round(bound)) < _TIE * abs(bound) else bound


def integer_range(bounds: Sequence[tuple[str, Fraction]]) -> tuple[int | None, int | None]:
    lows = [math.floor(end) + 1 if sign == ">" else math.ceil(end) for sign, end in bounds if sign[0] == ">"]
    highs = [math.ceil(end) - 1 if sign == "<" else math.floor(end) for sign, end in bounds if sign[0] == "<"]
    return max(lows, default=None), min(highs, default=None)


def arguments(point: Point, integers: Any) -> dict[str, float]:
    """The point as keyword arguments for a user's function."""
    return {symbol.data: int(x) if symbol in integers else float(x) for symbol, x in point.items()}


def described(point: Point) -> str:
    shown = (f"{symbol} = {x if x.denominator < 10**6 else f'{float(x):.12g}'}" for symbol, x in point.items())
    return f" at {', '.join(shown)}" if point else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
