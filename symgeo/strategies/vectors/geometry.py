"""What holds in any inner product space: squares are not negative, and norms bound inner products."""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.linear import difference, linear
from symgeo.kernel.matrices.normal_form import Algebra
from symgeo.kernel.matrices.shapes import is_square, shape
from symgeo.kernel.matrices.words import Word, letters_of, plain
from symgeo.kernel.rules import matrix_signs
from symgeo.kernel.rules.matrix_signs import DEFINITE, SEMIDEFINITE
from symgeo.strategies.vectors.forms import Form, Forms, is_magnitude
from symgeo.strategies.vectors.lemmas import (
    Apply,
    Lemma,
    Multiple,
    Show,
    as_square,
    by_numbers,
    not_negative,
)
from symgeo.terms import ONE, RELATIONS, ZERO, Sort, Term, add, call, conjuncts, is_random, order, subterms
from symgeo.terms.matrices import identity, normed_part, product, squared_part, transposed, without_roots

_MOST_VECTORS, _MOST_NORMED, _MOST_WEIGHTS = 12, 9, 9


class Family(NamedTuple):
    """Matrices of one shape, perhaps with a semidefinite weight in their inner product; or numbers."""

    members: tuple[Term, ...]
    weight: Term | None = None

    def pair(self, left: Term, right: Term) -> Term:
        if left.sort is Sort.NUMBER:
            return left * right
        return call("trace", product(Term("matrix_transpose", (left,)), *filter(None, [self.weight]), right))

    def square(self, coefficients: list[Term]) -> Lemma:
        pairs = [(c, member) for c, member in zip(coefficients, self.members, strict=True) if c is not ZERO]
        if self.members[0].sort is Sort.NUMBER:
            return not_negative(add(*(c * member for c, member in pairs)) ** 2)
        total = Term(
            "matrix_add", tuple(member if c is ONE else call("matrix_scale", c, member) for c, member in pairs)
        )
        return not_negative(self.pair(total, total), as_square)


def semidefinite(context: Context) -> list[Term]:
    """The projections off a unit vector come last, since they are the least often needed."""
    found = (fact.args[0] for fact in context.facts if fact.op in (DEFINITE, SEMIDEFINITE) and not is_random(fact))
    return sorted(dict.fromkeys(found), key=_is_projection)[:_MOST_WEIGHTS]


def _is_projection(matrix: Term) -> bool:
    return any(node.op == "matrix" and node.args[1] is ONE for node in matrix.free)


def _commuting(forms: Forms) -> Iterator[Term]:
    """Products of semidefinite matrices that are symmetric, and so semidefinite."""
    known = semidefinite(forms.context)
    in_sight = {node for fact in forms.context.facts for node in subterms(fact)}
    inverses = [inverse for matrix in known if (inverse := call("matrix_inverse", matrix)) in in_sight]
    for left, right in combinations([*known, *inverses], 2):
        if shape(left) == shape(right):
            both = [forms.algebra.written(product(*pair)) for pair in ((left, right), (right, left))]
            yield from [product(left, right)] if both[0] is both[1] else []


