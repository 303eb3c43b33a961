"""Gives plain names to what the scalar rules cannot read: expectations, and random quantities at one outcome."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.probability.facts import chance_facts, is_polynomial, said
from symgeo.kernel.probability.laws import FAMILIES, Law
from symgeo.terms import (
    BINDERS,
    SYMBOLS,
    Sort,
    Term,
    build,
    conjunction,
    conjuncts,
    is_random,
    substitute,
    subterms,
    up_to_renaming,
)
from symgeo.terms.matrices import sizes
from symgeo.terms.probability import QUANTITIES, RANGES, atoms, has_chance, is_atom

Binders: TypeAlias = tuple[Term, ...]
_NAMED_MATRICES = ("matrix", "matrix_expectation")
_GUARDS = {"implies": 0, "subject_to": 1}  # which argument is the premise or the constraint
_FIRST_SLOT = 10**6  # beyond the numbers of nameless bound variables


class Kind(NamedTuple):
    """Which parts get a name, and which may hold such parts."""

    is_named: Callable[[Term], bool]
    is_entered: Callable[[Term], bool]


NUMBERS = Kind(lambda term: term.op in QUANTITIES, has_chance)
VALUES = Kind(is_atom, is_random)
VALUES_AND_SUMS = Kind(lambda term: is_atom(term) or (term.op == "summation" and is_random(term)), is_random)


def occurrences(term: Term, kind: Kind, around: Binders = ()) -> Iterator[tuple[Term, Binders]]:
    """The outermost parts of this kind, each with the binders around it that it depends on."""
    if kind.is_named(term):
        needed, free = list[Term](), term.free
        for binder in reversed(around):
            if binder.args[1] in free:
                needed.insert(0, binder)
                free = (free - {binder.args[1]}).union(*(end.free for end in binder.args[2:]))
        yield term, tuple(needed)
    elif kind.is_entered(term):
        for position, part in enumerate(term.args):
            yield from occurrences(part, kind, (*around, term) if term.op in BINDERS and not position else around)


def in_premises(term: Term, kind: Kind) -> list[Term]:
    """The parts of this kind in a premise or a constraint. Where one is undefined, no value has the same effect:
    `implies(u > 0, p)` and `implies(u <= 0, p)` then both hold without p."""
    guards = (node for node in subterms(term, bound=True) if node.op in _GUARDS)
    return [part for node in guards for part, _ in occurrences(node.args[_GUARDS[node.op]], kind)]


def for_all(proposition: Term, around: Binders) -> Term:
    """The proposition at every index of the ranges."""
    for binder in reversed(around):
        require(binder.op in RANGES and not any(map(is_random, binder.args[2:])), "not under a fixed range")
        proposition = Term("forall", (proposition, *binder.args[1:]))
    return proposition


class Names:
    """Fresh symbols. A part that varies with an index becomes an entry of an unknown sequence."""

    def __init__(self, kind: Kind, context: Context, formulas: Sequence[Term]) -> None:
        nodes = (node for formula in (*formulas, *context.facts) for node in subterms(formula, bound=True))
        self._taken = {node.data for node in nodes if node.op in SYMBOLS}
        self._kind = kind
        found = (pair for formula in formulas for pair in occurrences(formula, kind))
        self._sequences = {_pattern(term, around)[0] for term, around in found if around}
        self._symbols: dict[Term, Term] = {}
        self.meanings: dict[Term, Term] = {}

    def _symbol(self, key: Term, op: str, stem: str, args: tuple[Term, ...] = ()) -> Term:
        if key not in self._symbols:
            name = next(name for count in range(len(self._taken) + 1) if (name := f"{stem}_{count}") not in self._taken)
            self._taken.add(name)
            self._symbols[key] = Term(op, args, name)
        return self._symbols[key]

    def _name(self, term: Term, around: Binders) -> Term:
        if term.op in _NAMED_MATRICES and not any(binder.args[1] in term.free for binder in around):
            return self._symbol(term, "matrix", term.data or "M", sizes(term))
        require(term.sort is Sort.NUMBER, "only a number or a matrix symbol has a plain name")
        key, arguments = _pattern(term, around)
        stem = term.data if term.op == "random_variable" else "u"
        if key in self._sequences or any(binder.args[1] in term.free for binder in around):
            return Term("apply", (self._symbol(key, "function", stem), *arguments), "index")
        return self._symbol(up_to_renaming(term), "var", stem)

    def plain(self, term: Term, around: Binders = ()) -> Term:
        if self._kind.is_named(term):
            name = self._name(term, around)
            self.meanings[name] = term
            return name
        if not self._kind.is_entered(term):
            return term
        if term.op not in BINDERS:
            return build(term.op, tuple(self.plain(part, around) for part in term.args), term.data)
        body, bound, *outer = term.args
        parts = (self.plain(body, (*around, term)), bound, *(self.plain(part, around) for part in outer))
        return Term(term.op, parts, term.data)


def _pattern(term: Term, around: Binders) -> tuple[Term, tuple[Term, ...]]:
    """The term with a slot for each index and each variable bound around it, and what fills the slots."""
    slots: dict[Term, Term] = {}

    def slot(part: Term) -> Term:
        return slots.setdefault(part, Term("bound", (), _FIRST_SLOT + len(slots)))

    calls = [node for node in subterms(term, bound=True) if node.op == "apply" and node.free <= term.free]
    calls = [node for node in calls if all(map(is_polynomial, node.args[1:]))]
    key = substitute(
        term, {node: Term("apply", (node.args[0], *map(slot, node.args[1:])), node.data) for node in calls}
    )
    key = substitute(key, {binder.args[1]: slot(binder.args[1]) for binder in around if binder.args[1] in key.free})
    return up_to_renaming(key), tuple(slots)


def _sure_part(fact: Term) -> list[Term]:
    """What a fact says of almost every outcome. A `forall` is countable, so its exceptions form a null set too."""
    if fact.op == "almost_surely":
        return list(conjuncts(fact.args[0]))
    if fact.op == "has_law" and fact.args[1].data in FAMILIES:
        return Law(fact.args[1]).support(fact.args[0])
    if fact.op == "forall" and (inner := [part for body in conjuncts(fact.args[0]) for part in _sure_part(body)]):
        return [Term("forall", (conjunction(inner), *fact.args[1:]))]
    return []


class Outcome:
    """An arbitrary outcome outside a null set. `context` adds what holds there of the values that `value` names."""

    def __init__(self, context: Context, *terms: Term, kind: Kind = VALUES) -> None:
        found = [pair for term in terms for pair in occurrences(term, kind)]
        # A family is read at the indices in sight, unless the terms range over it.
        facts = chance_facts(context) if any(around for _, around in found) else ()
        facts += tuple(fact for fact in said(context, *terms) if fact.op != "forall")
        sure = [part for fact in facts for part in _sure_part(fact)]
        sure = [part for part in sure if all(map(_is_always_defined, in_premises(part, kind)))]
        draws = [atom for atom, around in found if atom.op == "draw" and not around]
        sure += [part for draw in draws if draw.args[0].data in FAMILIES for part in Law(draw.args[0]).support(draw)]
        self._names = Names(kind, context, [*terms, *sure])
        kept = Context(tuple(fact for fact in context.facts if not is_random(fact)))
        self.context = kept.given(*(self.value(part) for part in sure if _is_readable(part)))
        equal = [
            fact
            for fact in facts
            if fact.op == "is_equal" and fact.args[0].op in _NAMED_MATRICES and is_random(fact.args[0])
        ]
        self.context = self.context.given(*(Term(fact.op, tuple(map(self.value, fact.args))) for fact in equal))
        for term in terms:
            self.value(term)
        self.meanings = self._names.meanings

    def value(self, term: Term) -> Term:
        require(_is_readable(term), "a random index has no plain name")
        return self._names.plain(term)


def _is_readable(term: Term) -> bool:
    return not any(is_random(index) for atom in atoms(term) if atom.op == "apply" for index in atom.args[1:])


def _is_always_defined(atom: Term) -> bool:
    return atom.operator.symbol or (atom.op == "apply" and all(map(is_polynomial, atom.args[1:])))
