"""Reads one relation between two sides: a comparison, a range, or the law of a random variable."""

import re
from collections.abc import Sequence

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.commands import COMPARISONS, DEFINING
from symgeo.syntax.latex_reading.cursor import ambiguity
from symgeo.syntax.latex_reading.grammar import Reader
from symgeo.syntax.latex_reading.items import Items, latex_of, split
from symgeo.syntax.latex_reading.tree import INFINITY, ONE, TWO, ZERO, Node, apply, combine, negative, relation
from symgeo.syntax.latex_reading.usage import Vocabulary

_NUMBER_SETS = re.compile(r"\\math(?:bb|bf)\{([RNZQC])\}(.*)")
_STRICTLY_POSITIVE = re.compile(r"([_^]\{(\+\+|> ?0)\})|_\{\+\}\^\{\*\}|\^\{\*\}_\{\+\}")
_POSITIVE = re.compile(r"[_^]\{(\+|\*|\\ge ?1)\}")
_LAWS = {
    **dict.fromkeys(["N", "Normal", "Norm"], ("Normal", 2)),
    **dict.fromkeys(["U", "Unif", "Uniform"], ("Uniform", 2)),
    **dict.fromkeys(["Gam", "Gamma", "Ga"], ("Gamma", 2)),
    **dict.fromkeys(["Bet", "Beta"], ("Beta", 2)),
    **dict.fromkeys(["Bin", "Binom", "Binomial"], ("Binomial", 2)),
    **dict.fromkeys(["Ber", "Bern", "Bernoulli"], ("Bernoulli", 1)),
    **dict.fromkeys(["Poi", "Pois", "Poiss", "Poisson"], ("Poisson", 1)),
    **dict.fromkeys(["Exp", "Exponential"], ("Exponential", 1)),
}


def read_quantity(items: Items, vocabulary: Vocabulary) -> Node:
    return Reader(items, vocabulary, is_side=True).whole()


def read_relation(left: Items, sign: str, right: Items, vocabulary: Vocabulary) -> Node:
    """Raises InputError, which names the token or the two readings."""
    if sign == r"\in":
        return _membership(read_quantity(left, vocabulary), right, vocabulary)
    if sign == r"\to":
        return _approach(read_quantity(left, vocabulary), right, vocabulary)
    if sign == r"\sim":
        return Node("follows", (read_quantity(left, vocabulary), _law(right, vocabulary)))
    if sign not in COMPARISONS and sign not in DEFINING:
        raise InputError(f"the relation {sign} has no exact meaning that can be checked")
    return relation(COMPARISONS.get(sign, "=="), read_quantity(left, vocabulary), read_quantity(right, vocabulary))


def _approach(variable: Node, items: Items, vocabulary: Vocabulary) -> Node:
    side = re.search(r"(?<=\^\{)[+-](?=\}$)|[+-]$", latex_of(items))
    target = read_quantity(items[:-1] if side else items, vocabulary)
    if variable.op != "symbol" or target.free:
        raise InputError(r"the relation \to is read only where a variable tends to a number")
    return Node("tends", (variable, target), side.group() if side else "")


def _membership(member: Node, items: Items, vocabulary: Vocabulary) -> Node:
    written = latex_of(items)
    if numbers := _NUMBER_SETS.fullmatch(written):
        return _number_set(member, numbers[1], numbers[2], items, vocabulary)
    if len(items) == 1 and items[0].is_group("(", "[", r"\{"):
        entries = split(items[0].items, {","})[0]
        if items[0].text == r"\{":
            return _listed(member, entries, vocabulary)
        ends = [read_quantity(entry, vocabulary) for entry in entries]
        if len(ends) == 1 and items[0].text == "[":
            return _whole_range(member, ONE, ends[0])
        if len(ends) == 2:
            low = relation("<=" if items[0].text == "[" else "<", ends[0], member)
            high = relation("<=" if items[0].close == "]" else "<", member, ends[1])
            bounds = [low] * (ends[0] != negative(INFINITY)) + [high] * (ends[1] != INFINITY)
            return combine("and", bounds or [Node("real", (member,))])
    raise InputError(f"the set {written} is not known")


def _whole_range(member: Node, low: Node, high: Node) -> Node:
    return Node("and", (Node("integer", (member,)), relation("<=", low, member), relation("<=", member, high)))


def _listed(member: Node, entries: Sequence[Items], vocabulary: Vocabulary) -> Node:
    written = [latex_of(entry) for entry in entries]
    if r"\dots" not in written:
        return combine("or", [relation("==", member, read_quantity(entry, vocabulary)) for entry in entries])
    before = written[: written.index(r"\dots")]
    counts_up = all(map(str.isdigit, before)) and all(int(n) == int(before[0]) + k for k, n in enumerate(before))
    if not before or not counts_up:
        raise InputError(r"the members that \dots stands for are not clear")
    low = read_quantity(entries[0], vocabulary)
    if written[-1] == r"\dots":
        return Node("and", (Node("integer", (member,)), relation("<=", low, member)))
    return _whole_range(member, low, read_quantity(entries[-1], vocabulary))


def _number_set(member: Node, letter: str, marks: str, items: Items, vocabulary: Vocabulary) -> Node:
    kind = Node({"R": "real", "Q": "real", "C": "complex"}.get(letter, "integer"), (member,))
    if not marks:
        return Node("and", (kind, relation(">=", member, ZERO))) if letter == "N" else kind
    if _STRICTLY_POSITIVE.fullmatch(marks) or (letter == "N" and _POSITIVE.fullmatch(marks)):
        return Node("and", (kind, relation(">", member, ZERO)))
    if re.fullmatch(r"[_^]\{(\+|0|\\ge ?0)\}", marks) and letter != "C":
        return Node("and", (kind, relation(">=", member, ZERO)))
    if letter == "R" and len(items) == 2 and items[1].text == "^":
        sizes = split(items[1].items[0].items, {r"\times"})[0]
        if len(sizes) <= 2:
            return Node("shape", (member, *(read_quantity(size, vocabulary) for size in sizes)))
    raise InputError(f"the set {latex_of(items)} is not known")


def _law(items: Items, vocabulary: Vocabulary) -> Node:
    if items and items[0].text == r"\iid":
        items = items[1:]
    if len(items) != 2 or not items[1].is_group("(", "["):
        raise InputError(f"{latex_of(items)} is not a known law")
    name, count = _LAWS.get(re.sub(r"\\math\w+|[\\{}]", "", items[0].text), ("", 0))
    parameters = [read_quantity(part, vocabulary) for part in split(items[1].items, {","})[0]]
    if len(parameters) != count or any(map(vocabulary.has_array, parameters)):
        raise InputError(f"{latex_of(items)} is not a known law")
    last = parameters[-1]
    if name == "Normal" and last.text == r"\sigma":
        raise ambiguity(latex_of(items), "a law of that variance", "of that standard deviation")
    if name == "Normal":
        is_square = last.op == "pow" and last.args[1] == TWO
        parameters[-1] = last.args[0] if is_square else last if last == ONE else apply("sqrt", last)
    if (name == "Gamma" and not vocabulary.gamma_law) or (name == "Exponential" and last.text not in (r"\lambda", "1")):
        raise ambiguity(latex_of(items), "a law with that rate", "with that scale")
    if name == "Gamma" and vocabulary.gamma_law == "rate":
        parameters[-1] = Node("div", (ONE, last))
    return apply(name, *parameters)
