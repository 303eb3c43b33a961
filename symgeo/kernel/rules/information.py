"""Shannon's entropy, in nats. `joint_entropy(...)` is defined where each argument takes finitely many values."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, integer, rule
from symgeo.kernel.instances import has_value
from symgeo.kernel.linear import collected
from symgeo.kernel.probability.facts import law_of
from symgeo.kernel.probability.independence import are_independent
from symgeo.kernel.probability.integrability import is_discrete
from symgeo.kernel.probability.laws import Law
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


def listed_entropy(context: Context, variable: Term) -> Term:
    """Of the indicator of an event, or of a variable whose law has a few values."""
    if event_of(variable):
        masses = [mean(variable), 1 - mean(variable)]
    else:
        law = law_of(context, variable)
        masses = [mass for mass, _ in (Law(law).masses() if law else None) or ()]
    require(bool(masses), "the masses cannot be listed")
    return unfold(add(*(-call("xlogy", mass, mass) for mass in masses)))


@rule("the definition of entropy")
def from_masses(goal: Goal, variable: Term) -> Iterator[Goal]:
    left, right = claimed(goal)
    require(left is joint_entropy([variable]) and right is listed_entropy(goal.context, variable), "not its entropy")
    yield goal.then(has_value(variable))


def counted(variable: Term, values: tuple[Term, ...], is_range: bool) -> tuple[Term, Term]:
    """That the variable is one of the values, or a whole number between the two, and the logarithm of their number."""
    require(len(values) == 2 if is_range else len(values) > 1, "too few values")
    if is_range:
        ends = [call(">=", variable, values[0]), call("<=", variable, values[1])]
        return conjunction([integer(variable), *ends]), call("log", collected(values[1] - values[0] + 1))
    return Term("either", tuple(call("==", variable, value) for value in values)), call("log", len(values))


@rule("counting values")
def few_values(goal: Goal, variable: Term, values: tuple[Term, ...], is_range: bool) -> Iterator[Obligation]:
    """No law on some values has more entropy than the uniform one."""
    left, right = claimed(goal, "<=")
    among, bound = counted(variable, values, is_range)
    require(left is joint_entropy([variable]) and right is bound, "not the bound")
    require(not any(map(is_random, values)), "a value is random")
    yield goal.then(asserted(among))
    yield Cites("the uniform distribution has the largest entropy")
