"""Integrals, series, limits, orders and derivatives, numerically. Whatever does not clearly settle is Unsure."""

import math
from fractions import Fraction
from functools import lru_cache, wraps
from itertools import pairwise

import mpmath
from oracle import Undefined, Unsure, inexact, mp, need, surely
from scipy.integrate import quad

from fuzzing.meaning.core import FOLDS, TOLERANCE, Point, applied, folded, means, value, whole
from symgeo.terms import Term, is_infinite, subterms, unfold

ACCURACY = TOLERANCE / 30


def remembered(meaning):
    """Many claims share an integral or a series."""

    @lru_cache(maxsize=20_000)
    def outcome(term, numbers):
        try:
            return meaning(term, Point(dict(numbers)))
        except (Undefined, Unsure) as error:
            return type(error)

    @wraps(meaning)
    def recalled(term, at):
        numbers = tuple((symbol.data, at.values[symbol.data]) for symbol in term.free)
        if not all(isinstance(number, Fraction) for _, number in numbers):
            return meaning(term, at)
        if isinstance(found := outcome(term, numbers), type):
            raise found
        return found

    return recalled


def body_of(term, at):
    return lambda x: value(term.args[0], at.given(term.args[1].data, x, rough=True))


def end_of(term, at):
    if is_infinite(term):
        return math.inf if term.op == "oo" else -math.inf
    return value(term, at)


def _blows_up(function, end, side):
    """Whether the integrand is as large as 1/distance next to the end, and of one sign."""
    gaps = [mp.mpf(10) ** -power for power in (10, 17, 23, 31, 40)]
    try:
        if math.isinf(end):
            sizes = [inexact(function(-side / gap)) / gap for gap in gaps]
        else:
            sizes = [inexact(function(inexact(end) + side * gap)) * gap for gap in gaps]
    except Unsure:
        return False
    is_steady = all(size * sizes[0] > 0 for size in sizes) and abs(sizes[0]) > 1e-12
    return is_steady and all(abs(later) > (1 - 1e-9) * abs(earlier) for earlier, later in pairwise(sizes))


def integral(function, low, high, marks=()):
    """`marks` are where the integrand may jump or peak."""
    if float(low) > float(high):
        return -integral(function, high, low, marks)
    if float(low) == float(high):
        return 0.0
    need(not (_blows_up(function, low, 1) or _blows_up(function, high, -1)))
    low, high = float(low), float(high)
    cuts = [low, *sorted({float(mark) for mark in (-1, 0, 1, *marks) if low < float(mark) < high}), high]

    def in_floats(x):
        try:
            return float(function(x))
        except Unsure:
            return float(function(mp.mpf(x)))

    pieces = [quad(in_floats, a, b, epsabs=1e-10, epsrel=1e-10, limit=40, full_output=1) for a, b in pairwise(cuts)]
    total = sum(piece[0] for piece in pieces)
    surely(all(len(piece) == 3 for piece in pieces) and sum(piece[1] for piece in pieces) < ACCURACY * (1 + abs(total)))
    return total


@means("integrate")
@remembered
def _integral(term, at):
    surely(not at.is_rough or term.size < 12)
    numbers = [at.values[symbol.data] for symbol in term.free]
    literals = [abs(node.data) for node in subterms(unfold(term), bound=True) if node.op == "num"]
    # Quadrature would miss a narrow peak far out.
    surely(max(literals, default=0) < 50 or not any(map(is_infinite, term.args[2:])))
    marks = [number for number in numbers if isinstance(number, Fraction | float)]
    return integral(body_of(term, at), *(end_of(end, at) for end in term.args[2:]), marks)


def series(member, first, op="add"):
    """Partial results after 4, 8, ..., 512 members, and their limit by Shanks' transformation."""
    neutral = float(op == "mul")
    total, marks, sizes = neutral, [], []
    for count in range(1, 513):
        entry = float(member(float(first + count - 1)))
        total = applied(op, [total, entry], True)
        sizes.append(abs(entry - neutral))
        if count >= 40 and max(sizes[-20:]) < 1e-16 * (neutral or abs(total)) and sizes[-1] <= sizes[-2]:
            return total
        if count >= 4 and count & (count - 1) == 0:
            marks.append(total)
    steps = [later - earlier for earlier, later in pairwise(marks)]
    if not any(steps[-3:]) and not max(sizes[-100:]):
        return total
    ratios = [later / earlier if earlier else math.inf for earlier, later in pairwise(steps[-4:])]
    need(not (op == "add" and min(ratios) > 0.97 and ratios[-1] > 0.995 and abs(ratios[-1] - ratios[-2]) < 0.01))
    surely(max(map(abs, ratios)) < 0.9 and max(sizes[-8:]) < 0.9 * max(sizes[240:256]))
    with mpmath.workdps(30):
        ends = (mpmath.shanks(list(map(mpmath.mpf, part)))[-1] for part in (marks[:-1], marks[1:]))
        rough, fine = (float(row[-1]) for row in ends)
    surely(abs(rough - fine) < 10 * ACCURACY * (1 + abs(fine)))
    return fine


