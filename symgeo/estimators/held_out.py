"""The held-out loss at every rank, floor and shrinkage, from one decomposition per fold.

A model's loss on a row depends only on the row's squared coordinates along the training directions. So each fold is
reduced to its eigenvalues and the held-out variance along each direction, and the rest is cumulative sums.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.shrinkage import Samples, Shrinkage
from symgeo.estimators.spectrum import Floats, Spectrum, from_scatter, from_svd


@dataclass(frozen=True)
class HeldOut:
    """Cross-validation of ranks 0 to `max_rank`, the most that every training fold supports."""

    shares: Floats
    """Each fold's share of the rows."""
    training: Samples
    """The variance in each fold's training rows."""
    variances: Floats
    """Folds by directions: the variance in the held-out rows."""
    residuals: Floats
    """By rank: the held-out variance outside the kept directions."""

    @property
    def max_rank(self) -> int:
        return self.variances.shape[1]

    def losses(self, floors: Floats | float, shrinkage: Shrinkage, dim: int) -> Floats:
        """Mean negative log-likelihood of a held-out row, by rank. `floors` is one floor, or one for each rank."""
        kept = shrinkage.variances(self.training)
        kept_cost = np.append(0, np.cumsum(self.shares @ (self.variances / kept + np.log(kept))))
        floor_cost = self.residuals / floors + (dim - np.arange(self.max_rank + 1)) * np.log(floors)
        return (kept_cost + floor_cost + dim * np.log(2 * np.pi)) / 2

    def cutoff_change(self, floor: float, shrinkage: Shrinkage) -> float:
        """The change in loss from rank 0 when each fold keeps its own eigenvalues above the floor."""
        kept = shrinkage.variances(self.training)
        changes = self.variances * (1 / kept - 1 / floor) + np.log(kept / floor)
        return float(self.shares @ changes.sum(axis=1, where=self.training.eigenvalues > floor)) / 2


def fold_rows(samples: int, folds: int) -> list[np.ndarray]:
    """The rows that each fold holds out. They are shuffled, as tables are often sorted, but always alike."""
    # RandomState, unlike Generator, promises the same stream in every NumPy release.
    return np.array_split(np.random.RandomState(0).permutation(samples), min(folds, samples))


def cross_validate(spectrum: Spectrum, folds: int) -> HeldOut:
    if spectrum.freedom < 2:
        raise InputError(f"{spectrum.samples} sample(s) are too few to hold any out: fix both epsilon and rank")
    shares, eigenvalues, variances = zip(*_folds(spectrum, folds), strict=True)
    max_rank = min(np.count_nonzero(values) for values in eigenvalues)
    # Summed from the small end, so that a residual of nearly zero keeps its digits.
    residuals = np.append(np.cumsum((np.array(shares) @ variances)[::-1])[::-1], 0)
    return HeldOut(
        shares=np.array(shares),
        training=Samples(
            eigenvalues=np.array([values[:max_rank] for values in eigenvalues]),
            mean_variances=np.array([values.sum() / spectrum.dim for values in eigenvalues]),
            freedoms=tuple(spectrum.freedom - round(share * spectrum.samples) for share in shares),
            dim=spectrum.live_dim,
        ),
        variances=np.array(variances)[:, :max_rank],
        residuals=residuals[: max_rank + 1],
    )


def _folds(spectrum: Spectrum, folds: int) -> Iterator[tuple[float, Floats, Floats]]:
    rank = len(spectrum.eigenvalues)
    # Every row lies in the span of the directions, so wide data shrink to a square without loss.
    rows = spectrum.rows if rank == spectrum.dim else spectrum.rows @ spectrum.directions.T
    scatter = rows.T @ rows
    for held in fold_rows(spectrum.samples, folds):
        if rank == 0:
            yield len(held) / spectrum.samples, np.zeros(0), np.zeros(0)
            continue
        test = rows[held]
        trained = spectrum.samples - len(held)
        freedom = trained - spectrum.centred
        mean = -test.sum(axis=0) / trained if spectrum.centred else np.zeros(rank)
        training_scatter = scatter - test.T @ test - trained * np.outer(mean, mean)
        # If the held-out rows carry nearly all the variance, that subtraction has cancelled every digit.
        accurate = np.trace(training_scatter) > 1e-3 * np.trace(scatter)
        found = from_scatter(training_scatter, min(freedom, rank)) if accurate else None
        if found is None:
            training = np.delete(rows, held, axis=0)
            if spectrum.centred:
                mean = training[0] + (training - training[0]).mean(axis=0)
            found = from_svd(training - mean, complete=True)
        squares, directions = found
        yield (
            len(held) / spectrum.samples,
            squares[:freedom] / freedom,
            (((test - mean) @ directions.T) ** 2).mean(axis=0),
        )
