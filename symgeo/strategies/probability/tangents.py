"""The tangent-plane method, of which monotonicity and the inequalities of Markov, Jensen and Hölder are cases.

To show G(E[b1], E[b2], ...) >= 0, add to G each slope times b - E[b], which has mean 0, and show that the sum is not
negative at any outcome. An expectation that only a fact mentions may be added with any weight.
"""

from collections.abc import Iterator
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.linear import collected, difference
from symgeo.strategies.probability.bounds import averaging
from symgeo.strategies.probability.finiteness import ends_of
from symgeo.strategies.probability.normal_form import reducible
from symgeo.strategies.probability.steps import Lemma
from symgeo.strategies.search import Search
from symgeo.terms import RELATIONS, ZERO, Sort, Term, add, fresh, order, substitute, subterms, variables
from symgeo.terms.probability import atoms, given_in, has_chance, mean, put


def _slopes(context: Context, formula: Term, terms: list[Term]) -> dict[Term, Term]:
    """The partial derivatives of the formula in some of its outermost parts."""
    names: dict[Term, Term] = {}
    for term in terms:
        names[term] = fresh("m", formula, *names.values(), *context.facts)
    plain = _named(formula, names)
    back = {name: term for term, name in names.items()}
    slopes = {term: substitute(Context().simplified(derivative(plain, name)), back) for term, name in names.items()}
    return {term: slope for term, slope in slopes.items() if slope is not ZERO}


def _named(term: Term, names: dict[Term, Term]) -> Term:
    if term in names or term.operator.lazy or term.operator.binds:
        return names.get(term, term)
    return Term(term.op, tuple(_named(part, names) for part in term.args), term.data)


def _outer(formula: Term) -> list[Term]:
    return [term for term in dict.fromkeys(reducible(formula)) if term.op in ("mean", "expectation")]


def _from_facts(context: Context, gap: Term, slopes: dict[Term, Term]) -> dict[Term, Term]:
    """The slopes once each fact that bounds expectations by a variable of the goal has taken that variable's place."""
    total, used = dict(slopes), set[Term]()
    for fact in context.facts:
        if fact.op not in RELATIONS or not has_chance(fact):
            continue
        room = difference(fact)[0]
        shared = [x for x in variables(room) if x in subterms(room) and x in subterms(gap) and x not in used]
        if shared and not set(_outer(room)) & slopes.keys():
            used.add(x := shared[0])
            ratio = (
                _slopes(context, gap, [x, *_outer(gap)]).get(x, ZERO) / _slopes(context, room, [x, *_outer(room)])[x]
            )
            for term, slope in _slopes(context, room, _outer(room)).items():
                total[term] = context.simplified(total.get(term, ZERO) - ratio * slope)
    return total


def _levelled(context: Context, slopes: dict[Term, Term]) -> Iterator[dict[Term, Term]]:
    """With a multiple of the one variable added, so that the sum is level at its mean, or from end to end."""
    total = add(*(slope * term.args[0] for term, slope in slopes.items()))
    sources = atoms(total)
    if len(sources) != 1 or sources[0].sort is not Sort.NUMBER or mean(sources[0]) in slopes:
        return
    (variable,) = sources
    if not any(mean(variable) in subterms(fact) for fact in context.facts if fact.op in RELATIONS):
        return
    x = fresh("x", total, *context.facts)
    function = put(total, {variable: x})
    with suppress(Rejected):
        yield {**slopes, mean(variable): -substitute(derivative(function, x), {x: mean(variable)})}
    ends = {relation[0]: end for relation, end in ends_of(context, variable)}
    if len(ends) == 2:
        rise = substitute(function, {x: ends["<"]}) - substitute(function, {x: ends[">"]})
        yield {**slopes, mean(variable): -rise / (ends["<"] - ends[">"])}


def _planes(context: Context, gap: Term) -> Iterator[dict[Term, Term]]:
    slopes = _slopes(context, gap, _outer(gap))
    yield slopes
    with suppress(Rejected, KeyError):
        if (more := _from_facts(context, gap, slopes)) != slopes:
            yield more
            yield from _levelled(context, more)
    yield from _levelled(context, slopes)


def tangent_planes(search: Search, context: Context, relation: Term, depth: int) -> Iterator[Lemma | None]:
    """Lemmas each of which is the relation, once like parts are collected."""
    gap, kind = difference(relation)
    levels = {given_in(term) for term in _outer(gap)}
    if kind == "!=" or not levels:
        return
    given = max(levels, key=len)
    with suppress(Rejected):
        for slopes in _planes(context, gap):
            slopes = {term: slope for term, slope in slopes.items() if given_in(term) == given}
            weighted = tuple((slope, term.args[0]) for term, slope in slopes.items())
            constant = gap - add(*(slope * term for term, slope in slopes.items()))
            constant = (
                min(collected(constant), Context().expanded(constant), key=order) if not given else collected(constant)
            )
            yield averaging(search, context, weighted, constant, depth, kind.replace(">", "<"), given)
