"""Looks for points at which a statement appears to fail. The kernel has the last word on each."""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import islice
from math import inf, log
from random import Random

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import SIGNS, difference, linear
from symgeo.kernel.regularity import definedness
from symgeo.strategies.points import candidates
from symgeo.strategies.points.candidates import Exact, complexity, numeric_point
from symgeo.strategies.points.charts import Chart
from symgeo.strategies.points.numeric import Point, holds_operator, is_condition, is_explicit, sign_of, truth, value
from symgeo.strategies.points.sampling import coordinate
from symgeo.strategies.scalar.shapes import is_algebraic
from symgeo.strategies.search import Search
from symgeo.terms import RELATIONS, Term, conjuncts, num
from symgeo.terms.operators.logic import opposite

_CONNECTIVES = ("either", "implies")
_REACH = 72  # About 1e31.


class Status(Enum):
    HOLDS = "holds"
    FAILS = "looks false"
    TIGHT = "looks like an equality where a strict relation is claimed"
    NO_VALUE = "has no value that could be computed"
    VAGUE = "could not be computed accurately enough"


@cache
def _summands(relation: Term) -> list[Term]:
    return [weight * part for part, weight in linear(difference(relation)[0]).items()]


def _bare_factors(term: Term) -> list[Term]:
    if term.op in ("mul", "neg", "abs", "pow"):
        return [bare for part in term.args[: 1 if term.op == "pow" else None] for bare in _bare_factors(part)]
    return [term] if term.free else []


