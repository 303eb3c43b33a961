"""Risk of the minimum-norm interpolator, for users' numbers and symbols.

Integers, fractions and SymPy expressions give exact SymPy results. One float among numbers makes the results floats.
"""

from collections.abc import Callable
from typing import Any

import flint
import numpy as np
import sympy
from scipy.linalg import qr, solve_triangular

from symgeo.errors import InputError
from symgeo.numerics import matrices
from symgeo.numerics.checks import whole_number
from symgeo.numerics.engines import ARB
from symgeo.theory import interpolation as theory
from symgeo.theory.interpolation import RiskTerms

__all__ = [
    "RiskTerms",
    "aligned_risk",
    "effective_rank",
    "interpolation_risk",
    "random_design_risk",
    "tail_bounds",
    "tail_rank",
]

# QR loses about log10(condition) digits. Past this the terms are computed with more bits than the loss.
_QR_CONDITION = 1e5
_EXTENDED_BITS = 256


def interpolation_risk(
    design: Any, covariance: Any, coefficients: Any, *, noise_variance: Any, fresh_noise_variance: Any = 0
) -> RiskTerms:
    """The three terms of the risk for an n by p design of full row rank.

    `covariance` is the p by p second moment of a fresh feature vector, or its diagonal. A symbolic result holds
    wherever the design has full row rank and the covariance is positive semidefinite.
    """
    design, covariance, coefficients = _read_problem(design, covariance, coefficients)
    noise, fresh = _read_noise(noise_variance, fresh_noise_variance)
    arrays = design, covariance, coefficients
    if _wants_floats(*arrays) or _wants_floats(*arrays, noise, fresh):
        missed, gain = map(sympy.Float, _float_terms(*arrays))
    else:
        missed, gain = _exact_terms(*map(matrices.to_exact, arrays))
    finish = _finisher(*arrays, noise, fresh)
    noise, fresh = (_scalar(value, finish) for value in (noise, fresh))
    return RiskTerms(finish(fresh), finish(missed), finish(noise * gain))


def aligned_risk(
    spectrum: Any, coefficients: Any, samples: int, *, noise_variance: Any, fresh_noise_variance: Any = 0
) -> RiskTerms:
    """The three terms for the design [I 0] with `samples` rows, and the covariance diag(spectrum)."""
    spectrum = _read_spectrum(spectrum, descending=False)
    coefficients = _read_coefficients(coefficients, len(spectrum))
    samples = whole_number("samples", samples, most=len(spectrum))
    noise, fresh = _read_noise(noise_variance, fresh_noise_variance)
    finish = _finisher(spectrum, coefficients, noise, fresh)
    variances = _scalar(noise, finish), _scalar(fresh, finish)
    entries = _entries(spectrum, finish), _entries(coefficients, finish)
    return RiskTerms(*map(finish, theory.aligned_risk_terms(*entries, samples, len(spectrum), *variances)))


def tail_bounds(spectrum: Any, coefficients: Any, samples: int) -> tuple[Any, Any]:
    """Lower and upper bound on the `missed_signal` of `aligned_risk`, for a descending spectrum."""
    spectrum = _read_spectrum(spectrum, descending=True)
    coefficients = _read_coefficients(coefficients, len(spectrum))
    samples = whole_number("samples", samples, least=0, most=len(spectrum) - 1)
    finish = _finisher(spectrum, coefficients)
    low, high = theory.tail_bounds(_entries(spectrum, finish), _entries(coefficients, finish), samples, len(spectrum))
    return finish(low), finish(high)


def effective_rank(spectrum: Any) -> Any:
    """The sum of a descending spectrum over its first entry."""
    return tail_rank(spectrum, 0)


