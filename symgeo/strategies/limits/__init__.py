"""The search for certificates about limits."""

from collections.abc import Mapping

from flint import arb

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.strategies.limits import indirect, numerical, values
from symgeo.strategies.scalar import expansion_signs
from symgeo.strategies.search import Proof, Search
from symgeo.terms import Term, subterms


def evaluate(search: Search, context: Context, term: Term, depth: int) -> tuple[Term, Certificate] | None:
    """A closed form, and a certificate for `evaluates(term, closed form)`."""
    if indirect.moving_operators(term):
        return indirect.evaluate(search, context, term, depth)
    return values.by_expansion(search, context, term, depth)


def enclose(search: Search, context: Context, term: Term, bits: int) -> tuple[Term, Certificate] | None:
    """Limits are only ever bounded through their closed forms."""
    return None


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `defined(term)`, once `evaluate` has failed."""
    return attack(search, goal, depth)


def diverges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `undefined(term)`."""
    if indirect.moving_operators(goal.proposition.args[0]):
        return indirect.has_none(search, goal, depth)
    return values.has_none(search, goal, depth)


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """For a goal with a limit that has no one closed form: split on the sign that it depends on."""
    for limit in (node for node in subterms(goal.proposition) if node.op == "limit"):
        term = values.open_sign(search, goal.context, limit)
        if term and len(goal.context.facts) < expansion_signs.MOST_FACTS:
            if fact := expansion_signs.provable_sign(search, goal.context, term, depth):
                return expansion_signs.knowing(search, goal, fact, depth, lambda case: search.prove(case, depth))
            condition = expansion_signs.split_on(goal.context, term)
            return expansion_signs.by_cases(search, goal, condition, depth, lambda case: search.prove(case, depth))
    return None


def approximate(term: Term, point: Mapping[Term, arb]) -> arb:
    """An untrusted value at Arb's current precision, with its likely error as radius; nan if unknown or divergent."""
    return numerical.approximate(term, point)
