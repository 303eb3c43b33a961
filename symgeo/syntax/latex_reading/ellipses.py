"""Reads x_1 + ... + x_n as a sum."""

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.tree import Node, number, substitute, symbol

_INDEX = symbol("j'")


def fill_dots(terms: list[Node]) -> Node:
    """The terms before the dots must count up by one, in an index or in all that changes, to the one term after."""
    first, last = terms[0], terms[-1]
    if len(terms) >= 3 and terms[-2].op == "dots" and not last.has("dots"):
        ends: set[tuple[Node, Node]] = set()
        body = _general(first, last, ends)
        if len(ends) == 1 and _counts_up(body, terms[:-2], *next(iter(ends))):
            return Node("sum", (body, _INDEX, *ends.pop()))
    raise InputError(r"the terms that \dots stands for are not clear")


def _general(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node:
    if first == last:
        return first
    if first.args and (first.op, first.text, len(first.args)) == (last.op, last.text, len(last.args)):
        return first.with_args(*(_general(a, b, ends) for a, b in zip(first.args, last.args, strict=True)))
    ends.add((first, last))
    return _INDEX


def _counts_up(body: Node, written: list[Node], low: Node, high: Node) -> bool:
    if not low.text.isdigit() or high.has("mul", "pow", "div") or (len(written) < 2 and not body.has("index")):
        return False
    return all(substitute(body, {_INDEX: number(int(low.text) + k)}) == term for k, term in enumerate(written))
