"""The search for certificates about limits."""

from collections.abc import Mapping

from flint import arb

from symgeo.claims.terms import Term
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.strategies.search import Proof, Search


def evaluate(search: Search, context: Context, term: Term, depth: int) -> tuple[Term, Certificate] | None:
    """A closed form, and a certificate for `evaluates(term, closed form)`."""
    return None


def enclose(search: Search, context: Context, term: Term, bits: int) -> tuple[Term, Certificate] | None:
    """For a term without variables: a fact that bounds it to about `bits` bits, and a certificate for `valid(fact)`."""
    return None


def converges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `defined(term)`, once `evaluate` has failed."""
    return None


def diverges(search: Search, goal: Goal, depth: int) -> Proof:
    """For the goal `undefined(term)`."""
    return None


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """For a relation, or `valid` of one, that holds such a term with no closed form."""
    return None


def approximate(term: Term, point: Mapping[Term, arb]) -> arb:
    """An untrusted value at Arb's current precision, with its likely error as radius; nan if unknown or divergent."""
    return arb.nan()
