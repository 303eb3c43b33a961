"""Making matrix terms, and reading off their sizes."""

from collections.abc import Iterator
from functools import lru_cache

from symgeo.errors import InputError
from symgeo.terms import HALF, ONE, ZERO, Sort, Term, add, call, num, order, subterms, transform, unfold, variables
from symgeo.terms import is_random as is_random

RANDOM = Term("random")
SPECTRAL = frozenset({"eigmin", "eigmax", "spectral_norm"})
SCALARS = SPECTRAL | {"trace", "determinant", "entry", "vector_norm", "value_at"}
_PROPERTIES = "equal symmetric orthogonal invertible full_rank positive_definite positive_semidefinite"
PROPERTIES = frozenset(f"is_{name}" for name in _PROPERTIES.split())
_SYMBOLS = ("matrix", "sequence_of_matrices", "field")
SEQUENCES = ("matrix_diagonal", "matrix_column")
_MATRICES = """add mul scale transpose inverse power identity zero block_diagonal explicit blocks diagonal column
    outcomes expectation selector item sum gradient"""
OPS = SCALARS | PROPERTIES | {"matrix", "gradient_at", *(f"matrix_{name}" for name in _MATRICES.split())}


def is_matrix(term: Term) -> bool:
    return term.sort is Sort.MATRIX


@lru_cache(maxsize=50_000)
def has_matrices(term: Term) -> bool:
    return term.op in OPS or term.op in _SYMBOLS or any(map(has_matrices, term.args))


def grid(term: Term) -> list[tuple[Term, ...]]:
    """The rows of entries or blocks."""
    return [term.args[start : start + term.data] for start in range(0, len(term.args), term.data)]


def explicit(rows: list[list[Term]]) -> Term:
    return Term("matrix_explicit", tuple(entry for row in rows for entry in row), len(rows[0]))


def boxed(scalar: Term) -> Term:
    return explicit([[scalar]])


def has_random_part(term: Term) -> bool:
    """Unlike `is_random`, this is true of an expectation."""
    return any(map(is_random, subterms(term, bound=True)))


def product(*factors: Term) -> Term:
    return factors[0] if len(factors) == 1 else Term("matrix_mul", factors)


def transposed(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "matrix_transpose" else Term("matrix_transpose", (matrix,))


def identity(size: Term) -> Term:
    return Term("matrix_identity", (size,))


def difference(first: Term, second: Term) -> Term:
    return Term("matrix_add", (first, call("matrix_scale", -1, second)))


def inner(first: Term, second: Term) -> Term:
    """What `dot` unfolds to."""
    return call("trace", product(Term("matrix_transpose", (first,)), second))


def norm(matrix: Term) -> Term:
    return inner(matrix, matrix) ** HALF


def squared_part(term: Term) -> Term | None:
    """The X of `inner(X, X)`."""
    factors = term.args[0].args if term.op == "trace" and term.args[0].op == "matrix_mul" else ()
    is_square = len(factors) == 2 and factors[0].op == "matrix_transpose" and factors[0].args[0] is factors[1]
    return factors[1] if is_square else None


def normed_part(term: Term) -> Term | None:
    """The X of `norm(X)`."""
    return squared_part(term.args[0]) if term.op == "pow" and term.args[1] is HALF else None


@lru_cache(maxsize=20_000)
def without_roots(term: Term) -> Term:
    """The same, with each even power of a norm written as a power of an inner product."""

    def step(node: Term) -> Term:
        is_even_power = node.op == "pow" and node.args[1].op == "num" and node.args[1].data % 2 == 0
        return node.args[0].args[0] ** (node.args[1] / 2) if is_even_power and normed_part(node.args[0]) else node

    return transform(term, step)


def sizes(term: Term) -> tuple[Term, Term]:
    """The numbers of rows and columns of an unfolded matrix, if its parts fit together."""
    args = term.args
    match term.op:
        case "matrix" | "matrix_zero" | "sequence_of_matrices" | "field" | "bound":
            return args[0], args[1]
        case "matrix_gradient" | "gradient_at" | "argmin" | "argmax":
            return sizes(args[1])
        case "matrix_identity":
            return args[0], args[0]
        case "matrix_selector":
            return args[0], args[2]
        case "matrix_mul":
            return sizes(args[0])[0], sizes(args[-1])[1]
        case "matrix_scale":
            return sizes(args[1])
        case "matrix_transpose":
            return sizes(args[0])[::-1]
        case "matrix_explicit":
            return num(len(args) // term.data), num(term.data)
        case "matrix_blocks":
            rows = grid(term)
            return add(*(sizes(row[0])[0] for row in rows)), add(*(sizes(block)[1] for block in rows[0]))
        case "matrix_block_diagonal":
            return add(*(sizes(block)[0] for block in args)), add(*(sizes(block)[1] for block in args))
        case "matrix_diagonal" | "matrix_column":
            length = args[2] - args[1] + 1
            return length, length if term.op == "matrix_diagonal" else ONE
    return sizes(args[0])


def relation(op: str, left: Term, right: Term) -> Term:
    """Matrices are ordered by the definiteness of their difference, and random scalars are 1 by 1 matrices."""
    if is_matrix(left) != is_matrix(right):
        raise InputError(
            f"a matrix is compared with a number in {left} {op} {right}; take the Trace of a 1 by 1 matrix"
        )
    if not is_matrix(left):
        if not any(has_matrices(side) and is_random(unfold(side)) for side in (left, right)):
            return Term(op, (left, right))
        if op != "==":
            raise InputError(f"{left} {op} {right} compares random numbers; put them inside an expectation")
        left, right = boxed(left), boxed(right)
    if op == "==":
        return Term("is_equal", (left, right))
    if op == "!=":
        raise InputError('two matrices cannot be claimed unequal; claim them equal with expect="refuted"')
    return Term("matrix_order", (left, right), op)


def implicit_conditions(formulas: list[Term]) -> list[Term]:
    """Sizes are made of whole numbers, and a symbol has at least one row and one column.

    The formulas are a statement and then its conditions.
    """
    free = frozenset().union(*(formula.free for formula in formulas))
    nodes = [node for formula in formulas for node in subterms(formula, bound=True)]
    conditions: list[Term] = []
    for node in nodes:
        if node.op in (*_SYMBOLS, "matrix_identity", "matrix_zero", *SEQUENCES):
            if any(has_matrices(size) or not size.free <= free for size in sizes(node)):
                raise InputError(f"the size of {node} may hold only variables of the whole claim")
            conditions += _size_conditions(node)
    # That a size is not negative goes without saying if it is at least 1, or if the author has said so.
    said = {summands(condition.args[0]) for condition in conditions if condition.args[1:] == (ONE,)}
    said |= {summands(gap) for formula in formulas[1:] for gap in _not_negative(formula)}
    return [c for c in conditions if not (c.args[1:] == (ZERO,) and summands(c.args[0]) in said)]


def summands(size: Term) -> tuple[Term, ...]:
    return tuple(sorted(size.args, key=order)) if size.op == "add" else (size,)


def _not_negative(condition: Term) -> list[Term]:
    """What an inequality between whole numbers shows to be at least 0."""
    if condition.op not in ("<", "<=", ">", ">="):
        return []
    low, high = condition.args if condition.op[0] == "<" else condition.args[::-1]
    return [high - low, high - low - 1][: 1 if "=" in condition.op else 2]


def _size_conditions(matrix: Term) -> Iterator[Term]:
    for size in filter(lambda size: size.free, sizes(matrix)):
        yield from (Term("integer", (symbol,)) for symbol in variables(size))
        yield call(">=", size, int(matrix.op in _SYMBOLS))
