"""Shapes of matrices, and the conditions under which a matrix is defined."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from symgeo.kernel.errors import require
from symgeo.kernel.goals import defined, integer, valid
from symgeo.kernel.linear import collected
from symgeo.terms import BINDERS, ONE, Term, build, call, subterms
from symgeo.terms.matrices import OPS, PROPERTIES, SEQUENCES, SPECTRAL, grid, inner, is_matrix, is_random, sizes

_SQUARE = {"matrix_inverse", "matrix_power", "trace", "determinant"} | PROPERTIES - {"is_equal", "is_full_rank"}
_SQUARE |= {"eigmin", "eigmax"}
_NEVER_RANDOM = SPECTRAL | {"vector_norm", "value_at", "gradient_at", "matrix_item", "matrix_sum", "matrix_gradient"}
_OF_NUMBERS = {"matrix", "matrix_identity", "matrix_zero", "matrix_explicit", "matrix_selector", *SEQUENCES}


def matrix_args(term: Term) -> tuple[Term, ...]:
    if term.op in ("entry", "matrix_power"):
        return term.args[:1]
    if term.op in ("matrix_scale", "value_at", "gradient_at"):
        return term.args[1:]
    if term.op == "matrix_gradient":
        return term.args[2:]
    return () if term.op in _OF_NUMBERS or term.op in ("matrix_item", "matrix_sum") else term.args


@lru_cache(maxsize=50_000)
def shape(term: Term) -> tuple[Term, Term]:
    """Rows and columns. Sizes that must agree have to do so as linear forms, whatever the facts are."""
    require(term.op in OPS and is_matrix(term), "not a matrix")
    check_fit(term)
    rows, cols = sizes(term)
    return collected(rows), collected(cols)


def check_fit(term: Term) -> None:
    """Reject an operation whose arguments do not fit together."""
    shapes = list(map(shape, matrix_args(term)))
    require(term.op not in _NEVER_RANDOM or not is_random(term), "a random quantity has no one value")
    if term.op in ("matrix_add", "matrix_outcomes", "is_equal"):
        require(len(set(shapes)) == 1, "the shapes differ")
    elif term.op == "matrix_mul":
        require(all(left[1] is right[0] for left, right in pairwise(shapes)), "the factors do not fit")
    elif term.op == "matrix_blocks":
        blocks = grid(term)
        fitting = [(shape(row[0])[0], shape(top)[1]) for row in blocks for top in blocks[0]]
        require(shapes == fitting, "the blocks do not fit")
    elif term.op in _SQUARE:
        require(shapes[0][0] is shapes[0][1], "the matrix is not square")
    elif term.op in ("value_at", "gradient_at"):
        require(domain_shape(term.args[0]) == shapes[0], "the function takes another shape")
    elif term.op == "matrix_gradient":
        require(shape(term.args[1]) == shapes[0], "the point has another shape")
    elif term.op == "matrix_sum":
        require(all(term.args[1] not in size.free for size in shape(term.args[0])), "the size depends on the index")
    elif term.op == "matrix_item" and term.args[0].op != "sequence_of_matrices":
        require(term.args[0].op == "listed" and len(term.args) == 2, "not a sequence")
        require(len(set(map(shape, term.args[0].args))) == 1, "the shapes differ")
    elif term.op == "vector_norm":
        require(shapes[0][1] is ONE, "not a vector")


def domain_shape(function: Term) -> tuple[Term, Term]:
    """The shape of the argument of an unknown or explicit function of a vector."""
    if function.op == "lambda":
        return shape(function.args[1])
    require(function.op == "field", "not a function of a vector")
    return collected(function.args[0]), collected(function.args[1])


def is_square(term: Term) -> bool:
    return shape(term)[0] is shape(term)[1]


def is_source(term: Term) -> bool:
    """Whether this is where randomness enters a formula."""
    return term.op in ("matrix", "matrix_outcomes", "matrix_expectation") and is_random(term)


def frozen(term: Term) -> Term:
    """The term with unknown constants for its random parts. What holds for all of them holds at every outcome."""
    if not is_random(term):
        return term
    require(term.op not in BINDERS, "a random quantity stands under a sum or the like")
    if is_source(term):
        return Term("matrix", shape(term), f"#{term.op} {term}")
    return build(term.op, tuple(map(frozen, term.args)), term.data)


def conditions(term: Term, known: set[Term], is_integrable: Callable[[Term], bool]) -> Iterator[Term]:
    """What makes a matrix, or a number or property of one, defined at almost every outcome, if `known` terms are."""
    if term in known:
        return
    require(term.op in OPS, "not about matrices")
    check_fit(term)
    op, args = term.op, term.args
    for matrix in matrix_args(term):
        yield from conditions(matrix, known, is_integrable)
    for scalar in args if op == "matrix_explicit" else args[:1] if op == "matrix_scale" else ():
        yield defined(frozen(scalar))
        for source in filter(is_source, subterms(scalar)):
            yield from conditions(source, known, is_integrable)
    yield from _own_conditions(term)
    if op == "matrix_expectation":
        require(is_integrable(term), "the conditions do not show that the expectation exists")


def _own_conditions(term: Term) -> Iterator[Term]:
    op, args = term.op, term.args
    require(op != "matrix_gradient", "a gradient needs a rule of its own")
    if op in ("matrix", "matrix_identity", "matrix_zero"):
        for size in sizes(term):
            yield from (defined(size), integer(size), call(">=", size, 0))
    elif op in SEQUENCES:
        require(not is_random(term), "a sequence is random")
        yield defined(Term("summation", (*args[0].args, *args[1:])))
    elif op == "entry":
        for index, size in zip(args[1:], shape(args[0]), strict=True):
            yield from (defined(index), integer(index), call(">=", index, 0), call("<", index, size))
    elif op == "matrix_inverse" or (op == "matrix_power" and args[1].data < 0):
        yield Term("is_invertible", args[:1])
    elif op == "matrix_selector":
        for count in args:
            yield from (defined(count), integer(count), call(">=", count, 0))
        yield call("<=", args[1] + args[2], args[0])
    elif op == "matrix_item":
        yield from map(defined, args[1:])
        yield from map(defined, args[0].args if args[0].op == "listed" else ())
    elif op == "matrix_sum":
        yield defined(Term("summation", (inner(args[0], args[0]), *args[1:])))
    elif op == "value_at":
        require(args[0].op == "field", "only an unknown function is defined everywhere")
    elif op == "gradient_at":
        yield valid(Term("is_differentiable", args[:1]))
    elif op in SPECTRAL or op == "vector_norm":
        yield from (call(">=", size, 1) for size in shape(args[0]))
        if op in ("eigmin", "eigmax"):
            yield Term("is_symmetric", args)
