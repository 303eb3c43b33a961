"""The eigenvalues of many small Wishart matrices at once, as the roots of their characteristic polynomials.

LAPACK's iteration is one long chain of divisions. Here the work is array arithmetic and matrix products instead. A
Wishart spectrum stays close to the zeros of a Laguerre polynomial, so the values at those zeros fix the characteristic
polynomial stably. One product carries them to a fine grid, where each change of sign brackets a root, and Newton's
method on a local interpolant finds it. A matrix with two roots in one cell is left to LAPACK.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import polynomial

from symgeo.numerics.laguerre import typical_eigenvalues

_BATCH_VALUES = 8192  # eigenvalues at a time
_CELLS_A_ROOT = 18  # in the middle of the spectrum
_STENCIL = np.arange(-5, 7) - 0.5  # grid points about the middle of a cell
_MARGIN = 2.0  # of the grid beyond the edges, in units of order^(-1/6); few singular values stray further
_SETTLED = 1e-6  # a Newton step, in cells, after which the error is about its square
_MOST_STEPS = 8


def _lagrange_coefficients() -> np.ndarray:
    """The matrix from values on the stencil to coefficients. Inverting a Vandermonde matrix would lose digits."""
    others = [np.delete(_STENCIL, index) for index in range(len(_STENCIL))]
    columns = [polynomial.polyfromroots(rest) / np.prod(at - rest) for at, rest in zip(_STENCIL, others, strict=True)]
    return np.column_stack(columns)


_TO_COEFFICIENTS = _lagrange_coefficients()


class RootFinder:
    """For tridiagonal matrices with the spectrum of X'X, where X is standard normal of shape (freedom, order)."""

    def __init__(self, order: int, freedom: int) -> None:
        # In this unit the spectrum is 4 wide, and a monic polynomial with roots across it is of order 1 there.
        self._unit = np.sqrt(float(order) * freedom)
        self._nodes = typical_eigenvalues(order, freedom) / self._unit

        # The grid is even in the singular value, whose density is bounded.
        centre, reach = np.sqrt(freedom), np.sqrt(order) + _MARGIN * order ** (-1 / 6)
        self._cell = np.pi / (2 * np.sqrt(order) * _CELLS_A_ROOT)
        self._start = max(centre - reach, self._cell / 2)
        grid = self._start + self._cell * np.arange((centre + reach - self._start) // self._cell)

        # Lagrange's formula, times the Laguerre weight, which levels the oscillation without moving a root.
        offsets = grid**2 / self._unit - self._nodes[:, None]
        spacings = self._nodes[:, None] - self._nodes + np.eye(order)
        distance = grid - centre
        log_weight = (freedom - order) * np.log1p(distance / centre) - distance * (centre + distance / 2)
        nodal = offsets.prod(axis=0) * np.exp(log_weight)
        self._to_grid = np.vstack([nodal / offsets / spacings.prod(axis=1)[:, None], nodal])

    def solve(self, diagonals: np.ndarray, beside_squared: np.ndarray) -> np.ndarray:
        """Replace most diagonals, one a row, by the ascending eigenvalues. Return the rows that are left."""
        trials, order = diagonals.shape
        size = _BATCH_VALUES // order
        left = np.ones(trials, dtype=bool)
        # Fresh memory for each batch would cost more in page faults than the arithmetic does.
        room = np.empty((2, size, self._to_grid.shape[1]))
        for start in range(0, trials, size):
            # The last batch is filled up, so that a trial's rounding does not depend on how many follow it.
            batch = np.minimum(np.arange(start, start + size), trials - 1)
            solved, roots = self._solve_batch(diagonals[batch], beside_squared[batch], room)
            wanted = start + solved < trials
            diagonals[start + solved[wanted]] = roots[wanted]
            left[start + solved[wanted]] = False
        return np.flatnonzero(left)

    def _solve_batch(
        self, diagonal: np.ndarray, beside_squared: np.ndarray, room: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which of the matrices were solved, and the eigenvalues of those."""
        order = diagonal.shape[1]
        at_nodes = self._at_nodes(diagonal.T / self._unit, beside_squared.T / self._unit**2)
        values = np.matmul(at_nodes.T, self._to_grid, out=room[0])
        half = len(_STENCIL) // 2
        negative = values < 0
        changes = negative[:, half - 1 : -half] != negative[:, half : 1 - half]
        trial, cell = np.divmod(np.flatnonzero(changes), changes.shape[1])
        complete = np.bincount(trial, minlength=len(values)) == order
        trial, cell = trial[complete[trial]], cell[complete[trial]]

        stencils = sliding_window_view(values, len(_STENCIL), axis=1)[trial, cell]
        coefficients = room[1].ravel()[: stencils.size].reshape(stencils.T.shape)
        offset = _root_in_cell(
            np.matmul(_TO_COEFFICIENTS, stencils.T, out=coefficients), stencils[:, half - 1], stencils[:, half]
        )
        roots = ((self._start + self._cell * (cell + (half - 0.5) + offset)) ** 2).reshape(-1, order)
        # The trace checks the interpolation, and a root that did not settle is nan.
        solved = np.flatnonzero(complete)
        agrees = np.abs(roots.sum(axis=1) - diagonal.sum(axis=1)[solved]) <= 1e-11 * roots[:, -1]
        return solved[agrees], roots[agrees]

    def _at_nodes(self, diagonal: np.ndarray, beside_squared: np.ndarray) -> np.ndarray:
        """Each characteristic polynomial at the nodes, one column a matrix, above its leading coefficient."""
        order, trials = diagonal.shape
        # As a matrix product, node minus entry takes a third of the time of a broadcast subtraction.
        nodes = np.column_stack([self._nodes, -np.ones(order)])
        entries = np.stack([np.ones((order, trials)), diagonal], axis=1)
        beside_squared = np.ascontiguousarray(beside_squared)
        before, current, scratch = np.ones((order, trials)), nodes @ entries[0], np.empty((order, trials))
        for entry, coupling in zip(entries[1:], beside_squared, strict=True):
            np.matmul(nodes, entry, out=scratch)
            scratch *= current
            before *= coupling
            np.subtract(scratch, before, out=before)
            before, current = current, before
        return np.vstack([current, np.ones(trials)])


def _root_in_cell(coefficients: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The root in (-1/2, 1/2) of each column's polynomial, given its values at the two ends; nan if none is found."""
    # The parabola through the ends, with the true curvature, copes with a second root in the next cell.
    curvature, slope = coefficients[2], right - left
    middle = (left + right) / 2 - curvature / 4
    roots = -2 * middle / (slope + np.copysign(np.sqrt(np.abs(slope**2 - 4 * curvature * middle)), slope))
    roots -= _newton_step(coefficients[: len(coefficients) // 2], roots)
    step = _newton_step(coefficients, roots)
    roots -= step
    active = np.flatnonzero(np.abs(step) > _SETTLED)
    for _ in range(_MOST_STEPS):
        if not len(active):
            break
        step = _newton_step(coefficients[:, active], roots[active])
        roots[active] -= step
        active = active[np.abs(step) > _SETTLED]
    roots[active] = np.nan
    return np.where(np.abs(roots) <= 0.5 + 1e-9, roots, np.nan)


def _newton_step(coefficients: np.ndarray, x: np.ndarray) -> np.ndarray:
    slope = coefficients[-1].copy()
    value = slope * x + coefficients[-2]
    for coefficient in coefficients[-3::-1]:
        slope *= x
        slope += value
        value *= x
        value += coefficient
    return value / slope
