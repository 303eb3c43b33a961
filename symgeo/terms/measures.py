"""Making measures, and what a range over an unknown sequence implies."""

from fractions import Fraction

from symgeo.terms import Term, subterms


def explicit(masses: dict[Fraction, Fraction]) -> Term:
    return Term("measure_atoms", (), tuple(masses.items()))


def implicit_conditions(formulas: list[Term]) -> list[Term]:
    """A variable that is the end of a range over an unknown sequence is a whole number."""
    return [
        Term("integer", (end,))
        for formula in formulas
        for node in subterms(formula, bound=True)
        if node.op in ("summation", "forall") and any(symbol.op == "function" for symbol in node.free)
        for end in node.args[2:]
        if end.op == "var" and end in formula.free
    ]
