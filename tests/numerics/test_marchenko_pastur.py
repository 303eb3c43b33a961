import pickle

import mpmath
import numpy as np
import pytest
from flint import arb
from scipy import integrate, special, stats

from symgeo import InputError, MarchenkoPastur
from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import ARB
from symgeo.theory import marchenko_pastur as law

ALPHAS = [1e-6, 1e-3, 0.01, 0.25, 2 / 3, 0.99, 1 - 1e-9, 1, 1 + 1e-9, 1.5, 4, 1e3, 1e6]
ENDS = np.array([1e-12, 1e-8, 1e-4, 1e-3, 1e-2])
PLACES = np.concatenate([ENDS, np.linspace(0.03, 0.97, 21), 1 - ENDS])
every_alpha = pytest.mark.parametrize("alpha", ALPHAS)


def _tails(lam, alpha):
    t = law.angle(lam, alpha)
    return law.density(lam, alpha), law.tail_mass(t, alpha), law.tail_inverse(t, alpha), law.tail_log(t, alpha)


_in_arb = compile_formula(_tails, ARB.arithmetic)


def exact(x, alpha):
    """pdf, cdf, sf, I_-1 and I_log from the closed forms in Arb. Above 1 the bulk is that of 1/alpha, scaled."""
    with ARB.precision(1200):
        ratio = arb(alpha) - (arb(2) ** -300 if alpha == 1 else 0)
        scale = ratio.max(1)
        density, mass, inverse, log = _in_arb(x / scale, ratio / scale**2)
        values = (
            density / scale**2,
            1 - mass / scale,
            mass / scale,
            inverse / scale**2,
            (log + mass * scale.log()) / scale,
        )
        return [float(value) for value in values]


def spread(bulk):
    lower, upper = bulk.edges
    return lower + PLACES * (upper - lower)


def average(bulk, g):
    atom = (1 - 1 / bulk.alpha) * g(0) if bulk.alpha > 1 else 0
    return atom + integrate.quad(lambda x: g(x) * bulk.pdf(x), *bulk.edges, epsabs=1e-11, complex_func=True)[0]


@every_alpha
def test_relative_error_in_the_bulk_and_at_both_edges(alpha):
    bulk = MarchenkoPastur(alpha)
    x = spread(bulk)
    expected = np.array([exact(point, alpha) for point in x]).T
    for method, values in zip((bulk.pdf, bulk.cdf, bulk.sf, bulk.tail_inverse), expected, strict=False):
        np.testing.assert_allclose(method(x), values, rtol=5e-13)
    np.testing.assert_allclose(bulk.tail_log(x), expected[4], rtol=5e-13, atol=2e-16 * min(1, 1 / alpha))


@every_alpha
def test_quantiles_invert_the_distribution_to_a_few_units_in_the_last_place(alpha):
    bulk = MarchenkoPastur(alpha)
    shares = np.concatenate([np.geomspace(1e-100, 0.4, 300), np.linspace(0.4, 0.6, 50)])
    for q in shares / max(1, alpha), (1 - shares[shares > 1e-9]) / max(1, alpha):
        x = bulk.isf(q)
        assert np.all((bulk.sf(x * (1 + 4e-15)) <= q * (1 + 4e-15)) & (q * (1 - 4e-15) <= bulk.sf(x * (1 - 4e-15))))
    q = shares if alpha <= 1 else 1 - shares / alpha
    x = bulk.ppf(q)
    assert np.all((bulk.cdf(x * (1 - 4e-15)) <= q * (1 + 4e-15)) & (q * (1 - 4e-15) <= bulk.cdf(x * (1 + 4e-15))))


def test_the_atom_at_zero():
    bulk = MarchenkoPastur(4)
    assert bulk.cdf([-1e-300, 0, 0.5, 1, 9]).tolist() == [0, 0.75, 0.75, 0.75, 1]
    assert bulk.sf([-1, 0, 0.5, 9]).tolist() == [1, 0.25, 0.25, 0]
    assert bulk.ppf([0, 0.3, 0.75, 1]).tolist() == bulk.isf([1, 0.7, 0.25, 0]).tolist() == [0, 0, 0, 9]
    assert 1 < bulk.ppf(0.7500001) < 1.01
    assert (bulk.support(), bulk.edges, bulk.pdf(0)) == ((0, 9), (1, 9), 0)
    assert (bulk.tail_inverse(-1), bulk.tail_log(-1)) == (np.inf, -np.inf)
    assert bulk.tail_inverse(0) == pytest.approx(1 / 12)
    assert np.mean(bulk.rvs(40_000, random_state=0) == 0) == pytest.approx(0.75, abs=0.01)


