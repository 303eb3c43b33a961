"""Converts between SymPy's matrix expressions and terms, node for node."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symgeo.errors import InputError
from symgeo.syntax.matrix_symbols import (
    Column,
    Diagonal,
    MatrixExpectation,
    Outcomes,
    PositiveSemidefinite,
    RandomMatrix,
    ScalarExpectation,
)
from symgeo.terms import Term, unfold
from symgeo.terms.matrices import RANDOM, boxed, grid, is_matrix, product, relation
from symgeo.terms.matrix_arithmetic import LARGEST_POWER

_CLASSES = {
    "matrix_transpose": sympy.Transpose,
    "matrix_identity": sympy.Identity,
    "matrix_zero": sympy.ZeroMatrix,
    "matrix_block_diagonal": sympy.BlockDiagMatrix,
    "matrix_outcomes": Outcomes,
    "matrix_expectation": MatrixExpectation,
    "trace": sympy.Trace,
    "determinant": sympy.Determinant,
    "entry": MatrixElement,
    "is_positive_semidefinite": PositiveSemidefinite,
}
_OPS = {kind: op for op, kind in _CLASSES.items()} | {sympy.Adjoint: "matrix_transpose"}
_PREDICATES = {f"is_{name}": name for name in ("symmetric", "orthogonal", "invertible", "positive_definite")}
_PREDICATES["is_full_rank"] = "fullrank"
_SEQUENCES = {"matrix_diagonal": Diagonal, "matrix_column": Column}


def shape_of(value: Any) -> Any:
    """The shape of a SymPy matrix, and None for anything else."""
    return value.shape if getattr(value, "is_Matrix", False) else None


def from_sympy(expression: Any, convert: Callable[[Any], Term]) -> Term | None:
    kind = type(expression)
    _refuse_misfit(expression)
    if isinstance(expression, sympy.core.relational.Relational):
        return relation(expression.rel_op, *map(convert, expression.args))
    if isinstance(expression, sympy.AppliedPredicate):
        ops = [op for op, name in _PREDICATES.items() if name == expression.function.name]
        return _property(ops[0], expression.arguments[0], convert) if ops else None
    if kind is PositiveSemidefinite:
        return _property(_OPS[kind], expression.args[0], convert)
    if kind is ScalarExpectation:
        value, *given = map(convert, expression.args)
        return Term("trace", (Term("matrix_expectation", (boxed(value), *given)),))
    if kind in _OPS:
        return Term(_OPS[kind], tuple(map(convert, expression.args)))
    if getattr(expression, "is_Matrix", False) and not hasattr(kind, "definition"):
        return _matrix(expression, convert)
    if isinstance(expression, sympy.Expr) and not hasattr(kind, "definition") and any(map(shape_of, expression.args)):
        raise InputError(f"{expression} uses a matrix as a number; take the Trace of a 1 by 1 matrix")
    return None


def _refuse_misfit(expression: Any) -> None:
    """SymPy compares only literal sizes, so it lets an n by p matrix multiply itself."""
    if isinstance(expression, sympy.MatMul):
        pairs = [(left[1], right[0]) for left, right in pairwise(filter(None, map(shape_of, expression.args)))]
    elif isinstance(expression, sympy.MatAdd | sympy.core.relational.Relational):
        shapes = filter(None, map(shape_of, expression.args))
        pairs = [pair for first, second in pairwise(shapes) for pair in zip(first, second, strict=True)]
    elif isinstance(expression, sympy.MatPow | sympy.Trace | sympy.Determinant):
        pairs = [expression.args[0].shape]
    else:
        return
    for first, second in pairs:
        if str(sympy.expand(first)) != str(sympy.expand(second)):
            raise InputError(f"the sizes {first} and {second} must be the same in {expression}")


def _property(op: str, matrix: Any, convert: Callable[[Any], Term]) -> Term:
    if not getattr(matrix, "is_Matrix", False) or (op != "is_full_rank" and matrix.rows != matrix.cols):
        raise InputError(
            f"{matrix} must be a {'square ' * (op != 'is_full_rank')}matrix to be {op[3:].replace('_', ' ')}"
        )
    return Term(op, (convert(matrix),))


def _matrix(expression: Any, convert: Callable[[Any], Term]) -> Term:
    if isinstance(expression, sympy.MatrixSymbol):
        shape = tuple(unfold(convert(size)) for size in expression.shape)
        return Term("matrix", shape + (RANDOM,) * isinstance(expression, RandomMatrix), expression.name)
    if isinstance(expression, sympy.MatrixBase) and len(expression):
        entries = tuple(map(convert, expression))
        if not any(map(is_matrix, entries)):
            return Term("matrix_explicit", entries, expression.cols)
    if isinstance(expression, sympy.BlockMatrix):
        return Term("matrix_blocks", tuple(map(convert, expression.blocks)), expression.blocks.cols)
    if isinstance(expression, sympy.MatAdd):
        parts = sorted(expression.args, key=lambda part: part.could_extract_minus_sign())
        return Term("matrix_add", tuple(map(convert, parts)))
    if isinstance(expression, sympy.MatMul):
        scalars = [convert(factor) for factor in expression.args if not factor.is_Matrix]
        matrix = product(*(convert(factor) for factor in expression.args if factor.is_Matrix))
        if not scalars:
            return matrix
        return Term("matrix_scale", (scalars[0] if len(scalars) == 1 else Term("mul", tuple(scalars)), matrix))
    if isinstance(expression, sympy.MatPow):
        if not (expression.exp.is_Integer and abs(expression.exp) <= LARGEST_POWER):
            raise InputError(f"the power in {expression} must be a whole number of size at most {LARGEST_POWER}")
        base = convert(expression.base)
        if expression.exp == -1:
            return Term("matrix_inverse", (base,))
        return Term("matrix_power", (base, convert(expression.exp)))
    for op, kind in _SEQUENCES.items():
        if isinstance(expression, kind):
            entry, index, first, last = map(convert, [expression.args[0], *expression.args[1]])
            if not is_matrix(entry):
                return Term(op, (Term("lambda", (entry, index)), first, last))
    raise InputError(f"a claim cannot hold the {type(expression).__name__} object {expression}")


def to_sympy(term: Term, convert: Callable[[Term], Any]) -> Any:
    op = term.op
    if op == "matrix":
        return (RandomMatrix if RANDOM in term.args else sympy.MatrixSymbol)(term.data, *map(convert, term.args[:2]))
    if op in ("matrix_explicit", "matrix_blocks"):
        rows = [list(map(convert, row)) for row in grid(term)]
        return sympy.ImmutableMatrix(rows) if op == "matrix_explicit" else sympy.BlockMatrix(rows)
    if op in _SEQUENCES:
        entry, index = term.args[0].args
        return _SEQUENCES[op](convert(entry), tuple(map(convert, (index, *term.args[1:]))))
    args = list(map(convert, term.args))
    if op == "is_equal":
        return sympy.Eq(*args, evaluate=False)
    if op == "matrix_order":
        return sympy.Rel(*args, term.data, evaluate=False)
    if op in _PREDICATES:
        return getattr(sympy.Q, _PREDICATES[op])(*args)
    others = {"matrix_add": sympy.MatAdd, "matrix_inverse": sympy.Inverse, "matrix_power": sympy.MatPow}
    others |= dict.fromkeys(["matrix_mul", "matrix_scale"], sympy.MatMul)
    if op not in _CLASSES | others:
        raise InputError(f"SymPy has no form for {term}")
    return (_CLASSES | others)[op](*args)
