"""The moves that the tactics of probability share: equalities, lemmas, and guesses with a small budget."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.rules import logic, outcomes
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.outcomes import asserted, exchanged
from symgeo.strategies.search import OutOfMoves, Plan, Proof, Search
from symgeo.strategies.steps import carried
from symgeo.terms import Term, call

_MOVES_FOR_A_GUESS = 400


class Equality(NamedTuple):
    """`proof` is for `asserted(old == new)`."""

    old: Term
    new: Term
    proof: Certificate


class Lemma(NamedTuple):
    """`proof` is for `valid(fact)`."""

    fact: Term
    proof: Certificate


def equation(context: Context, old: Term, new: Term) -> Goal:
    return Goal(context, asserted(call("==", old, new)))


def pairs_of(equalities: Iterable[Equality]) -> Pairs:
    return tuple((old, new) for old, new, _ in equalities)


def continued(start: Equality, equalities: Sequence[Equality]) -> Equality:
    """The equality with parts of its right side replaced."""
    if not equalities:
        return start
    pairs, proofs = pairs_of(equalities), (start.proof, *(equality.proof for equality in equalities))
    return Equality(
        start.old, exchanged(start.new, pairs), Certificate(outcomes.through_equal, (start.new, pairs), proofs)
    )


def with_lemmas(search: Search, goal: Goal, lemmas: Sequence[Lemma], then: Plan) -> Proof:
    """Each lemma was shown in the goal's own context."""
    contexts = [goal.context]
    for lemma in lemmas:
        contexts.append(contexts[-1].given(lemma.fact))
    proof = _following(search, Goal(contexts[-1], goal.proposition), then)
    for lemma, context in reversed(list(zip(lemmas, contexts, strict=False))):
        proof = proof and Certificate(logic.have, (lemma.fact,), (carried(lemma.proof, goal.context, context), proof))
    return proof


def _following(search: Search, goal: Goal, plan: Plan) -> Proof:
    if isinstance(plan, Certificate):
        return plan
    return search.prove(goal, plan) if isinstance(plan, int) else plan(goal)


def restating(search: Search, goal: Goal, equalities: Sequence[Equality], then: Plan) -> Proof:
    if not equalities:
        return _following(search, goal, then)
    plans: dict[int, Plan] = {index: equality.proof for index, equality in enumerate(equalities)}
    return search.by(outcomes.restate, goal, pairs_of(equalities), plans={**plans, -1: then})


def briefly(search: Search, attempt: Callable[[], Proof], moves: int = _MOVES_FOR_A_GUESS) -> Proof:
    """A guess, which may take only a few of the moves that are left."""
    spare = max(search.moves_left - moves, 0)
    search.moves_left = min(search.moves_left, moves)
    try:
        return attempt()
    except OutOfMoves:
        if not spare:
            raise
        return None
    finally:
        search.moves_left += spare
