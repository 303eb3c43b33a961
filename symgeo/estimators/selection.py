"""The rules that choose the rank, the floor and the shrinkage."""

import warnings
from dataclasses import dataclass

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.held_out import HeldOut, cross_validate
from symgeo.estimators.shrinkage import Samples, Shrinkage
from symgeo.estimators.spectrum import Floats, Spectrum

RANK_RULES = ("auto", "cutoff", "phase")
SHRINKAGE_RULES = ("auto", "nonlinear")
_NO_SHRINKAGE = Shrinkage.towards_mean(0)
_SHRINKAGES = [Shrinkage.towards_mean(step / 20, nonlinear=kind) for kind in (False, True) for step in range(20)]

# The least of many noisy losses overfits, so a richer model must win by a margin, in nats summed over all the
# held-out rows. A shrunk direction risks less than a plain one, but shrinking at all departs from the paper's model.
_MARGIN_FOR_ANY_DIRECTION = 2.0
_MARGIN_PER_DIRECTION = 1.0
_MARGIN_PER_SHRUNK_DIRECTION = 0.25
_MARGIN_FOR_SHRINKING_PER_ROW = 0.25
_MARGINS_FOR_SHRINKING = 4.0, 10.0
_LEVEL_OF_WHITE_NOISE = 0.01

# For the same reason shrunk models are averaged. One that loses by this many nats has 1/e of the best one's weight.
_TEMPERATURE = 5.0
_WEIGHT_UP_TO_THE_RANK = 0.9


@dataclass(frozen=True)
class Choice:
    rank: int
    epsilon: float
    shrinkage: Shrinkage

    def variances(self, spectrum: Spectrum) -> Floats:
        """The model's variance along each kept direction."""
        return self.shrinkage.variances(_whole(spectrum))[0, : self.rank]

    def share(self, spectrum: Spectrum) -> float:
        """How far the kept eigenvalues move towards the mean; if not all alike, the share that fits them best."""
        if not self.shrinkage.is_nonlinear:
            return float(np.mean(self.shrinkage.mean))
        before = spectrum.eigenvalues[: self.rank] / spectrum.mean_variance - 1
        after = self.variances(spectrum) / spectrum.mean_variance - 1
        return float(np.clip(1 - before @ after / (before @ before), 0, 1)) if before.any() else 0.0


def choose(spectrum: Spectrum, epsilon: float | str, rank: int | str, shrinkage: float | str) -> Choice:
    """Settle whatever is not given as a number."""
    share = 0.0 if isinstance(shrinkage, str) else float(shrinkage)
    given = Shrinkage.towards_mean(share, nonlinear=shrinkage == "nonlinear")
    if not isinstance(rank, str):
        rank = _supported(spectrum, int(rank))

    if not isinstance(epsilon, str):
        if rank == "auto":
            rank = _held_out_rank(spectrum, epsilon, given)
        elif isinstance(rank, str):
            rank = spectrum.count_above(epsilon) if rank == "cutoff" else _three_phase_rank(spectrum, epsilon)
        return Choice(rank, float(epsilon), given)

    if not len(spectrum.eigenvalues):
        raise InputError("the data have no variance, so there is no floor to estimate: fix epsilon")
    if rank == "phase":
        # Isotropic data are fitted best by their own variance alone, which lies in the collapse phase.
        return Choice(0, spectrum.mean_variance, given)
    if rank == shrinkage == "auto":
        return _held_out_everything(spectrum)
    return _held_out_floor(spectrum, rank, given)


def validation(spectrum: Spectrum, epsilon: float | str) -> HeldOut:
    """With the floor given there is less to estimate, and fewer folds do."""
    if epsilon == "auto":
        return cross_validate(spectrum, folds=10)
    return cross_validate(spectrum, folds=5 if spectrum.samples < 500 else 3)


