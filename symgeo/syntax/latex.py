"""Terms as LaTeX. Nothing is simplified or reordered: what is printed is what is checked.

An operator is printed by the `latex` of its row, unless a module of `formula/` writes it otherwise. That is a name to
set before the bracketed arguments, or a pattern in which argument 0 is `#0`. `#sum0` and `#atom0` bracket it where it
binds less tightly, `#call0` and `#square0` always do, and `#script0` sets it as a subscript or an exponent.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from symgeo.syntax.latex_layout import bracketed, is_tall
from symgeo.syntax.latex_names import name_latex
from symgeo.syntax.text import ATOM, LOOSEST, POWER, PRODUCT, RELATION, SUM, Writer, Written
from symgeo.terms import Sort, Term

RELATION_SIGNS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
LONGEST_NUMBER = 30
_WRITERS: dict[str, Writer] = {}


def writes_latex(*ops: str) -> Callable[[Writer], Writer]:
    def register(writer: Writer) -> Writer:
        _WRITERS.update(dict.fromkeys(ops, writer))
        return writer

    return register


def latex(term: Term, level: int = LOOSEST) -> str:
    """The term, in brackets if it binds less tightly than `level`, one of those in `symgeo.syntax.text`."""
    written, binding = latex_form(term)
    return bracketed(written) if binding < level else written


@lru_cache(maxsize=4096)
def latex_form(term: Term) -> Written:
    return _WRITERS.get(term.op, latex_call)(term)


def latex_list(terms: Iterable[Term]) -> str:
    return ", ".join(map(latex, terms))


def script(term: Term) -> str:
    """A raised or lowered term, in which a simple fraction takes a slash."""
    if term.op == "neg" and term.args[0].op == "div" and not (written := script(term.args[0])).startswith("-"):
        return f"-{written}"
    if term.op == "num" and max(abs(term.data.numerator), term.data.denominator) < 10 ** (LONGEST_NUMBER // 2):
        return str(term.data)
    if term.op == "div":
        slashed = f"{latex(term.args[0], PRODUCT)}/{latex(term.args[1], POWER)}"
        if not is_tall(slashed):
            return slashed
    return latex(term)


def unsigned(term: Term) -> str:
    """The term as it follows a minus sign, or the sign of a sum or a limit."""
    written = latex(term, PRODUCT)
    return bracketed(written) if written.startswith("-") else written


def as_name(written: str) -> Written:
    """A name with a raised part needs brackets before it can take an exponent."""
    return written, POWER if re.search(r"[\^']", written) else ATOM


_PLACES: dict[str, Callable[[Term], str]] = {
    "": latex,
    "sum": lambda term: latex(term, SUM),
    "atom": lambda term: latex(term, ATOM),
    "script": script,
    "call": lambda term: bracketed(latex(term)),
    "square": lambda term: bracketed(latex(term), "[", "]"),
}


def latex_call(term: Term) -> Written:
    operator = term.operator
    if operator.symbol:
        return as_name(name_latex(term.data))
    word = next(iter(operator.spellings), term.op).replace("_", "-")
    pattern = operator.latex or rf"\operatorname{{{word}}}"
    if "#" not in pattern:
        return pattern + (bracketed(latex_list(term.args)) if term.args else ""), ATOM
    written = re.sub(r"#([a-z]*)(\d)", lambda place: _PLACES[place[1]](term.args[int(place[2])]), pattern)
    return written, RELATION if term.sort is Sort.PROPOSITION else ATOM
