"""Rigorous quadrature of an integral without parameters."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from flint import acb, arb, ctx

from symgeo.kernel.analytic import holomorphic
from symgeo.kernel.context import Context
from symgeo.kernel.enclosure import ELEMENTARY, enclose
from symgeo.kernel.end_models import EndModels
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, defined, rule
from symgeo.kernel.intervals import Interval, ball
from symgeo.kernel.rules.integrals import Integral
from symgeo.terms import Term, call, is_infinite, substitute, subterms

MOST_BITS = 1024
_DEPTHS = (2, 3, 4, 6, 8, 11, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_EVALUATIONS_PER_BIT = 500


@lru_cache(maxsize=1024)
def _piece(body: Term, x: Term, depth: int, bits: int) -> arb:
    """The integral from 0 to 2**-depth. Integrals that share an integrand and an end share this too."""
    with ctx.workprec(bits):
        return EndModels(x, depth).integral(body)


def _near_end(integral: Integral, side: int, room: arb, bits: int) -> tuple[arb, arb, int]:
    """A point near an end, the integral between the two, and the bits that the point's nearness will cost."""
    x, end = integral.x, integral.segment().end(side)
    if is_infinite(end):
        body, place = substitute(integral.body, {x: side / x}) / x**2, arb(0)
    else:
        body, place = substitute(integral.body, {x: end - side * x}), enclose(end, bits=ctx.prec).ball
        around = acb(place + arb(0, 2**-40), arb(0, 2**-40))
        if holomorphic(integral.body, x, ctx.prec)(around).is_finite():
            return place, arb(0), 0
    found = None
    for depth in _DEPTHS:
        step = ball(Fraction(1, 2**depth))
        with suppress(Rejected):
            require(step < room, "the point is beyond the middle")
            piece = _piece(body, x, depth, ctx.prec)
            if piece.is_finite() and (found is None or piece.rad() < found[1].rad() / 4):
                found = side / step if is_infinite(end) else place - side * step, piece, depth
            if piece.is_finite() and piece.rad() < ball(Fraction(1, 2**bits)):
                break
    if found is None:
        raise Rejected("the integrand is not bounded near an end")
    return found


@lru_cache(maxsize=256)
def quadrature(integral: Integral, bits: int) -> arb:
    """Contains the integral, which converges, provided that the ends are in order and the integrand is defined."""
    x, body = integral.x, integral.body
    require(2 <= bits <= MOST_BITS and not integral.over(body).free, "not a number to compute")
    require(all(node.op in ELEMENTARY for node in subterms(body)), "the integrand is not explicit")
    with ctx.workprec(bits + 2 * _DEPTHS[-1]):
        finite = [enclose(end, bits=ctx.prec).ball for end in (integral.lo, integral.hi) if not is_infinite(end)]
        room = (finite[1] - finite[0]) / 2 if len(finite) == 2 else 1 / (abs(sum(finite, arb(0))) + 1)
        (start, head, below), (stop, tail, above) = (_near_end(integral, side, room, bits) for side in (-1, 1))
    working = bits + 30 + 2 * max(below, above)
    with ctx.workprec(working):
        extension = holomorphic(body, x, working)

        def integrand(z: acb, must_be_holomorphic: bool) -> acb:
            value = extension(z)
            if value.is_finite() or must_be_holomorphic:
                return value
            return acb(enclose(body, {x: Interval.of(z.real)}, working).ball)

        tolerance = ball(Fraction(1, 2**bits))
        middle = acb.integral(
            integrand, start, stop, rel_tol=tolerance, abs_tol=tolerance, eval_limit=_EVALUATIONS_PER_BIT * bits
        )
        total = head + middle.real + tail
    require(total.is_finite(), "the integrand is not bounded")
    return total


def pieces(term: Term, points: tuple[Term, ...]) -> list[Integral]:
    whole = Integral.of(Context(), term)
    return [whole._replace(lo=lo, hi=hi) for lo, hi in pairwise((whole.lo, *points, whole.hi))]


@rule("rigorous quadrature")
def by_quadrature(goal: Goal, points: tuple[Term, ...], bits: int) -> Iterator[Goal]:
    """Shows `lo <= integral <= hi`. The integrand may be singular at the ends and at the points."""
    (fact,) = goal.about("valid")
    require(fact.op == "and" and [part.op for part in fact.args] == [">=", "<="], "not a pair of bounds")
    (term, lo), (same, hi) = (part.args for part in fact.args)
    require(term is same and lo.op == hi.op == "num", "not bounds on one integral")
    parts = pieces(term, points)
    for part in parts:
        yield from (*part.ordered("<"), Goal(part.inside, defined(part.body)))
    with ctx.workprec(2 * bits + 64):
        total = sum(quadrature(part, bits) for part in parts)
        require(ball(lo.data) <= total <= ball(hi.data), "quadrature does not give these bounds")


def bounds(term: Term, lo: Fraction, hi: Fraction) -> Term:
    return Term("and", (call(">=", term, lo), call("<=", term, hi)))