def _halves(algebra: Algebra, word: Word) -> Iterator[Term]:
    """Matrices whose inner products include the trace of the word."""
    is_narrow = shape(word[0])[0] is ONE
    for turn in [word] if is_narrow else dict.fromkeys(word[k:] + word[:k] for k in range(len(word))):
        middle = {len(turn) // 2, (len(turn) + 1) // 2}
        for cut in range(1, len(turn)) if is_narrow else sorted(middle):
            for half in (algebra.mirrored(turn[:cut]), turn[cut:]):
                yield product(*half) if half else identity(shape(turn[0])[0])


def _extended(members: list[Term], traces: list[Term]) -> Iterator[Term]:
    """Vectors times one more of the matrices in sight."""
    letters = [plain(letter) for trace in traces for letter in letters_of(trace.args[0])]
    letters += [node for letter in letters for node in subterms(letter) if node.op == "matrix"]
    for letter in dict.fromkeys(letter for letter in letters if ONE not in shape(letter)):
        for factor in (letter, transposed(letter)):
            fitting = (member for member in members if shape(member) == (shape(factor)[1], ONE))
            yield from (product(factor, *letters_of(member)) for member in fitting)


def families(forms: Forms, seen: Iterable[Form], *, wider: bool) -> Iterator[Family]:
    monomials = list(dict.fromkeys(monomial for form in seen for monomial in form))
    parts = dict.fromkeys(node for monomial in monomials for atom in monomial for node in subterms(atom))
    traces = [part for part in parts if part.op == "trace"]
    found = [half for trace in traces for half in _halves(forms.algebra, letters_of(trace.args[0]))]
    found = sorted(dict.fromkeys(found), key=lambda member: member.size)
    if wider:
        found += list(_extended(found, traces))
    found += [identity(shape(member)[0]) for member in found if is_square(member) and shape(member)[0] is not ONE]
    by_shape: dict[tuple[Term, Term], dict[Term, Term]] = {}
    for member in found:
        by_shape.setdefault(shape(member), {}).setdefault(forms.algebra.written(member), member)
    weights = [*semidefinite(forms.context), *_commuting(forms)]
    longest = max((len(letters_of(member)) for member in found), default=0)
    for (rows, _), distinct in by_shape.items():
        members = tuple(distinct.values())[:_MOST_VECTORS]
        yield Family(members)
        shortest = tuple(m for m in members if len(letters_of(m)) < longest or longest == 1)[: _MOST_VECTORS // 2]
        yield from (Family(shortest, weight) for weight in weights if shortest and shape(weight)[0] is rows)
    multiplied = {atom for monomial in monomials if len(monomial) > 1 for atom in monomial if atom.op != "trace"}
    numbers = multiplied | {atom for monomial in monomials for atom in monomial if is_magnitude(atom)}
    if numbers:
        yield Family((ONE, *sorted(numbers, key=order)[:_MOST_VECTORS]))


def products_of_definite(context: Context) -> Iterator[Lemma]:
    for left, right in combinations(semidefinite(context), 2):
        if shape(left) == shape(right):
            move = Apply(matrix_signs.trace_of_product, (left, right))
            yield Lemma(call(">=", call("trace", product(left, right)), 0), (move,))


def positive_forms(context: Context) -> Iterator[Lemma]:
    """Of the definite matrices, at the vectors that are known not to be zero."""
    lengths = (node for fact in context.facts if fact.op in RELATIONS for node in subterms(fact) if squared_part(node))
    vectors = [squared_part(node) for node in dict.fromkeys(lengths) if context.signs(node) == {1}]
    for matrix in (fact.args[0] for fact in context.facts if fact.op == DEFINITE):
        for v in (v for v in vectors if v and shape(v) == (shape(matrix)[0], ONE)):
            form = product(transposed(v), matrix, v)
            yield Lemma(call(">", call("trace", form), 0), (Apply(matrix_signs.trace_sign, (form, True)),))


def is_length(term: Term) -> bool:
    return is_magnitude(term) or term.op.endswith("_norm")


def magnitudes(forms: Forms, formulas: Iterable[Term]) -> list[Term]:
    """The norms, roots and absolute values that are not squared away."""
    nodes = (node for formula in formulas for node in subterms(without_roots(formula)))
    found = (node for node in nodes if is_length(node))
    return [node for node in dict.fromkeys(found) if forms.has_unknowns(node)][:_MOST_NORMED]


def about_magnitudes(terms: list[Term]) -> Iterator[Lemma]:
    for term in terms:
        yield from [not_negative(term)] if is_magnitude(term) else []
        if term.op == "abs":
            yield from (not_negative(term - side) for side in (term.args[0], -term.args[0]))


def _times(lemma: Lemma, factor: Term, *first: Show) -> Lemma:
    gap, relation = difference(lemma.fact)
    fact = call("==" if relation == "==" else ">=", gap * factor, 0)
    return Lemma(fact, (*lemma.moves, *first, Show(fact, Multiple(lemma.fact, factor))), lemma.cost)


def squared(forms: Forms, lemma: Lemma) -> Iterator[Lemma]:
    """From `norm <= bound`, the same between their squares."""
    gap, relation = difference(lemma.fact)
    for part, weight in linear(gap).items():
        if (weight < 0 or relation == "==") and is_magnitude(part) and forms.has_unknowns(part):
            total = (gap - 2 * weight * part) * (1 if weight < 0 else -1)
            yield _times(lemma, total, *([] if relation == "==" else [Show(call(">=", total, 0), by_numbers)]))
            return


def times_magnitudes(forms: Forms, lemmas: list[Lemma], terms: list[Term]) -> Iterator[Lemma]:
    """Products of two magnitudes, and of a magnitude and a fact about them."""
    plain_terms = [term for term in terms if term.op != "vector_norm"]
    yield from (not_negative(left * right) for left, right in combinations(plain_terms, 2))
    for lemma in lemmas:
        gap = difference(lemma.fact)[0]
        monomials = [monomial for monomial in forms.of(gap) if monomial]
        atoms = [atom for monomial in monomials for atom in monomial]
        if all(atom.op != "trace" for atom in atoms) and any(map(is_length, atoms)):
            yield from (_times(lemma, term) for term in terms)


def vectors_in_sight(formulas: Iterable[Term]) -> list[Term]:
    """Those under norms first, and then the factors of other inner products, as they were written."""
    nodes = [node for formula in formulas for node in subterms(formula) if not is_random(node)]
    found = [*map(normed_part, nodes), *map(squared_part, nodes)]
    for node in nodes:
        factors = letters_of(node.args[0]) if node.op == "trace" else ()
        if len(factors) == 1:
            found += [factors[0], identity(shape(factors[0])[0])]
        for cut in range(1, len(factors)):
            found += [transposed(product(*factors[:cut])), product(*factors[cut:])]
    return list(dict.fromkeys(filter(None, found)))


def dual_norms(formulas: list[Term]) -> Iterator[Lemma]:
    """Cauchy-Schwarz between two quadratic forms under roots, whose matrices are the same or inverses."""
    roots = (node.args[0] for formula in formulas for node in subterms(formula) if is_magnitude(node))
    words = dict.fromkeys(letters_of(root.args[0]) for root in roots if root.op == "trace")
    for (_, weight, x), (_, other, y) in permutations([word for word in words if len(word) == 3], 2):
        if other in (weight, call("matrix_inverse", weight)) and shape(x) == shape(y):
            args = x, weight, y if other is weight else product(other, y), True
            move = Apply(matrix_signs.cauchy_schwarz, args)
            yield from (Lemma(bound, (move,)) for bound in conjuncts(matrix_signs.bounds_on_form(*args))[:2])


def cauchy_schwarz(forms: Forms, vectors: list[Term], *, roots: bool = True) -> Iterator[Lemma]:
    distinct: dict[Term, Term] = {}
    for vector in vectors:
        distinct.setdefault(forms.algebra.written(vector), vector)
    for left, right in combinations(list(distinct.values())[:_MOST_NORMED], 2):
        if shape(left) == shape(right):
            weight = identity(shape(left)[0])
            move = Apply(matrix_signs.cauchy_schwarz, (left, weight, right, roots))
            bounds = conjuncts(matrix_signs.bounds_on_form(left, weight, right, roots))
            yield from (Lemma(bound, (move,)) for bound in bounds[:-2])
