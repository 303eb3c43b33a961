"""Polylogarithms and Riemann's zeta function."""

from fractions import Fraction
from math import factorial

from flint import acb, arb

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import LARGEST_SHIFT, Expander, bernoulli
from symgeo.kernel.functions.record import COMPLEX_NAN, NAN, Bound, Function, Partials, either
from symgeo.kernel.intervals import ABOVE_ALL, BELOW_ALL, REALS, Interval
from symgeo.kernel.monomials import Series
from symgeo.terms import HALF, Operand, Term, add, call, conjunction, num


def _polylog_domain(order: Term, z: Term) -> list[Term]:
    return [either([call("<", z, 1)], [call("<=", z, 1), call(">", order, 1)])]


def _polylog_violations(order: Term, z: Term) -> list[Term]:
    on_cut = conjunction([call(">", z, 1), call(">", order, 0)])
    # At 1, orders below 1 are often given the value of the zeta function.
    return [on_cut, conjunction([call("==", z, 1), call("==", order, 1)])]


def _polylog_span(order: Interval, z: Interval) -> Interval:
    if not order.is_bounded:
        return REALS
    if order.lo >= 1:
        z = z.meet(Interval(BELOW_ALL, arb(1)))
        return z.rising(lambda end: order.ball.zeta() if end == 1 else end.polylog(order.ball))
    return Interval.of(z.ball.polylog(order.ball)) if z.hi < 1 and z.is_bounded else REALS


def _polylog_value(order: arb, z: arb) -> arb:
    if not (order.is_finite() and z.is_finite() and abs(order) < 1000):
        return NAN
    return (order.zeta() if order > 1 else NAN) if z == 1 else z.polylog(order)


def _whole_zeta(s: int) -> Operand:
    return call("polylog", s, 1) if s > 1 else (-1) ** -s * bernoulli(1 - s) / (1 - s)


def _polylog_series(e: Expander, order: Term, z: Term) -> Series:
    require(e.x not in order.free, "the order of a polylogarithm must be fixed")
    e.of(order)
    side, constant, small = e.near(z)
    if not side and e.is_at(constant, 0):
        return e.power_series(small, lambda n: num(n) ** -order if n else 0)
    if not side and not e.is_at(constant, 1):
        require(e.order <= 6, "too many derivatives of polylog")
        return e.taylor(call("polylog", order, z), constant, small)
    require(order.op == "num" and order.data in range(1, LARGEST_SHIFT), "the order is not a small whole number")
    s = int(order.data)
    if side:
        e.cite("the inversion formula of the polylogarithm")
        size = call("log", -z)
        even = (2 * call("polylog", n, -1) * size ** (s - n) / factorial(s - n) for n in range(2, s + 1, 2))
        return e.of(add(*even) - size**s / factorial(s) - (-1) ** s * call("polylog", s, 1 / z))
    e.cite("the series of the polylogarithm at 1")
    mu, harmonic = call("log", z), sum(Fraction(1, n) for n in range(1, s))

    def weight(n: int) -> Operand:
        return (harmonic if n == s - 1 else _whole_zeta(s - n)) * Fraction(1, factorial(n))

    return e.plus(e.power_series(e.of(mu), weight), e.of(-(mu ** (s - 1)) * call("log", -mu) / factorial(s - 1)))


def _left_of_one(u: Term, _: Term) -> list[Term]:
    return [call("<", u, 1)]


def _imag_dilog_span(u: Interval, v: Interval) -> Interval:
    return Interval.of(acb(u.ball, v.ball).polylog(2).imag) if u.hi < 1 and u.is_bounded and v.is_bounded else REALS


def _imag_dilog_partials(u: Term, v: Term) -> Partials:
    modulus, angle, size = call("log", (1 - u) ** 2 + v**2) / 2, call("atan", v / (1 - u)), u**2 + v**2
    return [((u * angle + v * modulus) / size, u), ((v * angle - u * modulus) / size, v)]


