"""Untrusted values of sums."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from math import comb, erfc

from flint import arb, ctx

from symgeo.strategies.points.numeric import holds_operator, value
from symgeo.terms import Term, is_infinite, subterms

Summand = Callable[[int | arb], arb]
_NAN = arb.nan()
# For a sum that seems to exist but is out of reach: nan would make its point a suspect.
_UNKNOWN = arb(0, arb(2) ** 2**40)
_MOST_DIRECT, _MOST_NESTED = 1200, 60
_HEAD = 64
_FARTHEST_END = 2**1000
_ROUGH = frozenset({"sin", "cos", "tan", "floor", "abs", "min", "max"})
# Gregory's end correction: the weights of the forward differences of order 0, 1, 2, ...
_GREGORY = ((1, 2), (-1, 12), (1, 24), (-19, 720), (3, 160), (-863, 60480), (275, 24192))


def _blurred(centre: arb, error: arb) -> arb:
    return centre + arb(0, abs(error).upper()) if error.is_finite() else _NAN


def _end_correction(terms: list[arb]) -> arb:
    """What the sum from the first of these terms onwards exceeds the integral by."""
    parts = [
        sum((comb(order, i) * (-1) ** (order - i) * terms[i] for i in range(order + 1)), arb(0)) * top / bottom
        for order, (top, bottom) in enumerate(_GREGORY)
    ]
    return _blurred(sum(parts, arb(0)), 4 * abs(parts[-1]) + abs(parts[-2]))


def _integral(f: Summand, reach: arb | None, fineness: int) -> arb:
    """From _HEAD to `reach` or infinity, by doubly exponential quadrature; nan if there is a sharp peak."""
    length = None if reach is None else (reach / _HEAD).log()
    terms: list[arb] = []
    for index in range(-4 * fineness, 4 * fineness + 1 if length else 15 * fineness):
        u = arb(index) / fineness
        if length:
            share = 1 / (1 + (-2 * u.sinh()).exp())
            y, speed = length * share, 2 * length * u.cosh() * share * (1 - share)
        else:
            y = (u - (-u).exp()).exp()
            speed = y * (1 + (-u).exp())
        x = (_HEAD * y.exp()).mid()
        term = f(x) * x * speed / fineness
        if index > 0 and not length and (not abs(term) > 1000 * term.rad() or abs(term) < abs(sum(terms)) * 1e-20):
            break
        terms.append(term)
    sizes = [abs(term).mid() for term in terms]
    if not all(term.is_finite() for term in terms):
        return _NAN
    peak = sizes.index(max(sizes))
    if peak == len(sizes) - 1 or not all(size * 5 >= sizes[peak] for size in sizes[max(peak - 1, 0) : peak + 2]):
        return _NAN
    total = sum(terms, arb(0))
    return _blurred(total, 2 * abs(total - 2 * sum(terms[::2], arb(0))) + 4 * fineness * sizes[-1] + sizes[0])


def _smooth(f: Summand, count: int | None) -> arb:
    """The sum from 0 of a function that varies slowly after the start, with no correction at the far end."""
    head = [f(n) for n in range(_HEAD + len(_GREGORY))]
    total = sum(head[:_HEAD], arb(0)) + _end_correction(head[_HEAD:])
    reach = None if count is None else arb(count)
    rest = _integral(f, reach, 8)
    return total + (_integral(f, reach, 32) if rest.rad() > abs(rest.mid()) * 1e-4 else rest)


def _long(f: Summand, count: int) -> arb:
    """The two halves are taken from their outer ends, and their integrals meet."""
    middle = count // 2
    return _smooth(f, middle) + _smooth(lambda n: f(count - 1 - n), count - 1 - middle)


def _windowed(terms: list[arb]) -> arb:
    """Partial sums that fade out smoothly converge fast where the terms oscillate."""
    sums = [
        sum((term * (erfc(12 * n / size - 6) / 2) for n, term in enumerate(terms[:size])), arb(0))
        for size in (len(terms) // 4, len(terms) // 2, len(terms))
    ]
    early, late = (abs(b - a) + abs(b) * 1e-14 for a, b in pairwise(sums))
    return _blurred(sums[-1], 6 * late) if late < 0.75 * early or late < abs(sums[-1]) * 1e-12 else _UNKNOWN


def _series(f: Summand, most: int, rough: bool) -> arb:
    terms: list[arb] = []
    total, tolerance = arb(0), arb(2) ** -ctx.prec
    for n in range(most + 2 * ctx.prec if most > _MOST_NESTED else most):
        terms.append(f(n))
        total += terms[-1]
        if not total.is_finite():
            return _NAN
        recent = sum(map(abs, terms[-4:]), arb(0)) if n % 8 == 7 else _NAN
        if recent * n < abs(total) * tolerance:
            far = sum((abs(f(n << power)) * (n << power) for power in (1, 2, 4, 7, 12)), arb(0))
            if not far > abs(total) * tolerance:
                return _blurred(total, recent * n + (far if far.is_finite() else 0))
        is_slow = n == 2 * _HEAD and not rough and abs(terms[-1]) * 1e4 > abs(terms[_HEAD])
        if is_slow and (slow := _smooth(f, None)).is_finite():
            return slow
    if all(term.is_zero() for term in (*terms, *(f(most << power) for power in range(0, 200, 20)))):
        return total
    if not rough and (slow := _smooth(f, None)).is_finite():
        return slow
    changes = sum(a * b < 0 for a, b in pairwise(terms[-100:]))
    distant = sum((abs(f((1 << 400) + n)) for n in range(3)), arb(0)) / max(abs(term).mid() for term in terms)
    if changes > 4 and distant < 1e-3:
        return _windowed(terms)
    return _UNKNOWN if distant * (1 if rough else 2**400) < 1e-3 else _NAN


def approximate(term: Term, point: Mapping[Term, arb]) -> arb:
    body, k, *ends = term.args
    first, last = (value(end, point) for end in ends)
    if first > last + 1 or not all(is_infinite(end) or value(end, point).is_integer() for end in ends):
        return _NAN
    if any(end.is_finite() and abs(end) > _FARTHEST_END for end in (first, last)):
        return _UNKNOWN
    inner, nested = dict(point), holds_operator(body)
    most = _MOST_NESTED if nested else _MOST_DIRECT
    rough = nested or any(node.op in _ROUGH and k in node.free for node in subterms(body))

    def walking(start: int, direction: int) -> Summand:
        def f(n: int | arb) -> arb:
            inner[k] = arb(start + direction * n)
            return value(body, inner)

        return f

    low, high = (int(end.unique_fmpz()) if end.is_finite() else None for end in (first, last))
    if low is not None and high is not None:
        f, count = walking(low, 1), high - low + 1
        if count > 8 * _HEAD and not rough and (total := _long(f, count)).is_finite():
            return total
        return sum(map(f, range(count)), arb(0)) if count <= most else _UNKNOWN
    starts = [(low, 1)] if low is not None else [(high, -1)] if high is not None else [(0, 1), (-1, -1)]
    return sum((_series(walking(*start), min(most, 400), rough) for start in starts), arb(0))
