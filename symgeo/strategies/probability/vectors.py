"""Random vectors and matrices: traces as sums of words, their means, and small explicit cases as plain numbers."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.matrices.entries import Entries
from symgeo.kernel.probability.facts import law_of
from symgeo.kernel.rules import matrices, random_vectors
from symgeo.kernel.rules.outcomes import exchanged
from symgeo.kernel.rules.random_vectors import gaussian_moment, last_averaged, letters_of
from symgeo.strategies.probability.steps import Equality, Lemma, equation
from symgeo.strategies.search import Search
from symgeo.strategies.steps import once_defined
from symgeo.terms import ONE, RELATIONS, Term, call, conjunction, is_random, num, order, subterms
from symgeo.terms.matrices import has_matrices, has_random_part, product, sizes, transposed

Word: TypeAlias = tuple[Term, ...]
_MOST_WORDS = 64
_SIGNS = {"is_positive_definite": ">", "is_positive_semidefinite": ">="}


def _mirrored(word: Word) -> Word:
    return tuple(map(transposed, reversed(word)))


def _times(first: list[tuple[Term, Word]], second: list[tuple[Term, Word]]) -> list[tuple[Term, Word]]:
    require(len(first) * len(second) <= _MOST_WORDS, "too many products")
    return [(a * b, u + v) for a, u in first for b, v in second]


def _words(matrix: Term) -> list[tuple[Term, Word]]:
    match matrix.op if is_random(matrix) else "":
        case "matrix_add":
            return [pair for part in matrix.args for pair in _words(part)]
        case "matrix_scale":
            return [(matrix.args[0] * weight, word) for weight, word in _words(matrix.args[1])]
        case "matrix_mul":
            return reduce(_times, map(_words, matrix.args))
        case "matrix_transpose":
            return [(weight, _mirrored(word)) for weight, word in _words(matrix.args[0])]
    return [(ONE, (matrix,))]


def traces(matrix: Term) -> Iterator[tuple[Term, Term]]:
    """The trace as weights and traces of products, each turned so that it ends in a random factor if it can."""
    for weight, word in _words(matrix):
        turned = min(word, _mirrored(word), key=lambda way: (not is_random(way[-1]), order(way[-1])))
        yield weight, call("trace", product(*turned))


def of_a_trace(search: Search, context: Context, term: Term) -> Equality | None:
    if term.args[0].op != "trace" or not is_random(last := letters_of(term)[-1]):
        return None
    if (law := law_of(context, last)) and term.op == "mean" and sum(map(is_random, letters_of(term))) <= 2:
        front = letters_of(term)[:-1]
        if all(letter is transposed(last) or not is_random(letter) for letter in front):
            value = gaussian_moment(term, law)
            proof = search.by(random_vectors.gaussian_form, equation(context, term, value), law)
            return proof and Equality(term, value, proof)
    is_quadratic = letters_of(term)[0] is transposed(last) and has_stated_moments(context, last)
    for way in [(False, True)] if is_quadratic else [(True, False), (False, False)]:
        value = last_averaged(term, *way)
        if proof := search.by(random_vectors.through_trace, equation(context, term, value), *way):
            return Equality(term, value, proof)
    return None


def has_stated_moments(context: Context, vector: Term) -> bool:
    """Whether a fact speaks of the mean of x x'."""
    parts = (part for fact in context.facts for part in subterms(fact) if part.op == "matrix_expectation")
    return any(part.args[0] is product(vector, transposed(vector)) for part in parts)


def as_one_form(context: Context, body: Term) -> Term | None:
    """(a' x)(b' x) as x' a b' x, where the second moments of x are stated."""
    is_square = body.op == "pow" and body.args[1] is num(2)
    factors = [body.args[0]] * 2 if is_square else list(body.args) if body.op == "mul" else []
    if len(factors) != 2 or any(factor.op != "trace" or factor.args[0].op != "matrix_mul" for factor in factors):
        return None
    first, second = (factor.args[0].args for factor in factors)
    is_vector = first[-1] is second[-1] and sizes(first[-1])[1] is ONE
    if not (is_vector and has_stated_moments(context, first[-1])):
        return None
    return call("trace", product(*_mirrored(first), *second))


def means_that_exist(search: Search, context: Context, statement: Term) -> Iterator[Lemma]:
    """That the mean of each random matrix in sight is defined, in the form that the rules for matrices read."""
    symbols = [node for node in subterms(statement, bound=True) if node.op == "matrix" and is_random(node)]
    for term in (call("matrix_expectation", symbol) for symbol in symbols):
        fact = call("is_equal", term, term)
        if fact not in context.facts and (
            proof := search.by(random_vectors.integrable_matrix, Goal(context, valid(fact)))
        ):
            yield Lemma(fact, proof)


def at_stated_means(search: Search, context: Context, formula: Term) -> Iterator[Equality]:
    """Each inner product with a mean that a fact gives, as in `E[G] == grad(f, x)`, with that value in its place."""
    equations = (fact.args for fact in context.facts if fact.op == "is_equal")
    stated = tuple((a, b) for a, b in equations if a.op == "matrix_expectation" and not has_random_part(b))
    for old in (node for node in subterms(formula) if node.op == "trace" and stated):
        new = exchanged(old, stated)
        by_algebra = partial(search.by, matrices.matrix_algebra)
        is_plainer = new is not old and not has_random_part(new)
        if is_plainer and (proof := once_defined(search, equation(context, old, new), 0, then=by_algebra)):
            yield Equality(old, new, proof)


def by_entries(formula: Term) -> Term:
    """A proposition about explicit matrices that are not random as one about their entries, as far as it can be."""
    if not has_matrices(formula):
        return formula
    entries = Entries(Context(), formula)
    if formula.op == "and":
        return conjunction(map(by_entries, formula.args))
    if formula.op in RELATIONS:
        return Term(formula.op, tuple(map(entries.scalar, formula.args)))
    if formula.op == "is_equal":
        left, right = ([entry for row in entries.matrix(side) for entry in row] for side in formula.args)
        return conjunction(call("==", *pair) for pair in zip(left, right, strict=True))
    if formula.op in _SIGNS and len(rows := entries.matrix(formula.args[0])) == 1:
        return call(_SIGNS[formula.op], rows[0][0], 0)
    return formula
