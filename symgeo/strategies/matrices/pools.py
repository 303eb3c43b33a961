"""Small exact values for matrices, sequences and numbers, of each of the kinds that conditions tend to ask for."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import TypeAlias

from symgeo.terms import Term, add, call, num, var
from symgeo.terms.matrices import explicit

Rows: TypeAlias = list[list[Fraction]]
_PLAIN_NUMBERS = ("1", "2", "1/2", "0", "3", "1/4", "-1", "5", "10")


def as_term(rows: Rows) -> Term:
    return explicit([[num(entry) for entry in row] for row in rows])


def _times(left: Rows, right: Rows) -> Rows:
    return [[sum(map(Fraction.__mul__, row, col), Fraction()) for col in zip(*right, strict=True)] for row in left]


def _plus(left: Rows, right: Rows) -> Rows:
    return [list(map(Fraction.__add__, *rows)) for rows in zip(left, right, strict=True)]


def _transposed(rows: Rows) -> Rows:
    return [list(col) for col in zip(*rows, strict=True)]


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

    def _kinds(self, rows: int, cols: int) -> Iterator[Rows]:
        yield self._generic(rows, cols)
        frame = [row[:cols] for row in self._orthogonal(max(rows, cols))[:rows]]
        if rows == cols:
            root = self._generic(rows, self.rng.randint(1, rows))
            gram, generic = _times(root, _transposed(root)), self._generic(rows, rows)
            yield _plus(generic, _transposed(generic))
            yield gram
            yield _plus(gram, _unit(rows, rows))
            yield _plus(generic, [[-x for x in row] for row in _transposed(generic)])
            part = frame[: self.rng.randint(1, rows)]
            yield _times(_transposed(part), part)
        yield frame
        yield _times(self._generic(rows, 1), self._generic(1, cols))
        yield [[entry * self.rng.randint(1, self.spread) for entry in row] for row in _unit(rows, cols)]

    def matrices(self, rows: int, cols: int) -> Iterator[Term]:
        kinds = list(self._kinds(rows, cols))
        if self.rng.random() < 0.3:
            self.rng.shuffle(kinds)
        zero = [[Fraction(0)] * cols] * rows
        return map(as_term, [*[*kinds, _unit(rows, cols)][:: self.direction], zero])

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
