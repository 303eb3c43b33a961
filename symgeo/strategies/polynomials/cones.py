"""Subdivision: in a small enough cone, a polynomial is a sum of products of the cone's walls, all of one sign.

The walls of the first cone are linear constraints. Splitting on the order of two walls gives two smaller cones, so a
point of equality with small rational coordinates soon becomes a corner, where it does no harm.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from math import comb, dist, log2
from typing import NamedTuple

from flint import fmpq_mpoly

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.linear import SIGNS
from symgeo.kernel.polynomials.lines import exact, is_homogeneous, unknowns_of
from symgeo.kernel.polynomials.walls import evident_signs, in_walls, wall_matrix
from symgeo.strategies.polynomials.derivations import (
    Absurd,
    Ending,
    Monomial,
    Row,
    by_cases,
    scaled,
    summed,
)
from symgeo.strategies.polynomials.means import Binomial, binomial_squares
from symgeo.strategies.polynomials.systems import System, in_rows, inequalities

_MOST_UNKNOWNS = 6
_MOST_FRAMES = 150
_DEEPEST = 40


class Form(NamedTuple):
    """A row that is not negative, as a homogeneous polynomial in the walls."""

    row: Row
    poly: fmpq_mpoly


def _may_fail(poly: fmpq_mpoly) -> bool:
    """A linear constraint that holds weakly may still be needed on a face."""
    return poly.total_degree() <= 1 or min(poly.coeffs()) < 0


class Cone(NamedTuple):
    """At each corner, all walls but one vanish. Corners are in the coordinates of the first cone."""

    walls: list[Row]
    corners: list[list[float]]
    forms: list[Form]

    def with_wall(self, place: int, wall: Row) -> "Cone":
        return self._replace(walls=[wall if index == place else old for index, old in enumerate(self.walls)])

    def part(self, larger: int, smaller: int, weight: Fraction, difference: Row) -> "Cone":
        """Where `difference`, the larger wall less `weight` times the smaller, is not negative."""
        images = list(self.forms[0].poly.context().gens())
        images[larger] += images[smaller] * exact(weight)
        corners = list(self.corners)
        corners[smaller] = [a + float(weight) * b for a, b in zip(corners[smaller], corners[larger], strict=True)]
        forms = [Form(row, poly.compose(*images)) for row, poly in self.forms if _may_fail(poly)]
        return Cone(self.with_wall(larger, difference).walls, corners, forms)

    def length(self, edge: tuple[int, int]) -> float:
        return round(dist(*([value / sum(self.corners[end]) for value in self.corners[end]] for end in edge)), 9)


def _frames(linear: list[Row], used: list[int]) -> Iterator[tuple[int, tuple[Row, ...]]]:
    """Independent walls, with the number of linear constraints that they imply."""
    everything = wall_matrix(linear, used)
    for walls in islice(combinations(linear, len(used) + 1), _MOST_FRAMES):
        if (matrix := wall_matrix(walls, used)).det():
            yield len([weights for weights in (everything * matrix.inv()).tolist() if min(weights) >= 0]), walls


def _first_cone(system: System) -> Cone | None:
    one = Row(system.ring.constant(1), SIGNS[">"], lambda: ("sum", [(Fraction(1), [])]))
    rows = [one, *inequalities(system)]
    frames = _frames([row for row in rows if row.poly.total_degree() <= 1], system.used)
    _, walls = max(frames, key=lambda frame: frame[0], default=(0, ()))
    if not walls:
        return None
    forms = [Form(row, in_walls(row.poly, walls, max(1, int(row.poly.total_degree())))) for row in rows]
    return Cone(list(walls), [[float(i == j) for j in range(len(walls))] for i in range(len(walls))], forms)


def _contradiction(form: Form, squares: list[Binomial], rest: fmpq_mpoly, walls: list[Row]) -> Absurd | None:
    """`rest` is the form plus the squares, and has no positive coefficient."""
    if not form.row.signs.isdisjoint(evident_signs(rest, walls)):
        return None
    terms: list[Monomial] = [(Fraction(1), [(form.row, 1)])]
    for factor, base in squares:
        ((weight, powers),) = in_rows(factor, walls)
        terms.append((weight, [*powers, (summed(*in_rows(base, walls)), 2)]))
    total = summed(*terms) if squares else form.row
    return Absurd(Row(total.poly, frozenset(), lambda: ("walls", total, walls, int(form.poly.total_degree()))))


class _Subdivision:
    def __init__(self, most: int) -> None:
        self._left = most

    def refute(self, cone: Cone, depth: int) -> Ending | None:
        self._left -= 50 + sum(len(form.poly) for form in cone.forms)
        if self._left < 0 or depth > _DEEPEST:
            return None
        vanishing = {place: 0 for place, wall in enumerate(cone.walls) if wall.signs == SIGNS["=="]}
        on_face = [form.poly.subs(vanishing) if vanishing else form.poly for form in cone.forms]
        mixed = [poly for poly in on_face if min([0, *poly.coeffs()]) < 0]
        if _has_good_corner(mixed):
            return None
        doubtful = None
        for form, poly in zip(cone.forms, on_face, strict=True):
            if (squares := binomial_squares(-poly)) is None:
                continue
            rest = form.poly + sum(factor * base**2 for factor, base in squares)
            if absurd := _contradiction(form, squares, rest, cone.walls):
                return absurd
            doubtful = doubtful or rest.subs(vanishing)
        return self._by_wall(cone, doubtful, depth) if doubtful else self._by_edge(cone, mixed, depth)

    def _by_wall(self, cone: Cone, negative: fmpq_mpoly, depth: int) -> Ending | None:
        """A weak constraint fails unless walls vanish, so treat one such wall apart."""
        weak = [[i for i, n in enumerate(powers) if n and 0 in cone.walls[i].signs] for powers in negative.monoms()]
        place = min(weak, key=len)[0]
        cases = (SIGNS[">"], SIGNS["=="])
        return by_cases(cone.walls[place], cases, lambda case: self.refute(cone.with_wall(place, case), depth + 1))

    def _by_edge(self, cone: Cone, mixed: list[fmpq_mpoly], depth: int) -> Ending | None:
        if not mixed:
            return None
        if cutting := next((poly for poly in mixed if poly.total_degree() == 1), None):
            weights = {powers.index(1): rational(weight) for powers, weight in cutting.terms()}
            i, j = max(weights, key=weights.__getitem__), min(weights, key=weights.__getitem__)
            weight = -weights[j] / weights[i]
        else:
            wrong = {tuple(map(bool, powers)) for poly in mixed for powers, weight in poly.terms() if weight > 0}
            edges = {edge for used in wrong for edge in combinations([i for i, n in enumerate(used) if n], 2)}
            i, j = max(sorted(edges or _edges(mixed)), key=cone.length)
            # Adding a small corner to a large one would hardly move it.
            weight = Fraction(2) ** int(log2(sum(cone.corners[j]) / sum(cone.corners[i])) / 1.1)
        difference = summed((Fraction(1), [(cone.walls[i], 1)]), (-weight, [(cone.walls[j], 1)]))

        def within(case: Row) -> Ending | None:
            if -1 not in case.signs:
                return self.refute(cone.part(i, j, weight, case), depth + 1)
            return self.refute(cone.part(j, i, 1 / weight, scaled(case, -1 / weight)), depth + 1)

        return by_cases(difference, (SIGNS[">="], SIGNS["<"]), within)


def _edges(polys: list[fmpq_mpoly]) -> set[tuple[int, int]]:
    return set(combinations(sorted({wall for poly in polys for wall in unknowns_of(poly)}), 2))


def _has_good_corner(polys: list[fmpq_mpoly]) -> bool:
    """Whether all the constraints hold strictly at a corner, and so near it."""
    if not polys:
        return False
    count = polys[0].context().nvars()
    corners = ([int(place == corner) for place in range(count)] for corner in range(count))
    return any(all(poly(*corner) > 0 for poly in polys) for corner in corners)


def by_subdivision(system: System, most: int) -> Ending | None:
    """`most` bounds the number of monomials that are looked at. Equations are ignored."""
    subdivision = _Subdivision(most)

    def refute(system: System) -> Ending | None:
        if cone := _first_cone(system):
            return subdivision.refute(cone, 0)
        unsigned = [system.unknowns[i] for i in system.used if {-1, 1} <= system.unknowns[i].signs]
        return system.split(unsigned[0], (">=", "<"), refute) if 0 < len(unsigned) <= 4 else None

    degree = max((int(row.poly.total_degree()) for row in system.rows), default=0)
    is_graded = all(is_homogeneous(row.poly) for row in system.rows)
    count = len(system.used) - 1 if is_graded else len(system.used)
    return refute(system) if degree and count <= _MOST_UNKNOWNS and comb(degree + count, degree) * 4 <= most else None
