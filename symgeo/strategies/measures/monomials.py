"""A formula as a combination of products that depend on a variable, with weights that do not."""

from collections.abc import Iterator
from functools import lru_cache

from symgeo.kernel.algebra.normal_form import factorised, up_to_renaming
from symgeo.kernel.context import Context
from symgeo.kernel.linear import collected, linear
from symgeo.terms import BINDERS, ONE, ZERO, Term, add, build, call, mul, num, order, substitute, transform, var

_ANY = var("_")


def factors_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else (term,)


def quotient(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "div" else (term, ONE)


@lru_cache(maxsize=10_000)
def shape(term: Term) -> Term:
    """The same for terms that differ only in the names of variables."""
    return substitute(up_to_renaming(term), {symbol: _ANY for symbol in term.free if symbol.op == "var"})


@lru_cache(maxsize=10_000)
def _place(term: Term) -> tuple[object, ...]:
    return order(transform(term, lambda node: _ANY if node.op == "var" else node)), str(term)


def tidy(term: Term) -> Term:
    """Sums and products in an order that does not depend on what the bound variables are called."""
    if term.op in BINDERS or not term.args:
        return term
    if term.op == "div" and term.args[0] is not ONE:
        return tidy(term.args[0] * (1 / term.args[1]))
    term = build(term.op, tuple(map(tidy, term.args)), term.data)
    return build(term.op, tuple(sorted(term.args, key=_place))) if term.op in ("add", "mul") else term


def _parted(factors: tuple[Term, ...], x: Term) -> tuple[Term, Term]:
    """The product of the factors as a part without x, and a part with it."""
    apart: list[Term] = []
    for factor in factors:
        if factor.op == "exp" and factor.args[0].op == "add":
            groups = [[part for part in factor.args[0].args if (x in part.free) == side] for side in (False, True)]
            apart += [call("exp", add(*group)) for group in groups if group]
        else:
            apart.append(factor)
    return mul(*(part for part in apart if x not in part.free)), mul(*(part for part in apart if x in part.free))


def _products(context: Context, term: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    top, bottom = quotient(context.expanded(term))
    constant, factors = factorised(context.known, bottom)
    fixed_below, below = _parted((num(constant), *(factor**power for factor, power in factors)), x)
    for monomial, coefficient in linear(top).items():
        fixed, moving = _parted(factors_of(monomial), x)
        weight = coefficient * fixed / fixed_below
        if below is not ONE:
            moving = context.expanded(moving / below)
        if x not in moving.free:
            yield weight * moving, ONE
        else:
            yield from ((weight * share, tidy(part)) for part, share in linear(moving).items())


def separated(context: Context, term: Term, x: Term) -> dict[Term, Term]:
    """The weight of each product. What does not depend on x is the weight of ONE."""
    weights: dict[Term, Term] = {}
    # Summands are expanded one by one, since a common denominator would tie them together.
    for summand, coefficient in linear(term).items():
        for weight, part in _products(context, summand, x) if x in summand.free else [(summand, ONE)]:
            weights[part] = weights.get(part, ZERO) + coefficient * weight
    return {part: collected(weight) for part, weight in weights.items() if context.expanded(weight) is not ZERO}
