"""What `symgeo rank` says about a fit: its held-out loss, and whether the isotropic theory applies."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.preprocessing import StandardScaler

from symgeo.estimators.epsilon_pca import EpsilonPCA
from symgeo.estimators.selection import validation
from symgeo.estimators.signals import repeated_rows
from symgeo.estimators.spectrum import Floats, Spectrum, decompose
from symgeo.files import replacing
from symgeo.numerics.tracy_widom import TracyWidom, largest_eigenvalue_scale

_LEVEL = 0.001
_RARE_SHARE = 0.05


@dataclass(frozen=True)
class Summary:
    model: EpsilonPCA
    spectrum: Spectrum
    losses: Floats
    """Held-out loss by rank, at the model's floor and shrinkage."""
    folds: int
    anisotropy: str | None
    """The evidence against a true covariance that is a multiple of the identity."""
    notes: list[str]

    @property
    def loss(self) -> float:
        """A fold that has fewer directions than the model keeps all it has."""
        return float(self.losses[min(self.model.n_components_, len(self.losses) - 1)])


def summarise(model: EpsilonPCA, data: np.ndarray) -> Summary:
    """`model` was fitted to `data`."""
    spectrum = decompose(data, centre=not model.assume_centered)
    held_out = validation(spectrum, model.epsilon)
    losses = held_out.losses(model.epsilon_, model._choice.shrinkage, spectrum.dim)
    return Summary(model, spectrum, losses, len(held_out.shares), anisotropy(spectrum), _notes(model, spectrum))


def anisotropy(spectrum: Spectrum) -> str | None:
    """Two tests for Gaussian data: Johnstone's for one large eigenvalue, and John's for a spectrum too wide."""
    dim, freedom = spectrum.dim, spectrum.freedom
    if not len(spectrum.eigenvalues):
        return "the data have no variance"
    if dim == 1:
        return None
    relative = spectrum.eigenvalues / spectrum.mean_variance
    centre, spread = largest_eigenvalue_scale(dim, freedom)
    if TracyWidom(1).sf((relative[0] - centre) / spread) < _LEVEL:
        return "the top eigenvalue lies above the Marchenko-Pastur bulk"
    if spectrum.chance_of_spread(0, dim) < _LEVEL:
        return "the eigenvalues are more spread out than the Marchenko-Pastur law allows"
    return None


def _notes(model: EpsilonPCA, spectrum: Spectrum) -> list[str]:
    notes = []
    if spectrum.redundant:
        notes.append(f"{spectrum.redundant} column(s) are constant or repeat another")
    if model.epsilon == "auto" and model.epsilon_ <= 1e-10 * spectrum.eigenvalues[0] and _all_kept(model, spectrum):
        notes.append(
            f"the data lie exactly in {model.n_components_} dimension(s), so the floor is only a numerical stand-in "
            "for 0; if a column is computed from others, such as a total, drop it"
        )
    if repeats := int(repeated_rows(spectrum.rows).sum()):
        notes.append(
            f"{repeats} row(s) repeat an earlier one. Signals count each once, but a held-out row whose copy was "
            "trained on can make the rank too high and the loss too low"
        )
    deviations = np.linalg.norm(spectrum.rows, axis=0)
    deviations = deviations[deviations > 0]
    if len(deviations) and deviations.max() > 100 * deviations.min():
        notes.append(
            f"the columns differ in spread by a factor of {deviations.max() / deviations.min():.2g}, "
            "but share one floor: if their units differ, use --standardize"
        )
    return notes


def rare_value_notes(values: np.ndarray, columns: list[str]) -> list[str]:
    """A column that is nearly constant has far less variance than the others, and no Gaussian's."""
    differing = (values != np.median(values, axis=0)).sum(axis=0)
    rare = np.flatnonzero((differing > 0) & (differing <= _RARE_SHARE * len(values)))
    if not len(rare):
        return []
    others = f", and {len(rare) - 1} more column(s) are like it" if len(rare) > 1 else ""
    return [
        f"column {columns[rare[0]]!r} has the same value in all but {differing[rare[0]]} row(s){others}: "
        "such a column can pull the floor down and the rank up (see --drop-column)"
    ]


def _all_kept(model: EpsilonPCA, spectrum: Spectrum) -> bool:
    return model.n_components_ == len(spectrum.eigenvalues) < spectrum.dim


def column_scales(values: np.ndarray, standardize: bool) -> np.ndarray:
    """What each column is divided by before the fit. A constant column keeps its scale."""
    return StandardScaler().fit(values).scale_ if standardize else np.ones(values.shape[1])


def save_model(model: EpsilonPCA, columns: list[str], scale: np.ndarray, path: Path) -> None:
    """An npz archive that `numpy.load` reads without pickle."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file,
            scale=scale,
            mean=model.mean_,
            components=model.components_,
            variances=model.explained_variance_,
            epsilon=model.epsilon_,
            columns=np.array(columns),
        )
