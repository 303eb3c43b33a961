"""Jensen's inequality for three sums, by the tangent at the mean, and its converse, by the chord.

If the terms of three sums are w, w*x and w*g(x) for a convex g, the third sum is at least W*g(X/W), where W and X are
the first two. That is also Cauchy-Schwarz (a square), Hoelder (a power), the log-sum inequality, and AM-GM.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference, negation
from symgeo.kernel.regularity import definedness
from symgeo.kernel.rules import finite_sums
from symgeo.kernel.rules.finite_sums import canonical
from symgeo.kernel.rules.measure_ranges import Span, enter
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.linearity import normal_forms, rewriting
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.numbers import atoms
from symgeo.strategies.measures.scopes import folds, nesting
from symgeo.strategies.points.sampling import seen_signs
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sequences.bounding import steady_bounds
from symgeo.strategies.sequences.finishing import finish, finish_valid, slope_in
from symgeo.strategies.sequences.lemmas import Lemma, knowing, shown
from symgeo.strategies.sequences.signs import in_sight, with_signs
from symgeo.strategies.sequences.vanishing import unless_zero
from symgeo.strategies.steps import at_once, once_defined, subtracting
from symgeo.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    add,
    call,
    conjuncts,
    substitute,
    transform,
    var,
    variables,
)
from symgeo.terms.operators.logic import BRANCHING, branches

_MOST_SUMS = 5
_MOST_CURVES = 6
_X = var("mean of the terms")


class Moment(NamedTuple):
    """Weighted sums over one span, plus the sum of a constant."""

    span: Span
    weighted: finite_sums.Pairs
    constant: Term = ZERO

    @property
    def value(self) -> Term:
        return finite_sums.combination(self.span, self.weighted, self.constant)

    def at(self, point: Term) -> Term:
        return add(*(weight * member(part, point) for weight, part in self.weighted), self.constant)


class Curve(NamedTuple):
    """The terms of `height` are those of `mass`, times `g` at the quotient of `place` by `mass`."""

    mass: Moment
    place: Moment
    height: Moment
    g: Term

    def at(self, x: Term) -> Term:
        return substitute(self.g, {_X: x})


def _on_positive_variables(context: Context, terms: list[Term], point: Term) -> tuple[Context, list[Term], list[Term]]:
    """For a guess only: what moves with the point becomes a positive variable, and branches their usual value."""
    moving = [atom for term in terms for atom in atoms(term) if point in atom.free]
    names = {canonical(atom): var(f"term {count}") for count, atom in enumerate(moving)}
    plain = [substitute(term, {atom: names[canonical(atom)] for atom in moving}) for term in terms]
    own = [x for x in variables(*plain) if x is point or x in names.values()]
    simple = [fact for fact in context.facts if fact.op in RELATIONS and not atoms(fact)]
    positive = Context.of([*simple, *(call(">", x, 0) for x in (*own, _X))])
    return positive, [positive.simplified(_usual_branches(positive, term)) for term in plain], own


def _usual_branches(context: Context, term: Term) -> Term:
    def step(node: Term) -> Term:
        if node.op not in BRANCHING:
            return node
        possible = (value for value, condition in branches(node) if not _is_excluded(context, condition))
        return next(possible, node)

    return transform(term, step)


def _is_excluded(context: Context, condition: Term) -> bool:
    return any(part.op in RELATIONS and context.known.shows(negation(part)) for part in conjuncts(condition))


def _function_through(context: Context, mass: Term, place: Term, height: Term, moving: list[Term]) -> Term | None:
    with suppress(Rejected):
        ratio, target = context.simplified(place / mass), context.simplified(height / mass)
        if not ratio.free & set(moving) or (ratio.free ^ target.free) & set(moving):
            return None
        for x in (x for x in moving if x in ratio.free):
            for root in solutions(context, ratio - _X, x):
                if context.signs(root) != {-1}:
                    g = context.simplified(substitute(target, {x: root}))
                    if _X in g.free and g.free.isdisjoint(moving):
                        return g
    return None


def _moments(goal: Goal, span: Span) -> list[Moment]:
    sums = {canonical(part): part for part in in_sight(goal) if part.op == "summation" and part.args[2:] == span}
    return [Moment(span, (), ONE), *(Moment(span, ((ONE, part),)) for part in list(sums.values())[:_MOST_SUMS])]


def _others(goal: Goal, span: Span, taken: tuple[Moment, ...]) -> list[Moment]:
    """The rest of the goal's sums as one, if there are several and it is linear in them."""
    gap, used = difference(goal.proposition)[0], {canonical(part) for moment in taken for _, part in moment.weighted}
    parts = [part for part in folds([gap]) if part.op == "summation" and part.args[2:] == span]
    parts = [part for part in parts if canonical(part) not in used]
    weights = [slope_in(goal.context, gap, part) for part in parts] if len(parts) > 1 else [None]
    weighted = tuple((weight, part) for weight, part in zip(weights, parts, strict=False) if weight is not None)
    return [] if None in weights or folds([weight for weight, _ in weighted]) else [Moment(span, weighted)]


