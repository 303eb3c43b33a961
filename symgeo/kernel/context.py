"""The facts under which a goal is to be shown. Each is defined and true at every point that the goal speaks of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

from symgeo.kernel.algebra.normal_form import expanded, factorised, simplified
from symgeo.kernel.errors import Rejected
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.knowledge import Knowledge, digested
from symgeo.kernel.linear import ANY, RELATION_OF, SIGNS, Signs, difference, linear, product_signs
from symgeo.terms import ONE, RELATIONS, ZERO, Term, call, conjuncts, subterms

_LARGEST_FACTORED_FACT = 150


@dataclass(frozen=True)
class Context:
    facts: tuple[Term, ...] = ()

    def __hash__(self) -> int:
        return self._digest

    @cached_property
    def _digest(self) -> int:
        return hash(self.facts)

    @staticmethod
    def of(facts: Iterable[Term]) -> Context:
        """Simple facts go first, since each is digested in the light of those before it."""
        return Context().given(*sorted((part for fact in facts for part in conjuncts(fact)), key=lambda f: f.size))

    def given(self, *facts: Term) -> Context:
        return Context(tuple(dict.fromkeys([*self.facts, *(part for fact in facts for part in conjuncts(fact))])))

    def without(self, *symbols: Term) -> Context:
        """The facts that mention none of the symbols."""
        return Context(tuple(fact for fact in self.facts if fact.free.isdisjoint(symbols)))

    @property
    def free(self) -> frozenset[Term]:
        return frozenset().union(*(fact.free for fact in self.facts))

    @property
    def known(self) -> Knowledge:
        return _knowledge(self.facts)

    def signs(self, term: Term) -> Signs:
        """The signs that the term can have where it is defined."""
        return self.known.signs(term)

    def simplified(self, term: Term) -> Term:
        """Factored. Equal to the term, and defined, wherever the term is defined."""
        return simplified(self.known, term)

    def expanded(self, term: Term) -> Term:
        """As `simplified`, but one quotient of expanded sums."""
        return expanded(self.known, term)

    def equal(self, first: Term, second: Term) -> bool:
        """True only if the terms are equal wherever both are defined."""
        return first is second or not linear(first - second) or self.expanded(first - second) is ZERO


@lru_cache(maxsize=4096)
def _knowledge(facts: tuple[Term, ...]) -> Knowledge:
    return digested(_with_consequences(facts))


@lru_cache(maxsize=4096)
def _with_consequences(facts: tuple[Term, ...]) -> tuple[Term, ...]:
    if not facts:
        return ()
    fact = facts[-1]
    known = (*_with_consequences(facts[:-1]), fact)
    if fact.op not in RELATIONS or all(part.op == "var" or part is ONE for part in linear(difference(fact)[0])):
        return known
    earlier = digested(known[:-1])
    known += tuple(implied for implied in _implied_by_definedness(fact) if not earlier.shows(implied))
    if fact.size <= _LARGEST_FACTORED_FACT:
        with suppress(Rejected):
            known += tuple(_implied_by_factors(digested(known), fact))
    return tuple(dict.fromkeys(known))


def _implied_by_definedness(fact: Term) -> Iterator[Term]:
    for node in subterms(fact):
        if node.op in FUNCTIONS and (necessary := FUNCTIONS[node.op].necessary):
            yield from necessary(*node.args)


def power_signs(signs: Signs, exponent: int) -> Signs:
    signs = signs if exponent > 0 else signs - {0}
    return signs if exponent % 2 else frozenset(map(abs, signs))


def _implied_by_factors(knowledge: Knowledge, fact: Term) -> Iterator[Term]:
    """For each factor of the fact's normal form, the signs that the other factors leave possible."""
    expression, relation = difference(fact)
    constant, factors = factorised(knowledge, expression)
    powers = [power_signs(knowledge.signs(factor), exponent) for factor, exponent in factors]
    for index, (factor, exponent) in enumerate(factors):
        others = reduce(product_signs, powers[:index] + powers[index + 1 :], SIGNS[">" if constant > 0 else "<"])
        possible = frozenset(
            sign for sign in ANY if product_signs(others, power_signs(frozenset([sign]), exponent)) & SIGNS[relation]
        )
        if possible in RELATION_OF and not knowledge.signs(factor) <= possible:
            yield call(RELATION_OF[possible], factor, 0)
