"""Farkas multipliers, for the constraints and their products: a linear program finds a sum of them that is zero."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_mat, fmpq_mpoly

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.linear import SIGNS
from symgeo.strategies.polynomials.derivations import Absurd, Ending, Row, summed
from symgeo.strategies.polynomials.systems import System, inequalities


class Product(NamedTuple):
    poly: fmpq_mpoly
    factors: tuple[Row, ...]

    @property
    def is_strict(self) -> bool:
        return all(0 not in row.signs for row in self.factors)

    @property
    def powers(self) -> list[tuple[Row, int]]:
        return [(row, self.factors.count(row)) for row in dict.fromkeys(self.factors)]


class Degrees(NamedTuple):
    """Bounds on a product's total degree and on its degree in each unknown."""

    total: int
    each: tuple[int, ...]

    @staticmethod
    def of(system: System, slack: int) -> "Degrees":
        polys = [row.poly for row in system.rows]
        each = (max(degrees) for degrees in zip(*(poly.degrees() for poly in polys), strict=True))
        total = max(poly.total_degree() for poly in polys)
        return Degrees(int(total) + slack, tuple(int(degree) + slack if degree else 0 for degree in each))

    def less(self, poly: fmpq_mpoly) -> "Degrees | None":
        """The room that is left after a factor, if it fits."""
        total = self.total - int(poly.total_degree())
        if total < 0:
            return None
        each = tuple(room - int(degree) for room, degree in zip(self.each, poly.degrees(), strict=True))
        return Degrees(total, each) if min(each) >= 0 else None


def products(start: Product, factors: list[Row], degrees: Degrees, *, repeats: bool = True) -> Iterator[Product]:
    """The start times each product of the factors that fits, those with fewer factors first."""
    room = degrees.less(start.poly)
    level = [(start, 0, room)] if room else []
    yield from (product for product, _, _ in level)
    while level:
        shorter, level = level, []
        for product, first, room in shorter:
            for place in range(first, len(factors)):
                if left := room.less(factors[place].poly):
                    longer = Product(product.poly * factors[place].poly, (*product.factors, factors[place]))
                    level.append((longer, place if repeats else place + 1, left))
                    yield longer


def at_most(candidates: Iterator[Product], most: int) -> list[Product]:
    """The first products, with about this many monomials in all."""
    chosen = []
    for product in candidates:
        chosen.append(product)
        most -= len(product.poly)
        if most < 0:
            break
    return chosen


def multiples_of_equations(system: System, degrees: Degrees, most: int) -> list[Product]:
    unknowns = [system.unknowns[i] for i in system.used]
    return [
        product
        for equation in system.equations
        for product in at_most(products(Product(equation.poly, (equation,)), unknowns, degrees), most)
    ]


def _weights(signed: list[Product], free: list[Product]) -> list[tuple[Fraction, Product]]:
    """Weights that make the products cancel. Those of `signed` are not negative, and a strict one's is positive."""
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    columns = signed + free
    places: dict[tuple[int, ...] | None, int] = {None: 0}
    entries = []
    for index, product in enumerate(columns):
        size = max(map(abs, product.poly.coeffs()))
        entries += [
            (float(value / size), places.setdefault(powers, len(places)), index)
            for powers, value in product.poly.terms()
        ]
        if product.is_strict:
            entries.append((1.0, 0, index))
    values, *where = zip(*entries, strict=True)
    result = linprog(
        [1.0 + len(product.factors) for product in signed] + [0.0] * len(free),
        A_eq=csc_array((values, where), shape=(len(places), len(columns))),
        b_eq=[1.0] + [0.0] * (len(places) - 1),
        bounds=[(0, None)] * len(signed) + [(None, None)] * len(free),
        method="highs-ds",
        options={"maxiter": 20_000},
    )
    return _exact([p for p, weight in zip(columns, result.x, strict=True) if weight]) if result.success else []


def _exact(support: list[Product]) -> list[tuple[Fraction, Product]]:
    """A vertex of the program is fixed by the columns that it uses."""
    tables = [product.poly.to_dict() for product in support]
    monomials = {powers for table in tables for powers in table}
    matrix = [[table.get(powers, 0) for table in tables] + [0] for powers in sorted(monomials)]
    reduced, rank = fmpq_mat([*matrix, [int(product.is_strict) for product in support] + [1]]).rref()
    weights = []
    for row in reduced.tolist()[:rank]:
        pivot = next(place for place, value in enumerate(row) if value)
        if pivot == len(support):
            return []
        weights.append((rational(row[-1]), support[pivot]))
    return weights


def by_products(system: System, slack: int, most: int) -> Ending | None:
    """`slack` is how far the degrees may exceed those of the constraints, and `most` bounds the products' size."""
    if not system.rows:
        return None
    degrees = Degrees.of(system, slack)
    unsigned = [row for row in system.unknowns if {-1, 1} <= row.signs and row.poly.degrees().index(1) in system.used]
    unsigned += [row for row in system.rows if row.signs == SIGNS["!="]]
    factors = inequalities(system) + [summed((Fraction(1), [(row, 2)])) for row in unsigned]
    signed = at_most(products(Product(system.ring.constant(1), ()), factors, degrees), most)
    weights = _weights(signed, multiples_of_equations(system, degrees, most // 2))
    if not any(product.factors for _, product in weights):
        return None
    row = summed(*((weight, product.powers) for weight, product in weights if weight))
    return Absurd(row) if row.is_absurd else None
