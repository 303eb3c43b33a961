"""H(X | Y) and I(X; Y) as Shannon's quantities, in a text about the entropy of discrete variables."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product

from symgeo.refereeing.kinds import letter_of
from symgeo.syntax.latex_reading.tree import ZERO, Node, relation

MOST_VARIABLES = 6  # the linear programme for entropies doubles with each


def shannon_layout(call: Node) -> str | None:
    """The formula text of the call, with # for each argument. None if it is neither quantity."""
    if call.op != "call" or call.args[0].op != "symbol" or re.search("[_^']", call.args[0].text):
        return None
    inside, bar, given = call.text[1:-1].partition("|")
    groups = [group.strip() for group in re.split("[;:]", inside)]
    if re.search(r"[;:|\\]", given) or "\\" in inside:
        return None
    if letter_of(call) == "H" and len(groups) == 1:
        return f"entropy({inside} {bar}{given})"
    if letter_of(call) == "I" and len(groups) == 2:
        return f"information({', '.join(f'({group})' if ',' in group else group for group in groups)} {bar}{given})"
    return None


def relations_between(formulas: Sequence[Node], unknowns: Mapping[Node, Node]) -> list[Node]:
    """That X + Y is a function of X and Y, and X of X + Y and Y."""
    meanings = _variables(formulas, unknowns)
    if len(meanings) > MOST_VARIABLES:
        return []
    found = []
    for name, meaning in meanings.items():
        enough: list[set[Node]] = []
        others = [other for other in meanings if other != name]
        for given in (given for size in (1, 2, 3) for given in combinations(others, size)):
            if not any(known <= set(given) for known in enough) and _is_function(meaning, [meanings[g] for g in given]):
                enough.append(set(given))
                layout = f"entropy(# | {', '.join('#' * len(given))})"
                found.append(relation("==", Node("shannon", (name, *given), layout), ZERO))
    return found


def independence(names: Sequence[Node], statement: Node, unknowns: Mapping[Node, Node]) -> list[Node]:
    """That entropies add, for variables that are sums of separate groups of these independent ones."""
    meanings = _variables([statement], unknowns)
    sources = {name: set(_terms(meaning)) for name, meaning in meanings.items() if set(_terms(meaning)) <= set(names)}
    families: list[tuple[Node, ...]] = []
    for size in range(len(sources), 1, -1) if len(meanings) <= MOST_VARIABLES else ():
        for family in combinations(sources, size):
            is_separate = all(sources[a].isdisjoint(sources[b]) for a, b in combinations(family, 2))
            if is_separate and not any(set(family) <= set(larger) for larger in families):
                families.append(family)
    return [relation("==", _entropy(*family), Node("add", tuple(map(_entropy, family)))) for family in families]


def _entropy(*variables: Node) -> Node:
    return Node("shannon", variables, f"entropy({', '.join('#' * len(variables))})")


def _variables(formulas: Sequence[Node], unknowns: Mapping[Node, Node]) -> dict[Node, Node]:
    """Each, with what it stands for."""
    parts = (part for formula in formulas for part in formula.walk() if part.op == "shannon")
    return {name: unknowns.get(name, name) for part in parts for name in part.args}


def _terms(node: Node, sign: int = 1) -> Counter[Node]:
    if node.op == "neg":
        return _terms(node.args[0], -sign)
    if node.op != "add":
        return Counter({node: sign})
    total: Counter[Node] = Counter()
    for term in node.args:
        total.update(_terms(term, sign))
    return total


def _is_function(node: Node, given: Sequence[Node]) -> bool:
    is_map = node.op == "call" and node.head.text.lstrip("\\")[:1].islower() and node.text in ("(#)", "(#, #)")
    if is_map and all(_is_function(argument, given) for argument in node.args[1:]):
        return True
    for signs in product((0, 1, -1), repeat=len(given)):
        rest = _terms(node)
        for sign, other in zip(signs, given, strict=True):
            rest.subtract(_terms(other, sign))
        if not any(rest.values()):
            return True
    return False
