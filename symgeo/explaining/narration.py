"""Walks a certificate and writes its moves. A rule with no wording of its own is told by its method and subgoals."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from symgeo.claims.claim import Claim, Proposition
from symgeo.explaining.formulas import Formulas
from symgeo.explaining.nodes import Node
from symgeo.terms import Term, conjuncts

Piece: TypeAlias = str | Term | Proposition
ROUTINE = {"exact algebra"}
_ALGEBRA = ROUTINE | {"matrix algebra", "computing the entries"}


class Move(NamedTuple):
    """A sentence of words, formulas and the lemmas that it cites. A deeper move argues for the one above it."""

    depth: int
    pieces: tuple[Piece, ...]


Moves: TypeAlias = Iterator[Move]
Wording: TypeAlias = Callable[..., Iterable[Move]]


def listed(items: Sequence[Sequence[Piece]], last: str = " and ") -> list[Piece]:
    pieces: list[Piece] = []
    for index, item in enumerate(items):
        if index:
            pieces.append(last if index == len(items) - 1 else ", ")
        pieces += item
    return pieces


def say(*pieces: Piece) -> Move:
    return Move(0, pieces)


def indented(moves: Iterable[Move]) -> Moves:
    return (Move(move.depth + 1, move.pieces) for move in moves)


class Narrator:
    """Tells the proof in full down to the depth `detail`, and only names the methods of what lies below."""

    def __init__(self, claim: Claim, formulas: Formulas, wordings: Mapping[str, Wording], detail: int) -> None:
        self.claim, self.formulas = claim, formulas
        self._wordings, self._room = wordings, detail
        self.introduced: set[Term] = set()  # the proof's own names, whose return to their values goes without saying
        self._told: dict[tuple[Node, int], list[Move]] = {}

    def tell(self, node: Node) -> list[Move]:
        if (node, self._room) not in self._told:
            self._told[node, self._room] = [] if node.is_bookkeeping else self._worded(node)
        return self._told[node, self._room]

    def _worded(self, node: Node) -> list[Move]:
        wording = self._wordings.get(node.name)
        wanted = list(inspect.signature(wording).parameters)[2:] if wording else []
        if wording is None or not set(wanted) <= set(node.arguments):
            return list(self._by_its_method(node))
        moves = wording(self, node, *(node.arguments[name] for name in wanted))
        return [move for move, _ in groupby(moves)]

    def has_content(self, node: Node) -> bool:
        if node.statement.op in ("==", "evaluates") and node.statement.args[0] is node.statement.args[1]:
            return False
        return bool(node.methods and not node.is_bookkeeping) or bool(self.tell(node))

    def is_more_than_algebra(self, node: Node) -> bool:
        return not node.is_bookkeeping and (bool(set(node.methods) - ROUTINE) or node.name == "logic.lemma")

    def formula(self, node: Node, term: Term, otherwise: str, *, simplify: bool = False) -> Piece:
        shown = self.formulas.shown(term, node.goal.context, simplify=simplify)
        return otherwise if shown is None else shown

    def aim(self, node: Node, otherwise: str = "what remains", *, simplify: bool = False) -> list[Piece]:
        """The goal of a node, as part of a sentence."""
        statement = node.statement
        if statement.op == "evaluates":
            statement = Term("==", statement.args)
        elif statement.op == "undefined":
            return ["that ", self.formula(node, statement.args[0], "a part"), " is undefined"]
        elif statement.op == "false":
            return ["that there is no such point"]
        elif statement.op in ("fails", "exists", "throughout") or any(map(_is_internal, conjuncts(statement))):
            return [otherwise]
        if simplify and statement.op in ("==", "<", "<=", ">", ">=", "!="):
            left = self.formulas.shown(statement.args[0], node.goal.context, simplify=True)
            statement = statement if left is None else Term(statement.op, (left, statement.args[1]))
        return [self.formula(node, statement, otherwise)]

    def below(self, opening: Sequence[Piece], node: Node, plain: str = "") -> Moves:
        """A sentence, and under it the proof of a node. `plain` is said where that proof is immediate."""
        if self._room <= 0:
            reason = ["By ", *listed([[method] for method in node.methods]), "."] if node.methods else [plain]
            yield say(*opening, " " * bool(reason[0]), *reason)
            return
        self._room -= 1
        moves = self.tell(node)
        self._room += 1
        if len(moves) > 1:
            yield say(*opening)
            yield from indented(moves)
        else:
            ending = moves[0].pieces if moves else (plain,)
            yield say(*opening, " " * bool(ending[0]), *ending)

    def aside(self, node: Node, word: str = "First show ") -> Moves:
        """A goal beside the main line, unless its proof is routine."""
        if self._room > 0 and self.is_more_than_algebra(node):
            aim, moves = self.aim(node, ""), self.tell(node)
            says_it_all = len(moves) == 1 and aim[0] in moves[0].pieces
            opening = [word, *aim, "."] if aim[0] else ["A side condition remains."]
            yield from moves if says_it_all else self.below(opening, node)

    def onward(self, node: Node) -> Moves:
        """The node's last goal is the main line, and the others lie beside it."""
        for child in node.children[:-1]:
            yield from self.aside(child)
        for child in node.children[-1:]:
            yield from self.tell(child)

    def _by_its_method(self, node: Node) -> Moves:
        main = [child for child in node.children if not child.is_bookkeeping]
        if not node.rule.method:
            yield from self.onward(node) if main else ()
            return
        terms = (each for each in node.arguments.values() if isinstance(each, Term) and each.free)
        in_sight = {part for child in (node, *main[-1:]) for part in _parts_told(node, child)}
        shown = (self.formulas.shown(term) for term in terms if term not in in_sight)
        given = [[term] for term in shown if term is not None]
        method = [f"By {node.rule.method}", *([", with ", *listed(given)] if given else [])]
        is_told = node.statement.op == "evaluates"
        if not any(map(self.is_more_than_algebra if is_told else self.has_content, main)):
            yield say(*method, *([] if is_told else [", we have ", *self.aim(node, "the result")]), ".")
            return
        last = main[-1]
        facts = [self.aim_of(last, fact) for fact in node.new_facts(last)]
        if last.statement is node.statement and facts:
            yield say(*method, ", we have ", *listed(facts), ".")
        else:
            yield say(*method, ", it is enough to show ", *self.aim(last, "a simpler statement"), ".")
        for child in main[:-1]:
            if set(child.methods) - _ALGEBRA - {node.rule.method}:
                yield from self.aside(child, "This needs ")
        yield from self.tell(last)

    def aim_of(self, node: Node, fact: Term) -> list[Piece]:
        return ["a further fact" if _is_internal(fact) else self.formula(node, fact, "a further fact")]


def _parts_told(node: Node, child: Node) -> Iterator[Term]:
    """The sides of what a rule concludes, which need not be named as its arguments too."""
    for fact in (child.statement, *node.new_facts(child)):
        yield from fact.args


def _is_internal(proposition: Term) -> bool:
    return proposition.op in ("defined", "valid", "undefined", "evaluates", "fails", "is_matrix_value")
