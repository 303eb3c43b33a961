"""What the decomposition needs from a model class and from the distributions in it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from symgeo.errors import InputError

# Divergence is quadratic in a parameter error, so this admits parameters rounded to single precision.
MEMBERSHIP_NATS = 1e-11


class Distribution(ABC):
    """A probability law. Subclass it only for a sample space that `Gaussian` and `Discrete` do not cover."""

    @abstractmethod
    def kl(self, other: Self) -> float:
        """KL(self || other) in nats; infinite if `other` misses part of this law's support."""

    @abstractmethod
    def entropy(self) -> float:
        """Discrete or differential entropy in nats."""

    @abstractmethod
    def sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        """Independent observations along the first axis."""

    @classmethod
    @abstractmethod
    def e_mixture(cls, models: Sequence[Self], weights: np.ndarray) -> "Distribution":
        """The normalised geometric mean (eq. 6), for positive weights that sum to 1."""


Law = TypeVar("Law", bound=Distribution)


class Projection(NamedTuple, Generic[Law]):
    """The member closest to a distribution. `local` says that a search found it, and that a closer one may exist."""

    model: Law
    local: bool = False


class Family(ABC, Generic[Law]):
    """A model class. A subclass must write `project`; the rest is optional. `check_family` tests the result."""

    flat: bool = False
    """True promises that the family is e-flat."""

    minimum_samples: int = 1
    """With fewer observations than this, `fit` has an infinite expected error."""

    @abstractmethod
    def project(self, truth: Law) -> Projection[Law]:
        """The m-projection: the member Q that minimises KL(truth || Q)."""

    def contains(self, model: Law) -> bool:
        """Whether the model is a member, up to rounding."""
        return model.kl(self.project(model).model) <= MEMBERSHIP_NATS

    def fit(self, data: Any) -> Law:
        """The default learner: the member trained on a sample."""
        raise InputError(f"{type(self).__name__} has no fit method: pass a learner or trained models")
