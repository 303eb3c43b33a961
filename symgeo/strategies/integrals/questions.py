"""Relations between parameters that a method needed and could not settle. A case split on one may help."""

from typing import cast

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference, negation
from symgeo.kernel.rules import logic
from symgeo.strategies.points.sampling import looks_false
from symgeo.strategies.scalar.solving import solutions
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import Term, call, variables

_MOST_QUESTIONS = 2


def open_questions(search: Search, context: Context) -> list[Term]:
    return cast(list[Term], search.memory.setdefault(("integral questions", context), []))


def as_case(search: Search, context: Context, question: Term) -> Term | None:
    """A condition that seems to hold on only part of the domain. Where it can, it gives a parameter's value."""
    expression, relation = difference(question)
    if search.shows(context, negation(question)) or search.shows(context, question):
        return None
    if relation in ("!=", "==") or (relation == ">" and not looks_false(Goal(context, call(">=", expression, 0)))):
        for x in variables(expression):
            for value in solutions(context, expression, x):
                if not search.shows(context, call("!=", x, value), 1):
                    return call("==", x, value)
    return question if all(looks_false(Goal(context, side)) for side in (question, negation(question))) else None


def by_open_questions(search: Search, goal: Goal, depth: int) -> Proof:
    if depth < 1:
        return None
    cases = (as_case(search, goal.context, question) for question in list(open_questions(search, goal.context)))
    useful = [case for case in dict.fromkeys(cases) if case and not {case, negation(case)} & set(goal.context.facts)]
    return first(search.by(logic.cases, goal, case, depth=depth - 1) for case in useful[:_MOST_QUESTIONS])
