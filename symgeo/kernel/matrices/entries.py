"""Matrices of literal size, worked out entry by entry. The entries of a constant symbol are variables."""

from collections.abc import Iterator
from functools import reduce

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import defined, integer
from symgeo.kernel.linear import collected
from symgeo.kernel.matrices.rational import Grid, as_grid, eigenvalues, minor_sums, rational
from symgeo.kernel.matrices.shapes import check_fit, shape
from symgeo.kernel.regularity import definedness, smoothness
from symgeo.terms import (
    BINDERS,
    HALF,
    ONE,
    ZERO,
    Sort,
    Term,
    add,
    build,
    call,
    inner_args,
    num,
    outer_args,
    substitute,
    subterms,
    var,
)
from symgeo.terms.matrices import SCALARS, SEQUENCES, SPECTRAL, grid, has_matrices, is_random, without_roots
from symgeo.terms.walking import RANDOM_SOURCES

_LARGEST_SIZE = 32
_LARGEST_SYMBOLIC_SIZE = 16
_MOST_UNKNOWNS = 16
PREFIX = "#entry "


def literal(size: Term) -> int:
    size = collected(size)
    require(size.op == "num" and size.data in range(_LARGEST_SIZE + 1), "not a small literal size")
    return int(size.data)


class Entries:
    """Where `conditions` hold, each term worked out so far is defined. Where it is defined, it has the value given."""

    def __init__(self, context: Context, about: Term) -> None:
        self.context = context
        self.conditions: dict[Term, None] = {}
        sources = {part.op for part in subterms(about, bound=True)} & RANDOM_SOURCES
        require(sources <= {"random", "matrix_outcomes"}, "a random number has no entries at an outcome")
        counts = {len(part.args) for part in subterms(about) if part.op == "matrix_outcomes"} or {1}
        require(len(counts) == 1, "the random matrices differ in their number of outcomes")
        self.outcomes = range(counts.pop())
        self._done: dict[tuple[Term, int], Grid] = {}

    def _simple(self, term: Term) -> Term:
        if not term.free and _has_nested_functions(term):
            return collected(term)  # expanding the iterates of a recurrence would never end
        return self.context.expanded(term) if term.args else term

    def _needs(self, *conditions: Term) -> None:
        self.conditions.update(dict.fromkeys(conditions))

    def _value(self, term: Term, outcome: int) -> Term:
        written = self.scalar(term, outcome)
        self._needs(*[defined(written)] * bool(written.args))
        return written

    def times(self, left: Grid, right: Grid, cols: int) -> Grid:
        if (first := rational(left)) is not None and (second := rational(right)) is not None:
            return as_grid(first * second)

        def entry(row: list[Term], j: int) -> Term:
            return add(*(a * other[j] for a, other in zip(row, right, strict=True) if ZERO not in (a, other[j])))

        return [[self._simple(entry(row, j)) for j in range(cols)] for row in left]

    def characteristic(self, matrix: Grid) -> tuple[list[Term], Grid]:
        """By Faddeev and LeVerrier: the sums of the principal minors of each order from 0, and the adjugate."""
        size = len(matrix)
        require(size <= _LARGEST_SYMBOLIC_SIZE, "too large for entries that are not rational")
        minors, adjugate = [ONE], _diagonal([ONE] * size)
        for k in range(1, size + 1):
            step = self.times(matrix, adjugate, size)
            minors.append(self._simple(add(*(step[i][i] for i in range(size))) / k))
            if k < size:
                adjugate = [[minors[k] - x if i == j else -x for j, x in enumerate(row)] for i, row in enumerate(step)]
        return minors, adjugate

    def minors(self, matrix: Grid) -> list[Term]:
        """The sums of the principal minors of each order from 0. The last is the determinant."""
        exact = rational(matrix)
        return self.characteristic(matrix)[0] if exact is None else minor_sums(exact)

    def _inverse(self, matrix: Grid) -> Grid:
        if (exact := rational(matrix)) is not None and exact.det():
            return as_grid(exact.inv())
        minors, adjugate = self.characteristic(matrix)
        self._needs(call("!=", minors[-1], 0))
        return [[self._simple(entry / minors[-1]) for entry in row] for row in adjugate]

    def matrix(self, term: Term, outcome: int = 0) -> Grid:
        key = term, outcome if is_random(term) else 0
        if key not in self._done:
            self._done[key] = self._matrix(*key)
        return self._done[key]

    def _matrix(self, term: Term, outcome: int) -> Grid:
        op, args = term.op, term.args
        rows, cols = map(literal, shape(term))
        if op in SEQUENCES:
            entry, index = args[0].args
            self._needs(defined(args[1]), defined(args[2]), integer(args[1]))
            values = [self._value(substitute(entry, {index: args[1] + k}), outcome) for k in range(rows)]
            require(not is_random(term), "a sequence is random")
            return _diagonal(values) if op == "matrix_diagonal" else [[value] for value in values]
        match op:
            case "matrix" if not is_random(term) and rows * cols <= _MOST_UNKNOWNS:
                return [[var(f"{PREFIX}{term.data} {i}/{rows} {j}/{cols}") for j in range(cols)] for i in range(rows)]
            case "matrix_identity" | "matrix_zero":
                self._needs(*map(defined, args))
                return [[num(int(i == j and op == "matrix_identity")) for j in range(cols)] for i in range(rows)]
            case "matrix_explicit":
                return [[self._value(entry, outcome) for entry in row] for row in grid(term)]
            case "matrix_outcomes":
                return self.matrix(args[outcome], outcome)
            case "matrix_add":
                return self._total([self.matrix(arg, outcome) for arg in args], ONE)
            case "matrix_scale":
                return self._total([self.matrix(args[1], outcome)], self._value(args[0], outcome))
            case "matrix_mul":
                start = self.matrix(args[0], outcome)
                return reduce(
                    lambda a, b: self.times(a, self.matrix(b, outcome), literal(shape(b)[1])), args[1:], start
                )
            case "matrix_transpose":
                return _transposed(self.matrix(args[0], outcome), rows)
            case "matrix_inverse":
                return self._inverse(self.matrix(args[0], outcome))
            case "matrix_power":
                base = self.matrix(Term("matrix_inverse", args[:1]) if args[1].data < 0 else args[0], outcome)
                return reduce(
                    lambda a, _: self.times(a, base, cols), range(abs(int(args[1].data))), _diagonal([ONE] * rows)
                )
            case "matrix_blocks":
                bands = [zip(*(self.matrix(block, outcome) for block in row), strict=True) for row in grid(term)]
                return [[entry for piece in pieces for entry in piece] for band in bands for pieces in band]
            case "matrix_block_diagonal":
                starts = [sum(literal(shape(block)[1]) for block in args[:k]) for k in range(len(args))]
                placed = [
                    (s, row) for s, block in zip(starts, args, strict=True) for row in self.matrix(block, outcome)
                ]
                return [[ZERO] * start + row + [ZERO] * (cols - start - len(row)) for start, row in placed]
            case "matrix_expectation":
                return self._expectation(term, outcome)
            case "matrix_sum":
                self._needs(defined(args[2]), defined(args[3]), integer(args[2]))
                indices = (args[2] + k for k in range(literal(args[3] - args[2] + 1)))
                members = [self.matrix(substitute(args[0], {args[1]: index})) for index in indices]
                return self._total([[[ZERO] * cols] * rows, *members], ONE)
            case "gradient_at" if args[0].op == "lambda":
                return self._gradient(*args)
            case "matrix_gradient":
                for fact in self.context.facts:
                    if (
                        fact.op == "is_equal"
                        and fact.args[0] is term
                        and fact.args[1].op in ("matrix_add", "matrix_zero")
                    ):
                        require(term not in subterms(fact.args[1]), "the equation is circular")
                        return self.matrix(fact.args[1])
        raise Rejected("the entries are not known")

    def _gradient(self, function: Term, point: Term) -> Grid:
        """Of an explicit function that is plainly smooth everywhere."""
        body, unknowns = in_coordinates(function)
        names = [x for row in unknowns for x in row]
        require(all(map(Context().known.shows, smoothness(body, *names))), "the function may not be smooth")
        place = dict(zip(names, (entry for row in self.matrix(point) for entry in row), strict=True))
        return [[self._simple(substitute(derivative(body, x), place)) for x in row] for row in unknowns]

    def _expectation(self, term: Term, outcome: int) -> Grid:
        """The mean over the outcomes at which what is given has the same value."""
        classes: dict[tuple[Term, ...], list[int]] = {}
        for other in self.outcomes:
            seen = tuple(entry for given in term.args[1:] for row in self.matrix(given, other) for entry in row)
            require(all(entry.op == "num" for entry in seen), "outcomes cannot be told apart")
            classes.setdefault(seen, []).append(other)
        for alike in classes.values():
            mean = self._total([self.matrix(term.args[0], other) for other in alike], ONE / len(alike))
            self._done |= {(term, other): mean for other in alike}
        return self._done[term, outcome]

    def _total(self, matrices: list[Grid], scale: Term) -> Grid:
        rows = zip(*matrices, strict=True)
        return [[self._simple(scale * add(*entries)) for entries in zip(*row, strict=True)] for row in rows]

    def scalar(self, term: Term, outcome: int = 0) -> Term:
        """The term with its traces, determinants and entries worked out, outside the bodies of binders."""
        if not has_matrices(term):
            return term
        if term.op not in SCALARS:
            require(term.op not in BINDERS or not is_random(term), "a random quantity stands under a sum or the like")
            kept = inner_args(term)
            return build(term.op, (*kept, *(self.scalar(arg, outcome) for arg in outer_args(term))), term.data)
        check_fit(term)
        require(term.op != "value_at", "the function is not known")
        matrix = self.matrix(term.args[0], outcome)
        if term.op in SPECTRAL or term.op == "vector_norm":
            return self._measured(term, matrix)
        if term.op == "determinant":
            return self.minors(matrix)[-1]
        if term.op == "trace":
            return add(*(row[i] for i, row in enumerate(matrix)))
        i, j = map(literal, term.args[1:])
        require(i < len(matrix) and j < len(matrix[i]), "no such entry")
        self._needs(*map(defined, term.args[1:]))
        return matrix[i][j]

    def _measured(self, term: Term, matrix: Grid) -> Term:
        require(bool(matrix and matrix[0]), "the matrix is empty")
        mirror = _transposed(matrix, len(matrix[0]))
        if term.op == "vector_norm":
            return _folded("add" if term.data == "1" else "max", [self._simple(call("abs", x)) for x in mirror[0]])
        if term.op == "spectral_norm":
            wide, tall = sorted([matrix, mirror], key=len)
            return _folded("max", eigenvalues(self.times(wide, tall, len(wide)))) ** HALF
        self._needs(*_equal(matrix, mirror))
        return _folded(term.op.removeprefix("eig"), eigenvalues(matrix))

    def relations(self, proposition: Term) -> list[Term]:
        """Scalar relations that together say the same as a property of matrices."""
        check_fit(proposition)
        outcomes = self.outcomes if any(map(is_random, proposition.args)) else [0]
        return list(dict.fromkeys(found for k in outcomes for found in self._relations(proposition, k)))

    def _relations(self, proposition: Term, outcome: int) -> Iterator[Term]:
        op, (rows, cols) = proposition.op, map(literal, shape(proposition.args[0]))
        matrix = self.matrix(proposition.args[0], outcome)
        mirror = _transposed(matrix, cols)
        if op == "is_equal":
            yield from _equal(matrix, self.matrix(proposition.args[1], outcome))
        elif op == "is_orthogonal":
            yield from _equal(self.times(mirror, matrix, cols), _diagonal([ONE] * cols))
        elif op in ("is_invertible", "is_full_rank"):
            if rows != cols:
                matrix = self.times(matrix, mirror, rows) if rows < cols else self.times(mirror, matrix, cols)
            yield call("!=", self.minors(matrix)[-1], 0)
        else:
            yield from _equal(matrix, mirror)
            # The eigenvalues are real, so they have the signs of the coefficients of the characteristic polynomial.
            for minor in self.minors(matrix)[1:] if op != "is_symmetric" else ():
                yield call(">" if op == "is_positive_definite" else ">=", minor, 0)


