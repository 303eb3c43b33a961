"""Formula text, LaTeX and SymPy, each read into terms and written from them."""

from typing import Any

from symgeo.syntax.text import text
from symgeo.terms import Term


def _as_sympy(term: Term) -> Any:
    from symgeo.syntax.sympy_bridge import to_sympy  # SymPy takes long to import

    return to_sympy(term, evaluate=True)


Term.as_text, Term.as_sympy = text, _as_sympy
