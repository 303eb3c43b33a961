"""The value of each side at a counterexample, for a reader. The verdict does not rest on it."""

from collections.abc import Mapping
from contextlib import suppress

from flint import arb, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.matrices.entries import Entries
from symgeo.kernel.probability.tables import Tables
from symgeo.kernel.rules.measures import written_out
from symgeo.strategies import operators
from symgeo.strategies.points.numeric import is_explicit, value
from symgeo.strategies.probability.normal_form import in_normal_form
from symgeo.strategies.search import OutOfTime, Search
from symgeo.terms import RELATIONS, IllFormed, Term, substitute

_BITS = 256
_FEWEST_DIGITS, _MOST_DIGITS = 4, 40
_LONGEST_EXACT = 24  # characters
_LARGEST_EVALUATED = 24  # nodes; the closed form of a larger sum or integral is slow to find, and too long to show


def sides_at(search: Search, relation: Term, point: Mapping[Term, Term]) -> tuple[str, str] | None:
    """Each is exact if that is short, and otherwise has enough digits to tell it from the other."""
    if relation.op not in RELATIONS:
        return None
    with suppress(Rejected, IllFormed, OutOfTime, RecursionError), ctx.workprec(_BITS):
        terms = [_worked_out(search, substitute(side, point)) for side in relation.args]
        left, right = (value(term, {}) for term in terms)
        if left.is_finite() and right.is_finite():
            digits = _digits_apart(left, right)
            return _shown(terms[0], left, digits), _shown(terms[1], right, digits)
    return None


def _digits_apart(left: arb, right: arb) -> int:
    if left.overlaps(right):
        return _FEWEST_DIGITS
    shared = (abs(left).max(abs(right)) / abs(left - right)).log_base(10)
    return min(max(_FEWEST_DIGITS, int(float(shared.mid())) + 2), _MOST_DIGITS)


def _worked_out(search: Search, term: Term) -> Term:
    context = Context()
    with suppress(Rejected):
        term = written_out(term)
        term = Tables().written(term)
        term = Entries(context, term).scalar(term)
    with suppress(Rejected):
        term = in_normal_form(search, context, term)
    for operator in operators.operators_in(term):
        is_worth_it = operator.op == "diff" or operator.size <= _LARGEST_EVALUATED
        if is_worth_it and (found := operators.evaluate(search, context, operator, 1)):
            term = substitute(term, {operator: found[0]})
    return context.simplified(term) if is_explicit(term) else term


def _is_short(term: Term) -> bool:
    return is_explicit(term) and len(str(term)) <= _LONGEST_EXACT


def _shown(term: Term, ball: arb, digits: int) -> str:
    decimal = ball.str(digits, radius=False)
    if not _is_short(term):
        return f"about {decimal}"
    is_plain = term.op == "num" and term.data.denominator < 100
    return str(term) if is_plain else f"{term} (about {decimal})"
