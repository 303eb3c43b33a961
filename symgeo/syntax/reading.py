"""Turns what an author passes, formula text or SymPy objects, into terms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symgeo.errors import InputError
from symgeo.syntax.parser import MOST_DEPTH, normal_name, parse_conditions, parse_expression, parse_statement
from symgeo.terms import INFINITY, MINUS_INFINITY, RELATIONS, Term, conjuncts, is_infinite, num, subterms

if TYPE_CHECKING:
    from symgeo.claims.definitions import Definition


def several(value: Any) -> list[Any]:
    """One item, or a list or tuple of them, as a list."""
    return list(value) if isinstance(value, list | tuple) else [value]


def read_mapping(option: str, value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping | None):
        raise InputError(f"{option} must be a dictionary, not the {type(value).__name__} {value!r}")
    return value or {}


def check_prose(**texts: Any) -> None:
    """Only a report reads prose, and would fail long after the mistake."""
    for option, text in texts.items():
        if not isinstance(text, str):
            raise InputError(f"{option} must be text, not the {type(text).__name__} {text!r}")


def name_of(symbol: Any) -> str:
    return symbol.data if isinstance(symbol, Term) else normal_name(str(symbol))


def read_expression(value: Any, definitions: Iterable[Definition] = ()) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise InputError(f"Python reduced a comparison to {value}; write it as sympy.Eq(a, b), or as formula text")
    if isinstance(value, int | Fraction):
        return num(value)
    if isinstance(value, str | float):
        if value != value or value in (float("inf"), float("-inf")):
            raise InputError(f"{value} is not a number that a claim can hold")
        return parse_expression(str(value), definitions)
    import sympy

    from symgeo.syntax.sympy_bridge import from_sympy

    if not isinstance(value, sympy.Basic | sympy.MatrixBase) and not hasattr(value, "_sympy_"):
        raise InputError(f"expected formula text or a SymPy object, not the {type(value).__name__} {value!r}")
    term = from_sympy(sympy.sympify(value, strict=True))
    if term.depth > MOST_DEPTH:
        raise InputError(f"a formula is nested more than {MOST_DEPTH} deep")
    return term


def _propositions(value: Any) -> tuple[Term, ...]:
    parts = conjuncts(read_expression(value))
    for part in parts:
        if part.op not in RELATIONS | {"forall", "integer"} and not isinstance(value, Term) and not _is_property(part):
            raise InputError(f"{part} is not a relation")
    return parts


def _is_property(term: Term) -> bool:
    return term.op.startswith("is_")


def read_statements(value: Any, definitions: Iterable[Definition]) -> list[Term]:
    statements = [
        part
        for item in several(value)
        for part in ([parse_statement(item, definitions)] if isinstance(item, str) else _propositions(item))
    ]
    for statement in statements:
        _refuse_infinity(statement)
    return statements


def read_conditions(value: Any, definitions: Iterable[Definition]) -> list[Term]:
    conditions = [
        part
        for item in several(value)
        for part in (parse_conditions(item, definitions) if isinstance(item, str) else _propositions(item))
        if not _says_finite(part)
    ]
    for condition in conditions:
        _refuse_infinity(condition)
    return conditions


def _says_finite(condition: Term) -> bool:
    """Whether this is `x < oo` or the like, which holds for every real x."""
    if condition.op not in ("<", "<=", ">", ">="):
        return False
    low, high = condition.args if condition.op[0] == "<" else condition.args[::-1]
    return (low.op == "var" and high is INFINITY) or (low is MINUS_INFINITY and high.op == "var")


def _refuse_infinity(proposition: Term) -> None:
    for node in subterms(proposition, bound=True):
        numbers = node.args[:1] if node.op in ("integrate", "summation", "limit", "forall") else node.args
        if node is not MINUS_INFINITY and any(map(is_infinite, numbers)):
            raise InputError(f"oo is not a number, and can only be an end of a range: {node}")


def implied_conditions(*values: Any) -> list[Term]:
    """The conditions that SymPy symbols carry as assumptions, such as `positive=True`."""
    objects = [item for value in values for item in several(value) if hasattr(item, "free_symbols")]
    if not objects:
        return []
    from symgeo.syntax.sympy_bridge import assumed_conditions

    return [condition for item in objects for condition in assumed_conditions(item)]
