"""The Gaussian density and e-mixture against SciPy's densities."""

import numpy as np
import pytest
import sympy
from scipy.stats import multivariate_normal

from symgeo import cross_check
from symgeo.theory import gaussian

a, b, r = sympy.symbols("a b r")


def correlated(scale, r):
    return [[scale, r, 0], [r, 1, r], [0, r, 2]]


def exact(rows):
    return sympy.ImmutableMatrix(rows)


def test_the_density_is_scipys():
    def reference(a, b, r):
        return multivariate_normal(cov=correlated(a, r)).pdf([b, 1, -1])

    formula = gaussian.density(exact([b, 1, -1]), exact(correlated(a, r))).doit()
    where = "1 <= a <= 3, -2 <= b <= 2, -1/2 <= r <= 1/2"
    assert cross_check(formula, where=where, implementation=reference, points=8).outcome == "supported"
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(formula * sympy.sqrt(2), where=where, implementation=reference, points=8)


def test_the_e_mixture_is_proportional_to_the_geometric_mean():
    first, second = (correlated(scale, sympy.Rational(r, 4)) for scale, r in ((3, 1), (1, -2)))
    covariances = [first, second, gaussian.e_mixture(exact(first), exact(second)).doit()]
    points = np.random.default_rng(0).normal(size=(20, 3))
    one, other, mixed = (multivariate_normal(cov=np.array(each, float)).logpdf(points) for each in covariances)
    assert np.ptp((one + other) / 2 - mixed) < 1e-12 < 0.1 < np.ptp(one - mixed)
