"""Differentiates down to a known sign. Each derivative is taken after dividing by whatever makes it simplest."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import algebra
from symgeo.kernel.rules.monotone import Segment, descend, monotone
from symgeo.strategies.points.numeric import is_explicit
from symgeo.strategies.points.sampling import seen_signs
from symgeo.strategies.scalar.concavity import by_concavity
from symgeo.strategies.scalar.segments import closing, is_finite_at, segment_of
from symgeo.strategies.scalar.shapes import grouped, is_algebraic, transcendental_parts
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.scalar.steps import Continuation, applying
from symgeo.strategies.scalar.variables import without_bystanders
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import in_cases, normalising
from symgeo.terms import HALF, INFINITY, ONE, ZERO, Term, add, call, is_infinite, num, substitute, variables

_MOST_MOVES = 4
_MOST_SPLITS = 2
_GAMMA_FAMILY = ("loggamma", "digamma", "polygamma")


def _is_power_of(base: Term, factor: Term) -> bool:
    return base is factor or (factor.op == "pow" and factor.args[0] is base)


def _leading_coefficients(normal: Term, parts: list[Term]) -> Iterator[Term]:
    """Divisors that leave one of the parts with a constant coefficient, so that a derivative removes it."""
    for part in parts:
        if part.op != "exp":
            groups = grouped(normal, partial(_is_power_of, part))
            powers = [key for key in groups if key is not ONE]
            if powers:
                yield groups[
                    max(powers, key=lambda key: key.args[1].data if key.op == "pow" and key is not part else 1)
                ]
    for key, coefficient in grouped(normal, lambda factor: factor.op == "exp" and factor in parts).items():
        if key is not ONE:
            yield key
        if is_algebraic(coefficient) and any(part.op == "exp" for part in parts):
            yield key * coefficient


def _divisors(context: Context, coefficients: Iterator[Term], x: Term) -> list[Term]:
    found: dict[Term, None] = {}
    for coefficient in coefficients:
        with suppress(Rejected):
            factors = [part**power for part, power in factorised(context.known, coefficient)[1] if x in part.free]
            if factors:
                found[call("mul", *factors)] = None
    return list(found)[:5]


def _difficulty(context: Context, slope: Term, x: Term) -> tuple[int, int, int]:
    """Judged by the factors whose sign is not evident."""
    core = add(*(part for part, _ in factorised(context.known, slope)[1] if {-1, 1} <= context.signs(part)))
    parts = [part for part in transcendental_parts(core) if part.free]
    return sum(1 if part.op == "exp" else 2 for part in parts), len([p for p in parts if x in p.free]), core.size


def by_calculus(search: Search, goal: Goal, depth: int, *, isolating: bool) -> Proof:
    context, expression = goal.context, difference(goal.proposition)[0]
    if is_algebraic(expression) and depth < 3:
        return None
    key = "moves", goal, isolating
    if key not in search.memory:
        moves, normal = [], context.expanded(expression)
        for x in variables(expression):
            parts = [part for part in transcendental_parts(normal) if x in part.free and isolating]
            for divisor in [ONE, *_divisors(context, _leading_coefficients(normal, parts), x)]:
                search.check_time()
                with suppress(Rejected):
                    moves.append((_difficulty(context, derivative(expression / divisor, x), x), x, divisor))
        moves.sort(key=lambda move: move[0])
        # Division can simplify a derivative and still spoil its zeros, so a plain move comes no later than second.
        plain = [move for move in moves if move[2] is ONE][:1]
        search.memory[key] = [move[1:] for move in dict.fromkeys([*moves[:1], *plain, *moves])][:_MOST_MOVES]

    def attempt(less: Goal, x: Term, divisor: Term, left: int) -> Proof:
        return divided(search, less, x, divisor, left, lambda scaled: along(search, scaled, x, left, _MOST_SPLITS))

    # A less promising move is charged more, which keeps deep searches narrow.
    ranked = [(x, divisor, depth - (rank + 1) // 2) for rank, (x, divisor) in enumerate(search.memory[key])]
    return without_bystanders(
        search, goal, lambda less: first(attempt(less, x, divisor, max(left, 1)) for x, divisor, left in ranked)
    )


def divided(search: Search, goal: Goal, x: Term, divisor: Term, depth: int, then: Continuation) -> Proof:
    """Divide by the divisor, treating apart the places where it is zero or has another sign, and go on."""
    context, expression = goal.context, difference(goal.proposition)[0]
    if divisor is ONE:
        swollen = expression.size > context.expanded(expression).size
        return normalising(search, goal, then=then) if swollen else then(goal)

    def again(inner: Goal) -> Proof:
        return divided(search, inner, x, divisor, depth, then)

    for sign in (1, -1):
        if search.shows(context, call(">", sign * divisor, 0)):
            return applying(search, algebra.scale, goal, sign / divisor, then=partial(normalising, search, then=then))
    for root in solutions(context, divisor, x):
        signs = context.signs(x - root)
        if 0 in signs and len(signs) > 1:
            return in_cases(search, goal, call("==", x, root), if_so=depth - 1, if_not=again)
        if {-1, 1} <= signs:
            return in_cases(search, goal, call(">", x, root), if_so=again, if_not=again)
    return None


def _from_end(search: Search, goal: Goal, segment: Segment, side: int, depth: int) -> Proof:
    expression, relation = difference(goal.proposition)
    context, end = goal.context, segment.end(side)
    options = [closing(segment, side)] if is_finite_at(context, expression, segment.x, end) else []
    options += [] if segment.closed(side) or (options and is_explicit(expression)) else [segment]
    for option in options:
        at_end = seen_signs(context, substitute(expression, {segment.x: end})) if option.closed(side) else frozenset()
        if -1 in at_end:
            continue
        slopes = (False,) if relation != ">" or at_end == {1} or segment.closed(side) else (True, False)
        if proof := first(search.by(monotone, goal, option, side, strict, depth=depth - 1) for strict in slopes):
            return proof
    return None


def _turning_points(context: Context, slope: Term, segment: Segment) -> list[Term]:
    x, inside = segment.x, segment.interior.over(context)
    others = [y for y in variables(slope) if y is not x]
    guesses = [
        ZERO,
        ONE,
        -ONE,
        HALF,
        *others,
        *(-y for y in others),
        *(1 - y for y in others),
        *(1 / y for y in others),
    ]
    return [
        point
        for point in dict.fromkeys([*solutions(inside, slope, x), *guesses])
        if {-1, 1} <= seen_signs(inside, x - point) and seen_signs(inside, substitute(slope, {x: point})) == {0}
    ]


def _anchors(context: Context, segment: Segment) -> list[Term]:
    """Inner points at which an identity may be easy."""
    points = [ZERO, ONE, HALF, num(2), -ONE, num(Fraction(1, 4))]
    return [point for point in points if {-1, 1} <= context.signs(segment.x - point)][:2]


def along(search: Search, goal: Goal, x: Term, depth: int, splits: int) -> Proof:
    """Differentiate in x, on pieces between at most `splits` turning points."""
    context = goal.context
    expression, relation = difference(goal.proposition)
    segment = segment_of(context, x)
    inside, slope = segment.interior.over(context), derivative(expression, x)
    seen = seen_signs(inside, slope if is_explicit(slope) else inside.expanded(slope)) - {0}

    def split_at(point: Term) -> Proof:
        half = partial(along, search, x=x, depth=depth, splits=splits - 1)
        return in_cases(search, goal, call(">=", x, point), if_so=half, if_not=half)

    if len(seen) < 2:
        sides = [-sign for sign in seen] or sorted((-1, 1), key=lambda side: is_infinite(segment.end(side)))
        if proof := first(_from_end(search, goal, segment, side, depth) for side in sides):
            return proof
        is_constant = (
            relation == "==" and splits == _MOST_SPLITS and search.shows(inside, call("==", slope, 0), depth - 1)
        )
        return first(map(split_at, _anchors(context, segment))) if is_constant else None
    if relation == "==":
        return None
    if splits and (points := _turning_points(context, slope, segment)):
        return split_at(points[0])
    if seen_signs(inside, derivative(slope, x)) - {0} != {-1}:
        return None
    for side in (-1, 1):
        segment = closing(segment, side) if is_finite_at(context, expression, x, segment.end(side)) else segment
    curves = (False, True) if relation == ">" else (False,)
    return first(by_concavity(search, goal, segment, strict, depth - 1) for strict in curves)


def by_recurrence(search: Search, goal: Goal, depth: int) -> Proof:
    """For the Gamma family, where stepping from x to x + 1 does what a derivative does for a logarithm."""
    context, expression = goal.context, difference(goal.proposition)[0]
    normal = context.expanded(expression)
    for x in variables(expression):
        special = [part for part in transcendental_parts(normal) if part.op in _GAMMA_FAMILY and x in part.free]
        if not special or segment_of(context, x).hi is not INFINITY:
            continue

        def step(scaled: Goal, x: Term = x) -> Proof:
            form = difference(scaled.proposition)[0]
            if -1 in seen_signs(scaled.context, form - substitute(form, {x: x + 1})):
                return None
            return search.by(descend, scaled, segment_of(scaled.context, x), depth=depth - 1)

        divisor = next(iter(_divisors(context, _leading_coefficients(normal, special[-1:]), x)), ONE)
        if proof := divided(search, goal, x, divisor, depth, step):
            return proof
    return None
