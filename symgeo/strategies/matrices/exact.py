"""Exact evaluation of formulas about explicit matrices, which may be random."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from flint import ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import defined
from symgeo.kernel.linear import SIGNS, difference
from symgeo.kernel.matrices.entries import Entries
from symgeo.strategies.matrices.members import written_out
from symgeo.strategies.points.numeric import sign_of, value
from symgeo.terms import HALF, RELATIONS, Term, num, substitute
from symgeo.terms.matrices import PROPERTIES, explicit, has_matrices

BITS = 192


def _relations(proposition: Term, entries: Entries) -> list[Term]:
    """Propositions about numbers that together say the same."""
    if proposition.op == "and":
        return [found for part in proposition.args for found in _relations(part, entries)]
    return entries.relations(proposition) if proposition.op in PROPERTIES else [entries.scalar(proposition)]


def _seems_true(proposition: Term) -> bool:
    """For a relation, `integer` or `defined`, about explicit numbers."""
    with ctx.workprec(BITS):
        if proposition.op in RELATIONS:
            gap, relation = difference(proposition)
            return sign_of(value(gap, {})) in SIGNS[relation]
        number = value(proposition.args[0], {})
        return number.is_finite() and (proposition.op != "integer" or number.contains_integer())


def holds(proposition: Term) -> bool | None:
    """For a proposition without symbols; None if it cannot be evaluated. It does not hold where it is undefined."""
    conditions: Iterable[Term] = ()
    with suppress(Rejected):
        written = written_out(proposition)
        entries = Entries(Context(), written)
        conditions = entries.conditions
        relations = _relations(written, entries)
        require(not any(has_matrices(relation) or relation.free for relation in relations), "not about numbers")
        require(all(relation.op in RELATIONS | {"integer"} for relation in relations), "not a relation")
        return all(map(_seems_true, [*conditions, *relations]))
    return None if all(map(_seems_true, conditions)) else False


def worked_out(matrix: Term) -> Term:
    entries = Entries(Context(), matrix)
    values = [explicit(entries.matrix(matrix, outcome)) for outcome in entries.outcomes]
    return Term("matrix_outcomes", tuple(values)) if len(set(values)) > 1 else values[0]


def roots(equation: Term, x: Term) -> Iterator[Term]:
    """The solution of the first entry that holds x, if that is linear in x or in its square."""
    found = (relation for relation in _relations(equation, Entries(Context(), equation)) if x in relation.free)
    for relation in islice(found, 1):
        at_1, at_2 = (Context().expanded(substitute(difference(relation)[0], {x: num(k)})) for k in (1, 2))
        share = at_1 / (at_1 - at_2)
        for root in (1 + share, (1 + 3 * share) ** HALF):
            yield from [Context().expanded(root)] if _seems_true(defined(root)) else []
