"""The named laws, by their densities."""

import math
from fractions import Fraction
from typing import NamedTuple

from oracle import inexact, mp, need, surely

from fuzzing.meaning.analysis import integral

oo = math.inf


def _gamma_density(m, x, shape, scale):
    return m.exp((shape - 1) * m.log(x / scale) - x / scale - math.lgamma(shape)) / scale


def _normal_density(m, x, centre, spread):
    return m.exp(-(((x - centre) / spread) ** 2) / 2) / (spread * math.sqrt(2 * math.pi))


def _beta_density(m, x, a, b):
    return x ** (a - 1) * (1 - x) ** (b - 1) * math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b))


# The support, and the density, in which `m` is the module of functions that suits x.
ENDLESS = {
    "Normal": (lambda *_: (-oo, oo), _normal_density),
    "LogNormal": (lambda *_: (0, oo), lambda m, x, centre, spread: _normal_density(m, m.log(x), centre, spread) / x),
    "Laplace": (lambda *_: (-oo, oo), lambda m, x, centre, b: m.exp(-abs(x - centre) / b) / (2 * b)),
    "Uniform": (lambda a, b: (a, b), lambda m, x, a, b: 1 / (b - a) + 0 * x),
    "Exponential": (lambda _: (0, oo), lambda m, x, rate: rate * m.exp(-rate * x)),
    "Gamma": (lambda *_: (0, oo), _gamma_density),
    "ChiSquared": (lambda _: (0, oo), lambda m, x, k: _gamma_density(m, x, k / 2, 2)),
    "Beta": (lambda *_: (0, 1), _beta_density),
    "Pareto": (lambda least, _: (least, oo), lambda m, x, least, a: a * (least / x) ** a / x),
    "Poisson": (lambda _: (0, oo), lambda m, x, rate: m.exp(x * math.log(rate) - rate - math.lgamma(x + 1))),
    "Geometric": (lambda _: (1, oo), lambda m, x, p: p * (1 - p) ** (x - 1)),
}
ADMISSIBLE = {
    **dict.fromkeys(["Normal", "LogNormal", "Laplace"], lambda _, spread: spread > 0),
    **dict.fromkeys(["Exponential", "Gamma", "Beta", "Pareto", "Poisson", "Rademacher"], lambda *p: min([1, *p]) > 0),
    "Uniform": lambda a, b: a < b,
    "ChiSquared": lambda k: k >= 1 and k == int(k),
    "Bernoulli": lambda p: 0 <= p <= 1,
    "Binomial": lambda n, p: n >= 0 and n == int(n) and 0 <= p <= 1,
    "Geometric": lambda p: 0 < p <= 1,
}


class Law(NamedTuple):
    """A `table` has masses for parameters, and their places for values."""

    family: str
    parameters: tuple

    @property
    def is_finite(self):
        return self.family not in ENDLESS

    @property
    def is_discrete(self):
        return self.is_finite or self.family in ("Poisson", "Geometric")

    @property
    def support(self):
        if self.is_finite:
            return self.atoms()[0][1], self.atoms()[-1][1]
        return ENDLESS[self.family][0](*self.parameters)

    def atoms(self):
        if self.family == "table":
            pairs = [(mass, place) for place, mass in enumerate(self.parameters)]
        elif self.family == "Rademacher":
            pairs = [(Fraction(1, 2), Fraction(sign)) for sign in (-1, 1)]
        else:
            n, p = (1, *self.parameters)[-2:]
            surely(n <= 40)
            pairs = [(math.comb(int(n), k) * p**k * (1 - p) ** int(n - k), Fraction(k)) for k in range(int(n) + 1)]
        return [(mass, entry) for mass, entry in pairs if mass]

    def density(self, x):
        if self.is_finite:
            return sum((mass for mass, entry in self.atoms() if entry == x), Fraction(0))
        x, module = (x, math) if isinstance(x, float) else (inexact(x), mp)
        return ENDLESS[self.family][1](module, x, *map(float, self.parameters))

    def below(self, level):
        low, high = self.support
        if self.is_discrete:
            return sum(self.density(Fraction(k)) for k in range(int(low), math.floor(level) + 1))
        return integral(self.density, low, min(max(level, low), high), self.parameters)


def law_named(family, *parameters):
    surely(family in ENDLESS or all(isinstance(number, Fraction) for number in parameters))
    need(ADMISSIBLE[family](*(number if isinstance(number, Fraction) else float(number) for number in parameters)))
    surely(all(number == 0 or 1e-2 < abs(number) < 60 for number in parameters))
    return Law(family, parameters)
