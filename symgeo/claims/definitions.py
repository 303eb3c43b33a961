"""Named abbreviations. A claim prints the name, and the kernel checks the body."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from symgeo.errors import InputError
from symgeo.syntax.parser import ARITY, CONSTANTS, normal_name
from symgeo.syntax.reading import name_of, read_expression, several
from symgeo.terms import Abbreviation, Term, subterms, unfold
from symgeo.terms.matrices import shape_of

_MOST_NODES = 100_000


@dataclass(frozen=True)
class Definition(Abbreviation):
    """Made by `define`. Call it to use it in a SymPy expression."""

    shape: Any = field(default=None, compare=False, repr=False)  # of a matrix, in the author's SymPy symbols

    @cached_property
    def function(self) -> Any:
        import sympy

        if self.shape is not None:
            from symgeo.syntax.matrix_bridge import named_matrix

            return named_matrix(self)
        return type(self.name, (sympy.Function,), {"definition": self, "is_commutative": True})

    def __call__(self, *args: Any) -> Any:
        from symgeo.syntax.sympy_bridge import to_sympy

        if len(args) != len(self.parameters):
            raise InputError(f"{self.name} takes {len(self.parameters)} argument(s), not {len(args)}")
        # A matrix parameter's size follows that of its argument.
        sizes = {
            size: given
            for parameter, arg in zip(self.parameters, args, strict=True)
            for size, given in zip(parameter.args, shape_of(arg) or (), strict=False)
        }
        return self.function(*args, *(sizes.get(symbol, to_sympy(symbol)) for symbol in self.implicit))

    def _sympy_(self) -> Any:
        return self()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})" if self.parameters else self.name


def define(head: str, body: Any = None, *, using: Any = (), latex: str = "", about: str = "") -> Definition:
    """Name a formula: `define("f(t) = 1/t + log(t)")`, or `define("f(t)", expression)` with a SymPy expression.

    `using` lists the definitions that a body given as text refers to. `latex` is how the name is typeset.
    """
    if body is None:
        head, equals, body = head.partition("=")
        if not equals:
            raise InputError(f"a definition has the form 'f(t) = formula', unlike {head!r}")
        # The padding keeps the columns of error messages true to the whole text.
        body = " " * (len(head) + 1 + body.startswith("=")) + body.removeprefix("=")
    name, bracket, listed = normal_name(head).partition("(")
    name, names = name.strip(), [name_of(part) for part in listed.removesuffix(")").split(",")] if bracket else []
    if not all(part.isidentifier() and part not in CONSTANTS for part in [name, *names]) or (
        bracket and listed[-1] != ")"
    ):
        raise InputError(f"{head.strip()!r} is not a name, or a name with parameters such as f(x, y)")
    if name in ARITY:
        raise InputError(f"{name!r} is a built-in function and cannot be defined")
    formula = read_expression(body, read_definitions(using))
    symbols = {symbol.data: symbol for symbol in formula.free}
    if len(set(names)) < len(names) or not set(names) <= set(symbols):
        raise InputError(f"each parameter of {name} must be listed once and occur in its formula")
    if unfold(formula).size > _MOST_NODES:
        raise InputError(f"{name} has more than {_MOST_NODES:,} nodes when written out")
    return Definition(name, tuple(symbols[part] for part in names), formula, latex, about, shape_of(body))


def read_definitions(values: Any) -> list[Definition]:
    """Definitions, or their texts, each of which may use the ones before it."""
    definitions: list[Definition] = []
    for value in several(values):
        definition = value if isinstance(value, Definition) else define(value, using=definitions)
        if any(definition.name == earlier.name and definition != earlier for earlier in definitions):
            raise InputError(f"{definition.name} is defined twice")
        definitions.append(definition)
    return definitions


def definitions_in(terms: Iterable[Term]) -> list[Definition]:
    """The definitions that the terms use, each after those that it uses."""
    found: dict[Definition, None] = {}
    for term in terms:
        for node in subterms(term, bound=True):
            if node.op == "named" and node.data not in found:
                found |= dict.fromkeys([*definitions_in([node.data.body]), node.data])
    return list(found)
