"""Fast, untrusted evaluation of formulas about matrices and explicit functions, in floating point."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from math import inf, isfinite, pi
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.linear import SIGNS, difference
from symgeo.kernel.matrices.entries import in_coordinates
from symgeo.kernel.regularity import smoothness
from symgeo.kernel.rules import unknowns
from symgeo.kernel.rules.matrices import derivative_at
from symgeo.strategies.points.numeric import value as ball_value
from symgeo.terms import RELATIONS, Sort, Term, substitute
from symgeo.terms.matrices import PROPERTIES, SEQUENCES, has_matrices
from symgeo.terms.operators.logic import BRANCHING, branches

Value: TypeAlias = Any  # a float, an array, or the term of an explicit function
Values: TypeAlias = Mapping[Term, Value]
_ROUNDING = 1e-9
_PLACES = (0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, pi / 2, -pi / 2, pi, 5.0, -5.0, 40.0, -40.0)
_STEP = 2.0**-9


class Undefined(Exception):
    pass


def _must(holds: Any) -> None:
    if not holds:
        raise Undefined


def _is_close(left: Value, right: Value) -> bool:
    return bool(np.abs(left - right).max(initial=0) <= _ROUNDING * (1e-3 + np.abs(left).max(initial=0)))


def _has_full_rank(matrix: Value) -> bool:
    singular = np.linalg.svd(matrix, compute_uv=False)
    return bool(singular.min(initial=inf) > 1e-12 * singular.max(initial=0))


def _inverse(matrix: Value) -> Value:
    _must(_has_full_rank(matrix))
    return np.linalg.inv(matrix)


def _eigenvalues(matrix: Value) -> Value:
    _must(matrix.size and _is_close(matrix, matrix.T))
    return np.linalg.eigvalsh(matrix)


def _entry(matrix: Value, i: float, j: float) -> Value:
    _must(i in range(matrix.shape[0]) and j in range(matrix.shape[1]))
    return matrix[int(i), int(j)]


def _power(base: float, exponent: float) -> float:
    base = 0.0 if -1e-13 < base < 0 else base
    _must((base > 0 or exponent == int(exponent) or base == 0) and (base != 0 or exponent >= 0))
    return float(base**exponent)


def _block_diagonal(*blocks: Value) -> Value:
    return np.block(
        [[a if i == j else np.zeros((len(a), b.shape[1])) for j, b in enumerate(blocks)] for i, a in enumerate(blocks)]
    )


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: reduce(float.__mul__, parts),
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "pow": _power,
    "abs": abs,
    "max": max,
    "min": min,
    "cos": np.cos,
    "sin": np.sin,
    "matrix_add": lambda *parts: sum(parts),
    "matrix_mul": lambda *parts: reduce(np.matmul, parts),
    "matrix_scale": lambda factor, matrix: factor * matrix,
    "matrix_transpose": lambda matrix: matrix.T,
    "matrix_inverse": _inverse,
    "matrix_power": lambda matrix, n: np.linalg.matrix_power(_inverse(matrix) if n < 0 else matrix, abs(int(n))),
    "matrix_identity": lambda n: np.eye(int(n)),
    "matrix_zero": lambda rows, cols: np.zeros((int(rows), int(cols))),
    "matrix_selector": lambda n, offset, k: np.eye(int(n))[:, int(offset) : int(offset + k)],
    "matrix_block_diagonal": _block_diagonal,
    "trace": np.ndarray.trace,
    "determinant": lambda matrix: np.linalg.det(matrix) if _has_full_rank(matrix) else 0.0,
    "entry": _entry,
    "spectral_norm": lambda matrix: np.linalg.norm(matrix, 2),
    "eigmin": lambda matrix: _eigenvalues(matrix)[0],
    "eigmax": lambda matrix: _eigenvalues(matrix)[-1],
}


@lru_cache(maxsize=2000)
def _coordinates(function: Term) -> tuple[Term, list[Term]]:
    if function.args[1].op == "var":
        return function.args[0], [function.args[1]]
    body, names = in_coordinates(function)
    return body, [name for row in names for name in row]


def _slope(body: Term, x: Term, place: dict[Term, float]) -> float:
    """Undefined at a kink."""
    left, middle, right = (evaluate(body, {**place, x: place[x] + step}) for step in (-1e-6, 0, 1e-6))
    _must(abs(left + right - 2 * middle) <= 1e-9 * (1 + abs(middle)))
    return float(evaluate(derivative(body, x), place))


def _gradient(function: Term, point: Value) -> Value:
    body, names = _coordinates(function)
    place = dict(zip(names, map(float, np.ravel(point)), strict=True))
    return np.reshape([_slope(body, x, place) for x in names], np.shape(point))


@lru_cache(maxsize=2000)
def _by_chain_rule(term: Term) -> Term:
    return derivative_at(term)[1].args[1]


class _Evaluation:
    def __init__(self, values: Values) -> None:
        self.values, self._done = values, dict(values)

    def __call__(self, term: Term) -> Value:
        if term not in self._done:
            found = self._of(term)
            self._done[term] = found = float(found) if term.sort is Sort.NUMBER else found
            _must(term.sort is not Sort.NUMBER or isfinite(found))
        return self._done[term]

    def _of(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op == "num":
            return term.data
        if op in _OPERATIONS:
            return _OPERATIONS[op](*map(self, args))
        if op in FUNCTIONS:
            with ctx.workprec(64):
                return FUNCTIONS[op].value(*(arb(self(arg)) for arg in args)).mid()
        if op in BRANCHING:
            taken = next((branch for branch, condition in branches(term) if holds(condition, self.values)), None)
            _must(taken)
            return self(taken or term)
        return self._of_matrix(term) if term.sort is Sort.MATRIX else self._of_number(term)

    def _of_matrix(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op == "matrix_explicit":
            return np.reshape(list(map(self, args)), (-1, term.data))
        if op == "matrix_blocks":
            return np.block([list(map(self, args[k : k + term.data])) for k in range(0, len(args), term.data)])
        if op in SEQUENCES:
            (body, index), first, last = args[0].args, self(args[1]), self(args[2])
            entries = [evaluate(body, {**self.values, index: k}) for k in map(float, np.arange(first, last + 1))]
            return np.diag(entries) if op == "matrix_diagonal" else np.reshape(entries, (-1, 1))
        if op == "gradient_at":
            return _gradient(self(args[0]), self(args[1]))
        require(op == "matrix_gradient", "no way to evaluate it")
        return self(_by_chain_rule(term))

    def _of_number(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op == "lambda":
            return term
        if op == "vector_norm":
            return np.linalg.norm(np.ravel(self(args[0])), 1 if term.data == "1" else inf)
        if op in ("apply", "value_at"):
            body, place = self(args[0]), dict(self.values)
            for argument in args[1:]:
                require(body.op == "lambda", "no way to evaluate it")
                place[body.args[1]], body = self(argument), body.args[0]
            return evaluate(body, place)
        if op == "diff" and has_matrices(term):
            return self(_by_chain_rule(term))
        require(not has_matrices(term) and bool(args), "no way to evaluate it")
        explicit = substitute(term, {f: given for f, given in self.values.items() if isinstance(given, Term)})
        if op == "diff" and term.data == 1:
            body, x = explicit.args[:2]
            return _slope(body, x, {**self.values, x: self(args[2])})
        with ctx.workprec(64):
            number = ball_value(explicit, {x: arb(self(x)) for x in explicit.free})
        require(number.is_finite(), "no way to evaluate it")
        return number.mid()


def evaluate(term: Term, values: Values) -> Value:
    """Raises `Undefined`, or `Rejected` if it cannot tell."""
    try:
        with np.errstate(all="ignore"):
            return _Evaluation(values)(term)
    except ZeroDivisionError:
        raise Undefined from None
    except (OverflowError, ValueError, np.linalg.LinAlgError):
        raise Rejected("out of range") from None


class Profile(NamedTuple):
    """The least and greatest slope and curvature of a function along its axes, and its longest gradient."""

    slopes: tuple[float, float]
    bends: tuple[float, float]
    steepness: float


@lru_cache(maxsize=2000)
def profile(function: Term) -> Profile:
    body, names = _coordinates(function)
    slopes, bends = [], []
    for x in names:
        place = dict.fromkeys(names, 0.0)
        near = np.array([[evaluate(body, {**place, x: t + k * _STEP}) for k in (-1, 0, 1)] for t in _PLACES])
        slopes.append(np.diff(near) / _STEP)
        bends.append(np.diff(near, 2) / _STEP**2)
    steepness = np.linalg.norm(np.abs(slopes).max(axis=(1, 2)))
    return Profile((np.min(slopes), np.max(slopes)), (np.min(bends), np.max(bends)), float(steepness))


def best_constant(op: str, function: Term) -> float:
    """The sharpest for which a function has a property. It is infinite if the function seems to have none."""
    (_, _), (least, most), steepness = profile(function)
    found = {"is_lipschitz": steepness, "is_strongly_convex": least}.get(op, max(most, -least))
    return found if abs(found) < 19 else found * inf


def _function_has(statement: Term, values: Values) -> bool:
    op, function = statement.op, evaluate(statement.args[0], values)
    require(function.op == "lambda" and function.args[0].sort is Sort.NUMBER, "not a function of one argument")
    slopes, bends, _ = profile(function)
    if op == "is_differentiable":
        return all(map(Context().known.shows, smoothness(*_with_names(function))))
    if len(statement.args) == 1:
        room = {"is_convex": bends[0], "is_concave": -bends[1], "is_increasing": slopes[0]}.get(op, -slopes[1])
    else:
        room = evaluate(statement.args[1], values) - best_constant(op, function)
    return bool((-room if op == "is_strongly_convex" else room) >= -1e-3)


def _with_names(function: Term) -> tuple[Term, ...]:
    body, names = _coordinates(function)
    return body, *names


def _matrix_has(op: str, matrix: Value, *others: Value) -> bool:
    if op == "is_equal":
        return _is_close(matrix, others[0])
    if op == "is_orthogonal":
        return _is_close(matrix.T @ matrix, np.eye(len(matrix)))
    if op in ("is_invertible", "is_full_rank"):
        return _has_full_rank(matrix)
    if op == "is_symmetric" or not matrix.size or not _is_close(matrix, matrix.T):
        return _is_close(matrix, matrix.T)
    least, rounding = _eigenvalues(matrix)[0], _ROUNDING * (1e-3 + np.abs(matrix).max())
    return bool(least > rounding if op == "is_positive_definite" else least >= -rounding)


def trial_points(x: Term, values: Values) -> Iterator[Value]:
    """Where a statement about every number or matrix is tried: at some places, and near the values in sight."""
    shape = tuple(int(evaluate(size, values)) for size in x.args)
    known = [given for given in values.values() if not isinstance(given, Term) and np.shape(given) == shape][:4]
    directions = (
        [np.ones(shape), np.eye(shape[0], shape[1]), np.cos(np.arange(np.prod(shape)) * 2).reshape(shape)]
        if shape
        else [1]
    )
    yield from (t * direction for direction in directions for t in (600.0, -600.0, *_PLACES))
    yield from (given + t * direction for given in known for direction in directions for t in (0, 0.01, -0.01))


def margin(relation: Term, values: Values) -> float:
    """By how much the first side of `difference` exceeds the second, from -1 to 1. Within rounding it is 0."""
    evaluation = evaluate(Term("matrix_explicit", relation.args, 2), values)
    left, right = evaluation[0, ::-1] if relation.op[0] == "<" else evaluation[0]
    share = float((left - right) / (abs(left) + abs(right) + 1e-3))
    return share if abs(share) > _ROUNDING else 0.0


def holds(proposition: Term, values: Values) -> bool:
    """It does not hold where it is undefined. Raises `Rejected` if it cannot tell."""
    op, args = proposition.op, proposition.args
    try:
        if op in RELATIONS:
            return int(np.sign(margin(proposition, values))) in SIGNS[difference(proposition)[1]]
        if op in PROPERTIES:
            return _matrix_has(op, *(evaluate(arg, values) for arg in args))
        if op in unknowns.PROPERTIES:
            return _function_has(proposition, values)
        if op in ("integer", "is_finite"):
            return bool(np.all(evaluate(args[0], values) % 1 == 0)) or op == "is_finite"
    except Undefined:
        return False
    if op in ("and", "either"):
        return (all if op == "and" else any)(holds(part, values) for part in args)
    if op == "implies":
        return not holds(args[0], values) or holds(args[1], values)
    require(op == "for_every", "no way to evaluate it")
    return all(holds(args[0], {**values, args[1]: point}) for point in trial_points(args[1], values))
