"""Decides claims in worker processes, lemmas before the claims that use them."""

import os
import time
from collections import ChainMap
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any

from tqdm import tqdm

from symgeo.claims.claim import Claim
from symgeo.claims.document import Document
from symgeo.claims.loading import Source, load, load_bundled
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.kernel.rules.polynomial import TRUSTS_Z3
from symgeo.running.decide import decide, replay
from symgeo.running.processes import can_fork
from symgeo.running.schedule import Schedule
from symgeo.running.serving import Job, findings
from symgeo.running.store import Store, open_store
from symgeo.running.workers import Worker
from symgeo.syntax.reading import several

TIMEOUT = 20.0
MOST_SECONDS = 1_000_000
MOST_JOBS = 256
_LONGEST_WAIT = 3600.0  # seconds; the system refuses a wait of weeks


class _Progress(tqdm):
    monitor_interval = 0  # The monitor is a thread, and threads do not mix with fork.


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the verdicts that were finished before it."""

    def __init__(self, verdicts: Mapping[Claim, Verdict]) -> None:
        super().__init__()
        self.verdicts = verdicts


def check(
    statement: Any,
    *,
    where: Any = (),
    integer: Any = (),
    define: Any = (),
    expect: str = "holds",
    timeout: float = TIMEOUT,
    seed: int = 0,
    solver: bool = True,
) -> Verdict:
    """Decide one statement on its domain. The arguments are those of `Claim` and `verify`."""
    try:
        claim = Claim("check", statement, where=where, integer=integer, define=define, expect=expect)
        return verify(claim, timeout=timeout, seed=seed, jobs=1, solver=solver)[0]
    except InputError as error:
        raise InputError(str(error).removeprefix("claim 'check': ")) from None


def verify(
    claims: Source | Iterable[Source] | None = None,
    *,
    only: str | Sequence[str] = (),
    timeout: float = TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    store: str | os.PathLike[str] | None = None,
    fresh: bool = False,
    replay: bool = False,
    solver: bool = True,
) -> list[Verdict]:
    """The verdicts of claims, of the claims in files and folders, or with no argument of the bundled proofs.

    `only` selects ids, `timeout` is in seconds of CPU time for each claim, and `jobs` is the number of processes.
    Certificates are kept in the folder `store`, or else in `.symgeo` beside each claim's file. `fresh` searches for
    all of them again, and `replay` for none. `solver=False` refuses a verdict that rests on z3's word alone.
    """
    if claims is None:
        sources, document = [], load_bundled()
    else:
        sources = list(claims) if isinstance(claims, Iterable) and not isinstance(claims, str) else [claims]
        document = load(sources)
    given = [source for source in sources if isinstance(source, Claim)]
    chosen = given if given and given == sources and not only else document.select(several(only))
    kept = open_store(document, store, bundled=claims is None, fresh=fresh, replay=replay)
    verdicts = run(document, chosen, timeout=timeout, seed=seed, jobs=jobs, store=kept, solver=solver)
    return [verdicts[claim] for claim in chosen]


def run(document: Document, claims: Sequence[Claim], **options: Any) -> dict[Claim, Verdict]:
    """The verdicts of some claims of a document, and of their lemmas and steps. The options are those of `results`."""
    verdicts: dict[Claim, Verdict] = {}
    try:
        with closing(results(claims, **options)) as stream:
            for claim, result in stream:
                if isinstance(result, InputError):
                    named = f"claim {claim.id!r}: "
                    raise document.error(claim, named + str(result).removeprefix(named))
                verdicts[claim] = result
    except KeyboardInterrupt:
        raise Interrupted(verdicts) from None
    return verdicts


def results(
    claims: Sequence[Claim],
    *,
    timeout: float = TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    known: Mapping[Claim, Verdict] | None = None,
    store: Store | None = None,
    depth: int | None = None,
    solver: bool = True,
    progress: str = "",
) -> Generator[tuple[Claim, Verdict | InputError], None, None]:
    """Each claim and lemma that is not `known`, as it is decided. Closing the generator kills the workers.

    `depth` is that of `decide`. `progress` labels a progress bar, which is shown on a terminal only.
    """
    check_options(timeout, seed, jobs)
    batch = _Batch(claims, known or {}, store or Store({}), timeout, {"seed": seed, "depth": depth}, solver)
    total = len(batch.schedule.claims)
    bar = _Progress(total=total, desc=progress, unit="claim", leave=False, disable=None if progress else True)
    with closing(batch), bar:
        for claim, result in batch.results(jobs or (_processors() if total > 1 else 1)):
            bar.update()
            yield claim, result


class _Batch:
    """A claim with a stored certificate is replayed first. If that fails in any way, it gets a search of its own."""

    def __init__(
        self,
        claims: Sequence[Claim],
        known: Mapping[Claim, Verdict],
        store: Store,
        timeout: float,
        options: dict[str, Any],
        solver: bool,
    ) -> None:
        self.schedule = Schedule(claims, known)
        self._store, self._timeout, self._options = store, timeout, options
        self._verdicts: ChainMap[Claim, Verdict] = ChainMap({}, known)  # type: ignore[arg-type]
        self._shared = {id(part): part for part in (decide, replay, *self.schedule.claims)}
        self._solver = solver
        self._workers: list[Worker] = []
        self._busy: list[Worker] = []

    def results(self, jobs: int) -> Iterable[tuple[Claim, Verdict | InputError]]:
        while True:
            while len(self._busy) < jobs and (claim := self.schedule.take()):
                if (certificate := self._store.read(claim)) is not None:
                    # A short limit is meant for the search, and must not undo what an earlier one found.
                    self._start(self._job(replay, claim, max(self._timeout, TIMEOUT), certificate=certificate))
                else:
                    yield from self._search(claim, "no certificate is stored")
            if not self._busy:
                return
            for job, result in self._finished():
                if job.work is replay and not (isinstance(result, Verdict) and result.replayed):
                    cause = result.reason if isinstance(result, Verdict) else str(result)
                    yield from self._search(job.claim, f"the stored certificate was rejected ({cause})")
                else:
                    yield self._settled(job.claim, result)

    def _search(self, claim: Claim, excuse: str) -> Iterable[tuple[Claim, Verdict | InputError]]:
        """Start a search, or where none is allowed give the verdict at once."""
        if claim.experiment is not None:
            imports: tuple[str, ...] = ("symgeo.running.experiments",)
        elif self._store.replay:
            yield self._settled(claim, Verdict(claim, "undecided", f"{excuse}, and no search was made", claim.assumes))
            return
        else:
            # A single claim is spared the import, since most need no SymPy.
            imports = ("sympy",) * (len(self.schedule.claims) > 1)
        for name in imports if can_fork() else ():
            import_module(name)  # once here, and not again in each later fork
        self._start(self._job(decide, claim, self._timeout, **self._options)._replace(imports=imports))

    def _job(self, work: Any, claim: Claim, timeout: float, **options: Any) -> Job:
        lemmas = [findings(self._verdicts[lemma]) | {"certificate": None} for lemma in claim.lemmas]
        return Job(work, claim, lemmas, options, timeout)

    def _start(self, job: Job) -> None:
        self._workers = [worker for worker in self._workers if worker.alive]
        if len(self._workers) == len(self._busy):
            self._workers.append(Worker(self._shared))
        self._busy.append(next(worker for worker in self._workers if worker not in self._busy))
        self._busy[-1].start(job)

    def _finished(self) -> Iterable[tuple[Job, Verdict | InputError]]:
        patience = min(worker.deadline for worker in self._busy) - time.monotonic()
        wait([worker.connection for worker in self._busy], min(max(patience, 0), _LONGEST_WAIT))
        for worker in list(self._busy):
            if (result := worker.poll()) is not None:
                self._busy.remove(worker)
                yield worker.job, result

    def _settled(self, claim: Claim, result: Verdict | InputError) -> tuple[Claim, Verdict | InputError]:
        if isinstance(result, InputError):
            self._verdicts[claim] = Verdict(claim, "undecided", str(result))
        else:
            if result.certificate is not None and not result.replayed:
                self._store.write(claim, result.certificate)
            if TRUSTS_Z3 in result.assumes and not self._solver:
                result = Verdict(claim, "undecided", "what was found rests on z3's word, which was refused")
            result = self._verdicts[claim] = replace(result, steps=tuple(self._verdicts[step] for step in claim.steps))
        self.schedule.finish(claim)
        return claim, result

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


def _processors() -> int:
    from joblib import cpu_count

    # More would multiply the memory that a run may take, for little gain.
    return min(cpu_count(), 8)


def check_options(timeout: float, seed: int, jobs: int | None) -> None:
    if not (isinstance(timeout, int | float) and 0 < timeout <= MOST_SECONDS):
        raise InputError(f"the timeout must be above 0 and at most {MOST_SECONDS:,} seconds, not {timeout!r}")
    if not (isinstance(seed, int) and seed >= 0):
        raise InputError(f"the seed must be a whole number from 0 up, not {seed!r}")
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MOST_JOBS):
        raise InputError(f"jobs must be a whole number from 1 to {MOST_JOBS}, not {jobs!r}")
