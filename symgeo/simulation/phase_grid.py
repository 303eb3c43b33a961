"""The phase of epsilon-PCA by brute force: the limiting error on a fine grid of ranks, and its least value."""

import numpy as np

from symgeo.numerics.epsilon_pca import Phase, limit_errors
from symgeo.numerics.floats import excess

ALPHAS = np.linspace(0.04, 0.96, 22)
FLOORS_BELOW_ONE = np.linspace(0.03, 0.97, 22)

# Dense at both ends, where an interior optimum is about to reach the boundary.
_KEPT = np.sin(np.linspace(0, np.pi / 2, 2001)) ** 2


def grid_phases(alphas: np.ndarray = ALPHAS, floors: np.ndarray = FLOORS_BELOW_ONE) -> list[list[Phase]]:
    """The phase at each alpha < 1 (outer list) and floor (inner list). It uses neither the cutoff rule nor epsilon*."""
    names: dict[int, Phase] = {0: "collapse", len(_KEPT) - 1: "retain-all"}
    model_errors = np.outer(excess(floors) / 2, 1 - _KEPT)
    best = [np.argmin(model_errors + limit_errors(alpha, 1, _KEPT).data_bias, axis=1) for alpha in alphas]
    return [[names.get(index, "interior") for index in row] for row in best]
