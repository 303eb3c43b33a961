"""Finds certificates that a goal's denial, read as polynomial constraints, has no real solution."""

from contextlib import suppress
from functools import cached_property

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.polynomials.refutation import Refutation
from symgeo.kernel.polynomials.relaxation import relaxation
from symgeo.kernel.rules import polynomial
from symgeo.strategies.polynomials.derivations import Row, written
from symgeo.strategies.polynomials.guide import Guide
from symgeo.strategies.polynomials.methods import EFFORTS, refute
from symgeo.strategies.polynomials.systems import System, settled
from symgeo.strategies.search import Proof, Search, first
from symgeo.terms import Term, subterms

_Z3_EFFORT = (30_000, 300_000, 3_000_000)


def by_polynomials(
    search: Search, goal: Goal, facts: tuple[Term, ...], depth: int, readings: tuple[bool, ...] = (False, True)
) -> Proof:
    """Prove a relation, or `false`, from some of the facts. Whatever is not polynomial is an unknown with bounds.

    Each of the `readings` says whether radicands are factored.
    """
    relations = polynomial.denial(goal, facts)
    nodes = (node for relation in relations for node in subterms(relation))
    has_roots = any(node.op == "pow" and not goal.context.known.is_integer(node.args[1]) for node in nodes)
    readings = readings if has_roots else (False,)
    problems = [problem for factored in readings if (problem := _problem(search, goal, facts, factored))]
    for effort in EFFORTS:
        # Where z3 has found no solution, a certificate exists, so every method is worth its cost.
        due = [problem for problem in problems if effort <= depth or problem.has_solution is False]
        if proof := first(problem.by_certificate(search, effort) for problem in due):
            return proof
    return first(problem.by_solver(search, depth) for problem in problems)


def _problem(search: Search, goal: Goal, facts: tuple[Term, ...], factored: bool) -> "_Problem | None":
    """None if the relaxation is too large, or has a solution."""
    key = "polynomials", goal, facts, factored
    if key not in search.memory:
        search.memory[key] = None
        with suppress(Rejected):
            problem = _Problem(goal, facts, factored)
            search.memory[key] = None if problem.has_solution else problem
    return search.memory[key]


class _Problem:
    """One relaxation of one goal, and the efforts that have failed on it."""

    def __init__(self, goal: Goal, facts: tuple[Term, ...], factored: bool) -> None:
        self._goal, self._arguments = goal, (facts, factored)
        self._relaxed = relaxation(goal.context.known, polynomial.denial(goal, facts), factored)
        self._guide = Guide(self._relaxed, _Z3_EFFORT[0])
        self._failed: set[int] = set()
        self.has_solution = self._guide.has_solution(range(len(self._relaxed.lines)))

    def by_certificate(self, search: Search, effort: int) -> Proof:
        if effort not in self._failed:
            with suppress(Rejected):
                if refutation := self._refutation(search, effort):
                    return search.by(polynomial.by_refutation, self._goal, *self._arguments, refutation)
            self._failed.add(effort)
        return None

    def by_solver(self, search: Search, depth: int) -> Proof:
        """The last resort, which the search allows only once it has failed without it."""
        search.wants_solver |= self._guide.can_judge
        if not (search.trusts_solver and self._guide.can_judge):
            return None
        return search.by(polynomial.by_z3, self._goal, *self._arguments, _Z3_EFFORT[min(depth, len(_Z3_EFFORT) - 1)])

    @cached_property
    def _relevant(self) -> list[int]:
        """The places of the constraints that matter."""
        places = self._guide.core() if self.has_solution is False else range(len(self._relaxed.lines))
        return [place for place in places if place >= len(self._relaxed.unknowns)]

    def _refutation(self, search: Search, effort: int) -> Refutation | None:
        ring, unknowns, lines = self._relaxed
        rows = [Row(line.poly, line.signs) for line in lines]
        constraints = [rows[place] for place in self._relevant]
        ending = settled(lambda: refute(search, System(ring, rows[: len(unknowns)], constraints), [effort]))
        return None if ending is None else written(rows, ending)
