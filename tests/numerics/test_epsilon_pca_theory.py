import numpy as np
import pytest
from scipy import special

from symgeo import InputError
from symgeo.numerics import epsilon_pca as theory
from symgeo.numerics.spikes import count_spikes, predict_spike
from symgeo.numerics.thresholds import threshold_table


def test_the_figures_of_the_papers_experiment():
    best = theory.optimum(2 / 3, 0.5)
    assert (best.phase, best.cutoff) == ("interior", 0.5)
    assert 64 * best.kept == pytest.approx(40.336, abs=5e-4)
    assert 128 * best.ge == pytest.approx(12.6600, abs=5e-5)
    assert 128 * best.ge + theory.finite_size_correction(2 / 3, best.kept) == pytest.approx(12.6925, abs=5e-5)
    assert 64 * theory.limit_errors(2 / 3, 0.5, 1).ge == pytest.approx(49.57780, abs=5e-6)
    assert theory.full_rank_error(64, 96) == pytest.approx(52.40082, abs=5e-6)


@pytest.mark.parametrize("alpha", [1e-3, 0.25, 0.9, 1, 1.5, 3, 9])
@pytest.mark.parametrize("epsilon", [0.01, 0.2, 0.5, 0.7, 0.99, 1, 1.4, 3, 50, 1e6])
def test_the_optimum_is_the_least_error_of_any_rank(alpha, epsilon):
    kept = np.sin(np.linspace(0, np.pi / 2, 1001)) ** 2 / max(1, alpha)
    curve, best = theory.limit_errors(alpha, epsilon, kept).ge, theory.optimum(alpha, epsilon)
    assert best.ge == pytest.approx(curve.min(), rel=1e-4, abs=1e-15)
    assert best.ge <= curve.min() + 1e-13
    assert best.kept == pytest.approx(kept[curve.argmin()], abs=2e-3)
    assert best.phase == {0: "collapse", 1000: "retain-all"}.get(curve.argmin(), "interior")


@pytest.mark.parametrize("alpha", [1e-12, 0.25, 0.999])
def test_the_phases_change_at_the_certified_boundaries(alpha):
    (row,) = threshold_table([alpha], digits=17)
    changes = {
        "lambda_minus": ["retain-all", "interior"],
        "epsilon_star": ["interior", "collapse"],
        "epsilon_upper": ["collapse", "interior"],
    }
    for name, phases in changes.items():
        assert [theory.optimum(alpha, float(row[name]) * (1 + nudge)).phase for nudge in (-1e-12, 1e-12)] == phases


def test_keeping_a_zero_eigenvalue_costs_infinity():
    assert np.isinf(theory.limit_errors(49 / 5, 0.5, [0, 5 / 49, 6 / 49]).ge).tolist() == [False, False, True]
    assert np.isinf(theory.limit_errors(1, 0.5, [0.999, 1]).data_bias).tolist() == [False, True]
    assert [theory.full_rank_error(5, samples) == np.inf for samples in (2, 5, 6, 7)] == [True, True, True, False]


def test_the_exact_full_rank_error():
    assert theory.full_rank_error(1, 10) == pytest.approx((10 / 8 - 1 + special.digamma(5) - np.log(5)) / 2)
    # With many samples each of the N (N + 1)/2 parameters costs 1/(2 D).
    assert theory.full_rank_error(3, 10**15) == pytest.approx(3e-15, rel=1e-12, abs=0)


def test_the_corrected_limit_approaches_the_exact_error():
    limit, correction = theory.limit_errors(0.5, 0.5, 1).ge, theory.finite_size_correction(0.5, 1)
    gaps = [theory.full_rank_error(dim, 2 * dim) - dim * limit - correction for dim in (100, 1000)]
    assert gaps[0] / gaps[1] == pytest.approx(10, rel=0.02)
    assert theory.finite_size_correction(0.5, [0, 1]).tolist() == [0, correction]


def test_rate_distortion_balances_at_the_optimum():
    rate = theory.optimum(0.5, 0.4).kept
    code = theory.rate_distortion(0.5, 0.4, rate)
    assert code.price == pytest.approx(code.saving) == (2.5 + np.log(0.4) - 1) / 2
    assert code.distortion == pytest.approx((1 - rate) * code.saving)
    slope = np.diff(theory.limit_errors(0.5, 0.4, [0.2 - 1e-6, 0.2 + 1e-6]).data_bias) / 2e-6
    assert theory.rate_distortion(0.5, 0.4, 0.2).price == pytest.approx(slope[0])


def test_spike_predictions():
    assert predict_spike(3, 0.5, np.ones(9)) == pytest.approx((3.75, 0.7))
    assert predict_spike(6, 0.5, np.full(9, 2.0)) == pytest.approx((7.5, 0.7))
    assert predict_spike(1.4, 0.25, np.ones(9)) == (2.25, 0)
    assert count_spikes(np.array([25, 16, 1.2] + [1] * 61), 2 / 3) == 2
    assert count_spikes(np.linspace(2, 1, 64), 2 / 3) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: theory.optimum(0.5, 0),
        lambda: theory.optimum(-1, 0.5),
        lambda: theory.limit_errors(0.5, 0.5, [0.5, 40]),
        lambda: theory.rate_distortion(0.5, 0.5, np.nan),
        lambda: theory.finite_size_correction(1, 0.5),
        lambda: theory.full_rank_error(0, 5),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()
