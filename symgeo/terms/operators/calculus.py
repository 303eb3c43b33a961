"""Derivatives, integrals, limits, orders of growth and optima."""

from symgeo.terms.table import NUMBER, PROPOSITION, VALUE, a_count, declare, one_of
from symgeo.terms.term import Term, call, conjunction, is_infinite

# How a variable approaches a point. Infinity is approached from the left, or through the whole numbers.
FROM_RIGHT, FROM_LEFT, WHOLE, BOTH_SIDES = 1, -1, 0, 2
_ONE_WAY = (FROM_RIGHT, FROM_LEFT, WHOLE)


def _whole_at_finite_point(args: tuple[Term, ...], side: int) -> str | None:
    return "whole numbers can only tend to oo or -oo" if side == WHOLE and not is_infinite(args[2]) else None


def _common_limit(body: Term, x: Term, point: Term) -> Term:
    right, left = (call("limit", body, x, point, data=side) for side in (FROM_RIGHT, FROM_LEFT))
    return right if is_infinite(point) else call("piecewise", right, call("==", right, left))


def _one_way_each(relation: Term, x: Term, point: Term, side: int) -> Term:
    both = (FROM_LEFT,) if is_infinite(point) else (FROM_RIGHT, FROM_LEFT)
    return conjunction(Term("as_tends", (relation, x, point), way) for way in (both if side == BOTH_SIDES else (side,)))


# (body, variable, point), with the order as data.
declare("diff", (NUMBER, NUMBER, NUMBER), NUMBER, binds=True, data=a_count)
declare("integrate", (NUMBER,) * 4, NUMBER, binds=True, spellings=("integrate", "Integral", "integral"))
declare("limit", (NUMBER,) * 3, NUMBER, binds=True, data=one_of(*_ONE_WAY), objection=_whole_at_finite_point)
# Defined where the limits from both sides are, and agree.
declare("two_sided_limit", (NUMBER,) * 3, NUMBER, binds=True, unfolds=_common_limit)

# (body, variable, point): the body, one of the three relations below, holds as the variable approaches the point. Their
# sides need be defined only near it. The other variables are held fixed, and a constant may depend on them.
declare(
    "as_tends",
    (PROPOSITION, NUMBER, NUMBER),
    PROPOSITION,
    binds=True,
    data=one_of(*_ONE_WAY, BOTH_SIDES),
    objection=_whole_at_finite_point,
    unfolds=_one_way_each,
)
# (f, g, h) with data such as ("<=", "O"): f <= g + O(h).
ORDERS = [(relation, kind) for relation in ("==", "<=", ">=") for kind in "Oo"]
declare("within_order", (NUMBER,) * 3, PROPOSITION, lazy=True, data=one_of(*ORDERS))
# f ~ g: their quotient tends to 1.
declare("equivalent", (NUMBER, NUMBER), PROPOSITION, lazy=True)
# It tends to oo if the data is 1, and to -oo if it is -1.
declare("diverges", (NUMBER,), PROPOSITION, lazy=True, data=one_of(1, -1))

# (body, variable). The first two are defined where finite, the last two where attained at one point.
OPTIMA = ("sup", "inf", "argmax", "argmin")
for _name in ("sup", "inf"):
    declare(_name, (NUMBER, VALUE), NUMBER, binds=True)
for _name in ("argmax", "argmin"):
    declare(_name, (NUMBER, VALUE), lambda args, data: args[1].sort, binds=True)
# (objective, constraint): the whole body of an optimum that has a constraint.
declare("subject_to", (NUMBER, PROPOSITION), NUMBER, lazy=True)
