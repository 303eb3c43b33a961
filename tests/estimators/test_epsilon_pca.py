import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import toeplitz
from scipy.stats import multivariate_normal
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from symgeo import EpsilonPCA, InputError
from symgeo.estimators.held_out import cross_validate, fold_rows
from symgeo.estimators.shrinkage import Shrinkage, estimate_true_variances
from symgeo.estimators.spectrum import decompose


def noise(samples, dim, seed=0):
    return np.random.default_rng(seed).standard_normal((samples, dim))


def spiked(samples=200, dim=20, seed=0):
    rotation = np.linalg.qr(noise(dim, dim, seed=99))[0]
    return noise(samples, dim, seed) * np.sqrt([25, 16, 9, *np.ones(dim - 3)]) @ rotation


def with_eigenvalues(eigenvalues, samples=60):
    """Rows of mean zero whose sample covariance has exactly these eigenvalues."""
    rows = noise(samples, len(eigenvalues))
    left = np.linalg.qr(rows - rows.mean(axis=0))[0]
    right = np.linalg.qr(noise(len(eigenvalues), len(eigenvalues), seed=1))[0]
    return left * np.sqrt(np.multiply(eigenvalues, samples - 1)) @ right


def kl(truth, covariance):
    ratio = np.linalg.solve(covariance, truth)
    return (np.trace(ratio) - len(truth) - np.linalg.slogdet(ratio)[1]) / 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("model", [EpsilonPCA(), EpsilonPCA(0.5, "cutoff", assume_centered=True)], ids=str)
def test_scikit_learn_conventions(model):
    check_estimator(model)


@pytest.mark.parametrize("centered", [False, True])
@pytest.mark.parametrize(("samples", "dim", "rank"), [(50, 8, 3), (50, 8, 0), (50, 8, 8), (9, 30, 4)])
def test_model_is_the_truncated_sample_covariance(samples, dim, rank, centered):
    data = noise(samples, dim) + 1
    values, vectors = np.linalg.eigh(data.T @ data / samples if centered else np.cov(data.T))
    values[: dim - rank] = 0.3
    covariance = vectors * values @ vectors.T
    law = multivariate_normal(np.zeros(dim) if centered else data.mean(axis=0), covariance)

    model = EpsilonPCA(0.3, rank, assume_centered=centered).fit(data)
    assert_allclose(model.covariance_, covariance, atol=1e-11)
    assert_allclose(model.precision_, np.linalg.inv(covariance), atol=1e-10)
    assert_allclose(model.score_samples(data[::-1] * 2), law.logpdf(data[::-1] * 2))
    assert model.score(data) == pytest.approx(law.logpdf(data).mean())


def test_transforms_agree_with_pca():
    data = spiked()
    model, peer = EpsilonPCA().fit(data), PCA(3).fit(data)
    assert_allclose(model.transform(data), peer.transform(data), atol=1e-9)
    assert_allclose(model.explained_variance_ratio_, peer.explained_variance_ratio_)
    same_floor = EpsilonPCA(peer.noise_variance_, 3).fit(data)
    assert_allclose(same_floor.get_covariance(), peer.get_covariance(), atol=1e-9)
    assert_allclose(same_floor.get_precision(), peer.get_precision(), atol=1e-9)
    assert_allclose(model.inverse_transform(peer.transform(data)), peer.inverse_transform(peer.transform(data)))
    with pytest.raises(InputError, match="rank 3"):
        model.inverse_transform(data)


def test_samples_follow_the_model():
    model = EpsilonPCA(2.0, 4).fit(spiked(dim=6) + 5)  # keeps an eigenvalue below the floor
    draws = model.sample(100_000, random_state=0)
    assert kl(model.covariance_, np.cov(draws.T)) < 5e-4
    assert_allclose(draws.mean(axis=0), model.mean_, atol=0.05)
    assert_allclose(model.sample(3, random_state=0), draws[:3])
    assert model.sample(random_state=np.random.default_rng(0)).shape == (1, 6)


def test_pipeline_grid_search_and_feature_names():
    frame = pd.DataFrame(spiked(), columns=[f"x{i}" for i in range(20)])
    pipeline = make_pipeline(StandardScaler(with_std=False), EpsilonPCA()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"epsilonpca__rank": [0, 3, 12], "epsilonpca__epsilon": [0.1, 1.0]}, cv=3)
    assert search.fit(frame).best_params_ == {"epsilonpca__rank": 3, "epsilonpca__epsilon": 1.0}
    assert list(search.transform(frame).columns) == ["epsilonpca0", "epsilonpca1", "epsilonpca2"]
    with pytest.raises(ValueError, match="feature names"):
        EpsilonPCA().fit(frame).score(frame.iloc[:, ::-1])


