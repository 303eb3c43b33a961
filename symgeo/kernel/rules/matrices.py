"""Rules for matrices. Like a relation, a property of matrices is a goal only wherever its arguments are defined.

No rule shows `defined` of a random term, so no variable and no constant matrix ever takes a random value.
"""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, defined, rule
from symgeo.kernel.linear import collected, negation
from symgeo.kernel.matrices.entries import PREFIX, Entries
from symgeo.kernel.matrices.gradients import Gradient
from symgeo.kernel.matrices.normal_form import Algebra, equations
from symgeo.kernel.matrices.shapes import check_fit, conditions, shape
from symgeo.kernel.rules.ranges import FOLDS
from symgeo.terms import ONE, RELATIONS, Term, call, fresh, substitute, subterms, up_to_renaming
from symgeo.terms.matrices import (
    PROPERTIES,
    RANDOM,
    SCALARS,
    has_matrices,
    identity,
    is_random,
    product,
    transposed,
)


def exists_almost_surely(matrix: Term) -> Term:
    """`defined`, for a matrix that may be random."""
    return defined(Term("is_equal", (matrix, matrix)))


@rule()
def matrix_defined(goal: Goal) -> Iterator[Goal]:
    (term,) = goal.about("defined")
    require(not is_random(term), "a random quantity has no one value")

    def is_integrable(expectation: Term) -> bool:
        if not is_random(expectation.args[0]):
            return True
        algebra = Algebra(goal.context, expectation.args[0])
        return all(map(algebra.is_integrable, algebra.monomials(algebra.matrix(expectation.args[0]))))

    known = {part for fact in goal.context.facts for part in subterms(fact)}
    return map(goal.then, dict.fromkeys(conditions(term, known, is_integrable)))


@rule()
def matrix_value(goal: Goal) -> Iterator[Goal]:
    """A symbol takes any matrix of its shape, but a random one only if it is random itself."""
    value, rows, cols, *kind = goal.about("is_matrix_value")
    require(shape(value) == (collected(rows), collected(cols)), "the value has another shape")
    require(kind == [RANDOM] or not is_random(value), "a constant cannot take a random value")
    yield goal.then(exists_almost_surely(value))


def is_atom(term: Term) -> bool:
    """Whether it is a number that is made from matrices in some other way than by a function of numbers."""
    return term.op in SCALARS or (term.op in FOLDS and has_matrices(term) and not is_random(term))


def _among_numbers(facts: list[Term], relations: list[Term]) -> Iterator[Goal]:
    """The goals with new variables in place of traces and determinants, and without what else is about matrices."""
    terms = [*relations, *facts]
    names: dict[Term, Term] = {}
    shared: dict[Term, Term] = {}
    for atom in (part for term in terms for part in subterms(term) if is_atom(part)):
        if up_to_renaming(atom) not in shared:
            shared[up_to_renaming(atom)] = fresh(atom.op, *terms, *shared.values())
        names[atom] = shared[up_to_renaming(atom)]
    numerical = [substitute(fact, names) for fact in facts]
    context = Context.of(fact for fact in numerical if not has_matrices(fact) and not _is_trivial(fact))
    return (Goal(context, substitute(relation, names)) for relation in relations)


def _is_trivial(fact: Term) -> bool:
    return fact.op == "==" and not collected(fact.args[0] - fact.args[1]).free


@rule("matrix algebra")
def matrix_algebra(goal: Goal) -> Iterator[Goal]:
    """Reduce a relation between traces and determinants, or an equation between matrices, to numbers."""
    proposition = goal.proposition
    require(proposition.op in RELATIONS | {"is_equal", "is_symmetric", "is_orthogonal"}, "not a relation or equation")
    algebra = Algebra(goal.context, proposition)
    if proposition.op in RELATIONS:
        left = [algebra.scalar(proposition)]
    else:
        check_fit(proposition)
        gaps = [algebra.tidy(algebra.minus(*map(algebra.matrix, sides))) for sides in equations(proposition)]
        left = [call("==", coefficient, 0) for gap in gaps for coefficient in gap.parts.values()]
    return _among_numbers(list(algebra.scalar_facts()) if left else [], left)


@rule("computing the entries")
def by_entries(goal: Goal, index: int = 0) -> Iterator[Goal]:
    """For matrices of literal size. To show that a property fails, `index` picks the relation that does."""
    op = goal.proposition.op
    subject = goal.proposition.args[0] if op in ("defined", "fails") else goal.proposition
    require(not is_random(subject), "a random quantity has no one value")
    require(not any(x.data.startswith(PREFIX) for x in goal.context.free | subject.free), "the names are taken")
    entries = Entries(goal.context, subject)
    if subject.op in PROPERTIES:
        left = entries.relations(subject)
    else:
        require(op != "fails" and subject.op in (SCALARS if op == "defined" else RELATIONS), "not about matrices")
        left = [entries.scalar(subject)]
    if op == "defined":
        left = list(entries.conditions)
    elif op == "fails":
        require(index in range(len(left)), "no such relation")
        left = [*entries.conditions, negation(left[index])]
    facts = [part for fact in goal.context.facts for part in _in_entries(goal.context, fact)]
    context = Context.of(facts) if any(map(has_matrices, goal.context.facts)) else goal.context
    return (Goal(context, proposition) for proposition in left)


