"""Rules that show that a domain has a point."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, rule, valid
from symgeo.kernel.instances import Values, admissibility
from symgeo.kernel.regularity import continuity
from symgeo.terms import Term, call, conjunction, conjuncts, substitute


def exists(proposition: Term) -> Term:
    return Term("exists", (proposition,))


@rule()
def choose(goal: Goal, values: Values) -> Iterator[Goal]:
    (wanted,) = goal.about("exists")
    require(goal.context.free.isdisjoint(dict(values)), "the context already fixes that symbol")
    require(all(value.free <= goal.context.free for _, value in values), "a value depends on an open symbol")
    yield from map(goal.then, admissibility(wanted, values, total=True))
    yield goal.then(exists(substitute(wanted, dict(values))))


@rule("the intermediate value theorem")
def choose_root(goal: Goal, x: Term, equation: Term, lo: Term, hi: Term) -> Iterator[Goal]:
    """A continuous function with opposite signs at two points has a zero between them, which `x` then names."""
    (wanted,) = goal.about("exists")
    require(x.op == "var" and x not in goal.context.free and equation.op == "==", "not an equation in an open variable")
    require((equation.free - {x}) | lo.free | hi.free <= goal.context.free, "the equation has other open symbols")
    gap = equation.args[0] - equation.args[1]
    yield goal.then(valid(call("<", lo, hi)))
    yield goal.then(valid(call("<", substitute(gap, {x: lo}) * substitute(gap, {x: hi}), 0)))
    yield from (goal.then(condition, call(">=", x, lo), call("<=", x, hi)) for condition in continuity(gap, x))
    rest = conjunction(part for part in conjuncts(wanted) if part is not equation)
    yield goal.then(exists(rest), call(">", x, lo), call("<", x, hi), equation)


@rule()
def satisfied(goal: Goal) -> Iterator[Goal]:
    """It holds whatever the remaining symbols are."""
    (wanted,) = goal.about("exists")
    return (goal.then(valid(part)) for part in conjuncts(wanted))
