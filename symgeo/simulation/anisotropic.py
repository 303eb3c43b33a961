"""epsilon-PCA under any true spectrum, where the sample eigenvectors matter too.

The learner is rotation-equivariant, so nothing is lost by taking the true covariance diagonal.
"""

from dataclasses import dataclass

import numpy as np

from symgeo.numerics.floats import excess
from symgeo.simulation.tally import Tally
from symgeo.simulation.threads import one_thread


@dataclass(frozen=True)
class AnisotropicTotals:
    """What some trials contribute, for the ranks 0 to min(dim, samples)."""

    error: Tally
    precision: np.ndarray
    """The summed diagonal of each rank's precision matrix, one row a rank. By symmetry its mean has no other entry."""
    eigenvalues: Tally
    variances: np.ndarray
    """The summed true variance along each sample eigenvector."""
    overlaps: Tally
    above_floor: int

    @property
    def count(self) -> int:
        return self.error.count

    def __add__(self, other: "AnisotropicTotals") -> "AnisotropicTotals":
        return AnisotropicTotals(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def mean_variances(self, samples: int) -> np.ndarray:
        """The null space of the sample has no preferred basis, so its directions share one mean."""
        means = self.variances / self.count
        if samples < len(means):
            means[samples:] = means[samples:].mean()
        return means

    def mixture_error(self, truth: np.ndarray) -> np.ndarray:
        """The KL divergence from the truth to the e-mixture of the trained models."""
        return excess(self.count / (self.precision * truth)).sum(axis=1) / 2


def block_size(dim: int) -> int:
    """Trials in a block: some 30 ms of work. Changing this changes what a seed gives."""
    return int(np.clip(2**17 // dim**2, 1, 1024))


def least_errors(truth: np.ndarray, epsilon: float) -> np.ndarray:
    """The model error of ranks 0 to dim: the best model frees the directions that the floor fits worst."""
    return _from_end(np.sort(excess(epsilon / truth))[::-1]) / 2


def anisotropic_block(
    truth: np.ndarray, samples: int, epsilon: float, spikes: int, generator: np.random.Generator, trials: int
) -> AnisotropicTotals:
    values, squares = draw_eigenpairs(truth, samples, generator, trials)
    ranks = values.shape[1] + 1
    variances = (squares * truth).sum(axis=2)
    rotation = np.log(variances / truth).sum(axis=1, keepdims=True)
    kept = _from_start(excess(values / variances[:, : ranks - 1]), axis=1)
    pinned = _from_end(excess(epsilon / variances), axis=1)[:, :ranks]
    kept_precision = _from_start((squares[:, : ranks - 1] / values[:, :, None]).sum(axis=0))
    pinned_precision = _from_end(squares.sum(axis=0))[:ranks] / epsilon
    # Equal spikes share an eigenspace, and only the overlap with all of it is defined.
    same_space = truth[:spikes, None] == truth
    return AnisotropicTotals(
        error=Tally.of((kept + pinned + rotation) / 2),
        precision=kept_precision + pinned_precision,
        eigenvalues=Tally.of(values),
        variances=variances.sum(axis=0),
        overlaps=Tally.of((squares[:, :spikes] * same_space).sum(axis=2)),
        above_floor=int((values > epsilon).sum()),
    )


def draw_eigenpairs(
    truth: np.ndarray, samples: int, generator: np.random.Generator, trials: int
) -> tuple[np.ndarray, np.ndarray]:
    """The positive sample eigenvalues, descending, and the squared entries of all eigenvectors, one row a vector.

    Bartlett's triangular factor stands in for the data, so the cost does not grow with the samples.
    """
    rows = np.arange(min(len(truth), samples))
    factor = np.triu(generator.standard_normal((trials, len(rows), len(truth))), 1)
    factor[:, rows, rows] = np.sqrt(generator.chisquare(samples - rows, (trials, len(rows))))
    with one_thread():
        _, singular, vectors = np.linalg.svd(factor * np.sqrt(truth / samples))
    return singular**2, vectors**2


def _from_start(terms: np.ndarray, axis: int = 0) -> np.ndarray:
    """The sums of the first 0, 1, ..., n terms."""
    return np.insert(np.cumsum(terms, axis=axis), 0, 0, axis=axis)


def _from_end(terms: np.ndarray, axis: int = 0) -> np.ndarray:
    """The sums of all but the first 0, 1, ..., n terms."""
    return np.flip(_from_start(np.flip(terms, axis), axis), axis)
