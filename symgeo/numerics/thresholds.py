"""The collapse threshold epsilon*(alpha) and the other columns of its table, correctly rounded.

Newton's method finds the angle at which G vanishes. Arb then encloses the root by an interval Newton step; mpmath
estimates the error from two precisions. If an enclosure straddles a rounding boundary, the precision goes up.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath
from flint import arb
from sympy import Expr

from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import ARB, MPMATH, Engine, read_precision
from symgeo.numerics.ratios import aspect_ratio, ratio_text
from symgeo.numerics.rounding import CHECK_BITS, SPARE_BITS, as_mpf, estimated_balls, round_ball, round_ratio
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

Formula = Callable[[Expr, Expr], Expr]

# Each column as a function of the root's angle and alpha.
_COLUMNS: dict[str, Formula] = {
    "lambda_minus": lambda t, alpha: law.lower_edge(alpha),
    "lambda_plus": lambda t, alpha: law.upper_edge(alpha),
    "epsilon_star": law.eigenvalue,
    "r_star": law.tail_mass,
    "epsilon_upper": lambda t, alpha: pca.conjugate_above(law.eigenvalue(t, alpha)),
}
_GUESS_BITS = 7


def collapse_threshold(alpha: str | Fraction | float, *, digits: int = 50, engine: str = "arb") -> mpmath.mpf:
    """The floor epsilon* below 1 from which rank 0 is the best model, rounded to `digits` significant digits.

    `alpha` lies in (0, 1); a float stands for the decimal that it prints as. With `engine="arb"` the digits are
    certified. Show them all with `mpmath.nstr(value, digits)`.
    """
    chosen, digits = read_precision(engine, digits, rows=1)
    (value,) = _rounded(aspect_ratio(alpha), (law.eigenvalue,), digits, chosen, lambda done: None)
    return as_mpf(value, digits)


def threshold_table(
    alphas: Sequence[str | Fraction | float],
    *,
    digits: int = 15,
    engine: str = "arb",
    progress: Callable[[float], object] = lambda rows: None,
) -> list[dict[str, str]]:
    """One row of text for each alpha: alpha itself, exactly, and five correctly rounded values.

    `progress` is called with the number of rows done so far, parts of a row included.
    """
    chosen, digits = read_precision(engine, digits, rows=len(alphas))
    rows: list[dict[str, str]] = []
    for alpha in [aspect_ratio(alpha) for alpha in alphas]:
        values = _exact_edges(alpha, digits)
        names = [name for name in _COLUMNS if name not in values]
        formulas = tuple(_COLUMNS[name] for name in names)
        rounded = _rounded(alpha, formulas, digits, chosen, lambda done: progress(len(rows) + done))
        values.update(zip(names, rounded, strict=True))
        rows.append({"alpha": ratio_text(alpha)} | {name: format(values[name], "g") for name in _COLUMNS})
        progress(len(rows))
    return rows


def _exact_edges(alpha: Fraction, digits: int) -> dict[str, Decimal]:
    """The edges where they are rational. Only then can one be an exact tie, which no enclosure would settle."""
    root = Fraction(math.isqrt(alpha.numerator), math.isqrt(alpha.denominator))
    if root * root != alpha:
        return {}
    edges = {
        name: compile_formula(_COLUMNS[name], {"sqrt": lambda _: root}) for name in ("lambda_minus", "lambda_plus")
    }
    values = {name: edge(None, alpha) for name, edge in edges.items()}
    return {name: round_ratio(value.numerator, value.denominator, digits) for name, value in values.items()}


def _rounded(
    alpha: Fraction, formulas: tuple[Formula, ...], digits: int, engine: Engine, progress: Callable[[float], object]
) -> list[Decimal]:
    # G is of order alpha, and is a sum of terms of order 1 divided by alpha and by 1 - alpha.
    cancelled = math.ceil(-2 * math.log2(alpha) - math.log2(1 - alpha))
    enclose = _certified if engine is ARB else _estimated
    for spare in SPARE_BITS:
        goal, guard = math.ceil(digits * math.log2(10)) + spare, cancelled + spare
        with engine.precision(53):
            t = engine.exact(_guess(float(alpha)))
        # The enclosure makes the last Newton step, so it starts from half the bits.
        for bits in _doublings(_GUESS_BITS, (goal + guard) // 2):
            t = _newton(engine, t, alpha, bits + guard)
            progress(min(1, bits / goal) ** 2)
        balls = enclose(formulas, t, alpha, goal + guard)
        with ARB.precision(goal + guard):
            values = [value for ball in balls if (value := round_ball(ball, digits)) is not None]
        if len(values) == len(formulas):
            return values
    raise ArithmeticError(f"could not settle digit {digits} at alpha = {ratio_text(alpha)}")


def _guess(alpha: float) -> float:
    """The root's angle to about three digits, from the limits of epsilon* as alpha tends to 0 and to 1."""
    x = math.sqrt(alpha)
    return math.acos(-(0.8583 / (1 + 1.083 * x) + x) / 2)


def _doublings(known: int, goal: int) -> Iterator[int]:
    """The bits that successive Newton steps reach, each about twice the last, ending at `goal`."""
    if goal > known:
        yield from _doublings(known, goal // 2 + 1)
        yield goal


@cache
def _compiled(engine: Engine, *formulas: Formula) -> Callable[[Any, Any], tuple[Any, ...]]:
    return compile_formula(lambda t, alpha: tuple(formula(t, alpha) for formula in formulas), engine.arithmetic)


def _newton(engine: Engine, t: Any, alpha: Fraction, bits: int) -> Any:
    with engine.precision(bits):
        ratio = engine.exact(alpha)
        value, slope = _compiled(engine, pca.threshold_function, pca.threshold_slope)(t, ratio)
        return engine.midpoint(t - value / slope)


def _certified(formulas: tuple[Formula, ...], t: arb, alpha: Fraction, bits: int) -> Sequence[arb]:
    """Balls that contain the formulas' values at the root near t; none if that root cannot be certified.

    If t - G(t)/G'(T) lies inside a ball T around t, it contains a root, by the mean value theorem. G has only one
    root with a floor below 1.
    """
    with ARB.precision(bits):
        ratio = ARB.exact(alpha)
        value, slope = _compiled(ARB, pca.threshold_function, pca.threshold_slope)(t, ratio)
        around = arb(t, 2 * (value / slope).abs_upper())
        slopes, floors = _compiled(ARB, pca.threshold_slope, law.eigenvalue)(around, ratio)
        root = t - value / slopes
        if not (root.is_finite() and around.contains(root) and floors < 1 and 0 < around < arb.pi()):
            return []
        return _compiled(ARB, *formulas)(root, ratio)


def _estimated(formulas: tuple[Formula, ...], t: mpmath.mpf, alpha: Fraction, bits: int) -> Sequence[arb]:
    """Balls around mpmath's values, as wide as the change from one more Newton step at a higher precision."""
    results = []
    for precision in (bits, bits + CHECK_BITS):
        t = _newton(MPMATH, t, alpha, precision)
        with MPMATH.precision(precision):
            results.append(_compiled(MPMATH, *formulas)(t, MPMATH.exact(alpha)))
    with MPMATH.precision(bits):
        (floor,) = _compiled(MPMATH, law.eigenvalue)(t, MPMATH.exact(alpha))
        if not (floor < 1 and 0 < t < math.pi):
            return []
    return estimated_balls(results[0], results[1], bits)
