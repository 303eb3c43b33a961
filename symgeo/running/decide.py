"""Decides one claim in this process: proof and refutation take turns, each trying harder than before."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel import verdicts
from symgeo.kernel.errors import Rejected
from symgeo.strategies import matrices, measures
from symgeo.strategies.lemmas import prove_claim
from symgeo.strategies.points.domain_points import find_point
from symgeo.strategies.points.probing import Status
from symgeo.strategies.points.refuting import Refuter
from symgeo.strategies.prover import new_search
from symgeo.strategies.search import OutOfTime, Proof

_DEEPEST = 7
_FEWEST_POINTS = 12


def decide(
    claim: Claim,
    lemmas: Mapping[Claim, Verdict],
    *,
    seconds: float,
    seed: int,
    interim: Callable[[Verdict], None] = lambda verdict: None,
) -> Verdict:
    """Search for about `seconds`. `lemmas` has the verdict of each of `claim.lemmas`.

    `interim` receives the best verdict so far, which stands if the search has to be killed.
    Raises InputError if the domain is empty.
    """
    if claim.experiment is not None:
        from symgeo.running.experiments import run_experiment

        return _capped(run_experiment(claim, seed), lemmas)
    return _Attempt(claim, lemmas, seconds, seed).run(interim)


def _capped(verdict: Verdict, lemmas: Mapping[Claim, Verdict]) -> Verdict:
    """A claim is no stronger than the weakest that it uses."""
    if verdict.outcome != "supported":
        return verdict
    assumes = [*verdict.assumes]
    for lemma in verdict.claim.lemmas:
        if lemmas[lemma].outcome not in ("proved", "supported"):
            return Verdict(verdict.claim, "undecided", f"it rests on {lemma.id}, which is {lemmas[lemma].outcome}")
        assumes += lemmas[lemma].assumes
    return replace(verdict, assumes=tuple(dict.fromkeys(assumes)))


class _Attempt:
    def __init__(self, claim: Claim, lemmas: Mapping[Claim, Verdict], seconds: float, seed: int) -> None:
        self.claim, self.lemmas, self.seconds, self.seed = claim, lemmas, seconds, seed
        self.start = time.monotonic()
        self.search = new_search(seconds=seconds, hints=claim.hints)
        self.refuter = Refuter(self.search, claim, seed)
        self.point: Proof = None
        self.obstacle = next(
            (f"{c.id} is only {lemmas[c].outcome}" for c in claim.lemmas if lemmas[c].outcome != "proved"), ""
        )

    def _until(self, share: float, work: Callable[[], Verdict | None]) -> Verdict | None:
        """Work until this share of the time has gone."""
        self.search.deadline = self.start + share * self.seconds
        with suppress(OutOfTime, Rejected, RecursionError):
            return work()
        return None

    def _locate(self, depth: int) -> None:
        self.point = self.point or find_point(self.search, self.claim, depth)

    def _prove(self, depth: int) -> Verdict | None:
        looks_false = any(status is Status.FAILS for _, status in self.refuter.suspects)
        proof = None if self.obstacle or looks_false else prove_claim(self.search, self.claim, depth)
        if proof is None:
            return None
        self._locate(2)
        try:
            if self.point:
                return verdicts.proved(self.claim, proof, self.point, self.lemmas)
            self.obstacle = "no point of the domain was found, so it may be empty (give an `example`)"
        except Rejected as error:
            self.obstacle = f"the kernel rejected the proof: {error}"
        return None

    def _persist(self, depth: int) -> Verdict | None:
        return self._prove(depth) or (self.refuter.stubborn(depth) if depth <= 3 else None)

    def run(self, interim: Callable[[Verdict], None]) -> Verdict:
        refuter = self.refuter
        opening: list[tuple[float, Callable[[], Verdict | None]]] = [
            (0.3, lambda: self._locate(0)),
            (0.7, refuter.suggested),
            (0.7 if self.claim.uses or self.claim.steps else 0.3, lambda: self._prove(0)),
            (0.5, refuter.quick),
            (0.4, lambda: self._prove(1)),
            (0.4, lambda: self._prove(2)),
            (0.75, refuter.thorough),
        ]
        for share, work in opening:
            if verdict := self._until(share, work):
                return verdict
        evidence = self._evidence()
        interim(evidence)
        for depth in range(_DEEPEST + 1):
            if verdict := self._until(0.92, partial(self._persist, depth)):
                return verdict
        return self._evidence() if self.refuter.is_scalar else evidence

    def _evidence(self) -> Verdict:
        claim, probe = self.claim, self.refuter.probe
        no_proof = f"no proof: {self.obstacle}" if self.obstacle else "no proof was found"
        if not self.refuter.is_scalar:
            found = matrices.evidence(claim, self.seed) or measures.evidence(claim, self.seed)
            return _capped(found, self.lemmas) if found else Verdict(claim, "undecided", no_proof)
        for point, status in sorted(self.refuter.suspects, key=lambda pair: list(Status).index(pair[1])):
            if status is not Status.VAGUE:
                place = ", ".join(f"{x} = {given}" for x, given in point.items())
                finding = f"the statement {status.value}" + f" at or near {place}" * bool(place)
                return Verdict(claim, "undecided", f"{finding}, but this could not be certified")
        enough = _FEWEST_POINTS if len(probe.chart.axes) > sum(bool(axis.pins) for axis in probe.chart.axes) else 1
        if probe.passed < max(enough, probe.unclear // 2) or self.point is None:
            late = time.monotonic() - self.start > 0.7 * self.seconds
            cause = "the time ran out" if late else "too few points of the domain could be evaluated"
            return Verdict(claim, "undecided", f"{no_proof}, and {cause}")
        reason = f"{no_proof}; no counterexample at {probe.passed} points, with up to {probe.bits} bits"
        effort = {"points": probe.passed, "precision_bits": probe.bits}
        return _capped(Verdict(claim, "supported", reason, claim.assumes, effort=effort), self.lemmas)
