"""What finite sums and integrals over a measure share: a range, and an arbitrary point of it.

A *total* is either kind of term. Its *span* is its arguments after the bound variable: two ends, or one measure.

A measure is sigma-finite and lives on a Borel set of reals, its space; unknown functions are Borel. An integral is
defined where its integrand is defined at every point of the space and is absolutely integrable. The propositions are

    is_everywhere(p, v, measure)   p at every point v of the space
    is_point(x, *span)             x is a whole number between the ends, or a point of the space
    is_finite(a)                   true wherever a is defined, so as a fact it says that a is
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, integer
from symgeo.terms import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Term,
    call,
    conjuncts,
    fresh,
    is_infinite,
    substitute,
    subterms,
)

Span: TypeAlias = tuple[Term, ...]
UNIVERSALS = ("forall", "is_everywhere")


def is_total(term: Term) -> bool:
    if term.op == "summation":
        return not any(map(is_infinite, term.args[2:]))
    return term.op == "integral_over" and term.args[2].op == "measure"


def span_of(term: Term) -> Span:
    require(is_total(term), "not a finite sum or an integral over a measure")
    return term.args[2:]


def total(body: Term, index: Term, span: Span) -> Term:
    return Term("summation" if len(span) == 2 else "integral_over", (body, index, *span))


@lru_cache(maxsize=8192)
def body_at(binder: Term, point: Term) -> Term:
    return substitute(binder.args[0], {binder.args[1]: point})


def finite(term: Term) -> Term:
    return Term("is_finite", (term,))


def proper(goal: Goal, span: Span) -> Iterator[Goal]:
    """What a sum needs of its ends."""
    if len(span) == 2:
        yield from (goal.then(condition(end)) for end in span for condition in (defined, integer))
        yield goal.then(call(">=", span[1], span[0] - 1))


def enter(context: Context, span: Span, *terms: Term) -> tuple[Context, Term]:
    """The context at an arbitrary point of the span, and that point, which is free in none of the terms."""
    point = fresh("i" if len(span) == 2 else "v", *span, *terms, *context.facts)
    return _entered(context, span, point), point


@lru_cache(maxsize=4096)
def _entered(context: Context, span: Span, point: Term) -> Context:
    bounds = []
    if len(span) == 2:
        ends = zip((">=", "<="), span, strict=True)
        bounds = [integer(point), *(call(relation, point, end) for relation, end in ends if not is_infinite(end))]
    inside = context.given(Term("is_point", (point, *span)), *bounds)
    facts = list(inside.facts)
    points = [fact.args for fact in facts if fact.op == "is_point"]
    scalar = inside.without(*(symbol for symbol in inside.free if symbol.op != "var"))
    # The list grows as it is read, so that nested quantifiers meet the points in any order.
    for fact in facts:
        for x, *where in points:
            facts += [found for found in _said_at(scalar, fact, x, tuple(where)) if found not in facts]
    return inside.given(*facts)


def _said_at(context: Context, fact: Term, point: Term, span: Span) -> Iterator[Term]:
    """A universal fact holds at the point, and the body of a total that a fact mentions is defined there."""
    if fact.op in UNIVERSALS and _covers(context, fact.args[2:], span):
        yield from conjuncts(body_at(fact, point))
    for node in subterms(fact):
        if is_total(node) and _covers(context, node.args[2:], span):
            for part in subterms(body_at(node, point)):
                if part.op in ("log", "div"):
                    yield call(">", part.args[0], ZERO) if part.op == "log" else call("!=", part.args[1], ZERO)
                elif is_total(part):
                    yield finite(part)


def _covers(context: Context, outer: Span, inner: Span) -> bool:
    if outer == inner or not len(outer) == len(inner) == 2:
        return outer == inner

    def reaches(relation: str, end: Term, other: Term) -> bool:
        return not (is_infinite(end) or is_infinite(other)) and context.known.shows(call(relation, end, other))

    return (outer[0] is MINUS_INFINITY or reaches("<=", outer[0], inner[0])) and (
        outer[1] is INFINITY or reaches(">=", outer[1], inner[1])
    )
