"""Derivatives at the kinks and joints of a function, where the usual formulas do not apply."""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, defined, evaluates
from symgeo.kernel.rules import domains
from symgeo.strategies import operators
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import in_cases, replacing
from symgeo.strategies.subjects import Evaluation
from symgeo.terms import RELATIONS, ZERO, Term, call, substitute, subterms

_MOST_FACTS = 24


def _switches(term: Term) -> Iterator[Term]:
    """For a `diff`, terms that are zero where its point is at a joint."""
    body, x, point = term.args
    for node in subterms(body, bound=True):
        if x in node.free and node.free <= body.free and (node.op in RELATIONS or node.op in ("abs", "min", "max")):
            gap = node.args[0] if node.op == "abs" else node.args[0] - node.args[1]
            yield substitute(gap, {x: point})


def by_definition(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    """The value of a `diff`, as the limit of its difference quotient."""
    quotient, step = domains.difference_quotient(term)
    slope = operators.evaluate(search, context, call("limit", quotient, step, ZERO, data=1), depth)
    if slope is None:
        return None
    proof = search.by(domains.by_difference_quotient, Goal(context, evaluates(term, slope[0])), depth=depth)
    return (slope[0], proof) if proof else None


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Once all else has failed: split off each joint, and take the derivative there as a limit."""
    context = goal.context
    for term in operators.operators_in(goal.proposition) if len(context.facts) < _MOST_FACTS else ():
        if term.op != "diff" or operators.evaluate(search, context, term, depth):
            continue
        switches = [gap for gap in _switches(term) if search.shows(context, defined(gap))]
        if any(context.equal(gap, ZERO) for gap in switches):
            found = by_definition(search, context, term, depth)
            return replacing(search, goal, term, found, depth) if found else None
        for gap in switches:
            joint = call("==", gap, 0)
            if joint not in context.facts and not search.shows(context, call("!=", gap, 0)):
                return in_cases(search, goal, joint, if_so=depth, if_not=depth)
    return None
