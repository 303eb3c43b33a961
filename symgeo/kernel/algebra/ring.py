"""Quotients of polynomials in generators that stand for terms.

Invariant: wherever the terms being normalised are defined, so is every generator in use, and no denominator is zero.
Only true relations between generators are used, so a quotient that reduces to 0 is zero. The converse can fail.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.errors import require
from symgeo.terms import ONE, Term, add, call, mul, num, order

_MOST_MONOMIALS = 30_000
_MOST_FACTORED_DEGREE = 400


class Restart(Exception):
    """The plan has changed, so the work so far must be redone."""


@dataclass
class Plan:
    """Choices that outlive a restart: the number of generators, and the unit in which each is measured."""

    size: int = 12
    factors_radicands: bool = True
    scales: dict[Hashable, int] = field(default_factory=dict)
    shifts: dict[Hashable, int] = field(default_factory=dict)

    def scale(self, key: Hashable, denominator: int) -> int:
        """A common denominator for everything measured under this key."""
        scale = self.scales.setdefault(key, denominator)
        if scale % denominator:
            self.scales[key] = lcm(scale, denominator)
            raise Restart
        return scale

    def largest(self, key: Hashable, shift: int) -> int:
        """The largest shift seen under this key."""
        if shift > self.shifts.setdefault(key, shift):
            self.shifts[key] = shift
            raise Restart
        return self.shifts[key]


@dataclass(eq=False)
class Generator:
    """Stands for `term**(1/scale)`, or for `exp(term/scale)` if its kind is "exp".

    If `radicand` is set, `generator**degree` equals it. `args` are the normal forms that the term was made from.
    """

    kind: str
    term: Term
    poly: fmpq_mpoly
    scale: int = 1
    args: tuple[Ratio, ...] = ()
    radicand: fmpq_mpoly | None = None
    degree: int = 0

    def power_term(self, exponent: int) -> Term:
        return _power_term(self.kind, self.term, exponent, self.scale)


@lru_cache(maxsize=20_000)
def _power_term(kind: str, term: Term, exponent: int, scale: int) -> Term:
    share = Fraction(exponent, scale)
    return call("exp", term * share) if kind == "exp" else term ** (2 * share if kind == "magnitude" else share)


def rational(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Ratio:
    __slots__ = ("den", "num", "ring")

    def __init__(self, ring: Ring, numerator: fmpq_mpoly, denominator: fmpq_mpoly) -> None:
        self.ring, self.num, self.den = ring, numerator, denominator

    @property
    def is_zero(self) -> bool:
        return self.num.is_zero()

    @property
    def constant(self) -> Fraction | None:
        """The value, if it is a rational number."""
        if self.num.is_constant() and self.den.is_one():
            return Fraction(0) if self.is_zero else rational(self.num.leading_coefficient())
        return None

    def equals(self, other: Ratio) -> bool:
        return self.ring.reduced(self.num * other.den - other.num * self.den).is_zero()

    def __add__(self, operand: Ratio | int | Fraction) -> Ratio:
        other = self.ring.lift(operand)
        if self.den == other.den:
            return self.ring.ratio(self.num + other.num, self.den)
        shared = self.den.gcd(other.den)
        mine, theirs = self.den / shared, other.den / shared
        return self.ring.ratio(self.num * theirs + other.num * mine, self.den * theirs)

    def __neg__(self) -> Ratio:
        return Ratio(self.ring, -self.num, self.den)

    def __sub__(self, other: Ratio | int | Fraction) -> Ratio:
        return self + -other

    def __mul__(self, operand: Ratio | int | Fraction) -> Ratio:
        other = self.ring.lift(operand)
        require(len(self.num) * len(other.num) < 200 * _MOST_MONOMIALS, "a product is too large to expand")
        left, right = self.num.gcd(other.den), other.num.gcd(self.den)
        return self.ring.ratio((self.num / left) * (other.num / right), (self.den / right) * (other.den / left))

    def __truediv__(self, operand: Ratio | int | Fraction) -> Ratio:
        other = self.ring.lift(operand)
        require(not other.is_zero, "division by zero")
        return self * Ratio(self.ring, other.den, other.num)

    def can_raise_to(self, exponent: int) -> bool:
        size, count = abs(exponent), max(len(self.num), len(self.den))
        bits = max(value.height_bits() for value in [*self.num.coeffs(), *self.den.coeffs()])
        if count == 1:
            return size * (bits - 1) <= 100_000 and size <= 10**5
        return size <= 2 or (size <= 500 and comb(size + count - 1, size) <= 30 * _MOST_MONOMIALS)

    def __pow__(self, exponent: int) -> Ratio:
        require(self.can_raise_to(exponent), "a power is too large to expand")
        above, below = (self.num, self.den) if exponent >= 0 else (self.den, self.num)
        return self.ring.ratio(above ** abs(exponent), below ** abs(exponent))


class Ring:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.context = fmpq_mpoly_ctx.get(("g", plan.size), "lex")
        self.generators: list[Generator] = []
        self._algebraic: list[Generator] = []
        self._one = self.context.constant(1)

    def adjoin(self, kind: str, term: Term, scale: int = 1, args: tuple[Ratio, ...] = ()) -> Generator:
        if len(self.generators) == self.plan.size:
            require(self.plan.size < 512, "too many distinct parts")
            self.plan.size *= 2
            raise Restart
        # Later generators come first in the order, so that division removes them in favour of earlier ones.
        poly = self.context.gen(self.plan.size - 1 - len(self.generators))
        self.generators.append(Generator(kind, term, poly, scale, args))
        return self.generators[-1]

    def relate(self, generator: Generator, degree: int, radicand: fmpq_mpoly) -> None:
        generator.degree, generator.radicand = degree, radicand
        self._algebraic.insert(0, generator)

    def lift(self, value: Ratio | fmpq_mpoly | int | Fraction) -> Ratio:
        if isinstance(value, Ratio):
            return value
        if isinstance(value, int | Fraction):
            return Ratio(self, self.context.constant(fmpq(value.numerator, value.denominator)), self._one)
        return self.ratio(value, self._one)

    def reduced(self, poly: fmpq_mpoly) -> fmpq_mpoly:
        for generator in self._algebraic:
            poly %= generator.poly**generator.degree - generator.radicand
        require(len(poly) <= _MOST_MONOMIALS, "a polynomial is too large")
        return poly

    def ratio(self, numerator: fmpq_mpoly, denominator: fmpq_mpoly) -> Ratio:
        numerator, denominator = self.reduced(numerator), self.reduced(denominator)
        if denominator.is_one():
            return Ratio(self, numerator, denominator)
        require(not denominator.is_zero(), "division by zero")
        for generator in self._algebraic if not denominator.is_constant() else ():
            # A root that divides the denominator is not zero, so both parts may be multiplied by it.
            while generator.kind != "sin" and (denominator % generator.poly).is_zero():
                numerator = self.reduced(numerator * generator.poly)
                denominator = self.reduced(denominator * generator.poly)
                require(not denominator.is_zero(), "division by zero")
        shared = numerator.gcd(denominator)
        denominator /= shared
        leading = denominator.leading_coefficient()
        return Ratio(self, numerator / (shared * leading), denominator / leading)

    def powers(self, exponents: tuple[int, ...]) -> list[tuple[Generator, int]]:
        return [(generator, int(e)) for generator, e in zip(self.generators, exponents[::-1], strict=False) if e > 0]

    def generators_of(self, *polys: fmpq_mpoly) -> list[Generator]:
        return list(dict.fromkeys(generator for poly in polys for generator, _ in self.powers(poly.degrees())))

    def monomials(self, poly: fmpq_mpoly) -> Iterator[tuple[Fraction, list[tuple[Generator, int]]]]:
        return ((rational(coefficient), self.powers(exponents)) for exponents, coefficient in poly.terms())

    def as_generator(self, poly: fmpq_mpoly) -> Generator | None:
        if len(poly) == 1 and poly.total_degree() == 1 and poly.leading_coefficient() == 1:
            return self.generators_of(poly)[0]
        return None

    def summands(self, value: Ratio) -> list[tuple[Fraction, Ratio]]:
        """The value as a rational combination of monomials and of monomials over its denominator."""
        whole, rest = divmod(value.num, value.den)
        parts = []
        for poly, denominator in ((whole, self._one), (rest, value.den)):
            for exponents, coefficient in poly.terms():
                parts.append((rational(coefficient), self.ratio(self.context.term(1, exponents), denominator)))
        return parts

    def factors(self, value: Ratio) -> tuple[Fraction, list[tuple[fmpq_mpoly, int]]]:
        """A rational constant, and factors with their exponents, negative for those of the denominator."""
        constant, found = Fraction(1), []
        for poly, side in ((value.num, 1), (value.den, -1)):
            for generator in self._algebraic:
                # Undo sin**2 = 1 - cos**2, so that the root of a squared sine is recognised.
                while generator.kind == "sin" and not poly.is_zero() and (poly % generator.radicand).is_zero():
                    poly = poly / generator.radicand
                    found.append((generator.poly, 2 * side))
            easy = len(poly) == 1 or (poly.total_degree() <= _MOST_FACTORED_DEGREE and len(poly) <= 3000)
            scale, parts = poly.factor() if easy else poly.factor_squarefree()
            constant *= rational(fmpq(scale)) ** side
            found += [(part, side * int(exponent)) for part, exponent in parts]
        merged: dict[str, tuple[fmpq_mpoly, int]] = {}
        for part, exponent in found:
            # Only powers on the same side merge: a factor of the denominator is known not to vanish.
            key = f"{exponent > 0}{part}"
            merged[key] = part, exponent + merged.get(key, (part, 0))[1]
        return constant, list(merged.values())

    def poly_term(self, poly: fmpq_mpoly) -> Term:
        parts = [
            (_monomial_term(*[generator.power_term(exponent) for generator, exponent in powers]), coefficient)
            for coefficient, powers in self.monomials(poly)
        ]
        parts.sort(key=lambda pair: order(pair[0]))
        return add(*[part if coefficient == 1 else mul(coefficient, part) for part, coefficient in parts])

    def term(self, value: Ratio) -> Term:
        """The value as one expanded quotient."""
        return self.poly_term(value.num) / self.poly_term(value.den)

    def factored_term(self, value: Ratio) -> Term:
        constant, factors = self.factors(value)
        above, below = [num(constant)], [ONE]
        for factor, exponent in factors:
            generator = self.as_generator(factor)
            power = generator.power_term(abs(exponent)) if generator else self.poly_term(factor) ** abs(exponent)
            (above if exponent > 0 else below).append(power)
        return mul(*sorted(above, key=order)) / mul(*sorted(below, key=order))


@lru_cache(maxsize=50_000)
def _monomial_term(*factors: Term) -> Term:
    exponents = sorted((factor.args[0] for factor in factors if factor.op == "exp"), key=order)
    others = [factor for factor in factors if factor.op != "exp"]
    return mul(*sorted([*others, call("exp", add(*exponents))] if exponents else others, key=order))
