"""The search for certificates about vectors, matrices and unknown functions with properties."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import algebra, domains, logic, matrices, matrix_signs, measures, unknowns
from symgeo.kernel.rules.ranges import FOLDS, is_fold
from symgeo.strategies import sequences
from symgeo.strategies.matrices import definiteness, equations
from symgeo.strategies.matrices.examples import evidence, instances
from symgeo.strategies.measures.universals import with_instances
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import at_once
from symgeo.strategies.vectors import relations
from symgeo.strategies.vectors.lemmas import as_square, put_in
from symgeo.strategies.vectors.potentials import by_potential
from symgeo.strategies.vectors.properties import described
from symgeo.terms import BINDERS, RELATIONS, ZERO, Term, fresh, subterms
from symgeo.terms.matrices import (
    OPS,
    PROPERTIES,
    SPECTRAL,
    has_matrices,
    has_random_part,
    is_random,
    normed_part,
    squared_part,
    without_roots,
)

__all__ = ["attack", "evidence", "instances"]

_PROPERTIES = {
    "is_equal": equations.equal,
    "is_invertible": equations.invertible,
    "is_full_rank": definiteness.full_rank,
    "is_positive_definite": definiteness.definite,
    "is_positive_semidefinite": definiteness.definite,
}
_NOT_BY_SIGNS = SPECTRAL | {"value_at", "gradient_at", "matrix_item", "summation", "range_min", "range_max"}
_VALUES = {
    "is_matrix_value": matrices.matrix_value,
    "is_field_value": unknowns.function_value,
    "is_sequence_of_matrices_value": unknowns.function_value,
}


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried first on every goal of every kind; returns at once if the goal is not of this subject."""
    proposition, op = goal.proposition, goal.proposition.op
    if op == "valid" and proposition.args[0].op in unknowns.PROPERTIES:
        ways = (
            search.by(unknowns.explicit_property, goal, is_smooth, depth=max(depth, 1)) for is_smooth in (True, False)
        )
        return search.by(unknowns.has_gradient, goal) or first(ways)
    if op in _VALUES:
        return search.by(_VALUES[op], goal, depth=depth)
    if not has_matrices(proposition):
        return _without_matrices(search, goal, depth)
    if op in ("valid", "fails") and (term := next(_open_derivatives(goal), None)):
        # The normal form rewrites a gradient by its equation.
        onward = partial(put_in, search, term, depth) if term.op == "diff" else depth
        return search.by(matrices.chain_rule, goal, term, depth=depth, plans={-1: onward})
    if op == "valid" and proposition.args[0].op in PROPERTIES:
        equations.note_inverses(search, proposition.args[0])
        return search.by(logic.well_formed, goal, depth=depth)
    if op == "undefined":
        return _undefined(search, goal, depth)
    if op == "fails" and proposition.args[0].op in PROPERTIES:
        return _fails(search, goal, depth)
    if op == "defined" and proposition.args[0].op in OPS:
        return _defined(search, goal, depth)
    if op not in RELATIONS and op not in PROPERTIES:
        return None
    proof = search.by(algebra.evident, goal) or _by_method(search, goal, depth)
    return proof or _by_other_subjects(search, goal, depth)


def _by_other_subjects(search: Search, goal: Goal, depth: int) -> Proof:
    """Raises `Rejected` where the methods for numbers would only wander."""
    operators = [part for part in subterms(goal.proposition) if part.op in BINDERS - {"lambda"} and has_matrices(part)]
    if not all(is_fold(part) and _sequences_in(part) for part in operators):
        return None
    if operators or _has_recurrence(goal):
        is_due = depth and goal.proposition.op in RELATIONS
        if proof := (by_potential(search, goal, depth) if is_due else None) or sequences.attack(search, goal, depth):
            return proof
    raise Rejected("no other method knows more of matrices")


def _sequences_in(term: Term) -> set[Term]:
    return {x for x in term.free if x.op in ("function", "sequence_of_matrices")}


def _has_recurrence(goal: Goal) -> bool:
    ranges = (fact for fact in goal.context.facts if fact.op == "forall" and has_matrices(fact))
    return any(_sequences_in(goal.proposition) & fact.free for fact in ranges)


def _is_explicit(term: Term) -> bool:
    return all(symbol.op not in ("matrix", "field", "sequence_of_matrices") for symbol in term.free)


def _open_derivatives(goal: Goal) -> Iterator[Term]:
    known = {fact.args[0] for fact in goal.context.facts if fact.op in ("==", "is_equal")}
    for part in subterms(goal.proposition):
        if part.op in ("diff", "matrix_gradient") and has_matrices(part) and part not in known:
            yield part


def _defined(search: Search, goal: Goal, depth: int) -> Proof:
    return (
        search.by(domains.part_of_fact, goal)
        or (search.by(matrices.by_entries, goal, depth=depth) if _is_explicit(goal.proposition) else None)
        or search.by(matrices.matrix_defined, goal, depth=depth)
        or search.by(matrices.by_entries, goal, depth=depth)
    )


