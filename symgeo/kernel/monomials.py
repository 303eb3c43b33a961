"""The data of an asymptotic expansion in a variable t that tends to infinity.

A monomial is a product of powers of bases. The base 0 is t, 1 is log(t), 2 is log(log(t)), and so on; a monomial m
that tends to infinity, and is none of those logarithms, is the base exp(m). Exponents may hold parameters.
"""

from typing import NamedTuple, TypeAlias

from symgeo.terms import Term

Monomial: TypeAlias = "frozenset[tuple[Base, Term]]"
Base: TypeAlias = "int | Monomial"
Summand: TypeAlias = "tuple[Monomial, Term]"
UNIT: Monomial = frozenset()


class Series(NamedTuple):
    """The sum of the terms, plus big O of each error."""

    terms: tuple[Summand, ...] = ()
    errors: tuple[Monomial, ...] = ()

    @property
    def monomials(self) -> list[Monomial]:
        return [*(monomial for monomial, _ in self.terms), *self.errors]