@pytest.mark.parametrize("centre", [True, False])
@pytest.mark.parametrize("data", [spiked(23, 6), spiked(12, 30), spiked(23, 6) * np.logspace(0, 5, 6)])
def test_held_out_surface_equals_refitting_every_model(data, centre):
    held_out = cross_validate(decompose(data, centre=centre), folds=4)
    for epsilon, shrinkage in [(0.4, 0), (3.0, 0.3)]:
        expected = []
        for rank in range(held_out.max_rank + 1):
            model = EpsilonPCA(epsilon, rank, assume_centered=not centre, shrinkage=shrinkage)
            folds = fold_rows(len(data), 4)
            scores = [model.fit(np.delete(data, held, axis=0)).score_samples(data[held]) for held in folds]
            expected.append(-np.concatenate(scores).mean())
        assert_allclose(held_out.losses(epsilon, Shrinkage.towards_mean(shrinkage), data.shape[1]), expected, rtol=1e-8)


def test_one_decomposition_for_each_fold(monkeypatch):
    calls = []
    eigh = np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: calls.append(1) or eigh(matrix))
    EpsilonPCA(1.0, 3).fit(spiked())
    without_folds = len(calls)
    EpsilonPCA().fit(spiked())
    assert len(calls) == 2 * without_folds + 10


TRUTHS = {
    "identity": np.eye(64),
    "scaled identity": 1e-3 * np.eye(64),
    "spikes": np.diag([25, 16, 9, *np.ones(61)]),
    "weak spikes": np.diag([5, 4, 3, *np.ones(61)]),
    "AR 0.3": toeplitz(0.3 ** np.arange(64)),
    "AR 0.7": toeplitz(0.7 ** np.arange(64)),
    "equicorrelation": 0.4 + 0.6 * np.eye(64),
    "power law": np.diag(np.arange(1, 65) ** -0.5),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUTHS)
def test_as_accurate_as_the_better_peer(name):
    truth = TRUTHS[name]
    losses = []
    for seed in range(8):
        data = noise(96, 64, seed) @ np.linalg.cholesky(truth).T
        fits = EpsilonPCA().fit(data).covariance_, ledoit_wolf(data)[0], PCA("mle").fit(data).get_covariance()
        losses.append([kl(truth, covariance) for covariance in fits])
    ours, *peers = np.mean(losses, axis=0)
    assert ours <= 1.1 * min(peers) + 0.05


def test_shrinkage_is_used_only_where_it_is_free_and_wins():
    smooth = noise(96, 64) @ np.linalg.cholesky(TRUTHS["AR 0.3"]).T
    model = EpsilonPCA().fit(smooth)
    assert (model.shrinkage_ > 0.3, model.nonlinear_) == (True, True)
    assert np.all(np.diff([*model.explained_variance_, model.epsilon_]) <= 0)
    linear = EpsilonPCA(model.epsilon_, model.n_components_, shrinkage=model.shrinkage_).fit(smooth)
    assert (kl(model.covariance_, linear.covariance_) < 0.05, linear.nonlinear_) == (True, False)
    for plain in (EpsilonPCA(0.8), EpsilonPCA(rank=9), EpsilonPCA(shrinkage=0)):
        assert plain.fit(smooth).shrinkage_ == 0
    assert EpsilonPCA().fit(spiked(96, 64)).shrinkage_ == 0


@pytest.mark.parametrize("samples", [100, 600])
def test_nonlinear_shrinkage_estimates_the_true_variance_along_each_direction(samples):
    truth = np.repeat([10.0, 3, 1], [80, 80, 40])
    spectrum = decompose(noise(samples, 200) * np.sqrt(truth), centre=False)
    actual = spectrum.directions**2 @ truth
    estimated = estimate_true_variances(spectrum.eigenvalues, 200, samples)
    assert np.abs(np.log(estimated / actual)).mean() < 0.1 < 0.25 < np.abs(np.log(spectrum.eigenvalues / actual)).mean()
    model = EpsilonPCA(1.0, 50, assume_centered=True, shrinkage="nonlinear").fit(spectrum.rows)
    assert_allclose(model.explained_variance_, estimated[:50])