def _by_method(search: Search, goal: Goal, depth: int) -> Proof:
    proposition = goal.proposition
    is_square = proposition.op == ">=" and proposition.args[1] is ZERO and squared_part(proposition.args[0])
    if is_square and (proof := as_square(search, goal, depth)):
        return proof
    if _is_explicit(proposition):
        has_ranges = any(part.op in FOLDS for part in subterms(proposition))
        if has_ranges and (proof := search.by(measures.write_out, goal, depth=depth)):
            return proof
        if (left := search.subgoals(matrices.by_entries, goal)) is not None and goal not in left:
            return search.by(matrices.by_entries, goal, depth=depth)
    proof = with_instances(search, goal, partial(_in_any_size, search, depth=depth))
    # Equations between entries are slow to use, so they wait until the other methods have had their turn.
    is_due = depth >= 3 or not any(fact.op in ("is_equal", "is_orthogonal") for fact in goal.context.facts)
    if proof is None and is_due:
        return search.by(matrices.by_entries, goal, depth=depth)
    return proof


def _in_any_size(search: Search, goal: Goal, depth: int) -> Proof:
    """The methods ask in passing whether many a matrix is definite. Only the cheap ones answer them."""
    is_asked_in_passing = search.memory.get(_in_any_size, False)
    is_plain = not has_random_part(goal.proposition)
    search.memory[_in_any_size] = True
    try:
        if goal.proposition.op in RELATIONS:
            return _relation(search, goal, depth, is_plain)
        proof = _PROPERTIES.get(goal.proposition.op, equations.in_words)(search, goal, depth)
        return proof or (_by_form(search, goal, depth) if is_plain and not is_asked_in_passing else None)
    finally:
        search.memory[_in_any_size] = is_asked_in_passing


def _relation(search: Search, goal: Goal, depth: int, is_plain: bool) -> Proof:
    """The methods for numbers are slow to fail on norms, so there they come second."""
    parts = subterms(without_roots(goal.proposition))
    if is_plain and any(part.op in _NOT_BY_SIGNS or normed_part(part) for part in parts):
        is_left_to_numbers = depth and (_is_explicit(goal.proposition) or not _sequences_in(goal.proposition))
        return (
            search.by(matrices.matrix_algebra, goal, plans={0: partial(at_once, search)})
            or relations.prove_relation(search, goal, depth)
            or (equations.in_words(search, goal, depth - 1) if is_left_to_numbers else None)
        )
    return (
        equations.in_words(search, goal, 0)
        or (relations.prove_relation(search, goal, depth) if is_plain else None)
        or equations.in_words(search, goal, depth)
        or definiteness.with_signs(search, goal, depth)
    )


def _by_form(search: Search, goal: Goal, depth: int) -> Proof:
    name = fresh("v", goal.proposition, *goal.context.facts).data
    return search.by(matrix_signs.by_quadratic_form, goal, name, depth=depth)


def _without_matrices(search: Search, goal: Goal, depth: int) -> Proof:
    op = goal.proposition.op
    if op == "defined" and goal.proposition.args[0].op == "diff":
        return search.by(unknowns.has_gradient, goal, depth=depth)
    if op not in RELATIONS and op != "valid":
        return None
    if not described(goal.context).isdisjoint(goal.proposition.free):
        if op == "valid":
            return search.by(logic.well_formed, goal, depth=depth) if goal.proposition.args[0].op in RELATIONS else None
        by_relations = partial(relations.prove_relation, search, depth=depth)
        return search.by(algebra.evident, goal) or with_instances(search, goal, by_relations)
    return _about_numbers(search, goal, depth) if op in RELATIONS else None


def _about_numbers(search: Search, goal: Goal, depth: int) -> Proof:
    """Rid a goal about numbers of the facts about matrices, once they have said what they can."""
    facts = tuple(filter(has_matrices, goal.context.facts))
    if not facts:
        return None
    proof = search.by(algebra.evident, goal) or search.by(logic.forget, goal, facts, depth=depth)
    linked = [x for x in goal.proposition.free if any(x in fact.free for fact in facts)]
    if proof is None and not all(x.op == "var" and goal.context.known.is_integer(x) for x in linked):
        proof = with_instances(search, goal, partial(_in_any_size, search, depth=depth))
    return proof or _by_other_subjects(search, goal, depth)


def _undefined(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    partial_ops = ("matrix_inverse", "matrix_power", "eigmin", "eigmax", "entry", "gradient_at")
    parts = (part for part in subterms(term) if part.op in partial_ops and not is_random(part))
    return first(
        search.by(domains.outside_domain, goal, way, depth=depth) for way in range(len(domains.violations(term)))
    ) or first(search.by(domains.in_part, goal, part, depth=depth) for part in parts)


def _fails(search: Search, goal: Goal, depth: int) -> Proof:
    index = 0
    while search.subgoals(matrices.by_entries, goal, index) is not None:
        if proof := search.by(matrices.by_entries, goal, index, depth=depth):
            return proof
        index += 1
    return None
