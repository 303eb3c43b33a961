"""Tactics that split a difference into two sides and compare them another way."""

from collections.abc import Iterator
from functools import partial
from operator import is_

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import as_term, collected, difference, linear
from symgeo.strategies.points.sampling import seen_signs
from symgeo.strategies.scalar.increasing import EXP, LOG, SINE, SQUARE, TIMES_EXP, Increasing, on_both_sides
from symgeo.strategies.scalar.shapes import factors_of, grouped, is_algebraic, is_root, transcendental_parts
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import in_two_parts, normalising
from symgeo.terms import ONE, ZERO, Term, add, subterms

_MULTIPLICATIVE = ("exp", "gamma", "factorial", "binomial")


def _is_square_root(term: Term) -> bool:
    return term.op == "abs" or (is_root(term) and term.args[1].data.denominator == 2)


def _splits_under_log(term: Term) -> bool:
    """Whether the term is a product in which a logarithm would undo something."""
    parts = term.args if term.op in ("mul", "div", "neg") else (term,)
    return any(
        part.op in _MULTIPLICATIVE
        or (part.op == "pow" and (part.args[1].op != "num" or _splits_under_log(part.args[0])))
        or (part is not term and _splits_under_log(part))
        for part in parts
    )


def _as_written(goal: Goal) -> Iterator[tuple[Increasing, Term]]:
    left, right = goal.proposition.args[::-1] if goal.proposition.op[0] == "<" else goal.proposition.args
    sides = (left, right) if right is not ZERO else ()
    if any(map(_splits_under_log, sides)) and all(_splits_under_log(side) or is_algebraic(side) for side in sides):
        yield LOG, right
    elif any(_is_square_root(factor) for side in sides for factor in factors_of(side)):
        yield SQUARE, right


def _two_groups(context: Context, groups: dict[Term, Term]) -> Term | None:
    """The right side, if the sum is one positive group and one negative."""
    parts = [key * coefficient for key, coefficient in groups.items()]
    negative = [part for part in parts if seen_signs(context, part) - {0} == {-1}]
    return -negative[0] if len(parts) == 2 and len(negative) == 1 else None


def _regrouped(context: Context, normal: Term, relation: str) -> Iterator[tuple[Increasing, Term]]:
    form = linear(normal)
    if form.keys() - {ONE} and all(part.op == "log" or part is ONE for part in form):
        yield EXP, as_term({part: -weight for part, weight in form.items() if weight < 0})
    if relation == "==" and any(part.op in ("atan", "asin") for part in form):
        yield SINE, ZERO
    for part, weight in form.items():
        if part.op == "LambertW" and abs(weight) == 1:
            yield TIMES_EXP, part if weight < 0 else collected(part - normal)
    exponential = grouped(normal, lambda part: part.op in _MULTIPLICATIVE)
    if right := _two_groups(context, exponential):
        yield LOG, right
    roots = [part for part in subterms(normal) if _is_square_root(part)]
    for root in sorted(roots, key=lambda part: -part.size)[:2]:
        if right := _two_groups(context, grouped(normal, partial(is_, root))):
            yield SQUARE, right


def _attempts(search: Search, goal: Goal, options: Iterator[tuple[Increasing, Term]], depth: int) -> Proof:
    return first(on_both_sides(search, goal, *option, depth - 1) for option in options if depth)


def by_written_sides(search: Search, goal: Goal, depth: int) -> Proof:
    """Square the sides as they were written, or take their logarithms."""
    return _attempts(search, goal, _as_written(goal), depth)


def by_regrouped_sides(search: Search, goal: Goal, depth: int) -> Proof:
    """Sort the normal form into two sides, and apply a function that undoes one of their parts."""

    def regrouping(normal: Goal) -> Proof:
        return _attempts(search, normal, _regrouped(normal.context, *difference(normal.proposition)), depth)

    return normalising(search, goal, then=regrouping)


def by_parts(search: Search, goal: Goal, depth: int) -> Proof:
    """Prove two groups of summands non-negative apart, if they look so and each is simpler than the whole."""
    expression, relation = difference(goal.proposition)
    summands = [weight * part for part, weight in linear(expression).items()]
    if relation[0] != ">" or not 2 <= len(summands) <= 14:
        return None
    groups = [summand for summand in summands if transcendental_parts(summand)]
    for x in sorted(expression.free, key=str) if len(expression.free) > 1 else ():
        groups.append(add(*(summand for summand in summands if x in summand.free)))
    for middle in dict.fromkeys(groups):
        seen = [seen_signs(goal.context, part) for part in (middle, expression - middle)]
        if all(1 in signs and -1 not in signs for signs in seen):
            less = depth - 1
            return in_two_parts(search, goal, middle, less, is_strict=0 not in seen[0], shown=less, rest=less)
    return None
