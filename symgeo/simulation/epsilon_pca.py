"""The experiment of the paper's Figure 3, for any size, floor and true spectrum."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from symgeo.errors import InputError
from symgeo.numerics.checks import number_between, whole_number
from symgeo.numerics.prediction import Prediction, general_prediction, isotropic_prediction
from symgeo.numerics.spikes import count_spikes, predict_spike
from symgeo.simulation import anisotropic, isotropic, wishart
from symgeo.simulation.blocks import MOST_TRIALS, run_blocks

__all__ = ["Simulation", "Spike", "simulate"]

_MOST_DENSE_DIMENSIONS = 4000
_WIDEST_SCALE = 1e50
_WIDEST_SPREAD = 1e12


@dataclass(frozen=True)
class Spike:
    """A true eigenvalue, with the mean sample eigenvalue in its place and their eigenvectors' mean squared cosine."""

    true_eigenvalue: float
    outlier: float
    outlier_stderr: float
    predicted_outlier: float
    overlap: float
    overlap_stderr: float
    predicted_overlap: float


@dataclass(frozen=True, eq=False)
class Simulation:
    """Mean errors in nats, indexed by the rank from 0 to `dim`. An expectation that is infinite is `inf`.

    `ge` is the sum of the three components. On isotropic data they are those of the paper's diagonal family. Otherwise
    they are those of epsilon-PCA itself, a curved class whose (algebraic) data bias can be negative.
    """

    dim: int
    samples: int
    epsilon: float
    trials: int
    ge: np.ndarray
    ge_stderr: np.ndarray
    model_error: np.ndarray
    data_bias: np.ndarray
    variance: np.ndarray
    eigenvalues: np.ndarray
    """The mean sample eigenvalues, descending."""
    predicted_rank: float
    """The optimum in the limit; with a true spectrum, the mean number of sample eigenvalues above epsilon."""
    phase: str | None
    """The phase in the limit, for isotropic data only."""
    spikes: tuple[Spike, ...]
    variances: np.ndarray
    """The mean true variance along each sample eigenvector."""
    limit: Prediction
    """What the limiting spectrum predicts, for any truth."""

    @property
    def best_rank(self) -> int:
        return int(np.argmin(self.ge))

    @property
    def infinite_from_rank(self) -> int | None:
        """The least rank whose expected error is infinite."""
        return next(map(int, np.flatnonzero(np.isinf(self.ge))), None)


def simulate(
    dim: int,
    samples: int,
    epsilon: float,
    *,
    trials: int = 800,
    spikes: Sequence[float] = (),
    spectrum: Sequence[float] | None = None,
    seed: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int], object] = lambda trials: None,
) -> Simulation:
    """Train epsilon-PCA of every rank on `trials` Gaussian data sets, and average its KL divergence from the truth.

    The true covariance is the identity, unless `spikes` gives its eigenvalues above 1 or `spectrum` all of them.
    `scheduler` is the address of a Dask scheduler. `progress` is called with the number of trials done so far.
    """
    dim = whole_number("dim", dim, most=wishart.MOST_DIMENSIONS)
    samples = whole_number("samples", samples, most=wishart.MOST_SAMPLES)
    trials = whole_number("trials", trials, most=MOST_TRIALS)
    epsilon = _variance("epsilon", epsilon)
    truth = _true_spectrum(dim, samples, spikes, spectrum)

    def total(work: Callable[[np.random.Generator, int], Any], block: int) -> Any:
        totals = None
        with closing(run_blocks(work, trials, block, seed=seed, jobs=jobs, scheduler=scheduler)) as blocks:
            for part in blocks:
                totals = part if totals is None else totals + part
                progress(totals.count)
        return totals

    if truth is None:
        totals = total(partial(isotropic.isotropic_block, dim, samples), wishart.block_size(dim, samples))
        model_error = isotropic.floor_errors(dim, epsilon)
        kept, stderr, bias = (
            np.insert(curve, 0, 0) for curve in (totals.kept_error.mean, totals.kept_error.stderr, totals.data_bias())
        )
        ge, variance = model_error[: len(kept)] + kept, np.maximum(kept - bias, 0)
        limit = isotropic_prediction(dim, samples, epsilon)
        particular: dict[str, Any] = {
            "variances": np.ones(dim),
            "predicted_rank": limit.best_rank,
            "phase": limit.phase,
            "spikes": (),
        }
    else:
        count = len(spikes) or min(samples, count_spikes(truth, dim / samples))
        work = partial(anisotropic.anisotropic_block, truth, samples, epsilon, count)
        totals = total(work, anisotropic.block_size(dim))
        model_error, mixture = anisotropic.least_errors(truth, epsilon), totals.mixture_error(truth)
        ge, stderr = totals.error.mean, totals.error.stderr
        bias, variance = mixture - model_error[: len(ge)], np.maximum(ge - mixture, 0)
        limit = general_prediction(truth, samples, epsilon)
        particular = {
            "variances": totals.mean_variances(samples),
            "predicted_rank": totals.above_floor / trials,
            "phase": None,
            "spikes": _spikes(totals, truth, count, dim / samples),
        }

    finite = partial(_finite_part, dim, samples)
    curves = finite(ge, 1), finite(stderr, 2), model_error, finite(bias, 1), finite(variance, 1)
    eigenvalues = np.pad(totals.eigenvalues.mean, (0, max(0, dim - samples)))
    return Simulation(dim, samples, epsilon, trials, *curves, eigenvalues, limit=limit, **particular)


