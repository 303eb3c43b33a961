"""What the recurrences among the facts imply by themselves: bounds that they preserve, and their unrolled forms."""

from collections.abc import Iterator
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import RELATION_OF, SIGNS, collected, difference
from symgeo.kernel.rules.finite_sums import canonical
from symgeo.kernel.rules.measure_ranges import enter
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.numbers import atoms
from symgeo.strategies.measures.scopes import unknowns
from symgeo.strategies.measures.universals import is_recurrence, readings
from symgeo.strategies.search import Proof, Search, Tactic
from symgeo.strategies.sequences.finishing import slope_in
from symgeo.strategies.sequences.lemmas import Lemma, knowing
from symgeo.strategies.sequences.signs import with_signs
from symgeo.strategies.sequences.stepping import Induction, Then
from symgeo.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    call,
    conjunction,
    conjuncts,
    fresh,
    is_infinite,
    substitute,
)


def recurrences(goal: Goal) -> list[Term]:
    """Those that have a start and speak of the goal's sequences."""
    own = unknowns(goal.proposition)
    facts = filter(is_recurrence, goal.context.facts)
    return [fact for fact in facts if unknowns(fact) & own and not is_infinite(fact.args[2])]


class Step(NamedTuple):
    """A relation of a recurrence, as `gap R 0` at the index `t`, in which `later` is `earlier` one step on."""

    recurrence: Term
    t: Term
    gap: Term
    relation: str
    earlier: Term
    later: Term

    def at(self, index: Term, term: Term) -> Term:
        return substitute(term, {self.t: index})


def successive(expression: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of atoms of which the second is the first at the next index."""
    moving = [atom for atom in atoms(expression) if t in atom.free]
    for earlier in moving:
        following = canonical(substitute(earlier, {t: t + 1}))
        yield from ((earlier, later) for later in moving if canonical(later) is following)


def steps_of(goal: Goal) -> Iterator[Step]:
    t = fresh("t", goal.proposition, *goal.context.facts)
    for recurrence in recurrences(goal):
        for part in conjuncts(member(recurrence, t)):
            if part.op in RELATIONS - {"!="}:
                gap, relation = difference(part)
                yield from (Step(recurrence, t, gap, relation, *pair) for pair in successive(gap, t))


def _initial_bounds(context: Context, start: Term) -> Iterator[tuple[str, Term]]:
    """How the first value compares with 0, and with the bounds that the facts give it."""
    if (signs := context.signs(start)) in (SIGNS[">"], SIGNS[">="], SIGNS["<"], SIGNS["<="]):
        yield RELATION_OF[signs], ZERO
    for fact in context.facts:
        if fact.op in RELATIONS - {"!="} and start in fact.args:
            relation = fact.op if fact.args[0] is start else fact.op.translate(str.maketrans("<>", "><"))
            (other,) = (side for side in fact.args if side is not start) if len(set(fact.args)) == 2 else (start,)
            if not atoms(other):
                yield from ((kind, other) for kind in ((">=", "<=") if relation == "==" else (relation,)))


def _preserved(search: Search, context: Context, step: Step, depth: int) -> Lemma | None:
    first_index, last = step.recurrence.args[2:]
    start = step.at(first_index, step.earlier)
    start = next((atom for fact in context.facts for atom in atoms(fact) if canonical(atom) is canonical(start)), start)
    inside, point = enter(context, (first_index, first_index if last is INFINITY else last))
    bounds = [call(relation, step.earlier, end) for relation, end in dict.fromkeys(_initial_bounds(context, start))]
    bounds = [bound for bound in bounds if last is INFINITY or not inside.known.shows(step.at(point, bound))]
    # Some bounds are preserved only together, and some are not preserved at all.
    groups = dict.fromkeys([tuple(bounds), *((bound, other) for bound in bounds[:1] for other in bounds[2:])])
    for group in [*groups, *((bound,) for bound in bounds if len(bounds) > 1)]:
        end = last if last is INFINITY else collected(last + 1)
        statement = Term("forall", (conjunction(group), step.t, first_index, end))
        if group and (lemma := Induction(search, statement, depth).everywhere(context)):
            return lemma
    return None


def with_invariants(search: Search, goal: Goal, depth: int, then: Then) -> Proof:
    """Go on with those bounds on a first value that hold of all the later ones too."""
    lemmas = [_preserved(search, goal.context, step, depth) for step in steps_of(goal)]
    return knowing(search, goal, lemmas, then)


def _unrolled(context: Context, step: Step) -> Term | None:
    """For a linear recurrence: how the value at t compares with the first."""
    slope = slope_in(context, step.gap, step.later)
    before = slope_in(context, step.gap, step.earlier)
    if slope is None or before is None or step.t in slope.free or len(context.signs(slope)) > 1:
        return None
    ratio = context.simplified(-before / slope)
    drift = context.simplified(-(step.gap - slope * step.later - before * step.earlier) / slope)
    start = step.recurrence.args[2]
    initial, count = step.at(start, step.earlier), collected(step.t - start)
    if step.t in ratio.free and drift is ZERO:
        bound = initial * Term("product", (ratio, step.t, start, step.t - 1))
    elif step.t in ratio.free | drift.free:
        return None
    elif ratio is ONE:
        bound = initial + count * drift
    elif drift is ZERO:
        bound = ratio**count * initial
    elif 0 not in context.signs(1 - ratio):
        bound = ratio**count * initial + drift * (1 - ratio**count) / (1 - ratio)
    else:
        return None
    if step.relation == "==":
        return call("==", step.earlier, bound)
    return call(">=" if context.signs(slope) == {1} else "<=", step.earlier, bound)


def by_unrolling(search: Search, goal: Goal, depth: int, then: Tactic) -> Proof:
    """For a bound that follows from the solution of a recurrence, though it may not pass from step to step."""

    lemmas = []
    for step in steps_of(goal):
        relation, start = _unrolled(goal.context, step), step.recurrence.args[2]
        own = readings(step.earlier)[0]
        indices = (collected(seen.at - own.at + step.t) for seen in readings(goal.proposition) if seen[:2] == own[:2])
        for index in dict.fromkeys(indices):
            if relation and index is not collected(start) and step.at(index, relation) not in goal.context.facts:
                statement = Term("forall", (relation, step.t, start, index))
                lemmas.append(Induction(search, statement, depth, with_signs).at_last(goal.context))
    return knowing(search, goal, lemmas, lambda more: then(search, more, depth)) if any(lemmas) else None