def _curves(goal: Goal, span: Span) -> list[list[Curve]]:
    """For each three moments that are so related, the ways in which they are. Simple functions come first."""
    inside, point = enter(goal.context, span, goal.proposition)
    moments, own = _moments(goal, span), set(map(canonical, folds([goal.proposition])))
    found: dict[frozenset[Moment], list[Curve]] = {}
    for mass, place in permutations(moments, 2):
        if -1 in inside.signs(mass.at(point)) or not place.weighted:
            continue
        for height in [*moments, *_others(goal, span, (mass, place))]:
            three = mass, place, height
            if len(set(three)) == 3 and any(canonical(part) in own for m in three for _, part in m.weighted):
                context, (w, v, h), moving = _on_positive_variables(goal.context, [m.at(point) for m in three], point)
                if g := _function_through(context, w, v, h, moving):
                    found.setdefault(frozenset(three), []).append(Curve(*three, g))

    def awkwardness(curve: Curve) -> tuple[bool, bool, bool, int]:
        is_own = any(canonical(part) in own for _, part in curve.height.weighted)
        return bool(definedness(curve.g)), not is_own, bool(curve.mass.weighted), curve.g.size

    groups = [sorted(curves, key=awkwardness) for curves in found.values()]
    return sorted(groups, key=lambda curves: awkwardness(curves[0]))[:_MOST_CURVES]


def _bends(context: Context, curve: Curve, depth: int) -> list[int]:
    """1 if the function may be convex, and -1 if it may be concave. One that is each in part waits for more depth."""
    simple = [fact for fact in context.facts if fact.op in RELATIONS and not atoms(fact)]
    bend = derivative(derivative(curve.g, _X), _X)
    signs = seen_signs(Context.of([*simple, call(">", _X, 0)]), bend)
    bends = [sign for sign in (1, -1) if sign in signs or not signs]
    return bends if len(bends) == 1 or depth > 1 else []


def _compared(
    search: Search,
    context: Context,
    curve: Curve,
    line: tuple[Term, Term],
    sign: int,
    depth: int,
    also: tuple[Term, ...] = (),
) -> Lemma | None:
    """The sum lies above a line, or with a negative sign below it, because each term does."""
    intercept, slope = line
    scaled = [(sign * ONE, curve.height), (-sign * slope, curve.place), (-sign * intercept, curve.mass)]
    weighted = tuple((times * weight, part) for times, moment in scaled for weight, part in moment.weighted)
    constant = add(*(times * moment.constant for times, moment in scaled if moment.constant is not ZERO))
    fact = call("<=", ZERO, finite_sums.combination(curve.mass.span, weighted, constant))
    if fails_in_a_model(search, context, fact):
        return None
    pointwise = partial(finish_valid, search, depth=max(depth, 2), also=also)
    args = weighted, constant, None
    return shown(context, fact, lambda goal: nesting(search, finite_sums.termwise, goal, *args, plans={-1: pointwise}))


