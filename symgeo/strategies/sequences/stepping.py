"""One induction: its base and its step, in each of which folds are peeled until scalar methods can finish."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.rules import finite_sums, induction, logic
from symgeo.kernel.rules.finite_sums import canonical, combination, rewritten
from symgeo.kernel.rules.measure_ranges import enter
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.linearity import Equality, equation, pairs_of, rewriting
from symgeo.strategies.measures.numbers import atoms
from symgeo.strategies.measures.scopes import folds, is_plain, table
from symgeo.strategies.measures.splitting import cut_at, few_between
from symgeo.strategies.measures.universals import shifts
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sequences.finishing import cancelling, finish
from symgeo.strategies.sequences.lemmas import Lemma
from symgeo.strategies.steps import at_once, forgetting, in_cases, normalising, once_defined, subtracting
from symgeo.terms import ONE, ZERO, Term, call, conjuncts, substitute

Then = Callable[[Goal], Proof]
Preparation = Callable[[Search, Goal, Then], Proof]
_MOST_NESTED = 3


def _unprepared(search: Search, goal: Goal, then: Then) -> Proof:
    return then(goal)


def is_in_step(search: Search, context: Context) -> bool:
    """Whether the context is that of an induction's step, within which no other is begun."""
    return any(fact in table(search, "steps") for fact in context.facts)


class Induction(NamedTuple):
    """`statement` is a `forall`. `prepare` adds facts about the folds that are left once the last members are off."""

    search: Search
    statement: Term
    depth: int
    prepare: Preparation = _unprepared

    def everywhere(self, context: Context) -> Lemma | None:
        goal = Goal(context, valid(self.statement))
        proof = self.search.by(induction.induct, goal, plans={-2: self._base, -1: self._step})
        return proof and Lemma(self.statement, proof)

    def at_last(self, context: Context) -> Lemma | None:
        """The statement at the last index of its range."""
        last = self.statement.args[3]
        fact = member(self.statement, last)
        goal = Goal(context.given(self.statement), valid(fact))
        use = self.search.by(logic.instance, goal, self.statement, last)
        lemma = self.everywhere(context) if use else None
        if use is None or lemma is None:
            return None
        return Lemma(fact, Certificate(logic.have, (self.statement,), (lemma.proof, use)))

    def _each(self, goal: Goal, then: Then) -> Proof:
        """For `valid` of a relation, or of several."""
        one = partial(once_defined, self.search, depth=self.depth, then=then)
        count = len(conjuncts(goal.proposition.args[0]))
        return one(goal) if count == 1 else self.search.by(logic.each, goal, plans=dict.fromkeys(range(count), one))

    def _finish(self, goal: Goal) -> Proof:
        return self.prepare(self.search, goal, partial(finish, self.search, depth=self.depth))

    def _base(self, goal: Goal) -> Proof:
        return self._each(goal, lambda plain: peeled(self.search, plain, [], self.depth, self._finish))

    def _step(self, goal: Goal) -> Proof:
        so_far = next(fact for fact in reversed(goal.context.facts) if fact.args[:3] == self.statement.args[:3])
        start, m = so_far.args[2:]
        table(self.search, "steps").update(dict.fromkeys(conjuncts(member(self.statement, m))))
        step = partial(self._each, then=partial(self._from_hypothesis, m=m))
        if not any(_reaches_back(fact) for fact in goal.context.facts):
            return forgetting(self.search, goal, (so_far,), then=step)

        # A recurrence of second order has nothing to reach back to at the first step.
        def at_start(case: Goal) -> Proof:
            return self.search.by(logic.eliminate, case, m, start, plans={-1: self._base})

        return in_cases(self.search, goal, call(">", m, start), if_so=step, if_not=at_start)

    def _from_hypothesis(self, goal: Goal, m: Term) -> Proof:
        hypothesis = member(self.statement, m)
        earlier = folds([hypothesis])
        models = [*earlier, *(_with_next_body(part, m) for part in earlier)]

        def aligned(inner: Goal) -> Proof:
            found = (_rescaled(self.search, inner.context, part, m, self.depth) for part in earlier)
            return rewriting(self.search, inner, list(filter(None, found)), concluded)

        def concluded(inner: Goal) -> Proof:
            return self._finish(inner) or first(
                self._beyond(inner, part, weight) for part, weight in _multiples(inner, hypothesis, m)
            )

        return peeled(self.search, goal, models, self.depth, aligned)

    def _beyond(self, goal: Goal, hypothesis: Term, weight: Term) -> Proof:
        """What is left once the hypothesis is subtracted goes to the general search."""

        def alone(normal: Goal) -> Proof:
            return self.search.prove(normal, self.depth)

        onward = partial(normalising, self.search, then=alone)
        return subtracting(self.search, goal, ((hypothesis, weight),), then=onward)


