"""Polynomials with the signs that they can have, and how one such line follows from others."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.context import power_signs
from symgeo.kernel.errors import require
from symgeo.kernel.linear import ANY, SIGNS, Signs, product_signs, sum_signs

_HIGHEST_POWER = 1000
MOST_MONOMIALS = 100_000


@dataclass(frozen=True, eq=False)
class Line:
    """At every solution of the system, the polynomial has one of these signs."""

    poly: fmpq_mpoly
    signs: Signs

    @property
    def is_absurd(self) -> bool:
        return not self.signs or (self.poly.is_constant() and sign(self.poly.leading_coefficient()) not in self.signs)


def sign(value: fmpq | Fraction) -> int:
    return (value > 0) - (value < 0)


def exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def unknowns_of(poly: fmpq_mpoly) -> set[int]:
    return {unknown for unknown, degree in enumerate(poly.degrees()) if degree > 0}


def coefficients(poly: fmpq_mpoly, unknown: int) -> list[fmpq_mpoly]:
    """The coefficients of the powers of one unknown, lowest first."""
    found, x = [], poly.context().gen(unknown)
    while not poly.is_zero():
        poly, constant = divmod(poly, x)
        found.append(constant)
    return found


def is_homogeneous(poly: fmpq_mpoly) -> bool:
    return len({sum(powers) for powers in poly.monoms()}) <= 1


def _times(first: fmpq_mpoly, second: fmpq_mpoly) -> fmpq_mpoly:
    require(len(first) * len(second) <= 200 * MOST_MONOMIALS, "a product is too large to expand")
    product = first * second
    require(len(product) <= MOST_MONOMIALS, "a polynomial is too large")
    return product


def summed(ring: fmpq_mpoly_ctx, monomials: Iterable[tuple[Fraction, Iterable[tuple[Line, int]]]]) -> Line:
    """A sum of multiples of products of powers of lines. An even power is a square, so it is not negative."""

    @cache
    def raised(line: Line, power: int) -> fmpq_mpoly:
        return line.poly if power == 1 else _times(raised(line, power // 2), raised(line, power - power // 2))

    total, signs = ring.constant(0), SIGNS["=="]
    for weight, powers in monomials:
        product, own = ring.constant(exact(weight)), frozenset([sign(weight)])
        for line, power in powers:
            require(type(power) is int and 1 <= power <= _HIGHEST_POWER, "a power is out of range")
            product, own = _times(product, raised(line, power)), product_signs(own, power_signs(line.signs, power))
        total, signs = total + product, sum_signs(signs, own)
    return Line(total, signs)


def quotient(product: Line, factor: Line) -> Line:
    """The other factor of a product."""
    require(not factor.poly.is_zero(), "division by zero")
    other, remainder = divmod(product.poly, factor.poly)
    require(remainder.is_zero(), "not a factor")
    return Line(other, frozenset(s for s in ANY if any(s * known in product.signs for known in factor.signs)))


def meet(first: Line, second: Line) -> Line:
    require(first.poly == second.poly, "not the same polynomial")
    return Line(first.poly, first.signs & second.signs)
