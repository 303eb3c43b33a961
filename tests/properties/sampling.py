"""Holds a formula of the bundled proofs against samples, at random parameters. `benchmarks/power.py` uses it too."""

import zlib
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
import sympy
from scipy import stats
from scipy.special import ndtri

from symgeo.running.comparison import value
from symgeo.syntax.sympy_bridge import to_sympy
from symgeo.terms import conjuncts, unfold, var

POINTS, FALSE_ALARM = 3, 1e-6
BATCHES, BATCH = 24, 2048


class Identity(NamedTuple):
    """`formula(**point)` should be the mean of `sampler(rng, **point)`, up to `allowance` for a known bias.

    Each parameter is drawn from a list of values, or from a grid between a pair of bounds.
    """

    formula: Callable
    sampler: Callable
    ranges: dict
    allowance: float = 1e-9


class Comparison(NamedTuple):
    predicted: float
    measured: float
    tolerance: float


def _drawn(rng, values):
    if isinstance(values, list):
        return values[rng.integers(len(values))]
    low, high = (Fraction(str(end)) for end in values)
    return float(low + (high - low) * int(rng.integers(101)) / 100)


def comparisons(name, identity, seed=0):
    rng, found = np.random.default_rng([seed, zlib.crc32(name.encode())]), []
    for _ in range(POINTS):
        point = {parameter: _drawn(rng, values) for parameter, values in identity.ranges.items()}
        samples = np.asarray(identity.sampler(rng, **point), float)
        margin = stats.t.isf(FALSE_ALARM / POINTS / 2, len(samples) - 1) * samples.std(ddof=1) / len(samples) ** 0.5
        found.append(Comparison(float(identity.formula(**point)), samples.mean(), margin + identity.allowance))
    return found


def passes(found, factor=1):
    """Whether the test would accept this multiple of the formula."""
    return all(abs(factor * each.predicted - each.measured) <= each.tolerance for each in found)


def side(claim, relation=0, index=1):
    """A side of one of the claim's relations, with its definitions written out."""
    return unfold(conjuncts(claim.statement)[relation].args[index])


def scalar(term):
    return lambda **point: value(term, {var(name): Fraction(str(number)) for name, number in point.items()})


def with_matrices(term, matrices):
    """`matrices(**point)` gives the sizes, numbers, matrices and sequences of the term, by name."""
    expression = to_sympy(term, evaluate=True)

    def formula(**point):
        given = matrices(**point)
        arrays = {each: sympy.ImmutableMatrix(given[each.name]) for each in expression.atoms(sympy.MatrixSymbol)}
        numbers = {
            each: sympy.S(given[each.name])
            for each in expression.atoms(sympy.Symbol)
            if np.isscalar(given.get(each.name))
        }
        explicit = expression.xreplace(arrays | numbers).doit()
        explicit = explicit.replace(sympy.Trace, lambda matrix: matrix.as_explicit().trace())
        return explicit.xreplace(
            {each: given[each.base.name][each.indices[0] - 1] for each in explicit.atoms(sympy.Indexed)}
        )

    return formula


@cache
def _net(dimension):
    return (stats.qmc.Sobol(dimension, seed=0).random(BATCH) * 2**30).astype(np.uint32)


def uniforms(rng, dimension):
    """Batches of a Sobol net, each under its own digital shift. The batch means are independent, unbiased and close."""
    shifts = rng.integers(2**30, size=(BATCHES, 1, dimension), dtype=np.uint32)
    return ((_net(dimension) ^ shifts) + 0.5) / 2**30


def normals(rng, dimension):
    return ndtri(uniforms(rng, dimension))
