"""Positive semidefinite matrices whose entries weight polynomials so that they cancel: proposed, then made exact."""

from fractions import Fraction
from itertools import pairwise
from math import isqrt, sqrt
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from symgeo.kernel.polynomials.lines import exact

# The terms of the polynomial that each entry on or above the diagonal multiplies.
Entries: TypeAlias = dict[tuple[int, int], dict[tuple[int, ...], fmpq]]
Square: TypeAlias = tuple[fmpq, list[fmpq]]
Matrix: TypeAlias = Any

_NEGLIGIBLE = 1e-6
_MOST_ITERATIONS = 60
_ROUNDING_BITS = (6, 12, 20, 32)
_ERROR = 3e-4


def _pivots(reduced: list[list[fmpq]]) -> list[int]:
    return [next(place for place, value in enumerate(row) if value) for row in reduced]


def null_vectors(matrix: fmpq_mat) -> list[list[fmpq]]:
    """A sparse basis of the null space. It leans on the last columns, where the simplest polynomials are."""
    reduced, rank = fmpq_mat([row[::-1] for row in matrix.tolist()]).rref()
    rows = reduced.tolist()[:rank]
    pivots, vectors = _pivots(rows), []
    for free in (place for place in range(matrix.ncols()) if place not in pivots):
        vector = [fmpq(int(place == free)) for place in range(matrix.ncols())]
        for pivot, row in zip(pivots, rows, strict=True):
            vector[pivot] = -row[free]
        vectors.append(vector[::-1])
    return vectors


def _squares(matrix: list[list[fmpq]]) -> list[Square] | None:
    """The quadratic form as a positive combination of squares, if it is one."""
    squares = []
    for place in range(len(matrix)):
        row, pivot = matrix[place], matrix[place][place]
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot > 0:
            vector = [value / pivot for value in row]
            squares.append((pivot, vector))
            matrix = [[a - line[place] * b for a, b in zip(line, vector, strict=True)] for line in matrix]
    return squares


class Program:
    """The unknowns are the entries of all the matrices, in the solver's order: the upper triangles, by columns."""

    def __init__(self, blocks: list[Entries]) -> None:
        self._sizes = [isqrt(2 * len(entries)) for entries in blocks]
        self._places = [(b, i, j) for b, size in enumerate(self._sizes) for j in range(size) for i in range(j + 1)]
        self._units = [
            max(abs(c) for terms in entries.values() for c in [*terms.values(), 0]) or 1 for entries in blocks
        ]
        monomials: dict[tuple[int, ...], int] = {}
        self._coefficients = [
            (monomials.setdefault(powers, len(monomials)), column, weight * (1 if i == j else 2) / self._units[b])
            for column, (b, i, j) in enumerate(self._places)
            for powers, weight in blocks[b][i, j].items()
        ]
        self._count = len(monomials)

    def proposal(self) -> list[Matrix] | None:
        """A solution whose traces add up to 1. An interior-point method ends at one of the greatest rank."""
        import clarabel
        from scipy import sparse

        stretch = [1.0 if i == j else sqrt(2) for _, i, j in self._places]
        triples = [(float(value) / stretch[column], row + 1, column) for row, column, value in self._coefficients]
        triples += [(1.0, 0, column) for column, (_, i, j) in enumerate(self._places) if i == j]
        values, *where = zip(*triples, strict=True)
        size = len(self._places)
        equations = sparse.csc_matrix((values, where), shape=(self._count + 1, size))
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, _MOST_ITERATIONS, 1
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        solver = clarabel.DefaultSolver(
            sparse.csc_matrix((size, size)),
            np.zeros(size),
            sparse.vstack([equations, -sparse.identity(size)], format="csc"),
            np.eye(1, self._count + 1 + size)[0],
            [clarabel.ZeroConeT(self._count + 1), *map(clarabel.PSDTriangleConeT, self._sizes)],
            settings,
        )
        try:
            solution = solver.solve()
        except BaseException as error:
            # Clarabel reports a failed eigendecomposition as a Rust panic, whose class cannot be imported.
            if type(error).__name__ != "PanicException":
                raise
            return None
        if "Infeasible" in str(solution.status) or not solution.r_prim < _NEGLIGIBLE:
            return None
        return [
            np.array(matrix) for matrix in self._matrices([x / s for x, s in zip(solution.x, stretch, strict=True)])
        ]

    def _matrices(self, values: list[Any]) -> list[list[list[Any]]]:
        matrices = [[[0] * size for _ in range(size)] for size in self._sizes]
        for (b, i, j), value in zip(self._places, values, strict=True):
            matrices[b][i][j] = matrices[b][j][i] = value
        return matrices

    def rounded(self, proposal: list[Matrix]) -> list[list[Square]] | None:
        """For each block, exact squares close to the proposal, if that is far enough from being singular."""
        margin = min(np.linalg.eigvalsh(matrix)[0] for matrix in proposal)
        if margin < _NEGLIGIBLE / 10:
            return None
        equations = fmpq_mat(self._count, len(self._places))
        for row, column, value in self._coefficients:
            equations[row, column] = value
        reduced, rank = equations.rref()
        pivots = _pivots(reduced.tolist()[:rank])
        for bits in _ROUNDING_BITS:
            scale = 2**bits * round(1 / margin)
            values = [fmpq(round(proposal[b][i, j] * scale)) for b, i, j in self._places]
            for pivot, error in zip(pivots, (reduced * fmpq_mat(len(values), 1, values)).entries(), strict=False):
                values[pivot] -= error
            blocks = [_squares(matrix) for matrix in self._matrices(values)]
            if all(blocks):
                return [
                    [(w / unit, v) for w, v in block or ()] for block, unit in zip(blocks, self._units, strict=True)
                ]
        return None


def _threshold(values: list[float]) -> float:
    """A level inside the widest gap between eigenvalues that look like zero and those that do not."""
    sizes = sorted(max(value, 1e-11) for value in values)
    gaps = [(high / low, sqrt(low * high)) for low, high in pairwise(sizes) if low < 10 * _NEGLIGIBLE]
    return max(gaps, default=(0.0, 0.0))[1]


def _simple(value: float) -> fmpq:
    nearby = (Fraction(value).limit_denominator(2**bits) for bits in range(13))
    return exact(next(fraction for fraction in nearby if abs(fraction - value) < _ERROR))


def _recognised(vectors: Matrix) -> fmpq_mat:
    """Simple rational rows that span nearly the same space as the given rows."""
    from scipy.linalg import qr

    pivots = qr(vectors, pivoting=True)[2][: len(vectors)]
    rows = np.linalg.solve(vectors[:, pivots], vectors)
    return fmpq_mat([[_simple(value) for value in row] for row in rows])


def ranges(proposal: list[Matrix]) -> list[list[list[fmpq]]]:
    """For each matrix, a rational basis of what looks like its range."""
    spectra = [np.linalg.eigh(matrix) for matrix in proposal]
    level = _threshold([value for values, _ in spectra for value in values])
    kernels = [vectors[:, values < level].T for values, vectors in spectra]
    return [null_vectors(_recognised(k) if len(k) else fmpq_mat(1, k.shape[1])) for k in kernels]
