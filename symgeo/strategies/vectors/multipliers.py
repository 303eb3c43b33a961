"""Writes a form as a positive combination of facts and squares, with weights that are formulas in the parameters.

Semidefinite programs at a few values of the parameters tell which weights can be zero. Linear algebra then gives the
others as formulas, which are tried at further values.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from math import ceil
from random import Random
from typing import TypeAlias

import numpy as np
from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.strategies.points.charts import Chart
from symgeo.strategies.points.numeric import value
from symgeo.strategies.search import Search
from symgeo.strategies.vectors.forms import Form
from symgeo.strategies.vectors.programs import Array, Column, blocks_of, solve
from symgeo.terms import ONE, ZERO, Term, num, variables

# The coefficient of each column's weight, and at RIGHT the right side.
Equation: TypeAlias = dict[int, Term]
Weights: TypeAlias = dict[int, Term]
RIGHT = -1
_FIRST_SAMPLES, _SAMPLES, _MOST_ROUNDS = 2, 24, 4
_MOST_FREEDOM, _MOST_GUESSES = 4, 40


class _Sample:
    def __init__(self, point: dict[Term, arb]) -> None:
        self._point = point
        self._values: dict[Term, float] = {}

    def __call__(self, term: Term) -> float:
        if term not in self._values:
            with ctx.workprec(96):
                number = value(term, self._point)
            self._values[term] = float(number.mid()) if number.is_finite() else float("nan")
        return self._values[term]

    def table(self, equations: Sequence[Equation], width: int) -> Array:
        table = np.zeros((len(equations), width + 1))
        for row, equation in zip(table, equations, strict=True):
            row[list(equation)] = list(map(self, equation.values()))
        return table


def samples_of(domain: Context, terms: Sequence[Term]) -> list[_Sample]:
    """The first ones are moderate, and the later ones lie near the ends."""
    chart, random, found = Chart(domain, terms), Random(0), list[_Sample]()
    with ctx.workprec(96):
        for _ in range(6 * _SAMPLES if chart.axes else 1):
            reach = 1.2 if len(found) < _SAMPLES // 3 else 3.0
            point = chart.point([random.uniform(-reach, reach) for _ in chart.axes])
            found += [] if point is None else [_Sample(point)]
            if len(found) == _SAMPLES:
                break
    return found


class Multipliers:
    def __init__(self, search: Search, domain: Context, target: Form, columns: list[Column], is_strict: bool) -> None:
        self.search, self.domain, self.columns, self.is_strict = search, domain, columns, is_strict
        rows: dict[tuple[Term, ...], Equation] = {}
        for k, form in [*enumerate(column.form for column in columns), (RIGHT, target)]:
            for monomial, coefficient in form.items():
                rows.setdefault(monomial, {})[k] = coefficient
        self.equations = list(rows.values())
        self.samples = samples_of(domain, variables(*(c for row in self.equations for c in row.values())))
        self._tables: dict[_Sample, Array] = {}

    def find(self) -> Weights | None:
        chosen = self.samples[:_FIRST_SAMPLES]
        for _ in range(_MOST_ROUNDS if chosen else 0):
            active = self._support(chosen)
            weights = None if active is None else self._exact(active, chosen)
            if weights is None:
                return None
            failing = next((sample for sample in self.samples if not self._is_positive(weights, sample)), None)
            if failing is None:
                return weights
            if failing in chosen:
                return None
            chosen = [failing, *chosen]
        return None

    def _solved(
        self, active: list[int], samples: list[_Sample], more: Sequence[Equation] = ()
    ) -> list[dict[int, float]] | None:
        self.search.check_time()
        found = []
        for sample in samples:
            table = np.vstack([self._table(sample), sample.table(more, len(self.columns))])
            weights = solve(self.columns, active, table, self.is_strict) if np.isfinite(table).all() else None
            if weights is None:
                return None
            found.append(weights)
        return found

    def _without(self, active: list[int], dropped: set[int]) -> list[int]:
        """A weight on the diagonal takes its row with it."""
        kept = [k for k in active if k not in dropped]
        in_blocks = {k for block in blocks_of(self.columns, kept) for row in block for k in row}
        return [k for k in kept if k in in_blocks or not self.columns[k].place]

    def _table(self, sample: _Sample) -> Array:
        if sample not in self._tables:
            self._tables[sample] = sample.table(self.equations, len(self.columns))
        return self._tables[sample]

    def _not_forced_to_zero(self, samples: list[_Sample]) -> list[int]:
        """Weights of one sign cannot add up to zero. Left in, they would make the programs ill-conditioned."""
        active = list(range(len(self.columns)))
        is_signed = np.array([c.relation != "==" and (not c.place or c.place[1] == c.place[2]) for c in self.columns])
        tables = np.array([self._table(sample) for sample in samples])
        rising, falling = ((sign * tables > 1e-11).any(axis=0) for sign in (1, -1))
        while active:
            up, down = rising[:, [*active, RIGHT]], falling[:, [*active, RIGHT]]
            is_open = (up | down)[:, np.append(~is_signed[active], True)].any(axis=1) | (
                up.any(axis=1) & down.any(axis=1)
            )
            forced = (up | down)[~is_open, :-1].any(axis=0)
            if not forced.any():
                break
            active = self._without(active, {k for k, is_zero in zip(active, forced, strict=True) if is_zero})
        return active

    def _support(self, samples: list[_Sample]) -> list[int] | None:
        """Columns that suffice, of which none can be spared."""
        active = self._not_forced_to_zero(samples)
        found = self._solved(active, samples) if active else None
        if found is None:
            return [] if self._is_trivial() else None
        sizes = {k: max(abs(weights[k]) for weights in found) for k in active}
        for smallest in (1e-3, 1e-6):
            fewer = self._without(active, {k for k in active if sizes[k] < smallest})
            if fewer and self._solved(fewer, samples):
                active = fewer
                break
        for k in sorted(active, key=lambda k: (-self.columns[k].cost, sizes[k])):
            fewer = self._without(active, {k})
            if k in active and (self._solved(fewer, samples) if fewer else self._is_trivial()):
                active = fewer
        return active

    def _is_trivial(self) -> bool:
        return not self.is_strict and all(self._simple(row.get(RIGHT, ZERO)) is ZERO for row in self.equations)

    def _simple(self, term: Term) -> Term:
        return self.domain.expanded(term) if term.args else term

    def _eliminated(self, row: Equation, solved: dict[int, Equation]) -> Equation:
        row = dict(row)
        for k in [k for k in row if k in solved]:
            weight = row.pop(k)
            for other, coefficient in solved[k].items():
                row[other] = row.get(other, ZERO) - weight * coefficient
        return {k: simple for k, coefficient in row.items() if (simple := self._simple(coefficient)) is not ZERO}

    def _absorb(self, equation: Equation, solved: dict[int, Equation]) -> None:
        """A step of Gauss and Jordan. In `solved`, each key is a column whose own coefficient is 1."""
        row = self._eliminated(equation, solved)
        # What is zero by an equation between the parameters is left for the kernel to see.
        pivots = [k for k in row if k != RIGHT and any(abs(sample(row[k])) > 1e-12 for sample in self.samples[:3])]
        if pivots:
            pivot = min(pivots, key=lambda k: (not self.columns[k].place, row[k].size))
            new = {pivot: {k: self._simple(c / row[pivot]) for k, c in row.items() if k != pivot}}
            solved.update({k: self._eliminated(old, new) for k, old in solved.items() if pivot in old} | new)

    def _exact(self, active: list[int], samples: list[_Sample]) -> Weights | None:
        solved: dict[int, Equation] = {}
        kept, guessed = {*active, RIGHT}, list[Equation]()
        for row in sorted(({k: c for k, c in row.items() if k in kept} for row in self.equations), key=len):
            self._absorb(row, solved)
        for _ in range(_MOST_FREEDOM + 1):
            free = [k for k in active if k not in solved]
            if not free:
                return {k: row[RIGHT] for k, row in solved.items() if RIGHT in row}
            found = self._solved(active, samples[:1], guessed)
            guesses = self._guesses(active, solved, free, found[0]) if found else iter(())
            new = (row for row in guesses if self._eliminated(row, solved).keys() - {RIGHT})
            guess = next((r for r in islice(new, _MOST_GUESSES) if self._solved(active, samples, [*guessed, r])), None)
            if guess is None:
                return None
            guessed.append(guess)
            self._absorb(guess, solved)
        return None

    def _guesses(
        self, active: list[int], solved: dict[int, Equation], free: list[int], seen: dict[int, float]
    ) -> Iterator[Equation]:
        """Equations that may settle a free weight: a minor is at its largest, or weights are simple or alike."""

        def rate(k: int | None, moved: int) -> Term:
            return ONE if k == moved else -solved[k].get(moved, ZERO) if k in solved else ZERO

        for moved in free:
            for block in blocks_of(self.columns, active):
                for i, j in combinations(range(len(block)), 2):
                    a, b, c = block[i][i], block[j][j], block[i][j]
                    if a is not None and b is not None and c is not None:
                        yield {a: rate(b, moved), b: rate(a, moved), c: -2 * rate(c, moved)}
        moving = [k for k in active if any(rate(k, moved) is not ZERO for moved in free)]
        for k in moving:
            yield {k: ONE, RIGHT: num(Fraction(seen[k]).limit_denominator(8))}
        for k, other in combinations(moving, 2):
            yield {k: ONE, other: num(-1 if seen[k] * seen[other] > 0 else 1)}
        for k in free:
            yield from ({k: ONE, RIGHT: num(Fraction(ceil(seen[k] * 64) - step, 64))} for step in (0, 1))

    def _is_positive(self, weights: Weights, sample: _Sample) -> bool:
        """A weight without a value does not count against the others: that case is treated apart."""
        numbers = {k: np.nan_to_num(sample(weight)) for k, weight in weights.items()}
        least = -1e-9 * max(map(abs, numbers.values()), default=0)
        for k, number in numbers.items():
            place = self.columns[k].place
            if number < least and self.columns[k].relation != "==" and (not place or place[1] == place[2]):
                return False
        diagonals = [k for k, column in enumerate(self.columns) if column.place and column.place[1] == column.place[2]]
        blocks = blocks_of(self.columns, {*weights, *diagonals})
        tables = (
            np.array([[numbers.get(k or 0, 0) if k is not None else 0 for k in row] for row in b]) for b in blocks
        )
        return all(np.linalg.eigvalsh(table.astype(float))[0] >= least for table in tables)


def squares(domain: Context, table: list[list[Term]]) -> Iterator[tuple[Term, list[Term]]]:
    """A semidefinite matrix of formulas as a weighted sum of squares of rows, dividing by as little as it can."""

    def awkwardness(pivot: Term, row: list[Term]) -> tuple[int, int]:
        divisors = [ratio.args[1] for ratio in row if ratio.op == "div"]
        return sum(0 in domain.signs(divisor) for divisor in divisors), pivot.size

    while rows := [
        (row[i], [domain.expanded(entry / row[i]) for entry in row])
        for i, row in enumerate(table)
        if row[i] is not ZERO
    ]:
        pivot, ratios = min(rows, key=lambda pair: awkwardness(*pair))
        yield pivot, ratios
        table = [
            [domain.expanded(entry - pivot * a * b) for entry, b in zip(row, ratios, strict=True)]
            for row, a in zip(table, ratios, strict=True)
        ]
