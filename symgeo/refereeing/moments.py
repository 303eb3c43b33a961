"""Which letters an expectation averages over, by its subscript, its condition and what stands outside it."""

import re
from collections.abc import Mapping, Sequence

from symgeo.refereeing.kinds import USUALLY_RANDOM, Kinds, family, letter_of
from symgeo.refereeing.premises import places
from symgeo.syntax.latex_reading.tree import MOMENTS, Node

_OF_A_DENSITY = re.compile(r"_\{ ?#(?:_\{[^{}]*\})?\(([^|()]*?)(?:\||\\mid|\))")
_LISTED = re.compile(r"_\{([#, ]*?)(?:\\sim|\})")


def _marks(moment: Node) -> Node | None:
    count = 2 if moment.op == "Cov" else 1
    return moment.args[count] if len(moment.args) > count else None


def law_of(moment: Node) -> Node | None:
    """What tells E_p from E_q. A subscript that only names the one thing that is random does not."""
    law = _marks(moment)
    is_redundant = law is not None and law.text.replace(" ", "") == "_{#}" and law.args[0] in moment.args[0].free
    return None if is_redundant and law and law.args[0] not in _indices(moment.args[0]) else law


def _indices(node: Node) -> set[Node]:
    """E_t of x_t is conditional on the past, and is no average over t."""
    return {name for part in node.walk() if part.op == "index" for index in part.args[1:] for name in index.free}


def averaged(moment: Node) -> set[Node]:
    """The variables that its subscript names: x in E_x and E_{x ~ p}, and z in E_{q(z|x)}."""
    law = _marks(moment)
    named = law and (_OF_A_DENSITY.match(law.text) or _LISTED.match(law.text))
    if not law or not named:
        return set()
    start = law.text[: named.start(1)].count("#")
    names = set(law.args[start : start + named[1].count("#")]) - _indices(moment.args[0])
    return names & moment.args[0].free if named.group().endswith("}") else names  # the q of E_q is a law


def conditioned(moment: Node) -> set[Node]:
    """The variables after its bar."""
    law = _marks(moment)
    bar = law and re.search(r"\||\\mid", law.text)
    return set(law.args[law.text[: bar.start()].count("#") :]) if law and bar else set()


def outside_moments(node: Node) -> set[Node]:
    """The letters that stand outside every expectation, apart from indices and the names of functions."""
    if node.op in ("symbol", "index"):
        return {node.head}
    arguments = node.args[node.op in ("call", "grad") :]
    return set() if node.op in MOMENTS else set().union(*map(outside_moments, arguments))


def on_both_sides(goal: Node) -> set[Node]:
    """The letters that stand outside every expectation, and also inside one that is not conditioned on them."""
    moments = [part for part in goal.walk() if part.op in MOMENTS]
    inside = {name for moment in moments for name in outside_moments(moment.args[0]) - conditioned(moment)}
    return inside & outside_moments(goal)


def random_names(
    formulas: Sequence[Node], goal: Node, kinds: Kinds, unknowns: Mapping[Node, Node], integers: frozenset[Node]
) -> frozenset[Node]:
    """`formulas` have `unknowns` in place of the parts of `goal` that are not understood."""
    moments = [part for formula in formulas for part in formula.walk() if part.op in MOMENTS]
    outside = set().union(*(outside_moments(formula) for formula in formulas if formula.op == "relation"))
    found = {name for part in goal.walk() if part.op in MOMENTS for name in averaged(part)}
    found |= {name for moment in moments if moment.args[-1].op == "given" for name in moment.args[-1].args}
    for moment in moments:
        leaves = [part for part, _ in places(moment) if part.op in ("symbol", "index") and part.head in moment.free]
        declared = {leaf.head for leaf in leaves if kinds.is_random(unknowns.get(leaf.head, leaf))}
        found |= declared
        for leaf in leaves:
            is_parameter = declared and unknowns.get(leaf.head, leaf).op == "symbol" and not letter_of(leaf).isupper()
            is_constant = leaf.head in outside and letter_of(leaf) not in USUALLY_RANDOM
            is_fixed = family(leaf) in kinds.fixed or is_constant or leaf in integers
            found |= set() if is_parameter or is_fixed else {leaf.head}
    return frozenset(found)
