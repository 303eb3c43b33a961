"""Series of the named functions: Taylor's at regular points, and known ones at singular points and at infinity."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import factorial, prod
from typing import TYPE_CHECKING

from flint import fmpq

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.asymptotics.series import Series
from symgeo.kernel.errors import require
from symgeo.terms import HALF, ONE, PI, ZERO, Operand, Term, add, call, mul, num

if TYPE_CHECKING:
    from symgeo.kernel.asymptotics.expansion import Expansion

_LARGEST_SHIFT = 40


def _bernoulli(n: int) -> Fraction:
    """With B(1) = -1/2."""
    return rational(fmpq.bernoulli(n))


def _near(e: Expansion, u: Term) -> tuple[int, Term, Series]:
    """The sign of the infinity to which u tends; or 0, its limit and the rest."""
    series = e.of(u)
    if any(e.trend(error) >= 0 for error in series.errors) and (lead := e.lead(series)) and e.trend(lead[0]) > 0:
        return e.sign(lead[1]), ZERO, Series()
    large, constant, small = e.parts(series)
    return e.eventual_sign(large), constant, small


def _is(e: Expansion, constant: Term, value: Operand) -> bool:
    """Whether a limit is a singular point. One that is not asked about must later be shown to be regular."""
    gap = e.tidy(constant - value)
    return 0 in e.signs(gap) and e.sign(gap) == 0


def _atan(e: Expansion, u: Term) -> Series:
    side, constant, small = _near(e, u)
    return e.of(side * PI / 2 - call("atan", 1 / u)) if side else e.taylor(call("atan", u), constant, small)


def _asin(e: Expansion, u: Term) -> Series:
    side, constant, small = _near(e, u)
    require(not side, "outside the domain of asin")
    if _is(e, constant, 1) or _is(e, constant, -1):
        return e.of(2 * call("atan", u / (1 + (1 - u**2) ** HALF)))
    return e.taylor(call("asin", u), constant, small)


def _erfc(e: Expansion, u: Term) -> Series:
    side, constant, small = _near(e, u)
    if side < 0:
        return e.of(2 - call("erfc", -u))
    if not side:
        return e.taylor(call("erfc", u), constant, small)
    e.cite("the asymptotic series of erfc")
    factor = e.power_series(e.of(-1 / (2 * u**2)), lambda n: prod(range(1, 2 * n, 2)))
    return e.times(factor, e.of(call("exp", -(u**2)) / (u * PI**HALF)))


def _at_pole(e: Expansion, constant: Term) -> bool:
    if constant.op != "num":
        return -1 not in e.signs(constant) and _is(e, constant, 0)
    return constant.data in range(-_LARGEST_SHIFT, 1)


def _gamma(e: Expansion, u: Term) -> Series:
    side, constant, small = _near(e, u)
    if side:
        return e.exp(e.of(call("loggamma", u)))
    return e.of(call("gamma", u + 1) / u) if _at_pole(e, constant) else e.taylor(call("gamma", u), constant, small)


def _loggamma(e: Expansion, u: Term) -> Series:
    side, constant, small = _near(e, u)
    if side:
        e.cite("Stirling's series")
        rest = e.power_series(e.of(1 / u), lambda n: _bernoulli(n + 1) / (n * (n + 1)) if n else 0)
        return e.plus(e.of((u - HALF) * call("log", u) - u + call("log", 2 * PI) / 2), rest)
    if _at_pole(e, constant):
        return e.of(call("loggamma", u + 1) - call("log", u))
    return e.taylor(call("loggamma", u), constant, small)


def _polygamma(e: Expansion, order: Term, u: Term) -> Series:
    require(order.op == "num" and order.data in range(200), "the order of polygamma must be a small whole number")
    m = int(order.data)
    head = ("polygamma", order) if m else ("digamma",)
    side, constant, small = _near(e, u)
    require(side >= 0, "polygamma has poles towards minus infinity")
    if side:
        e.cite("Stirling's series")

        def weight(n: int) -> Operand:
            return -((-1) ** (m + n)) * _bernoulli(n) * factorial(m + n - 1) / factorial(n) if m + n else 0

        rest = e.power_series(e.of(1 / u), weight)
        return e.times(rest, e.of(u**-m)) if m else e.plus(rest, e.of(call("log", u)))
    if _at_pole(e, constant):
        return e.of(call(*head, u + 1) - (-1) ** m * factorial(m) / u ** (m + 1))
    return e.taylor(call(*head, u), constant, small)


def _binomial(e: Expansion, n: Term, k: Term) -> Series:
    if k.op == "num" and k.data in range(1, _LARGEST_SHIFT):
        return e.of(mul(*((n - step) / (step + 1) for step in range(int(k.data)))))
    if e.whole and k is e.x and e.x not in n.free and e.signs(n) == {-1}:
        return e.of((-ONE) ** k * call("binomial", k - n - 1, k))
    require(all(e.eventual_sign(e.of(part + 1)) > 0 for part in (n, k, n - k)), "not a quotient of positive gammas")
    return e.of(call("gamma", n + 1) / (call("gamma", k + 1) * call("gamma", n - k + 1)))


def _lambert(e: Expansion, u: Term) -> Series:
    side, constant, small = _near(e, u)
    if side:
        # W = log(u) - log(W), and 1 <= W <= log(u) once u >= e.
        size = e.log(e.of(u))
        series = e.plus(size, Series((), e.largest(e.log(size).monomials)))
        for _ in range(min(e.order, 5)):
            series = e.plus(size, e.scaled(e.log(series), -1))
        return series
    if _is(e, constant, -call("exp", -1)):
        e.cite("the series of Lambert's W at its branch point")
        weights: list[Operand] = [-1, 1, Fraction(-1, 3), Fraction(11, 72), Fraction(-43, 540)]
        return e.power_series(e.of((2 * call("exp", 1) * u + 2) ** HALF), weights.__getitem__, len(weights))
    if _is(e, constant, 0):
        return e.power_series(small, lambda n: Fraction((-n) ** (n - 1), factorial(n)) if n else 0)
    require(e.order <= 6, "too many derivatives of LambertW")
    return e.taylor(call("LambertW", u), constant, small)


def _zeta(s: int) -> Operand:
    return call("polylog", s, 1) if s > 1 else (-1) ** -s * _bernoulli(1 - s) / (1 - s)


def _polylog(e: Expansion, order: Term, z: Term) -> Series:
    require(e.x not in order.free, "the order of a polylogarithm must be fixed")
    e.of(order)
    side, constant, small = _near(e, z)
    if not side and _is(e, constant, 0):
        return e.power_series(small, lambda n: num(n) ** -order if n else 0)
    if not side and not _is(e, constant, 1):
        require(e.order <= 6, "too many derivatives of polylog")
        return e.taylor(call("polylog", order, z), constant, small)
    require(order.op == "num" and order.data in range(1, _LARGEST_SHIFT), "the order is not a small whole number")
    s = int(order.data)
    if side:
        e.cite("the inversion formula of the polylogarithm")
        size = call("log", -z)
        even = (2 * call("polylog", n, -1) * size ** (s - n) / factorial(s - n) for n in range(2, s + 1, 2))
        return e.of(add(*even) - size**s / factorial(s) - (-1) ** s * call("polylog", s, 1 / z))
    e.cite("the series of the polylogarithm at 1")
    mu, harmonic = call("log", z), sum(Fraction(1, n) for n in range(1, s))
    regular = e.power_series(e.of(mu), lambda n: (harmonic if n == s - 1 else _zeta(s - n)) * Fraction(1, factorial(n)))
    return e.plus(regular, e.of(-(mu ** (s - 1)) * call("log", -mu) / factorial(s - 1)))


def _imag_dilog(e: Expansion, u: Term, v: Term) -> Series:
    """It is smooth wherever u < 1."""
    (u_side, u_limit, u_rest), (v_side, v_limit, v_rest) = _near(e, u), _near(e, v)
    require(not (u_side or v_side), "an argument of imag_dilog is unbounded")
    e.needs[call("<", u_limit, 1)] = None
    value = e.constant(call("imag_dilog", u_limit, v_limit))
    return e.series(value.terms, [*u_rest.monomials, *v_rest.monomials])


def _written(formula: Callable[[Term], Term]) -> Callable[[Expansion, Term], Series]:
    """By a formula that has the same domain."""
    return lambda e, u: e.of(formula(u))


SERIES: dict[str, Callable[..., Series]] = {
    "tan": _written(lambda u: call("sin", u) / call("cos", u)),
    "sinh": _written(lambda u: (call("exp", u) - call("exp", -u)) / 2),
    "cosh": _written(lambda u: (call("exp", u) + call("exp", -u)) / 2),
    "tanh": _written(lambda u: 1 - 2 / (call("exp", 2 * u) + 1)),
    "asinh": _written(lambda u: call("log", u + (u**2 + 1) ** HALF)),
    "acosh": _written(lambda u: call("log", u + (u**2 - 1) ** HALF)),
    "atanh": _written(lambda u: (call("log", 1 + u) - call("log", 1 - u)) / 2),
    "acos": _written(lambda u: PI / 2 - call("asin", u)),
    "erf": _written(lambda u: 1 - call("erfc", u)),
    "factorial": _written(lambda u: call("gamma", u + 1)),
    "digamma": lambda e, u: _polygamma(e, ZERO, u),
    "atan": _atan,
    "asin": _asin,
    "erfc": _erfc,
    "gamma": _gamma,
    "loggamma": _loggamma,
    "polygamma": _polygamma,
    "binomial": _binomial,
    "LambertW": _lambert,
    "polylog": _polylog,
    "imag_dilog": _imag_dilog,
}
