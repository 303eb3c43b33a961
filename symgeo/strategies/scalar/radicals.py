"""Sums of roots: each root gives way to a rational bound that touches it wherever the inequality is tight."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import NamedTuple

from flint import arb, ctx, fmpq_mat, fmpq_poly

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import difference, linear
from symgeo.kernel.polynomials.lines import exact
from symgeo.kernel.rules import algebra
from symgeo.strategies.points.numeric import Point, simplest_between, value
from symgeo.strategies.points.sampling import looks_false, seen_signs
from symgeo.strategies.polynomials import by_polynomials
from symgeo.strategies.scalar.facts import related_facts
from symgeo.strategies.scalar.hoelder import weighted_losses
from symgeo.strategies.scalar.ratios import by_ratios
from symgeo.strategies.scalar.shapes import is_algebraic, is_root
from symgeo.strategies.scalar.steps import applying
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import in_two_parts, remainder
from symgeo.terms import RELATIONS, Term, add, mul, subterms, variables

_BITS = 512
_NEARLY_ZERO = 1e-40
_MOST_NODES = 4


class _Root(NamedTuple):
    """A summand is `side * size`, in units of a chosen summand. `size**order` has no root."""

    side: int
    size: Term
    order: int


def _order(term: Term) -> int:
    return lcm(*(node.args[1].data.denominator for node in subterms(term) if is_root(node)))


def _summands(expression: Term) -> list[Term]:
    """Each summand with a root in the variables, and then the sum of the others."""
    parts = [weight * part for part, weight in linear(expression).items()]
    roots = [part for part in parts if any(is_root(node) and node.free for node in subterms(part))]
    others = [part for part in parts if part not in roots]
    return [*roots, add(*others)] if others else roots


def _on_boundary(gap: Term, direction: Point) -> Point | None:
    """The multiple of the direction at which the gap changes sign."""

    def at(exponent: arb) -> Point:
        return {x: size * exponent.exp() for x, size in direction.items()}

    lo, hi = arb(-200), arb(200)
    rises = value(gap, at(hi)) > 0
    if not (value(gap, at(lo)) < 0 if rises else value(gap, at(lo)) > 0):
        return None
    for _ in range(90):
        middle = (lo + hi).mid() / 2
        lo, hi = (lo, middle) if (value(gap, at(middle)) > 0) == rises else (middle, hi)
    return at(hi)


def _likely_points(context: Context, names: list[Term]) -> Iterator[Point]:
    """Where symmetric inequalities are tight: some variables are equal, and the others vanish."""
    facts = sorted((fact for fact in context.facts if fact.op in RELATIONS), key=lambda fact: fact.op != "==")
    gaps = [difference(fact)[0] for fact in facts if len(fact.free) > 1]
    for pattern in product((1, _NEARLY_ZERO), repeat=len(names)):
        direction = {x: arb(size) for x, size in zip(names, pattern, strict=True)}
        if 1 in pattern:
            yield next(filter(None, (_on_boundary(gap, direction) for gap in gaps[:1])), direction)


def _near(number: arb) -> Fraction:
    middle = fraction(number.mid())
    simple = simplest_between(middle * (1 - Fraction(1, 10**12)), middle * (1 + Fraction(1, 10**12)))
    return (
        simple
        if simple.denominator < 1000
        else simplest_between(middle * Fraction(99, 100), middle * Fraction(101, 100))
    )


def _nodes(context: Context, gap: Term, roots: list[_Root]) -> list[list[Fraction]]:
    """For each root, its values where the gap is least."""
    with ctx.workprec(_BITS):
        points = [(abs(value(gap, point)), point) for point in _likely_points(context, variables(gap, *context.facts))]
        points = sorted(((float(size), point) for size, point in points if size.is_finite()), key=lambda pair: pair[0])
        tight = [point for size, point in points if size < 1e-9] or [point for _, point in points[:1]]
        values = [[value(root.size, point) for point in tight] for root in roots]
        return [sorted({_near(x) for x in own if 1e-6 < x < 1e6}) or [Fraction(1)] for own in values]


def _loss(root: _Root, nodes: list[Fraction]) -> Term:
    """A term that is evidently not negative, vanishes at the nodes, and differs from the summand by a rational term.

    It is (N(s**k) - s D(s**k))/D(s**k), up to sign. With one monomial more than it has roots, Descartes' rule makes
    the numerator's other factor, and D, polynomials whose coefficients have one sign.
    """
    exponents = [power for step in range(len(nodes) + 1) for power in (step * root.order, step * root.order + 1)]
    exponents = exponents[1:] if root.side > 0 else exponents[:-1]
    touching = prod((fmpq_poly([-exact(node), 1]) ** 2 for node in nodes), start=fmpq_poly([1]))
    remainders = [fmpq_poly([0] * power + [1]) % touching for power in exponents]
    system = fmpq_mat([[rest[place] for rest in remainders[:-1]] for place in range(touching.degree())])
    weights = [*system.solve(fmpq_mat([[-remainders[-1][place]] for place in range(touching.degree())])).entries(), 1]
    by_power = dict(zip(exponents, weights, strict=True))
    above = fmpq_poly([by_power.get(power, 0) for power in range(exponents[-1] + 1)])
    s = root.size
    cofactor = add(*(rational(weight) * s**power for power, weight in enumerate((above / touching).coeffs()) if weight))
    below = add(*(abs(rational(above[power])) * s ** (power - 1) for power in exponents if power % root.order == 1))
    return mul(*((s - node) ** 2 for node in nodes), cofactor) / below


def _choices(nodes: list[list[Fraction]]) -> Iterator[list[list[Fraction]]]:
    """Ever closer bounds: the nodes are repeated, or joined by others that spread out from them."""
    for extra in range(_MOST_NODES):
        for spread in (1, 3) if extra else (1,):
            more = [[own[0] / spread, own[-1] * spread, own[0] / spread**2][:extra] for own in nodes]
            chosen = [own + added for own, added in zip(nodes, more, strict=True)]
            if max(map(len, chosen)) <= _MOST_NODES:
                yield chosen


def _losses(context: Context, gap: Term, roots: list[_Root], is_alone: bool) -> Iterator[Term]:
    """`is_alone` says that the roots and the unit are all the summands."""
    if is_alone and len({(root.side, root.order) for root in roots}) == 1:
        yield from weighted_losses(context, [root.size for root in roots], roots[0].order, roots[0].side)
    for nodes in _choices(_nodes(context, gap, roots)):
        yield add(*map(_loss, roots, nodes))


def by_rational_bounds(search: Search, goal: Goal, depth: int) -> Proof:
    context, (expression, relation) = goal.context, difference(goal.proposition)
    summands = _summands(expression)
    # With three roots in three variables the cheaper tactics seldom succeed, and are slow to fail.
    is_due = depth or (len(summands) > 3 and len(expression.free) > 2)
    if not is_due or relation[0] != ">" or not 3 <= len(summands) <= 7 or not is_algebraic(expression):
        return None
    seen = [seen_signs(context, part) - {0} for part in summands]
    if any(len(signs) != 1 for signs in seen) or not 2 <= len(variables(expression, *context.facts)) <= 4:
        return None
    sides = [min(signs) for signs in seen]
    # The unit is a summand that stands alone on its side, if there is one.
    place = min(reversed(range(len(sides))), key=lambda index: sides.count(sides[index]))
    unit = sides[place] * summands[place]
    sizes = [(side, side * part / unit) for side, part in zip(sides, summands, strict=True)]
    roots = [_Root(side, size, _order(size)) for index, (side, size) in enumerate(sizes) if index != place]
    roots = [root for root in roots if root.order > 1]

    def algebraically(rest: Goal) -> Proof:
        # The roots cancel. Their radicands are left whole, since the signs of the factors need not be evident.
        return by_polynomials(search, rest, related_facts(rest.context, rest.proposition), 1, readings=(False,))

    def settled(rest: Goal) -> Proof:
        return algebraically(rest) or by_ratios(search, rest, algebraically)

    def bounded(scaled: Goal, loss: Term) -> Proof:
        if looks_false(remainder(scaled, loss, False)):
            return None
        return in_two_parts(search, scaled, loss, 0, is_strict=False, shown=0, rest=settled)

    def in_units(scaled: Goal) -> Proof:
        losses = _losses(context, expression / unit, roots, is_alone=len(roots) == len(sizes) - 1)
        return first(bounded(scaled, loss) for loss in losses)

    return applying(search, algebra.scale, goal, 1 / unit, then=in_units)
