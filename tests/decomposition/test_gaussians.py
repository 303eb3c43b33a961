import math

import numpy as np
import pytest
import sympy
from scipy import integrate, optimize, special, stats

from symgeo.decomposition import DiagonalGaussian, DiamondGaussian, EigenEpsilonPCA, FullGaussian, Gaussian, decompose
from symgeo.errors import InputError
from symgeo.theory.gaussian import kl_divergence


def test_divergence_and_entropy_match_quadrature_and_the_formula():
    first, second = [[2, 1], [1, 1]], [[1, -1], [-1, 3]]
    p, q = stats.multivariate_normal(cov=first), stats.multivariate_normal(cov=second)
    axis = np.linspace(-14, 14, 141)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1)
    expected = integrate.trapezoid(integrate.trapezoid(p.pdf(grid) * (p.logpdf(grid) - q.logpdf(grid)), axis), axis)
    assert Gaussian(first).kl(Gaussian(second)) == pytest.approx(expected, rel=1e-10)
    assert float(kl_divergence(sympy.Matrix(first), sympy.Matrix(second)).doit()) == pytest.approx(expected, rel=1e-10)
    assert Gaussian(first).entropy() == pytest.approx(p.entropy())


def test_eigen_pca_has_negative_bias():
    models = [Gaussian(np.diag([1, 0.5])), Gaussian(np.diag([0.5, 1]))]
    split = decompose(Gaussian(np.eye(2)), EigenEpsilonPCA(2, rank=1, epsilon=0.5), models, weights=[1, 1])
    assert split.data_bias == pytest.approx(math.log(8 / 9) / 2)
    assert split.mixture.covariance == pytest.approx(np.eye(2) * 2 / 3)
    assert split.curved
    assert split.stderr is None
    assert split.bias_offset == 0


@pytest.mark.slow
def test_only_the_total_transfers_between_rotated_and_diagonal_models():
    rotated, diagonal = (
        decompose(Gaussian(np.eye(64)), family(64, rank=40, epsilon=0.5), samples=96, trials=150, seed=0)
        for family in (EigenEpsilonPCA, DiamondGaussian)
    )
    assert rotated.ge == pytest.approx(diagonal.ge, abs=1e-11)
    assert rotated.ge == pytest.approx(6.369, abs=4 * rotated.stderr.ge)
    assert rotated.model_error == pytest.approx(12 * (1 - math.log(2)))
    assert rotated.data_bias - rotated.bias_offset == pytest.approx(-2.47, abs=0.02)
    assert diagonal.data_bias == pytest.approx(2.68, abs=0.03)


def test_full_family_matches_wishart_moments():
    dim, samples = 3, 12
    truth = Gaussian([[4, 1, 0], [1, 1, 0], [0, 0, 1e-12]])
    split = decompose(truth, FullGaussian(dim), samples=samples, trials=1500, seed=0)
    inflation = samples / (samples - dim - 1)
    log_det = dim * math.log(2 / samples) + special.digamma((samples - np.arange(dim)) / 2).sum()
    ge, bias = (dim * inflation - dim + log_det) / 2, dim * (inflation - 1 - math.log(inflation)) / 2
    assert split.ge == pytest.approx(ge, abs=4 * split.stderr.ge)
    assert split.data_bias == pytest.approx(bias, abs=4 * split.stderr.data_bias)
    assert split.variance == pytest.approx(ge - bias, abs=4 * split.stderr.variance)


@pytest.mark.parametrize("spectrum", [(3, 0.7, 0.4), (0.9, 0.5, 0.01)])
def test_eigen_projection_matches_a_search_over_all_directions(spectrum):
    rotation = stats.ortho_group.rvs(3, random_state=0)
    truth = Gaussian(rotation @ np.diag(spectrum) @ rotation.T)

    def error(point):
        axis = point[:3] / np.linalg.norm(point[:3])
        return truth.kl(Gaussian(0.5 * np.eye(3) + (math.exp(point[3]) - 0.5) * np.outer(axis, axis)))

    starts = [[0.3, 0.5, 0.7, size] for size in (-3, 1)]
    best = min(optimize.minimize(error, start, bounds=[(-9, 9)] * 4).fun for start in starts)
    assert truth.kl(EigenEpsilonPCA(3, rank=1, epsilon=0.5).project(truth).model) == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_units_do_not_matter(scale):
    plain, scaled = (
        decompose(Gaussian(unit * np.eye(4)), EigenEpsilonPCA(4, rank=2, epsilon=unit / 2), samples=9, trials=5, seed=0)
        for unit in (1, scale)
    )
    assert (scaled.ge, scaled.data_bias) == pytest.approx((plain.ge, plain.data_bias))


@pytest.mark.parametrize(
    ("family", "least"),
    [
        (FullGaussian(4), 6),
        (DiagonalGaussian(4), 3),
        (EigenEpsilonPCA(4, rank=4, epsilon=1), 6),
        (DiamondGaussian(4, rank=3, epsilon=1), 4),
        (DiamondGaussian(4, rank=2, epsilon=1), 2),
    ],
)
def test_infinite_expectation_is_not_averaged(family, least):
    truth = Gaussian(np.eye(4))
    for learner in (None, family.fit):
        with pytest.raises(InputError, match=f"infinite.*at least {least}"):
            decompose(truth, family, learner=learner, samples=least - 1)
    assert math.isfinite(decompose(truth, family, samples=least, trials=2, seed=0).ge)
