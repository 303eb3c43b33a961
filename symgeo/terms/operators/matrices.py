"""Vectors and matrices. A vector is a matrix with one column.

A scalar stands inside a `matrix_expectation` as a 1 by 1 matrix. A property of random matrices holds almost surely.
Positive (semi)definite includes symmetric. A matrix other than a symbol may have no rows or columns.
"""

from typing import Any

from symgeo.terms.table import FUNCTION, MARK, MATRIX, NUMBER, PROPOSITION, a_count, a_name, declare, one_of
from symgeo.terms.term import HALF, Term, call


def _ragged(args: tuple[Term, ...], width: int) -> str | None:
    return "the rows of a matrix differ in length" if len(args) % width else None


def _power_not_whole(args: tuple[Term, ...], data: None) -> str | None:
    is_whole = args[1].op == "num" and args[1].data.denominator == 1
    return None if is_whole else f"the power of a matrix is a whole number, unlike {args[1]}"


def _not_a_lambda(args: tuple[Term, ...], data: None) -> str | None:
    return None if args[0].op == "lambda" and args[0].args[0].sort is NUMBER else "the entries are not numbers"


def _inner_product(first: Term, second: Term) -> Term:
    return call("trace", call("matrix_mul", call("matrix_transpose", first), second))


def _loewner_order(left: Term, right: Term, sign: str) -> Term:
    larger, smaller = (left, right) if sign[0] == ">" else (right, left)
    gap = larger if smaller.op == "matrix_zero" else call("matrix_add", larger, call("matrix_scale", -1, smaller))
    return call("is_positive_semidefinite" if "=" in sign else "is_positive_definite", gap)


def _property(name: str, *spellings: str, **options: Any) -> None:
    declare(f"is_{name}", (MATRIX,), PROPOSITION, spellings=spellings, random_through=slice(0), **options)


# (rows, columns), and for a random matrix this mark.
declare("random", (), MARK)
declare("matrix", (NUMBER, NUMBER), MATRIX, more=MARK, data=a_name, symbol=True)
# An unknown sequence of such matrices, and its member at some indices.
declare("sequence_of_matrices", (NUMBER, NUMBER), FUNCTION, more=MARK, data=a_name, symbol=True)
declare("matrix_item", (FUNCTION, NUMBER), MATRIX, more=NUMBER, applies=True)

declare("matrix_add", (MATRIX,), MATRIX, more=MATRIX)
declare("matrix_mul", (MATRIX,), MATRIX, more=MATRIX)
declare("matrix_scale", (NUMBER, MATRIX), MATRIX)
declare("matrix_transpose", (MATRIX,), MATRIX, spellings=("transpose",))
declare("matrix_inverse", (MATRIX,), MATRIX, spellings=("inv", "inverse"))
declare("matrix_power", (MATRIX, NUMBER), MATRIX, objection=_power_not_whole)
declare("matrix_identity", (NUMBER,), MATRIX, spellings=("eye", "Identity"), latex="I_{#0}")
declare("matrix_zero", (NUMBER, NUMBER), MATRIX, spellings=("zeros", "ZeroMatrix"))
declare("matrix_block_diagonal", (MATRIX,), MATRIX, more=MATRIX, spellings=("BlockDiagMatrix",))
# Entries or blocks, row by row. The data is the number in a row.
declare("matrix_explicit", (NUMBER,), MATRIX, more=NUMBER, data=a_count, objection=_ragged)
declare("matrix_blocks", (MATRIX,), MATRIX, more=MATRIX, data=a_count, objection=_ragged)
# (lambda, first index, last index)
declare("matrix_diagonal", (FUNCTION, NUMBER, NUMBER), MATRIX, objection=_not_a_lambda)
declare("matrix_column", (FUNCTION, NUMBER, NUMBER), MATRIX, objection=_not_a_lambda)
# The k-th of n arguments on the k-th of n equal parts of the unit interval.
declare("matrix_outcomes", (MATRIX,), MATRIX, more=MATRIX, spellings=("Outcomes",), latex=r"\operatorname{outcomes}")
# (A, *given), defined where A is integrable.
declare("matrix_expectation", (MATRIX,), MATRIX, more=MATRIX, random_through=slice(1, None))
# (n, offset, k): the k columns of the n by n identity after the first `offset`. It is the kernel's own.
declare("matrix_selector", (NUMBER, NUMBER, NUMBER), MATRIX)
# (number, matrix symbol, point): the gradient in the shape of the symbol, with its entries independent.
declare("matrix_gradient", (NUMBER, MATRIX, MATRIX), MATRIX, binds=True)

declare("trace", (MATRIX,), NUMBER, spellings=("trace", "tr", "Trace"), latex=r"\operatorname{tr}")
declare("determinant", (MATRIX,), NUMBER, spellings=("det", "Determinant"), latex=r"\det")
# It counts from 0, as SymPy does. Formula text and print count from 1.
declare("entry", (MATRIX, NUMBER, NUMBER), NUMBER)
declare(
    "dot",
    (MATRIX, MATRIX),
    NUMBER,
    spellings=("dot",),
    latex=r"\left\langle #0, #1\right\rangle ",
    unfolds=_inner_product,
)
# Euclidean for a vector, and Frobenius for a matrix.
declare("norm", (MATRIX,), NUMBER, unfolds=lambda matrix: _inner_product(matrix, matrix) ** HALF)
declare("vector_norm", (MATRIX,), NUMBER, data=one_of("1", "oo"))
declare("spectral_norm", (MATRIX,), NUMBER)
# Defined for a symmetric matrix.
declare("eigmin", (MATRIX,), NUMBER, spellings=("eigmin",), latex=r"\lambda_{\min}")
declare("eigmax", (MATRIX,), NUMBER, spellings=("eigmax",), latex=r"\lambda_{\max}")

declare("is_equal", (MATRIX, MATRIX), PROPOSITION, random_through=slice(0))
declare(
    "matrix_order",
    (MATRIX, MATRIX),
    PROPOSITION,
    data=one_of("<", "<=", ">", ">="),
    random_through=slice(0),
    unfolds=_loewner_order,
)
for _name in ("symmetric", "orthogonal", "invertible"):
    _property(_name, _name, latex=rf"#sum0 \text{{ {_name}}}")
_property("full_rank", "full_rank", latex=r"#sum0 \text{ of full rank}")
_property("positive_definite", "pd", "positive_definite", latex=r"#sum0 \succ 0")
_property("positive_semidefinite", "psd", "positive_semidefinite", latex=r"#sum0 \succeq 0")
