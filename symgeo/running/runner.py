"""Decides claims in worker processes, lemmas before the claims that use them."""

import os
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from tqdm import tqdm

from symgeo.claims.claim import Claim
from symgeo.claims.document import Document
from symgeo.claims.loading import Source, load, load_bundled
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.running.batch import TIMEOUT, Batch, Settings
from symgeo.running.store import Store, open_store
from symgeo.syntax.reading import several

MOST_SECONDS = 1_000_000
MOST_JOBS = 256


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
    batch = Batch(claims, known or {}, store or Store({}), Settings(timeout, seed, depth, solver))
    total = len(batch.schedule.claims)
    bar = _Progress(total=total, desc=progress, unit="claim", leave=False, disable=None if progress else True)
    with closing(batch), bar:
        for claim, result in batch.results(jobs or (_processors() if total > 1 else 1)):
            bar.update()
            yield claim, result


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