def _in_entries(context: Context, fact: Term) -> list[Term]:
    if not has_matrices(fact):
        return [fact]
    with suppress(Rejected):
        entries = Entries(context, fact)
        if fact.op in PROPERTIES:
            return entries.relations(fact)
        return [entries.scalar(fact)] * (fact.op in RELATIONS)
    return []


@rule()
def equal_through(goal: Goal, middle: Term) -> Iterator[Goal]:
    left, right = goal.about("is_equal")
    yield goal.then(exists_almost_surely(middle))
    yield from (goal.then(Term("is_equal", pair)) for pair in ((left, middle), (middle, right)))


@rule("matrix algebra")
def multiply(goal: Goal, factor: Term) -> Iterator[Goal]:
    """Multiply both sides on the left by an invertible matrix."""
    sides = goal.about("is_equal")
    scaled = Term("is_equal", tuple(product(factor, side) for side in sides))
    check_fit(scaled)
    yield from map(goal.then, (exists_almost_surely(factor), Term("is_invertible", (factor,)), scaled))


@rule()
def by_determinant(goal: Goal) -> Iterator[Goal]:
    (matrix,) = goal.about("is_invertible")
    yield goal.then(call("!=", call("determinant", matrix), 0))


@rule("matrix algebra")
def by_right_inverse(goal: Goal, inverse: Term) -> Iterator[Goal]:
    (matrix,) = goal.about("is_invertible")
    check_fit(goal.proposition)
    equation = Term("is_equal", (product(matrix, inverse), identity(shape(matrix)[0])))
    check_fit(equation)
    yield from (goal.then(exists_almost_surely(inverse)), goal.then(equation))


@rule()
def by_diagonal_entries(goal: Goal) -> Iterator[Goal]:
    """A diagonal matrix is invertible or definite if its entries are."""
    signs = {"is_invertible": "!=", "is_positive_definite": ">", "is_positive_semidefinite": ">="}
    require(goal.proposition.op in signs and goal.proposition.args[0].op == "matrix_diagonal", "not a diagonal matrix")
    sequence, first, last = goal.proposition.args[0].args
    require(not is_random(sequence), "a sequence is random")
    yield goal.then(
        call("forall", call(signs[goal.proposition.op], sequence.args[0], 0), sequence.args[1], first, last)
    )


def fold_of(term: Term) -> Term:
    """An inner product with a sum, as a sum. Any other inner product of vectors, or a norm, by the entries."""
    i = fresh("i", term)
    if term.op == "vector_norm":
        size, body = shape(term.args[0])[0], call("abs", call("entry", term.args[0], i - 1, 0))
        return call("summation" if term.data == "1" else "range_max", body, i, 1, size)
    factors = term.args[0].args if term.op == "trace" and term.args[0].op == "matrix_mul" else ()
    require(len(factors) == 2, "not an inner product or a norm")
    left, right = factors
    if right.op == "matrix_sum":
        member = substitute(right.args[0], {right.args[1]: i})
        return call("summation", call("trace", product(left, member)), i, *right.args[2:])
    require(shape(right)[1] is ONE, "not an inner product of vectors")
    entries = (call("entry", vector, i - 1, 0) for vector in (transposed(left), right))
    return call("summation", call("mul", *entries), i, 1, shape(right)[0])


@rule("matrix algebra")
def as_fold(goal: Goal, term: Term) -> Iterator[Goal]:
    require(goal.proposition.op != "exists" and not is_random(term), "no such fact can be added")
    fold = fold_of(term)
    check_fit(term)
    yield from (goal.then(defined(term)), goal.then(goal.proposition, call("==", term, fold)))


def derivative_at(term: Term) -> tuple[list[Term], Term]:
    """The conditions for a derivative or a gradient to be given by the chain rule, and the equation that gives it."""
    require(term.op in ("diff", "matrix_gradient"), "not a derivative")
    body, bound, point = term.args
    x = Term(bound.op, bound.args, fresh("x", body, point, bound).data)
    require(point.sort is bound.sort and not is_random(point), "not a point of that kind")
    body, needs = substitute(body, {bound: x}), [defined(point)]
    if term.op == "matrix_gradient":
        check_fit(term)
    for _ in range(term.data or 1):
        gradient = Gradient(x)
        body = gradient.of(body)
        needs += gradient.conditions
    needs.append(defined(body))
    equation = call("==" if term.op == "diff" else "is_equal", term, substitute(body, {x: point}))
    return list(dict.fromkeys(substitute(need, {x: point}) for need in needs)), equation


@rule("matrix derivatives")
def chain_rule(goal: Goal, term: Term) -> Iterator[Goal]:
    require(goal.proposition.op != "exists", "the goal asks for a point")
    needs, equation = derivative_at(term)
    yield from map(goal.then, needs)
    yield goal.then(goal.proposition, equation)