def test_nonlinear_shrinkage_beats_the_linear_kind_on_a_steep_spectrum():
    truth = np.diag(np.arange(1.0, 65) ** -2)
    data = noise(96, 64) @ np.sqrt(truth)
    linear = min(kl(truth, EpsilonPCA(shrinkage=share).fit(data).covariance_) for share in (0, 0.05, 0.1))
    for rule in "nonlinear", "auto":
        assert kl(truth, EpsilonPCA(shrinkage=rule).fit(data).covariance_) < linear - 0.2


def test_cutoff_rule():
    data = with_eigenvalues([9, 4, 2, 2, 2, 1, 0, 0])
    ranks = [EpsilonPCA(epsilon, "cutoff").fit(data).n_components_ for epsilon in (10, 3, 2, 1.99, 1e-30)]
    assert ranks == [0, 2, 2, 5, 6]


def test_cutoff_rule_with_a_chosen_floor():
    data = spiked()
    model = EpsilonPCA(rank="cutoff").fit(data)
    assert model.n_components_ == (np.linalg.eigvalsh(np.cov(data.T)) > model.epsilon_).sum()
    assert 0.7 < model.epsilon_ < 1.6


@pytest.mark.parametrize("variance", [1, 1e-6])
@pytest.mark.parametrize(("samples", "dim"), [(192, 128), (128, 128), (64, 128)])
@pytest.mark.parametrize("epsilon", [0.01, 0.3, 0.9, 1.3, 8, 200])
def test_three_phase_rule_is_nearly_the_best_rank_on_isotropic_data(epsilon, samples, dim, variance):
    data = noise(samples, dim)
    eigenvalues = np.linalg.svd(data, compute_uv=False) ** 2 / samples
    costs = np.append(0, np.cumsum(1 / eigenvalues + np.log(eigenvalues / epsilon) - 1 / epsilon))
    losses = costs + dim * (1 / epsilon + np.log(epsilon) - 1)
    model = EpsilonPCA(epsilon * variance, "phase", assume_centered=True).fit(data * np.sqrt(variance))
    assert losses[model.n_components_] <= 1.01 * losses.min()


def test_three_phase_rule_with_a_chosen_floor_is_the_isotropic_model():
    data = 3 * noise(96, 64)
    assert_allclose(EpsilonPCA(rank="phase").fit(data).covariance_, data.var(axis=0, ddof=1).mean() * np.eye(64))


def test_held_out_rank_for_a_fixed_floor_finds_the_collapse():
    data = noise(96, 64)
    assert EpsilonPCA(0.9).fit(data).n_components_ == 0
    assert EpsilonPCA(0.2).fit(data).n_components_ == (np.linalg.eigvalsh(np.cov(data.T)) > 0.2).sum()
    assert EpsilonPCA(1.0).fit(spiked(96, 64)).n_components_ == 3


@pytest.mark.parametrize("shape", [(96, 64), (500, 10), (30, 100), (65, 64), (50, 1)])
def test_pure_noise_has_rank_zero(shape):
    data = 2 * noise(*shape)
    model = EpsilonPCA().fit(data)
    assert model.n_components_ == 0
    assert model.epsilon_ == pytest.approx(data.var(axis=0, ddof=1).mean(), rel=0.06)
    assert model.transform(data).shape == (shape[0], 0)
    assert_allclose(model.inverse_transform(model.transform(data))[0], data.mean(axis=0))


@pytest.mark.parametrize(("eigenvalues", "rank"), [([2] * 8, 0), ([30] * 3 + [2] * 7, 3), ([5] * 4 + [0] * 6, 4)])
def test_tied_and_zero_eigenvalues(eigenvalues, rank):
    assert EpsilonPCA().fit(with_eigenvalues(eigenvalues)).n_components_ == rank


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize(("samples", "dim", "rank"), [(100, 20, 1), (100, 20, 5), (100, 10, 9), (20, 200, 5)])
def test_exactly_low_rank(samples, dim, rank, offset, dtype):
    data = (noise(samples, rank) @ noise(rank, dim, seed=1) + offset).astype(dtype)
    model = EpsilonPCA().fit(data)
    assert model.n_components_ == rank
    assert_allclose(model.inverse_transform(model.transform(data)), data, atol=1e-3)
    assert_allclose(model.covariance_ @ model.precision_, np.eye(dim), atol=1e-4)


@pytest.mark.parametrize("constant", [0.1, 1.7e18])
def test_a_constant_column_changes_neither_rank_nor_floor(constant):
    model = EpsilonPCA().fit(np.column_stack([spiked(), np.full(200, constant)]))
    assert (model.n_components_, model.epsilon_) == (3, pytest.approx(EpsilonPCA().fit(spiked()).epsilon_))


