"""Cuts sums over different ranges at the same places, and peels off the terms that a goal names."""

from collections.abc import Iterable
from itertools import pairwise

from symgeo.kernel.context import Context
from symgeo.kernel.linear import collected
from symgeo.kernel.rules import ranges
from symgeo.strategies.measures.linearity import Equality, equation
from symgeo.strategies.measures.scopes import folds, unknowns
from symgeo.strategies.measures.universals import readings
from symgeo.strategies.search import Search
from symgeo.terms import Term, call

MOST_PEELED = 4


def few_between(low: Term, high: Term) -> int | None:
    """The difference, if it is a small whole number."""
    gap = collected(high - low)
    return int(gap.data) if gap.op == "num" and gap.data in range(MOST_PEELED + 1) else None


def split_sums(search: Search, context: Context, formulas: list[Term]) -> list[Equality]:
    """The first formula is the goal, and the others are facts."""
    parts = [part for part in folds(formulas) if unknowns(part) and part.op not in ranges.EXTREMES]
    spans = [*(part.args[2:] for part in parts), *((seen.at, seen.at) for seen in readings(formulas[0]))]
    places = [collected(cut) for low, high in spans for cut in (low - 1, high)]
    places = [cut for cut in dict.fromkeys(places) if context.known.is_integer(cut)]
    return list(filter(None, (cut_at(search, context, part, places) for part in parts)))


def cut_at(
    search: Search, context: Context, term: Term, places: Iterable[Term] = (), depth: int = 0
) -> Equality | None:
    """The fold in pieces, cut after each place that is known to lie in its range. Short pieces are written out."""
    cuts = [collected(term.args[2] - 1), collected(term.args[3])]
    for place in map(collected, places):
        for position, (low, high) in enumerate(pairwise(cuts), start=1):
            if place not in cuts and all(map(context.known.shows, (call("<=", low, place), call("<=", place, high)))):
                cuts.insert(position, place)
                break
    finer = cuts[:1]
    for low, high in pairwise(cuts):
        finer += [*(collected(low + step) for step in range(1, few_between(low, high) or 0)), high]
    if len(finer) == 2 and few_between(*finer) is None:
        return None
    value = ranges.pieces(term, tuple(finer))
    proof = search.by(ranges.split, equation(context, term, value), tuple(finer), depth=depth)
    return proof and Equality(term, value, proof)
