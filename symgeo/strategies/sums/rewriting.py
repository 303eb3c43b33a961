"""Small steps that several methods share."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, Rule, defined, evaluates, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.rules import finite_sums, logic, series
from symgeo.strategies import operators
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import forgetting, having, replacing
from symgeo.strategies.subjects import Evaluation
from symgeo.terms import ONE, ZERO, Term, conjuncts, substitute, subterms

_FARTHEST_MOVE = 8
Steps = list[tuple[Term, tuple[Term, Certificate]]]


def without_operators(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    """The term with values in the place of its operators, and a certificate for `evaluates(term, that)`."""
    steps: Steps = []
    result = term
    for part in operators.operators_in(term):
        for old, (new, _) in steps:
            part = logic.replaced(part, old, new)
        if found := operators.evaluate(search, context, part, depth):
            steps.append((part, found))
            result = logic.replaced(result, part, found[0])
        else:
            return None

    return _replacing(search, context, term, steps, result, depth) if steps else None


def _replacing(search: Search, context: Context, term: Term, steps: Steps, result: Term, depth: int) -> Evaluation:
    def onward(goal: Goal, index: int) -> Proof:
        if index == len(steps):
            return search.by(logic.by_equality, goal, depth=depth)
        part, value = steps[index]
        return replacing(search, goal, part, value, depth, then=lambda rest: onward(rest, index + 1))

    proof = onward(Goal(context, evaluates(term, result)), 0)
    return (result, proof) if proof else None


def over_range_of(search: Search, context: Context, term: Term, model: Term) -> Evaluation:
    """A sum in terms of the one over the model's range, if their ends are a few steps apart."""
    pairs = zip(model.args[2:], term.args[2:], strict=True)
    moves = [ZERO if new is old else collected(new - old) for new, old in pairs]
    if any(move.op != "num" or move.data not in range(-_FARTHEST_MOVE, _FARTHEST_MOVE + 1) for move in moves):
        return None
    ends = [int(move.data) for move in moves]
    value = series.with_ends_moved(series.Sum.of(context, term), *ends)
    proof = search.by(series.move_ends, Goal(context, evaluates(term, value)), *ends)
    return (value, proof) if proof else None


def without_sums(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    """For a term whose sums cancel once they are written over one range."""
    sums = [node for node in operators.operators_in(term) if node.op == "summation"]
    steps = [(part, found) for part in sums[1:] if (found := over_range_of(search, context, part, sums[0]))]
    if not steps:
        return None
    holder = next(node for node in subterms(term) if set(sums) <= set(subterms(node)))
    cancelled = context.simplified(substitute(holder, {part: found[0] for part, found in steps}))
    result = logic.replaced(term, holder, cancelled)
    return None if operators.operators_in(result) else _replacing(search, context, term, steps, result, depth)


def affine_in(context: Context, term: Term, part: Term) -> tuple[Term, Term] | None:
    """The slope and the intercept, if the term is affine in the part."""
    intercept = context.simplified(logic.replaced(term, part, ZERO))
    slope = context.simplified(logic.replaced(term, part, ONE) - intercept)
    return (slope, intercept) if slope is not ZERO and context.equal(term, slope * part + intercept) else None


def step(
    search: Search, context: Context, term: Term, value: Term, rule: Rule, *args: Hashable, depth: int
) -> Evaluation:
    """One rule gives a value. The operators in that are evaluated in turn, and the result is simplified."""
    proof = search.by(rule, Goal(context, evaluates(term, value)), *args, depth=depth)
    if proof and operators.operators_in(value):
        inner = without_operators(search, context, value, depth)
        return tidied(search, context, term, _chained(search, context, term, (value, proof), inner), depth)
    return tidied(search, context, term, (value, proof) if proof else None, depth)


def _chained(
    search: Search, context: Context, term: Term, first: tuple[Term, Certificate], second: Evaluation
) -> Evaluation:
    if second is None:
        return None
    goal = Goal(context, evaluates(term, second[0]))
    proof = search.by(logic.replace, goal, term, first[0], plans={0: first[1], 1: second[1]})
    return (second[0], proof) if proof else None


def tidied(search: Search, context: Context, term: Term, found: Evaluation, depth: int) -> Evaluation:
    """The value in its normal form if that is no longer, and only if it is defined."""
    if found is None or not search.shows(context, defined(found[0]), depth):
        return None
    with suppress(Rejected):
        simple = context.simplified(found[0])
        if simple.size < found[0].size and search.shows(context, defined(simple)):
            proof = search.by(logic.by_equality, Goal(context, evaluates(found[0], simple)), depth=depth)
            return _chained(search, context, term, found, (simple, proof) if proof else None) or found
    return found


def with_value(search: Search, context: Context, shown: tuple[Term, Certificate], part: Term, depth: int) -> Evaluation:
    """A fact and a certificate for its validity, from the same pair with an operator still in the fact."""
    if not (found := operators.evaluate(search, context, part, depth)):
        return None
    fact = logic.replaced(shown[0], part, found[0])

    def equal(goal: Goal) -> Proof:
        return forgetting(search, goal, goal.context.facts[len(context.facts) :], then=plainly)

    def plainly(goal: Goal) -> Proof:
        return replacing(search, goal, part, found, depth)

    def among_facts(goal: Goal) -> Proof:
        parts = dict.fromkeys(range(len(conjuncts(fact))), partial(search.by, logic.assumption))
        return search.by(logic.assumption, goal) or search.by(logic.each, goal, plans=parts)

    def rewritten(goal: Goal) -> Proof:
        return search.by(finite_sums.rewrite, goal, ((part, found[0]),), plans={0: equal, 1: among_facts})

    proof = having(search, Goal(context, valid(fact)), shown[0], shown=shown[1], then=rewritten)
    return (fact, proof) if proof else None