def tail_rank(spectrum: Any, samples: int) -> Any:
    """The effective rank of what is left of a descending spectrum after its first `samples` entries."""
    spectrum = _read_spectrum(spectrum, descending=True)
    samples = whole_number("samples", samples, least=0, most=len(spectrum) - 1)
    finish = _finisher(spectrum)
    entries = _entries(spectrum, finish)
    if entries[samples].is_zero:
        raise InputError(f"the rank is undefined: the spectrum is zero from entry {samples} on")
    return finish(theory.tail_rank(entries, samples, len(entries)))


def random_design_risk(ratio: Any, *, signal: Any, noise_variance: Any, fresh_noise_variance: Any = 0) -> RiskTerms:
    """The limit of the three terms for isotropic Gaussian designs with p/n = `ratio`, where `signal` is |beta|^2."""
    variances = _read_noise(noise_variance, fresh_noise_variance)
    scalars = _read_size("ratio", ratio), _read_size("signal", signal), *variances
    finish = _finisher(*scalars)
    ratio, signal, noise, fresh = (_scalar(value, finish) for value in scalars)
    if (ratio - 1).is_zero:
        return RiskTerms(*map(finish, (fresh, sympy.S.Zero, sympy.S.Zero if noise.is_zero else sympy.oo)))
    return RiskTerms(*map(finish, theory.random_design_terms(ratio, signal, noise, fresh)))


def _wants_floats(*arrays: np.ndarray) -> bool:
    return any(map(matrices.has_floats, arrays)) and not any(map(matrices.has_symbols, arrays))


def _finisher(*arrays: np.ndarray) -> Callable[[sympy.Expr], Any]:
    return float if _wants_floats(*arrays) else sympy.sympify


def _entries(array: np.ndarray, finish: Callable[[sympy.Expr], Any]) -> list[sympy.Expr]:
    flat = array.ravel()
    return list(map(sympy.Float, flat.astype(float))) if finish is float else list(matrices.to_exact(flat))


def _scalar(array: np.ndarray, finish: Callable[[sympy.Expr], Any]) -> sympy.Expr:
    return _entries(array, finish)[0]


def _read_size(name: str, value: Any) -> np.ndarray:
    array = matrices.read_array(name, value)
    if array.ndim or sympy.sympify(array.item()).is_negative:
        raise InputError(f"{name} must be one non-negative number, not {array.tolist()}")
    return array


def _read_noise(noise: Any, fresh: Any) -> tuple[np.ndarray, np.ndarray]:
    return _read_size("noise_variance", noise), _read_size("fresh_noise_variance", fresh)


def _read_vector(name: str, value: Any) -> np.ndarray:
    array = matrices.read_array(name, value)
    if array.ndim != 1 and not (array.ndim == 2 and 1 in array.shape):
        raise InputError(f"{name} must be a vector, not of shape {array.shape}")
    return array.ravel()


def _read_coefficients(value: Any, dim: int) -> np.ndarray:
    array = _read_vector("coefficients", value)
    if len(array) != dim:
        raise InputError(f"coefficients must have {dim} entries, one for each feature, not {len(array)}")
    return array


def _read_spectrum(value: Any, *, descending: bool) -> np.ndarray:
    array = _read_vector("spectrum", value)
    if array.dtype.kind == "f":
        # An eigenvalue routine returns the zeros of a singular covariance as rounding errors of either sign.
        noise = matrices.roundoff(array) * array.max()
        if (array < 0).any() and array.min() >= -noise:
            array = np.where(np.abs(array) <= noise, 0, array)
    entries = [sympy.sympify(entry) for entry in array.tolist()]
    for index, entry in enumerate(entries):
        if entry.is_negative:
            raise InputError(f"covariance is not positive semidefinite: entry {index} of the spectrum is negative")
        if descending and index and (entry - entries[index - 1]).is_positive:
            raise InputError(f"spectrum must be in descending order, but entry {index} exceeds the one before it")
    return array


