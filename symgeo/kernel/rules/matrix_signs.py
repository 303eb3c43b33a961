"""Rules for rank and for positive definite and semidefinite matrices."""

from collections.abc import Iterator

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, rule, valid
from symgeo.kernel.matrices.shapes import check_fit, shape
from symgeo.kernel.rules.matrices import exists_almost_surely
from symgeo.terms import Term, call, conjunction
from symgeo.terms.matrices import is_random, product, transposed

DEFINITE, SEMIDEFINITE = "is_positive_definite", "is_positive_semidefinite"


def _subject(goal: Goal) -> Term:
    require(goal.proposition.op in (DEFINITE, SEMIDEFINITE), "the goal is not about definiteness")
    check_fit(goal.proposition)
    return goal.proposition.args[0]


@rule("definiteness")
def by_parts(goal: Goal, strict_part: int = 0) -> Iterator[Goal]:
    """Definiteness passes from parts to the whole. In a sum, one summand carries any strictness."""
    matrix, kind = _subject(goal), goal.proposition.op
    op, args = matrix.op, matrix.args
    if op == "matrix_add":
        require(strict_part in range(len(args)), "no such summand")
        yield from (goal.then(call(kind if k == strict_part else SEMIDEFINITE, arg)) for k, arg in enumerate(args))
    elif op == "matrix_scale":
        yield from (goal.then(call(">" if kind == DEFINITE else ">=", args[0], 0)), goal.then(call(kind, args[1])))
    elif op in ("matrix_inverse", "matrix_power", "matrix_transpose", "matrix_expectation"):
        yield goal.then(call(kind, args[0]))
    elif op == "matrix_block_diagonal":
        yield from (goal.then(call(kind, block)) for block in args)
    elif op != "matrix_identity" and not (op == "matrix_zero" and kind == SEMIDEFINITE):
        raise Rejected("nothing follows from the parts")


@rule("definiteness")
def as_equal_matrix(goal: Goal, other: Term) -> Iterator[Goal]:
    """Show the property of an equal matrix."""
    require(goal.proposition.op in (DEFINITE, SEMIDEFINITE, "is_invertible", "is_full_rank"), "not such a property")
    yield goal.then(exists_almost_surely(other))
    yield goal.then(call("is_equal", goal.proposition.args[0], other))
    yield goal.then(call(goal.proposition.op, other))


@rule("definiteness")
def congruence(goal: Goal) -> Iterator[Goal]:
    """B' M B is semidefinite if M is, and definite if M is and the columns of B are independent."""
    matrix = _subject(goal)
    require(matrix.op == "matrix_mul" and len(matrix.args) == 3, "not a product of three factors")
    left, middle, right = matrix.args
    require(left is transposed(right), "the outer factors are not transposes")
    yield goal.then(call(goal.proposition.op, middle))
    if goal.proposition.op == DEFINITE:
        yield from (goal.then(call(">=", *shape(right))), goal.then(call("is_full_rank", right)))


@rule()
def from_definite(goal: Goal) -> Iterator[Goal]:
    require(goal.proposition.op in (SEMIDEFINITE, "is_invertible"), "not implied by definiteness")
    yield goal.then(Term(DEFINITE, goal.proposition.args))


@rule()
def full_rank(goal: Goal, way: str) -> Iterator[Goal]:
    """A matrix has full rank if its transpose has, or if it or one of its two Gram matrices is invertible."""
    (matrix,) = goal.about("is_full_rank")
    squares = {
        "square": matrix,
        "rows": product(matrix, transposed(matrix)),
        "columns": product(transposed(matrix), matrix),
    }
    require(way == "transpose" or way in squares, "no such way")
    wanted = call("is_full_rank", transposed(matrix)) if way == "transpose" else call("is_invertible", squares[way])
    check_fit(wanted)
    yield goal.then(wanted)


def _adding(goal: Goal, fact: Term) -> Goal:
    require(goal.proposition.op != "exists" and not is_random(fact), "no such fact can be added")
    return goal.then(goal.proposition, fact)


@rule("definiteness")
def trace_sign(goal: Goal, matrix: Term, strict: bool) -> Iterator[Goal]:
    """Use the sign of the trace of a definite or semidefinite matrix."""
    yield goal.then(valid(call(DEFINITE if strict else SEMIDEFINITE, matrix)))
    yield from [goal.then(call(">=", shape(matrix)[0], 1))] * strict
    yield _adding(goal, call(">" if strict else ">=", call("trace", matrix), 0))


@rule("definiteness")
def trace_of_product(goal: Goal, left: Term, right: Term) -> Iterator[Goal]:
    """The product of two semidefinite matrices has no negative trace."""
    require(shape(left) == shape(right), "the shapes differ")
    yield from (goal.then(valid(call(SEMIDEFINITE, factor))) for factor in (left, right))
    yield _adding(goal, call(">=", call("trace", product(left, right)), 0))


@rule("the Cauchy-Schwarz inequality")
def cauchy_schwarz(goal: Goal, left: Term, weight: Term, right: Term) -> Iterator[Goal]:
    """For the form tr(A' M B) with a semidefinite M."""

    def form(first: Term, second: Term) -> Term:
        return call("trace", product(transposed(first), weight, second))

    require(shape(left) == shape(right) and shape(weight)[0] is shape(left)[0], "the shapes differ")
    yield from (goal.then(exists_almost_surely(factor)) for factor in (left, right))
    yield goal.then(valid(call(SEMIDEFINITE, weight)))
    squares = form(left, left), form(right, right)
    bound = call("<=", form(left, right) ** 2, squares[0] * squares[1])
    yield _adding(goal, conjunction([bound, *(call(">=", square, 0) for square in squares)]))
