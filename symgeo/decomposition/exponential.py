"""Exponential families on a finite set."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth

from symgeo.decomposition import inputs
from symgeo.decomposition.discrete import Discrete, FiniteFamily, Member, normalise, require_discrete
from symgeo.decomposition.interface import Projection
from symgeo.errors import InputError

_MOMENT_TOLERANCE = 1e-12
_NEWTON_STEPS = 500


class LinearFamily(FiniteFamily):
    """An exponential family, in coordinates whose statistics are orthonormal under the uniform law."""

    flat = True
    _log_base: np.ndarray | float = 0.0
    _size: int

    @abstractmethod
    def _means(self, table: np.ndarray) -> np.ndarray:
        """The sum of each statistic against a table over the states."""

    @abstractmethod
    def _moments(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the covariance of the statistics."""

    def project(self, truth: Discrete) -> Projection[Discrete]:
        """Match the moments by Newton's method. A projection at infinite parameters is approached to tolerance."""
        require_discrete(truth, self.states)
        target_table = truth.probabilities
        target = self._means(target_table)
        coordinates = np.zeros(self._size)
        log_table = normalise(self._log_weights(coordinates))
        for _ in range(_NEWTON_STEPS):
            mean, covariance = self._moments(np.exp(log_table))
            residual = target - mean
            distance = np.linalg.norm(residual)
            if distance <= _MOMENT_TOLERANCE * max(1.0, float(np.linalg.norm(target))):
                return Projection(Member(self, coordinates))
            # Damping in proportion to the residual bounds the step near the boundary and keeps quadratic convergence.
            step = np.linalg.solve(covariance + 0.02 * distance * np.eye(self._size), residual)
            likelihood = target_table @ log_table
            rounding = 1e-13 * (1 + abs(likelihood) + np.abs(coordinates).sum())
            while True:
                log_table = normalise(self._log_weights(coordinates + step))
                if target_table @ log_table >= likelihood + 0.1 * (residual @ step) - rounding:
                    break
                step /= 2
            coordinates = coordinates + step
        raise ArithmeticError(f"the projection did not converge: the moments are still {distance:.1e} apart")

    def contains(self, model: Discrete) -> bool:
        require_discrete(model, self.states)
        if self._made(model):
            return True
        table = model.log_probabilities
        if not np.isfinite(table).all():
            return False
        nearest = normalise(self._log_weights(self._coordinates(table - self._log_base)))
        return bool(np.abs(nearest - table).max() <= 1e-6)

    def _coordinates(self, log_weights: np.ndarray) -> np.ndarray:
        return self._means(log_weights) / self.states

    def _require_member(self, model: Discrete) -> None:
        if not self.contains(model):
            raise InputError(f"the model is not a member of this {type(self).__name__}")


class ExponentialFamily(LinearFamily):
    """Q(v) proportional to base[v] exp(statistics[v] . theta) (eq. 5), with one row of `statistics` for each state.

    The statistics may be redundant and of any scale.
    """

    def __init__(self, statistics: ArrayLike, *, base: ArrayLike | None = None, prior: float = 1.0) -> None:
        table = inputs.real_array("statistics", statistics, 2)
        super().__init__(len(table), prior)
        if base is not None:
            measure = inputs.vector("base", base, self.states)
            if measure.min() <= 0:
                raise InputError(f"base must be positive, but entry {measure.argmin()} is {measure.min():g}")
            self._log_base = np.log(measure)
        # Subtracting a row first turns a constant statistic into exact zeros, which no rescaling can magnify.
        shifted = table - table[0]
        centred = shifted - shifted.mean(axis=0)
        spread = np.abs(centred).max(axis=0)
        self._scales = np.where(spread > 0, spread, 1.0)
        self._standardised = centred / self._scales
        self._basis = orth(self._standardised, rcond=1e-12) * np.sqrt(self.states)
        self._size = self._basis.shape[1]

    def model(self, parameters: ArrayLike) -> Discrete:
        """The member with these natural parameters."""
        theta = inputs.vector("parameters", parameters, len(self._scales))
        return Member(self, self._coordinates(self._standardised @ (theta * self._scales)))

    def parameters(self, model: Discrete) -> np.ndarray:
        """Natural parameters of a member: one choice among many if the statistics are redundant."""
        self._require_member(model)
        exponent = model.log_probabilities - self._log_base
        return np.linalg.lstsq(self._standardised, exponent - exponent.mean(), rcond=1e-12)[0] / self._scales

    def _log_weights(self, coordinates: np.ndarray) -> np.ndarray:
        return self._log_base + self._basis @ coordinates

    def _means(self, table: np.ndarray) -> np.ndarray:
        return table @ self._basis

    def _moments(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean = self._means(probabilities)
        centred = self._basis - mean
        return mean, (centred.T * probabilities) @ centred


class Categorical(FiniteFamily):
    """Every distribution on `states` states."""

    flat = True

    def __init__(self, states: int, *, prior: float = 1.0) -> None:
        super().__init__(inputs.count("states", states, 1), prior)

    def project(self, truth: Discrete) -> Projection[Discrete]:
        require_discrete(truth, self.states)
        return Projection(truth)
