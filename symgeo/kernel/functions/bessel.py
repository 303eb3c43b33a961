"""Bessel's functions J, I and K, of a real order."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import factorial

from flint import acb, arb

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import Expander
from symgeo.kernel.functions.record import COMPLEX_NAN, NAN, Function, Partials, either, whole_number
from symgeo.kernel.intervals import CLOSED_UNIT, NONNEGATIVE, POSITIVE, REALS, Interval
from symgeo.kernel.monomials import Series
from symgeo.terms import HALF, PI, ZERO, Term, call, conjunction, mul

_LARGEST_ORDER = 10**4


def _first_kind_domain(order: Term, x: Term) -> list[Term]:
    return [either([call(">", x, 0)], [whole_number(order)], [call(">=", x, 0), call(">=", order, 0)])]


def _first_kind_smooth(order: Term, x: Term) -> list[Term]:
    return [either([call(">", x, 0)], [whole_number(order)])]


def _first_kind_violations(order: Term, x: Term) -> list[Term]:
    fractional = call(">", order, call("floor", order))
    at_pole = conjunction([call("==", x, 0), call("<", order, 0), fractional])
    # On the negative axis J is real at its zeros, but for a positive order it has none above -2.
    return [at_pole, conjunction([call("<", x, 0), call(">", x, -2), call(">", order, 0), fractional])]


def _positive_argument(_: Term, x: Term) -> list[Term]:
    return [call(">", x, 0)]


def _guarded(function: Callable[[arb, arb], arb]) -> Callable[[arb, arb], arb]:
    return lambda order, x: function(x, order) if abs(order) < _LARGEST_ORDER and x.is_finite() else NAN


def _in_right_half(function: Callable[[acb, acb], acb]) -> Callable[[acb, acb], acb]:
    return lambda order, z: function(z, order) if z.real > 0 else COMPLEX_NAN


_J, _I, _K = map(_guarded, (arb.bessel_j, arb.bessel_i, arb.bessel_k))


def _j_span(order: Interval, x: Interval) -> Interval:
    span = Interval.of(_J(order.ball, x.ball))
    return span.meet(CLOSED_UNIT) if order.lo >= 0 else span


def _i_span(order: Interval, x: Interval) -> Interval:
    if order.lo >= 0 and x.lo >= 0:
        return x.rising(partial(_I, order.ball), NONNEGATIVE if 0 in x.signs else POSITIVE)
    if order.lo == order.hi and order.lo.is_integer() and x.hi > x.lo:
        size = _i_span(order.magnitude(), x.magnitude())
        return size if (order.lo / 2).is_integer() else size.join(size.negated())
    return Interval.of(_I(order.ball, x.ball))


def _k_span(order: Interval, x: Interval) -> Interval:
    return x.meet(POSITIVE).falling(partial(_K, order.ball), POSITIVE) if x.hi > 0 else REALS


def _partials(op: str, below: int, above: int) -> Callable[[Term, Term], Partials]:
    return lambda order, x: [((below * call(op, order - 1, x) + above * call(op, order + 1, x)) / 2, x)]


def _hankel(order: Term, n: int) -> Term:
    """The coefficient of 1/x**n in Hankel's expansions."""
    return mul(*((4 * order**2 - (2 * k - 1) ** 2) / (8 * k) for k in range(1, n + 1)))


def _at_infinity(op: str, e: Expander, order: Term, u: Term) -> Series:
    e.cite("Hankel's expansions of the Bessel functions")
    if op == "besselj":
        angle = u - order * PI / 2 - PI / 4
        even = e.power_series(e.of(-1 / u**2), lambda n: _hankel(order, 2 * n))
        odd = e.power_series(e.of(-1 / u**2), lambda n: _hankel(order, 2 * n + 1))
        waves = e.times(even, e.of(call("cos", angle))), e.times(odd, e.of(-call("sin", angle) / u))
        return e.times(e.plus(*waves), e.of((2 / (PI * u)) ** HALF))
    side, scale = (1, 1 / (2 * PI * u)) if op == "besseli" else (-1, PI / (2 * u))
    factor = e.power_series(e.of(-side / u), partial(_hankel, order))
    return e.times(factor, e.of(call("exp", side * u) * scale**HALF))


def _first_kind_at_zero(op: str, e: Expander, order: Term, u: Term) -> Series:
    e.need(call(">", order, -1))
    square = e.of(u**2 / (4 if op == "besseli" else -4))
    factor = e.power_series(square, lambda n: Fraction(1, factorial(n)) / call("gamma", order + n + 1))
    return e.times(factor, e.of((u / 2) ** order))


def _k_at_zero(e: Expander, order: Term, u: Term) -> Series:
    """Only the leading terms."""
    e.cite("the series of the Bessel function K at 0")
    if order is ZERO:
        lead, rest = call("digamma", 1) - call("log", u / 2), u**2 * call("log", u)
    else:
        e.need(call(">=", order, HALF))
        require(e.eventual_sign(e.of(u)) > 0, "outside the domain of besselk")
        lead, rest = call("gamma", order) * (u / 2) ** -order / 2, u ** (1 - order)
    return e.plus(e.of(lead), Series((), e.largest(e.of(rest).monomials)))


def _series(op: str, e: Expander, order: Term, u: Term) -> Series:
    require(e.x not in order.free, "the order of a Bessel function must be fixed")
    e.of(order)
    side, constant, small = e.near(u)
    require(side >= 0, "the argument tends to minus infinity")
    if side:
        return _at_infinity(op, e, order, u)
    if not e.is_at(constant, 0):
        return e.taylor(call(op, order, u), constant, small)
    return _k_at_zero(e, order, u) if op == "besselk" else _first_kind_at_zero(op, e, order, u)


RECORDS = [
    Function(
        name="besselj",
        defined=_first_kind_domain,
        continuous=_first_kind_domain,
        smooth=_first_kind_smooth,
        fixed=0,
        violations=_first_kind_violations,
        enclosure=_j_span,
        value=_J,
        holomorphic=_in_right_half(acb.bessel_j),
        partials=_partials("besselj", 1, -1),
        normal=lambda algebra, order, x: algebra.bessel("besselj", order, x),
        series=partial(_series, "besselj"),
    ),
    Function(
        name="besseli",
        defined=_first_kind_domain,
        continuous=_first_kind_domain,
        smooth=_first_kind_smooth,
        fixed=0,
        violations=_first_kind_violations,
        enclosure=_i_span,
        value=_I,
        holomorphic=_in_right_half(acb.bessel_i),
        partials=_partials("besseli", 1, 1),
        normal=lambda algebra, order, x: algebra.bessel("besseli", order, x),
        series=partial(_series, "besseli"),
    ),
    Function(
        name="besselk",
        defined=_positive_argument,
        continuous=_positive_argument,
        smooth=_positive_argument,
        fixed=0,
        violations=lambda order, x: [call("<=", x, 0)],
        necessary=_positive_argument,
        enclosure=_k_span,
        value=_K,
        holomorphic=_in_right_half(acb.bessel_k),
        partials=_partials("besselk", -1, -1),
        normal=lambda algebra, order, x: algebra.bessel("besselk", order, x),
        series=partial(_series, "besselk"),
    ),
]
