"""Puts in, for each name that a document defines, what it stands for."""

from collections.abc import Iterable

from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry
from symgeo.syntax.latex_reading.tree import BINDERS, ONE, Node, substitute, symbol

_LARGEST = 500  # nodes that a name may unfold to
_INDEX_LETTERS = {symbol(letter) for letter in "ijklmnst"}


def generic_indices(node: Node) -> set[Node]:
    """The free letters that stand for any index, as i does in x_i > 0."""
    used = {index for part in node.walk() if part.op == "index" for index in part.args[1:]}
    return used & _INDEX_LETTERS & node.free


def _parameters(entry: Entry) -> tuple[Node, ...] | None:
    """Those of f(x) = ... or U_i = ..., if it holds for all their values."""
    name = entry.defined
    if name is None or name.op == "symbol" or entry.role not in (Role.DEFINITION, Role.CITED):
        return None
    parameters = name.args[1:]
    is_plain = all(part.op == "symbol" for part in parameters) and len(set(parameters)) == len(parameters)
    if not is_plain or not set(parameters) <= entry.value.free:
        return None
    return parameters if name.op == "call" or set(parameters) <= _INDEX_LETTERS else None


class Unfolding:
    """`entries` come nearest first, and the nearest equation for a name is the one that is put in."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._exact: dict[Node, Entry] = {}
        self._general: dict[tuple[Node, str], Entry] = {}
        self.used: dict[Entry, None] = {}
        for entry in entries:
            name = entry.defined
            if name is None or any(part == name for part in entry.value.walk()):
                continue
            if _parameters(entry) is not None:
                self._general.setdefault((name.args[0], name.text), entry)
            else:
                self._exact.setdefault(name, entry)

    def __contains__(self, entry: Entry) -> bool:
        return entry in self._exact.values() or entry in self._general.values()

    def __call__(self, node: Node, bound: frozenset[Node] = frozenset(), within: tuple[Entry, ...] = ()) -> Node:
        if node.op in ("opaque", "property") or node in bound:
            return node
        if found := self._meaning(node, bound, within):
            entry, value = found
            unfolded = self(value, bound, (*within, entry))
            if unfolded.size <= _LARGEST:
                self.used[entry] = None
                return unfolded
        if node.op == "index":  # a subscript may be a label, which only looks like a variable
            return node
        if node.op == "call":
            return node.with_args(node.args[0], *(self(arg, bound, within) for arg in node.args[1:]))
        if node.op in BINDERS or node.op == "diff":
            body, variable, *rest = node.args
            ends = rest if node.op == "diff" and rest[0] == variable else [self(arg, bound, within) for arg in rest]
            return node.with_args(self(body, bound | {variable}, within), variable, *ends)
        if node.op == "over":
            return node.with_args(self(node.args[0], bound | node.args[1].free, within), node.args[1])
        return node.map(lambda arg: self(arg, bound, within))

    def _meaning(self, node: Node, bound: frozenset[Node], within: tuple[Entry, ...]) -> tuple[Entry, Node] | None:
        entry = self._exact.get(node)
        if entry is not None and entry not in within and len(within) < 8:
            # What is known at one x says nothing of the x of an integral. A definition follows it.
            is_captured = (node.free | entry.value.free) & bound and entry.role is not Role.DEFINITION
            return None if is_captured else (entry, entry.value)
        if node.op not in ("call", "index") or len(within) >= 8:
            return None
        head = node.args[0]
        is_derivative = node.op == "call" and head.op == "symbol" and head.text.endswith("'") and len(node.args) == 2
        entry = self._general.get((head, node.text))
        primitive = self._general.get((symbol(head.text[:-1]), node.text)) if is_derivative else None
        if primitive is not None and entry is None and primitive not in within:
            (variable,) = _parameters(primitive) or ()
            return primitive, Node("diff", (primitive.value, variable, node.args[1]), ONE.text)
        if entry is None or entry in within:
            return None
        return entry, substitute(entry.value, dict(zip(_parameters(entry) or (), node.args[1:], strict=True)))
