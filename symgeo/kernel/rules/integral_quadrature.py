"""Rigorous quadrature of an integral without parameters."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from flint import acb, arb, ctx

from symgeo.kernel.analytic import holomorphic
from symgeo.kernel.context import Context
from symgeo.kernel.enclosure import ELEMENTARY, enclose
from symgeo.kernel.end_models import EndModels
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, rule
from symgeo.kernel.intervals import Interval, ball
from symgeo.kernel.rules.integrals import Integral
from symgeo.terms import Term, call, is_infinite, substitute, subterms

MOST_BITS = 1024
_MOST_DEPTH = 256
_EVALUATIONS_PER_BIT = 500
Depths = tuple[int, int]


@lru_cache(maxsize=1024)
def _piece(body: Term, x: Term, depth: int, bits: int) -> arb:
    """The integral from 0 to 2**-depth. Integrals that share an integrand and an end share this too."""
    with ctx.workprec(bits):
        return EndModels(x, depth).integral(body)


def near_end(integral: Integral, side: int, depth: int, bits: int) -> tuple[arb, arb]:
    """The point 2**-depth from an end, and the integral between the two. At depth 0 the end itself is regular."""
    x, end = integral.x, integral.segment().end(side)
    require(2 <= bits <= MOST_BITS and not integral.over(integral.body).free, "not a number to compute")
    require(all(node.op in ELEMENTARY for node in subterms(integral.body)), "the integrand is not explicit")
    require(0 <= depth <= _MOST_DEPTH, "the point is too near the end")
    with ctx.workprec(bits + 2 * _MOST_DEPTH):
        place = arb(0) if is_infinite(end) else enclose(end, bits=ctx.prec).ball
        if not depth:
            around = acb(place + arb(0, 2**-40), arb(0, 2**-40))
            require(not is_infinite(end) and holomorphic(integral.body, x, ctx.prec)(around).is_finite(), "singular")
            return place, arb(0)
        finite = [enclose(edge, bits=ctx.prec).ball for edge in (integral.lo, integral.hi) if not is_infinite(edge)]
        room = (finite[1] - finite[0]) / 2 if len(finite) == 2 else 1 / (abs(sum(finite, arb(0))) + 1)
        step = ball(Fraction(1, 2**depth))
        require(step < room, "the point is beyond the middle")
        if is_infinite(end):
            body, point = substitute(integral.body, {x: side / x}) / x**2, side / step
        else:
            body, point = substitute(integral.body, {x: end - side * x}), place - side * step
        piece = _piece(body, x, depth, ctx.prec)
    require(piece.is_finite(), "the integrand is not bounded near an end")
    return point, piece


@lru_cache(maxsize=256)
def quadrature(integral: Integral, depths: Depths, bits: int) -> arb:
    """Contains the integral, which converges, provided that the ends are in order and the integrand is defined."""
    x, body = integral.x, integral.body
    (start, head), (stop, tail) = near_end(integral, -1, depths[0], bits), near_end(integral, 1, depths[1], bits)
    working = bits + 30 + 2 * max(depths)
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
def by_quadrature(goal: Goal, points: tuple[Term, ...], depths: tuple[Depths, ...], bits: int) -> Iterator[Goal]:
    """Shows `lo <= integral <= hi`. The integrand may be singular at the ends and at the points."""
    (fact,) = goal.about("valid")
    require(fact.op == "and" and [part.op for part in fact.args] == [">=", "<="], "not a pair of bounds")
    (term, lo), (same, hi) = (part.args for part in fact.args)
    require(term is same and lo.op == hi.op == "num", "not bounds on one integral")
    parts = pieces(term, points)
    require(len(depths) == len(parts), "not one pair of depths for each piece")
    for part in parts:
        yield from (*part.ordered("<"), Goal(part.inside, defined(part.body)))
    with ctx.workprec(2 * bits + 64):
        total = sum(quadrature(part, near, bits) for part, near in zip(parts, depths, strict=True))
        require(ball(lo.data) <= total <= ball(hi.data), "quadrature does not give these bounds")


def bounds(term: Term, lo: Fraction, hi: Fraction) -> Term:
    return Term("and", (call(">=", term, lo), call("<=", term, hi)))
