"""A quick numerical look at a claim, so that the prover is asked only what it may be able to answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from symgeo.refereeing.evaluation import UNDEFINED, Layout, NoValueError, Point
from symgeo.syntax.latex_reading.tree import Node, number, substitute

_TRIES, _FRUITLESS_TRIES, _POINTS, _SLOW_POINTS = 120, 24, 36, 6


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
    """Meet each condition in turn, by moving a value that no earlier one has, or failing that, any."""
    uses: Counter[object] = Counter()
    for condition in (case for whole in conditions for case in _cases(point, whole)):
        holds = point.holds(condition)
        names = {
            point.key(name): name
            for name in _names(condition)
            if name.head not in point.layout.integers | point.layout.random
        }
        if not holds:
            movable = sorted(
                names, key=lambda key: (uses[key], names[key] not in condition.args, names[key].head.text)
            )[:3]
            if condition.op != "relation" or not any(_solve(point, condition, names[key]) for key in movable):
                return False
        uses.update(names.keys())
    return all(map(point.holds, conditions))


def _cases(point: Point, condition: Node) -> Iterator[Node]:
    """The parts of a conjunction, or of a condition on each index of a range."""
    if condition.op == "and":
        yield from (case for part in condition.args for case in _cases(point, part))
    elif condition.op == "all" and not point.holds(condition):
        body, index, *ends = condition.args
        low, high = (round(point.evaluate(end)) for end in ends)
        yield from (case for k in range(low, high + 1) for case in _cases(point, substitute(body, {index: number(k)})))
    else:
        yield condition


@lru_cache(maxsize=4096)
def _names(node: Node) -> tuple[Node, ...]:
    """Its symbols and members of sequences. Of a sum, those of the first term."""
    if node.op in ("symbol", "index"):
        return (node,)
    if node.op == "sum":
        return _names(substitute(node.args[0], {node.args[1]: node.args[2]}))
    names = (name for arg in node.args for name in _names(arg))
    return tuple(dict.fromkeys(name for name in names if name.free <= node.free))


def _solve(point: Point, condition: Node, name: Node) -> bool:
    """By the secant method. An inequality is met with a little to spare."""
    key = point.key(name)
    start = point.values.get(key)
    if condition.text == "==" and name in condition.args and start is not None:
        point.values[key] = point.evaluate(condition.args[condition.args[0] == name])
        if point.holds(condition):
            return True
        point.values[key] = start
    if not isinstance(start, float) or isinstance(point.evaluate(condition.args[0]), np.ndarray):
        return False
    spare = {"<": -1, ">": 1, "!": 1, "=": 0}[condition.text[0]] * abs(start) * (0.01, 0.3, 1.0)[point.seed // 6 % 3]

    def gap(x: float) -> float:
        point.values[key] = x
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
        if condition.text == "==":  # a root is crossed, and an underflow is not
            is_degenerate = is_degenerate or gap(current * 0.999 - 1e-6) * gap(current * 1.001 + 1e-6) >= 0
            gap(current)
        if point.holds(condition) and not is_degenerate:
            return True
    point.values[key] = start
    return False
