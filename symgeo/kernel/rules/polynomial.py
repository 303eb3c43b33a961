"""Some of the facts and the opposite of the goal, read as polynomial constraints, have no real solution."""

from collections.abc import Iterator

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import FALSE, Cites, Goal, rule
from symgeo.kernel.linear import negation
from symgeo.kernel.polynomials.refutation import Refutation, check_refutation
from symgeo.kernel.polynomials.relaxation import relaxation
from symgeo.kernel.polynomials.solver import is_impossible
from symgeo.terms import Term

TRUSTS_Z3 = "z3 is trusted for polynomial arithmetic over the reals"
_MOST_EFFORT = 10**7


def denial(goal: Goal, facts: tuple[Term, ...]) -> tuple[Term, ...]:
    """Relations that hold at any point where the goal fails."""
    require(set(facts) <= set(goal.context.facts), "not among the facts")
    return facts if goal.proposition is FALSE else (*facts, negation(goal.proposition))


@rule("real algebra")
def by_refutation(goal: Goal, facts: tuple[Term, ...], factors_radicands: bool, refutation: Refutation) -> tuple[()]:
    """Polynomial identities, case splits and root isolation show it."""
    ring, _, lines = relaxation(goal.context.known, denial(goal, facts), factors_radicands)
    try:
        check_refutation(ring, lines, refutation)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Rejected("not a refutation of these lines") from error
    return ()


@rule("real algebra")
def by_z3(goal: Goal, facts: tuple[Term, ...], factors_radicands: bool, effort: int) -> Iterator[Cites]:
    """The last resort: z3 says so, and gives no certificate."""
    require(0 < effort <= _MOST_EFFORT, "the effort is out of range")
    impossible = is_impossible(goal.context.known, denial(goal, facts), effort, factors_radicands)
    require(impossible, "z3 finds no contradiction")
    yield Cites(TRUSTS_Z3)
