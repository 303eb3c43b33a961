"""Applies an increasing function to both sides, or takes one off.

No rule of the kernel knows which functions increase. The step is proved once for new variables, from the sign of the
derivative, and the two sides are then put in their places.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import algebra, logic
from symgeo.strategies.scalar.monotonicity import along
from symgeo.strategies.scalar.segments import is_finite_at
from symgeo.strategies.scalar.steps import Continuation, applying, evidently
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import bounding_floor, forgetting, in_cases
from symgeo.terms import HALF, ONE, PI, Term, call, conjunction, fresh, substitute

_SLOPE_DEPTH = 2


class Increasing(NamedTuple):
    """A function, and conditions under which it increases strictly."""

    image: Callable[[Term], Term]
    domain: Callable[[Term], list[Term]]


EXP = Increasing(partial(call, "exp"), lambda u: [])
LOG = Increasing(partial(call, "log"), lambda u: [call(">", u, 0)])
SQUARE = Increasing(lambda u: u**2, lambda u: [call(">=", u, 0)])
SINE = Increasing(partial(call, "sin"), lambda u: [call(">=", u, -HALF * PI), call("<=", u, HALF * PI)])
TIMES_EXP = Increasing(lambda u: u * call("exp", u), lambda u: [call(">=", u, -1)])


class _Lemma(NamedTuple):
    """A statement about new variables, how to prove it, and the values that are to take their places."""

    values: dict[Term, Term]
    hypotheses: list[Term]
    conclusion: Term
    proof: Continuation


def _names(goal: Goal, count: int) -> list[Term]:
    names: list[Term] = []
    for _ in range(count):
        names.append(fresh("u", goal.proposition, *goal.context.facts, *names))
    return names


def _instantiated(search: Search, goal: Goal, values: Sequence[tuple[Term, Term]], then: Continuation) -> Proof:
    if not values:
        return then(goal)
    onward = partial(_instantiated, search, values=values[1:], then=then)
    return applying(search, logic.eliminate, goal, *values[0], then=onward)


def _by_lemma(search: Search, goal: Goal, lemma: _Lemma, depth: int) -> Proof:
    """The hypotheses at the values are among the facts, and the conclusion there is the goal rearranged."""
    pairs, premise = list(lemma.values.items()), conjunction(lemma.hypotheses)

    def named(inner: Goal, rest: list[tuple[Term, Term]]) -> Proof:
        if rest:
            onward = partial(named, rest=rest[1:])
            return applying(search, logic.introduce, inner, *rest[0], conditions=depth, then=onward)
        assumed = partial(_instantiated, search, values=pairs, then=search.prove)
        return applying(search, logic.have, inner, premise, conditions=assumed, then=concluded)

    def in_general(inner: Goal) -> Proof:
        others = tuple(fact for fact in inner.context.facts if fact not in lemma.hypotheses)
        return forgetting(
            search, inner, others, then=lambda bare: applying(search, logic.well_formed, bare, then=lemma.proof)
        )

    def concluded(inner: Goal) -> Proof:
        used = partial(_instantiated, search, values=pairs, then=rearranged)
        return applying(search, logic.have, inner, lemma.conclusion, conditions=in_general, then=used)

    def rearranged(inner: Goal) -> Proof:
        weighted = ((substitute(lemma.conclusion, lemma.values), ONE),)
        strict = 0 if lemma.conclusion.op == ">" else None
        return applying(search, algebra.combine, inner, weighted, strict, then=evidently(search))

    return named(goal, pairs)


def _from_hypotheses(search: Search, goal: Goal, lemma: _Lemma, depth: int, main: Continuation | int) -> Proof:
    """Show the hypotheses, the last by `main`. All are shown before the lemma is, since they may well fail."""
    *conditions, last = [substitute(hypothesis, lemma.values) for hypothesis in lemma.hypotheses]
    if not all(search.shows(goal.context, valid(condition), depth) for condition in conditions):
        return None

    def shown(wanted: Goal) -> Proof:
        if wanted.proposition.args[0] is not last:
            return search.prove(wanted, depth)
        proof = search.prove(goal.then(last), main) if isinstance(main, int) else main(goal.then(last))
        return proof and applying(search, logic.well_formed, wanted, conditions=depth, then=proof)

    def together(wanted: Goal) -> Proof:
        return applying(search, logic.each, wanted, conditions=shown, then=shown) if conditions else shown(wanted)

    onward = partial(_by_lemma, search, lemma=lemma, depth=depth)
    return applying(search, logic.have, goal, conjunction([*conditions, last]), conditions=together, then=onward)


def _by_slope(search: Search, x: Term, goal: Goal) -> Proof:
    return along(search, goal, x, _SLOPE_DEPTH, splits=0)


def _by_contraposition(search: Search, function: Increasing, given: Term, orders: list[Term], goal: Goal) -> Proof:
    """Rule out each of the orders of the variables, since it would give their images an order other than `given`."""
    if not orders:
        return search.by(algebra.evident, goal)
    order = orders[0]

    def in_order(images: Goal) -> Proof:
        by_slope = partial(_by_slope, search, order.args[0])
        return forgetting(
            search, images, (given,), then=lambda bare: applying(search, logic.well_formed, bare, then=by_slope)
        )

    def contradicted(empty: Goal) -> Proof:
        return applying(search, logic.contradicts, empty, given, then=evidently(search))

    def ruled_out(case: Goal) -> Proof:
        absurd = partial(applying, search, logic.absurd, then=contradicted)
        images = call(order.op, *map(function.image, order.args))
        return applying(search, logic.have, case, images, conditions=in_order, then=absurd)

    others = partial(_by_contraposition, search, function, given, orders[1:])
    return in_cases(search, goal, order, if_so=ruled_out, if_not=others)


def on_both_sides(
    search: Search, goal: Goal, function: Increasing, right: Term, depth: int, then: Continuation | None = None
) -> Proof:
    """Write the relation as `left R right`, and show it for their images: by `then`, or else at `depth`."""
    expression, relation = difference(goal.proposition)
    if relation == "!=":
        return None
    u, v = _names(goal, 2)
    # An inequality holds at once where its smaller side is negative, so that side may have any sign for a square.
    bounded = [u] if function is SQUARE and relation != "==" else [u, v]
    given = call(relation, function.image(u), function.image(v))
    orders = {">": [call(">=", v, u)], ">=": [call(">", v, u)], "==": [call(">", u, v), call(">", v, u)]}[relation]
    lemma = _Lemma(
        {u: collected(expression + right), v: right},
        [*(condition for x in bounded for condition in function.domain(x)), given],
        call(relation, u, v),
        partial(_by_contraposition, search, function, given, orders),
    )
    return _from_hypotheses(search, goal, lemma, depth, then or depth)


def _by_floors(search: Search, goal: Goal) -> Proof:
    left, right = goal.proposition.args
    rounding = partial(search.by, algebra.whole_gap)
    return bounding_floor(search, goal, left, then=partial(bounding_floor, search, term=right, then=rounding))


def _order_lemma(search: Search, goal: Goal, left: Term, right: Term, relation: str) -> _Lemma | None:
    """That the order of the arguments of a monotone function gives the order of its values."""
    record = FUNCTIONS.get(left.op)
    if not (record and record.monotone and len(left.args) == 1):
        return None
    direction, start, is_strict = record.monotone
    u, v = _names(goal, 2)
    if start is None:
        domain = [*record.defined(u), *record.defined(v)]
    else:
        beyond = ">=" if is_finite_at(Context(), call(left.op, u), u, start) else ">"
        domain = [call(beyond, u, start), call(beyond, v, start)]
    order = call(relation, u, v) if direction > 0 else call(relation, v, u)
    if relation == "==":
        proof: Continuation = partial(_instantiated, search, values=[(u, v)], then=evidently(search))
    elif is_strict:
        proof = partial(_by_slope, search, u)
    elif left.op == "floor" and relation == ">=":
        proof = partial(_by_floors, search)
    else:
        return None
    conclusion = call(relation, call(left.op, u), call(left.op, v))
    return _Lemma({u: left.args[0], v: right.args[0]}, [*domain, order], conclusion, proof)


def _equality_lemma(search: Search, goal: Goal, left: Term, right: Term) -> _Lemma:
    """That an unknown function has equal values at equal arguments."""
    function, count = left.args[0], len(left.args) - 1
    names = _names(goal, 2 * count)
    pairs = list(zip(names[:count], names[count:], strict=True))
    return _Lemma(
        dict(zip(names, [*left.args[1:], *right.args[1:]], strict=True)),
        [call("==", u, v) for u, v in pairs],
        call("==", *(Term(left.op, (function, *half), left.data) for half in (names[:count], names[count:]))),
        partial(_instantiated, search, values=pairs, then=evidently(search)),
    )


def by_same_function(search: Search, goal: Goal, depth: int) -> Proof:
    """f(a) against f(b), for a monotone or unknown f."""
    expression, relation = difference(goal.proposition)
    form = linear(expression)
    if sorted(form.values()) != [-1, 1] or relation == "!=":
        return None
    right, left = sorted(form, key=form.__getitem__)
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)):
        return None
    if left.op != "apply":
        lemma = _order_lemma(search, goal, left, right, relation)
    else:
        lemma = (
            _equality_lemma(search, goal, left, right) if left.args[0] is right.args[0] and relation != ">" else None
        )
    # Logarithms of both sides are taken on purpose, and a deep search must not undo that.
    depth = 0 if left.op == "log" else depth
    return _from_hypotheses(search, goal, lemma, depth, depth) if lemma else None
