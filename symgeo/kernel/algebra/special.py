"""The Gamma family, the error function, polylogarithms and floor in the normal form."""

from fractions import Fraction
from math import comb, factorial, floor

from flint import fmpq, fmpq_poly

from symgeo.kernel.algebra.angles import Angles
from symgeo.kernel.algebra.ring import Ratio, rational
from symgeo.kernel.errors import require
from symgeo.kernel.intervals import fraction
from symgeo.terms import call

_LARGEST_SHIFT = 64
_LARGEST_FACTORIAL = 3000


class Special(Angles):
    def whole_part(self, value: Ratio) -> int:
        """The floor of the constant summand, so that arguments a whole number apart can be matched."""
        return floor(sum(weight for weight, part in self.summands(value) if part.constant == 1))

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        constant = exponent.constant
        if constant is not None and constant.denominator > 1:
            return self.root(base, constant)
        if constant is not None and base.can_raise_to(int(constant)):
            return base ** int(constant)
        signs = self.signs(base)
        if signs <= {1}:
            return self.exp(exponent * self.log(base))
        if signs <= {-1}:
            # A negative base has only whole powers.
            return self.alternating(exponent) * self.exp(exponent * self.log(base))
        if signs <= {0} and self.signs(exponent) <= {1}:
            return self.lift(0)
        # The base may vanish, so exponents are only lowered to the least that occurs, which is known to be defined.
        whole = self.whole_part(exponent) if constant is None else 0
        least = -self.plan.largest(("pow", self.term(base), self.term(exponent - whole)), -whole)
        return self.function("pow", base, exponent - whole + least) * base ** (whole - least)

    def _raised(self, head: str, value: Ratio) -> list[Ratio]:
        """value, value + 1, ..., up to the largest such argument seen. Going up never meets a pole."""
        whole = self.whole_part(value)
        if abs(whole) > _LARGEST_SHIFT:
            return [value]
        top = self.plan.largest((head, self.term(value - whole)), whole)
        return [value + step for step in range(top - whole + 1)]

    def _is_doubled(self, value: Ratio) -> bool:
        """Whether to halve the argument: its multiples are even, or half of it has been seen."""
        parts = [(weight, part) for weight, part in self.summands(value) if part.constant is None]
        if not parts:
            return False
        moving = sum((part * weight for weight, part in parts), self.lift(0))
        self.plan.largest(("halved", self.term(moving * 2)), 1)
        is_even = all(weight % 2 == 0 and abs(weight) <= 8 for weight, _ in parts)
        return is_even or bool(self.plan.largest(("halved", self.term(moving)), 0))

    def _mirrors(self, head: str, value: Ratio) -> bool:
        """Whether to use the reflection formula: the value is not whole, and 1 - value is met too and is preferred."""
        own, other = (self.term(part - self.whole_part(part)) for part in (value, -value))
        if own is other or (head, other) not in self.plan.shifts or (head, own) in self.plan.shifts:
            return False
        if any(map(self.knowledge.is_fractional, (own, other))):
            return True
        below = self.knowledge.enclosures()(call("floor", self.term(value)))
        return below.lo == below.hi and self.signs(value - fraction(below.lo)) <= {1}

    def gamma(self, value: Ratio) -> Ratio:
        constant = value.constant
        if constant is not None and constant.denominator <= 2 and abs(constant) <= _LARGEST_FACTORIAL:
            require(constant > 0 or constant.denominator == 2, "a pole of gamma")
            if constant.denominator == 1:
                return self.lift(factorial(int(constant) - 1))
            n = abs(floor(constant))
            ratio = Fraction(factorial(2 * n), 4**n * factorial(n))
            return self.sqrt(self.pi) * (ratio if constant > 0 else (-1) ** n / ratio)
        if self._is_doubled(value):
            # Legendre's duplication formula. Neither half is at a pole unless the whole is.
            halves = self.gamma(value / 2) * self.gamma((value + 1) / 2)
            return halves * self.exp((value - 1) * self.log(self.lift(2))) / self.sqrt(self.pi)
        if self._mirrors("gamma", value):
            return self.pi / (self.rotation(self.pi * value)[1] * self.gamma(-value + 1))
        *below, top = self._raised("gamma", value)
        result = self.function("gamma", top)
        for factor in below:
            result /= factor
        return result

    def polygamma(self, order: int, value: Ratio) -> Ratio:
        """Order 0 is digamma."""
        unit, constant = (-1) ** order * factorial(order), value.constant
        if self._is_doubled(value):
            halves = (self.polygamma(order, value / 2) + self.polygamma(order, (value + 1) / 2)) / 2 ** (order + 1)
            return halves if order else halves + self.log(self.lift(2))
        if constant is not None and constant.denominator <= 2 and 0 < constant <= _LARGEST_FACTORIAL:
            start = constant % 1 or Fraction(1)
            at_one = self.zeta(order + 1) * -unit if order else self.function("digamma", self.lift(1))
            at_half = at_one * (2 ** (order + 1) - 1) if order else at_one - self.log(self.lift(4))
            steps = sum(unit / (start + step) ** (order + 1) for step in range(int(constant - start)))
            return (at_one if start == 1 else at_half) + steps
        if not order and constant is not None and constant.denominator in (3, 4, 6) and abs(constant) < _LARGEST_SHIFT:
            return self._rational_digamma(constant)
        if order <= _LARGEST_SHIFT and self._mirrors("polygamma", value):
            return self.polygamma(order, -value + 1) * (-1) ** order - self._cotangent_slope(order, value)
        *below, top = self._raised("polygamma", value)
        result = self.function("polygamma", self.lift(order), top) if order else self.function("digamma", top)
        for argument in below:
            result -= argument ** -(order + 1) * unit
        return result

    def _cotangent_slope(self, order: int, value: Ratio) -> Ratio:
        """A derivative of pi*cot(pi*x), which is a polynomial in that cotangent."""
        cosine, sine = self.rotation(self.pi * value)
        polynomial, result = fmpq_poly([0, 1]), self.lift(0)
        for _ in range(order):
            polynomial = -polynomial.derivative() * fmpq_poly([1, 0, 1])
        for weight in reversed(polynomial.coeffs()):
            result = result * cosine / sine + rational(weight)
        return result * self.pi ** (order + 1)

    def _rational_digamma(self, value: Fraction) -> Ratio:
        """Gauss's digamma theorem, and the recurrence."""
        start, q = value % 1, value.denominator
        cosine, sine = self.rotation(self.pi * start)
        result = self.function("digamma", self.lift(1)) - self.log(self.lift(2 * q)) - self.pi * cosine / sine / 2
        for k in range(1, (q + 1) // 2):
            weight = self.rotation(self.pi * (2 * k * start))[0] * 2
            result += weight * self.log(self.rotation(self.pi * Fraction(k, q))[1])
        steps = range(min(0, floor(value)), max(0, floor(value)))
        return result + sum(1 / (start + step) for step in steps) * (1 if value > 0 else -1)

    def binomial(self, n: Ratio, k: Ratio) -> Ratio:
        count, total = k.constant, n.constant
        if count is not None and count.denominator == 1:
            if count < 0:
                return self.lift(0)
            if total is not None and total.denominator == 1 and 0 <= total <= 10 * _LARGEST_FACTORIAL:
                return self.lift(comb(int(total), int(count)))
            if count <= _LARGEST_SHIFT:
                result = self.lift(1)
                for step in range(int(count)):
                    result *= (n - step) / (step + 1)
                return result
        if all(self.signs(part + 1) <= {1} for part in (n, k, n - k)):
            return self.gamma(n + 1) / (self.gamma(k + 1) * self.gamma(n - k + 1))
        whole = self.knowledge.is_integer
        if whole(self.term(k)) and self.signs(k) <= {-1}:
            return self.lift(0)
        if whole(self.term(k)) and whole(self.term(n)) and self.signs(n) <= {0, 1} and self.signs(k - n) <= {1}:
            return self.lift(0)
        shift = self.whole_part(k)
        if not (whole(self.term(k)) and self.signs(k) <= {0, 1} and abs(shift) <= _LARGEST_SHIFT):
            return self.function("binomial", n, k)
        # Step up from the least such k seen, which is not negative either.
        least = -self.plan.largest(("binomial", self.term(n), self.term(k - shift)), -shift)
        result = self.function("binomial", n, k - shift + least)
        for step in range(least - shift, 0):
            result *= (n - k - step) / (k + step + 1)
        return result

    def erfc(self, value: Ratio) -> Ratio:
        if value.is_zero:
            return self.lift(1)
        signs = self.signs(value)
        # The argument is kept positive where possible, since then the value is small and is enclosed well.
        if 1 not in signs or (-1 in signs and value.num.leading_coefficient() < 0):
            return -self.function("erfc", -value) + 2
        return self.function("erfc", value)

    def zeta(self, order: int) -> Ratio:
        require(order > 1, "the pole of zeta")
        if order % 2:
            return self.function("polylog", self.lift(order), self.lift(1))
        return self.pi**order * (abs(rational(fmpq.bernoulli(order))) * 2 ** (order - 1) / factorial(order))

    def real_zeta(self, s: Ratio) -> Ratio:
        constant = s.constant
        if constant is not None and constant.denominator == 1 and -_LARGEST_FACTORIAL < constant <= 0:
            n = -int(constant)
            return self.lift((-1) ** n * rational(fmpq.bernoulli(n + 1)) / (n + 1))
        return self.polylog(s, self.lift(1)) if self.signs(s - 1) <= {1} else self.function("zeta", s)

    def polylog(self, order: Ratio, z: Ratio) -> Ratio:
        s = order.constant
        if z.is_zero:
            return z
        if s is None or s.denominator > 1 or abs(s) > _LARGEST_SHIFT:
            return self.function("polylog", order, z)
        if s == 1:
            return -self.log(-z + 1)
        if s <= 0:
            n, result = -int(s), self.lift(0)
            for k in range(n + 1):
                # k! times a Stirling number of the second kind.
                weight = sum((-1) ** (k + 1 - j) * comb(k + 1, j) * j ** (n + 1) for j in range(k + 2)) // (k + 1)
                result += (z / (-z + 1)) ** (k + 1) * weight
            return result
        if z.constant in (1, -1):
            return self.zeta(int(s)) * (1 if z.constant == 1 else Fraction(2) ** (1 - int(s)) - 1)
        if s == 2 and z.constant == Fraction(1, 2):
            return (self.zeta(2) - self.log(z) ** 2) / 2
        return self.function("polylog", order, z)

    def imag_dilog(self, u: Ratio, v: Ratio) -> Ratio:
        if u.is_zero and v.constant in (1, -1):
            # Catalan's constant.
            return (self.polygamma(1, self.lift(Fraction(1, 4))) - self.pi**2) * v / 8
        return v if v.is_zero else self.function("imag_dilog", u, v)

    def lambert(self, value: Ratio) -> Ratio:
        """Recognises w*exp(w) for the w >= -1 that the argument's own parts suggest."""
        if value.is_zero:
            return value
        exponent = self.lift(0)
        for poly, side in ((value.num, 1), (value.den, -1)):
            for generator, count in self.powers(poly.term_content().degrees()):
                if generator.kind == "exp":
                    exponent += generator.args[0] * Fraction(side * count, generator.scale)
        logs = [self.lift(g.poly**g.scale) for g in self.generators_of(value.num) if g.term.op == "log"]
        for candidate in [exponent, *logs]:
            if -1 not in self.signs(candidate + 1) and value.equals(candidate * self.exp(candidate)):
                return candidate
        return self.function("LambertW", value)

    def floor(self, value: Ratio) -> Ratio:
        if value.constant is not None:
            return self.lift(floor(value.constant))
        whole = self.lift(0)
        for weight, part in self.summands(value):
            if part.den.is_one() and self.knowledge.is_integer(self.term(part)):
                whole += part * (floor(weight) if part.constant == 1 or weight.denominator == 1 else 0)
        rest = value - whole
        term = call("floor", self.term(rest))
        for bits in (64,) if term.free else (64, 512, 4096):
            span = self.knowledge.enclosures(bits)(term)
            if span.lo == span.hi:
                return whole + fraction(span.lo)
        return whole + self.function("floor", rest)
