"""The search for certificates about unknown sequences, and about products, maxima and minima over a range."""

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import negation
from symgeo.kernel.rules import logic
from symgeo.strategies import measures
from symgeo.strategies.measures.models import fails_in_a_model
from symgeo.strategies.measures.numbers import as_numbers
from symgeo.strategies.measures.scopes import folds, totals, unknowns
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.sequences.explicit import subject
from symgeo.strategies.sequences.relations import nesting_of, prove_relation
from symgeo.strategies.steps import in_cases
from symgeo.strategies.subjects import Subject
from symgeo.terms import RELATIONS

SUBJECT: Subject = subject(prove_relation)


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried on every goal of every kind; returns at once if the goal is not of this subject."""
    proof = measures.attack(search, goal, depth, prove_relation) or _before_closed_forms(search, goal, depth)
    if proof or goal.proposition.op not in RELATIONS or any(symbol.op != "var" for symbol in goal.proposition.free):
        return proof
    if not totals(fact for fact in goal.context.facts if fact.op in RELATIONS):
        return _by_contradiction(search, goal, depth)
    # Scalar methods would multiply these facts, and then ask at length whether the multipliers are defined.
    proof = as_numbers(search, goal, depth) or _by_contradiction(search, goal, depth)
    if proof is None and not folds([goal.proposition]):
        raise Rejected("no other method knows more of the sums among the facts")
    return proof


def _before_closed_forms(search: Search, goal: Goal, depth: int) -> Proof:
    """An explicit product is more easily bounded factor by factor than as a quotient of gamma functions."""
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    if not depth or relation.op not in ("<", "<=", ">", ">=") or unknowns(relation) or nesting_of(search):
        return None
    has_product = any(part.op == "product" and part.free for part in folds([relation]))
    return SUBJECT.attack(search, goal, depth) if has_product else None


def _by_contradiction(search: Search, goal: Goal, depth: int) -> Proof:
    """A goal that mentions no sequence, as a bound on a number of mistakes, may follow from a fact that does."""
    relation = goal.proposition
    if depth < 1 or nesting_of(search):
        return None
    facts = [fact for fact in goal.context.facts if fact.op in RELATIONS and fact.free & relation.free]
    facts = [fact for fact in facts if unknowns(fact) and any(f.op == "forall" for f in goal.context.facts)]
    if not facts or negation(relation) in goal.context.facts or fails_in_a_model(search, goal.context, relation):
        return None

    def contradiction(case: Goal) -> Proof:
        return first(search.by(logic.contradicts, case, fact, depth=depth) for fact in facts)

    def impossible(case: Goal) -> Proof:
        return search.by(logic.absurd, case, plans={0: contradiction})

    return in_cases(search, goal, relation, if_so=0, if_not=impossible)
