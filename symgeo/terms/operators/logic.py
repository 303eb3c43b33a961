"""Connectives and quantifiers of claims, and values that depend on a condition.

They are lazy: `implies(x > 0, log(x) < x)` is true at 0, and a branch need be defined only where it is taken.
"""

from symgeo.terms.table import NUMBER, PROPOSITION, VALUE, declare
from symgeo.terms.term import Term


def _unpaired(args: tuple[Term, ...], data: None) -> str | None:
    if [arg.sort for arg in args] == [NUMBER, PROPOSITION] * (len(args) // 2):
        return None
    return "each branch of a Piecewise is a number and a condition"


# An author's `or`. The operator `or` is the kernel's choice between goals.
declare("either", (PROPOSITION, PROPOSITION), PROPOSITION, more=PROPOSITION, lazy=True)
declare("not", (PROPOSITION,), PROPOSITION, lazy=True)
declare("implies", (PROPOSITION, PROPOSITION), PROPOSITION, lazy=True, spellings=("implies",), sympy="Implies")
# For every real number, or every matrix of the bound symbol's shape.
declare("for_every", (PROPOSITION, VALUE), PROPOSITION, binds=True)
# The empty conjunction.
TRUE = Term("and")

# (value, condition, value, condition, ...): the first value whose condition holds, and undefined if none does.
declare("piecewise", (NUMBER, PROPOSITION), NUMBER, more=NUMBER | PROPOSITION, lazy=True, objection=_unpaired)
declare("indicator", (PROPOSITION,), NUMBER, lazy=True, spellings=("indicator",), latex=r"\mathbf{1}#square0")
# True wherever its argument is defined, so as a fact it says that the argument is.
declare("is_finite", (VALUE,), PROPOSITION, spellings=("finite", "Finite"), random_through=slice(0))
