"""The search for certificates about limits."""

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.rules import limit_sums
from symgeo.strategies.limits import indirect, numerical, values
from symgeo.strategies.scalar import expansion_signs
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.subjects import Subject
from symgeo.terms import Term, subterms


def evaluate(search: Search, context: Context, term: Term, depth: int) -> tuple[Term, Certificate] | None:
    """A closed form, and a certificate for `evaluates(term, closed form)`."""
    if indirect.moving_operators(term):
        return indirect.evaluate(search, context, term, depth)
    return values.by_expansion(search, context, term, depth) or indirect.by_gaps(search, context, term, depth)


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `defined(term)`, once `evaluate` has failed."""
    return search.by(limit_sums.partial_sums, goal, depth=depth) or attack(search, goal, depth)


def diverges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `undefined(term)`."""
    method = indirect.has_none if indirect.moving_operators(goal.proposition.args[0]) else values.has_none
    return method(search, goal, depth) or indirect.undefined_nearby(search, goal, depth)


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


SUBJECT = Subject(
    evaluate=evaluate, converges=converges, diverges=diverges, attack=attack, approximate=numerical.approximate
)
