"""Settles what a method leaves: by scalar methods or, where it holds vectors or expectations, by their own."""

from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules.finite_sums import canonical
from symgeo.kernel.rules.ranges import is_fold
from symgeo.strategies.measures.numbers import as_numbers, atoms
from symgeo.strategies.measures.scopes import folds, is_plain
from symgeo.strategies.measures.universals import readings, with_instances
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import forgetting, normalising, once_defined, subtracting
from symgeo.terms import ONE, RELATIONS, ZERO, Term, substitute


def slope_in(context: Context, expression: Term, atom: Term) -> Term | None:
    """The coefficient of an atom, if the expression is linear in it."""
    alike = [other for other in atoms(expression) if canonical(other) is canonical(atom)] or [atom]
    at_zero, at_one = (substitute(expression, dict.fromkeys(alike, value)) for value in (ZERO, ONE))
    try:
        slope = context.simplified(at_one - at_zero)
        is_linear = context.equal(substitute(expression, dict.fromkeys(alike, atom)), at_zero + slope * atom)
    except Rejected:
        return None
    return slope if is_linear and slope is not ZERO else None


def cancelling(goal: Goal, fact: Term, atom: Term) -> Term | None:
    """The multiple of a fact that may be subtracted to rid the goal of an atom."""
    context = goal.context
    if fact.op not in RELATIONS - {"!="} or canonical(atom) not in map(canonical, (*atoms(fact), *fact.free)):
        return None
    wanted, given = (slope_in(context, difference(formula)[0], atom) for formula in (goal.proposition, fact))
    if wanted is None or given is None:
        return None
    weight = context.simplified(wanted / given)
    return weight if fact.op == "==" or -1 not in context.signs(weight) else None


def finish(search: Search, goal: Goal, depth: int, also: tuple[Term, ...] = ()) -> Proof:
    """For a relation. Its folds count as numbers of which only the facts tell anything."""
    explicit = (part for part in folds([goal.proposition]) if part.op == "summation")
    return as_numbers(search, goal, depth, (*also, *explicit)) or handed_over(search, goal, depth)


def finish_valid(search: Search, goal: Goal, depth: int, also: tuple[Term, ...] = ()) -> Proof:
    return once_defined(search, goal, depth, then=partial(finish, search, depth=depth, also=also))


def handed_over(search: Search, goal: Goal, depth: int) -> Proof:
    """Other subjects know nothing of folds, so the facts that bound them are subtracted first."""
    if all(is_plain(formula) for formula in (goal.proposition, *goal.context.facts)):
        return None
    return with_instances(search, goal, partial(_without_folds, search, depth=depth))


def _without_folds(search: Search, goal: Goal, depth: int) -> Proof:
    left = [atom for atom in atoms(goal.proposition) if is_fold(atom)]
    if not left:
        return search.prove(goal, depth)

    bound = _bound(goal, left[0])
    if bound is None:
        return None
    simpler = partial(forgetting, search, facts=bound[:1], then=partial(_without_folds, search, depth=depth))
    return subtracting(search, goal, (bound,), then=partial(normalising, search, then=simpler))


def _bound(goal: Goal, atom: Term) -> tuple[Term, Term] | None:
    """A fact and its multiple. The latest of those that read most of what the goal reads."""
    own = set(readings(goal.proposition))
    facts = sorted(goal.context.facts, key=lambda fact: len(own.intersection(readings(fact))))
    for fact in reversed(facts):
        if (weight := cancelling(goal, fact, atom)) is not None:
            return fact, weight
    return None
