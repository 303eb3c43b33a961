"""The edge case of many inequalities: a sum of terms that are not negative is zero only if each term is."""

from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import logic
from symgeo.kernel.rules.measure_ranges import enter
from symgeo.kernel.rules.ranges import member
from symgeo.strategies.measures.linearity import normal_forms, rewriting
from symgeo.strategies.measures.numbers import atoms
from symgeo.strategies.measures.scopes import folds
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sequences.finishing import finish
from symgeo.strategies.sequences.signs import for_each_member, member_signs, with_signs
from symgeo.strategies.sequences.stepping import Then, peeled
from symgeo.strategies.steps import having, in_cases
from symgeo.terms import RELATIONS, ZERO, Term, call, substitute, variables


def _culprit(context: Context, term: Term) -> Term | None:
    """The one unknown value, as a function of the index, that must be zero if the term is."""
    inside, point = enter(context, term.args[2:], term)
    body = member(term, point)
    suspects = [atom for atom in atoms(body) if atom.op == "apply" and point in atom.free and 0 in inside.signs(atom)]
    vanishing = [atom for atom in suspects if inside.expanded(substitute(body, {atom: ZERO})) is ZERO]
    return Term("lambda", (vanishing[0], point)) if len(vanishing) == 1 else None


def _all_zero(search: Search, goal: Goal, term: Term, depth: int) -> Proof:
    """The sum is at most 0. Once its terms are known to vanish, the other sums are written without them."""
    culprit = _culprit(goal.context, term)
    if culprit is None:
        return None

    def simplified(more: Goal) -> Proof:
        formulas = [more.proposition, *(fact for fact in more.context.facts if fact.op in RELATIONS)]
        equalities = normal_forms(search, more.context, formulas)
        return rewriting(search, more, equalities, partial(_settled, search, depth=depth))

    lemma = for_each_member(search, goal.context, term, lambda index: call("==", member(culprit, index), 0), depth)
    return lemma and having(search, goal, lemma.fact, shown=lemma.proof, then=simplified)


def _settled(search: Search, goal: Goal, depth: int) -> Proof:
    """The facts may now contradict one another, as that weights which vanish add up to 1."""
    return with_signs(search, goal, partial(finish, search, depth=depth)) or search.by(logic.absurd, goal)


def _when_empty(search: Search, goal: Goal, count: Term, depth: int) -> Proof:
    for n in variables(count)[:1]:
        root = goal.context.expanded(n - count)
        written = partial(peeled, search, models=[], depth=depth, then=partial(finish, search, depth=depth))
        return search.by(logic.eliminate, goal, n, root, plans={-1: written})
    return None


def unless_zero(search: Search, goal: Goal, term: Term, depth: int, then: Then) -> Proof:
    """Go on where a sum, or a number of terms, is positive, and settle the goal where it is zero."""
    signs = goal.context.signs(term)
    if signs == {1}:
        return then(goal)
    if -1 in signs and (term.op != "summation" or -1 in member_signs(goal.context, term)):
        return None

    def at_zero(case: Goal) -> Proof:
        if term.op != "summation":
            return _when_empty(search, case, term, depth)
        return finish(search, case, 0) or _all_zero(search, case, term, depth)

    return in_cases(search, goal, call(">", term, 0), if_so=then, if_not=at_zero)


def by_vanishing(search: Search, goal: Goal, depth: int) -> Proof:
    """For a goal that says, or that follows from, that a sum is not zero."""
    if goal.proposition.op not in ("!=", "<", ">", "=="):
        return None
    sums = [part for part in folds([goal.proposition]) if part.op == "summation"]
    unsure = [part for part in sums if 0 in goal.context.signs(part)]
    return first(unless_zero(search, goal, part, depth, partial(finish, search, depth=depth)) for part in unsure)
