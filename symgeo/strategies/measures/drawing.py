"""Draws points that satisfy a written-out problem: flat and lopsided sequences, and recurrences that are tight.

Each variable has a wish: a number, or an end of what the facts allow. The variables are placed in turn, each as near
to its wish as the facts about it and the earlier ones permit.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

from flint import arb

from symgeo.kernel.context import Context
from symgeo.kernel.intervals import ball, fraction
from symgeo.kernel.linear import difference
from symgeo.strategies.measures.grounding import Ground, Values
from symgeo.strategies.points.charts import Bound, linear_bound
from symgeo.strategies.points.numeric import is_explicit, sign_of, simplest_between, truth, value
from symgeo.strategies.scalar.solving import solutions
from symgeo.terms import Term, num, variables

_SMALL = [Fraction(text) for text in ("1", "2", "1/2", "0", "-1", "3", "1/3", "2/3", "1/4", "-2", "-1/2", "3/2")]
_EXTREME = [Fraction(text) for text in ("10", "1/10", "-10", "100", "1/100", "9/10", "11/10", "1/1000", "5", "1/5")]
_FACTORS = [Fraction(text) for text in ("2", "1/2", "3/2", "2/3", "5", "1/5", "9/8", "8/9", "-1", "0")]
_SLACK = Fraction(1, 1000)  # of a value that stands for an end which is open or irrational
_LARGEST_DENOMINATOR = 10**9


class Wish(NamedTuple):
    number: Fraction
    end: int = 0  # -1 for the least value allowed, and 1 for the greatest


class Recipe(NamedTuple):
    order: tuple[Term, ...]
    wishes: dict[Term, Wish]


class Case(NamedTuple):
    """`exact` may give a variable in terms of earlier ones."""

    recipe: Recipe
    point: dict[Term, arb]
    exact: Values


class _Axis(NamedTuple):
    facts: list[Term]
    bounds: list[Bound]
    pins: list[Term]


def _profile(count: int, pool: list[Fraction], random: Random, turn: int) -> Callable[[int], Fraction]:
    """The value of a sequence at each of its places, from 0. Flat ones come first."""
    size, other, spot = random.choice(pool), random.choice(pool), random.choice([0, count - 1, count // 2])
    ratio = random.choice([Fraction(2), Fraction(1, 2), Fraction(3, 2), Fraction(2, 3), Fraction(-1)])
    shapes: list[Callable[[int], Fraction]] = [
        lambda place: size,
        lambda place: size,
        lambda place: size if place == spot else other,
        lambda place: size if place == spot else other / count,
        lambda place: size if place < max(spot, 1) else other,
        lambda place: size * (place + 1),
        lambda place: size / (place + 1),
        lambda place: size * ratio**place,
        lambda place: random.choice(pool),
        lambda place: random.choice(pool),
    ]
    return shapes[0] if turn < 2 else random.choice(shapes)


def _simple(number: arb) -> Fraction | None:
    """The short fraction that a narrow ball seems to be."""
    middle, radius = fraction(number.mid()), fraction(number.rad()) + Fraction(1, 10**30)
    found = simplest_between(middle - radius, middle + radius)
    return found if found.denominator <= _LARGEST_DENOMINATOR and (found or number.contains(0)) else None


def _near(end: arb, side: int, is_open: bool) -> Fraction:
    """An end itself, or else a short fraction just inside it. `side` is -1 for a lower end."""
    if not is_open and (exact := _simple(end)) is not None:
        return exact
    middle = fraction(end.mid())
    gap = _SLACK * (abs(middle) or 1)
    return simplest_between(*sorted((middle - side * gap / 2, middle - side * 2 * gap)))


class Drawer:
    def __init__(self, problem: Ground) -> None:
        self.problem = problem
        self.rows: dict[Term, list[Term]] = {}
        for name in sorted(problem.entries, key=self._indices):
            self.rows.setdefault(problem.entries[name].args[0], []).append(name)
        self.scalars = [x for x in variables(problem.statement, *problem.facts) if x not in problem.entries]
        self._wholes = {fact.args[0] for fact in problem.facts if fact.op == "integer"}
        self._axes = cache(self._find_axes)

    def _indices(self, name: Term) -> tuple[Fraction, ...]:
        return tuple(index.data for index in self.problem.entries[name].args[1:])

    def recipe(self, random: Random, turn: int) -> Recipe:
        """The first turns have the simplest numbers."""
        pool = _SMALL[: 1 + turn] if turn % 2 == 0 or turn < 6 else _SMALL + _EXTREME
        wishes = {x: Wish(random.choice(pool), random.choice([0, 0, 0, -1, 1]) if turn else 0) for x in self.scalars}
        for row in self.rows.values():
            profile, end = _profile(len(row), pool, random, turn), random.choice([0, 0, 0, 0, -1, 1, 1]) if turn else 0
            wishes |= {name: Wish(profile(place), end) for place, name in enumerate(row)}
            # A tight recurrence starts from anywhere.
            if random.random() < 0.7:
                wishes[row[0]] = Wish(profile(0))
        ranks = {symbol: random.random() for symbol in self.rows}
        entries = self.problem.entries
        order = sorted(entries, key=lambda name: (self._indices(name), ranks[entries[name].args[0]]))
        late = [x for x in self.scalars if random.random() < 0.3]
        early = [x for x in self.scalars if x not in late]
        return Recipe((*random.sample(early, len(early)), *order, *late), wishes)

    def mutated(self, case: Case, random: Random) -> Recipe:
        """With one number changed, or a sequence scaled from some place on or in part."""
        wishes, factor = dict(case.recipe.wishes), random.choice(_FACTORS)
        row = random.choice([*self.rows.values(), *([x] for x in self.scalars)])
        start = random.choice([0, 0, random.randrange(len(row))])
        for name in row[start : start + random.choice([1, len(row), len(row) // 2 + 1])]:
            current = case.exact[name].data if case.exact[name].op == "num" else wishes[name].number
            wishes[name] = Wish((current * factor or factor / 10).limit_denominator(10**6))
        return Recipe(case.recipe.order, wishes)

    def simplified(self, case: Case) -> Iterator[Recipe]:
        """With the numbers of one sequence, or one variable, rounded more or less coarsely."""
        wishes = {
            x: Wish(found.data) if found.op == "num" else case.recipe.wishes[x] for x, found in case.exact.items()
        }
        for x in self.scalars:
            yield from (Recipe(case.recipe.order, wishes | {x: Wish(number)}) for number in _SMALL[:3])
        for row in [*([x] for x in self.scalars), *self.rows.values()]:
            for share in (1, 4, 20):
                reaches = {x: abs(wishes[x].number) / (share + 1) for x in row}
                near = {x: simplest_between(wishes[x].number - by, wishes[x].number + by) for x, by in reaches.items()}
                yield Recipe(case.recipe.order, wishes | {x: Wish(number) for x, number in near.items()})

    def _find_axes(self, order: tuple[Term, ...], with_totals: bool) -> dict[Term, _Axis]:
        """Each fact goes to the last of its variables."""
        axes, position = {x: _Axis([], [], []) for x in order}, {x: place for place, x in enumerate(order)}
        for fact in self.problem.facts:
            if fact.free and (with_totals or fact not in self.problem.totals):
                x = max(fact.free, key=position.__getitem__)
                axes[x].facts.append(fact)
                bound = linear_bound(fact, x) if is_explicit(fact) else None
                if fact.op == "==":
                    axes[x].pins.extend([bound.end] if bound else solutions(Context(), difference(fact)[0], x))
                elif bound and fact.op != "!=":
                    axes[x].bounds.append(bound)
        return axes

    def case(self, recipe: Recipe) -> Case | None:
        """Sequences are first scaled to meet the facts about their totals."""
        if self.problem.totals:
            rough = self._placed(recipe, with_totals=False)
            if rough is None:
                return None
            recipe = self._scaled(rough)
        found = self._placed(recipe, with_totals=True)
        constant = (fact for fact in self.problem.facts if not fact.free)
        return found if all(truth(fact, {}) for fact in constant) else None

    def _scaled(self, rough: Case) -> Recipe:
        order, wishes, point = rough.recipe.order, dict(rough.recipe.wishes), dict(rough.point)
        for fact in self.problem.totals:
            last = max(fact.free, key=order.index)
            if last not in self.problem.entries or (fact.op != "==" and truth(fact, point)):
                continue
            row = [name for name in self.rows[self.problem.entries[last].args[0]] if name in fact.free]
            if (scale := _scale(difference(fact)[0], row, point)) and all(rough.exact[x].op == "num" for x in row):
                wishes |= {name: Wish(rough.exact[name].data * scale) for name in row}
                point |= {name: ball(wishes[name].number) for name in row}
        return Recipe(order, wishes)

    def _placed(self, recipe: Recipe, *, with_totals: bool) -> Case | None:
        case = Case(recipe, {}, {})
        for x, axis in self._axes(recipe.order, with_totals).items():
            for option in self._options(x, axis, case):
                case.point[x], case.exact[x] = value(option, case.point), option
                if case.point[x].is_finite() and all(truth(fact, case.point) for fact in axis.facts):
                    break
            else:
                return None
        return case

    def _options(self, x: Term, axis: _Axis, case: Case) -> list[Term]:
        wish = case.recipe.wishes[x]
        pinned = [(pin, value(pin, case.point)) for pin in axis.pins]
        pinned = [(pin, _simple(number)) for pin, number in pinned if number.is_finite()]
        if pinned:
            return [pin if number is None else num(number) for pin, number in pinned]
        first = _within(wish, *_ends(axis.bounds, case.point))
        options = [first, *_SMALL[:5], first / 10] if len(axis.facts) > len(axis.bounds) else [first]
        return [num(round(option) if x in self._wholes else option) for option in options]


def _ends(bounds: list[Bound], point: dict[Term, arb]) -> tuple[Fraction | None, Fraction | None]:
    ends: dict[int, list[Fraction]] = {-1: [], 1: []}
    for bound in bounds:
        direction = sign_of(value(bound.slope, point))
        if direction and bound.end.op == "num" and bound.relation == ">=":
            ends[-direction].append(bound.end.data)
        elif direction and (end := value(bound.end, point)).is_finite() and abs(end) < 1e300:
            ends[-direction].append(_near(end, -direction, bound.relation == ">"))
    return max(ends[-1], default=None), min(ends[1], default=None)


def _within(wish: Wish, low: Fraction | None, high: Fraction | None) -> Fraction:
    end = {-1: low, 0: None, 1: high}[wish.end]
    if end is not None:
        return end
    size = abs(wish.number)
    for number in (wish.number, -wish.number):
        if (low is None or low <= number) and (high is None or number <= high):
            return number
    if low is not None and high is not None:
        middle, reach = low + (high - low) * size / (1 + size), (high - low) * min(size, Fraction(1)) / (1 + size) / 8
        return simplest_between(middle - reach, middle + reach) if low <= high else low
    middle = low + size if low is not None else (high or Fraction(0)) - size
    return simplest_between(middle - size / 8, middle + size / 8)


def _scale(gap: Term, row: list[Term], point: dict[Term, arb]) -> Fraction | None:
    """A positive factor for the row that about closes the gap, by the secant method."""

    def gap_at(scale: arb) -> arb:
        return value(gap, point | {name: point[name] * scale for name in row})

    before, after = arb(1), arb(2)
    old, new = gap_at(before), gap_at(after)
    for _ in range(12):
        before, after = after, (after - new * (after - before) / (new - old)).mid()
        after = after if after > 0 else before / 4
        old, new = new, gap_at(after)
        if abs(new) < 1e-25:
            return _simple(after + arb(0, 1e-24)) or _near(after, 1, is_open=True)
        if not new.is_finite():
            return None
    return _near(after, 1, is_open=True) if abs(new) < 1e-6 else None