def _reaches_back(fact: Term) -> bool:
    return fact.op == "forall" and any(offsets[-1] - offsets[0] > 1 for offsets in shifts(fact).values())


def _multiples(goal: Goal, hypothesis: Term, m: Term) -> Iterator[tuple[Term, Term]]:
    """For a step about vectors or expectations: multiples that cancel a fold, or what does not move with the index."""
    if is_plain(goal.proposition) or len(conjuncts(hypothesis)) > 1:
        return
    steady = [atom for atom in atoms(hypothesis) if m not in atom.free or folds([atom])]
    weights = [*(cancelling(goal, hypothesis, atom) for atom in steady), ONE]
    yield from ((hypothesis, weight) for weight in dict.fromkeys(weights) if weight is not None)


def _with_next_body(term: Term, m: Term) -> Term:
    body = substitute(Term("lambda", term.args[:2]), {m: m + 1})
    return Term(term.op, (*body.args, *term.args[2:]))


def _series_of(term: Term) -> tuple[str, Term, Term]:
    return term.op, canonical(Term("lambda", term.args[:2])), collected(term.args[2])


def _peelings(search: Search, context: Context, formula: Term, models: list[Term], depth: int) -> list[Equality]:
    found = []
    for part in folds([formula]):
        ends = [model.args[3] for model in models if _series_of(model) == _series_of(part)]
        places = [end for end in ends if few_between(end, part.args[3])]
        found.append(cut_at(search, context, part, places, depth))
    return list(filter(None, found))


def peeled(search: Search, goal: Goal, models: list[Term], depth: int, then: Then, rounds: int = _MOST_NESTED) -> Proof:
    """Write out short folds, and take members off the end of those that go a little further than a model."""
    found = _peelings(search, goal.context, goal.proposition, models, depth) if rounds else []
    if not found:
        return then(goal)
    return rewriting(search, goal, found, lambda rest: peeled(search, rest, models, depth, then, rounds - 1))


def _rescaled(search: Search, context: Context, earlier: Term, m: Term, depth: int) -> Equality | None:
    """A sum whose body depends on m, as in an unrolled recurrence, may at the next m be a multiple of what it was."""
    later, span = _with_next_body(earlier, m), earlier.args[2:]
    if earlier.op != "summation" or later is earlier:
        return None
    inside, point = enter(context, span, later, earlier)
    models = folds([member(earlier, point)])
    body = member(later, point)
    body = rewritten(body, pairs_of(_peelings(search, inside, body, models, depth)))
    ratio = inside.simplified(body / member(earlier, point))
    if point in ratio.free:
        return None

    def pointwise(goal: Goal) -> Proof:
        inner = folds([goal.proposition])
        return once_defined(
            search, goal, depth, then=lambda plain: peeled(search, plain, inner, depth, partial(at_once, search))
        )

    weighted = ((ratio, earlier),)
    value = combination(span, weighted, ZERO)
    goal = equation(context, later, value)
    proof = search.by(finite_sums.termwise, goal, weighted, ZERO, None, depth=depth, plans={-1: pointwise})
    return proof and Equality(later, value, proof)
