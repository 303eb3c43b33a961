"""Chooses, from all that holds at a link, the facts that bear on it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry, Span
from symgeo.refereeing.kinds import family
from symgeo.refereeing.matching import canonical, instance, match, offset
from symgeo.refereeing.properties import OF_FUNCTIONS
from symgeo.refereeing.shannon import shannon_layout
from symgeo.refereeing.unfolding import Unfolding
from symgeo.syntax.latex_reading.tree import BINDERS, MOMENTS, ONE, ZERO, Node, relation

_MOST_GIVEN, _MOST_DERIVED, _MOST_INSTANCES = 14, 8, 6
_WHOLE = ("call", "opaque", "over", "size", "grad")
_POSITIVE_PARAMETERS = {"Normal": (1,), "Gamma": (0, 1), "Beta": (0, 1), "Exponential": (0,), "Poisson": (0,)}
Ranges = tuple[tuple[Node, Node, Node], ...]


class Premise(NamedTuple):
    node: Node
    sources: tuple[Entry, ...]  # the entry that states it, then the definitions that were put in

    @property
    def is_costly(self) -> bool:
        """Unlike a range or a declaration."""
        is_equation = self.node.op == "relation" and self.node.text == "=="
        return is_equation or not self.sources[0].role.is_given or self.node.has(*_WHOLE, *MOMENTS)


@lru_cache(maxsize=20_000)
def quantities(node: Node) -> frozenset[Node]:
    """The names and unknown parts through which one formula can bear on another."""
    if node.op in ("symbol", "index"):
        return frozenset({family(node)})
    if node.op == "identity":
        return frozenset()
    if node.op in _WHOLE:
        return frozenset({canonical(node)})
    inner = frozenset().union(*map(quantities, node.args))
    return inner - {node.args[1]} if node.op in BINDERS else inner


@lru_cache(maxsize=20_000)
def _sequences(node: Node) -> frozenset[Node]:
    """Its quantities, among which f(x_t) and f(x_1) are one."""

    def without_indices(part: Node) -> Node:
        return family(part) if part.op == "index" else part.map(without_indices)

    return frozenset(map(without_indices, quantities(node)))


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
    """What is said of x_i for any i is said of each member of x that the goal has."""
    entry, node = premise.sources[0], premise.node
    general = {index: span for index, span in entry.general.items() if index in node.free}
    if entry.role.is_given:
        ends = [end for part in goal.walk() if part.op in ("sum", "product") for end in part.args[2:]]
        own = goal.free if entry.role is Role.CASE else frozenset().union(*(end.free for end in ends))
        general = {i: span for i, span in general.items() if i not in own or i in entry.quantified or span}
    patterns = [part for part in node.walk() if part.op == "index" and not part.free.isdisjoint(general)]
    members = [(part, ranges) for part, ranges in places(goal) if part.op == "index"]
    if node.op == "property" and node.text in ("iid", "independent") and patterns:
        summed = [ranges for part, ranges in members if ranges and family(part) == family(patterns[0])]
        if len(node.args) > 1 or len(general) > 1 or not summed:
            return []
        return [node.with_args(node.args[0], Node("range", (*general, *(entry.span or summed[0][-1][1:]))))]
    members = [(part, ranges) for part, ranges in members if any(part.head == pattern.head for pattern in patterns)]
    found = [node] if not entry.role.is_given and goal.free.issuperset(general) else []
    for pattern, (member, ranges) in product(dict.fromkeys(patterns), dict.fromkeys(members)):
        binding = match(pattern, member, general, {})
        if binding and all(_is_within(value, ranges, general[index]) for index, value in binding.items()):
            case = instance(node, binding)
            is_summed = any(value == variable for value in binding.values() for variable, _, _ in ranges)
            is_covered = {part for part in case.walk() if part.op == "index"} <= set(goal.walk())
            if entry.role.is_given or is_covered or (is_summed and pattern.args[1] in general):
                found.append(throughout(case, ranges))
    return list(dict.fromkeys(found))[:_MOST_INSTANCES] or [node]


def _is_within(index: Node, ranges: Ranges, span: Span | None) -> bool:
    """Unless it is seen to lie outside, an index is in the range of its sequence."""
    if span is None:
        return True
    base, step = offset(index)
    ends = next((ends for variable, *ends in ranges if variable == base), None)
    first, last = [(offset(end)[0], offset(end)[1] + step) for end in ends] if ends else [(base, step)] * 2
    low, high = map(offset, span)
    return not (first[0] == low[0] and first[1] < low[1]) and not (last[0] == high[0] and last[1] > high[1])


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
        moving = {part.args[1] for part in goal.walk() if part.op == "diff"}  # a name may hide what depends on these
        unfolds = unfolds or any(
            entry.defined and entry.value.free & moving and entry.defined.op != "call" for entry in facts
        )
        self._unfolding = Unfolding([entry for entry in facts if unfolds and entry.defined not in indexed])
        self.goal, self.definitions = self.unfolded(goal)
        self.domain = list(self._unfolding.domain)
        written = quantities(goal)
        candidates = []
        for entry in facts:
            if (
                entry.node is not None
                and entry not in self._unfolding
                and (unfolds or not is_narrow or not entry.defined)
            ):
                node, used = self.unfolded(entry.node)
                is_wide = not entry.role.is_given or not _unknown_parts(node) <= _unknown_parts(self.goal)
                if not (is_narrow and is_wide):
                    candidates.append((Premise(node, (entry, *used)), bool(quantities(entry.node) & written)))
        self.premises = _connected(self.goal, candidates)
        known = {p.node.args[0] for p in self.premises if p.node.op == "property" and p.node.text in OF_FUNCTIONS}
        self.premises += [p for p, _ in candidates if p not in self.premises and _is_of(p.node, known, self.goal)][:4]
        if variables := _of_entropies(self.goal):
            stated = (premise for premise, _ in candidates if premise.sources[0].role.is_given)
            self.premises += [p for p in stated if p not in self.premises and _is_about(p.node, variables)]

    def unfolded(self, node: Node) -> tuple[Node, tuple[Entry, ...]]:
        self._unfolding.used, self._unfolding.domain = {}, {}
        return self._unfolding(node), tuple(self._unfolding.used)


def _is_of(fact: Node, functions: set[Node], goal: Node) -> bool:
    """Whether it speaks of one of these functions, at points that the goal has."""
    return fact.free <= goal.free and any(
        part.op in ("call", "grad") and part.args[0] in functions for part in fact.walk()
    )


def _of_entropies(node: Node) -> frozenset[Node]:
    return frozenset().union(
        *(quantities(arg) for part in node.walk() if shannon_layout(part) for arg in part.args[1:])
    )


def _is_about(fact: Node, variables: frozenset[Node]) -> bool:
    """Whether it says that some of these variables are independent, or relates their entropies alone."""
    if fact.text == "independent":
        return bool(quantities(fact) & variables)
    return all(map(shannon_layout, quantities(fact))) and frozenset() < _of_entropies(fact) <= variables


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
    kin = _sequences if goal.has("sum") else quantities
    while True:
        kept = []
        for premise in premises:
            rest = [goal, *(other.node for other in (*others, *premises) if other is not premise)]
            if kin(premise.node) <= frozenset().union(*map(kin, rest)):
                kept.append(premise)
        if len(kept) == len(premises):
            return kept
        premises = kept
