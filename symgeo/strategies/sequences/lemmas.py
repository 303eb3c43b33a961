"""Facts that a method shows on the side, and then adds to its goal."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal, valid
from symgeo.kernel.rules import logic
from symgeo.strategies.measures.scopes import nest
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import carried
from symgeo.terms import Term


class Lemma(NamedTuple):
    """`proof` is for `valid(fact)`."""

    fact: Term
    proof: Certificate


def shown(context: Context, fact: Term, prove: Callable[[Goal], Proof]) -> Lemma | None:
    proof = prove(Goal(context, valid(fact)))
    return proof and Lemma(fact, proof)


def knowing(
    search: Search, goal: Goal, lemmas: Iterable[Lemma | None], then: Certificate | Callable[[Goal], Proof]
) -> Proof:
    """Go on with those lemmas that were shown, all in the goal's own context."""
    steps, current = [], goal
    for fact, proof in filter(None, lemmas):
        steps.append(Lemma(fact, carried(proof, goal.context, current.context)))
        current = current.then(goal.proposition, fact)
    nest(search, goal.context, current.context)
    rest = then if isinstance(then, Certificate) else then(current)
    for fact, proof in reversed(steps):
        rest = rest and Certificate(logic.have, (fact,), (proof, rest))
    return rest
