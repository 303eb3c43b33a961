"""epsilon-PCA on isotropic data, where the error of every rank follows from the sample eigenvalues alone."""

from dataclasses import dataclass

import numpy as np

from symgeo.numerics.floats import excess
from symgeo.simulation.tally import Tally
from symgeo.simulation.wishart import draw_spectra


@dataclass(frozen=True)
class IsotropicTotals:
    """What some trials contribute. Index i stands for the eigenvalue in place i + 1 from the top."""

    kept_error: Tally
    """The error of the directions up to and including this one."""
    eigenvalues: Tally
    inverse: np.ndarray
    """The sum over trials of 1/lam."""

    @property
    def count(self) -> int:
        return self.kept_error.count

    def __add__(self, other: "IsotropicTotals") -> "IsotropicTotals":
        return IsotropicTotals(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def data_bias(self) -> np.ndarray:
        """The bias of ranks 1, 2, ... in the diagonal family, whose e-mixture has the harmonic means as variances."""
        return np.cumsum(excess(self.count / self.inverse)) / 2


def isotropic_block(dim: int, samples: int, generator: np.random.Generator, trials: int) -> IsotropicTotals:
    spectra = draw_spectra(dim, samples, generator, trials)
    return IsotropicTotals(Tally.of(kept_errors(spectra)), Tally.of(spectra), (1 / spectra).sum(axis=0))


def kept_errors(spectra: np.ndarray) -> np.ndarray:
    """For ranks 1, 2, ..., the part of the KL divergence that the kept directions cause."""
    return np.cumsum(excess(spectra), axis=-1) / 2


def floor_errors(dim: int, epsilon: float) -> np.ndarray:
    """For ranks 0 to dim, the part that the directions at the floor cause: the model error."""
    return np.arange(dim, -1, -1) * excess(epsilon) / 2
