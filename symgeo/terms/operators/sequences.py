"""Operators over a range of whole numbers. The arguments are (body, index, first, last)."""

from math import floor

from symgeo.terms.table import FUNCTION, MATRIX, NUMBER, PROPOSITION, VALUE, declare
from symgeo.terms.term import Term

_RANGE = (NUMBER, NUMBER, NUMBER)

declare("summation", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("summation", "sum", "Sum"))
declare("matrix_sum", (MATRIX, *_RANGE), MATRIX, binds=True, spellings=("summation", "sum", "Sum"))
# An empty product is 1.
declare("product", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("product", "prod", "Product"))
# Undefined over an empty range.
declare("range_max", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("max", "Max"))
declare("range_min", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("min", "Min"))
declare("forall", (PROPOSITION, *_RANGE), PROPOSITION, binds=True, spellings=("all",))


def _is_whole(data: object) -> bool:
    return type(data) is int


def _unlike(args: tuple[Term, ...], first: int) -> str | None:
    if len({arg.sort for arg in args}) > 1:
        return "the entries of a list are of different kinds"
    if any(arg.sort is FUNCTION and arg.op != "listed" for arg in args):
        return "an entry of a list is a number, a matrix or a list"
    return None


# An explicit sequence, whose first entry has the index that is its data. Elsewhere it repeats the nearest entry at or
# below the argument, or the first. An array with two indices is a list of lists.
declare("listed", (VALUE | FUNCTION,), FUNCTION, more=VALUE | FUNCTION, data=_is_whole, objection=_unlike)


def looked_up(sequence: Term, indices: tuple[Term, ...]) -> Term | None:
    """The entry of a list, if the indices are numbers and as many as it takes."""
    for index in indices:
        if sequence.op != "listed" or index.op != "num":
            return None
        place = floor(index.data) - sequence.data
        sequence = sequence.args[min(max(place, 0), len(sequence.args) - 1)]
    return None if sequence.sort is FUNCTION else sequence
