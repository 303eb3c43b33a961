"""SymPy objects that claims about matrices need and SymPy lacks. They are syntax, and never evaluate themselves."""

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from symgeo.errors import InputError


def _exact(value: Any) -> Any:
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"expected a number or a SymPy object, not {value!r}") from None


class InertMatrix(sympy.MatrixExpr):
    """A matrix that SymPy's arithmetic leaves as it is."""

    def _entry(self, i: Any, j: Any, **options: Any) -> Any:
        return sympy.matrices.expressions.matexpr.MatrixElement(self, i, j)

    def doit(self, **hints: Any) -> Any:
        return self


class RandomMatrix(sympy.MatrixSymbol):
    """`RandomMatrix("x", p, 1)`: a random matrix or vector, of which only the stated conditions are known."""


class _Sequence(InertMatrix):
    def __new__(cls, entry: Any, ends: Any) -> Any:
        if not (isinstance(ends, tuple | sympy.Tuple) and len(ends) == 3 and isinstance(ends[0], sympy.Symbol)):
            raise InputError(f"{cls.__name__} takes an entry and a range such as (j, 1, n)")
        return sympy.Basic.__new__(cls, _exact(entry), sympy.Tuple(*map(_exact, ends)))

    @property
    def free_symbols(self) -> set[Any]:
        entry, (index, *ends) = self.args
        return (entry.free_symbols - {index}) | sympy.Tuple(*ends).free_symbols

    @property
    def shape(self) -> tuple[Any, Any]:
        _, first, last = self.args[1]
        return last - first + 1, last - first + 1 if isinstance(self, Diagonal) else sympy.S.One


class Diagonal(_Sequence):
    """`Diagonal(lam[j], (j, 1, p))`: the diagonal matrix of a sequence."""


class Column(_Sequence):
    """`Column(beta[j], (j, 1, p))`: the column vector of a sequence."""


class Outcomes(InertMatrix):
    """A random matrix with these equally likely values; a number is a 1 by 1 matrix.

    The values in one position belong to one outcome, so `Outcomes(1, 1, -1, -1)` and `Outcomes(1, -1, 1, -1)` are
    independent.
    """

    def __new__(cls, *values: Any) -> Any:
        matrices = [value if value.is_Matrix else sympy.ImmutableMatrix([value]) for value in map(_exact, values)]
        if len({matrix.shape for matrix in matrices}) != 1:
            raise InputError("Outcomes takes one or more values of the same shape")
        return sympy.Basic.__new__(cls, *matrices)

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[0].shape


class MatrixExpectation(InertMatrix):
    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[0].shape


class ScalarExpectation(sympy.Expr):
    is_commutative = True
    is_number = False


def expectation(value: Any, *, given: Any = ()) -> Any:
    """The expectation of a matrix or a scalar, conditional on the random matrices in `given`."""
    value, known = _exact(value), [_exact(item) for item in (given if isinstance(given, list | tuple) else [given])]
    if not isinstance(value, sympy.Expr) or not all(getattr(item, "is_Matrix", False) for item in known):
        raise InputError("expectation takes a matrix or a scalar, and random matrices as `given`")
    return (MatrixExpectation if value.is_Matrix else ScalarExpectation)(value, *known)


class PositiveSemidefinite(Boolean):
    """The condition that a matrix is symmetric with no negative eigenvalue."""

    def __new__(cls, matrix: Any) -> Any:
        return sympy.Basic.__new__(cls, _exact(matrix))
