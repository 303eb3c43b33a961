"""Uses a constraint such as `a*b*c == 1` to make the other rows homogeneous, after which it can be forgotten."""

from collections import defaultdict
from fractions import Fraction

from flint import fmpq_mpoly

from symgeo.kernel.linear import ANY, SIGNS
from symgeo.kernel.polynomials.lines import unknowns_of
from symgeo.strategies.polynomials.derivations import Ending, Monomial, Row, by_cases, scaled, summed
from symgeo.strategies.polynomials.systems import Method, System, oriented, settled

_HIGHEST_DEGREE = 120


def _parts(poly: fmpq_mpoly) -> dict[int, fmpq_mpoly]:
    """The homogeneous parts, by degree."""
    terms: dict[int, dict[tuple[int, ...], object]] = defaultdict(dict)
    for powers, weight in poly.terms():
        terms[int(sum(powers))][powers] = weight
    return {degree: poly.context().from_dict(part) for degree, part in terms.items()}


def _gauge(system: System) -> Row | None:
    """A row that compares two homogeneous polynomials, the lower of a known sign. An equation is preferred."""
    for row in sorted(system.rows, key=lambda row: (row.signs != SIGNS["=="], row.poly.total_degree())):
        parts = _parts(row.poly)
        compares = len(parts) == 2 and row.signs != SIGNS["!="] and len(unknowns_of(row.poly)) == len(system.used) > 1
        if compares and system.factored(parts[min(parts)]).signs in (SIGNS[">"], SIGNS["<"]):
            return row
    return None


class _Homogenising:
    """The gauge compares `high / low` with 1, and that quotient has degree `step`."""

    def __init__(self, system: System, gauge: Row, method: Method) -> None:
        self._system, self._method = system, method
        (bottom, low), (top, high) = sorted(_parts(gauge.poly).items())
        (side,) = system.factored(low).signs
        self._gauge, self._step = scaled(gauge, -side), top - bottom
        self._high, self._low = -side * high, system.factored(side * low)

    def _raised(self, row: Row) -> Row | None:
        """The row with its lower parts multiplied by powers of the quotient. None if their degrees forbid that."""
        parts, low = _parts(row.poly), self._low.poly
        if len(parts) <= 1:
            return row
        if any((max(parts) - degree) % self._step for degree in parts):
            return None
        powers = {degree: (max(parts) - degree) // self._step for degree in parts}
        most = max(powers.values())
        raised = sum(parts[degree] * self._high**power * low ** (most - power) for degree, power in powers.items())
        scaled_row: Monomial = Fraction(1), [(row, 1), (self._low, most)]
        if self._gauge.signs == SIGNS["=="]:
            multiple = self._system.cofactor(raised, scaled_row, self._gauge)
        else:
            multiple = self._system.factored((raised - row.poly * low**most) / self._gauge.poly)
        return summed(scaled_row, (Fraction(1), [(self._gauge, 1), (multiple, 1)]))

    def refute(self, rows: list[Row]) -> Ending | None:
        raised = [self._raised(row) for row in rows]
        awkward = [row for row, result in zip(rows, raised, strict=True) if result is None]
        if awkward:
            others = [row for row in rows if row is not awkward[0]]
            return self._by_conjugate(awkward[0], others) if len(awkward) == 1 else None
        if any(row.signs == ANY for row in filter(None, raised)):
            return None
        high = summed((Fraction(1), [(self._gauge, 1)]), (Fraction(1), [(self._low, 1)]))
        ring, unknowns = self._system.ring, self._system.unknowns
        return settled(lambda: self._method(System(ring, unknowns, [*filter(None, raised), high])))

    def _by_conjugate(self, row: Row, others: list[Row]) -> Ending | None:
        """For even E and odd O, the sign of E - O turns E + O > 0 into conditions on E or O, and on E**2 - O**2."""
        is_quadric = self._step == 2 and self._gauge.signs == SIGNS["=="]
        if not is_quadric or len(row.signs - {0}) != 1 or 2 * row.poly.total_degree() > _HIGHEST_DEGREE:
            return None
        given = oriented(row)
        conjugate = self._system.spelled(given.poly.compose(*(-x for x in self._system.ring.gens())))

        def within(case: Row) -> Ending | None:
            part = summed((Fraction(1), [(given, 1)]), (Fraction(1 if 1 in case.signs else -1), [(case, 1)]))
            return self.refute([*others, part, summed((Fraction(1), [(given, 1), (case, 1)]))])

        # A point of equality needs the strict case, and is likeliest where all unknowns are equal.
        odd, ones = self._raised(self._system.spelled(given.poly - conjugate.poly)), [1] * len(self._system.unknowns)
        cases = (">", "<=") if odd and odd.poly(*ones) < 0 else (">=", "<")
        return by_cases(conjugate, (SIGNS[case] for case in cases), within)


def as_homogeneous(system: System, method: Method) -> Ending | None:
    """Apply the method to a homogeneous system that follows from this one, if a constraint allows that."""
    if (gauge := _gauge(system)) is None:
        return None
    return _Homogenising(system, gauge, method).refute([row for row in system.rows if row is not gauge])
