"""Linearity, monotonicity, independence and the tower rule, for expectations with or without something given."""

from collections.abc import Iterator
from itertools import combinations

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.instances import has_value
from symgeo.kernel.probability.facts import in_range, integrated, moved, said
from symgeo.kernel.probability.independence import are_independent, is_known, stretches
from symgeo.kernel.probability.integrability import Integrability
from symgeo.kernel.probability.outcome import Outcome
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.measure_ranges import body_at
from symgeo.kernel.rules.outcomes import asserted, at_index, claimed, finite_range, over_range
from symgeo.terms import ONE, ZERO, Term, add, call, is_random, mul, substitute, up_to_renaming
from symgeo.terms.probability import FAMILIES, average, given_in, mean, put, surely


def factors_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else (term,)


def _expectation(term: Term) -> tuple[Term, tuple[Term, ...]]:
    require(term.op in ("mean", "expectation"), "not an expectation")
    return term.args[0], given_in(term)


def _integrable(goal: Goal, *bodies: Term) -> Iterator[Goal]:
    return (goal.then(defined(mean(body))) for body in bodies)


def _have_values(goal: Goal, *terms: Term) -> Iterator[Goal]:
    return (goal.then(has_value(term)) for term in terms if term.op not in ("num", "random_variable", "matrix"))


def combination(given: tuple[Term, ...], weighted: Pairs, constant: Term) -> Term:
    return add(*(weight * average(body, given) for weight, body in weighted), constant)


@rule("linearity and monotonicity of expectation")
def averaged(goal: Goal, given: tuple[Term, ...], weighted: Pairs, constant: Term) -> Iterator[Goal]:
    """An expectation, or 0, compares with a combination of expectations as their bodies do almost surely.

    The weights and the constant are functions of what is given. In an equation with weights that are numbers, the left
    side is defined if the right side is.
    """
    left, right = claimed(goal, "==", "<=", "<")
    (statement,) = goal.proposition.args
    relation = (statement.args[0] if statement.op == "almost_surely" else statement).op
    require(right is combination(given, weighted, constant), "not the combination in the goal")
    coefficients = (*(weight for weight, _ in weighted), constant)
    require(all(is_known(part, given) for part in coefficients), "a weight is not a function of what is given")
    body = ZERO if left is ZERO else _expectation(left)[0]
    require(left is ZERO or left is average(body, given), "the sides are given different things")
    yield from _have_values(goal, *given)
    yield from _integrable(goal, *(part for _, part in weighted))
    if left is not ZERO and (relation != "==" or any(map(is_random, coefficients))):
        yield from _integrable(goal, body)
    yield goal.then(asserted(call(relation, body, add(*(weight * part for weight, part in weighted), constant))))


@rule()
def by_moments(goal: Goal) -> Iterator[Goal]:
    """A fact mentions the expectation, or the moments that the facts give make its body integrable."""
    (term,) = goal.about("defined")
    require(term.op == "mean", "not an expectation")
    (body,) = term.args
    mentioned = (part for fact in said(goal.context, body) for part in integrated(fact))
    if up_to_renaming(body) not in map(up_to_renaming, mentioned):
        require(Integrability(goal.context, body).weight(body) <= 1, "too few moments are known")
        yield from _have_values(goal, body)


@rule("comparison with an integrable quantity")
def dominated_by(goal: Goal, bound: Term) -> Iterator[Goal]:
    (term,) = goal.about("defined")
    require(term.op == "mean", "not an expectation")
    yield goal.then(asserted(call("<=", call("abs", term.args[0]), bound)))
    yield from _integrable(goal, bound)


def summed(total: Term, general: Term, index: Term, exceptions: Pairs) -> Term:
    corrections = (value - substitute(general, {index: point}) for point, value in exceptions)
    return add(over_range(total, general, index), *corrections)


@rule("linearity and monotonicity of expectation")
def through_sum(goal: Goal, position: int, general: Term, exceptions: Pairs) -> Iterator[Goal]:
    """The body is a product with a finite sum at `position`. Its terms have the expectation `general`, but for those
    at the exceptional indices, each of which comes with its own."""
    left, right = claimed(goal)
    body, given = _expectation(left)
    others = list(factors_of(body))
    require(0 <= position < len(others) and others[position].op == "summation", "no sum stands there")
    total = others.pop(position)
    yield from finite_range(goal, total)
    inside, index = at_index(goal, total, left)
    require(right is summed(total, general, index, exceptions), "not the sum of the expectations")
    points = [point for point, _ in exceptions]
    require(all(index not in p.free and in_range(goal.context, p, *total.args[2:]) for p in points), "not an index")
    require(all(goal.context.known.shows(call("!=", *pair)) for pair in combinations(points, 2)), "an index twice")
    yield from _have_values(goal, *others, *given, *([] if index in general.free else [general]))

    def term_is(point: Term, value: Term) -> Term:
        return asserted(call("==", average(mul(*others, body_at(total, point)), given), value))

    for point, value in exceptions:
        yield from (goal.then(term_is(point, value)), goal.then(has_value(substitute(general, {index: point}))))
    yield Goal(inside.given(*(call("!=", index, point) for point in points)), term_is(index, general))


def factored(apart: Term, rest: Term, given: tuple[Term, ...]) -> Term:
    return mean(apart) if rest is ONE else mean(apart) * average(rest, given)


