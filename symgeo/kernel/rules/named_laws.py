"""Expectations under a named law, divergences and entropies of such laws, and that a quantity has one."""

from collections.abc import Iterator
from itertools import pairwise

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, integer, rule, undefined, valid
from symgeo.kernel.linear import collected, negation
from symgeo.kernel.probability.facts import law_of
from symgeo.kernel.probability.laws import Law
from symgeo.kernel.rules.outcomes import asserted, claimed
from symgeo.terms import (
    PI,
    RELATIONS,
    ZERO,
    Term,
    add,
    call,
    conjunction,
    fresh,
    is_infinite,
    is_random,
    subterms,
    unfold,
)
from symgeo.terms.matrices import difference, product, sizes, transposed
from symgeo.terms.probability import admissible, has_law, indicator, mean, put

_HIGHEST_TELLING_POWER = 4


def _is_a_law(goal: Goal, law: Term) -> Iterator[Goal]:
    require(law.op == "law" and not is_random(law), "not a law with fixed parameters")
    yield from (goal.then(defined(parameter)) for parameter in law.args)
    yield from (goal.then(valid(condition)) for condition in admissible(law))


def as_function(context: Context, expectation: Term, variable: Term, law: Term) -> tuple[Term, Term]:
    """The body of an expectation as a formula in a fresh number that stands for the variable, and that number."""
    require(expectation.op == "mean", "not an expectation")
    x = fresh("x", expectation, law, *context.facts)
    body = put(expectation.args[0], {variable: x})
    require(is_random(variable) and not is_random(body), "the body is not a formula in that variable alone")
    return body, x


@rule("the moments of a named law")
def known_moment(goal: Goal, variable: Term, law: Term, orders: str, t: Term, u: Term, v: Term) -> Iterator[Obligation]:
    """The body is that of the law's `Moments`, differentiated in each letter of `orders`, at these t, u and v."""
    left, right = claimed(goal)
    body, x = as_function(goal.context, left, variable, law)
    require(not any(is_random(part) or x in part.free for part in (t, u, v)), "the letters are not constants")
    standard, value, conditions = Law(law).moment(x, orders, t=t, u=u, v=v)
    require(right is value, "not the value of the moment")
    yield goal.then(valid(has_law(variable, law)))
    yield from map(goal.then, [*map(defined, (t, u, v)), *map(valid, conditions), defined(value)])
    yield goal.then(valid(call("==", body, standard)), *Law(law).support(x))
    yield Cites(f"the moments of the {law.data} distribution")


def by_masses(expectation: Term, variable: Term, law: Term) -> Term:
    masses = Law(law).masses()
    require(expectation.op == "mean" and masses is not None, "the values cannot be listed")
    return add(*(mass * put(expectation.args[0], {variable: value}) for mass, value in masses or ()))


@rule("the definition of a named law")
def listed_values(goal: Goal, variable: Term, law: Term) -> Iterator[Goal]:
    left, right = claimed(goal)
    as_function(goal.context, left, variable, law)
    require(right is by_masses(left, variable, law), "not the sum over the values")
    yield from (goal.then(valid(has_law(variable, law))), goal.then(defined(right)))


