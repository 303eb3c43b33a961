"""Sums a recurrence, or writes the first value of a potential as its last plus the sum of its decreases."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import finite_sums, series
from symgeo.kernel.rules.measure_ranges import Span, total
from symgeo.strategies.measures.monomials import quotient
from symgeo.strategies.measures.numbers import as_numbers, atoms
from symgeo.strategies.measures.relations import prove_relation as by_linearity
from symgeo.strategies.measures.scopes import folds, nesting
from symgeo.strategies.measures.termwise import by_terms
from symgeo.strategies.measures.universals import readings
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.sequences.finishing import finish, finish_valid, slope_in
from symgeo.strategies.sequences.lemmas import Lemma, knowing, shown
from symgeo.strategies.sequences.recurrences import Step, steps_of
from symgeo.strategies.steps import at_once, forgetting, normalising, once_defined, replacing, subtracting
from symgeo.terms import INFINITY, ONE, ZERO, Term, add, call, fresh, substitute, transform


def _telescoped(search: Search, context: Context, potential: Term, t: Term, span: Span, depth: int) -> Lemma | None:
    """The sum of the increases of a potential is the difference between its ends."""
    term = total(substitute(potential, {t: t + 1}) - potential, t, span)
    index = series.Sum.of(context, term).k
    primitive = substitute(potential, {t: index})
    value = series.telescoped(series.Sum.of(context, term), primitive)
    proof = search.by(series.telescope, Goal(context, evaluates(term, value)), primitive, depth=depth)
    if proof is None:
        return None
    same = partial(once_defined, search, depth=depth, then=partial(at_once, search))
    return shown(
        context, call("==", term, value), lambda goal: replacing(search, goal, term, (value, proof), depth, then=same)
    )


def _spans(goal: Goal) -> list[Span]:
    return list(dict.fromkeys(part.args[2:] for part in folds([goal.proposition]) if part.op != "product"))


def _merged(search: Search, goal: Goal, identity: Lemma, depth: int) -> Proof:
    """Add the identity to the goal, and compare the sums term by term."""

    def settled(rest: Goal) -> Proof:
        """A fold that is left belongs among the terms, as another attempt will have it."""
        return as_numbers(search, rest, depth) if folds([rest.proposition]) else finish(search, rest, depth)

    def termwise(plain: Goal) -> Proof:
        def outside(rest: Goal) -> Proof:
            return normalising(search, rest, then=settled)

        span = identity.fact.args[0].args[2:]
        return forgetting(
            search, plain, (identity.fact,), then=lambda bare: by_terms(search, bare, depth, outside, span)
        )

    return knowing(
        search, goal, [identity], lambda more: subtracting(search, more, ((identity.fact, ONE),), then=termwise)
    )


def _potential(expression: Term, start: Term, t: Term) -> Term:
    """The part of the expression that is read at the start alone, at the index t."""

    def is_initial(part: Term) -> bool:
        return not folds([part]) and any(collected(seen.at) is start for seen in readings(part))

    def moved(node: Term) -> Term:
        if node.op not in ("apply", "matrix_item"):
            return node
        return Term(node.op, (node.args[0], *(t if collected(i) is start else i for i in node.args[1:])), node.data)

    return add(*(weight * transform(part, moved) for part, weight in linear(expression).items() if is_initial(part)))


def _potentials(goal: Goal, span: Span, t: Term) -> Iterator[Term]:
    """From the goal's own first values, or from those that a fact bounds by one of the goal's variables."""
    context, gap = goal.context, difference(goal.proposition)[0]
    gaps = [gap]
    for fact in context.facts:
        if fact.op in ("<=", ">=", "<", ">") and readings(fact) and not folds([fact]):
            for side, other in (fact.args, fact.args[::-1]):
                if not atoms(side) and side.free:
                    gaps.append(substitute(gap, {side: other}))
    for expression in gaps:
        top, bottom = quotient(context.expanded(expression))
        for offset in (0, -1):
            potential = _potential(top, collected(span[0] + offset), t + offset)
            if potential is not ZERO:
                yield potential / bottom


def _by_potential(search: Search, goal: Goal, depth: int) -> Proof:
    t = fresh("t", goal.proposition, *goal.context.facts)
    for span in _spans(goal):
        for potential in dict.fromkeys(_potentials(goal, span, t)):
            identity = _telescoped(search, goal.context, potential, t, span, depth)
            if identity and (proof := _merged(search, goal, identity, depth)):
                return proof
    return None


def _summed(search: Search, context: Context, step: Step, span: Span, depth: int) -> Lemma | None:
    """The recurrence, summed over a span, if it is a potential's decrease plus something else."""
    slope = slope_in(context, step.gap, step.later)
    if slope is None:
        return None
    potential = step.at(step.t - 1, slope) * step.earlier
    rest = context.expanded(step.gap - slope * step.later + potential)
    identity = _telescoped(search, context, potential, step.t, span, depth)
    if identity is None:
        return None
    increases, value = identity.fact.args
    remainder = [] if rest is ZERO else [total(rest, step.t, span)]
    weighted = tuple((ONE, part) for part in (increases, *remainder))
    kind = "==" if step.relation == "==" else "<="
    pointwise = partial(finish_valid, search, depth=depth)
    compared = shown(
        context,
        call(kind, ZERO, finite_sums.combination(span, weighted, ZERO)),
        lambda goal: nesting(search, finite_sums.termwise, goal, weighted, ZERO, None, plans={-1: pointwise}),
    )
    if compared is None:
        return None
    fact = call(kind, ZERO, add(value, *remainder))
    return shown(context, fact, lambda goal: knowing(search, goal, [identity, compared], pointwise))


def _by_summing(search: Search, goal: Goal, depth: int) -> Proof:
    for step in steps_of(goal):
        own = step.recurrence.args[2:]
        for span in _spans(goal) or ([] if own[1] is INFINITY else [own]):
            lemma = _summed(search, goal.context, step, span, depth)
            if lemma and (proof := knowing(search, goal, [lemma], partial(by_linearity, search, depth=depth))):
                return proof
    return None


def by_telescoping(search: Search, goal: Goal, depth: int) -> Proof:
    if goal.proposition.op == "!=":
        return None
    return _by_potential(search, goal, depth) or _by_summing(search, goal, depth)
