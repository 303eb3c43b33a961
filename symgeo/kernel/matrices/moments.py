"""Expectations of forms of degree at most two in random vectors, in terms of their first and second moments.

An expectation is split over a sum only if the facts show that each summand is integrable. Two things show it: a product
of two square-integrable factors is integrable, and z w is square-integrable if w is and E[z z' | w, ...] is constant.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.linear import linear
from symgeo.kernel.matrices.invariants import Invariants
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.matrices.words import Sum, Word, letters_of, plain, rank
from symgeo.terms import ONE, Term, call, mul, order
from symgeo.terms.matrices import is_random, product

Given: TypeAlias = frozenset[Term]
_HIGHEST_DEGREE = 8


@dataclass(frozen=True)
class Monomial:
    """A constant, times the traces of some random words, times a word."""

    constant: Term
    traces: tuple[Word, ...]
    word: Word

    @property
    def symbols(self) -> list[Term]:
        return [plain(letter) for word in (*self.traces, self.word) for letter in word if is_random(letter)]


class Moments(Invariants):
    def __init__(self, context: Context, about: Term) -> None:
        super().__init__(context, about)
        self.levels: list[Given] = []  # what the facts condition on, most first
        self._orders: dict[Term, int] = {}  # the highest moment of each symbol that is known to exist

    def monomials(self, value: Sum) -> Iterator[Monomial]:
        """Rejects unless the sum is a polynomial in random symbols, apart from lone conditional expectations."""
        for word, coefficient in self.tidy(value).parts.items():
            above, below = coefficient.args if coefficient.op == "div" else (coefficient, ONE)
            require(not is_random(below), "a random denominator")
            for part, weight in linear(above).items():
                factors = part.args if part.op == "mul" else (part,)
                constant = mul(weight, *(factor for factor in factors if not is_random(factor))) / below
                traces = [trace for factor in factors if is_random(factor) for trace in _traces(factor)]
                monomial = Monomial(constant, tuple(traces), word)
                kinds = [symbol.op for symbol in monomial.symbols]
                require(set(kinds) <= {"matrix"} or kinds == ["matrix_expectation"], "not a polynomial in symbols")
                require(len(monomial.symbols) <= _HIGHEST_DEGREE, "the degree is too high")
                yield monomial

    def note_integrable(self, value: Sum) -> None:
        """If the one term of highest degree is z, z z' or z'z, and there is no other symbol, z has that moment."""
        try:
            monomials = list(self.monomials(value))
        except Rejected:
            return
        symbols = {symbol for monomial in monomials for symbol in monomial.symbols}
        degree = max((len(monomial.symbols) for monomial in monomials), default=0)
        top = [monomial for monomial in monomials if len(monomial.symbols) == degree]
        if len(symbols) == len(top) == 1 and all(map(self.is_nonzero, (top[0].constant, value.rows, value.cols))):
            (z,) = symbols
            letters = [letter for word in (*top[0].traces, top[0].word) for letter in word]
            words = [word for word in (*top[0].traces, top[0].word) if word]
            is_first = not top[0].traces and len(letters) == 1
            is_second = len(words) == 1 and len(letters) == 2 and words[0] == self.mirrored(words[0])
            if len(letters) == degree <= 2 and (is_first or is_second or shape(z) == (ONE, ONE)):
                self._orders[z] = max(self._orders.get(z, 0), degree)

    def _is_square_integrable(self, symbols: list[Term]) -> bool:
        if any(self._orders.get(symbol, 0) < 2 for symbol in symbols):
            return False
        return len(symbols) <= 1 or any(
            level >= set(rest := symbols[:k] + symbols[k + 1 :])
            and z not in level
            and shape(z)[1] is ONE
            and not is_random(self._moment((z, *self.mirrored((z,))), level).term)
            and self._is_square_integrable(rest)
            for k, z in enumerate(symbols)
            for level in self.levels
        )

    def is_integrable(self, monomial: Monomial) -> bool:
        symbols = monomial.symbols
        if len(symbols) <= 1:
            return all(symbol in self._orders or symbol.op == "matrix_expectation" for symbol in symbols)
        return any(
            self._is_square_integrable([symbol for k, symbol in enumerate(symbols) if k in half])
            and self._is_square_integrable([symbol for k, symbol in enumerate(symbols) if k not in half])
            for count in range(1, len(symbols) // 2 + 1)
            for half in combinations(range(len(symbols)), count)
        )

    def _moment(self, word: Word, given: Given) -> Sum:
        """The expectation of a word, as a letter shared with its transpose."""
        inner = plain(word[0])
        if len(word) == 1 and inner.op == "matrix_expectation" and given <= set(inner.args[1:]):
            outer = self._moment(letters_of(inner.args[0]), given)
            return outer if inner is word[0] else self.reduced(self.flipped(outer))
        least = min(word, self.mirrored(word), key=rank)
        letter = call("matrix_expectation", product(*least), *sorted(given, key=order))
        self.symmetric |= {letter} if word == self.mirrored(word) else set()
        return self.reduced(Sum.of(letter) if least == word else self.flipped(Sum.of(letter)))

    def expectation(self, value: Sum, given: Given, levels: list[Given]) -> Sum:
        """Rejects what it cannot split. It may first condition on any of `levels` that says more than `given`."""
        parts = [Sum(value.rows, value.cols, {})]
        for monomial in self.monomials(value):
            require(self.is_integrable(monomial), "a summand is not known to be integrable")
            parts.append(self._by_tower(monomial, value, given, levels))
        return self.plus(*parts)

    def _by_tower(self, monomial: Monomial, like: Sum, given: Given, levels: list[Given]) -> Sum:
        direct = self._conditioned(monomial, like, given)
        if direct is None or _has_moments(direct.term):
            for k, level in enumerate(levels):
                inner = self._conditioned(monomial, like, level) if level > given else None
                if inner is not None and not level.issuperset(monomial.symbols) and not _has_moments(inner.term):
                    return self.expectation(inner, given, levels[k + 1 :])
        if direct is None:
            raise Rejected("not a form of degree at most two")
        return direct

    def _conditioned(self, monomial: Monomial, like: Sum, given: Given) -> Sum | None:
        """Bring the unknown letters together, and replace them by their moment."""

        def places(word: Word) -> list[int]:
            return [k for k, letter in enumerate(word) if is_random(letter) and plain(letter) not in given]

        def averaged(word: Word, outline: Sum) -> Sum:
            first, last = places(word)[0], places(word)[-1]
            moment = self._moment(word[first : last + 1], given)
            pairs = ((word[:first] + inner + word[last + 1 :], c) for inner, c in moment.parts.items())
            return self.reduced(self.collect(outline.rows, outline.cols, pairs))

        known = monomial.constant * mul(*(call("trace", product(*w)) for w in monomial.traces if not places(w)))
        word, traces = monomial.word, [trace for trace in monomial.traces if places(trace)]
        unknown = [letters[k] for letters in (word, *traces) for k in places(letters)]
        if len(unknown) > 2 or (len(unknown) == 2 and any(ONE not in shape(letter) for letter in unknown)):
            return None
        if len(unknown) == 2:
            # A vector stands at an end of its trace, which is a 1 by 1 word: put it last.
            columns = [trace if places(trace)[-1] == len(trace) - 1 else self.mirrored(trace) for trace in traces]
            if len(places(word)) == 1:
                (k,) = places(word)
                is_column = shape(word[k])[1] is ONE
                inserted = self.mirrored(columns[0]) if is_column else columns[0]
                word, traces = word[: k + is_column] + inserted + word[k + is_column :], []
            elif traces:
                traces = [columns[0] + self.mirrored(columns[1]) if columns[1:] else traces[0][1:] + traces[0][:1]]
            first, last = places(traces[0] if traces else word)
            require(last == first + 1, "the vectors do not meet")
        if traces:
            return self.plus(like.only(word, known * self.trace(averaged(traces[0], Sum.of(*traces[0])))))
        return self.scaled(averaged(word, like) if unknown else like.only(word), known)


def _traces(factor: Term) -> list[Word]:
    base, power = factor.args if factor.op == "pow" else (factor, ONE)
    require(base.op == "trace" and power.op == "num" and power.data in range(_HIGHEST_DEGREE), "not a polynomial")
    return [letters_of(base.args[0])] * int(power.data)


def _has_moments(term: Term) -> bool:
    return term.op == "matrix_expectation" or any(map(_has_moments, term.args))
