"""Untrusted values of limits."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.intervals import fraction
from symgeo.kernel.rules import limits
from symgeo.strategies.points.numeric import value
from symgeo.strategies.scalar import expansion_signs
from symgeo.terms import Term, is_infinite, num, substitute, variables

_WHOLE_STEPS = (16, 64, 256, 1024)
_REAL_STEPS = tuple(2**power for power in (6, 12, 24, 48))


@lru_cache(maxsize=1024)
def _exact(context: Context, limit: Term) -> Term | type[Rejected]:
    try:
        return expansion_signs.with_enough_terms(
            lambda *effort: limits.finite_part(*limits.series_of(context, limit, *effort))
        )[2]
    except Rejected as failure:
        return type(failure)


def at_point(term: Term, point: Mapping[Term, arb]) -> Term:
    """The term with the midpoints put in."""
    return substitute(term, {x: num(fraction(point[x].mid())) for x in variables(term)})


def approximate(limit: Term, point: Mapping[Term, arb]) -> arb:
    """By expansion where possible, since no sample can tell x**1e-30 from 1."""
    found = _exact(Context(), limit)
    if not isinstance(found, Term):
        try:
            found = _exact(Context(), at_point(limit, point))
        except (Rejected, KeyError):
            return _sampled(limit, point)
    if isinstance(found, Term):
        return value(found, point)
    return arb.nan() if found is limits.Divergent else _sampled(limit, point)


def _sampled(limit: Term, point: Mapping[Term, arb]) -> arb:
    """The last of some values, if their differences shrink; the radius allows for differences that only halve."""
    body, x, target = limit.args
    steps = _WHOLE_STEPS if limits.is_sequence(limit) else _REAL_STEPS
    with ctx.workprec(ctx.prec + 200):
        if is_infinite(target):
            places = [arb(step if target.op == "oo" else -step) for step in steps]
        else:
            places = [value(target, point) + arb(limit.data) / step for step in steps]
        samples = [value(body, {**point, x: place}) for place in places]
    gaps = [abs(later - earlier) for earlier, later in pairwise(samples)]
    shrinking = not any(later > earlier * 0.6 for earlier, later in pairwise(gaps))
    if not (shrinking and all(sample.is_finite() for sample in samples)):
        return arb.nan()
    return samples[-1] + arb(0, (3 * gaps[-1]).upper())
