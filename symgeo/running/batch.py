"""Hands claims to workers: a replay where a certificate is stored, and a search where none is, or it fails."""

import time
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.kernel.rules.polynomial import TRUSTS_Z3
from symgeo.running.decide import decide, replay
from symgeo.running.processes import can_fork
from symgeo.running.schedule import Schedule
from symgeo.running.serving import Job, findings
from symgeo.running.store import Store
from symgeo.running.workers import Worker

TIMEOUT = 20.0
_LONGEST_WAIT = 3600.0  # seconds; the system refuses a wait of weeks

Result = tuple[Claim, Verdict | InputError]


class Settings(NamedTuple):
    timeout: float
    seed: int
    depth: int | None
    solver: bool


@dataclass
class _Seat:
    """One of the parallel jobs. It stays near its last claim, since neighbours share what a worker has cached."""

    near: Claim
    worker: Worker | None = None
    busy: bool = False


class Batch:
    """The claims of one run, with their lemmas, apart from those that are `known`."""

    def __init__(
        self, claims: Sequence[Claim], known: Mapping[Claim, Verdict], store: Store, settings: Settings
    ) -> None:
        self.schedule = Schedule(claims, known)
        self._store, self._settings = store, settings
        self._verdicts: ChainMap[Claim, Verdict] = ChainMap({}, known)  # type: ignore[arg-type]
        self._shared = {id(part): part for part in (decide, replay, *self.schedule.claims)}
        self._seats: list[_Seat] = []

    def results(self, jobs: int) -> Iterator[Result]:
        claims = self.schedule.claims
        count = min(jobs, len(claims))
        self._seats = [_Seat(claims[len(claims) * number // count]) for number in range(count)]
        while True:
            for seat in self._seats:
                while not seat.busy and (claim := self.schedule.take(seat.near)):
                    seat.near = claim
                    yield from self._begin(seat, claim)
            if not any(seat.busy for seat in self._seats):
                return
            for seat, job, result in self._finished():
                if job.work is replay and not (isinstance(result, Verdict) and result.replayed):
                    cause = result.reason if isinstance(result, Verdict) else str(result)
                    yield from self._search(seat, job.claim, f"the stored certificate was rejected ({cause})")
                else:
                    yield self._settled(job.claim, result)

    def _begin(self, seat: _Seat, claim: Claim) -> Iterator[Result]:
        certificate = self._store.read(claim)
        if certificate is None:
            yield from self._search(seat, claim, "no certificate is stored")
        else:
            # A short limit is meant for the search, and must not undo what an earlier one found.
            timeout = max(self._settings.timeout, TIMEOUT)
            self._start(seat, Job(replay, claim, self._lemmas(claim), {"certificate": certificate}, timeout))

    def _search(self, seat: _Seat, claim: Claim, excuse: str) -> Iterator[Result]:
        """Start a search, or where none is allowed give the verdict at once."""
        if claim.experiment is not None:
            imports: tuple[str, ...] = ("symgeo.running.experiments",)
        elif self._store.replay:
            yield self._settled(claim, Verdict(claim, "undecided", f"{excuse}, and no search was made", claim.assumes))
            return
        else:
            # A single claim is spared the import, since most need no SymPy.
            imports = ("sympy",) * (len(self.schedule.claims) > 1)
        options = {"seed": self._settings.seed, "depth": self._settings.depth}
        self._start(seat, Job(decide, claim, self._lemmas(claim), options, self._settings.timeout, imports))

    def _lemmas(self, claim: Claim) -> list[dict[str, Any]]:
        return [findings(self._verdicts[lemma]) | {"certificate": None} for lemma in claim.lemmas]

    def _start(self, seat: _Seat, job: Job) -> None:
        if seat.worker is None or not seat.worker.alive:
            for name in job.imports if can_fork() else ():
                import_module(name)  # once here, and not again in each later fork
            seat.worker = Worker(self._shared)
        seat.busy = True
        seat.worker.start(job)

    def _finished(self) -> Iterator[tuple[_Seat, Job, Verdict | InputError]]:
        busy = [(seat, seat.worker) for seat in self._seats if seat.busy and seat.worker]
        patience = min(worker.deadline for _, worker in busy) - time.monotonic()
        wait([worker.connection for _, worker in busy], min(max(patience, 0), _LONGEST_WAIT))
        for seat, worker in busy:
            if (result := worker.poll()) is not None:
                seat.busy = False
                yield seat, worker.job, result

    def _settled(self, claim: Claim, result: Verdict | InputError) -> Result:
        if isinstance(result, InputError):
            self._verdicts[claim] = Verdict(claim, "undecided", str(result))
        else:
            if result.certificate is not None and not result.replayed:
                self._store.write(claim, result.certificate)
            if TRUSTS_Z3 in result.assumes and not self._settings.solver:
                result = Verdict(claim, "undecided", "what was found rests on z3's word, which was refused")
            if result.outcome != "proved":
                result = replace(result, reason="; ".join([result.reason, *claim.hints_for_reader]))
            result = self._verdicts[claim] = replace(result, steps=tuple(self._verdicts[step] for step in claim.steps))
        self.schedule.finish(claim)
        return claim, result

    def close(self) -> None:
        for seat in self._seats:
            if seat.worker:
                seat.worker.stop()
