"""Which indices of a statement stand for any index, as i does in "let x_i > 0" and does not in "fix i with x_i > 0"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry, Span
from symgeo.refereeing.matching import offset
from symgeo.refereeing.outline import Scope, Sentence
from symgeo.refereeing.posed import conjuncts
from symgeo.syntax.latex_reading.tokens import spell
from symgeo.syntax.latex_reading.tree import INFINITY, ONE, ZERO, Node, symbol

INDEX_LETTERS = frozenset(symbol(letter) for letter in "ijklmnst")
EXISTENCE = re.compile(r"\b(some|exists?|there (is|are)|at least one)\b")
_CHOICE = re.compile(
    r"\b(?:fix|let|choose|pick|take|consider|suppose|the)\b(?![^⟨]*\b(?:all|any|each|every)\b)[\w\s-]{0,30}⟨(\d+)⟩"
    r"|⟨(\d+)⟩,? (?:with|such that|satisfying|for which)\b",
    re.I,
)
_NAMING = re.compile(r"⟨(\d+)⟩ (?:be|is|denotes?) the\b")


def free_indices(node: Node) -> set[Node]:
    bases = {offset(index)[0] for part in node.walk() if part.op == "index" for index in part.args[1:]}
    return {letter for letter in INDEX_LETTERS & node.free if letter in bases}


def mark_general_indices(entries: Sequence[Entry]) -> None:
    """What is derived from a hypothesis on one index holds for that index alone, to the end of the scope."""
    singled_out: dict[Scope, set[Node]] = defaultdict(set)
    for sentence, group in groupby(entries, key=lambda entry: entry.sentence):
        own = list(group)
        spans, restricted = _ranges(own)
        chosen = _letters(_CHOICE, sentence) | (INDEX_LETTERS if EXISTENCE.search(sentence.text) else set())
        singled_out[sentence.scope] |= _letters(_NAMING, sentence)
        for entry in own:
            indices = free_indices(entry.node) if entry.node else set()
            general = indices - restricted
            if entry.role is Role.ASSERTED:
                general -= INDEX_LETTERS if EXISTENCE.search(sentence.text) else set()
                general -= set().union(*(singled_out[scope] for scope in entry.scope.chain()))
                general -= {
                    i for e in own if e.role is Role.CASE and e.node for i in free_indices(e.node) - set(e.general)
                }
            elif entry.role is not Role.DEFINITION:
                is_supposed = entry.scope.kind == "proof" and not sentence.is_note and entry.sign
                unquantified = indices - entry.quantified
                general -= chosen | (unquantified if is_supposed else set())
            entry.general = {index: spans.get(index) or entry.span for index in general}
            if entry.role is Role.HYPOTHESIS:
                singled_out[entry.scope] |= indices - general
        if any(entry.role in (Role.HYPOTHESIS, Role.DEFINITION) and entry.sign for entry in own):
            singled_out[sentence.scope] |= restricted


def _letters(phrase: re.Pattern[str], sentence: Sentence) -> set[Node]:
    """Those that stand alone in such a phrase."""
    formulas = [sentence.formulas[int(found[found.lastindex or 0])] for found in phrase.finditer(sentence.text)]
    return {symbol(found[1]) for formula in formulas if (found := re.match(r"(\w) ?($|\\in)", spell(formula.tokens)))}


def _ranges(own: list[Entry]) -> tuple[dict[Node, Span], set[Node]]:
    """The indices that a sentence lets run from the start, and those that it restricts in another way."""
    spans: dict[Node, Span] = {}
    restricted: set[Node] = set()
    for entry in own:
        if not entry.sign or not entry.role.is_given:
            continue
        if entry.node is None:
            restricted |= {symbol(entry.latex.partition(" ")[0])} & INDEX_LETTERS
            continue
        for part in conjuncts(entry.node):
            for index in INDEX_LETTERS.intersection(part.args if part.op == "relation" else ()):
                low, high = spans.get(index, (None, INFINITY))
                smaller, larger = part.args if part.text[0] == "<" else part.args[::-1]
                if part.text in ("<=", ">=") and larger == index and smaller in (ZERO, ONE):
                    spans[index] = smaller, high
                elif part.text in ("<=", ">=") and smaller == index and low is not None:
                    spans[index] = low, larger
                elif (part.text[0], smaller) not in (("<", ZERO), (">", ZERO)):
                    restricted.add(index)
                else:
                    spans[index] = ONE, high
    return spans, restricted
