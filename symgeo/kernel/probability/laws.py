"""The named laws. A density defines its law; moments and distribution functions are cited from the literature."""

from functools import cache
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import require
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.terms import ONE, ZERO, Term, call, is_infinite, num, substitute, unfold, var
from symgeo.terms.probability import admissible

_MOST_DERIVATIVES = 12
_MOST_ATOMS = 64


class Moments(NamedTuple):
    """The expectation of `body` is `value` on the open set where `conditions` hold, so both may be differentiated."""

    body: str
    conditions: str
    value: str


class Family(NamedTuple):
    """Formulas in the `parameters` and x. A `whole` law lives on the whole numbers from one end to the other."""

    parameters: str
    ends: tuple[str, str]
    density: str
    moments: Moments | None = None
    cdf: str = ""
    whole: bool = False
    has_all_moments: bool = True


_MGF, _POWER, _BOTH = "exp(t*x)", "x^u", "x^u*exp(t*x)"
_LINE, _HALF_LINE = ("-oo", "oo"), ("0", "oo")
# fmt: off
FAMILIES = {
    "Normal": Family(
        "ms", _LINE, "exp(-(x - m)^2/(2*s^2))/(s*sqrt(2*pi))",
        Moments(_MGF, "", "exp(m*t + s^2*t^2/2)"), "erfc((m - x)/(s*sqrt(2)))/2"),
    "LogNormal": Family(
        "ms", _HALF_LINE, "exp(-(log(x) - m)^2/(2*s^2))/(x*s*sqrt(2*pi))",
        Moments(_POWER, "", "exp(m*u + s^2*u^2/2)"), "erfc((m - log(x))/(s*sqrt(2)))/2"),
    "Laplace": Family(
        "mb", _LINE, "exp(-abs(x - m)/b)/(2*b)", Moments(_MGF, "b*t < 1, b*t > -1", "exp(m*t)/(1 - b^2*t^2)"),
        "(1 + exp(min(x - m, 0)/b) - exp(-max(x - m, 0)/b))/2"),
    "Uniform": Family("ab", ("a", "b"), "1/(b - a)", None, "(x - a)/(b - a)"),
    "Exponential": Family(
        "r", _HALF_LINE, "r*exp(-r*x)",
        Moments(_BOTH, "u > -1, t < r", "r*gamma(u + 1)/(r - t)^(u + 1)"), "1 - exp(-r*x)"),
    "Gamma": Family(
        "ab", _HALF_LINE, "x^(a - 1)*exp(-x/b)/(gamma(a)*b^a)",
        Moments(_BOTH, "a + u > 0, b*t < 1", "gamma(a + u)*b^u/(gamma(a)*(1 - b*t)^(a + u))")),
    "ChiSquared": Family(
        "k", _HALF_LINE, "x^(k/2 - 1)*exp(-x/2)/(gamma(k/2)*2^(k/2))",
        Moments(_BOTH, "k/2 + u > 0, 2*t < 1", "gamma(k/2 + u)*2^u/(gamma(k/2)*(1 - 2*t)^(k/2 + u))")),
    "Beta": Family(
        "ab", ("0", "1"), "x^(a - 1)*(1 - x)^(b - 1)*gamma(a + b)/(gamma(a)*gamma(b))",
        Moments("x^u*(1 - x)^v", "a + u > 0, b + v > 0",
                "gamma(a + u)*gamma(b + v)*gamma(a + b)/(gamma(a)*gamma(b)*gamma(a + b + u + v))")),
    "Pareto": Family(
        "ma", ("m", "oo"), "a*m^a/x^(a + 1)", Moments(_POWER, "u < a", "a*m^u/(a - u)"), "1 - (m/x)^a",
        has_all_moments=False),
    "Bernoulli": Family("p", ("0", "1"), "p*x + (1 - p)*(1 - x)", Moments(_MGF, "", "1 - p + p*exp(t)"), whole=True),
    "Rademacher": Family("", ("-1", "1"), "x^2/2", Moments(_MGF, "", "cosh(t)"), whole=True),
    "Binomial": Family(
        "np", ("0", "n"), "binomial(n, x)*p^x*(1 - p)^(n - x)", Moments(_MGF, "", "(1 - p + p*exp(t))^n"), whole=True),
    "Poisson": Family(
        "r", _HALF_LINE, "exp(-r)*r^x/factorial(x)", Moments(_MGF, "", "exp(r*(exp(t) - 1))"), whole=True),
    "Geometric": Family(
        "p", ("1", "oo"), "p*(1 - p)^(x - 1)", Moments(_MGF, "(1 - p)*exp(t) < 1", "p*exp(t)/(1 - (1 - p)*exp(t))"),
        "1 - (1 - p)^x", whole=True),
}
# fmt: on


