"""Bounds on the probability of a tail: an indicator lies below a formula that is 1 at the threshold."""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import collected
from symgeo.strategies.probability.bounds import averaging, seems_positive
from symgeo.strategies.probability.monomials import sides_of
from symgeo.strategies.probability.normal_form import in_normal_form
from symgeo.strategies.probability.steps import Lemma
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Search
from symgeo.terms import ONE, RELATIONS, ZERO, Term, add, call, fresh, is_random
from symgeo.terms.probability import atoms, event_of, has_chance, mean, put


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

    def _below(self, height: Term, *bodies: Term) -> Lemma | None:
        """The indicator times `height` is at most the sum of the bodies."""
        if is_random(height) or not seems_positive(self.context, add(*bodies) - height * self.body):
            return None
        weighted = (*((ONE, body) for body in bodies), (-height, self.body))
        return averaging(self.search, self.context, weighted, ZERO, self.depth)

    def by_moments(self, bodies: list[Term]) -> Iterator[Lemma | None]:
        """Markov's inequality for each body in sight, then Chebyshev's and Cantelli's."""
        x = fresh("x", self.body, *self.context.facts)
        for source in atoms(self.size)[:1]:
            roots = solutions(self.context, put(self.size, {source: x}) - self.level, x)
            for body in bodies:
                if roots and not event_of(body) and source in atoms(body):
                    yield self._below(self.context.simplified(put(body, {source: roots[0]})), body)
        yield self._below(self.level, self.size)
        yield self._below(self.level**2, self.sides[0] ** 2)
        if len(self.sides) == 1:
            centred, reach = self.size - mean(self.size), self.level - mean(self.size)
            yield self._below(reach**2, centred**2)
            spread = mean(centred**2)
            yield self._below((reach**2 + spread) ** 2, (reach * centred + spread) ** 2)

    def by_exponentials(self) -> Iterator[Lemma | None]:
        """Chernoff's bound at the best rate, where the moment generating function has a closed form."""
        rate = fresh("rate", self.body, *self.context.facts)
        generating = mean(call("exp", rate * self.sides[0]))
        # A small rate lies in the domain of every moment generating function that has one.
        closed = in_normal_form(self.search, self.context.given(call(">", rate, 0)), generating)
        if has_chance(closed):
            return
        slope = derivative(closed, rate) / closed - self.level
        for best in solutions(self.context.given(call(">", rate, 0)), slope, rate):
            yield self._below(ONE, *(call("exp", best * (side - self.level)) for side in self.sides))
