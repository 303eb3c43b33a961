"""The search for certificates about matrices."""

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import algebra, domains, logic, matrices
from symgeo.strategies.matrices import definiteness, equations
from symgeo.strategies.matrices.examples import evidence, instances
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import BINDERS, RELATIONS, Term, subterms, variables
from symgeo.terms.matrices import OPS, PROPERTIES, has_matrices, is_random

__all__ = ["attack", "evidence", "instances"]

_PROPERTIES = {
    "is_equal": equations.equal,
    "is_invertible": equations.invertible,
    "is_full_rank": definiteness.full_rank,
    "is_positive_definite": definiteness.definite,
    "is_positive_semidefinite": definiteness.definite,
}


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried first on every goal of every kind; returns at once if the goal is not of this subject."""
    proposition, op = goal.proposition, goal.proposition.op
    if not has_matrices(proposition):
        return _about_numbers(search, goal, depth) if op in RELATIONS else None
    if op == "is_matrix_value":
        return search.by(matrices.matrix_value, goal, depth=depth)
    if op == "valid" and proposition.args[0].op in PROPERTIES:
        equations.note_inverses(search, proposition.args[0])
        return search.by(logic.well_formed, goal, depth=depth)
    if op == "undefined":
        return _undefined(search, goal, depth)
    if op == "fails" and proposition.args[0].op in PROPERTIES:
        return _fails(search, goal, depth)
    if op == "defined" and proposition.args[0].op in OPS:
        return (
            search.by(domains.part_of_fact, goal)
            or (search.by(matrices.by_entries, goal, depth=depth) if _is_explicit(proposition) else None)
            or search.by(matrices.matrix_defined, goal, depth=depth)
            or search.by(matrices.by_entries, goal, depth=depth)
        )
    if op not in RELATIONS and op not in PROPERTIES:
        return None
    proof = search.by(algebra.evident, goal) or _by_method(search, goal, depth)
    if proof is None and not any(
        part.op in BINDERS - {"lambda"} and has_matrices(part) for part in subterms(proposition)
    ):
        raise Rejected("no other method knows more of matrices")
    return proof


def _is_explicit(term: Term) -> bool:
    return all(symbol.op != "matrix" for symbol in term.free)


def _by_method(search: Search, goal: Goal, depth: int) -> Proof:
    proposition = goal.proposition
    if _is_explicit(proposition) and search.subgoals(matrices.by_entries, goal) is not None:
        return search.by(matrices.by_entries, goal, depth=depth)
    if proposition.op in RELATIONS:
        proof = equations.in_words(search, goal, depth) or definiteness.with_signs(search, goal, depth)
    else:
        proof = _PROPERTIES.get(proposition.op, equations.in_words)(search, goal, depth)
    # Equations between entries are slow to use, so they wait until the other methods have had their turn.
    is_due = depth >= 3 or not any(fact.op in ("is_equal", "is_orthogonal") for fact in goal.context.facts)
    if proof is None and is_due:
        return search.by(matrices.by_entries, goal, depth=depth)
    return proof


def _about_numbers(search: Search, goal: Goal, depth: int) -> Proof:
    """Rid a goal about numbers of the facts about matrices, once they have said what they can."""
    facts = tuple(filter(has_matrices, goal.context.facts))
    if not facts:
        return None
    proof = search.by(algebra.evident, goal) or search.by(logic.forget, goal, facts, depth=depth)
    linked = (x for x in variables(goal.proposition) if any(x in fact.free for fact in facts))
    if proof is None and not all(map(goal.context.known.is_integer, linked)):
        proof = equations.in_words(search, goal, depth) or definiteness.with_signs(search, goal, depth)
    if proof is None:
        raise Rejected("no other method can use the facts about matrices")
    return proof


def _undefined(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    inverses = (
        part for part in subterms(term) if part.op in ("matrix_inverse", "matrix_power") and not is_random(part)
    )
    return search.by(matrices.singular, goal, depth=depth) or first(
        search.by(domains.in_part, goal, part, depth=depth) for part in inverses
    )


def _fails(search: Search, goal: Goal, depth: int) -> Proof:
    index = 0
    while search.subgoals(matrices.by_entries, goal, index) is not None:
        if proof := search.by(matrices.by_entries, goal, index, depth=depth):
            return proof
        index += 1
    return None
