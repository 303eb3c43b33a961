"""Splits a system into ones that root isolation can refute: strict inequalities, and equations in triangular form."""

from fractions import Fraction

from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import SIGNS
from symgeo.kernel.polynomials.cells import check_cells
from symgeo.kernel.polynomials.lines import coefficients, unknowns_of
from symgeo.strategies.polynomials.derivations import Absurd, Cells, Ending, Row, by_cases, summed
from symgeo.strategies.polynomials.powers import root_equations
from symgeo.strategies.polynomials.systems import System, settled

_MOST_BRANCHES = 400
_MOST_FREE = 8
_MOST_SPLIT_MONOMIALS = 400


def _lifting_order(system: System) -> list[int]:
    """Unknowns of high degree come first, so that they are eliminated last. Roots come after their radicands."""

    roots = root_equations(system)

    def key(unknown: int) -> tuple[int, ...]:
        if unknown in roots:
            return 1, unknown
        degrees = [int(row.poly.degrees()[unknown]) for row in system.rows]
        return 0, -max(degrees), -sum(degrees)

    return sorted(system.used, key=key)


class _Isolation:
    def __init__(self, system: System, work: int) -> None:
        self._order, self._work, self._branches = _lifting_order(system), work, _MOST_BRANCHES

    def _main(self, row: Row) -> int:
        return max(unknowns_of(row.poly), key=self._order.index)

    def _rank(self, equation: Row) -> tuple[int, int]:
        unknown = self._main(equation)
        return self._order.index(unknown), equation.poly.degrees()[unknown]

    def refute(self, system: System) -> Ending | None:
        self._branches -= 1
        if self._branches < 0:
            return None
        system = system.solved()
        chain: dict[int, Row] = {}
        for equation in sorted(system.equations, key=self._rank):
            (factor, power), *others = equation.poly.factor()[1]
            if others or power > 1:
                return self._zero_or_not(system, system.known(factor))
            unknown = self._main(equation)
            if unknown in chain:
                lower = system.remainder(equation, chain[unknown], unknown)
                return self.refute(system.given(lower, without=[equation]))
            leading = system.factored(coefficients(equation.poly, unknown)[-1])
            if 0 in leading.signs:
                return self._by_leading(system, equation, leading, unknown)
            chain[unknown] = equation
        return self._by_cells(system, chain)

    def _zero_or_not(self, system: System, row: Row) -> Ending | None:
        return system.split(row, ("!=", "=="), self.refute) if len(row.poly) <= _MOST_SPLIT_MONOMIALS else None

    def _by_leading(self, system: System, equation: Row, leading: Row, unknown: int) -> Ending | None:
        """Where its leading coefficient is zero, the equation has a lower degree."""

        def within(case: Row) -> Ending | None:
            if 0 not in case.signs:
                return settled(lambda: self.refute(system.given(case)))
            top = [(case, 1), (system.unknowns[unknown], int(equation.poly.degrees()[unknown]))]
            rest = summed((Fraction(1), [(equation, 1)]), (Fraction(-1), top))
            return settled(lambda: self.refute(system.given(case, rest, without=[equation])))

        return by_cases(leading, (SIGNS["!="], SIGNS["=="]), within)

    def _by_cells(self, system: System, chain: dict[int, Row]) -> Ending | None:
        rows = [row for row in system.constraints if row.signs != SIGNS["=="]]
        slopes = [system.factored(row.poly.derivative(x)) for x, row in chain.items() if len(unknowns_of(row.poly)) > 1]
        if weak := next((row for row in rows + slopes if 0 in row.signs), None):
            return self._zero_or_not(system, weak)
        free = [x for x in self._order if x in system.used and x not in chain]
        if len(free) > _MOST_FREE:
            return None
        for unknown, equation in reversed(chain.items()):
            # A ball cannot show that a row is exactly zero at a solution, but a remainder can.
            rows = [system.remainder(row, equation, unknown) for row in rows]
        if absurd := next((row for row in rows if row.is_absurd), None):
            return Absurd(absurd)
        cells = Cells(rows + slopes, [(row, x) for x, row in chain.items()], free)
        try:
            self._work = check_cells(*cells, self._work)
        except Rejected:
            return None
        return cells


def by_isolation(system: System, work: int) -> Ending | None:
    """`work` bounds the root isolation, in the kernel's own units."""
    return _Isolation(system, work).refute(system)