def test_the_hard_edge_at_alpha_one():
    bulk = MarchenkoPastur(1)
    assert (bulk.pdf(0), bulk.cdf(0), bulk.tail_inverse(0)) == (np.inf, 0, np.inf)
    assert bulk.cdf(1e-280) == pytest.approx(2e-140 / np.pi, rel=1e-13, abs=0)
    assert bulk.tail_inverse(1e-280) == pytest.approx(2e140 / np.pi, rel=1e-12)
    assert bulk.tail_log(0) == pytest.approx(-1, rel=1e-14)


@pytest.mark.parametrize("alpha", [0.3, 1])
def test_draws_follow_the_law_and_the_seed(alpha):
    bulk = MarchenkoPastur(alpha)
    draws = bulk.rvs(20_000, random_state=1)
    assert stats.kstest(draws, bulk.cdf).pvalue > 1e-3
    assert draws.mean() == pytest.approx(1, abs=0.03)
    assert np.array_equal(draws, bulk.rvs(size=20_000, random_state=np.random.default_rng(1)))
    assert not np.array_equal(draws, bulk.rvs(20_000, random_state=2))
    assert bulk.rvs((2, 3), np.random.RandomState(0)).shape == (2, 3)
    assert isinstance(bulk.rvs(), float)


@pytest.mark.parametrize("alpha", [0.3, 2.5])
def test_moments_and_the_stieltjes_transform_by_quadrature(alpha):
    bulk = MarchenkoPastur(alpha)
    for order in range(6):
        assert bulk.moment(order) == pytest.approx(average(bulk, lambda x, order=order: x**order))
    assert bulk.stats("mvsk") == pytest.approx((1, alpha, alpha**0.5, alpha - 1))
    for z in -2, 0.05, 20, 1 + 1j, 1 - 1j, -3 + 0.1j:
        assert bulk.stieltjes(z) == pytest.approx(average(bulk, lambda x, z=z: 1 / (x - z)))
    x = spread(bulk)
    np.testing.assert_allclose(bulk.stieltjes(x).imag, np.pi * bulk.pdf(x), rtol=1e-12)


@pytest.mark.parametrize("alpha", [1e-6, 0.5, 2, 1e6])
@pytest.mark.parametrize("z", [-1e-12, 1e-9j, -1e12, 1e15j])
def test_the_stieltjes_transform_does_not_cancel(alpha, z):
    with mpmath.workdps(100):
        a, w = mpmath.mpf(alpha), mpmath.mpc(z)
        root = mpmath.sqrt(w - (1 - a**0.5) ** 2) * mpmath.sqrt(w - (1 + a**0.5) ** 2)
        expected = complex((1 - a - w + root) / (2 * a * w))
    assert MarchenkoPastur(alpha).stieltjes(z) == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.filterwarnings("error")
@every_alpha
def test_scipy_conventions(alpha):
    bulk = pickle.loads(pickle.dumps(MarchenkoPastur(alpha)))
    least, greatest = bulk.support()
    outside = [-np.inf, -1, greatest, np.inf, np.nan]
    np.testing.assert_equal(bulk.pdf(outside), [0, 0, 0, 0, np.nan])
    np.testing.assert_equal(bulk.cdf(outside), [0, 0, 1, 1, np.nan])
    np.testing.assert_equal(bulk.sf(outside), [1, 1, 0, 0, np.nan])
    np.testing.assert_equal(bulk.logsf(outside), [0, 0, -np.inf, -np.inf, np.nan])
    np.testing.assert_equal(bulk.tail_log(outside[2:]), [0, 0, np.nan])
    np.testing.assert_equal(bulk.ppf([-0.1, 0, 1, 1.1, np.nan]), [np.nan, least, greatest, np.nan, np.nan])
    assert bulk.interval(1) == (least, greatest)
    assert bulk.median() == bulk.ppf(0.5)
    x = spread(bulk)
    np.testing.assert_allclose(np.exp([bulk.logpdf(x), bulk.logcdf(x)]), [bulk.pdf(x), bulk.cdf(x)], rtol=1e-12)
    assert bulk.cdf(x=1) == bulk.cdf(1) == bulk.cdf(np.float32(1))
    assert bulk.ppf(q=0.5) == bulk.median()
    for method in bulk.pdf, bulk.cdf, bulk.sf, bulk.ppf, bulk.isf, bulk.logcdf, bulk.tail_inverse, bulk.stieltjes:
        assert np.isscalar(method(0.5))
        assert method(np.full((2, 1, 3), 0.5)).shape == (2, 1, 3)
        assert method([]).shape == (0,)


