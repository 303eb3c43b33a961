"""Roots, absolute values, exponentials and logarithms in the normal form.

Products are split through absolute values, as in log(u*v) = log|u| + log|v|, which needs no branch condition.
An absolute value is dropped only where the sign is known.
"""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from math import floor, lcm

from flint import fmpq_mpoly, fmpz

from symgeo.kernel.algebra.ring import Generator, Plan, Ratio, Restart, Ring
from symgeo.kernel.errors import require
from symgeo.kernel.knowledge import Knowledge
from symgeo.kernel.linear import Signs, product_signs
from symgeo.terms import Term, call, num

_FINEST_ROOT = 120
_LARGEST_EXP_MULTIPLE = 120


def _integer_factors(value: Fraction) -> list[tuple[int, int]]:
    """Factors of |value| with exponents: primes, and for a huge number perhaps one composite."""
    found = []
    for whole, side in ((fmpz(abs(value.numerator)), 1), (fmpz(value.denominator), -1)):
        for factor, exponent in whole.factor() if whole.bit_length() <= 80 else whole.factor_smooth(16):
            while factor > 1 and factor.is_square():
                factor, exponent = factor.isqrt(), 2 * exponent
            found.append((int(factor), side * int(exponent)))
    return found


class Powers(Ring):
    def __init__(self, plan: Plan, knowledge: Knowledge) -> None:
        super().__init__(plan)
        self.knowledge = knowledge
        self._by_head: dict[Hashable, list[Generator]] = {}

    def signs(self, value: Ratio) -> Signs:
        above, below = (self.knowledge.signs(self.poly_term(poly)) for poly in (value.num, value.den))
        signs = product_signs(above, below - {0})
        if len(signs) > 1 and not value.is_zero and max(len(value.num), len(value.den)) > 1:
            signs &= self.knowledge.signs(self.factored_term(value))
        return signs

    def find(self, head: Hashable, *args: Ratio) -> Generator | None:
        for generator in self._by_head.get(head, ()):
            if len(args) == len(generator.args) and all(map(Ratio.equals, args, generator.args)):
                return generator
        return None

    def enter(self, head: Hashable, kind: str, term: Term, scale: int, *args: Ratio) -> Generator:
        generator = self.adjoin(kind, term, scale, args)
        self._by_head.setdefault(head, []).append(generator)
        return generator

    def atom(self, head: Hashable, term: Term, *args: Ratio) -> Ratio:
        """An opaque value, the same one for equal heads and arguments."""
        generator = self.find(head, *args) or self.enter(head, "atom", term, self.plan.scales.get(term, 1), *args)
        return self.lift(generator.poly**generator.scale)

    def as_atom(self, value: Ratio) -> Generator | None:
        """The generator, if the value is its `term`. Other generators are roots or exponentials of theirs."""
        generator = self.as_generator(value.num) if value.den.is_one() else None
        return generator if generator and generator.kind == "atom" and generator.scale == 1 else None

    def function(self, op: str, *args: Ratio) -> Ratio:
        return self.atom(op, call(op, *map(self.term, args)), *args)

    def _oriented(self, factor: fmpq_mpoly) -> fmpq_mpoly | None:
        """|factor| as a polynomial, if its sign is known."""
        signs = self.knowledge.signs(self.poly_term(factor))
        return factor if -1 not in signs else -factor if 1 not in signs else None

    def magnitude_power(self, value: Ratio, exponent: Fraction) -> Ratio:
        """|value|**exponent, where that is defined."""
        if value.is_zero:
            require(exponent > 0, "zero to a negative power")
            return value
        constant, factors = self.factors(value)
        result = self.lift(1)
        for whole, multiplicity in _integer_factors(constant):
            result *= self._factor_power(self.lift(whole).num, multiplicity * exponent)
        for factor, multiplicity in factors:
            result *= self._factor_power(factor, multiplicity * exponent)
        return result

    def root(self, value: Ratio, exponent: Fraction) -> Ratio:
        """A fractional power of a value that is not negative."""
        if self.plan.factors_radicands or value.constant is not None or exponent.denominator > _FINEST_ROOT:
            return self.magnitude_power(value, exponent)
        # n/d = n d**(2q - 1)/d**(2q), and the q-th root of the denominator is d**2 whatever the sign of d.
        radicand = self.reduced(value.num * value.den ** (2 * exponent.denominator - 1))
        whole = self._root("root", self.poly_term(radicand), radicand, exponent)
        return whole / self.lift(value.den) ** (2 * exponent.numerator)

    def _factor_power(self, factor: fmpq_mpoly, exponent: Fraction) -> Ratio:
        if exponent % 2 == 0:
            return self.lift(factor) ** int(exponent)
        generator, positive = self.as_generator(factor), self._oriented(factor)
        if positive is not None and exponent.denominator == 1:
            return self.lift(positive) ** int(exponent)
        if generator and generator.kind == "exp":
            return self.exp(generator.args[0] * (exponent / generator.scale))
        if generator and generator.kind in ("root", "magnitude"):
            return self.magnitude_power(self.lift(generator.radicand), exponent / generator.degree)
        if exponent.denominator > _FINEST_ROOT:
            return self._fine_power(factor, exponent)
        if generator and generator.kind == "atom" and positive == factor:
            # Measure the atom itself in a finer unit, so that 1 - x can factor over sqrt(x).
            self.plan.scales[generator.term] = generator.scale * exponent.denominator
            raise Restart
        if positive is not None:
            return self._root("root", self.poly_term(positive), positive, exponent)
        size = call("abs", self.poly_term(factor))
        return self._root("magnitude", size, self.reduced(factor * factor), exponent / 2)

    def _root(self, kind: str, term: Term, radicand: fmpq_mpoly, exponent: Fraction) -> Ratio:
        generator = self.find(kind, self.lift(radicand))
        scale = self.plan.scale((kind, generator.term if generator else term), exponent.denominator)
        require(scale <= 20 * _FINEST_ROOT, "roots of too many different orders")
        if generator is None:
            generator = self.enter(kind, kind, term, scale, self.lift(radicand))
            self.relate(generator, scale, radicand)
        whole, part = divmod(int(exponent * scale), scale)
        return self.lift(radicand) ** whole * self.lift(generator.poly**part)

    def _fine_power(self, factor: fmpq_mpoly, exponent: Fraction) -> Ratio:
        """A power whose denominator is too large for a root. Its whole part is still split off."""
        size, whole = self._factor_power(factor, Fraction(1)), floor(exponent)
        rest = self.atom("pow", self.term(size) ** (exponent - whole), size, self.lift(exponent - whole))
        return size**whole * rest

    def multiple_of_unit(self, head: str, weight: Fraction, part: Ratio, most: int) -> tuple[Ratio, Term, int, int]:
        """Write `weight * part` as `count * unit/scale` with |count| and scale at most about `most`."""
        term = self.term(part)
        scale = lcm(self.plan.scales.get((head, term), 1), weight.denominator)
        if scale > most or abs(weight * scale) > most:
            return part * abs(weight), term * abs(weight), 1, 1 if weight > 0 else -1
        scale = self.plan.scale((head, term), weight.denominator)
        return part, term, scale, int(weight * scale)

    def exp(self, value: Ratio) -> Ratio:
        result = self.lift(1)
        for weight, part in self.summands(value):
            result *= self._exp_summand(weight, part)
        return result

    def _exp_summand(self, weight: Fraction, part: Ratio) -> Ratio:
        if generator := self.as_atom(part):
            if generator.term.op in ("log", "loggamma") and generator.args and abs(weight) <= 500:
                return self.magnitude_power(generator.args[0], weight)
            if generator.term.op == "LambertW" and 0 not in self.signs(generator.args[0]):
                return self.magnitude_power(generator.args[0] / part, weight)
        unit, term, scale, count = self.multiple_of_unit("exp", weight, part, _LARGEST_EXP_MULTIPLE)
        generator = self.find(("exp", scale), unit) or self.enter(("exp", scale), "exp", term, scale, unit)
        return self.lift(generator.poly) ** count

    def log(self, value: Ratio) -> Ratio:
        """log|value|, where the value is not zero."""
        require(not value.is_zero, "the logarithm of zero")
        constant, factors = self.factors(value)
        result = self.lift(0)
        for whole, multiplicity in _integer_factors(constant):
            result += self.atom("log", call("log", num(whole)), self.lift(whole)) * multiplicity
        for factor, multiplicity in factors:
            result += self._factor_log(factor) * multiplicity
        return result

    def _factor_log(self, factor: fmpq_mpoly) -> Ratio:
        generator = self.as_generator(factor)
        if generator and generator.kind == "exp":
            return generator.args[0] / generator.scale
        if generator and generator.kind in ("root", "magnitude"):
            return self.log(self.lift(generator.radicand)) / generator.degree
        if generator and generator.term.op == "LambertW":
            return (self.log(generator.args[0]) - self.lift(factor**generator.scale)) / generator.scale
        if generator and generator.term.op == "pow" and generator.kind == "atom" and len(generator.args) == 2:
            base, exponent = generator.args
            if 0 not in self.signs(base):
                return self.log(base) * exponent / generator.scale
        scale = generator.scale if generator else 1
        if known := self.find("log", self.lift(factor**scale)):
            return self.lift(known.poly**known.scale) / scale
        positive = self._oriented(factor**scale)
        inside = call("abs", self.poly_term(factor**scale)) if positive is None else self.poly_term(positive)
        term = call("log", inside)
        if inside.op == "gamma" and self.knowledge.signs(inside.args[0]) <= {0, 1}:
            term = call("loggamma", inside.args[0])
        return self.atom("log", term, self.lift(factor**scale)) / scale
