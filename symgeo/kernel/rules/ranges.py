"""Rules that say what a sum, a product, a maximum and a minimum over a finite range are. Each is called a *fold*.

The ends of a fold are whole numbers, and its body is defined all along the range. A sum or a product may be empty,
with the last end just below the first. A maximum or a minimum may not.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, integer, rule, valid
from symgeo.kernel.linear import collected
from symgeo.terms import ONE, ZERO, Term, call, fresh, is_infinite, is_random, substitute

FOLDS = {"summation": "add", "product": "mul", "range_max": "max", "range_min": "min"}
EXTREMES = {"range_max": "<=", "range_min": ">="}


def is_fold(term: Term) -> bool:
    return term.op in FOLDS and not any(map(is_infinite, term.args[2:]))


def member(binder: Term, index: Term) -> Term:
    return substitute(binder.args[0], {binder.args[1]: index})


def folded(op: str, parts: Iterable[Term]) -> Term:
    """The fold of these members."""
    parts = list(parts)
    require(parts or op not in EXTREMES, "an empty range has no extreme")
    return parts[0] if len(parts) == 1 else call(FOLDS[op], *parts)


def pieces(term: Term, cuts: tuple[Term, ...]) -> Term:
    """Each piece runs from just after one cut to the next. One of a single member is written as that member."""
    parts = []
    for low, high in pairwise(cuts):
        length = collected(high - low)
        if length is ONE:
            parts.append(member(term, high))
        elif length is not ZERO:
            parts.append(Term(term.op, (*term.args[:2], collected(low + 1), high)))
    return folded(term.op, parts)


@rule("splitting a range")
def split(goal: Goal, cuts: tuple[Term, ...]) -> Iterator[Goal]:
    (equation,) = goal.about("valid")
    require(equation.op == "==" and is_fold(equation.args[0]), "not an equation for a fold")
    left, right = equation.args
    require(cuts and right is pieces(left, cuts), "not the pieces of the fold")
    yield goal.then(defined(left))
    yield from (goal.then(valid(integer(cut))) for cut in cuts)
    yield from (goal.then(call("==", cuts[0] + 1, left.args[2])), goal.then(call("==", cuts[-1], left.args[3])))
    for low, high in pairwise(cuts):
        may_be_empty = left.op not in EXTREMES or collected(high - low) is ZERO
        yield goal.then(call("<=" if may_be_empty else "<", low, high))


@rule("the definition of a maximum or minimum")
def attained(goal: Goal, term: Term, place: Term) -> Iterator[Goal]:
    """An extreme bounds every member, and equals the one at some place, which gets a new name."""
    require(goal.proposition.op != "exists", "the goal asks for a point")
    require(term.op in EXTREMES and is_fold(term), "not an extreme over a finite range")
    require(not is_random(term), "the place would be random")
    taken = goal.context.free | goal.proposition.free | term.free
    require(place.op == "var" and place.data not in {symbol.data for symbol in taken}, "not a new name")
    first, last = term.args[2:]
    index = fresh(term.args[1].data, term)
    bound = Term("forall", (call(EXTREMES[term.op], member(term, index), term), index, first, last))
    inside = integer(place), call(">=", place, first), call("<=", place, last)
    yield goal.then(defined(term))
    yield goal.then(goal.proposition, *inside, call("==", term, member(term, place)), bound)
