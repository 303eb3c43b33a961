"""Reads every formula of an outline into entries, each with the role that its sentence gives it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from symgeo.errors import InputError
from symgeo.refereeing import cues
from symgeo.refereeing.cues import Role
from symgeo.refereeing.declarations import Declaration, declarations
from symgeo.refereeing.entries import NAMES, Entry, base_of
from symgeo.refereeing.generality import mark_general_indices
from symgeo.refereeing.outline import Formula, Outline, Scope, Sentence
from symgeo.refereeing.properties import OF_FUNCTIONS, declared_facts, subjects_of
from symgeo.refereeing.vocabularies import Vocabularies
from symgeo.syntax.latex_reading.chains import Chain, split_chains
from symgeo.syntax.latex_reading.cleaning import clean
from symgeo.syntax.latex_reading.commands import DEFINING, LETTERS
from symgeo.syntax.latex_reading.items import Item, group, symbols_in
from symgeo.syntax.latex_reading.statements import read_relation
from symgeo.syntax.latex_reading.tokens import Token, spell, tokenize
from symgeo.syntax.latex_reading.tree import MOMENTS, ZERO, Node, relation, replaced, symbol
from symgeo.syntax.latex_reading.usage import Usage, Vocabulary

_IMPLYING = (r"\implies", r"\iff", r"\impliedby")
_ORDERINGS = ("<", ">", r"\le", r"\ge")
_DECIMAL = re.compile(r"-?\d*\.\d+")


@dataclass
class _Split:
    """A formula, taken apart but not yet read."""

    chains: list[Chain] = field(default_factory=list)
    trouble: str = ""
    usage: Usage = field(default_factory=Usage)
    items: list[list[Item]] = field(default_factory=list)  # of each chain whose brackets match


def read_entries(outline: Outline) -> list[Entry]:
    vocabularies, splits = Vocabularies(), {}
    described = {sentence: list(declarations(sentence.text)) for sentence in outline.sentences}
    last_side: list[Token] = []
    for sentence in outline.sentences:
        for formula in sentence.formulas:
            splits[formula] = split = _split(formula, last_side)
            vocabularies.observe(sentence.scope, split.usage)
            if formula.is_display and split.chains:
                last_side = next((c.sides[-1] for c in reversed(split.chains) if not c.aside), [])
        vocabularies.listen(sentence, [spell(formula.tokens) for formula in sentence.formulas])
        for declaration in described[sentence]:
            for items in splits[sentence.formulas[declaration.formula]].items:
                vocabularies.declare(sentence, declaration, items)
    entries: list[Entry] = []
    for sentence in outline.sentences:
        entries += _SentenceReader(sentence, splits, vocabularies).entries(described[sentence])
    for order, entry in enumerate(entries):
        entry.order = order
    _mark_introductions(entries)
    _keep_ranges_of_definitions(entries)
    mark_general_indices(entries)
    return entries


def _mark_introductions(entries: list[Entry]) -> None:
    """Nothing can be asserted of a letter that has not been seen: an equation for it says what it is."""
    seen: dict[str, set[Scope]] = defaultdict(set)
    for entry in entries:
        name = entry.defined if entry.node and entry.sign == "=" and entry.defined == entry.node.args[0] else None
        if name and not entry.role.is_given and not entry.parts and not entry.tentative and not entry.formula.mark:
            is_new = seen[base_of(name.head)].isdisjoint(entry.scope.chain()) and name.head not in entry.value.free
            # In a theorem, median(X) = ... is a claim about something that is defined elsewhere.
            is_function = name.op == "call" and not entry.scope.is_argued and not name.head.text.startswith(r"\math")
            is_sequence = name.op == "index" and not entry.scope.is_argued and not entry.is_chained
            if is_new and (
                name.op == "symbol" or is_sequence or (is_function and name.free - {name.head} <= entry.value.free)
            ):
                entry.role = Role.DEFINITION
        for letter in entry.symbols:
            seen[letter].add(entry.scope)


def _keep_ranges_of_definitions(entries: list[Entry]) -> None:
    """After "for a > 1, put r = ...", the condition lasts as long as r does."""
    for sentence, group_of_entries in groupby(entries, key=lambda entry: entry.sentence):
        own = list(group_of_entries)
        defining = [entry for entry in own if entry.role is Role.DEFINITION and entry.defined]
        for entry in defining:
            entry.domain = [e.node for e in own if e.role is Role.CASE and e.node and e.node.has("relation")]
        letters = frozenset().union(*(e.symbols for e in defining if e.defined and e.defined.op == "symbol"))
        if re.match(r"\s*For\b", sentence.text) and not any(entry.role is Role.ASSERTED for entry in own):
            for entry in own:
                if entry.role is Role.CASE and entry.symbols & letters:
                    entry.role = Role.HYPOTHESIS


def _split(formula: Formula, last_side: list[Token]) -> _Split:
    split = _Split()
    try:
        if not formula.is_closed:
            raise InputError("the formula is not closed")
        split.chains = split_chains(clean(formula.tokens))
    except InputError as error:
        split.trouble = str(error)
    if formula.is_display and split.chains and split.chains[0].relations and not split.chains[0].sides[0]:
        start = split.chains[0].relations[0]
        split.chains[0].sides[0] = [token._replace(file=start.file, line=start.line) for token in last_side]
    for chain in split.chains:
        for tokens in [chain.tokens] if _grouped(chain.tokens) else chain.sides:
            split.items.append(_grouped(tokens))
            split.usage.observe(split.items[-1])
    return split


def _grouped(tokens: Sequence[Token]) -> list[Item]:
    try:
        return group(tokens)
    except InputError:
        return []


def _symbols(tokens: Sequence[Token]) -> frozenset[str]:
    letters = {token.text for token in tokens if token.text in LETTERS or token.text.isalpha()}
    return frozenset(symbols_in(_grouped(tokens)) or letters)


class _SentenceReader:
    def __init__(self, sentence: Sentence, splits: dict[Formula, _Split], vocabularies: Vocabularies) -> None:
        self.sentence, self.splits = sentence, splits
        self.quantified: frozenset[Node] = frozenset()
        self.vocabulary = {
            formula: vocabularies.of(sentence.scope, splits[formula].usage, splits[formula].items)
            for formula in sentence.formulas
        }

    def words_before(self, number: int) -> str:
        return self.sentence.text.partition(f"⟨{number}⟩")[0][-400:]

    def entries(self, described: list[Declaration]) -> Iterator[Entry]:
        by_formula = {declaration.formula: declaration for declaration in described}
        self.quantified = frozenset(self._quantified(by_formula))
        for number, formula in enumerate(self.sentence.formulas):
            found = list(self._formula(number))
            if number in by_formula and not formula.is_display:
                yield from self._described(by_formula[number], found)
            yield from found
            if formula.is_display and not any(entry.is_link for entry in found):
                trouble = self.splits[formula].trouble or "the display states no relation"
                yield self._entry(formula, formula.tokens, Role.MENTIONED, trouble=trouble, is_link=True)

    def _quantified(self, described: dict[int, Declaration]) -> Iterator[Node]:
        """The x of "for all x > 0" and "for any vector x", but not of "for any minimiser x"."""
        for number, formula in enumerate(self.sentence.formulas):
            is_announced = cues.quantifies(self.words_before(number)) and not formula.is_display
            is_announced = is_announced and (number not in described or described[number].is_understood)
            for chain in self.splits[formula].chains:
                if is_announced or cues.quantifies(chain.lead):
                    names = subjects_of([chain], self.vocabulary[formula])[0]
                    yield from (name for name in (names if len(chain.sides) < 3 else names[:1]) if name.op == "symbol")

    def _entry(self, formula: Formula, tokens: Sequence[Token], role: Role, **fields: object) -> Entry:
        shown = [token for token in tokens if token.text != " "] or [formula.start]
        place = shown[0].file, shown[0].line, max(token.line for token in shown if token.file == shown[0].file)
        entry = Entry(self.sentence, formula, role, *place, spell(tokens), _symbols(tokens), self.vocabulary[formula])
        return replace(entry, **fields)  # type: ignore[arg-type]

    def _described(self, declaration: Declaration, relations: list[Entry]) -> Iterator[Entry]:
        formula = self.sentence.formulas[declaration.formula]
        words = self.words_before(declaration.formula)
        role = cues.role_after(words, is_display=False)
        is_concluded = role is Role.ASSERTED and re.search(r"\b(then|thus|hence|so|therefore|that)\b", words, re.I)
        role = Role.MENTIONED if is_concluded else Role.CASE if role is Role.CASE else Role.HYPOTHESIS
        subjects, span = self._subjects(declaration.formula)
        owners, owners_span = self._subjects(declaration.owner) if declaration.owner is not None else ([], None)
        for node in declared_facts(declaration.properties, subjects, owners):
            symbols = frozenset(name.text.rstrip("'") for name in node.free)
            region = self._region(declaration.formula) if node.op == "property" and node.text in OF_FUNCTIONS else ""
            caveats = [f"the points lie in {region}, where the function has its property"] if region else []
            known = {"node": node, "span": owners_span or span, "symbols": symbols, "caveats": caveats}
            yield self._entry(formula, formula.tokens, role, **known)
        is_vague = not relations and not (declaration.is_understood and declaration.properties)
        if subjects and (is_vague or declaration.restricts):
            is_quantified = declaration.is_understood and re.search(r"\b(all|any|every|each)\s*$", words)
            if not is_quantified:
                heads = frozenset(base_of((x.args[0] if x.op == "pow" else x).head) for x in subjects)
                yield self._entry(formula, formula.tokens, Role.MENTIONED, symbols=heads)

    def _region(self, number: int) -> str:
        """The set in "⟨0⟩ is convex on ⟨1⟩", unless it is the whole space."""
        after = self.sentence.text.partition(f"⟨{number}⟩")[2]
        found = re.match(r"(?:[\w ,-]|⟨\d+⟩-)*?\b(?:on|over) [a-z ]*⟨(\d+)⟩", after)
        region = spell(self.sentence.formulas[int(found[1])].tokens) if found else ""
        return "" if re.fullmatch(r"\\mathbb ?\{? ?R ?\}?(\^.*)?", region) else region

    def _subjects(self, number: int) -> tuple[list[Node], tuple[Node, Node] | None]:
        formula = self.sentence.formulas[number]
        return subjects_of(self.splits[formula].chains, self.vocabulary[formula])

    def _formula(self, number: int) -> Iterator[Entry]:
        formula, words = self.sentence.formulas[number], self.words_before(number)
        chains = _with_shared_bounds(self.splits[formula].chains)
        role = self._role(formula, words)
        after = self.sentence.text.partition(f"⟨{number}⟩")[2][:200]
        is_uncertain = not formula.is_display and role is not Role.ASSERTED and cues.is_an_alternative(words, after)
        role = Role.CASE if is_uncertain else role
        asides = " ".join(chain.lead for chain in chains)
        tentative = cues.tentative_word(f"{words} {after} {asides}")
        for chain, following in pairwise([*chains, Chain()]):
            if not chain.relations:
                continue
            own = _role_in_display(chain, following, role)
            if own is Role.CASE and role in (Role.HYPOTHESIS, Role.DEFINITION) and chain.aside:
                own = Role.HYPOTHESIS
            if "Markov" in self.sentence.text and (markov := self._markov_chain(formula, chain, own)):
                yield markov
            links = list(self._chain(formula, chain, own, words))
            for link in links:
                link.tentative = link.tentative or tentative
                if is_uncertain:
                    link.node, link.trouble = None, "it is an alternative or an exception, and is not known to hold"
                if not (link.role.is_given and cues.restricts(words, after, link.role)):
                    link.quantified = self.quantified
                is_argued = self.sentence.scope.is_argued and link.role is Role.ASSERTED
                link.is_link = formula.is_display or (is_argued and link.sign in {"=", *_ORDERINGS})
            yield from links
            yield from _ends(links)

    def _markov_chain(self, formula: Formula, chain: Chain, role: Role) -> Entry | None:
        """X → Y → Z says that I(X; Z | Y) = 0."""
        if [sign.text for sign in chain.relations] != [r"\to"] * 2 or not role.is_given:
            return None
        names = [
            name for side in chain.sides for name in subjects_of([Chain(sides=[side])], self.vocabulary[formula])[0]
        ]
        if len(names) != 3:
            return None
        information = Node("call", (symbol("I"), names[0], names[2], names[1]), "(#; #| #)")
        role = Role.CASE if role is Role.CASE else Role.HYPOTHESIS
        return self._entry(formula, chain.tokens, role, node=relation("==", information, ZERO), sign=r"\to")

    def _role(self, formula: Formula, words: str) -> Role:
        kind = self.sentence.scope.kind
        role = cues.role_after(words, is_display=formula.is_display)
        if formula.mark:
            return Role.HYPOTHESIS if formula.mark == "given" else Role.MENTIONED
        if kind == "algorithm":
            return Role.CASE
        if kind in ("definition", "assumption") and role in (None, Role.ASSERTED):
            return Role.DEFINITION if kind == "definition" else Role.HYPOTHESIS
        if role is None and not formula.is_display:
            stands_alone = not words.strip() and re.fullmatch(r"\s*⟨0⟩\s*\.?\s*", self.sentence.text)
            closes_if = re.search(r"⟩\s*,\s*$", words) and re.search(r"\b(if|for|by|when)\b", words, re.I)
            return Role.ASSERTED if stands_alone or closes_if or re.search(r"@ref\s*,\s*$", words) else Role.MENTIONED
        return role or Role.ASSERTED

    def _chain(self, formula: Formula, chain: Chain, role: Role, words: str) -> Iterator[Entry]:
        if chain.listed:
            chain = _as_membership(chain)
        vocabulary = self.vocabulary[formula]
        for subject in chain.subjects:
            if subject[0].text != r"\dots":
                yield self._link(formula, subject, chain.relations[0], chain.sides[1], role, vocabulary)
            elif role.is_given:
                yield from self._each_member(formula, chain, role)
        for count, sign in enumerate(chain.relations):
            left, right = chain.sides[count : count + 2]
            link = self._link(formula, left, sign, right, role, vocabulary)
            link.is_chained = len(chain.relations) > 1
            if count or not left:
                link.line = sign.line if sign.file == link.file else link.line
            _settle_role(link, count, words)
            yield link

    def _each_member(self, formula: Formula, chain: Chain, role: Role) -> Iterator[Entry]:
        """x_1, ..., x_n > 0 says that each x_i > 0."""
        vocabulary = self.vocabulary[formula]
        members, span = subjects_of([chain], vocabulary)
        entry = self._link(formula, chain.sides[0], chain.relations[0], chain.sides[1], role, vocabulary)
        if span and entry.node:
            last = members[-1].with_args(members[-1].head, span[1])
            yield replace(entry, node=replaced(entry.node, last, members[-1]), span=span)

    def _link(
        self, formula: Formula, left: list[Token], sign: Token, right: list[Token], role: Role, vocabulary: Vocabulary
    ) -> Entry:
        space = sign._replace(text=" ")
        entry = self._entry(formula, [*left, space, sign, space, *right], role, sign=sign.text, vocabulary=vocabulary)
        is_rounded = sign.text in (r"\approx", r"\simeq") and _DECIMAL.fullmatch(spell(right).removesuffix(r"\dots"))
        if re.fullmatch(r"-?\d*\.\d+ ?\\dots", spell(right)):
            right = right[:-1]
        try:
            entry.node = read_relation(group(left), "=" if is_rounded else sign.text, group(right), vocabulary)
        except InputError as error:
            entry.trouble = str(error)
        except RecursionError:
            entry.trouble = "the formula is nested too deeply"
        return entry


def _role_in_display(chain: Chain, following: Chain, role: Role) -> Role:
    """A display may hold conditions and premises beside what it states."""
    if following.lead in _IMPLYING and chain.lead not in _IMPLYING:
        return Role.CASE
    own = cues.role_after(chain.lead + " ", is_display=True) if chain.lead else None
    if chain.aside and chain.relations[0].text == r"\to":
        return Role.CASE
    if own is Role.ASSERTED and role.is_given:
        return role
    if own is not None:
        return own
    is_small = len(chain.tokens) < 25 and (chain.relations[0].text not in ("=", r"\approx") or bool(chain.listed))
    return Role.CASE if chain.aside and is_small and "and" not in chain.lead else role


def _settle_role(link: Entry, count: int, words: str) -> None:
    """The relation itself can overrule the sentence: `:=` defines, and in "let a = b = c" only a = b is given."""
    left = link.node.args[0] if link.node else None
    if link.sign in DEFINING and (link.sign != r"\equiv" or link.defined):
        link.role = Role.DEFINITION
    elif link.node and link.node.op == "tends" and re.search(r"\b[Aa]s\s*$", words):
        link.role = Role.CASE
    elif link.sign == r"\sim" and link.role is Role.ASSERTED and not link.scope.is_argued:
        link.role = Role.HYPOTHESIS
    elif link.role is Role.DEFINITION and count and link.sign in ("=", *_ORDERINGS) and link.scope.kind != "definition":
        is_computed = link.node is not None and link.sign == "=" and min(side.size for side in link.node.args) > 1
        link.role = Role.ASSERTED if is_computed or (link.node is None and link.formula.is_display) else Role.HYPOTHESIS
    elif link.scope.kind == "proof" and _is_passing_value(link, words):
        link.role = Role.CASE
    elif link.role is Role.DEFINITION and link.node and not link.defined:
        link.role = Role.HYPOTHESIS
    elif link.role is Role.ASSERTED and count == 0 and link.sign == "=" and left and left.op in (*NAMES, *MOMENTS):
        in_statement = link.scope.kind == "theorem"
        if cues.names_a_value(words) and cues.cites(words) and not in_statement and not link.is_chained:
            link.role = Role.CITED
        elif re.search(r"\bas[\s:]*$", words) and not link.scope.is_argued and left.op in NAMES:
            link.role = Role.DEFINITION
    elif link.role is Role.ASSERTED and "@cite" in words and not link.is_chained:
        link.role = Role.CITED
    if link.sign == r"\equiv" and not link.role.is_given:
        link.tentative = r"\equiv"


def _is_passing_value(link: Entry, words: str) -> bool:
    """As in "with b = e" or "setting p = 1/2", which speak for one step."""
    is_trial = re.search(r"\b(with|setting|putting|taking|plugging|inserting)\b[^⟨]*$", words, re.I)
    return bool(is_trial) and link.role.is_given and not link.formula.is_display and link.defined is not None


def _ends(links: list[Entry]) -> Iterator[Entry]:
    """What a chain says of its first side and its last."""
    nodes = [link.node for link in links if link.node is not None and link.node.op == "relation"]
    if len(links) < 2 or len(nodes) < len(links) or not links[0].is_chained or links[-1].role is not Role.ASSERTED:
        return
    signs = {node.text for node in nodes} - {"=="}
    if signs <= {"<", "<="} or signs <= {">", ">="}:
        node = relation(min(signs, key=len, default="=="), nodes[0].args[0], nodes[-1].args[1])
        symbols = links[0].symbols | links[-1].symbols
        yield replace(links[-1], node=node, line=links[0].line, symbols=symbols, is_link=False, parts=links)


def _as_membership(chain: Chain) -> Chain:
    """`i = 1, ..., n` says that i is in {1, ..., n}. After any other list the relation cannot be read."""
    sign = chain.relations[-1]
    entries = [*chain.sides[-1], *(t for entry in chain.listed for t in (entry[0]._replace(text=","), *entry))]
    if sign.text != "=" or len(chain.relations) > 1 or len(chain.sides[0]) > 1:
        return replace(chain, sides=[*chain.sides[:-1], entries], listed=[])
    opening, closing = (tokenize(text, sign.file, sign.line)[0] for text in (r"\{", r"\}"))
    return Chain(
        chain.lead, [chain.sides[0], [opening, *entries, closing]], [sign._replace(text=r"\in")], chain.subjects
    )


def _with_shared_bounds(chains: list[Chain]) -> list[Chain]:
    """In `0 < p, q < 1` both bounds hold for both names."""
    if len(chains) != 2 or any(len(chain.relations) != 1 or chain.lead for chain in chains):
        return chains
    (low, first), (second, high) = (chain.sides for chain in chains)
    signs = [chain.relations[0] for chain in chains]
    if not all(sign.text in ("<", r"\le") for sign in signs) or not spell(low).isdigit() or _symbols(second) == set():
        return chains
    return [Chain("", [low, name, high], signs) for name in (first, *chains[1].subjects, second)]
