"""Rational bounds on an integral without parameters."""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.enclosure import Enclosures
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, defined, evaluates, valid
from symgeo.kernel.intervals import Interval, fraction
from symgeo.kernel.rules import integrals, logic
from symgeo.kernel.rules.integral_quadrature import bounds, by_quadrature, pieces, quadrature
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies import operators
from symgeo.strategies.integrals.breaks import inner_break
from symgeo.strategies.integrals.closed_forms import Result, by_antiderivative, inner_operators, orientation
from symgeo.strategies.integrals.ends import end_depths
from symgeo.strategies.integrals.products import product
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.strategies.integrals.waves import by_parts_on_tail, oscillates_for_ever
from symgeo.strategies.search import Proof, Search
from symgeo.terms import INFINITY, MINUS_INFINITY, ZERO, Term, call, is_infinite, num

_MOST_BITS = 300
_MOST_POINTS = 50
_TAIL_START = 16
_TAIL_STEPS = 8
_TAIL_BITS = 56


def enclose(search: Search, context: Context, term: Term, bits: int) -> Result | None:
    """For a term without variables: a fact that bounds it to about `bits` bits, and a certificate for `valid(fact)`."""
    if bits > _MOST_BITS:
        return None
    task = Task(search, Integral.of(context, term), 1)
    way = orientation(task)
    if way is not True:
        return _through(task, term, way, bits) if way else None
    if move := inner_operators(task) or _tail_move(task, term):
        return _through(task, term, move, bits)
    return _directly(task, term, bits)


def _fact(term: Term, span: Interval, bits: int) -> Term:
    with ctx.workprec(bits + 8):
        padded = span.ball + arb(0, span.ball.rad() / 16)
        return bounds(term, fraction(padded.lower()), fraction(padded.upper()))


def _breaks(task: Task, most: int = _MOST_POINTS) -> list[Term]:
    point = inner_break(task) if most else None
    if point is None:
        return []
    before = _breaks(task.changed(hi=point), most - 1)
    return [*before, point, *_breaks(task.changed(lo=point), most - 1 - len(before))]


def _directly(task: Task, term: Term, bits: int) -> Result | None:
    with suppress(Rejected):
        points = tuple(_breaks(task))
        for lo, hi in pairwise((task.lo, *points, task.hi)):
            if not task.search.shows(task.changed(lo=lo, hi=hi).inside, defined(task.body), task.depth):
                return None
        parts = pieces(term, points)
        depths = tuple(end_depths(part, bits) for part in parts)
        with ctx.workprec(2 * bits + 64):
            total = sum(quadrature(part, near, bits) for part, near in zip(parts, depths, strict=True))
            fact = _fact(term, Interval.of(total), bits)
        goal = Goal(task.context, valid(fact))
        if proof := task.search.by(by_quadrature, goal, points, depths, bits, depth=task.depth):
            return fact, proof
    return None


def _tail_move(task: Task, term: Term) -> Move | None:
    """Cut off a tail that oscillates and decays slowly, and make it decay faster."""
    if not oscillates_for_ever(term) or product(task, task.body).growth is not ZERO:
        return None
    for side, end in ((1, task.hi), (-1, task.lo)):
        start, other = num(side * _TAIL_START), task.lo if side > 0 else task.hi
        if end is not (INFINITY if side > 0 else MINUS_INFINITY):
            continue
        if is_infinite(other) or task.shows(call("<", side * other, _TAIL_START)):
            return Move(integrals.split_range, ((start,),))
        if found := by_parts_on_tail(task, _TAIL_STEPS):
            return by_antiderivative(task, found[0], found[1] + found[2])
    return None


def _through(task: Task, term: Term, move: Move, bits: int) -> Result | None:
    """Bound the term that the move leads to, part by part."""
    search, context = task.search, task.context
    goals = search.subgoals(move.rule, Goal(context, evaluates(term, term)), *move.args)
    if goals is None or (sides := task.prove_all(goals[:-1], move)) is None:
        return None
    other = goals[-1].proposition.args[0]
    steps = [(term, other, Certificate(move.rule, move.args, (*sides, Certificate(integrals.identical))))]
    facts: list[Result] = []
    box, inner = {}, context
    for part in operators.operators_in(other):
        if part.op != "integrate":
            if (found := operators.evaluate(search, context, part, task.depth)) is None:
                return None
            steps.append((part, *found))
            other = logic.replaced(other, part, found[0])
            continue
        if move.rule is integrals.antiderivative:
            found = _directly(Task(search, Integral.of(inner, part), task.depth), part, min(bits, _TAIL_BITS))
        else:
            found = enclose(search, inner, part, bits)
        if found is None:
            return None
        facts.append(found)
        inner = inner.given(found[0])
        with ctx.workprec(2 * bits):
            box[part] = Interval.of(found[0].args[0].args[1].data).join(Interval.of(found[0].args[1].args[1].data))
    fact = _fact(term, Enclosures(box, 2 * bits)(other), bits)

    def finish(goal: Goal, done: int) -> Proof:
        if done < len(steps):
            rule, args, proof = logic.replace, steps[done][:2], steps[done][2]
        elif done < len(steps) + len(facts):
            rule, args, proof = logic.have, facts[done - len(steps)][:1], facts[done - len(steps)][1]  # type: ignore
        else:
            return search.prove(goal, task.depth)
        return search.by(rule, goal, *args, plans={0: proof, 1: lambda rest: finish(rest, done + 1)})

    proof = finish(Goal(context, valid(fact)), 0)
    return (fact, proof) if proof else None
