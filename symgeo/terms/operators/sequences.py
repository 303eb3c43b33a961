"""Operators over a range of whole numbers. The arguments are (body, index, first, last)."""

from symgeo.terms.table import MATRIX, NUMBER, PROPOSITION, declare

_RANGE = (NUMBER, NUMBER, NUMBER)

declare("summation", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("summation", "sum", "Sum"))
declare("matrix_sum", (MATRIX, *_RANGE), MATRIX, binds=True, spellings=("summation", "sum", "Sum"))
# An empty product is 1.
declare("product", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("product", "prod", "Product"))
# Undefined over an empty range.
declare("range_max", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("max", "Max"))
declare("range_min", (NUMBER, *_RANGE), NUMBER, binds=True, spellings=("min", "Min"))
declare("forall", (PROPOSITION, *_RANGE), PROPOSITION, binds=True, spellings=("all",))
