"""Rules for how an integral varies with a parameter."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, evaluates, rule, valid
from symgeo.kernel.instances import is_finite_number
from symgeo.kernel.linear import difference
from symgeo.kernel.regularity import smoothness_at
from symgeo.kernel.rules.integrals import Integral, instead
from symgeo.terms import Term, call, is_infinite, substitute


@rule("differentiation under the integral sign")
def throughout_range(goal: Goal, is_reversed: bool) -> Iterator[Goal]:
    """`throughout(integrate(p, x, a, b))` says that p holds for each x from a to b, both included."""
    goal.about("throughout")
    span = Integral.along(goal.context, goal.proposition)
    span = span._replace(lo=span.hi, hi=span.lo) if is_reversed else span
    require(not is_infinite(span.lo) and not is_infinite(span.hi), "the range is not compact")
    yield from (*span.ordered(), Goal(span.segment((True, True)).over(goal.context), span.body))


@rule()
def equal_nearby(goal: Goal, name: Term, nearby: tuple[Term, ...], value: Term) -> Iterator[Goal]:
    """Under a derivative, replace the body by its value on an open set around the point, given by strict relations."""
    term, _ = goal.about("evaluates")
    require(term.op == "diff" and is_finite_number(value), "not a derivative")
    require(name.op == "var" and name not in goal.context.free | term.free, "not a new variable")
    body, bound, point = term.args
    yield goal.then(defined(point))
    for relation in nearby:
        require(relation.op in ("<", ">", "!="), "the set may not be open")
        yield goal.then(valid(substitute(relation, {name: point})))
        yield from map(goal.then, smoothness_at(call("lambda", difference(relation)[0], name), point))
    yield from (
        goal.then(part, *nearby) for part in (defined(value), evaluates(substitute(body, {bound: name}), value))
    )
    yield instead(goal, Term("diff", (value, name, point), term.data))
