"""Tactics for definiteness and rank, and for the signs that they give to traces and determinants."""

from collections.abc import Iterator
from itertools import islice

from symgeo.claims.matrices import difference, has_matrices, identity, is_random, product, transposed
from symgeo.claims.terms import RELATIONS, Term, call, subterms
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.matrices.normal_form import Algebra, vanishes
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.rules import logic, matrices, matrix_signs
from symgeo.kernel.rules.matrix_signs import DEFINITE, SEMIDEFINITE
from symgeo.strategies.matrices.equations import by_determinant, in_words
from symgeo.strategies.search import Proof, Search, first

_MOST_SIGNS = 12


def _factors(matrix: Term) -> list[Term]:
    if matrix.op == "matrix_mul":
        return [part for factor in matrix.args for part in _factors(factor)]
    if matrix.op == "matrix_power" and matrix.args[1].data > 1:
        return [matrix.args[0]] * int(matrix.args[1].data)
    return [matrix]


def _around(middle: Term, outer: Term) -> Term:
    return product(transposed(outer), middle, outer)


def _known_definite(context: Context, size: Term) -> list[Term]:
    return [f.args[0] for f in context.facts if f.op in (DEFINITE, SEMIDEFINITE) and shape(f.args[0])[0] is size]


def _congruences(matrix: Term) -> Iterator[Term]:
    """Products B' M B that may equal the matrix: from its own factors, or, as for a projection, from itself."""
    factors = _factors(matrix)
    for count in range(len(factors) // 2, 0, -1):
        outer, inner = product(*factors[-count:]), factors[count:-count]
        if shape(factors[count - 1])[1] is shape(outer)[0]:
            yield _around(product(*inner) if inner else identity(shape(outer)[0]), outer)
    yield _around(identity(shape(matrix)[0]), matrix)


def _sums(context: Context, matrix: Term) -> Iterator[Term]:
    """The normal form; and a known definite matrix plus the rest, where that cancels a word and adds at most one."""
    algebra = Algebra(context, matrix)
    whole = algebra.tidy(algebra.matrix(matrix))
    if whole.term is not matrix:
        yield whole.term
    for known in _known_definite(context, whole.rows):
        rest = algebra.tidy(algebra.minus(whole, algebra.matrix(known)))
        if len(rest.parts) <= len(whole.parts) and whole.parts.keys() - rest.parts.keys():
            yield Term("matrix_add", (known, rest.term))


def _by_parts(search: Search, goal: Goal, depth: int) -> Proof:
    (matrix,) = goal.proposition.args
    choices = len(matrix.args) if matrix.op == "matrix_add" and goal.proposition.op == DEFINITE else 1
    return first(search.by(matrix_signs.by_parts, goal, strict, depth=depth) for strict in range(choices))


def definite(search: Search, goal: Goal, depth: int) -> Proof:
    context, (matrix,) = goal.context, goal.proposition.args
    congruent = {-1: lambda other: search.by(matrix_signs.congruence, other, depth=depth)}
    return (
        (search.by(matrix_signs.from_definite, goal) if call(DEFINITE, matrix) in context.facts else None)
        or _by_parts(search, goal, depth)
        or search.by(matrices.by_diagonal_entries, goal, depth=depth)
        or search.by(matrix_signs.congruence, goal, depth=depth)
        or first(
            search.by(matrix_signs.as_equal_matrix, goal, other, depth=depth, plans=congruent)
            for other in _congruences(matrix)
            if vanishes(context, difference(matrix, other))
        )
        or first(search.by(matrix_signs.as_equal_matrix, goal, other, depth=depth) for other in _sums(context, matrix))
    )


def full_rank(search: Search, goal: Goal, depth: int) -> Proof:
    if call("is_full_rank", transposed(goal.proposition.args[0])) in goal.context.facts:
        return search.by(matrix_signs.full_rank, goal, "transpose")
    plainly = {0: lambda square: search.by(logic.assumption, square) or by_determinant(search, square, depth)}
    return first(search.by(matrix_signs.full_rank, goal, way, plans=plainly) for way in ("square", "rows", "columns"))


def _candidates(goal: Goal) -> Iterator[Term]:
    """Traces and determinants whose signs may settle a relation: as written, in normal form, and from the facts."""
    algebra = Algebra(goal.context, goal.proposition)
    about = [goal.proposition, *(f for f in goal.context.facts if f.op in RELATIONS and has_matrices(f))]
    parts = (part for each in about for form in (each, algebra.scalar(each)) for part in subterms(form))
    atoms = list(dict.fromkeys(part for part in parts if part.op in ("trace", "determinant") and not is_random(part)))
    yield from atoms
    for atom in atoms:
        factors = _factors(atom.args[0]) if atom.op == "trace" else []
        for outer in [product(*factors[-count:]) for count in range(1, (len(factors) + 1) // 2 + 1)]:
            yield from (
                call("trace", _around(known, outer)) for known in _known_definite(goal.context, shape(outer)[0])
            )
        if factors:
            yield from (call("trace", known) for known in _known_definite(goal.context, shape(atom.args[0])[0]))


def with_signs(search: Search, goal: Goal, depth: int) -> Proof:
    """Add what definiteness says of the signs of traces and determinants, then reduce to numbers."""
    found = []
    for atom in islice(dict.fromkeys(_candidates(goal)), _MOST_SIGNS) if goal.proposition.op != "==" else ():
        is_weak = atom.op == "trace" and goal.proposition.op in ("<=", ">=")
        for kind in (DEFINITE, SEMIDEFINITE)[is_weak:]:
            if search.shows(goal.context, valid(call(kind, atom.args[0])), depth):
                found.append((atom, kind))
                break

    def onward(inner: Goal, rest: list[tuple[Term, str]]) -> Proof:
        if not rest:
            return in_words(search, inner, depth)
        (atom, kind), plans = rest[0], {-1: lambda more: onward(more, rest[1:])}
        if atom.op == "determinant":
            return search.by(logic.have, inner, call(kind, atom.args[0]), depth=depth, plans=plans)
        strict = kind == DEFINITE and inner.context.known.shows(call(">=", shape(atom.args[0])[0], 1))
        return search.by(matrix_signs.trace_sign, inner, atom.args[0], strict, depth=depth, plans=plans)

    return onward(goal, found) if found else None
