"""Shows that strict inequalities have no solution, by testing one rational point in each cell that they cut out.

The solutions form an open set, so if there is one, there is one off the zeros of any polynomials. Where the leading
coefficients, discriminants and resultants in one unknown do not vanish, the real roots in that unknown move
continuously and never meet. So root isolation, one unknown at a time, reaches every open region of constant signs.

Further unknowns, such as square roots, may each be fixed by an equation whose derivative in that unknown is not zero.
The solutions then still lie over an open set, by the implicit function theorem, and resultants give its boundary.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb, prod
from typing import TypeAlias

from flint import acb_poly, arb, ctx, fmpq, fmpq_mpoly, fmpq_poly

from symgeo.kernel.errors import require
from symgeo.kernel.linear import SIGNS
from symgeo.kernel.polynomials.lines import Line, coefficients, is_homogeneous, sign, unknowns_of
from symgeo.kernel.polynomials.roots import between_roots

Equation: TypeAlias = tuple[Line, int]
Point: TypeAlias = dict[int, fmpq]
MOST_WORK = 10**10  # A few seconds.
_PRECISIONS = (128, 1024, 8192)
_WORK_OF_A_STEP = 100_000


def _factors(polys: Iterable[fmpq_mpoly]) -> list[fmpq_mpoly]:
    found = {}
    for poly in polys:
        require(not poly.is_zero(), "a polynomial vanishes on a whole branch")
        found.update({str(factor): factor for factor, _ in poly.factor()[1]})
    return list(found.values())


def _at(poly: fmpq_mpoly, values: dict[int, arb]) -> arb:
    total = arb(0)
    for powers, weight in poly.terms():
        # Repeated multiplication, since Arb has no power of a ball around 0.
        total += prod(
            (values[unknown] for unknown, power in enumerate(powers) for _ in range(power)), start=arb(weight)
        )
    return total


def _allowed_signs(line: Line, values: dict[int, arb]) -> tuple[bool, bool]:
    """Whether the line certainly holds at the balls, and whether it certainly fails."""
    value = _at(line.poly, values)
    possible = {1} if value > 0 else {-1} if value < 0 else {0} if value.is_zero() else {-1, 0, 1}
    return possible <= line.signs, possible.isdisjoint(line.signs)


def _is_excluded(lines: list[Line], equations: list[Equation], values: dict[int, arb]) -> bool:
    """Whether some line fails at each real solution of the equations. False if the balls are too wide to tell."""
    verdicts = [_allowed_signs(line, values) for line in lines if unknowns_of(line.poly) <= values.keys()]
    if any(fails for _, fails in verdicts):
        return True
    if not equations:
        require(not all(holds for holds, _ in verdicts), "the system has a solution")
        return False
    (equation, unknown), *later = equations
    parts = [_at(part, values) for part in coefficients(equation.poly, unknown)]
    if not (parts and parts[-1] != 0):
        return False
    try:
        roots = acb_poly(parts).roots(tol=arb(2) ** (-ctx.prec // 3), maxprec=4 * ctx.prec)
    except ValueError:
        return False
    return all(root.imag != 0 or _is_excluded(lines, later, {**values, unknown: root.real}) for root in roots)


class _Cells:
    def __init__(self, lines: Sequence[Line], work: int) -> None:
        self._lines, self.work = [(line, unknowns_of(line.poly)) for line in lines], work

    def _spend(self, work: int) -> None:
        self.work -= work
        require(self.work >= 0, "too large for root isolation")

    def _afford(self, first: fmpq_mpoly, second: fmpq_mpoly, unknown: int) -> None:
        """Charge for a resultant before it is computed, by a bound on its number of monomials."""
        m, n = int(first.degrees()[unknown]), int(second.degrees()[unknown])
        degree = int(first.total_degree() * n + second.total_degree() * m) - m * n
        sizes = [max(0, int(a * n + b * m)) + 1 for a, b in zip(first.degrees(), second.degrees(), strict=True)]
        # In a homogeneous resultant, the powers of all unknowns but one fix the monomial.
        fixed = 2 if is_homogeneous(first) and is_homogeneous(second) else 1
        others = len(unknowns_of(first) | unknowns_of(second)) - fixed
        size = min(comb(degree + max(others, 0), degree), prod(sizes) // sizes[unknown])
        self._spend(_WORK_OF_A_STEP + size * size * m * n * min(m, n))

    def norms(self, polys: list[fmpq_mpoly], equation: fmpq_mpoly, unknown: int) -> list[fmpq_mpoly]:
        """Polynomials without the unknown, one of which vanishes wherever the equation and one of `polys` do."""
        found = []
        for poly in polys:
            if unknown in unknowns_of(poly):
                self._afford(poly, equation, unknown)
                poly = poly.resultant(equation, unknown)
            found.append(poly)
        return _factors([*found, coefficients(equation, unknown)[-1]])

    def _projection(self, polys: list[fmpq_mpoly], unknown: int) -> list[fmpq_mpoly]:
        moving = [poly for poly in polys if unknown in unknowns_of(poly)]
        self._spend(_WORK_OF_A_STEP * len(moving) ** 2 // 4)
        curved = [poly for poly in moving if poly.degrees()[unknown] > 1]
        pairs = [*((poly, poly.derivative(unknown)) for poly in curved), *combinations(moving, 2)]
        # Where no other unknown occurs, a resultant is a constant.
        pairs = [pair for pair in pairs if any(unknowns_of(poly) != {unknown} for poly in pair)]
        for first, second in pairs:
            self._afford(first, second, unknown)
        resultants = [first.resultant(second, unknown) for first, second in pairs]
        return _factors([*(coefficients(poly, unknown)[-1] for poly in polys), *resultants])

    def _extended(self, point: Point, unknown: int, values: Iterable[fmpq]) -> Iterator[Point]:
        """The point with each value, but for those at which a line already fails."""
        due = [line for line, used in self._lines if unknown in used and used <= {*point, unknown}]
        for value in values:
            self._spend(_WORK_OF_A_STEP * (1 + len(due)))
            longer = {**point, unknown: value}
            if all(sign(line.poly.subs(longer).leading_coefficient()) in line.signs for line in due):
                yield longer

    def points(self, polys: list[fmpq_mpoly], free: Sequence[int], start: Point) -> Iterator[Point]:
        """A point in each open cell of the irreducible polynomials, whose unknowns are among `free`."""
        if not free:
            yield start
        elif len(free) > 1 and not start and all(map(is_homogeneous, polys)):
            # Every cell is a cone, so it has a point whose first coordinate is 1 or -1.
            for point in self._extended(start, free[0], (fmpq(1), fmpq(-1))):
                yield from self.points(_factors(poly.subs(point) for poly in polys), free[1:], point)
        else:
            *earlier, unknown = free
            moving = [poly for poly in polys if unknown in unknowns_of(poly)]
            for point in self.points(self._projection(polys, unknown) if earlier else [], earlier, start):
                product = prod((_in_one(poly.subs(point), unknown) for poly in moving), start=fmpq_poly([1]))
                self._spend(_WORK_OF_A_STEP * len(moving) + 30 * product.degree() ** 3)
                yield from self._extended(point, unknown, between_roots(product))


def _in_one(poly: fmpq_mpoly, unknown: int) -> fmpq_poly:
    return fmpq_poly([part.leading_coefficient() for part in coefficients(poly, unknown)])


def _check_shape(lines: Sequence[Line], equations: Sequence[Equation], free: Sequence[int]) -> None:
    require(all(0 not in line.signs for line in lines), "an inequality is not strict")
    order = [*free, *(unknown for _, unknown in equations)]
    require(all(type(unknown) is int and unknown >= 0 for unknown in order), "not an unknown")
    require(len(set(order)) == len(order), "an unknown is listed twice")
    require(all(unknowns_of(line.poly) <= set(order) for line in lines), "an unknown is not listed")
    for place, (equation, unknown) in enumerate(equations, len(free) + 1):
        used, slope = unknowns_of(equation.poly), equation.poly.derivative(unknown)
        require(equation.signs == SIGNS["=="], "not an equation")
        require(unknown in used and used <= set(order[:place]), "the equations are not triangular")
        require(len(used) == 1 or any(line.poly == slope for line in lines), "a derivative may vanish")


def check_cells(
    lines: Sequence[Line], equations: Sequence[Equation], free: Sequence[int], work: int = MOST_WORK
) -> int:
    """Raises `Rejected` unless no point satisfies the strict lines and the equations. Returns the work that is left.

    Each equation fixes its own unknown from those in `free` and those of the equations before it.
    """
    _check_shape(lines, equations, free)
    cells = _Cells(lines, work)
    boundary = _factors(line.poly for line in lines) if free else []
    for equation, unknown in reversed(equations) if free else ():
        boundary = cells.norms(boundary, equation.poly, unknown)
    for point in cells.points(boundary, free, {}):
        there = [Line(line.poly.subs(point), line.signs) for line in lines]
        fixing = [(Line(equation.poly.subs(point), equation.signs), unknown) for equation, unknown in equations]
        require(any(_excluded_at(bits, there, fixing) for bits in _PRECISIONS), "a cell could not be excluded")
    return cells.work


def _excluded_at(bits: int, lines: list[Line], equations: list[Equation]) -> bool:
    with ctx.workprec(bits):
        return _is_excluded(lines, equations, {})
