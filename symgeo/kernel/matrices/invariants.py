"""Traces, determinants and inverses of sums of words."""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.matrices.shapes import is_square, shape
from symgeo.kernel.matrices.structure import Structure
from symgeo.kernel.matrices.words import Sum, Word, letters_of, plain, rank
from symgeo.terms import ONE, ZERO, Term, add, call, mul, num, order
from symgeo.terms.matrices import product, transposed


def narrow_places(word: Word) -> list[int]:
    """The gaps, counting both ends, at which the dimension is 1."""
    widths = [shape(letter)[0] for letter in word] + [shape(letter)[1] for letter in word[-1:]]
    return [place for place, width in enumerate(widths) if width is ONE]


def _zero_sides(blocks: list[list[Sum]]) -> tuple[bool, bool]:
    """Whether there are blocks and all those below the diagonal are zero, and the same for those above it."""
    below = [block for k, row in enumerate(blocks) for block in row[:k]]
    above = [block for k, row in enumerate(blocks) for block in row[k + 1 :]]
    return bool(below) and not any(b.parts for b in below), bool(above) and not any(b.parts for b in above)


class Invariants(Structure):
    def __init__(self, context: Context, about: Term) -> None:
        super().__init__(context, about)
        self.regular: dict[Term, Sum] = {}  # matrices known to be invertible
        self._inverses: dict[Term, Term] = {}

    def tidy(self, value: Sum) -> Sum:
        """Move the factors that are 1 by 1 into the coefficients."""
        value = self.reduced(value)
        while any(len(narrow_places(word)) > 1 for word in value.parts):
            pairs = []
            for word, c in value.parts.items():
                start, end = (*narrow_places(word), -1, -1)[:2]
                pairs.append((word[:start] + word[end:], c * self._trace(word[start:end])) if end > 0 else (word, c))
            value = self.reduced(self.collect(value.rows, value.cols, pairs))
        return value

    def untidy(self, value: Sum) -> Sum:
        """Move 1 by 1 words back out of the coefficient of a 1 by 1 identity, so that a relation can rewrite them."""
        pairs = [pair for pair in value.parts.items() if pair[0]]
        for part, weight in linear(value.parts.get((), ZERO)).items():
            is_word = value.rows is ONE and part.op == "trace" and shape(part.args[0]) == (ONE, ONE)
            pairs.append((letters_of(part.args[0]), num(weight)) if is_word else ((), weight * part))
        return self.collect(value.rows, value.cols, pairs)

    def trace(self, value: Sum) -> Term:
        return add(*(c * (self._trace(word) if word else value.rows) for word, c in value.parts.items()))

    def _trace(self, word: Word, turned: frozenset[Word] = frozenset()) -> Term:
        """The trace is the same for every rotation of a word and of its transpose."""
        turns = [each[k:] + each[:k] for each in (word, self.mirrored(word)) for k in range(len(word))]
        # Starting at a narrow place, a quadratic form is one word however it was written.
        turns = [turn for turn in turns if shape(turn[0])[0] is ONE] or turns
        places = narrow_places(turns[0])
        if len(places) > 2:
            return self._trace(turns[0][: places[1]], turned) * self._trace(turns[0][places[1] :], turned)
        least = min(turns, key=rank)
        atom = call("trace", product(*least))
        for turn in turns if least not in turned else ():
            if self.rewritten(turn) is not None:
                value = self.reduced(Sum.of(*turn))
                traces = {inner: self._trace(inner, turned | {least}) if inner else value.rows for inner in value.parts}
                total = add(*(c * traces[inner] for inner, c in value.parts.items()))
                # The trace may come back with another weight, as that of a skew matrix does; then solve for it.
                weight = linear(total).get(atom, 0)
                return total if weight in (0, 1) else collected(total - weight * atom) / (1 - weight)
        if len(least) == 1 and least[0].op == "matrix_diagonal":
            return self.total(self.entry_of(least[0], least[0].args[1]), *least[0].args[1:])
        return atom

    def _factors(self, value: Sum) -> tuple[Word, Term] | None:
        """The letters and the coefficient, if the matrix is a multiple of a product of square letters."""
        return next(
            (pair for pair in value.parts.items() if len(value.parts) == 1 and all(map(is_square, pair[0]))), None
        )

    def _rank_one_updates(self, value: Sum) -> Iterator[tuple[Sum, Sum, Sum]]:
        """Ways to write the matrix as M + u v, where M is invertible, u is a column and v a row."""
        for word, c in value.parts.items():
            rest = Sum(value.rows, value.cols, {other: d for other, d in value.parts.items() if other != word})
            if len(places := narrow_places(word)) == 1 and self._is_regular(rest):
                yield rest, self.scaled(Sum.of(*word[: places[0]]), c), Sum.of(*word[places[0] :])

    def _is_regular(self, value: Sum) -> bool:
        if factors := self._factors(value):
            word, c = factors
            if self.is_nonzero(c) and all(plain(x) in self.regular or plain(x).op == "matrix_inverse" for x in word):
                return True
        return value.term in self.regular

    def determinant(self, value: Sum) -> Term:
        if value.rows is ONE:
            return self.trace(value)
        if factors := self._factors(value):
            word, scale = factors
            return mul(ONE if scale is ONE else scale**value.rows, *map(self._letter_determinant, word))
        blocks = self.blocks(value)
        if any(_zero_sides(blocks)):
            return mul(*(self.determinant(row[k]) for k, row in enumerate(blocks)))
        for (a, b), (c, d) in [blocks, [row[::-1] for row in blocks[::-1]]] if len(blocks) == 2 else ():
            if self._is_regular(a):
                return self.determinant(a) * self.determinant(self.minus(d, self.times(c, self.inverse(a), b)))
        if (diagonal := self.as_diagonal(value)) and (positive := self._positive_determinant(*diagonal)):
            return positive
        for rest, column, row in self._rank_one_updates(value):
            return self.determinant(rest) * (1 + self.trace(self.times(row, self.inverse(rest), column)))
        alike = [value]
        if len(value.parts) == 2 and value.parts.get(()) is ONE:
            # Sylvester: det(I + A B) = det(I + B A).
            word = max(value.parts, key=len)
            turns = [self.scaled(Sum.of(*word[k:], *word[:k]), value.parts[word]) for k in range(len(word))]
            alike = [self.plus(turn, Sum.unit(turn.rows)) for turn in turns]
        forms = [self.reduced(form).term for each in alike for form in (each, self.flipped(each))]
        return call("determinant", min(forms, key=order))

    def _positive_determinant(self, entry: Term, first: Term, last: Term) -> Term | None:
        if self.within(first, last).signs(entry) <= {1}:
            return call("exp", self.total(call("log", entry), first, last))
        return None

    def _letter_determinant(self, letter: Term) -> Term:
        letter = plain(letter)
        if letter.op == "matrix_inverse":
            return 1 / self.determinant(self.regular[letter.args[0]])
        if (diagonal := self.as_diagonal(Sum.of(letter))) and (positive := self._positive_determinant(*diagonal)):
            return positive
        atom = call("determinant", letter)
        if self.reduced(Sum.of(*self.mirrored((letter,)), letter)).parts == {(): ONE}:
            # It is 1 or -1. Written as its own sign, its square is 1 to the scalar algebra.
            return atom / call("abs", atom)
        return atom

    def inverse(self, value: Sum) -> Sum:
        """The inverse of a matrix that has one. With no rows even 0 has one, so a coefficient may not."""
        self.regular.setdefault(value.term, value)
        if value.rows is ONE:
            return self.plus(Sum.unit(ONE, 1 / self.trace(value)))
        if diagonal := self.as_diagonal(value):
            return self.sequence("matrix_diagonal", 1 / diagonal[0], *diagonal[1:])
        factors = self._factors(value)
        if factors and (self.is_nonzero(factors[1]) or self.context.signs(value.rows) <= {1}):
            return self.times(
                self.plus(Sum.unit(value.rows, 1 / factors[1])), *map(self._letter_inverse, factors[0][::-1])
            )
        if all(_zero_sides(blocks := self.blocks(value))):
            made = self.partitions[value.rows]
            return self.placed({(k, k): self.inverse(row[k]) for k, row in enumerate(blocks)}, made, made)
        for rest, column, row in self._rank_one_updates(value):
            plain_inverse = self.inverse(rest)
            scale = -1 / (1 + self.trace(self.times(row, plain_inverse, column)))
            return self.plus(plain_inverse, self.scaled(self.times(plain_inverse, column, row, plain_inverse), scale))
        return self._new_inverse(value)

    def _letter_inverse(self, letter: Term) -> Sum:
        if letter.op == "matrix_transpose":
            return self.reduced(self.flipped(self._letter_inverse(plain(letter))))
        if letter.op == "matrix_inverse":
            return self.regular[letter.args[0]]
        if letter.op == "matrix_diagonal":
            return self.inverse(Sum.of(letter))
        if self.reduced(Sum.of(*self.mirrored((letter,)), letter)).parts == {(): ONE}:
            return self.reduced(self.flipped(Sum.of(letter)))
        return self._new_inverse(Sum.of(letter))

    def _new_inverse(self, value: Sum) -> Sum:
        """A letter of its own, shared with the transpose."""
        key, mirror = value.term, self.reduced(self.flipped(value)).term
        self.regular.setdefault(key, value)
        if key not in self._inverses:
            letter = Term("matrix_inverse", (key,))
            self._inverses |= {mirror: transposed(letter), key: letter}
            self.symmetric |= {letter} if mirror is key else set()
            both = self.concatenated(value, Sum.of(letter)), self.concatenated(Sum.of(letter), value)
            self.relate(*(self.minus(each, Sum.unit(value.rows)) for each in both))
        return self.reduced(Sum.of(self._inverses[key]))
