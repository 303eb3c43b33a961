"""ε-PCA as a scikit-learn estimator."""

import math
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from symgeo.errors import InputError
from symgeo.estimators.extra import needs_data_extra
from symgeo.estimators.selection import RANK_RULES, SHRINKAGE_RULES, choose
from symgeo.estimators.signals import count_signals
from symgeo.estimators.spectrum import Floats, decompose

with needs_data_extra("EpsilonPCA"):
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import Tags, check_array, check_random_state
    from sklearn.utils.extmath import svd_flip
    from sklearn.utils.validation import check_is_fitted, validate_data

# Narrow floats keep their type on the way in, as it tells how much of the spectrum is rounding error.
_FLOATS = [np.float64, np.float32, np.float16]


class EpsilonPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A Gaussian that keeps the leading principal directions and gives all the others the variance `epsilon`.

    Parameters
    ----------
    epsilon : float or "auto", default="auto"
        The floor, a variance in the data's units. "auto" chooses it on held-out rows.
    rank : int, "auto", "cutoff" or "phase", default="auto"
        How many directions to keep. "auto" chooses on held-out rows; "cutoff" keeps the eigenvalues above the floor;
        "phase" is the three-phase rule, which is optimal for isotropic data.
    assume_centered : bool, default=False
        Take the mean to be zero and divide the covariance by n_samples, not by n_samples - 1.
    shrinkage : float in [0, 1], "nonlinear" or "auto", default="auto"
        How far the kept eigenvalues move towards the mean eigenvalue. "nonlinear" replaces each by an estimate of the
        true variance along its direction. "auto" is 0, unless `epsilon` and `rank` are both "auto" and shrinking
        clearly wins on held-out rows: their loss then weighs the linear and the nonlinear models.

    Attributes
    ----------
    n_components_, epsilon_, shrinkage_
        The rank, which may be 0, the floor and the shrinkage in use.
    nonlinear_ : bool
        Whether the shrinkage is nonlinear. `shrinkage_` is then the linear share that comes closest.
    n_signals_ : int
        How many components stand out from the noise. The rank counts all the directions that help prediction.
    mean_ : ndarray of shape (n_features,)
    components_ : ndarray of shape (n_components_, n_features)
        The kept directions, as orthonormal rows.
    explained_variance_ : ndarray of shape (n_components_,)
        The model's variance along each of them.
    explained_variance_ratio_ : ndarray of shape (n_components_,)
        The share of the data's variance along each of them, before any shrinkage, as in PCA.
    covariance_, precision_ : ndarray of shape (n_features, n_features)
        Built at each access; no method needs them.
    """

    def __init__(
        self,
        epsilon: float | str = "auto",
        rank: int | str = "auto",
        *,
        assume_centered: bool = False,
        shrinkage: float | str = "auto",
    ) -> None:
        self.epsilon = epsilon
        self.rank = rank
        self.assume_centered = assume_centered
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit the model to the rows of `X`; `y` is ignored."""
        self._check_parameters()
        data = validate_data(self, X, dtype=_FLOATS, ensure_min_samples=1 if self.assume_centered else 2)
        spectrum = decompose(data, centre=not self.assume_centered)
        choice = choose(spectrum, self.epsilon, self.rank, self.shrinkage)
        self._choice = choice
        self.n_components_ = choice.rank
        self.epsilon_ = choice.epsilon
        self.shrinkage_ = choice.share(spectrum)
        self.nonlinear_ = choice.shrinkage.is_nonlinear
        self.n_signals_ = count_signals(spectrum.rows, centred=spectrum.centred)
        self.mean_ = spectrum.mean
        _, self.components_ = svd_flip(None, spectrum.directions[: choice.rank].copy(), u_based_decision=False)
        self.explained_variance_ = choice.variances(spectrum)
        self.explained_variance_ratio_ = spectrum.eigenvalues[: choice.rank] / spectrum.eigenvalues.sum()
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The coordinates of each row along the kept directions."""
        data = self._rows(X)
        return ((data - self.mean_) @ self.components_.T).astype(data.dtype, copy=False)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The rows that have these coordinates and nothing in the discarded directions."""
        check_is_fitted(self)
        # check_array cannot read a DataFrame with no columns, which is what rank 0 transforms to.
        coordinates = check_array(np.asarray(X), ensure_min_features=0)
        if coordinates.shape[1] != self.n_components_:
            raise InputError(f"X has {coordinates.shape[1]} columns, but the model has rank {self.n_components_}")
        return coordinates @ self.components_ + self.mean_

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log-density of each row, in nats."""
        rows = self._rows(X) - self.mean_
        coordinates = rows @ self.components_.T
        cost = (coordinates**2 / self.explained_variance_ + np.log(2 * np.pi * self.explained_variance_)).sum(axis=1)
        if self._discarded:
            # A difference of squared norms would cancel when the floor is tiny.
            rows -= coordinates @ self.components_
            cost += np.einsum("ij,ij->i", rows, rows) / self.epsilon_
            cost += self._discarded * np.log(2 * np.pi * self.epsilon_)
        return -cost / 2

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean log-density of the rows, in nats; `y` is ignored."""
        return float(self.score_samples(X).mean())

    def sample(self, n_samples: int = 1, *, random_state: Any = None) -> Floats:
        """Draw rows from the model. `random_state` is a seed, a NumPy Generator or a RandomState."""
        check_is_fitted(self)
        rng = random_state if isinstance(random_state, np.random.Generator) else check_random_state(random_state)
        white = rng.standard_normal((n_samples, self.n_features_in_))
        stretch = np.sqrt(self.explained_variance_) - np.sqrt(self.epsilon_)
        return self.mean_ + np.sqrt(self.epsilon_) * white + (white @ self.components_.T * stretch) @ self.components_

    def get_covariance(self) -> Floats:
        """`covariance_`, under the name that PCA gives it."""
        return self.covariance_

    def get_precision(self) -> Floats:
        """`precision_`, under the name that PCA gives it."""
        return self.precision_

    @property
    def covariance_(self) -> Floats:
        return self._matrix_power(1)

    @property
    def precision_(self) -> Floats:
        return self._matrix_power(-1)

    def _check_parameters(self) -> None:
        if not (
            _is_one_of(self.epsilon, ("auto",))
            or (isinstance(self.epsilon, Real) and 0 < float(self.epsilon) < math.inf)
        ):
            raise InputError(f"epsilon must be a positive, finite number or 'auto', not {self.epsilon!r}")
        if not (_is_one_of(self.rank, RANK_RULES) or (isinstance(self.rank, Integral) and int(self.rank) >= 0)):
            raise InputError(f"rank must be a whole number from 0 up or one of {RANK_RULES}, not {self.rank!r}")
        share = self.shrinkage
        if not (_is_one_of(share, SHRINKAGE_RULES) or (isinstance(share, Real) and 0 <= float(share) <= 1)):
            raise InputError(f"shrinkage must be a number from 0 to 1 or one of {SHRINKAGE_RULES}, not {share!r}")
        if not isinstance(self.assume_centered, bool | np.bool_):
            raise InputError(f"assume_centered must be True or False, not {self.assume_centered!r}")

    def _matrix_power(self, power: int) -> Floats:
        check_is_fitted(self)
        floor = self.epsilon_**power if self._discarded else 0.0
        matrix = self.components_.T * (self.explained_variance_**power - floor) @ self.components_
        matrix[np.diag_indices_from(matrix)] += floor
        return (matrix + matrix.T) / 2

    def _rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=_FLOATS[:2], reset=False)

    @property
    def _discarded(self) -> int:
        return self.n_features_in_ - self.n_components_

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __dir__(self) -> list[str]:
        # Notebooks and scikit-learn's HTML display read every listed attribute, which must not build N×N matrices.
        return [name for name in object.__dir__(self) if name not in ("covariance_", "precision_")]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _is_one_of(value: object, words: tuple[str, ...]) -> bool:
    return isinstance(value, str) and value in words
