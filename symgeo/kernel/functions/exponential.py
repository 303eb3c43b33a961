"""The exponential, the logarithm, the hyperbolic functions and Lambert's W."""

from fractions import Fraction
from math import factorial

from flint import acb, arb, arb_series

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import Expander
from symgeo.kernel.functions.record import (
    Function,
    Monotone,
    everywhere,
    off_cuts,
    off_imaginary_cuts,
    on_edge,
    positive,
    sign_of_argument,
    slope,
    within_unit,
)
from symgeo.kernel.intervals import ABOVE_ALL, BELOW_ALL, NONNEGATIVE, OPEN_UNIT, POSITIVE, REALS, Interval, down, up
from symgeo.kernel.monomials import Series
from symgeo.terms import HALF, Operand, Term, call

_FROM_ONE = Interval(arb(1), ABOVE_ALL)
_BRANCH_POINT = -call("exp", -1)


def exp_span(x: Interval) -> Interval:
    image = x.rising(arb.exp, POSITIVE)
    # Arb gives up on huge arguments, where cruder bounds still help.
    if x.hi < -(2**60):
        return image.meet(Interval(BELOW_ALL, up(arb(-(2**60)).exp())))
    return image.meet(Interval(down(arb(2**60).exp()), ABOVE_ALL)) if x.lo > 2**60 else image


def log_span(x: Interval) -> Interval:
    return x.meet(POSITIVE).rising(arb.log)


def inside_unit(x: Term) -> list[Term]:
    return [call(">", 1 + x, 0), call(">", 1 - x, 0)]


def _from_one(x: Term) -> list[Term]:
    return [call(">=", x, 1)]


def _from_branch_point(x: Term) -> list[Term]:
    return [call(">=", x, _BRANCH_POINT)]


def _lambert_series(e: Expander, u: Term) -> Series:
    side, constant, small = e.near(u)
    if side:
        # W = log(u) - log(W), and 1 <= W <= log(u) once u >= e.
        size = e.log(e.of(u))
        series = e.plus(size, Series((), e.largest(e.log(size).monomials)))
        for _ in range(min(e.order, 5)):
            series = e.plus(size, e.scaled(e.log(series), -1))
        return series
    if e.is_at(constant, _BRANCH_POINT):
        e.cite("the series of Lambert's W at its branch point")
        weights: list[Operand] = [-1, 1, Fraction(-1, 3), Fraction(11, 72), Fraction(-43, 540)]
        return e.power_series(e.of((2 * call("exp", 1) * u + 2) ** HALF), weights.__getitem__, len(weights))
    if e.is_at(constant, 0):
        return e.power_series(small, lambda n: Fraction((-n) ** (n - 1), factorial(n)) if n else 0)
    require(e.order <= 6, "too many derivatives of LambertW")
    return e.taylor(call("LambertW", u), constant, small)


RECORDS = [
    Function(
        name="exp",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=exp_span,
        preimage=lambda image, _: log_span(image) if image.hi > 0 else REALS,
        value=arb.exp,
        holomorphic=acb.exp,
        taylor=arb_series.exp,
        partials=slope(lambda u: call("exp", u)),
        normal=lambda algebra, x: algebra.exp(x),
        series=lambda e, u: e.exp(e.of(u)),
        monotone=Monotone(1),
    ),
    Function(
        name="log",
        defined=positive,
        continuous=positive,
        smooth=positive,
        violations=lambda x: [call("<=", x, 0)],
        necessary=positive,
        enclosure=log_span,
        preimage=lambda image, _: image.rising(arb.exp, POSITIVE),
        value=arb.log,
        holomorphic=lambda z: z.log(analytic=True),
        partials=slope(lambda u: 1 / u),
        normal=lambda algebra, x: algebra.log(x),
        series=lambda e, u: e.log(e.of(u)),
        signs=lambda known, x: known.signs(x - 1),
        monotone=Monotone(1),
    ),
    Function(
        name="sinh",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.rising(arb.sinh),
        value=arb.sinh,
        holomorphic=acb.sinh,
        partials=slope(lambda u: call("cosh", u)),
        formula=lambda u: (call("exp", u) - call("exp", -u)) / 2,
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
    Function(
        name="cosh",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.magnitude().rising(arb.cosh, _FROM_ONE),
        value=arb.cosh,
        holomorphic=acb.cosh,
        partials=slope(lambda u: call("sinh", u)),
        formula=lambda u: (call("exp", u) + call("exp", -u)) / 2,
    ),
    Function(
        name="tanh",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.rising(arb.tanh, OPEN_UNIT),
        value=arb.tanh,
        holomorphic=acb.tanh,
        partials=slope(lambda u: 1 / call("cosh", u) ** 2),
        formula=lambda u: 1 - 2 / (call("exp", 2 * u) + 1),
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
    Function(
        name="asinh",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.rising(arb.asinh),
        value=arb.asinh,
        holomorphic=off_cuts(acb.asinh, off_imaginary_cuts),
        partials=slope(lambda u: 1 / (u**2 + 1) ** HALF),
        formula=lambda u: call("log", u + (u**2 + 1) ** HALF),
        normal=lambda algebra, x: algebra.asinh(x),
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
    Function(
        name="acosh",
        defined=_from_one,
        continuous=_from_one,
        smooth=lambda x: [call(">", x, 1)],
        violations=lambda x: [call("<", x, 1)],
        enclosure=lambda x: x.meet(_FROM_ONE).rising(arb.acosh, NONNEGATIVE),
        value=on_edge(arb.acosh),
        holomorphic=off_cuts(acb.acosh, lambda z: z.real > 1),
        partials=slope(lambda u: 1 / (u**2 - 1) ** HALF),
        formula=lambda u: call("log", u + (u**2 - 1) ** HALF),
        normal=lambda algebra, x: algebra.log(x + algebra.sqrt(x**2 - 1)),
        monotone=Monotone(1),
    ),
    Function(
        name="atanh",
        defined=inside_unit,
        continuous=inside_unit,
        smooth=inside_unit,
        violations=lambda x: [call(">=", call("abs", x), 1)],
        enclosure=lambda x: x.meet(OPEN_UNIT).rising(arb.atanh),
        value=arb.atanh,
        holomorphic=off_cuts(acb.atanh, within_unit),
        partials=slope(lambda u: 1 / (1 - u**2)),
        formula=lambda u: (call("log", 1 + u) - call("log", 1 - u)) / 2,
        normal=lambda algebra, x: algebra.log((x + 1) / (-x + 1)) / 2,
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
    Function(
        name="LambertW",
        defined=_from_branch_point,
        continuous=_from_branch_point,
        smooth=lambda x: [call(">", x, _BRANCH_POINT)],
        violations=lambda x: [call("<", x, _BRANCH_POINT)],
        necessary=_from_branch_point,
        enclosure=lambda x: x.rising(arb.lambertw, Interval(arb(-1), ABOVE_ALL)),
        value=arb.lambertw,
        holomorphic=off_cuts(acb.lambertw, lambda z: z.real > -0.36),
        partials=slope(lambda u: call("exp", -call("LambertW", u)) / (1 + call("LambertW", u))),
        normal=lambda algebra, x: algebra.lambert(x),
        series=_lambert_series,
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
]
