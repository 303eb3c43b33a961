"""The state of one search for certificates. Nothing here is trusted: the kernel checks whatever is found."""

import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from math import inf
from typing import Any, TypeAlias

from symgeo.claims.claim import Hint
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, Rule, obligations
from symgeo.terms import RELATIONS, IllFormed, Term, unfold

Proof: TypeAlias = Certificate | None
Plan: TypeAlias = Certificate | int | Callable[[Goal], Proof]
Tactic: TypeAlias = Callable[["Search", Goal, int], Proof]


class OutOfTime(Exception):
    """Ends the whole search. A tactic that catches it must raise it again."""


class OutOfMoves(OutOfTime):
    """Ends one stage of the search, whose time is counted in moves."""


@lru_cache(maxsize=50_000)
def subgoals_of(rule: Rule, goal: Goal, args: tuple[Hashable, ...]) -> tuple[Goal, ...]:
    """Rules are pure, so an answer serves every search. The kernel's own check does not see this cache."""
    return tuple(item for item in obligations(rule, goal, args) if isinstance(item, Goal))


class Search:
    """`depth` is how many costly moves (a derivative, a case split, a substitution) a proof may still nest.

    The caller deepens it from 0. Tactics limit themselves by counts and never by the clock, so that what is found
    does not depend on the machine. A move is one rule tried on one goal, and the caller may set `moves_left` for a
    stage. The limit of `seconds`, in CPU time, only ends the whole search.
    """

    def __init__(self, tactic: Tactic, *, seconds: float = 20.0, hints: Iterable[Hint] = ()) -> None:
        self._deadline = time.process_time() + seconds
        self.moves_left = inf
        self.wants_solver = False  # set where real algebra found no certificate, and z3 might still succeed
        self.trusts_solver = False
        self.memory: dict[Hashable, Any] = {}
        self._tactic = tactic
        self._hints = tuple(hints)
        self._proofs: dict[Goal, Certificate] = {}
        self._failed_at: dict[Goal, int] = {}
        self._open: set[Goal] = set()
        self._rejected: set[Hashable] = set()
        self._blockers: dict[Goal, Goal] = {}

    def check_time(self) -> None:
        if time.process_time() > self._deadline:
            raise OutOfTime

    def trust_solver(self) -> None:
        """From now on z3's word counts as a proof, so what has failed may be tried again."""
        self.trusts_solver = True
        self._failed_at.clear()

    def hints(self, kind: str) -> list[Term]:
        return [unfold(term) for hint in self._hints if hint.kind == kind for term in hint.terms]

    def prove(self, goal: Goal, depth: int = 0) -> Proof:
        if goal in self._proofs:
            return self._proofs[goal]
        if depth < 0 or goal in self._open or self._failed_at.get(goal, -1) >= depth or len(self._open) > 60:
            return None
        self.check_time()
        self._open.add(goal)
        try:
            proof = self._tactic(self, goal, depth)
        except (Rejected, IllFormed):
            proof = None
        finally:
            self._open.remove(goal)
        if proof:
            self._proofs[goal] = proof
        else:
            self._failed_at[goal] = depth
        return proof

    def shows(self, context: Context, proposition: Term, depth: int = 0) -> bool:
        return self.prove(Goal(context, proposition), depth) is not None

    def subgoals(self, rule: Rule, goal: Goal, *args: Hashable) -> list[Goal] | None:
        """What the rule would leave, or None if it rejects."""
        if (rule, goal, args) not in self._rejected:
            self.moves_left -= 1
            if self.moves_left < 0:
                raise OutOfMoves
            try:
                return list(subgoals_of(rule, goal, args))
            except Rejected:
                self._rejected.add((rule, goal, args))
        return None

    def by(
        self, rule: Rule, goal: Goal, *args: Hashable, depth: int = 0, plans: Mapping[int, Plan] | None = None
    ) -> Proof:
        """Apply a rule and prove what it leaves, in order, at `depth`.

        `plans` treats the goals at some positions (negative from the end) otherwise: with a certificate, at another
        depth, or by a function of the goal.
        """
        subgoals = self.subgoals(rule, goal, *args)
        if subgoals is None:
            return None
        special = {index % len(subgoals): plan for index, plan in (plans or {}).items()} if subgoals else {}
        children = []
        for index, subgoal in enumerate(subgoals):
            plan = special.get(index, depth)
            if isinstance(plan, Certificate):
                child: Proof = plan
            else:
                child = self.prove(subgoal, plan) if isinstance(plan, int) else plan(subgoal)
            if child is None:
                if not rule.method:
                    self._blockers[goal] = subgoal
                return None
            children.append(child)
        return Certificate(rule, args, tuple(children))

    def stuck_at(self, goal: Goal) -> Goal:
        """The part of an unproved goal that held it up, followed through bookkeeping down to the first relation."""
        seen = {goal}
        while goal.proposition.op not in RELATIONS:
            blocker = self._blockers.get(goal, goal)
            if blocker in seen or blocker in self._proofs:
                break
            goal = blocker
            seen.add(goal)
        return goal


def first(proofs: Iterable[Proof]) -> Proof:
    """The first attempt that succeeds. Pass a generator, so that later ones are not made."""
    return next(filter(None, proofs), None)
