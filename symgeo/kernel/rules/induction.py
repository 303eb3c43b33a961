"""Induction on a whole variable."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, integer, rule, valid
from symgeo.kernel.linear import collected
from symgeo.terms import RELATIONS, Term, call, conjunction, substitute


@rule("induction")
def induct(goal: Goal, n: Term, first: Term, last: Term | None) -> Iterator[Goal]:
    """From `first` upwards, as far as `last` if that is given. No other fact about the variable is kept."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    require(relation.op in RELATIONS and n.op == "var", "not a relation, or not a variable")
    require(n not in first.free and (last is None or n not in last.free), "an end depends on the variable")
    upper = [] if last is None else [last]
    yield goal.then(
        valid(conjunction([integer(n), integer(first), call(">=", n, first), *(call("<=", n, u) for u in upper)]))
    )
    others = goal.context.without(n).given(integer(first))
    yield Goal(others.given(*(call("<=", first, u) for u in upper)), valid(substitute(relation, {n: first})))
    step = others.given(integer(n), call(">=", n, first), *(call("<=", n, collected(u - 1)) for u in upper), relation)
    yield Goal(step, valid(substitute(relation, {n: n + 1})))
