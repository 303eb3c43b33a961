"""Positive variables with a fixed product are written as ratios of new ones, which are free: p, q/p and 1/q."""

from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import logic
from symgeo.strategies.scalar.facts import by_subtraction
from symgeo.strategies.scalar.steps import Continuation, applying
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import forgetting, having, once_defined
from symgeo.terms import Term, call, fresh, variables


def _fixed_product(goal: Goal) -> tuple[list[Term], Term] | None:
    for fact in (fact for fact in goal.context.facts if fact.op == "=="):
        for side, total in (fact.args, fact.args[::-1]):
            names = variables(side)
            is_product = (
                side.op == "mul" and len(side.args) > 2 and sorted(side.args, key=str) == sorted(names, key=str)
            )
            if is_product and not total.free and all(goal.context.signs(x) == {1} for x in names):
                return names, total
    return None


def _putting(search: Search, goal: Goal, x: Term, value: Term, then: Continuation) -> Proof:
    follows = partial(once_defined, search, depth=0, then=partial(by_subtraction, search, steps=1, depth=0))
    return applying(search, logic.eliminate, goal, x, value, conditions=follows, then=then)


def _in_ratios(search: Search, goal: Goal, earlier: Term, names: list[Term], total: Term, then: Continuation) -> Proof:
    """`earlier` is the product of the variables that come before `names`."""
    x, *later = names
    if not later:
        return _putting(search, goal, x, total / earlier, then)
    running = fresh("p", goal.proposition, *goal.context.facts)
    onward = partial(_in_ratios, search, earlier=running, names=later, total=total, then=then)
    substituted = partial(_putting, search, x=x, value=running / earlier, then=onward)
    positive = partial(having, search, fact=call(">", running, 0), shown=0, then=substituted)
    return applying(search, logic.introduce, goal, running, earlier * x, then=positive)


def by_ratios(search: Search, goal: Goal, then: Continuation) -> Proof:
    """Unlike solving for one variable, this keeps the degree low and the symmetry cyclic."""
    if not (found := _fixed_product(goal)):
        return None

    def freely(inner: Goal) -> Proof:
        signs = Context.of(call(">", x, 0) for x in variables(*inner.context.facts) if inner.context.signs(x) == {1})
        facts = (fact for fact in inner.context.facts if fact.size > call(">", found[0][0], 0).size)
        idle = [fact for fact in facts if signs.known.shows(fact) or (fact.op == "==" and signs.equal(*fact.args))]
        return forgetting(search, inner, idle, then=then)

    (start, *others), total = found
    return _in_ratios(search, goal, start, others, total, freely)