def edges(law: Law, cuts: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    """The pieces of the support. Each runs from just after its first end to its second."""
    return list(pairwise([collected(law.low - 1) if law.family.whole else law.low, *cuts, law.high]))


def on_piece(law: Law, x: Term, low: Term, high: Term) -> list[Term]:
    """What holds almost surely on a piece."""
    upper = "<=" if law.family.whole else "<"
    ends = [call(relation, x, end) for relation, end in ((">", low), (upper, high)) if not is_infinite(end)]
    return [*law.support(x), *ends]


def over_piece(law: Law, body: Term, x: Term, low: Term, high: Term) -> Term:
    if body is ZERO:
        return ZERO
    if x not in body.free and law.family.cdf:
        return body * (law.cdf(high) - law.cdf(low))
    if law.family.whole:
        return call("summation", body * law.density(x), x, collected(low + 1), high)
    return call("integrate", body * law.density(x), x, low, high)


def by_pieces(law: Law, x: Term, cuts: tuple[Term, ...], bodies: tuple[Term, ...], level: Term) -> Term:
    require(len(bodies) == len(cuts) + 1, "not one formula for each piece")
    return add(level, *(over_piece(law, body, x, *ends) for body, ends in zip(bodies, edges(law, cuts), strict=True)))


@rule("the density of a named law")
def by_density(
    goal: Goal, variable: Term, law: Term, cuts: tuple[Term, ...], bodies: tuple[Term, ...], level: Term
) -> Iterator[Obligation]:
    """On each piece of the support the body is the constant `level` plus one of the `bodies`.

    The integrals or sums must converge absolutely, as they do if each body has one sign.
    """
    left, right = claimed(goal)
    named, (body, x) = Law(law), as_function(goal.context, left, variable, law)
    require(right is by_pieces(named, x, cuts, bodies, level) and not is_random(right), "not the sum over the pieces")
    require(not any(x in part.free or is_infinite(part) for part in (*cuts, level)), "a cut is not a constant")
    yield goal.then(valid(has_law(variable, law)))
    yield from (goal.then(valid(integer(cut)) if named.family.whole else defined(cut)) for cut in cuts)
    signed = []
    for piece, (low, high) in zip(bodies, edges(named, cuts), strict=True):
        if not (is_infinite(low) or is_infinite(high)):
            yield goal.then(valid(call("<=", low, high)))
        inside = goal.then(valid(call("==", body, level + piece)), *on_piece(named, x, low, high))
        signed.append(not {-1, 1} <= inside.context.signs(piece) or x not in piece.free)
        yield inside
    if not all(signed) and not (named.family.whole and named.is_bounded):
        size = over_piece(named, call("abs", body), x, *edges(named, ())[0])
        yield goal.then(Term("or", (defined(left), defined(size))))
    yield goal.then(defined(right))
    if named.family.cdf and law.data != "Uniform" and any(x not in part.free and part is not ZERO for part in bodies):
        yield Cites(f"the distribution function of the {law.data} distribution")


@rule("a divergent expectation")
def diverges(goal: Goal, variable: Term, law: Term) -> Iterator[Goal]:
    """Where the density is positive, the integral or the sum that it gives is undefined."""
    (term,) = goal.about("undefined")
    named, (body, x) = Law(law), as_function(goal.context, term, variable, law)
    require(x in body.free and not (named.family.whole and named.is_bounded), "the sum is finite")
    yield goal.then(valid(has_law(variable, law)))
    yield goal.then(valid(call(">", named.density(x), 0)), *named.support(x))
    yield goal.then(undefined(over_piece(named, body, x, *edges(named, ())[0])))


@rule()
def undefined_inside(goal: Goal, part: Term) -> Iterator[Goal]:
    """An expectation is undefined where a number that its body needs is; so is a law with a parameter out of range."""
    (term,) = goal.about("undefined")
    if term.op in ("divergence", "law_entropy"):
        require(part.op in RELATIONS and any(part in admissible(law) for law in term.args), "not a law's condition")
        yield goal.then(valid(negation(part)))
    else:
        require(term.op in ("mean", "almost_surely"), "not an expectation")
        needed = [mean(node.args[0]) if node.op == "expectation" else node for node in subterms(term.args[0])]
        require(part in needed and not is_random(part), "not a number that the body needs")
        yield goal.then(undefined(part))


def characteristic(context: Context, variable: Term, law: Term) -> tuple[Term, list[Term], bool]:
    """An equation that fixes the law if it holds at each t where the conditions do, and whether it is the mgf's."""
    named, t = Law(law), fresh("t", variable, law, *context.facts)
    if named.family.moments and "t*x" in named.family.moments.body:
        _, value, conditions = named.moment(variable, "", t=t)
        return call("==", mean(call("exp", t * variable)), value), conditions, True
    require(not named.family.whole, "no way to tell this law")
    return call("==", mean(indicator(call("<=", variable, t))), named.cdf(t)), named.support(t), False


@rule()
def is_drawn(goal: Goal) -> Iterator[Goal]:
    """A fact gives the law, or the variable is a draw from it, up to the way that the parameters are written."""
    (statement,) = goal.about("valid")
    require(statement.op == "has_law", "not a statement of a law")
    variable, law = statement.args
    given = law_of(goal.context, variable)
    require(given is not None and given.data == law.data, "no such law is known")
    assert given is not None
    if variable.op == "draw":
        yield from (*_is_a_law(goal, given), goal.then(defined(variable.args[1])))
    for mine, theirs in zip(law.args, given.args, strict=True):
        if mine is not theirs:
            yield goal.then(valid(call("is_equal" if law.data == "MultivariateNormal" else "==", mine, theirs)))


@rule("uniqueness of a law")
def by_characteristic(goal: Goal) -> Iterator[Obligation]:
    (statement,) = goal.about("valid")
    require(statement.op == "has_law", "not a statement of a law")
    equation, conditions, is_mgf = characteristic(goal.context, *statement.args)
    yield from _is_a_law(goal, statement.args[1])
    yield goal.then(valid(equation), *conditions)
    if is_mgf:
        yield Cites("a moment generating function near 0 determines its distribution")


def telling_apart(statement: Term, power: int) -> Term:
    """A relation between expectations that would be false if the statement held."""
    if statement.op == "almost_surely":
        return call("!=", mean(indicator(statement.args[0])), 1)
    require(statement.op in ("has_law", "is_independent") and 0 < power <= _HIGHEST_TELLING_POWER, "no such test")
    first, second = statement.args[:2]
    if statement.op == "has_law":
        return call("!=", mean(first**power), mean(Term("draw", (second, ZERO), "Z") ** power))
    return call("!=", mean(first**power * second**power), mean(first**power) * mean(second**power))


@rule("comparing expectations")
def fails_on_average(goal: Goal, power: int) -> Iterator[Goal]:
    (statement,) = goal.about("fails")
    yield goal.then(valid(telling_apart(statement, power)))


def _of_gaussians(term: Term) -> Term:
    (mean_one, one), *other = (law.args for law in term.args)
    size = sizes(one)[0]
    if not other:
        return (size * (1 + call("log", 2 * PI)) + call("log", call("determinant", one))) / 2
    mean_two, two = other[0]
    precision, shift = call("matrix_inverse", two), difference(mean_two, mean_one)
    traces = call("trace", product(precision, one)) + call("trace", product(transposed(shift), precision, shift))
    return (traces - size + call("log", call("determinant", two) / call("determinant", one))) / 2


def log_density_form(term: Term) -> tuple[Term, list[Term]]:
    """An entropy or a divergence of named laws as a sum or an expectation, and what makes that form right."""
    require(term.op in ("law_entropy", "divergence"), "not an entropy or a divergence")
    if all(law.data == "MultivariateNormal" for law in term.args):
        return _of_gaussians(term), []
    own, *others = map(Law, term.args)
    require(all(other.family.whole == own.family.whole for other in others), "one law is discrete, and one is not")
    draw = Term("draw", (own.term, ZERO), "Z")
    inside = [asserted(conjunction(other.support(draw))) for other in others]
    if masses := own.masses():
        sign = 1 if others else -1
        parts = [sign * call("xlogy", mass, mass) for mass, _ in masses]
        parts += [-call("xlogy", mass, other.density(value)) for mass, value in masses for other in others]
        return unfold(add(*parts)), [valid(conjunction(o.support(value))) for o in others for _, value in masses]
    logs = [call("log", law.density(draw)) for law in (own, *others)]
    return mean(logs[0] - logs[1] if others else -logs[0]), inside


@rule("the density of a named law")
def by_log_density(goal: Goal) -> Iterator[Obligation]:
    left, right = claimed(goal)
    value, conditions = log_density_form(left)
    require(right is value, "not the form by the densities")
    for law in left.args:
        yield from _is_a_law(goal, law)
    yield from map(goal.then, [*conditions, defined(value)])
    if left.args[0].data == "MultivariateNormal":
        yield Cites("the entropy and the divergence of multivariate normal distributions")
