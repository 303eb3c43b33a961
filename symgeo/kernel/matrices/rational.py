"""Explicit matrices whose entries are rational, for which FLINT is quick, and eigenvalues that have a closed form."""

from fractions import Fraction
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from symgeo.kernel.errors import Rejected, require
from symgeo.terms import HALF, ZERO, Term, num

Grid: TypeAlias = list[list[Term]]


def _number(value: fmpq) -> Term:
    return num(Fraction(int(value.p), int(value.q)))


def rational(matrix: Grid) -> fmpq_mat | None:
    """None if the matrix is empty, or an entry is not a rational number."""
    if not (matrix and matrix[0]) or any(entry.op != "num" for row in matrix for entry in row):
        return None
    return fmpq_mat([[fmpq(*entry.data.as_integer_ratio()) for entry in row] for row in matrix])


def as_grid(matrix: fmpq_mat) -> Grid:
    return [list(map(_number, row)) for row in matrix.tolist()]


def minor_sums(matrix: fmpq_mat) -> list[Term]:
    return [_number((-1) ** k * value) for k, value in enumerate(matrix.charpoly().coeffs()[::-1])]


def _roots(total: Term, product: Term) -> list[Term]:
    spread = (total**2 - 4 * product) ** HALF
    return [(total - spread) / 2, (total + spread) / 2]


def eigenvalues(matrix: Grid) -> list[Term]:
    """Those of a symmetric matrix, each at least once."""
    if all(entry is ZERO for i, row in enumerate(matrix) for j, entry in enumerate(row) if i != j):
        return [row[i] for i, row in enumerate(matrix)]
    exact = rational(matrix)
    if exact is None:
        require(len(matrix) == 2, "the eigenvalues have no closed form")
        (a, b), (_, d) = matrix
        return _roots(a + d, a * d - b**2)
    require(exact == exact.transpose(), "the matrix is not symmetric")
    found = []
    for factor, _ in exact.charpoly().factor()[1]:
        match [_number(value / factor.coeffs()[-1]) for value in factor.coeffs()]:
            case [constant, _]:
                found.append(-constant)
            case [constant, slope, _]:
                found += _roots(-slope, constant)
            case _:
                raise Rejected("the eigenvalues have no closed form")
    return found
