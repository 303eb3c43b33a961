"""Merges the totals of a relation into one, and compares its body with 0 at an arbitrary point.

What stands outside the totals is left there, spread evenly over a sum, or traded for a total that a fact evaluates:
`Sum(w[i]) == 1` turns the c of `Sum(w[i]*x[i]) >= c` into `Sum(c*w[i])`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal, valid
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import finite_sums, logic
from symgeo.kernel.rules.finite_sums import Pairs, is_opaque
from symgeo.kernel.rules.measure_ranges import Span, body_at, enter, is_total
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.monomials import factors_of, quotient
from symgeo.strategies.measures.scopes import nesting, totals, unknowns
from symgeo.strategies.search import Plan, Proof, Search, first
from symgeo.strategies.steps import subtracting
from symgeo.terms import ONE, RELATIONS, ZERO, Term, add, call, mul, num, order, variables

_MOST_ATTEMPTS = 16
_MOST_FACTS = 4
_MOST_NESTED = 3


class _Form(NamedTuple):
    """A weight for each total over one span, and the rest."""

    weights: dict[Term, Term]
    rest: Term

    def minus(self, context: Context, other: "_Form", times: Term) -> "_Form":
        weights = dict(self.weights)
        for part, weight in other.weights.items():
            weights[part] = context.expanded(weights.get(part, ZERO) - times * weight)
        kept = {part: weight for part, weight in weights.items() if weight is not ZERO}
        return _Form(kept, context.expanded(self.rest - times * other.rest))


def _form(context: Context, expression: Term, span: Span) -> _Form:
    top, bottom = quotient(context.expanded(expression))
    weights: dict[Term, Term] = {}
    for monomial, coefficient in linear(top).items():
        factors = list(factors_of(monomial))
        over = [factor for factor in factors if is_total(factor) and is_opaque(factor) and factor.args[2:] == span]
        part = max(over, key=order, default=ONE)
        if over:
            factors.remove(part)
        weights[part] = weights.get(part, ZERO) + mul(coefficient, *factors)
    weights = {part: context.simplified(weight / bottom) for part, weight in weights.items()}
    return _Form(weights, weights.pop(ONE, ZERO))


def _ratio(context: Context, above: Term, below: Term) -> list[Term]:
    """The quotient, unless its denominator may vanish."""
    ratio = context.simplified(above / below)
    return [] if 0 in context.signs(quotient(ratio)[1]) else [ratio]


def _shares(context: Context, rest: Term, count: Term) -> list[Term]:
    """What each term of a sum may take of the rest: what grows with their number, or an equal part of it all."""
    top, bottom = quotient(context.expanded(rest))
    shares = []
    for n in variables(count):
        growing = add(*(weight * part for part, weight in linear(top).items() if n in factors_of(part)))
        if growing is not ZERO:
            shares += _ratio(context, growing, bottom * n * linear(count).get(n, 1))
    return list(dict.fromkeys([*shares, *_ratio(context, rest, count)]))


def _height(term: Term) -> int:
    return max((1 + _height(part.args[0]) for part in totals([term])), default=0)


def _is_worth_entering(goal: Goal, span: Span) -> bool:
    """Not for totals that are constants of a merge already under way."""
    points = [fact.args[0] for fact in goal.context.facts if fact.op == "is_point" and fact.args[1:] == span]
    inner = [part for part in totals([goal.proposition]) if part.args[2:] == span]
    if sum(fact.op == "is_point" and len(fact.args) == 3 for fact in goal.context.facts) >= _MOST_NESTED:
        return False
    return not points or (len(points) < _MOST_NESTED and any(points[-1] in part.free for part in inner))


def _attempts(goal: Goal, span: Span) -> Iterator[tuple[_Form, Term, Pairs]]:
    """The totals to merge, the constant to spread over them, and the multiples of facts that were subtracted."""
    context, (expression, relation) = goal.context, difference(goal.proposition)
    start = _form(context, expression, span)
    yield start, ZERO, ()
    if len(span) == 2 and start.rest is not ZERO and not totals([start.rest]):
        yield from ((start, share, ()) for share in _shares(context, start.rest, collected(span[1] - span[0] + 1)))
    usable = [
        fact
        for fact in context.facts
        if fact.op in ({"=="} if relation == "==" else RELATIONS - {"!="})
        and any(part.args[2:] == span for part in totals([fact]))
        and not unknowns(fact).isdisjoint(unknowns(expression))
        and _height(fact) <= _height(expression)
    ]
    usable.sort(key=lambda fact: (not unknowns(fact) <= unknowns(expression), fact.size))
    forms = {fact: _form(context, difference(fact)[0], span) for fact in usable[:_MOST_FACTS]}
    signed = [((fact, num(sign)),) for fact in forms for sign in (1, -1) if sign > 0 or fact.op == "=="]
    for used in [(), *signed]:
        form = start
        for fact, times in used:
            form = start.minus(context, forms[fact], times)
            yield form, ZERO, used
        for fact, other in forms.items():
            if form.rest is not ZERO and other.rest is not ZERO and fact not in dict(used):
                for times in _ratio(context, form.rest, other.rest):
                    yield form.minus(context, other, times), ZERO, (*used, (fact, times))
    for fact, other in forms.items():
        for part in (part for part in other.weights if part in start.weights):
            for times in _ratio(context, start.weights[part], other.weights[part]):
                yield start.minus(context, other, times), ZERO, ((fact, times),)


def by_terms(
    search: Search,
    goal: Goal,
    depth: int,
    finish: Callable[[Goal], Proof],
    span: Span | None = None,
    *,
    directly: bool = False,
) -> Proof:
    """`finish` proves what remains outside the totals. With `directly`, all of that is left to it."""
    relation = difference(goal.proposition)[1]
    kinds = {"==": ["=="], ">=": ["<="], ">": ["<=", "<"], "!=": []}[relation]
    spans = sorted({part.args[2:] for part in totals([goal.proposition])}, key=lambda span: (-len(span), str(span)))
    return first(
        _merged(search, goal, depth, finish, span, kind, *attempt)
        for span in ([span] if span else spans)
        if _is_worth_entering(goal, span)
        for attempt in islice(_attempts(goal, span), 1 if directly else _MOST_ATTEMPTS)
        for kind in kinds
        if attempt[0].weights
    )


def _merged(
    search: Search,
    goal: Goal,
    depth: int,
    finish: Callable[[Goal], Proof],
    span: Span,
    kind: str,
    form: _Form,
    constant: Term,
    used: Pairs,
) -> Proof:
    weighted = tuple((weight, part) for part, weight in form.weights.items())
    fact = call(kind, ZERO, finite_sums.combination(span, weighted, constant))
    if fails_in_a_model(search, goal.context, fact):
        return None
    subtracted = ((fact, -ONE if kind == "==" else ONE), *used)
    rest = goal.then(goal.proposition, fact)
    if not (remainder := subtracting(search, rest, subtracted, strict=0 if kind == "<" else None, then=finish)):
        return None
    # The comparison at a point is the heart of the proof, so it always gets one costly move.
    pointwise = _compared(search, goal.then(valid(fact)), weighted, constant, max(depth, 1))
    return pointwise and Certificate(logic.have, (fact,), (pointwise, remainder))


def _compared(search: Search, goal: Goal, weighted: Pairs, constant: Term, depth: int) -> Proof:
    span, special = weighted[0][1].args[2:], None
    if goal.proposition.args[0].op == "<" and len(span) == 1:
        given = (part for part in totals(goal.context.facts) if part.args[2:] == span)
        special = next((part for part in given if 0 not in goal.context.signs(part)), None)
    return nesting(search, finite_sums.termwise, goal, weighted, constant, special, depth=depth)


def with_signs(search: Search, goal: Goal, parts: list[Term], then: Callable[[Goal], Proof]) -> Proof:
    """Go on with the sign of each of these totals whose body has an evident one."""
    context = goal.context
    for done, part in enumerate(parts, start=1):
        inside, point = enter(context, part.args[2:], part)
        signs = inside.signs(body_at(part, point))
        if {-1, 1} <= signs or context.signs(part) <= signs | {0}:
            continue
        span = part.args[2:]
        is_strict = 0 not in signs and (len(span) == 1 or context.known.shows(call("<=", *span)))
        weighted = ((-ONE if -1 in signs else ONE, part),)
        for kind in ("<", "<=") if is_strict else ("<=",):
            fact = call(kind, ZERO, finite_sums.combination(span, weighted, ZERO))
            if proof := _compared(search, goal.then(valid(fact)), weighted, ZERO, 0):
                plans: dict[int, Plan] = {0: proof, 1: partial(with_signs, search, parts=parts[done:], then=then)}
                return nesting(search, logic.have, goal, fact, plans=plans)
    return then(goal)
