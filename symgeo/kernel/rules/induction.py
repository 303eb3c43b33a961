"""Induction along a range of whole numbers."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, integer, rule, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.rules.ranges import member
from symgeo.terms import INFINITY, Term, call, fresh, is_infinite


@rule("induction")
def induct(goal: Goal) -> Iterator[Goal]:
    """A `forall` holds at its first index, and at each later one if it does at all before. The facts are kept."""
    (statement,) = goal.about("valid")
    require(statement.op == "forall", "not a statement about a range")
    body, index, first, last = statement.args
    require(not is_infinite(first) and (last is INFINITY or not is_infinite(last)), "the range has no start")
    ends = [] if last is INFINITY else [last]
    yield from (goal.then(valid(integer(end))) for end in (first, *ends))
    yield goal.then(valid(member(statement, first)), *(call("<=", first, end) for end in ends))
    m = fresh(index.data, statement, *goal.context.facts)
    inside = [integer(m), call(">=", m, first), *(call("<=", m, collected(end - 1)) for end in ends)]
    so_far = Term("forall", (body, index, first, m))
    yield goal.then(valid(member(statement, m + 1)), *inside, so_far, member(statement, m))
