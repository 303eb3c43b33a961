"""How many components the columns of a table share, whatever the units and the noise of each column.

The model is that of factor analysis: k common factors, and independent noise of its own size in each column. Given k,
the columns are divided by their estimated noise, which makes the rest of the spectrum Marchenko-Pastur if k is right.
The Tracy-Widom law then tests for one factor more.

Real tables are never exactly such a model, and with enough rows ever more factors are significant. So a factor counts
only if it is also large by one of two measures: see `_count_factors`.
"""

import math
from functools import cache

import numpy as np
from scipy.linalg import lapack
from scipy.special import chdtrc, chdtri, polygamma

from symgeo.estimators.spectrum import Floats
from symgeo.numerics.laguerre import typical_eigenvalues
from symgeo.numerics.tracy_widom import TracyWidom, largest_eigenvalue_scale

_LEVEL = 0.05
_LEVEL_OF_ONE_MORE = 0.01
_LEVEL_OF_A_LONE_FACTOR = 0.004
_LEVEL_OF_UNEQUAL_NOISE = 0.01
_LOUD = 2.5
_LEAST_EQUAL_COLUMNS = 8
_CLEAR_GAP = 1.4
_MOST_FITS = 8
_MOST_UPDATES = 30
_LEAST_NOISE = 1e-10  # as a share of a column's variance, below which a correlation matrix has too few digits

_quantile = cache(TracyWidom(1).isf)


def count_signals(rows: Floats, *, centred: bool) -> int:
    """`rows` have had their mean taken off if `centred`."""
    if (repeats := repeated_rows(rows)).any():
        rows = rows[~repeats]
        if centred:
            rows -= rows[0].copy()  # first, so that a constant column becomes exactly zero
            rows -= rows.mean(axis=0)
    sizes, freedom = _sizes(rows), len(rows) - centred
    columns = _distinct_columns(rows, sizes)
    if min(len(columns), freedom) < 2:
        return 0
    shared, noise_shares = _count_factors(_correlation_root(rows, columns, sizes[columns]), freedom)
    noise = noise_shares * sizes[columns] ** 2 / freedom
    loud = rows[:, columns[_loud_columns(noise, freedom - shared)]]
    # One wild value makes a column loud too, but does not move its median.
    spreads = np.median(loud**2, axis=0) / chdtri(1, 0.5)
    return shared + int((spreads > _LOUD * np.median(noise)).sum())


def _count_factors(root: Floats, freedom: int) -> tuple[int, Floats]:
    """The last significant factor that passes Horn's test or stands clear of the next eigenvalue, and the noise.

    Horn's test asks more of a factor than an average column has, and so misses weak factors beside strong ones. Those
    are found by their gap, which is Gavish and Donoho's margin over the bulk with the next eigenvalue as its edge.
    """
    dim = root.shape[1]
    noise = np.ones(dim)
    values = np.linalg.eigvalsh(root @ root.T)[::-1]
    typical = typical_eigenvalues(*sorted((dim, freedom)))[::-1] / freedom
    relative = values[: len(typical)] / typical[: len(values)]
    by_horn = _leading(relative > 1)
    signals = factors = _leading(relative * typical[0] > _noise_edge(dim, freedom, _LEVEL))
    if not signals:
        return 0, noise
    beyond_doubt = values[0] > _noise_edge(dim, freedom, _LEVEL_OF_A_LONE_FACTOR)

    values, vectors = _eigenpairs(root)
    for _ in range(_MOST_FITS):
        if factors >= len(values) or not _can_test(factors, dim, freedom):
            break
        noise = _fit_noise(root, noise, vectors[:, :factors], freedom)
        values, vectors = _eigenpairs(root / np.sqrt(noise))
        # Each factor takes a column and a row from the noise.
        rest, edge = values[factors:], _noise_edge(dim - factors, freedom - factors, _LEVEL_OF_ONE_MORE)
        if not len(rest) or rest[0] <= edge * rest.sum() / (dim - factors):
            break
        # Factors that are not fitted yet hide in the noise estimates, so whatever stands out even so is real.
        found = max(factors + 1, _leading(values > _noise_edge(dim, freedom, _LEVEL_OF_ONE_MORE)))
        following = np.append(values[1:], 0)
        for candidate in range(factors + 1, found + 1):
            if candidate <= by_horn or values[candidate - 1] > _CLEAR_GAP * following[candidate - 1]:
                signals = candidate
        factors = found
    return signals if signals > 1 or beyond_doubt else 0, noise


