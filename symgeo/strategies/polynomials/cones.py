"""Subdivision: in a small enough cone, a polynomial is a sum of products of the cone's walls, all of one sign.

The walls of the first cone are linear constraints. Splitting on the order of two walls gives two smaller cones, so a
point of equality with small rational coordinates soon becomes a corner, where it does no harm.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice
from math import comb, dist, log2
from typing import NamedTuple

from flint import fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.linear import SIGNS, sum_signs
from symgeo.kernel.polynomials.cells import is_homogeneous, unknowns_of
from symgeo.kernel.polynomials.lines import exact
from symgeo.strategies.polynomials.derivations import (
    Absurd,
    Ending,
    Monomial,
    Row,
    by_cases,
    meet,
    scaled,
    sum_row,
    summed,
)
from symgeo.strategies.polynomials.means import Binomial, binomial_squares
from symgeo.strategies.polynomials.systems import System, evident_signs, in_rows, inequalities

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


def _frames(system: System, linear: list[Row]) -> Iterator[tuple[int, tuple[Row, ...], fmpq_mat]]:
    """Independent walls, with the number of linear constraints that they imply, and the unknowns and 1 in them."""
    used, size = system.used, len(system.used) + 1
    units = [system.ring.gen(unknown).monoms()[0] for unknown in used] + [(0,) * system.ring.nvars()]
    vectors = {row: [row.poly[unit] for unit in units] for row in linear}
    for walls in islice(combinations(linear, size), _MOST_FRAMES):
        matrix = fmpq_mat([vectors[wall] for wall in walls])
        if matrix.det():
            inverse = matrix.inv()
            in_walls = (fmpq_mat(list(vectors.values())) * inverse).tolist()
            yield sum(min(weights) >= 0 for weights in in_walls), walls, inverse


def _first_cone(system: System) -> Cone | None:
    one = Row(system.ring.constant(1), SIGNS[">"], lambda: ("sum", [(Fraction(1), [])]))
    rows = [one, *inequalities(system)]
    frames = _frames(system, [row for row in rows if row.poly.total_degree() <= 1])
    if (best := max(frames, key=lambda frame: frame[0], default=None)) is None:
        return None
    _, walls, inverse = best
    ring = fmpq_mpoly_ctx.get(("w", len(walls)), "lex")
    images = [sum(weight * wall for weight, wall in zip(line, ring.gens(), strict=True)) for line in inverse.tolist()]
    used, forms = system.used, []
    for row in rows:
        degree = max(1, row.poly.total_degree())
        terms = {(*(powers[i] for i in used), degree - sum(powers)): weight for powers, weight in row.poly.terms()}
        forms.append(Form(row, ring.from_dict(terms).compose(*images)))
    return Cone(list(walls), [[float(i == j) for j in range(len(walls))] for i in range(len(walls))], forms)


def _in_walls(poly: fmpq_mpoly, rest: fmpq_mpoly, squares: list[Binomial], walls: list[Row]) -> Row:
    """The polynomial as `rest`, in the walls, less the squares."""

    def monomials() -> Iterator[Monomial]:
        yield from in_rows(rest, walls)
        for factor, base in squares:
            ((weight, powers),) = in_rows(factor, walls)
            yield -weight, [*powers, (summed(*in_rows(base, walls)), 2)]

    return sum_row(poly, sum_signs(evident_signs(rest, walls), SIGNS["<=" if squares else "=="]), monomials)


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
            if (row := meet(form.row, _in_walls(form.row.poly, rest, squares, cone.walls))).is_absurd:
                return Absurd(row)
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
    count = len(system.used) - all(is_homogeneous(row.poly) for row in system.rows)
    return refute(system) if degree and count <= _MOST_UNKNOWNS and comb(degree + count, degree) * 4 <= most else None
