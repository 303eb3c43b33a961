"""Turns what an author passes, formula text or SymPy objects, into terms."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from symgeo.errors import InputError
from symgeo.syntax.formula.probability import refuse_matrix_events
from symgeo.syntax.formula.reader import Scope
from symgeo.syntax.formula.trees import MOST_DEPTH
from symgeo.syntax.names import normal_name
from symgeo.syntax.parser import Names, parse_conditions, parse_expression, parse_statement, scope_of
from symgeo.terms import INFINITY, MINUS_INFINITY, Sort, Term, conjuncts, is_infinite, num, subterms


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
    if isinstance(symbol, Term):
        return symbol.data
    return normal_name(symbol) if isinstance(symbol, str) else str(symbol)


def read_scope(definitions: Iterable[Any], where: Any, formulas: Any) -> Scope:
    """What the names stand for in a claim with these conditions and other formulas, of text and objects alike."""
    conditions, others = several(where), several(formulas)
    objects = [read_expression(item) for item in (*conditions, *others) if not isinstance(item, str)]
    condition_texts, other_texts = ([item for item in items if isinstance(item, str)] for items in (conditions, others))
    return scope_of(
        definitions, condition_texts, other_texts, known=[symbol for term in objects for symbol in term.free]
    )


def read_expression(value: Any, names: Names = ()) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise InputError(f"Python reduced a comparison to {value}; write it as sympy.Eq(a, b), or as formula text")
    if isinstance(value, int | Fraction):
        return num(value)
    if isinstance(value, str | float):
        if value != value or value in (float("inf"), float("-inf")):
            raise InputError(f"{value} is not a number that a claim can hold")
        return parse_expression(str(value), names)
    import sympy

    if not isinstance(value, sympy.Basic | sympy.MatrixBase) and not hasattr(value, "_sympy_"):
        raise InputError(f"expected formula text or a SymPy object, not the {type(value).__name__} {value!r}")
    expression = sympy.sympify(value, strict=True)
    return _converted(expression, id(expression))


@lru_cache(maxsize=256)
def _converted(expression: Any, identity: int) -> Term:
    """Each object is read for its names and again for its meaning. SymPy's equality is too loose to be the key."""
    from symgeo.syntax.sympy_assumptions import refuse_namesakes
    from symgeo.syntax.sympy_bridge import from_sympy

    term = from_sympy(expression)
    refuse_namesakes(expression)
    if term.depth > MOST_DEPTH:
        raise InputError(f"a formula is nested more than {MOST_DEPTH} deep")
    return term


def _propositions(value: Any) -> tuple[Term, ...]:
    term = read_expression(value)
    if term.sort is not Sort.PROPOSITION:
        raise InputError(f"{term} is not a relation")
    return conjuncts(term)


def read_statements(value: Any, names: Names) -> list[Term]:
    statements = [
        part
        for item in several(value)
        for part in ([parse_statement(item, names)] if isinstance(item, str) else _propositions(item))
    ]
    for statement in statements:
        _refuse_infinity(statement)
        refuse_matrix_events(statement)
    return statements


def read_conditions(value: Any, names: Names) -> list[Term]:
    conditions = [
        part
        for item in several(value)
        for part in (parse_conditions(item, names) if isinstance(item, str) else _propositions(item))
        if not _says_finite(part)
    ]
    for condition in conditions:
        _refuse_infinity(condition)
        refuse_matrix_events(condition)
    return conditions


def _says_finite(condition: Term) -> bool:
    """Whether this is `x < oo` or the like, which holds for every real x."""
    if condition.op not in ("<", "<=", ">", ">="):
        return False
    low, high = condition.args if condition.op[0] == "<" else condition.args[::-1]
    return (low.op == "var" and high is INFINITY) or (low is MINUS_INFINITY and high.op == "var")


def _refuse_infinity(proposition: Term) -> None:
    for node in subterms(proposition, bound=True):
        has_ends = node.operator.binds and node.op not in ("diff", "range_max", "range_min")
        if node is not MINUS_INFINITY and any(map(is_infinite, node.args[:1] if has_ends else node.args)):
            raise InputError(f"oo is not a number, and can only be an end of a range: {node}")


def implied_conditions(*values: Any) -> list[Term]:
    """The conditions that SymPy symbols carry as assumptions, such as `positive=True`."""
    objects = [item for value in values for item in several(value) if hasattr(item, "free_symbols")]
    if not objects:
        return []
    from symgeo.syntax.sympy_assumptions import assumed_conditions
    from symgeo.syntax.sympy_bridge import from_sympy

    return [condition for item in objects for condition in assumed_conditions(item, from_sympy)]
