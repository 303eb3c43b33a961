"""The table of operators: what each takes and gives, and how it is written. The rows are in `operators/`."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Flag, auto
from typing import Any


class Sort(Flag):
    NUMBER = auto()
    PROPOSITION = auto()
    MATRIX = auto()
    FUNCTION = auto()
    MEASURE = auto()
    LAW = auto()
    MARK = auto()  # a part of a notation that has no value by itself

    def __str__(self) -> str:
        words = {"PROPOSITION": "condition", "MATRIX": "vector or matrix", "LAW": "distribution"}
        return " or ".join(f"a {words.get(str(sort.name), str(sort.name).lower())}" for sort in self)


NUMBER, PROPOSITION, MATRIX, FUNCTION, MEASURE, LAW, MARK = Sort
VALUE = NUMBER | MATRIX
ANY = ~Sort(0)


def no_data(data: Any) -> bool:
    return data is None


def a_name(data: Any) -> bool:
    return type(data) is str and bool(data)


def a_count(data: Any) -> bool:
    return type(data) is int and data >= 1


def one_of(*choices: Any) -> Callable[[Any], bool]:
    return lambda data: any(type(data) is type(choice) and data == choice for choice in choices)


@dataclass(frozen=True)
class Operator:
    name: str
    takes: tuple[Sort, ...]
    gives: Sort | Callable[[Any, Any], Sort]  # the second from the arguments and the data
    _: KW_ONLY
    more: Sort | None = None  # the sort of any number of further arguments
    data: Callable[[Any], bool] = no_data
    # Why well-sorted arguments and data still have no meaning together, or None.
    objection: Callable[[Any, Any], str | None] | None = None
    # A symbol is something that a claim quantifies over. Its name is its data.
    symbol: bool = False
    # A binder's arguments are (body, bound symbol, *arguments outside the binding).
    binds: bool = False
    # A lazy operator can be defined where an argument is not. Like a binder's body, its arguments are out of reach of
    # the rules that work on the parts of a term.
    lazy: bool = False
    # Whether its first argument is a function, which a `lambda` may replace.
    applies: bool = False
    # The arguments through which randomness reaches its value.
    random_through: slice | None = None
    # Notation that stands for other terms: from its unfolded arguments, and its data if it has any, to those terms.
    unfolds: Callable[..., Any] | None = None
    # The names by which formula text calls it. The first is the one that is printed.
    spellings: tuple[str, ...] = ()
    # A name to set before the bracketed arguments, or a pattern: see `symgeo.syntax.latex`.
    latex: str = ""
    # The SymPy class or constant with the same arguments and the same meaning.
    sympy: str = ""


OPERATORS: dict[str, Operator] = {}


def declare(name: str, takes: tuple[Sort, ...], gives: Sort | Callable[[Any, Any], Sort], **options: Any) -> None:
    if name in OPERATORS:
        raise TypeError(f"the operator {name} is declared twice")
    OPERATORS[name] = Operator(name, takes, gives, **options)
