"""The eigenvalues and directions of a sample covariance, from the smaller side of the data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from symgeo.errors import InputError

Floats = NDArray[np.float64]

_ROUNDING = float(np.finfo(np.float64).eps)
# A Gram matrix is several times faster than an SVD, but loses the digits of its small eigenvalues.
# Down to this ratio of smallest to largest, six or so remain in the smallest.
_GRAM_RATIO = 1e-10


@dataclass(frozen=True)
class Spectrum:
    """The sample covariance of `rows`, without the directions in which they vary by rounding error alone."""

    rows: Floats
    """The data less `mean`."""
    mean: Floats
    centred: bool
    """Whether `mean` was estimated, which costs a degree of freedom."""
    eigenvalues: Floats
    """Positive and descending; as many as the numerical rank."""
    directions: Floats
    """One unit row for each eigenvalue."""

    @property
    def samples(self) -> int:
        return self.rows.shape[0]

    @property
    def dim(self) -> int:
        return self.rows.shape[1]

    @property
    def freedom(self) -> int:
        return self.samples - self.centred

    @property
    def alpha(self) -> float:
        return self.dim / self.freedom

    @property
    def mean_variance(self) -> float:
        return float(self.eigenvalues.sum()) / self.dim

    @cached_property
    def redundant(self) -> int:
        """How many columns are constant or repeat an earlier one."""
        if len(self.eigenvalues) == self.dim:
            return 0
        # Two random projections identify a column; rounding lets through copies that differ by a shift.
        probe = np.random.default_rng(0).standard_normal((2, self.samples))
        prints = (probe @ self.rows).T
        prints = prints[np.argsort(prints[:, 0])]
        prints = prints[prints.any(axis=1)]
        repeats = np.abs(np.diff(prints, axis=0)).sum(axis=1) <= 1e-11 * np.abs(prints[1:]).sum(axis=1)
        return self.dim - len(prints) + int(repeats.sum())

    @property
    def live_dim(self) -> int:
        """The dimension without constant and repeated columns, unless these are half or more, as in low-rank data.

        One such column would otherwise reward, without bound, a floor of zero under every other direction.
        """
        if 2 * self.redundant >= self.dim:
            return self.dim
        return max(self.dim - self.redundant, len(self.eigenvalues))

    def chance_of_spread(self, rank: int, columns: int) -> float:
        """John's test: that white noise in so many columns spreads as widely as the eigenvalues after `rank` do."""
        dim, rest = columns - rank, self.eigenvalues[rank:]
        if dim < 2 or not len(rest):
            return 1.0
        dispersion = dim * np.sum((rest / rest.sum()) ** 2) - 1
        return float(chdtrc(dim * (dim + 1) / 2 - 1, max((self.freedom - rank) * dim * dispersion / 2, 0)))

    def count_above(self, level: float) -> int:
        """Eigenvalues that tie with `level` up to rounding are not above it."""
        return int((self.eigenvalues > level * (1 + 1e-10)).sum())


def decompose(data: NDArray[np.floating], *, centre: bool) -> Spectrum:
    """The covariance is divided by the degrees of freedom, so Gaussian data give exactly a Wishart matrix."""
    samples, dim = data.shape
    freedom = samples - centre
    with np.errstate(over="ignore", invalid="ignore"):
        # Subtracting the first row first makes a constant column exactly zero.
        mean = data[0].astype(np.float64) if centre else np.zeros(dim)
        rows = data - mean
        if centre:
            shift = rows.mean(axis=0)
            rows -= shift
            mean += shift
        mean_squares = np.einsum("ij,ij->j", rows, rows) / samples
    size = mean_squares.max()
    if not size < 1e280 or (size < 1e-280 and rows.any()):
        raise InputError("the variances of the data are outside 1e-280 to 1e280: rescale the data")

    squares, directions = _from_gram(rows, min(freedom, dim)) or from_svd(rows, complete=False)
    eigenvalues = squares[: min(freedom, dim)] / freedom
    directions = directions[: len(eigenvalues)]

    # Each entry was rounded to the input's precision, in proportion to its size before centring.
    entry_error = float(np.finfo(data.dtype).eps) * np.hypot(np.sqrt(mean_squares), mean * (mean_squares > 0))
    noise = np.einsum("ij,ij,j->i", directions, directions, entry_error**2) * (1 + np.sqrt(dim / freedom)) ** 2
    real = np.flatnonzero(eigenvalues > 4 * noise)
    rank = real[-1] + 1 if len(real) else 0
    return Spectrum(rows, mean, centre, eigenvalues[:rank], directions[:rank])


def from_scatter(scatter: Floats, rank: int) -> tuple[Floats, Floats] | None:
    """Descending eigenvalues and their vectors as rows; None if the first `rank` of them would be inaccurate."""
    values, vectors = np.linalg.eigh(scatter)
    values, vectors = values[::-1], np.ascontiguousarray(vectors.T[::-1])
    if not values[rank - 1] > _GRAM_RATIO * values[0]:
        return None
    values[rank:] = 0
    return values, vectors


def from_svd(rows: Floats, *, complete: bool) -> tuple[Floats, Floats]:
    """Squared singular values, zero where they are rounding error, and the right singular vectors as rows."""
    samples, dim = rows.shape
    reduced = np.asarray(np.linalg.qr(rows, mode="r")) if samples > dim else rows
    _, values, vectors = np.linalg.svd(reduced, full_matrices=complete)
    values[values <= values[0] * max(samples, dim) * _ROUNDING] = 0
    return values**2, vectors


def _from_gram(rows: Floats, rank: int) -> tuple[Floats, Floats] | None:
    if rows.shape[0] >= rows.shape[1]:
        return from_scatter(rows.T @ rows, rank)
    found = from_scatter(rows @ rows.T, rank)
    if found is None:
        return None
    squares, left = found[0][:rank], found[1][:rank]
    return squares, (left / np.sqrt(squares)[:, None]) @ rows
