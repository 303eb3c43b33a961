"""The Gamma function and its family. binomial(n, k) is 0 for whole k < 0."""

from fractions import Fraction
from math import factorial

from flint import acb, arb, arb_series

from symgeo.kernel.errors import require
from symgeo.kernel.functions.expanding import LARGEST_SHIFT, Expander, bernoulli
from symgeo.kernel.functions.exponential import exp_span
from symgeo.kernel.functions.powers import LARGEST_EXACT_ORDER
from symgeo.kernel.functions.record import (
    NAN,
    Bound,
    Function,
    Known,
    Monotone,
    Whole,
    either,
    off_cuts,
    positive,
    slope,
    whole_number,
)
from symgeo.kernel.intervals import ABOVE_ALL, POSITIVE, REALS, Interval, ball, down, up
from symgeo.kernel.linear import SIGNS, Signs
from symgeo.kernel.monomials import Series
from symgeo.terms import HALF, ONE, PI, ZERO, Operand, Term, call, conjunction, mul

_ONE = Interval(arb(1), arb(1))


def _off_poles(*args: Term) -> list[Term]:
    x = args[-1]
    return [either([call(">", x, 0)], [call(">", x, call("floor", x))])]


def _on_pole(*args: Term) -> list[Term]:
    return [conjunction([call("<=", args[-1], 0), whole_number(args[-1])])]


def _gamma_signs(known: Known, x: Term) -> Signs:
    return SIGNS[">" if known.signs(x) <= {0, 1} else "!="]


def _loggamma_span(x: Interval) -> Interval:
    x = x.meet(POSITIVE)
    if x.hi.is_finite() and x.hi.digamma() < 0:
        return x.falling(arb.lgamma)
    if x.lo.digamma() > 0:
        return x.rising(arb.lgamma)
    # Convex, with its minimum of -0.12149 possibly inside.
    top = up(x.lo.lgamma().max(x.hi.lgamma())) if x.is_bounded else ABOVE_ALL
    return Interval(down(ball(Fraction(-1215, 10000))), top).meet(Interval.of(x.ball.lgamma()))


def _gamma_span(x: Interval) -> Interval:
    return exp_span(_loggamma_span(x)) if x.lo >= 0 else Interval.of(x.ball.gamma())


def _polygamma_span(order: Interval, x: Interval) -> Interval:
    if not (order.lo == order.hi and order.lo.is_integer() and 0 <= order.lo <= 1000):
        return REALS
    n = int(order.lo.unique_fmpz())
    if not x.lo >= 0:
        return Interval.of(acb(x.ball).polygamma(n).real) if x.is_bounded else REALS
    if n == 0:
        return x.rising(arb.digamma)
    size = x.falling(lambda end: arb(n + 1).zeta(end) * arb.fac_ui(n) if end > 0 else NAN, POSITIVE)
    return size if n % 2 else size.negated()


def _binomial_span(n: Interval, k: Interval) -> Interval:
    if k.lo == k.hi and k.lo.is_integer() and 0 <= k.lo <= LARGEST_EXACT_ORDER and n.lo == n.hi:
        return Interval.of(n.ball.bin(int(k.lo.unique_fmpz())))
    parts = [n.plus(_ONE), k.plus(_ONE), n.minus(k).plus(_ONE)]
    if not all(part.signs == {1} for part in parts):
        return REALS
    return exp_span(_loggamma_span(parts[0]).minus(_loggamma_span(parts[1])).minus(_loggamma_span(parts[2])))


def _binomial_value(n: arb, k: arb) -> arb:
    if k.is_integer() and k < 10_000:
        return n.bin(int(k.unique_fmpz())) if k >= 0 else arb(0)
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _positive_gammas(n: Term, k: Term) -> list[Term]:
    return [call(">", part, -1) for part in (n, k, n - k)]


def _log_binomial(n: Term, k: Term) -> Term:
    return call("loggamma", n + 1) - call("loggamma", k + 1) - call("loggamma", n - k + 1)


def _stirling_bounds(x: Term) -> list[Bound]:
    """The partial sums of Stirling's series lie below and above the value in turn."""
    total, bounds = (x - HALF) * call("log", x) - x + call("log", 2 * PI) / 2, []
    for n in range(1, 5):
        bounds.append(Bound(">" if n % 2 else "<", total, call(">", x, 0), "Stirling's bounds"))
        total += bernoulli(2 * n) / (2 * n * (2 * n - 1)) / x ** (2 * n - 1)
    return bounds


def _is_pole(e: Expander, constant: Term) -> bool:
    if constant.op != "num":
        return -1 not in e.signs(constant) and e.is_at(constant, 0)
    return constant.data in range(-LARGEST_SHIFT, 1)


def _gamma_series(e: Expander, u: Term) -> Series:
    side, constant, small = e.near(u)
    if side:
        return e.exp(e.of(call("loggamma", u)))
    return e.of(call("gamma", u + 1) / u) if _is_pole(e, constant) else e.taylor(call("gamma", u), constant, small)


def _loggamma_series(e: Expander, u: Term) -> Series:
    side, constant, small = e.near(u)
    if side:
        e.cite("Stirling's series")
        rest = e.power_series(e.of(1 / u), lambda n: bernoulli(n + 1) / (n * (n + 1)) if n else 0)
        return e.plus(e.of((u - HALF) * call("log", u) - u + call("log", 2 * PI) / 2), rest)
    if _is_pole(e, constant):
        return e.of(call("loggamma", u + 1) - call("log", u))
    return e.taylor(call("loggamma", u), constant, small)


