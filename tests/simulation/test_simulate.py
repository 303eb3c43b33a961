import tracemalloc

import numpy as np
import pytest

from symgeo import wishart_eigenvalues
from symgeo.numerics import epsilon_pca as theory
from symgeo.simulation.epsilon_pca import simulate
from symgeo.simulation.matrix_form import matrix_errors, rotation_gap
from symgeo.simulation.phase_grid import ALPHAS, FLOORS_BELOW_ONE, grid_phases


def test_figure_three():
    result = simulate(64, 96, 0.5, seed=0)
    assert (result.best_rank, result.phase, result.infinite_from_rank) == (40, "interior", None)
    assert result.predicted_rank == pytest.approx(40.336, abs=5e-4)
    assert result.ge[40] == pytest.approx(6.369, abs=4 * result.ge_stderr[40])
    assert result.ge[64] == pytest.approx(52.40082, abs=4 * result.ge_stderr[64])
    assert result.ge[64] != pytest.approx(49.57780, abs=4 * result.ge_stderr[64])


def test_streaming_gives_what_the_stored_spectra_give():
    spectra, result = wishart_eigenvalues(30, 50, 5000, seed=3), simulate(30, 50, 0.4, trials=5000, seed=3)
    for rank in 0, 1, 17, 30:
        models = np.where(np.arange(30) < rank, spectra, 0.4)
        best, mixture = np.where(np.arange(30) < rank, 1, 0.4), 1 / np.mean(1 / models, axis=0)

        def kl(p, q):
            return (p / q - 1 - np.log(p / q)).sum(axis=-1) / 2

        errors = kl(1, models)
        expected = (
            errors.mean(),
            errors.std(ddof=1) / 5000**0.5,
            kl(1, best),
            kl(best, mixture),
            kl(mixture, models).mean(),
        )
        curves = result.ge, result.ge_stderr, result.model_error, result.data_bias, result.variance
        assert [curve[rank] for curve in curves] == pytest.approx(expected, abs=1e-11)
    np.testing.assert_allclose(result.eigenvalues, spectra.mean(axis=0))


def test_the_finite_size_correction_at_every_rank():
    result, kept = simulate(100, 250, 0.5, trials=3000, seed=0), np.arange(10, 91, 10) / 100
    limit = 100 * theory.limit_errors(0.4, 0.5, kept).ge
    excess, allowed = result.ge[10:91:10] - limit, 4 * result.ge_stderr[10:91:10] + 0.012
    assert np.all(np.abs(excess - theory.finite_size_correction(0.4, kept)) < allowed)
    assert np.any(np.abs(excess) > 2 * allowed)


def test_lemma_one_in_matrix_form():
    assert 0 < rotation_gap(trials=10) < 1e-12
    assert rotation_gap(9, 4, trials=10) < 1e-12


@pytest.mark.parametrize(
    ("samples", "spectrum"), [(12, [1, 1, 1, 1]), (12, [0.1, 6, 1, 2]), (3, [5, 5, 1, 1, 1, 1, 0.3, 1, 1])]
)
def test_against_whole_matrices_in_a_random_basis(samples, spectrum):
    generator, dim = np.random.default_rng(0), len(spectrum)
    root = np.linalg.qr(generator.standard_normal((dim, dim)))[0] * np.sqrt(spectrum)
    draws = [generator.standard_normal((samples, dim)) @ root.T for _ in range(1500)]
    errors = np.array([matrix_errors(data, 0.5, root @ root.T) for data in draws])
    result, ranks = simulate(dim, samples, 0.5, trials=20_000, spectrum=spectrum, seed=0), errors.shape[1]
    assert np.all(np.abs(errors.mean(0) - result.ge[:ranks]) <= 4.5 * errors.std(0) / 1500**0.5 + 1e-12)
    np.testing.assert_allclose(result.ge, result.model_error + result.data_bias + result.variance)


def test_the_components_of_the_rotated_model():
    # Scaling the truth and the floor together changes no divergence.
    result = simulate(64, 96, 1, spectrum=[2] * 64, trials=300, seed=0)
    assert result.ge[40] == pytest.approx(6.369, abs=4 * result.ge_stderr[40])
    assert result.data_bias[40] == pytest.approx(-2.47, abs=0.03)
    assert result.predicted_rank == pytest.approx(40.336, abs=0.3)
    # The floor fits 0.01 worse than 3, so that direction is freed first.
    by_hand = [(r - 1 - np.log(r)) / 2 for r in (0.01, 3)]
    assert simulate(3, 9, 1, spectrum=[3, 1, 0.01], trials=2).model_error == pytest.approx(
        [sum(by_hand), by_hand[1], 0, 0]
    )


@pytest.mark.parametrize("spikes", [[], [4]])
@pytest.mark.parametrize(
    ("samples", "infinite_from", "no_stderr_from"),
    [(1, 2, 2), (3, 4, 3), (4, 4, 4), (5, 5, 4), (6, 5, 5), (7, None, 5), (8, None, 5), (9, None, None)],
)
def test_infinite_expectations(samples, infinite_from, no_stderr_from, spikes):
    result = simulate(5, samples, 0.5, trials=50, spikes=spikes, seed=0)
    assert result.infinite_from_rank == infinite_from
    for curve, first in (
        (result.data_bias, infinite_from),
        (result.variance, infinite_from),
        (result.ge_stderr, no_stderr_from),
    ):
        assert np.isfinite(curve).tolist() == [rank < (first or 6) for rank in range(6)]
    assert np.isfinite(result.model_error).all()


@pytest.mark.parametrize("truth", [{"spikes": [4, 12]}, {"spectrum": [12, 6, *np.linspace(0.5, 1.5, 118)]}])
def test_outliers_and_overlaps_follow_bbp(truth):
    result = simulate(120, 240, 0.5, trials=150, seed=0, **truth)
    assert len(result.spikes) == 2
    for spike in result.spikes:
        assert spike.outlier == pytest.approx(spike.predicted_outlier, abs=4 * spike.outlier_stderr + 0.03)
        assert spike.overlap == pytest.approx(spike.predicted_overlap, abs=4 * spike.overlap_stderr + 0.012)
    assert spike.outlier != pytest.approx(spike.true_eigenvalue, abs=4 * spike.outlier_stderr + 0.03)


def test_equal_spikes_are_measured_against_their_shared_space():
    for spike in simulate(40, 400, 0.5, trials=50, spikes=[9, 9], seed=0).spikes:
        assert spike.overlap == pytest.approx(spike.predicted_overlap, abs=0.01)


@pytest.mark.parametrize("spike", [1.3, 10, 1000])
def test_a_low_floor_stays_the_best_cutoff_beside_a_spike(spike):
    result = simulate(32, 48, 0.5, trials=300, spikes=[spike], seed=0)
    assert abs(result.best_rank - np.count_nonzero(result.eigenvalues > 0.5)) <= 1


@pytest.mark.slow
def test_memory_does_not_grow_with_the_trials():
    simulate(4, 8, 0.5, trials=1)
    peaks = []
    for trials in 10_000, 100_000:
        tracemalloc.start()
        simulate(4, 8, 0.5, trials=trials, seed=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


def test_brute_force_finds_the_predicted_phases():
    floors = np.concatenate([FLOORS_BELOW_ONE[::3], [1.1, 1.5, 4, 20]])
    expected = [[theory.optimum(alpha, floor).phase for floor in floors] for alpha in ALPHAS[::2]]
    assert grid_phases(ALPHAS[::2], floors) == expected
    assert set(np.ravel(expected)) == {"retain-all", "interior", "collapse"}
