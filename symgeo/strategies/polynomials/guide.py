"""z3 as a guide: it tells which systems have a solution, so that no certificate is sought, and which lines matter."""

from collections.abc import Sequence

import z3

from symgeo.kernel.polynomials.relaxation import Relaxation
from symgeo.kernel.polynomials.solver import assertion, is_within_reach, solver_for


class Guide:
    def __init__(self, relaxed: Relaxation, effort: int) -> None:
        self._count, self._effort = len(relaxed.unknowns), effort
        self._sizes = [(line.poly.total_degree(), len(line.poly)) for line in relaxed.lines]
        self.can_judge = is_within_reach(relaxed.lines)
        self._assertions = [assertion(line) for line in relaxed.lines] if self.can_judge else []

    def has_solution(self, places: Sequence[int]) -> bool | None:
        """None if z3 cannot tell."""
        if not self.can_judge:
            return None
        # A fresh context each time: the answer must not depend on earlier questions.
        answer = solver_for(self._count, [self._assertions[i] for i in places], self._effort, z3.Context()).check()
        return None if answer == z3.unknown else bool(answer == z3.sat)

    def core(self) -> list[int]:
        """Lines that still have no solution, given that all of them together have none."""
        kept = list(range(len(self._sizes)))
        for place in sorted(kept[self._count :], key=self._sizes.__getitem__, reverse=True):
            fewer = [other for other in kept if other != place]
            if self.has_solution(fewer) is False:
                kept = fewer
        return kept
