"""The limits for any covariance, held against Monte Carlo."""

import json

import numpy as np
import pytest

from symgeo.cli import main
from symgeo.epsilon_pca import simulate
from symgeo.numerics.prediction import general_prediction

DIM = 96


def drawn(seed):
    """A few levels or a power law, a number of samples and a floor."""
    rng = np.random.default_rng(seed)
    levels = np.exp(rng.uniform(-1.5, 1.5, rng.integers(2, 5)))
    power_law = (np.arange(1, DIM + 1) / DIM * 2) ** -rng.uniform(0.2, 1.5)
    truth = power_law if seed % 2 else np.repeat(levels, DIM // len(levels))
    return truth, (48, 144, 400)[seed % 3], rng.uniform(0.3, 3)


@pytest.mark.parametrize("seed", range(12))
def test_the_limits_predict_the_measurements_to_two_per_cent(seed):
    truth, samples, floor = drawn(seed)
    result = simulate(DIM, samples, floor, trials=80, spectrum=truth * 1.001, seed=0)
    # The last ranks are dominated by the least eigenvalues, whose corrections for size are largest.
    ranks = slice(int(0.8 * min(DIM, samples)))
    allowed = 0.02 * result.ge[ranks] + 3 * result.ge_stderr[ranks] + 0.05
    assert np.all(np.abs(result.limit.ge[ranks] - result.ge[ranks]) <= allowed)
    for measured, predicted in (
        (result.eigenvalues, result.limit.eigenvalues),
        (result.variances, result.limit.variances),
    ):
        assert np.median(np.abs(predicted[ranks] / measured[ranks] - 1)) < 0.02
    assert result.variances[-1] == pytest.approx(result.limit.variances[-1], rel=0.05)
    assert result.ge[round(result.limit.best_rank)] <= 1.02 * result.ge.min() + 0.02


def test_that_comparison_sees_a_tenth_more_samples():
    truth = np.repeat([10.0, 3, 1], DIM // 3)
    result = simulate(DIM, 144, 2, trials=40, spectrum=truth, seed=0)
    wrong = general_prediction(truth, 158, 2).ge[60]
    assert abs(wrong - result.ge[60]) > 0.02 * result.ge[60] + 3 * result.ge_stderr[60] + 0.05


def test_the_command_shows_the_global_optimum_beside_the_floor(capsys):
    command = ["simulate", "--dim", "64", "--samples", "96", "--epsilon", "0.8", "--spikes", "11", "--trials", "40"]
    assert main([*command, "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    limit = record["limit"]
    assert (record["best_rank"], limit["best_rank"], limit["phase"]) == (1, pytest.approx(1), "gap")
    assert record["predicted_rank"] == pytest.approx(31, abs=1)
    assert limit["ge"][1] == pytest.approx(record["ge"][1], abs=4 * record["ge_stderr"][1])
    assert limit["variances"][0] == pytest.approx(record["variances"][0], rel=0.02)
    assert main(command) == 0
    text = capsys.readouterr().out
    for words in "predicted_ge", "Predicted rank: 1.000 (gap phase)", "for squared error, is 4.411: rank 1":
        assert words in text
