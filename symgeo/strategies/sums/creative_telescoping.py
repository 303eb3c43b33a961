"""Equations with sums whose summand and range both depend on a whole variable.

Both sides obey a recurrence that Zeilberger's algorithm proposes, so they agree by induction. The certificate has
only the usual rules: the sums are cut down to one range, on which their combination telescopes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Certificate, Goal, defined, evaluates, valid
from symgeo.kernel.linear import collected, difference
from symgeo.kernel.rules import induction, logic, series
from symgeo.kernel.rules.ranges import is_fold
from symgeo.kernel.rules.series import Sum, moved
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import at_once, forgetting, having, in_cases, once_defined, replacing, subtracting
from symgeo.strategies.sums.induction import known_ends
from symgeo.strategies.sums.rewriting import affine_in, over_range_of
from symgeo.strategies.sums.zeilberger import Recurrence, recurrence
from symgeo.terms import ONE, ZERO, Term, call, fresh, substitute, subterms, variables

_ORDERS = (1, 2, 3)
_LATER_STARTS = (0, 1, 2)
# A primitive often has a pole at an end of the range, or just beyond it. So many terms are then left out there.
_TRIMS = ((0, 1), (1, 1), (1, 2))
_FAR = 4
_MOST_SUMS = 3


def _sums(term: Term, n: Term) -> list[Term]:
    """Those whose summand depends on n come first."""
    found = [node for node in subterms(term) if node.op == "summation" and n in node.free]
    return sorted(found, key=lambda node: n not in node.args[0].free)


class _Shifts(NamedTuple):
    """One sum at m + 1, m, m - 1, ..., as the equation has them, and how their summands are related."""

    terms: list[Term]
    total: Sum
    relation: Recurrence

    def bodies(self) -> list[Term]:
        return [substitute(term.args[0], {term.args[1]: self.total.k}) for term in self.terms]


def _shared_range(context: Context, terms: list[Term]) -> Sum:
    total = Sum.of(context, terms[0])
    moves = [[collected(term.args[side] - terms[0].args[side]) for term in terms] for side in (2, 3)]
    require(all(move.op == "num" and move.data.denominator == 1 for side in moves for move in side), "not whole steps")
    low, high = max(move.data for move in moves[0]), min(move.data for move in moves[1])
    return total._replace(first=moved(total.first, low), last=moved(total.last, high))


def _plan(context: Context, equation: Term, n: Term, places: list[Term]) -> tuple[list[Term], list[_Shifts]] | None:
    """Multiples of the equation at the earlier places whose addition lets every sum telescope."""
    expression = difference(equation)[0]
    multiples: list[Term] = []
    plans = []
    for term in _sums(equation, n):
        if not (parts := affine_in(context, expression, term)):
            return None
        terms = [substitute(term, {n: place}) for place in places]
        latest, *slopes = (substitute(parts[0], {n: place}) for place in places)
        shifts = _Shifts(terms, _shared_range(context, terms), Recurrence((), ZERO))
        given = [context.simplified(c * slope / latest) for c, slope in zip(multiples, slopes, strict=False)]
        if not (found := recurrence(shifts.total, shifts.bodies()[1:], given)):
            return None
        multiples = [context.simplified(w * latest / slope) for w, slope in zip(found.weights, slopes, strict=True)]
        plans.append(shifts._replace(relation=found))
    return multiples, plans


class _Induction:
    """Up to n itself, so that the upper bounds on n hold all along."""

    def __init__(self, search: Search, goal: Goal, n: Term, start: Term, depth: int) -> None:
        self.search, self.goal, self.n, self.start, self.depth = search, goal, n, start, depth
        self.equation = goal.proposition.args[0]
        index = fresh("m", self.equation, *goal.context.facts)
        self.statement = Term("forall", (self.at(index), index, start, n))

    def at(self, place: Term) -> Term:
        return substitute(self.equation, {self.n: place})

    def proof(self) -> Proof:
        search = self.search

        def inductively(goal: Goal) -> Proof:
            cases = search.subgoals(induction.induct, goal)
            step = cases and self._without_n(cases[-1], self._step)
            if not step:
                return None
            plans = {-2: partial(self._without_n, then=lambda case: search.prove(case, self.depth)), -1: step}
            return search.by(induction.induct, goal, plans=plans)  # type: ignore[arg-type]

        def conclude(goal: Goal) -> Proof:
            return search.by(logic.instance, goal, self.statement, self.n)

        return having(search, self.goal, self.statement, shown=inductively, then=conclude)

    def _without_n(self, goal: Goal, then: Callable[[Goal], Proof]) -> Proof:
        """The bounds on n are carried over to the place at which the goal has the equation."""
        so_far = self._so_far(goal)
        place = so_far.args[3] + 1 if so_far else self.start
        about_n = [fact for fact in goal.context.facts if self.n in fact.free]
        bare = goal.context.without(self.n)

        def carry(inner: Goal, facts: list[Term]) -> Proof:
            if not facts:
                return forgetting(self.search, inner, about_n, then=then)
            shown = None if bare.known.shows(facts[0]) else self.search.prove(inner.then(valid(facts[0])), 1)
            rest = partial(carry, facts=facts[1:])
            return having(self.search, inner, facts[0], shown=shown, then=rest) if shown else rest(inner)

        bounds = [fact for fact in self.goal.context.facts if fact in about_n and fact.op in ("<", "<=", ">", ">=")]
        return carry(goal, [substitute(fact, {self.n: place}) for fact in bounds])

    def _so_far(self, goal: Goal) -> Term | None:
        return next((f for f in goal.context.facts if f.op == "forall" and f.args[:3] == self.statement.args[:3]), None)

    def _step(self, goal: Goal) -> Proof:
        so_far = self._so_far(goal)
        assert so_far is not None
        m = so_far.args[3]
        plain = Context(tuple(fact for fact in goal.context.facts if fact not in (so_far, self.at(m))))
        for order in _ORDERS:
            places = [m + 1, *(moved(m, -back) for back in range(order))]
            if plan := _plan(plain.given(call(">=", m, moved(self.start, _FAR))), self.equation, self.n, places):
                skips = (order - 1 + later for later in _LATER_STARTS)
                return first(self._from(goal, so_far, skipped, places[1:], *plan) for skipped in skips)
        return None

    def _from(
        self, goal: Goal, so_far: Term, skipped: int, places: list[Term], multiples: list[Term], plans: list[_Shifts]
    ) -> Proof:
        """The recurrence serves after so many steps, which are taken one by one."""
        search, m = self.search, so_far.args[3]
        hypotheses = [self.at(place) for place in places]

        def recalled(inner: Goal, left: list[Term]) -> Proof:
            if left:
                return search.by(logic.instance, inner, so_far, left[0], plans={1: partial(recalled, left=left[1:])})
            weighted = tuple((fact, -multiple) for fact, multiple in zip(hypotheses, multiples, strict=True))
            alone = partial(forgetting, search, facts=(so_far, *hypotheses), then=partial(_telescoped, search, plans))
            return once_defined(search, inner, 1, then=lambda plain: subtracting(search, plain, weighted, then=alone))

        def single(case: Goal) -> Proof:
            value = collected(self.start + case.context.facts[-1].args[1])
            return search.by(logic.eliminate, case, m, value, depth=self.depth)

        def early(case: Goal) -> Proof:
            singles = dict.fromkeys(range(1, skipped + 1), single)
            return search.by(logic.whole_cases, case, collected(m - self.start), 0, skipped - 1, plans=singles)

        general = partial(recalled, left=places[1:])
        if not skipped:
            return general(goal)
        one_by_one = partial(forgetting, search, facts=(so_far, hypotheses[0]), then=early)
        return in_cases(search, goal, call(">=", m, moved(self.start, skipped)), if_so=general, if_not=one_by_one)


def _telescoped(search: Search, plans: Sequence[_Shifts], goal: Goal) -> Proof:
    """The sums cancel once each is written by its recurrence."""
    if not plans:
        return at_once(search, goal) or search.prove(goal, 1)
    found = next(filter(None, (_replacements(search, goal.context, plans[0], trim) for trim in _TRIMS)), None)

    def onward(inner: Goal, left: list[tuple[Term, tuple[Term, Certificate]]]) -> Proof:
        if not left:
            return _telescoped(search, plans[1:], inner)
        return replacing(search, inner, *left[0], 1, then=partial(onward, left=left[1:]))

    return onward(goal, found) if found else None


def _replacements(
    search: Search, context: Context, shifts: _Shifts, trim: tuple[int, int]
) -> list[tuple[Term, tuple[Term, Certificate]]] | None:
    """Each sum by one over a common range, the latest of those by the others, and what telescopes by its value."""
    weights, primitive = shifts.relation
    first_, last = moved(shifts.total.first, trim[0]), moved(shifts.total.last, -trim[1])
    total = shifts.total._replace(context=context, first=first_, last=last)
    change = total.over(first_, last, total.at(total.k + 1, primitive) - primitive)
    value = series.telescoped(total, primitive)
    if not search.shows(context, call(">=", last, first_ - 1)) or not search.shows(context, defined(value)):
        return None
    steps = []
    for term in shifts.terms:
        if not (found := over_range_of(search, context, term, change)):
            return None
        steps.append((term, found))
    latest = Sum.of(context, shifts.terms[0]).over(first_, last)
    head = Sum.of(context, latest)
    sums = [change, *shifts.terms[1:]]
    bodies = (substitute(term.args[0], {term.args[1]: head.k}) for term in sums)
    parts = tuple(zip((ONE, *(-weight for weight in weights)), bodies, strict=True))
    combined, change = series.distributed(head, parts), head.over(first_, last, parts[0][1])
    same = search.by(series.distribute, Goal(context, evaluates(latest, combined)), parts)
    telescopes = same and search.by(
        series.telescope, Goal(context, evaluates(change, value)), total.at(head.k, primitive)
    )
    return [*steps, (latest, (combined, same)), (change, (value, telescopes))] if same and telescopes else None


def _candidates(context: Context, equation: Term) -> Iterator[tuple[Term, Term]]:
    """A variable that a summand and its range share, and where it starts."""
    for n in variables(equation):
        sums = _sums(equation, n)
        if not (0 < len(sums) <= _MOST_SUMS and all(map(is_fold, sums)) and context.known.is_integer(n)):
            continue
        body, _, *ends = sums[0].args
        if n in body.free and any(n in end.free for end in ends):
            yield from ((n, start) for start in known_ends(context, n)[0][:2])


def by_recurrence(search: Search, goal: Goal, depth: int) -> Proof:
    """For `valid` of an equation."""
    if goal.proposition.op != "valid" or goal.proposition.args[0].op != "==" or search.memory.get(by_recurrence):
        return None
    search.memory[by_recurrence] = True
    try:
        for n, start in _candidates(goal.context, goal.proposition.args[0]):
            with suppress(Rejected):
                if proof := _Induction(search, goal, n, start, depth).proof():
                    return proof
        return None
    finally:
        search.memory[by_recurrence] = False
