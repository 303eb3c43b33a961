"""Branch and bound: cuts the domain until ball arithmetic settles every piece."""

from fractions import Fraction
from itertools import product
from math import inf

from flint import ctx

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.enclosure import Box, Enclosures
from symgeo.kernel.goals import Goal
from symgeo.kernel.intervals import Interval, fraction
from symgeo.kernel.rules.bounds import Cover, Cuts, by_boxes
from symgeo.strategies.search import Proof, Search
from symgeo.terms import Term

_PRECISIONS = (64, 256, 1024, 4096, 16384)
_FARTHEST = 2**200


class _GiveUp(Exception):
    pass


def by_precision(search: Search, goal: Goal, depth: int) -> Proof:
    """For a relation between constants."""
    for bits in _PRECISIONS[: 3 + depth]:
        if proof := search.by(by_boxes, goal, None, bits):
            return proof
    return None


def _cut(span: Interval) -> Fraction:
    """The middle, on a logarithmic scale where the ends are far apart."""
    if span.lo < 0 < span.hi:
        return Fraction(0)
    if span.hi <= 0:
        return -_cut(span.negated())
    lo = fraction(span.lo)
    if not span.hi.is_finite():
        if lo > _FARTHEST:
            raise _GiveUp
        return Fraction(max(1, 4 * int(lo), int(lo) ** 2))
    hi = fraction(span.hi)
    if lo > 0 and hi > 64 * lo:
        size = lo * hi
        return Fraction(2) ** ((size.numerator.bit_length() - size.denominator.bit_length()) // 2)
    return hi * hi if lo == 0 and hi < Fraction(1, 16) else (lo + hi) / 2


def _corner(cover: Cover, sides: tuple[int, ...]) -> Box:
    """A tiny box in one corner of the domain. If even that is not settled, no amount of cutting will do."""
    box = cover.start
    with ctx.workprec(cover.bits):
        for x, side in zip(cover.variables, sides, strict=True):
            for _ in range(40):
                span = box[x]
                if not span.hi - span.lo > 1e-12 * (1 + abs(span.ball.mid())) and span.is_bounded:
                    break
                if span.lo > 1e12 or span.hi < -1e12:
                    break
                box = cover.halves(box, x, _cut(span))[side]
    return box


def _to_cut(cover: Cover, box: Box, level: int) -> Term:
    """The variables take turns. Among many, it is the one whose slope leaves most in doubt."""
    names = [x for x in cover.variables if box[x].lo < box[x].hi]
    if not names:
        raise _GiveUp
    if len(names) > 2 and all(box[x].is_bounded for x in names):
        enclosures = Enclosures(box, cover.bits)
        slopes = {x: enclosures(derivative(cover.expression, x)) for x in names}
        doubts = {x: float((box[x].hi - box[x].lo) * min(-slope.lo, slope.hi)) for x, slope in slopes.items()}
        if 0 < max(doubts.values()) < inf:
            return max(names, key=doubts.__getitem__)
    return names[level % len(names)]


def by_branching(search: Search, goal: Goal, most_boxes: int) -> Proof:
    key = "boxes", goal
    if search.memory.get(key, 0) >= most_boxes:
        return None
    search.memory[key] = most_boxes
    cover = Cover(goal, bits := 128 if most_boxes < 1000 else 256)
    names, left = cover.variables, most_boxes
    deepest = min(most_boxes // 2, (14 if most_boxes < 1000 else 70) * len(names))

    def cuts(box: Box, level: int) -> Cuts:
        nonlocal left
        left -= 1
        search.check_time()
        if cover.closes(box):
            return None
        if left <= 0 or level >= deepest:
            # Running out of depth means a point of equality, which more boxes at this precision will not cure.
            search.memory[key] = most_boxes if left <= 0 else max(most_boxes, 999 if most_boxes > 100 else 0)
            raise _GiveUp
        x = _to_cut(cover, box, level)
        with ctx.workprec(bits):
            cut = _cut(box[x])
        below, above = cover.halves(box, x, cut)
        return x, cut, cuts(below, level + 1), cuts(above, level + 1)

    try:
        corners = product((0, 1), repeat=len(names)) if most_boxes > 12 and len(names) <= 4 else ()
        if not all(cover.closes(_corner(cover, sides)) for sides in corners):
            search.memory[key] = inf
            return None
        return search.by(by_boxes, goal, cuts(cover.start, 0), bits)
    except _GiveUp:
        return None
