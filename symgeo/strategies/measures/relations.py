"""Proves a relation that mentions unknown functions, their sums or their integrals."""

from collections.abc import Callable

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import difference
from symgeo.kernel.rules import finite_sums, logic
from symgeo.kernel.rules.finite_sums import is_opaque, rewritten
from symgeo.strategies.measures.linearity import normal_forms, pairs_of, rewriting
from symgeo.strategies.measures.scopes import reach, totals, unknowns
from symgeo.strategies.measures.splitting import split_sums
from symgeo.strategies.measures.termwise import by_terms, with_signs
from symgeo.strategies.measures.universals import with_instances
from symgeo.strategies.scalar.facts import related_facts
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import at_once, in_cases
from symgeo.terms import RELATIONS, ZERO, Term, call, subterms


def prove_relation(search: Search, goal: Goal, depth: int, *, splitting: bool = True) -> Proof:
    if (proof := _scalar(search, goal, depth)) or not totals([goal.proposition]):
        return proof
    context, formula = goal.context, goal.proposition
    facts = [fact for fact in context.facts if fact.op in RELATIONS]

    def normalised(others: list[Term], then: Callable[[Goal], Proof]) -> Proof:
        return rewriting(search, goal, normal_forms(search, context, [formula, *others]), then)

    def by_any_means(plain: Goal) -> Proof:
        return (
            _scalar(search, plain, depth)
            or (_in_pieces(search, plain, depth) if splitting else None)
            or _merged(search, plain, depth)
        )

    # Expanding would hide a square or a product whose sign is plain, so an inequality is first merged as it stands.
    is_equation = formula.op == "=="
    return (
        (None if is_equation else _merged(search, goal, depth, directly=True))
        or normalised([fact for fact in facts if _is_near(goal, fact)], lambda plain: _scalar(search, plain, 0))
        or (None if is_equation else _merged(search, goal, depth))
        or normalised(facts, by_any_means)
        or (_merged(search, goal, depth) if is_equation else None)
    )


def _merged(search: Search, goal: Goal, depth: int, *, directly: bool = False) -> Proof:
    def spans(relation: Term) -> int:
        return len({part.args[2:] for part in totals([goal.context.expanded(difference(relation)[0])])})

    def finish(rest: Goal) -> Proof:
        """What is left may hold totals over other ranges."""
        goes_on = not directly and 0 < spans(rest.proposition) < spans(goal.proposition)
        return _scalar(search, rest, depth) or (search.prove(rest, depth) if goes_on else None)

    def signed(plain: Goal) -> Proof:
        return _scalar(search, plain, 0) or by_terms(search, plain, depth, finish, directly)

    return signed(goal) if goal.proposition.op == "==" else with_signs(search, goal, signed)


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


def _scalar(search: Search, goal: Goal, depth: int) -> Proof:
    """Treat each value of an unknown function, and each total, as a variable."""
    if proof := at_once(search, goal):
        return proof
    return with_instances(search, goal, lambda wider: _on_variables(search, wider, depth))


def _on_variables(search: Search, goal: Goal, depth: int) -> Proof:
    if not any(map(is_opaque, subterms(goal.proposition))):
        return search.prove(goal, depth) if not unknowns(goal.proposition) else None
    return search.by(finite_sums.generalise, goal, plans={0: lambda plain: _by_cases(search, plain, depth)})


def _by_cases(search: Search, goal: Goal, depth: int) -> Proof:
    """Treat apart the points where a density in a power such as p**p vanishes."""
    bases = (node.args[0] for node in subterms(goal.proposition) if node.op == "pow" and node.args[1].free)
    base = next((base for base in bases if base.op == "var" and goal.context.signs(base) == {0, 1}), None)
    if base is None:
        return _uncluttered(search, goal, depth)
    return in_cases(
        search,
        goal,
        call("==", base, 0),
        if_so=lambda edge: search.by(logic.eliminate, edge, base, ZERO, depth=depth),
        if_not=lambda inside: _by_cases(search, inside, depth),
    )


def _uncluttered(search: Search, goal: Goal, depth: int) -> Proof:
    """Forget the facts about other things, and those that the simplest ones make evident."""
    facts = goal.context.facts
    related = related_facts(goal.context, goal.proposition)
    simple = Context(tuple(fact for fact in related if fact.size <= 3))
    kept = [fact for fact in related if fact.size <= 3 or not simple.known.shows(fact)]
    free = goal.proposition.free.union(*(fact.free for fact in kept))
    useless = tuple(fact for fact in facts if fact not in kept and not (fact.op == "integer" and fact.free <= free))
    return search.by(logic.forget, goal, useless, depth=depth) if useless else search.prove(goal, depth)
