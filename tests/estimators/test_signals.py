import numpy as np
import pytest

from symgeo import EpsilonPCA


def signals(data, **options):
    return EpsilonPCA(1.0, 0, **options).fit(data).n_signals_


def factor_model(seed, samples, dim, strengths):
    """Noise variances that differ tenfold. A strength is the mean squared loading."""
    rng = np.random.default_rng(seed)
    loadings = rng.standard_normal((len(strengths), dim)) * np.sqrt(strengths)[:, None]
    noise = rng.standard_normal((samples, dim)) * 10 ** rng.uniform(-0.25, 0.25, dim)
    return rng.standard_normal((samples, len(strengths))) @ loadings + noise


@pytest.mark.parametrize("shape", [(300, 20), (3000, 16), (40, 150)])
@pytest.mark.parametrize("strengths", [[], [1], [1, 1, 0.5], [30, 0.5, 0.5]], ids=str)
def test_factors_under_unequal_noise_in_any_units(shape, strengths):
    tables = [factor_model(seed, *shape, strengths) for seed in range(10)]
    counts = [signals(data) for data in tables]
    assert counts.count(len(strengths)) >= 9
    assert signals(tables[0] / tables[0].std(axis=0)) == signals(tables[0] * np.logspace(-6, 6, shape[1])) == counts[0]


def test_noise_seldom_has_a_signal():
    rng = np.random.default_rng(0)
    assert sum(signals(rng.standard_t(5, (60, 12))) > 0 for _ in range(150)) <= 2


def test_minor_factors_of_a_survey_are_not_counted_however_many_rows_show_them():
    rng = np.random.default_rng(0)
    traits = np.repeat(rng.standard_normal((20_000, 4)), 6, axis=1)
    wording = rng.standard_normal((20_000, 12)) @ rng.normal(0, 0.08, (12, 24))
    model = EpsilonPCA().fit(traits + wording + rng.standard_normal((20_000, 24)))
    assert model.n_signals_ == 4 < 10 < model.n_components_


def test_a_few_loud_columns_over_equal_noise_are_spikes():
    data = np.random.default_rng(0).standard_normal((96, 64)) * [5, 4, 3, *np.ones(61)]
    assert (signals(data), signals(data / data.std(axis=0))) == (3, 0)


def test_copies_and_constants_add_nothing():
    data = factor_model(0, 30, 40, [2, 2])
    assert signals(np.repeat(data, 3, axis=0)) == 2
    assert signals(np.column_stack([data, data[:, :2] * [-1, 1.8] + 32, np.ones(30)])) == 2


def test_rows_that_repeat_by_chance_are_kept():
    rng = np.random.default_rng(0)
    answers = rng.standard_normal((2000, 1)) + rng.standard_normal((2000, 5)) > 0
    assert signals(answers) == 1


@pytest.mark.parametrize(("samples", "dim", "rank"), [(100, 20, 1), (100, 20, 5), (20, 200, 5)])
@pytest.mark.parametrize("noise", [0, 1e-3])
def test_little_or_no_noise(samples, dim, rank, noise):
    rng = np.random.default_rng(0)
    data = rng.standard_normal((samples, rank)) @ rng.standard_normal((rank, dim))
    assert signals(data + noise * rng.standard_normal(data.shape)) == rank


def test_tables_too_small_to_tell():
    for data in np.ones((5, 3)), np.eye(2), np.arange(9.0)[:, None]:
        assert signals(data) == 0
