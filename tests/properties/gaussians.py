"""The Gaussian closed forms against sampled log-density ratios, and the risk formulas against sampled regressions."""

import numpy as np
from properties.sampling import Identity, normals, scalar, side, uniforms, with_matrices
from scipy.special import ndtri
from scipy.stats import multivariate_normal, ortho_group

from symgeo.proofs import cutoff, gaussian, interpolation, phases
from symgeo.terms import unfold

FRAME = ortho_group.rvs(3, random_state=0)


def log_ratio(rng, truth, first, second):
    points = normals(rng, len(truth)) @ np.linalg.cholesky(truth).T
    return np.mean(
        multivariate_normal(cov=first).logpdf(points) - multivariate_normal(cov=second).logpdf(points), axis=1
    )


def from_white(rng, model):
    return log_ratio(rng, np.eye(len(model)), np.eye(len(model)), model)


def rotated(*eigenvalues):
    return FRAME @ np.diag(eigenvalues) @ FRAME.T


def correlated(scale, r):
    return np.array([[scale, r, 0], [r, 1, r], [0, r, 2]])


def one_direction(rng, s, epsilon, lam):
    """The truth has the variance s along the direction that changes, and is not aligned with the models."""
    return 2 * log_ratio(rng, FRAME @ correlated(s, 0.4) @ FRAME.T, rotated(epsilon, 2, 1), rotated(lam, 2, 1))


def oblique(a, b, r, sigma, tau):
    design, coefficients = np.array([[1, r, 1], [0, 1, -1]]), np.array([b, 1, -2])
    return {"n": 2, "p": 3, "X": design, "Sigma": correlated(a, r), "beta": coefficients, "sigma": sigma, "tau": tau}


def aligned(spectrum, coefficients, sigma=0, tau=0):
    matrices = {"X": np.eye(2, 4), "Sigma": np.diag(spectrum), "beta": np.array(coefficients)}
    return {"n": 2, "p": 4, "lambda": spectrum, "b": coefficients, "sigma": sigma, "tau": tau, **matrices}


def squared_errors(problem):
    def sampler(rng, **point):
        given = problem(**point)
        design, coefficients, p = given["X"], given["beta"], given["p"]
        draws = uniforms(rng, p + 3)
        features = ndtri(draws[..., :p]) @ np.linalg.cholesky(given["Sigma"]).T
        # The theorem asks only for moments, so the noise is not Gaussian, and the fresh noise depends on the feature.
        responses = design @ coefficients + given["sigma"] * (draws[..., p : p + 2] ** 2 - 1 / 3) * np.sqrt(45 / 4)
        fresh = np.where(features[..., 0] > 0, np.sign(draws[..., -1] - 0.5), ndtri(draws[..., -1]))
        errors = coefficients - responses @ np.linalg.pinv(design).T
        return np.mean((np.sum(features * errors, axis=-1) + given["tau"] * fresh) ** 2, axis=1)

    return sampler


def regression(term, problem, **ranges):
    return Identity(with_matrices(term, problem), squared_errors(problem), ranges)


FLOORS, NOISE = (0.2, 0.5), {"sigma": (0.5, 1.5), "tau": (0.5, 1)}
IDENTITIES = {
    "gaussian-kl": Identity(
        with_matrices(
            side(gaussian.kl_derived),
            lambda a, b, r: {"N_V": 3, "Sigma0": correlated(a, r), "Sigma1": correlated(b, -r)},
        ),
        lambda rng, a, b, r: log_ratio(rng, correlated(a, r), correlated(a, r), correlated(b, -r)),
        {"a": (2, 3), "b": (0.7, 1), "r": (0.2, 0.5)},
    ),
    "kl-spectrum": Identity(
        with_matrices(
            side(gaussian.kl_spectrum), lambda a, b, epsilon: {"N_V": 3, "N_K": 2, "lambda": [a, b], "epsilon": epsilon}
        ),
        lambda rng, a, b, epsilon: 2 * from_white(rng, rotated(a, b, epsilon)),
        {"a": (1, 3), "b": (0.5, 2), "epsilon": FLOORS},
    ),
    "diamond-model-error": Identity(
        scalar(side(gaussian.model_error_derived)),
        lambda rng, N_V, N_K, epsilon: 2 * from_white(rng, np.diag(np.where(np.arange(N_V) < N_K, 1, epsilon))),
        {"N_V": [4, 5], "N_K": [0, 1, 2, 3], "epsilon": FLOORS},
    ),
    "distortion": Identity(
        scalar(side(gaussian.distortion)),
        lambda rng, epsilon: from_white(rng, np.diag([1, epsilon])),
        {"epsilon": FLOORS},
    ),
    "ge-rank-zero": Identity(
        scalar(side(phases.rank_zero)),
        lambda rng, N_V, epsilon: from_white(rng, epsilon * np.eye(N_V)),
        {"N_V": [2, 3, 4], "epsilon": FLOORS},
    ),
    "direction-change": Identity(
        lambda s, epsilon, lam: scalar(unfold(cutoff.change.body))(s=s, epsilon=epsilon, **{"lambda": lam}),
        one_direction,
        {"s": (1, 5), "epsilon": FLOORS, "lam": (1, 4)},
    ),
    "risk-theorem": regression(side(interpolation.risk_theorem), oblique, a=(1, 3), b=(-2, 2), r=(-0.5, 0.5), **NOISE),
    "corollary": regression(
        side(interpolation.risk_derived),
        lambda a, b, sigma, tau: aligned([a, 1, 1.5, 2], [3, -1, b, 1], sigma, tau),
        a=(1, 3),
        b=(-2, 2),
        **NOISE,
    ),
    # Each bound is attained, by a signal in the last coordinate or in the first unobserved one.
    "tail-bounds, lower": regression(
        side(interpolation.tail_bounds, 0, 0), lambda a, b: aligned([4, 3, 2, a], [3, -1, 0, b]), a=(0.1, 1.5), b=(1, 2)
    ),
    "tail-bounds, upper": regression(
        side(interpolation.tail_bounds, 1), lambda a, b: aligned([4, 3, a, 0.5], [3, -1, b, 0]), a=(1, 3), b=(1, 2)
    ),
}
