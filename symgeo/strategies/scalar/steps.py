"""Applies rules whose side conditions vary in number."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TypeAlias

from symgeo.kernel.goals import Goal, Rule, valid
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.search import Plan, Proof, Search
from symgeo.terms import Term

Continuation: TypeAlias = Callable[[Goal], Proof]


def applying(search: Search, rule: Rule, goal: Goal, *args: Hashable, then: Plan, conditions: Plan = 0) -> Proof:
    """A rule leaves its side conditions first and the main goal last. A plan that is a number is a depth."""
    subgoals = search.subgoals(rule, goal, *args)
    if subgoals is None:
        return None
    plans = {place: conditions if place + 1 < len(subgoals) else then for place in range(len(subgoals))}
    return search.by(rule, goal, *args, plans=plans)


def evidently(search: Search) -> Continuation:
    return lambda goal: search.by(algebra.evident, goal)


def having(search: Search, goal: Goal, facts: Sequence[Term], depth: int, then: Continuation) -> Proof:
    """Add those of the facts that can be shown, and go on."""
    for place, fact in enumerate(facts):
        if fact not in goal.context.facts and search.shows(goal.context, valid(fact), depth):
            onward = partial(having, search, facts=facts[place + 1 :], depth=depth, then=then)
            return applying(search, logic.have, goal, fact, conditions=depth, then=onward)
    return then(goal)