def _jensen(search: Search, goal: Goal, curve: Curve, sign: int, depth: int) -> Proof:
    """Where the mass is positive, and the mean is a point at which the function has a tangent."""
    context, mass = goal.context, curve.mass.value
    mean = curve.place.value / mass
    fact = call(">=", sign * (curve.height.value - mass * curve.at(mean)), 0)
    if fails_in_a_model(search, context, fact):
        return None
    if not (rest := finish(search, goal.then(goal.proposition, fact), depth)):
        return None
    slope = derivative(curve.g, _X)
    line = substitute(_tidied(curve.g - _X * slope), {_X: mean}), substitute(_tidied(slope), {_X: mean})
    relation = next((kind for kind in (">", ">=") if context.known.shows(call(kind, mean, 0))), None)
    signed = [shown(context, call(relation, mean, 0), search.prove)] if relation else []

    def by_tangent(wanted: Goal) -> Proof:
        tangent = _compared(search, wanted.context, curve, line, sign, depth, (mean,))
        if tangent is None:
            return None
        same = partial(subtracting, search, weighted=((tangent.fact, ONE),), then=partial(at_once, search))
        return knowing(search, wanted, [tangent], partial(once_defined, search, depth=depth, then=same))

    lemma = shown(context, fact, lambda wanted: knowing(search, wanted, signed, by_tangent))
    return lemma and knowing(search, goal, [lemma], rest)


def _tidied(term: Term) -> Term:
    """A polynomial is expanded. Anything else stays, since its normal form would depend on signs."""
    return term if definedness(term) else Context().expanded(term)


def _by_tangent(search: Search, goal: Goal, curve: Curve, sign: int, depth: int) -> Proof:
    conditions = definedness(derivative(curve.g, _X))
    needs_positive_mean = any(_X in need.free and not goal.context.known.shows(need) for need in conditions)
    moments = [curve.mass, curve.place] if needs_positive_mean else [curve.mass]

    def positive(inner: Goal, left: list[Moment]) -> Proof:
        if not left:
            return _jensen(search, inner, curve, sign, depth)
        return unless_zero(search, inner, left[0].value, depth, partial(positive, left=left[1:]))

    return positive(goal, moments)


def _ends(goal: Goal, curve: Curve) -> Iterator[tuple[Term, Term]]:
    """Bounds that the facts give to the quotient of the terms, if that is one unknown value."""
    inside, point = enter(goal.context, curve.mass.span, goal.proposition)
    x = inside.simplified(curve.place.at(point) / curve.mass.at(point))
    lows, highs = steady_bounds(inside, x, point)
    return product(lows, highs)


def _by_chord(search: Search, goal: Goal, curve: Curve, sign: int, depth: int) -> Proof:
    for low, high in _ends(goal, curve):
        slope = goal.context.simplified((curve.at(high) - curve.at(low)) / (high - low))
        line = goal.context.simplified(curve.at(low) - low * slope), slope
        lemma = _compared(search, goal.context, curve, line, -sign, depth)
        if lemma and (proof := knowing(search, goal, [lemma], partial(finish, search, depth=depth))):
            return proof
    return None


def _by_curves(search: Search, goal: Goal, depth: int) -> Proof:
    spans = dict.fromkeys(part.args[2:] for part in folds([goal.proposition]) if part.op == "summation")
    groups = [curves for span in spans for curves in _curves(goal, span)]
    # The tangent gives much the same inequality whichever sum is the mass, but the chord does not.
    attempts = [(_by_tangent, curve) for curves in groups for curve in curves[:2]]
    attempts += [(_by_chord, curve) for curves in groups for curve in curves]
    for method, curve in attempts:
        with suppress(Rejected):
            if proof := first(method(search, goal, curve, sign, depth) for sign in _bends(goal.context, curve, depth)):
                return proof
    return None


def by_convexity(search: Search, goal: Goal, depth: int) -> Proof:
    """On the sums as they are written, and then on their normal forms."""
    if goal.proposition.op in ("==", "!="):
        return None
    signed = partial(with_signs, search, then=partial(_by_curves, search, depth=depth), parts=in_sight)
    if proof := signed(goal):
        return proof
    equalities = normal_forms(search, goal.context, [goal.proposition])
    return rewriting(search, goal, equalities, signed) if equalities else None
