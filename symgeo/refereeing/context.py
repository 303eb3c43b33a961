"""Which entries of a document hold at a link, and which others speak of its symbols."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from symgeo.refereeing import cues
from symgeo.refereeing.cues import Role
from symgeo.refereeing.entries import Entry, base_of
from symgeo.refereeing.outline import Outline, Scope, Sentence
from symgeo.syntax.latex_reading.tree import INFINITY, Node

_MOST_FROM_A_SCOPE = 80  # bounds the work for a link, so that time grows as the document does
_MOST_MENTIONS = 60
_PROOF_STEPS = (Role.ASSERTED, Role.CITED)
_KINDS = ("matrix", "vector", "random")
_TYPES = ("real", "integer", "shape", "complex")


def is_usable(entry: Entry) -> bool:
    if entry.node is None or entry.role is Role.MENTIONED or entry.node.has("order"):
        return False
    if entry.node.op == "relation" and any(INFINITY in (side, *side.args[:1]) for side in entry.node.args):
        return False
    return entry.role.is_given or not entry.tentative


class Context:
    def __init__(self, outline: Outline, entries: Sequence[Entry]) -> None:
        self.outline, self.entries = outline, entries
        self._in_sentence: dict[Sentence, list[Entry]] = defaultdict(list)
        self._lasting: dict[Scope, list[Entry]] = defaultdict(list)  # what each scope has learnt, in order
        self._in_proofs: dict[Scope, list[Entry]] = defaultdict(list)
        self._labelled: dict[str, list[Entry]] = defaultdict(list)
        self._mentions: dict[str, list[Entry]] = defaultdict(list)
        self._wordy = {e.scope for e in entries if e.scope.kind == "theorem" and e.node is None and not e.sign}
        self._definitions = Counter(
            e.defined.args[0] for e in entries if e.role.is_given and e.defined and e.defined.args
        )
        self.links = [entry for entry in entries if entry.is_link]
        for entry in entries:
            self._file(entry)
        self._lapses = _ends_of_cases(outline)

    def _file(self, entry: Entry) -> None:
        scope = entry.scope
        self._in_sentence[entry.sentence].append(entry)
        for name in entry.symbols:
            self._mentions[name].append(entry)
        if not is_usable(entry):
            return
        for label in entry.formula.labels:
            self._labelled[label].append(entry)
        if entry.role is not Role.CASE or scope.kind == "theorem":
            self._lasting[scope].append(entry)
        if scope.kind == "section" and entry.role is Role.HYPOTHESIS and cues.is_standing(entry.sentence.text):
            self._lasting[self.outline.root].append(entry)
        if scope.proves is not None and entry.role is not Role.CASE:
            self._in_proofs[scope.proves].append(entry)
        is_exported = {
            "assumption": entry.role is not Role.CASE,
            "definition": entry.role is Role.DEFINITION,
            "theorem": entry.role is Role.ASSERTED,
        }
        if is_exported.get(scope.kind) and scope.parent is not None:
            self._lasting[scope.parent].append(entry)

    @cached_property
    def _notation(self) -> dict[str, list[Entry]]:
        """Definitions outside any proof, of names that the document defines in one way only."""
        by_name: dict[Node, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            if entry.role is Role.DEFINITION and entry.defined is not None:
                by_name[entry.defined if entry.defined.op != "call" else entry.defined.args[0]].append(entry)
        notation: dict[str, list[Entry]] = defaultdict(list)
        for name, (first, *others) in by_name.items():
            is_general = first.scope.kind in ("section", "document", "definition") and is_usable(first)
            is_formal = first.sign in (":=", "=:") or first.scope.kind == "definition"
            is_distinctive = name.text != base_of(name) or first.defined != name or name.op == "index"  # no bare letter
            if (
                is_general
                and (is_formal or (is_distinctive and first.value.free))
                and all(other.value == first.value for other in others)
            ):
                notation[base_of(name.head)].append(first)
        return notation

    def facts_at(self, link: Entry) -> list[Entry]:
        """What holds at the link, the nearest first."""
        found = self.statements_at(link)
        hypotheses = {entry.node for entry in found if entry.role.is_given}
        return _without_hidden(entry for entry in found if self._guards(entry) <= hypotheses)

    def statements_at(self, link: Entry) -> list[Entry]:
        """What may be used at the link, if the conditions under which it was stated are met."""
        own = [
            e for e in self._in_sentence[link.sentence] if e.role.is_given or link.order - e.order < _MOST_FROM_A_SCOPE
        ]
        found = [entry for entry in reversed(own) if entry.order < link.order and is_usable(entry)]
        found += [entry for entry in own if entry.order > link.order and entry.role.is_given and is_usable(entry)]
        found = [entry for entry in found if not self._is_other_case(entry, link)]
        referenced = self._referenced(link)
        found += [entry for entry in referenced if entry.scope.kind != "theorem"][:10]
        if link.scope.kind == "theorem":
            found += [entry for entry in self._in_proofs[link.scope][::-1] if entry.role in _PROOF_STEPS]
        for scope in link.scope.chain():
            earlier = self._lasting[scope]
            end = bisect_left(earlier, link.order, key=lambda entry: entry.order)
            found += [
                e for e in earlier[max(end - _MOST_FROM_A_SCOPE, 0) : end][::-1] if not self._is_other_case(e, link)
            ]
        # A theorem whose hypotheses are partly in words serves only where the author cites it.
        own_scopes = set(link.scope.chain())
        found = [entry for entry in found if entry.scope in own_scopes or entry.scope not in self._wordy] + referenced
        names = link.symbols.union(*(entry.symbols for entry in found[:20]))
        bounded = {side for e in found if e.role.is_given and e.node and not e.defined for side in e.node.args}
        notation = (entry for name in sorted(names) for entry in self._notation.get(name, ()))
        # "Let η < 1" gives the letter a range of its own, whatever value it had in another section.
        found += [e for e in notation if e.order < link.order and (e.value.free or e.defined not in bounded)]
        found = [entry for entry in dict.fromkeys(found) if self._may_serve(entry, link)]
        return [entry for entry in found if entry in referenced or not self._has_lapsed(entry, link)]

    def beside(self, entry: Entry) -> list[Entry]:
        """All that is said in its sentence, or in its theorem if it is the conclusion of one."""
        is_conclusion = entry.scope.kind == "theorem" and not entry.role.is_given
        sentences = entry.scope.sentences if is_conclusion else [entry.sentence]
        return [other for sentence in sentences for other in self._in_sentence[sentence] if other is not entry]

    def _referenced(self, link: Entry) -> list[Entry]:
        found = []
        argued = [scope for scope in link.scope.chain() if scope.kind in ("theorem", "proof")]
        sentences = [sentence for scope in argued[::-1] for sentence in scope.sentences]
        cited = [
            label for sentence in sentences if sentence.number < link.sentence.number for label in sentence.references
        ]
        for label in [*link.sentence.references, *cited[::-1][:20]]:
            found += self._labelled.get(label, [])[::-1]
            scope = self.outline.labelled.get(label)
            if scope is not None and scope.kind in ("theorem", "definition", "assumption"):
                roles = (Role.ASSERTED, Role.DEFINITION) if scope.kind != "assumption" else Role
                found += [entry for entry in self._lasting[scope] if entry.role in roles]
        return found

    def _is_other_case(self, entry: Entry, link: Entry) -> bool:
        """A condition goes with the statement beside it: in "if A then B, and if C then D", A is not known at D."""
        if entry.role is not Role.CASE:
            return False
        own = self._in_sentence[entry.sentence]
        if entry.sentence is not link.sentence:
            rivals = [e for e in self._lasting[entry.scope] if e.role is Role.CASE and e.sentence is not entry.sentence]
            return any(rival.symbols == entry.symbols and rival.sign and entry.sign for rival in rivals)
        low, high = sorted((entry.order, link.order))
        between = [other for other in own if low < other.order < high]
        if entry.order > link.order and entry.formula.is_display and entry.line != link.end_line:
            return entry.formula is not link.formula or any(
                e.role is Role.CASE and e.line != entry.line for e in between
            )
        passes_a_statement = any(other.role is Role.ASSERTED for other in between)
        cases = [
            other for other in own if other.role is Role.CASE and other.symbols == entry.symbols and other is not entry
        ]
        return passes_a_statement and any(
            other.formula is not entry.formula or other.line != entry.line for other in cases
        )

    def _has_lapsed(self, entry: Entry, link: Entry) -> bool:
        end = self._lapses.get(entry.sentence)
        is_notation = entry.role is Role.DEFINITION or not entry.sign
        return end is not None and not is_notation and (link.sentence.number >= end or link.scope is entry.scope.proves)

    def _may_serve(self, entry: Entry, link: Entry) -> bool:
        """No statement may prove itself, nor a step of its own proof."""
        if entry is link or link in entry.parts:
            return False
        return entry.role.is_given or entry.scope not in {scope.proves for scope in link.scope.chain()}

    def _guards(self, entry: Entry) -> set[Node | None]:
        """The conditions under which an entry was stated, and without which it must not be used."""
        if entry.role is Role.CASE or entry.node is None:
            return set()
        name = entry.defined
        if entry.role is Role.DEFINITION and name and name.op == "call" and self._definitions[name.args[0]] == 1:
            return set()  # a function that is defined once is used only where it is defined
        stated = [other for other in self._in_sentence[entry.sentence] if other.role is Role.CASE]
        if entry.scope.kind == "theorem" and entry.role is Role.ASSERTED:
            stated += [other for other in self._lasting[entry.scope] if other.role.is_given]
        if entry.role.is_given:  # "where" and "let" do not depend on a range such as i = 1, ..., n
            stated = [
                other for other in stated if other.sign in ("<", ">", r"\le", r"\ge", "=") and other.order < entry.order
            ]
        stated = [other for other in stated if other.sign and other.symbols & entry.symbols]
        # A set that was not read, such as that of all measures, is taken to be the same in both places.
        return {other.node for other in stated if other.node or other.sign not in (r"\in", r"\to", r"\subseteq")}

    def mentions(self, names: Iterable[str], link: Entry) -> list[Entry]:
        """The entries, anywhere, that have one of these symbols and may bear on the link."""
        own = set(link.scope.chain())
        found: dict[Entry, None] = {}
        for name in sorted(names):
            everywhere = self._mentions[name]
            middle = bisect_left(everywhere, link.order, key=lambda entry: entry.order)
            for entry in everywhere[max(middle - 10 * _MOST_MENTIONS, 0) : middle + _MOST_MENTIONS]:
                is_private = entry.scope.is_argued and entry.scope not in own and entry.scope.proves not in own
                if entry is not link and not entry.parts and not is_private:
                    found[entry] = None
        return sorted(found, key=lambda entry: abs(entry.order - link.order))


def _ends_of_cases(outline: Outline) -> dict[Sentence, int]:
    """For each sentence of a case, the number of the one that turns to the next case, as "Otherwise" does."""
    ends: dict[Sentence, int] = {}
    open_cases: dict[Scope, list[Sentence]] = {}
    for sentence in (sentence for sentence in outline.sentences if not sentence.is_note):
        if sentence.scope.kind not in ("theorem", "assumption") and cues.leaves_a_case(sentence.text):
            ends |= dict.fromkeys(open_cases.pop(sentence.scope, []), sentence.number)
        if cues.opens_a_case(sentence.text) and sentence.formulas:
            open_cases[sentence.scope] = []
        if sentence.scope in open_cases:
            open_cases[sentence.scope].append(sentence)
    return ends


def _without_hidden(entries: Iterable[Entry]) -> list[Entry]:
    """A new definition of a name, or a new declaration of it in an inner scope, hides what was said of it before."""
    kept: list[Entry] = []
    renewed: dict[Node, Entry] = {}
    for entry in entries:
        assert entry.node is not None
        hiders = [renewed[part] for part in entry.node.walk() if part in renewed]
        if not any(_hides(hider, entry) for hider in hiders):
            kept.append(entry)
            declared = entry.node.args[0] if entry.node.op in _TYPES or entry.node.text in _KINDS else None
            if name := (entry.defined if entry.role is Role.DEFINITION else declared):
                renewed.setdefault(name, entry)
    return kept


def _hides(newer: Entry, older: Entry) -> bool:
    if newer.sentence is older.sentence or older.order > newer.order or older.sentence.is_note:
        return False
    if newer.role is Role.DEFINITION and older.defined == newer.defined:
        return True
    is_outer = older.scope is not newer.scope and older.scope is not newer.scope.proves
    is_about_it = older.role is not Role.DEFINITION or (newer.node is not None and older.defined == newer.node.args[0])
    return is_outer and older.scope.kind != "assumption" and is_about_it
