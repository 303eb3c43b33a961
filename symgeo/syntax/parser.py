"""Reads formula text into terms."""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from symgeo.errors import InputError
from symgeo.syntax.formula.declarations import declare
from symgeo.syntax.formula.probability import almost_surely
from symgeo.syntax.formula.reader import Reader, Scope, listed_together
from symgeo.syntax.formula.trees import Node, located, parse
from symgeo.terms import TRUE, Sort, Term, conjunction, conjuncts

# A claim's scope, or just definitions, for a text that stands alone and makes its own declarations.
Names: TypeAlias = Scope | Iterable[Any]


def scope_of(
    definitions: Iterable[Any] = (),
    conditions: Iterable[str] = (),
    others: Iterable[str] = (),
    known: Iterable[Term] = (),
) -> Scope:
    """The scope of a claim with these texts. `known` are symbols that its SymPy objects or terms already have."""
    scope = Scope({definition.name: definition for definition in definitions})
    scope.symbols = {symbol.data: symbol for symbol in known if symbol.op != "var"}
    declare(scope, (tree for text in conditions for tree in parse(text)), (t for text in others for t in parse(text)))
    return scope


def _scope(names: Names, **texts: Any) -> Scope:
    return names if isinstance(names, Scope) else scope_of(names, **texts)


def parse_expression(source: str, scope: Names = ()) -> Term:
    trees = parse(source)
    if len(trees) > 1:
        trees[1].fail("expected one formula but found a second one")
    return Reader(_scope(scope, others=[source])).read(trees[0])


def parse_statement(source: str, scope: Names = ()) -> Term:
    if found := re.search(r"[\w)\]]!=", source):
        cause = "this can be read in two ways; write a != b for unequal, or a! == b for a factorial"
        raise InputError(located(cause, source, found.end() - 1))
    scope = _scope(scope, others=[source])
    statements = [_proposition(scope, tree) for tree in listed_together(parse(source))]
    if TRUE in statements:
        cause = "both sides of a statement are finite numbers, and a declaration belongs among the conditions"
        listed_together(parse(source))[statements.index(TRUE)].fail(cause)
    return conjunction(statements)


def parse_conditions(source: str, scope: Names = ()) -> list[Term]:
    """Conditions that may be chained and separated by commas. A mere declaration leaves none."""
    scope = _scope(scope, conditions=[source])
    return [part for tree in listed_together(parse(source)) for part in conjuncts(_proposition(scope, tree))]


def _proposition(scope: Scope, tree: Node) -> Term:
    term = Reader(scope).read(tree)
    if term.sort is Sort.PROPOSITION:
        return almost_surely(term)
    if "," in tree.source[tree.column :] and tree.kind == "name":
        tree.fail("expected a relation for each name: write x > 0, y > 0, or x, y in (0, oo)")
    cause = f"expected a relation (==, <, <=, >, >=) but found {term.sort}"
    raise InputError(located(cause, tree.source, len(tree.source) + 1))
