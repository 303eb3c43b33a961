"""Chooses what to prove by induction: the goal itself, or something stronger that passes from step to step."""

from collections.abc import Iterator

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import collected, difference
from symgeo.kernel.rules import logic
from symgeo.kernel.rules.measure_ranges import enter
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.numbers import atoms
from symgeo.strategies.measures.scopes import folds, unknowns
from symgeo.strategies.measures.universals import readings
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sequences.finishing import cancelling, finish, slope_in
from symgeo.strategies.sequences.lemmas import knowing
from symgeo.strategies.sequences.recurrences import recurrences, steps_of, successive
from symgeo.strategies.sequences.signs import with_signs
from symgeo.strategies.sequences.stepping import Induction, is_in_step
from symgeo.strategies.sums.induction import known_ends
from symgeo.terms import RELATIONS, ZERO, Term, call, fresh, substitute, variables


def _counters(goal: Goal) -> list[Term]:
    """The whole variables that end a fold, or at which a sequence with a recurrence is read."""
    places = [part.args[3] for part in folds([goal.proposition])]
    stepping = unknowns(*recurrences(goal), *_histories(goal))
    places += [seen.at for seen in readings(goal.proposition) if seen.sequence in stepping]
    return [n for n in variables(*places) if goal.context.known.is_integer(n)]


def _histories(goal: Goal) -> list[Term]:
    """Universal facts that bound a value by a sum up to it, as in Gronwall's lemma."""
    universals = (fact for fact in goal.context.facts if fact.op == "forall" and fact.args[0].op in RELATIONS)
    return [fact for fact in universals if any(fact.args[1] in part.args[3].free for part in folds([fact.args[0]]))]


def _through_history(goal: Goal) -> Iterator[Term]:
    """The goal with the bound in the place of the value."""
    gap, relation = difference(goal.proposition)
    for history in _histories(goal):
        for atom in atoms(gap):
            for seen in readings(atom) if not folds([atom]) else ():
                for own in readings(history.args[0]):
                    fact = member(history, collected(seen.at - own.at + history.args[1]))
                    if own.sequence is seen.sequence and (weight := cancelling(goal, fact, atom)) is not None:
                        yield call(relation, goal.context.expanded(gap - weight * difference(fact)[0]), 0)


def _increments(goal: Goal, part: Term, t: Term) -> Iterator[Term]:
    """What one member of a sum adds to the goal's gap, as it stands and once a recurrence has bounded it."""
    weight = slope_in(goal.context, difference(goal.proposition)[0], part)
    if weight is None:
        return
    increment = weight * member(part, t)
    yield increment
    inside, point = enter(goal.context, part.args[2:], goal.proposition)
    at_point = Goal(inside, call(">=", substitute(increment, {t: point}), 0))
    for step in steps_of(goal):
        fact = call(step.relation, step.at(point, step.gap), 0)
        for atom in atoms(at_point.proposition):
            if (times := cancelling(at_point, fact, atom)) is not None:
                yield increment - substitute(times, {point: t}) * step.at(t, step.gap)


def _with_last_term(goal: Goal) -> Iterator[Term]:
    """A telescoping sum leaves a last term, which a bound usually drops and the next step needs."""
    gap, relation = difference(goal.proposition)
    t = fresh("t", goal.proposition, *goal.context.facts)
    for part in folds([gap]) if relation != "==" else ():
        for increment in _increments(goal, part, t) if part.op == "summation" else ():
            for _, later in successive(increment, t):
                if (slope := slope_in(goal.context, increment, later)) is not None:
                    yield call(relation, gap - substitute(slope * later, {t: part.args[3]}), ZERO)


def by_induction(search: Search, goal: Goal, depth: int) -> Proof:
    return _proved_first(search, goal, goal.proposition, depth)


def by_stronger_induction(search: Search, goal: Goal, depth: int) -> Proof:
    stronger = dict.fromkeys([*_through_history(goal), *_with_last_term(goal)])
    return first(_proved_first(search, goal, relation, depth) for relation in stronger)


def _proved_first(search: Search, goal: Goal, relation: Term, depth: int) -> Proof:
    context = goal.context
    if relation.op == "!=" or is_in_step(search, context) or fails_in_a_model(search, context, relation):
        return None

    def conclude(more: Goal) -> Proof:
        return search.by(logic.assumption, more) or finish(search, more, depth)

    if not conclude(goal.then(goal.proposition, relation)):
        return None
    m = fresh("m", goal.proposition, *context.facts)
    for n in _counters(goal):
        for start in known_ends(context, n)[0]:
            statement = Term("forall", (substitute(relation, {n: m}), m, start, n))
            if lemma := Induction(search, statement, depth, with_signs).at_last(context):
                return knowing(search, goal, [lemma], conclude)
    return None
