"""Random matrix formulas keep their value under both normal forms, as NumPy computes it."""

import math
from fractions import Fraction
from itertools import product as cartesian
from random import Random

import numpy as np
import pytest
from scipy.linalg import block_diag

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.matrices.entries import Entries
from symgeo.kernel.matrices.normal_form import Algebra
from symgeo.terms import ONE, Term, call, num, substitute, var
from symgeo.terms.matrices import RANDOM, boxed, explicit, grid, identity, product, transposed

n, m, c, i = map(var, "nmci")
WHOLE = n + m
SIZES = (n, m, WHOLE, ONE)
U, S = Term("matrix", (n, n), "U"), Term("matrix", (n, n), "S")
x, z = Term("matrix", (n, ONE, RANDOM), "x"), Term("matrix", (m, ONE, RANDOM), "z")
MEAN, SECOND = Term("matrix", (m, ONE), "mean"), Term("matrix", (m, m), "second")
OUTCOMES = list(cartesian(range(3), range(4)))


def mean_of(matrix, *given):
    return call("matrix_expectation", matrix, *given)


CONTEXT = Context.of(
    [
        *(call("integer", size) for size in (n, m)),
        *(call(">=", size, 1) for size in (n, m)),
        call(">", c, 0),
        call("is_orthogonal", U),
        call("is_positive_definite", S),
        call("is_equal", mean_of(product(x, transposed(x)), z), S),
        call("is_equal", mean_of(z), MEAN),
        call("is_equal", mean_of(product(z, transposed(z))), SECOND),
    ]
)


