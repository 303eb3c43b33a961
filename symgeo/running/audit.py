"""Checks the checks: a claim that is changed a little should no longer be accepted."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.running.mutations import Mutant, at_witness, definedness, mutants
from symgeo.running.runner import TIMEOUT, results
from symgeo.running.store import Store
from symgeo.terms import conjuncts

Status = Literal["killed", "still true", "still false", "unexplained"]
_SEARCH_PER_REPLAY = 10  # about how many times as long a search takes as the replay of what it finds


@dataclass(frozen=True)
class Finding:
    mutant: Mutant
    verdict: Verdict
    status: Status

    def record(self) -> dict[str, Any]:
        full = self.verdict.record()
        keys = ("statement", "where", "verdict", "witness", "reason", "seconds", "replayed", "timed_out")
        kept = {key: full[key] for key in keys}
        return {"kind": self.mutant.kind, "change": self.mutant.change, "status": self.status, **kept}


def audit(
    claims: Sequence[Claim],
    verdicts: Mapping[Claim, Verdict],
    *,
    most: int,
    timeout: float,
    seed: int,
    jobs: int | None,
    store: Store | None = None,
) -> dict[Claim, list[Finding]]:
    """What becomes of the mutants of each claim that met its expectation. `verdicts` covers the lemmas too."""
    made = {claim: mutants(verdicts[claim], most, seed) if verdicts[claim].ok else [] for claim in claims}
    origins = {mutant.claim: verdicts[claim] for claim in claims for mutant in made[claim]}
    options = {"known": verdicts, "seed": seed, "jobs": jobs, "store": store or Store({})}
    found = _decided(origins, timeout, options)
    excuses = {
        mutant.claim: excuse
        for claim in claims
        for mutant in made[claim]
        if found[mutant.claim].ok and (excuse := _excuse(mutant, found[mutant.claim], verdicts[claim]))
    }
    found |= _decided({excuse: origins[mutant] for mutant, excuse in excuses.items()}, timeout, options)

    def finding(mutant: Mutant) -> Finding:
        verdict = found[mutant.claim]
        status: Status = "unexplained"
        if not verdict.ok:
            status = "killed"
        elif mutant.claim in excuses and found[excuses[mutant.claim]].ok:
            status = "still false" if verdict.outcome == "refuted" else "still true"
        elif verdict.outcome == "proved" and mutant.kind != "opposite":
            status = "still true"
        return Finding(mutant, verdict, status)

    return {claim: list(map(finding, made[claim])) for claim in claims}


def _excuse(mutant: Mutant, verdict: Verdict, original: Verdict) -> Claim | None:
    """A claim that explains the survivor if the kernel agrees with it."""
    if verdict.outcome == "refuted":
        # A relation and its negation both fail where a side is undefined.
        return at_witness(original, definedness(original.claim.statement))
    if verdict.outcome == "supported" and mutant.kind in ("sign", "constant", "definition"):
        # A mutant that follows from the original is as true as the original.
        conditions = (*mutant.claim.conditions, *conjuncts(original.claim.statement))
        return mutant.claim._with(conditions=conditions, expect="proved", experiment=None, uses=(), steps=())
    return None


def _decided(origins: Mapping[Claim, Verdict], timeout: float, options: Mapping[str, Any]) -> dict[Claim, Verdict]:
    """Each gets at least twice the time that its original took, or the clock alone would kill it."""
    groups: defaultdict[int, list[Claim]] = defaultdict(list)
    for claim, original in origins.items():
        seconds = original.seconds * (_SEARCH_PER_REPLAY if original.replayed else 1)
        groups[math.ceil(math.log2(max(2 * min(seconds, max(original.seconds, TIMEOUT)) / timeout, 1)))].append(claim)
        options["store"].keep_beside(claim, original.claim)
    found = {}
    for doublings, claims in groups.items():
        with closing(results(claims, timeout=timeout * 2**doublings, progress="mutants", **options)) as stream:
            for claim, result in stream:
                found[claim] = result if isinstance(result, Verdict) else Verdict(claim, "undecided", str(result))
    return found
