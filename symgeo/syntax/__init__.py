"""Formula text, LaTeX and SymPy, each read into terms and written from them."""

from typing import Any

from symgeo.syntax.formula import (
    abbreviations,
    arithmetic,
    calculus,
    logic,
    matrices,
    measures,
    probability,
    sequences,
    unknowns,
)
from symgeo.syntax.text import text as as_text
from symgeo.terms import Term

# Importing a subject registers how its notations are read and written.
SUBJECTS = (abbreviations, arithmetic, calculus, logic, matrices, measures, probability, sequences, unknowns)


def _as_sympy(term: Term) -> Any:
    from symgeo.syntax.sympy_bridge import to_sympy  # SymPy takes long to import

    return to_sympy(term, evaluate=True)


Term.as_text, Term.as_sympy = as_text, _as_sympy
