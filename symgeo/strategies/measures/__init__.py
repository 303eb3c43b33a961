"""The search for certificates about unknown functions, their finite sums, and their integrals over a measure."""

from functools import lru_cache

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import logic, measures
from symgeo.kernel.rules.measure_ranges import UNIVERSALS, is_total
from symgeo.strategies.measures.convergence import converges, derivatives, differentiated
from symgeo.strategies.measures.examples import evidence, instances
from symgeo.strategies.measures.relations import prove_relation
from symgeo.strategies.measures.scopes import nesting, unknowns
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import BINDERS, RELATIONS, Term, conjuncts, subterms

__all__ = ["attack", "evidence", "instances"]

_LONGEST_EXPLICIT_SUM = 8
_RANGED = frozenset({"summation", "integral_over", *UNIVERSALS})


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried first on every goal of every kind; returns at once if the goal is not of this subject."""
    proposition = goal.proposition
    op = proposition.op
    core = proposition.args[0] if op in ("valid", "defined") else proposition
    if op == "is_measure_value":
        return search.by(measures.a_measure, goal)
    if op == "fails":
        return _fails(search, goal, depth)
    if op in ("exists", "and", "or", "evaluates"):
        return None
    if _has_listed_range(proposition) and (proof := search.by(measures.write_out, goal, depth=depth)):
        return proof
    if core.op == "is_finite":
        return search.by(measures.finiteness, goal, depth=depth)
    if not unknowns(proposition):
        return None
    if core.op in UNIVERSALS and search.subgoals(measures.at_any_point, goal):
        proof = nesting(search, measures.at_any_point, goal, depth=depth)
    elif op == "defined" and is_total(core):
        proof = converges(search, goal, depth)
    elif op == "valid" and core.op in RELATIONS and derivatives(core):
        proof = differentiated(search, goal, depth)
    elif op == "valid" and core.op in RELATIONS:
        proof = search.by(logic.well_formed, goal, depth=depth)
    elif op in RELATIONS:
        proof = prove_relation(search, goal, depth)
    else:
        return None
    if proof is None and _is_plain(proposition):
        raise Rejected("no other method knows more of unknown functions")
    return proof


@lru_cache(maxsize=20_000)
def _has_listed_range(proposition: Term) -> bool:
    """Long explicit sums are left to the methods that find closed forms."""
    for node in subterms(proposition, bound=True):
        points = measures.listed_points(node) if node.op in _RANGED else None
        if points is not None and (node.op != "summation" or unknowns(node) or len(points) <= _LONGEST_EXPLICIT_SUM):
            return True
    return False


def _is_plain(proposition: Term) -> bool:
    """Whether it holds nothing but arithmetic, unknown functions and their totals."""
    return not any(
        node.op.startswith("matrix") or (node.op in BINDERS and not (node.op in _RANGED and unknowns(node)))
        for node in subterms(proposition, bound=True)
    )


def _fails(search: Search, goal: Goal, depth: int) -> Proof:
    (statement,) = goal.proposition.args
    if statement.op in UNIVERSALS:
        points = measures.listed_points(statement) or []
        return first(search.by(measures.fails_at, goal, point, depth=depth) for point, _ in points)
    parts = range(len(conjuncts(statement)))
    return first(search.by(measures.fails_in_part, goal, index, depth=depth) for index in parts)
