"""A formula as it was read. Unlike a term, it may have parts whose meaning is unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

# The arguments of each start with the body and the variable that it binds.
BINDERS = frozenset({"sum", "product", "integrate", "limit", "sup", "inf", "argmax", "argmin", "all"})
ARRAY = r"\begin{pmatrix}"  # how the text of a matrix that is written out starts
MOMENTS = frozenset({"E", "Var", "Cov", "P"})


@dataclass(frozen=True)
class Node:
    """The leaves are number, constant and symbol, whose `text` is its LaTeX. Four kinds have no known meaning:

    - `index` is a symbol with scripts, and `call` a symbol with arguments. `text` is their layout.
    - `opaque` is LaTeX in which `#` stands for each argument in turn.
    - `over` applies the operator `text` to its first argument, over the range that its second describes.
    """

    op: str
    args: tuple[Node, ...] = ()
    text: str = ""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args, self.text))

    @cached_property
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def free(self) -> frozenset[Node]:
        """The symbols that no binder of this formula binds."""
        if self.op == "symbol":
            return frozenset({self})
        if self.op not in BINDERS:
            return frozenset().union(*(arg.free for arg in self.args))
        body, variable, *rest = self.args
        outside = frozenset().union(*(arg.free for arg in rest))
        return (body.free | outside) - {variable} if self.op != "integrate" else (body.free - {variable}) | outside

    def with_args(self, *args: Node) -> Node:
        return Node(self.op, args, self.text)

    def map(self, change: Callable[[Node], Node]) -> Node:
        return self.with_args(*map(change, self.args)) if self.args else self

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def has(self, *ops: str) -> bool:
        return any(node.op in ops for node in self.walk())

    @property
    def head(self) -> Node:
        """The symbol of an indexed name or a call."""
        return self.args[0].head if self.op in ("index", "call") else self


def symbol(latex: str) -> Node:
    return Node("symbol", text=latex)


def number(value: int | str) -> Node:
    text = str(value)
    return Node("neg", (number(text[1:]),)) if text.startswith("-") else Node("number", text=text)


def apply(function: str, *args: Node) -> Node:
    return Node("function", args, function)


def relation(sign: str, left: Node, right: Node) -> Node:
    return Node("relation", (left, right), sign)


def combine(op: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(op, tuple(parts))


def negative(node: Node) -> Node:
    return node.args[0] if node.op == "neg" else Node("neg", (node,))


def replaced(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else node.map(lambda arg: replaced(arg, old, new))


def substitute(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replace free symbols. A bound variable that a value mentions is renamed first."""
    values = {name: value for name, value in values.items() if name in node.free}
    if not values or node.op == "symbol":
        return values.get(node, node)
    if node.op == "diff":
        body, variable, point = node.args
        others = {name: value for name, value in values.items() if name != variable}
        return node.with_args(substitute(body, others), variable, substitute(point, values))
    if node.op not in BINDERS:
        return node.map(lambda arg: substitute(arg, values))
    body, variable, *rest = node.args
    fresh = variable
    while any(fresh in value.free for value in values.values()) or (fresh != variable and fresh in node.free):
        fresh = symbol(fresh.text + "'")
    inside = {**values, variable: fresh}
    ends = values if node.op == "integrate" else inside
    return node.with_args(substitute(body, inside), fresh, *(substitute(arg, ends) for arg in rest))


ZERO, ONE, TWO = number(0), number(1), number(2)
PI, INFINITY, IMAGINARY = Node("constant", text="pi"), Node("constant", text="oo"), Node("constant", text="i")