def _read_problem(design: Any, covariance: Any, coefficients: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    design, covariance = matrices.read_array("design", design), matrices.read_array("covariance", covariance)
    if design.ndim != 2:
        raise InputError(f"design must be a matrix with one row for each sample, not of shape {design.shape}")
    samples, dim = design.shape
    if samples > dim:
        raise InputError(f"design is rank-deficient: its {samples} rows cannot be independent in {dim} columns")
    if covariance.shape == (dim,):
        covariance = matrices.read_array("covariance", np.diag(covariance))
    if covariance.shape != (dim, dim):
        raise InputError(f"covariance must have shape {(dim, dim)} to match the design, not {covariance.shape}")
    return design, covariance, _read_coefficients(coefficients, dim)


def _rank_deficient(rank: int, rows: int, detail: str = "") -> InputError:
    return InputError(f"design is rank-deficient: it has {rows} rows but rank {rank}{detail}")


def _exact_terms(design: sympy.Matrix, covariance: sympy.Matrix, coefficients: sympy.Matrix) -> tuple[Any, Any]:
    """The missed signal, and the fitted noise at variance 1."""
    matrices.require_exact_covariance(covariance)
    given = design, covariance, coefficients
    if all(entry.is_Rational for matrix in given for entry in matrix):
        exact = [flint.fmpq_mat(*each.shape, [flint.fmpq(entry.p, entry.q) for entry in each]) for each in given]
        if (rank := exact[0].rank()) < design.rows:
            raise _rank_deficient(rank, design.rows)
        missed, gain = (sympy.Rational(int(term.p), int(term.q)) for term in _flint_terms(*exact))
        return missed, gain
    if (rank := design.rank(simplify=True)) < design.rows:
        raise _rank_deficient(rank, design.rows)
    # Both terms are prediction costs, and factoring the entries first is far quicker than simplifying the sums.
    errors = theory.unobserved_signal(design, coefficients), theory.right_inverse(design)
    costs = (theory.prediction_cost(error.applyfunc(sympy.factor), covariance) for error in errors)
    missed, gain = (min(cost, sympy.factor(cost), key=sympy.count_ops) for cost in costs)
    return missed, gain


def _flint_terms(design: Any, covariance: Any, coefficients: Any) -> tuple[Any, Any]:
    """The theorem in FLINT's rational or ball matrices, through A' = (XX')^-1 X."""
    transposed = (design * design.transpose()).solve(design)
    inverse = transposed.transpose()
    unobserved = coefficients - inverse * (design * coefficients)
    gain = transposed * covariance * inverse
    return (unobserved.transpose() * covariance * unobserved)[0, 0], sum(gain[i, i] for i in range(gain.nrows()))


def _float_terms(design: np.ndarray, covariance: np.ndarray, coefficients: np.ndarray) -> tuple[float, float]:
    """The same two terms without forming XX' in floats, which would square the condition number."""
    matrices.require_float_covariance(covariance)
    tolerance = matrices.roundoff(design)
    design, covariance, coefficients = (array.astype(float) for array in (design, covariance, coefficients))
    # Rows scaled by powers of two keep their span exactly, so their sizes do not count as bad conditioning.
    scales = np.ldexp(1.0, np.frexp(np.abs(design).max(axis=1))[1] - 1)
    basis, triangle = qr(design.T / scales, mode="economic")
    singular = np.linalg.svd(triangle, compute_uv=False)
    if (rank := int((singular > tolerance * singular[0]).sum())) < len(design):
        raise _rank_deficient(rank, len(design), " to working precision; fractions are handled exactly")
    if singular[0] > _QR_CONDITION * singular[-1]:
        with ARB.precision(_EXTENDED_BITS):
            balls = (flint.arb_mat(array.tolist()) for array in (design, covariance, coefficients[:, None]))
            missed, gain = map(float, _flint_terms(*balls))
    else:
        unobserved = coefficients - basis @ (basis.T @ coefficients)
        transposed = solve_triangular(triangle, basis.T) / scales[:, None]
        missed, gain = unobserved @ covariance @ unobserved, np.sum((transposed @ covariance) * transposed)
    return max(float(missed), 0.0), max(float(gain), 0.0)
