"""The rules that choose the rank, the floor and the shrinkage."""

import warnings
from dataclasses import dataclass

import numpy as np

from symgeo.errors import InputError
from symgeo.estimators.held_out import HeldOut, cross_validate, shrink
from symgeo.estimators.spectrum import Floats, Spectrum

RANK_RULES = ("auto", "cutoff", "phase")
_SHRINKAGES = np.arange(20) / 20

# The least of many noisy losses overfits, so a richer model must win by a margin, in nats summed over all the
# held-out rows. A shrunk direction risks less than a plain one, but shrinking at all departs from the paper's model.
_MARGIN_FOR_ANY_DIRECTION = 2.0
_MARGIN_PER_DIRECTION = 1.0
_MARGIN_PER_SHRUNK_DIRECTION = 0.25
_MARGIN_FOR_SHRINKING = 10.0


@dataclass(frozen=True)
class Choice:
    rank: int
    epsilon: float
    shrinkage: float

    def variances(self, spectrum: Spectrum) -> Floats:
        """The model's variance along each kept direction."""
        return shrink(spectrum.eigenvalues[: self.rank], spectrum.mean_variance, self.shrinkage)


def choose(spectrum: Spectrum, epsilon: float | str, rank: int | str, shrinkage: float | str) -> Choice:
    """Settle whatever is not given as a number."""
    if isinstance(shrinkage, str):
        shrinkages = _SHRINKAGES if epsilon == rank == "auto" else np.zeros(1)
    else:
        shrinkages = np.array([float(shrinkage)])
    if not isinstance(rank, str):
        rank = _supported(spectrum, int(rank))

    if not isinstance(epsilon, str):
        if rank == "auto":
            rank = _held_out_rank(spectrum, epsilon, shrinkages[0])
        elif isinstance(rank, str):
            rank = spectrum.count_above(epsilon) if rank == "cutoff" else _three_phase_rank(spectrum, epsilon)
        return Choice(rank, float(epsilon), float(shrinkages[0]))

    if not len(spectrum.eigenvalues):
        raise InputError("the data have no variance, so there is no floor to estimate: fix epsilon")
    if rank == "phase":
        # Isotropic data are fitted best by their own variance alone, which lies in the collapse phase.
        return Choice(0, spectrum.mean_variance, float(shrinkages[0]))
    return _held_out_floor(spectrum, rank, shrinkages)


def validation(spectrum: Spectrum, epsilon: float | str) -> HeldOut:
    """With the floor given there is less to estimate, and fewer folds do."""
    if epsilon == "auto":
        return cross_validate(spectrum, folds=10)
    return cross_validate(spectrum, folds=5 if spectrum.samples < 500 else 3)


def best_floors(spectrum: Spectrum, held_out: HeldOut) -> Floats:
    """By rank, the floor of least held-out loss: the mean held-out variance of the discarded directions."""
    discarded = _live_dim(spectrum) - np.arange(held_out.max_rank + 1)
    floors = np.where(discarded > 0, held_out.residuals / np.maximum(discarded, 1), spectrum.eigenvalues[-1])
    # Data of exactly low rank would get a floor of zero. This one keeps the covariance invertible in float64.
    least = min(1e-10 * spectrum.eigenvalues[0], 1e-3 * spectrum.eigenvalues[-1] / spectrum.dim)
    return np.maximum(floors, least)


def _live_dim(spectrum: Spectrum) -> int:
    """The dimension without constant and repeated columns, unless these are half or more, as in low-rank data.

    One such column would otherwise reward, without bound, a floor of zero under every other direction.
    """
    if 2 * spectrum.redundant >= spectrum.dim:
        return spectrum.dim
    return max(spectrum.dim - spectrum.redundant, len(spectrum.eigenvalues))


def _supported(spectrum: Spectrum, rank: int) -> int:
    available = len(spectrum.eigenvalues)
    if rank > spectrum.dim:
        raise InputError(f"rank {rank} is more than the {spectrum.dim} feature(s) of the data")
    if rank > available:
        message = f"rank {rank} was asked for, but the data vary in only {available} directions: keeping those"
        warnings.warn(message, stacklevel=5)
    return min(rank, available)


def _held_out_rank(spectrum: Spectrum, epsilon: float, shrinkage: float) -> int:
    held_out = validation(spectrum, epsilon)
    losses = held_out.losses(epsilon, shrinkage, spectrum.dim)
    costs = _costs(spectrum, losses, shrinkage)
    # A fold has fewer rows, so its best rank is too low for the whole. The cutoff rule carries over with no such bias.
    if spectrum.samples * (losses[0] + held_out.cutoff_change(epsilon, shrinkage)) < costs.min():
        return spectrum.count_above(epsilon)
    return int(np.argmin(costs))


def _held_out_floor(spectrum: Spectrum, rank: int | str, shrinkages: Floats) -> Choice:
    if rank == spectrum.dim:
        # Nothing is discarded, so the floor has no effect.
        return Choice(spectrum.dim, float(spectrum.eigenvalues[-1]), float(shrinkages[0]))
    held_out = validation(spectrum, "auto")
    floors = best_floors(spectrum, held_out)
    if not isinstance(rank, str):
        return Choice(rank, float(floors[min(rank, held_out.max_rank)]), float(shrinkages[0]))

    if rank == "cutoff":
        # The rule gives rank k for floors from the (k+1)-th eigenvalue up to, but not at, the k-th.
        edges = _edges(spectrum)
        floors = np.maximum(np.minimum(floors, edges[: len(floors)] * (1 - 1e-9)), edges[1 : len(floors) + 1])
    dim = _live_dim(spectrum)
    # Rank dim - 1 with a free floor is already a full covariance, so rank dim adds nothing.
    ranks = min(dim, len(floors))
    surface = np.empty((len(shrinkages), ranks))
    for costs, shrinkage in zip(surface, shrinkages, strict=True):
        costs[:] = _costs(spectrum, held_out.losses(floors, shrinkage, dim), shrinkage)[:ranks]
        # In whitened data the held-out rows mirror the training rows, and would reward a floor above kept variances.
        kept = shrink(spectrum.eigenvalues[: ranks - 1], spectrum.mean_variance, shrinkage)
        costs[1:][kept <= floors[1:ranks]] = np.inf
    row, best = np.unravel_index(np.argmin(surface), surface.shape)
    epsilon = float(floors[best])
    return Choice(spectrum.count_above(epsilon) if rank == "cutoff" else int(best), epsilon, float(shrinkages[row]))


def _costs(spectrum: Spectrum, losses: Floats, shrinkage: float) -> Floats:
    """By rank: the total held-out loss plus the margins, or infinity where the rank would split a tie."""
    ranks = np.arange(len(losses))
    if shrinkage:
        margins = _MARGIN_FOR_SHRINKING + _MARGIN_PER_SHRUNK_DIRECTION * ranks
    else:
        margins = _MARGIN_FOR_ANY_DIRECTION * (ranks > 0) + _MARGIN_PER_DIRECTION * ranks
    edges = _edges(spectrum)[: len(losses) + 1]
    return np.where(edges[:-1] > edges[1:] * (1 + 1e-8), spectrum.samples * losses + margins, np.inf)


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
