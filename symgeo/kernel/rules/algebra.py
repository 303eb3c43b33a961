"""Rules that work on one relation by exact algebra."""

from collections.abc import Iterator
from functools import reduce

from symgeo.kernel.algebra.normal_form import factorised
from symgeo.kernel.context import power_signs
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, rule, valid
from symgeo.kernel.knowledge import digested
from symgeo.kernel.linear import ANY, SIGNS, collected, difference, product_signs
from symgeo.terms import Term, call


@rule()
def evident(goal: Goal, as_written: bool = False) -> tuple[()]:
    """Signs and bounds that follow at once from the facts. Taking those `as_written` spares factoring them."""
    known = digested(goal.context.facts) if as_written else goal.context.known
    require(known.shows(goal.proposition), "not evident from the facts")
    return ()


@rule("exact algebra")
def normalise(goal: Goal) -> Iterator[Goal]:
    if goal.proposition.op == "integer":
        yield goal.then(call("integer", goal.context.expanded(goal.proposition.args[0])))
    else:
        expression, relation = difference(goal.proposition)
        yield goal.then(call(relation, goal.context.expanded(expression), 0))


@rule("exact algebra")
def by_factors(goal: Goal, relations: tuple[str | None, ...]) -> Iterator[Goal]:
    """Factor the normal form, and show how each factor compares with 0. None leaves a factor's sign open."""
    expression, relation = difference(goal.proposition)
    constant, factors = factorised(goal.context.known, expression)
    require(len(relations) == len(factors), "not one relation for each factor")
    powers = [
        power_signs(SIGNS[r] if r else ANY, exponent) for r, (_, exponent) in zip(relations, factors, strict=True)
    ]
    signs = reduce(product_signs, powers, frozenset([(constant > 0) - (constant < 0)]))
    require(signs <= SIGNS[relation], "the factors' signs do not give the relation")
    return (goal.then(call(r, factor, 0)) for r, (factor, _) in zip(relations, factors, strict=True) if r)


@rule("exact algebra")
def scale(goal: Goal, multiplier: Term) -> Iterator[Goal]:
    """Multiply by something positive or, for an equation, by something that is not zero."""
    expression, relation = difference(goal.proposition)
    yield goal.then(valid(call(">" if relation[0] == ">" else "!=", multiplier, 0)))
    yield goal.then(call(relation, expression * multiplier, 0))


@rule()
def combine(goal: Goal, weighted: tuple[tuple[Term, Term], ...], strict: int | None) -> Iterator[Goal]:
    """Subtract multiples of facts. If `strict` is the index of a strict one, what is left may be zero."""
    expression, relation = difference(goal.proposition)
    require(strict is None or (relation == ">" and strict in range(len(weighted))), "no such fact to be strict")
    for index, (fact, weight) in enumerate(weighted):
        require(fact in goal.context.facts, "not among the facts")
        amount, kind = difference(fact)
        require(kind == "==" or (kind[0] == relation[0] == ">"), "this fact cannot be subtracted")
        require(index != strict or kind == ">", "the fact is not strict")
        yield goal.then(defined(weight) if kind == "==" else valid(call(">" if index == strict else ">=", weight, 0)))
        expression -= weight * amount
    yield goal.then(call(relation if strict is None else ">=", collected(expression), 0))


@rule("rounding to whole numbers")
def whole_gap(goal: Goal) -> Iterator[Goal]:
    """A whole number is at least 0 if it is above -1, and is 0 if it is also below 1."""
    expression, relation = difference(goal.proposition)
    require(relation in (">=", "=="), "not a weak inequality or an equation")
    yield from (goal.then(call("integer", expression)), goal.then(call(">", expression, -1)))
    if relation == "==":
        yield goal.then(call("<", expression, 1))
