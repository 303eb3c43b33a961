"""The error function and its complement."""

from math import prod

from flint import acb, arb, arb_series

from symgeo.kernel.functions.expanding import Expander
from symgeo.kernel.functions.record import Function, Monotone, everywhere, sign_of_argument, slope
from symgeo.kernel.intervals import OPEN_UNIT, Interval
from symgeo.kernel.monomials import Series
from symgeo.terms import HALF, PI, Term, call


def _erfc_series(e: Expander, u: Term) -> Series:
    side, constant, small = e.near(u)
    if side < 0:
        return e.of(2 - call("erfc", -u))
    if not side:
        return e.taylor(call("erfc", u), constant, small)
    e.cite("the asymptotic series of erfc")
    factor = e.power_series(e.of(-1 / (2 * u**2)), lambda n: prod(range(1, 2 * n, 2)))
    return e.times(factor, e.of(call("exp", -(u**2)) / (u * PI**HALF)))


RECORDS = [
    Function(
        name="erf",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.rising(arb.erf, OPEN_UNIT),
        value=arb.erf,
        holomorphic=acb.erf,
        partials=slope(lambda u: 2 * call("exp", -(u**2)) / PI**HALF),
        formula=lambda u: 1 - call("erfc", u),
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
    Function(
        name="erfc",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.falling(arb.erfc, Interval(arb(0), arb(2), True, True)),
        # Arb's own error propagation loses all relative accuracy in the tail.
        value=lambda x: x.lower().erfc().union(x.upper().erfc()) if x > 4 else x.erfc(),
        holomorphic=acb.erfc,
        taylor=arb_series.erfc,
        partials=slope(lambda u: -2 * call("exp", -(u**2)) / PI**HALF),
        normal=lambda algebra, x: algebra.erfc(x),
        series=_erfc_series,
        monotone=Monotone(-1),
    ),
]