def _loud_columns(noise: Floats, freedom: int) -> np.ndarray:
    """Where all columns but a few have the same noise, those few are spikes that happen to lie along an axis."""
    by_chance = chdtri(freedom, _LEVEL_OF_A_LONE_FACTOR / len(noise)) / chdtri(freedom, 0.5)
    loud = noise > np.median(noise) * max(_LOUD, by_chance)
    quiet = np.log(noise[~loud])
    if freedom < 2 or len(quiet) < max(_LEAST_EQUAL_COLUMNS, 3 * loud.sum()):
        return np.zeros_like(loud)
    # The log of a sample variance has the variance trigamma(freedom/2).
    chance = chdtrc(len(quiet) - 1, len(quiet) * quiet.var() / polygamma(1, freedom / 2))
    return loud & (chance > _LEVEL_OF_UNEQUAL_NOISE)


def repeated_rows(rows: Floats) -> np.ndarray:
    """Which rows are copies of earlier ones, unless the columns have so few values that chance explains it."""
    # A random projection finds the candidates. Its rounding may differ between two copies.
    probe = np.random.default_rng(0).standard_normal(rows.shape[1]) / _sizes(rows).clip(min=1e-300)
    prints = np.sort(rows @ probe)
    repeats = np.zeros(len(rows), dtype=bool)
    if not (np.diff(prints) <= 1e-13 * np.abs(prints).max()).any():
        return repeats
    log_pairs = 2 * math.log(len(rows))
    for column in rows.T:
        log_pairs += math.log(np.sum((np.unique_counts(column).counts / len(rows)) ** 2))
        if log_pairs < math.log(0.01):
            repeats[:] = True
            repeats[_first_copies(rows)] = False
            break
    return repeats


def _first_copies(rows: Floats) -> list[int]:
    first: dict[bytes, int] = {}
    for index, row in enumerate(rows):
        first.setdefault(row.tobytes(), index)
    return list(first.values())


def _sizes(rows: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", rows, rows))


def _distinct_columns(rows: Floats, sizes: Floats) -> np.ndarray:
    """Those that vary, without copies in any unit, unless copies are half or more, as in data of rank 1."""
    varying = np.flatnonzero(sizes)
    prints = np.abs(np.random.default_rng(0).standard_normal(len(rows)) @ rows)[varying] / sizes[varying]
    order = np.argsort(prints)
    distinct = np.sort(varying[order[np.diff(prints[order], prepend=-1) > 1e-12]])
    return distinct if 2 * len(distinct) > len(varying) else varying


def _correlation_root(rows: Floats, columns: np.ndarray, sizes: Floats) -> Floats:
    """A matrix Z, no taller than wide, for which Z'Z is the correlation matrix of these columns."""
    if len(rows) <= len(columns):
        root = rows[:, columns]
        root /= sizes
        return root
    # Cholesky's factor with pivoting, which a singular matrix has too.
    triangle, pivots, rank, _ = lapack.dpstrf((rows.T @ rows)[np.ix_(columns, columns)] / sizes / sizes[:, None])
    return np.triu(triangle[:rank])[:, np.argsort(pivots)]


def _eigenpairs(root: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of Z'Z that are more than rounding error, descending, and those of the vectors of ZZ'."""
    values, vectors = np.linalg.eigh(root @ root.T)
    count = int((values > 1e-13 * values[-1]).sum())
    return values[::-1][:count], np.ascontiguousarray(vectors[:, ::-1][:, :count])


def _fit_noise(root: Floats, noise: Floats, scores: Floats, freedom: int) -> Floats:
    """Each column's noise by maximum likelihood, with one step of subspace iteration for each update."""
    residuals = np.empty(root.shape)
    for _ in range(_MOST_UPDATES):
        deviations = np.sqrt(noise)[:, None]
        loadings = np.linalg.qr(root.T @ scores / deviations).Q
        scores = root @ (loadings / deviations)
        np.matmul(scores, (loadings * deviations).T, out=residuals)
        residuals -= root
        # A column pulls the factors towards itself, by its leverage.
        unexplained = np.maximum(1 - np.einsum("ij,ij->i", loadings, loadings), 1e-12)
        updated = np.clip(_sizes(residuals) ** 2 / unexplained, _LEAST_NOISE, 1)
        change, noise = np.abs(np.log(updated / noise)).max(), updated
        if change < 0.2 / math.sqrt(freedom):
            break
    return noise


def _can_test(factors: int, dim: int, freedom: int) -> bool:
    """Whether the model leaves anything to test: Ledermann's bound, and rows to spare."""
    return (dim - factors) ** 2 > dim + factors and freedom - factors >= 2


def _noise_edge(dim: int, freedom: int, level: float) -> float:
    """The eigenvalue that the correlations of pure noise exceed with this chance."""
    centre, spread = largest_eigenvalue_scale(dim, freedom)
    # Columns of fixed length lower the edge, as entries with an excess kurtosis of -2 do.
    return (centre + _quantile(level) * spread) / (1 + 2 / math.sqrt(dim * freedom))


def _leading(passes: np.ndarray) -> int:
    """How many pass before the first that fails."""
    return int(np.argmin(np.append(passes, False)))
