"""The upper incomplete Gamma function. The lower one unfolds into it."""

from fractions import Fraction
from math import factorial

from flint import arb

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import Expander
from symgeo.kernel.functions.record import COMPLEX_NAN, NAN, Function, either, whole_number
from symgeo.kernel.intervals import POSITIVE, REALS, Interval
from symgeo.kernel.monomials import Series
from symgeo.terms import Term, call, conjunction, mul

_LARGEST_ORDER = 10**4


def _domain(s: Term, x: Term) -> list[Term]:
    return [either([call(">", x, 0)], [call(">=", x, 0), call(">", s, 0)], [whole_number(s), call(">", s, 0)])]


def _violations(s: Term, x: Term) -> list[Term]:
    fractional = call(">", s, call("floor", s))
    on_cut = conjunction([call("<", x, 0), call(">", s, 0), fractional])
    return [conjunction([call("==", x, 0), call("<=", s, 0)]), on_cut]


def _value(s: arb, x: arb) -> arb:
    if not (abs(s) < _LARGEST_ORDER and x.is_finite()):
        return NAN
    return x.gamma_upper(s) if x > 0 or s > 0 else NAN


def _span(s: Interval, x: Interval) -> Interval:
    if x.lo >= 0:
        return x.falling(lambda end: _value(s.ball, end), POSITIVE)
    return Interval.of(_value(s.ball, x.ball)) if s.lo == s.hi and s.lo.is_integer() else REALS


def _series(e: Expander, s: Term, u: Term) -> Series:
    require(e.x not in s.free, "the order of an incomplete Gamma function must be fixed")
    e.of(s)
    side, constant, small = e.near(u)
    if side:
        require(side > 0, "the argument tends to minus infinity")
        e.cite("the asymptotic series of the incomplete Gamma function")
        factor = e.power_series(e.of(1 / u), lambda n: mul(*(s - k for k in range(1, n + 1))))
        return e.times(factor, e.of(u ** (s - 1) * call("exp", -u)))
    if not e.is_at(constant, 0):
        return e.taylor(call("uppergamma", s, u), constant, small)
    e.need(call(">", s, 0))
    factor = e.power_series(small, lambda n: Fraction(-((-1) ** n), factorial(n)) / (s + n))
    return e.plus(e.constant(call("gamma", s)), e.times(factor, e.of(u**s)))


RECORDS = [
    Function(
        name="uppergamma",
        defined=_domain,
        continuous=_domain,
        smooth=lambda s, x: [either([call(">", x, 0)], [whole_number(s), call(">", s, 0)])],
        fixed=0,
        violations=_violations,
        enclosure=_span,
        value=_value,
        holomorphic=lambda s, z: z.gamma_upper(s) if z.real > 0 else COMPLEX_NAN,
        partials=lambda s, x: [(-(x ** (s - 1)) * call("exp", -x), x)],
        normal=lambda algebra, s, x: algebra.upper_gamma(s, x),
        series=_series,
    )
]
