"""Tactics for relations between exact constants, and between functions with known bounds."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import floor

from symgeo.kernel.context import Context
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.linear import SIGNS, difference, linear
from symgeo.kernel.rules import special_values
from symgeo.strategies.points.sampling import seen_signs
from symgeo.strategies.scalar.increasing import LOG, on_both_sides
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import forgetting, normalising, subtracting
from symgeo.terms import ONE, PI, ZERO, Term, call, substitute, subterms

_MOST_BOUNDED_PARTS = 3
_GAMMAS = {"gamma", "factorial", "binomial"}
_BOUNDED = {name for name, record in FUNCTIONS.items() if record.bounds and name != "floor"} | _GAMMAS | {"polylog"}
Choice = tuple[Term, int]  # A call, and the index of one of its bounds.


def by_algebraic_numbers(search: Search, goal: Goal, depth: int) -> Proof:
    """For an equation that the normal form does not settle."""
    if goal.proposition.free or goal.proposition.op != "==" or goal.context.equal(*goal.proposition.args):
        return None
    vanishes = partial(search.by, special_values.algebraic_zero)
    return vanishes(goal) or normalising(search, goal, then=vanishes)


def _stand_ins(context: Context, part: Term) -> list[Term]:
    """Calls with known bounds that differ from a part of a normal form by something elementary, the simplest first."""
    if part.op == "polylog" and part.args[1] is ONE:
        return [call("zeta", part.args[0])]
    if part.op == "loggamma":
        (x,) = part.args
        lower = context.expanded(x - floor(linear(x).get(ONE, 0)))
        return [call(part.op, each) for each in dict.fromkeys([lower, x]) if context.signs(each) == {1}][:1]
    return [part] if part.op in _BOUNDED and special_values.known_bounds(part) else []


def _bounds_for(search: Search, context: Context, normal: Term, part: Term) -> Iterator[tuple[Choice, Term, Term]]:
    """Each bound that lowers the expression, with the multiple of it to subtract, and the amount of that."""
    slope = context.simplified(substitute(normal, {part: ONE}) - substitute(normal, {part: ZERO}))
    signs = seen_signs(context, slope) - {0}
    for term in _stand_ins(context, part) if len(signs) == 1 else ():
        for index, bound in enumerate(special_values.known_bounds(term)):
            if (bound.relation == ">") == (1 in signs) and search.shows(context, valid(bound.provided)):
                yield (term, index), slope * min(signs), slope * (term - bound.value)


def by_known_bounds(search: Search, goal: Goal, depth: int) -> Proof:
    """Put a bound in the place of each function that has one, the plainest that seems to do."""
    expression, relation = difference(goal.proposition)
    if relation[0] != ">" or not any(node.free and node.op in _BOUNDED for node in subterms(expression)):
        return None
    if any(map(_is_product_of_gammas, goal.proposition.args)):
        smaller = goal.proposition.args[goal.proposition.op[0] == ">"]
        is_due = depth or PI in subterms(expression)  # Without pi, a proof that cites nothing gets a turn first.
        bounded = partial(_by_bounds, search, depth=depth + 1)
        return on_both_sides(search, goal, LOG, smaller, 0, bounded) if is_due else None
    return _by_bounds(search, goal, depth)


def _is_product_of_gammas(term: Term) -> bool:
    if term.op in ("mul", "div", "pow"):
        return any(map(_is_product_of_gammas, term.args))
    return term.op in _GAMMAS


def _by_bounds(search: Search, goal: Goal, depth: int) -> Proof:
    context = goal.context
    normal = context.expanded(difference(goal.proposition)[0])
    parts = [part for part in subterms(normal) if part.free and _stand_ins(context, part)]
    if not 1 <= len(parts) <= _MOST_BOUNDED_PARTS:
        return None
    for picked in product(*(list(_bounds_for(search, context, normal, part)) for part in parts)):
        rest = context.expanded(normal - sum(amount for *_, amount in picked))
        is_rid = not any(part.free and _stand_ins(context, part) for part in subterms(rest))
        if is_rid and seen_signs(context, rest) <= SIGNS[">="]:
            return _bounding(search, goal, [(choice, weight) for choice, weight, _ in picked], (), depth)
    return None


def _bounding(
    search: Search, goal: Goal, left: list[tuple[Choice, Term]], weighted: tuple[tuple[Term, Term], ...], depth: int
) -> Proof:
    if left:
        (term, index), weight = left[0]
        bound = special_values.known_bounds(term)[index]
        more = (*weighted, (call(bound.relation, term, bound.value), weight))
        plans = {-1: lambda inner: _bounding(search, inner, left[1:], more, depth)}
        return search.by(special_values.known_bound, goal, term, index, plans=plans)

    def elementary(rest: Goal) -> Proof:
        facts = [fact for fact, _ in weighted]
        return forgetting(search, rest, facts, then=lambda plain: normalising(search, plain, then=depth))

    strict = 0 if goal.proposition.op in "<>" else None
    return subtracting(search, goal, weighted, strict=strict, then=elementary)
