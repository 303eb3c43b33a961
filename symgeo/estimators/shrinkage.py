"""The variance that a model gives each kept direction, in place of its sample eigenvalue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import isotonic_regression

from symgeo.estimators.spectrum import Floats


@dataclass(frozen=True)
class Samples:
    """The descending eigenvalues of one or more sample covariances, one row each."""

    eigenvalues: Floats
    mean_variances: Floats
    freedoms: tuple[int, ...]
    dim: int

    @cached_property
    def true_variances(self) -> Floats:
        rows = zip(self.eigenvalues, self.freedoms, strict=True)
        return np.array([estimate_true_variances(values, self.dim, freedom) for values, freedom in rows])


@dataclass(frozen=True)
class Shrinkage:
    """A weighted sum of three estimates and a constant. Each weight is one number, or one for each direction."""

    sample: Floats | float = 0.0
    nonlinear: Floats | float = 0.0
    mean: Floats | float = 0.0
    constant: Floats | float = 0.0

    @classmethod
    def towards_mean(cls, share: float, *, nonlinear: bool = False) -> "Shrinkage":
        return cls(nonlinear=1 - share, mean=share) if nonlinear else cls(sample=1 - share, mean=share)

    @property
    def is_nonlinear(self) -> bool:
        return bool(np.any(self.nonlinear))

    @property
    def is_none(self) -> bool:
        return not self.is_nonlinear and not np.any(self.mean)

    def variances(self, samples: Samples) -> Floats:
        """One row for each sample covariance."""
        sample, nonlinear, mean, constant = (
            weight[: samples.eigenvalues.shape[1]] if isinstance(weight, np.ndarray) else weight
            for weight in (self.sample, self.nonlinear, self.mean, self.constant)
        )
        linear = sample * samples.eigenvalues + mean * samples.mean_variances[:, None] + constant
        return linear + nonlinear * samples.true_variances if self.is_nonlinear else linear


def estimate_true_variances(eigenvalues: Floats, dim: int, freedom: int) -> Floats:
    """Nonlinear shrinkage: s = 1/(lam |v|^2) of `theory.covariance`, with v taken from the sample itself.

    The sample's Stieltjes transform is read just off the real axis, at the distance that Ledoit and Wolf give in
    "Quadratic shrinkage for large covariance matrices". The result descends, and keeps the total variance.
    """
    count = len(eigenvalues)
    if not count:
        return eigenvalues
    values = eigenvalues / eigenvalues[0]
    bandwidth = min(dim / freedom, freedom / dim) ** 0.7 / dim**0.35
    transform = np.reciprocal(values - values[:, None] * (1 + 1j * bandwidth)).sum(axis=1) / freedom
    # v also counts the zero eigenvalues of the Gram matrix of the rows.
    variances = values / np.abs(values * transform - (1 - count / freedom)) ** 2
    # Rows too few to span the columns leave variance in the null space, where s = 1/((alpha - 1) v(0)).
    unseen = count / np.mean(1 / values) if dim > count >= freedom - 1 else 0
    variances *= eigenvalues.sum() / (variances.sum() + unseen)
    return isotonic_regression(variances, increasing=False).x
