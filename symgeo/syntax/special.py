"""SymPy objects that claims need and SymPy lacks."""

from typing import Any

import mpmath
import sympy


class imag_dilog(sympy.Function):
    """Im Li2(u + iv) for real u < 1 and v, where no branch cut is near."""

    nargs = 2
    is_real = True

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        u, v = self.args
        modulus = sympy.log((1 - u) ** 2 + v**2) / 2
        angle = sympy.atan(v / (1 - u))
        top = u * angle + v * modulus if argindex == 1 else v * angle - u * modulus
        return top / (u**2 + v**2)

    def _eval_mpmath(self) -> tuple[Any, tuple[sympy.Expr, ...]]:
        return (lambda u, v: mpmath.im(mpmath.polylog(2, mpmath.mpc(u, v)))), self.args


class ForAll(sympy.logic.boolalg.Boolean):
    """`ForAll(a[i] > 0, (i, 1, n))`: a condition that holds for every integer of a range."""

    def __new__(cls, condition: Any, ends: Any) -> "ForAll":
        return sympy.Basic.__new__(cls, sympy.sympify(condition, strict=True), sympy.Tuple(*ends))

    @property
    def free_symbols(self) -> set[Any]:
        condition, (index, *ends) = self.args
        return (condition.free_symbols - {index}) | sympy.Tuple(*ends).free_symbols