@remembered
def _endless(term, at):
    surely(not is_infinite(term.args[2]) and not at.is_rough)
    return series(body_of(term, at), whole(value(term.args[2], at)), FOLDS[term.op][0])


@means(*FOLDS)
def _sum_or_product(term, at):
    return _endless(term, at) if any(map(is_infinite, term.args[2:])) else folded(term, at)


def approach(point, side):
    """Ever nearer points. Whole ones are even and odd in turn."""
    if side == 0:
        return [Fraction(int(math.copysign(1, point)) * (10**power + power // 6)) for power in (12, 18, 24, 30)]
    gaps = [mp.sqrt(3) * mp.mpf(10) ** -power for power in (10, 13, 16, 19)]
    return [math.copysign(1, point) / gap if math.isinf(point) else inexact(point) + side * gap for gap in gaps]


def settled(numbers):
    """The limit, as a float, which is infinite if the numbers clearly grow without bound."""
    surely(not any(isinstance(number, float) for number in numbers))
    numbers = list(map(inexact, numbers))
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if max(map(abs, steps[1:])) < ACCURACY * (1 + abs(numbers[-1])) and abs(steps[-1]) <= abs(steps[0]) / 2 + 1e-50:
        surely(abs(numbers[-1]) < 1e100)
        return float(numbers[-1])
    surely(all(step * steps[0] > 0 for step in steps) and abs(steps[-1]) > max(2, 0.99 * abs(steps[0])))
    return math.inf if steps[0] > 0 else -math.inf


@means("limit")
@remembered
def _limit(term, at):
    surely(not at.is_rough)
    found = settled(list(map(body_of(term, at), approach(end_of(term.args[2], at), term.data))))
    need(math.isfinite(found))
    return found


@means("as_tends")
def _order(term, at):
    relation, x, point = term.args
    point = end_of(point, at)
    sides = (1, -1) if term.data == 2 else (term.data,)
    nearby = ([at.given(x.data, near, rough=True) for near in approach(point, side)] for side in sides)
    return all(_holds_along(relation, points) for points in nearby)


def _holds_along(relation, points):
    rows = [[value(arg, near) for arg in relation.args] for near in points]
    surely(not any(isinstance(number, float) for row in rows for number in row))
    rows = [list(map(inexact, row)) for row in rows]
    if relation.op == "diverges":
        return settled([row[0] for row in rows]) == relation.data * math.inf
    surely(all(abs(row[-1]) > 1e-110 * abs(row[0]) for row in rows))
    if relation.op == "equivalent":
        ratio, is_small = settled([f / g - 1 for f, g in rows]), True
    else:
        excess = {"==": abs, "<=": lambda gap: max(gap, 0), ">=": lambda gap: max(-gap, 0)}[relation.data[0]]
        ratio, is_small = settled([excess(f - g) / abs(h) for f, g, h in rows]), relation.data[1] == "o"
    if abs(ratio) < TOLERANCE:
        points[0].doubts.append("tie")
    return abs(ratio) < TOLERANCE if is_small else math.isfinite(ratio)


@means("diff")
def _derivative(term, at):
    """Differences to the right and to the left, which must agree."""
    order, function, point = term.data, body_of(term, at), value(term.args[2], at)
    surely(order <= 3 and not isinstance(point, float) and not at.is_rough)
    if order > 1:
        value(Term("diff", term.args, order - 1), at)
    here = function(point)
    if isinstance(here, float):
        surely(order == 1)
        slopes = [(function(float(point) + h) - function(float(point) - h)) / (2 * h) for h in (1e-3, 5e-4)]
        surely(abs(slopes[0] - slopes[1]) < 1e-4 * (1 + abs(slopes[0])))
        return (4 * slopes[1] - slopes[0]) / 3

    def difference(step):
        values = [here, *(function(applied("add", [point, k * step], True)) for k in range(1, order + 1))]
        parts = [(-1) ** (order - k) * math.comb(order, k) * inexact(entry) for k, entry in enumerate(values)]
        return sum(parts) / inexact(step) ** order

    right, left = (settled([difference(Fraction(side, 10**power)) for power in (12, 18, 24)]) for side in (1, -1))
    need(math.isfinite(right + left) and abs(right - left) < 1e-4 * (1 + abs(right)))
    return right
