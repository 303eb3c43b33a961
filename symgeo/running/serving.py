"""What a worker process does: it takes one job at a time, under limits on its CPU time and its memory."""

import ctypes
import faulthandler
import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import flint
from threadpoolctl import threadpool_limits

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError

MOST_MEMORY = 2 * 2**30  # bytes that a worker may add to those it started with
_MOST_FRAMES = 10_000  # a proof nests a few frames for each step of a derivation
_SEARCH_SHARE = 0.9  # of the time limit; the rest lets a search end by itself
_PR_SET_PDEATHSIG = 1
_WATCHDOG_STATUS = 124
OUT_OF_TIME_STATUSES = (_WATCHDOG_STATUS, -getattr(signal, "SIGPROF", _WATCHDOG_STATUS))


class Job(NamedTuple):
    """Call `work(claim, lemmas, seconds=, interim=, **options)` for at most `timeout` seconds of CPU time.

    `lemmas` has the `findings` of each of the claim's lemmas. `imports` are loaded before the clock starts, or they
    would be charged to whichever claim came first.
    """

    work: Callable[..., Verdict]
    claim: Claim
    lemmas: list[dict[str, Any]]
    options: dict[str, Any]
    timeout: float
    imports: tuple[str, ...] = ()


def findings(verdict: Verdict) -> dict[str, Any]:
    """The verdict without its claim and steps, which the other process has already."""
    return {name: value for name, value in vars(verdict).items() if name not in ("claim", "steps")}


def serve(connection: Connection, inherited: Mapping[Any, Any]) -> NoReturn:
    """A job names by address the claim and the function that a forked worker has `inherited`."""
    try:
        _confine()
        while True:
            connection.poll(None)
            connection.send(_answer(connection, inherited))
    finally:
        # Never return into the caller's code, and never run its exit handlers.
        os._exit(0)


def _answer(connection: Connection, inherited: Mapping[Any, Any]) -> tuple[str, Any]:
    """Once the other end is closed, sending this answer fails, and that ends the worker."""
    try:
        job: Job = connection.recv()
        work, claim = inherited.get(job.work, job.work), inherited.get(job.claim, job.claim)
        lemmas = {lemma: Verdict(lemma, **found) for lemma, found in zip(claim.lemmas, job.lemmas, strict=True)}
        for name in job.imports:
            import_module(name)
        _reset_precision()
        start = time.process_time()
        with _cpu_limit(job.timeout):
            verdict = work(
                claim,
                lemmas,
                seconds=job.timeout * _SEARCH_SHARE,
                interim=lambda best: connection.send(("interim", findings(best))),
                **job.options,
            )
        return "verdict", findings(verdict) | {"seconds": time.process_time() - start}
    except InputError as error:
        return "input", str(error)
    except MemoryError:
        return "failure", "the search ran out of memory"
    except BaseException as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        return "failure", f"the search failed at {Path(place.filename).name}:{place.lineno} with {cause}"


def _reset_precision() -> None:
    """Neither the caller's settings nor those of an earlier experiment may reach a search."""
    flint.ctx.default()
    if "mpmath" in sys.modules:
        sys.modules["mpmath"].mp.prec = 53


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """End the process once the block has taken this much CPU time."""
    if hasattr(signal, "setitimer") and hasattr(signal, "SIGPROF"):
        # With no handler the system ends the process, even inside a C library.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    else:
        done = threading.Event()
        threading.Thread(target=_watch, args=(time.process_time() + seconds, done), daemon=True).start()
        try:
            yield
        finally:
            done.set()


def _watch(deadline: float, done: threading.Event) -> None:
    while not done.wait(0.05):
        if time.process_time() > deadline:
            os._exit(_WATCHDOG_STATUS)


def _confine() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "SIGTTOU"):
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    faulthandler.disable()
    sys.setrecursionlimit(_MOST_FRAMES)
    # The caches hold millions of objects and hardly any cycle, so the collector would scan them in vain.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    # Standard output is for results, and C libraries write their last words there.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = open(2, "w", buffering=1, closefd=False, errors="replace")  # noqa: SIM115
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if "numpy" in sys.modules:
        threadpool_limits(1)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(getattr(signal, "SIGKILL", signal.SIGTERM)))
    with suppress(ImportError):
        _limit_memory()


def _limit_memory() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > size + MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (size + MOST_MEMORY, hard))
