"""Rules for O, o, ~ and infinite limits. Each is a statement about one ratio near a point."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, Obligation, defined, evaluates, rule, undefined, valid
from symgeo.kernel.rules import limits
from symgeo.kernel.rules.connectives import asserted
from symgeo.terms import HALF, ONE, PI, ZERO, Term, call, substitute


class Order(NamedTuple):
    """`ratio` is bounded (O), tends to 0 (o) or tends to oo; for a `one_sided` O or o, only its positive part need be.

    A true statement can have a scale with zeros ever nearer to the point. No rule shows that, or the opposite.
    """

    statement: Term
    kind: Literal["O", "o", "oo"]
    ratio: Term
    one_sided: bool

    @staticmethod
    def of(statement: Term) -> "Order":
        require(statement.op == "as_tends", "not a statement about a limit")
        relation = statement.args[0]
        if relation.op == "diverges":
            return Order(statement, "oo", relation.data * relation.args[0], True)
        if relation.op == "equivalent":
            return Order(statement, "o", relation.args[0] / relation.args[1] - 1, False)
        require(relation.op == "within_order", "not an order of growth")
        (left, right, scale), (comparison, kind) = relation.args, relation.data
        if comparison == "==":
            return Order(statement, kind, (left - right) / scale, False)
        return Order(statement, kind, (left - right if comparison == "<=" else right - left) / call("abs", scale), True)

    def limit(self, body: Term) -> Term:
        return Term("limit", (body, *self.statement.args[1:]), self.statement.data)

    def tends_to(self, body: Term, value: Term) -> Term:
        return evaluates(self.limit(body), value)


def _escapes(order: Order, body: Term, side: int) -> Term:
    """The body tends to oo (side 1) or to -oo."""
    return order.tends_to(call("atan", body), side * HALF * PI)


@rule()
def by_ratio(goal: Goal) -> Iterator[Goal]:
    """The ratio has a limit of the right kind."""
    order = Order.of(asserted(goal, "as_tends"))
    limit = order.limit(order.ratio)
    if order.kind == "oo":
        yield goal.then(_escapes(order, order.ratio, 1))
    elif order.kind == "O":
        yield goal.then(defined(limit))
    else:
        yield goal.then(valid(call("<=" if order.one_sided else "==", limit, 0)))


@rule()
def far_below(goal: Goal) -> Iterator[Goal]:
    order = Order.of(asserted(goal, "as_tends"))
    require(order.kind != "oo" and order.one_sided, "not a bound from one side")
    yield goal.then(_escapes(order, order.ratio, -1))


@rule("a series expansion")
def by_sizes(goal: Goal, terms: int, simplify: bool) -> Iterator[Obligation]:
    """Each part of the ratio's series is small enough or, for a bound from one side, is not positive."""
    order = Order.of(asserted(goal, "as_tends"))
    require(order.kind != "oo", "not a bound")
    expansion, series = limits.series_of(goal.context, order.limit(order.ratio), terms, simplify)
    allowed = {-1, 0} if order.kind == "O" else {-1}
    large = [term for term in series.terms if not expansion.trends(term[0]) <= allowed]
    require(all(expansion.trends(error) <= allowed for error in series.errors), "the error is too large")
    yield from limits.needs(goal, expansion)
    # A coefficient may hold phases, which are new variables: the goal is then about every angle.
    yield from (goal.then(call("<=" if order.one_sided else "==", coefficient, 0)) for _, coefficient in large)


@rule("a series expansion")
def too_large(goal: Goal, terms: int, simplify: bool, angle: Term) -> Iterator[Obligation]:
    """The leading term of the ratio is too large, at an angle to which its phase returns for ever."""
    order = Order.of(*goal.about("fails"))
    expansion, series = limits.series_of(goal.context, order.limit(order.ratio), terms, simplify)
    monomial, coefficient = limits.dominant(expansion, series)
    value = limits.recurring(expansion, coefficient, angle)
    yield from limits.needs(goal, expansion)
    if order.kind == "oo":
        yield from [goal.then(valid(call("<", value, 0)))] * (expansion.trend(monomial) > 0)
    else:
        require(expansion.trend(monomial) >= (order.kind == "O"), "the leading term is small enough")
        yield goal.then(valid(call(">" if order.one_sided else "!=", value, 0)))


@rule()
def wrong_limit(goal: Goal, infinite: bool) -> Iterator[Goal]:
    """The ratio has a limit, finite or not, that the statement rules out."""
    order = Order.of(*goal.about("fails"))
    if order.kind == "oo":
        yield goal.then(_escapes(order, order.ratio, -1) if infinite else defined(order.limit(order.ratio)))
    elif infinite and order.one_sided:
        yield goal.then(_escapes(order, order.ratio, 1))
    elif infinite:
        yield goal.then(order.tends_to(ONE / order.ratio, ZERO))
    else:
        require(order.kind == "o", "a finite limit is a bound")
        yield goal.then(valid(call(">" if order.one_sided else "!=", order.limit(order.ratio), 0)))


@rule("a side that is undefined near the limit")
def undefined_nearby(goal: Goal, name: Term, reach: Term, side: int) -> Iterator[Goal]:
    """For a statement about a limit, or for the value of one."""
    require(goal.proposition.op in ("fails", "undefined"), "the goal is not that something fails")
    (subject,) = goal.proposition.args
    require(subject.op == ("as_tends" if goal.proposition.op == "fails" else "limit"), "not about a limit")
    sides = subject.args[0].args if subject.op == "as_tends" else subject.args[:1]
    require(side in range(len(sides)), "no such side")
    limit = Term("limit", (sides[side], *subject.args[1:]), subject.data)
    yield from limits.neighbourhood(goal, limit, reach)
    body = substitute(sides[side], {limit.args[1]: name})
    require(name not in subject.free, "not a new name")
    yield Goal(limits.near(goal.context, limit, name, reach), undefined(body))
