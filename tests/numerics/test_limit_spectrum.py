from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize

from symgeo import InputError, LimitSpectrum, MarchenkoPastur
from symgeo.epsilon_pca import gavish_donoho_cutoff, limit_errors, optimum

RANDOM = np.random.default_rng(0)
LARGE = {
    "two clusters": np.append(RANDOM.uniform(1, 2, 1500), RANDOM.uniform(30, 40, 1500)),
    "power law": np.arange(1.0, 2001) ** -2,
    "twelve decades": np.geomspace(1e-12, 1, 2000),
    "near ties": np.repeat([1, 5, 25], 300) * (1 + 1e-14 * RANDOM.standard_normal(900)),
}


def by_polynomial(values, weights, alpha, lam):
    """The density and the variance, from the one complex root of Silverstein's equation with its fractions cleared."""
    factors = [np.poly1d([tau, 1]) for tau in values]
    product, v = reduce(np.polymul, factors), np.poly1d([1, 0])
    equation = (v * lam + 1) * product
    for tau, weight, factor in zip(values, weights, factors, strict=True):
        equation -= v * (product / factor)[0] * (alpha * weight * tau)
    root = max(equation.roots, key=np.imag)
    return root.imag / (alpha * np.pi), 1 / (lam * abs(root) ** 2)


@pytest.mark.parametrize("alpha", [1e-6, 0.5, 0.9999, 1, 1.0001, 3, 1e6])
def test_one_true_value_gives_the_closed_forms(alpha):
    limit, bulk = LimitSpectrum([7.0], alpha), MarchenkoPastur(alpha, 7)
    kept = np.array([0, 0.001, 0.3, 0.9, 0.999, 1]) / max(alpha, 1)
    x = bulk.isf(kept[1:-1])
    assert_allclose(limit.intervals, [bulk.edges], rtol=1e-9)
    for method in "pdf", "cdf", "sf":
        assert_allclose(getattr(limit, method)(x), getattr(bulk, method)(x), rtol=1e-9)
    assert_allclose(limit.isf(kept[1:-1]), x, rtol=1e-9)
    assert_allclose(limit.variance_along(x), 7)
    assert_allclose(limit.error(3.5, [*kept, 1]), limit_errors(alpha, 0.5, [*kept, 1]).ge, rtol=1e-9, atol=1e-14)
    for floor in 0.001, 0.5, 0.8, 3, 500:
        found, expected = limit.optimum(7 * floor), optimum(alpha, floor)
        assert found.phase == expected.phase
        assert (found.kept, found.ge) == pytest.approx((expected.kept, expected.ge), abs=1e-9)


@pytest.mark.parametrize(("alpha", "intervals"), [(0.02, 3), (0.36, 2), (0.5, 1), (2.5, 1)])
def test_three_values_against_polynomial_roots_and_quadrature(alpha, intervals):
    values, weights, floor = np.array([1, 3, 10]), np.array([0.2, 0.4, 0.4]), 2
    limit = LimitSpectrum(values, alpha, weights=weights)
    assert len(limit.intervals) == intervals
    x = limit.isf(np.array([0.01, 0.25, 0.5, 0.7, 0.97]) / max(alpha, 1))
    expected = np.array([by_polynomial(values, weights, alpha, lam) for lam in x]).T
    assert_allclose([limit.pdf(x), limit.variance_along(x)], expected, rtol=1e-8)

    def change(angle, low, high):
        lam = low + (high - low) * np.sin(angle) ** 2
        density, variance = by_polynomial(values, weights, alpha, lam)
        gain = variance * (1 / lam - 1 / floor) + np.log(lam / floor)
        return gain * density * (high - low) * np.sin(2 * angle)

    ranges = [(max(low, x[2]), high) for low, high in limit.intervals if high > x[2]]
    kept = sum(integrate.quad(change, 0, np.pi / 2, args=ends, epsabs=1e-10)[0] for ends in ranges)
    at_rank_zero = weights @ (values / floor - np.log(values / floor) - 1)
    assert limit.error(floor, limit.sf(x[2])) == pytest.approx((at_rank_zero + kept) / 2, abs=1e-9)


@pytest.mark.parametrize("name", LARGE)
@pytest.mark.parametrize("alpha", [0.1, 2])
def test_thousands_of_values_satisfy_the_equation_and_its_exact_consequences(name, alpha):
    truth = LARGE[name]
    limit = LimitSpectrum(truth, alpha)
    x = limit.isf((np.arange(0, len(truth), 37) + 0.5) / len(truth) / max(alpha, 1))
    imaginary = alpha * np.pi * limit.pdf(x)
    real = np.sqrt(1 / (x * limit.variance_along(x)) - imaginary**2)
    roots = np.array([1j * imaginary + real, 1j * imaginary - real])
    solved = -1 / roots + alpha * np.mean(truth / (1 + truth * roots[..., None]), axis=-1)
    assert np.abs(solved / x - 1).min(axis=0).max() < 1e-8

    assert limit.rank_means(50)[1].mean() == pytest.approx(truth.mean(), rel=1e-10)
    if alpha < 1:
        # At full rank the model is the sample covariance, whose error does not depend on the truth.
        assert limit.error(1e-30, 1) == pytest.approx(limit_errors(alpha, 1, 1).ge, abs=1e-9)