def _polygamma_series(e: Expander, order: Term, u: Term) -> Series:
    require(order.op == "num" and order.data in range(200), "the order of polygamma must be a small whole number")
    m = int(order.data)
    head = ("polygamma", order) if m else ("digamma",)
    side, constant, small = e.near(u)
    require(side >= 0, "polygamma has poles towards minus infinity")
    if side:
        e.cite("Stirling's series")

        def weight(n: int) -> Operand:
            return -((-1) ** (m + n)) * bernoulli(n) * factorial(m + n - 1) / factorial(n) if m + n else 0

        rest = e.power_series(e.of(1 / u), weight)
        return e.times(rest, e.of(u**-m)) if m else e.plus(rest, e.of(call("log", u)))
    if _is_pole(e, constant):
        return e.of(call(*head, u + 1) - (-1) ** m * factorial(m) / u ** (m + 1))
    return e.taylor(call(*head, u), constant, small)


def _binomial_series(e: Expander, n: Term, k: Term) -> Series:
    if k.op == "num" and k.data in range(1, LARGEST_SHIFT):
        return e.of(mul(*((n - step) / (step + 1) for step in range(int(k.data)))))
    if e.whole and k is e.x and e.x not in n.free and e.signs(n) == {-1}:
        return e.of((-ONE) ** k * call("binomial", k - n - 1, k))
    require(all(e.eventual_sign(e.of(part + 1)) > 0 for part in (n, k, n - k)), "not a quotient of positive gammas")
    return e.of(call("gamma", n + 1) / (call("gamma", k + 1) * call("gamma", n - k + 1)))


RECORDS = [
    Function(
        name="gamma",
        defined=_off_poles,
        continuous=_off_poles,
        smooth=_off_poles,
        violations=_on_pole,
        enclosure=_gamma_span,
        value=arb.gamma,
        holomorphic=acb.gamma,
        taylor=arb_series.gamma,
        partials=slope(lambda u: call("gamma", u) * call("digamma", u)),
        normal=lambda algebra, x: algebra.gamma(x),
        series=_gamma_series,
        signs=_gamma_signs,
        whole=Whole.AT_WHOLE_ARGUMENTS,
        monotone=Monotone(1, 3 * HALF),
    ),
    Function(
        name="factorial",
        defined=lambda x: _off_poles(x + 1),
        continuous=lambda x: _off_poles(x + 1),
        smooth=lambda x: _off_poles(x + 1),
        violations=lambda x: [conjunction([call("<=", x, -1), whole_number(x)])],
        enclosure=lambda x: _gamma_span(x.plus(_ONE)),
        value=lambda x: (x + 1).gamma(),
        holomorphic=lambda z: (z + 1).gamma(),
        partials=slope(lambda u: call("factorial", u) * call("digamma", u + 1)),
        formula=lambda u: call("gamma", u + 1),
        signs=lambda known, x: _gamma_signs(known, x + 1),
        whole=Whole.AT_WHOLE_ARGUMENTS,
        monotone=Monotone(1, HALF),
    ),
    Function(
        name="loggamma",
        defined=positive,
        continuous=positive,
        smooth=positive,
        violations=_on_pole,
        enclosure=_loggamma_span,
        value=arb.lgamma,
        holomorphic=off_cuts(acb.lgamma, lambda z: z.real > 0),
        partials=slope(lambda u: call("digamma", u)),
        normal=lambda algebra, x: algebra.log(algebra.gamma(x)),
        series=_loggamma_series,
        bounds=_stirling_bounds,
        monotone=Monotone(1, 3 * HALF),
    ),
    Function(
        name="digamma",
        defined=_off_poles,
        continuous=_off_poles,
        smooth=_off_poles,
        violations=_on_pole,
        enclosure=lambda x: x.rising(arb.digamma) if x.lo >= 0 else Interval.of(x.ball.digamma()),
        value=arb.digamma,
        holomorphic=acb.digamma,
        partials=slope(lambda u: call("polygamma", 1, u)),
        normal=lambda algebra, x: algebra.polygamma(0, x),
        series=lambda e, u: _polygamma_series(e, ZERO, u),
        monotone=Monotone(1, ZERO),
    ),
    Function(
        name="polygamma",
        defined=_off_poles,
        continuous=_off_poles,
        smooth=_off_poles,
        fixed=0,
        violations=_on_pole,
        enclosure=_polygamma_span,
        value=lambda order, x: acb(x).polygamma(acb(order)).real if x.is_finite() and x > -1e6 else NAN,
        partials=lambda order, u: [(call("polygamma", order + 1, u), u)],
        normal=lambda algebra, order, x: algebra.polygamma(int(order.constant), x),
        series=_polygamma_series,
    ),
    Function(
        name="binomial",
        defined=lambda n, k: [either([whole_number(k)], _positive_gammas(n, k))],
        continuous=lambda n, k: [conjunction(_positive_gammas(n, k))],
        smooth=lambda n, k: [conjunction(_positive_gammas(n, k))],
        enclosure=_binomial_span,
        value=_binomial_value,
        partials=lambda n, k: [(call("binomial", n, k), _log_binomial(n, k))],
        normal=lambda algebra, n, k: algebra.binomial(n, k),
        series=_binomial_series,
        whole=Whole.AT_WHOLE_ARGUMENTS,
    ),
]
