"""Unfolded terms as JSON: a list of rows `[operator, [earlier rows], data]`, so that a shared part stands once."""

from fractions import Fraction
from typing import Any

from symgeo.errors import InputError
from symgeo.terms.term import Term
from symgeo.terms.walking import subterms

MOST_DEPTH = 400
_NOT_STORED = ("named", "decimal", "bound")


class TermWriter:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._indices: dict[Term, int] = {}

    def index(self, term: Term) -> int:
        """The term's row, which is added after those of its parts if it is new."""
        if term not in self._indices:
            for node in subterms(term, bound=True):
                if node not in self._indices:
                    self._add(node)
        return self._indices[term]

    def _add(self, node: Term) -> None:
        if node.op in _NOT_STORED:
            raise InputError(f"only unfolded terms are stored, unlike {node}")
        self._indices[node] = len(self.rows)
        self.rows.append([node.op, [self._indices[arg] for arg in node.args], _written(node.data)])


def _written(data: Any) -> Any:
    if isinstance(data, Fraction):
        # Python limits the length of decimal digits, and not of hexadecimal ones.
        return {"hex": f"{data.numerator:x}/{data.denominator:x}"}
    return [_written(part) for part in data] if isinstance(data, tuple) else data


def _read(data: Any) -> Any:
    if type(data) is dict:
        numerator, denominator = data["hex"].split("/")
        return Fraction(int(numerator, 16), int(denominator, 16))
    if type(data) is list:
        return tuple(map(_read, data))
    if data is None or type(data) in (int, str):
        return data
    raise TypeError("a term holds no such data")


def read_terms(rows: Any) -> list[Term]:
    """The term of each row. The rows may be anything at all: what is not well-formed raises InputError."""
    terms: list[Term] = []
    try:
        for op, indices, written in rows:
            data = _read(written)
            if op in _NOT_STORED or not all(type(index) is int and 0 <= index < len(terms) for index in indices):
                raise ValueError(f"row {len(terms)} is not a term")
            if op == "num" and (indices or type(data) is not Fraction):
                raise ValueError(f"row {len(terms)} is not a number")
            terms.append(Term(op, tuple(terms[index] for index in indices), data))
            if terms[-1].depth > MOST_DEPTH:
                raise ValueError(f"a term is nested more than {MOST_DEPTH} deep")
    except (ValueError, TypeError, KeyError, AttributeError, ZeroDivisionError, RecursionError) as error:
        raise InputError(f"not a list of terms: {error}") from None
    return terms
