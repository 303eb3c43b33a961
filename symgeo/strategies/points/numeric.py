"""Fast, untrusted evaluation of a term at a point, at Arb's current precision. Undefined or unknown is nan."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from flint import arb

from symgeo.kernel.derivatives import written_out
from symgeo.kernel.enclosure import ELEMENTARY
from symgeo.kernel.errors import Rejected
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.intervals import ball
from symgeo.kernel.linear import SIGNS
from symgeo.strategies.subjects import SUBJECTS
from symgeo.terms import RELATIONS, Term, is_infinite, subterms
from symgeo.terms.operators.logic import BRANCHING, branches

Point = Mapping[Term, arb]
_NAN = arb.nan()


@lru_cache(maxsize=20_000)
def is_explicit(term: Term) -> bool:
    """Whether the term is built from numbers, variables and known functions alone, and so is quick to evaluate."""
    return (term.op in ELEMENTARY or term.op[0] in "<>=!") and all(map(is_explicit, term.args))


def is_condition(proposition: Term) -> bool:
    """Whether it is made of relations and connectives alone, so that `truth` can judge it."""
    if proposition.op in ("and", "either", "implies"):
        return all(map(is_condition, proposition.args))
    return proposition.op in RELATIONS or proposition.op == "integer"


def _taken(term: Term, point: Point) -> arb:
    for branch, condition in branches(term):
        if (taken := truth(condition, point)) is not False:
            return value(branch, point) if taken else _NAN
    return _NAN


def truth(condition: Term, point: Point) -> bool | None:
    """Whether a condition seems to hold at the point. None where it is undefined or unknown."""
    op, args = condition.op, condition.args
    if op in RELATIONS:
        sides = [value(side, point) for side in args]
        sign = sign_of(sides[0] - sides[1])
        return None if sign is None else sign in SIGNS[op]
    if op == "integer":
        number = value(args[0], point)
        return number.contains_integer() if number.is_finite() else None
    if op == "implies":
        return truth(args[1], point) if truth(args[0], point) else True
    if op not in ("and", "either"):
        return None
    parts, decisive = [truth(part, point) for part in args], op == "either"
    return decisive if decisive in parts else None if None in parts else not decisive


def _opaque(term: Term, point: Point) -> arb:
    if term in point:
        return point[term]
    if term.op in BRANCHING:
        return _taken(term, point)
    if term.op == "diff":
        try:
            return value(written_out(term), point)
        except Rejected:
            return _NAN
    if term.op in SUBJECTS and all(symbol in point for symbol in term.free):
        return SUBJECTS[term.op].approximate(term, point)
    return _NAN


@lru_cache(maxsize=5000)
def _program(term: Term) -> list[tuple[Term, Callable[..., arb] | None, list[int]]]:
    slots: dict[Term, int] = {}
    program: list[tuple[Term, Callable[..., arb] | None, list[int]]] = []

    def emit(node: Term) -> int:
        if node not in slots:
            function = FUNCTIONS[node.op].value if node.op in FUNCTIONS else None
            inputs = [emit(arg) for arg in node.args] if function else []
            slots[node] = len(program)
            program.append((node, function, inputs))
        return slots[node]

    emit(term)
    return program


def value(term: Term, point: Point) -> arb:
    if is_infinite(term):
        return arb.pos_inf() if term.op == "oo" else arb.neg_inf()
    values: list[arb] = []
    for node, function, inputs in _program(term):
        if function:
            values.append(function(*[values[slot] for slot in inputs]))
        else:
            values.append(ball(node.data) if node.op == "num" else _opaque(node, point))
    return values[-1]


def sign_of(number: arb) -> int | None:
    """0 for a ball that cannot be told from zero, and None for one that says nothing."""
    if number > 0 or number < 0:
        return 1 if number > 0 else -1
    return 0 if number.is_finite() and number.rad() < 1e-12 else None


def holds_operator(term: Term) -> bool:
    return any(node.op in SUBJECTS and node.operator.binds for node in subterms(term, bound=True))


def simplest_between(lo: Fraction, hi: Fraction) -> Fraction:
    """The rational of smallest denominator, then size, in a closed interval."""
    if lo <= 0 <= hi:
        return Fraction(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    above, below, earlier_above, earlier_below = 1, 0, 0, 1
    while (whole := -(-lo // 1)) > hi:
        whole -= 1
        above, earlier_above = whole * above + earlier_above, above
        below, earlier_below = whole * below + earlier_below, below
        lo, hi = 1 / (hi - whole), 1 / (lo - whole)
    return Fraction(whole * above + earlier_above, whole * below + earlier_below)
