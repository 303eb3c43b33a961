"""Decides claims in worker processes, lemmas before the claims that use them."""

import time
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any

from tqdm import tqdm

from symgeo.claims.claim import Claim
from symgeo.claims.document import Document, with_lemmas
from symgeo.claims.loading import Source, load, load_bundled
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.running.decide import decide
from symgeo.running.workers import Worker, shared_objects
from symgeo.syntax.reading import several

TIMEOUT = 20.0
MOST_SECONDS = 1_000_000
MOST_JOBS = 256


class _Progress(tqdm):
    monitor_interval = 0  # The monitor is a thread, and threads do not mix with fork.


def check(
    statement: Any,
    *,
    where: Any = (),
    integer: Any = (),
    define: Any = (),
    expect: str = "holds",
    timeout: float = TIMEOUT,
    seed: int = 0,
) -> Verdict:
    """Decide one statement on its domain. The arguments are those of `Claim` and `verify`."""
    try:
        claim = Claim("check", statement, where=where, integer=integer, define=define, expect=expect)
        return verify(claim, timeout=timeout, seed=seed, jobs=1)[0]
    except InputError as error:
        raise InputError(str(error).removeprefix("claim 'check': ")) from None


def verify(
    claims: Source | Iterable[Source] | None = None,
    *,
    only: str | Sequence[str] = (),
    timeout: float = TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
) -> list[Verdict]:
    """The verdicts of claims, of the claims in files and folders, or with no argument of the bundled proofs.

    `only` selects ids, `timeout` is in seconds for each claim, and `jobs` is the number of processes.
    """
    if claims is None:
        sources, document = [], load_bundled()
    else:
        sources = list(claims) if isinstance(claims, Iterable) and not isinstance(claims, str) else [claims]
        document = load(sources)
    given = [source for source in sources if isinstance(source, Claim)]
    chosen = given if given and given == sources and not only else document.select(several(only))
    verdicts = run(document, chosen, timeout=timeout, seed=seed, jobs=jobs)
    return [verdicts[claim] for claim in chosen]


def run(document: Document, claims: Sequence[Claim], **options: Any) -> dict[Claim, Verdict]:
    """The verdicts of some claims of a document, and of their lemmas and steps. The options are those of `results`."""
    verdicts = {}
    with closing(results(claims, **options)) as stream:
        for claim, result in stream:
            if isinstance(result, InputError):
                raise document.error(claim, f"claim {claim.id!r}: {str(result).removeprefix(f'claim {claim.id!r}: ')}")
            verdicts[claim] = result
    return verdicts


def results(
    claims: Sequence[Claim],
    *,
    timeout: float = TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    known: Mapping[Claim, Verdict] | None = None,
    progress: str = "",
) -> Generator[tuple[Claim, Verdict | InputError], None, None]:
    """Each claim and lemma that is not `known`, as it is decided. Closing the generator kills the workers.

    `progress` labels a progress bar, which is shown on a terminal only.
    """
    check_options(timeout, seed, jobs)
    verdicts = dict(known or {})
    everything = with_lemmas(claims)
    shared = shared_objects(everything)
    waiting = {claim: claim.lemmas for claim in everything if claim not in verdicts}
    jobs = jobs or (_processors() if len(waiting) > 1 else 1)
    if len(waiting) > 1:
        import_module("sympy")  # once here, and not in every new worker at the expense of a claim's time
    workers: list[Worker] = []
    busy: list[Worker] = []
    bar = _Progress(total=len(waiting), desc=progress, unit="claim", leave=False, disable=None if progress else True)
    try:
        while waiting or busy:
            workers = [worker for worker in workers if worker.alive]
            ready = (claim for claim, lemmas in list(waiting.items()) if all(lemma in verdicts for lemma in lemmas))
            while len(busy) < jobs and (claim := next(ready, None)):
                if len(workers) == len(busy):
                    workers.append(Worker(decide, shared, timeout=timeout, seed=seed))
                busy.append(next(worker for worker in workers if worker not in busy))
                busy[-1].start(claim, {lemma: verdicts[lemma] for lemma in waiting.pop(claim)})
            first_deadline = min(worker.deadline for worker in busy)
            wait([worker.connection for worker in busy], max(first_deadline - time.monotonic(), 0))
            for worker in list(busy):
                if (result := worker.poll()) is not None:
                    busy.remove(worker)
                    verdicts[worker.claim] = (
                        result if isinstance(result, Verdict) else Verdict(worker.claim, "undecided", str(result))
                    )
                    bar.update()
                    yield worker.claim, result
    finally:
        for worker in workers:
            worker.stop()
        bar.close()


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
