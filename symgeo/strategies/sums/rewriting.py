"""Small steps that several methods share."""

from symgeo.claims.terms import ONE, ZERO, Term
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal, evaluates
from symgeo.kernel.rules import logic
from symgeo.strategies import operators
from symgeo.strategies.search import Proof, Search

Evaluation = tuple[Term, Certificate] | None


def without_operators(
    search: Search, context: Context, term: Term, depth: int, *, all_of_them: bool = True
) -> Evaluation:
    """The term with values in the place of its operators, and a certificate for `evaluates(term, that)`."""
    steps, result = [], term
    for part in operators.operators_in(term):
        for old, found in steps:
            part = logic.replaced(part, old, found[0])
        if found := operators.evaluate(search, context, part, depth):
            steps.append((part, found))
            result = logic.replaced(result, part, found[0])
        elif all_of_them:
            return None

    def onward(goal: Goal, index: int) -> Proof:
        if index == len(steps):
            return search.by(logic.by_equality, goal, depth=depth)
        part, (value, proof) = steps[index]
        return search.by(
            logic.replace, goal, part, value, depth=depth, plans={1: proof, 2: lambda g: onward(g, index + 1)}
        )

    proof = onward(Goal(context, evaluates(term, result)), 0) if steps else None
    return (result, proof) if proof else None


def affine_in(context: Context, term: Term, part: Term) -> tuple[Term, Term] | None:
    """The slope and the intercept, if the term is affine in the part."""
    intercept = context.simplified(logic.replaced(term, part, ZERO))
    slope = context.simplified(logic.replaced(term, part, ONE) - intercept)
    return (slope, intercept) if slope is not ZERO and context.equal(term, slope * part + intercept) else None
