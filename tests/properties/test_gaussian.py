"""The Gaussian closed forms against sampled log-density ratios, which SciPy computes."""

import numpy as np
import pytest
import sympy
from scipy.stats import multivariate_normal, ortho_group

from symgeo import cross_check
from symgeo.theory import epsilon_pca, gaussian

a, b, r, epsilon, lam = sympy.symbols("a b r epsilon lam")
SAMPLES = 40_000
FRAME = ortho_group.rvs(3, random_state=0)


def log_ratio(rng, truth, first, second):
    points = rng.multivariate_normal(np.zeros(len(truth)), truth, SAMPLES)
    return multivariate_normal(cov=first).logpdf(points) - multivariate_normal(cov=second).logpdf(points)


def divergence(rng, truth, model):
    return log_ratio(rng, truth, truth, model)


def rotated(*eigenvalues):
    return FRAME @ np.diag(eigenvalues) @ FRAME.T


def correlated(scale, r):
    return [[scale, r, 0], [r, 1, r], [0, r, 2]]


def exact(rows):
    return sympy.ImmutableMatrix(rows)


def two_covariances(rng, a, b, r):
    return divergence(rng, np.array(correlated(a, r)), np.array(correlated(b, -r)))


def trained_model(rng, a, b, epsilon):
    return 2 * divergence(rng, np.eye(3), rotated(a, b, epsilon))


def projection(rng, epsilon):
    return 2 * divergence(rng, np.eye(3), np.diag([1, epsilon, epsilon]))


def one_direction(rng, a, epsilon, lam):
    """The truth has variance a along the direction that changes, and is not aligned with the models."""
    truth = FRAME @ np.array(correlated(a, 0.4)) @ FRAME.T
    return 2 * log_ratio(rng, truth, rotated(epsilon, 2, 1), rotated(lam, 2, 1))


cost = epsilon_pca.cost
CASES = {
    "gaussian-kl": (
        gaussian.kl_divergence(exact(correlated(a, r)), exact(correlated(b, -r))).doit(),
        "1 <= a <= 3, 1 <= b <= 3, -1/2 <= r <= 1/2",
        two_covariances,
    ),
    "kl-spectrum": (
        cost(a) + cost(b) + cost(epsilon) - 3,
        "1 <= a <= 3, 1/2 <= b <= 2, 1/5 <= epsilon <= 1",
        trained_model,
    ),
    "diamond-model-error": (
        3 * epsilon_pca.model_error(sympy.Rational(1, 3), epsilon),
        "1/5 <= epsilon <= 3",
        projection,
    ),
    "direction-change": (
        epsilon_pca.keep_change(lam, a, epsilon),
        "1 <= a <= 5, 1/5 <= epsilon <= 1, 1/5 <= lam <= 4",
        one_direction,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_formula_matches_sampling_and_a_wrong_constant_does_not(name):
    formula, where, sampler = CASES[name]
    assert cross_check(formula, where=where, sampler=sampler, points=8).outcome == "supported"
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(formula * sympy.Rational(6, 5), where=where, sampler=sampler, points=8)


def test_the_density_is_scipys():
    def reference(a, b, r):
        return multivariate_normal(cov=correlated(a, r)).pdf([b, 1, -1])

    formula = gaussian.density(exact([b, 1, -1]), exact(correlated(a, r))).doit()
    where = "1 <= a <= 3, -2 <= b <= 2, -1/2 <= r <= 1/2"
    assert cross_check(formula, where=where, implementation=reference, points=8).outcome == "supported"
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(formula * sympy.sqrt(2), where=where, implementation=reference, points=8)


def test_the_e_mixture_is_proportional_to_the_geometric_mean():
    first, second = (correlated(scale, sympy.Rational(r, 4)) for scale, r in ((3, 1), (1, -2)))
    covariances = [first, second, gaussian.e_mixture(exact(first), exact(second)).doit()]
    points = np.random.default_rng(0).normal(size=(20, 3))
    one, other, mixed = (multivariate_normal(cov=np.array(each, float)).logpdf(points) for each in covariances)
    assert np.ptp((one + other) / 2 - mixed) < 1e-12 < 0.1 < np.ptp(one - mixed)
