"""Terms, the one table of their operators, and what can be done with any term."""

from symgeo.terms.binding import fresh, substitute, up_to_renaming
from symgeo.terms.operators import calculus, goals, logic, probability, sequences, unknowns
from symgeo.terms.operators import matrices as matrix_rows
from symgeo.terms.operators import measures as measure_rows
from symgeo.terms.operators.functions import E
from symgeo.terms.operators.logic import TRUE
from symgeo.terms.table import OPERATORS, Sort
from symgeo.terms.term import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    ZERO,
    IllFormed,
    Operand,
    Term,
    add,
    build,
    call,
    conjunction,
    conjuncts,
    is_infinite,
    lift,
    mul,
    num,
    order,
    var,
    variables,
)
from symgeo.terms.unfolding import Abbreviation, abbreviations_in, unfold
from symgeo.terms.walking import inner_args, is_random, outer_args, parts_with, subterms, transform

# Importing a subject enters its rows in the table.
SUBJECTS = (calculus, goals, logic, matrix_rows, measure_rows, probability, sequences, unknowns)
SYMBOLS = frozenset(name for name, operator in OPERATORS.items() if operator.symbol)
BINDERS = frozenset(name for name, operator in OPERATORS.items() if operator.binds)

__all__ = [
    "BINDERS",
    "HALF",
    "INFINITY",
    "MINUS_INFINITY",
    "ONE",
    "OPERATORS",
    "PI",
    "RELATIONS",
    "SYMBOLS",
    "TRUE",
    "ZERO",
    "Abbreviation",
    "E",
    "IllFormed",
    "Operand",
    "Sort",
    "Term",
    "abbreviations_in",
    "add",
    "build",
    "call",
    "conjunction",
    "conjuncts",
    "fresh",
    "inner_args",
    "is_infinite",
    "is_random",
    "lift",
    "mul",
    "num",
    "order",
    "outer_args",
    "parts_with",
    "substitute",
    "subterms",
    "transform",
    "unfold",
    "up_to_renaming",
    "var",
    "variables",
]
