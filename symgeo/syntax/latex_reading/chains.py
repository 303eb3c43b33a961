"""Splits a display into its statements, and each statement into sides and the relations between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symgeo.syntax.latex_reading.commands import BRACKETS, CONNECTIVES, RELATIONS
from symgeo.syntax.latex_reading.tokens import Token

_ROW = "\\\\"
_GAPS = {"&", r"\quad"}
_OPERATORS = {"+", "-", r"\cdot", r"\times", "/", r"\pm"}
_PUNCTUATION = {".", ",", ";"}
_JOINING_WORDS = set("and or if for where with when since as so thus hence then by otherwise iff but".split())  # noqa: SIM905


@dataclass
class Chain:
    """`a = b <= c`. In `x, y > 0`, x is a further subject; in `i = 1, 2`, 2 is listed. `lead` is the prose before."""

    lead: str = ""
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    relations: list[Token] = field(default_factory=list)
    subjects: list[list[Token]] = field(default_factory=list)
    listed: list[list[Token]] = field(default_factory=list)
    aside: bool = False  # set off to the right of another statement, as conditions are

    @property
    def is_complete(self) -> bool:
        return bool(self.relations and self.sides[-1]) and self.sides[-1][-1].text not in _OPERATORS

    @property
    def tokens(self) -> list[Token]:
        written = [token for subject in self.subjects for token in (*subject, subject[-1]._replace(text=","))]
        written += self.sides[0]
        for relation, side in zip(self.relations, self.sides[1:], strict=True):
            written += [relation, *side]
        return written + [token for entry in self.listed for token in (entry[0]._replace(text=","), *entry)]


@dataclass
class _Piece:
    """A stretch of a row between two breaks, and the breaks that came before it."""

    breaks: list[Token]
    tokens: list[Token] = field(default_factory=list)
    relations: list[int] = field(default_factory=list)  # positions in `tokens`

    @property
    def continues(self) -> bool:
        return self.tokens[0].text in _OPERATORS or self.relations[:1] == [0]


def words_of(token: Token) -> str | None:
    """The prose of a token that is prose, and not the upright name of a quantity."""
    if token.text in CONNECTIVES:
        return token.text
    if not token.text.startswith(r"\text{"):
        return None
    words = token.text[6:-1]
    is_name = re.fullmatch(r"[A-Za-z][\w-]*", words.strip()) and words.strip().lower() not in _JOINING_WORDS
    return None if is_name and not words.startswith(" ") else words


def _depth_change(text: str) -> int:
    if text in BRACKETS or text == "{" or text.startswith(r"\begin{"):
        return 1
    return -1 if text in BRACKETS.values() or text == "}" or text.startswith(r"\end{") else 0


def _starts_with_relation(tokens: Sequence[Token], position: int) -> bool:
    following = (token.text for token in tokens[position : position + 12] if token.text not in {" ", *_GAPS})
    return next(following, "") in RELATIONS


def _is_thousands_comma(tokens: Sequence[Token], position: int) -> bool:
    around = "".join(token.text[0] for token in tokens[max(position - 1, 0) : position + 5])
    return bool(re.fullmatch(r"\d,\d\d\d\D?", around))


def _pieces(tokens: Sequence[Token]) -> list[_Piece]:
    pieces = [_Piece([])]
    depth = environments = 0
    for position, token in enumerate(tokens):
        text, piece = token.text, pieces[-1]
        environments += text.startswith(r"\begin{") - text.startswith(r"\end{")
        if text == _ROW and not environments and _starts_with_relation(tokens, position + 1):
            depth = 0  # an unclosed bracket spoils its own side, and no other
        if depth == 0 and text == "," and _is_thousands_comma(tokens, position):
            continue
        if depth == 0 and (text in {_ROW, ",", ";", *_GAPS} or words_of(token) is not None):
            if piece.tokens:
                pieces.append(_Piece([]))
            pieces[-1].breaks.append(token)
        elif text != " " or piece.tokens:
            if depth == 0 and text in RELATIONS:
                piece.relations.append(len(piece.tokens))
            piece.tokens.append(token)
            depth = max(depth + _depth_change(text), 0)
    for piece in pieces:
        while piece.tokens and piece.tokens[-1].text in (" ", "."):
            piece.tokens.pop()
    return [piece for piece in pieces if piece.tokens or piece.breaks]


def _is_bracketed_remark(piece: _Piece) -> bool:
    """As in `x = 1 \\quad (i < j)`."""
    depth = 0
    for token in piece.tokens[:-1]:
        depth += _depth_change(token.text)
        if depth == 0:
            return False
    inner = [token.text for token in piece.tokens[1:-1] if token.text != " "]
    telling = any(text in RELATIONS or text.startswith((r"\text{", r"\eqref", r"\ref", r"\because")) for text in inner)
    return piece.tokens[0].text in ("(", "[") and (telling or "".join(inner).isdigit() or inner == ["*"])


class _Splitter:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.pieces = _pieces(tokens)
        self.chains = [Chain()]
        self.current = self.main = self.chains[0]  # `main` is what a row that starts with a relation continues

    def run(self) -> list[Chain]:
        for index, piece in enumerate(self.pieces):
            if piece.tokens:
                self.place(piece, index)
            elif lead := _lead(piece):
                self.chains.append(Chain(lead, aside=True))
        for chain in self.chains:
            chain.sides = [_trimmed(side) for side in chain.sides]
        return [chain for chain in self.chains if chain.lead or chain.tokens]

    def relation_follows(self, index: int, stops: set[str]) -> bool:
        for offset, piece in enumerate(self.pieces[index:]):
            if offset and (_lead(piece) or stops & {token.text for token in piece.breaks}):
                return False
            if piece.relations:
                return True
        return False

    def place(self, piece: _Piece, index: int) -> None:
        breaks = {token.text for token in piece.breaks}
        lead, new_row = _lead(piece), _ROW in breaks
        if piece.relations[:1] == [0] and (new_row or not lead):
            self.current = self.main if new_row else self.current
        elif breaks & _GAPS and self.current.is_complete and _is_bracketed_remark(piece):
            remarks = split_chains(piece.tokens[1:-1])
            for remark in remarks:
                remark.aside = True
            self.chains += [remark for remark in remarks if remark.relations or remark.lead]
            return
        elif lead or self.is_new_statement(piece, index):
            self.start(lead, aside=not new_row and bool(self.main.relations))
        elif breaks & _PUNCTUATION and self.current.tokens:
            if self.current.relations:
                self.current.listed.append(piece.tokens)
                return
            self.current.subjects.append(_trimmed(self.current.sides[0]))
            self.current.sides[0] = []
        for position, token in enumerate(piece.tokens):
            if position in piece.relations:
                self.current.relations.append(token)
                self.current.sides.append([])
            else:
                self.current.sides[-1].append(token)

    def is_new_statement(self, piece: _Piece, index: int) -> bool:
        breaks = [token.text for token in piece.breaks]
        if not self.current.is_complete:
            return _ROW in breaks and self.current.aside
        if _PUNCTUATION & set(breaks):
            if _ROW in breaks or r"\quad" in breaks:
                return True
            in_list = piece.tokens[0].text == r"\dots" or (self.current.listed[-1:] and not piece.relations)
            return not in_list and self.relation_follows(index, {_ROW, r"\quad"})
        if not piece.continues:
            return self.relation_follows(index, {_ROW, ","})
        # A row that starts with a minus sign is a new equation if it stands left of the column of relations.
        following = self.pieces[index + 1 : index + 2]
        aligned = bool(following) and following[0].relations[:1] == [0] and following[0].breaks[0].text == "&"
        return breaks[-1:] == [_ROW] and (aligned or piece.tokens[-1].text in RELATIONS)

    def start(self, lead: str, *, aside: bool) -> None:
        self.current = Chain(lead, aside=aside)
        self.chains.append(self.current)
        if not aside or lead.strip() in (r"\implies", r"\iff"):
            self.main = self.current


def _lead(piece: _Piece) -> str:
    return " ".join(words for token in piece.breaks if (words := words_of(token)) and words.strip(" .,;")).strip()


def _trimmed(tokens: list[Token]) -> list[Token]:
    shown = [position for position, token in enumerate(tokens) if token.text != " "]
    return tokens[shown[0] : shown[-1] + 1] if shown else []


def split_chains(tokens: Sequence[Token]) -> list[Chain]:
    """`tokens` are cleaned. Words after the last statement give a chain that has only its `lead`."""
    return _Splitter(tokens).run()
