"""Trigonometric functions and their inverses in the normal form."""

from fractions import Fraction
from math import pi

from symgeo.kernel.algebra.powers import Powers
from symgeo.kernel.algebra.ring import Ratio
from symgeo.kernel.enclosure import enclose
from symgeo.terms import HALF, PI, call

Rotation = tuple[Ratio, Ratio]  # A cosine and a sine.
_LARGEST_MULTIPLE = 24


def _composed(first: Rotation, second: Rotation) -> Rotation:
    return first[0] * second[0] - first[1] * second[1], first[1] * second[0] + first[0] * second[1]


class Angles(Powers):
    @property
    def pi(self) -> Ratio:
        return self.atom("pi", PI)

    def sqrt(self, value: Ratio | int) -> Ratio:
        return self.magnitude_power(self.lift(value), Fraction(1, 2))

    def rotation(self, angle: Ratio) -> Rotation:
        """The cosine and the sine."""
        result = self.lift(1), self.lift(0)
        for weight, part in self.summands(angle):
            result = _composed(result, self._summand_rotation(weight, part))
        return result

    def _repeated(self, rotation: Rotation, count: int) -> Rotation:
        step, result = (rotation[0], rotation[1] if count > 0 else -rotation[1]), (self.lift(1), self.lift(0))
        for _ in range(abs(count)):
            result = _composed(result, step)
        return result

    def _fraction_of_pi(self, weight: Fraction) -> Rotation:
        """For a multiple of 1/12."""
        if weight.denominator <= 2:
            return self._repeated((self.lift(0), self.lift(1)), int(2 * weight) % 4)
        if weight.denominator == 4:
            return self._repeated((self.sqrt(2) / 2, self.sqrt(2) / 2), int(4 * weight) % 8)
        if weight.denominator <= 6:
            return self._repeated((self.sqrt(3) / 2, self.lift(1) / 2), int(6 * weight) % 12)
        return _composed(self._fraction_of_pi(Fraction(1, 4)), self._fraction_of_pi(weight - Fraction(1, 4)))

    def _summand_rotation(self, weight: Fraction, part: Ratio) -> Rotation:
        turns = part / self.pi if any(g.term is PI for g in self.generators_of(part.num)) else None
        if turns and turns.constant == 1 and 12 % weight.denominator == 0:
            return self._fraction_of_pi(weight)
        if turns and turns.constant == 1:
            weight = (weight + 1) % 2 - 1
        elif turns and weight.denominator == 1 and self.knowledge.is_integer(self.term(turns)):
            return self.alternating(turns * weight), self.lift(0)
        generator = self.as_atom(part)
        if generator and weight.denominator == 1 and abs(weight) <= _LARGEST_MULTIPLE:
            if generator.term.op == "atan":
                length = self.sqrt(generator.args[0] ** 2 + 1)
                return self._repeated((self.lift(1) / length, generator.args[0] / length), int(weight))
            if generator.term.op == "asin":
                return self._repeated((self.sqrt(-(generator.args[0] ** 2) + 1), generator.args[0]), int(weight))
        unit, term, scale, count = self.multiple_of_unit("angle", weight, part, _LARGEST_MULTIPLE)
        unit, term = unit / scale, term * Fraction(1, scale)
        cosine = self.find("cos", unit) or self.enter("cos", "cos", call("cos", term), 1, unit)
        if (sine := self.find("sin", unit)) is None:
            sine = self.enter("sin", "sin", call("sin", term), 1, unit)
            self.relate(sine, 2, 1 - cosine.poly**2)
        return self._repeated((self.lift(cosine.poly), self.lift(sine.poly)), count)

    def alternating(self, exponent: Ratio) -> Ratio:
        """(-1)**exponent, for a whole exponent."""
        parts = self.summands(exponent)
        if not all(weight.denominator == 1 and self.knowledge.is_integer(self.term(part)) for weight, part in parts):
            parts = [(Fraction(1), exponent)]
        result = self.lift(1)
        for weight, part in parts:
            if weight % 2 and part.constant == 1:
                result = -result
            elif weight % 2:
                if (generator := self.find("parity", part)) is None:
                    generator = self.enter("parity", "parity", call("pow", -1, self.term(part)), 1, part)
                    self.relate(generator, 2, self.lift(1).num)
                result *= self.lift(generator.poly)
        return result

    def inverse(self, op: str, value: Ratio) -> Ratio:
        """asin or atan."""
        if value.is_zero:
            return value
        for angle in self._candidate_angles(op, value):
            cosine, sine = self.rotation(angle)
            if (value * cosine if op == "atan" else value).equals(sine):
                return angle
        if value.num.leading_coefficient() < 0:
            return -self.function(op, -value)
        return self.function(op, value)

    def _candidate_angles(self, op: str, value: Ratio) -> list[Ratio]:
        """Angles in [-pi/2, pi/2] that might be the answer."""
        term = call(op, self.term(value))
        if not term.free:
            twelfths = float(enclose(term).ball) * 12 / pi
            if abs(twelfths) < 6.1 and abs(twelfths - round(twelfths)) < 1e-9:
                return [self.pi * Fraction(round(twelfths), 12)]
        angles = []
        for generator in self.generators_of(value.num):
            if generator.kind in ("sin", "cos"):
                base = generator.args[0]
                for angle in (base, -base) if generator.kind == "sin" else (self.pi / 2 - base, base - self.pi / 2):
                    if all(-1 not in self.knowledge.signs(HALF * PI + side * self.term(angle)) for side in (1, -1)):
                        angles.append(angle)
        return angles
