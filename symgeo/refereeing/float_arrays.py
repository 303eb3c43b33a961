"""Vectors and matrices in floating point, for `evaluation`. One that is 1 by 1 is a plain number."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from symgeo.syntax.latex_reading.tree import Node

Value = Any  # a float, or an array with two axes
_NORMS: dict[str, Any] = {"": 2, "2": 2, "1": 1, "oo": np.inf, "fro": "fro"}


def build(rows: int, columns: int, structure: str, entry: Callable[[int, int], float]) -> Value:
    array = np.array([[entry(i, j) for j in range(columns)] for i in range(rows)])
    if rows == columns:
        match structure:
            case "symmetric":
                array = (array + array.T) / 2
            case "pd" | "psd":
                array = array @ array.T + np.eye(rows) / 10
            case "orthogonal":
                array = np.linalg.qr(array)[0]
    return _plain(array)


def identity(size: int) -> Value:
    return _plain(np.eye(size))


def gradient(function: Callable[[Value], float], point: Value) -> Value:
    steps = 1e-5 * np.eye(point.size).reshape(-1, *point.shape)
    return np.array([(function(point + step) - function(point - step)) / 2e-5 for step in steps]).reshape(point.shape)


def _plain(value: Value) -> Value:
    return float(value.item()) if isinstance(value, np.ndarray | np.generic) and value.size == 1 else value


def _times(left: Value, right: Value) -> Value:
    return _plain(left @ right if isinstance(left, np.ndarray) and isinstance(right, np.ndarray) else left * right)


def _plus(left: Value, right: Value) -> Value:
    if np.shape(left) != np.shape(right) and np.any(left) and np.any(right):
        raise ValueError("the shapes differ")
    return left + right


def total(terms: list[Value]) -> Value:
    return reduce(_plus, terms, 0.0)


def combined(node: Node, values: list[Value], tolerance: float) -> Value:
    """Raises ValueError where the shapes do not fit, or the operation is not one on arrays."""
    first = values[0]
    match node.op, node.text:
        case "add", _:
            return total(values)
        case "mul", _:
            return reduce(_times, values)
        case "neg", _:
            return -first
        case "div", _ if isinstance(values[1], float | int):
            return first * (1 / values[1])
        case "pow", _ if isinstance(values[1], float):
            return np.linalg.matrix_power(first, round(values[1]))
        case "transpose", _:
            return first.T
        case "dot", _:
            return float(np.vdot(*values))
        case "norm", kind:
            return float(np.linalg.norm(first.ravel() if 1 in first.shape and kind != "fro" else first, _NORMS[kind]))
        case "function", "inv" if np.linalg.cond(first) > 1e6:
            raise ValueError("the matrix is singular, or nearly")
        case "function", "det" | "trace" | "inv":
            return _plain(np.trace(first) if node.text == "trace" else getattr(np.linalg, node.text)(first))
        case "relation", sign:
            return _compare(sign, values[0], values[1], tolerance)
    raise ValueError("not an operation on arrays")


def _compare(sign: str, left: Value, right: Value, tolerance: float) -> bool:
    gap = _plus(right, -left)
    slack = 10 * tolerance * max(np.max(np.abs(left)), np.max(np.abs(right)), 1e-3)
    if sign in ("==", "!="):
        return bool(np.max(np.abs(gap)) <= slack) == (sign == "==")
    return bool(np.linalg.eigvalsh(gap if sign[0] == "<" else -gap)[0] >= -slack)
