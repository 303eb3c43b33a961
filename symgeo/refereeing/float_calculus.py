"""Derivatives, integrals and means under the named laws, in floating point, for `evaluation`."""

import math
from collections.abc import Callable

Function = Callable[[float], float]


def derivative(function: Function, x: float, order: int) -> float:
    if order > 2:
        raise ValueError("too rough to tell")
    step = 1e-4 * max(abs(x), 0.1)
    above, below = function(x + step), function(x - step)
    return (above - below) / (2 * step) if order == 1 else (above - 2 * function(x) + below) / step**2


def integral(function: Function, low: float, high: float) -> float:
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
        except (ArithmeticError, ValueError):
            if abs(k) < 20:
                raise
            terms.append(0.0)
    total, rough, size = sum(terms), 2 * sum(terms[::2]), sum(map(abs, terms))
    if not math.isfinite(size) or abs(total - rough) > 1e-3 * size or abs(terms[0]) + abs(terms[-1]) > 1e-6 * size:
        raise ValueError
    return total


def mean(function: Function, law: str, parameters: list[float]) -> float:
    """The parameters are those of formula text."""
    a, b = parameters[0], parameters[-1]
    match law:
        case "Normal":
            return integral(lambda z: function(a + b * z) * math.exp(-z * z / 2), -math.inf, math.inf) / math.sqrt(
                math.tau
            )
        case "Uniform":
            return integral(function, a, b) / (b - a)
        case "Exponential":
            return mean(function, "Gamma", [1, 1 / a])
        case "Gamma":
            return integral(lambda x: function(b * x) * math.pow(x, a - 1) * math.exp(-x), 0, math.inf) / math.gamma(a)
        case "Beta":
            scale = math.gamma(a + b) / math.gamma(a) / math.gamma(b)
            return scale * integral(lambda x: function(x) * math.pow(x, a - 1) * math.pow(1 - x, b - 1), 0, 1)
        case "Poisson":
            return math.fsum(function(k) * math.exp(k * math.log(a) - a - math.lgamma(k + 1)) for k in range(80))
    trials = round(a) if law == "Binomial" else 1
    return math.fsum(function(k) * math.comb(trials, k) * b**k * (1 - b) ** (trials - k) for k in range(trials + 1))
