"""The search for certificates about unknown functions, their finite sums, and their integrals over a measure."""

from functools import lru_cache

from flint import ctx

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.rules import domains, logic, measures
from symgeo.kernel.rules.measure_ranges import UNIVERSALS, is_total
from symgeo.kernel.rules.ranges import is_fold, member
from symgeo.strategies.measures.convergence import converges, derivatives, differentiated
from symgeo.strategies.measures.examples import evidence, instances
from symgeo.strategies.measures.grounding import sampled
from symgeo.strategies.measures.scopes import RANGED, is_plain, nesting, unknowns
from symgeo.strategies.points.numeric import truth
from symgeo.strategies.points.sampling import BITS
from symgeo.strategies.search import Proof, Search, Tactic, first
from symgeo.terms import RELATIONS, Term, conjuncts, subterms

__all__ = ["attack", "evidence", "instances"]

_LONGEST_EXPLICIT_SUM = 8


def attack(search: Search, goal: Goal, depth: int, prove_relation: Tactic) -> Proof:
    """For a goal of any kind; returns at once if it is not of this subject. Relations go to `prove_relation`."""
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
    if not unknowns(proposition) and (core is proposition or core.op != "forall"):
        return None
    if core.op in UNIVERSALS and search.subgoals(measures.at_any_point, goal):
        proof = nesting(search, measures.at_any_point, goal, depth=depth)
    elif op == "defined" and is_total(core):
        proof = converges(search, goal, depth)
    elif op == "defined" and is_fold(core):
        proof = search.by(domains.part_of_fact, goal) or search.by(domains.by_conditions, goal, depth=depth)
    elif op == "valid" and core.op in RELATIONS and derivatives(core):
        proof = differentiated(search, goal, depth)
    elif op == "valid" and core.op in RELATIONS:
        proof = search.by(logic.well_formed, goal, depth=depth)
    elif op in RELATIONS:
        proof = prove_relation(search, goal, depth)
    else:
        return None
    if proof is None and is_plain(proposition):
        raise Rejected("no other method knows more of unknown functions")
    return proof


@lru_cache(maxsize=20_000)
def _has_listed_range(proposition: Term) -> bool:
    """Long explicit sums are left to the methods that find closed forms."""
    for node in subterms(proposition, bound=True):
        points = measures.listed_points(node) if node.op in RANGED else None
        if points is not None and (len(points) <= _LONGEST_EXPLICIT_SUM or not _may_have_closed_form(node)):
            return True
    return False


def _may_have_closed_form(term: Term) -> bool:
    has_list = any(node.op == "listed" for node in subterms(term, bound=True))
    return term.op == "summation" and not unknowns(term) and not has_list


def _suspects(statement: Term) -> list[Term]:
    """The points of a universal statement's range at which it does not seem to hold."""
    listed = measures.listed_points(statement)
    if listed is None and statement.op != "forall":
        return []
    points = sampled(*statement.args[2:]) if listed is None else [point for point, _ in listed]
    with ctx.workprec(BITS):
        return [point for point in points if not truth(measures.written_out(member(statement, point)), {})]


def _fails(search: Search, goal: Goal, depth: int) -> Proof:
    (statement,) = goal.proposition.args
    if statement.op in UNIVERSALS:
        return first(search.by(measures.fails_at, goal, point, depth=depth) for point in _suspects(statement))
    parts = range(len(conjuncts(statement)))
    return first(search.by(measures.fails_in_part, goal, index, depth=depth) for index in parts)
