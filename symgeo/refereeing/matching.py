"""Finds the values of a formula's letters for which it is another formula."""

import re
from collections.abc import Collection

from symgeo.syntax.latex_reading.tree import BINDERS, Node, combine, negative, number, substitute, symbol
from symgeo.syntax.latex_reading.writing import describe

Binding = dict[Node, Node]


def member_of(node: Node) -> Node | None:
    """The i of a sum or an extreme over i in S."""
    is_over_a_set = node.op == "over" and re.match(r"[^#]*_\{ ?#\\in\b", node.args[1].text)
    letters = node.args[1].args if is_over_a_set else ()
    return letters[0] if letters and letters[0] not in letters[1:] else None


def canonical(node: Node, depth: int = 0) -> Node:
    """One form for those that differ in the names of bound variables, or in the order or grouping of a sum."""
    if member := member_of(node):
        name = symbol(f"@{depth}")
        return node.map(lambda arg: canonical(substitute(arg, {member: name}), depth + 1))
    if node.op in BINDERS:
        name = symbol(f"@{depth}")
        body, variable, *rest = node.args
        ends = rest if node.op == "integrate" else [substitute(arg, {variable: name}) for arg in rest]
        node = node.with_args(substitute(body, {variable: name}), name, *ends)
    node = node.map(lambda arg: canonical(arg, depth + (node.op in BINDERS)))
    if node.op in ("add", "mul"):
        parts = [inner for arg in node.args for inner in (arg.args if arg.op == node.op else (arg,))]
        return node.with_args(*(sorted(parts, key=describe) if node.op == "add" else parts))
    return node


def offset(index: Node) -> tuple[Node | None, int]:
    """t + 1 is (t, 1), and 3 is (None, 3)."""
    if index.op == "number" and index.text.isdigit():
        return None, int(index.text)
    if index.op == "neg" and index.args[0].op == "number" and index.args[0].text.isdigit():
        return None, -int(index.args[0].text)
    if index.op != "add":
        return index, 0
    parts = [offset(term) for term in index.args]
    rest = [base for base, _ in parts if base is not None]
    return combine("add", rest) if rest else None, sum(step for _, step in parts)


def shifted(index: Node, by: int) -> Node:
    base, step = offset(index)
    step += by
    if base is None or step == 0:
        return base or number(step)
    terms = base.args if base.op == "add" else (base,)
    return Node("add", (*terms, number(step) if step > 0 else negative(number(-step))))


def instance(node: Node, binding: Binding) -> Node:
    """With the values put in, and an index such as (t - 1) + 1 written t."""
    return _tidied(substitute(node, binding))


def _tidied(node: Node) -> Node:
    node = node.map(_tidied)
    if node.op == "index":
        return node.with_args(node.args[0], *(shifted(index, 0) for index in node.args[1:]))
    return node


def match(pattern: Node, node: Node, letters: Collection[Node], binding: Binding) -> Binding | None:
    """`binding`, with the further values of `letters` that make `pattern` into `node`."""
    if pattern.free.isdisjoint(letters):
        return binding if pattern == node or canonical(pattern) == canonical(node) else None
    if pattern.op == "symbol":
        if pattern in binding:
            return binding if canonical(binding[pattern]) == canonical(node) else None
        return {**binding, pattern: node}
    if (pattern.op, pattern.text, len(pattern.args)) != (node.op, node.text, len(node.args)):
        return None
    if pattern.op in BINDERS:
        return _match_binder(pattern, node, letters, binding)
    found: Binding | None = binding
    for part, other in zip(pattern.args, node.args, strict=True):
        base, step = offset(part) if pattern.op == "index" else (part, 0)
        if base is not None and base in letters:
            part, other = base, shifted(other, -step) if step else other
        found = None if found is None else match(part, other, letters, found)
    return found


def _match_binder(pattern: Node, node: Node, letters: Collection[Node], binding: Binding) -> Binding | None:
    shared = symbol(f"@{pattern.size}")
    opened = [
        Node("opened", (substitute(binder.args[0], {binder.args[1]: shared}), *binder.args[2:]))
        for binder in (pattern, node)
    ]
    found = match(opened[0], opened[1], letters, binding)
    return None if found is None or any(shared in value.free for value in found.values()) else found
