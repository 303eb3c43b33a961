"""Users' matrices and vectors, read either exactly or as floats, and the conditions on designs and covariances."""

from decimal import Decimal
from numbers import Rational
from typing import Any

import numpy as np
import sympy

from symgeo.errors import InputError


def read_array(name: str, value: Any) -> np.ndarray:
    """An array of floats or integers, or of real SymPy scalars if an entry is a fraction or a symbol."""
    if isinstance(value, sympy.MatrixExpr) and not isinstance(value, sympy.MatrixBase):
        raise InputError(f"{name} must have explicit entries; symgeo.theory.interpolation takes a MatrixSymbol")
    try:
        array = np.asarray(value.tolist() if isinstance(value, sympy.MatrixBase) else value)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None
    if array.size == 0:
        raise InputError(f"{name} is empty")
    if isinstance(value, list | tuple) and array.dtype.kind == "f" and np.abs(array).max() >= 2**63:
        array = np.array(value, dtype=object)  # NumPy rounds some integers of this size to floats
    if array.dtype.kind == "O":
        return np.array([_read_entry(name, entry) for entry in array.flat], dtype=object).reshape(array.shape)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {'complex ones' if np.iscomplexobj(array) else 'text'}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, but holds {array[~np.isfinite(array)].flat[0]}")
    return array.astype(int) if array.dtype.kind == "b" else array


def _read_entry(name: str, entry: Any) -> sympy.Expr:
    if isinstance(entry, Decimal) and entry.is_finite():
        return sympy.Rational(*entry.as_integer_ratio())
    if isinstance(entry, Rational):
        return sympy.Rational(int(entry.numerator), int(entry.denominator))
    number = sympy.Float(entry) if isinstance(entry, float | np.floating) else entry
    if (
        not isinstance(number, sympy.Expr)
        or number.is_Matrix
        or number.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I)
        or number.is_real is False
    ):
        raise InputError(f"{name} must hold finite real numbers or SymPy expressions, not {entry!r}")
    return number


def has_floats(array: np.ndarray) -> bool:
    return any(entry.has(sympy.Float) for entry in array.flat) if array.dtype == object else array.dtype.kind == "f"


def has_symbols(array: np.ndarray) -> bool:
    return array.dtype == object and any(entry.free_symbols for entry in array.flat)


def to_exact(array: np.ndarray) -> sympy.Matrix:
    """A SymPy matrix, with a vector as a column and each float as the decimal that it prints as."""
    matrix = sympy.Matrix(array.tolist())
    return matrix.xreplace({number: sympy.Rational(str(number)) for number in matrix.atoms(sympy.Float)})


def roundoff(array: np.ndarray) -> float:
    """The relative size of the rounding errors that a matrix of this shape and precision may carry."""
    precision = np.float32 if array.dtype in (np.float16, np.float32) else np.float64
    return max(array.shape) * float(np.finfo(precision).eps)


def require_float_covariance(covariance: np.ndarray) -> None:
    """Judge the correlations, so that a large variance cannot hide a defect among small ones."""
    tolerance = 16 * roundoff(covariance)
    matrix = covariance.astype(float)
    _require_variances(matrix.diagonal() < 0)
    deviations = np.sqrt(matrix.diagonal())
    if (np.abs(matrix - matrix.T) > max(tolerance, 1e-10) * np.outer(deviations, deviations)).any():
        raise InputError("covariance is not symmetric")
    varying = deviations > 0
    if matrix[~varying].any():
        raise InputError("covariance is not positive semidefinite: a coordinate with no variance has a covariance")
    correlation = matrix[np.ix_(varying, varying)] / np.outer(deviations[varying], deviations[varying])
    spectrum = np.linalg.eigvalsh(correlation)
    if spectrum.size and spectrum[0] < -tolerance * spectrum[-1]:
        raise InputError(f"covariance is not positive semidefinite: its correlations have eigenvalue {spectrum[0]:.3g}")


def require_exact_covariance(covariance: sympy.Matrix) -> None:
    """Decide for numbers. With symbols, refuse what their assumptions rule out and accept the rest."""
    if any(entry != 0 and sympy.simplify(entry) != 0 for entry in covariance - covariance.T):
        raise InputError("covariance is not symmetric")
    _require_variances(np.array([bool(entry.is_negative) for entry in covariance.diagonal()]))
    if covariance.is_diagonal():
        return
    # The spectrum is real, so it is non-negative exactly when these symmetric functions of it all are.
    negated = (-covariance).to_DM()
    if any(sympy.simplify(negated.domain.to_sympy(term)).is_negative for term in negated.to_dense().charpoly()):
        raise InputError("covariance is not positive semidefinite: it has a negative eigenvalue")


def _require_variances(negative: np.ndarray) -> None:
    if negative.any():
        raise InputError(f"covariance is not positive semidefinite: diagonal entry {negative.argmax()} is negative")
