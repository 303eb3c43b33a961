"""Rules that turn an integral into something simpler.

An integral is improper at each end separately, and on each side of any isolated point where its integrand is
undefined. It changes sign with the order of its ends, and is 0 if they are equal. So where it is defined, its integrand
is defined almost everywhere on the range, and so is the integral over any part of the range.

Each rule here takes `evaluates(integral, v)` or `defined(integral)`, and its last goal is the same about another term.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, evaluates, rule, valid
from symgeo.kernel.instances import is_finite_number
from symgeo.kernel.linear import collected, difference
from symgeo.kernel.regularity import continuity, smoothness
from symgeo.kernel.rules.monotone import Segment
from symgeo.terms import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Operand,
    Term,
    add,
    call,
    fresh,
    is_infinite,
    substitute,
    subterms,
    up_to_renaming,
)

Closed = tuple[bool, bool]
Parts = tuple[tuple[Term, Term], ...]


class Integral(NamedTuple):
    """An integral whose variable is mentioned neither by the context nor by the ends."""

    context: Context
    body: Term
    x: Term
    lo: Term
    hi: Term

    @staticmethod
    def of(context: Context, term: Term) -> Integral:
        require(term.op == "integrate", "not an integral")
        return Integral.along(context, term)

    @staticmethod
    def along(context: Context, term: Term) -> Integral:
        """The body and the range of an integral, or of a proposition that holds throughout a range."""
        body, bound, lo, hi = term.args
        require(not (is_infinite(lo) and lo is hi), "both ends are the same infinity")
        x = fresh(bound.data, term, *context.facts)
        return Integral(context, substitute(body, {bound: x}), x, lo, hi)

    @staticmethod
    def asked_by(goal: Goal, kinds: tuple[str, ...] = ("evaluates", "defined")) -> Integral:
        require(goal.proposition.op in kinds, "not such a goal")
        return Integral.of(goal.context, goal.proposition.args[0])

    def over(self, body: Term, lo: Operand | None = None, hi: Operand | None = None) -> Term:
        return call("integrate", body, self.x, self.lo if lo is None else lo, self.hi if hi is None else hi)

    def segment(self, closed: Closed = (False, False)) -> Segment:
        return Segment(self.x, self.lo, self.hi, *closed)

    @property
    def inside(self) -> Context:
        return self.segment().over(self.context)

    def ordered(self, relation: str = "<=") -> list[Goal]:
        """The ends are defined or infinite, and the lower comes first."""
        require(self.lo is not INFINITY and self.hi is not MINUS_INFINITY, "the ends are reversed")
        finite = [end for end in (self.lo, self.hi) if not is_infinite(end)]
        conditions = [valid(call(relation, *finite))] if len(finite) == 2 else map(defined, finite)
        return [Goal(self.context, condition) for condition in conditions]

    def at_end(self, term: Term, side: int, closed: Closed) -> Term:
        """The value at a closed end (side -1 or 1), or the limit at an open one."""
        segment = self.segment(closed)
        if segment.closed(side):
            return substitute(term, {self.x: segment.end(side)})
        return call("limit", term, self.x, segment.end(side), data=-side)

    def regular(self, term: Term, closed: Closed) -> Iterator[Goal]:
        """The term is smooth between the ends, and continuous up to the closed ones."""
        require(all(node.op != "diff" for node in subterms(term, bound=True)), "write derivatives out first")
        require(is_finite_number(term), "not a number")
        segment = self.segment(closed)
        yield from self.ordered("<=" if segment.closed(-1) and segment.closed(1) else "<")
        yield from (Goal(self.inside, condition) for condition in smoothness(term, self.x))
        if segment.closed(-1) or segment.closed(1):
            yield from (Goal(segment.over(self.context), condition) for condition in continuity(term, self.x))


def instead(goal: Goal, term: Term) -> Goal:
    return goal.then(Term(goal.proposition.op, (term, *goal.proposition.args[1:])))


@rule()
def identical(goal: Goal) -> tuple[()]:
    term, value = goal.about("evaluates")
    require(term is value or up_to_renaming(term) is up_to_renaming(value), "not the same term")
    return ()


@rule()
def reverse_ends(goal: Goal) -> Iterator[Goal]:
    integral = Integral.asked_by(goal, ("evaluates", "defined", "undefined"))
    yield instead(goal, -integral.over(integral.body, integral.hi, integral.lo))


@rule("splitting the range")
def split_range(goal: Goal, points: tuple[Term, ...]) -> Iterator[Goal]:
    """The points may lie anywhere: pieces that all converge cover the range."""
    integral = Integral.asked_by(goal)
    require(all(map(is_finite_number, points)), "a point is not finite")
    pieces = zip((integral.lo, *points), (*points, integral.hi), strict=True)
    yield instead(goal, add(*(integral.over(integral.body, lo, hi) for lo, hi in pieces)))


@rule("linearity of the integral")
def linearity(goal: Goal, parts: Parts) -> Iterator[Goal]:
    """Between the ends, the integrand is a sum of constants times other integrands."""
    integral = Integral.asked_by(goal)
    require(all(integral.x not in weight.free for weight, _ in parts), "a weight is not constant")
    yield from integral.ordered()
    yield Goal(integral.inside, evaluates(integral.body, add(*(weight * body for weight, body in parts))))
    yield instead(goal, add(*(weight * integral.over(body) for weight, body in parts)))


@rule("a checked antiderivative")
def antiderivative(goal: Goal, primitive: Term, rest: Term, closed: Closed) -> Iterator[Goal]:
    """The integrand is the derivative of `primitive` plus `rest`, which is 0 unless this is integration by parts."""
    integral = Integral.asked_by(goal)
    yield from integral.regular(primitive, closed)
    yield Goal(integral.inside, evaluates(integral.body, derivative(primitive, integral.x) + rest))
    change = integral.at_end(primitive, 1, closed) - integral.at_end(primitive, -1, closed)
    yield instead(goal, change if rest is ZERO else change + integral.over(rest))


@rule("substitution")
def substitution(goal: Goal, value: Term, segment: Segment, direction: int) -> Iterator[Goal]:
    """As a new variable runs over `segment`, `value` rises (direction 1) or falls (-1) through the whole range."""
    integral = Integral.asked_by(goal, ("evaluates", "defined", "undefined"))
    t, closed = segment.x, (segment.lo_closed, segment.hi_closed)
    require(t.op == "var" and t not in goal.context.free | goal.proposition.args[0].free, "not a new variable")
    require(direction in (-1, 1), "no such direction")
    new = Integral(goal.context, value, t, segment.lo, segment.hi)
    slope = direction * derivative(value, t)
    yield from new.regular(value, closed)
    yield Goal(new.inside, call(">", slope, 0))
    for side in (-1, 1):
        end = integral.segment().end(side * direction)
        if is_infinite(end):
            # A monotone function that is unbounded at an end can only run off in one way.
            require((end is INFINITY) == (side == direction) and not segment.closed(side), "the end is not reached")
            yield goal.then(valid(call("==", new.at_end(1 / value, side, closed), 0)))
        else:
            yield goal.then(valid(call("==", new.at_end(value, side, closed), end)))
    yield instead(goal, new.over(substitute(integral.body, {integral.x: value}) * slope))


@rule("symmetry")
def average_with_mirror(goal: Goal, total: Term) -> Iterator[Goal]:
    """A convergent integral over a range that x -> total - x preserves."""
    integral = Integral.asked_by(goal, ("evaluates",))
    require(is_finite_number(total) and integral.x not in total.free, "not a constant")
    if is_infinite(integral.lo) or is_infinite(integral.hi):
        require(integral.lo is -integral.hi, "a half-line has no mirror")
        yield goal.then(defined(total))
    else:
        yield goal.then(valid(call("==", integral.lo + integral.hi, total)))
    yield goal.then(defined(goal.proposition.args[0]))
    mirrored = substitute(integral.body, {integral.x: total - integral.x})
    yield instead(goal, integral.over((integral.body + mirrored) / 2))


@rule("comparison of integrands")
def compare_integrands(goal: Goal, parts: Parts) -> Iterator[Goal]:
    """Subtract multiples of integrals over one range, whose integrands add up to something of the right sign."""
    expression, relation = difference(goal.proposition)
    require(relation != "!=" and parts, "not an equation or an inequality")
    total = add(*(weight * term for weight, term in parts))
    first = Integral.of(goal.context, parts[0][1])
    require(all(term.op == "integrate" and term.args[2:] == parts[0][1].args[2:] for _, term in parts), "ranges differ")
    first = first._replace(x=fresh(first.x.data, total, *goal.context.facts))
    body = add(*(weight * substitute(term.args[0], {term.args[1]: first.x}) for weight, term in parts))
    yield goal.then(call("==" if relation == "==" else ">=", collected(expression - total), 0))
    yield from first.ordered("<" if relation == ">" else "<=")
    yield from (Goal(first.inside, call(relation, body, 0)), goal.then(defined(total)))
