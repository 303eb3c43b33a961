"""A polynomial written in other coordinates, the walls of a cone, where its coefficients may show its sign."""

from collections.abc import Sequence
from functools import reduce
from math import comb

from flint import fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.context import power_signs
from symgeo.kernel.errors import require
from symgeo.kernel.linear import SIGNS, Signs, product_signs, sum_signs
from symgeo.kernel.polynomials.lines import MOST_MONOMIALS, Line, sign, unknowns_of


def evident_signs(poly: fmpq_mpoly, lines: Sequence[Line]) -> Signs:
    """The signs of a polynomial whose unknowns stand for the lines, by those of its monomials."""
    # Only the parity of a positive power matters.
    kinds = {(sign(weight), tuple(n and 2 - n % 2 for n in map(int, powers))) for powers, weight in poly.terms()}
    total = SIGNS["=="]
    for side, powers in kinds:
        factors = (power_signs(line.signs, power) for line, power in zip(lines, powers, strict=True) if power)
        total = sum_signs(total, reduce(product_signs, factors, frozenset([side])))
    return total


def wall_matrix(walls: Sequence[Line], used: Sequence[int]) -> fmpq_mat:
    """For each linear wall, its coefficients of these unknowns and its constant."""
    count = walls[0].poly.context().nvars()
    monomials = [tuple(int(place == unknown) for place in range(count)) for unknown in [*used, -1]]
    return fmpq_mat([[wall.poly[monomial] for monomial in monomials] for wall in walls])


def in_walls(poly: fmpq_mpoly, walls: Sequence[Line], degree: int) -> fmpq_mpoly:
    """The homogeneous polynomial of this degree that equals `poly` when the walls are put in for its unknowns."""
    used = sorted({unknown for wall in walls for unknown in unknowns_of(wall.poly)})
    require(all(wall.poly.total_degree() <= 1 for wall in walls), "a wall is not linear")
    require(len(walls) == len(used) + 1 and unknowns_of(poly) <= set(used), "the walls do not fit the unknowns")
    require(max(poly.total_degree(), 0) <= degree, "the degree is too low")
    require(comb(degree + len(used), degree) <= MOST_MONOMIALS, "a polynomial is too large")
    matrix, ring = wall_matrix(walls, used), fmpq_mpoly_ctx.get(("w", len(walls)), "lex")
    require(matrix.det() != 0, "the walls are not independent")
    images = [sum(c * wall for c, wall in zip(row, ring.gens(), strict=True)) for row in matrix.inv().tolist()]
    terms = {(*(powers[i] for i in used), degree - sum(powers)): weight for powers, weight in poly.terms()}
    return ring.from_dict(terms).compose(*images)


def by_walls(line: Line, walls: Sequence[Line], degree: int) -> Line:
    return Line(line.poly, line.signs & evident_signs(in_walls(line.poly, walls, degree), walls))
