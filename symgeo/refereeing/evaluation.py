"""Floating-point values of a formula at a random point. They choose what to ask the prover, and prove nothing."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from symgeo.refereeing import float_arrays, float_calculus
from symgeo.refereeing.float_arrays import Value
from symgeo.syntax.latex_reading.tree import Node

_OUTCOMES = (0.2, 0.35, 0.45)  # the probabilities of the space on which random variables are drawn
_MOST_STEPS = 40_000
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{
        name: getattr(math, name)
        for name in ["exp", "log", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"]
    },
    **{name: getattr(math, name) for name in ["asinh", "acosh", "atanh", "erf", "erfc", "gamma", "floor"]},
    "abs": abs,
    "min": min,
    "max": max,
    "ceiling": math.ceil,
    "sign": lambda x: (x > 0) - (x < 0),
    "cot": lambda x: 1 / math.tan(x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "factorial": lambda n: math.gamma(n + 1),
    "binomial": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1) if 0 <= k <= n else 0.0,
    "beta": lambda a, b: math.gamma(a) * math.gamma(b) / math.gamma(a + b),
    "Phi": lambda x: math.erfc(-x / math.sqrt(2)) / 2,
    "digamma": lambda x: (math.lgamma(x + 1e-5) - math.lgamma(x - 1e-5)) / 2e-5,
    "indicator": float,
    "implies": lambda p, q: q or not p,
    # Of a matrix that is 1 by 1.
    "det": float,
    "trace": float,
    "inv": lambda a: 1 / float(a),
}
UNDEFINED = (ArithmeticError, ValueError, IndexError, TypeError)  # the last two come of arrays that do not fit


class NoValueError(Exception):
    """Floating point cannot tell."""


class Layout(NamedTuple):
    """What is known of a question's names, apart from its conditions."""

    integers: frozenset[Node] = frozenset()
    random: frozenset[Node] = frozenset()
    shapes: tuple[tuple[Node, tuple[Node, ...]], ...] = ()  # each array, with its sizes
    structures: tuple[tuple[Node, str], ...] = ()  # as "pd" or "symmetric"
    laws: tuple[Node, ...] = ()  # each says which a random variable follows


