"""Runs an expansion with more and more terms, and settles the signs that it asks for."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from symgeo.kernel.asymptotics.scale import Imprecise, Undetermined
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.linear import ANY, RELATION_OF, linear
from symgeo.kernel.rules import logic
from symgeo.strategies.scalar.steps import applying
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import in_cases
from symgeo.terms import Term, add, call, variables

Result = TypeVar("Result")
MOST_QUESTIONS = 7
MOST_FACTS = 24
_EFFORTS = ((2, False), (4, False), (4, True), (7, False), (12, False), (12, True), (22, False))


def with_enough_terms(work: Callable[[int, bool], Result]) -> tuple[int, bool, Result]:
    """The least order, and choice of simplifying, at which the work succeeds. Other rejections pass through."""
    for order, simplify in _EFFORTS:
        try:
            return order, simplify, work(order, simplify)
        except Imprecise:
            continue
    raise Rejected("the expansion stays imprecise")


def is_askable(doubt: Undetermined) -> bool:
    return not doubt.oscillates


def provable_sign(search: Search, context: Context, term: Term, depth: int) -> Term | None:
    """A fact about the term's sign that is new and can be proved."""
    known = context.signs(term)
    wanted = [signs for signs in map(frozenset, ({1}, {-1}, {0}, {0, 1}, {-1, 0}, {-1, 1})) if not known <= signs]
    facts = (call(RELATION_OF[signs], term, 0) for signs in wanted if signs & known)
    return next((fact for fact in facts if search.shows(context, valid(fact), depth)), None)


def split_on(context: Context, term: Term) -> Term:
    """A condition whose first case is the general one. It is about one factor, if one has an open sign."""
    simple = context.simplified(term)
    factors = [factor for factor in _factors(simple) if len(context.signs(factor)) > 1]
    part = factors[0] if factors else term
    return call("!=" if context.signs(part) == ANY else ">" if 1 in context.signs(part) else "<", part, 0)


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "div", "neg", "abs"):
        yield from (factor for arg in term.args for factor in _factors(arg))
    elif term.op == "pow" and term.args[1].op == "num":
        yield from _factors(term.args[0])
    elif (form := linear(term)) and [part.op for part in form] == ["log", "log"] and not sum(form.values()):
        yield add(*(part.args[0] * (1 if weight > 0 else -1) for part, weight in linear(term).items()))
    else:
        yield term.args[0] - 1 if term.op == "log" else term


def solved(condition: Term) -> tuple[Term, Term] | None:
    """A variable and its value where the condition's left side is zero, if that is linear in one."""
    form = linear(condition.args[0])
    for x in variables(condition):
        if [part for part in form if x in part.free] == [x]:
            return x, Context().expanded(x - condition.args[0] / form[x])
    return None


def knowing(search: Search, goal: Goal, fact: Term, depth: int, proceed: Callable[[Goal], Proof]) -> Proof:
    return applying(search, logic.have, goal, fact, conditions=depth, then=proceed)


def by_cases(search: Search, goal: Goal, condition: Term, depth: int, proceed: Callable[[Goal], Proof]) -> Proof:
    def special(case: Goal) -> Proof:
        value = solved(condition) if case.context.signs(condition.args[0]) == {0} else None
        return (
            applying(search, logic.eliminate, case, *value, conditions=depth, then=proceed) if value else proceed(case)
        )

    return in_cases(search, goal, condition, if_so=proceed, if_not=special)


def settling(
    search: Search, goal: Goal, depth: int, attempt: Callable[[Goal], Proof], left: int = MOST_QUESTIONS
) -> Proof:
    """Try `attempt`. Each sign that it lacks is proved or, failing that, split into cases."""
    try:
        return attempt(goal)
    except Undetermined as doubt:
        if not left or not is_askable(doubt):
            return None
        term = doubt.term
    except Rejected:
        return None

    def proceed(narrower: Goal) -> Proof:
        return settling(search, narrower, depth, attempt, left - 1)

    def case(narrower: Goal) -> Proof:
        return proceed(narrower) or search.by(logic.absurd, narrower)

    if fact := provable_sign(search, goal.context, term, depth):
        return knowing(search, goal, fact, depth, proceed)
    return by_cases(search, goal, split_on(goal.context, term), depth, case)
