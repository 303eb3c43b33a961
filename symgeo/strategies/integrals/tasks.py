"""One integral under attack, and the moves that can be made on it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Certificate, Goal, Rule
from symgeo.kernel.regularity import continuity
from symgeo.kernel.rules.integrals import Closed, Integral
from symgeo.strategies.integrals.questions import open_questions
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import having
from symgeo.strategies.subjects import SUBJECTS
from symgeo.terms import RELATIONS, Term, call, conjuncts, fresh, is_infinite


class Move(NamedTuple):
    """A rule that turns the integral into another term.

    `facts` hold between the ends and help to compare integrands there; `comparison` does that outright.
    With `needs_convergence`, an integral that must be shown to exist is tested, not evaluated.
    """

    rule: Rule
    args: tuple[Hashable, ...] = ()
    facts: tuple[Term, ...] = ()
    comparison: Proof = None
    needs_convergence: bool = False


@dataclass(frozen=True)
class Task:
    search: Search
    integral: Integral
    depth: int

    @property
    def x(self) -> Term:
        return self.integral.x

    @property
    def body(self) -> Term:
        return self.integral.body

    @property
    def lo(self) -> Term:
        return self.integral.lo

    @property
    def hi(self) -> Term:
        return self.integral.hi

    @property
    def context(self) -> Context:
        return self.integral.context

    @cached_property
    def inside(self) -> Context:
        return self.integral.inside

    def new_variable(self, *terms: Term) -> Term:
        return fresh("t", self.x, self.body, self.lo, self.hi, *self.context.facts, *terms)

    def changed(self, **parts: Term) -> Task:
        return Task(self.search, self.integral._replace(**parts), self.depth)  # type: ignore[arg-type]

    def is_constant(self, term: Term) -> bool:
        return self.x not in term.free

    def around(self, term: Term) -> Context:
        return self.context if self.is_constant(term) else self.inside

    def tidy(self, term: Term) -> Term:
        return term if is_infinite(term) or not term.args else self.around(term).simplified(term)

    def shows(self, relation: Term) -> bool:
        context = self.around(relation)
        return context.known.shows(relation) or self.search.shows(context, relation, self.depth)

    def sign(self, term: Term) -> int:
        """1 or -1 if the term is never of the other sign, and 0 if that is not known."""
        signs = self.around(term).signs(term)
        if signs >= {-1, 1}:
            term = self.tidy(term)
            signs = self.around(term).signs(term)
        if not signs >= {-1, 1}:
            return -1 if -1 in signs else 1
        return next((side for side in (1, -1) if self.shows(call(">=", side * term, 0))), 0)

    def needed_sign(self, term: Term) -> int:
        sign = self.sign(term)
        if not sign:
            self.ask(call(">", self.tidy(term), 0))
        return sign

    def doubts(self, proposition: Term) -> list[Term]:
        """The parts of a proposition that relate parameters and are not shown."""
        parts = conjuncts(proposition.args[0] if proposition.op == "valid" else proposition)
        known = self.integral.over(self.body).free
        relations = (part for part in parts if part.op in RELATIONS and part.free and part.free <= known)
        return [part for part in relations if not self.shows(part)]

    def ask(self, proposition: Term) -> None:
        questions = open_questions(self.search, self.context)
        questions += [doubt for doubt in self.doubts(proposition) if doubt not in questions]

    def closed_for(self, term: Term) -> Closed:
        """The ends up to which the term can be shown continuous."""
        conditions = continuity(term, self.x)

        def reaches(end: Term, closed: Closed) -> bool:
            context = self.integral.segment(closed).over(self.context)
            return not is_infinite(end) and all(self.search.shows(context, part, self.depth) for part in conditions)

        return reaches(self.lo, (True, False)), reaches(self.hi, (False, True))

    def prove_all(self, goals: Iterable[Goal], move: Move) -> list[Certificate] | None:
        proofs = []
        for goal in goals:
            kind = goal.proposition.op
            if kind == "evaluates":
                proof = move.comparison or self._prove(goal, move.facts)
            elif kind == "defined" and move.needs_convergence and goal.proposition.args[0].op == "integrate":
                proof = SUBJECTS["integrate"].converges(self.search, goal, self.depth)
            else:
                proof = self._prove(goal, ())
            if proof is None:
                self.ask(goal.proposition)
                return None
            proofs.append(proof)
        return proofs

    def _prove(self, goal: Goal, facts: tuple[Term, ...]) -> Proof:
        if not facts:
            return self.search.prove(goal, self.depth)
        return having(self.search, goal, facts[0], shown=self.depth, then=lambda rest: self._prove(rest, facts[1:]))
