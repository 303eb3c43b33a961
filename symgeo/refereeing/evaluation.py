"""Floating-point values of a formula at a random point. They choose what to ask the prover, and prove nothing."""

import math
import random
from collections.abc import Callable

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
    # Vectors and matrices are given one entry.
    "det": float,
    "trace": float,
    "inv": lambda a: 1 / a,
}
UNDEFINED = (ArithmeticError, ValueError)


class NoValueError(Exception):
    """Floating point cannot tell."""


class Point:
    """Gives each name a value when it is first asked for one. `style` says from which range."""

    def __init__(self, seed: int, integers: frozenset[Node], random_names: frozenset[Node]) -> None:
        self.seed, self.integers, self.random_names = seed, integers, random_names
        self.values: dict[object, float] = {}
        self.tolerance = 1e-9
        self._outcome = 0
        self._steps = 0

    def _draw(self, key: object, *, is_integer: bool) -> float:
        if key not in self.values:
            source = random.Random(f"{self.seed} {key}")
            low, high = ((0.05, 0.95), (0.2, 3.0), (-3.0, 3.0), (1.0, 6.0), (0.0, 0.2), (-1.0, 2.0))[self.seed % 6]
            self.values[key] = source.randint(1 + (high > 3), 6) if is_integer else source.uniform(low, high)
        return self.values[key]

    def evaluate(self, node: Node) -> float:
        """Raises one of UNDEFINED, or NoValueError."""
        self._steps = 0
        return self._value(node, {})

    def holds(self, node: Node) -> bool:
        self._steps, self.tolerance = 0, 1e-9
        return bool(self._value(node, {}))

    def _value(self, node: Node, bound: dict[Node, float]) -> float:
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
            case "sum" | "product" | "all" | "integrate" | "diff" | "E" | "P" | "Var" | "Cov" | "cases":
                return self._operator(node, bound)
            case "call" | "limit" | "sup" | "inf" | "order" | "follows" | "property":
                raise NoValueError
        return self._combined(node, [self._value(arg, bound) for arg in node.args])

    def _named(self, node: Node, bound: dict[Node, float]) -> float:
        name = node.args[0] if node.args else node
        indices = tuple(self._value(index, bound) for index in node.args[1:])
        if node.op == "entry":
            raise NoValueError
        outcome = (self._outcome,) if name in self.random_names else ()
        key = (name.text, node.text, *indices, *outcome) if indices or outcome else name.text
        return self._draw(key, is_integer=name in self.integers)

    def _combined(self, node: Node, values: list[float]) -> float:
        match node.op:
            case "add":
                total = math.fsum(values)
                return 0.0 if abs(total) < self.tolerance * 1e-3 * max(map(abs, values)) else total
            case "mul" | "dot" | "transpose" | "identity":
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
        if abs(left - right) <= self.tolerance * max(abs(left), abs(right), 1e-3 * (self.tolerance > 1e-9) + 1e-6):
            return sign in ("==", "<=", ">=")
        return sign == "!=" or (sign[0] == "<" and left < right) or (sign[0] == ">" and left > right)

    def _operator(self, node: Node, bound: dict[Node, float]) -> float:
        if node.op == "cases":
            for value, guard in zip(node.args[::2], node.args[1::2], strict=True):
                if self._value(guard, bound):
                    return self._value(value, bound)
            raise ValueError
        if node.op in ("E", "P", "Var", "Cov"):
            return self._moment(node, bound)
        body, variable, *ends = node.args
        limits = [self._value(end, bound) for end in ends]

        def at(x: float) -> float:
            return self._value(body, {**bound, variable: x})

        if node.op in ("integrate", "diff"):
            self.tolerance = 1e-4
            return _integral(at, *limits) if node.op == "integrate" else _derivative(at, limits[0], int(node.text))
        if not math.isfinite(limits[1] - limits[0]) or limits[1] - limits[0] > 200:
            raise NoValueError
        terms = [at(k) for k in range(round(limits[0]), round(limits[1]) + 1)]
        return {"sum": math.fsum, "product": math.prod, "all": all}[node.op](terms)  # type: ignore[operator]

    def _moment(self, node: Node, bound: dict[Node, float]) -> float:
        outer = self._outcome
        rows = []
        for self._outcome in range(len(_OUTCOMES)):
            rows.append([self._value(arg, bound) for arg in node.args])
        self._outcome = outer
        first, last = (math.fsum(p * row[k] for p, row in zip(_OUTCOMES, rows, strict=True)) for k in (0, -1))
        if node.op in ("E", "P"):
            return first
        return math.fsum(p * (row[0] - first) * (row[-1] - last) for p, row in zip(_OUTCOMES, rows, strict=True))


def _derivative(function: Callable[[float], float], x: float, order: int) -> float:
    if order > 2:
        raise NoValueError
    step = 1e-4 * max(abs(x), 0.1)
    above, below = function(x + step), function(x - step)
    return (above - below) / (2 * step) if order == 1 else (above - 2 * function(x) + below) / step**2


def _integral(function: Callable[[float], float], low: float, high: float) -> float:
    """By the double-exponential rule. Half of its nodes must give nearly the same value."""
    step, terms = 1 / 12, []
    for k in range(-40, 41):
        u, slope = math.pi / 2 * math.sinh(k * step), math.pi / 2 * math.cosh(k * step)
        if math.isfinite(low) and math.isfinite(high):
            x, weight = low + (high - low) / (1 + math.exp(-2 * u)), (high - low) / 2 / math.cosh(u) ** 2
        elif math.isfinite(low) or math.isfinite(high):
            x, weight = (low + math.exp(u) if math.isfinite(low) else high - math.exp(u)), math.exp(u)
        else:
            x, weight = math.sinh(u), math.cosh(u)
        try:
            terms.append(function(x) * weight * slope * step)
        except UNDEFINED:
            if abs(k) < 20:
                raise
            terms.append(0.0)
    total, rough, size = sum(terms), 2 * sum(terms[::2]), sum(map(abs, terms))
    if not math.isfinite(size) or abs(total - rough) > 1e-3 * size or abs(terms[0]) + abs(terms[-1]) > 1e-6 * size:
        raise ValueError
    return total
