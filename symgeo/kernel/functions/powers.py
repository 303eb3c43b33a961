"""Powers. 0**0 is 1, and a negative base has whole powers only."""

from dataclasses import replace
from fractions import Fraction

from flint import acb, arb

from symgeo.kernel.functions.exponential import exp_span, log_span
from symgeo.kernel.functions.record import NAN, Function, Known, either, whole_number
from symgeo.kernel.intervals import NONNEGATIVE, POSITIVE, REALS, Interval, ball, down, up
from symgeo.kernel.linear import ANY, SIGNS, Signs
from symgeo.terms import HALF, ZERO, Term, call, conjunction, num

LARGEST_EXACT_ORDER = 10**6


def _domain(base: Term, exponent: Term, smooth: bool) -> list[Term]:
    positive, nonzero, nonnegative = (call(relation, base, 0) for relation in (">", "!=", ">="))
    if exponent.op == "num" and exponent.data.denominator == 1:
        return [nonzero] * (exponent.data < 0)
    if exponent.op == "num":
        return [positive if smooth or exponent.data < 0 else nonnegative]
    whole, natural = whole_number(exponent), call(">=", exponent, int(smooth))
    cases = [[positive], [whole, natural], [whole, nonzero]]
    return [either(*cases) if smooth else either(*cases, [nonnegative, natural])]


def _violations(base: Term, exponent: Term) -> list[Term]:
    fractional = call(">", exponent, call("floor", exponent))
    return [conjunction([call("==", base, 0), call("<", exponent, 0)]), conjunction([call("<", base, 0), fractional])]


def _necessary(base: Term, exponent: Term) -> list[Term]:
    is_root = exponent.op == "num" and exponent.data.denominator > 1
    return _domain(base, exponent, False) if is_root else []


def rational_power(base: Interval, exponent: Fraction) -> Interval:
    """Sharper than the record's enclosure, which sees only a rounded exponent."""
    if exponent.denominator == 1 and abs(exponent) <= LARGEST_EXACT_ORDER:
        return base.power(exponent.numerator)
    if exponent.denominator == 1:
        size = _rational_magnitude(base.magnitude(), exponent)
        return size if exponent % 2 == 0 or base.lo >= 0 else size.join(size.negated())
    return _rational_magnitude(base.meet(NONNEGATIVE), exponent)


def _rational_magnitude(base: Interval, exponent: Fraction) -> Interval:
    if exponent < 0:
        return _rational_magnitude(base, -exponent).reciprocal()

    def power(end: arb) -> arb:
        return end if end.is_zero() else end.sqrt() ** exponent.numerator if small else end ** ball(exponent)

    small = exponent.denominator == 2 and exponent < LARGEST_EXACT_ORDER
    return base.rising(power, NONNEGATIVE if 0 in base.signs else POSITIVE)


def _span(base: Interval, exponent: Interval) -> Interval:
    if exponent.lo == exponent.hi and exponent.lo.is_integer() and abs(exponent.lo) <= LARGEST_EXACT_ORDER:
        return base.power(int(exponent.lo.unique_fmpz()))
    may_be_negative = base.lo < 0 and exponent.may_hold_integer
    size = base.magnitude() if may_be_negative else base.meet(NONNEGATIVE)
    if size.lo > size.hi:
        return REALS
    result = exp_span(exponent.times(log_span(size))) if size.hi > 0 else Interval.of(0)
    if 0 in size.signs:
        result = result.join(Interval.of(0))
        result = result.join(Interval.of(1)) if 0 in exponent.signs else result
    return result.join(result.negated()) if may_be_negative else result


def _preimage(image: Interval, _: Term, exponent: Term) -> Interval:
    if exponent is num(2):
        reach = up(image.hi.sqrt())
        return Interval(down(-reach), reach, image.hi_open, image.hi_open)
    return image.meet(NONNEGATIVE).power(2) if exponent is HALF else REALS


def _whole_power(base: arb, exponent: int) -> arb:
    if exponent > 0 and not base.is_zero() and base.contains(0):
        return arb(0, base.abs_upper() ** exponent)
    return base**exponent if base.is_finite() else NAN


def _value(base: arb, exponent: arb) -> arb:
    if exponent.is_integer() and abs(exponent) < 2**40:
        return _whole_power(base, int(exponent.unique_fmpz()))
    if exponent > 0 and base.is_finite() and base.contains(0):
        return base if base.is_zero() else arb(0, base.abs_upper() ** exponent)
    return base**exponent


def whole_complex_power(z: acb, exponent: int) -> acb:
    """Arb's own power gives up on some balls around 0."""
    if exponent <= 1:
        return z if exponent == 1 else acb(1) if exponent == 0 else 1 / whole_complex_power(z, -exponent)
    half = whole_complex_power(z, exponent // 2)
    return half * half * z if exponent % 2 else half * half


def _signs(known: Known, base: Term, exponent: Term) -> Signs:
    signs = known.signs(base)
    if exponent.op != "num":
        return signs | {1} if -1 not in signs else ANY if 0 in signs else SIGNS["!="]
    if exponent.data == 0:
        return SIGNS[">"]
    signs = signs if exponent.data > 0 else signs - {0}
    if exponent.data.denominator > 1:
        return signs - {-1}
    return signs if exponent.data % 2 else frozenset(map(abs, signs))


_MOVING_EXPONENT = Function(
    name="pow",
    defined=lambda base, exponent: _domain(base, exponent, False),
    continuous=lambda base, exponent: [either([call(">", base, 0)], [call(">=", base, 0), call(">", exponent, 0)])],
    smooth=lambda base, exponent: [call(">", base, 0)],
    violations=_violations,
    necessary=_necessary,
    enclosure=_span,
    preimage=_preimage,
    value=_value,
    holomorphic=lambda z, exponent: (z.log(analytic=True) * exponent).exp(),
    partials=lambda base, exponent: [(call("pow", base, exponent), exponent * call("log", base))],
    normal=lambda algebra, base, exponent: algebra.power(base, exponent),
    series=lambda e, base, exponent: e.raise_to(base, exponent),
    signs=_signs,
)
RECORDS = [
    replace(
        _MOVING_EXPONENT,
        fixed=1,
        unfixed=_MOVING_EXPONENT,
        continuous=_MOVING_EXPONENT.defined,
        smooth=lambda base, exponent: _domain(base, exponent, True),
        partials=lambda base, exponent: [(ZERO if exponent is ZERO else exponent * base ** (exponent - 1), base)],
    )
]