class Point:
    """Gives each name a value when it is first asked for one. The seed also says from which range."""

    def __init__(self, seed: int, layout: Layout) -> None:
        self.seed, self.layout = seed, layout
        self.values: dict[object, Value] = {}
        self.tolerance = 1e-9
        self._shapes, self._structures = dict(layout.shapes), dict(layout.structures)
        self._outcome = 0
        self._steps = 0
        for name in {size for sizes in self._shapes.values() for size in sizes if size.op == "symbol"}:
            self.values[name.text] = (
                random.Random(f"{seed} {name.text}").choice((1, 2, 2, 3)) if seed % 4 else 1 + seed // 4 % 3
            )

    def _draw(self, key: object, *, is_integer: bool = False) -> float:
        if key not in self.values:
            source = random.Random(f"{self.seed} {key}")
            low, high = ((0.05, 0.95), (0.2, 3.0), (-3.0, 3.0), (1.0, 6.0), (0.0, 0.2), (-1.0, 2.0))[self.seed % 6]
            self.values[key] = source.randint(1 + (high > 3), 6) if is_integer else source.uniform(low, high)
        return self.values[key]

    def evaluate(self, node: Node) -> Value:
        """Raises one of UNDEFINED, or NoValueError."""
        self._steps = 0
        return self._value(node, {})

    def holds(self, node: Node) -> bool:
        self._steps, self.tolerance = 0, 1e-9
        return bool(self._value(node, {}))

    def _value(self, node: Node, bound: dict[Node, float]) -> Value:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise NoValueError
        match node.op:
            case "symbol" if node in bound:
                return bound[node]
            case "symbol" | "index" | "entry":
                return self._named(node, bound)
            case "number":
                return float(node.text)
            case "constant":
                return math.pi if node.text == "pi" else math.inf
            case "E" | "Var" if node.args[-1].op == "given":
                raise NoValueError
            case "sum" | "product" | "all" | "integrate" | "diff" | "E" | "P" | "Var" | "Cov" | "cases":
                return self._operator(node, bound)
            case "identity":
                return float_arrays.identity(round(self._value(node.args[0], bound)))
            case "property" if node.text == "invertible" or node.args[0].head in self._structures:
                return True  # by the way that its value is built
            case "follows" if node in self.layout.laws:
                return True
            case "call" | "grad" | "limit" | "sup" | "inf" | "order" | "tends" | "follows" | "property":
                raise NoValueError
        values = [self._value(arg, bound) for arg in node.args]
        has_array = self._shapes and any(isinstance(value, np.ndarray) for value in values)
        if not has_array:
            return self._combined(node, values)
        with np.errstate(all="raise"):
            return float_arrays.combined(node, values, self.tolerance)

    def key(self, name: Node, bound: dict[Node, float] | None = None) -> object:
        """Under which `values` has this symbol, or this member of a sequence."""
        indices = [self._value(index, bound or {}) for index in name.args[1:]]
        outcome = [self._outcome] if name.head in self.layout.random else []
        return (name.head.text, name.text, *map(float, indices), *outcome) if indices or outcome else name.text

    def _named(self, node: Node, bound: dict[Node, float]) -> Value:
        name = node.args[0] if node.args else node
        if node.op == "entry":
            row, column, *_ = (*(round(self._value(index, bound)) - 1 for index in node.args[1:]), 0)
            return float(np.atleast_2d(self._named(name, bound))[row, column])
        key = self.key(node, bound)
        if name not in self._shapes:
            return self._draw(key, is_integer=name in self.layout.integers)
        if key not in self.values:
            rows, columns, *_ = (*(round(self._value(size, bound)) for size in self._shapes[name]), 1)
            if not 0 < rows * columns <= 100:
                raise NoValueError
            structure = self._structures.get(name, "")
            self.values[key] = float_arrays.build(rows, columns, structure, lambda *at: self._draw((key, *at)))
        return self.values[key]

    def _combined(self, node: Node, values: list[float]) -> float:
        match node.op:
            case "add":
                total = math.fsum(values)
                size = max(map(abs, values))
                if self.tolerance * 1e-3 * size <= abs(total) < 1e-6 * size:
                    raise ValueError("too many digits are lost")
                return 0.0 if abs(total) < self.tolerance * 1e-3 * size else total
            case "mul" | "dot" | "transpose":
                return math.prod(values)
            case "neg":
                return -values[0]
            case "div":
                return values[0] / values[1]
            case "pow":
                return math.pow(*values)
            case "norm":
                return abs(values[0])
            case "function" if node.text in _FUNCTIONS:
                return _FUNCTIONS[node.text](*values)
            case "relation":
                return self._compare(node.text, *values)
            case "and" | "or":
                return all(values) if node.op == "and" else any(values)
            case "integer":
                return values[0] == round(values[0])
        raise NoValueError

    def _compare(self, sign: str, left: float, right: float) -> bool:
        if not (math.isfinite(left) and math.isfinite(right)):
            raise NoValueError
        size = max(abs(left), abs(right))
        is_noise = size <= self.tolerance * 1e-3
        if abs(left - right) <= self.tolerance * size or (is_noise and sign == "==" and 0 in (left, right)):
            return sign in ("==", "<=", ">=")
        if is_noise:
            raise ValueError("too small to compare")
        return sign == "!=" or (sign[0] == "<" and left < right) or (sign[0] == ">" and left > right)

    def _operator(self, node: Node, bound: dict[Node, float]) -> Value:
        if node.op == "cases":
            for value, guard in zip(node.args[::2], node.args[1::2], strict=True):
                if self._value(guard, bound):
                    return self._value(value, bound)
            raise ValueError
        if node.op in ("E", "P", "Var", "Cov"):
            return self._moment(node, bound)
        body, variable, *ends = node.args
        limits = [self._value(end, bound) for end in ends]

        def at(x: Value) -> float:
            return self._value(body, {**bound, variable: x})

        if node.op == "diff" and isinstance(limits[0], np.ndarray):
            self.tolerance = 1e-4
            return float_arrays.gradient(at, limits[0])
        if node.op in ("integrate", "diff"):
            self.tolerance = 1e-4
            return (
                float_calculus.integral(at, *limits)
                if node.op == "integrate"
                else float_calculus.derivative(at, limits[0], int(node.text))
            )
        if not math.isfinite(limits[1] - limits[0]) or limits[1] - limits[0] > 200:
            raise NoValueError
        terms = [at(k) for k in range(round(limits[0]), round(limits[1]) + 1)]
        if node.op == "all":
            return all(terms)
        return float_arrays.total(terms) if node.op == "sum" else math.prod(terms)

    def _moment(self, node: Node, bound: dict[Node, float]) -> Value:
        first, last = node.args[0], node.args[-1]
        if node.op in ("E", "P"):
            return self._mean(first, bound)
        return self._mean(Node("mul", (first, last)), bound) - self._mean(first, bound) * self._mean(last, bound)

    def _mean(self, body: Node, bound: dict[Node, float]) -> Value:
        if self.layout.laws:
            if len(self.layout.random) > 1:
                raise NoValueError
            self.tolerance = 1e-4
            name, law = self.layout.laws[0].args
            parameters = [self._value(parameter, bound) for parameter in law.args]
            return float_calculus.mean(lambda x: self._value(body, {**bound, name: x}), law.text, parameters)
        outer, total = self._outcome, 0.0
        for outcome, chance in enumerate(_OUTCOMES):
            self._outcome = outcome
            total += chance * self._value(body, bound)
        self._outcome = outer
        return total
