"""Facts that could be added to a goal. Only those that a proof turns out to need are then shown."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol, TypeAlias

from symgeo.kernel.goals import Goal, Rule
from symgeo.kernel.rules import algebra, logic, matrices, matrix_signs, unknowns
from symgeo.strategies.search import Proof, Search, Tactic
from symgeo.strategies.steps import forgetting, having, normalising, once_defined, subtracting
from symgeo.terms import Term, call
from symgeo.terms.matrices import PROPERTIES, has_matrices

Then: TypeAlias = Callable[[Goal], Proof]


class Apply(NamedTuple):
    """A rule whose last goal is the same proposition with more facts."""

    rule: Rule
    args: tuple[Hashable, ...]

    def take(self, search: Search, goal: Goal, depth: int, then: Then) -> Proof:
        return search.by(self.rule, goal, *self.args, depth=depth, plans={-1: then})


class Show(NamedTuple):
    fact: Term
    tactic: Tactic

    def take(self, search: Search, goal: Goal, depth: int, then: Then) -> Proof:
        if self.fact in goal.context.facts:
            return then(goal)
        shown = partial(once_defined, search, depth=depth, then=lambda bare: self.tactic(search, bare, depth))
        return having(search, goal, self.fact, shown=shown, then=then)


class Move(Protocol):
    """Adds facts to a goal, and goes on with it."""

    def take(self, search: Search, goal: Goal, depth: int, then: Then) -> Proof: ...


class Lemma(NamedTuple):
    """A relation that the moves put among the facts. Of two proofs, that with the less costly lemmas is preferred."""

    fact: Term
    moves: tuple[Move, ...] = ()
    cost: float = 1.0


def taking(search: Search, goal: Goal, moves: Iterable[Move], depth: int, then: Then) -> Proof:
    due = list(dict.fromkeys(moves))
    if not due:
        return then(goal)
    return due[0].take(search, goal, depth, partial(taking, search, moves=due[1:], depth=depth, then=then))


def put_in(search: Search, term: Term, depth: int, goal: Goal) -> Proof:
    """Replace a number by the value that a fact gives it."""
    value = next(fact.args[1] for fact in reversed(goal.context.facts) if fact.op == "==" and fact.args[0] is term)
    return search.by(logic.replace, goal, term, value, depth=depth, plans={-2: partial(search.by, logic.by_equality)})


def generally(search: Search, goal: Goal, depth: int) -> Proof:
    return search.prove(goal, depth)


def by_numbers(search: Search, goal: Goal, depth: int) -> Proof:
    """By the methods for numbers, which take inner products and the values of functions for variables."""

    def plainly(plain: Goal) -> Proof:
        return normalising(search, plain, then=partial(generally, search, depth=depth))

    if proof := search.by(algebra.evident, goal):
        return proof
    if any(map(has_matrices, (goal.proposition, *goal.context.facts))):
        return search.by(matrices.matrix_algebra, goal, plans={0: partial(by_numbers, search, depth=depth)})
    about_functions = [fact for fact in goal.context.facts if fact.op in unknowns.PROPERTIES or fact.op == "for_every"]
    return forgetting(search, goal, about_functions, then=plainly) if about_functions else plainly(goal)


def from_few(search: Search, goal: Goal, depth: int, needless: Callable[[Term], bool]) -> Proof:
    """By numbers, without some facts. Equations between matrices stay, since the normal form rests on them."""
    facts = [fact for fact in goal.context.facts if fact.op not in PROPERTIES and needless(fact)]
    return forgetting(search, goal, facts, then=partial(by_numbers, search, depth=depth))


@dataclass(frozen=True)
class Multiple:
    """The tactic for a goal that is a fact times a factor, which is evidently not negative."""

    fact: Term
    factor: Term

    def __call__(self, search: Search, goal: Goal, depth: int) -> Proof:
        def cancels(rest: Goal) -> Proof:
            return forgetting(search, rest, rest.context.facts, then=partial(normalised, search))

        return subtracting(search, goal, ((self.fact, self.factor),), depth=depth, then=cancels)


def normalised(search: Search, goal: Goal) -> Proof:
    return search.by(algebra.evident, goal) or normalising(search, goal, then=partial(search.by, algebra.evident))


def as_square(search: Search, goal: Goal, depth: int) -> Proof:
    """For `trace(X.T*M*X) >= 0`, with or without a semidefinite M."""
    matrix = goal.proposition.args[0].args[0]
    congruent = partial(search.by, matrix_signs.congruence, depth=depth)
    plans = {0: partial(once_defined, search, depth=depth, then=congruent), 1: partial(search.by, logic.assumption)}
    return search.by(matrix_signs.trace_sign, goal, matrix, False, plans=plans)


def not_negative(term: Term, tactic: Tactic = by_numbers) -> Lemma:
    fact = call(">=", term, 0)
    return Lemma(fact, (Show(fact, tactic),), cost=0.5)
