"""The grammar of formula text. It gives a tree of what was typed, to which `reader` gives a meaning.

Nothing is executed, and every error names its column.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, NoReturn

from symgeo.errors import InputError
from symgeo.syntax.names import NAME, RAISED_DIGITS, normal_name
from symgeo.terms import RELATIONS

MOST_CHARACTERS = 10_000
MOST_DEPTH = 100

_SPELLINGS = {"^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!="}
_SPELLINGS |= {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "@": "*"}
_SPELLINGS |= {"→": "->", "∼": "~", "∈": "in", "∣": "|", "∥": "‖", "⪯": "<=", "⪰": ">="}
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b\ufeff]+)"
    r"|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<raised>⁻?[{RAISED_DIGITS}]+)"
    rf"|(?P<name>{NAME.pattern}|∞)"
    r"|(?P<quoted>`[^`\n]+`)"
    r"|(?P<string>[\"'“‘][-+−\w ]*[\"'”’])"
    r"|(?P<sign>\*\*|->|[=!<>]=|.)",
    re.DOTALL,
)
_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN = range(7)
_CLOSING = ("", ",", ")", "]", "and", "or")


class Unfit(InputError):
    """The text is well-formed, and has no meaning under the declarations in force."""


@dataclass(frozen=True, eq=False)
class Node:
    """`text` is a name, a literal, the brackets used, or the signs of a chain. `typed` is a name as it was spelled."""

    kind: str
    text: str
    parts: tuple[Node, ...]
    column: int
    source: str = field(repr=False)
    typed: str = ""
    depth: int = 1

    def fail(self, cause: str) -> NoReturn:
        raise Unfit(located(cause, self.source, self.column))

    def walk(self) -> Iterator[Node]:
        """Parts before wholes."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def is_name(self, *names: str) -> bool:
        return self.kind == "name" and self.text in names


def located(cause: str, source: str, column: int) -> str:
    start, end = max(column - 40, 0), column + 30
    excerpt = ("…" if start else "") + source[start:end] + ("…" if end < len(source) else "")
    return f"{cause} at column {column} of {excerpt!r}"


class _Token(NamedTuple):
    kind: str
    text: str
    column: int
    typed: str = ""


