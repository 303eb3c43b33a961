"""Exact points from z3, at which a strict inequality may fail although it holds at every rational point."""

from fractions import Fraction
from math import gcd
from typing import Any

from flint import fmpq, fmpz_poly

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.knowledge import Knowledge
from symgeo.kernel.polynomials.lines import exact
from symgeo.kernel.polynomials.solver import solve
from symgeo.terms import HALF, Term, num

_EFFORT = 500_000
_DIGITS = 60


def _in_radicals(poly: fmpz_poly, near: Fraction) -> Term | None:
    """The root near a number, if the polynomial is linear or quadratic in some power of its unknown."""
    step = gcd(*(power for power, weight in enumerate(poly.coeffs()) if weight))
    weights = [Fraction(int(weight)) for weight in poly.coeffs()[::step]]
    if len(weights) == 2:
        power = num(-weights[0] / weights[1])
    elif len(weights) == 3:
        middle = -weights[1] / (2 * weights[2])
        spread = num(middle**2 - weights[0] / weights[2]) ** HALF
        power = middle + spread if near**step > middle else middle - spread
    else:
        return None
    size = power if near**step > 0 else -power
    return size ** Fraction(1, step) if near > 0 else -(size ** Fraction(1, step))


def _fraction(number: Any) -> Fraction:
    """Through FLINT, since Python limits the digits that it converts."""
    return rational(fmpq(number.as_string()))


def _exact(number: Any) -> Term:
    if hasattr(number, "as_fraction"):
        return num(_fraction(number))
    near = _fraction(number.approx(_DIGITS))
    factors = (factor for factor, _ in fmpz_poly([int(_fraction(weight)) for weight in number.poly()]).factor()[1])
    return _in_radicals(min(factors, key=lambda factor: abs(factor(exact(near)))), near) or num(near)


def suggested_values(knowledge: Knowledge, relations: tuple[Term, ...]) -> dict[Term, Term] | None:
    """Values of the variables at which z3 finds that the relations hold, in radicals where those are simple."""
    model, values = solve(knowledge, relations, _EFFORT)[1], {}
    for term, number in model.items():
        if term.op == "var":
            values[term] = _exact(number)
        elif term.op == "pow" and term.args[0].op == "var" and term.args[1].op == "num":
            values[term.args[0]] = _exact(number) ** int(1 / term.args[1].data)
    return values if model else None
