"""Distributions on a finite set, and what the families on one have in common."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from symgeo.decomposition import inputs
from symgeo.decomposition.interface import Distribution, Family
from symgeo.errors import InputError
from symgeo.numerics.checks import positive_number


class Discrete(Distribution):
    """A law on the states 0, 1, ..., from its probabilities. A sample is an array of states."""

    def __init__(self, probabilities: ArrayLike) -> None:
        table = inputs.real_array("probabilities", probabilities, 1)
        if table.min() < 0:
            raise InputError(f"probabilities must be non-negative, but entry {table.argmin()} is {table.min():g}")
        if abs(table.sum() - 1) > 1e-6:
            raise InputError(f"probabilities must sum to 1, not {table.sum():.8g}")
        self.states = len(table)
        with np.errstate(divide="ignore"):
            self._log_table = np.log(table / table.sum())
        self._log_table.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Discrete on {self.states} states>"

    @property
    def log_probabilities(self) -> np.ndarray:
        return self._log_table

    @property
    def probabilities(self) -> np.ndarray:
        return np.exp(self.log_probabilities)

    def kl(self, other: "Discrete") -> float:
        require_discrete(other, self.states)
        own, theirs = self.log_probabilities, other.log_probabilities
        if own.min() == -math.inf:
            own, theirs = own[own > -math.inf], theirs[own > -math.inf]
        if theirs.min() == -math.inf:
            return math.inf
        return max(float(np.exp(own) @ (own - theirs)), 0.0)

    def entropy(self) -> float:
        return float(entr(self.probabilities).sum())

    def sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(self.states, size, p=self.probabilities)

    @classmethod
    def e_mixture(cls, models: Sequence["Discrete"], weights: np.ndarray) -> "Discrete":
        mean_log = np.zeros(models[0].states)
        for model, weight in zip(models, weights, strict=True):
            mean_log += weight * model.log_probabilities
        if mean_log.max() == -math.inf:
            raise InputError("the models have no e-mixture: no state is possible under all of them")
        return _Tabulated(mean_log)


class _Tabulated(Discrete):
    """A law from unnormalised logarithms, which may be too small to exponentiate."""

    def __init__(self, log_weights: np.ndarray) -> None:
        self.states = len(log_weights)
        self._log_table = normalise(log_weights)


class Member(Discrete):
    """A model that stores only its coordinates: at 20 spins a table takes 8 MB, and an ensemble has hundreds."""

    def __init__(self, family: "FiniteFamily", coordinates: np.ndarray) -> None:
        self.states = family.states
        self.family = family
        self.coordinates = coordinates

    @property
    def log_probabilities(self) -> np.ndarray:
        return _log_table(self)


@lru_cache(maxsize=4)
def _log_table(member: Member) -> np.ndarray:
    return normalise(member.family._log_weights(member.coordinates))


def normalise(log_weights: np.ndarray) -> np.ndarray:
    # scipy's logsumexp costs ten times as much on small tables, and this is the inner loop of every fit.
    table = log_weights - log_weights.max()
    table -= math.log(np.exp(table).sum())
    table.flags.writeable = False
    return table


def require_discrete(law: object, states: int) -> None:
    if not isinstance(law, Discrete) or law.states != states:
        found = repr(law) if isinstance(law, Discrete) else type(law).__name__
        raise InputError(f"expected a Discrete on {states} states, not {found}")


def state_array(name: str, value: Any, states: int) -> np.ndarray:
    array = inputs.real_array(name, value, 1)
    if array.min() < 0 or array.max() >= states or (array % 1).any():
        raise InputError(f"{name} must be state numbers, which are integers from 0 to {states - 1}")
    return array.astype(np.intp)


class FiniteFamily(Family[Discrete]):
    """A family on a finite set, trained with `prior` pseudo-observations.

    Without them some samples lead to a model that rules a state out, so the expected error is infinite.
    """

    def __init__(self, states: int, prior: float) -> None:
        self.states = states
        self.prior = positive_number("prior", prior)

    def fit(self, data: Any) -> Discrete:
        """Maximum likelihood, after spreading the pseudo-observations evenly over the states."""
        counts = np.bincount(state_array("data", data, self.states), minlength=self.states) + self.prior / self.states
        return self.project(Discrete(counts / counts.sum())).model

    def _log_weights(self, coordinates: np.ndarray) -> np.ndarray:
        """Unnormalised log-probabilities, for the families whose models are `Member`s."""
        raise NotImplementedError

    def _made(self, model: Discrete) -> bool:
        return isinstance(model, Member) and model.family is self
