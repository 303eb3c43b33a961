"""Bounds on the probability of a tail: an indicator lies below a formula that is 1 at the threshold."""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, defined, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.rules import logic
from symgeo.strategies.probability.bounds import averaging
from symgeo.strategies.probability.exponentials import KINDS, Exponential
from symgeo.strategies.probability.monomials import sides_of
from symgeo.strategies.probability.steps import Lemma, with_lemmas
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import at_once, subtracting
from symgeo.terms import ONE, RELATIONS, ZERO, Term, add, call, fresh, is_random, subterms
from symgeo.terms.probability import atoms, event_of, mean, put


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
        for source in [atom for atom in atoms(self.size)[:1] if atom in subterms(self.size)]:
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
                sides = [Exponential(self.search, self.context, side - self.level, kind) for side in self.sides]
                yield self._chernoff(sides)

    def _chernoff(self, sides: list[Exponential]) -> Lemma | None:
        parts = [side.bounded(self.depth) for side in sides]
        weighted = (*((part.weight, part.body) for part in parts), (-ONE, self.body))
        lemmas = [part.lemma for part in parts]

        def bounded(goal: Goal) -> Proof:
            markov = averaging(self.search, goal.context, weighted, ZERO, self.depth)
            return markov and with_lemmas(self.search, goal, [markov], lambda both: added_up(both, markov))

        def added_up(goal: Goal, markov: Lemma) -> Proof:
            multiples = ((markov.fact, ONE), *((part.lemma.fact, part.weight) for part in parts))
            plans = {1: lambda bare: subtracting(self.search, bare, multiples, then=lambda g: at_once(self.search, g))}
            return self.search.by(logic.well_formed, goal, plans=plans)

        fact = call("<=", mean(self.body), add(*(part.bound for part in parts)))
        proof = with_lemmas(self.search, Goal(self.context, valid(fact)), lemmas, bounded)
        return proof and Lemma(fact, proof)