def test_a_duplicate_column_changes_neither_rank_nor_floor():
    data = noise(200, 20) * [5, 4, 3, *np.ones(17)]
    model = EpsilonPCA().fit(np.column_stack([data, data[:, 0]]))
    assert (model.n_components_, model.epsilon_) == (3, pytest.approx(1, abs=0.06))


def test_mostly_repeated_columns_are_low_rank_data():
    assert EpsilonPCA().fit(np.repeat(noise(50, 2), 3, axis=1)).n_components_ == 2


def test_data_without_variance():
    with pytest.raises(InputError, match="no variance"):
        EpsilonPCA().fit(np.full((10, 3), 0.1))
    for rule in ("auto", "cutoff", "phase"):
        assert_allclose(EpsilonPCA(2.0, rule).fit(np.full((10, 3), 0.1)).covariance_, 2 * np.eye(3))


@pytest.mark.parametrize(("samples", "rank"), [(21, 20), (20, 19), (10, 9)])
def test_centring_costs_a_rank(samples, rank):
    data = noise(samples, 20)
    assert EpsilonPCA(1e-30, "cutoff").fit(data).n_components_ == rank
    assert EpsilonPCA(1e-30, "cutoff", assume_centered=True).fit(data).n_components_ == min(samples, 20)


@pytest.mark.parametrize(("samples", "dim"), [(65, 64), (64, 64), (60, 100)])
def test_spikes_are_found_with_few_samples(samples, dim):
    assert EpsilonPCA().fit(spiked(samples, dim)).n_components_ == 3


def test_a_rank_that_the_data_cannot_supply():
    with pytest.warns(UserWarning, match="only 9 directions"):
        assert EpsilonPCA(0.5, 15).fit(noise(10, 20)).n_components_ == 9
    with pytest.raises(InputError, match="more than the 20"):
        EpsilonPCA(0.5, 21).fit(noise(10, 20))


@pytest.mark.parametrize("scale", [1e-8, 1e8, 1e-100, 1e100])
def test_scale_changes_only_the_units(scale):
    model, scaled = EpsilonPCA().fit(spiked()), EpsilonPCA().fit(spiked() * scale)
    assert scaled.n_components_ == 3
    assert scaled.epsilon_ / scale**2 == pytest.approx(model.epsilon_)
    assert scaled.score(spiked() * scale) + 20 * np.log(scale) == pytest.approx(model.score(spiked()))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_variances_beyond_float64_are_refused(scale):
    with pytest.raises(InputError, match="rescale"):
        EpsilonPCA().fit(spiked() * scale)


def test_small_columns_survive_beside_a_huge_one():
    data = noise(200, 6) * [1e9, 1, 1, 1, 1, 1]
    model = EpsilonPCA().fit(data)
    assert (model.n_components_, model.epsilon_) == (1, pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint8, np.int64])
def test_narrow_and_integer_input(dtype):
    data = (3 * spiked() + 60).round()
    assert_allclose(EpsilonPCA().fit(data.astype(dtype)).covariance_, EpsilonPCA().fit(data).covariance_)


def test_wide_data_never_meet_a_square_matrix():
    data = noise(40, 50_000)
    data += noise(40, 2, seed=1) @ noise(2, 50_000, seed=2)
    tracemalloc.start()
    model = EpsilonPCA().fit(data)
    assert np.isfinite(model.score(model.sample(2, random_state=0)))
    model._repr_html_()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.n_components_ == 2
    assert peak < 5 * data.nbytes
    assert len(pickle.dumps(model)) < data.nbytes / 10


@pytest.mark.parametrize(
    "options",
    [
        {"epsilon": 0},
        {"epsilon": np.inf},
        {"rank": -1},
        {"rank": 1.5},
        {"rank": "x"},
        {"shrinkage": 2},
        {"shrinkage": "linear"},
        {"epsilon": None},
        {"assume_centered": "no"},
    ],
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        EpsilonPCA(**options).fit(spiked())


def test_a_missing_extra_is_named():
    script = """
import sys
sys.modules["sklearn"] = None
import symgeo.cli
assert symgeo.cli.main(["rank", "data.csv"]) == 2
try:
    symgeo.EpsilonPCA
except ImportError as error:
    print(error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "pip install 'symgeo[data]'" in result.stdout
    assert "pip install 'symgeo[data]'" in result.stderr


def test_the_package_can_be_listed_and_imported_whole_without_the_extra():
    script = """
import inspect, sys
sys.modules["sklearn"] = None
import symgeo
from symgeo import *
print(check.__name__, "verify" in dict(inspect.getmembers(symgeo)))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout == "check True\n"
