"""Rules for finite sums of unknown sequences. Linearity and exchange serve integrals over a measure as well."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.regularity import definedness
from symgeo.kernel.rules.measure_ranges import Span, body_at, enter, finite, proper, span_of, total
from symgeo.kernel.rules.ranges import is_fold
from symgeo.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    add,
    build,
    call,
    fresh,
    inner_args,
    is_infinite,
    is_random,
    outer_args,
    substitute,
    subterms,
    transform,
    up_to_renaming,
)
from symgeo.terms.table import FUNCTION, MEASURE, NUMBER

Pairs: TypeAlias = tuple[tuple[Term, Term], ...]


def _sides(goal: Goal, relations: tuple[str, ...] = ("==",)) -> tuple[Term, ...]:
    (relation,) = goal.about("valid")
    require(relation.op in relations, "not the right relation")
    return relation.args


def combination(span: Span, weighted: Pairs, constant: Term) -> Term:
    """Weighted totals, plus the sum of a constant over the span."""
    require(len(span) == 2 or constant is ZERO, "a constant need not be integrable")
    count = [] if constant is ZERO else [constant * collected(span[1] - span[0] + 1)]
    return add(*(weight * part for weight, part in weighted), *count)


@rule("linearity and termwise comparison")
def termwise(goal: Goal, weighted: Pairs, constant: Term, special: Term | None) -> Iterator[Goal]:
    """A total, or 0, compares with a combination of totals as their bodies do at every point.

    Integrals must converge, except that in an equation the `special` one does if the others do. A strict inequality
    needs a span that is not null, which for a measure is shown by a `special` integral that is not zero.
    """
    left, right = _sides(goal, ("==", "<=", "<"))
    relation = goal.proposition.args[0].op
    everything = (*weighted, *([] if left is ZERO else [(-ONE, left)]))
    require(bool(everything), "there is no total")
    span = span_of(everything[0][1])
    require(all(span_of(part) == span for _, part in everything), "the totals have different ranges")
    require(right is combination(span, weighted, constant), "not the combination in the goal")
    yield from proper(goal, span)
    yield from (goal.then(defined(weight)) for weight in (*dict(weighted), constant))
    if len(span) == 1:
        solved = [pair for pair in everything if pair[1] is special][:1] if relation == "==" else []
        yield from (goal.then(call("!=", weight, 0)) for weight, _ in solved)
        others = list(everything)
        for pair in solved:
            others.remove(pair)
        yield from (goal.then(defined(part)) for _, part in others)
    if relation == "<" and len(span) == 1:
        require(special is not None and span_of(special) == span, "nothing shows that the measure is not zero")
        yield goal.then(valid(Term("!=", (special or ZERO, ZERO))))
    elif relation == "<":
        yield goal.then(call("<=", *span))
    inside, point = enter(goal.context, span, goal.proposition)
    bodies = add(*(weight * body_at(part, point) for weight, part in weighted), constant)
    yield Goal(inside, valid(call(relation, left if left is ZERO else body_at(left, point), bodies)))


def exchanged(outer: Term, position: int) -> Term:
    """The total, with the total that is one factor of its body moved outside."""
    x = fresh(outer.args[1].data, outer)
    body = body_at(outer, x)
    factors = list(body.args if body.op == "mul" else [body])
    require(0 <= position < len(factors), "no such factor")
    inner = factors[position]
    require(all(x not in end.free for end in span_of(inner)), "the inner range depends on the outer variable")
    y = fresh(inner.args[1].data, outer, x)
    factors[position] = body_at(inner, y)
    return total(total(call("mul", *factors), x, span_of(outer)), y, span_of(inner))


@rule("exchanging the order of summation")
def exchange(goal: Goal, position: int) -> Iterator[Obligation]:
    """The body of the left side is a product, whose factor at `position` is the outer total of the right side."""
    left, right = _sides(goal)
    require(right is exchanged(left, position), "not the exchanged total")
    for side in (left, right):
        yield from proper(goal, span_of(side))
        inside, point = enter(goal.context, span_of(side), goal.proposition)
        yield Goal(inside, defined(body_at(side, point)))
    if left.op == right.op == "integral_over":
        (body, x, first), y, second = right.args[0].args, *right.args[1:]
        orders = ((x, first, y, second), (y, second, x, first))
        sizes = [total(total(call("abs", body), a, (one,)), b, (other,)) for a, one, b, other in orders]
        yield goal.then(Term("or", tuple(map(defined, sizes))))
        yield Cites("Fubini's theorem")


def rewritten(term: Term, pairs: Pairs) -> Term:
    """Replace parts all at once, up to the names of bound variables, but not in the bodies of binders."""
    values = {up_to_renaming(old): new for old, new in pairs}
    ops = {old.op for old, _ in pairs}
    done: dict[Term, Term] = {}
    for node in subterms(term):
        kept = inner_args(node)
        new = values.get(up_to_renaming(node)) if node.op in ops else None
        done[node] = new or build(node.op, (*kept, *(done[arg] for arg in outer_args(node))), node.data)
    return done[term]


@rule()
def rewrite(goal: Goal, pairs: Pairs) -> Iterator[Goal]:
    """Replace parts by equal terms, in the proposition and in copies of the facts."""
    require(goal.proposition.op != "exists", "the goal asks for a point")
    yield from (goal.then(valid(call("==", *pair))) for pair in pairs)
    facts = [rewritten(fact, pairs) for fact in goal.context.facts if fact.op in RELATIONS]
    yield goal.then(rewritten(goal.proposition, pairs), *(finite(new) for _, new in pairs), *facts)


def is_opaque(term: Term) -> bool:
    """Whether it is a value of an unknown function, or an operator over such values."""
    rests_on_unknowns = any(symbol.sort in FUNCTION | MEASURE for symbol in term.free)
    return rests_on_unknowns and (term.operator.applies or term.operator.binds)


@lru_cache(maxsize=20_000)
def canonical(term: Term) -> Term:
    """The same for terms that differ only in the names of bound variables, or in how their indices are added up."""

    def step(node: Term) -> Term:
        kept = 2 if is_fold(node) else 1 if node.op in ("apply", "matrix_item") else len(node.args)
        return Term(node.op, (*node.args[:kept], *map(collected, node.args[kept:])), node.data)

    return up_to_renaming(transform(term, step))


@rule()
def generalise(goal: Goal, terms: tuple[Term, ...]) -> Iterator[Goal]:
    """A relation holds if it does with a new variable in the place of each of these terms, in the facts too."""
    require(goal.proposition.op in RELATIONS, "the goal is not a relation")
    formulas = [goal.proposition, *goal.context.facts]
    have_values = {node for formula in formulas for node in subterms(formula)}
    names: dict[Term, Term] = {}
    for term in terms:
        require(term.sort is NUMBER and term.args and not is_infinite(term), "not a compound number")
        require(not is_random(term), "a random quantity has no one value")
        require(term in have_values or not definedness(term), "the term may have no value")
        if canonical(term) not in names:
            names[canonical(term)] = fresh(f"u{len(names)}_", *formulas, *terms)
    values = {term: names[canonical(term)] for term in terms}
    proposition, *facts = (substitute(formula, values) for formula in formulas)
    yield Goal(Context.of(facts), proposition)
