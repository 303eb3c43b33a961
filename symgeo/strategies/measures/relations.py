"""Proves a relation that mentions unknown functions, their sums or their integrals."""

from collections.abc import Callable

from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import logic
from symgeo.kernel.rules.finite_sums import rewritten
from symgeo.strategies.measures.linearity import normal_forms, pairs_of, rewriting
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.numbers import as_numbers
from symgeo.strategies.measures.scopes import reach, totals, unknowns
from symgeo.strategies.measures.splitting import split_sums
from symgeo.strategies.measures.termwise import by_terms, with_signs
from symgeo.strategies.search import Proof, Search
from symgeo.terms import RELATIONS, Term, subterms, variables


def prove_relation(search: Search, goal: Goal, depth: int, *, splitting: bool = True) -> Proof:
    if proof := as_numbers(search, goal, depth):
        return proof
    if not totals([goal.proposition]):
        return _with_equal_arguments(search, goal, depth)
    context, formula = goal.context, goal.proposition
    facts = [fact for fact in context.facts if fact.op in RELATIONS]

    def normalised(others: list[Term], then: Callable[[Goal], Proof]) -> Proof:
        return rewriting(search, goal, normal_forms(search, context, [formula, *others]), then)

    def by_any_means(plain: Goal) -> Proof:
        return (
            as_numbers(search, plain, depth)
            or (_in_pieces(search, plain, depth) if splitting else None)
            or _merged(search, plain, depth)
        )

    # Expanding would hide a square or a product whose sign is plain, so an inequality is first merged as it stands.
    is_equation = formula.op == "=="
    return (
        (None if is_equation else _merged(search, goal, depth, directly=True))
        or normalised([fact for fact in facts if _is_near(goal, fact)], lambda plain: as_numbers(search, plain, 0))
        or (None if is_equation else _merged(search, goal, depth))
        or normalised(facts, by_any_means)
        or (_merged(search, goal, depth) if is_equation else None)
    )


def _with_equal_arguments(search: Search, goal: Goal, depth: int) -> Proof:
    """Where x == y is a fact, f(x) and f(y) are not two unknown numbers."""
    calls = (node for formula in (goal.proposition, *goal.context.facts) for node in subterms(formula))
    arguments = {x for node in calls if node.op == "apply" for arg in node.args[1:] for x in variables(arg)}
    for fact in (fact for fact in goal.context.facts if fact.op == "==" and not unknowns(fact)):
        for x, value in (fact.args, fact.args[::-1]):
            if x in arguments and x not in value.free:
                return search.by(logic.eliminate, goal, x, value, depth=depth)
    return None


def _merged(search: Search, goal: Goal, depth: int, *, directly: bool = False) -> Proof:
    def spans(relation: Term) -> int:
        return len({part.args[2:] for part in totals([goal.context.expanded(difference(relation)[0])])})

    def finish(rest: Goal) -> Proof:
        """What is left may hold totals over other ranges."""
        if fails_in_a_model(search, goal.context, rest.proposition):
            return None
        goes_on = not directly and 0 < spans(rest.proposition) < spans(goal.proposition)
        return as_numbers(search, rest, depth) or (search.prove(rest, depth) if goes_on else None)

    def signed(plain: Goal) -> Proof:
        return as_numbers(search, plain, 0) or by_terms(search, plain, depth, finish, directly=directly)

    return signed(goal) if goal.proposition.op == "==" else with_signs(search, goal, totals([goal.proposition]), signed)


def _is_near(goal: Goal, fact: Term) -> bool:
    """Whether the fact is about the goal's unknowns alone, or about a function that they spell out."""
    own, others = reach(goal.context, goal.proposition), reach(goal.context, fact)
    return unknowns(fact) <= own or (others != unknowns(fact) and own <= others)


def _in_pieces(search: Search, goal: Goal, depth: int) -> Proof:
    facts = [
        fact for fact in goal.context.facts if fact.op in RELATIONS and unknowns(fact) & unknowns(goal.proposition)
    ]
    found = split_sums(search, goal.context, [goal.proposition, *facts])
    if rewritten(goal.proposition, pairs_of(found)) is goal.proposition:
        return None
    return rewriting(search, goal, found, lambda plain: prove_relation(search, plain, depth, splitting=False))
