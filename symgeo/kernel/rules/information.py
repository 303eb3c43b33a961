"""Shannon's entropy, in nats. `joint_entropy(...)` is defined where each argument takes finitely many values."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, integer, rule
from symgeo.kernel.instances import has_value
from symgeo.kernel.linear import collected
from symgeo.kernel.probability.independence import are_independent
from symgeo.kernel.probability.integrability import is_discrete
from symgeo.kernel.probability.outcome import Outcome
from symgeo.kernel.rules.outcomes import asserted, claimed
from symgeo.terms import ZERO, Term, add, call, conjunction, is_random, unfold
from symgeo.terms.probability import event_of, information, joint_entropy, mean


class Information(NamedTuple):
    """I(first; second | given). With equal first and second, it is a conditional entropy."""

    first: tuple[Term, ...]
    second: tuple[Term, ...]
    given: tuple[Term, ...]

    @property
    def term(self) -> Term:
        return collected(information(*self))


def _discrete(goal: Goal, parts: Iterable[Term]) -> Iterator[Goal]:
    return (goal.then(defined(joint_entropy([part]))) for part in dict.fromkeys(parts))


@rule()
def finitely_many(goal: Goal) -> Iterator[Goal]:
    """A formula in variables with finitely many values has finitely many."""
    require(goal.proposition.op in ("defined", "valid"), "not a goal about the values")
    (term,) = goal.proposition.args
    require(term.op in ("joint_entropy", "is_discrete"), "not about discrete variables")
    require(all(is_discrete(goal.context, part) for part in term.args), "not known to be discrete")
    return (goal.then(has_value(part)) for part in term.args if part.op != "random_variable")


def weighted_sum(weighted: tuple[tuple[Fraction, Information], ...]) -> Term:
    return collected(add(*(weight * part.term for weight, part in weighted)))


@rule("Shannon's inequalities")
def shannon(goal: Goal, weighted: tuple[tuple[Fraction, Information], ...]) -> Iterator[Obligation]:
    """A sum of conditional informations, with weights that are not negative, is not negative."""
    left, right = claimed(goal, "<=")
    require(left is ZERO and right is weighted_sum(weighted), "not the weighted sum")
    require(all(weight >= 0 for weight, _ in weighted), "a weight is negative")
    yield from _discrete(goal, (part for _, groups in weighted for group in groups for part in group))
    yield Cites("conditional mutual information is not negative")


@rule("independence and functional dependence")
def no_information(goal: Goal, quantity: Information) -> Iterator[Goal]:
    """The first group is independent of the rest, or two outcomes that agree on what is given agree on it."""
    left, right = claimed(goal)
    require(left is ZERO and right is quantity.term, "not that information")
    first, second, given = quantity
    yield from _discrete(goal, (*first, *second, *given))
    if not are_independent(goal.context, first, (*second, *given)):
        one = Outcome(goal.context, *first, *given)
        other = Outcome(one.context.given(*(call("==", name, name) for name in one.meanings)), *first, *given)
        require(one.meanings.keys().isdisjoint(other.meanings), "the two outcomes share a name")
        agree = [call("==", one.value(part), other.value(part)) for part in (*given, *first)]
        yield Goal(other.context.given(*agree[: len(given)]), conjunction(agree[len(given) :]))


def binary_entropy(variable: Term) -> Term:
    require(event_of(variable) is not None, "not the indicator of an event")
    p = mean(variable)
    return unfold(-call("xlogy", p, p) - call("xlogy", 1 - p, 1 - p))


@rule("the definition of entropy")
def of_an_event(goal: Goal, variable: Term) -> Iterator[Goal]:
    left, right = claimed(goal)
    require(left is joint_entropy([variable]) and right is binary_entropy(variable), "not the entropy of the event")
    yield goal.then(has_value(variable))


@rule("counting values")
def few_values(goal: Goal, variable: Term, first: Term, last: Term) -> Iterator[Obligation]:
    """A whole number between two ends has no more entropy than the uniform law there."""
    left, right = claimed(goal, "<=")
    require(left is joint_entropy([variable]) and right is call("log", collected(last - first + 1)), "not the bound")
    require(not (is_random(first) or is_random(last)), "an end is random")
    ends = [call(">=", variable, first), call("<=", variable, last)]
    yield from (goal.then(defined(first)), goal.then(defined(last)))
    yield goal.then(asserted(conjunction([integer(variable), *ends])))
    yield Cites("the uniform distribution has the largest entropy")
