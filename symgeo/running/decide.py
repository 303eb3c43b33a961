"""Decides one claim in this process: proof and refutation take turns, each trying harder than before."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.kernel import verdicts
from symgeo.kernel.errors import Rejected
from symgeo.strategies import structures
from symgeo.strategies.lemmas import by_library, prove_claim
from symgeo.strategies.points.domain_points import find_point
from symgeo.strategies.points.probing import Status
from symgeo.strategies.points.refuting import Refuter
from symgeo.strategies.points.sides import sides_at
from symgeo.strategies.prover import new_search
from symgeo.strategies.pruning import pruned
from symgeo.strategies.remedies import holds_where_defined, settling_condition
from symgeo.strategies.search import OutOfMoves, OutOfTime, Proof
from symgeo.terms import IllFormed, Term, conjuncts, unfold

_DEEPEST = 7
_FEWEST_POINTS = 12
_LARGEST_SHOWN_GOAL = 60  # nodes
# The moves of an opening stage. What a stage proved is kept, and the rounds after the opening have no such budget.
_FEW_MOVES, _SOME_MOVES, _MANY_MOVES = 1_000, 4_000, 12_000


def decide(
    claim: Claim,
    lemmas: Mapping[Claim, Verdict],
    *,
    seconds: float,
    seed: int,
    depth: int | None = None,
    interim: Callable[[Verdict], None] = lambda verdict: None,
) -> Verdict:
    """Search for at most about `seconds` of CPU time. `lemmas` has the verdict of each of `claim.lemmas`.

    Unless the verdict is `timed_out`, it does not depend on `seconds`. `interim` receives the best verdict so far,
    which stands if the search has to be killed. Raises InputError if the domain is empty.

    A `depth` makes the search brief: it is only the opening, with proofs up to that depth or 2, and with the thorough
    hunt for a counterexample from depth 3.
    """
    if claim.experiment is not None:
        from symgeo.running.experiments import run_experiment

        return _capped(run_experiment(claim, seed), lemmas)
    attempt = _Attempt(claim, lemmas, seconds, seed)
    verdict = attempt.run(depth, interim)
    if verdict.outcome != "refuted":
        return verdict
    interim(verdict)
    verdict = _with_sides(verdict)
    return verdict if verdict.ok or depth is not None else attempt.with_remedy(verdict)


def replay(claim: Claim, lemmas: Mapping[Claim, Verdict], *, certificate: str, **unused: object) -> Verdict:
    """What a stored certificate establishes, with no search."""
    try:
        return _with_sides(replace(verdicts.checked(claim, certificate, lemmas), replayed=True))
    except (Rejected, IllFormed) as error:
        return Verdict(claim, "undecided", str(error))


def _failed_part(verdict: Verdict) -> Term | None:
    """The part of a refuted statement that is false at the witness, or None if a side is undefined there."""
    parts = conjuncts(unfold(verdict.claim.statement))
    failure = json.loads(verdict.certificate or "{}")["failure"]
    return parts[failure] if failure < len(parts) else None


def _with_sides(verdict: Verdict) -> Verdict:
    if verdict.outcome != "refuted" or not (part := _failed_part(verdict)):
        return verdict
    search = new_search(seconds=inf)
    search.moves_left = _FEW_MOVES
    point = {unfold(symbol): (verdict.witness or {})[symbol.data] for symbol in verdict.claim.symbols}
    return replace(verdict, sides=sides_at(search, part, point))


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
        self.claim, self.lemmas, self.seed = claim, lemmas, seed
        self.search = new_search(seconds=seconds, hints=claim.hints)
        self.refuter = Refuter(self.search, claim, seed)
        self.point: Proof = None
        self.obstacle = next(
            (f"{c.id} is only {lemmas[c].outcome}" for c in claim.lemmas if lemmas[c].outcome != "proved"), ""
        )
        self.nested_too_deeply = False
        self.remedy = ""
        self.subject_evidence: Verdict | None = None

    def run(self, brief_depth: int | None, interim: Callable[[Verdict], None]) -> Verdict:
        try:
            if verdict := self._opening(_DEEPEST if brief_depth is None else brief_depth):
                return verdict
            if brief_depth is not None:
                return self._evidence()
            interim(self._evidence())
            self._look_for_remedy()
            interim(self._evidence())
            for depth in range(_DEEPEST + 1):
                if verdict := self._within(inf, partial(self._persist, depth)):
                    return verdict
        except OutOfTime:
            return replace(self._evidence(), timed_out=True)
        return self._evidence()

    def _look_for_remedy(self) -> None:
        if not self.obstacle and (condition := settling_condition(self.search, self.claim)):
            self.remedy = f"it is proved under the further condition {condition}"

    def with_remedy(self, refutation: Verdict) -> Verdict:
        """Tell the author of a claim that fails only at an edge what would mend it."""
        notes = [refutation.reason]
        with suppress(OutOfTime):
            is_undefined = _failed_part(refutation) is None
            if is_undefined and holds_where_defined(self.search, self.claim):
                notes.append("the relation holds wherever both sides are defined")
            if is_undefined or self.claim.symbols:
                self._look_for_remedy()
        return replace(refutation, reason="; ".join(filter(None, [*notes, self.remedy])))

    def _opening(self, depth: int) -> Verdict | None:
        """Cheap attempts first. The budgets keep a hopeless proof from using up the time of the refutation."""
        first_moves = _MANY_MOVES if self.claim.uses or self.claim.steps else _SOME_MOVES
        # The least depth of search that has the stage, its moves, and the stage.
        stages: list[tuple[int, int, Callable[[], Verdict | None]]] = [
            (0, _MANY_MOVES, self.refuter.suggested),
            (0, _SOME_MOVES, partial(self._locate, 0)),
            (0, _FEW_MOVES, self.refuter.balanced),
            (0, first_moves, partial(self._prove, 0)),
            (0, _SOME_MOVES, self.refuter.quick),
            (1, _FEW_MOVES, partial(self._prove, 1)),
            (1, _FEW_MOVES, partial(self._prove, 0, library_alone=True)),
            (3, _MANY_MOVES, self.refuter.thorough),
            (2, _FEW_MOVES, partial(self._prove, 2)),
            (0, _SOME_MOVES, partial(self._last_resort, min(depth, 2))),
        ]
        return next(
            filter(None, (self._within(moves, stage) for least, moves, stage in stages if least <= depth)), None
        )

    def _within(self, moves: float, stage: Callable[[], Verdict | None]) -> Verdict | None:
        self.search.moves_left = moves
        try:
            return stage()
        except RecursionError:
            self.nested_too_deeply = True
        except (OutOfMoves, Rejected, IllFormed):
            pass
        return None

    def _locate(self, depth: int) -> None:
        self.point = self.point or find_point(self.search, self.claim, depth)

    def _prove(self, depth: int, *, library_alone: bool = False) -> Verdict | None:
        method = by_library if library_alone else prove_claim
        looks_false = any(status is Status.FAILS for _, status in self.refuter.suspects)
        proof = None if self.obstacle or looks_false else method(self.search, self.claim, depth)
        if proof is None:
            return None
        self._locate(2)
        try:
            if self.point:
                proof = pruned(verdicts.truth_goal(self.claim), proof)
                point = pruned(verdicts.domain_goal(self.claim), self.point)
                return verdicts.proved(self.claim, proof, point, self.lemmas)
            self.obstacle = "no point of the domain was found, so it may be empty (give an `example`)"
        except Rejected as error:
            self.obstacle = f"the kernel rejected the proof: {error}"
        return None

    def _last_resort(self, deepest: int) -> Verdict | None:
        if not self.search.wants_solver:
            return None
        self.search.trust_solver()
        return next(filter(None, map(self._prove, range(deepest + 1))), None)

    def _persist(self, depth: int) -> Verdict | None:
        return self._prove(depth) or (self.refuter.stubborn(depth) if depth <= 3 else None)

    def _evidence(self) -> Verdict:
        """The verdict for want of a certificate: what the numbers say, and where the search stopped."""
        if self.refuter.is_scalar:
            verdict = self._scalar_evidence()
        else:
            self.subject_evidence = self.subject_evidence or structures.evidence(self.claim, self.seed)
            verdict = self.subject_evidence or Verdict(self.claim, "undecided", self._no_proof)
        return _capped(replace(verdict, reason="; ".join([verdict.reason, *self._setbacks()])), self.lemmas)

    @property
    def _no_proof(self) -> str:
        return f"no proof: {self.obstacle}" if self.obstacle else "no proof was found"

    def _setbacks(self) -> list[str]:
        """What may tell the author which step, lemma or condition to add."""
        notes = ["part of the search nested too deeply and was given up"] * self.nested_too_deeply
        if self.obstacle:
            return notes + [self.obstacle] * bool(self.subject_evidence)
        stuck = self.search.stuck_at(verdicts.truth_goal(self.claim)).proposition
        stuck = stuck.args[0] if stuck.op == "valid" else stuck
        if conjuncts(stuck) != conjuncts(unfold(self.claim.statement)) and stuck.size <= _LARGEST_SHOWN_GOAL:
            notes.append(f"the search stuck at {stuck}")
        return [*notes, self.remedy] if self.remedy else notes

    def _scalar_evidence(self) -> Verdict:
        claim, probe = self.claim, self.refuter.probe
        for point, status in sorted(self.refuter.suspects, key=lambda pair: list(Status).index(pair[1])):
            if status is not Status.VAGUE:
                place = ", ".join(f"{x} = {given}" for x, given in point.items())
                finding = f"the statement {status.value}" + f" at or near {place}" * bool(place)
                return Verdict(claim, "undecided", f"{finding}, but this could not be certified")
        enough = _FEWEST_POINTS if len(probe.chart.axes) > sum(bool(axis.pins) for axis in probe.chart.axes) else 1
        if probe.passed < max(enough, probe.unclear // 2) or self.point is None:
            return Verdict(claim, "undecided", f"{self._no_proof}, and too few points of the domain could be evaluated")
        reason = f"{self._no_proof}; no counterexample at {probe.passed} points, with up to {probe.bits} bits"
        effort = {"points": probe.passed, "precision_bits": probe.bits}
        return Verdict(claim, "supported", reason, claim.assumes, effort=effort)
