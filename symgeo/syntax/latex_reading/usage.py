"""What a document shows about its symbols by the way that it writes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from symgeo.syntax.latex_reading.commands import SET_RELATIONS
from symgeo.syntax.latex_reading.items import SEPARATORS, Item, Items, latex_of, split, symbols_in
from symgeo.syntax.latex_reading.tree import Node

TRANSPOSES = {r"\top", r"\mathrm{T}", r"\mathsf{T}", r"\mathrm{t}", r"\mathsf{\mathrm{T}}"}
_OF_A_MATRIX = ("det", "tr", "Tr")
_SET_SIGNS = SET_RELATIONS | {r"\cup", r"\cap", r"\setminus"}
_NOT_ARITHMETIC = {":", r"\circ", r"\nabla", r"\to", r"\mapsto", r"\otimes", r"\ll", r"\sim", r"\in", *_SET_SIGNS}


@dataclass
class Usage:
    """The evidence of one stretch of text. In the first three, a symbol with a subscript ends in `_`."""

    called: set[str] = field(default_factory=set)
    bare: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)  # alone in a fraction or an exponent, or compared with something
    members: set[str] = field(default_factory=set)  # of a set that has a plain letter for its name
    iterates: set[str] = field(default_factory=set)  # symbols whose superscripts are labels, as in x^* and x^0
    integrated: set[str] = field(default_factory=set)  # written after the d of an integral or a derivative
    variables: set[str] = field(default_factory=set)  # given a range or a value, or used as an index

    def add(self, other: "Usage") -> None:
        for name, symbols in vars(other).items():
            getattr(self, name).update(symbols)

    def observe(self, items: Items) -> None:
        for position, item in enumerate(items):
            if item.text == r"\int":
                self._differentials(items[position:])
            elif item.text == r"\frac" and all(part.items[:1] == (Item("symbol", "d"),) for part in item.items):
                self._differentials(item.items[1].items)
            if item.kind == "symbol":
                self._symbol(items, position)
            elif item.text == "_":
                self.variables |= symbols_in(item.items) if len(item.items[0].items) < 8 else set()
                continue
            elif item.is_group(r"\lVert") or (item.is_group(r"\langle") and Item("sign", ",") in item.items):
                self._vectors(item.items)
            elif item.is_group("(", "[", r"\{") and position and items[position - 1].text in _OF_A_MATRIX:
                self.arrays |= {name for name in _factors(item.items) if name.lstrip("\\")[0].isupper()}
            if item.kind == "command" and latex_of([item]) not in ("^{T}", "^{-T}"):
                for part in item.items:
                    self._operand(part.items)
            elif item.kind == "group":
                self.observe(item.items)

    def _differentials(self, items: Items) -> None:
        pairs = pairwise(items)
        self.integrated |= {x.text for d, x in pairs if d.text in ("d", r"\mathrm{d}") and x.kind == "symbol"}

    def _vectors(self, items: Items) -> None:
        """In a norm or an inner product, each term ends in a vector."""
        for term in split(items, {"+", "-", ","})[0]:
            shown = [position for position, item in enumerate(term) if not item.is_script]
            if shown and term[shown[-1]].kind == "symbol":
                self.arrays.add(key_of(term[shown[-1]].text, term[shown[-1] + 1 :]))

    def _operand(self, items: Items) -> None:
        if len(items) == 1 and items[0].kind == "symbol":
            self.bare.add(items[0].text)
            self.numbers.add(items[0].text)
        self.observe(items)

    def _symbol(self, items: Items, position: int) -> None:
        name, end = items[position].text, position + 1
        while end < len(items) and items[end].is_script:
            end += 1
        scripts = items[position + 1 : end]
        key = key_of(name, scripts)
        raised = {latex_of(script.items[0].items) for script in scripts if script.text == "^"}
        before = items[position - 1].text if position else ""
        after = items[end] if end < len(items) else Item("sign", "")
        if raised & TRANSPOSES or (before in _OF_A_MATRIX and position):
            self.arrays.add(key)
        membership = next((k for k in range(end, len(items)) if items[k].text == r"\in"), len(items))
        is_listed = all(item.kind == "symbol" or item.text == "," for item in items[end:membership])
        container = latex_of(items[membership + 1 :]) if is_listed else ""
        if re.fullmatch("[A-Z]", container):
            self.members.add(key)
        elif re.match(r"\\mathbb\{R\}\^\{[^+*>]", container):
            self.arrays.add(key)
        if raised & {"*", "0"}:
            self.iterates.add(name)
        if before in {r"\in", *_SET_SIGNS} or after.text in _SET_SIGNS:
            self.sets.add(name)
        is_bounded = position == 0 and (
            after.text in ("<", ">", r"\ge", r"\le") or (name, after.text) == (r"\Delta", "=")
        )
        if is_bounded:
            self.numbers.add(key)
        if is_bounded or after.text in (r"\in", ":=", r"\sim", ":"):
            self.variables |= set() if scripts else {name}
        if after.is_group("(", "["):
            if is_argument_list(after.items) and "2" not in raised and not shields_a_script(items[end:]):
                self.called.add(key)
        elif after.text == ":" and any(item.text == r"\to" for item in items[end:]):
            self.called.add(key)
        elif not {before, after.text} & _NOT_ARITHMETIC and (raised - {"*"} or not {before, after.text} <= {"", ","}):
            self.bare.add(key)


def _factors(items: Items) -> list[str]:
    return [key_of(item.text, items[k + 1 : k + 2]) for k, item in enumerate(items) if item.kind == "symbol"]


def key_of(name: str, scripts: Items) -> str:
    return name + "_" if any(script.text == "_" for script in scripts) else name


def shields_a_script(items: Items) -> bool:
    """As in (x^*)^2, where the bracket is there for the power, and is no sign of a call."""
    return len(items) > 1 and items[1].text == "^" and any(item.text in ("^", "'") for item in items[0].items)


def is_argument_list(items: Items) -> bool:
    """Whether nobody would bracket this as a factor: it is one symbol or number, or has commas or bars."""
    if any(item.kind == "sign" and item.text in SEPARATORS for item in items):
        return True
    is_call = len(items) > 1 and items[-1].is_group("(") and is_argument_list(items[-1].items)
    rest = items[1:-1] if is_call else items[1:]
    return bool(items) and items[0].kind in ("symbol", "number") and all(item.is_script for item in rest)


@dataclass(frozen=True)
class Vocabulary:
    """What the reader may take from the document. `layers` run from the formula itself out to the whole text."""

    layers: Sequence[Usage] = ()
    in_document: bool = False
    declared: Mapping[str, bool] = field(default_factory=dict)  # the author's word on which symbols are called
    log_base: str = ""
    imaginary: bool = False  # the text speaks of complex numbers
    special: frozenset[str] = frozenset()  # those of Γ, ψ, Φ and B that are the special functions
    gamma_law: str = ""  # whether the second parameter of a gamma law is a "rate" or a "scale"
    bound: frozenset[str] = frozenset()  # the variables of the sums and integrals being read
    has_groups: bool = False  # the text speaks of groups or rings, and does not call them abelian
    has_torsion: bool = False  # the text works in a finite group or field, where 2x may be 0
    has_entropies: bool = False  # the text speaks of entropy, and not of differential entropy
    has_other_norms: bool = False  # a norm with no subscript need not be Euclidean
    angles_are_means: bool = False  # ⟨X⟩ is an expectation

    def is_called(self, key: str) -> bool | None:
        """By the nearest evidence; None if that points both ways, or there is none."""
        if key in self.declared:
            return self.declared[key]
        for layer in self.layers:
            if key in layer.called or key in layer.bare:
                return None if key in layer.called and key in layer.bare else key in layer.called
        return True if self.in_document and key.rstrip("_") in ("f", "g", "h", r"\ell") else None

    def shows(self, evidence: str, name: str, reach: int | None = None) -> bool:
        return any(name in getattr(layer, evidence) for layer in self.layers[:reach])

    def is_array(self, name: str) -> bool:
        """Whether this is a vector or a matrix. A letter's use in other sections does not count."""
        is_bold = bool(re.search(r"\\mathbf|\\vec", name))
        return is_bold or self.shows("arrays", name, 3)

    def has_array(self, formula: Node) -> bool:
        subscripted = {part.head.text + "_" for part in formula.walk() if part.op == "index"}
        return any(map(self.is_array, subscripted | {name.text for name in formula.free}))

    def is_variable(self, name: str) -> bool:
        """For e, i and π, which are otherwise constants."""
        if name in self.bound:
            return True
        if name == r"\pi":
            return self.shows("variables", name, 3) or self.shows("called", name, 3)
        return self.shows("variables", name, 2)
