"""What kind of thing each part of a formula is: a number, a vector or a matrix; fixed or random."""

import re
from collections.abc import Iterable

from symgeo.refereeing.properties import OF_FUNCTIONS
from symgeo.syntax.latex_reading.tree import MOMENTS, Node
from symgeo.syntax.latex_reading.usage import Vocabulary

NUMBER, COLUMN, ROW, MATRIX = "number", "column", "row", "matrix"
USUALLY_RANDOM = ("X", "Y", "Z", "U", "V", "W")
_PRODUCTS = {(ROW, COLUMN): NUMBER, (COLUMN, ROW): MATRIX, (MATRIX, COLUMN): COLUMN, (ROW, MATRIX): ROW}
_LIKE_THEIR_FIRST_ARGUMENT = ("neg", "div", "pow", "sum", "product", "integrate", "limit", "diff", "E", "cases")


def letter_of(name: Node) -> str:
    """The symbol without its fonts, accents and labels."""
    found = re.match(r"(?:\\[a-z]+\{)*\\?([A-Za-z0-9]+)", name.head.text)
    return found[1] if found else ""


def family(name: Node) -> Node:
    """What x_1 and x_j have in common."""
    return Node("index", name.args[:1], name.text) if name.op == "index" else name


class Kinds:
    def __init__(self, vocabulary: Vocabulary, goal: Node, facts: Iterable[Node] = ()) -> None:
        self.vocabulary = vocabulary
        self.declared: dict[Node, str] = {}
        self.sizes: dict[Node, tuple[Node, ...]] = {}
        self.random: set[Node] = set()
        self.fixed: set[Node] = set()
        self.functions: set[Node] = set()  # those with a property, such as convexity
        self.laws: set[Node] = set()  # densities and measures, whose values are not negative
        facts = list(facts)
        for fact in facts:
            for part in fact.args if fact.op == "and" else (fact,):
                self._learn(part)
        self.guessed = {name for part in goal.walk() if part.op == "mul" for name in self._likely_matrices(part)}
        self.declared |= dict.fromkeys(self.guessed, MATRIX)
        for formula in (*reversed(facts), goal):
            for part in formula.walk():
                if part.op == "add" or (part.op == "relation" and part.text == "=="):
                    self._spread(part.args)

    def _spread(self, terms: tuple[Node, ...]) -> None:
        """What is added to a vector, or equals one, ends in a vector. So too for a matrix."""
        kind = next((kind for kind in map(self.of, terms) if kind in (COLUMN, MATRIX)), None)
        for term in terms if kind else ():
            last = term
            while last.op in ("mul", "neg", "div"):
                last = last.args[-1 if last.op == "mul" else 0]
            is_open = last.op in ("symbol", "index") and family(last) not in self.declared
            is_open = is_open and not self.vocabulary.shows("numbers", last.head.text, 3)
            if (
                kind
                and is_open
                and self.of(term) == NUMBER
                and not any(p.op in ("opaque", "over") for t in terms for p in (t, *t.args))
            ):
                self.declared[family(last)] = kind

    def _likely_matrices(self, product: Node) -> list[Node]:
        """A capital that multiplies an array is taken for a matrix, which is the reading that proves less."""
        if all(self.of(factor) == NUMBER for factor in product.args):
            return []
        factors = [factor.args[0] if factor.op == "pow" else factor for factor in product.args]
        names = [name for name in factors if name.op in ("symbol", "index") and letter_of(name)[:1].isupper()]
        unknown = [name for name in names if self.of(name) == NUMBER and family(name) not in self.declared]
        return [family(name) for name in unknown if not self.vocabulary.shows("numbers", name.head.text, 3)]

    def _learn(self, fact: Node) -> None:
        name = family(fact.args[0])
        if fact.op == "follows":
            self.fixed |= fact.args[1].free
        if fact.op == "shape":
            self.declared.setdefault(name, COLUMN if len(fact.args) == 2 else MATRIX)
            self.sizes.setdefault(name, fact.args[1:])
        elif fact.op in ("real", "integer"):
            self.declared.setdefault(name, NUMBER)
            self.fixed.add(name)
        elif fact.op == "follows" or (fact.op == "property" and fact.text in ("random", "iid", "independent")):
            self.random |= {family(subject) for subject in (fact.args if fact.op == "property" else fact.args[:1])}
        elif fact.op == "property" and fact.text == "law":
            self.laws.add(name)
        elif fact.op == "property" and fact.text in OF_FUNCTIONS:
            self.functions.add(name)
        elif fact.op == "property" and fact.text in ("vector", "matrix", "pd", "psd"):
            self.declared.setdefault(name, COLUMN if fact.text == "vector" else MATRIX)

    def is_random(self, node: Node) -> bool:
        """Whether it depends on something that is declared random, outside any expectation."""
        if family(node) in self.random:
            return True
        if node.op in MOMENTS or node.op == "index":
            return False
        return any(map(self.is_random, node.args[node.op == "call" :]))

    def is_set(self, node: Node) -> bool:
        names = [name.text for name in node.free]
        return any(self.vocabulary.shows("sets", name, 3) or name.startswith(r"\mathcal") for name in names)

    def of(self, node: Node) -> str:
        match node.op:
            case "symbol" | "index":
                return self._of_name(node)
            case "call":
                head = self.of(node.args[0]) if r"\mathbf" in node.head.text else NUMBER
                is_entry = head != NUMBER and all(self.of(arg) == NUMBER for arg in node.args[1:])
                return NUMBER if is_entry and len(node.args) - 1 == (2 if head == MATRIX else 1) else head
            case "grad":
                return self.of(node.args[1])
            case "transpose":
                return {COLUMN: ROW, ROW: COLUMN}.get(self.of(node.args[0]), MATRIX)
            case "mul":
                return self._of_product([self.of(factor) for factor in node.args])
            case "add":
                return next((kind for kind in map(self.of, node.args) if kind != NUMBER), NUMBER)
            case "opaque":
                kinds = {self.of(arg) for arg in node.args}
                return MATRIX if MATRIX in kinds or "matrix}" in node.text else COLUMN if COLUMN in kinds else NUMBER
            case "diff" if self.of(node.args[0]) == NUMBER:
                return self.of(node.args[1])
            case "Var" | "Cov":
                return NUMBER if self.of(node.args[0]) == NUMBER else MATRIX
            case op if op in _LIKE_THEIR_FIRST_ARGUMENT or op == "over":
                return self.of(node.args[0])
        return NUMBER

    def _of_product(self, kinds: list[str]) -> str:
        result = NUMBER
        for kind in kinds:
            result = kind if result == NUMBER else result if kind == NUMBER else _PRODUCTS.get((result, kind), MATRIX)
        return result

    def _of_name(self, name: Node) -> str:
        if family(name) in self.declared:
            return self.declared[family(name)]
        written = re.split(r"[_^'](?![^{]*\}\})", name.head.text)[0]
        if self.vocabulary.has_groups and self.vocabulary.shows("members", written, 2):
            return MATRIX  # which is all that is known not to commute
        by_case = MATRIX if letter_of(name)[:1].isupper() else COLUMN
        if name.op == "symbol":
            is_array = self.vocabulary.is_array(written + "_" * ("_" in name.text)) or self.vocabulary.is_array(written)
            return by_case if is_array else NUMBER
        if self.vocabulary.is_array(written + "_"):
            return by_case
        is_block = len(name.args) == 2 and self.of(name.head) == MATRIX
        return MATRIX if is_block or ("_" not in name.text and self.of(name.head) == MATRIX) else self._of_iterate(name)

    def _of_iterate(self, name: Node) -> str:
        """x^(k) is of the kind that x is, and x_k is an entry of it."""
        return NUMBER if "_" in name.text else self.of(name.head)
