"""Tactics for definiteness and rank, and for the signs that they give to traces and determinants."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.matrices.normal_form import Algebra
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.rules import logic, matrices, matrix_signs
from symgeo.kernel.rules.matrix_signs import DEFINITE, SEMIDEFINITE
from symgeo.strategies.matrices.equations import by_determinant, in_words
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import RELATIONS, Term, call, subterms
from symgeo.terms.matrices import difference, has_matrices, identity, is_random, product, transposed

Move: TypeAlias = tuple[Any, ...]  # a rule and its arguments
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


def _vanishes(context: Context, matrix: Term) -> bool:
    algebra = Algebra(context, matrix)
    return not algebra.tidy(algebra.matrix(matrix)).parts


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
    factors = {arg.args[0] if arg.op == "matrix_inverse" else arg for arg in matrix.args}
    if matrix.op == "matrix_mul" and not factors <= set(_known_definite(goal.context, shape(matrix)[0])):
        return None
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
            if _vanishes(context, difference(matrix, other))
        )
        or first(search.by(matrix_signs.as_equal_matrix, goal, other, depth=depth) for other in _sums(context, matrix))
    )


def full_rank(search: Search, goal: Goal, depth: int) -> Proof:
    if call("is_full_rank", transposed(goal.proposition.args[0])) in goal.context.facts:
        return search.by(matrix_signs.full_rank, goal, "transpose")
    plainly = {0: lambda square: search.by(logic.assumption, square) or by_determinant(search, square, depth)}
    return first(search.by(matrix_signs.full_rank, goal, way, plans=plainly) for way in ("square", "rows", "columns"))


def _atoms(goal: Goal) -> list[Term]:
    """The traces and determinants of a relation and of the facts, as written and in normal form."""
    algebra = Algebra(goal.context, goal.proposition)
    about = [goal.proposition, *(f for f in goal.context.facts if f.op in RELATIONS and has_matrices(f))]
    parts = (part for each in about for form in (each, algebra.scalar(each)) for part in subterms(form))
    return list(dict.fromkeys(part for part in parts if part.op in ("trace", "determinant") and not is_random(part)))


def _signs(goal: Goal, atoms: list[Term]) -> Iterator[list[Move]]:
    """Moves that may give a sign to each atom, or to a like trace of a known definite matrix; the strongest first."""
    context, traced = goal.context, [atom.args[0] for atom in atoms if atom.op == "trace"]
    for atom in (atom for atom in atoms if atom.op == "determinant"):
        yield [(logic.have, call(kind, atom.args[0])) for kind in (DEFINITE, SEMIDEFINITE)]
    related = []
    for matrix, factors in zip(traced, map(_factors, traced), strict=True):
        related += _known_definite(context, shape(matrix)[0])
        for outer in [product(*factors[-count:]) for count in range(1, (len(factors) + 1) // 2 + 1)]:
            related += [_around(known, outer) for known in _known_definite(context, shape(outer)[0])]
    for matrix in dict.fromkeys([*traced, *related]):
        strictness = [False] if goal.proposition.op in ("<=", ">=") else [True, False]
        halves = [(product(*f[:k]), product(*f[k:])) for f in [_factors(matrix)] for k in range(1, len(f))]
        yield [
            *((matrix_signs.trace_sign, matrix, strict) for strict in strictness),
            *((matrix_signs.trace_of_product, *pair) for pair in halves),
        ]


def _bounds(goal: Goal, atoms: list[Term]) -> Iterator[list[Move]]:
    """Cauchy-Schwarz for each trace of two factors, or of three with the middle one as weight."""
    for factors in (_factors(atom.args[0]) for atom in atoms if atom.op == "trace"):
        if len(factors) in (2, 3) and transposed(factors[0]) is not factors[-1]:
            weight = factors[1] if len(factors) == 3 else identity(shape(factors[-1])[0])
            yield [(matrix_signs.cauchy_schwarz, transposed(factors[0]), weight, factors[-1])]


def with_signs(search: Search, goal: Goal, depth: int) -> Proof:
    """Add what definiteness says of traces and determinants, then reduce to numbers."""

    def applies(move: Move) -> bool:
        subgoals = search.subgoals(move[0], goal, *move[1:])
        return subgoals is not None and all(search.prove(subgoal, depth) for subgoal in subgoals[:-1])

    def onward(inner: Goal, moves: list[Move]) -> Proof:
        if not moves:
            return in_words(search, inner, depth)
        return search.by(
            moves[0][0], inner, *moves[0][1:], depth=depth, plans={-1: lambda more: onward(more, moves[1:])}
        )

    if goal.proposition.op == "==":
        return None
    atoms = _atoms(goal)
    moves: list[Move] = []
    for source in (_signs, _bounds):
        chosen = (next(filter(applies, options), None) for options in islice(source(goal, atoms), _MOST_SIGNS))
        if (new := list(filter(None, chosen))) and (proof := onward(goal, moves := moves + new)):
            return proof
    return None
