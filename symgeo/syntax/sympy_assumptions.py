"""What SymPy's symbols assume. SymPy may have used it to rewrite a formula, so it is kept or refused, never dropped."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy

from symgeo.errors import InputError
from symgeo.terms import Term, num

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def assumes_more(value: Any, *kinds: str) -> bool:
    """Whether SymPy takes the value for anything but an arbitrary real number of these kinds."""
    given = sympy.core.assumptions(value)
    understood = sympy.Symbol("x", real=True, **dict.fromkeys(kinds, True)).assumptions0
    return not given.items() <= understood.items() or ("complex" in given and "real" not in given)


def _kinds(symbol: Any) -> tuple[bool, str | None]:
    """Whether the symbol is an integer, and its sign."""
    sign = next((kind for kind in _SIGNS if getattr(symbol, f"is_{kind}")), None)
    if assumes_more(symbol, *(["integer"] if symbol.is_integer else []), *([sign] if sign else [])):
        raise InputError(f"the symbol {symbol} carries an assumption other than a sign or being an integer")
    return bool(symbol.is_integer), sign


def _sizes(expression: Any) -> set[Any]:
    """SymPy does not count the size of a matrix symbol among its free symbols."""
    return {size for matrix in expression.atoms(sympy.MatrixSymbol) for size in matrix.shape}


def free_symbols(expression: Any) -> list[Any]:
    sizes = _sizes(expression)
    return sorted(expression.free_symbols.union(*(size.free_symbols for size in sizes)), key=sympy.default_sort_key)


def assumed_conditions(expression: Any, convert: Callable[[Any], Term]) -> Iterator[Term]:
    sizes = _sizes(expression) - expression.free_symbols
    for symbol in free_symbols(expression):
        if isinstance(symbol, sympy.Idx):
            yield Term("integer", (convert(symbol),))
            for relation, end in ((">=", symbol.lower), ("<=", symbol.upper)):
                if end is not None and not end.is_infinite:
                    yield from (*assumed_conditions(end, convert), Term(relation, (convert(symbol), convert(end))))
        elif isinstance(symbol, sympy.Symbol):
            is_whole, sign = _kinds(symbol)
            # That a size is a positive integer goes without saying.
            if is_whole and symbol not in sizes:
                yield Term("integer", (convert(symbol),))
            if sign and (symbol not in sizes or symbol.is_nonpositive):
                yield Term(_SIGNS[sign], (convert(symbol), num(0)))


def refuse_assumption_against_range(binder: Any, symbol: Any, *ends: Any, whole: bool) -> None:
    """A bound symbol cannot have a sign that an end of its range lacks, or be an integer in an integral."""
    if not isinstance(symbol, sympy.Symbol):
        return
    is_whole, sign = _kinds(symbol)
    too_low = sign in ("positive", "nonnegative") and any(end.is_extended_negative for end in ends)
    too_high = sign in ("negative", "nonpositive") and any(end.is_extended_positive for end in ends)
    at_zero = whole and symbol.is_nonzero and any(end.is_zero for end in ends)
    if too_low or too_high or at_zero or (is_whole and not whole):
        raise InputError(f"the assumptions of the symbol {symbol} do not hold all over its range in {binder}")


def refuse_namesakes(expression: Any) -> None:
    """Symbols that SymPy tells apart only by their assumptions would become one variable."""
    seen: dict[str, Any] = {}
    for symbol in _written_symbols(expression):
        if seen.setdefault(symbol.name, symbol) != symbol:
            raise InputError(f"two different SymPy symbols are both called {symbol.name}; use one of them, or rename")


def _written_symbols(expression: Any) -> set[Any]:
    """The free symbols, but for the hidden arguments of definitions, which stand for whatever has their name."""
    written, pending = set(), [expression]
    while pending:
        node = pending.pop()
        if type(node) is sympy.Symbol:
            written.add(node)
        definition = getattr(type(node), "definition", None)
        pending += node.args[: len(definition.parameters)] if definition else getattr(node, "args", ())
    return written & expression.free_symbols
