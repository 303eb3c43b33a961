"""Turns a description in prose into facts about the symbols that it describes."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from symgeo.errors import InputError
from symgeo.refereeing.entries import NAMES, Span
from symgeo.syntax.latex_reading.chains import Chain
from symgeo.syntax.latex_reading.items import group
from symgeo.syntax.latex_reading.statements import read_quantity
from symgeo.syntax.latex_reading.tokens import Token
from symgeo.syntax.latex_reading.tree import ONE, TWO, ZERO, Node, relation, symbol
from symgeo.syntax.latex_reading.usage import Vocabulary

ANY_INDEX = symbol("i")
OF_MATRICES = ("symmetric", "pd", "psd", "orthogonal", "invertible")
OF_FUNCTIONS = ("convex", "concave", "increasing", "smooth", "lipschitz", "strongly_convex")
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!=", "natural": ">="}


def subjects_of(chains: Sequence[Chain], vocabulary: Vocabulary) -> tuple[list[Node], Span | None]:
    """The names that a phrase such as "integers n > p > 1" describes. X_1, ..., X_n is X_i, with the span 1 to n."""
    names: list[Node] = []
    span = None
    for chain in chains:
        is_ordering = all(sign.text in ("<", ">", r"\le", r"\ge") for sign in chain.relations)
        sides = chain.sides if is_ordering and len(chain.sides) > 2 else chain.sides[:1]
        for written in (*chain.subjects, *sides):
            written = list(takewhile(lambda token: token.text != ":", written))  # as in f: X → Y
            node = _name(written, vocabulary)
            follows_dots = bool(names) and names[-1].op == "dots"
            if [token.text for token in written] == [r"\dots"]:
                names.append(Node("dots"))
            elif node and follows_dots and node.op == "index" and len(node.args) == 2:
                members = [name for name in names if name.op == "index" and name.head == node.head]
                names = [name for name in names[:-1] if name not in members]
                names.append(node.with_args(node.head, ANY_INDEX))
                span = (members[0].args[1], node.args[1]) if members else None
            elif node:
                names.append(node)
    return [name for name in names if name.op != "dots"], span


def _name(tokens: Sequence[Token], vocabulary: Vocabulary) -> Node | None:
    try:
        node = read_quantity(group(tokens), vocabulary)
    except InputError:
        return None
    is_square = node.op == "pow" and node.args[1] == TWO and node.args[0].op in NAMES
    return node if node.op in NAMES or is_square else None


def declared_facts(properties: frozenset[str], subjects: list[Node], owners: list[Node]) -> Iterator[Node]:
    """`owners` are the things whose mean, variance or constant the subject is."""
    for moment in properties & {"E", "Var"}:
        yield from (relation("==", Node(moment, (owner,)), subjects[0]) for owner in owners if subjects)
    if owners:
        for word in properties & set(OF_FUNCTIONS) if subjects else ():
            yield from (Node("property", (owner, subjects[0]), word) for owner in owners)
        return
    subjects = [subject for subject in subjects if subject.op in ("symbol", "index")]
    for word in sorted(properties & {"iid", "independent"}):
        if len(subjects) > 1 or (subjects and subjects[0].op == "index"):
            yield Node("property", tuple(subjects), word)
    for subject in subjects:
        yield from _of_one(properties, subject)


def _of_one(properties: frozenset[str], subject: Node) -> Iterator[Node]:
    if "set" in properties:
        return
    if "function" in properties or properties & set(OF_FUNCTIONS):
        yield from (Node("property", (subject,), word) for word in (*OF_FUNCTIONS, "law") if word in properties)
        return
    if properties & {"random", "iid"}:
        yield Node("property", (subject,), "random")
    if properties & {"matrix", "vector", "pd", "psd"}:
        words = ("matrix", "vector", *OF_MATRICES)
        yield from (Node("property", (subject,), word) for word in words if word in properties)
        return
    if properties & {"integer", "natural"}:
        yield Node("integer", (subject,))
    elif "complex" in properties:
        yield Node("complex", (subject,))
    elif "real" in properties and "random" not in properties:
        yield Node("real", (subject,))
    yield from (relation(sign, subject, ZERO) for word, sign in _SIGNS.items() if word in properties)
    if properties == {"probability"}:
        yield Node("and", (relation("<=", ZERO, subject), relation("<=", subject, ONE)))
