"""Fast, untrusted values of integrals, by the trapezoidal rule after a double-exponential change of variable.

The range is first cut at kinks, poles and peaks, and each piece is centred on its largest value. Arb's numbers never
underflow, so even a distant, narrow bump leaves a slope to climb.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, pairwise
from math import sinh

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.intervals import fraction
from symgeo.strategies.integrals.closed_forms import evaluate
from symgeo.strategies.integrals.products import natural
from symgeo.strategies.integrals.waves import oscillates_for_ever
from symgeo.strategies.points import numeric
from symgeo.strategies.search import Search
from symgeo.terms import RELATIONS, Term, call, num, substitute, subterms, variables
from symgeo.terms.operators.logic import BRANCHING

Function = Callable[[arb], arb]
_NAN = arb.nan()
_GRID = [arb(sinh(step / 2)) for step in range(-11, 12)]
_MOST_BITS = 160
_MOST_PIECES = 64
_MOST_STEPS_OUT = 90
_EVEN_POINTS = 48
_LARGEST_GUIDE = 30


def approximate(term: Term, point: Mapping[Term, arb]) -> arb:
    """An untrusted value at Arb's current precision, with its likely error as radius; nan if unknown or divergent."""
    body, x = term.args[:2]
    is_nested = numeric.holds_operator(body)
    bits = 16 if is_nested else min(max(ctx.prec // 2, 20), _MOST_BITS)
    exact = {symbol: number.mid() for symbol, number in point.items()}
    with ctx.workprec(48 if is_nested else 3 * bits + 64):
        lo, hi = (numeric.value(end, exact) for end in term.args[2:])
        if lo.is_nan() or hi.is_nan() or not all(end.is_finite() or end.is_exact() for end in (lo, hi)):
            return _NAN
        if not (lo < hi or lo > hi):
            return arb(0) if lo.is_finite() else _NAN
        sign, (lo, hi) = (1, (lo.mid(), hi.mid())) if lo < hi else (-1, (hi.mid(), lo.mid()))

        def function_of(part: Term) -> Function:
            return lambda at: numeric.value(part, {**exact, x: at})

        cuts = _cuts([function_of(guide) for guide in _guides(body, x)], lo, hi)
        if len(cuts) > _MOST_PIECES:
            return _NAN
        cuts = sorted([*cuts, *(((a + b) / 2).mid() for a, b in pairwise(cuts))])
        total = arb(0)
        for start, stop in pairwise([lo, *cuts, hi]):
            total += _piece(_stretched(function_of(body), start, stop), bits)
            if not total.is_finite():
                return _NAN
    return sign * total


class Approximator:
    """As `approximate`, but where trapezoids fail on an endless oscillation it looks for a closed form."""

    def __init__(self, new_search: Callable[[], Search]) -> None:
        self._new_search = new_search
        self._closed_form = lru_cache(maxsize=256)(self._find_closed_form)

    def __call__(self, term: Term, point: Mapping[Term, arb]) -> arb:
        found = approximate(term, point)
        if oscillates_for_ever(term) and not found.rel_accuracy_bits() > 16:
            known = self._by_closed_form(term, point)
            return known if known.is_finite() else found
        return found

    def _find_closed_form(self, term: Term, context: Context) -> Term | None:
        with suppress(Rejected):
            found = evaluate(self._new_search(), context, term, 0)
            return found[0] if found else None
        return None

    def _by_closed_form(self, term: Term, point: Mapping[Term, arb]) -> arb:
        signs = [call(">" if point[x] > 0 else "<" if point[x] < 0 else "==", x, 0) for x in variables(term)]
        found = self._closed_form(term, Context.of(signs))
        if found is None and signs and all(point[x].is_finite() for x in variables(term)):
            # The form depends on more than the signs of the parameters.
            with suppress(Rejected):
                exact = {x: num(fraction(point[x].mid())) for x in variables(term)}
                found = self._closed_form(substitute(term, exact), Context())
        return _NAN if found is None else numeric.value(found, point)


@lru_cache(maxsize=1024)
def _guides(body: Term, x: Term) -> tuple[Term, ...]:
    """Terms that change sign where the integrand has a feature."""
    guides: list[Term] = []
    for node in subterms(body):
        if node.op in BRANCHING:
            joints = (part for part in subterms(node, bound=True) if part.op in RELATIONS and part.free <= node.free)
            guides += [joint.args[0] - joint.args[1] for joint in joints]
        if x not in node.free or not node.args or not numeric.is_explicit(node):
            continue
        if node.op in ("min", "max"):
            guides += [a - b for a, b in combinations(node.args, 2)]
        elif node.op in ("tan", "floor"):
            guides.append(call("cos", *node.args) if node.op == "tan" else call("sin", Term("pi") * node.args[0]))
        elif node.op in ("abs", "erf", "erfc", "tanh", "atan"):
            guides.append(node.args[0])
        elif node.op in ("exp", "cosh", "div", "log") or (node.op == "pow" and not natural(node.args[1])):
            inner = node.args[1] if node.op == "div" else node.args[0]
            guides.append(inner)
            with suppress(Rejected):
                if inner.size <= _LARGEST_GUIDE:
                    guides.append(derivative(inner, x))
    return tuple(guide for guide in dict.fromkeys(guides) if x in guide.free)


def _stretch(u: arb, lo: arb, hi: arb) -> tuple[arb, arb]:
    """The point of the range that a real number stands for, and the slope of that map."""
    if not (lo.is_finite() and hi.is_finite()):
        reach = u.exp()
        return lo + reach if lo.is_finite() else hi - reach, reach
    small = (-abs(u)).exp()
    gap = (hi - lo) * small / (1 + small)
    return hi - gap if u > 0 else lo + gap, gap / (1 + small)


def _stretched(function: Function, lo: arb, hi: arb) -> Function:
    def value(u: arb) -> arb:
        at, slope = _stretch(u, lo, hi)
        return function(at) * slope

    @cache
    def decay(side: int) -> tuple[arb, arb]:
        edge, half = side * limits[side], side * limits[side] * 3 / 4
        near, far = ((value(u - side) / value(u)).log() for u in (half, edge))
        return value(edge), far + arb(0, (near - far).abs_upper() * 4)

    def continued(u: arb) -> arb:
        side = 1 if u > 0 else -1
        if side not in limits or not side * u > limits[side]:
            return value(u)
        last, rate = decay(side)
        return last * ((1 if last.contains(0) else rate) * (limits[side] - side * u)).exp()

    # Too near an end to be told from it, the integrand is taken to go on as the power that it has become.
    is_bounded = lo.is_finite() and hi.is_finite()
    ends = {-1: lo, 1: hi} if is_bounded else {-1: lo if lo.is_finite() else hi}
    room = {side: 0.45 * ctx.prec + ((hi - lo if is_bounded else 1) / abs(end)).log() for side, end in ends.items()}
    limits = {side: limit.mid() for side, limit in room.items() if limit > 10}
    return continued


def _places(lo: arb, hi: arb) -> list[arb]:
    """Points of the range at every scale."""
    halves = [(lo, hi)] if lo.is_finite() or hi.is_finite() else [(lo, arb(0)), (arb(0), hi)]
    places = [_stretch(u, *half)[0].mid() for half in halves for u in _GRID]
    if lo.is_finite() and hi.is_finite():
        places += [(lo + (hi - lo) * (step + 0.37) / _EVEN_POINTS).mid() for step in range(_EVEN_POINTS)]
    return sorted(place for place in places if lo < place < hi)


def gaps(term: Term, x: Term, lo: Term, hi: Term) -> list[arb]:
    """Points where a term in x alone seems to have no value, the most ordinary first."""
    with ctx.workprec(64):
        start, stop = (numeric.value(end, {}).mid() for end in (lo, hi))
        ends = [end for end in (start, stop) if end.is_finite()] or [arb(0)]
        found = [place for place in _places(start, stop) if place != 0 and numeric.value(term, {x: place}).is_nan()]
        return sorted(found, key=lambda place: abs(min(abs(place - end).mid() for end in ends).log()).mid())


def _cuts(guides: list[Function], lo: arb, hi: arb) -> list[arb]:
    is_whole_line = not (lo.is_finite() or hi.is_finite())
    places = _places(lo, hi) if guides else []
    found: list[arb] = []
    for zero in sorted(zero for guide in guides for zero in _zeros(guide, places)):
        if lo < zero < hi and not (found and zero - found[-1] <= abs(zero) * 2.0**-60):
            found.append(zero)
    return [arb(0)] if is_whole_line and not found else found


def sign_changes(term: Term, x: Term, lo: Term, hi: Term) -> list[arb]:
    """Of a term in x alone."""
    with ctx.workprec(64):
        return _cuts([lambda at: numeric.value(term, {x: at})], *(numeric.value(end, {}).mid() for end in (lo, hi)))


def _zeros(guide: Function, places: list[arb]) -> Iterator[arb]:
    signed = [(place, value) for place in places if (value := guide(place)) != 0 and value.is_finite()]
    for (a, at_a), (b, at_b) in pairwise(signed):
        if not at_a * at_b < 0:
            continue
        for step in range(2 * ctx.prec):
            # Secant steps, with bisection in between so that the bracket always shrinks.
            middle = ((a + b) / 2 if step % 3 == 2 else (a * at_b - b * at_a) / (at_b - at_a)).mid()
            middle = middle if a <= middle <= b else ((a + b) / 2).mid()
            value = guide(middle)
            if not (value > 0 or value < 0) or b - a < abs(middle) * 2.0 ** (8 - ctx.prec):
                break
            if value * at_a > 0:
                a, at_a, at_b = middle, value.mid(), at_b.mid() / 2
            else:
                b, at_b, at_a = middle, value.mid(), at_a.mid() / 2
        yield arb(0) if a < 0 < b and guide(arb(0)).contains(0) else middle


def _summit(function: Function, tolerance: arb) -> tuple[arb, arb, list[arb]] | None:
    """Where the function is largest, how wide its peak is, and other points where it is not negligible."""

    def height(u: arb) -> arb:
        value = function(u)
        if not value.is_finite():
            return arb(-1)
        return value.abs_upper() if value.rel_accuracy_bits() > 2 or value.abs_upper() < 1e-300 else arb(0)

    heights = [height(u) for u in _GRID]
    top = max(range(len(_GRID)), key=lambda index: (heights[index], -abs(index - len(_GRID) // 2)))
    if heights[top] < 0:
        return None

    def notable(peak: arb) -> list[arb]:
        return [u for u, found in zip(_GRID, heights, strict=True) if found > peak * tolerance]

    if top in (0, len(_GRID) - 1):
        return _GRID[top], arb(1), notable(heights[top])
    (a, b, c), (left, peak, right) = _GRID[top - 1 : top + 2], heights[top - 1 : top + 2]
    for _ in range(ctx.prec):
        if c - a < 4 and 8 * min(left, right) >= peak:
            break
        is_left = b - a > c - b
        probe = ((a + b) / 2 if is_left else (b + c) / 2).mid()
        found = height(probe)
        if found > peak:
            a, left, c, right = (a, left, b, peak) if is_left else (b, peak, c, right)
            b, peak = probe, found
        elif is_left:
            a, left = probe, found
        else:
            c, right = probe, found
    return b, (c - a).mid(), notable(peak)


def _piece(function: Function, bits: int) -> arb:
    """The integral over the whole line."""
    probes = [function(u) for u in _GRID[5:-5:3]]
    if all(value.is_finite() and value.contains(0) for value in probes) and any(v.rad() > 1e-300 for v in probes):
        # Nothing but rounding error, as when the two halves of a difference are the same.
        return arb(0, 16 * sum(value.abs_upper() for value in probes))
    tolerance = arb(2) ** -bits
    if (summit := _summit(function, tolerance)) is None:
        return _NAN
    centre, width, others = summit

    def node(t: float) -> arb:
        stretch, slope = arb(t).sinh_cosh()
        return function((centre + width * stretch).mid()) * slope * width

    total = node(0)
    size, error, reach = total.abs_upper(), arb(0), []
    for side in (-1, 1):
        values = [total if side < 0 else node(0)]
        least = max([3.0, *(2 * float((side * (u - centre) / width).asinh()) + 1 for u in others)])
        while len(values) < least or not (abs(values[-1]) + abs(values[-2]) <= tolerance * size / 64):
            value = node(side * len(values) / 2)
            if not (value.is_finite() and value.rad() <= tolerance * size + abs(value.mid()) / 1024):
                # Rounding has taken over. What is left counts as error, if the values were falling fast.
                if not (len(values) > 2 and 4 * abs(values[-1].mid()) <= abs(values[-2].mid()) + tolerance * size):
                    return _NAN
                error += 2 * values[-1].abs_upper()
                break
            if len(values) > _MOST_STEPS_OUT:
                return _NAN
            values.append(value)
            size += value.abs_upper()
        total += sum(values[1:])
        reach.append(len(values) - 1)
    estimate, changes = total / 2, []
    for level in range(1, 4 + bits.bit_length() - 3):
        step = 0.5 / 2**level
        total += sum(node(k * step) for k in range(1 - reach[0] * 2**level, reach[1] * 2**level, 2))
        changes.append((total * step - estimate).abs_upper())
        estimate = total * step
        if not estimate.is_finite():
            return _NAN
        if level > 1 and changes[-1] <= tolerance * size + 4 * (estimate.rad() + error):
            return estimate + arb(0, 2 * changes[-1] + error + tolerance * size / 16)
    return estimate + arb(0, 8 * max(changes[-2:]) + error)
