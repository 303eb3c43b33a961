"""Finds values for the symbols of a pattern that make it a given term, up to the order of sums and products."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TypeAlias

from symgeo.terms import ONE, ZERO, Sort, Term, build, is_random, num, substitute, up_to_renaming
from symgeo.terms.matrices import sizes

Binding: TypeAlias = Mapping[Term, Term]
_MOST_ASSIGNMENTS = 300
_MIRRORED = {">": "<", ">=": "<="}


def matches(pattern: Term, term: Term, binding: Binding, bound: Binding | None = None) -> Iterator[Binding]:
    """Each extension of `binding`. `bound` maps the pattern's bound variables in scope to those of the term."""
    bound = bound or {}
    if pattern.sort is not term.sort:
        return
    pattern, term = _ascending(pattern), _ascending(term)
    if pattern in bound:
        yield from [binding] if bound[pattern] is term else []
    elif pattern.operator.symbol:
        yield from _symbol(pattern, term, binding, bound)
    elif _is_member(pattern, bound):
        yield from _sequence(pattern, term, binding, bound)
    elif pattern.op in ("add", "mul"):
        yield from _in_any_order(pattern, term, binding, bound)
    elif (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
        return
    elif pattern.operator.binds:
        for outer in _pairwise(pattern.args[2:], term.args[2:], binding, bound):
            yield from matches(pattern.args[0], term.args[0], outer, {**bound, pattern.args[1]: term.args[1]})
    else:
        yield from _pairwise(pattern.args, term.args, binding, bound)


def _ascending(term: Term) -> Term:
    return Term(_MIRRORED[term.op], term.args[::-1]) if term.op in _MIRRORED else term


def _pairwise(
    patterns: tuple[Term, ...], terms: tuple[Term, ...], binding: Binding, bound: Binding
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    for more in matches(patterns[0], terms[0], binding, bound):
        yield from _pairwise(patterns[1:], terms[1:], more, bound)


def _symbol(symbol: Term, value: Term, binding: Binding, bound: Binding) -> Iterator[Binding]:
    if symbol in binding:
        yield from [binding] if up_to_renaming(binding[symbol]) is up_to_renaming(value) else []
    elif value.free.isdisjoint(bound.values()) and is_random(symbol) == is_random(value):
        extended = {**binding, symbol: value}
        if not symbol.args:
            yield extended
        elif value.sort is Sort.MATRIX or value.op == symbol.op:
            yield from _pairwise(symbol.args[:2], sizes(value), extended, bound)


def _is_member(pattern: Term, bound: Binding) -> bool:
    return pattern.op == "apply" and pattern.data == "index" and len(pattern.args) == 2 and pattern.args[1] in bound


def _sequence(pattern: Term, term: Term, binding: Binding, bound: Binding) -> Iterator[Binding]:
    """`a[i]` stands for any formula in i."""
    sequence, index = pattern.args[0], bound[pattern.args[1]]
    if sequence in binding:
        member = substitute(Term("apply", (sequence, index), "index"), {sequence: binding[sequence]})
        yield from [binding] if up_to_renaming(member) is up_to_renaming(term) else []
    elif term.op == "apply" and term.args[1:] == (index,) and term.data and term.args[0].op == sequence.op:
        yield {**binding, sequence: term.args[0]}
    elif (
        index in term.free
        and (term.free - {index}).isdisjoint(bound.values())
        and is_random(sequence) == is_random(term)
    ):
        yield {**binding, sequence: Term("lambda", (term, index))}


def _in_any_order(pattern: Term, term: Term, binding: Binding, bound: Binding) -> Iterator[Binding]:
    """Deals the parts of the term out among those of the pattern. A plain variable may be dealt none."""
    if pattern.op == "mul" and term.op == "neg":
        term = num(-1) * term.args[0]
    parts, places = term.args if term.op == pattern.op else (term,), range(len(pattern.args))
    if len(places) ** len(parts) > _MOST_ASSIGNMENTS:
        return
    for dealt in product(places, repeat=len(parts)):
        hands = [tuple(part for part, at in zip(parts, dealt, strict=True) if at == place) for place in places]
        if all(hand or wanted.op == "var" for hand, wanted in zip(hands, pattern.args, strict=True)):
            neutral = ZERO if pattern.op == "add" else ONE
            terms = tuple(build(pattern.op, hand) if hand else neutral for hand in hands)
            yield from _pairwise(pattern.args, terms, binding, bound)
