"""Sums, products and quotients, and the functions with kinks or steps."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import acb, arb

from symgeo.kernel.functions.record import COMPLEX_NAN, Bound, Function, Monotone, Partials, Whole, everywhere, slope
from symgeo.kernel.intervals import Interval, down, up
from symgeo.kernel.linear import SIGNS, product_signs, sum_signs
from symgeo.terms import HALF, ONE, TRUE, ZERO, Term, call, mul


def _total(*parts: Any) -> Any:
    return reduce(operator.add, parts)


def _product(*parts: Any) -> Any:
    return reduce(operator.mul, parts)


def _nonzero_last(*args: Term) -> list[Term]:
    return [call("!=", args[-1], 0)]


def _all_distinct(*args: Term) -> list[Term]:
    return [call("!=", a, b) for index, a in enumerate(args) for b in args[:index]]


def _larger(a: Interval, b: Interval) -> Interval:
    low, high = a.meet(b), a.join(b)
    return Interval(low.lo, high.hi, low.lo_open, high.hi_open)


def _larger_ball(a: acb, b: acb) -> acb:
    return a if a.real > b.real else b if b.real > a.real else COMPLEX_NAN


def _extreme_partials(op: str, side: int) -> Callable[..., Partials]:
    def partials(first: Term, *others: Term) -> Partials:
        rest = others[0] if len(others) == 1 else call(op, *others)
        return [(HALF, first + rest + call("abs", first - rest) * side)]

    return partials


def _floor(x: Interval) -> Interval:
    below_integer = x.hi_open and x.hi.is_integer()
    return Interval(down(x.lo.floor()), up(x.hi.floor() - int(below_integer)))


def _off_steps(x: Term) -> list[Term]:
    return [call(">", x, call("floor", x))]


RECORDS = [
    Function(
        name="add",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda *parts: reduce(Interval.plus, parts),
        value=_total,
        holomorphic=_total,
        partials=lambda *parts: [(ONE, part) for part in parts],
        normal=lambda _, *parts: _total(*parts),
        series=lambda e, *parts: e.plus(*map(e.of, parts)),
        signs=lambda known, *parts: reduce(sum_signs, map(known.signs, parts)),
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
    Function(
        name="mul",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=lambda *parts: reduce(Interval.times, parts),
        value=_product,
        holomorphic=_product,
        partials=lambda *parts: [(mul(*parts[:index], *parts[index + 1 :]), part) for index, part in enumerate(parts)],
        normal=lambda _, *parts: _product(*parts),
        series=lambda e, *parts: reduce(e.times, map(e.of, parts)),
        signs=lambda known, *parts: reduce(product_signs, map(known.signs, parts)),
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
    Function(
        name="neg",
        defined=everywhere,
        continuous=everywhere,
        smooth=everywhere,
        enclosure=Interval.negated,
        value=operator.neg,
        holomorphic=operator.neg,
        partials=slope(lambda u: -ONE),
        normal=lambda _, x: -x,
        series=lambda e, u: e.scaled(e.of(u), -1),
        signs=lambda known, x: product_signs(known.signs(x), SIGNS["<"]),
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
    Function(
        name="div",
        defined=_nonzero_last,
        continuous=_nonzero_last,
        smooth=_nonzero_last,
        violations=lambda a, b: [call("==", b, 0)],
        necessary=_nonzero_last,
        enclosure=lambda a, b: a.times(b.reciprocal()),
        value=operator.truediv,
        holomorphic=operator.truediv,
        partials=lambda a, b: [(1 / b, a), (-a / b**2, b)],
        normal=lambda _, a, b: a / b,
        series=lambda e, a, b: e.times(e.of(a), e.raise_to(b, -ONE)),
        signs=lambda known, a, b: product_signs(known.signs(a), known.signs(b) - {0}),
    ),
    Function(
        name="abs",
        defined=everywhere,
        continuous=everywhere,
        smooth=_nonzero_last,
        enclosure=Interval.magnitude,
        preimage=lambda image, _: Interval(down(-image.hi), image.hi, image.hi_open, image.hi_open),
        value=abs,
        holomorphic=lambda z: _larger_ball(z, -z),
        partials=slope(lambda u: call("abs", u) / u),
        normal=lambda algebra, x: algebra.magnitude(x),
        series=lambda e, u: e.magnitude(e.of(u)),
        signs=lambda known, x: frozenset(map(abs, known.signs(x))),
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
    Function(
        name="max",
        defined=everywhere,
        continuous=everywhere,
        smooth=_all_distinct,
        enclosure=lambda *parts: reduce(_larger, parts),
        value=lambda *parts: reduce(arb.max, parts),
        holomorphic=lambda *parts: reduce(_larger_ball, parts),
        partials=_extreme_partials("max", 1),
        normal=lambda algebra, *parts: algebra.extreme(1, *parts),
        series=lambda e, *parts: e.extreme(1, parts),
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
    Function(
        name="min",
        defined=everywhere,
        continuous=everywhere,
        smooth=_all_distinct,
        enclosure=lambda *parts: reduce(_larger, map(Interval.negated, parts)).negated(),
        value=lambda *parts: reduce(arb.min, parts),
        holomorphic=lambda *parts: -reduce(_larger_ball, map(operator.neg, parts)),
        partials=_extreme_partials("min", -1),
        normal=lambda algebra, *parts: algebra.extreme(-1, *parts),
        series=lambda e, *parts: e.extreme(-1, parts),
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
    Function(
        name="floor",
        defined=everywhere,
        continuous=_off_steps,
        smooth=_off_steps,
        enclosure=_floor,
        value=arb.floor,
        holomorphic=lambda z: z.real_floor(analytic=True),
        partials=slope(lambda u: ZERO),
        normal=lambda algebra, x: algebra.floor(x),
        series=lambda e, u: e.floor(u),
        whole=Whole.ALWAYS,
        bounds=lambda x: [Bound("<=", x, TRUE, ""), Bound(">", x - 1, TRUE, "")],
        monotone=Monotone(1, strict=False),
    ),
]
