import io
import math

import numpy as np
import pytest
import sympy

from symgeo.errors import InputError
from symgeo.numerics.interpolation import interpolation_risk
from symgeo.plots import double_descent_figure
from symgeo.simulation.interpolation import simulate_random_design, simulate_risk


def test_fixed_design_agrees_with_the_theorem():
    rng = np.random.default_rng(0)
    factor = rng.normal(size=(7, 5))
    problem = rng.normal(size=(4, 7)), factor @ factor.T, rng.normal(size=7)
    noise = {"noise_variance": 2.0, "fresh_noise_variance": 3.0}
    estimate = simulate_risk(*problem, **noise, trials=100_000, seed=1)
    terms = interpolation_risk(*problem, **noise)
    assert estimate.mean == pytest.approx(terms.total, abs=4 * estimate.stderr)
    assert min(terms) > 10 * estimate.stderr
    assert estimate == simulate_risk(*problem, **noise, trials=100_000, seed=1)


@pytest.mark.parametrize(("dim", "expected"), [(5, 1 + 0.5 * 5 / 14), (40, 1 + 2 * (1 - 20 / 40) + 0.5 * 20 / 19)])
def test_random_design_agrees_with_inverse_wishart_means(dim, expected):
    estimate = simulate_random_design(20, dim, signal=2, noise_variance=0.5, fresh_noise_variance=1, trials=800, seed=0)
    assert estimate.mean == pytest.approx(expected, abs=4 * estimate.stderr)
    assert estimate.stderr < 0.03


def test_infinite_moments_are_reported():
    def run(dim, noise=1):
        return simulate_random_design(10, dim, signal=1, noise_variance=noise, trials=5, seed=0)

    assert [math.isinf(run(dim).mean) for dim in range(8, 13)] == [False, True, True, True, False]
    assert [math.isinf(run(dim).stderr) for dim in (6, 7, 13, 14)] == [False, True, True, False]
    assert run(10, noise=0).mean == pytest.approx(0, abs=1e-15)


def test_bad_input():
    with pytest.raises(InputError, match="rank-deficient"):
        simulate_risk([[1, 1], [1, 1]], [1, 1], [0, 0], noise_variance=1)
    with pytest.raises(InputError, match="design holds symbols"):
        simulate_risk([[1, sympy.Symbol("t")]], [1, 1], [0, 0], noise_variance=1)
    with pytest.raises(InputError, match="signal must be"):
        simulate_random_design(5, 9, signal=-1, noise_variance=1)


def test_plotted_simulation_follows_the_plotted_limit():
    figure = double_descent_figure(trials=30)
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    axes = figure.axes[0]
    grid, limit = axes.lines[0].get_data()
    ratios, means = (np.array(values, dtype=float) for values in axes.containers[0].lines[0].get_data())
    finite = np.isfinite(grid)
    assert len(ratios) == 13
    assert means == pytest.approx(np.interp(ratios, grid[finite], limit[finite]), rel=0.35)