@rule("independence")
def independent_factors(goal: Goal, apart: Term, rest: Term) -> Iterator[Goal]:
    """The body is a product, one part of which is independent of the rest and of what is given."""
    left, right = claimed(goal)
    body, given = _expectation(left)
    require(right is factored(apart, rest, given), "not the product of the expectations")
    require(are_independent(goal.context, [apart], [rest, *given]), "the factors are not known to be independent")
    yield from _have_values(goal, *given)
    yield from _integrable(goal, apart, rest)
    yield goal.then(asserted(call("==", body, apart * rest)))


def product_of_means(binder: Term, weight: Term, index: Term) -> tuple[Term, Term, Term]:
    """A product over a range, its factor at an index, and the product of the factors' expectations."""
    member = body_at(binder, index)
    whole = binder if binder.op == "product" else call("exp", weight * binder)
    factor = member if binder.op == "product" else call("exp", weight * member)
    return whole, factor, Term("product", (mean(factor), index, *binder.args[2:]))


def exponential_bound(binder: Term, exponent: Term, index: Term) -> Term:
    return call("exp", over_range(Term("summation", binder.args), exponent, index))


@rule("independence")
def independent_product(goal: Goal, binder: Term, weight: Term, exponent: Term | None) -> Iterator[Goal]:
    """The body is a product over a family's members, or the exponential of `weight` times a sum over them.

    With an `exponent`, each factor of the second kind has a mean of at most its exponential.
    """
    left, right = claimed(goal, "==" if exponent is None else "<=")
    require(left.op == "mean" and binder.op in ("product", "summation") and not is_random(weight), "not a product")
    yield from finite_range(goal, binder)
    inside, index = at_index(goal, binder, left, weight)
    whole, factor, value = product_of_means(binder, weight, index)
    families = (fact for fact in said(goal.context, whole) if fact.op in FAMILIES)
    own = (f for f in families if set(stretches(f, factor) or ()) == {(index, index)})
    require(any(in_range(inside, index, *family.args[2:]) for family in own), "the factors are not independent")
    if exponent is None:
        require(right is value, "not the product of the expectations")
        yield Goal(inside, defined(mean(factor)))
    else:
        require(binder.op == "summation" and right is exponential_bound(binder, exponent, index), "not the bound")
        yield from (goal.then(defined(right)), Goal(inside, valid(call("<=", mean(factor), call("exp", exponent)))))
    yield goal.then(asserted(call("==", left.args[0], whole)))


@rule("identical distributions")
def same_law(goal: Goal, source: Term, target: Term) -> Iterator[Goal]:
    """The two sides are one formula in two members of an iid family."""
    left, right = claimed(goal)
    require(left.op == right.op == "mean", "not two expectations")
    families = (fact for fact in said(goal.context, left) if fact.op == "is_iid")
    holding = (f for f in families if all(in_range(goal.context, index, *f.args[2:]) for index in (source, target)))
    require(any(moved(f, left.args[0], source, target) is right.args[0] for f in holding), "not the same formula")
    yield goal.then(defined(right))


@rule("the tower rule")
def tower(goal: Goal, known: Term, inner: Term, is_dropped: bool) -> Iterator[Goal]:
    """Against a function of what it is given, `inner` is as good as its body. `is_dropped` puts it on the left."""
    sides = claimed(goal)
    require(inner.op == "expectation", "not a conditional expectation")
    given = _expectation(sides[0])[1]
    require(all(is_known(part, given_in(inner)) for part in (known, *given)), "not a function of what is given")
    bodies = [_expectation(side)[0] for side in sides]
    require(sides[1] is average(bodies[1], given), "the sides are given different things")
    products = [known * inner.args[0], known * inner]
    if is_dropped:
        products.reverse()
    yield from _have_values(goal, *given, *given_in(inner))
    yield from _integrable(goal, inner.args[0], known * inner.args[0])
    yield from (goal.then(asserted(call("==", a, b))) for a, b in zip(bodies, products, strict=True) if a is not b)


def frozen_at(goal: Goal, body: Term, frozen: tuple[Term, ...]) -> tuple[Outcome, Term]:
    """An outcome, and the expectation of the body with some quantities held at their values there."""
    outcome = Outcome(goal.context, body, *frozen)
    return outcome, mean(put(body, {part: outcome.value(part) for part in frozen}))


@rule("integrating out an independent quantity")
def integrate_out(goal: Goal, frozen: tuple[Term, ...]) -> Iterator[Obligation]:
    """What is left of the body when `frozen` is held still is independent of it, and is averaged first."""
    left, right = claimed(goal)
    (body, given), (partial, _) = _expectation(left), _expectation(right)
    require(right is average(partial, given) and is_known(partial, frozen), "not a formula in what is held still")
    outcome, inner = frozen_at(goal, body, frozen)
    require(are_independent(goal.context, inner.args, [*frozen, *given]), "not known to be independent")
    require(not any(part.op == "expectation" for part in frozen), "only a plain random quantity is held still")
    require(
        all(name.free.isdisjoint(partial.free - meaning.free) for name, meaning in outcome.meanings.items()),
        "a name is taken",
    )
    value = put(partial, {part: outcome.value(part) for part in frozen})
    require(not is_random(value), "not a formula in what is held still")
    yield from _have_values(goal, *frozen, *given)
    yield from _integrable(goal, partial)
    yield goal.then(Term("or", (defined(mean(body)), valid(surely(call(">=", body, 0))))))
    yield Goal(outcome.context, valid(call("==", inner, value)))
    yield Cites("Fubini's theorem")
