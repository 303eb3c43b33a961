"""Sums of words in matrices that do not commute, with scalar coefficients, reduced by true relations.

A letter is a matrix term that is treated as a whole, or the transpose of one. The empty word is an identity matrix.
Every step replaces a sum by an equal one, so a sum that reduces to nothing is zero. The converse can fail.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.matrices.shapes import is_square, shape
from symgeo.terms import ONE, ZERO, Term, add, call, order, subterms
from symgeo.terms.matrices import identity, product, transposed

Word: TypeAlias = tuple[Term, ...]
_MOST_STEPS = 30_000
_MOST_WORDS = 600
_MOST_CONSEQUENCES = 12
_LONGEST_OVERLAP = 7


def rank(word: Word) -> tuple[int, list[tuple[int, str, str, int]]]:
    return len(word), list(map(order, word))


def plain(letter: Term) -> Term:
    return letter.args[0] if letter.op == "matrix_transpose" else letter


def letters_of(matrix: Term) -> Word:
    return matrix.args if matrix.op == "matrix_mul" else (matrix,)


@dataclass(frozen=True)
class Sum:
    rows: Term
    cols: Term
    parts: dict[Word, Term]

    @staticmethod
    def of(*word: Term) -> Sum:
        return Sum(shape(word[0])[0], shape(word[-1])[1], {word: ONE})

    @staticmethod
    def unit(size: Term, coefficient: Term = ONE) -> Sum:
        return Sum(size, size, {(): coefficient})

    def only(self, word: Word, coefficient: Term = ONE) -> Sum:
        return Sum(self.rows, self.cols, {word: coefficient})

    @property
    def term(self) -> Term:
        summands = []
        for word in sorted(self.parts, key=rank):
            matrix = product(*word) if word else identity(self.rows)
            summands.append(matrix if self.parts[word] is ONE else call("matrix_scale", self.parts[word], matrix))
        if not summands:
            return Term("matrix_zero", (self.rows, self.cols))
        return summands[0] if len(summands) == 1 else Term("matrix_add", tuple(summands))


class Words:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.rules: dict[Word, Sum] = {}
        self.symmetric: set[Term] = set()
        self.steps = 0
        self._consequences = 0
        self._pending: list[Sum] = []
        self._compared: set[tuple[Word, Word]] = set()

    def joined(self, left: Term, right: Term) -> Sum | None:
        """What two neighbouring letters make together, if they do."""
        return None

    def is_nonzero(self, scalar: Term) -> bool:
        return 0 not in self.context.signs(scalar)

    def collect(self, rows: Term, cols: Term, pairs: Iterable[tuple[Word, Term]]) -> Sum:
        lists: dict[Word, list[Term]] = {}
        for word, coefficient in pairs:
            lists.setdefault(word, []).append(coefficient)
        require(len(lists) <= _MOST_WORDS, "a sum of matrices is too large to expand")
        totals = {word: add(*coefficients) for word, coefficients in lists.items()}
        totals = {word: self.context.expanded(total) if total.args else total for word, total in totals.items()}
        return Sum(rows, cols, {word: total for word, total in totals.items() if total is not ZERO})

    def plus(self, *sums: Sum) -> Sum:
        return self.collect(sums[0].rows, sums[0].cols, (pair for each in sums for pair in each.parts.items()))

    def scaled(self, value: Sum, scalar: Term | int) -> Sum:
        return self.collect(value.rows, value.cols, ((word, c * scalar) for word, c in value.parts.items()))

    def minus(self, first: Sum, second: Sum) -> Sum:
        return self.plus(first, self.scaled(second, -1))

    def concatenated(self, *sums: Sum) -> Sum:
        """The product, with no relation applied."""

        def step(left: Sum, right: Sum) -> Sum:
            pairs = ((u + v, a * b) for u, a in left.parts.items() for v, b in right.parts.items())
            return self.collect(left.rows, right.cols, pairs)

        return reduce(step, sums)

    def times(self, *sums: Sum) -> Sum:
        return reduce(lambda left, right: self.reduced(self.concatenated(left, right)), sums)

    def mirrored(self, word: Word) -> Word:
        def mirror(letter: Term) -> Term:
            is_own = letter in self.symmetric or letter.op == "matrix_diagonal" or shape(letter) == (ONE, ONE)
            return letter if is_own else transposed(letter)

        return tuple(map(mirror, reversed(word)))

    def flipped(self, value: Sum) -> Sum:
        """The transpose, with no relation applied."""
        return self.collect(value.cols, value.rows, ((self.mirrored(word), c) for word, c in value.parts.items()))

    def rewritten(self, word: Word) -> list[tuple[Word, Term]] | None:
        """One step of reduction, or None if the word allows none."""
        self.steps += 1
        require(self.steps <= _MOST_STEPS, "the reduction of words does not settle")
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                found = self.rules.get(word[start:end]) or (self.joined(*word[start:end]) if end - start == 2 else None)
                if found:
                    return [(word[:start] + inner + word[end:], c) for inner, c in found.parts.items()]
        return None

    def reduced(self, value: Sum) -> Sum:
        while True:
            steps = {word: self.rewritten(word) for word in value.parts}
            if all(step is None for step in steps.values()):
                return value
            steps = {word: [(word, ONE)] if step is None else step for word, step in steps.items()}
            pairs = ((new, c * factor) for word, c in value.parts.items() for new, factor in steps[word] or ())
            value = self.collect(value.rows, value.cols, pairs)

    def relate(self, *zeros: Sum) -> None:
        """Take these sums, their transposes and a bounded number of their consequences to be zero."""
        self._pending += [side for zero in zeros for side in (zero, self.flipped(zero))]
        self._absorb()
        for consequence in self._overlaps():
            if self._consequences < _MOST_CONSEQUENCES and self.reduced(consequence).parts:
                self._consequences += 1
                self._pending += [consequence, self.flipped(consequence)]
                self._absorb()

    def _absorb(self) -> None:
        while self._pending:
            zero = self.reduced(self._pending.pop(0))
            if not (lead := self._lead(zero)):
                continue
            rest = Sum(zero.rows, zero.cols, {word: c for word, c in zero.parts.items() if word != lead})
            for old in [old for old in self.rules if _contains(old, lead)]:
                value = self.rules.pop(old)
                self._pending.append(self.minus(value.only(old), value))
            self.rules[lead] = value = self.scaled(rest, -1 / zero.parts[lead])
            if len(lead) == 1 and value.parts == {(transposed(lead[0]),): ONE}:
                self.symmetric.add(plain(lead[0]))
            if list(value.parts) == [()] and all(map(is_square, lead)) and self.is_nonzero(value.parts[()]):
                # For square matrices, a left inverse is a right inverse.
                self._pending.append(self.minus(value.only(lead[1:] + lead[:1]), value))

    def _lead(self, zero: Sum) -> Word:
        """The word to be rewritten: an expectation or a symbol that can be solved for, or else the largest."""
        letters = [plain(letter) for word in zero.parts for letter in word]
        for op in ("matrix_expectation", "matrix_gradient", "matrix_item", "matrix"):
            for word in sorted(zero.parts, key=rank, reverse=True):
                if len(word) != 1 or (lone := plain(word[0])).op != op or not self.is_nonzero(zero.parts[word]):
                    continue
                if sum(lone in subterms(letter, bound=True) for letter in letters) == 1:
                    return word
        largest = max(zero.parts, key=rank, default=())
        return largest if largest and self.is_nonzero(zero.parts[largest]) else ()

    def _overlaps(self) -> Iterator[Sum]:
        """For each word that two rules can rewrite, the difference of the results."""
        for left, first in list(self.rules.items()):
            for right, second in list(self.rules.items()):
                if (left, right) in self._compared:
                    continue
                self._compared.add((left, right))
                for shared in range(1, min(len(left), len(right))):
                    if left[-shared:] == right[:shared] and len(left) + len(right) - shared <= _LONGEST_OVERLAP:
                        one_way = self.concatenated(first, Sum.of(*right[shared:]))
                        yield self.minus(one_way, self.concatenated(Sum.of(*left[:-shared]), second))


def _contains(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word)))
