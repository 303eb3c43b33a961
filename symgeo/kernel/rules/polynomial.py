"""The one rule that trusts z3."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import FALSE, Cites, Goal, rule
from symgeo.kernel.linear import negation
from symgeo.kernel.real_algebra import is_impossible
from symgeo.terms import Term


@rule("real algebra")
def by_z3(goal: Goal, facts: tuple[Term, ...], effort: int) -> Iterator[Cites]:
    """Some of the facts and the opposite of the goal have no real solution."""
    require(set(facts) <= set(goal.context.facts), "not among the facts")
    opposite = () if goal.proposition is FALSE else (negation(goal.proposition),)
    require(is_impossible(goal.context.known, (*facts, *opposite), effort), "z3 finds no contradiction")
    yield Cites("z3 is trusted for polynomial arithmetic over the reals")