def best_floors(spectrum: Spectrum, held_out: HeldOut) -> Floats:
    """By rank, the floor of least held-out loss: the mean held-out variance of the discarded directions."""
    discarded = spectrum.live_dim - np.arange(held_out.max_rank + 1)
    floors = np.where(discarded > 0, held_out.residuals / np.maximum(discarded, 1), spectrum.eigenvalues[-1])
    # Data of exactly low rank would get a floor of zero. This one keeps the covariance invertible in float64.
    least = min(1e-10 * spectrum.eigenvalues[0], 1e-3 * spectrum.eigenvalues[-1] / spectrum.dim)
    return np.maximum(floors, least)


def _supported(spectrum: Spectrum, rank: int) -> int:
    available = len(spectrum.eigenvalues)
    if rank > spectrum.dim:
        raise InputError(f"rank {rank} is more than the {spectrum.dim} feature(s) of the data")
    if rank > available:
        message = f"rank {rank} was asked for, but the data vary in only {available} directions: keeping those"
        warnings.warn(message, stacklevel=5)
    return min(rank, available)


def _held_out_rank(spectrum: Spectrum, epsilon: float, shrinkage: Shrinkage) -> int:
    held_out = validation(spectrum, epsilon)
    losses = held_out.losses(epsilon, shrinkage, spectrum.dim)
    costs = _totals(spectrum, losses) + _margins(len(losses), shrinkage)
    # A fold has fewer rows, so its best rank is too low for the whole. The cutoff rule carries over with no such bias.
    if spectrum.samples * (losses[0] + held_out.cutoff_change(epsilon, shrinkage)) < costs.min():
        return spectrum.count_above(epsilon)
    return int(np.argmin(costs))


def _held_out_floor(spectrum: Spectrum, rank: int | str, shrinkage: Shrinkage) -> Choice:
    if rank == spectrum.dim:
        # Nothing is discarded, so the floor has no effect.
        return Choice(spectrum.dim, float(spectrum.eigenvalues[-1]), shrinkage)
    held_out = validation(spectrum, "auto")
    floors = best_floors(spectrum, held_out)
    if not isinstance(rank, str):
        return Choice(rank, float(floors[min(rank, held_out.max_rank)]), shrinkage)

    if rank == "cutoff":
        # The rule gives rank k for floors from the (k+1)-th eigenvalue up to, but not at, the k-th.
        edges = _edges(spectrum)
        floors = np.maximum(np.minimum(floors, edges[: len(floors)] * (1 - 1e-9)), edges[1 : len(floors) + 1])
    (totals,) = _surface(spectrum, held_out, floors, [shrinkage])
    best = int(np.argmin(totals + _margins(len(totals), shrinkage)))
    epsilon = float(floors[best])
    return Choice(spectrum.count_above(epsilon) if rank == "cutoff" else best, epsilon, shrinkage)


def _held_out_everything(spectrum: Spectrum) -> Choice:
    """The paper's model, unless shrinking clearly wins."""
    held_out = validation(spectrum, "auto")
    floors = best_floors(spectrum, held_out)
    surface = _surface(spectrum, held_out, floors, _SHRINKAGES)
    ranks = surface.shape[1]
    plain = surface[0] + _margins(ranks, _NO_SHRINKAGE)
    shrunk = surface[1:] + _margins(ranks, _SHRINKAGES[1])
    best = int(np.argmin(plain))
    if spectrum.chance_of_spread(best, spectrum.live_dim) < _LEVEL_OF_WHITE_NOISE:
        # What the paper's model would discard is not white, so that model has no claim to be preferred.
        to_beat = surface[1:].min() + _MARGINS_FOR_SHRINKING[0]
    else:
        to_beat = shrunk.min() + np.clip(_MARGIN_FOR_SHRINKING_PER_ROW * spectrum.samples, *_MARGINS_FOR_SHRINKING)
    if plain[best] <= to_beat:
        return Choice(best, float(floors[best]), _NO_SHRINKAGE)
    weights = np.exp((surface.min() - surface) / _TEMPERATURE)
    return _average(spectrum, weights / weights.sum(), floors[:ranks])