def _imag_dilog_series(e: Expander, u: Term, v: Term) -> Series:
    """It is smooth wherever u < 1."""
    (u_side, u_limit, u_rest), (v_side, v_limit, v_rest) = e.near(u), e.near(v)
    require(not (u_side or v_side), "an argument of imag_dilog is unbounded")
    e.need(call("<", u_limit, 1))
    value = e.constant(call("imag_dilog", u_limit, v_limit))
    return e.series(value.terms, [*u_rest.monomials, *v_rest.monomials])


def _off_one(s: Term) -> list[Term]:
    return [call("!=", s, 1)]


def _zeta_span(s: Interval) -> Interval:
    if s.lo >= 1:
        return s.falling(arb.zeta, Interval(arb(1), ABOVE_ALL, lo_open=True))
    return Interval.of(s.ball.zeta()) if s.is_bounded and s.lo > -1e6 else REALS


def _zeta_bounds(s: Term) -> list[Bound]:
    """Dirichlet's series against its integral, from the first term and from the second."""
    values = [(">", 1 / (s - 1) + HALF), ("<", s / (s - 1))]
    values += [(">", 1 + 2**-s * (2 / (s - 1) + HALF)), ("<", 1 + 2**-s * (2 / (s - 1) + 1))]
    return [Bound(*pair, call(">", s, 1), "the integral test for the zeta function") for pair in values]


def _zeta_series(e: Expander, s: Term) -> Series:
    side, constant, small = e.near(s)
    require(side >= 0, "zeta oscillates towards minus infinity")
    if side:
        # The rest of Dirichlet's series is within a constant factor of its first term.
        rest = Series((), e.largest(e.of(num(e.order + 1) ** -s).monomials))
        return e.plus(e.of(add(*(num(k) ** -s for k in range(2, e.order + 1)), 1)), rest)
    if e.is_at(constant, 1):
        e.cite("the Laurent series of zeta at 1")
        return e.plus(e.of(1 / (s - 1) - call("digamma", 1)), Series((), e.largest(small.monomials)))
    e.need(call("!=", constant, 1))
    return e.series(e.constant(call("zeta", constant)).terms, small.monomials)


RECORDS = [
    Function(
        name="polylog",
        defined=_polylog_domain,
        continuous=_polylog_domain,
        # The formula for the derivative divides by z.
        smooth=lambda order, z: [call("<", z, 1), call("!=", z, 0)],
        fixed=0,
        violations=_polylog_violations,
        enclosure=_polylog_span,
        value=_polylog_value,
        holomorphic=lambda order, z: z.polylog(order) if z.real < 1 else COMPLEX_NAN,
        partials=lambda order, z: [(call("polylog", order - 1, z) / z, z)],
        normal=lambda algebra, order, z: algebra.polylog(order, z),
        series=_polylog_series,
    ),
    Function(
        name="imag_dilog",
        defined=_left_of_one,
        continuous=_left_of_one,
        smooth=lambda u, v: [call("<", u, 1), call(">", u**2 + v**2, 0)],
        enclosure=_imag_dilog_span,
        value=lambda u, v: acb(u, v).polylog(2).imag if u < 1 and v.is_finite() else NAN,
        partials=_imag_dilog_partials,
        normal=lambda algebra, u, v: algebra.imag_dilog(u, v),
        series=_imag_dilog_series,
    ),
    Function(
        name="zeta",
        defined=_off_one,
        continuous=_off_one,
        smooth=None,  # No term stands for its derivative.
        violations=lambda s: [call("==", s, 1)],
        necessary=_off_one,
        enclosure=_zeta_span,
        value=lambda s: s.zeta() if s > -1e6 else NAN,
        holomorphic=acb.zeta,
        normal=lambda algebra, s: algebra.real_zeta(s),
        series=_zeta_series,
        bounds=_zeta_bounds,
    ),
]
