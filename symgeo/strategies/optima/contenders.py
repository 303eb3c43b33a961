"""Where an optimum may lie, and which of those places looks best at given values of the parameters."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from flint import arb, ctx

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.rules.optima import Optimum, eventual
from symgeo.strategies.points.candidates import critical_terms
from symgeo.strategies.points.numeric import Point, truth, value
from symgeo.strategies.points.sampling import BITS, samples
from symgeo.strategies.scalar.solving import solutions
from symgeo.terms import ONE, RELATIONS, ZERO, Term, call, conjuncts, fresh, substitute, subterms
from symgeo.terms.operators.logic import BRANCHING, branches

_MOST_SMOOTH_PIECES = 16
_FAR = arb(2**40)


class Contender(NamedTuple):
    """A point or, if `n` is given, a sequence in n that tends to an end of the range."""

    place: Term
    n: Term | None = None


def _choices(node: Term) -> list[Term]:
    if node.op == "abs":
        return [node.args[0], -node.args[0]]
    if node.op in BRANCHING:
        return [branch for branch, _ in branches(node)]
    return list(node.args) if node.op in ("min", "max") else []


def _smooth_pieces(term: Term, x: Term) -> Iterator[Term]:
    """The term with one choice made at each kink."""
    kink = next((node for node in subterms(term) if x in node.free and _choices(node)), None)
    if kink is None:
        yield term
        return
    for choice in _choices(kink):
        yield from _smooth_pieces(substitute(term, {kink: choice}), x)


def _zeros(optimum: Optimum, terms: list[Term]) -> list[Term]:
    pieces = (piece for term in terms for piece in islice(_smooth_pieces(term, optimum.x), _MOST_SMOOTH_PIECES))
    # Powers of the variable have logarithms only in the interior of the range.
    strict = [
        Term(part.op[0], part.args) for part in conjuncts(optimum.constraint) if part.op in ("<", "<=", ">", ">=")
    ]
    contexts = [optimum.context, optimum.context.given(*strict)]
    found = (root for piece, context in product(pieces, contexts) for root in solutions(context, piece, optimum.x))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=512)
def contenders(optimum: Optimum) -> list[Contender]:
    """Stationary points, kinks and ends; then the ways out of the range."""
    x, slopes = optimum.x, []
    for piece in islice(_smooth_pieces(optimum.objective, x), _MOST_SMOOTH_PIECES):
        with suppress(Rejected):
            slopes.append(derivative(piece, x))
    bounds = [node for node in subterms(optimum.constraint, bound=True) if node.op in RELATIONS]
    ends = _zeros(optimum, [bound.args[0] - bound.args[1] for bound in bounds])
    kinks = _zeros(optimum, critical_terms(optimum.objective))
    points = [*ends, *_zeros(optimum, slopes), *kinks, ZERO, ONE]
    n = fresh("n", optimum.term, x, *optimum.context.facts)
    if call("integer", x) in conjuncts(optimum.constraint):
        points = [optimum.context.simplified(call("floor", point) + step) for point in points for step in (0, 1, -1)]
        paths = [n, -n]
    else:
        paths = [n, -n, *(end + side / n for end, side in product(dict.fromkeys([*ends, *kinks]), (1, -1)))]
    return [*map(Contender, dict.fromkeys(points)), *(Contender(path, n) for path in paths)]


def merit_at(optimum: Optimum, point: Point, place: arb) -> arb | None:
    """The objective, signed so that more is better. None outside the range."""
    there = {**point, optimum.x: place}
    if not (place.is_finite() and truth(optimum.constraint, there)):
        return None
    return value(optimum.objective, there) * optimum.side


def merit(optimum: Optimum, contender: Contender, point: Point) -> arb | None:
    """As `merit_at`. It is infinite for a sequence along which the objective seems to improve without bound."""
    if contender.n is None:
        return merit_at(optimum, point, value(contender.place, point))
    if merit_at(optimum, point, value(contender.place, {**point, contender.n: _FAR})) is None:
        return None
    along = optimum.at(contender.place) * optimum.side
    limit = value(eventual(along, contender.n), point)
    if limit.is_finite():
        return limit
    return arb.pos_inf() if value(eventual(call("atan", along), contender.n), point) > 1.57 else None


def leaders(optimum: Optimum, point: Point, *others: Contender) -> list[tuple[Contender, arb]]:
    """The contenders that no other beats, with their merits."""
    scored = [(each, merit(optimum, each, point)) for each in (*contenders(optimum), *others)]
    known = [(each, score) for each, score in scored if score is not None and not score.is_nan()]
    return [(each, score) for each, score in known if not any(other > score for _, other in known)]


def leaders_at_samples(optimum: Optimum, *others: Contender) -> list[tuple[Point, list[Contender]]]:
    """The best contenders at some values of the parameters."""
    with ctx.workprec(BITS):
        points = samples(optimum.context, optimum.term)[:16] if optimum.term.free else [{}]
        found = [(point, [each for each, _ in leaders(optimum, point, *others)]) for point in points]
    return [(point, best) for point, best in found if best]
