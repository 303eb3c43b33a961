"""Derivatives of integrals in a parameter."""

from fractions import Fraction

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.rules import logic
from symgeo.kernel.rules.integral_parameters import equal_nearby, throughout_range
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies import operators
from symgeo.strategies.integrals.closed_forms import Evaluator, Result
from symgeo.strategies.integrals.tasks import Task
from symgeo.strategies.search import Proof, Search
from symgeo.terms import Term, call, fresh, substitute

_REACH = Fraction(1, 1024)


def holds_throughout(search: Search, goal: Goal, depth: int) -> Proof:
    task = Task(search, Integral.along(goal.context, goal.proposition), depth)
    if sign := task.sign(task.hi - task.lo):
        return search.by(throughout_range, goal, sign < 0, depth=depth)
    order = call(">", task.hi, task.lo)
    return search.by(logic.cases, goal, order, depth=depth)


def differentiate(search: Search, context: Context, term: Term, depth: int) -> Result | None:
    """A derivative of something that has a closed form all around the point."""
    body, bound, point = term.args
    name = fresh(bound.data, term, *context.facts)
    if point.op == "var":
        facts = (fact for fact in context.facts if fact.op in ("<", ">", "!=") and point in fact.free)
        nearby = tuple(substitute(fact, {point: name}) for fact in facts)
    else:
        nearby = call(">", name, point - _REACH), call("<", name, point + _REACH)
    found = Evaluator(search, depth).resolved(context.given(*nearby), substitute(body, {bound: name}))
    if found is None:
        return None
    slope = operators.evaluate(search, context, Term("diff", (found[0], name, point), term.data), depth)
    if slope is None:
        return None
    goal, plans = Goal(context, evaluates(term, slope[0])), {-2: found[1], -1: slope[1]}
    proof = search.by(equal_nearby, goal, name, nearby, found[0], depth=depth, plans=plans)
    return (slope[0], proof) if proof else None
