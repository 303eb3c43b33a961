"""The identities of the decomposition on a space of three points, against their left sides as sampled."""

import numpy as np
from properties.sampling import BATCH, Identity, scalar, uniforms
from scipy.special import softmax
from sympy import Lambda, Rational, exp, log, symbols

from symgeo import Measure
from symgeo.kernel.rules.measures import written_out
from symgeo.proofs import boltzmann, decomposition, exponential_families, projections
from symgeo.syntax.reading import read_expression
from symgeo.terms import conjuncts, substitute, unfold

a, b, s, i, j, m, v, h = symbols("a b s i j m v h")
POINTS, SETS = np.arange(3), [1 / 3, 2 / 3]


def psi(theta):
    return log(1 + exp(theta) + exp(2 * theta))


def member(theta):
    return exp(theta * v - psi(theta))


# Moving mass from the middle point to both ends keeps the mean, so the member at a is the projection of the truth.
TRUTH = member(a) + s * exp(a - psi(a)) * (3 * (v - 1) ** 2 - 2) / 2
LEARNT = b * (2 * m - 1)
SETTING = {
    "mu": Measure({0: 1, 1: 1, 2: 1}),
    "nu": Measure({0: 1}),
    "rho": Measure({0: Rational(1, 3), 1: Rational(2, 3)}),
    "n": 1,
    "F": Lambda((i, v), v),
    "P": Lambda(v, TRUTH),
    "Q0": Lambda(v, member(a)),
    "R": Lambda(v, member(b)),
    "Q": Lambda((m, v), member(LEARNT)),
    "theta": Lambda(i, b),
    "theta0": Lambda(i, a),
    "theta_hat": Lambda((m, i), LEARNT),
    "u": Lambda(i, 1),
}
JOINT = {name: Lambda((*SETTING[name].variables, h), SETTING[name].expr) for name in ("P", "Q0", "Q")}


def explicit(claim, term, values):
    """The term, a part of the claim, at these values of the claim's symbols."""
    given = {symbol: unfold(read_expression(values[symbol.data])) for symbol in claim.symbols if symbol.data in values}
    return written_out(substitute(unfold(term), given))


def right_side(claim, values):
    return explicit(claim, conjuncts(claim.statement)[0].args[1], values)


class Laws:
    def __init__(self, a, b, s):
        self.projection, self.model = softmax(a * POINTS), softmax(b * POINTS)
        self.truth = self.projection + s * self.projection[1] * np.array([0.5, -1, 0.5])
        self.tilted = softmax(-4 * s * POINTS)
        self.trained = np.array([softmax(-b * POINTS), self.model])
        self.mixture = softmax(SETS @ np.log(self.trained))


def sampler(source, quantity):
    """Samples of `quantity(laws, training set, point)`, with the point drawn from the law named `source`."""

    def sample(rng, a, b, s):
        laws, draws = Laws(a, b, s), uniforms(rng, 2)
        sets, points = (
            np.searchsorted(np.cumsum(law)[:-1], draws[..., k]) for k, law in enumerate((SETS, getattr(laws, source)))
        )
        return quantity(laws, sets, points).mean(axis=1)

    return sample


TO_MODEL = sampler("truth", lambda law, m, v: np.log(law.truth[v] / law.model[v]))
ERROR = sampler("truth", lambda law, m, v: np.log(law.truth[v] / law.trained[m, v]))
SAMPLED = [
    (exponential_families.gibbs, TO_MODEL),
    (projections.pythagoras, TO_MODEL),
    (exponential_families.eta_gradient, sampler("model", lambda law, m, v: v)),
    (decomposition.variance_identity, ERROR),
    (decomposition.additive, ERROR),
    (decomposition.three_term, ERROR),
    (decomposition.joint, ERROR),
    (boltzmann.fvbm, ERROR),
    (decomposition.de_split, sampler("truth", lambda law, m, v: np.log(law.projection[v] / law.trained[m, v]))),
    (decomposition.variance_is_fbar, sampler("mixture", lambda law, m, v: np.log(law.mixture[v] / law.trained[m, v]))),
    (decomposition.two_forms, sampler("truth", lambda law, m, v: np.log(law.projection[v] / law.mixture[v]))),
    (decomposition.cross_entropy_split, sampler("truth", lambda law, m, v: -np.log(law.trained[m, v]))),
]


def identity(claim, sample, **changes):
    """The allowance is for the coarseness of a batch on three values."""
    values = SETTING | (JOINT if claim is decomposition.joint else {}) | changes
    return Identity(
        scalar(right_side(claim, values)), sample, {"a": (-1, 0), "b": (1, 3), "s": (0.25, 0.75)}, 2 / BATCH
    )


IDENTITIES = {claim.id: identity(claim, sample) for claim, sample in SAMPLED}
IDENTITIES["pythagoras-residual"] = identity(
    exponential_families.residual,
    sampler("tilted", lambda law, m, v: np.log(law.tilted[v] / law.model[v])),
    P=Lambda(v, member(-4 * s)),
)
