"""Chooses, from all that holds at a link, the facts that bear on it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from symgeo.refereeing.abstraction import canonical
from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.kinds import family
from symgeo.refereeing.unfolding import Unfolding, generic_indices
from symgeo.syntax.latex_reading.tree import BINDERS, MOMENTS, ONE, ZERO, Node, relation, substitute

_MOST_GIVEN, _MOST_DERIVED = 14, 8
_WHOLE = ("call", "opaque", "over", "size", "grad")
_PARTICULAR = re.compile(r"\b(some|exists?|be the|there (is|are)|at least one)\b")
_POSITIVE_PARAMETERS = {"Normal": (1,), "Gamma": (0, 1), "Beta": (0, 1), "Exponential": (0,), "Poisson": (0,)}
Ranges = tuple[tuple[Node, Node, Node], ...]


class Premise(NamedTuple):
    node: Node
    sources: tuple[Entry, ...]  # the entry that states it, then the definitions that were put in


@lru_cache(maxsize=20_000)
def quantities(node: Node) -> frozenset[Node]:
    """The names and unknown parts through which one formula can bear on another."""
    if node.op in ("symbol", "index"):
        return frozenset({family(node)})
    if node.op in _WHOLE:
        return frozenset({canonical(node)})
    inner = frozenset().union(*map(quantities, node.args))
    return inner - {node.args[1]} if node.op in BINDERS else inner


def places(node: Node, ranges: Ranges = ()) -> Iterator[tuple[Node, Ranges]]:
    """Each part, with the ranges of the sums round it. Those with another kind of bound variable are left out."""
    yield node, ranges
    if node.op in ("sum", "product", "all"):
        body, variable, low, high = node.args
        yield from places(body, (*ranges, (variable, low, high)))
        yield from (place for end in (low, high) for place in places(end, ranges))
    elif node.op in BINDERS:
        yield from ((part, inner) for part, inner in places(node.args[0], ranges) if node.args[1] not in part.free)
        yield from (place for end in node.args[2:] if len(node.args) > 3 for place in places(end, ranges))
    elif node.op not in ("index", "entry", "cases"):
        for arg in node.args[node.op in ("call", "grad") :]:
            yield from places(arg, ranges)


def throughout(condition: Node, ranges: Ranges) -> Node:
    """The condition for every value of the indices that it has."""
    for variable, low, high in reversed(ranges):
        if variable in condition.free:
            condition = Node("all", (condition, variable, low, high))
    return condition


def instances(premise: Premise, goal: Node) -> list[Node]:
    """A hypothesis on x_i is one on each member of x that the goal has."""
    entry, node = premise.sources[0], premise.node
    indices = generic_indices(node) if entry.role.is_given else set()
    if len(indices) != 1 or _PARTICULAR.search(entry.sentence.text):
        return [node]
    (index,) = indices
    families = {family(part) for part in node.walk() if part.op == "index" and part.args[1:] == (index,)}
    members = [(part, ranges) for part, ranges in places(goal) if part.op == "index" and family(part) in families]
    if node.op == "property" and node.text in ("iid", "independent"):
        spans = [entry.span] if entry.span else [ranges[-1][1:] for _, ranges in members if ranges]
        is_summed = len(node.args) == 1 and any(ranges for _, ranges in members)
        return [node.with_args(node.args[0], Node("range", (index, *spans[0])))] if is_summed else []
    found = [throughout(substitute(node, {index: member.args[1]}), ranges) for member, ranges in members]
    return list(dict.fromkeys(found))[:6] or [node]


def admissibility(law: Node) -> list[Node]:
    """What saying that X follows a law says of its parameters."""
    if law.text == "Uniform":
        return [relation("<", *law.args)]
    if law.text in ("Bernoulli", "Binomial"):
        counts = [Node("integer", (count,)) for count in law.args[:-1] if count.op == "symbol"]
        return [*counts, relation("<=", ZERO, law.args[-1]), relation("<=", law.args[-1], ONE)]
    parameters = [law.args[position] for position in _POSITIVE_PARAMETERS.get(law.text, ())]
    return [relation(">", x.args[-1] if x.op in ("div", "function") else x, ZERO) for x in parameters if x.free]


class Selection:
    """The premises for one goal. With `unfolds`, names are replaced by what the nearest equation says they are.

    With `is_narrow`, a fact is left out if it brings in a quantity of unknown meaning.
    """

    def __init__(self, goal: Node, facts: Sequence[Entry], *, unfolds: bool, is_narrow: bool) -> None:
        indexed = {part.head for part in goal.walk() if part.op == "index"}  # v cannot be replaced in v_i
        self._unfolding = Unfolding([entry for entry in facts if unfolds and entry.defined not in indexed])
        self.goal, self.definitions = self.unfolded(goal)
        written = quantities(goal)
        candidates = []
        for entry in facts:
            if entry.node is not None and entry not in self._unfolding and (unfolds or not entry.defined):
                node, used = self.unfolded(entry.node)
                is_wide = not entry.role.is_given or not _unknown_parts(node) <= _unknown_parts(self.goal)
                if not (is_narrow and is_wide):
                    candidates.append((Premise(node, (entry, *used)), bool(quantities(entry.node) & written)))
        self.premises = _connected(self.goal, candidates)

    def unfolded(self, node: Node) -> tuple[Node, tuple[Entry, ...]]:
        self._unfolding.used = {}
        return self._unfolding(node), tuple(self._unfolding.used)


def _unknown_parts(node: Node) -> set[Node]:
    return {part for part in node.walk() if part.op in (*_WHOLE, *MOMENTS, *BINDERS)}


def _connected(goal: Node, candidates: list[tuple[Premise, bool]]) -> list[Premise]:
    reached = set(quantities(goal))
    called = {part.args[0] for part in goal.walk() if part.op in ("call", "grad")}
    given: list[Premise] = []
    derived: list[Premise] = []
    for _ in range(2):
        for premise, is_about_a_defined_name in candidates:
            names, is_given = quantities(premise.node), premise.sources[0].role is not Role.ASSERTED
            is_relevant = names & reached or (is_given and is_about_a_defined_name)
            is_relevant = is_relevant or (premise.node.op == "property" and names & called)
            chosen, most = (given, _MOST_GIVEN) if is_given else (derived, 4 * _MOST_DERIVED)
            if is_relevant and premise not in chosen and len(chosen) < most:
                chosen.append(premise)
        reached = reached.union(*(quantities(premise.node) for premise in (*given, *derived)))
    derived = _without_dead_ends(goal, given, derived)[:_MOST_DERIVED]
    derived = _without_dead_ends(goal, given, derived)
    unknown = [premise for premise in given if premise.node.has(*_WHOLE, *MOMENTS)]
    plain = [premise for premise in given if premise not in unknown]
    return [*plain, *_without_dead_ends(goal, [*plain, *derived], unknown), *derived]


def _without_dead_ends(goal: Node, others: list[Premise], premises: list[Premise]) -> list[Premise]:
    """A fact about a quantity that nothing else mentions tells nothing about the rest."""
    while True:
        kept = []
        for premise in premises:
            rest = [goal, *(other.node for other in (*others, *premises) if other is not premise)]
            if quantities(premise.node) <= frozenset().union(*map(quantities, rest)):
                kept.append(premise)
        if len(kept) == len(premises):
            return kept
        premises = kept
