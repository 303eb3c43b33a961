import mpmath
import numpy as np
import pytest
from scipy import stats

from symgeo import InputError, TracyWidom, wishart_eigenvalues
from symgeo.numerics.tracy_widom import largest_eigenvalue_scale

every_beta = pytest.mark.parametrize("beta", [1, 2, 4])


@pytest.mark.parametrize(
    ("beta", "published"),
    [
        (1, [-1.2065335745820, 1.607781034581, 0.29346452408, 0.1652429384]),
        (2, [-1.771086807411, 0.8131947928329, 0.224084203610, 0.0934480876]),
        (4, [-2.306884893241, 0.5177237207726, 0.16550949435, 0.0491951565]),
    ],
)
def test_the_moments_that_bornemann_published(beta, published):
    found = TracyWidom(beta).stats("mvsk")
    assert found[:2] == pytest.approx(published[:2], abs=2e-12)
    assert found[2:] == pytest.approx(published[2:], abs=2e-10)


def test_published_percentiles():
    assert TracyWidom(1).ppf([0.05, 0.95, 0.99]) == pytest.approx([-3.1804, 0.9793, 2.0234], abs=1e-4)
    assert TracyWidom(2).ppf([0.05, 0.95, 0.99]) == pytest.approx([-3.1942, -0.2325, 0.4776], abs=1e-4)


@pytest.mark.parametrize("s", [9, 30, 55])
def test_the_right_tails_keep_their_digits(s):
    # So far out, a determinant is 1 less the trace of its kernel.
    with mpmath.workdps(250):
        ai, slope = mpmath.airyai(s), mpmath.airyai(s, 1)
        real = (mpmath.mpf(1) / 3 - mpmath.airyai(s, -1)) / 2
        complex_ = (2 * s**2 * ai**2 - 2 * s * slope**2 - ai * slope) / 3
    assert TracyWidom(1).sf(s) / float(real) == pytest.approx(1, abs=1e-8)
    assert TracyWidom(2).sf(s) / float(complex_) == pytest.approx(1, abs=1e-8)


@pytest.mark.parametrize(("depth", "error"), [(7, 1e-5), (10, 5e-3), (15, 5e-3)])
def test_the_left_tail_follows_its_expansion(depth, error):
    constant = 2 ** (1 / 24) * float(mpmath.exp(mpmath.zeta(-1, derivative=1)))
    expected = constant * np.exp(-(depth**3) / 12) / depth**0.125 * (1 + 3 / (64 * depth**3))
    assert TracyWidom(2).cdf(-depth) / expected == pytest.approx(1, abs=error)


@every_beta
def test_the_methods_agree_with_one_another(beta):
    law, levels, x = TracyWidom(beta), np.array([1e-290, 1e-30, 1e-9, 0.3]), np.linspace(-4, 3, 15)
    np.testing.assert_allclose(law.cdf(law.ppf(levels)), levels, rtol=1e-8)
    np.testing.assert_allclose(law.sf(law.isf(levels)), levels, rtol=1e-8)
    np.testing.assert_allclose((law.cdf(x + 1e-5) - law.cdf(x - 1e-5)) / 2e-5, law.pdf(x), atol=1e-8)
    np.testing.assert_equal(law.ppf([0, 1, 2, np.nan]), [-np.inf, np.inf, np.nan, np.nan])
    np.testing.assert_equal(law.cdf([-np.inf, np.inf, np.nan]), [0, 1, np.nan])
    assert law.rvs(2000, random_state=0).mean() == pytest.approx(law.mean(), abs=0.1)


def test_top_eigenvalues_follow_their_law_and_not_the_other():
    centre, spread = largest_eigenvalue_scale(40, 80)
    top = (wishart_eigenvalues(40, 80, 2000, seed=0)[:, 0] - centre) / spread
    assert stats.kstest(top, TracyWidom(1).cdf).statistic < 0.04
    assert stats.kstest(top, TracyWidom(2).cdf).statistic > 0.15


@pytest.mark.parametrize("beta", [0, 3, 1.5, True, "1"])
def test_a_bad_beta_is_refused(beta):
    with pytest.raises(InputError, match="beta"):
        TracyWidom(beta)
