"""Rules for whether an integral exists. None finds an integral undefined because of isolated points alone."""

from collections.abc import Iterator

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, rule, undefined, valid
from symgeo.kernel.instances import is_finite_number
from symgeo.kernel.regularity import continuity
from symgeo.kernel.rules.integrals import Integral
from symgeo.terms import Term, call, conjunction, is_infinite

_OPEN, _CLOSED = (False, False), (True, True)


def distance(integral: Integral, side: int) -> Term:
    """How far the variable is from a finite end, or from 0 towards an infinite one."""
    end = integral.segment().end(side)
    return side * integral.x if is_infinite(end) else side * (end - integral.x)


@rule("continuity of the integrand")
def continuous_integrand(goal: Goal, powers: tuple[Term | None, Term | None]) -> Iterator[Goal]:
    """At each end the integrand is continuous (None), or has a limit once multiplied by a power of the distance."""
    integral = Integral.asked_by(goal, ("defined",))
    segment = integral.segment((powers[0] is None, powers[1] is None))
    yield from integral.ordered()
    yield from (Goal(segment.over(goal.context), condition) for condition in continuity(integral.body, integral.x))
    for side, power in zip((-1, 1), powers, strict=True):
        if power is None:
            require(segment.closed(side), "an infinite end needs a power")
            continue
        require(integral.x not in power.free, "the power is not constant")
        yield goal.then(valid(call(">" if is_infinite(segment.end(side)) else "<", power, 1)))
        yield goal.then(defined(integral.at_end(integral.body * distance(integral, side) ** power, side, _OPEN)))


@rule("the comparison test")
def dominated(goal: Goal, majorant: Term) -> Iterator[Goal]:
    integral = Integral.asked_by(goal, ("defined",))
    yield from integral.ordered()
    yield from (Goal(integral.inside, condition) for condition in continuity(integral.body, integral.x))
    yield Goal(integral.inside, call("<=", call("abs", integral.body), majorant))
    yield goal.then(defined(integral.over(majorant)))


@rule()
def part_of_range(goal: Goal, lo: Term, hi: Term) -> Iterator[Goal]:
    """The integral over some part of the range is undefined."""
    integral = Integral.asked_by(goal, ("undefined",))
    yield from integral.ordered()
    for end, own in ((lo, integral.lo), (hi, integral.hi)):
        if end is not own:
            require(is_finite_number(end), "not a point of the range")
            within = [call("<=", *pair) for pair in ((integral.lo, end), (end, integral.hi))]
            yield goal.then(defined(end))
            yield goal.then(valid(conjunction(part for part in within if not any(map(is_infinite, part.args)))))
    yield goal.then(undefined(integral.over(integral.body, lo, hi)))


@rule("an integrand that is undefined on an interval")
def undefined_integrand(goal: Goal) -> Iterator[Goal]:
    integral = Integral.asked_by(goal, ("undefined",))
    yield from integral.ordered("<")
    yield Goal(integral.inside, undefined(integral.body))


@rule("the limit comparison test")
def divergent_end(goal: Goal, side: int, logarithms: int) -> Iterator[Goal]:
    """Near an end the integrand keeps one sign, and is at least a multiple of 1/d, 1/(d log d), ... for the distance d.

    The arctangent lets one limit stand for both a finite value and an infinite one.
    """
    integral = Integral.asked_by(goal, ("undefined",))
    require(side in (-1, 1) and logarithms in range(3), "no such test")
    factor = weight = distance(integral, side)
    for _ in range(logarithms):
        factor = call(
            "log", factor if is_infinite(integral.segment().end(side)) or factor is not weight else 1 / factor
        )
        weight *= factor
    yield from integral.ordered("<")
    yield goal.then(valid(call("!=", integral.at_end(call("atan", weight * integral.body), side, _OPEN), 0)))


@rule("a pole inside the range")
def inner_pole(goal: Goal, divisor: Term, order: int, rest: Term) -> Iterator[Goal]:
    """The integrand is rest/divisor**order, where the divisor has a simple zero, at a point that need not be named."""
    integral = Integral.asked_by(goal, ("undefined",))
    require(type(order) is int and order >= 1, "not the order of a pole")
    require(not is_infinite(integral.lo) and not is_infinite(integral.hi), "an end is infinite")
    closed = integral.segment(_CLOSED).over(goal.context)
    yield goal.then(valid(call("<", integral.at_end(divisor, -1, _CLOSED) * integral.at_end(divisor, 1, _CLOSED), 0)))
    yield from (*integral.regular(divisor, _CLOSED), *(Goal(closed, need) for need in continuity(rest, integral.x)))
    yield from (Goal(integral.inside, call("!=", part, 0)) for part in (rest, derivative(divisor, integral.x)))
    yield Goal(integral.inside, call("==", integral.body * divisor**order, rest))


@rule("an antiderivative with no finite limit")
def divergent_antiderivative(goal: Goal, primitive: Term, rest: Term, side: int) -> Iterator[Goal]:
    """The integrand is the derivative of `primitive`, plus something whose integral converges."""
    integral = Integral.asked_by(goal, ("undefined",))
    require(side in (-1, 1), "no such end")
    yield goal.then(undefined(integral.at_end(primitive, side, _OPEN)))
    yield from integral.regular(primitive, _OPEN)
    yield Goal(integral.inside, call("==", integral.body, derivative(primitive, integral.x) + rest))
    yield goal.then(defined(integral.over(rest)))
