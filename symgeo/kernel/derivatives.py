"""Symbolic derivatives. A result is right wherever `smoothness` of the term holds and the result is defined.

For a term without `diff` in it, `smoothness` also makes the first derivative defined.
"""

from functools import lru_cache

from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS, varying
from symgeo.terms import ONE, ZERO, Term, add, call, fresh, mul, substitute
from symgeo.terms.operators.logic import branches


def _product(*factors: Term) -> Term:
    return ZERO if ZERO in factors else mul(*factors)


@lru_cache(maxsize=50_000)
def derivative(term: Term, x: Term) -> Term:
    if x not in term.free:
        return ZERO
    if term is x:
        return ONE
    op, args = term.op, term.args

    def chained(slope: Term, inner: Term) -> Term:
        return _product(slope, derivative(inner, x))

    if op in FUNCTIONS and (partials := varying(term, frozenset([x])).partials):
        return add(*(chained(slope, inner) for slope, inner in partials(*args)))
    match op:
        case "indicator":
            return ZERO
        case "piecewise":
            return call(op, *(part for value, when in branches(term) for part in (derivative(value, x), when)))
        case "diff":
            return derivative(written_out(term), x)
        case "summation":
            require(all(x not in end.free for end in args[2:]), "the ends of a sum cannot vary continuously")
            return Term(op, (derivative(args[0], x), *args[1:]))
        case "integrate":
            inner = [Term(op, (derivative(args[0], x), *args[1:]))] if x in args[0].free - {args[1]} else []
            ends = [(end, side) for end, side in zip(args[2:], (-1, 1), strict=True) if x in end.free]
            return add(*inner, *(chained(side * substitute(args[0], {args[1]: end}), end) for end, side in ends))
    raise Rejected(f"no derivative of {op}")


def written_out(term: Term) -> Term:
    """The value of a `diff` term."""
    body, bound, point = term.args
    inner = fresh(bound.data, body)
    result = substitute(body, {bound: inner})
    for _ in range(term.data):
        result = derivative(result, inner)
    return substitute(result, {inner: point})
