"""Centred Gaussians and four families of them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from symgeo.decomposition import inputs
from symgeo.decomposition.interface import Distribution, Family, Projection
from symgeo.errors import InputError
from symgeo.numerics.checks import positive_number
from symgeo.theory import gaussian as theory

_ARGUMENTS = sympy.symbols("a b c")
_kl = sympy.lambdify(_ARGUMENTS, theory.kl_from_invariants(*_ARGUMENTS), "math")
_scalar_kl = sympy.lambdify(_ARGUMENTS[:2], theory.scalar_kl(*_ARGUMENTS[:2]), "math")
_entropy = sympy.lambdify(_ARGUMENTS[:2], theory.entropy(*_ARGUMENTS[:2]), "math")


class Gaussian(Distribution):
    """N(0, covariance), for a positive definite covariance. A sample has one observation in each row."""

    def __init__(self, covariance: ArrayLike) -> None:
        matrix = inputs.real_array("covariance", covariance, 2)
        self.dim = len(matrix)
        if matrix.shape != (self.dim, self.dim):
            raise InputError(f"covariance must be square, not of shape {matrix.shape}")
        deviations = np.sqrt(np.abs(matrix.diagonal()))
        if (np.abs(matrix - matrix.T) > 1e-6 * np.outer(deviations, deviations)).any():
            raise InputError("covariance is not symmetric")
        self.covariance = (matrix + matrix.T) / 2
        self.covariance.flags.writeable = False
        try:
            self._root = np.linalg.cholesky(self.covariance)
        except np.linalg.LinAlgError:
            raise InputError("covariance is not positive definite") from None
        # Rounding lets the factorisation of a singular matrix succeed, with a pivot that is only noise.
        if ((self._root.diagonal() / deviations) ** 2).min() < 16 * self.dim * np.finfo(float).eps:
            raise InputError("covariance is not positive definite: it is singular to working precision")

    def __repr__(self) -> str:
        return f"<Gaussian in {self.dim} dimensions>"

    def kl(self, other: "Gaussian") -> float:
        _require_gaussian(other, self.dim)
        whitened = solve_triangular(other._root, self._root, lower=True, check_finite=False)
        return max(float(_kl(np.sum(whitened**2), -2 * np.log(whitened.diagonal()).sum(), self.dim)), 0.0)

    def entropy(self) -> float:
        return float(_entropy(2 * np.log(self._root.diagonal()).sum(), self.dim))

    def sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        return rng.standard_normal((size, self.dim)) @ self._root.T

    @classmethod
    def e_mixture(cls, models: Sequence["Gaussian"], weights: np.ndarray) -> "Gaussian":
        # Averaging the precisions in the frame of one model keeps a shared bad conditioning out of the inversions.
        frame = models[0]._root
        precision = np.zeros_like(frame)
        for model, weight in zip(models, weights, strict=True):
            whitened = solve_triangular(model._root, frame, lower=True, check_finite=False)
            precision += weight * (whitened.T @ whitened)
        factor = solve_triangular(np.linalg.cholesky(precision), frame.T, lower=True)
        return Gaussian(factor.T @ factor)


def _require_gaussian(law: object, dim: int) -> None:
    if not isinstance(law, Gaussian) or law.dim != dim:
        found = repr(law) if isinstance(law, Gaussian) else type(law).__name__
        raise InputError(f"expected a Gaussian in {dim} dimensions, not {found}")


def _second_moment(data: Any, dim: int, least: int) -> np.ndarray:
    rows = inputs.real_array("data", data, 2)
    if rows.shape[1] != dim or len(rows) < least:
        raise InputError(f"data must have {dim} columns and at least {least} rows, not shape {rows.shape}")
    return rows.T @ rows / len(rows)


def _minimum_samples(dim: int, rank: int) -> int:
    """The fewest samples D that give the inverse of the rank-th Wishart eigenvalue a finite mean.

    That eigenvalue is below t with probability of order t^((dim - rank + 1)(D - rank + 1)/2).
    """
    return rank - 1 + math.ceil(3 / (dim - rank + 1)) if rank else 1


class FullGaussian(Family[Gaussian]):
    """Every centred Gaussian. `fit` is maximum likelihood."""

    flat = True

    def __init__(self, dim: int) -> None:
        self.dim = inputs.count("dim", dim, 1)
        self.minimum_samples = _minimum_samples(self.dim, self.dim)

    def project(self, truth: Gaussian) -> Projection[Gaussian]:
        _require_gaussian(truth, self.dim)
        return Projection(truth)

    def fit(self, data: Any) -> Gaussian:
        return Gaussian(_second_moment(data, self.dim, self.dim))


class DiagonalGaussian(Family[Gaussian]):
    """Centred Gaussians with independent coordinates. `fit` is maximum likelihood."""

    flat = True
    minimum_samples = _minimum_samples(1, 1)

    def __init__(self, dim: int) -> None:
        self.dim = inputs.count("dim", dim, 1)

    def project(self, truth: Gaussian) -> Projection[Gaussian]:
        _require_gaussian(truth, self.dim)
        return Projection(Gaussian(np.diag(truth.covariance.diagonal())))

    def fit(self, data: Any) -> Gaussian:
        return Gaussian(np.diag(_second_moment(data, self.dim, 1).diagonal()))


class _FlooredFamily(Family[Gaussian]):
    """`rank` free variances, and the floor `epsilon` in every other direction."""

    def __init__(self, dim: int, *, rank: int, epsilon: float) -> None:
        self.dim = inputs.count("dim", dim, 1)
        self.rank = inputs.count("rank", rank, 0, self.dim)
        self.epsilon = positive_number("epsilon", epsilon)
        self.minimum_samples = _minimum_samples(self.dim, self.rank)

    def _floored(self, variances: np.ndarray) -> np.ndarray:
        return np.where(np.arange(self.dim) < self.rank, variances, self.epsilon)


class DiamondGaussian(_FlooredFamily):
    """The ⋄ family, diag(d_1, ..., d_rank, epsilon, ..., epsilon) (eq. 22).

    `fit` puts the largest sample eigenvalues on the diagonal (eq. 23), which suits an isotropic truth only.
    """

    flat = True

    def project(self, truth: Gaussian) -> Projection[Gaussian]:
        _require_gaussian(truth, self.dim)
        return Projection(Gaussian(np.diag(self._floored(truth.covariance.diagonal()))))

    def fit(self, data: Any) -> Gaussian:
        spectrum = np.linalg.eigvalsh(_second_moment(data, self.dim, self.rank))
        return Gaussian(np.diag(self._floored(spectrum[::-1])))


class EigenEpsilonPCA(_FlooredFamily):
    """Covariances with at most `rank` eigenvalues other than `epsilon` (eq. 17). `fit` keeps the largest (eq. 18)."""

    def __init__(self, dim: int, *, rank: int, epsilon: float) -> None:
        super().__init__(dim, rank=rank, epsilon=epsilon)
        self.flat = self.rank in (0, self.dim)

    def project(self, truth: Gaussian) -> Projection[Gaussian]:
        """Free the eigendirections that the floor fits worst, on either side of it.

        This is the global optimum: a subspace gains that misfit summed over its Ritz values, the misfit grows away
        from the floor, and by interlacing Ritz values are never further out than eigenvalues.
        """
        _require_gaussian(truth, self.dim)
        axes, deviations, _ = np.linalg.svd(truth._root)
        spectrum = deviations**2
        order = np.argsort([-_scalar_kl(variance, self.epsilon) for variance in spectrum], kind="stable")
        return Projection(self._member(spectrum[order], axes[:, order]))

    def fit(self, data: Any) -> Gaussian:
        spectrum, axes = np.linalg.eigh(_second_moment(data, self.dim, self.rank))
        return self._member(spectrum[::-1], axes[:, ::-1])

    def _member(self, spectrum: np.ndarray, axes: np.ndarray) -> Gaussian:
        return Gaussian((axes * self._floored(spectrum)) @ axes.T)
