"""Puts the bound on a sequence in its place, which may leave a sum with a closed form."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import finite_sums
from symgeo.kernel.rules.measure_ranges import enter, total
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.numbers import as_numbers, atoms
from symgeo.strategies.measures.scopes import nesting, totals
from symgeo.strategies.points.charts import linear_bound
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.sequences.finishing import finish_valid, slope_in
from symgeo.strategies.sequences.lemmas import Lemma, knowing, shown
from symgeo.strategies.sequences.stepping import Then
from symgeo.strategies.steps import forgetting, normalising, subtracting
from symgeo.terms import ONE, RELATIONS, ZERO, Term, call, fresh, substitute

_MOST_CORNERS = 8


def steady_bounds(inside: Context, value: Term, point: Term) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds that the facts give a value, and that do not move with the point."""
    x = fresh("x", value, *inside.facts)
    lows, highs = [], []
    for fact in (substitute(fact, {value: x}) for fact in inside.facts if fact.op in RELATIONS):
        if fact.op in ("<", "<=") and fact.args[0] is call("abs", x):
            lows.append(-fact.args[1])
            highs.append(fact.args[1])
        elif fact.op != "!=" and (bound := linear_bound(fact, x)) and bound.slope.op == "num":
            (lows if bound.slope.data > 0 else highs).append(bound.end)
    return [end for end in lows if point not in end.free], [end for end in highs if point not in end.free]


def _corners(context: Context, part: Term) -> Iterator[Term]:
    """The sum with each unknown value at one of its bounds, the upper ones first."""
    inside, point = enter(context, part.args[2:], part)
    body = member(part, point)
    moving = [atom for atom in atoms(body) if point in atom.free]
    choices = [[*highs, *lows] for lows, highs in (steady_bounds(inside, atom, point) for atom in moving)]
    for ends in islice(product(*choices), _MOST_CORNERS):
        yield total(substitute(body, dict(zip(moving, ends, strict=True))), point, part.args[2:])


def _bound(search: Search, context: Context, part: Term, sign: int, depth: int) -> Lemma | None:
    """A lower bound for a positive sign, and an upper one for a negative."""
    pointwise = partial(finish_valid, search, depth=depth)
    for corner in _corners(context, part):
        weighted = ((sign * ONE, part), (-sign * ONE, corner))
        fact = call("<=", ZERO, finite_sums.combination(part.args[2:], weighted, ZERO))
        if not fails_in_a_model(search, context, fact):
            compare = partial(_termwise, search, weighted=weighted, pointwise=pointwise, depth=depth)
            if lemma := shown(context, fact, compare):
                return lemma
    return None


def _termwise(search: Search, goal: Goal, weighted: finite_sums.Pairs, pointwise: Then, depth: int) -> Proof:
    return nesting(search, finite_sums.termwise, goal, weighted, ZERO, None, depth=depth, plans={-1: pointwise})


def by_bounding_terms(search: Search, goal: Goal, depth: int) -> Proof:
    context, (gap, relation) = goal.context, difference(goal.proposition)
    lemmas, weighted = [], []
    for part in totals([gap]) if relation[0] == ">" else ():
        slope = slope_in(context, gap, part) if part.op == "summation" else None
        if slope is None or {-1, 1} <= context.signs(slope):
            continue
        sign = -1 if -1 in context.signs(slope) else 1
        if lemma := _bound(search, context, part, sign, depth):
            lemmas.append(lemma)
            weighted.append((lemma.fact, sign * slope))
    if not lemmas:
        return None
    alone = partial(forgetting, search, facts=tuple(dict(weighted)), then=partial(as_numbers, search, depth=depth + 1))
    rest = partial(subtracting, search, weighted=tuple(weighted), then=partial(normalising, search, then=alone))
    return knowing(search, goal, lemmas, rest)
