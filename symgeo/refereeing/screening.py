"""A quick numerical look at a claim, so that the prover is asked only what it may be able to answer."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from symgeo.refereeing.evaluation import UNDEFINED, Layout, NoValueError, Point
from symgeo.syntax.latex_reading.tree import Node

_TRIES, _FRUITLESS_TRIES, _POINTS, _SLOW_POINTS = 120, 48, 36, 6


class Look(NamedTuple):
    """The points at which a statement was seen to hold and to fail. With neither, floating point could not tell."""

    passed: Sequence[Point] = ()
    failed: Sequence[Point] = ()

    @property
    def holds(self) -> bool:
        return bool(self.passed) and not self.failed

    @property
    def fails_everywhere(self) -> bool:
        return len(self.failed) >= 3 + 25 * len(self.passed)  # a rare pass is an underflow


def is_slow(statement: Node, points: Sequence[Point]) -> bool:
    return statement.has("integrate") or any(point.layout.laws for point in points[:1])


def look_at(statement: Node, points: Sequence[Point], *, is_quick: bool = False) -> Look:
    """`is_quick` stops at the first failure."""
    passed: list[Point] = []
    failed: list[Point] = []
    enough = _SLOW_POINTS if is_slow(statement, points) else _POINTS
    for point in points[: 2 * enough]:
        try:
            (passed if point.holds(statement) else failed).append(point)
        except UNDEFINED:
            continue
        except NoValueError:
            return Look()
        if (is_quick and failed) or len(passed) + len(failed) >= enough:
            break
    return Look(passed, failed)


@lru_cache(maxsize=256)
def sample(conditions: tuple[Node, ...], layout: Layout, count: int = _POINTS) -> list[Point] | None:
    """Points that meet the conditions. None if floating point cannot tell."""
    ordered = sorted(conditions, key=lambda condition: (len(condition.free), condition.text != "=="))
    points: list[Point] = []
    integrates = any(condition.has("integrate") for condition in conditions)
    for seed in range(2 * _SLOW_POINTS if integrates else _TRIES):
        point = Point(seed, layout)
        try:
            if _settle(point, ordered):
                points.append(point)
        except UNDEFINED:
            continue
        except NoValueError:
            return None
        if len(points) >= count or (not points and seed >= _FRUITLESS_TRIES):
            break
    return points


def _settle(point: Point, conditions: Sequence[Node]) -> bool:
    """Meet each condition in turn, by moving a variable that no earlier one has, or failing that, any."""
    fixed: set[Node] = set()
    for condition in conditions:
        if not point.holds(condition):
            movable = sorted(
                condition.free - point.layout.integers - point.layout.random, key=lambda x: (x in fixed, x.text)
            )
            if condition.op != "relation" or not any(_solve(point, condition, name) for name in movable[:3]):
                return False
        fixed |= condition.free
    return all(map(point.holds, conditions))


def _solve(point: Point, condition: Node, name: Node) -> bool:
    """By the secant method. An inequality is met with a little to spare."""
    if name.text not in point.values:
        return False
    start = point.values[name.text]
    spare = {"<": -1, ">": 1, "!": 1, "=": 0}[condition.text[0]] * abs(start) * (0.01, 0.3, 1.0)[point.seed // 6 % 3]

    def gap(x: float) -> float:
        point.values[name.text] = x
        return float(point.evaluate(condition.args[0]) - point.evaluate(condition.args[1])) - spare

    with suppress(*UNDEFINED):
        previous, current = start, start * 1.1 + 0.01
        previous_gap = gap(previous)
        for _ in range(12):
            current_gap = gap(current)
            if abs(current_gap) < 1e-13:
                break
            step = current_gap * (current - previous) / (current_gap - previous_gap)
            previous, previous_gap, current = current, current_gap, current - step
        is_degenerate = abs(current) < 1e-9 and len(condition.free) > 1
        if point.holds(condition) and not is_degenerate:
            return True
    point.values[name.text] = start
    return False
