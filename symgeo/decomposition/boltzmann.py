"""Fully visible Boltzmann machines, by exact enumeration.

Products of spins are Walsh functions. So one fast transform gives the energy of every state, and another gives every
moment, the Hessian included; no table of states by statistics is ever built.
"""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from symgeo.decomposition import inputs
from symgeo.decomposition.discrete import Discrete, Member, state_array
from symgeo.decomposition.exponential import LinearFamily
from symgeo.errors import InputError

MOST_SPINS = 22
_SPINS_PER_PASS = 5


class BoltzmannMachine(LinearFamily):
    """Q(s) proportional to exp(sum of h_i s_i + sum over the edges of J_ij s_i s_j), with each s_i = ±1.

    `edges` are pairs of spins numbered from 0, by default all pairs in lexicographic order. A state's number has the
    spins as its binary digits, spin 0 first, with 1 for +1.
    """

    def __init__(self, spins: int, *, edges: Iterable[tuple[int, int]] | None = None, prior: float = 1.0) -> None:
        self.spins = inputs.count("spins", spins, 1, MOST_SPINS)
        super().__init__(2**self.spins, prior)
        self.edges = _edges(combinations(range(self.spins), 2) if edges is None else edges, self.spins)
        bits = [1 << (self.spins - 1 - spin) for spin in range(self.spins)]
        self._subsets = np.array(bits + [bits[i] | bits[j] for i, j in self.edges])
        self._products = self._subsets[:, None] ^ self._subsets
        self._size = len(self._subsets)

    def model(self, parameters: ArrayLike) -> Discrete:
        """The member with these fields, followed by one coupling for each edge."""
        return Member(self, inputs.vector("parameters (fields, then couplings)", parameters, self._size))

    def parameters(self, model: Discrete) -> np.ndarray:
        """The fields and then the couplings of a member."""
        self._require_member(model)
        return self._coordinates(model.log_probabilities)

    def configurations(self, states: ArrayLike) -> np.ndarray:
        """One row of ±1 for each state number."""
        return np.where(state_array("states", states, self.states)[:, None] & self._subsets[: self.spins], 1, -1)

    def _log_weights(self, coordinates: np.ndarray) -> np.ndarray:
        coefficients = np.zeros(self.states)
        coefficients[self._subsets] = coordinates
        return self._transform(coefficients, to_states=True)

    def _means(self, table: np.ndarray) -> np.ndarray:
        return self._transform(table, to_states=False)[self._subsets]

    def _moments(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        moments = self._transform(probabilities, to_states=False)
        mean = moments[self._subsets]
        return mean, moments[self._products] - mean[:, None] * mean

    def _transform(self, table: np.ndarray, *, to_states: bool) -> np.ndarray:
        """Each pass transforms the leading spins and moves them to the end, so the last pass restores the order."""
        for done in range(0, self.spins, _SPINS_PER_PASS):
            walsh = _walsh_matrix(min(_SPINS_PER_PASS, self.spins - done))
            table = table.reshape(len(walsh), -1).T @ (walsh if to_states else walsh.T)
        return table.ravel()


@cache
def _walsh_matrix(spins: int) -> np.ndarray:
    """The product of the spins in each subset (row), in each state (column)."""
    return reduce(np.kron, [np.array([[1.0, 1.0], [-1.0, 1.0]])] * spins)


def _edges(edges: Any, spins: int) -> tuple[tuple[int, int], ...]:
    try:
        pairs = [(first, second) for first, second in edges]
    except (TypeError, ValueError):
        raise InputError("edges must be a list of pairs of spins") from None
    checked: list[tuple[int, int]] = []
    for pair in pairs:
        first, second = (inputs.count(f"each spin of edge {pair}", spin, 0, spins - 1) for spin in pair)
        if first == second:
            raise InputError(f"edge {pair} joins a spin to itself")
        if (first, second) in checked or (second, first) in checked:
            raise InputError(f"edge {pair} is given twice")
        checked.append((first, second))
    return tuple(checked)
