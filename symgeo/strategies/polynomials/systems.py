"""A system of rows, kept simple: factors of known sign are divided out, and equations are solved where they can be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symgeo.kernel.algebra.ring import rational
from symgeo.kernel.context import power_signs
from symgeo.kernel.errors import require
from symgeo.kernel.linear import ANY, SIGNS, product_signs
from symgeo.kernel.polynomials.lines import coefficients, unknowns_of
from symgeo.kernel.polynomials.walls import evident_signs
from symgeo.strategies.polynomials.derivations import (
    Absurd,
    Ending,
    Monomial,
    Row,
    by_cases,
    meet,
    quotient,
    scaled,
    sum_row,
    summed,
)

ZERO_ONLY = SIGNS["=="]
_MOST_ROUNDS = 4
_MOST_MONOMIALS = 6000


class Contradiction(Exception):
    def __init__(self, row: Row) -> None:
        self.row = row


def in_rows(poly: fmpq_mpoly, rows: Sequence[Row]) -> Iterator[Monomial]:
    """The monomials of a polynomial whose unknowns stand for the rows."""
    for powers, weight in poly.terms():
        yield rational(weight), [(row, int(power)) for row, power in zip(rows, powers, strict=True) if power]


def _size(row: Row) -> tuple[int, int]:
    """A factor comes before its multiples."""
    return row.poly.total_degree(), len(row.poly)


def _monic(row: Row) -> Row:
    return scaled(row, 1 / rational(row.poly.leading_coefficient()))


class System:
    """`unknowns` has the best row known for each unknown, and `rows` the other constraints, all monic."""

    def __init__(self, ring: fmpq_mpoly_ctx, unknowns: Sequence[Row], rows: Iterable[Row] = ()) -> None:
        """Raises `Contradiction` if simplifying the rows meets one."""
        self.ring, self.unknowns = ring, list(unknowns)
        self.rows: list[Row] = []
        pending = sorted(rows, key=_size)
        for _ in range(_MOST_ROUNDS):
            before = [row.signs for row in self.unknowns]
            for row in pending:
                self._absorb(row)
            if before == [row.signs for row in self.unknowns]:
                break
            pending = sorted(self.rows, key=_size)
        used = self.used
        # An unknown that is zero is an equation like any other.
        self.rows += [row for i, row in enumerate(self.unknowns) if row.signs == ZERO_ONLY and i in used]

    @property
    def used(self) -> list[int]:
        return sorted({unknown for row in self.rows for unknown in unknowns_of(row.poly)})

    @property
    def equations(self) -> list[Row]:
        return [row for row in self.rows if row.signs == ZERO_ONLY]

    @property
    def constraints(self) -> list[Row]:
        """The rows, and the signs of the unknowns that they use."""
        signed = [self.unknowns[i] for i in self.used if self.unknowns[i].signs not in (ANY, ZERO_ONLY)]
        return signed + self.rows

    def spelled(self, poly: fmpq_mpoly) -> Row:
        """Any polynomial as a row, with the signs that its monomials show."""
        unknowns = tuple(self.unknowns)
        return sum_row(poly, evident_signs(poly, unknowns), lambda: in_rows(poly, unknowns))

    def known(self, poly: fmpq_mpoly) -> Row:
        """As `spelled`, with what a row says of a multiple of the polynomial."""
        row = self.spelled(poly)
        if poly.is_constant():
            return row
        leading = poly.leading_coefficient()
        monic = poly / leading
        same = next((other for other in self.rows if other.poly == monic), None)
        return row if same is None else meet(row, scaled(same, rational(leading)))

    def factored(self, poly: fmpq_mpoly) -> Row:
        """As `known`, with what is known of the factors."""
        constant, factors = poly.factor()
        powers = [(self.known(factor), int(power)) for factor, power in factors]
        return meet(self.known(poly), summed((rational(constant), powers))) if powers else self.known(poly)

    def _absorb(self, row: Row) -> None:
        if row.is_absurd:
            raise Contradiction(row)
        if row.signs == ANY or row.poly.is_constant():
            return
        require(len(row.poly) <= _MOST_MONOMIALS, "a polynomial is too large")
        row = _monic(row)
        row = meet(row, self.known(row.poly))
        self.rows = [other for other in self.rows if other.poly != row.poly]
        if row.is_absurd:
            raise Contradiction(row)
        if len(row.poly) == 1 and row.poly.total_degree() == 1:
            self.unknowns[row.poly.degrees().index(1)] = row
        elif not self.spelled(row.poly).signs <= row.signs and not self._absorb_factors(row):
            self.rows.append(row)

    def _absorb_factors(self, row: Row) -> bool:
        """Learn what the row says of its factors. True if a simpler row has taken its place."""
        factors = [(factor, int(power)) for factor, power in row.poly.factor()[1]]
        if len(factors) == 1 and factors[0][1] == 1:
            return False
        for factor, power in factors:
            base = self.known(factor)
            if 0 in base.signs and 0 not in row.signs:
                base = meet(base, quotient(row, self.known(row.poly / factor)))
                self._absorb(base)
            # An odd power of a factor that may have either sign leaves the factor behind.
            removable = power - power % 2 if base.signs == SIGNS["!="] and len(row.signs - {0}) == 1 else power
            if removable and (0 not in base.signs or base.signs == ZERO_ONLY):
                self._absorb(quotient(row, summed((Fraction(1), [(base, removable)]))))
                return True
        return False

    def given(self, *rows: Row, without: Sequence[Row] = ()) -> System:
        return System(self.ring, self.unknowns, [*(row for row in self.rows if row not in without), *rows])

    def remainder(self, row: Row, equation: Row, unknown: int) -> Row:
        """The row's remainder on division by an equation in one unknown, scaled so as to need no denominator."""
        *_, leading = parts = coefficients(equation.poly, unknown)
        rest, steps, x = row.poly, 0, self.ring.gen(unknown)
        while (excess := rest.degrees()[unknown] - len(parts) + 1) >= 0:
            rest = rest * leading - coefficients(rest, unknown)[-1] * x**excess * equation.poly
            steps += 1
            require(len(rest) <= _MOST_MONOMIALS, "a polynomial is too large")
        if not steps:
            return row
        scale = self.factored(leading)
        if steps % 2 and len(scale.signs) > 1:
            rest, steps = rest * leading, steps + 1

        def monomials() -> list[Monomial]:
            raised: Monomial = Fraction(1), [(row, 1), (scale, steps)]
            return [raised, (Fraction(1), [(equation, 1), (self.cofactor(rest, raised, equation), 1)])]

        return sum_row(rest, product_signs(row.signs, power_signs(scale.signs, steps)), monomials)

    def cofactor(self, poly: fmpq_mpoly, other: Monomial, equation: Row) -> Row:
        """The multiple of an equation by which a polynomial exceeds another. It is too long to be spelled out."""
        weight, powers = other
        return quotient(summed((Fraction(1), [(self.spelled(poly), 1)]), (-weight, powers)), equation)

    def _solvable(self, only_linear: bool) -> Iterator[tuple[tuple[int, ...], Row, int]]:
        for equation in self.equations:
            for unknown, degree in enumerate(equation.poly.degrees()):
                if degree == 1 and (equation.poly.total_degree() == 1 or not only_linear):
                    slope = coefficients(equation.poly, unknown)[1]
                    if 0 not in self.factored(slope).signs:
                        spread = sum(row.poly.degrees()[unknown] for row in self.rows)
                        yield (slope.total_degree(), equation.poly.total_degree(), spread), equation, unknown

    def solved(self, *, only_linear: bool = False) -> System:
        """Without the unknowns that an equation gives as a quotient of the others."""
        system = self
        while best := min(system._solvable(only_linear), key=lambda option: option[0], default=None):
            _, equation, unknown = best
            others = [system.unknowns[unknown], *(row for row in system.rows if row is not equation)]
            system = System(self.ring, system.unknowns, [system.remainder(row, equation, unknown) for row in others])
        return system

    def split(self, row: Row, cases: Iterable[str], refute: Method) -> Ending | None:
        """Refute the system in each case of how the row compares with 0."""

        def within(case: Row) -> Ending | None:
            return settled(lambda: refute(self.given(case)))

        return by_cases(row, (SIGNS[case] for case in cases), within)


Method = Callable[[System], Ending | None]


def settled(attempt: Callable[[], Ending | None]) -> Ending | None:
    """The attempt's result, or the contradiction that it met on the way."""
    try:
        return attempt()
    except Contradiction as contradiction:
        return Absurd(contradiction.row)


def oriented(row: Row) -> Row:
    """An inequality turned so that it is not negative."""
    return row if 1 in row.signs else scaled(row, -1)


def inequalities(system: System) -> list[Row]:
    """The constraints that have one sign, turned so that they are not negative."""
    return [oriented(row) for row in system.constraints if len(row.signs - {0}) == 1]
