"""The SymPy objects in which claims about measures are written."""

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from symgeo.errors import InputError


def _formula(value: Any) -> Any:
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"expected a SymPy object, not the {type(value).__name__} {value!r}") from None


class Measure(sympy.Basic):
    """`Measure("mu")` is any sigma-finite measure. `Measure({0: 1, 1: Rational(1, 2)})` has these points and masses."""

    def __new__(cls, description: Any) -> "Measure":
        if isinstance(description, Mapping):
            atoms = [sympy.Tuple(_formula(point), _formula(mass)) for point, mass in description.items()]
            if not atoms or not all(point.is_Rational and mass.is_Rational and mass > 0 for point, mass in atoms):
                raise InputError("an explicit measure maps one or more rational points to positive rational masses")
            description = sympy.Tuple(*atoms)
        elif isinstance(description, str) and description.isidentifier():
            description = Str(description)
        elif not isinstance(description, Str | sympy.Tuple):
            raise InputError(f"a measure takes a name, or a dictionary from points to masses, not {description!r}")
        return sympy.Basic.__new__(cls, description)

    def integral(self, integrand: Any, point: Any) -> Any:
        """The integral over the symbol `point`. It is defined only where it converges absolutely."""
        if not isinstance(_formula(integrand), sympy.Expr):
            raise InputError(f"an integrand is an expression, unlike {integrand}")
        return IntegralOver(_formula(integrand), _bound(point), self)

    def everywhere(self, condition: Any, point: Any) -> Any:
        """The condition that a relation holds at every `point` of this measure's space."""
        if not isinstance(_formula(condition), Boolean) or _formula(condition).is_Symbol:
            raise InputError(f"{condition} is not a relation")
        return Everywhere(_formula(condition), _bound(point), self)

    def _sympystr(self, printer: Any) -> str:
        (description,) = self.args
        return description.name if isinstance(description, Str) else f"Measure({dict(description.args)})"


def _bound(point: Any) -> Any:
    if (
        not isinstance(point, sympy.Symbol)
        or point.assumptions0.keys() - sympy.Symbol("x", real=True).assumptions0.keys()
    ):
        raise InputError(f"a point of a measure's space is a SymPy symbol with no assumptions, unlike {point!r}")
    return point


class _Binding(sympy.Basic):
    @property
    def free_symbols(self) -> set[Any]:
        return self.args[0].free_symbols - {self.args[1]}

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[1]]

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, point, measure = self.args
        if point in old.free_symbols:
            return self
        if point in new.free_symbols:
            # Unlike a Dummy's, this name is the same in every process, as stored certificates need.
            taken = {str(symbol) for symbol in body.free_symbols | new.free_symbols}
            renamed = next(symbol for symbol in sympy.numbered_symbols(point.name, start=1) if symbol.name not in taken)
            body, point = body.subs(point, renamed), renamed
        return self.func(body.subs(old, new), point, measure.subs(old, new))


class IntegralOver(_Binding, sympy.Expr):
    is_commutative = True

    def _sympystr(self, printer: Any) -> str:
        return "{2}.integral({0}, {1})".format(*map(printer.doprint, self.args))


class Everywhere(_Binding, Boolean):
    def _sympystr(self, printer: Any) -> str:
        return "{2}.everywhere({0}, {1})".format(*map(printer.doprint, self.args))


class Finite(Boolean):
    """The condition that an expression is defined: in particular, each integral in it converges absolutely."""

    def __new__(cls, expression: Any) -> "Finite":
        if not isinstance(_formula(expression), sympy.Expr):
            raise InputError(f"Finite takes an expression, unlike {expression}")
        return sympy.Basic.__new__(cls, _formula(expression))
