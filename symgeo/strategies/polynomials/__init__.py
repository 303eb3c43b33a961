"""Finds certificates that a goal's denial, read as polynomial constraints, has no real solution."""

from contextlib import suppress

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.polynomials.relaxation import relaxation
from symgeo.kernel.rules import polynomial
from symgeo.strategies.polynomials.derivations import Row, written
from symgeo.strategies.polynomials.guide import Guide
from symgeo.strategies.polynomials.methods import refute
from symgeo.strategies.polynomials.systems import System, settled
from symgeo.strategies.search import Proof, Search
from symgeo.terms import Term, subterms

_Z3_EFFORT = (30_000, 300_000, 3_000_000)


def by_polynomials(search: Search, goal: Goal, facts: tuple[Term, ...], depth: int) -> Proof:
    """Prove a relation, or `false`, from some of the facts. Whatever is not polynomial is an unknown with bounds."""
    relations = polynomial.denial(goal, facts)
    nodes = (node for relation in relations for node in subterms(relation))
    has_roots = any(node.op == "pow" and not goal.context.known.is_integer(node.args[1]) for node in nodes)
    for factored in (False, True) if has_roots else (False,):
        with suppress(Rejected):
            if proof := _attempt(search, goal, facts, factored, min(depth, len(_Z3_EFFORT) - 1)):
                return proof
    return None


def _attempt(search: Search, goal: Goal, facts: tuple[Term, ...], factored: bool, level: int) -> Proof:
    key = "polynomials", goal, facts, factored
    if search.memory.get(key, -1) >= level:
        return None
    relaxed = relaxation(goal.context.known, polynomial.denial(goal, facts), factored)
    rows = [Row(line.poly, line.signs) for line in relaxed.lines]
    count, guide = len(relaxed.unknowns), Guide(relaxed, _Z3_EFFORT[0])
    has_solution = guide.has_solution(range(len(rows)))
    if has_solution:
        search.memory[key] = len(_Z3_EFFORT)
        return None
    places = guide.core() if has_solution is False else range(len(rows))
    # Where z3 has found no solution, a certificate exists, so every method is worth its cost.
    effort = len(_Z3_EFFORT) - 1 if has_solution is False else level
    ending = settled(
        lambda: refute(search, System(relaxed.ring, rows[:count], [rows[i] for i in places[count:]]), effort)
    )
    if ending is not None:
        return search.by(polynomial.by_refutation, goal, facts, factored, written(rows, ending))
    search.memory[key] = level
    return search.by(polynomial.by_z3, goal, facts, factored, _Z3_EFFORT[level]) if guide.can_judge else None
