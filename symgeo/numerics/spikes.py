"""The BBP predictions for the top eigenvalues of a true spectrum."""

import math

import numpy as np

from symgeo.numerics.floats import on_floats
from symgeo.theory import marchenko_pastur as law
from symgeo.theory import spikes

_against_level = on_floats(
    lambda spike, alpha, bulk: (spikes.outlier(spike, alpha, bulk), spikes.outlier_slope(spike, alpha, bulk))
)
_overlap = on_floats(spikes.overlap_from)
_upper_edge = on_floats(law.upper_edge)


def predict_spike(spike: float, alpha: float, bulk: np.ndarray) -> tuple[float, float]:
    """The limits of the sample eigenvalue and of the squared overlap, for a spike above the true eigenvalues `bulk`.

    A spike too weak to separate sticks to the edge, which is known here only if the bulk has a single level.
    """
    position, slope = (float(np.mean(values)) for values in _against_level(spike, alpha, bulk))
    if slope > 0:
        return position, _overlap(spike, position, slope)
    return float(bulk[0] * _upper_edge(alpha)) if np.ptp(bulk) == 0 else math.nan, 0.0


def count_spikes(truth: np.ndarray, alpha: float) -> int:
    """How many top values of a descending spectrum separate from the rest. The theory is for a few: at most sqrt(N)."""
    for count in range(min(math.isqrt(len(truth)), len(truth) - 1), 0, -1):
        if truth[count - 1] > truth[count] and predict_spike(truth[count - 1], alpha, truth[count:])[1] > 0:
            return count
    return 0
