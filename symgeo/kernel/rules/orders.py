"""Rules for O, o, ~ and infinite limits. Each is a statement about one ratio near a point."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, Obligation, defined, evaluates, rule, undefined, valid
from symgeo.kernel.rules import limits
from symgeo.kernel.rules.connectives import asserted
from symgeo.terms import HALF, PI, Term, call, substitute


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

    def alike(self, relation: Term, x: Term) -> Term:
        """Another statement, as x approaches the same point."""
        return Term("as_tends", (relation, x, self.statement.args[2]), self.statement.data)

    @property
    def comparisons(self) -> tuple[str, ...]:
        """How the ratio must compare with bounds on it."""
        return (">=",) if self.kind == "oo" else ("<=",) if self.one_sided else ("<=", ">=")

    def of_bound(self, comparison: str, bound: Term, x: Term) -> Term:
        """What such a bound must do."""
        if self.kind == "oo":
            return self.alike(call("diverges", bound, data=1), x)
        return self.alike(call("within_order", bound, 0, 1, data=(comparison, self.kind)), x)

    def escapes(self, side: int) -> Term:
        """The ratio tends to oo (side 1) or to -oo."""
        return self.alike(call("diverges", self.ratio, data=side), self.statement.args[1])


@rule()
def by_ratio(goal: Goal) -> Iterator[Goal]:
    """The ratio has a limit of the right kind."""
    order = Order.of(asserted(goal, "as_tends"))
    limit = order.limit(order.ratio)
    if order.kind == "oo":
        yield goal.then(evaluates(order.limit(call("atan", order.ratio)), HALF * PI))
    elif order.kind == "O":
        yield goal.then(defined(limit))
    else:
        yield goal.then(valid(call("<=" if order.one_sided else "==", limit, 0)))


@rule()
def far_below(goal: Goal) -> Iterator[Goal]:
    order = Order.of(asserted(goal, "as_tends"))
    require(order.kind != "oo" and order.one_sided, "not a bound from one side")
    yield goal.then(order.escapes(-1))


@rule("the squeeze theorem")
def by_bounds(goal: Goal, name: Term, reach: Term, bounds: tuple[Term, ...]) -> Iterator[Goal]:
    """Near the point the ratio is bounded, on each side that matters, by something that has the same property."""
    order = Order.of(asserted(goal, "as_tends"))
    require(len(bounds) == len(order.comparisons), "not one bound for each side")
    limit, sides = order.limit(order.ratio), list(zip(order.comparisons, bounds, strict=True))
    yield from limits.neighbourhood(goal, limit, reach)
    inside, ratio = limits.near(goal.context, limit, name, reach), substitute(order.ratio, {limit.args[1]: name})
    yield from (goal.then(order.of_bound(comparison, bound, name)) for comparison, bound in sides)
    yield from (Goal(inside, valid(call(comparison, ratio, bound))) for comparison, bound in sides)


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


@rule("exact algebra")
def no_gap(goal: Goal) -> Iterator[Obligation]:
    """The two sides are equal near the point, so any scale will do that is defined there."""
    order = Order.of(asserted(goal, "as_tends"))
    relation = order.statement.args[0]
    require(relation.op == "within_order", "not an order of growth")
    left, right, scale = relation.args
    expansion, series = limits.series_of(goal.context, order.limit(left - right + 0 * scale), 2, True)
    require(not series.monomials, "the sides may differ")
    return limits.needs(goal, expansion)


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
def wrong_limit(goal: Goal, side: int) -> Iterator[Goal]:
    """The ratio has a limit that the statement rules out: oo (side 1), -oo (side -1), or a finite one (side 0)."""
    order = Order.of(*goal.about("fails"))
    if side:
        ruled_out = (-1,) if order.kind == "oo" else (1,) if order.one_sided else (1, -1)
        require(side in ruled_out, "the statement allows that")
        yield goal.then(order.escapes(side))
    elif order.kind == "oo":
        yield goal.then(defined(order.limit(order.ratio)))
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
