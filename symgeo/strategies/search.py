"""The state of one search for certificates. Nothing here is trusted: the kernel checks whatever is found."""

import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from symgeo.claims.claim import Hint
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal, Rule, obligations
from symgeo.terms import Term, unfold

Proof: TypeAlias = Certificate | None
Plan: TypeAlias = Certificate | int | Callable[[Goal], Proof]
Tactic: TypeAlias = Callable[["Search", Goal, int], Proof]


class OutOfTime(Exception):
    pass


class Search:
    """`depth` is how many costly moves (a derivative, a case split, a substitution) a proof may still nest.

    The caller deepens it from 0. Tactics limit themselves by counts and never by the clock, so that what is found
    does not depend on the machine; the deadline only ends the whole search.
    """

    def __init__(self, tactic: Tactic, *, seconds: float = 20.0, hints: Iterable[Hint] = ()) -> None:
        self.deadline = time.monotonic() + seconds
        self.memory: dict[Hashable, Any] = {}
        self._tactic = tactic
        self._hints = tuple(hints)
        self._proofs: dict[Goal, Certificate] = {}
        self._failed_at: dict[Goal, int] = {}
        self._open: set[Goal] = set()
        self._rejected: set[Hashable] = set()

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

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
        except Rejected:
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
            try:
                return [item for item in obligations(rule, goal, args) if isinstance(item, Goal)]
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
                return None
            children.append(child)
        return Certificate(rule, args, tuple(children))


def first(proofs: Iterable[Proof]) -> Proof:
    """The first attempt that succeeds. Pass a generator, so that later ones are not made."""
    return next(filter(None, proofs), None)