@cache
def _parsed(text: str) -> Term:
    return unfold(parse_expression(text))


@cache
def _differentiated(name: str, orders: str) -> tuple[Term, Term, tuple[Term, ...]]:
    moments = FAMILIES[name].moments
    require(moments is not None and len(orders) <= _MOST_DERIVATIVES, "no such moments")
    assert moments is not None
    if not orders:
        written = parse_conditions(moments.conditions) if moments.conditions else []
        return _parsed(moments.body), _parsed(moments.value), tuple(map(unfold, written))
    body, value, conditions = _differentiated(name, orders[:-1])
    letter = var(orders[-1])
    require(letter in _parsed(moments.body).free - {var("x")}, "not a letter of the moments")
    parameters = admissible(Term("law", tuple(map(var, FAMILIES[name].parameters)), name))
    simplified = Context.of([*parameters, *conditions]).simplified
    return derivative(body, letter), simplified(derivative(value, letter)), conditions


class Law:
    """The formulas of a `law` term on the real line. They hold where its parameters are admissible."""

    def __init__(self, term: Term) -> None:
        require(term.op == "law" and term.data in FAMILIES, "not a named law on the real line")
        self.term, self.family = term, FAMILIES[term.data]
        self._values = dict(zip(map(var, self.family.parameters), term.args, strict=True))
        self.low, self.high = (substitute(_parsed(end), self._values) for end in self.family.ends)

    def _at(self, text: str, x: Term) -> Term:
        return substitute(_parsed(text), {**self._values, var("x"): x})

    def density(self, x: Term) -> Term:
        """For x in the support."""
        return self._at(self.family.density, x)

    def cdf(self, x: Term) -> Term:
        """For x in the support or at an end of it; for a whole law, also one below its first value."""
        if x is self.high or (x is self.low and not self.family.whole):
            return ONE if x is self.high else ZERO
        require(bool(self.family.cdf), "the distribution function is not elementary")
        return self._at(self.family.cdf, x)

    def support(self, x: Term) -> list[Term]:
        """What holds of a value almost surely."""
        relations = (">=", "<=") if self.family.whole else (">", "<")
        ends = zip(relations, (self.low, self.high), strict=True)
        found = [call(relation, x, end) for relation, end in ends if not is_infinite(end)]
        if self.family.whole:
            found.append(call("integer", x))
        if self.term.data == "Rademacher":
            found.append(call("==", x**2, 1))
        return found

    @property
    def is_bounded(self) -> bool:
        return not (is_infinite(self.low) or is_infinite(self.high))

    def masses(self) -> list[tuple[Term, Term]] | None:
        """Each mass with its value, if they can be listed."""
        if not (self.family.whole and self.low.op == self.high.op == "num"):
            return None
        if not (self.high.data.denominator == 1 and 0 <= self.high.data < _MOST_ATOMS):
            return None
        values = map(num, range(int(self.low.data), int(self.high.data) + 1))
        pairs = [(Context().simplified(self.density(value)), value) for value in values]
        return [(mass, value) for mass, value in pairs if mass is not ZERO]

    def moment(self, x: Term, orders: str, **letters: Term) -> tuple[Term, Term, list[Term]]:
        """A body, its expectation and their conditions, after differentiation in each letter of `orders`."""
        body, value, conditions = _differentiated(self.term.data, orders)
        values = {var(letter): letters.get(letter, ZERO) for letter in "tuv"} | self._values | {var("x"): x}
        return substitute(body, values), substitute(value, values), [substitute(part, values) for part in conditions]
