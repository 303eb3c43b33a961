"""Gives a tree its meaning under the declarations of a claim. Each subject registers the notations that it reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from symgeo.syntax.formula.trees import MOST_DEPTH, Node
from symgeo.syntax.text import CONSTANTS
from symgeo.terms import OPERATORS, IllFormed, Term, var
from symgeo.terms.table import Operator


@dataclass
class Scope:
    """What the names of one claim stand for. A name that is not listed is a real variable."""

    definitions: dict[str, Any] = field(default_factory=dict)
    symbols: dict[str, Term] = field(default_factory=dict)
    # The names among the symbols that take indices. Called, such a name is still the built-in function.
    sequences: set[str] = field(default_factory=set)
    # The claim's condition of the form `x -> 0`.
    approach: Node | None = None
    # Conditions that the notation implies, such as that an index is whole. Reading adds to them.
    implied: list[Term] = field(default_factory=list)
    # Definitions as they read here, by name and parameters.
    instances: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    # Whether the kernel's own operators may be called by their names.
    internal: bool = False


# A notation returns None to leave the node to the next one.
Notation: TypeAlias = Callable[["Reader", Node], Term | None]
_NOTATIONS: dict[str, list[Notation]] = defaultdict(list)
_SPELLED: dict[str, list[Operator]] = defaultdict(list)
for _row in OPERATORS.values():
    for _spelling in _row.spellings:
        _SPELLED[_spelling].append(_row)


def reads(*keys: str, first: bool = False) -> Callable[[Notation], Notation]:
    """A key is a kind of node, or `name()` for the calls of a built-in name. A special case of a kind goes `first`."""

    def register(notation: Notation) -> Notation:
        for key in keys:
            _NOTATIONS[key].insert(0 if first else len(_NOTATIONS[key]), notation)
        return notation

    return register


@dataclass(frozen=True)
class Reader:
    scope: Scope
    bound: Mapping[str, Term] = field(default_factory=dict)

    def read(self, node: Node) -> Term:
        keys = [node.kind, f"{node.text}()"] if self.calls_built_in(node) else [node.kind]
        try:
            found = (notation(self, node) for key in keys for notation in _NOTATIONS.get(key, ()))
            term = next(filter(None, found), None) or self.from_table(node)
        except IllFormed as error:
            node.fail(str(error))
        if term.depth > 2 * MOST_DEPTH:
            node.fail(f"the formula is nested more than {MOST_DEPTH} deep")
        return term

    def each(self, nodes: Iterable[Node]) -> tuple[Term, ...]:
        return tuple([self.read(node) for node in nodes])

    def binding(self, *symbols: Term) -> Reader:
        return Reader(self.scope, {**self.bound, **{symbol.data: symbol for symbol in symbols}})

    def declared(self, name: str) -> Term | None:
        return self.bound.get(name) or self.scope.symbols.get(name)

    def function(self, name: str) -> Term | None:
        """The unknown function that a call of this name applies."""
        symbol = self.declared(name)
        is_callable = symbol and symbol.op in ("function", "field") and name not in self.scope.sequences
        return symbol if is_callable else None

    def calls_built_in(self, node: Node, *names: str) -> bool:
        """Whether this calls one of the names, or any name, and the author has given it no other meaning."""
        if node.kind != "call" or (names and node.text not in names):
            return False
        return node.text not in self.scope.definitions and not self.function(node.text)

    def variable(self, node: Node) -> Term:
        """The variable that a binder is to bind."""
        is_taken = node.text in CONSTANTS or node.text in self.scope.definitions
        if node.kind != "quoted" and (node.kind != "name" or is_taken):
            node.fail(f"expected a variable but found {node.typed!r}")
        return var(node.text)

    def over_range(self, node: Node) -> tuple[Term, ...]:
        """The arguments of a call such as `sum(e, (i, 1, n))`: the body, the variable and the ends."""
        if not has_range(node):
            node.fail(f"{node.text} takes a formula and a range (variable, from, to)")
        body, (name, *ends) = node.parts[0], node.parts[1].parts
        x = self.variable(name)
        return (self.binding(x).read(body), x, *self.each(ends))

    def from_table(self, node: Node, args: tuple[Term, ...] | None = None) -> Term:
        """The call of the operator that is spelled so, and that takes such arguments."""
        if node.kind != "call":
            node.fail(f"{node.text or node.typed!r} has no meaning here")
        rows = _SPELLED.get(node.text, [])
        if not rows and self.scope.internal and node.text in OPERATORS:
            rows = [OPERATORS[node.text]]
        if not rows:
            node.fail(f"unknown function {node.text!r}{self._advice(node)}")
        rows = [row for row in rows if row.binds == has_range(node)] or rows
        if args is None:
            args = self.over_range(node) if rows[0].binds else self.each(node.parts)
        fitting = (row for row in rows if len(args) == len(row.takes) and (not args or args[0].sort in row.takes[0]))
        return Term(next(fitting, rows[0]).name, args)

    def _advice(self, node: Node) -> str:
        if node.text in self.scope.sequences:
            return f" (it is a sequence, so write {node.text}[...])"
        return f" (write * for a product, or declare function({node.text}))" if len(node.text) <= 2 else ""


def has_range(call: Node) -> bool:
    return len(call.parts) == 2 and call.parts[1].text == "()" and len(call.parts[1].parts) == 3


def keyword(node: Node) -> tuple[str, Node] | None:
    """The name and the value of an argument such as `rate=b`."""
    if node.kind == "chain" and node.typed == "=" and len(node.parts) == 2 and node.parts[0].kind in ("name", "quoted"):
        return node.parts[0].text, node.parts[1]
    return None


def conjoined(trees: Iterable[Node]) -> list[Node]:
    """The trees, with those that are joined by `and` taken apart."""
    return [part for tree in trees for part in (conjoined(tree.parts) if tree.kind == "and" else [tree])]


def listed_together(trees: Iterable[Node]) -> list[Node]:
    """Conditions separated by commas, in which `x, y in S` speaks of each name, and so does `X, Y ~ law`."""
    found: list[Node] = []
    waiting: list[Node] = []
    for tree in conjoined(trees):
        if tree.kind in ("name", "quoted", "index"):
            waiting.append(tree)
            continue
        if tree.kind in ("in", "~"):
            waiting = [Node(tree.kind, tree.text, (name, tree.parts[1]), tree.column, tree.source) for name in waiting]
        found += [*waiting, tree]
        waiting = []
    return found + waiting
