"""Takes the idle steps out of a proof: facts that it never needs, and case splits that make no difference.

Tactics add whatever may help. Without this, a verdict would assume every cited theorem that was tried along the way.
"""

from collections.abc import Hashable
from contextlib import suppress

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate, Goal
from symgeo.kernel.rules import algebra
from symgeo.strategies.search import subgoals_of

_MOST_WORK = 3_000  # rules replayed, and parts of their arguments


def _size(data: Hashable) -> int:
    """A rule with a long argument, such as a subdivision into boxes, is as slow to replay as many rules."""
    return 1 + sum(map(_size, data)) if isinstance(data, tuple) else 0


def _only_adds_facts(goal: Goal, subgoal: Goal) -> bool:
    return subgoal.proposition is goal.proposition and set(goal.context.facts) < set(subgoal.context.facts)


class _Pruner:
    def __init__(self) -> None:
        self._work_left = _MOST_WORK
        self._proves: dict[tuple[Goal, int], bool] = {}
        self._pruned: dict[tuple[Goal, int], Certificate] = {}

    def proves(self, goal: Goal, proof: Certificate) -> bool:
        key = goal, id(proof)
        if key not in self._proves:
            self._proves[key] = False
            self._work_left -= _size(proof.args)
            with suppress(Rejected):
                left = subgoals_of(proof.rule, goal, proof.args) if self._work_left > 0 else None
                fits = left is not None and len(left) == len(proof.children)
                self._proves[key] = fits and all(map(self.proves, left or (), proof.children))
        return self._proves[key]

    def pruned(self, goal: Goal, proof: Certificate) -> Certificate:
        if not proof.children or self._work_left <= 0:
            return proof
        key = goal, id(proof)
        if key not in self._pruned:
            subgoals = subgoals_of(proof.rule, goal, proof.args)
            # Later steps go first, since an earlier fact may be needed only by one of them.
            children = tuple(map(self.pruned, subgoals, proof.children))
            shortcuts = (
                child
                for subgoal, child in zip(subgoals, children, strict=True)
                if _only_adds_facts(goal, subgoal) and self.proves(goal, child)
            )
            self._pruned[key] = next(shortcuts, proof._replace(children=children))
        return self._pruned[key]


def _quick_to_replay(goal: Goal, proof: Certificate, done: dict[tuple[Goal, int], Certificate]) -> Certificate:
    """Most of what is evident is so from the facts as they are written."""
    key = goal, id(proof)
    if key not in done:
        done[key] = proof
        if proof.rule is algebra.evident:
            with suppress(Rejected):
                subgoals_of(algebra.evident, goal, (True,))
                done[key] = Certificate(algebra.evident, (True,))
        elif proof.children:
            pairs = zip(subgoals_of(proof.rule, goal, proof.args), proof.children, strict=True)
            done[key] = proof._replace(children=tuple(_quick_to_replay(*pair, done) for pair in pairs))
    return done[key]


def pruned(goal: Goal, proof: Certificate) -> Certificate:
    with suppress(Rejected, RecursionError):
        return _quick_to_replay(goal, _Pruner().pruned(goal, proof), {})
    return proof
