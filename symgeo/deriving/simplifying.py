"""The shortest of several rewritings of a formula. Each is a proposal, and none is trusted."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import sympy

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.strategies.proposals import propose
from symgeo.syntax.tidying import length, tidied
from symgeo.terms import BINDERS, ZERO, Term, call, fresh, substitute, subterms
from symgeo.terms.matrices import SCALARS

_OPAQUE = BINDERS | SCALARS | {"apply"}
_MOST_NODES = 400  # of a formula that SymPy is asked to simplify


def readable(context: Context, term: Term) -> Term:
    return tidied(term, lambda part: context.signs(part) <= {-1})


def shortest(context: Context, term: Term) -> Term:
    """Among equals, the earlier proposal wins."""
    found = [term, *_normal_forms(context, term), *_by_sympy(context, readable(context, term))]
    return min((readable(context, each) for each in found), key=length)


def _normal_forms(context: Context, term: Term) -> Iterator[Term]:
    for form in (context.simplified, context.expanded):
        with suppress(Rejected):
            yield form(term)


def _collected(expression: Any) -> Any:
    """A sum over the functions that occur, each with a factored coefficient."""
    expanded = sympy.expand_mul(sympy.expand_log(expression))
    return sympy.collect(expanded, list(sympy.ordered(expanded.atoms(sympy.Function))), sympy.factor)


def _with_squares(expression: Any) -> Any:
    """Equal powers of x + y and x - y as one power of a difference of squares."""

    def merged(product: Any) -> Any:
        powers = product.as_powers_dict()
        for first, second in sympy.utilities.iterables.subsets([base for base in powers if base.is_Add], 2):
            if powers[first] == powers[second] and len((both := sympy.expand(first * second)).args) == 2:
                return product / (first * second) ** powers[first] * both ** powers[first]
        return product

    return expression.replace(lambda part: part.is_Mul, merged)


def _simplified(expression: Any) -> Any:
    """SymPy's general method is slow, and has nothing to add for quotients of polynomials and logarithms."""
    has_more = any(not isinstance(part, sympy.log) for part in expression.atoms(sympy.Function))
    has_roots = any(not power.exp.is_Integer for power in expression.atoms(sympy.Pow))
    return sympy.simplify(expression, doit=False) if has_more or has_roots else None


_REWRITINGS: tuple[Callable[[Any], Any], ...] = (
    lambda expression: _with_squares(sympy.factor(expression)),
    lambda expression: _with_squares(_collected(expression)),
    lambda expression: sympy.factor(expression).replace(lambda part: part.is_Add, _collected),
    _simplified,
)


def _by_sympy(context: Context, term: Term) -> Iterator[Term]:
    """Sums, traces and unknown values go to SymPy as plain symbols, since it would rewrite them its own way."""
    names: dict[Term, Term] = {}
    for part in subterms(term):
        if part.op in _OPAQUE:
            names[part] = fresh("part", term, *context.facts, *names.values())
    masked = substitute(term, names)
    if masked.size > _MOST_NODES:
        return
    positive = [call(">", name, ZERO) for part, name in names.items() if context.signs(part) == {1}]
    for rewriting in _REWRITINGS:
        if (found := propose(context.given(*positive), rewriting, masked)) is not None:
            yield substitute(found, {name: part for part, name in names.items()})
