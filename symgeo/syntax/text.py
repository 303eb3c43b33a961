"""Terms as formula text, which reads back as the same formula under the same declarations.

An operator is printed as a call of its first spelling, unless a module of `formula/` writes it otherwise.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from symgeo.syntax.names import NAME, normal_name
from symgeo.terms import OPERATORS, Term

# How tightly a written form binds.
LOOSEST, CONJUNCTION, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(8)
Written: TypeAlias = tuple[str, int]
Writer: TypeAlias = Callable[[Term], Written]

CONSTANTS = {
    name: Term(row.name) for row in OPERATORS.values() if not (row.takes or row.more) for name in row.spellings
}
_WRITERS: dict[str, Writer] = {}


def writes_text(*ops: str) -> Callable[[Writer], Writer]:
    def register(writer: Writer) -> Writer:
        _WRITERS.update(dict.fromkeys(ops, writer))
        return writer

    return register


def text(term: Term, level: int = LOOSEST) -> str:
    """The term, in brackets if it binds less tightly than `level`."""
    written, binding = text_form(term)
    return f"({written})" if binding < level else written


def text_form(term: Term) -> Written:
    return _WRITERS.get(term.op, text_call)(term)


def text_list(terms: Iterable[Term]) -> str:
    return ", ".join(map(text, terms))


def name_text(name: str) -> str:
    """A name that would be read as something else, such as a SymPy symbol called pi, stands in backquotes."""
    is_plain = NAME.fullmatch(name) and name not in CONSTANTS and name != "not" and normal_name(name) == name
    return name if is_plain else f"`{name}`"


def text_call(term: Term) -> Written:
    operator, args = term.operator, term.args
    if operator.symbol:
        return name_text(term.data), ATOM
    name = next(iter(operator.spellings), term.op)
    if operator.binds and len(args) == 4:
        return f"{name}({text(args[0])}, ({text_list(args[1:])}))", ATOM
    return f"{name}({text_list(args)})" if args else name, ATOM
