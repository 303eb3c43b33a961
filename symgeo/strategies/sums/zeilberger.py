"""Zeilberger's algorithm: a combination of shifts of a summand that telescopes. It only proposes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from symgeo.kernel.rules.series import Sum
from symgeo.strategies.sums import summands
from symgeo.strategies.sums.primitives import reduction
from symgeo.terms import ONE, ZERO, Term, add, mul


class Recurrence(NamedTuple):
    """The summand plus the weighted other summands is `primitive(k + 1) - primitive(k)`."""

    weights: tuple[Term, ...]
    primitive: Term


def recurrence(total: Sum, others: Sequence[Term], weights: Sequence[Term] | None = None) -> Recurrence | None:
    """The others are rational multiples of the summand. Their weights are found, unless they are given."""
    context, k = total.inside, total.k
    if weights and context.equal(total.body, -add(*(w * other for w, other in zip(weights, others, strict=True)))):
        return Recurrence(tuple(weights), ZERO)
    ratios = [summands.factored(context, other / total.body, k) for other in others]
    if any(ratio.rest is not ONE for ratio in ratios):
        return None
    common: Counter[Term] = Counter()
    for ratio in ratios:
        common |= Counter(ratio.below)
    if not (form := summands.gosper_form(total, summands.Piece(ONE, total.body, mul(*common.elements())))):
        return None
    factor, base, step = form
    own = mul(factor, *common.elements())
    columns = [mul(factor, r.constant, *r.above, *(common - Counter(r.below)).elements()) for r in ratios]
    above, before = mul(step.constant, *step.above), total.at(k - 1, mul(*step.below))
    if weights:
        found = reduction(total, add(own, *(w * c for w, c in zip(weights, columns, strict=True))), above, before)
    else:
        found = reduction(total, own, above, before, *(-column for column in columns))
    if found is None:
        return None
    return Recurrence(tuple(weights or found[1]), context.simplified(before * summands.polynomial(found[0], k) * base))
