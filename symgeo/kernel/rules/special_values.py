"""Rules that rest on what is known of particular functions and numbers."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm, prod

from symgeo.kernel.enclosure import enclose
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.functions.record import Bound
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.intervals import ball
from symgeo.kernel.linear import difference, linear
from symgeo.kernel.rules.logic import pointwise
from symgeo.terms import PI, Term, call, subterms

_MOST_BITS = 60_000


def known_bounds(term: Term) -> list[Bound]:
    record = FUNCTIONS.get(term.op)
    return list(record.bounds(*term.args)) if record and record.bounds else []


@rule("a known bound")
def known_bound(goal: Goal, term: Term, index: int) -> Iterator[Obligation]:
    pointwise(goal)
    require(index in range(len(known_bounds(term))), "no such bound")
    bound = known_bounds(term)[index]
    yield from [Cites(bound.source)] * bool(bound.source)
    yield from (goal.then(defined(term)), goal.then(valid(bound.provided)))
    yield goal.then(goal.proposition, call(bound.relation, term, bound.value))


def _half_turns(angle: Term) -> Fraction:
    form = linear(angle)
    require(form.keys() <= {PI}, "an angle is not a rational multiple of pi")
    return form.get(PI, Fraction(0))


def _is_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num"


def _heights(term: Term, known: dict[Term, tuple[int, int]]) -> tuple[int, int]:
    """The term is a quotient of two algebraic integers, whose conjugates are at most 2 to these powers."""
    if term not in known:
        known[term] = _own_heights(term, known)
    return known[term]


def _own_heights(term: Term, known: dict[Term, tuple[int, int]]) -> tuple[int, int]:
    op, args = term.op, term.args
    if op == "num":
        return term.data.numerator.bit_length(), (term.data.denominator - 1).bit_length()
    if op in ("sin", "cos"):
        return 1, 1  # Twice the value is a sum of two roots of unity.
    if _is_power(term):
        (above, below), (count, root) = _heights(args[0], known), args[1].data.as_integer_ratio()
        # A root of u/l is a root of u * l**(root - 1), over l.
        above = -(-(above + (root - 1) * below) // root)
        return (above * count, below * count) if count >= 0 else (below * -count, above * -count)
    if op not in ("add", "mul", "div", "neg", "abs"):
        raise Rejected("not an algebraic number")
    aboves, belows = zip(*(_heights(arg, known) for arg in args), strict=True)
    if op == "div":
        return aboves[0] + belows[1], belows[0] + aboves[1]
    if op == "add":
        largest = max(above - below for above, below in zip(aboves, belows, strict=True))
        return largest + sum(belows) + (len(args) - 1).bit_length(), sum(belows)
    return sum(aboves), sum(belows)


def separation_bits(term: Term) -> int:
    """Unless it is 0, the number is at least 2 to minus this power in size: the norm of its numerator is at least 1."""
    above, below = _heights(term, {})
    nodes = list(subterms(term))
    roots = {(node.args[0], node.args[1].data.denominator) for node in nodes if _is_power(node)}
    turns = [_half_turns(node.args[0]).denominator for node in nodes if node.op in ("sin", "cos")]
    # The sines and cosines of multiples of pi/n lie in a real field of degree at most n.
    degree = prod(root for _, root in roots) * (lcm(2, *turns) if turns else 1)
    return (degree - 1) * above + below


@rule("a bound on how near an algebraic number can be to zero")
def algebraic_zero(goal: Goal) -> tuple[()]:
    """For numbers made of rationals, roots, and sines and cosines of rational multiples of pi."""
    expression, relation = difference(goal.proposition)
    require(relation == "==", "not an equation")
    bits = separation_bits(expression)
    require(bits < _MOST_BITS, "the degree or the height is too large")
    span = enclose(expression, bits=2 * bits + 128).magnitude()
    require(span.hi < ball(Fraction(1, 2 ** (bits + 1))), "the number may not be zero")
    return ()
