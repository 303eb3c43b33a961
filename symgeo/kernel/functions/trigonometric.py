"""Pi, the trigonometric functions and their inverses."""

from collections.abc import Callable
from fractions import Fraction
from math import floor

from flint import acb, arb, arb_series

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import Expander
from symgeo.kernel.functions.exponential import inside_unit
from symgeo.kernel.functions.record import (
    Function,
    Known,
    Monotone,
    everywhere,
    off_cuts,
    off_imaginary_cuts,
    on_edge,
    sign_of_argument,
    slope,
    within_unit,
)
from symgeo.kernel.intervals import CLOSED_UNIT, NONNEGATIVE, Interval, down, up
from symgeo.kernel.linear import ANY, SIGNS, Signs, linear, product_signs
from symgeo.kernel.monomials import Series
from symgeo.terms import HALF, PI, Term, add, call, mul


def _wave(x: Interval, function: Callable[[arb], arb], crest: Fraction) -> Interval:
    """Sine or cosine, whose maxima are at 2 pi (k + crest) and whose minima lie half-way between."""
    if not x.is_bounded:
        return CLOSED_UNIT
    turns = x.times(Interval.of(1 / (2 * arb.pi())))
    has_crest = turns.minus(Interval.of(crest)).may_hold_integer
    has_trough = turns.minus(Interval.of(crest + Fraction(1, 2))).may_hold_integer
    ends = Interval.of(function(x.lo)).join(Interval.of(function(x.hi)))
    return Interval(arb(-1) if has_trough else ends.lo, arb(1) if has_crest else ends.hi).meet(CLOSED_UNIT)


def _sin(x: Interval) -> Interval:
    return x.rising(arb.sin, CLOSED_UNIT) if x.lo > -1.5 and x.hi < 1.5 else _wave(x, arb.sin, Fraction(1, 4))


def _cos(x: Interval) -> Interval:
    return x.magnitude().falling(arb.cos, CLOSED_UNIT) if x.lo > -3 and x.hi < 3 else _wave(x, arb.cos, Fraction(0))


def _sine_signs(known: Known, angle: Term) -> Signs:
    turns = angle / PI if _over_pi(angle) is angle else _over_pi(angle)
    is_off_zeros = known.is_fractional(turns)
    return _half_turn_signs(known, angle) - {0} if is_off_zeros else _half_turn_signs(known, angle)


def _half_turn_signs(known: Known, angle: Term) -> Signs:
    """Decided only if the angle stays within one half-turn."""
    span = known.span(angle)
    if not (span.lo > -1e9 and span.hi < 1e9):
        return ANY
    turn = floor(float((span.lo + span.hi) / (2 * arb.pi())))
    gaps = known.signs(_over_pi(angle - turn * PI)) | known.signs(_over_pi((turn + 1) * PI - angle))
    return ANY if -1 in gaps else product_signs(gaps | {1}, SIGNS["<" if turn % 2 else ">"])


def _over_pi(term: Term) -> Term:
    """A term of the same sign, with any common factor pi taken out so that it is not rounded."""
    summands = []
    for part, coefficient in linear(term).items():
        factors = list(part.args if part.op == "mul" else [part])
        if PI not in factors:
            return term
        factors.remove(PI)
        summands.append(mul(coefficient, *factors))
    return add(*summands)


def _off_poles(x: Term) -> list[Term]:
    return [call("!=", call("cos", x), 0)]


def _closed_unit(x: Term) -> list[Term]:
    return [call(">=", 1 + x, 0), call(">=", 1 - x, 0)]


def _beyond_unit(x: Term) -> list[Term]:
    return [call(">", call("abs", x), 1)]


def _atan_series(e: Expander, u: Term) -> Series:
    side, constant, small = e.near(u)
    return e.of(side * PI / 2 - call("atan", 1 / u)) if side else e.taylor(call("atan", u), constant, small)


def _asin_series(e: Expander, u: Term) -> Series:
    side, constant, small = e.near(u)
    require(not side, "outside the domain of asin")
    if e.is_at(constant, 1) or e.is_at(constant, -1):
        return e.of(2 * call("atan", u / (1 + (1 - u**2) ** HALF)))
    return e.taylor(call("asin", u), constant, small)


RECORDS = [
    Function(
        name="pi",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda: Interval.of(arb.pi()),
        value=arb.pi,
        normal=lambda algebra: algebra.pi,
    ),
    Function(
        name="sin",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=_sin,
        value=arb.sin,
        holomorphic=acb.sin,
        taylor=arb_series.sin,
        partials=slope(lambda u: call("cos", u)),
        normal=lambda algebra, x: algebra.rotation(x)[1],
        series=lambda e, u: e.wave(call("sin", u)),
        signs=_sine_signs,
    ),
    Function(
        name="cos",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=_cos,
        value=arb.cos,
        holomorphic=acb.cos,
        taylor=arb_series.cos,
        partials=slope(lambda u: -call("sin", u)),
        normal=lambda algebra, x: algebra.rotation(x)[0],
        series=lambda e, u: e.wave(call("cos", u)),
        signs=lambda known, x: _sine_signs(known, x + HALF * PI),
    ),
    Function(
        name="tan",
        defined=_off_poles,
        continuous=_off_poles,
        smooth=_off_poles,
        violations=lambda x: [call("==", call("cos", x), 0)],
        enclosure=lambda x: _sin(x).times(_cos(x).reciprocal()),
        value=arb.tan,
        holomorphic=acb.tan,
        partials=slope(lambda u: 1 / call("cos", u) ** 2),
        formula=lambda u: call("sin", u) / call("cos", u),
    ),
    Function(
        name="asin",
        defined=_closed_unit,
        continuous=_closed_unit,
        smooth=inside_unit,
        violations=_beyond_unit,
        enclosure=lambda x: x.meet(CLOSED_UNIT).rising(arb.asin),
        value=on_edge(arb.asin),
        holomorphic=off_cuts(acb.asin, within_unit),
        taylor=arb_series.asin,
        partials=slope(lambda u: 1 / (1 - u**2) ** HALF),
        normal=lambda algebra, x: algebra.inverse("asin", x),
        series=_asin_series,
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
    Function(
        name="acos",
        defined=_closed_unit,
        continuous=_closed_unit,
        smooth=inside_unit,
        violations=_beyond_unit,
        enclosure=lambda x: x.meet(CLOSED_UNIT).falling(arb.acos, NONNEGATIVE),
        value=on_edge(arb.acos),
        holomorphic=off_cuts(acb.acos, within_unit),
        partials=slope(lambda u: -1 / (1 - u**2) ** HALF),
        formula=lambda u: PI / 2 - call("asin", u),
        monotone=Monotone(-1),
    ),
    Function(
        name="atan",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda x: x.rising(arb.atan, Interval(down(-arb.pi() / 2), up(arb.pi() / 2))),
        value=arb.atan,
        holomorphic=off_cuts(acb.atan, off_imaginary_cuts),
        taylor=arb_series.atan,
        partials=slope(lambda u: 1 / (1 + u**2)),
        normal=lambda algebra, x: algebra.inverse("atan", x),
        series=_atan_series,
        signs=sign_of_argument,
        monotone=Monotone(1),
    ),
]