def _finite_part(dim: int, samples: int, curve: np.ndarray, moment: int) -> np.ndarray:
    """The curve over all ranks, with inf where this moment of the error does not exist.

    The chance that eigenvalue k is below x falls like x^((N - k + 1)(D - k + 1)/2), and the error grows like 1/x.
    """
    ranks = np.arange(1.0, len(curve))
    finite = 1 + np.count_nonzero((dim - ranks + 1) * (samples - ranks + 1) > 2 * moment)
    return np.concatenate([curve[:finite], np.full(dim + 1 - finite, np.inf)])


def _variance(name: str, value: float) -> float:
    return number_between(name, value, 1 / _WIDEST_SCALE, _WIDEST_SCALE)


def _true_spectrum(
    dim: int, samples: int, spikes: Sequence[float], spectrum: Sequence[float] | None
) -> np.ndarray | None:
    """The true eigenvalues, descending, or None for the identity."""
    if spectrum is None and not len(spikes):
        return None
    if dim > _MOST_DENSE_DIMENSIONS:
        raise InputError(f"with spikes or a spectrum, dim must be at most {_MOST_DENSE_DIMENSIONS:,}, not {dim:,}")
    if spectrum is None:
        if len(spikes) > (most := min(dim - 1, samples)):
            raise InputError(f"dim {dim} with {samples} samples allows at most {most} spikes, not {len(spikes)}")
        values = [_variance(f"spike {place}", spike) for place, spike in enumerate(spikes, start=1)]
        if min(values) <= 1:
            raise InputError(f"a spike is a true eigenvalue above 1, not {min(values):g}; give a spectrum instead")
        values += [1.0] * (dim - len(values))
    elif len(spikes):
        raise InputError("give spikes or a spectrum, not both")
    elif len(spectrum) != dim:
        raise InputError(f"the spectrum has {len(spectrum)} values, but dim is {dim}")
    else:
        values = [_variance(f"value {place} of the spectrum", value) for place, value in enumerate(spectrum, start=1)]
    if max(values) > _WIDEST_SPREAD * min(values):
        raise InputError(f"the true eigenvalues must lie within a factor of {_WIDEST_SPREAD:g} of one another")
    return None if set(values) == {1} else np.sort(values)[::-1]


def _spikes(totals: anisotropic.AnisotropicTotals, truth: np.ndarray, count: int, alpha: float) -> tuple[Spike, ...]:
    spikes = []
    for place in range(count):
        position, overlap = predict_spike(truth[place], alpha, truth[count:])
        outliers = totals.eigenvalues.mean[place], totals.eigenvalues.stderr[place], position
        overlaps = totals.overlaps.mean[place], totals.overlaps.stderr[place], overlap
        spikes.append(Spike(*map(float, (truth[place], *outliers, *overlaps))))
    return tuple(spikes)
