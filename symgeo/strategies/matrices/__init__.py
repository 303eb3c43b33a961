"""The search for certificates about matrices."""

from collections.abc import Iterator

from symgeo.claims.claim import Claim
from symgeo.claims.terms import Term
from symgeo.claims.verdict import Verdict
from symgeo.kernel.goals import Goal
from symgeo.strategies.search import Proof, Search


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried first on every goal of every kind; returns at once if the goal is not of this subject."""
    return None


def instances(claim: Claim) -> Iterator[dict[Term, Term]]:
    """Explicit values for the symbols of this subject and their sizes, simplest first.

    They are tried as points of the domain and as counterexamples; the remaining variables are searched as usual.
    """
    return iter(())


def evidence(claim: Claim, seed: int) -> Verdict | None:
    """`supported` or `undecided` from a numerical attempt to refute the claim; None if it is not of this subject."""
    return None
