"""The identities of the decomposition that have no sampled meaning, against NumPy."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from properties.spaces import POINTS, SETS, SETTING, Laws, a, b, explicit, h, i, j, m, right_side, s
from scipy.special import softmax
from scipy.stats import norm
from sympy import Lambda

from symgeo import cross_check
from symgeo.kernel.rules.measures import written_out
from symgeo.proofs import decomposition, diamond_family, hidden_variables
from symgeo.strategies.points.numeric import value
from symgeo.syntax.reading import read_expression
from symgeo.terms import conjuncts, substitute, unfold

DOMAIN = "-1 <= a <= 1, 1 <= b <= 3, 1/4 <= s <= 3/4"


def agrees(formula, where, **reference):
    """The formula passes, and fails once a constant is wrong."""
    assert cross_check(formula, where=where, points=6, allowance="1e-12", **reference).outcome == "supported"
    with pytest.raises(AssertionError):
        cross_check(formula * Fraction(1001, 1000), where=where, points=6, allowance="1e-12", **reference)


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