@pytest.mark.parametrize("alpha", [0, -1, np.nan, np.inf, "0.5", None, True, [0.5], 10**400])
def test_a_bad_alpha_is_refused(alpha):
    with pytest.raises(InputError, match="alpha"):
        MarchenkoPastur(alpha)


def test_an_integral_down_to_the_hard_edge_is_infinite_or_right():
    bulk = MarchenkoPastur(1)
    for g in (lambda x: 1 / x), (lambda x: x**-0.5), (lambda x: x**-3.0):
        assert bulk.tail_integral(g, 0) == np.inf
    assert bulk.tail_integral(lambda x: -1 / x, [0, 4]).tolist() == [-np.inf, 0]
    for power in -0.25, -0.499:
        expected = 4 ** (power + 1) * special.beta(power + 0.5, 1.5) / (2 * np.pi)
        assert bulk.tail_integral(lambda x, power=power: x**power, 0) == pytest.approx(expected, rel=1e-9)
    with pytest.raises(InputError, match="too slowly"):
        bulk.tail_integral(lambda x: 1 / (np.sqrt(x) * np.log(9 / x)), 0)


@pytest.mark.parametrize("alpha", [0.3, 1, 4])
@pytest.mark.parametrize("scale", [7, 1e-60])
def test_a_scale_stretches_the_law(alpha, scale):
    unit, scaled = MarchenkoPastur(alpha), MarchenkoPastur(alpha, scale)
    x, z = spread(unit)[5:-5], np.array([-1, 2 + 1j, 2 - 1j, 1.5, 30])
    pairs = [
        (scaled.pdf(scale * x) * scale, unit.pdf(x)),
        (scaled.cdf(scale * x), unit.cdf(x)),
        (scaled.isf([0.1, 0.2]) / scale, unit.isf([0.1, 0.2])),
        (scaled.stieltjes(scale * z) * scale, unit.stieltjes(z)),
        (scaled.tail_inverse(scale * x) * scale, unit.tail_inverse(x)),
        (scaled.tail_log(scale * x), unit.tail_log(x) + np.log(scale) * unit.sf(x)),
        (scaled.stats("mvsk"), np.multiply(unit.stats("mvsk"), [scale, scale**2, 1, 1])),
    ]
    for found, expected in pairs:
        np.testing.assert_allclose(found, expected, rtol=1e-11)


@pytest.mark.parametrize(
    ("dim", "samples", "spikes"),
    [(150, 300, []), (150, 600, [900, 20, 9, 4]), (300, 100, [50, 20]), (150, 150, [9] * 8)],
)
@pytest.mark.parametrize("known", [False, True])
def test_a_fit_finds_the_noise_under_outliers(dim, samples, spikes, known):
    truth = 3e-8 * np.append(spikes, np.ones(dim - len(spikes)))
    data = np.random.default_rng(0).standard_normal((samples, dim)) * np.sqrt(truth)
    fitted = MarchenkoPastur.fit(np.linalg.eigvalsh(data.T @ data / samples), alpha=dim / samples if known else None)
    assert fitted.alpha == pytest.approx(dim / samples, rel=0.04)
    assert fitted.scale / 3e-8 == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("values", [[], [1, 2], [0, 0, 0], [1, 2, 3, -1], [1, 2, np.nan], [[1, 2, 3]], "abc"])
def test_a_fit_refuses_what_is_no_spectrum(values):
    with pytest.raises(InputError, match="eigenvalues"):
        MarchenkoPastur.fit(values)