def test_a_gap_opens_where_the_two_value_formula_says():
    # With two values the least of alpha E tau^2/(x - tau)^2 between them is known in closed form.
    critical = 3**2 / (0.5 ** (1 / 3) + 8 ** (1 / 3)) ** 3
    for factor, intervals in (1 - 1e-7, 2), (1 + 1e-7, 1):
        limit = LimitSpectrum([1, 4], critical * factor)
        assert len(limit.intervals) == intervals
        assert limit.error(1, 1) == pytest.approx(limit_errors(limit.alpha, 1, 1).ge, abs=1e-10)


@pytest.mark.parametrize("seed", range(12))
def test_no_rank_beats_the_optimum(seed):
    rng = np.random.default_rng(seed)
    limit = LimitSpectrum(np.exp(2 * rng.standard_normal(5)), np.exp(rng.normal(-1.5, 1.5)), weights=rng.random(5) ** 3)
    for floor in np.exp(rng.normal(0, 2, 3)):
        best, errors = limit.optimum(floor), limit.error(floor, np.linspace(0, min(1, 1 / limit.alpha), 1001))
        assert best.ge <= errors.min() + 1e-10
        assert best.ge == pytest.approx(limit.error(floor, best.kept), abs=1e-9)
        assert best.kept == pytest.approx(limit.sf(best.cutoff), abs=1e-9)


def test_a_spike_makes_the_floor_a_local_optimum_only():
    limit = LimitSpectrum([11, 1], 2 / 3, weights=[1, 63])
    best = limit.optimum(0.8)
    assert (best.phase, 64 * best.kept) == ("gap", pytest.approx(1))
    assert (64 * best.ge, 64 * limit.error(0.8, limit.sf(0.8))) == pytest.approx((1.248, 2.732), abs=2e-3)
    assert (limit.optimum(0.5).phase, limit.optimum(0.5).cutoff) == ("interior", pytest.approx(0.5))


def test_a_huge_spike_does_not_drown_the_bulk():
    errors = [LimitSpectrum([spike, 1], 0.5, weights=[1, 99]).error(0.5, [0.01, 0.5]) for spike in (1e10, 1e14)]
    assert_allclose(*errors, rtol=1e-8)


def test_outside_the_bulk():
    limit = LimitSpectrum([1, 100], 2, weights=[9, 1])
    (_, low), (high, _) = limit.intervals
    x = [-1, 0, (low + high) / 2, np.inf, np.nan]
    assert_allclose(limit.pdf(x), [0, 0, 0, 0, np.nan])
    assert_allclose(limit.cdf(x), [0, 0.5, 0.9, 1, np.nan])
    assert np.isnan(limit.variance_along(x)).tolist() == [True, False, True, True, True]
    assert_allclose(limit.ppf([0.3, 0.9, 1, 2]), [0, low, limit.support()[1], np.nan])


@pytest.mark.parametrize(
    ("spectrum", "options", "cause"),
    [
        ([], {}, "one or more"),
        ([1, 0], {}, "entry 1 is 0"),
        ([1, np.inf], {}, "finite"),
        ([1j], {}, "real numbers"),
        (np.eye(2), {}, "shape"),
        ([1, 1e20], {}, "within a factor"),
        ([1, 2], {"weights": [1]}, "1 weights for 2"),
        ([1, 2], {"weights": [1, 1e-30]}, "share"),
        (np.arange(1, 200_000), {}, "at most 100,000"),
    ],
)
def test_bad_input_is_refused(spectrum, options, cause):
    with pytest.raises(InputError, match=cause):
        LimitSpectrum(spectrum, 0.5, **options)


@pytest.mark.parametrize("alpha", [0.01, 2 / 3, 1, 5])
def test_the_gavish_donoho_cutoff_is_where_keeping_a_singular_value_starts_to_pay(alpha):
    def seen(x):
        return (x + 1 / x) * (x + alpha / x)

    def kept_less_dropped(x):
        cosines = (x**4 - alpha) / np.sqrt((x**4 + alpha * x**2) * (x**4 + x**2))
        return seen(x) - 2 * np.sqrt(seen(x)) * x * cosines

    assert gavish_donoho_cutoff(alpha) == pytest.approx(seen(optimize.brentq(kept_less_dropped, alpha**0.25, 10)))
