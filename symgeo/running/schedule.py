"""The order in which claims are decided: each after its lemmas, and otherwise as given."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Container, Iterable

from symgeo.claims.claim import Claim


class Schedule:
    """Of the claims, and of the lemmas that they need, all that are not `known`."""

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
        self._places = {claim: place for place, claim in enumerate(self.claims)}
        self._ready = [place for place, claim in enumerate(self.claims) if not self._missing[claim]]

    def take(self, near: Claim | None = None) -> Claim | None:
        """A claim whose lemmas are finished: the first from the place of `near` on, or else the first of all."""
        if not self._ready:
            return None
        index = bisect_left(self._ready, self._places[near]) if near else 0
        return self.claims[self._ready.pop(index % len(self._ready))]

    def finish(self, claim: Claim) -> None:
        for place in self._users.pop(claim, ()):
            user = self.claims[place]
            self._missing[user] -= 1
            if not self._missing[user]:
                insort(self._ready, place)
