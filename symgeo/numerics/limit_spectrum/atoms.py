"""A discrete law with many atoms, seen from nearby points: atoms that lie far away are merged into Gauss rules."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

# Eight nodes stand for a cluster four radii from its centre with an error of (4 + sqrt(15))^-16, or 5e-15.
_NODES = 8
_RADII = 4
_MOST_PAIRS = 2**16  # of points and atoms at a time, so that the arrays stay in the cache
_LEAST_POINTS = 12
_USUALLY_FAR = 256  # nodes of the rules that a run needs


class Atoms:
    """Ascending `values` with their `weights`, as a binary tree of clusters."""

    def __init__(self, values: np.ndarray, weights: np.ndarray) -> None:
        self.values, self.weights = values, weights
        first, last = float(values[0]), float(values[-1])
        margin = (_RADII - 1) * (last - first) / 2
        self._near = first - margin, last + margin

    def groups(self, low: np.ndarray, high: np.ndarray) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Runs of the ascending ranges [low, high], each with the few values and weights that serve for all of it.

        They give the same sums as the atoms themselves for functions whose only poles lie over those ranges.
        """
        pending = [slice(0, len(low))] if len(low) else []
        while pending:
            run = pending.pop()
            least, most, count = float(low[run].min()), float(high[run].max()), run.stop - run.start
            within = np.searchsorted(self.values, most) - np.searchsorted(self.values, least)
            if count > _LEAST_POINTS and count * (2 * within + min(len(self.values), _USUALLY_FAR)) > _MOST_PAIRS:
                middle = run.start + count // 2
                pending += [slice(run.start, middle), slice(middle, run.stop)]
            else:
                values, weights = zip(*self._seen_from(least, most), strict=True)
                yield run, np.concatenate(values), np.concatenate(weights)

    def _seen_from(self, low: float, high: float) -> list[tuple[np.ndarray, np.ndarray]]:
        parts, pending = [], [self]
        while pending:
            cluster = pending.pop()
            if high < cluster._near[0] or cluster._near[1] < low:
                parts.append(cluster._rule)
            elif len(cluster.values) <= 2 * _NODES or low <= cluster.values[0] <= cluster.values[-1] <= high:
                parts.append((cluster.values, cluster.weights))
            else:
                pending += cluster._halves
        return parts

    @cached_property
    def _halves(self) -> tuple["Atoms", "Atoms"]:
        middle = len(self.values) // 2
        return Atoms(self.values[:middle], self.weights[:middle]), Atoms(self.values[middle:], self.weights[middle:])

    @cached_property
    def _rule(self) -> tuple[np.ndarray, np.ndarray]:
        """The Gauss rule of the cluster, from the Jacobi matrix of its halves' rules."""
        values, weights = self.values, self.weights
        if len(values) <= _NODES:
            return values, weights
        if len(values) > 4 * _NODES:
            values, weights = np.concatenate([np.array(half._rule) for half in self._halves], axis=1)
        # Householder's reduction of this bordered matrix is the Lanczos process, but cannot break down.
        bordered = np.diag(np.append(0, values - self.values[0]))
        bordered[1:, 0] = np.sqrt(weights)
        _, diagonal, beside, _, _ = lapack.dsytrd(bordered, lower=True)
        nodes, vectors, _ = lapack.dstev(diagonal[1 : _NODES + 1], beside[1:_NODES])
        return self.values[0] + np.maximum(nodes, 0), weights.sum() * vectors[0] ** 2
