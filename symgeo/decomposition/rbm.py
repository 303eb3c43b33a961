"""Small restricted Boltzmann machines: curved in visible space, e-flat in joint space."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from symgeo.decomposition import inputs
from symgeo.decomposition.boltzmann import MOST_SPINS, BoltzmannMachine
from symgeo.decomposition.discrete import Discrete, FiniteFamily, Member, normalise, require_discrete
from symgeo.decomposition.interface import MEMBERSHIP_NATS, Projection
from symgeo.errors import InputError

MOST_VISIBLE = 14


class RestrictedBoltzmannMachine(FiniteFamily):
    """The visible marginals of a bipartite Boltzmann machine (eq. 15).

    `joint` is that machine, with the visible spins first, and takes the same parameters. A projection is the best of
    `restarts` descents from random points, which `seed` fixes.
    """

    def __init__(self, visible: int, hidden: int, *, restarts: int = 8, seed: int = 0, prior: float = 1.0) -> None:
        self.visible = inputs.count("visible", visible, 1, MOST_VISIBLE)
        self.hidden = inputs.count("hidden", hidden, 1, MOST_SPINS - self.visible)
        super().__init__(2**self.visible, prior)
        spins = self.visible + self.hidden
        self.joint = BoltzmannMachine(spins, edges=product(range(visible), range(visible, spins)), prior=prior)
        self._configurations = np.array(list(product((-1.0, 1.0), repeat=self.visible)))
        shape = inputs.count("restarts", restarts, 1), spins + self.visible * self.hidden
        self._starts = inputs.generator(seed).normal(scale=0.5, size=shape)

    def model(self, parameters: ArrayLike) -> Discrete:
        """The member with these visible fields, hidden fields and (visible, hidden) weights, row by row."""
        return Member(self, inputs.vector("parameters (fields, then weights)", parameters, self._starts.shape[1]))

    def parameters(self, model: Discrete) -> np.ndarray:
        """Parameters of a member: those it was made with, if this family made it."""
        member = self._as_member(model)
        if member is None:
            raise InputError("found no parameters of this RestrictedBoltzmannMachine that give the model")
        return member.coordinates.copy()

    def contains(self, model: Discrete) -> bool:
        """Certain for models that this family made. For other tables it is a search, which can miss."""
        return self._as_member(model) is not None

    def project(self, truth: Discrete) -> Projection[Discrete]:
        member, error = self._search(truth)
        # No divergence is negative, so an exact fit is the one optimum known to be global.
        return Projection(member, local=error > MEMBERSHIP_NATS)

    def _as_member(self, model: Discrete) -> Member | None:
        member, error = self._search(model)
        return member if error <= MEMBERSHIP_NATS else None

    def _search(self, truth: Discrete) -> tuple[Member, float]:
        require_discrete(truth, self.states)
        if isinstance(truth, Member) and self._made(truth):
            return truth, 0.0
        found = []
        options = {"ftol": 1e-16, "gtol": 1e-10, "maxcor": 30, "maxiter": 5000}
        for start in self._starts:
            descent = minimize(self._loss, start, (truth.probabilities,), "L-BFGS-B", jac=True, options=options)
            member = Member(self, descent.x)
            found.append((member, truth.kl(member)))
            if found[-1][1] <= MEMBERSHIP_NATS:
                break
        return min(found, key=lambda candidate: candidate[1])

    def _loss(self, parameters: np.ndarray, target: np.ndarray) -> tuple[float, np.ndarray]:
        """The cross-entropy and its gradient."""
        log_table = normalise(self._log_weights(parameters))
        excess = np.exp(log_table) - target
        hidden = np.tanh(self._hidden_fields(parameters)) * excess[:, None]
        gradient = excess @ self._configurations, hidden.sum(axis=0), (self._configurations.T @ hidden).ravel()
        return -float(target @ log_table), np.concatenate(gradient)

    def _hidden_fields(self, parameters: np.ndarray) -> np.ndarray:
        spins = self.visible + self.hidden
        weights = parameters[spins:].reshape(self.visible, self.hidden)
        return parameters[self.visible : spins] + self._configurations @ weights

    def _log_weights(self, coordinates: np.ndarray) -> np.ndarray:
        fields = self._hidden_fields(coordinates)
        return self._configurations @ coordinates[: self.visible] + np.logaddexp(fields, -fields).sum(axis=1)
