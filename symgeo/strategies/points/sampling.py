"""A few fixed points of a context, by which the search guesses signs and abandons false goals at once."""

from functools import lru_cache
from math import inf
from random import Random

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import SIGNS, Signs, difference
from symgeo.strategies.points.charts import Chart
from symgeo.strategies.points.numeric import is_explicit, sign_of, value
from symgeo.terms import Term, variables

BITS = 128
_WANTED, _MOST_TRIES = 20, 160


def coordinate(random: Random, reach: float) -> float:
    """Mostly moderate, sometimes out to `reach` (a natural logarithm of scale), and sometimes an end."""
    kind = random.random()
    if kind < 0.1:
        return random.choice((-inf, inf))
    return random.uniform(-reach, reach) if kind < 0.4 else random.gauss(0, 1.5)


@lru_cache(maxsize=5000)
def chart_of(context: Context, extra: tuple[Term, ...] = ()) -> Chart:
    return Chart(context, extra)


@lru_cache(maxsize=5000)
def _samples(context: Context, extra: tuple[Term, ...]) -> list[dict[Term, arb]]:
    chart, random, points = chart_of(context, extra), Random(0), []
    wanted = 1 if not chart.axes else _WANTED + 6 * (len(chart.axes) - 1)
    with ctx.workprec(BITS):
        for attempt in range(_MOST_TRIES if chart.axes else 1):
            ends = [(-inf, inf, -7.0, 7.0)[attempt]] * len(chart.axes) if attempt < 4 else None
            point = chart.point(ends or [coordinate(random, 6) for _ in chart.axes])
            points += [] if point is None else [point]
            if len(points) == wanted:
                break
    return points


def samples(context: Context, *terms: Term) -> list[dict[Term, arb]]:
    """Points that satisfy the explicit facts, with values for the variables of `terms` too."""
    free = context.free
    return _samples(context, tuple(x for x in variables(*terms) if x not in free))


@lru_cache(maxsize=50_000)
def seen_signs(context: Context, term: Term) -> Signs:
    """The signs that the term takes at the samples. Empty if nothing could be seen."""
    if not is_explicit(term):
        return frozenset()
    signs = set()
    with ctx.workprec(BITS):
        for point in samples(context, term):
            signs.add(sign_of(value(term, point)))
            if {-1, 1} <= signs:
                break
    return frozenset(sign for sign in signs if sign is not None)


def looks_false(goal: Goal) -> bool:
    """Whether a relation clearly fails at a point that is surely in the domain."""
    expression, relation = difference(goal.proposition)
    seen = seen_signs(goal.context, expression)
    wrong = seen - SIGNS[relation]
    if wrong == {0}:
        # A tiny value passes for zero, so only an exact zero counts.
        with ctx.workprec(BITS):
            wrong = frozenset(0 for point in samples(goal.context, expression) if value(expression, point).is_zero())
    return bool(wrong) and _binds(goal.context, expression)


def _binds(context: Context, expression: Term) -> bool:
    """Whether no fact that the samples ignore could rule them out."""
    chart = chart_of(context)
    ignored = [fact for fact in context.facts if fact not in chart.explicit and fact.op != "integer"]
    return not any(fact.op != "forall" and variables(fact) for fact in ignored) if expression.free else not ignored