class Probe:
    """Tests one statement numerically, and counts the effort."""

    def __init__(self, search: Search, context: Context, statement: Term, seed: int) -> None:
        self.search, self.statement, self.random = search, statement, Random(seed)
        self.chart = Chart(context, [statement])
        self.relations = [part for part in conjuncts(statement) if part.op in RELATIONS]
        self.conditions = [part for part in conjuncts(statement) if is_condition(part)]
        self.other_facts = [
            fact for fact in self.chart.relations if fact not in (*self.chart.explicit, *self.chart.compound)
        ]
        self.other_facts += [
            fact for fact in context.facts if fact.op in _CONNECTIVES and fact not in self.chart.compound
        ]
        self.is_slow = any(map(holds_operator, [statement, *self.other_facts]))
        self.precisions = (64, 160) if self.is_slow else (candidates.BITS, 1280)
        self.passed = self.unclear = self.bits = 0
        self.reach = 4.0 if self.is_slow else _REACH

    def _status(self, relation: Term, point: Point) -> Status:
        if relation.op not in RELATIONS:
            return {True: Status.HOLDS, False: Status.FAILS, None: Status.NO_VALUE}[truth(relation, point)]
        left, right = (value(side, point) for side in relation.args)
        gap = left - right
        if not gap.is_finite():
            return Status.NO_VALUE
        if gap > 0 or gap < 0:
            return Status.HOLDS if (1 if gap > 0 else -1) in SIGNS[relation.op] else Status.FAILS
        return Status.TIGHT if gap.rad() <= 1e-9 * max(1.0, min(float(abs(left).mid()), 1e300)) else Status.VAGUE

    def status(self, point: Exact | Point) -> Status | None:
        """None outside the domain. The precision rises while the two sides cannot be told apart."""
        self.search.check_time()
        found = []
        for relation in self.conditions:
            for bits in self.precisions:
                with ctx.workprec(bits):
                    numbers = {x: value(v, {}) if isinstance(v, Term) else v for x, v in point.items()}
                    if not (self.chart.contains(numbers) and self.chart.satisfies(numbers, self.other_facts)):
                        return None
                    status = self._status(relation, numbers)
                self.bits = max(self.bits, bits)
                if status in (Status.HOLDS, Status.FAILS) or (self.is_slow and status is not Status.TIGHT):
                    break
            found.append(Status.HOLDS if status is Status.TIGHT and 0 in SIGNS[relation.op] else status)
        worst = next((status for status in list(Status)[1:] if status in found), Status.HOLDS)
        self.passed += worst is Status.HOLDS
        self.unclear += worst is not Status.HOLDS
        return worst

    def simple(self, skip: int, most: int) -> Iterator[tuple[Exact, Status]]:
        special = list(filter(is_explicit, candidates.critical_terms(self.statement)))
        for point in islice(candidates.simple_points(self.chart, special), skip, most):
            if (status := self.status(point)) not in (None, Status.HOLDS):
                yield point, status or Status.VAGUE

    def balanced(self) -> Iterator[tuple[Exact, Status]]:
        for point in candidates.balanced_points(self.chart):
            if self.status(point) is Status.FAILS:
                yield point, Status.FAILS

    def _coordinates(self) -> list[float]:
        reach = self.random.choice((self.reach, self.reach / 4, 4.0))
        return [coordinate(self.random, reach) for _ in self.chart.axes]

    def _numbers(self, coordinates: Sequence[float]) -> Point | None:
        with ctx.workprec(candidates.BITS):
            point = self.chart.point(coordinates)
            if point and self.random.random() < 0.2:
                # Tiny values, and values next to one another, which the chart reaches only by chance.
                x, y = (self.random.choice(self.chart.axes).x for _ in range(2))
                nudge = arb(self.random.uniform(-self.reach, 0)).exp() * self.random.choice((-1, 1))
                moved = {**point, x: (nudge if x is y else point[y] * (1 + nudge)).mid()}
                return moved if self.chart.contains(moved) else point
        return point

    def _failure(self, point: Point | None, moderate: bool = False) -> Iterator[tuple[Exact, Status]]:
        status = None if point is None else self.status(point)
        if point is not None and (status is Status.FAILS or (moderate and status is Status.NO_VALUE)):
            try:
                with ctx.workprec(candidates.BITS):
                    exact = candidates.exact_point(self.chart, point)
            except Rejected:
                exact = None
            if exact is not None:
                yield self.simplified(exact, status), status

    def scattered(self, most: int) -> Iterator[tuple[Exact, Status]]:
        """Random points at all scales."""
        for _ in range(most if self.chart.axes else 0):
            coordinates = self._coordinates()
            yield from self._failure(self._numbers(coordinates), all(abs(c) < 4 for c in coordinates))

    def _margin(self, relation: Term, coordinates: Sequence[float]) -> float:
        """The logarithm of the gap relative to its summands, or minus infinity where the relation fails."""
        with ctx.workprec(self.precisions[0]):
            point = self.chart.point([max(-self.reach * 3, min(self.reach * 3, c)) for c in coordinates])
            if point is None:
                return inf
            parts = [value(part, point) for part in _summands(relation)]
            gap = sum(parts, arb(0))
            scale = sum(map(abs, parts), arb(0)) if len(parts) > 1 else arb(1)
            return -inf if gap < 0 else float((gap / scale).log()) if gap > 0 else inf

    def _descended(self, relation: Term, start: list[float], evaluations: int) -> list[float]:
        """Pattern search along axes and diagonals, with a step that grows on success and shrinks on failure."""
        best, least, step = start, self._margin(relation, start), 0.5
        while evaluations > 0 and step > 1e-16 and least > -inf:
            self.search.check_time()
            size = len(best)
            directions = [[float(i == j) for j in range(size)] for i in range(size)]
            directions += [[1.0] * size, [self.random.gauss(0, 1) for _ in best], best] * (size > 1)
            trials = [[c + s * step * d for c, d in zip(best, way, strict=True)] for way in directions for s in (1, -1)]
            margin, trial = min((self._margin(relation, trial), trial) for trial in trials)
            evaluations -= len(trials)
            best, least, step = (trial, margin, min(step * 1.5, 8.0)) if margin < least else (best, least, step / 3)
        return best

    def minima(self) -> Iterator[tuple[Exact, Status]]:
        """Follow the gap downhill from where it is smallest."""
        for relation in self.relations:
            if relation.op[0] not in "<>" or not self.chart.axes:
                continue
            scale = 1 if self.is_slow else 15
            starts = [[self.random.gauss(0, 1 + index % 4) for _ in self.chart.axes] for index in range(10 * scale)]
            ranked = sorted((self._margin(relation, start), start) for start in starts)
            chosen = [start for margin, start in [*ranked[:3], *ranked[5 :: len(ranked) // 8]] if margin < inf]
            for start in chosen[: 1 if self.is_slow else 11]:
                end = self._descended(relation, start, 20 * scale * min(len(start), 3))
                with ctx.workprec(candidates.BITS):
                    point = self.chart.point([max(-self.reach * 3, min(self.reach * 3, c)) for c in end])
                yield from self._failure(point)
                if point and (margin := self._margin(relation, end)) < log(1e-12):
                    yield from self._rounded(point, touches=margin < log(1e-24) and max(map(abs, end)) < 8)

    def _rounded(self, point: Point, touches: bool) -> Iterator[tuple[Exact, Status]]:
        """A near-equality may be an exact one, or a failure, at a simple point close by."""
        if not all(abs(number) < 1e9 for number in point.values()):
            return
        with ctx.workprec(candidates.BITS):
            guesses = [{x: candidates.near(number, digits) for x, number in point.items()} for digits in (2, 6)]
            guesses.append({x: candidates.recognised(number) for x, number in point.items()})
        for exact in guesses:
            if (status := self.status(exact)) in (Status.FAILS, Status.TIGHT):
                yield exact, status or Status.VAGUE
        if touches and all(relation.op in ("<", ">") for relation in self.relations):
            yield guesses[1], Status.TIGHT

    def poles(self) -> Iterator[tuple[Exact, Status]]:
        """A denominator that changes sign along a path within the domain vanishes there, if only at no exact point."""
        conditions = [part for part in definedness(self.statement) if part.op == "!=" and is_explicit(part)]
        wanted = [factor for condition in conditions for factor in _bare_factors(condition.args[0])]
        for denominator in wanted if not any(axis.whole for axis in self.chart.axes) else ():
            by_sign = {}
            for _ in range(60):
                start = [self.random.gauss(0, 3) for _ in self.chart.axes]
                by_sign[self._evaluated(denominator, start)[0]] = start
            if {-1, 1} <= by_sign.keys():
                for _ in range(60):
                    middle = [(a + b) / 2 for a, b in zip(by_sign[-1], by_sign[1], strict=True)]
                    sign, size, point = self._evaluated(denominator, middle)
                    by_sign[sign] = middle
                if point and size < 1e-12 and not self._is_excluded(point):
                    with ctx.workprec(candidates.BITS):
                        exact = {x: candidates.recognised(number) for x, number in point.items()}
                    yield exact, Status.NO_VALUE

    def _evaluated(self, term: Term, coordinates: Sequence[float]) -> tuple[int | None, float, Point | None]:
        with ctx.workprec(candidates.BITS):
            point = self.chart.point(coordinates)
            number = arb.nan() if point is None else value(term, point)
            return sign_of(number), abs(float(number)), point

    def _is_excluded(self, point: Point) -> bool:
        """Whether the point lies, but for rounding, where a strict condition fails."""
        strict = [difference(fact)[0] for fact in self.chart.explicit if fact.op in ("!=", "<", ">")]
        return bool(self.other_facts) or any(abs(value(gap, point)) < 1e-9 for gap in strict)

    def solved(self) -> Iterator[tuple[Exact, Status]]:
        """z3's suggestions, for algebraic statements."""
        for condition in self.conditions:
            denials = conjuncts(opposite(condition))
            if condition.free and all(part.op in RELATIONS and is_explicit(part) for part in denials):
                point = candidates.solved_point(self.chart, *denials) if all(map(is_algebraic, denials)) else None
                if point and (status := self.status(point)) in (Status.FAILS, Status.TIGHT):
                    yield self.simplified(point, status or Status.VAGUE), status or Status.VAGUE

    def simplified(self, point: Exact, status: Status) -> Exact:
        """Make each value as simple as it can be while the statement fails in the same way."""
        free = [axis.x for axis in self.chart.axes if not axis.pins]
        for x in free * (1 if self.is_slow else 2):
            for option in self._simpler(point[x])[: 8 if self.is_slow else None]:
                trial = self._pinned({**point, x: option})
                if self.status(trial) is status:
                    point = trial
                    break
        return point

    def _simpler(self, term: Term) -> list[Term]:
        with ctx.workprec(candidates.BITS):
            number = value(term, {})
            options = [candidates.near(number, digits) for digits in (0, 1, 2, 3, 5, 8, 12, 18, 26, 40, 60)]
            for base in (0, 1, -1):
                if abs(number - base) > 0:
                    power = round(float(abs(number - base).log()) / log(10))
                    sign = 1 if number > base else -1
                    steps = sorted({power + 1, power, power - 1, *range(0, power, 1 if power > 0 else -1)}, key=abs)
                    options += [base + sign * num(10) ** step for step in steps]
        return sorted({option for option in options if complexity(option) < complexity(term)}, key=complexity)

    def _pinned(self, point: Exact) -> Exact:
        for axis in self.chart.axes:
            if axis.pins:
                with ctx.workprec(candidates.BITS):
                    old = numeric_point(point)[axis.x]
                    options = [candidates.tidy(pin, point) for pin in axis.pins]
                    point[axis.x] = min(options, key=lambda option: float(abs(value(option, {}) - old).mid()))
        return point
