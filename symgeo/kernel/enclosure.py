"""Bounds on a term over a box: the result contains its value at every point where it is defined."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce

from flint import acb, arb, ctx

from symgeo.kernel.intervals import ABOVE_ALL, BELOW_ALL, NONNEGATIVE, POSITIVE, REALS, Interval, ball, down, up
from symgeo.terms import Term

Box = Mapping[Term, Interval]
BITS = 64
_ONE = Interval(arb(1), arb(1))
_UNIT, _OPEN_UNIT = Interval(arb(-1), arb(1)), Interval(arb(-1), arb(1), True, True)
_LARGEST_EXACT_ORDER = 10**6


class Enclosures:
    """Encloses terms over one box, remembering their parts. The box may bound any term, not only variables."""

    def __init__(self, box: Box, bits: int = BITS) -> None:
        self.box, self.bits = box, bits
        self._known: dict[Term, Interval] = {}

    def __call__(self, term: Term) -> Interval:
        if term in self._known:
            return self._known[term]
        with ctx.workprec(self.bits):
            return self._enclose(term)

    def _enclose(self, term: Term) -> Interval:
        result = self._known.get(term)
        if result is None:
            if term.op == "num":
                result = _constant(term, self.bits)
            elif term.op == "pow" and term.args[1].op == "num":
                result = _rational_power(self._enclose(term.args[0]), term.args[1].data)
            elif function := _FUNCTIONS.get(term.op):
                result = function(*map(self._enclose, term.args))
            else:
                result = REALS
            if term in self.box:
                result = result.meet(self.box[term])
            # An empty result means that the term is defined nowhere. Later steps assume ordered ends.
            self._known[term] = result = REALS if result.lo > result.hi else result
        return result


@lru_cache(maxsize=4096)
def _constant(number: Term, bits: int) -> Interval:
    with ctx.workprec(bits):
        return Interval.of(number.data)


def enclose(term: Term, box: Box | None = None, bits: int = BITS) -> Interval:
    return Enclosures(box or {}, bits)(term)


def _rational_power(base: Interval, exponent: Fraction) -> Interval:
    if exponent.denominator == 1 and abs(exponent) <= _LARGEST_EXACT_ORDER:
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

    small = exponent.denominator == 2 and exponent < _LARGEST_EXACT_ORDER
    return base.rising(power, NONNEGATIVE if 0 in base.signs else POSITIVE)


def _power(base: Interval, exponent: Interval) -> Interval:
    if exponent.lo == exponent.hi and exponent.lo.is_integer() and abs(exponent.lo) <= _LARGEST_EXACT_ORDER:
        return base.power(int(exponent.lo.unique_fmpz()))
    may_be_negative = base.lo < 0 and exponent.may_hold_integer
    size = base.magnitude() if may_be_negative else base.meet(NONNEGATIVE)
    if size.lo > size.hi:
        return REALS
    result = _exp(exponent.times(_log(size))) if size.hi > 0 else Interval.of(0)
    if 0 in size.signs:
        result = result.join(Interval.of(0))
        result = result.join(_ONE) if 0 in exponent.signs else result
    return result.join(result.negated()) if may_be_negative else result


def _exp(x: Interval) -> Interval:
    image = x.rising(arb.exp, POSITIVE)
    # Arb gives up on huge arguments, where cruder bounds still help.
    if x.hi < -(2**60):
        return image.meet(Interval(BELOW_ALL, up(arb(-(2**60)).exp())))
    return image.meet(Interval(down(arb(2**60).exp()), ABOVE_ALL)) if x.lo > 2**60 else image


def _log(x: Interval) -> Interval:
    return x.meet(POSITIVE).rising(arb.log)


def _wave(x: Interval, function: Callable[[arb], arb], crest: Fraction) -> Interval:
    """Sine or cosine, whose maxima are at 2 pi (k + crest) and whose minima lie half-way between."""
    if not x.is_bounded:
        return _UNIT
    turns = x.times(Interval.of(1 / (2 * arb.pi())))
    has_crest = turns.minus(Interval.of(crest)).may_hold_integer
    has_trough = turns.minus(Interval.of(crest + Fraction(1, 2))).may_hold_integer
    ends = Interval.of(function(x.lo)).join(Interval.of(function(x.hi)))
    return Interval(arb(-1) if has_trough else ends.lo, arb(1) if has_crest else ends.hi).meet(_UNIT)


def _sin(x: Interval) -> Interval:
    return x.rising(arb.sin, _UNIT) if x.lo > -1.5 and x.hi < 1.5 else _wave(x, arb.sin, Fraction(1, 4))


def _cos(x: Interval) -> Interval:
    return x.magnitude().falling(arb.cos, _UNIT) if x.lo > -3 and x.hi < 3 else _wave(x, arb.cos, Fraction(0))


def _quarter_turns() -> Interval:
    return Interval(down(-arb.pi() / 2), up(arb.pi() / 2))


def _floor(x: Interval) -> Interval:
    below_integer = x.hi_open and x.hi.is_integer()
    return Interval(down(x.lo.floor()), up(x.hi.floor() - int(below_integer)))


def _loggamma(x: Interval) -> Interval:
    x = x.meet(POSITIVE)
    if x.hi.is_finite() and x.hi.digamma() < 0:
        return x.falling(arb.lgamma)
    if x.lo.digamma() > 0:
        return x.rising(arb.lgamma)
    # Convex, with its minimum of -0.12149 possibly inside.
    top = up(x.lo.lgamma().max(x.hi.lgamma())) if x.is_bounded else ABOVE_ALL
    return Interval(down(ball(Fraction(-1215, 10000))), top).meet(Interval.of(x.ball.lgamma()))


def _gamma(x: Interval) -> Interval:
    return _exp(_loggamma(x)) if x.lo >= 0 else Interval.of(x.ball.gamma())


def _digamma(x: Interval) -> Interval:
    return x.rising(arb.digamma) if x.lo >= 0 else Interval.of(x.ball.digamma())


def _polygamma(order: Interval, x: Interval) -> Interval:
    if not (order.lo == order.hi and order.lo.is_integer() and 1 <= order.lo <= 1000):
        return REALS
    n = int(order.lo.unique_fmpz())
    if not x.lo >= 0:
        return Interval.of(acb(x.ball).polygamma(n).real) if x.is_bounded else REALS
    size = x.falling(lambda end: arb(n + 1).zeta(end) * arb.fac_ui(n) if end > 0 else arb.nan(), POSITIVE)
    return size if n % 2 else size.negated()


def _binomial(n: Interval, k: Interval) -> Interval:
    if k.lo == k.hi and k.lo.is_integer() and 0 <= k.lo <= _LARGEST_EXACT_ORDER and n.lo == n.hi:
        return Interval.of(n.ball.bin(int(k.lo.unique_fmpz())))
    parts = [n.plus(_ONE), k.plus(_ONE), n.minus(k).plus(_ONE)]
    if not all(part.signs == {1} for part in parts):
        return REALS
    return _exp(_loggamma(parts[0]).minus(_loggamma(parts[1])).minus(_loggamma(parts[2])))


def _polylog(order: Interval, z: Interval) -> Interval:
    if not order.is_bounded:
        return REALS
    if order.lo >= 1:
        z = z.meet(Interval(BELOW_ALL, arb(1)))
        return z.rising(lambda end: order.ball.zeta() if end == 1 else end.polylog(order.ball))
    return Interval.of(z.ball.polylog(order.ball)) if z.hi < 1 and z.is_bounded else REALS


def _imag_dilog(u: Interval, v: Interval) -> Interval:
    return Interval.of(acb(u.ball, v.ball).polylog(2).imag) if u.hi < 1 and u.is_bounded and v.is_bounded else REALS


def _larger(a: Interval, b: Interval) -> Interval:
    low, high = a.meet(b), a.join(b)
    return Interval(low.lo, high.hi, low.lo_open, high.hi_open)


def _erfc(x: Interval) -> Interval:
    return x.falling(arb.erfc, Interval(arb(0), arb(2), True, True))


_FUNCTIONS: dict[str, Callable[..., Interval]] = {
    "pi": lambda: Interval.of(arb.pi()),
    "add": lambda *parts: reduce(Interval.plus, parts),
    "mul": lambda *parts: reduce(Interval.times, parts),
    "neg": Interval.negated,
    "div": lambda a, b: a.times(b.reciprocal()),
    "pow": _power,
    "abs": Interval.magnitude,
    "max": lambda *parts: reduce(_larger, parts),
    "min": lambda *parts: reduce(_larger, map(Interval.negated, parts)).negated(),
    "floor": _floor,
    "exp": _exp,
    "log": _log,
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _sin(x).times(_cos(x).reciprocal()),
    "asin": lambda x: x.meet(_UNIT).rising(arb.asin),
    "acos": lambda x: x.meet(_UNIT).falling(arb.acos, NONNEGATIVE),
    "atan": lambda x: x.rising(arb.atan, _quarter_turns()),
    "sinh": lambda x: x.rising(arb.sinh),
    "cosh": lambda x: x.magnitude().rising(arb.cosh, Interval(arb(1), ABOVE_ALL)),
    "tanh": lambda x: x.rising(arb.tanh, _OPEN_UNIT),
    "asinh": lambda x: x.rising(arb.asinh),
    "acosh": lambda x: x.meet(Interval(arb(1), ABOVE_ALL)).rising(arb.acosh, NONNEGATIVE),
    "atanh": lambda x: x.meet(_OPEN_UNIT).rising(arb.atanh),
    "erf": lambda x: x.rising(arb.erf, _OPEN_UNIT),
    "erfc": _erfc,
    "gamma": _gamma,
    "factorial": lambda x: _gamma(x.plus(_ONE)),
    "loggamma": _loggamma,
    "digamma": _digamma,
    "polygamma": _polygamma,
    "binomial": _binomial,
    "polylog": _polylog,
    "imag_dilog": _imag_dilog,
    "LambertW": lambda x: x.rising(arb.lambertw, Interval(arb(-1), ABOVE_ALL)),
}
ELEMENTARY = frozenset(_FUNCTIONS) | {"num", "var"}
