"""Proposes functions whose difference F(k + 1) - F(k) is a given summand."""

from collections.abc import Iterator
from math import factorial

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.linear import linear
from symgeo.kernel.rules.series import Sum
from symgeo.strategies.scalar.shapes import factors_of, is_root
from symgeo.strategies.sums import summands
from symgeo.strategies.sums.summands import Piece
from symgeo.terms import ONE, ZERO, Term, add, call, mul, substitute, subterms

_MOST_NESTING = 3


def reduction(
    total: Sum, target: Term, above: Term, below_before: Term, *others: Term
) -> tuple[list[Term], list[Term]] | None:
    """A polynomial X and weights with `above*X(k + 1) - below_before*X(k)` plus the weighted others equal to target."""
    context, k = total.inside, total.k
    size, high, low = (summands.coefficients(context, term, k) for term in (target, above, below_before))
    if size is None or high is None or low is None:
        return None
    # Where the leading terms cancel, X may have a higher degree: by one, or as the next terms say.
    highest = max([len(size), *(len(summands.coefficients(context, other, k) or ()) for other in others)])
    count = highest - max(len(high), len(low)) + 1
    if len(high) == len(low) and context.equal(high[-1], low[-1]):
        special = context.expanded((low[-2] - high[-2]) / high[-1]) if len(high) > 1 else ZERO
        count = max(count + 1, int(special.data) + 1 if special.op == "num" and special.data in range(12) else 0)
    columns = [above * (k + 1) ** d - below_before * k**d if d else above - below_before for d in range(count)]
    weights = summands.combination(context, k, target, [*columns, *others])
    return None if weights is None else (weights[: len(columns)], weights[len(columns) :])


def _gosper(total: Sum, piece: Piece) -> Term | None:
    if not (form := summands.gosper_form(total, piece)):
        return None
    factor, base, ratio = form
    before = total.at(total.k - 1, mul(*ratio.below))
    found = reduction(total, factor, mul(ratio.constant, *ratio.above), before)
    return total.inside.simplified(before * summands.polynomial(found[0], total.k) * base) if found else None


def _of_pole(total: Sum, monic: Term, power: int, alternating: bool) -> Term:
    """For 1/monic**power, or (-1)**k times that less its factor (-1)**k. The argument of digamma is kept positive."""
    x = monic if 1 in total.inside.signs(monic) else 1 - monic
    primitive = call("digamma", x)
    if alternating:
        primitive = (call("digamma", x / 2) - call("digamma", (x + 1) / 2)) / (2 if x is monic else -2)
    for _ in range(power - 1):
        primitive = -derivative(primitive, total.k)
    return primitive / factorial(power - 1)


def _rational(total: Sum, piece: Piece) -> Term | None:
    parts = summands.partial_fractions(total, piece)
    if not parts or not parts.poles or any(summands.offset(total.inside, p[1], total.k) is None for p in parts.poles):
        return None
    ratio = total.inside.expanded(total.at(total.k + 1, parts.rest) / parts.rest)
    whole = ZERO if parts.whole is ZERO else _gosper(total, Piece(parts.whole, parts.rest, ONE))
    if whole is None or ratio not in (ONE, -ONE):
        return None
    poles = (weight * _of_pole(total, monic, power, ratio is not ONE) for weight, monic, power in parts.poles)
    return whole + parts.rest * add(*poles)


def _logarithm(total: Sum, piece: Piece) -> Term | None:
    k, inside = total.k, total.inside
    if piece.above.op != "log" or k in (piece.factor / piece.below).free:
        return None
    weights = summands.coefficients(inside, piece.above.args[0], k)
    if not weights or len(weights) != 2:
        return None
    x, rising = k + weights[0] / weights[1], inside.signs(weights[1]) == {1}
    gammas = call("loggamma", x) if rising else -call("loggamma", 1 - x)
    return (gammas + k * call("log", weights[1] if rising else -weights[1])) * piece.factor / piece.below


def by_parts(total: Sum, piece: Piece) -> tuple[Term, Term] | None:
    """The piece is the difference of the first term, less the second. It has a factor whose difference is rational."""
    factors = factors_of(piece.above)
    special = next((f for f in factors if f.op in ("digamma", "polygamma") and total.k in f.free), None)
    others = piece._replace(above=mul(*(factor for factor in factors if factor is not special)))
    if factors.count(special) != 1 or not special or not (partner := _gosper(total, others)):
        return None
    return partner * special, total.at(total.k + 1, partner) * (total.at(total.k + 1, special) - special)


def _by_parts(total: Sum, piece: Piece, nesting: int) -> Term | None:
    if not (parts := by_parts(total, piece)):
        return None
    remainder = _of_pieces(total._replace(body=parts[1]), nesting + 1)
    return None if remainder is None else parts[0] - remainder


def _of_pieces(total: Sum, nesting: int = 0) -> Term | None:
    parts = []
    for piece in summands.pieces(total) if nesting < _MOST_NESTING else [None]:
        if not (
            found := piece
            and (
                _gosper(total, piece)
                or _rational(total, piece)
                or _logarithm(total, piece)
                or _by_parts(total, piece, nesting)
            )
        ):
            return None
        parts.append(found)
    return add(*parts)


def _wave(total: Sum) -> Term | None:
    """Near z**k times a sinusoid, a summand obeys f(k + 2) = p*f(k + 1) - q*f(k)."""
    k, context = total.k, total.inside
    factors = total.body.args if total.body.op == "mul" else (total.body,)
    waves = [factor for factor in factors if factor.op in ("sin", "cos") and k in factor.free]
    if len(waves) != 1 or k in (speed := context.expanded(derivative(waves[0].args[0], k))).free:
        return None
    size = mul(*(factor for factor in factors if factor is not waves[0]))
    z = context.simplified(total.at(k + 1, size) / size)
    if k in z.free:
        return None
    return size * (z * total.at(k - 1, waves[0]) - waves[0]) / (1 - 2 * z * call("cos", speed) + z**2)


def _shifted_parts(total: Sum) -> Iterator[Term]:
    """If the summand is g(k + h) - g(k), then g is among its parts of one sign, or is one part."""
    k = total.k
    form = linear(total.body)
    if len(form) < 2:
        form = linear(add(*(piece.term(total) for piece in summands.pieces(total))))
    groups = [{part: w for part, w in form.items() if w * sign > 0} for sign in (1, -1)]
    for group in [*groups, *({part: weight} for part, weight in form.items() if 2 < len(form) <= 6)]:
        g = add(*(weight * part for part, weight in group.items()))
        for shift in (1, 2):
            yield -add(*(substitute(g, {k: k + n}) for n in range(shift)))


def _gaps(total: Sum) -> Iterator[Term]:
    """A quotient over a sum of two roots is a difference of them."""
    context = total.inside
    for node in subterms(total.body):
        if (
            node.op == "add"
            and len(node.args) == 2
            and all(is_root(part) and total.k in part.free for part in node.args)
        ):
            a, b = node.args
            gap = total.body * node / context.expanded(a**2 - b**2)
            yield from _shifted_parts(total._replace(body=context.simplified(gap * a) - context.simplified(gap * b)))


def proposals(total: Sum) -> Iterator[Term]:
    for primitive in (*_shifted_parts(total), *_gaps(total)):
        if total.inside.equal(total.at(total.k + 1, primitive) - primitive, total.body):
            yield primitive
    yield from filter(None, (method(total) for method in (_wave, _of_pieces)))
