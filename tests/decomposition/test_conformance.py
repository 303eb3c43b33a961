"""One suite for every family, and broken families that it must catch."""

import math

import numpy as np
import pytest

from symgeo.decomposition import (
    BoltzmannMachine,
    Categorical,
    DiagonalGaussian,
    DiamondGaussian,
    Discrete,
    Distribution,
    EigenEpsilonPCA,
    ExponentialFamily,
    Family,
    FullGaussian,
    Gaussian,
    Projection,
    RestrictedBoltzmannMachine,
    check_family,
    decompose,
)


class Poisson(Distribution):
    def __init__(self, rate):
        self.rate = rate

    def kl(self, other):
        return self.rate * math.log(self.rate / other.rate) + other.rate - self.rate

    def entropy(self):
        logs = [k * math.log(self.rate) - self.rate - math.lgamma(k + 1) for k in range(100)]
        return -sum(math.exp(each) * each for each in logs)

    def sample(self, size, rng):
        return rng.poisson(self.rate, size)

    @classmethod
    def e_mixture(cls, models, weights):
        return cls(math.exp(weights @ np.log([model.rate for model in models])))


class PoissonFamily(Family):
    flat = True

    def project(self, truth):
        return Projection(truth)

    def fit(self, data):
        return Poisson((data.sum() + 1) / len(data))


RNG = np.random.default_rng(0)
FACTOR = RNG.normal(size=(4, 7))
NORMAL = Gaussian(FACTOR @ FACTOR.T / 7)
TABLE = Discrete(RNG.dirichlet(np.full(16, 3)))
CASES = {
    "full": (NORMAL, FullGaussian(4)),
    "diagonal": (NORMAL, DiagonalGaussian(4)),
    "diamond": (NORMAL, DiamondGaussian(4, rank=2, epsilon=0.5)),
    "eigen": (NORMAL, EigenEpsilonPCA(4, rank=2, epsilon=0.5)),
    "eigen-full-rank": (NORMAL, EigenEpsilonPCA(4, rank=4, epsilon=0.5)),
    "categorical": (TABLE, Categorical(16)),
    "exponential": (TABLE, ExponentialFamily(RNG.normal(size=(16, 3)), base=RNG.uniform(1, 9, 16))),
    "boltzmann": (TABLE, BoltzmannMachine(4)),
    "chain": (TABLE, BoltzmannMachine(4, edges=[(0, 1), (2, 1), (2, 3)])),
    "rbm-visible": (TABLE, RestrictedBoltzmannMachine(4, 1, restarts=2)),
    "rbm-joint": (TABLE, RestrictedBoltzmannMachine(2, 2).joint),
    "user-defined": (Poisson(3), PoissonFamily()),
}
every_family = pytest.mark.parametrize(("truth", "family"), CASES.values(), ids=CASES)


def trained(truth, family):
    rng = np.random.default_rng(1)
    return [family.fit(truth.sample(25, rng)) for _ in range(4)]


@every_family
def test_family_conforms(truth, family):
    check_family(truth, family, trained(truth, family))


@every_family
def test_learner_run_is_seeded_and_diagnoses_curvature(truth, family):
    first, second = (decompose(truth, family, samples=25, trials=3, seed=4) for _ in range(2))
    assert (first.ge, first.stderr) == (second.ge, second.stderr)
    assert first.curved is not family.flat
    assert first.local is isinstance(family, RestrictedBoltzmannMachine)


class FalselyFlat(EigenEpsilonPCA):
    flat = property(lambda self: True, lambda self, value: None)


class MatchesPrecisions(DiagonalGaussian):
    def project(self, truth):
        return Projection(Gaussian(np.diag(1 / np.linalg.inv(truth.covariance).diagonal())))


class Inflates(DiagonalGaussian):
    def contains(self, model):
        return True

    def project(self, truth):
        return Projection(Gaussian(np.diag(2 * truth.covariance.diagonal())))


class AcceptsAnything(DiagonalGaussian):
    def contains(self, model):
        return True


@pytest.mark.parametrize(
    ("family", "rule"),
    [
        (FalselyFlat(4, rank=2, epsilon=0.5), "must contain the e-mixture"),
        (MatchesPrecisions(4), "no member may be closer"),
        (Inflates(4), "project to itself"),
        (AcceptsAnything(4), "must reject"),
    ],
)
def test_broken_family_is_caught(family, rule):
    with pytest.raises(AssertionError, match=rule):
        check_family(NORMAL, family, trained(NORMAL, family))


def test_arithmetic_mean_is_caught(monkeypatch):
    monkeypatch.setattr(Poisson, "e_mixture", lambda models, weights: Poisson(weights @ [m.rate for m in models]))
    with pytest.raises(AssertionError, match="geometric mean"):
        check_family(Poisson(3), PoissonFamily(), [Poisson(1), Poisson(4)])
