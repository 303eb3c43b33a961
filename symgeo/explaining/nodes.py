"""A certificate together with the goal at each of its rules."""

from __future__ import annotations

import inspect
from functools import cached_property
from typing import Any

from symgeo.kernel.goals import Certificate, Goal, obligations
from symgeo.terms import Term

_BOOKKEEPING = ("defined", "integer", "is_matrix_value")


class Node:
    def __init__(self, goal: Goal, certificate: Certificate, seen: dict[tuple[Goal, int], Node] | None = None) -> None:
        self.goal, self._certificate = goal, certificate
        self._seen = {} if seen is None else seen
        self.rule = certificate.rule
        self.name = self.rule.id

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The rule's arguments, by the names of its parameters."""
        names = list(inspect.signature(self.rule.reduce).parameters)[1:]
        return dict(zip(names, self._certificate.args, strict=False))

    @cached_property
    def children(self) -> list[Node]:
        left = obligations(self.rule, self.goal, self._certificate.args)
        goals = [item for item in left if isinstance(item, Goal)]
        return [
            self._seen.setdefault((goal, id(proof)), Node(goal, proof, self._seen))
            for goal, proof in zip(goals, self._certificate.children, strict=True)
        ]

    @property
    def statement(self) -> Term:
        """What is to be shown, without the demand that it be defined."""
        proposition = self.goal.proposition
        return proposition.args[0] if proposition.op == "valid" else proposition

    @property
    def is_bookkeeping(self) -> bool:
        return self.statement.op in _BOOKKEEPING

    @cached_property
    def methods(self) -> tuple[str, ...]:
        """Those of the rules here and below, in order of first use."""
        found: dict[str, None] = {}
        pending, seen = [self._certificate], set()
        while pending:
            step = pending.pop()
            if id(step) not in seen:
                seen.add(id(step))
                found[step.rule.method] = None
                pending += reversed(step.children)
        return tuple(filter(None, found))

    def new_facts(self, child: Node) -> list[Term]:
        return [fact for fact in child.goal.context.facts if fact not in self.goal.context.facts]
