"""Reads formula text into terms. Nothing is executed, and every error names its column."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from symgeo.errors import InputError
from symgeo.terms import INFINITY, PI, RELATIONS, E, Term, is_infinite, num, var

if TYPE_CHECKING:
    from symgeo.claims.definitions import Definition

MOST_CHARACTERS = 10_000
MOST_DEPTH = 100
MOST_DIGITS = 2_000
MOST_DERIVATIVES = 50

_UNARY = "exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh abs floor erf erfc gamma"
ARITY = dict.fromkeys([*_UNARY.split(), "loggamma", "digamma", "factorial", "LambertW"], 1)
ARITY |= {"binomial": 2, "polylog": 2, "imag_dilog": 2}
_OPERATORS = ("diff", "integrate", "summation", "limit", "min", "max")
_FUNCTION_SPELLINGS = {"ln": "log", "Abs": "abs", "Min": "min", "Max": "max", "Γ": "gamma"}
CONSTANTS = {"pi": PI, "π": PI, "E": E, "oo": INFINITY}
_SPELLINGS = {"^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!="}
_SPELLINGS |= {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/"}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# A raised letter such as ⁿ is not part of a name: read as one, `xⁿ` would silently become a new variable.
_NOT_IN_NAMES = rf"\W{_RAISED}¼-¾ªº\u02b0-\u02ff\u1d2c-\u1d61\u1d9b-\u1dbf\u2070-\u207f\u2150-\u218f"
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b\ufeff]+)"
    r"|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<raised>⁻?[{_RAISED}]+)"
    rf"|(?P<name>[^\d{_NOT_IN_NAMES}][^{_NOT_IN_NAMES}]*|∞)"
    r"|(?P<sign>\*\*|[=!<>]=|.)",
    re.DOTALL,
)


class _Token(NamedTuple):
    kind: str
    text: str
    column: int


def normal_name(name: str) -> str:
    """One spelling for the look-alike forms of a letter, such as ϵ and ε, as in Python."""
    return unicodedata.normalize("NFKC", name.strip())


def _tokens(source: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(source):
        kind, text, column = match.lastgroup or "", match.group(), match.start() + 1
        if kind == "raised":
            tokens.append(_Token("sign", "**", column))
            if text[0] == "⁻":
                tokens.append(_Token("sign", "-", column))
            tokens.append(_Token("number", normal_name(text.lstrip("⁻")), column))
        elif kind == "name":
            tokens.append(_Token(kind, "oo" if text == "∞" else normal_name(text), column))
        elif kind != "space":
            tokens.append(_Token(kind, _SPELLINGS.get(text, text.replace("−", "-")), column))
    return [*tokens, _Token("end", "", len(source) + 1)]


class _Parser:
    def __init__(self, source: str, definitions: Iterable[Definition]) -> None:
        if len(source) > MOST_CHARACTERS:
            raise InputError(f"a formula has {len(source):,} characters; the limit is {MOST_CHARACTERS:,}")
        self.source = source
        self.definitions = {definition.name: definition for definition in definitions}
        self.tokens = _tokens(source)
        self.position = self.nesting = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def fail(self, cause: str, token: _Token | None = None) -> NoReturn:
        column = (token or self.next).column
        start, end = max(column - 40, 0), column + 30
        excerpt = "…" * (start > 0) + self.source[start:end] + "…" * (end < len(self.source))
        raise InputError(f"{cause} at column {column} of {excerpt!r}")

    def unexpected(self, wanted: str) -> NoReturn:
        self.fail(f"expected {wanted} but found {repr(self.next.text) if self.next.text else 'the end'}")

    def take(self, *signs: str) -> str | None:
        if self.next.kind != "sign" or self.next.text not in signs:
            return None
        self.position += 1
        return self.tokens[self.position - 1].text

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            self.unexpected(repr(sign))

    def finish(self) -> None:
        if self.next.kind != "end":
            self.unexpected("an operator")

    def node(self, op: str, *args: Term, data: object = None) -> Term:
        if any(map(is_infinite, args)) and op not in RELATIONS | {"neg", "integrate", "summation", "limit"}:
            self.fail("oo is not a number; it can only be an end of a range", self.tokens[self.position - 1])
        term = Term(op, args, data)
        if term.depth > MOST_DEPTH:
            self.fail(f"the formula is nested more than {MOST_DEPTH} deep")
        return term

    def relation_sign(self) -> str:
        juxtaposed = self.next.kind in ("name", "number") or self.next.text == "("
        return self.take(*RELATIONS) or self.unexpected(
            "an operator (write * for a product)" if juxtaposed else "a relation (==, <, <=, >, >=)"
        )

    def sum(self) -> Term:
        parts = [self.product()]
        while sign := self.take("+", "-"):
            parts.append(self.product() if sign == "+" else self.node("neg", self.product()))
        return parts[0] if len(parts) == 1 else self.node("add", *parts)

    def product(self) -> Term:
        factors = [self.signed()]
        while sign := self.take("*", "/"):
            factor = self.signed()
            factors = [*factors, factor] if sign == "*" else [self.node("div", self.multiplied(factors), factor)]
        return self.multiplied(factors)

    def multiplied(self, factors: list[Term]) -> Term:
        return factors[0] if len(factors) == 1 else self.node("mul", *factors)

    def signed(self) -> Term:
        self.nesting += 1
        if self.nesting > MOST_DEPTH:
            self.fail(f"the formula is nested more than {MOST_DEPTH} deep")
        if sign := self.take("+", "-"):
            term = self.signed() if sign == "+" else self.node("neg", self.signed())
        else:
            term = self.atom()
            if self.next.text == "**" and self.source[self.tokens[self.position - 1].column - 1] in f"⁻{_RAISED}":
                self.fail("a power of a raised exponent needs brackets")
            if self.take("**"):
                term = self.node("pow", term, self.signed())
        self.nesting -= 1
        return term

    def atom(self) -> Term:
        token = self.next
        if self.take("("):
            term = self.sum()
            self.expect(")")
            return term
        if token.kind not in ("number", "name"):
            self.unexpected("a number, a name or '('")
        self.position += 1
        if token.kind == "number":
            return self.number(token)
        if self.take("("):
            term = self.function(token)
            self.expect(")")
            return term
        if token.text in self.definitions:
            return self.named(token, [])
        return CONSTANTS.get(token.text) or var(token.text)

    def number(self, token: _Token) -> Term:
        literal = token.text.lower().replace("_", "")
        if len(literal) > MOST_DIGITS or abs(int(literal.partition("e")[2] or 0)) > MOST_DIGITS:
            self.fail(f"a number has more than {MOST_DIGITS:,} digits", token)
        return num(int(literal)) if literal.isdigit() else Term("decimal", (), literal)

    def function(self, token: _Token) -> Term:
        name = _FUNCTION_SPELLINGS.get(token.text, token.text)
        if token.text not in self.definitions:
            if name not in ARITY and name not in _OPERATORS:
                self.fail(f"unknown function {token.text!r}", token)
            if name in ("diff", "integrate", "summation", "limit"):
                return self.binder(name, token)
        args = [self.sum()]
        while self.take(","):
            args.append(self.sum())
        if token.text in self.definitions:
            return self.named(token, args)
        if name in ARITY and len(args) != ARITY[name]:
            self.fail(f"{token.text} takes {ARITY[name]} argument(s), not {len(args)}", token)
        if name not in ARITY and len(args) < 2:
            self.fail(f"{token.text} takes at least 2 arguments", token)
        return self.node(name, *args)

    def named(self, token: _Token, args: list[Term]) -> Term:
        definition = self.definitions[token.text]
        if len(args) != len(definition.parameters):
            self.fail(f"{token.text} takes {len(definition.parameters)} argument(s), not {len(args)}", token)
        return self.node("named", *definition.term(*args).args, data=definition)

    def binder(self, name: str, token: _Token) -> Term:
        body = self.sum()
        if is_infinite(body):
            self.fail("oo is not a number; it can only be an end of a range", token)
        self.expect(",")
        ranged = name in ("integrate", "summation")
        if ranged and not self.take("("):
            self.unexpected("a range (variable, from, to)")
        if self.next.kind != "name" or self.next.text in CONSTANTS or self.next.text in self.definitions:
            self.unexpected("a variable")
        bound = var(self.next.text)
        self.position += 1
        if name == "diff":
            return self.node(name, body, bound, bound, data=self.derivative_order())
        ends = []
        for _ in range(2 if ranged else 1):
            self.expect(",")
            ends.append(self.sum())
        if ranged:
            self.expect(")")
            return self.node(name, body, bound, *ends)
        return self.node(name, body, bound, *ends, data=-1 if ends[0] is INFINITY else 1)

    def derivative_order(self) -> int:
        if not self.take(","):
            return 1
        token, order = self.next, self.sum()
        if order.op != "num" or not 1 <= order.data <= MOST_DERIVATIVES:
            self.fail(f"the order of a derivative is a whole number from 1 to {MOST_DERIVATIVES}", token)
        return int(order.data)


def parse_expression(source: str, definitions: Iterable[Definition] = ()) -> Term:
    parser = _Parser(source, definitions)
    term = parser.sum()
    parser.finish()
    return term


def parse_statement(source: str, definitions: Iterable[Definition] = ()) -> Term:
    """One relation between two finite sides."""
    parser = _Parser(source, definitions)
    left, token = parser.sum(), parser.next
    sign = parser.relation_sign()
    if sign == "!=":
        parser.fail("a statement uses ==, <, <=, > or >=; write a != b as abs(a - b) > 0", token)
    right = parser.sum()
    if is_infinite(left) or is_infinite(right):
        parser.fail("both sides of a statement are finite numbers, and oo is not one", token)
    if parser.next.text in RELATIONS:
        parser.fail("a statement has one relation, and a second one starts")
    parser.finish()
    return Term(sign, (left, right))


def parse_conditions(source: str, definitions: Iterable[Definition] = ()) -> list[Term]:
    """Relations that may be chained and separated by commas."""
    parser = _Parser(source, definitions)
    conditions = []
    while True:
        left = parser.sum()
        sign: str | None = parser.relation_sign()
        while sign:
            right = parser.sum()
            conditions.append(Term(sign, (left, right)))
            left, sign = right, parser.take(*RELATIONS)
        if parser.next.text == "and":
            parser.position += 1
        elif not parser.take(","):
            parser.finish()
            return conditions
