"""Cuts sums over different ranges at the same places, and peels off the terms that a goal names."""

from symgeo.kernel.context import Context
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.rules import finite_sums, measures
from symgeo.strategies.measures.linearity import Equality, continued, equation
from symgeo.strategies.measures.scopes import totals
from symgeo.strategies.search import Search
from symgeo.terms import ONE, Term, call, subterms

_MOST_PEELED = 4


def named_indices(term: Term) -> list[Term]:
    """The arguments of unknown functions outside any sum."""
    return list(dict.fromkeys(arg for node in subterms(term) if node.op == "apply" for arg in node.args[1:]))


def split_sums(search: Search, context: Context, formulas: list[Term]) -> list[Equality]:
    """The first formula is the goal, and the others are facts."""
    sums = [part for part in totals(formulas) if part.op == "summation"]
    ranges = [*(part.args[2:] for part in sums), *((index, index) for index in named_indices(formulas[0]))]
    places = [collected(cut) for low, high in ranges for cut in (low - 1, high)]
    places = [cut for cut in dict.fromkeys(places) if context.known.is_integer(cut)]
    return list(filter(None, (_split(search, context, part, places) for part in sums)))


def _split(search: Search, context: Context, term: Term, places: list[Term]) -> Equality | None:
    cuts = [collected(term.args[2] - 1), collected(term.args[3])]
    for place in places:
        for position in range(1, len(cuts)) if place not in cuts else ():
            if all(
                map(context.known.shows, (call("<=", cuts[position - 1], place), call("<=", place, cuts[position])))
            ):
                cuts.insert(position, place)
                break
    value = finite_sums.pieces(term, tuple(cuts))
    if value is term:
        return _written(search, context, term)
    proof = search.by(finite_sums.split, equation(context, term, value), tuple(cuts))
    short = (_written(search, context, piece) for piece in totals([value]))
    return proof and continued(Equality(term, value, proof), list(filter(None, short)))


def _written(search: Search, context: Context, term: Term) -> Equality | None:
    length = linear(term.args[3] - term.args[2] + 1)
    if length.keys() - {ONE} or length.get(ONE, 0) not in range(_MOST_PEELED + 1):
        return None
    value = measures.terms_of(term)
    proof = search.by(measures.few_terms, equation(context, term, value))
    return proof and Equality(term, value, proof)
