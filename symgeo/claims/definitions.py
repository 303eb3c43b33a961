"""Named abbreviations. A claim prints the name, and the kernel checks the body."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from symgeo.claims.limits import with_sequences
from symgeo.errors import InputError
from symgeo.syntax.formula.abbreviations import Template
from symgeo.syntax.formula.trees import Node, Unfit, parse
from symgeo.syntax.names import NAME, normal_name
from symgeo.syntax.reading import implied_conditions, name_of, read_expression, several
from symgeo.terms import Abbreviation, Sort, Term, abbreviations_in

_MOST_NODES = 100_000
_MOST_DEPTH = 200
_RESERVED = ("pi", "π", "E", "oo")


@dataclass(frozen=True)
class Definition(Abbreviation):
    """Made by `define`. Call it to use it in a SymPy expression."""

    # Of one given as text: its tree, and the definitions that the text refers to.
    tree: Node | None = field(default=None, compare=False, repr=False)
    using: tuple[Any, ...] = field(default=(), compare=False, repr=False)
    # Of one given in SymPy: the author's own symbols, with their assumptions.
    own_symbols: tuple[Any, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def function(self) -> Any:
        from symgeo.syntax.sympy_definitions import named_function, named_matrix

        return named_matrix(self, self.own_symbols) if self.body.sort is Sort.MATRIX else named_function(self)

    def __call__(self, *args: Any) -> Any:
        from symgeo.syntax.matrix_bridge import shape_of
        from symgeo.syntax.sympy_bridge import from_sympy, to_sympy

        if len(args) != len(self.parameters):
            raise InputError(f"{self.name} takes {len(self.parameters)} argument(s), not {len(args)}")
        known = {from_sympy(symbol): symbol for symbol in self.own_symbols}
        # A matrix parameter's size follows that of its argument.
        for parameter, arg in zip(self.parameters, args, strict=True):
            known |= zip(parameter.args, shape_of(arg) or (), strict=False)
        return self.function(*args, *(to_sympy(symbol, symbols=known) for symbol in self.implicit))

    def _sympy_(self) -> Any:
        return self()


def define(head: str, body: Any = None, *, using: Any = (), latex: str = "", about: str = "") -> Any:
    """Name a formula: `define("f(t) = 1/t + log(t)")`, or `define("f(t)", expression)` with a SymPy expression.

    `using` lists the definitions that a body given as text refers to. `latex` is how the name is typeset. Text that
    needs a claim's declarations, as `g(x) = norm(x)^2` does, can be used in formula text only.
    """
    return _defined(head, body, {known.name: known for known in read_definitions(using)}, latex, about)


def _defined(head: str, body: Any, earlier: dict[str, Any], latex: str = "", about: str = "") -> Definition | Template:
    if body is None:
        head, equals, body = head.partition("=")
        if not equals:
            raise InputError(f"a definition has the form 'f(t) = formula', unlike {head!r}")
        # The padding keeps the columns of error messages true to the whole text.
        body = " " * (len(head) + 1 + body.startswith("=")) + body.removeprefix("=")
    name, names = _name_and_parameters(head)
    if not isinstance(body, str):
        return _checked(name, names, read_expression(body), latex, about, **_from_sympy(body))
    tree, *others = parse(body)
    if others:
        others[0].fail("a definition has one formula")
    mentioned = dict.fromkeys(node.text for node in tree.walk() if node.kind in ("name", "call"))
    using = tuple(earlier[other] for other in mentioned if other in earlier)
    try:
        formula = read_expression(body, using)
    except Unfit:
        return Template(name, names, tree, using, latex, about)
    return _checked(name, names, formula, latex, about, tree=tree, using=using)


def _name_and_parameters(head: str) -> tuple[str, tuple[str, ...]]:
    name, bracket, listed = normal_name(head).partition("(")
    names = tuple(name_of(part) for part in listed.removesuffix(")").split(",")) if bracket else ()
    are_names = all(NAME.fullmatch(part) and part not in _RESERVED for part in (name.strip(), *names))
    if not are_names or (bracket and listed[-1] != ")"):
        raise InputError(f"{head.strip()!r} is not a name, or a name with parameters such as f(x, y)")
    return name.strip(), names


def _from_sympy(body: Any) -> dict[str, Any]:
    if not hasattr(body, "free_symbols"):
        return {}
    from symgeo.syntax.sympy_assumptions import free_symbols

    own = tuple(symbol for symbol in free_symbols(body) if getattr(symbol, "is_Symbol", False))
    return {"assumed": tuple(dict.fromkeys(implied_conditions(body))), "own_symbols": own}


def _checked(name: str, names: tuple[str, ...], formula: Term, latex: str, about: str, **more: Any) -> Definition:
    symbols = {normal_name(symbol.data): symbol for symbol in formula.free}
    if len(set(names)) < len(names) or not set(names) <= set(symbols):
        raise InputError(f"each parameter of {name} must be listed once and occur in its formula")
    parameters = tuple(symbols[part] for part in names)
    definition = Definition(name, parameters, with_sequences(formula), latex, about, **more)
    if definition.unfolded.size > _MOST_NODES or definition.unfolded.depth > _MOST_DEPTH:
        raise InputError(
            f"written out, {name} has more than {_MOST_NODES:,} nodes or is nested over {_MOST_DEPTH} deep"
        )
    definition.rests_on  # noqa: B018 - filled in now, so that a long chain of definitions needs no recursion
    return definition


def read_definitions(values: Any) -> list[Any]:
    """Definitions, or their texts, each of which may use the ones before it."""
    definitions: dict[str, Any] = {}
    for value in several(values):
        if not isinstance(value, Abbreviation | Template | str):
            raise InputError(f"a definition is text or made by `define`, unlike the {type(value).__name__} {value!r}")
        definition = _defined(value, None, definitions) if isinstance(value, str) else value
        if definitions.setdefault(definition.name, definition) != definition:
            raise InputError(f"{definition.name} is defined twice")
    return list(definitions.values())


def definitions_in(terms: Iterable[Term]) -> list[Abbreviation]:
    """The definitions that the terms use, each after those that it uses."""
    return abbreviations_in(*terms)
