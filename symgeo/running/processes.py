"""The two ways to start a worker: a fork, which is quicker, and a new interpreter, which every system has."""

import dataclasses
import functools
import io
import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle

from symgeo.claims.claim import Claim, Use
from symgeo.claims.definitions import Definition
from symgeo.running.serving import Job, serve
from symgeo.terms import Term, unfold

# Unlike multiprocessing's spawn, this does not run the caller's script again, so that needs no `__main__` guard.
_BOOTSTRAP = """
import sys
sys.path[:] = sys.argv[2:]
from multiprocessing.connection import Connection
from symgeo.running.serving import serve
serve(Connection(int(sys.argv[1])), {})
"""


def can_fork() -> bool:
    """Only Linux forks safely after system libraries have been used. A program's choice of spawn is heeded."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    has_calls = all(hasattr(os, name) for name in ("fork", "setpgid")) and hasattr(signal, "pthread_sigmask")
    return sys.platform == "linux" and has_calls and chosen != "spawn"


class Forked:
    """A copy of this process. It has the `shared` objects at the same addresses, so they need not be pickled."""

    def __init__(self, shared: Mapping[int, Any]) -> None:
        near, far = socket.socketpair()
        sys.stdout.flush()
        sys.stderr.flush()
        # Ctrl-C in a child that is not yet serving would unwind the caller's code a second time.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self.pid = os.fork()
            with suppress(OSError):
                os.setpgid(self.pid, self.pid)
            if self.pid == 0:
                near.close()
                serve(_connection(far), shared)
            far.close()
            self.connection = _connection(near)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def packed(self, job: Job) -> bytes:
        return pickle.dumps(job._replace(work=id(job.work), claim=id(job.claim)))  # type: ignore[arg-type]

    def kill(self) -> int:
        """End the process, and return its exit status."""
        _kill_group(self.pid)
        try:
            os.kill(self.pid, signal.SIGTERM)
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except (ChildProcessError, ProcessLookupError):
            return 0


class Spawned:
    """A new interpreter, in a group of its own so that Ctrl-C does not reach it while it starts."""

    def __init__(self) -> None:
        near, far = socket.socketpair()
        with far:
            far.setblocking(True)
            far.set_inheritable(True)
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOTSTRAP, str(far.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                close_fds=False,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        self.connection = _connection(near)

    def packed(self, job: Job) -> bytes:
        buffer = io.BytesIO()
        _Pickler(buffer).dump(job._replace(claim=_detached(job.claim)))
        return buffer.getvalue()

    def kill(self) -> int:
        """End the process, and return its exit status."""
        _kill_group(self._process.pid)
        self._process.terminate()
        return self._process.wait()


def _connection(end: socket.socket) -> Connection:
    end.setblocking(True)  # whatever `socket.setdefaulttimeout` says
    return Connection(end.detach())


def _kill_group(pid: int) -> None:
    """Where the system has groups, this also ends whatever an experiment has started."""
    if hasattr(os, "killpg") and hasattr(signal, "SIGKILL"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _detached(claim: Claim) -> Claim:
    """The claim with only the statements of its lemmas, or each would bring its own, and their experiments."""
    bare: dict[Any, Any] = {lemma: lemma._with(uses=(), steps=(), experiment=None) for lemma in claim.lemmas}
    uses = tuple(Use(bare.get(use.lemma, use.lemma), use.values) for use in claim.uses)
    return claim._with(uses=uses, steps=tuple(bare[step] for step in claim.steps))


def _itself(value: Any) -> Any:
    return value


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):
    """Carries closures, and the functions of claim files, which the worker cannot import."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Term and value.op == "named":
            # A long chain of definitions nests deeper than pickle can go.
            return _itself, (unfold(value),)
        if type(value) is Definition:
            # Without the SymPy class that it caches.
            return Definition, tuple(getattr(value, field.name) for field in dataclasses.fields(value))
        if type(value) is functools._lru_cache_wrapper and _is_local(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _is_local(function: Any) -> bool:
    return function.__module__ == "__main__" or function.__module__ not in sys.modules
