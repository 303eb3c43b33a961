"""The SymPy classes whose objects are the uses of a definition. SymPy can do nothing with them."""

from functools import cached_property
from typing import Any

import sympy

from symgeo.syntax.matrix_symbols import InertMatrix
from symgeo.syntax.sympy_bridge import from_sympy, to_sympy
from symgeo.terms import Abbreviation, unfold
from symgeo.terms.matrices import sizes


class _InertFunction(sympy.Function):
    is_commutative = True
    is_number = False

    def _eval_evalf(self, prec: int) -> None:
        """SymPy would otherwise evaluate mpmath's function of the same name."""


def named_function(definition: Abbreviation) -> type:
    return type(definition.name, (_InertFunction,), {"definition": definition})


def named_matrix(definition: Abbreviation, own_symbols: tuple[Any, ...]) -> type:
    def shape(self: Any) -> tuple[Any, ...]:
        # SymPy compares shapes by their symbols' assumptions too, so the author's own symbols are put back.
        symbols = sorted([*self.atoms(sympy.Symbol), *own_symbols], key=lambda symbol: len(symbol.assumptions0))
        own = {from_sympy(symbol): symbol for symbol in symbols}
        return tuple(to_sympy(size, evaluate=True, symbols=own) for size in sizes(unfold(from_sympy(self))))

    return type(definition.name, (InertMatrix,), {"definition": definition, "shape": cached_property(shape)})
