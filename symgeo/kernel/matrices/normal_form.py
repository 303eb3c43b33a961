"""Matrix terms to sums of words. Every result holds wherever the facts hold and the terms normalised are defined."""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import collected
from symgeo.kernel.matrices.moments import Moments
from symgeo.kernel.matrices.shapes import check_fit, is_square, shape
from symgeo.kernel.matrices.words import Sum
from symgeo.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    build,
    call,
    fresh,
    inner_args,
    mul,
    order,
    outer_args,
    substitute,
    subterms,
)
from symgeo.terms.matrices import (
    PROPERTIES,
    SCALARS,
    SEQUENCES,
    SPECTRAL,
    boxed,
    has_matrices,
    identity,
    is_random,
    normed_part,
    product,
    transposed,
    without_roots,
)

_PARTITIONED = ("matrix_blocks", "matrix_block_diagonal", "matrix_explicit")
_MOST_BLOCKS = 16


def equations(fact: Term) -> Iterator[tuple[Term, Term]]:
    """The equations between matrices that a proposition implies."""
    if fact.op == "is_equal":
        yield fact.args[0], fact.args[1]
    elif fact.op in ("is_symmetric", "is_positive_definite", "is_positive_semidefinite"):
        yield fact.args[0], transposed(fact.args[0])
    elif fact.op == "is_orthogonal":
        yield product(transposed(fact.args[0]), fact.args[0]), identity(shape(fact.args[0])[0])
    elif fact.op == "==":
        for side, other in (fact.args, fact.args[::-1]):
            if side.op == "trace" and shape(side.args[0]) == (ONE, ONE) and not has_matrices(other):
                yield side.args[0], boxed(other)


class Algebra(Moments):
    """The algebra of some facts and of one more term, which is taken to be defined."""

    def __init__(self, context: Context, about: Term) -> None:
        super().__init__(context, about)
        self._done: dict[Term, Sum] = {}
        facts = [fact for fact in context.facts if has_matrices(fact)]
        for part in (part for term in (about, *facts) for part in subterms(term) if part.op in _PARTITIONED):
            self._frames(part)
        self._digest_expectations(facts)
        for fact in _definitions_first(facts):
            with suppress(Rejected):
                self._digest(fact)
        for part in subterms(about):
            # Inverses bring relations, which must be there before anything is compared.
            if part.op in ("matrix_inverse", "matrix_power"):
                self.matrix(part)
        self._done.clear()

    def _digest_expectations(self, facts: list[Term]) -> None:
        found = [part for fact in facts for part in subterms(fact) if part.op == "matrix_expectation"]
        levels = dict.fromkeys(frozenset(part.args[1:]) for part in found if part.args[1:])
        self.levels = sorted(levels, key=len, reverse=True)
        for part in found:
            with suppress(Rejected):
                self.note_integrable(self.matrix(part.args[0]))

    def _digest(self, fact: Term) -> None:
        self._done.clear()
        for left, right in equations(fact):
            check_fit(Term("is_equal", (left, right)))
            self.relate(self.untidy(self.minus(self.matrix(left), self.matrix(right))))
        if fact.op in ("is_invertible", "is_positive_definite", "is_orthogonal"):
            value = self.matrix(fact.args[0])
            self.regular[value.term] = value
            if fact.op == "is_invertible":
                self.inverse(value)

    def _frames(self, term: Term) -> tuple[list[Sum], list[Sum]] | None:
        """The selectors for the rows and the columns of blocks."""
        shape(term)
        if len(term.args) > _MOST_BLOCKS:
            return None
        heights = {i: shape(block)[0] for (i, _), block in _blocks(term).items()}
        widths = {j: shape(block)[1] for (_, j), block in _blocks(term).items()}
        return self.selectors(list(heights.values())), self.selectors(list(widths.values()))

    def matrix(self, term: Term) -> Sum:
        if term not in self._done:
            shape(term)
            self._done[term] = self.reduced(self._matrix(term))
        return self._done[term]

    def _matrix(self, term: Term) -> Sum:
        op, args = term.op, term.args
        rows, cols = shape(term)
        if op in SEQUENCES:
            return self.split(self.sequence(op, self.entry_of(term, args[1]), *args[1:]))
        match op:
            case "matrix_identity":
                return Sum.unit(rows)
            case "matrix_zero":
                return Sum(rows, cols, {})
            case "matrix_add":
                return self.plus(*map(self.matrix, args))
            case "matrix_mul":
                return self.times(*map(self.matrix, args))
            case "matrix_scale":
                return self.scaled(self.matrix(args[1]), self.scalar(args[0]))
            case "matrix_transpose":
                return self.flipped(self.matrix(args[0]))
            case "matrix_inverse":
                return self.times(*(self.inverse(self.matrix(part)) for part in _square_factors(args[0])[::-1]))
            case "matrix_power":
                base = self.matrix(Term("matrix_inverse", args[:1]) if args[1].data < 0 else args[0])
                return self.times(Sum.unit(rows), *[base] * abs(int(args[1].data)))
            case "matrix_explicit" if len(args) == 1:
                return self.plus(Sum.unit(ONE, self.scalar(args[0])))
            case "matrix_blocks" | "matrix_block_diagonal" | "matrix_explicit" if frames := self._frames(term):
                return self.placed({place: self.matrix(block) for place, block in _blocks(term).items()}, *frames)
            case "matrix_expectation":
                with suppress(Rejected):
                    return self.expectation(self.matrix(args[0]), frozenset(args[1:]), self.levels)
            case "matrix_item":
                return Sum.of(Term(op, (args[0], *map(collected, args[1:]))))
            case "gradient_at":
                return Sum.of(Term(op, (args[0], self.written(args[1]))))
            case "matrix_sum":
                return self._summed(term)
        return Sum.of(term)

    def written(self, matrix: Term) -> Term:
        return self.tidy(self.matrix(matrix)).term

    def _summed(self, term: Term) -> Sum:
        """A sum over a range is a letter, with one name for its index. A short one is written out."""
        body, index, first, last = term.args
        length = collected(last - first + 1)
        if length.op == "num" and length.data in range(_MOST_BLOCKS + 1):
            members = (self.matrix(substitute(body, {index: first + k})) for k in range(int(length.data)))
            return self.plus(Sum(*shape(term), {}), *members)
        name = fresh("i", term)
        return Sum.of(Term(term.op, (substitute(body, {index: name}), name, collected(first), collected(last))))

    def scalar(self, term: Term) -> Term:
        """The term with its traces, determinants and entries normalised, outside the bodies of binders."""
        if not has_matrices(term):
            return term
        if term.op == "pow" and normed_part(term.args[0]) and without_roots(term).size < term.size:
            return self.scalar(without_roots(term))
        if term.op not in SCALARS:
            kept = inner_args(term)
            return build(term.op, (*kept, *map(self.scalar, outer_args(term))), term.data)
        check_fit(term)
        matrix = term.args[0]
        if term.op == "value_at":
            return Term(term.op, (term.args[0], self.written(term.args[1])))
        if term.op in SPECTRAL or term.op == "vector_norm":
            return self._measured(term)
        if term.op == "determinant":
            factors = [self.determinant(self.tidy(self.matrix(part))) for part in _square_factors(matrix)]
            return self.context.simplified(mul(*factors)) if factors[1:] else factors[0]
        if term.op == "trace":
            return self.trace(self.tidy(self.matrix(matrix)))
        row, col = (self.selector(n, collected(k), ONE) for n, k in zip(shape(matrix), term.args[1:], strict=True))
        return self.trace(self.times(self.flipped(row), self.matrix(matrix), col))

    def _measured(self, term: Term) -> Term:
        """An extreme eigenvalue or a norm. A norm is the same for the negative, and the spectral for the transpose."""
        value = self.tidy(self.matrix(term.args[0]))
        is_norm = term.op.endswith("norm")
        if not value.parts:
            return ZERO
        if list(value.parts) == [()]:
            return call("abs", value.parts[()]) if is_norm else value.parts[()]
        if not is_norm:
            return Term(term.op, (value.term,))
        scale = next(iter(value.parts.values())) if len(value.parts) == 1 else ONE
        forms = [value.only(next(iter(value.parts)))] if len(value.parts) == 1 else [value, self.scaled(value, -1)]
        if term.op == "spectral_norm":
            forms += [self.reduced(self.flipped(form)) for form in forms]
        least = Term(term.op, (min((form.term for form in forms), key=order),), term.data)
        return least if scale is ONE else call("abs", scale) * least

    def scalar_facts(self) -> Iterator[Term]:
        """The facts, and what those about matrices say of traces and determinants."""
        for fact in self.context.facts:
            with suppress(Rejected):
                yield from map(self.scalar, _numerical(fact))
        for value in list(self.regular.values()):
            with suppress(Rejected):
                yield call("!=", self.determinant(value), 0)


