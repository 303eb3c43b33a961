"""Finds certificates that a goal's denial, read as polynomial constraints, has no real solution."""

from contextlib import suppress

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.polynomials.refutation import Refutation
from symgeo.kernel.polynomials.relaxation import relaxation
from symgeo.kernel.rules import polynomial
from symgeo.strategies.polynomials.derivations import Row, written
from symgeo.strategies.polynomials.guide import Guide
from symgeo.strategies.polynomials.methods import EFFORTS, refute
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
            key = "polynomials", goal, facts, factored
            if key not in search.memory:
                search.memory[key] = _Problem(goal, facts, factored)
            if proof := search.memory[key].attempt(search, min(depth, EFFORTS[-1])):
                return proof
    return None


class _Problem:
    """One relaxation of one goal, and how much has been tried on it."""

    def __init__(self, goal: Goal, facts: tuple[Term, ...], factored: bool) -> None:
        self._goal, self._arguments = goal, (facts, factored)
        self._relaxed = relaxation(goal.context.known, polynomial.denial(goal, facts), factored)
        self._guide = Guide(self._relaxed, _Z3_EFFORT[0])
        self._has_solution = self._guide.has_solution(range(len(self._relaxed.lines)))
        self._tried = 0

    def attempt(self, search: Search, effort: int) -> Proof:
        if self._has_solution:
            return None
        # Where z3 has found no solution, a certificate exists, so every method is worth its cost.
        efforts = EFFORTS[self._tried : None if self._has_solution is False else effort + 1]
        if efforts and (refutation := self._refutation(search, efforts)):
            return search.by(polynomial.by_refutation, self._goal, *self._arguments, refutation)
        self._tried += len(efforts)
        if not self._guide.can_judge:
            return None
        return search.by(polynomial.by_z3, self._goal, *self._arguments, _Z3_EFFORT[effort])

    def _refutation(self, search: Search, efforts: range) -> Refutation | None:
        ring, unknowns, lines = self._relaxed
        rows = [Row(line.poly, line.signs) for line in lines]
        places = self._guide.core() if self._has_solution is False else range(len(rows))
        constraints = [rows[place] for place in places[len(unknowns) :]]
        ending = settled(lambda: refute(search, System(ring, rows[: len(unknowns)], constraints), efforts))
        return None if ending is None else written(rows, ending)
