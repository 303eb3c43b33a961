"""Candidate solutions of an equation for one variable. They may be spurious, and some may be missing."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.strategies.scalar.shapes import grouped
from symgeo.terms import HALF, ONE, PI, ZERO, Term, call

_INVERSES = {"exp": "log", "log": "exp", "atan": "tan", "asin": "sin", "sin": "asin", "cos": "acos"}
_MOST_NESTING = 4


@lru_cache(maxsize=20_000)
def solutions(context: Context, expression: Term, x: Term) -> tuple[Term, ...]:
    """Values of x, in terms of the other variables, at which the expression may be zero."""
    found: dict[Term, None] = {}
    for root in _zeros(context, expression, x, _MOST_NESTING):
        with suppress(Rejected):
            found[context.without(x).simplified(root)] = None
    return tuple(root for root in found if x not in root.free)


def _zeros(context: Context, expression: Term, x: Term, nesting: int) -> Iterator[Term]:
    if not nesting or x not in expression.free:
        return
    try:
        factors = factorised(context.known, expression)[1]
    except Rejected:
        return
    for factor, exponent in factors:
        if exponent > 0 and x in factor.free:
            yield from _factor_zeros(context, factor, x, nesting - 1)


def _factor_zeros(context: Context, factor: Term, x: Term, nesting: int) -> Iterator[Term]:
    groups = grouped(factor, lambda part: x in part.free)
    constant = groups.pop(ONE, ZERO)
    parts = sorted(groups, key=lambda part: part.size)
    if len(parts) == 1:
        yield from _inverted(context, parts[0], -constant / groups[parts[0]], x, nesting)
    elif len(parts) == 2 and constant is ZERO:
        ratio = parts[0] * groups[parts[0]] / (parts[1] * groups[parts[1]])
        yield from _zeros(context, call("log", call("abs", ratio)), x, nesting)
    elif len(parts) == 2:
        for part, square in (parts, parts[::-1]):
            with suppress(Rejected):
                if context.equal(part**2, square):
                    a, b = groups[square], groups[part]
                    for side in (1, -1):
                        root = (side * (b**2 - 4 * a * constant) ** HALF - b) / (2 * a)
                        yield from _inverted(context, part, root, x, nesting)


def _inverted(context: Context, part: Term, value: Term, x: Term, nesting: int) -> Iterator[Term]:
    """Where `part`, which holds x, equals `value`, which does not."""
    if part is x:
        yield value
        return
    if part.op == "mul":
        yield from _zeros(context, call("log", call("abs", part / value)), x, nesting)
        return
    inner: list[Term] = []
    if part.op == "pow" and part.args[1].op == "num":
        exponent = part.args[1].data
        root = call("abs", value) ** (1 / exponent)
        inner = [root, -root] if exponent.denominator == 1 else [root]
    elif part.op == "abs":
        inner = [value, -value]
    elif part.op in _INVERSES and not (part.op == "exp" and context.signs(value) <= {-1, 0}):
        angle = call(_INVERSES[part.op], value)
        inner = [angle, *{"sin": [PI - angle], "cos": [-angle]}.get(part.op, [])]
    for target in inner:
        yield from [target] if part.args[0] is x else _zeros(context, part.args[0] - target, x, nesting)
