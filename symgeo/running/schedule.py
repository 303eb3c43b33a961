"""The order in which claims are decided: each after its lemmas, and otherwise as given."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable

from symgeo.claims.claim import Claim


class Schedule:
    """Of the claims, and of the lemmas that they need, all that are not `known`. Its cost is linear in their number."""

    def __init__(self, claims: Iterable[Claim], known: Container[Claim]) -> None:
        self.claims: list[Claim] = []
        self._missing: dict[Claim, int] = {}
        self._users: defaultdict[Claim, list[int]] = defaultdict(list)
        pending = list(claims)[::-1]
        while pending:
            claim = pending.pop()
            if claim not in known and claim not in self._missing:
                lemmas = [lemma for lemma in claim.lemmas if lemma not in known]
                self._missing[claim] = len(lemmas)
                for lemma in lemmas:
                    self._users[lemma].append(len(self.claims))
                self.claims.append(claim)
                pending += reversed(lemmas)
        self._ready = [place for place, claim in enumerate(self.claims) if not self._missing[claim]]

    def take(self) -> Claim | None:
        """The first claim whose lemmas are finished."""
        return self.claims[heapq.heappop(self._ready)] if self._ready else None

    def finish(self, claim: Claim) -> None:
        for place in self._users.pop(claim, ()):
            user = self.claims[place]
            self._missing[user] -= 1
            if not self._missing[user]:
                heapq.heappush(self._ready, place)
