import tracemalloc

import numpy as np
import pytest
from scipy import stats

from symgeo import InputError, MarchenkoPastur, wishart_eigenvalues
from symgeo.simulation import wishart
from symgeo.simulation.anisotropic import draw_eigenpairs

TRIALS = 6000


def dense(dim, samples, scale=1):
    data = np.random.default_rng(7).standard_normal((TRIALS, samples, dim)) * scale
    return np.linalg.eigvalsh(data.mT @ data / samples)[:, ::-1][:, :samples]


def least_p_value(first, second):
    """Over each ordered eigenvalue and the trace, which also sees how they depend on one another."""
    columns = [np.column_stack([spectra, spectra.sum(axis=1)]) for spectra in (first, second)]
    return stats.ks_2samp(*columns, method="asymp").pvalue.min()


@pytest.mark.parametrize(("dim", "samples"), [(1, 1), (1, 5), (5, 1), (2, 2), (6, 9), (6, 6), (9, 4)])
def test_the_law_is_that_of_dense_sampling(dim, samples):
    spectra = wishart_eigenvalues(dim, samples, TRIALS, seed=0)
    assert spectra.shape == (TRIALS, dim)
    assert np.all(np.diff(spectra) <= 0)
    assert np.all(spectra[:, :samples] > 0)
    assert np.all(spectra[:, samples:] == 0)
    assert least_p_value(spectra[:, :samples], dense(dim, samples)) > 1e-4


def test_that_comparison_sees_one_sample_too_many():
    assert least_p_value(wishart_eigenvalues(6, 10, TRIALS, seed=0), dense(6, 9)) < 1e-8


@pytest.mark.parametrize("samples", [2, 7])
def test_the_triangular_factor_has_the_law_of_the_data(samples):
    truth = np.array([9, 2, 1, 0.1])
    values, _ = draw_eigenpairs(truth, samples, np.random.default_rng(0), TRIALS)
    assert least_p_value(values, dense(4, samples, np.sqrt(truth))) > 1e-4


def test_a_large_spectrum_follows_the_limit_law_in_little_memory():
    tracemalloc.start()
    (spectrum,) = wishart_eigenvalues(3000, 4500, 1, seed=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert stats.kstest(spectrum, MarchenkoPastur(2 / 3).cdf).statistic < 6 / 3000
    assert peak < 20 * spectrum.nbytes


def test_a_seed_fixes_the_numbers_for_any_workers_and_any_length():
    spectra = wishart_eigenvalues(40, 60, 3000, seed=5)
    assert np.array_equal(spectra, wishart_eigenvalues(40, 60, 3000, seed=5, jobs=3))
    assert np.array_equal(spectra[:1500], wishart_eigenvalues(40, 60, 1500, seed=5))
    assert len(np.unique(spectra[:, 0])) == 3000
    assert not np.array_equal(spectra[:1], wishart_eigenvalues(40, 60, 1, seed=6))
    assert not np.array_equal(wishart_eigenvalues(3, 3, 1), wishart_eigenvalues(3, 3, 1))


@pytest.mark.parametrize(
    "change",
    [
        {"dim": 0},
        {"dim": 2.5},
        {"samples": -1},
        {"trials": 0},
        {"trials": 10**10},
        {"seed": -1},
        {"jobs": 0},
        {"beta": 3},
    ],
)
def test_bad_input_is_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        wishart_eigenvalues(**{"dim": 3, "samples": 4, "trials": 2} | change)


@pytest.mark.parametrize(("dim", "samples"), [(1, 2), (5, 8), (7, 3), (12, 12)])
def test_the_complex_law_is_that_of_dense_sampling(dim, samples):
    data = np.random.default_rng(7).standard_normal((3000, samples, dim, 2)) @ [1, 1j] / np.sqrt(2)
    expected = np.linalg.eigvalsh(data.conj().mT @ data / samples)[:, ::-1][:, :samples]
    assert least_p_value(wishart_eigenvalues(dim, samples, 3000, beta=2, seed=0)[:, :samples], expected) > 1e-4
    assert least_p_value(wishart_eigenvalues(dim, samples, 3000, seed=0)[:, :samples], expected) < 1e-4


def test_the_quaternion_law_is_that_of_dense_sampling():
    first, second = np.random.default_rng(7).standard_normal((2, 3000, 6, 4, 2)) @ [1, 1j] / 2
    data = np.block([[first, second], [-second.conj(), first.conj()]])
    expected = np.linalg.eigvalsh(data.conj().mT @ data / 6)[:, ::-2]
    assert least_p_value(wishart_eigenvalues(4, 6, 3000, beta=4, seed=0), expected) > 1e-4


def test_a_generator_is_advanced():
    generator = np.random.default_rng(3)
    first, second = (wishart_eigenvalues(3, 5, 2, seed=generator) for _ in range(2))
    assert np.array_equal(first, wishart_eigenvalues(3, 5, 2, seed=np.random.default_rng(3)))
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("beta", [1, 2])
@pytest.mark.parametrize(("dim", "samples"), [(12, 13), (64, 64), (64, 96), (90, 30), (40, 10**15), (200, 2000)])
def test_solving_together_gives_the_eigenvalues_of_lapack(monkeypatch, dim, samples, beta):
    trials = 20_000 // dim
    together = wishart_eigenvalues(dim, samples, trials, beta=beta, seed=1)
    monkeypatch.setattr(wishart, "_ORDERS_TOGETHER", ())
    singly = wishart_eigenvalues(dim, samples, trials, beta=beta, seed=1)
    np.testing.assert_allclose(together, singly, rtol=0, atol=2e-11 * singly.max())
    assert (together != singly).any(axis=1).mean() > 0.3
