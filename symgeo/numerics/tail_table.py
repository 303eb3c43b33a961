"""The Marchenko-Pastur integrals r, I_-1 and I_log above any cutoff, correctly rounded to any number of digits."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import mpmath
from flint import arb
from sympy import Expr

from symgeo.errors import InputError
from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import ARB, Engine, read_precision
from symgeo.numerics.ratios import MOST_ROWS, Exact, aspect_ratio, exact_number, ratio_text
from symgeo.numerics.rounding import CHECK_BITS, SPARE_BITS, as_mpf, estimated_balls, round_ball, round_ratio
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

Formulas = Callable[[Expr, Expr], tuple[Expr, ...]]


class TailIntegrals(NamedTuple):
    """The integrals of 1, 1/lam and log(lam) against the density, above a cutoff."""

    r: mpmath.mpf
    inverse: mpmath.mpf
    log: mpmath.mpf


def tail_integrals(alpha: Exact, cutoff: Exact, *, digits: int = 50, engine: str = "mpmath") -> TailIntegrals:
    """r, I_-1 and I_log of equation 27 above `cutoff`, each rounded to `digits` significant digits.

    `alpha` lies in (0, 1); a float stands for the decimal that it prints as. With `engine="arb"` the digits are
    certified. Show them all with `mpmath.nstr(value, digits)`.
    """
    chosen, digits = read_precision(engine, digits, rows=1)
    values = _integrals(aspect_ratio(alpha), exact_number("cutoff", cutoff), digits, chosen)
    return TailIntegrals(*(as_mpf(value, digits) for value in values))


def tail_table(
    alphas: Sequence[Fraction],
    cutoffs: Sequence[Fraction],
    *,
    digits: int,
    engine: str,
    progress: Callable[[float], object],
) -> list[dict[str, str]]:
    """One row of text for each alpha and cutoff. `progress` is called with the number of rows done so far."""
    if (count := len(alphas) * len(cutoffs)) > MOST_ROWS:
        raise InputError(f"a table has at most {MOST_ROWS:,} rows, not {count:,}")
    chosen, digits = read_precision(engine, digits, rows=count)
    rows = []
    for alpha, cutoff in product(alphas, cutoffs):
        r, inverse, log = (format(value, "g") for value in _integrals(alpha, cutoff, digits, chosen))
        place = {"alpha": ratio_text(alpha), "cutoff": ratio_text(cutoff)}
        rows.append(place | {"r": r, "i_inverse": inverse, "i_log": log})
        progress(len(rows))
    return rows


def _integrals(alpha: Fraction, cutoff: Fraction, digits: int, engine: Engine) -> list[Decimal]:
    # The product of the distances from the two edges, which is rational though they are not.
    depth = 4 * alpha - (cutoff - 1 - alpha) ** 2
    cancelled = 2 * _smallness(alpha) + 2 * _smallness(1 - alpha)
    if depth > 0:
        return _rounded(_in_the_bulk, alpha, cutoff, digits, cancelled + 3 * _smallness(depth), engine)
    if cutoff > 1 + alpha:
        return [Decimal(0)] * 3
    # Two of the three are then rational, and could be exact ties, which no enclosure would settle.
    rational = [round_ratio(*value.as_integer_ratio(), digits) for value in (Fraction(1), 1 / (1 - alpha))]
    return rational + _rounded(_whole_log, alpha, cutoff, digits, cancelled, engine)


def _smallness(value: Fraction) -> int:
    """About how many binary zeros follow the point."""
    return max(0, value.denominator.bit_length() - value.numerator.bit_length())


def _in_the_bulk(cutoff: Expr, alpha: Expr) -> tuple[Expr, ...]:
    t = law.angle(cutoff, alpha)
    return law.tail_mass(t, alpha), law.tail_inverse(t, alpha), law.tail_log(t, alpha)


def _whole_log(cutoff: Expr, alpha: Expr) -> tuple[Expr, ...]:
    """The error at full rank is I_-1 + I_log - r."""
    return (pca.full_rank_limit(alpha) - 1 / (1 - alpha) + 1,)


@cache
def _compiled(formulas: Formulas, engine: Engine) -> Callable[[Any, Any], tuple[Any, ...]]:
    return compile_formula(formulas, engine.arithmetic)


def _rounded(
    formulas: Formulas, alpha: Fraction, cutoff: Fraction, digits: int, guard: int, engine: Engine
) -> list[Decimal]:
    def evaluate(bits: int) -> Sequence[Any]:
        with engine.precision(bits):
            return _compiled(formulas, engine)(engine.exact(cutoff), engine.exact(alpha))

    def enclose(bits: int) -> Sequence[arb]:
        return evaluate(bits) if engine is ARB else estimated_balls(evaluate(bits), evaluate(bits + CHECK_BITS), bits)

    for spare in SPARE_BITS:
        bits = math.ceil(digits * math.log2(10)) + guard + 2 * spare
        balls = enclose(bits)
        with ARB.precision(bits):
            values = [value for ball in balls if (value := round_ball(ball, digits)) is not None]
        if len(values) == len(balls):
            return values
    raise ArithmeticError(f"could not settle digit {digits} at alpha = {ratio_text(alpha)}")
