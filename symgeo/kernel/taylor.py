"""Taylor models of high order: tight bounds on a term in one variable whose parts nearly cancel."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

from flint import arb_series, ctx

from symgeo.kernel.enclosure import Box, Enclosures
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.intervals import Interval
from symgeo.terms import Term, subterms

_LARGEST_WHOLE_POWER = 10_000


@contextmanager
def _series_length(length: int) -> Iterator[None]:
    # Past its cap Arb cuts a series short in silence, and the missing coefficients read as exact zeros.
    earlier, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = earlier


def _power(base: arb_series, exponent: arb_series, written: Term) -> arb_series | None:
    if written.op == "num" and written.data.denominator == 1 and abs(written.data) <= _LARGEST_WHOLE_POWER:
        raised = arb_series([1])
        for digit in f"{abs(written.data.numerator):b}":
            raised = raised * raised * base if digit == "1" else raised * raised
        return raised if written.data >= 0 else 1 / raised if raised[0] != 0 else None
    return (base.log() * exponent).exp() if base[0] > 0 else None


def _applied(node: Term, args: list[arb_series]) -> arb_series | None:
    """None unless the operator is analytic at every value of its arguments."""
    match node.op:
        case "add":
            return sum(args[1:], args[0])
        case "mul":
            return prod(args[1:], start=args[0])
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1] if args[1][0] != 0 else None
        case "pow":
            return _power(args[0], args[1], node.args[1])
        case "log":
            return args[0].log() if args[0][0] > 0 else None
        case "abs":
            return args[0] if args[0][0] > 0 else -args[0] if args[0][0] < 0 else None
    record = FUNCTIONS.get(node.op)
    return record.taylor(*args) if record and record.taylor else None


def _expand(term: Term, x: Term, found: dict[Term, arb_series], constants: Enclosures) -> None:
    """Add, for each part that is analytic all over the ball, balls that hold its Taylor coefficients anywhere there."""
    for node in subterms(term):
        record = FUNCTIONS.get(node.op)
        if x not in node.free:
            series = arb_series([constants(node).ball])
        elif node in found or not record or not all(arg in found for arg in node.args):
            continue
        elif record.formula and not record.taylor:
            _expand(formula := record.formula(*node.args), x, found, constants)
            series = found.get(formula)
        else:
            series = _applied(node, [found[arg] for arg in node.args])
        if series is not None and series.prec >= ctx.cap and all(part.is_finite() for part in series.coeffs()):
            found[node] = series


def taylor_bounds(term: Term, x: Term, span: Interval, order: int, bits: int) -> Box:
    """Bounds over a bounded span on the largest analytic parts of the term, by Taylor's theorem."""
    with ctx.workprec(bits), _series_length(order + 1):
        constants, centre = Enclosures({}, bits), span.ball.mid()
        at_centre, all_over = {x: arb_series([centre, 1])}, {x: arb_series([span.ball, 1])}
        for found in (at_centre, all_over):
            _expand(term, x, found, constants)
        offset = Interval(span.lo, span.hi).minus(Interval.of(centre))
        powers = [offset.power(k) for k in range(1, order + 1)]
        parts = [term, *(arg for node in subterms(term) if node not in all_over for arg in node.args)]
        bounds = {}
        for part in (part for part in parts if x in part.free and part in at_centre and part in all_over):
            constant, *others = (*(at_centre[part][k] for k in range(order)), all_over[part][order])
            bounds[part] = Interval.of(constant)
            for coefficient, power in zip(others, powers, strict=True):
                bounds[part] = bounds[part].plus(Interval.of(coefficient).times(power))
        return bounds
