"""Turning the formulas of `symgeo.theory` into plain functions of Arb balls, mpmath numbers, fractions or arrays.

`sympy.lambdify` would write 1/2 as a float division, which no ball survives.
"""

from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from typing import Any

import sympy

Arithmetic = Mapping[str, Callable[..., Any]]
"""How to compute: a function for each SymPy function by name, and `sqrt`, `pi()` and `rational(p, q)`."""


def compile_formula(formula: Callable[..., Any], arithmetic: Arithmetic) -> Callable[..., Any]:
    """Apply `formula` to symbols, one for each required argument, and return the same function on numbers.

    The formula may return one expression or a tuple. A subexpression that repeats is computed once.
    """
    names = [name for name, value in signature(formula).parameters.items() if value.default is Parameter.empty]
    arguments = [f"_argument{index}" for index in range(len(names))]
    symbols = [sympy.Symbol(name) for name in names]
    program = _Program(dict(zip(symbols, arguments, strict=True)))
    result = formula(*symbols)
    returned = ", ".join(map(program.name, result)) + "," if isinstance(result, tuple) else program.name(result)
    namespace: dict[str, Any] = dict(arithmetic)
    exec("\n    ".join([f"def compiled({', '.join(arguments)}):", *program.lines, f"return {returned}"]), namespace)
    return namespace["compiled"]


class _Program:
    """Straight-line Python, with one assignment for each distinct subexpression."""

    def __init__(self, arguments: dict[sympy.Expr, str]) -> None:
        self.lines: list[str] = []
        self._names = arguments

    def name(self, expression: sympy.Expr) -> str:
        if expression.is_Integer:
            return f"({expression})"
        if expression not in self._names:
            code = self._code(expression)
            self._names[expression] = f"_value{len(self.lines)}"
            self.lines.append(f"{self._names[expression]} = {code}")
        return self._names[expression]

    def _code(self, expression: sympy.Expr) -> str:
        if expression.is_Rational:
            return f"rational({expression.p}, {expression.q})"
        if expression is sympy.pi:
            return "pi()"
        if expression.is_Add:
            return " + ".join(map(self.name, expression.args))
        if expression.is_Function:
            return f"{type(expression).__name__}({', '.join(map(self.name, expression.args))})"
        if expression.is_Mul or (expression.is_Pow and expression.exp.is_negative):
            return self._quotient(sympy.Mul.make_args(expression))
        if expression.is_Pow and expression.exp is sympy.S.Half:
            return f"sqrt({self.name(expression.base)})"
        if expression.is_Pow and expression.exp.is_Rational and expression.exp.q <= 2:
            # Arb's power of a ball around zero is nan, and its product is not.
            base = expression.base if expression.exp.q == 1 else sympy.sqrt(expression.base)
            return " * ".join([self.name(base)] * expression.exp.p)
        raise NotImplementedError(f"cannot compile {expression}")

    def _quotient(self, factors: tuple[sympy.Expr, ...]) -> str:
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_negative:
                below.append(self.name(factor.base**-factor.exp))
            else:
                above.append(self.name(factor))
        return " / ".join([" * ".join(above) or "1", *below])
