"""The right side of each identity, on a space of three points, against its left side as sampled with NumPy."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sympy import Lambda, Rational, exp, log, symbols

from symgeo import Measure, cross_check
from symgeo.kernel.rules.measures import written_out
from symgeo.proofs import decomposition, diamond_family, exponential_families, hidden_variables
from symgeo.strategies.points.numeric import value
from symgeo.syntax.reading import read_expression
from symgeo.terms import conjuncts, substitute, unfold

a, b, s, i, j, m, v, h = symbols("a b s i j m v h")
DOMAIN = "-1 <= a <= 1, 1 <= b <= 3, 1/4 <= s <= 3/4"
POINTS, SETS, DRAWS = np.arange(3), [1 / 3, 2 / 3], 40_000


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
        self.trained = np.array([softmax(-b * POINTS), self.model])
        self.mixture = softmax(SETS @ np.log(self.trained))


def sampler(source, quantity):
    """Samples of `quantity(laws, training set, point)`, with the point drawn from the law named `source`."""

    def sample(rng, a, b, s):
        laws = Laws(a, b, s)
        return quantity(laws, rng.choice(2, DRAWS, p=SETS), rng.choice(3, DRAWS, p=getattr(laws, source)))

    return sample


TO_MODEL = sampler("truth", lambda law, m, v: np.log(law.truth[v] / law.model[v]))
ERROR = sampler("truth", lambda law, m, v: np.log(law.truth[v] / law.trained[m, v]))
SAMPLED = [
    (exponential_families.gibbs, TO_MODEL),
    (exponential_families.pythagoras, TO_MODEL),
    (exponential_families.eta_gradient, sampler("model", lambda law, m, v: v)),
    (decomposition.variance_identity, ERROR),
    (decomposition.additive, ERROR),
    (decomposition.three_term, ERROR),
    (decomposition.joint, ERROR),
    (decomposition.fvbm, ERROR),
    (decomposition.de_split, sampler("truth", lambda law, m, v: np.log(law.projection[v] / law.trained[m, v]))),
    (decomposition.variance_is_fbar, sampler("mixture", lambda law, m, v: np.log(law.mixture[v] / law.trained[m, v]))),
    (decomposition.two_forms, sampler("truth", lambda law, m, v: np.log(law.projection[v] / law.mixture[v]))),
    (decomposition.cross_entropy_split, sampler("truth", lambda law, m, v: -np.log(law.trained[m, v]))),
]


def agrees(formula, where, **reference):
    """The formula passes, and fails once a constant is wrong."""
    assert cross_check(formula, where=where, points=6, allowance="1e-12", **reference).outcome == "supported"
    with pytest.raises(AssertionError):
        cross_check(formula * Fraction(6, 5), where=where, points=6, allowance="1e-12", **reference)


@pytest.mark.parametrize(("claim", "sample"), SAMPLED, ids=[claim.id for claim, _ in SAMPLED])
def test_identity_against_samples(claim, sample):
    agrees(right_side(claim, SETTING | (JOINT if claim is decomposition.joint else {})), DOMAIN, sampler=sample)


def test_residual_when_the_means_differ():
    def sample(rng, a, b, s):
        truth = softmax(-4 * s * POINTS)
        return np.log(truth / softmax(b * POINTS))[rng.choice(3, DRAWS, p=truth)]

    formula = right_side(exponential_families.residual, SETTING | {"P": Lambda(v, member(-4 * s))})
    agrees(formula, DOMAIN, sampler=sample)


def test_the_e_mixture_is_the_member_at_the_mean_parameter():
    claim = decomposition.closure
    equation, point = claim.statement.args[:2]
    formula = substitute(explicit(claim, equation.args[1], SETTING), {point: read_expression(2)})
    agrees(formula, DOMAIN, implementation=lambda a, b, s: Laws(a, b, s).mixture[2])


DIAGONAL = {"N_V": 3, "N_K": 2, "epsilon": s, "v": Lambda(i, a * i), "rho": SETTING["rho"]}


def test_diamond_density():
    formula = right_side(diamond_family.eflat, DIAGONAL | {"d": Lambda(i, s + b * (3 - i))})

    def density(a, b, s):
        return norm.logpdf(a * (POINTS + 1), scale=np.sqrt([s + 2 * b, s + b, s])).sum()

    agrees(formula, DOMAIN, implementation=density)


def test_harmonic_mean():
    formula = right_side(diamond_family.harmonic_mean, DIAGONAL | {"d_hat": Lambda((m, i), s + m * b * (3 - i))})

    def normalised_geometric_mean(a, b, s):
        grid, total = np.linspace(-30, 30, 2001), 0
        for k in (1, 2, 3):
            scales = np.sqrt([[s], [s + b * (3 - k)]])
            mass = np.exp(SETS @ norm.logpdf(grid, scale=scales)).sum() * (grid[1] - grid[0])
            total += (SETS @ norm.logpdf(a * k, scale=scales))[0] - np.log(mass)
        return total

    agrees(formula, DOMAIN, implementation=normalised_geometric_mean)


def test_rbm_marginal_by_enumeration():
    machine = {"N_V": 2, "N_H": 1, "K": 2, "v": Lambda(i, i - 1), "y": Lambda((h, j), h - 1)}
    machine |= {"b": Lambda(i, a * i), "c": Lambda(j, s), "W": Lambda((i, j), b - i)}

    def marginal(a, b, s):
        states = np.array(list(product((0, 1), repeat=3)))
        first, second, hidden = states.T
        joint = softmax(a * first + 2 * a * second + hidden * (s + (b - 1) * first + (b - 2) * second))
        return joint[(first == 0) & (second == 1)].sum()

    agrees(right_side(hidden_variables.rbm, machine), DOMAIN, implementation=marginal)


def test_the_three_bit_example_from_its_tables():
    trained = np.full((6, 8), 1 / 22)
    for sample in range(1, 7):
        trained[sample - 1, [sample, 7 - sample]] = 4 / 11
    mixture, projection = softmax(np.log(trained).mean(axis=0)), np.array([1, 4, 2, 2, 2, 2, 4, 1]) / 18
    ratios = np.log(projection / mixture)
    sides = [part.args[0] for part in conjuncts(hidden_variables.differ.statement)]
    found = [float(value(written_out(unfold(side)), {})) for side in sides]
    assert found == pytest.approx([ratios[1:7].mean(), projection @ ratios])
    assert found == pytest.approx([-0.0203, 0.0568], abs=5e-5)
