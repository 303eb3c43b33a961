"""Lines that remember how they were derived, and refutations made of them, written out for the kernel at the end."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq_mpoly

from symgeo.kernel.linear import RELATION_OF, Signs
from symgeo.kernel.polynomials import lines, refutation
from symgeo.kernel.polynomials.lines import Line
from symgeo.kernel.polynomials.refutation import Refutation

Powers: TypeAlias = Sequence[tuple["Row", int]]
Monomial: TypeAlias = tuple[Fraction, Powers]
Step: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Row(Line):
    """`step` is None for a given line or a case. Most rows are never used, so it is computed only on demand."""

    step: Callable[[], Step] | None = None


def sum_row(poly: fmpq_mpoly, signs: Signs, monomials: Callable[[], Iterable[Monomial]]) -> Row:
    """A sum whose value and signs the caller already knows."""
    return Row(poly, signs, lambda: ("sum", list(monomials())))


def summed(*monomials: Monomial) -> Row:
    ring = next(row.poly.context() for _, powers in monomials for row, _ in powers)
    line = lines.summed(ring, monomials)
    return sum_row(line.poly, line.signs, lambda: monomials)


def scaled(row: Row, weight: Fraction | int) -> Row:
    return row if weight == 1 else summed((Fraction(weight), [(row, 1)]))


def quotient(product: Row, factor: Row) -> Row:
    line = lines.quotient(product, factor)
    return Row(line.poly, line.signs, lambda: ("quotient", product, factor))


def meet(first: Row, second: Row) -> Row:
    """What two rows say of one polynomial."""
    if first.signs <= second.signs or second.signs <= first.signs:
        return min(first, second, key=lambda row: len(row.signs))
    return Row(first.poly, first.signs & second.signs, lambda: ("meet", first, second))


class Absurd(NamedTuple):
    row: Row


class Cases(NamedTuple):
    row: Row
    cases: list[tuple[Row, Ending]]


class Cells(NamedTuple):
    rows: list[Row]
    equations: list[tuple[Row, int]]
    free: list[int]


Ending: TypeAlias = Absurd | Cases | Cells


def by_cases(row: Row, cases: Iterable[Signs], refute: Callable[[Row], Ending | None]) -> Ending | None:
    """Refute the system with the row's signs narrowed to each of the cases, which must cover them."""
    done = []
    for signs in cases:
        if signs & row.signs:
            case = Row(row.poly, signs & row.signs)
            ending = refute(case)
            if ending is None:
                return None
            done.append((case, ending))
    return Cases(row, done)


class _Writer:
    """Numbers the rows that one branch needs, each after those that it comes from."""

    def __init__(self, places: dict[Row, int]) -> None:
        self.places = places
        self.steps: list[Step] = []

    def place(self, row: Row) -> int:
        if row not in self.places:
            assert row.step is not None
            kind, *parts = row.step()
            if kind == "sum":
                written = tuple((weight, tuple((self.place(r), n) for r, n in powers)) for weight, powers in parts[0])
                self.steps.append((kind, written))
            elif kind == "walls":
                line, walls, degree = parts
                self.steps.append((kind, self.place(line), tuple(map(self.place, walls)), degree))
            else:
                self.steps.append((kind, *map(self.place, parts)))
            self.places[row] = len(self.places)
        return self.places[row]

    def ending(self, ending: Ending) -> Any:
        if isinstance(ending, Absurd):
            return "absurd", self.place(ending.row)
        if isinstance(ending, Cells):
            equations = tuple((self.place(row), unknown) for row, unknown in ending.equations)
            return "cells", tuple(map(self.place, ending.rows)), equations, tuple(ending.free)
        place = self.place(ending.row)
        cases = [(RELATION_OF[case.signs], written([*self.places, case], inner)) for case, inner in ending.cases]
        return refutation.Cases("cases", place, tuple(cases))


def written(given: Sequence[Row], ending: Ending) -> Refutation:
    writer = _Writer({row: place for place, row in enumerate(given)})
    last = writer.ending(ending)
    return Refutation(tuple(writer.steps), last)
