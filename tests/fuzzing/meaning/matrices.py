"""Matrices in NumPy's floats, and the properties of unknown functions."""

from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from oracle import need, surely

from fuzzing.meaning.core import MEANINGS, TOLERANCE, compared, means, members, value, whole


def _is_invertible(matrix):
    least = np.linalg.svd(matrix, compute_uv=False)[-1]
    surely(not 1e-13 < least < 1e-4)
    return bool(least >= 1e-4)


def _inverse(matrix):
    need(_is_invertible(matrix))
    return np.linalg.inv(matrix)


def _power(matrix, exponent):
    return np.linalg.matrix_power(_inverse(matrix) if exponent < 0 else matrix, abs(int(exponent)))


def _is_symmetric(matrix):
    return np.allclose(matrix, matrix.T, atol=TOLERANCE * (1 + np.abs(matrix).max()))


def _spectrum(matrix):
    need(_is_symmetric(matrix))
    return np.linalg.eigvalsh(matrix)


def _entry(matrix, row, column):
    need(0 <= whole(row) < matrix.shape[0] and 0 <= whole(column) < matrix.shape[1])
    return float(matrix[int(row), int(column)])


FUNCTIONS = {
    "matrix_add": lambda *parts: sum(parts),
    "matrix_mul": lambda *parts: reduce(np.matmul, parts),
    "matrix_scale": lambda factor, matrix: float(factor) * matrix,
    "matrix_transpose": np.transpose,
    "matrix_inverse": _inverse,
    "matrix_power": _power,
    "matrix_identity": lambda size: np.eye(int(size)),
    "matrix_zero": lambda rows, columns: np.zeros((int(rows), int(columns))),
    "trace": lambda matrix: float(np.trace(matrix)),
    "determinant": lambda matrix: float(np.linalg.det(matrix)) if _is_invertible(matrix) else 0.0,
    "entry": _entry,
    "dot": lambda first, second: float(np.sum(first * second)),
    "norm": lambda matrix: float(np.linalg.norm(matrix)),
    "spectral_norm": lambda matrix: float(np.linalg.norm(matrix, 2)),
    "eigmin": lambda matrix: float(_spectrum(matrix)[0]),
    "eigmax": lambda matrix: float(_spectrum(matrix)[-1]),
    "is_symmetric": _is_symmetric,
    "is_invertible": _is_invertible,
    "is_full_rank": _is_invertible,
    "is_orthogonal": lambda matrix: np.allclose(matrix.T @ matrix, np.eye(matrix.shape[1])),
}


@means(*FUNCTIONS)
def _of_matrices(term, at):
    result = FUNCTIONS[term.op](*(value(arg, at) for arg in term.args))
    if result is True:
        at.doubts.append("tie")
    return result


@means("vector_norm")
def _vector_norm(term, at):
    return float(np.linalg.norm(value(term.args[0], at)[:, 0], 1 if term.data == "1" else np.inf))


@means("matrix_explicit")
def _explicit(term, at):
    return np.array([float(value(arg, at)) for arg in term.args]).reshape(-1, term.data)


@means("matrix_sum")
def _sum(term, at):
    parts = [value(term.args[0], inner) for inner in members(term, at)]
    surely(parts and term.args[3].op != "oo")
    return sum(parts)


@means("is_equal")
def _is_equal(term, at):
    left, right = (value(arg, at) for arg in term.args)
    return all(compared(float(a), float(b), "==", at) for a, b in zip(left.flat, right.flat, strict=True))


def _is_above_zero(matrix, relation, at):
    if not _is_symmetric(matrix):
        return False
    return compared(float(_spectrum(matrix)[0]), 0.0, relation, at)


@means("is_positive_definite", "is_positive_semidefinite")
def _is_definite(term, at):
    return _is_above_zero(value(term.args[0], at), ">=" if "semi" in term.op else ">", at)


@means("matrix_order")
def _is_ordered(term, at):
    left, right = (value(arg, at) for arg in term.args)
    return _is_above_zero(left - right if ">" in term.data else right - left, term.data.replace("<", ">"), at)


def gradient(function, point):
    found, here = np.zeros(point.shape), float(function(point))
    for place in np.ndindex(point.shape):
        step = np.zeros(point.shape)
        step[place] = 1e-6
        right, left = (side * (float(function(point + side * step)) - here) / 1e-6 for side in (1, -1))
        surely(abs(right - left) < 1e-4 * (1 + abs(right)) and abs(here) < 1e3)
        found[place] = (right + left) / 2
    return found


@means("gradient_at")
def _gradient_at(term, at):
    return gradient(*(value(arg, at) for arg in term.args))


@means("matrix_gradient")
def _gradient(term, at):
    body, symbol, point = term.args
    return gradient(lambda x: value(body, at.given(symbol.data, x, rough=True)), value(point, at))


class Curve(NamedTuple):
    """A function of one number, with the ranges of its first two derivatives. On a vector it is summed."""

    function: object
    slopes: tuple
    bends: tuple

    def __call__(self, x):
        return float(np.sum(self.function(np.asarray(x, dtype=float))))

    def has(self, name, level, size):
        (low, high), (least, most) = self.slopes, self.bends
        steepest, sharpest = max(-low, high) * size**0.5, max(-least, most)
        answers = {"convex": least >= 0, "concave": most <= 0, "increasing": low >= 0, "decreasing": high <= 0}
        answers |= {"differentiable": sharpest < np.inf, "smooth": sharpest <= level}
        return (answers | {"lipschitz": steepest <= level, "strongly_convex": least >= level})[name]


def _shortfall(name, f, level, x, y):
    """By how much the property fails between two points."""
    distance, bend = float(np.linalg.norm(x - y)), (f(x) + f(y)) / 2 - f((x + y) / 2)
    rise = (f(y) - f(x)) * (1 if np.all(y >= x) else -1)
    curved = level * distance**2 / 8
    shortfalls = {"convex": -bend, "concave": bend, "increasing": -rise, "decreasing": rise, "differentiable": 0}
    shortfalls |= {"lipschitz": abs(rise) - level * distance, "smooth": abs(bend) - curved}
    return (shortfalls | {"strongly_convex": curved - bend})[name]


def _has_property(term, at):
    name, function = term.op.removeprefix("is_"), value(term.args[0], at)
    level = float(value(term.args[1], at)) if term.args[1:] else 0.0
    shape = tuple(int(value(size, at)) for size in term.args[0].args) if term.args[0].op == "field" else ()
    if isinstance(function, Curve):
        return function.has(name, level, np.prod(shape))
    surely(callable(function))
    rng = np.random.default_rng(0)
    points = [rng.normal(size=shape) * scale if shape else float(rng.normal()) * scale for scale in (0.3, 1, 1, 2, 5)]
    at.doubts.append("sampled")
    pairs = combinations(points, 2)
    return all(_shortfall(name, lambda x: float(function(x)), level, *pair) < TOLERANCE for pair in pairs)


PROPERTIES = "convex concave increasing decreasing differentiable lipschitz smooth strongly_convex"
MEANINGS.update({f"is_{name}": _has_property for name in PROPERTIES.split()})