class World:
    """Values that satisfy the context. An outcome is a pair: z depends on its first part, and x on both."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.numbers = {n: int(self.rng.integers(1, 4)), m: int(self.rng.integers(1, 4)), c: 1.5}
        size = self.numbers[n]
        root = self.rng.normal(size=(size, size)) + 3 * np.eye(size)
        zs = self.rng.normal(size=(3, self.numbers[m], 1))
        frames = [2 * np.linalg.qr(self.rng.normal(size=(4, size)))[0] for _ in range(3)]
        self.random = {x: lambda a, b: root @ frames[a][b][:, None], z: lambda a, b: zs[a]}
        self.fixed = {U: np.linalg.qr(root)[0] * self.rng.choice([-1, 1]), S: root @ root.T, MEAN: zs.mean(axis=0)}
        self.fixed[SECOND] = np.mean([each @ each.T for each in zs], axis=0)
        self.done = {}

    def __call__(self, term, outcome=(0, 0)):
        if (term, outcome) not in self.done:
            self.done[term, outcome] = self.value(term, outcome)
        return self.done[term, outcome]

    def entries(self, body, index, first, last, outcome):
        return [self(substitute(body, {index: num(k)}), outcome) for k in range(int(self(first)), int(self(last)) + 1)]

    def value(self, term, outcome):
        op, args = term.op, term.args
        if term in self.random:
            return self.random[term](*outcome)
        if op == "matrix":
            return self.fixed.setdefault(term, self.rng.normal(size=[int(self(size)) for size in args]))
        if op in ("num", "var"):
            return float(term.data) if op == "num" else self.numbers[term]
        if op == "summation":
            return sum(self.entries(*args, outcome))
        if op in ("matrix_diagonal", "matrix_column"):
            entries = np.array(self.entries(*args[0].args, *args[1:], outcome))
            return np.diag(entries) if op == "matrix_diagonal" else entries[:, None]
        if op == "matrix_expectation":
            alike = [o for o in OUTCOMES if all(np.array_equal(self(g, o), self(g, outcome)) for g in args[1:])]
            return np.mean([self(args[0], other) for other in alike], axis=0)
        if op in ("matrix_explicit", "matrix_blocks"):
            return np.block([[np.atleast_2d(self(part, outcome)) for part in row] for row in grid(term)])
        return OPERATIONS[op](*(self(arg, outcome) for arg in args))


def careful_inverse(matrix):
    if np.linalg.svd(matrix, compute_uv=False)[-1] < 1e-2 or np.linalg.cond(matrix) > 1e3:
        raise ZeroDivisionError
    return np.linalg.inv(matrix)


OPERATIONS = {
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: math.prod(parts),
    "neg": lambda a: -a,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "abs": abs,
    "exp": math.exp,
    "log": math.log,
    "trace": np.trace,
    "determinant": np.linalg.det,
    "entry": lambda a, row, col: a[int(row), int(col)],
    "matrix_add": lambda *parts: sum(parts),
    "matrix_mul": lambda *parts: parts[0] if len(parts) == 1 else np.linalg.multi_dot(parts),
    "matrix_scale": np.multiply,
    "matrix_transpose": np.transpose,
    "matrix_inverse": careful_inverse,
    "matrix_power": lambda a, k: np.linalg.matrix_power(a, int(k)),
    "matrix_identity": lambda size: np.eye(int(size)),
    "matrix_zero": lambda rows, cols: np.zeros((int(rows), int(cols))),
    "matrix_block_diagonal": block_diag,
    "matrix_selector": lambda total, offset, size: np.eye(int(total))[:, int(offset) : int(offset + size)],
}


def leaf(rng, rows, cols, is_random):
    options = [Term("matrix", (rows, cols), name) for name in "AB"]
    start = rng.choice([1, 2])
    sequence = call("lambda", rng.choice([i + c, 1 / i, c * i**2, c]), i), num(start), rows + start - 1
    if rows is cols:
        options += [identity(rows), call("matrix_diagonal", *sequence), *[U, S] * (rows is n)]
    if cols is ONE:
        options += [call("matrix_column", *sequence), *[x] * 6 * (is_random and rows is n)]
        options += [z] * 6 * (is_random and rows is m)
    return rng.choice(options)


def matrix(rng, rows, cols, depth, is_random=False):
    def part(height=rows, width=cols, is_random=is_random):
        return matrix(rng, height, width, depth - 1, is_random)

    if depth <= 0:
        return leaf(rng, rows, cols, is_random) if rows is not ONE else transposed(leaf(rng, cols, rows, is_random))
    inner = rng.choice(SIZES)
    options = [
        lambda: call("matrix_add", part(), part()),
        lambda: product(part(rows, inner), part(inner, cols)),
        lambda: product(part(rows, rows), part()),
        lambda: product(part(rows, ONE), part(ONE, cols)),
        lambda: transposed(part(cols, rows)),
        lambda: call("matrix_scale", rng.choice([c, scalar(rng, depth - 1, is_random)]), part()),
        lambda: mean_of(part(is_random=True), *rng.choice([[], [z], [x, z]] if is_random else [[]])),
        lambda: matrix(rng, rows, cols, 0, is_random),
    ]
    if rows is cols:
        options += [lambda: call("matrix_inverse", part(is_random=False)), lambda: call("matrix_power", part(), 2)]
        options += [lambda: call("matrix_add", identity(rows), part())]
    if rows is WHOLE:
        widths = (n, m) if cols is WHOLE else (cols,)
        options += [lambda: call("matrix_blocks", *(part(a, b) for a in (n, m) for b in widths), data=len(widths))] * 2
    if rows is cols is WHOLE:
        options += [lambda: call("matrix_block_diagonal", part(n, n), part(m, m))] * 2
    return rng.choice(options)()


def scalar(rng, depth, is_random=False):
    size = rng.choice(SIZES)
    square = matrix(rng, size, size, depth, is_random)
    return rng.choice([call("trace", square), call("determinant", square), call("entry", square, 0, size - 1)])


def formula(seed):
    rng = Random(seed)
    if seed % 4 == 0:
        return mean_of(matrix(rng, rng.choice((n, m, ONE)), rng.choice((n, m, ONE)), 3, True))
    return boxed(scalar(rng, 2 + seed % 2))


def compare(seed, normalise):
    """Whether the formula could be compared with its normal form."""
    term, world = formula(seed), World(seed)
    try:
        expected = world(term)
        found = world(normalise(term, world))
    except (ZeroDivisionError, OverflowError, Rejected):
        return False
    assert found == pytest.approx(expected, rel=1e-5, abs=1e-6 * (1 + np.abs(expected).max())), (seed, term)
    return True


def in_words(term, world):
    algebra = Algebra(CONTEXT, term)
    return algebra.tidy(algebra.matrix(term)).term


def in_entries(term, world):
    def exact(values):
        return explicit([[num(Fraction(value)) for value in row] for row in values])

    values = {symbol: exact(world(symbol)) for symbol in term.free if symbol.op == "matrix"}
    values |= {s: call("matrix_outcomes", *(exact(world(s, o)) for o in OUTCOMES)) for s in world.random}
    literal = substitute(term, values | {symbol: num(Fraction(value)) for symbol, value in world.numbers.items()})
    return explicit(Entries(Context(), literal).matrix(literal))


def test_words_keep_the_value():
    assert sum(compare(seed, in_words) for seed in range(240)) > 220


def test_entries_keep_the_value():
    assert sum(compare(seed, in_entries) for seed in range(40)) > 35


def test_the_comparison_notices_a_wrong_normal_form():
    with pytest.raises(AssertionError):
        for seed in range(20):
            compare(seed, lambda term, world: in_words(substitute(term, {c: 2 * c}), world))
