"""Changes of variable that are worth a try."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.goals import defined
from symgeo.kernel.rules.integrals import split_range, substitution
from symgeo.kernel.rules.monotone import Segment
from symgeo.strategies.integrals.antiderivatives import quadratic_root
from symgeo.strategies.integrals.breaks import crossings, inverse, is_inside
from symgeo.strategies.integrals.products import (
    Product,
    at,
    coefficients,
    degree,
    line,
    natural,
    product,
    root,
    summands,
    whole,
)
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.terms import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Term,
    call,
    is_infinite,
    substitute,
    subterms,
)


def change(task: Task, t: Term, value: Term, direction: int, first: Term, last: Term) -> Move:
    """x = value, where t is `first` at the lower end of x and `last` at the upper."""
    lo, hi = (task.tidy(end) for end in (first, last)[::direction])
    closed = task.changed(x=t, body=value, lo=lo, hi=hi).closed_for(value)
    infinite = [is_infinite(end) for end in (task.lo, task.hi)[::direction]]
    flags = (is_closed and not is_far for is_closed, is_far in zip(closed, infinite, strict=True))
    return Move(substitution, (value, Segment(t, lo, hi, *flags), direction))


def affine(task: Task, origin: Term, direction: int) -> Move:
    t = task.new_variable()
    ends = [(end if direction > 0 else -end) if is_infinite(end) else direction * (end - origin) for end in _ends(task)]
    return change(task, t, origin + direction * t, direction, *ends)


def _ends(task: Task) -> tuple[Term, Term]:
    return task.lo, task.hi


def _mapped(task: Task, image: Term, if_undefined: tuple[Term, ...]) -> list[Term]:
    """The ends in the new variable `image`."""
    values = [None if is_infinite(end) else at(task, image, end) for end in _ends(task)]
    return [
        value if value is not None and task.search.shows(task.context, defined(value), task.depth) else default
        for value, default in zip(values, if_undefined, strict=True)
    ]


def hinted_substitutions(task: Task) -> Iterator[Move]:
    """A hint gives the variable in terms of a new one, alone or as the right side of an equation."""
    known = task.context.free | task.integral.over(task.body).free
    for hint in task.search.hints("substitution"):
        given = hint.args[1] if hint.op == "==" else hint
        names = [name for name in given.free - known if name.op == "var"] or list(given.free & task.lo.free)
        for name in sorted(names, key=lambda name: name.data):
            t = task.new_variable(given)
            value = substitute(given, {name: t})
            if (image := inverse(value, t, task.x)) is None:
                continue
            for direction in (1, -1):
                for defaults in ((ZERO, INFINITY), (MINUS_INFINITY, INFINITY)):
                    lo, hi = map(task.tidy, _mapped(task, image, defaults[::direction])[::direction])
                    inner = task.changed(x=t, lo=lo, hi=hi)
                    in_order = is_infinite(lo) or is_infinite(hi) or task.sign(hi - lo) > 0
                    if in_order and inner.sign(derivative(value, t)) == direction:
                        yield change(task, t, value, direction, *(lo, hi)[::direction])
                        break


def substitution_moves(task: Task) -> Iterator[Move]:
    part = product(task, task.body)
    nodes = [node for node in subterms(part.shape) if not task.is_constant(node)]
    yield from _scaled(task, part)
    yield from _exponential(task, part, nodes)
    yield from _logarithmic(task, part, nodes)
    yield from _moved(task, part)
    yield from _power(task, part)
    yield from _radical(task, part, nodes)


def centre(task: Task) -> Term:
    """The vertex of a quadratic in the integrand, or else 0."""
    inners = [node.args[0] for node in subterms(task.body) if node.op == "exp"]
    quadratics = [
        c for base in [*inners, *product(task, task.body).powers] if (c := coefficients(task, base)) and len(c) == 3
    ]
    return task.tidy(-quadratics[0][1] / (2 * quadratics[0][2])) if quadratics else ZERO


def _moved(task: Task, part: Product) -> Iterator[Move]:
    """Towards the half-line or a range that starts at 0, where the table has most entries."""
    if task.lo is MINUS_INFINITY and task.hi is INFINITY:
        yield Move(split_range, ((ZERO,),)) if centre(task) is ZERO else affine(task, centre(task), 1)
    elif task.lo is MINUS_INFINITY or task.hi is ZERO:
        yield affine(task, task.hi if task.lo is MINUS_INFINITY and task.x not in part.powers else ZERO, -1)
    elif task.hi is not INFINITY and task.context.equal(task.lo, -task.hi):
        yield Move(split_range, ((ZERO,),))
    elif task.lo is not ZERO:
        yield affine(task, task.lo, 1)
        if task.hi is INFINITY and task.x in part.powers and task.shows(call(">", task.lo, 0)):
            t = task.new_variable()
            yield change(task, t, task.lo / t, -1, ONE, ZERO)


def _scaled(task: Task, part: Product) -> Iterator[Move]:
    """A quadratic that vanishes at the ends, but has no rational factors, gets them on the unit interval."""
    if is_infinite(task.lo) or is_infinite(task.hi):
        return
    quadratics = (base for base, exponent in part.powers.items() if degree(task, base) == 2 and not natural(exponent))
    if any(task.context.equal(at(task, base, task.hi), ZERO) for base in quadratics):
        t = task.new_variable()
        yield change(task, t, task.lo + task.tidy(task.hi - task.lo) * t, 1, ZERO, ONE)


def _exponential(task: Task, part: Product, nodes: list[Term]) -> Iterator[Move]:
    """t = exp(k*x), if such an exponential lies inside a sum or another function."""
    inner = [node for node in nodes if node.op == "exp" and node.args[0] is not part.growth]
    inner = inner or [node for base in part.powers for node in subterms(base) if node.op == "exp"]
    rates = [found[1] for node in inner if (found := line(task, node.args[0]))]
    ratios = [task.tidy(rate / rates[0]) for rate in rates]
    if not rates or degree(task, part.growth) == 2 or not (sign := task.needed_sign(rates[0])):
        return
    rate = task.tidy(sign * rates[0] / lcm(*(ratio.data.denominator for ratio in ratios if ratio.op == "num")))
    direction = -1 if task.hi is INFINITY and task.lo is not MINUS_INFINITY else 1
    t, image = task.new_variable(), call("exp", direction * rate * task.x)
    yield change(
        task, t, direction * call("log", t) / rate, direction, *_mapped(task, image, (ZERO, INFINITY)[::direction])
    )


def _logarithmic(task: Task, part: Product, nodes: list[Term]) -> Iterator[Move]:
    """t = log of a line, or its negative."""
    for node in nodes:
        if node.op == "log" and (found := line(task, node.args[0])) and (sign := task.sign(found[1])):
            flip = -1 if task.sign(node) < 0 else 1
            t, direction = task.new_variable(), sign * flip
            ends = _mapped(task, flip * node, (MINUS_INFINITY, INFINITY)[::direction])
            if any(map(is_infinite, ends)) or not natural(part.powers.get(node, ZERO)):
                yield change(task, t, (call("exp", flip * t) - found[0]) / found[1], direction, *ends)
            return


def _power(task: Task, part: Product) -> Iterator[Move]:
    """t = x**p, if the exponent holds x**p and x**-p."""
    orders = [piece.powers.get(task.x, ZERO) for piece in summands(task, part.growth)]
    if task.lo is ZERO and task.hi is INFINITY and len(orders) == 2 and task.tidy(orders[0] + orders[1]) is ZERO:
        t, p = task.new_variable(), task.tidy(call("abs", orders[0]))
        yield from [change(task, t, t ** (1 / p), 1, ZERO, INFINITY)] if p is not ONE else ()


def _radical(task: Task, part: Product, nodes: list[Term]) -> Iterator[Move]:
    """Remove the roots of one line, or the square root of a quadratic."""
    t, x = task.new_variable(), task.x
    roots = [node for node in nodes if node.op == "pow" and node.args[1].op == "num" and whole(node.args[1]) is None]
    bases = {node.args[0] for node in roots if line(task, node.args[0])}
    if len(bases) == 1:
        (base,) = bases
        order = lcm(*(node.args[1].data.denominator for node in roots if node.args[0] is base))
        constant, slope = line(task, base) or (ZERO, ONE)
        if order <= 12 and (sign := task.sign(slope)):
            ends = _mapped(task, base ** Fraction(1, order), (ZERO, INFINITY)[::sign])
            yield change(task, t, (t**order - constant) / slope, sign, *ends)
    elif (found := quadratic_root(task, part)) is not None:
        c, b, a = coefficients(task, found[0]) or []
        sign = task.needed_sign(a)
        if sign > 0:
            y, d = x + task.tidy(b / (2 * a)), task.tidy((c - b**2 / (4 * a)) / a)
            if task.sign(d) > 0 or task.sign(y) > 0:
                ends = _mapped(task, y + (y**2 + d) ** HALF, (ZERO, INFINITY))
                yield change(task, t, (t - d / t) / 2 - task.tidy(b / (2 * a)), 1, *ends)
        elif sign < 0:
            edges = [edge for base in found[0].args if (edge := root(task, base))] if found[0].op == "mul" else []
            gap = (b**2 - 4 * a * c) ** HALF
            lo, hi = edges if len(edges) == 2 else [task.tidy((side * gap - b) / (2 * a)) for side in (1, -1)]
            lo, hi = (lo, hi) if task.sign(hi - lo) > 0 else (hi, lo)
            if task.context.equal(hi, task.hi) and not task.context.equal(lo, task.lo):
                ends = _mapped(task, ((hi - x) / (x - lo)) ** HALF, (INFINITY, ZERO))
                yield change(task, t, (hi + lo * t**2) / (1 + t**2), -1, *ends)
            else:
                ends = _mapped(task, ((x - lo) / (hi - x)) ** HALF, (ZERO, INFINITY))
                yield change(task, t, (lo + hi * t**2) / (1 + t**2), 1, *ends)


def trigonometric_moves(task: Task) -> Iterator[Move]:
    """For a function of the sine and cosine of one angle: t is the tangent, the cosine, or the half-angle's tangent."""
    shape = product(task, task.body).shape
    nodes = [node for node in subterms(shape) if not task.is_constant(node)]
    turns = [node for node in nodes if node.op in ("sin", "cos")]
    lines = [line(task, node.args[0]) for node in turns]
    t, x = task.new_variable(), task.x
    if not turns or None in lines or x in substitute(shape, dict.fromkeys(turns, t)).free:
        return
    phase, rate = min(filter(None, lines), key=lambda pair: abs(pair[1].data) if pair[1].op == "num" else 0)
    if not (sign := task.needed_sign(rate)):
        return
    rate, phase = sign * rate, sign * phase

    def is_mirrored(phase: Term) -> bool:
        return any(task.context.equal(at(task, shape, -x - 2 * phase / rate), side * shape) for side in (1, -1))

    phase -= HALF * PI if not is_mirrored(phase) and is_mirrored(phase - HALF * PI) else ZERO
    angle = rate * x + phase
    is_rational = all(node.op not in ("log", "abs") and (node.op != "pow" or whole(node.args[1])) for node in nodes)
    by_tangent = is_rational and task.context.equal(at(task, shape, x + PI / rate), shape)
    by_cosine = not is_rational or is_mirrored(phase)
    period = HALF * PI if by_tangent else PI
    points = [point for point in crossings(task, angle, ZERO, period) if is_inside(task, point)]
    if points:
        yield Move(split_range, (tuple(points),))
        return
    starts = [point for point in crossings(task, angle, ZERO, period) if task.sign(task.lo - point) > 0]
    if not starts:
        return
    offset = task.tidy(at(task, angle, starts[-1]))
    turned, origin = angle - offset, (offset - phase) / rate
    if by_tangent:
        yield change(task, t, origin + call("atan", t) / rate, 1, *_mapped(task, call("tan", turned), (ZERO, INFINITY)))
        return
    if not is_rational and task.sign(HALF * PI - at(task, turned, task.hi)) > 0:
        yield change(task, t, origin + call("asin", t) / rate, 1, *_mapped(task, call("sin", turned), (ZERO, ONE)))
    if by_cosine:
        yield change(task, t, origin + call("acos", t) / rate, -1, *_mapped(task, call("cos", turned), (ONE, -ONE)))
    if is_rational:
        ends = _mapped(task, call("sin", turned) / (1 + call("cos", turned)), (ZERO, INFINITY))
        yield change(task, t, origin + 2 * call("atan", t) / rate, 1, *ends)
