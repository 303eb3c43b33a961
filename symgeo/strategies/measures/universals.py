"""Uses universal facts at the indices in sight."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.rules import logic
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.scopes import unknowns
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import carried
from symgeo.terms import RELATIONS, Term, call, conjuncts, is_infinite, subterms, variables

_MOST_INSTANCES = 20
_ROUNDS = 3


class Reading(NamedTuple):
    """A sequence is read at `at`, which is its argument number `position`."""

    sequence: Term
    position: int
    at: Term


@lru_cache(maxsize=20_000)
def readings(term: Term) -> tuple[Reading, ...]:
    """Those whose index does not depend on a variable that is bound within the term."""
    found = [reading for arg in term.args for reading in readings(arg)]
    if term.operator.binds:
        inner = readings(term.args[0])
        found = [reading for reading in found if reading not in inner or term.args[1] not in reading.at.free]
    elif term.op in ("apply", "matrix_item"):
        found += [Reading(term.args[0], position, index) for position, index in enumerate(term.args[1:])]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=5000)
def shifts(universal: Term) -> dict[Term, list[int]]:
    """For each sequence that a `forall` reads at its index plus a number, those numbers in order."""
    body, index = universal.args[:2]
    found: dict[Term, set[int]] = {}
    for reading in readings(body):
        offset = collected(reading.at - index)
        if offset.op == "num" and offset.data.denominator == 1:
            found.setdefault(reading.sequence, set()).add(int(offset.data))
    return {sequence: sorted(offsets) for sequence, offsets in found.items()}


def is_recurrence(fact: Term) -> bool:
    return fact.op == "forall" and any(len(offsets) > 1 for offsets in shifts(fact).values())


def _matches(universal: Term, seen: list[Reading], proposition: Term) -> Iterator[Term]:
    """The indices at which the fact speaks of something that has been seen."""
    body, bound, first, last = universal.args
    patterns = [pattern for pattern in readings(body) if bound in pattern.at.free]
    if not patterns and any(node.args and node in subterms(proposition) for node in body.args):
        yield from (*variables(proposition), *(end for end in (first, last) if not is_infinite(end)))
    if patterns and not unknowns(proposition) and not is_infinite(first) and universal.free & proposition.free:
        # Any member may tell something of the bounds: 0 <= r[t] <= R says that R >= 0.
        yield first
    for pattern in patterns:
        slope = linear(pattern.at).get(bound, 0)
        for reading in seen if slope in (1, -1) else ():
            if reading[:2] == pattern[:2]:
                index = collected(slope * (reading.at - (pattern.at - slope * bound)))
                if bound not in collected(pattern.at - slope * bound).free:
                    yield index


def _is_within(context: Context, universal: Term, index: Term) -> bool:
    bounds = (call(op, index, end) for op, end in zip((">=", "<="), universal.args[2:], strict=True))
    finite = [bound for bound in bounds if not is_infinite(bound.args[1])]
    return context.known.is_integer(index) and all(map(context.known.shows, finite))


def _wanted(goal: Goal) -> list[tuple[Term, Term]]:
    """Facts and indices. A recurrence is used only for what the goal itself reads, lest it be unrolled for ever."""
    context, proposition = goal
    own = list(readings(proposition))
    near = [fact for fact in context.facts if fact.op in RELATIONS and unknowns(fact) & unknowns(proposition)]
    seen = list(dict.fromkeys([*own, *(reading for fact in near for reading in readings(fact))]))
    facts, found = list(context.facts), list[tuple[Term, Term]]()
    for _ in range(_ROUNDS):
        for fact in [fact for fact in facts if fact.op == "forall"]:
            for index in dict.fromkeys(_matches(fact, own if is_recurrence(fact) else seen, proposition)):
                new = [part for part in conjuncts(member(fact, index)) if part not in facts]
                if new and len(found) < _MOST_INSTANCES and _is_within(context, fact, index):
                    found.append((fact, index))
                    facts += new
                    seen += [reading for part in new for reading in readings(part) if reading not in seen]
    return found


def with_instances(search: Search, goal: Goal, then: Callable[[Goal], Proof]) -> Proof:
    if not any(fact.op == "forall" for fact in goal.context.facts):
        return then(goal)
    steps, current = [], goal
    for fact, index in _wanted(goal):
        subgoals = search.subgoals(logic.instance, current, fact, index)
        # That the index is in the range is shown once, in the context that has not yet grown.
        if subgoals and (within := search.prove(goal.then(subgoals[0].proposition))):
            steps.append(((fact, index), carried(within, goal.context, current.context)))
            current = subgoals[1]
    proof = then(current)
    for args, within in reversed(steps):
        proof = proof and Certificate(logic.instance, args, (within, proof))
    return proof
