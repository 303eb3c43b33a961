"""Rules for the limit of a sum whose range grows."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, evaluates, rule, valid
from symgeo.kernel.linear import collected
from symgeo.kernel.regularity import continuity
from symgeo.kernel.rules.limits import is_sequence, near
from symgeo.kernel.rules.series import Sum
from symgeo.terms import INFINITY, ONE, ZERO, Term, call, substitute


def whole_series(limit: Term) -> Term:
    """The series whose partial sums the limit is of."""
    require(limit.op == "limit" and limit.args[0].op == "summation" and is_sequence(limit), "not a sequence of sums")
    total, n, point = limit.args
    series, lead = Term("summation", (*total.args[:3], INFINITY)), collected(total.args[3] - n)
    require(point is INFINITY and n not in series.free, "the terms depend on the length")
    require(
        total.args[3] is collected(n + lead) and lead.op == "num" and lead.data.denominator == 1, "not partial sums"
    )
    return series


@rule()
def partial_sums(goal: Goal) -> Iterator[Goal]:
    require(goal.proposition.op in ("evaluates", "defined"), "not about the value of a limit")
    limit, *value = goal.proposition.args
    yield goal.then(Term(goal.proposition.op, (whole_series(limit), *value)))


@rule("Riemann sums")
def riemann_sums(goal: Goal, n: Term, weight: Term, term: Term, integral: Term) -> Iterator[Goal]:
    """The body is a weight times a sum, and that is the mean of a continuous function over a grid on [0, 1]."""
    limit, value = goal.about("evaluates")
    require(limit.op == "limit" and limit.args[2] is INFINITY and is_sequence(limit), "not a sequence")
    require(integral.op == "integrate" and integral.args[2:] == (ZERO, ONE), "not an integral over [0, 1]")
    inside, (function, y) = near(goal.context, limit, n, 2 * ONE), integral.args[:2]
    total = Sum.of(inside, term)
    require(total.first in (ZERO, ONE) and total.last in (n, n - 1), "not a grid on [0, 1]")
    require(y not in goal.context.free and n not in integral.free, "a name is taken")
    require(total.k not in weight.free | integral.free, "the index is taken")
    body = substitute(limit.args[0], {limit.args[1]: n})
    require(inside.equal(body, weight * term), "not the body")
    yield from (Goal(inside, defined(part)) for part in (body, weight * term))
    yield Goal(total.inside, valid(call("==", n * weight * total.body, substitute(function, {y: total.k / n}))))
    unit = goal.context.given(call(">=", y, 0), call("<=", y, 1))
    yield from (Goal(unit, condition) for condition in continuity(function, y))
    yield goal.then(evaluates(integral, value))
