"""Rules for rank and for positive definite and semidefinite matrices."""

from collections.abc import Iterator

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, defined, rule, valid
from symgeo.kernel.matrices.shapes import check_fit, shape
from symgeo.kernel.rules.matrices import exists_almost_surely
from symgeo.terms import HALF, ONE, Term, call, conjunction
from symgeo.terms.matrices import SPECTRAL, difference, identity, inner, is_random, product, transposed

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
    elif op == "matrix_mul" and len(args) == 2:
        # Symmetric factors of a symmetric product commute.
        yield from (goal.then(call(kind, factor)) for factor in args)
        yield goal.then(call("is_symmetric", matrix))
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
    """B' M B is semidefinite if M is, and definite if M is and the columns of B are independent. M may be left out."""
    matrix = _subject(goal)
    require(matrix.op == "matrix_mul" and len(matrix.args) in (2, 3), "not a product of two or three factors")
    left, *middle, right = matrix.args
    require(left is transposed(right) or right is transposed(left), "the outer factors are not transposes")
    yield from (goal.then(call(goal.proposition.op, factor)) for factor in middle)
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


def adding(goal: Goal, fact: Term) -> Goal:
    require(goal.proposition.op != "exists" and not is_random(fact), "no such fact can be added")
    return goal.then(goal.proposition, fact)


@rule("definiteness")
def trace_sign(goal: Goal, matrix: Term, strict: bool) -> Iterator[Goal]:
    """Use the sign of the trace of a definite or semidefinite matrix."""
    yield goal.then(valid(call(DEFINITE if strict else SEMIDEFINITE, matrix)))
    yield from [goal.then(call(">=", shape(matrix)[0], 1))] * strict
    yield adding(goal, call(">" if strict else ">=", call("trace", matrix), 0))


@rule("definiteness")
def trace_of_product(goal: Goal, left: Term, right: Term) -> Iterator[Goal]:
    """The product of two semidefinite matrices has no negative trace."""
    require(shape(left) == shape(right), "the shapes differ")
    yield from (goal.then(valid(call(SEMIDEFINITE, factor))) for factor in (left, right))
    yield adding(goal, call(">=", call("trace", product(left, right)), 0))


def bounds_on_form(left: Term, weight: Term, right: Term, roots: bool) -> Term:
    def form(first: Term, second: Term) -> Term:
        return call("trace", product(transposed(first), weight, second))

    squares, cross = (form(left, left), form(right, right)), form(left, right)
    if roots:
        bounds = [call("<=", side, squares[0] ** HALF * squares[1] ** HALF) for side in (cross, -cross)]
    else:
        bounds = [call("<=", cross**2, squares[0] * squares[1])]
    return conjunction([*bounds, *(call(">=", square, 0) for square in squares)])


@rule("the Cauchy-Schwarz inequality")
def cauchy_schwarz(goal: Goal, left: Term, weight: Term, right: Term, roots: bool = False) -> Iterator[Goal]:
    """For the form tr(A' M B) with a semidefinite M: between squares, or with `roots` between norms."""
    require(shape(left) == shape(right) and shape(weight)[0] is shape(left)[0], "the shapes differ")
    yield from (goal.then(exists_almost_surely(factor)) for factor in (left, right))
    yield goal.then(valid(call(SEMIDEFINITE, weight)))
    yield adding(goal, bounds_on_form(left, weight, right, roots))


def new_matrix(goal: Goal, name: str, rows: Term, cols: Term, *others: Term) -> Term:
    """A symbol of which nothing has been said."""
    taken = {symbol.data for term in (goal.proposition, *goal.context.facts, *others) for symbol in term.free}
    require(bool(name) and name not in taken and not name.startswith("#"), "not a new name")
    return Term("matrix", (rows, cols), name)


def _of_unit_vector(v: Term) -> tuple[Term, Term]:
    rest = difference(identity(shape(v)[0]), product(v, transposed(v)))
    return call("==", inner(v, v), 1), call(SEMIDEFINITE, rest)


@rule("quadratic forms")
def by_quadratic_form(goal: Goal, name: str) -> Iterator[Goal]:
    """A symmetric matrix is definite if its form is positive at any unit vector. A matrix of norm 0 is zero."""
    require(not any(map(is_random, goal.proposition.args)), "a random quantity has no one value")
    if goal.proposition.op == "is_equal":
        check_fit(goal.proposition)
        gap = difference(*goal.proposition.args)
        yield goal.then(valid(call("<=", inner(gap, gap), 0)))
        return
    matrix = _subject(goal)
    v = new_matrix(goal, name, shape(matrix)[0], ONE)
    yield goal.then(valid(call("is_symmetric", matrix)))
    sign = ">" if goal.proposition.op == DEFINITE else ">="
    yield goal.then(call(sign, inner(v, product(matrix, v)), 0), *_of_unit_vector(v))


def spectral_bound(term: Term) -> Term:
    """The matrix that an extreme eigenvalue, or a spectral norm, just makes semidefinite."""
    (matrix,) = term.args
    if term.op == "spectral_norm":
        return difference(
            call("matrix_scale", term**2, identity(shape(matrix)[1])), product(transposed(matrix), matrix)
        )
    level = call("matrix_scale", term, identity(shape(matrix)[0]))
    return difference(level, matrix) if term.op == "eigmax" else difference(matrix, level)


@rule("the Rayleigh quotient")
def rayleigh(goal: Goal, term: Term, name: str) -> Iterator[Goal]:
    """An extreme eigenvalue, or a spectral norm, bounds a quadratic form and is attained at a new unit vector."""
    require(term.op in SPECTRAL, "not an eigenvalue or a spectral norm")
    check_fit(term)
    (matrix,) = term.args
    v = new_matrix(goal, name, shape(matrix)[1], ONE, term)
    image = product(matrix, v)
    facts = [call(SEMIDEFINITE, spectral_bound(term)), *_of_unit_vector(v)]
    if term.op == "spectral_norm":
        other_side = spectral_bound(Term(term.op, (transposed(matrix),)))
        facts += [call(SEMIDEFINITE, other_side), call(">=", term, 0), call("==", inner(image, image), term**2)]
    else:
        facts += [call("==", inner(v, image), term)]
    yield from (goal.then(defined(term)), adding(goal, conjunction(facts)))
