"""The three-component decomposition (eq. 9, 12, 13 and 38), for any family."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from symgeo.decomposition import inputs
from symgeo.decomposition.interface import Distribution, Family, Law
from symgeo.errors import InputError

# Well above what rounding and an iterative projection leave in an e-flat family.
FLATNESS_NATS = 1e-6


class StandardErrors(NamedTuple):
    """Sampling errors over the trained models. The model error has none, and `cross_entropy` shares that of `ge`."""

    ge: float
    data_bias: float
    data_bias_kl: float
    variance: float
    flatness_gap: float


@dataclass(frozen=True, kw_only=True)
class Decomposition:
    """In nats, `ge = model_error + data_bias + variance` for every family.

    `data_bias` is the algebraic form (eq. 12) and `data_bias_kl` is KL(projection || mixture) (eq. 13). With `local`
    set, a closer projection may exist: `model_error` is then an upper bound and `data_bias` a lower bound.
    """

    ge: float
    model_error: float
    data_bias: float
    data_bias_kl: float
    variance: float
    entropy: float
    local: bool
    trials: int
    stderr: StandardErrors | None
    projection: Distribution = field(repr=False)
    mixture: Distribution = field(repr=False)

    @property
    def cross_entropy(self) -> float:
        """The mean code length under the trained models: `cross_entropy_floor + data_bias + variance`."""
        return self.entropy + self.ge

    @property
    def cross_entropy_floor(self) -> float:
        """The code length under the projection."""
        return self.entropy + self.model_error

    @property
    def flatness_gap(self) -> float:
        """The difference between the two forms of the bias, which is zero for any models of an e-flat family."""
        return self.data_bias - self.data_bias_kl

    @property
    def curved(self) -> bool:
        """True if the gap shows that the family is not e-flat, as a negative bias does. False shows nothing."""
        return abs(self.flatness_gap) > FLATNESS_NATS * max(1.0, self.ge)

    @property
    def bias_offset(self) -> float:
        """To leading order, how much a finite number of trials moves from the variance into either bias."""
        return 0.0 if self.stderr is None else self.variance / (self.trials - 1)


def decompose(
    truth: Law,
    family: Family[Law],
    models: Iterable[Law] | None = None,
    *,
    weights: ArrayLike | None = None,
    learner: Callable[[Any], Law] | None = None,
    samples: int | None = None,
    trials: int = 200,
    seed: int | None = None,
) -> Decomposition:
    """Split the mean of KL(truth || model) over trained members of `family`.

    Give `models`, or give `samples` to train `trials` models with `learner` (by default `family.fit`), each on that
    many fresh observations. The models count as a random sample and get standard errors, unless `weights` gives
    their exact relative probabilities.
    """
    if not isinstance(family, Family):
        raise InputError(f"family must be an instance of Family, not {type(family).__name__}")
    if not isinstance(truth, Distribution):
        raise InputError(f"truth must be a Gaussian, Discrete or other Distribution, not {type(truth).__name__}")
    if models is not None and (learner is not None or samples is not None):
        raise InputError("give either trained models or a learner and samples, not both")
    if models is None and samples is None:
        raise InputError("give either trained models or samples, the size of each training set")
    if models is None and weights is not None:
        raise InputError("weights go with trained models, not with a learner")
    if models is not None and not isinstance(models, Iterable):
        raise InputError(f"models must be a list of distributions, not {type(models).__name__}")

    projection, local = family.project(truth)
    trained = _train(truth, family, learner, samples, trials, seed) if models is None else list(models)
    trained, shares, from_truth = _weigh(truth, family, trained, weights)
    mixture: Any = type(trained[0]).e_mixture(trained, shares)
    from_projection, from_mixture = np.array([(projection.kl(model), mixture.kl(model)) for model in trained]).T
    model_error = truth.kl(projection)
    sampled = weights is None and len(trained) > 1
    return Decomposition(
        ge=float(shares @ from_truth),
        model_error=model_error,
        data_bias=truth.kl(mixture) - model_error,
        data_bias_kl=projection.kl(mixture),
        variance=float(shares @ from_mixture),
        entropy=truth.entropy(),
        local=local,
        trials=len(trained),
        stderr=_standard_errors(from_truth, from_projection, from_mixture) if sampled else None,
        projection=projection,
        mixture=mixture,
    )


def _train(
    truth: Law,
    family: Family[Law],
    learner: Callable[[Any], Law] | None,
    samples: int | None,
    trials: int,
    seed: int | None,
) -> list[Law]:
    samples, trials = inputs.count("samples", samples, 1), inputs.count("trials", trials, 2)
    learner = family.fit if learner is None else learner
    if not callable(learner):
        raise InputError(f"learner must be a function from data to a model, not {type(learner).__name__}")
    if learner == family.fit and samples < family.minimum_samples:
        raise InputError(
            f"the expected error of {type(family).__name__}.fit is infinite with {samples} samples: "
            f"it needs at least {family.minimum_samples}"
        )
    rng = inputs.generator(seed)
    return [learner(truth.sample(samples, rng)) for _ in range(trials)]


def _weigh(
    truth: Law, family: Family[Law], models: list[Law], weights: ArrayLike | None
) -> tuple[list[Law], np.ndarray, np.ndarray]:
    """The models that have positive weight, their probabilities, and the error of each."""
    if not models:
        raise InputError("models is empty")
    shares = np.ones(len(models)) if weights is None else inputs.vector("weights", weights, len(models))
    if shares.min() < 0 or shares.max() == 0:
        raise InputError("weights must be non-negative and not all zero")
    kept = np.flatnonzero(shares)
    errors = np.array([_error(truth, family, models[index], f"model {index}") for index in kept])
    return [models[index] for index in kept], shares[kept] / shares.sum(), errors


def _error(truth: Law, family: Family[Law], model: Law, place: str) -> float:
    if not isinstance(model, Distribution):
        raise InputError(f"{place} must be a Gaussian, Discrete or other Distribution, not {type(model).__name__}")
    try:
        error = truth.kl(model)
    except InputError as cause:
        raise InputError(f"{place}: {cause}") from None
    if not math.isfinite(error):
        raise InputError(f"the error is infinite: {place} rules out outcomes that the truth allows; regularise it")
    if not family.contains(model):
        raise InputError(f"{place} is not a member of this {type(family).__name__}")
    return error


def _standard_errors(from_truth: np.ndarray, from_projection: np.ndarray, from_mixture: np.ndarray) -> StandardErrors:
    """The delta method, which needs no derivatives here.

    The mixture minimises the mean of KL(mixture || model), so its own fluctuation drops out to first order; and by
    eq. 11 each bias is a difference of two of these means, up to a constant.
    """

    def of_mean(values: np.ndarray) -> float:
        return float(values.std(ddof=1) / math.sqrt(len(values))) if np.isfinite(values).all() else math.inf

    return StandardErrors(
        ge=of_mean(from_truth),
        data_bias=of_mean(from_truth - from_mixture),
        data_bias_kl=of_mean(from_projection - from_mixture),
        variance=of_mean(from_mixture),
        flatness_gap=of_mean(from_truth - from_projection),
    )
