"""Small exact values for matrices, functions and numbers, of each of the kinds that conditions tend to ask for."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from random import Random
from typing import TypeAlias

from symgeo.terms import HALF, ZERO, Term, add, call, num, substitute, var
from symgeo.terms.matrices import explicit, identity, product, transposed

Rows: TypeAlias = list[list[Fraction]]
_PLAIN_NUMBERS = ("1", "2", "1/2", "0", "3", "1/4", "-1", "5", "10")
_LARGEST_GENERIC = 4
_T = var("t")
_BOWLS = [_T**2 / 2, _T, (1 + _T**2) ** HALF, call("abs", _T), call("max", _T, 0), call("exp", _T), _T**4]
_CURVES = [
    *_BOWLS,
    call("cos", _T),
    ZERO,
    -(_T**2) / 2,
    -_T,
    call("min", _T, 0),
    -call("exp", -_T),
    _T**3,
    call("atan", _T),
]
_WEIGHTS = list(map(Fraction, ["1", "1", "2", "4", "1/2", "1/4", "0"]))


def as_term(rows: Rows) -> Term:
    return explicit([[num(entry) for entry in row] for row in rows])


def _times(left: Rows, right: Rows) -> Rows:
    return [[sum(map(Fraction.__mul__, row, col), Fraction()) for col in zip(*right, strict=True)] for row in left]


def _plus(left: Rows, right: Rows) -> Rows:
    return [list(map(Fraction.__add__, *rows)) for rows in zip(left, right, strict=True)]


def _transposed(rows: Rows) -> Rows:
    return [list(col) for col in zip(*rows, strict=True)]


def _gram(rows: Rows) -> Rows:
    return _times(_transposed(rows), rows)


def _unit(rows: int, cols: int) -> Rows:
    return [[Fraction(i == j) for j in range(cols)] for i in range(rows)]


class Pools:
    """Entries are whole numbers of size at most `spread`; from a spread of 4 on, they are also scaled.

    The least special values usually come first, so that a condition gets no more than it asks for.
    """

    def __init__(self, rng: Random, spread: int, *, plainest_first: bool) -> None:
        self.rng, self.spread, self.direction = rng, spread, -1 if plainest_first else 1

    def _generic(self, rows: int, cols: int) -> Rows:
        scale = Fraction(4) ** self.rng.randint(-2, 1) if self.spread >= 4 else Fraction(1)
        return [[scale * self.rng.randint(-self.spread, self.spread) for _ in range(cols)] for _ in range(rows)]

    def _orthogonal(self, size: int) -> Rows:
        """A product of reflections, which has rational entries."""
        result = _unit(size, size)
        for _ in range(self.rng.randint(1, 2)):
            v = self._generic(size, 1)
            if length := _times(_transposed(v), v)[0][0]:
                result = _times(result, _plus(_unit(size, size), _times(v, [[-2 * x / length for (x,) in v]])))
        return result

    def _frame(self, rows: int, cols: int) -> Rows:
        return [row[:cols] for row in self._orthogonal(max(rows, cols))[:rows]]

    def _diagonal(self, rows: int, cols: int, *, signed: bool) -> Rows:
        entries = self._generic(rows, 1)
        return [
            [(x if signed else abs(x)) * one for one in row]
            for (x,), row in zip(entries, _unit(rows, cols), strict=True)
        ]

    def _kinds(self, rows: int, cols: int) -> list[Callable[[], Rows]]:
        def with_mirror(sign: int) -> Rows:
            generic = self._generic(rows, rows)
            return _plus(generic, [[sign * x for x in row] for row in _transposed(generic)])

        def semidefinite() -> Rows:
            return _gram(self._generic(self.rng.randint(1, rows), rows))

        square: list[Callable[[], Rows]] = [
            partial(with_mirror, 1),
            semidefinite,
            lambda: _plus(semidefinite(), _unit(rows, rows)),
            partial(with_mirror, -1),
            lambda: _gram(self._frame(self.rng.randint(1, rows), rows)),
        ]
        return [
            partial(self._generic, rows, cols),
            *(square if rows == cols else []),
            partial(self._frame, rows, cols),
            lambda: _times(self._generic(rows, 1), self._generic(1, cols)),
            *(partial(self._diagonal, rows, cols, signed=signed) for signed in (True, False)),
        ]

    def matrices(self, rows: int, cols: int) -> Iterator[Term]:
        if max(rows, cols) > _LARGEST_GENERIC:
            yield from self._patterned(rows, cols)
        else:
            kinds = self._kinds(rows, cols)
            if self.rng.random() < 0.4:
                self.rng.shuffle(kinds)
            kinds.append(partial(_unit, rows, cols))
            yield from (as_term(kind()) for kind in kinds[:: self.direction])
        yield as_term([[Fraction(0)] * cols] * rows)

    def _patterned(self, rows: int, cols: int) -> Iterator[Term]:
        """Large matrices that are short to write down, for claims that forget a dimension."""
        i = var("i")
        ones, other_ones = (call("matrix_column", call("lambda", 1, i), 1, size) for size in (rows, cols))
        patterns = [ones if cols == 1 else product(ones, transposed(other_ones))]
        patterns.append(identity(num(rows)) if rows == cols else as_term(_unit(rows, cols)))
        for entry in (i, 1 / i, (-1) ** i, 1 / i**4) if cols in (1, rows) else ():
            patterns.append(
                call("matrix_column" if cols == 1 else "matrix_diagonal", call("lambda", entry, i), 1, rows)
            )
        if self.direction < 0:
            yield patterns[1 if cols == rows else 0]
        for pattern in self.rng.sample(patterns[:2] * 2 + patterns, len(patterns)):
            scale = self.rng.choice([*map(Fraction, (1, 1, 1, 2, -1, rows)), Fraction(1, 2), Fraction(1, rows)])
            yield pattern if scale == 1 else call("matrix_scale", scale, pattern)

    def curves(self, x: Term, coordinates: list[Term], *, may_tilt: bool) -> Iterator[Term]:
        """Functions of x, each a sum over its coordinates: quadratic, linear, kinked, periodic and growing ones."""
        shapes = self.rng.sample(_CURVES, len(_CURVES)) if self.direction > 0 else _CURVES
        for curve in [*_CURVES[: self.rng.randint(0, 1)], *shapes]:
            is_plain = self.direction < 0 or self.rng.random() < 0.5
            weights = [1 if is_plain else self.rng.choice(_WEIGHTS) for _ in coordinates]
            body = add(*(w * substitute(curve, {_T: y}) for w, y in zip(weights, coordinates, strict=True) if w))
            if not is_plain:
                tilt, lift = (self.rng.choice([0, 0, 0, 1, -1]) for _ in range(2))
                body = add(body, tilt * coordinates[0] if tilt and may_tilt else 0, lift)
            yield call("lambda", body, x)

    def random_matrices(self, rows: int, cols: int, bits: range, outcomes: int) -> Iterator[Term]:
        """Arbitrary values; or values made from uncorrelated signs that depend only on these bits of the outcome."""

        def signs(outcome: int) -> Rows:
            masks = [(k % (2 ** len(bits) - 1) + 1) << bits.start for k in range(rows * cols)]
            flat = [Fraction((-1) ** (outcome & mask).bit_count()) for mask in masks]
            return [flat[start : start + cols] for start in range(0, len(flat), cols)]

        white, mixing, mean = list(map(signs, range(outcomes))), self._generic(rows, rows), self._generic(rows, cols)
        mixed, scale = [_times(mixing, value) for value in white], self.rng.randint(2, 3)
        arbitrary = [self._generic(rows, cols) for _ in range(outcomes)]
        centred = [*arbitrary[: outcomes // 2], *([[-x for x in r] for r in v] for v in arbitrary[: outcomes // 2])]
        scaled = [[[scale * x for x in row] for row in value] for value in white]
        for values in (arbitrary, centred, [_plus(value, mean) for value in mixed], mixed, scaled, white)[
            :: self.direction
        ]:
            yield Term("matrix_outcomes", tuple(map(as_term, values)))

    def functions(self, arity: int) -> Iterator[Term]:
        arguments = [var(f"k{place}" if place else "k") for place in range(arity)]
        k = add(*((place + 1) * argument for place, argument in enumerate(arguments)))
        a, b = (self.rng.randint(1, self.spread) for _ in range(2))
        bodies = [a * k - b - 1, a / (1 + (k - b) ** 2), b + a * k**2, a / (b + k**2), num(a), num(1)]
        for body in bodies[:: self.direction]:
            for argument in reversed(arguments):
                body = call("lambda", body, argument)
            yield body

    def numbers(self, is_whole: bool) -> Iterator[Term]:
        reach = self.spread + 1
        drawn = [Fraction(self.rng.randint(-reach, reach), self.rng.randint(1, self.spread)) for _ in range(4)]
        for value in [*drawn * (self.direction > 0), *map(Fraction, _PLAIN_NUMBERS)]:
            yield from [num(value)] * (value.denominator == 1 or not is_whole)