def _tokens(source: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(source):
        kind, typed = match.lastgroup or "", match.group()
        if kind == "name":
            text = "oo" if typed == "∞" else normal_name(typed)
        elif kind in ("quoted", "string"):
            text = typed[1:-1] if kind == "quoted" else typed[1:-1].replace("−", "-")
        else:
            text = _SPELLINGS.get(typed, typed.replace("−", "-"))
        if kind != "space":
            tokens.append(_Token(kind, text, match.start() + 1, typed))
    return [*tokens, *[_Token("end", "", len(source) + 1)] * 3]


class _Parser:
    def __init__(self, source: str) -> None:
        if len(source) > MOST_CHARACTERS:
            raise InputError(f"a formula has {len(source):,} characters; the limit is {MOST_CHARACTERS:,}")
        self.source, self.tokens = source, _tokens(source)
        self.position = self.nesting = self.arrows = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def ahead(self, count: int = 0) -> str | None:
        """The sign or word that comes after `count` more tokens."""
        token = self.tokens[self.position + count]
        return token.text if token.kind in ("sign", "name", "end") else None

    def fail(self, cause: str) -> NoReturn:
        raise InputError(located(cause, self.source, self.next.column))

    def unexpected(self, wanted: str) -> NoReturn:
        if self.next.text == "\\":
            self.fail("formula text has no backslashes; for LaTeX use --latex or from_latex")
        self.fail(f"expected {wanted} but found {repr(self.next.typed) if self.next.typed else 'the end'}")

    def take(self, *signs: str) -> _Token | None:
        if self.ahead() not in signs:
            return None
        self.position += 1
        return self.tokens[self.position - 1]

    def close(self, *signs: str) -> _Token:
        return self.take(*signs) or self.unclosed(signs[0])

    def unclosed(self, sign: str) -> NoReturn:
        if self.next.kind in ("name", "number", "quoted") or self.next.text == "(":
            bars = ", and abs(a) for bars that can be read in two ways" if "|" in self.source else ""
            self.unexpected(f"an operator (write * for a product{bars})")
        self.unexpected(repr(sign) if sign else "an operator")

    def node(self, kind: str, token: _Token, *parts: Node, text: str | None = None) -> Node:
        depth = 1 + max((part.depth for part in parts), default=0)
        if depth > MOST_DEPTH:
            self.fail(f"the formula is nested more than {MOST_DEPTH} deep")
        return Node(kind, token.text if text is None else text, parts, token.column, self.source, token.typed, depth)

    def expression(self, level: int = _OR) -> Node:
        self.nesting += 1
        if self.nesting > MOST_DEPTH:
            self.fail(f"the formula is nested more than {MOST_DEPTH} deep")
        left = self.prefixed()
        if level <= _PRODUCT:
            left = self.product(left)
        if level <= _SUM:
            left = self.sum(left)
        if level <= _RELATION:
            left = self.relation(left)
        for binding, word in ((_AND, "and"), (_OR, "or")):
            if level <= binding and self.ahead() == word:
                token, parts = self.next, [left]
                while self.take(word):
                    parts.append(self.expression(binding + 1))
                left = self.node(word, token, *parts)
        self.nesting -= 1
        return left

    def product(self, first: Node) -> Node:
        factors, start = [first], self.next
        while token := self.take("*", "/"):
            factor = self.expression(_SIGN)
            if token.text == "*":
                factors.append(factor)
            else:
                above = factors[0] if len(factors) == 1 else self.node("mul", start, *factors)
                factors = [self.node("div", token, above, factor)]
        return factors[0] if len(factors) == 1 else self.node("mul", start, *factors)

    def at_side(self, count: int = 0) -> bool:
        """Whether the sign of `x -> 0+` is next."""
        return self.arrows > 0 and self.ahead(count) in ("+", "-") and self.ahead(count + 1) in _CLOSING

    def sum(self, first: Node) -> Node:
        parts, start = [first], self.next
        while not self.at_side() and (token := self.take("+", "-")):
            part = self.expression(_PRODUCT)
            parts.append(part if token.text == "+" else self.node("neg", token, part))
        return first if len(parts) == 1 else self.node("add", start, *parts)

    def relation(self, left: Node) -> Node:
        start = self.next
        if token := self.take("->"):
            self.arrows += 1
            right = self.expression(_RELATION)
            side = self.take("+", "-")
            self.arrows -= 1
            return self.node("->", token, left, right, text=side.text if side else "")
        if token := self.take("in", "~"):
            left = self.node(token.text, token, left, self.expression(_SUM))
        else:
            sides, signs = [left], []
            while token := self.take(*RELATIONS):
                signs.append(token.text)
                sides.append(self.expression(_SUM))
            left = self.node("chain", start, *sides, text=" ".join(signs)) if signs else left
        if token := self.take("as"):
            return self.node("as", token, left, self.expression(_RELATION))
        return left

    def prefixed(self) -> Node:
        if token := self.take("+", "-"):
            operand = self.expression(_SIGN)
            return operand if token.text == "+" else self.node("neg", token, operand)
        if self.ahead() == "not" and self.ahead(1) not in (*_CLOSING, *RELATIONS, "*", "/", "**"):
            token = self.close("not")
            return self.node("not", token, self.expression(_NOT))
        base = self.suffixed(self.atom())
        if token := self.take("**"):
            return base if self.at_side() else self.node("pow", token, base, self.expression(_SIGN))
        return base

    def suffixed(self, base: Node) -> Node:
        while True:
            token = self.next
            if self.take("["):
                base = self.node("index", token, base, *self.arguments("]")[0])
            elif self.take("!"):
                if self.ahead() == "!":
                    self.fail("there is no double factorial; write (n!)! for the factorial of a factorial")
                base = self.node("factorial", token, base)
            elif self.ahead() == "." and self.ahead(1) in ("T", "integral", "everywhere"):
                self.position += 1
                name = self.close("T", "integral", "everywhere")
                args = [] if name.text == "T" or not self.close("(") else self.arguments(")")[0]
                base = self.node("transpose" if name.text == "T" else "method", name, base, *args)
            elif token.kind == "raised":
                base = self.raised(base, token)
            else:
                return base

    def raised(self, base: Node, token: _Token) -> Node:
        self.position += 1
        if self.ahead() == "**" or self.next.kind == "raised":
            self.fail("a power of a raised exponent needs brackets")
        exponent = self.node("number", token, text=unicodedata.normalize("NFKC", token.text.lstrip("⁻")))
        return self.node("pow", token, base, self.node("neg", token, exponent) if token.text[0] == "⁻" else exponent)

    def atom(self) -> Node:
        token = self.next
        if token.kind in ("number", "string", "name", "quoted"):
            self.position += 1
            if token.kind in ("name", "quoted") and self.take("("):
                return self.node("call", token, *self.arguments(")")[0])
            return self.node(token.kind, token)
        if self.take("|", "‖"):
            inside = self.expression(_SUM)
            self.close(token.text)
            return self.node("bars" if token.text == "|" else "double bars", token, inside)
        if not self.take("(", "[", "{"):
            self.unexpected("a number, a name or '('")
        parts, closing = self.arguments(*{"(": ")]", "[": "])", "{": "}"}[token.text])
        brackets = token.text + closing
        return parts[0] if brackets == "()" and len(parts) == 1 else self.node("brackets", token, *parts, text=brackets)

    def arguments(self, *closing: str) -> tuple[list[Node], str]:
        """A bar between two of them is kept as a node, and so is a colon."""
        parts = []
        if self.ahead() not in closing:
            parts.append(self.expression())
            while token := self.take(",", "|", ":", ";"):
                if token.text in "|:":
                    parts.append(self.node(token.text, token))
                parts.append(self.expression())
        return parts, self.close(*closing).text


@lru_cache(maxsize=4096)
def parse(source: str) -> tuple[Node, ...]:
    """The trees of formulas that are separated by commas."""
    parser = _Parser(source)
    trees = [parser.expression()]
    while parser.take(","):
        trees.append(parser.expression())
    parser.close("")
    return tuple(trees)
