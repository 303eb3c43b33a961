"""Closed forms of sums."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, Rule, evaluates
from symgeo.kernel.linear import linear
from symgeo.kernel.rules import series, series_fourier, series_table
from symgeo.kernel.rules.series import Sum
from symgeo.strategies import operators
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Search
from symgeo.strategies.subjects import Evaluation
from symgeo.strategies.sums import fourier, primitives, summands, table
from symgeo.strategies.sums.rewriting import step, without_operators
from symgeo.terms import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, add, is_infinite, subterms

_FEW_TERMS, _MOST_EXACT_TERMS = 12, 200
_MOST_NESTING = 7
_END_MOVES = ((1, 0), (0, -1), (0, 1), (1, -1), (2, 0))


def count_of(total: Sum) -> int | None:
    if is_infinite(total.first) or is_infinite(total.last):
        return None
    count = total.context.expanded(total.last - total.first + 1)
    return int(count.data) if count.op == "num" and count.data.denominator == 1 else None


class _Evaluator:
    def __init__(self, search: Search, context: Context, term: Term, depth: int) -> None:
        self.search, self.context, self.term, self.depth = search, context, term, depth
        self.total = Sum.of(context, term)

    def _step(self, value: Term, rule: Rule, *args: Hashable) -> Evaluation:
        return step(self.search, self.context, self.term, value, rule, *args, depth=self.depth)

    def _parts(self, parts: list[Term]) -> Evaluation:
        weighted = tuple((ONE, part) for part in parts)
        return self._step(series.distributed(self.total, weighted), series.distribute, weighted)

    def written_out(self, most: int) -> Iterator[Evaluation]:
        count = count_of(self.total)
        if count is not None and 0 <= count <= most:
            value = series.with_ends_moved(self.total, count, 0)
            goal = Goal(self.context, evaluates(self.term, value))
            if proof := self.search.by(series.move_ends, goal, count, 0, depth=self.depth):
                yield value, proof

    def rearranged(self) -> Iterator[Evaluation]:
        total = self.total
        if total.first is MINUS_INFINITY and total.last is INFINITY:
            yield self._step(series.halves(total, ZERO), series.cut_at, ZERO)
        elif total.first is MINUS_INFINITY:
            yield self._step(series.reflected(total), series.reindex, -1, ZERO)
        elif found := without_operators(self.search, total.inside, total.body, self.depth):
            yield self._parts([found[0]])

    def from_table(self) -> Iterator[Evaluation]:
        total = self.total
        if form := table.binomial_form(total):
            yield self._step(series_table.binomial_moments(total.last, *form), series_table.binomial_theorem, *form)
        for wave in fourier.matches(total):
            yield self._step(wave.value(), series_fourier.fourier_series, wave)
        pieces = summands.pieces(total)
        for match in table.matches(total, pieces[0]) if len(pieces) == 1 else ():
            yield self._step(match.value(total), series_table.from_table, match)

    def telescoped(self) -> Iterator[Evaluation]:
        for primitive in self._primitives:
            yield self._step(series.telescoped(self.total, primitive), series.telescope, primitive)

    def in_parts(self) -> Iterator[Evaluation]:
        total = self.total
        pieces = summands.pieces(total)
        if 1 < len(pieces) <= 12:
            yield self._parts([piece.term(total) for piece in pieces])
        elif (
            len(pieces) == 1
            and (fractions := summands.partial_fractions(total, pieces[0]))
            and len(fractions.terms()) > 1
        ):
            yield self._parts(fractions.terms())

    def by_parts(self) -> Iterator[Evaluation]:
        total = self.total
        pieces = summands.pieces(total)
        if len(pieces) == 1 and (parts := primitives.by_parts(total, pieces[0])):
            yield self._parts([total.at(total.k + 1, parts[0]) - parts[0], total.inside.simplified(-parts[1])])

    def _is_beyond_reach(self) -> bool:
        """Whether the ratio of terms has a higher degree than any in the table, and nothing telescopes."""
        total = self.total
        binomials = (node for node in subterms(total.body) if node.op == "binomial")
        if sum(max(abs(int(linear(arg).get(total.k, 0))) for arg in node.args) for node in binomials) < 3:
            return False
        form = summands.gosper_form(total, summands.Piece(ONE, total.body, ONE))
        return form is not None and len(form[2].above) > 2 and not self._primitives

    @cached_property
    def _primitives(self) -> list[Term]:
        return list(primitives.proposals(self.total))

    def with_gammas(self) -> Iterator[Evaluation]:
        """Unlike a binomial, its gamma functions can be followed a step beyond the range."""
        parts = [piece.term(self.total) for piece in summands.pieces(self.total)]
        before, after = (
            any(node.op == "binomial" for node in subterms(term)) for term in (self.total.body, add(*parts))
        )
        if len(parts) == 1 and before and not after and not self._is_beyond_reach():
            yield self._parts(parts)

    def at_kinks(self) -> Iterator[Evaluation]:
        total = self.total
        for node in subterms(total.body):
            if node.op in ("abs", "min", "max") and total.k in node.free:
                gap = node.args[0] - node.args[1] if node.args[1:] else node.args[0]
                for cut in solutions(self.context, gap, total.k)[:1] if {-1, 1} <= total.inside.signs(gap) else ():
                    yield self._step(series.halves(total, cut), series.cut_at, cut)

    def with_ends_moved(self) -> Iterator[Evaluation]:
        """Formulas often fail just at an end. This is done once, not again for the sum that it leaves."""
        if self.search.memory.get(_END_MOVES) or self._is_beyond_reach():
            return
        for ends in (ends for ends in _END_MOVES if not (ends[1] and self.total.last is INFINITY)):
            self.search.memory[_END_MOVES] = True
            try:
                found = self._step(series.with_ends_moved(self.total, *ends), series.move_ends, *ends)
            finally:
                self.search.memory[_END_MOVES] = False
            yield found

    def methods(self) -> list[Iterator[Evaluation]]:
        total = self.total
        short, long = self.written_out(_FEW_TERMS), self.written_out(_MOST_EXACT_TERMS)
        if any(symbol.op in ("function", "measure") for symbol in total.body.free):
            return [short]
        if total.first is MINUS_INFINITY or operators.operators_in(total.body):
            return [short, self.rearranged()]
        ends = long if count_of(total) in range(_MOST_EXACT_TERMS + 1) else self.with_ends_moved()
        split = [self.in_parts(), self.by_parts(), self.at_kinks()]
        return [short, self.from_table(), self.telescoped(), *split, ends, self.with_gammas()]


def evaluate(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    nesting = search.memory.get(_Evaluator, 0)
    if not isinstance(nesting, int) or nesting >= _MOST_NESTING:
        return None
    search.memory[_Evaluator] = nesting + 1
    try:
        for method in _Evaluator(search, context, term, min(depth, 1)).methods():
            with suppress(Rejected):
                if found := next(filter(None, method), None):
                    return found
        return None
    finally:
        search.memory[_Evaluator] = nesting
