"""Rules that evaluate a sum with an explicit summand, over a finite or an infinite range.

An infinite sum is the limit of its partial sums. One over all whole numbers converges if both of its halves do.
"""

from collections.abc import Iterator
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, integer, rule, valid
from symgeo.kernel.linear import collected
from symgeo.terms import INFINITY, MINUS_INFINITY, ZERO, Operand, Term, add, call, fresh, is_infinite, lift, substitute

MOST_WRITTEN_TERMS = 400
Parts = tuple[tuple[Term, Term], ...]


def moved(end: Term, offset: Operand) -> Term:
    return end if is_infinite(end) else collected(end + offset)


class Sum(NamedTuple):
    """A sum whose index `k` is free in neither the context nor the ends."""

    context: Context
    body: Term
    k: Term
    first: Term
    last: Term

    @staticmethod
    def of(context: Context, term: Term) -> "Sum":
        require(term.op == "summation", "not a sum")
        body, index, first, last = term.args
        require(first is not INFINITY and last is not MINUS_INFINITY, "an end is on the wrong side")
        k = fresh(index.data, term, *context.facts)
        return Sum(context, substitute(body, {index: k}), k, first, last)

    def at(self, index: Operand, term: Term | None = None) -> Term:
        return substitute(term or self.body, {self.k: lift(index)})

    def over(self, first: Term, last: Term, body: Term | None = None) -> Term:
        return Term("summation", (body or self.body, self.k, first, last))

    def bounds(self, x: Term) -> list[Term]:
        return [call(op, x, end) for op, end in ((">=", self.first), ("<=", self.last)) if not is_infinite(end)]

    @property
    def inside(self) -> Context:
        return self.context.given(integer(self.k), *self.bounds(self.k))

    def proper(self, least_count: int = 0) -> Iterator[Goal]:
        """The ends are whole, and the range has at least so many members."""
        ends = [end for end in (self.first, self.last) if not is_infinite(end)]
        yield from (Goal(self.context, valid(integer(end))) for end in ends)
        if len(ends) == 2:
            yield Goal(self.context, call(">=", self.last, self.first + least_count - 1))

    def require_tail(self) -> None:
        require(self.last is INFINITY and not is_infinite(self.first), "not a series with a first term")

    def after(self, term: Term) -> Term:
        """A function of the index just after the range: its value, or its limit."""
        return (
            Term("limit", (term, self.k, INFINITY), 0) if self.last is INFINITY else self.at(moved(self.last, 1), term)
        )

    def constants(self, *terms: Term) -> Iterator[Goal]:
        require(all(self.k not in term.free for term in terms), "a constant depends on the index")
        return (Goal(self.context, defined(term)) for term in terms)


def asked(goal: Goal) -> tuple[Sum, Term]:
    """The sum of an `evaluates` goal, and its value."""
    term, value = goal.about("evaluates")
    total = Sum.of(goal.context, term)
    require(total.k not in value.free, "the value depends on the index")
    return total, value


def halves(total: Sum, cut: Term) -> Term:
    require(not is_infinite(cut) and total.k not in cut.free, "not a place to cut")
    return total.over(total.first, moved(cut, -1)) + total.over(cut, total.last)


@rule()
def cut_at(goal: Goal, cut: Term) -> tuple[()]:
    """If both parts are defined, the cut is whole and lies in the range or just after it."""
    total, value = asked(goal)
    require(value is halves(total, cut), "not the two parts of the sum")
    return ()


def with_ends_moved(total: Sum, first: int, last: int) -> Term:
    """The sum over a range whose ends are so much higher, corrected by the terms that are gained or lost."""
    require(not ((first and is_infinite(total.first)) or (last and is_infinite(total.last))), "the end is infinite")
    require(max(abs(first), abs(last)) <= MOST_WRITTEN_TERMS, "too many terms")
    lost = [moved(total.first, n) for n in range(first)] + [moved(total.last, -n) for n in range(-last)]
    gained = [moved(total.first, -1 - n) for n in range(-first)] + [moved(total.last, 1 + n) for n in range(last)]
    ends = moved(total.first, first), moved(total.last, last)
    is_empty = not any(map(is_infinite, ends)) and total.context.equal(ends[0], ends[1] + 1)
    return add(*[total.over(*ends)] * (not is_empty), *map(total.at, lost), *(-total.at(index) for index in gained))


@rule()
def move_ends(goal: Goal, first: int, last: int) -> Iterator[Goal]:
    total, value = asked(goal)
    require(value is with_ends_moved(total, first, last), "not the sum over the moved range")
    return total.proper()


def reindexed(total: Sum, sign: int, offset: Term) -> Term:
    """The sum with its index written as `offset + sign*index`."""
    require(sign in (1, -1) and total.k not in offset.free, "not a shift or a reversal")
    ends = [moved(end, -offset) if sign > 0 else moved(-end, offset) for end in (total.first, total.last)][::sign]
    index = total.k if sign > 0 else -total.k
    return total.over(ends[0], ends[1], total.at(index if offset is ZERO else offset + index))


def reflected(total: Sum) -> Term:
    return reindexed(total, -1, ZERO)


@rule("shifting the index of a sum")
def reindex(goal: Goal, sign: int, offset: Term) -> Iterator[Goal]:
    """Both sums are defined if either is, so the reindexed one may be the term or the value."""
    sums = goal.about("evaluates")
    pairs = (sums, sums[::-1])
    require(any(new is reindexed(Sum.of(goal.context, old), sign, offset) for old, new in pairs), "not the same sum")
    yield goal.then(valid(integer(offset)))


def distributed(total: Sum, parts: Parts) -> Term:
    require(parts and all(total.k not in weight.free for weight, _ in parts), "not parts with constant weights")
    return add(*(weight * total.over(total.first, total.last, part) for weight, part in parts))


@rule("linearity")
def distribute(goal: Goal, parts: Parts) -> Iterator[Goal]:
    total, value = asked(goal)
    require(value is distributed(total, parts), "not the sums of the parts")
    yield from total.proper()
    yield Goal(total.inside, valid(call("==", total.body, add(*(weight * part for weight, part in parts)))))


def _change(op: str, before: Term, after: Term) -> Term:
    return after / before if op == "product" else after - before


def telescoped(total: Sum, primitive: Term, op: str = "summation") -> Term:
    require(not is_infinite(total.first), "the sum has no first term")
    return _change(op, total.at(total.first, primitive), total.after(primitive))


@rule("telescoping")
def telescope(goal: Goal, primitive: Term) -> Iterator[Goal]:
    """Each term of a sum is the difference of successive values, or each factor of a product their quotient."""
    term, value = goal.about("evaluates")
    require(term.op in ("summation", "product"), "not a sum or a product")
    total = Sum.of(goal.context, Term("summation", term.args))
    require(total.k not in value.free, "the value depends on the index")
    require(value is telescoped(total, primitive, term.op), "not the change between the ends")
    yield from total.proper()
    yield Goal(
        total.inside, valid(call("==", total.body, _change(term.op, primitive, total.at(total.k + 1, primitive))))
    )
