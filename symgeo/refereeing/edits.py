"""The small changes that might mend a link, and the conditions that might save it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from symgeo.syntax.latex_reading.tree import (
    BINDERS,
    ONE,
    TWO,
    ZERO,
    Node,
    combine,
    negative,
    number,
    relation,
    replaced,
)
from symgeo.syntax.latex_reading.writing import describe

_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_KINDS = ("direction", "sign", "number", "exponent", "factor", "fraction", "order", "index", "name")
_LEAVES = ("symbol", "index", "call")
_UNKNOWN = ("call", "grad", "over", "opaque", "P")
_UNQUANTIFIED = ("relation", "and", "range", "dots")


class Edit(NamedTuple):
    kind: str  # one of `_KINDS`
    goal: Node
    old: Node
    new: Node


def edits(goal: Node) -> list[Edit]:
    """The likeliest kinds of slip first, and within a kind the right side first."""
    if goal.op != "relation":
        return []
    found = []
    if goal.text in _REVERSED:
        signs = [goal.text + "="] * (len(goal.text) == 1) + [_REVERSED[goal.text], _REVERSED[goal.text][0] + "="]
        found += [
            Edit("direction", changed, goal, changed) for changed in (relation(sign, *goal.args) for sign in signs)
        ]
    parts = list(_parts(goal, ()))
    numbers = {part for _, part, _ in parts if part.op == "number"}
    names = [name for name, _ in Counter(part for _, part, _ in parts if part.op in _LEAVES).most_common(6)]
    repeats = Counter(part for _, part, _ in parts)
    for path, part, parent in parts:
        for kind, new in _changes(part, parent, path[-1], sorted(numbers, key=describe), names):
            found.append(Edit(kind, _replaced_at(goal, path, new), part, new))
            if repeats[part] > 1 and part.op not in ("symbol", "number"):
                side = replaced(goal.args[path[0]], part, new)
                found.append(Edit(kind, _replaced_at(goal, path[:1], side), part, new))
    distinct: dict[Node, Edit] = {}
    for edit in sorted(found, key=lambda edit: _KINDS.index(edit.kind)):
        distinct.setdefault(edit.goal, edit)
    return [edit for edit in distinct.values() if edit.goal != goal]


def reversal(goal: Node) -> list[Edit]:
    changed = relation(_REVERSED.get(goal.text, goal.text), *goal.args)
    return [Edit("direction", changed, goal, changed)] if changed != goal else []


def likenesses(goal: Node, others: Sequence[Node]) -> Iterator[Edit]:
    """Makes an unknown part the same as another, from which it differs in one sign or number."""
    known = {part: None for formula in (goal, *others) for part in formula.walk() if part.op in _UNKNOWN}
    for side, part in ((k, part) for k in (1, 0) for part in dict.fromkeys(goal.args[k].walk()) if part.op in _UNKNOWN):
        for other in known:
            if other != part and other.free == part.free and _slips_between(part, other) == 1:
                yield Edit("name", _replaced_at(goal, (side,), replaced(goal.args[side], part, other)), part, other)


def _slips_between(first: Node, second: Node) -> int:
    """Two, if they differ in any other way. x_1 and x_2 are not alike."""
    if first == second:
        return 0
    if first == negative(second) or first.op == second.op == "number":
        return 1
    is_alike = (first.op, first.text, len(first.args)) == (second.op, second.text, len(second.args))
    return sum(map(_slips_between, first.args, second.args)) if is_alike and first.op != "index" else 2


def _parts(node: Node, path: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Node, Node]]:
    for position in reversed(range(len(node.args))) if not path else range(len(node.args)):
        is_name = (node.op in (*BINDERS, "diff") and position == 1) or (node.op in ("index", "call") and position == 0)
        part = node.args[position]
        if not is_name and part.op != "opaque":
            if part.op not in _UNQUANTIFIED:
                yield (*path, position), part, node
            yield from _parts(part, (*path, position))


def _replaced_at(node: Node, path: tuple[int, ...], new: Node) -> Node:
    if not path:
        return new
    return node.with_args(
        *(_replaced_at(arg, path[1:], new) if k == path[0] else arg for k, arg in enumerate(node.args))
    )


def _shifted(node: Node) -> list[Node]:
    if node.op == "add" and node.args[-1] in (ONE, negative(ONE)):
        return [combine("add", list(node.args[:-1]))]
    return [Node("add", (node, ONE)), Node("add", (node, negative(ONE)))]


def _changes(
    part: Node, parent: Node, position: int, numbers: list[Node], names: list[Node]
) -> Iterator[tuple[str, Node]]:
    if parent.op == "index" or (parent.op in ("sum", "product") and position > 1):
        yield from (("index", new) for new in _shifted(part))
        return
    is_term = parent.op in ("add", "relation") or (parent.op, position) == ("pow", 1) or parent.op == "function"
    if is_term and part != ZERO:
        yield "sign", negative(part)
    if part.op == "number" and part.text.isdigit():
        value = int(part.text)
        near = [value + 1, abs(value - 1), 2 * value, value // 2 if value % 2 == 0 else 1]
        kind = "exponent" if (parent.op, position) == ("pow", 1) else "number"
        yield from ((kind, new) for new in (*map(number, near), *numbers) if new != ZERO or parent.op == "relation")
    elif (is_term and part.op != "neg") or parent.op == "neg":
        yield "factor", Node("mul", (TWO, part))
        yield "factor", Node("div", (part, TWO))
    if part.op == "pow":
        yield "exponent", part.args[0]
    elif part.free and part.op in (*_LEAVES, "add", "norm") and parent.op not in ("pow", "call"):
        yield "exponent", Node("pow", (part, TWO))
    if part.free and (parent.op == "function" or (parent.op, position) == ("pow", 1)):
        yield from (("index", new) for new in _shifted(part))
    if part.op == "mul" and 1 < len(part.args) < 4:
        yield "order", part.with_args(*part.args[::-1])
    if part.op == "div":
        yield "fraction", part.with_args(*part.args[::-1])
    if part.op in _LEAVES:
        yield from (("name", name) for name in names if name != part)


def rescaled(goal: Node, ratio: float) -> list[Edit]:
    """With the right side multiplied by `ratio`, if that is a simple fraction."""
    fraction = Fraction(ratio).limit_denominator(24)
    # Any two numbers have a ratio, and one such as 50/19 is no likely slip.
    is_simple = min(abs(fraction.numerator), fraction.denominator) <= 9
    if goal.op != "relation" or not is_simple or not 0 < abs(fraction) < 100 or abs(fraction - ratio) > 1e-7:
        return []
    right = Node("mul", (number(fraction.numerator), goal.args[1])) if fraction.numerator != 1 else goal.args[1]
    right = Node("div", (right, number(fraction.denominator))) if fraction.denominator != 1 else right
    return [Edit("factor", goal.with_args(goal.args[0], right), goal.args[1], right)]


def missing_conditions(names: list[Node]) -> Iterator[tuple[Node, ...]]:
    """The weakest first."""
    for sign, bound in ((">=", ZERO), (">", ZERO)):
        yield from ((relation(sign, name, bound),) for name in names)
    if len(names) > 1:
        yield tuple(relation(">", name, ZERO) for name in names)
    for name in names:
        yield (relation(">=", name, ONE),)
        yield relation(">", name, ZERO), relation("<", name, ONE)
        yield (relation("<=", name, ZERO),)
    if len(names) > 1:
        yield tuple(relation(">=", name, ONE) for name in names)
    for first, second in permutations(names[:3], 2):
        yield (relation("<=", first, second),)
        yield relation(">", first, ZERO), relation("<=", first, second)
