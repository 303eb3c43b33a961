"""Which quantities are functions of others, and which are independent. Nothing is, unless a fact says so."""

from collections.abc import Iterable
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.linear import collected
from symgeo.kernel.probability.facts import in_range, said
from symgeo.kernel.rules.measure_ranges import body_at
from symgeo.terms import BINDERS, Term, call, is_random, substitute
from symgeo.terms.probability import FAMILIES, RANGES, SOURCES, atoms, indices, is_atom, members

Stretch: TypeAlias = tuple[Term, Term]


def _inputs(term: Term) -> tuple[Term, ...] | None:
    """What a random term is a function of, if it is not a source of randomness itself."""
    if term.op in ("expectation", "matrix_expectation"):
        return term.args[1:]
    return None if is_atom(term) else term.args


def is_known(term: Term, given: Iterable[Term]) -> bool:
    """Whether the term is a function of the given quantities."""
    known = set(members(*given))
    if term in known or not is_random(term):
        return True
    if term.op in BINDERS:
        known = {member for member in known if term.args[1] not in member.free}
    inputs = _inputs(term)
    return inputs is not None and all(is_known(part, known) for part in inputs)


def _by_listed(fact: Term, first: Term, second: Term) -> bool:
    """The blocks that the first does not need must determine the second."""
    blocks = list(fact.args)
    if not is_known(first, blocks):
        return False
    spare = []
    for position in reversed(range(len(blocks))):
        if is_known(first, blocks[:position] + blocks[position + 1 :]):
            spare.append(blocks.pop(position))
    return is_known(second, spare)


def stretches(family: Term, term: Term) -> list[Stretch] | None:
    """Ranges of indices such that the term is a function of the family's members there, if those exist."""
    if not is_random(term):
        return []
    for index in indices(term):
        if term in members(body_at(family, index)):
            return [(index, index)]
    inputs = _inputs(term)
    if inputs is None:
        return None
    parts = [stretches(family, part) for part in inputs]
    if None in parts:
        return None
    if term.op not in BINDERS:
        return [stretch for part in parts for stretch in part or ()]
    _, index, *ends = term.args
    if term.op not in RANGES or index in family.free or any(map(is_random, ends)):
        return None
    return _over_range(parts[0] or [], index, *ends)


def _over_range(found: list[Stretch], index: Term, first: Term, last: Term) -> list[Stretch] | None:
    widened = []
    for low, high in found:
        if index in low.free | high.free and index in collected(low - index).free | collected(high - index).free:
            return None
        widened.append((substitute(low, {index: first}), substitute(high, {index: last})))
    return widened


def _apart(context: Context, one: Stretch, other: Stretch) -> bool:
    shows = context.known.shows
    if one[0] is one[1] and other[0] is other[1]:
        return shows(call("!=", one[0], other[0]))
    return shows(call("<", one[1], other[0])) or shows(call("<", other[1], one[0]))


def _by_family(context: Context, family: Term, first: Term, second: Term) -> bool:
    ones, others = stretches(family, first), stretches(family, second)
    if ones is None or others is None:
        return False
    inside = all(in_range(context, end, *family.args[2:]) for stretch in ones + others for end in stretch)
    return inside and all(_apart(context, one, other) for one in ones for other in others)


def source_index(source: Term) -> Term:
    return source.args[-1] if source.op == "draw" else source.args[0]


def _by_sources(context: Context, first: Term, second: Term) -> bool:
    ones, others = atoms(first), atoms(second)
    if not all(atom.op in SOURCES and source_index(atom).op == "num" for atom in ones + others):
        return False
    return {(a.data, source_index(a)) for a in ones}.isdisjoint((b.data, source_index(b)) for b in others)


def are_independent(context: Context, ones: Iterable[Term], others: Iterable[Term]) -> bool:
    """Whether the first quantities, taken together, are independent of the others, if all are defined."""
    first, second = Term("group", members(*ones)), Term("group", members(*others))
    if not (is_random(first) and is_random(second)) or _by_sources(context, first, second):
        return True
    return any(
        (fact.op == "is_independent" and _by_listed(fact, first, second))
        or (fact.op in FAMILIES and _by_family(context, fact, first, second))
        for fact in said(context, first, second)
    )
