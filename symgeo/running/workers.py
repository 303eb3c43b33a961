"""A forked process that decides claims, and can be killed whatever it is doing."""

import ctypes
import faulthandler
import io
import os
import pickle
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from threadpoolctl import threadpool_limits

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError

MOST_MEMORY = 2 * 2**30  # bytes that a worker may add to those it was forked with
_SEARCH_SHARE = 0.9  # of the time limit; the rest lets a search end by itself
_PR_SET_PDEATHSIG = 1


class _Channel:
    """Sends objects. Those that both processes have had since the fork travel as their address."""

    def __init__(self, connection: Connection, shared: Mapping[int, Any]) -> None:
        self.connection, self.shared = connection, shared

    def send(self, message: Any) -> None:
        shared, buffer = self.shared, io.BytesIO()

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: Any) -> int | None:
                return id(value) if id(value) in shared else None

        Pickler(buffer).dump(message)
        self.connection.send_bytes(buffer.getvalue())

    def receive(self) -> Any:
        shared = self.shared

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, address: int) -> Any:
                return shared[address]

        return Unpickler(io.BytesIO(self.connection.recv_bytes())).load()


def shared_objects(claims: Iterable[Claim]) -> dict[int, Any]:
    """What a verdict may refer to and pickle cannot carry."""
    return {id(part): part for claim in claims for part in (claim, *claim.definitions, *claim._vocabulary)}


class Worker:
    """Decides one claim at a time, until it is stopped."""

    def __init__(self, decide: Callable[..., Verdict], shared: Mapping[int, Any], *, timeout: float, seed: int) -> None:
        self.timeout, self.alive = timeout, True
        self.connection, far_end = Pipe()
        self._channel = _Channel(self.connection, shared)
        sys.stdout.flush()
        sys.stderr.flush()
        self.pid = os.fork()
        if self.pid == 0:
            self.connection.close()
            _serve(_Channel(far_end, shared), decide, timeout * _SEARCH_SHARE, seed)
        far_end.close()
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)

    def start(self, claim: Claim, lemmas: Mapping[Claim, Verdict]) -> None:
        self.claim, self._started = claim, time.monotonic()
        self.deadline = self._started + self.timeout
        self._best: Verdict | None = None
        with suppress(OSError):  # A dead worker is noticed by `poll`.
            self._channel.send((claim, lemmas))

    def poll(self) -> Verdict | InputError | None:
        """The result, or None while the search goes on. Stops a worker that has failed or is out of time."""
        try:
            while self.connection.poll():
                kind, content = self._channel.receive()
                if kind == "interim":
                    self._best = content
                elif kind == "failure":
                    return self._cut_short(content)
                else:
                    return self._timed(content) if kind == "verdict" else InputError(content)
        except (EOFError, OSError):
            status = self.stop()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return self._cut_short(f"the search crashed or ran out of memory ({cause})")
        if time.monotonic() < self.deadline:
            return None
        return self._cut_short(f"the search reached the time limit of {self.timeout:g} s")

    def _timed(self, verdict: Verdict) -> Verdict:
        return replace(verdict, seconds=time.monotonic() - self._started)

    def _cut_short(self, cause: str) -> Verdict:
        if self._best is None:
            verdict = self._timed(Verdict(self.claim, "undecided", cause, self.claim.assumes))
        else:
            verdict = self._timed(replace(self._best, reason=f"{self._best.reason}; {cause}"))
        self.stop()
        return verdict

    def stop(self) -> int:
        """Kill the process with any that it started, and return its exit status."""
        if not self.alive:
            return 0
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(self.pid, signal.SIGKILL)
        self.alive = False
        self.connection.close()
        try:
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except ChildProcessError:
            return 0


def _serve(channel: _Channel, decide: Callable[..., Verdict], seconds: float, seed: int) -> NoReturn:
    try:
        _confine()
        while True:
            claim, lemmas = channel.receive()
            try:
                verdict = decide(
                    claim, lemmas, seconds=seconds, seed=seed, interim=lambda best: channel.send(("interim", best))
                )
                channel.send(("verdict", verdict))
            except InputError as error:
                channel.send(("input", str(error)))
            except MemoryError:
                channel.send(("failure", "the search ran out of memory"))
            except BaseException as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
                channel.send(
                    ("failure", f"the search failed at {Path(place.filename).name}:{place.lineno} with {cause}")
                )
    finally:
        # Never return into the caller's code, and never run its exit handlers.
        os._exit(0)


def _confine() -> None:
    # In a group of its own, the worker is spared Ctrl-C, which the parent answers by killing the group.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    faulthandler.disable()
    # Standard output is for results, and C libraries write their last words there.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = open(2, "w", buffering=1, closefd=False, errors="replace")  # noqa: SIM115
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if "numpy" in sys.modules:
        threadpool_limits(1)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > size + MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (size + MOST_MEMORY, hard))
