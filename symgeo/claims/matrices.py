"""The syntax of matrices."""

from collections.abc import Callable
from typing import Any

from symgeo.claims.terms import Term

OPS: frozenset[str] = frozenset()


def from_sympy(expression: Any, convert: Callable[[Any], Term]) -> Term | None:
    return None


def to_sympy(term: Term, convert: Callable[[Term], Any]) -> Any | None:
    return None


def text(term: Term, show: Callable[[Term, int], str]) -> tuple[str, int] | None:
    return None


def latex(term: Term, show: Callable[[Term, int], str]) -> tuple[str, int] | None:
    return None


def implicit_conditions(formulas: list[Term]) -> list[Term]:
    """What the symbols in these formulas require of the domain, such as that a size is a whole number."""
    return []
