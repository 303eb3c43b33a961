"""Bounds on the probability of a tail: an indicator lies below a formula that is 1 at the threshold."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, defined, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.strategies.probability.bounds import averaging
from symgeo.strategies.probability.exponentials import KINDS, Exponential
from symgeo.strategies.probability.monomials import sides_of
from symgeo.strategies.probability.steps import Lemma, with_lemmas
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import at_once, once_defined, subtracting
from symgeo.terms import ONE, RELATIONS, ZERO, Sort, Term, add, call, fresh, is_random, subterms
from symgeo.terms.probability import atoms, event_of, indicator, mean, put


class Tail:
    """The event that `size` is above `level`."""

    def __init__(self, search: Search, context: Context, body: Term, depth: int) -> None:
        self.search, self.context, self.body, self.depth = search, context, body, depth
        event = event_of(body)
        if event is None or event.op not in RELATIONS or event.op[0] not in "<>":
            raise Rejected("not a tail")
        size, relation, level = sides_of(event)
        self.size, self.level = (size, level) if relation[0] == ">" else (-size, collected(-level))
        self.sides = [self.size.args[0], -self.size.args[0]] if self.size.op == "abs" else [self.size]

    def _below(self, height: Term, body: Term) -> Lemma | None:
        """The indicator times `height` is at most the body."""
        if is_random(height) or not self.search.shows(self.context, defined(mean(body))):
            return None
        weighted = ((ONE, body), (-height, self.body))
        return averaging(self.search, self.context, weighted, ZERO, self.depth)

    def by_moments(self, bodies: list[Term]) -> Iterator[Lemma | None]:
        """Markov's inequality for each body in sight, then Chebyshev's and Cantelli's."""
        x = fresh("x", self.body, *self.context.facts)
        for source in [
            atom for atom in atoms(self.size)[:1] if atom in subterms(self.size) and atom.sort is Sort.NUMBER
        ]:
            roots = solutions(self.context, put(self.size, {source: x}) - self.level, x)
            for body in bodies:
                if roots and not event_of(body) and atoms(body) == atoms(self.size):
                    yield self._below(self.context.simplified(put(body, {source: roots[0]})), body)
        yield self._below(self.level**2, self.sides[0] ** 2)
        yield self._below(self.level, self.size)
        if len(self.sides) == 1:
            centred, reach = self.size - mean(self.size), collected(self.level - mean(self.size))
            yield self._below(reach**2, centred**2)
            spread = mean(centred**2)
            if not self.search.shows(self.context, defined(spread)):
                return
            yield self._below((reach**2 + spread) ** 2, (reach * centred + spread) ** 2)

    def by_exponentials(self) -> Iterator[Lemma | None]:
        """Chernoff's bound at its best rate, for each kind of bound on the moment generating function."""
        for kind in KINDS:
            with suppress(Rejected):
                yield self._chernoff(kind) if len(self.sides) == 1 else self._of_both_sides(kind)

    def _chernoff(self, kind: str) -> Lemma | None:
        part = Exponential(self.search, self.context, self.size - self.level, kind).bounded(self.depth)
        weighted = ((part.weight, part.body), (-ONE, self.body))

        def bounded(goal: Goal) -> Proof:
            markov = averaging(self.search, goal.context, weighted, ZERO, self.depth)
            return markov and self._added_up(goal, [markov], ((part.lemma.fact, part.weight),))

        fact = call("<=", mean(self.body), part.bound)
        proof = with_lemmas(self.search, Goal(self.context, valid(fact)), [part.lemma], bounded)
        return proof and Lemma(fact, proof)

    def _of_both_sides(self, kind: str) -> Lemma | None:
        halves = [indicator(call(">=", side, self.level)) for side in self.sides]
        lemmas = [Tail(self.search, self.context, half, self.depth)._chernoff(kind) for half in halves]
        bounds = [lemma for lemma in lemmas if lemma]
        weighted = (*((ONE, half) for half in halves), (-ONE, self.body))
        union = averaging(self.search, self.context, weighted, ZERO, self.depth) if all(lemmas) else None
        if union is None:
            return None
        fact = call("<=", mean(self.body), add(*(lemma.fact.args[1] for lemma in bounds)))
        proof = self._added_up(Goal(self.context, valid(fact)), [union, *bounds])
        return proof and Lemma(fact, proof)

    def _added_up(self, goal: Goal, lemmas: list[Lemma], more: Pairs = ()) -> Proof:
        """The goal is the sum of the lemmas and of `more` multiples of facts."""
        multiples = (*((lemma.fact, ONE) for lemma in lemmas), *more)
        summed = partial(subtracting, self.search, weighted=multiples, then=partial(at_once, self.search))
        return with_lemmas(self.search, goal, lemmas, partial(once_defined, self.search, depth=0, then=summed))
