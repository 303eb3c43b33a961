"""Spectra of sample covariance matrices, drawn without forming the data."""

from contextlib import closing
from functools import lru_cache, partial

import numpy as np
from scipy.linalg import lapack

from symgeo.errors import InputError
from symgeo.numerics.checks import whole_number
from symgeo.numerics.tracy_widom import dyson_index
from symgeo.simulation.blocks import MOST_TRIALS, run_blocks
from symgeo.simulation.small_spectra import RootFinder
from symgeo.simulation.threads import one_thread

MOST_DIMENSIONS = 10**6
MOST_SAMPLES = 10**15
_MOST_VALUES = 10**9
_ORDERS_TOGETHER = range(12, 201)

_root_finder = lru_cache(maxsize=4)(RootFinder)


def wishart_eigenvalues(
    dim: int, samples: int, trials: int, *, beta: int = 1, seed: int | np.random.Generator | None = None, jobs: int = 1
) -> np.ndarray:
    """Eigenvalues of X*X/samples for a standard normal X of shape (samples, dim): one descending row per trial.

    The entries are real, complex or quaternion for beta = 1, 2 or 4, with a mean squared modulus of 1. With
    dim > samples the last dim - samples of each row are exactly 0. A seed gives the same numbers for any `jobs`, and
    more trials only add rows. A Generator is advanced, so that a second call gives new numbers.
    """
    dim = whole_number("dim", dim, most=MOST_DIMENSIONS)
    samples = whole_number("samples", samples, most=MOST_SAMPLES)
    trials = whole_number("trials", trials, most=MOST_TRIALS)
    if dim * trials > _MOST_VALUES:
        raise InputError(f"dim times trials must be at most {_MOST_VALUES:,}, not {dim * trials:,}")
    spectra = np.zeros((trials, dim))
    work, size = partial(draw_spectra, dim, samples, beta=dyson_index(beta)), block_size(dim, samples)
    with closing(run_blocks(work, trials, size, seed=seed, jobs=jobs)) as blocks:
        for index, block in enumerate(blocks):
            spectra[index * size : (index + 1) * size, : block.shape[1]] = block
    return spectra


def block_size(dim: int, samples: int) -> int:
    """Trials in a block: some 30 ms of work. Changing this changes what a seed gives."""
    return int(np.clip(2**21 // min(dim, samples) ** 2, 1, 4096))


def draw_spectra(dim: int, samples: int, generator: np.random.Generator, trials: int, *, beta: int = 1) -> np.ndarray:
    """The min(dim, samples) positive eigenvalues of each trial, descending.

    They are those of B B' for a bidiagonal B of independent chi variables (Dumitriu and Edelman, "Matrix models for
    beta ensembles"), which costs order N^2 time and order N memory.
    """
    order, freedom = sorted((dim, samples))
    degrees = np.concatenate([freedom - np.arange(order), np.arange(order - 1, 0, -1)])
    squares = generator.standard_gamma(degrees * beta / 2, (trials, len(degrees)))
    squares *= 2 / beta
    spectra, below = squares[:, :order].copy(), squares[:, order:]
    beside_squared = spectra[:, :-1] * below
    spectra[:, 1:] += below
    unsolved = np.arange(trials if order > 1 else 0)
    if order in _ORDERS_TOGETHER:
        with one_thread(), np.errstate(all="ignore"):
            unsolved = _root_finder(order, freedom).solve(spectra, beside_squared)
    for trial in unsolved:
        spectra[trial], failed = lapack.dsterf(spectra[trial], np.sqrt(beside_squared[trial]), True, True)
        if failed:
            raise np.linalg.LinAlgError("the tridiagonal eigenvalue iteration did not converge")
    # In a square matrix rounding can, very rarely, push the least eigenvalue across zero.
    return np.abs(spectra[:, ::-1]) / samples
