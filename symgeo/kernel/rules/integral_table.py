"""The integrals that are taken from the literature. Each use is listed under `assumes`."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import factorial
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, evaluates, rule, valid
from symgeo.kernel.instances import is_finite_number
from symgeo.kernel.rules.integrals import Integral, instead
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.terms import (
    HALF,
    INFINITY,
    PI,
    ZERO,
    Term,
    add,
    call,
    conjunction,
    is_infinite,
    mul,
    substitute,
    unfold,
    var,
)


class Entry(NamedTuple):
    """The ends l and h are those of the integral at hand. Both sides may be differentiated in each letter of `free`."""

    theorem: str
    integral: str
    conditions: str
    value: str
    free: str = ""


_GAMMA, _BETA, _GAUSS = "Euler's Gamma integral", "Euler's Beta integral", "the Gaussian integral"
_OWEN, _BOSE = "Gaussian averages of the error function", "the Bose-Einstein and Fermi-Dirac integrals"
_QUARTIC = "the Cauchy-Schlömilch transformation"
_ARCSINE = "the Stieltjes and logarithmic transforms of the arcsine law"
_LAPLACE, _POISSON = "Laplace's integrals for the Cauchy law", "Poisson's formula for the half-plane"
_BELL, _MASS, _ARC = "exp(-a*x^2 + b*x)", "sqrt(pi/a)*exp(b^2/(4*a))", "sqrt((x - l)*(h - x))"
# fmt: off
TABLE = {
    "gamma": Entry(_GAMMA, "x^(s - 1)*exp(-b*x^p), (x, 0, oo)", "b > 0, s/p > 0", "gamma(s/p)/(abs(p)*b^(s/p))", "s"),
    "beta": Entry(
        _BETA, "(x - l)^(s - 1)*(h - x)^(r - 1), (x, l, h)", "l < h, s > 0, r > 0",
        "(h - l)^(s + r - 1)*gamma(s)*gamma(r)/gamma(s + r)", "sr"),
    "beta power": Entry(
        _BETA, "x^(s - 1)*(h^p - x^p)^(r - 1), (x, 0, h)", "h > 0, p > 0, s > 0, r > 0",
        "h^(s + p*(r - 1))*gamma(s/p)*gamma(r)/(p*gamma(s/p + r))", "sr"),
    "beta prime": Entry(
        _BETA, "x^(s - 1)*(c + b*x^p)^(-r), (x, 0, oo)", "b > 0, c > 0, s/p > 0, r > s/p",
        "c^(s/p - r)*gamma(s/p)*gamma(r - s/p)/(abs(p)*b^(s/p)*gamma(r))", "sr"),
    "reflection": Entry(
        _BETA, "x^(s - 1)/(c + b*x^p), (x, 0, oo)", "b > 0, c > 0, 0 < s/p < 1",
        "pi*c^(s/p - 1)/(abs(p)*b^(s/p)*sin(pi*s/p))", "sbc"),
    "quartic": Entry(
        _QUARTIC, "1/(x^4 + b*x^2 + c), (x, 0, oo)", "c > 0, b + 2*sqrt(c) > 0", "pi/(2*sqrt(c)*sqrt(b + 2*sqrt(c)))"),
    "quartic moment": Entry(
        _QUARTIC, "x^2/(x^4 + b*x^2 + c), (x, 0, oo)", "c > 0, b + 2*sqrt(c) > 0", "pi/(2*sqrt(b + 2*sqrt(c)))"),
    "gaussian": Entry(_GAUSS, f"{_BELL}, (x, -oo, oo)", "a > 0", _MASS, "b"),
    "gaussian tail": Entry(_GAUSS, f"{_BELL}, (x, l, oo)", "a > 0", f"{_MASS}*erfc(sqrt(a)*(l - b/(2*a)))/2", "b"),
    "gaussian wave": Entry(
        _GAUSS, f"{_BELL}*cos(u + v*x), (x, -oo, oo)", "a > 0", f"{_MASS}*exp(-v^2/(4*a))*cos(u + v*b/(2*a))", "b"),
    "gaussian cosine": Entry(_GAUSS, "exp(-a*x^2)*cos(v*x), (x, 0, oo)", "a > 0", "sqrt(pi/a)*exp(-v^2/(4*a))/2", "v"),
    "inverse gaussian": Entry(
        _GAUSS, "exp(-a*x - b/x)/sqrt(x), (x, 0, oo)", "a > 0, b > 0", "sqrt(pi/a)*exp(-2*sqrt(a*b))", "ab"),
    "erfc": Entry(
        _OWEN, f"{_BELL}*erfc(u + v*x), (x, -oo, oo)", "a > 0", f"{_MASS}*erfc((u + v*b/(2*a))/sqrt(1 + v^2/a))", "b"),
    "erfc pair": Entry(
        _OWEN, "exp(-a*x^2)*erfc(u*x)*erfc(v*x), (x, -oo, oo)", "a > 0",
        "(pi + 2*asin(u*v/sqrt((a + u^2)*(a + v^2))))/sqrt(pi*a)", "a"),
    "erfc half": Entry(
        _OWEN, "exp(-a*x^2)*erfc(v*x), (x, 0, oo)", "a > 0", "(pi/2 - atan(v/sqrt(a)))/sqrt(pi*a)", "a"),
    "polylog": Entry(
        _BOSE, "x^(s - 1)/(exp(b*x) - z), (x, 0, oo)", "b > 0, s > 0, z < 1, z != 0",
        "gamma(s)*polylog(s, z)/(z*b^s)", "z"),
    "zeta": Entry(_BOSE, "x^(s - 1)/(exp(b*x) - 1), (x, 0, oo)", "b > 0, s > 1", "gamma(s)*polylog(s, 1)/b^s", "b"),
    "stieltjes": Entry(
        _ARCSINE, f"1/((p + q*x)*{_ARC}), (x, l, h)", "l < h, p + q*l > 0, p + q*h > 0",
        "pi/sqrt((p + q*l)*(p + q*h))", "p"),
    "potential": Entry(
        _ARCSINE, f"log(u + v*x)/((p + q*x)*{_ARC}), (x, l, h)",
        "l < h, p + q*l > 0, p + q*h > 0, u + v*l >= 0, u + v*h >= 0, 2*u + v*(l + h) > 0",
        "2*pi*log((sqrt(u + v*l)*sqrt(p + q*h) + sqrt(u + v*h)*sqrt(p + q*l))/(sqrt(p + q*l) + sqrt(p + q*h)))"
        "/sqrt((p + q*l)*(p + q*h))", "p"),
    "digamma": Entry(
        "Gauss's integral for the digamma function", "(1 - x^s)*x^(r - 1)/(1 - x), (x, 0, 1)", "r > 0, r + s > 0",
        "digamma(r + s) - digamma(r)"),
    "cauchy log": Entry(
        _POISSON, "log(r*(x - u)^2 + s)/((x - v)^2 + c), (x, -oo, oo)", "r > 0, s > 0, c > 0",
        "pi*log(r*(u - v)^2 + (sqrt(s) + sqrt(r*c))^2)/sqrt(c)", "c"),
    "cauchy log half": Entry(
        _POISSON, "log(r*x^2 + s)/(x^2 + c), (x, 0, oo)", "r > 0, s > 0, c > 0",
        "pi*log(sqrt(s) + sqrt(r*c))/sqrt(c)", "c"),
    "cauchy cosine": Entry(
        _LAPLACE, "cos(v*x)/(x^2 + c), (x, 0, oo)", "c > 0", "pi*exp(-abs(v)*sqrt(c))/(2*sqrt(c))", "c"),
    "cauchy sine": Entry(
        _LAPLACE, "x*sin(v*x)/(x^2 + c), (x, 0, oo)", "c > 0, v != 0", "pi*v*exp(-abs(v)*sqrt(c))/(2*abs(v))", "c"),
}
# fmt: on
_MOST_DERIVATIVES = 12
_MOST_WAVES = 12


@cache
def _parsed(name: str, orders: str) -> tuple[Term, Term, Term]:
    """The integral, the conditions and the value, after differentiation in each letter of `orders`."""
    require(name in TABLE, "not in the table")
    entry = TABLE[name]
    require(set(orders) <= set(entry.free) and len(orders) <= _MOST_DERIVATIVES, "cannot be differentiated so")
    if not orders:
        integral, value = (unfold(parse_expression(text)) for text in (f"integrate({entry.integral})", entry.value))
        return integral, conjunction(map(unfold, parse_conditions(entry.conditions))), value
    integral, conditions, value = _parsed(name, orders[:-1])
    body, letter = integral.args[0], var(orders[-1])
    inside = Integral.of(Context.of([conditions]), integral).inside
    body = inside.simplified(derivative(body, letter))
    value = Context.of([conditions]).simplified(derivative(value, letter))
    return call("integrate", body, *integral.args[1:]), conditions, value


def table_instance(integral: Integral, name: str, values: tuple[tuple[str, Term], ...], orders: str) -> list[Term]:
    """The integrand, the conditions and the value of an entry, with values for its letters, on this range."""
    standard, conditions, value = _parsed(name, orders)
    letters = {var(letter): term for letter, term in values}
    for end, own in zip(standard.args[2:], (integral.lo, integral.hi), strict=True):
        if end.op == "var":
            letters[end] = own
        else:
            require(
                end is own or (end.op == "num" and not is_infinite(own) and integral.context.equal(own, end)), "range"
            )
    require(letters.keys() == standard.free, "not one value for each letter")
    require(all(is_finite_number(term) and integral.x not in term.free for term in letters.values()), "not constants")
    body = substitute(standard.args[0], {**letters, standard.args[1]: integral.x})
    conditions = conjunction([substitute(conditions, letters), *(call("==", term, term) for term in letters.values())])
    return [body, conditions, substitute(value, letters)]


@rule("a known integral")
def from_table(
    goal: Goal, name: str, values: tuple[tuple[str, Term], ...], orders: str, weight: Term
) -> Iterator[Obligation]:
    """The integrand is a constant times that of an entry."""
    integral = Integral.asked_by(goal)
    body, conditions, value = table_instance(integral, name, values, orders)
    require(integral.x not in weight.free, "the weight is not constant")
    yield Cites(TABLE[name].theorem)
    yield from (goal.then(valid(conditions)), *integral.ordered())
    yield Goal(integral.inside, evaluates(integral.body, weight * body))
    yield instead(goal, weight * value)


class Wave(NamedTuple):
    """With y = x**p: weight * x**(s - 1) * exp(-decay*y), times cos(w*y) and sin(w*y) for the listed frequencies w."""

    weight: Term
    s: Term
    p: Term
    decay: Term
    cosines: tuple[Term, ...] = ()
    sines: tuple[Term, ...] = ()

    def term(self, x: Term) -> Term:
        y = x**self.p
        turns = [call(op, w * y) for op, group in (("cos", self.cosines), ("sin", self.sines)) for w in group]
        return mul(self.weight, x ** (self.s - 1), call("exp", -self.decay * y), *turns)

    def harmonics(self, context: Context) -> dict[Term, Term]:
        """The product of the waves as a sum of weight * cos(w*y), or of sines if the number of sines is odd."""
        frequencies, count = self.cosines + self.sines, len(self.sines)
        require(len(frequencies) <= _MOST_WAVES, "too many factors")
        shares: dict[Term, Fraction] = {}
        for signs in product((1, -1), repeat=len(frequencies)):
            share = Fraction((-1) ** (count // 2 + signs[len(self.cosines) :].count(-1)), 2 ** len(frequencies))
            w = add(*(sign * frequency for sign, frequency in zip(signs, frequencies, strict=True)))
            w = context.expanded(w) if w.op != "num" else w
            if context.signs(w) == {-1}:
                w, share = context.expanded(-w), share * (-1) ** count
            shares[w] = shares.get(w, Fraction(0)) + share
        return {w: self.weight * share for w, share in shares.items() if share and not (w is ZERO and count % 2)}


def _finite_part(context: Context, u: Term, decay: Term, w: Term, is_sine: bool) -> Term:
    """The constant term of gamma(u) * z**-u, at a pole or not, for z = decay - i*w: its real or imaginary part."""
    size = (decay**2 + w**2) ** HALF
    angle = HALF * PI * w / call("abs", w) if decay is ZERO else call("atan", w / decay)
    cosine, sine = (context.expanded(call(op, u * angle)) for op in ("cos", "sin"))
    along, across = (sine, cosine) if is_sine else (cosine, -sine)
    if not (u.op == "num" and u.data.denominator == 1 and u.data <= 0):
        return call("gamma", u) * size**-u * along
    order = -int(u.data)
    require(order <= 100, "the pole is too far out")
    logarithmic = ZERO if along is ZERO else (call("digamma", order + 1) - call("log", size)) * along
    return Fraction((-1) ** order, factorial(order)) * size**order * (logarithmic + angle * across)


@rule("a known integral")
def mellin_transform(goal: Goal, waves: tuple[Wave, ...]) -> Iterator[Obligation]:
    """Over (0, oo), term by term. The terms may diverge at 0 if their sum does not, for then their poles cancel.

    This gives the integrals of Dirichlet, Fresnel and Frullani.
    """
    integral, context = Integral.asked_by(goal), goal.context
    require(integral.lo is ZERO and integral.hi is INFINITY, "not the half-line")
    yield Cites("Euler's Gamma integral, continued analytically")
    conditions, total = [], ZERO
    for wave in waves:
        require(type(wave) is Wave, "not a wave")
        constants = (*wave[:4], *wave.cosines, *wave.sines)
        require(all(is_finite_number(term) and integral.x not in term.free for term in constants), "not constants")
        conditions += [*map(defined, constants), valid(call(">", wave.p, 0))]
        u, decay = context.expanded(wave.s / wave.p), context.expanded(wave.decay)
        for w, weight in wave.harmonics(context).items():
            if decay is not ZERO:
                conditions.append(call(">", decay, 0))
            else:
                conditions += [call("<", u, 0)] if w is ZERO else [call("<", u, 1), call("!=", w, 0)]
            if decay is not ZERO or w is not ZERO:
                total += weight * _finite_part(context, u, decay, w, len(wave.sines) % 2 == 1) / wave.p
    yield from map(goal.then, dict.fromkeys(conditions))
    yield Goal(integral.inside, evaluates(integral.body, add(*(wave.term(integral.x) for wave in waves))))
    lowest = [wave.s + len(wave.sines) * wave.p for wave in waves]
    if not all(context.signs(power) == {1} for power in lowest):
        yield goal.then(defined(integral.over(integral.body, 0, 1)))
    yield instead(goal, total)
