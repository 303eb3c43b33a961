"""Puts in, for each name that a document defines, what it stands for."""

from collections.abc import Sequence

from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.generality import INDEX_LETTERS
from symgeo.refereeing.matching import instance, match
from symgeo.refereeing.shannon import shannon_layout
from symgeo.syntax.latex_reading.tree import BINDERS, Node, substitute

_LARGEST = 500  # nodes that a name may unfold to
_DEEPEST = 8


def _parameters(entry: Entry, particular: frozenset[Node]) -> tuple[Node, ...] | None:
    """Those of f(x) = ... or U_i = ..., if it holds for all their values. The `particular` symbols have a meaning."""
    name = entry.defined
    if name is None or name.op == "symbol" or entry.role is Role.CASE:
        return None
    parameters = name.args[1:]
    is_plain = all(part.op == "symbol" for part in parameters) and len(set(parameters)) == len(parameters)
    if not is_plain or not set(parameters) <= entry.value.free:
        return None
    is_definition = entry.role in (Role.DEFINITION, Role.CITED)
    if name.op == "index":
        return parameters if is_definition and set(parameters) <= INDEX_LETTERS else None
    is_formula = not entry.value.has("call", "opaque", "over") and entry.value.size > 2
    return parameters if is_definition or (is_formula and particular.isdisjoint(parameters)) else None


def _is_entropy(entry: Entry) -> bool:
    """The prover knows more of Shannon's quantities than their definitions would tell it."""
    return entry.vocabulary.has_entropies and bool(entry.defined and shannon_layout(entry.defined))


def _without_primes(name: Node) -> tuple[Node, int]:
    stem = name.text.rstrip("'")
    return Node(name.op, name.args, stem), len(name.text) - len(stem)


class Unfolding:
    """`entries` come nearest first, and the nearest equation for a name is the one that is put in."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._exact: dict[Node, Entry] = {}
        self._general: dict[tuple[Node, str], Entry] = {}
        self._moving: frozenset[Node] = frozenset()
        self.used: dict[Entry, None] = {}
        self.domain: dict[Node, None] = {}  # that each function is called where it was defined
        hypotheses = [e.node for e in entries if e.node and e.role in (Role.HYPOTHESIS, Role.CASE) and not e.defined]
        particular = frozenset().union(*(node.free for node in hypotheses if node.has("relation")))
        for entry in entries:
            name = entry.defined
            if name is None or any(part == name for part in entry.value.walk()) or _is_entropy(entry):
                continue
            if _parameters(entry, particular) is not None:
                self._general.setdefault((name.args[0], name.text), entry)
            elif (name.args[:1] and name.args[0], name.text) not in self._general:
                self._exact.setdefault(name, entry)
        self._rules = {*self._exact.values(), *self._general.values()}

    def __contains__(self, entry: Entry) -> bool:
        return entry in self._rules

    def __call__(self, node: Node) -> Node:
        # In d/dx f(x) = g(x), x stays a variable on both sides, whatever value it is given elsewhere.
        self._moving = frozenset(part.args[1] for part in node.walk() if part.op == "diff")
        return self._unfold(node, self._moving, ())

    def _unfold(self, node: Node, bound: frozenset[Node], within: tuple[Entry, ...]) -> Node:
        if node.op in ("opaque", "property") or node in bound:
            return node
        if found := self._meaning(node, bound, within):
            entry, value = found
            unfolded = self._unfold(value, bound, (*within, entry))
            if unfolded.size <= _LARGEST:
                self.used[entry] = None
                return unfolded
        if node.op == "index":  # a subscript may be a label, which only looks like a variable
            return node
        if node.op == "over":
            return node.with_args(self._unfold(node.args[0], bound | node.args[1].free, within), node.args[1])
        if node.op in BINDERS or node.op == "diff":
            body, variable, *rest = node.args
            ends = (arg if arg == variable else self._unfold(arg, bound, within) for arg in rest)
            return node.with_args(self._unfold(body, bound | {variable}, within), variable, *ends)
        kept = node.args[: node.op in ("call", "grad", "follows")]
        return node.with_args(*kept, *(self._unfold(arg, bound, within) for arg in node.args[len(kept) :]))

    def _recurrence(self, node: Node, within: tuple[Entry, ...]) -> tuple[Entry, Node] | None:
        """x_{k+1}, by the definition of x_{t+1}."""
        for name, entry in self._exact.items():
            if name.op == "index" and entry.role is Role.DEFINITION and entry not in within:
                binding = match(name, node, entry.general, {})
                if (
                    binding
                    and binding.keys() <= entry.value.free
                    and all(value.op == "symbol" for value in binding.values())
                ):
                    return entry, instance(entry.value, binding)
        return None

    def _meaning(self, node: Node, bound: frozenset[Node], within: tuple[Entry, ...]) -> tuple[Entry, Node] | None:
        if len(within) >= _DEEPEST:
            return None
        entry = self._exact.get(node)
        if entry is not None and entry not in within:
            # What is known at one x says nothing of the x of an integral. A definition follows it.
            follows = self._moving if node.op == "symbol" and entry.role.is_given else frozenset()
            is_captured = (node.free | entry.value.free) & (bound - follows) and entry.role is not Role.DEFINITION
            return None if is_captured else (entry, entry.value)
        if node.op == "grad" and node.args[1].op == "symbol":
            found = self._meaning(Node("call", node.args, "(#)"), bound, within)
            return found and (found[0], Node("diff", (found[1], node.args[1], node.args[1]), "1"))
        if node.op not in ("call", "index"):
            return None
        if node.op == "index" and (found := self._recurrence(node, within)):
            return found
        entry = self._general.get((node.args[0], node.text))
        if entry is not None and entry not in within:
            binding = dict(zip(_arguments(entry), node.args[1:], strict=True))
            for condition in entry.domain if node.op == "call" and not node.free & bound else ():
                if condition.free & binding.keys():
                    self.domain[self._unfold(substitute(condition, binding), bound, (*within, entry))] = None
            return entry, instance(entry.value, binding)
        stem, order = _without_primes(node.args[0])
        entry = self._general.get((stem, node.text)) if order and node.op == "call" and len(node.args) == 2 else None
        if entry is None or entry in within:
            return None
        point = node.args[1]
        variable = point if point.op == "symbol" and point not in entry.value.free else _arguments(entry)[0]
        return entry, Node(
            "diff", (substitute(entry.value, {_arguments(entry)[0]: variable}), variable, point), str(order)
        )


def _arguments(entry: Entry) -> tuple[Node, ...]:
    return entry.defined.args[1:] if entry.defined else ()
