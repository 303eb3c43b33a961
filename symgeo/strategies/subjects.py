"""The methods that the search has for each operator that binds a variable: integrals, sums, limits.

The subjects call one another (a sum may hold an integral, and the reverse), so none imports another's methods.
They meet in `SUBJECTS`, which `prover.py` fills.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from flint import arb

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal
from symgeo.strategies.search import Proof, Search, Tactic
from symgeo.terms import Term

Evaluation: TypeAlias = tuple[Term, Certificate] | None
Method: TypeAlias = Callable[[Search, Context, Term, int], Evaluation]


def _nothing(search: Search, context: Context, term: Term, effort: int) -> Evaluation:
    return None


def _no_proof(search: Search, goal: Goal, depth: int) -> Proof:
    return None


@dataclass(frozen=True, kw_only=True)
class Subject:
    evaluate: Method
    """At a depth: a closed form, and a certificate for `evaluates(term, closed form)`."""
    diverges: Tactic
    """For the goal `undefined(term)`."""
    attack: Tactic
    """For a goal that holds a term with no closed form, or with one that does not help."""
    approximate: Callable[[Term, Mapping[Term, arb]], arb]
    """An untrusted value at Arb's current precision, with its likely error as radius; nan if unknown or undefined."""
    converges: Tactic = _no_proof
    """For the goal `defined(term)`, once `evaluate` has failed."""
    enclose: Method = _nothing
    """For a term without variables: a fact that bounds it to so many bits, and a certificate for `valid(fact)`."""
    differentiate: Method = _nothing
    """As `evaluate`, for a derivative of something that holds the operator."""


SUBJECTS: dict[str, Subject] = {}


def is_operator(term: Term) -> bool:
    return term.op == "diff" or term.op in SUBJECTS