def in_coordinates(function: Term) -> tuple[Term, Grid]:
    """The body of an explicit function of a matrix of literal size, and the variables that stand for its entries."""
    body, x = function.args
    require(body.sort is Sort.NUMBER and x.op == "matrix" and not is_random(function), "not a function of a matrix")
    require(not any(other.data.startswith(PREFIX) for other in body.free), "the names are taken")
    entries = Entries(Context(), body)
    written = entries.scalar(without_roots(body))
    require(not has_matrices(written), "the function is not explicit")
    needs = [need for condition in entries.conditions for need in _spelled_out(condition)]
    require(all(map(Context().known.shows, needs)), "the function may not be defined everywhere")
    return written, entries.matrix(x)


def _has_nested_functions(term: Term) -> bool:
    def is_function(node: Term) -> bool:
        is_whole_power = node.op == "pow" and node.args[1].op == "num" and node.args[1].data.denominator == 1
        return bool(node.args) and node.op not in ("add", "mul", "neg", "div") and not is_whole_power

    return any(
        is_function(inner) for node in filter(is_function, subterms(term)) for inner in list(subterms(node))[:-1]
    )


def _spelled_out(condition: Term) -> tuple[Term, ...]:
    return definedness(condition.args[0]) if condition.op == "defined" else (condition,)


def _folded(op: str, values: list[Term]) -> Term:
    values = values if op == "add" else list(dict.fromkeys(values))
    if op != "add" and all(value.op == "num" for value in values):
        return num((max if op == "max" else min)(value.data for value in values))
    return values[0] if len(values) == 1 else call(op, *values)


def _diagonal(values: list[Term]) -> Grid:
    return [[value if i == j else ZERO for j in range(len(values))] for i, value in enumerate(values)]


def _transposed(matrix: Grid, cols: int) -> Grid:
    return [[row[j] for row in matrix] for j in range(cols)]


def _equal(first: Grid, second: Grid) -> Iterator[Term]:
    pairs = (pair for rows in zip(first, second, strict=True) for pair in zip(*rows, strict=True))
    return (call("==", a, b) for a, b in pairs if a is not b)
