"""Limits of bodies that hold sums, integrals, derivatives or other limits."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, Rule, defined, evaluates
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import limit_sums, limits, orders
from symgeo.kernel.rules.series import Sum
from symgeo.strategies import operators
from symgeo.strategies.limits import values
from symgeo.strategies.limits.differences import with_gaps
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sums import comparison
from symgeo.strategies.sums.rewriting import affine_in, without_operators, without_sums
from symgeo.terms import BINDERS, ONE, ZERO, Term, call, fresh, is_infinite, num, substitute, subterms
from symgeo.terms.operators.logic import BRANCHING

_MOST_NESTED_QUOTIENTS = 2
Evaluation = tuple[Term, Certificate]


def _own_parts(node: Term) -> Iterable[Term]:
    """A piecewise value is expanded only if it holds no operator."""
    return subterms(node, bound=True) if node.op in BRANCHING else [node]


def moving_operators(limit: Term) -> list[Term]:
    nodes = subterms(limit.args[0])
    return [node for node in nodes if limit.args[1] in node.free and any(p.op in BINDERS for p in _own_parts(node))]


def reaches_of(context: Context, limit: Term) -> list[Term]:
    """Sizes of neighbourhood to try. Half the room that a strict fact leaves keeps a shifted parameter within it."""
    if is_infinite(limit.args[2]):
        return [num(8), num(1000)]
    rooms = [difference(fact)[0] / 2 for fact in context.facts if fact.op in ("<", ">") and fact.free <= limit.free]
    return [ONE / 16, *rooms[:4], ONE / 10**6]


def new_name(context: Context, limit: Term) -> Term:
    return fresh(limit.args[1].data, limit, *context.facts)


def _written_out(
    search: Search, context: Context, limit: Term, depth: int
) -> Iterator[tuple[tuple[Term, ...], Certificate]]:
    """Arguments for `equal_nearby` that remove the operators, and a certificate that the new body is the old."""
    name = new_name(context, limit)
    body = substitute(limit.args[0], {limit.args[1]: name})
    for reach in reaches_of(context, limit):
        inside = limits.near(context, limit, name, reach)
        if found := without_sums(search, inside, body, depth) or without_operators(search, inside, body, depth):
            yield (name, reach, found[0]), found[1]
            return


def evaluate(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    for args, same in _written_out(search, context, limit, depth):
        if found := operators.evaluate(search, context, limits.with_body(limit, args[0], args[2]), depth):
            goal = Goal(context, evaluates(limit, found[0]))
            if proof := search.by(limits.equal_nearby, goal, *args, depth=depth, plans={-2: same, -1: found[1]}):
                return found[0], proof
    for method in (_by_continuity, _of_partial_sums, _by_changes, _of_riemann_sums, _by_squeezing):
        with suppress(Rejected):
            if found := method(search, context, limit, depth):
                return found
    return None


def by_gaps(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    """For an explicit body whose expansion cancels to every order."""
    name = new_name(context, limit)
    old = substitute(limit.args[0], {limit.args[1]: name})
    if (body := with_gaps(old)) is old:
        return None
    if not (found := values.by_expansion(search, context, limits.with_body(limit, name, body), depth)):
        return None
    goal, plans = Goal(context, evaluates(limit, found[0])), {-1: found[1]}
    reaches = reaches_of(context, limit)
    proof = first(search.by(limits.equal_nearby, goal, name, r, body, depth=depth, plans=plans) for r in reaches)
    return (found[0], proof) if proof else None


def has_none(search: Search, goal: Goal, depth: int) -> Proof:
    for args, same in _written_out(search, goal.context, goal.proposition.args[0], depth):
        return search.by(limits.equal_nearby, goal, *args, depth=depth, plans={-2: same})
    return None


def undefined_nearby(search: Search, goal: Goal, depth: int) -> Proof:
    """For `undefined` of a limit, or `fails` of a statement about one."""
    (subject,) = goal.proposition.args
    sides = range(len(subject.args[0].args) if subject.op == "as_tends" else 1)
    name, reaches = new_name(goal.context, subject), reaches_of(goal.context, subject)
    options = product(dict.fromkeys([reaches[0], reaches[-1]]), sides)
    return first(search.by(orders.undefined_nearby, goal, name, *option, depth=depth) for option in options)


def _by_continuity(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    body, x, point = limit.args
    if is_infinite(point) or not search.shows(context, defined(value := substitute(body, {x: point})), depth):
        return None
    goal = Goal(context, evaluates(limit, value))
    for reach in reaches_of(context, limit):
        if proof := search.by(limits.by_continuity, goal, new_name(context, limit), reach, depth=depth):
            return value, proof
    return None


class Affine(NamedTuple):
    """Near the point, the body in the variable `name` is `slope * operator + intercept`."""

    name: Term
    reach: Term
    inside: Context
    operator: Term
    slope: Term
    intercept: Term

    @staticmethod
    def of(context: Context, limit: Term) -> "Affine":
        name, reach = new_name(context, limit), reaches_of(context, limit)[0]
        inside, body = limits.near(context, limit, name, reach), substitute(limit.args[0], {limit.args[1]: name})
        moving = [node for node in subterms(body) if node.op in BINDERS and name in node.free]
        if len(moving) != 1 or not (parts := affine_in(inside, body, moving[0])):
            raise Rejected("the body is not affine in one operator")
        return Affine(name, reach, inside, moving[0], *parts)


def _through(
    search: Search, context: Context, limit: Term, other: Term, depth: int, rule: Rule, *args: Hashable
) -> Evaluation | None:
    """By a rule whose last goal is the value of another operator."""
    if not (found := operators.evaluate(search, context, other, depth)):
        return None
    proof = search.by(rule, Goal(context, evaluates(limit, found[0])), *args, depth=depth, plans={-1: found[1]})
    return (found[0], proof) if proof else None


def _of_partial_sums(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    return _through(search, context, limit, limit_sums.whole_series(limit), depth, limit_sums.partial_sums)


def _of_riemann_sums(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    form = Affine.of(context, limit)
    total, n = Sum.of(form.inside, form.operator), form.name
    y = fresh("y", form.operator, n, total.k, *context.facts)
    function = form.inside.given(call(">", y, 0)).simplified(total.at(n * y) * n * form.slope)
    if n in function.free:
        return None
    integral = Term("integrate", (function, y, ZERO, ONE))
    return _through(
        search, context, limit, integral, depth, limit_sums.riemann_sums, n, form.slope, form.operator, integral
    )


def _by_squeezing(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    form = Affine.of(context, limit)
    sides: list[dict[Term, Term]] = [{}, {}]
    for upper, side in enumerate(sides):
        for bound in comparison.bounds(search, form.inside, form.operator, bool(upper), depth):
            body = form.slope * bound.value + form.intercept
            if found := operators.evaluate(search, context, limits.with_body(limit, form.name, body), depth):
                side[found[0]] = body
    for value in (value for value in sides[0] if value in sides[1]):
        pair = [side[value] for side in sides][:: -1 if form.inside.signs(form.slope) == {-1} else 1]
        if proof := search.by(limits.squeeze, Goal(context, evaluates(limit, value)), *form[:2], *pair, depth=depth):
            return value, proof
    return None


def _by_changes(search: Search, context: Context, limit: Term, depth: int) -> Evaluation | None:
    """The body is read as a quotient whose top is the operator plus something explicit. This nests only so often."""
    form, discrete = Affine.of(context, limit), limits.is_sequence(limit)
    nesting = search.memory.get(_by_changes, 0)
    if form.name not in form.slope.free or not isinstance(nesting, int) or nesting >= _MOST_NESTED_QUOTIENTS:
        return None
    search.memory[_by_changes] = nesting + 1
    try:
        for sign, vanishing in product((1, -1) if discrete else (1,), (False, True)):
            bottom = form.inside.simplified(sign / form.slope)
            top = sign * form.operator + form.inside.simplified(form.intercept * bottom)
            quotient = limits.change(top, form.name, discrete) / limits.change(bottom, form.name, discrete)
            other = limits.with_body(limit, form.name, quotient)
            if found := _through(
                search, context, limit, other, depth, limits.by_changes, *form[:2], top, bottom, vanishing
            ):
                return found
        return None
    finally:
        search.memory[_by_changes] = nesting