def _average(spectrum: Spectrum, weights: Floats, floors: Floats) -> Choice:
    """The mean covariance of the models, weighted by shrinkage and rank, with its flat end replaced by a floor."""
    weights = np.pad(weights, [(0, 0), (0, spectrum.live_dim + 1 - len(floors))])
    by_rank = weights.sum(axis=0)
    # Direction i is kept by the models of rank above i, and is at the floor in the others.
    keeping = np.cumsum(weights[:, ::-1], axis=1)[:, -2::-1]
    parts = np.array([(each.sample, each.nonlinear, each.mean) for each in _SHRINKAGES]).T @ keeping
    constant = np.cumsum(by_rank[:-1] * np.pad(floors, (0, spectrum.live_dim - len(floors))))
    shrinkage = Shrinkage(parts[0], parts[1], parts[2], constant)
    variances = np.append(shrinkage.variances(_whole(spectrum))[0], constant[len(spectrum.eigenvalues) :])
    rank = int(np.searchsorted(np.cumsum(by_rank), _WEIGHT_UP_TO_THE_RANK))
    return Choice(rank, float(variances[rank:].mean()), shrinkage)


def _surface(spectrum: Spectrum, held_out: HeldOut, floors: Floats, shrinkages: list[Shrinkage]) -> Floats:
    """The total held-out loss by shrinkage and rank, each rank at its own floor; infinite for what is no candidate."""
    # Rank dim - 1 with a free floor is already a full covariance, so rank dim adds nothing.
    ranks, whole = min(spectrum.live_dim, len(floors)), _whole(spectrum)
    surface = np.empty((len(shrinkages), ranks))
    for totals, shrinkage in zip(surface, shrinkages, strict=True):
        totals[:] = _totals(spectrum, held_out.losses(floors, shrinkage, spectrum.live_dim))[:ranks]
        # In whitened data the held-out rows mirror the training rows, and would reward a floor above kept variances.
        totals[1:][shrinkage.variances(whole)[0, : ranks - 1] <= floors[1:ranks]] = np.inf
    return surface


def _totals(spectrum: Spectrum, losses: Floats) -> Floats:
    """By rank: the loss summed over the rows, or infinity where the rank would split a tie."""
    edges = _edges(spectrum)[: len(losses) + 1]
    return np.where(edges[:-1] > edges[1:] * (1 + 1e-8), spectrum.samples * losses, np.inf)


def _margins(count: int, shrinkage: Shrinkage) -> Floats:
    ranks = np.arange(count, dtype=np.float64)
    if shrinkage.is_none:
        return np.where(ranks > 0, _MARGIN_FOR_ANY_DIRECTION + _MARGIN_PER_DIRECTION * ranks, 0.0)
    return _MARGIN_PER_SHRUNK_DIRECTION * ranks


def _whole(spectrum: Spectrum) -> Samples:
    mean_variances = np.array([spectrum.mean_variance])
    return Samples(spectrum.eigenvalues[None], mean_variances, (spectrum.freedom,), spectrum.live_dim)


def _edges(spectrum: Spectrum) -> Floats:
    """Rank k cuts the spectrum between entries k and k + 1."""
    return np.concatenate([[np.inf], spectrum.eigenvalues, [0]])


def _three_phase_rank(spectrum: Spectrum, epsilon: float) -> int:
    """The theory is for unit variance, so the floor is measured against the data's mean variance."""
    # Imported late: it brings in SymPy, which no other rule needs.
    from symgeo.numerics.epsilon_pca import optimum

    if not len(spectrum.eigenvalues):
        return 0
    best = optimum(spectrum.alpha, epsilon / spectrum.mean_variance)
    if best.phase == "retain-all":
        return len(spectrum.eigenvalues)
    return spectrum.count_above(best.cutoff * spectrum.mean_variance)
