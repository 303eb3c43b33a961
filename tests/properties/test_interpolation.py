"""The risk formulas against sampled regressions, fitted by NumPy's least squares."""

import numpy as np
import pytest
import sympy

from symgeo import cross_check
from symgeo.theory import interpolation as theory

a, b, r, sigma, tau = sympy.symbols("a b r sigma tau")
SAMPLES = 60_000
WHERE = "1 <= a <= 3, -2 <= b <= 2, -1/2 <= r <= 1/2, 1/2 <= sigma <= 2, 1/2 <= tau <= 1"


def oblique(a, b, r):
    """A design, a covariance and coefficients."""
    return [[1, r, 1], [0, 1, -1]], [[a, r, 0], [r, 1, 0], [0, 0, 2]], [b, 1, -2]


def aligned(a, b, r):
    return [[1, 0, 0, 0], [0, 1, 0, 0]], np.diag([a, 1, 1 + r, 2]).tolist(), [3, -1, b, 1]


def squared_errors(problem):
    def sampler(rng, a, b, r, sigma, tau):
        design, covariance, coefficients = (np.array(part, float) for part in problem(a, b, r))
        # The theorem asks only for moments, so the noise is not Gaussian, and the fresh noise depends on the feature.
        responses = (design @ coefficients)[:, None] + sigma * (rng.exponential(size=(len(design), SAMPLES)) - 1)
        fits = np.linalg.lstsq(design, responses)[0].T
        features = rng.multivariate_normal(np.zeros(len(covariance)), covariance, SAMPLES)
        signs, normals = rng.choice([-1, 1], SAMPLES), rng.normal(size=SAMPLES)
        fresh = features @ coefficients + tau * np.where(features[:, 0] > 0, signs, normals)
        return (fresh - np.sum(features * fits, axis=1)) ** 2

    return sampler


CASES = {
    "risk-theorem": (theory.risk_terms(*map(sympy.ImmutableMatrix, oblique(a, b, r)), sigma**2, tau**2), oblique),
    "corollary": (theory.aligned_risk_terms([a, 1, 1 + r, 2], aligned(a, b, r)[2], 2, 4, sigma**2, tau**2), aligned),
}


@pytest.mark.parametrize("name", CASES)
def test_the_risk_matches_sampled_regressions(name):
    terms, problem = CASES[name]
    assert cross_check(terms.total, where=WHERE, sampler=squared_errors(problem), points=8).outcome == "supported"


@pytest.mark.parametrize("term", theory.RiskTerms._fields)
def test_a_doubled_term_is_noticed(term):
    terms, problem = CASES["corollary"]
    with pytest.raises(AssertionError, match="the formula is"):
        cross_check(terms.total + getattr(terms, term), where=WHERE, sampler=squared_errors(problem), points=8)
