"""Exchanges an integral with a series, or with another integral."""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.instances import is_finite_number
from symgeo.kernel.regularity import continuity
from symgeo.kernel.rules.integrals import Integral, instead
from symgeo.kernel.rules.series import Sum
from symgeo.terms import Term, call

Range = tuple[Term, Term, Term]


def along(context: Context, op: str, body: Term, span: Range) -> Sum | Integral:
    return Sum(context, body, *span) if op == "summation" else Integral(context, body, *span)


@rule("exchanging an integral with a series or an integral")
def exchange(goal: Goal, op: str, span: Range, weight: Term, shape: Term, value: Term) -> Iterator[Obligation]:
    """The integrand is a sum or an integral, over a new variable, of `weight` times a `shape` that is not negative.

    The shape's integral is `value`. With a constant weight the exchanged total converges absolutely if at all.
    """
    integral = Integral.asked_by(goal)
    x, k = integral.x, span[0]
    require(op in ("summation", "integrate"), "not a sum or an integral")
    require(k.op == "var" and k not in goal.context.free | goal.proposition.free | {x}, "not a new variable")
    require(all(k not in end.free for end in span[1:]), "the range depends on its own variable")
    require(all(x not in term.free for term in (*span[1:], weight, value)), "not constant along the integral")
    require(all(map(is_finite_number, (weight, shape, value))), "not numbers")
    outer = along(goal.context, op, shape, span)
    yield Cites("the Fubini-Tonelli theorem")
    yield from (*integral.ordered(), *(outer.proper() if isinstance(outer, Sum) else outer.ordered()))
    both, moving = integral.segment().over(outer.inside), (x,) if op == "summation" else (x, k)
    yield from (Goal(both, condition) for condition in (*continuity(shape, *moving), call(">=", shape, 0)))
    yield Goal(outer.inside, valid(call("==", integral.over(shape), value)))
    if k in weight.free:
        yield goal.then(defined(call(op, call("abs", weight) * value, *span)))
    yield Goal(integral.inside, valid(call("==", integral.body, call(op, weight * shape, *span))))
    yield instead(goal, call(op, weight * value, *span))
