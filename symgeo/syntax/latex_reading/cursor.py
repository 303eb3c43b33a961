"""What the parts of the grammar share: a place in a row of items, and ways to leave a part unread."""

from abc import ABC, abstractmethod
from dataclasses import replace

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.items import Item, Items, latex_of
from symgeo.syntax.latex_reading.tree import Node, symbol
from symgeo.syntax.latex_reading.usage import Vocabulary

END = Item("end", "")
BIG_OPERATORS = {r"\sum", r"\prod", r"\int", r"\iint", r"\oint"}
DIFFERENTIALS = {"d", r"\mathrm{d}", r"\partial"}


def ambiguity(written: str, first: str, second: str) -> InputError:
    return InputError(f"{written} is ambiguous: it may be {first} or {second}")


class Cursor(ABC):
    def __init__(self, items: Items, vocabulary: Vocabulary, *, is_side: bool = False) -> None:
        self.items, self.vocabulary, self.is_side, self.position = items, vocabulary, is_side, 0

    @abstractmethod
    def expression(self) -> Node:
        """Terms joined by + and -."""

    @abstractmethod
    def term(self) -> Node:
        """Factors, with any sign before them."""

    @abstractmethod
    def factor(self) -> Node:
        """One factor, with its scripts."""

    @abstractmethod
    def condition(self, items: Items) -> Node:
        """These items as a chain of comparisons."""

    def read(self, items: Items, bound: Node | None = None) -> Node:
        """These items as one quantity, within which `bound` is a variable whatever its letter."""
        vocabulary = self.vocabulary
        if bound is not None:
            vocabulary = replace(vocabulary, bound=vocabulary.bound | {bound.text})
        return type(self)(items, vocabulary).whole()

    def whole(self) -> Node:
        node = self.expression()
        if self.next is not END:
            raise InputError(f"{latex_of([self.next])} cannot be read here")
        return node

    def read_or_opaque(self, items: Items) -> Node:
        try:
            return self.read(items)
        except InputError:
            return opaque(items)

    @property
    def next(self) -> Item:
        return self.peek(0)

    def peek(self, ahead: int) -> Item:
        return self.items[self.position + ahead] if self.position + ahead < len(self.items) else END

    def advance(self) -> Item:
        item = self.next
        self.position += 1
        return item

    def take(self, *signs: str) -> str | None:
        return self.advance().text if self.next.kind == "sign" and self.next.text in signs else None

    def scripts(self) -> dict[str, Items]:
        """The subscript and the superscript that come next, each under its sign."""
        found: dict[str, Items] = {}
        while self.next.text in ("^", "_") and self.next.text not in found:
            script = self.advance()
            found[script.text] = script.items[0].items
        return found

    def since(self, start: int) -> str:
        return latex_of(self.items[start : self.position])

    @property
    def at_factor(self) -> bool:
        item = self.next
        if item.kind == "sign":
            return item.text in {*BIG_OPERATORS, r"\infty", r"\nabla", r"\partial"}
        return item is not END and not item.is_script

    @property
    def at_operator(self) -> bool:
        return self.next.kind == "operator" or self.next.text in {*BIG_OPERATORS, r"\mathbb{E}", r"\mathrm{E}"}


def opaque(items: Items) -> Node:
    """A quantity of unknown meaning, which depends on the symbols that it mentions."""
    mentioned: list[Node] = []

    def blank(item: Item) -> Item:
        if item.kind == "symbol":
            mentioned.append(symbol(item.text))
            return Item("sign", "#")
        return item._replace(text=item.text.replace("#", "♯"), items=tuple(map(blank, item.items)))

    layout = latex_of([blank(item) for item in items])
    return Node("opaque", tuple(mentioned), layout)
