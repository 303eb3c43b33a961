"""Rules for sup, inf, argmax and argmin over a number or a vector: a bound, and a point or a sequence that meets it.

The range is where the constraint is defined and true. An optimum is defined only if the objective is, all over it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import FALSE, Goal, defined, evaluates, integer, rule, valid
from symgeo.kernel.instances import admissibility
from symgeo.kernel.rules.logic import pointwise
from symgeo.terms import HALF, INFINITY, PI, TRUE, Sort, Term, call, fresh, is_random, substitute
from symgeo.terms.operators.calculus import OPTIMA, WHOLE


class Optimum(NamedTuple):
    """Its variable `x` is free neither in the context nor in the other terms that were named."""

    term: Term
    context: Context
    x: Term
    objective: Term
    constraint: Term

    @staticmethod
    def of(context: Context, term: Term, *others: Term) -> "Optimum":
        require(term.op in OPTIMA and not is_random(term.args[1]), "not an optimum")
        bound = term.args[1]
        x = Term(bound.op, bound.args, fresh(bound.data, term, *others, *context.facts).data)
        body = substitute(term.args[0], {term.args[1]: x})
        objective, constraint = body.args if body.op == "subject_to" else (body, TRUE)
        return Optimum(term, context, x, objective, constraint)

    @property
    def side(self) -> int:
        return 1 if self.term.op in ("sup", "argmax") else -1

    @property
    def is_place(self) -> bool:
        return self.term.op in ("argmax", "argmin")

    @property
    def inside(self) -> Context:
        return self.context.given(self.constraint)

    @property
    def best_value(self) -> Term:
        return Term("sup" if self.side > 0 else "inf", self.term.args)

    def at(self, point: Term) -> Term:
        return substitute(self.objective, {self.x: point})

    def within(self, first: Term, second: Term, strictly: bool = False) -> Term:
        """The first value is no better than the second."""
        return call(("<" if self.side > 0 else ">") + "=" * (not strictly), first, second)

    def bounded_by(self, bound: Term) -> Goal:
        return Goal(self.inside, valid(self.within(self.objective, bound)))

    def admits(self, point: Term, *facts: Term) -> Iterator[Goal]:
        context = self.context.given(*facts)
        yield from (Goal(context, need) for need in admissibility(self.term, ((self.x, point),), total=True))
        yield Goal(context, valid(substitute(self.constraint, {self.x: point})))

    def along(self, n: Term, start: int, path: Term) -> Iterator[Goal]:
        """From `start` on, the terms of a sequence are in the range."""
        require(n.op == "var" and n not in self.context.free | self.term.free, "not a new name")
        return self.admits(path, integer(n), call(">=", n, start))


def _optimal_value(goal: Goal, term: Term, *others: Term) -> Optimum:
    optimum = Optimum.of(goal.context, term, *others)
    require(not optimum.is_place, "not a supremum or an infimum")
    return optimum


def squared_length(vector: Term) -> Term:
    return call("trace", call("matrix_mul", call("matrix_transpose", vector), vector))


def _ways_to_differ(first: Term, second: Term) -> list[Term]:
    if first.sort is Sort.NUMBER:
        return [call(relation, first, second) for relation in "<>"]
    return [call(">", squared_length(call("matrix_add", first, call("matrix_scale", -1, second))), 0)]


def eventual(body: Term, n: Term) -> Term:
    return call("limit", body, n, INFINITY, data=WHOLE)


@rule("a bound and a limit that meets it")
def approached(goal: Goal, n: Term, start: int, path: Term) -> Iterator[Goal]:
    term, value = goal.about("evaluates")
    optimum = _optimal_value(goal, term, value)
    yield from optimum.along(n, start, path)
    yield goal.then(evaluates(eventual(optimum.at(path), n), value))
    yield optimum.bounded_by(value)


@rule("a bound on the objective")
def between(goal: Goal, term: Term, point: Term, bound: Term) -> Iterator[Goal]:
    """An optimal value lies between the objective at any one point and any bound."""
    pointwise(goal)
    optimum = _optimal_value(goal, term, bound)
    yield from optimum.admits(point)
    yield optimum.bounded_by(bound)
    yield goal.then(goal.proposition, optimum.within(optimum.at(point), term), optimum.within(term, bound))


@rule("a point of the range")
def no_worse_than(goal: Goal, term: Term, point: Term) -> Iterator[Goal]:
    pointwise(goal)
    optimum = _optimal_value(goal, term)
    yield goal.then(defined(term))
    yield from optimum.admits(point)
    yield goal.then(goal.proposition, optimum.within(optimum.at(point), term))


@rule("a point that beats all others")
def unique_best(goal: Goal) -> Iterator[Goal]:
    term, point = goal.about("evaluates")
    optimum = Optimum.of(goal.context, term, point)
    require(optimum.is_place, "not the place of an optimum")
    yield from optimum.admits(point)
    yield goal.then(defined(optimum.at(point)))
    worse = valid(optimum.within(optimum.objective, optimum.at(point), strictly=True))
    yield from (Goal(optimum.inside.given(apart), worse) for apart in _ways_to_differ(optimum.x, point))


@rule("an objective without a bound")
def unbounded(goal: Goal, n: Term, start: int, path: Term) -> Iterator[Goal]:
    optimum = Optimum.of(goal.context, *goal.about("undefined"))
    yield from optimum.along(n, start, path)
    yield goal.then(evaluates(eventual(call("atan", optimum.at(path)), n), optimum.side * HALF * PI))


@rule("an empty range")
def empty_range(goal: Goal) -> Iterator[Goal]:
    yield Goal(Optimum.of(goal.context, *goal.about("undefined")).inside, FALSE)


@rule("two optimal points")
def tied(goal: Goal, first: Term, second: Term) -> Iterator[Goal]:
    optimum = Optimum.of(goal.context, *goal.about("undefined"), first, second)
    require(optimum.is_place, "not the place of an optimum")
    yield from (*optimum.admits(first), *optimum.admits(second))
    yield goal.then(valid(call("!=", first, second)))
    yield goal.then(valid(call("==", optimum.at(first), optimum.at(second))))
    yield optimum.bounded_by(optimum.at(first))


@rule("an optimum that is not attained")
def unattained(goal: Goal, value: Term) -> Iterator[Goal]:
    optimum = Optimum.of(goal.context, *goal.about("undefined"), value)
    require(optimum.is_place, "not the place of an optimum")
    yield from (goal.then(defined(value)), goal.then(evaluates(optimum.best_value, value)))
    yield Goal(optimum.inside, valid(optimum.within(optimum.objective, value, strictly=True)))
