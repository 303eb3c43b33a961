"""What the facts say of the random quantities in a term, once those about whole families are read at its indices."""

from collections.abc import Iterator
from functools import lru_cache

from symgeo.kernel.context import Context
from symgeo.kernel.rules.measure_ranges import body_at, finite
from symgeo.terms import Sort, Term, call, conjuncts, fresh, is_infinite, is_random, subterms, var
from symgeo.terms.matrices import PROPERTIES
from symgeo.terms.probability import has_chance, indices, mean, members, put, size_of, surely

_ANY = var("x")


def is_polynomial(index: Term) -> bool:
    """Such an index is always defined, and is not random."""
    return all(node.op in ("num", "var", "add", "mul", "neg") for node in subterms(index))


def in_range(context: Context, index: Term, first: Term, last: Term) -> bool:
    ends = [call(relation, index, end) for relation, end in ((">=", first), ("<=", last)) if not is_infinite(end)]
    return is_polynomial(index) and all(map(context.known.shows, [call("integer", index), *ends]))


def integrated(term: Term) -> Iterator[Term]:
    """Random quantities that are integrable wherever the term is defined."""
    for node in subterms(term):
        if node.op in ("mean", "expectation"):
            yield node.args[0]
        if node.op == "matrix_expectation":
            yield size_of(node.args[0])
        if node.op in ("mean", "expectation", "almost_surely"):
            yield from integrated(node.args[0])


def has_random_matrices(fact: Term) -> bool:
    """Whether it is a property of matrices, which holds almost surely where they are random."""
    return fact.op in PROPERTIES and any(map(is_random, subterms(fact)))


def moved(family: Term, term: Term, source: Term, target: Term) -> Term | None:
    """The same formula in another member of a family, if the term is a formula in the member at `source` alone."""
    old, new = (members(body_at(family, index)) for index in (source, target))
    if any(member.sort is not Sort.NUMBER for member in old):
        return None
    if not is_random(term) or is_random(put(term, dict.fromkeys(old, _ANY))):
        return None
    found = put(term, dict(zip(old, new, strict=True)))
    # A member is not put under a binder that would capture its index.
    return None if is_random(put(found, dict.fromkeys(new, _ANY))) else found


def _shared(context: Context, family: Term, fact: Term, source: Term) -> Iterator[Term]:
    """What a fact says of the law of one member of an iid family holds of each."""
    index = fresh("i", family, fact)
    found = [finite(mean(body)) for part in integrated(fact) if (body := moved(family, part, source, index))]
    if fact.op == "almost_surely":
        bodies = (moved(family, part, source, index) for part in conjuncts(fact.args[0]))
        found += [surely(body) for body in bodies if body]
    elif fact.op in ("has_law", "is_discrete") and (body := moved(family, fact.args[0], source, index)):
        found.append(Term(fact.op, (body, *fact.args[1:])))
    if in_range(context, source, *family.args[2:]):
        yield from (Term("forall", (part, index, *family.args[2:])) for part in found)


@lru_cache(maxsize=4096)
def chance_facts(context: Context) -> tuple[Term, ...]:
    facts = [fact for fact in context.facts if (has_chance(fact) or has_random_matrices(fact)) and not is_random(fact)]
    shared = [
        found
        for family in facts
        if family.op == "is_iid"
        for fact in facts
        for source in indices(fact)
        for found in _shared(context, family, fact, source)
    ]
    return tuple(dict.fromkeys([*facts, *shared]))


def said(context: Context, *terms: Term) -> tuple[Term, ...]:
    """The facts about probability, with those under a `forall` read at each index of the terms."""
    return _said(context, tuple(dict.fromkeys(index for term in terms for index in indices(term))))


@lru_cache(maxsize=4096)
def _said(context: Context, points: tuple[Term, ...]) -> tuple[Term, ...]:
    facts = list(chance_facts(context))
    # The list grows as it is read, which opens nested quantifiers.
    for fact in facts:
        for point in points if fact.op == "forall" else ():
            if in_range(context, point, *fact.args[2:]):
                facts += [part for part in conjuncts(body_at(fact, point)) if part not in facts]
    return tuple(facts)


def law_of(context: Context, term: Term) -> Term | None:
    """The law that a fact gives the term, or that it is drawn from."""
    if term.op == "draw":
        return term.args[0]
    facts = (fact for fact in said(context, term) if fact.op == "has_law" and fact.args[0] is term)
    return next((fact.args[1] for fact in facts), None)


def sure_facts(context: Context, *terms: Term) -> list[Term]:
    """The propositions that hold almost surely."""
    return [part for fact in said(context, *terms) if fact.op == "almost_surely" for part in conjuncts(fact.args[0])]