def _definitions_first(facts: list[Term]) -> list[Term]:
    """An equation for x[t + 1] comes before the one that has f(x[t + 1]) in it, whose argument is then reduced."""
    ordered: dict[Term, None] = {}
    definitions = [fact for fact in facts if fact.op == "is_equal" and fact.args[0].op in ("matrix", "matrix_item")]
    seen: set[Term] = set()

    def plainly(point: Term) -> tuple[Term, ...]:
        return (point.args[0], *map(collected, point.args[1:])) if point.op == "matrix_item" else (point,)

    def place(fact: Term) -> None:
        if fact not in seen:
            seen.add(fact)
            arguments = [node.args[1] for node in subterms(fact) if node.op in ("value_at", "gradient_at")]
            points = {plainly(part) for argument in arguments for part in subterms(argument)}
            for definition in definitions:
                if plainly(definition.args[0]) in points:
                    place(definition)
            ordered[fact] = None

    for fact in facts:
        place(fact)
    return list(ordered)


def _blocks(term: Term) -> dict[tuple[int, int], Term]:
    if term.op == "matrix_block_diagonal":
        return {(k, k): block for k, block in enumerate(term.args)}
    places = {divmod(k, term.data): block for k, block in enumerate(term.args)}
    return places if term.op == "matrix_blocks" else {place: boxed(entry) for place, entry in places.items()}


def _numerical(fact: Term) -> Iterator[Term]:
    if fact.op not in PROPERTIES:
        yield from [fact] * (fact.op in RELATIONS or not has_matrices(fact))
    elif fact.op == "is_equal" and is_square(fact.args[0]) and not any(map(is_random, fact.args)):
        yield call("==", *(call("trace", side) for side in fact.args))
    elif fact.op in ("is_positive_definite", "is_positive_semidefinite"):
        yield call(">" if fact.op == "is_positive_definite" else ">=", call("determinant", fact.args[0]), 0)


def _square_factors(matrix: Term) -> list[Term]:
    """Square matrices whose product this is."""
    if matrix.op == "matrix_mul" and all(map(is_square, matrix.args)):
        return [part for factor in matrix.args for part in _square_factors(factor)]
    return [matrix]
