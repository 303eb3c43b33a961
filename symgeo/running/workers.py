"""A process that decides claims, and can be killed whatever it is doing."""

import signal
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.running.processes import Forked, Spawned, can_fork
from symgeo.running.serving import OUT_OF_TIME_STATUSES, Job


def backstop(timeout: float) -> float:
    """The wall-clock seconds after which a job is ended although it has CPU time left, as when it sleeps."""
    return 20 * timeout + 10


class Worker:
    """Does one job at a time, until it is stopped. `shared` has the jobs' claims and functions, by their `id`."""

    def __init__(self, shared: Mapping[int, Any]) -> None:
        self._process = Forked(shared) if can_fork() else Spawned()
        self.connection, self.alive = self._process.connection, True

    def start(self, job: Job) -> None:
        self.job, self._started = job, time.monotonic()
        self.deadline = self._started + backstop(job.timeout)
        self._best = Verdict(job.claim, "undecided", "", job.claim.assumes)
        self._unsent = ""
        try:
            message = self._process.packed(job)
        except Exception as error:  # An experiment may hold any object.
            self._unsent, self.deadline = f"the claim cannot be sent to a worker process: {error}", self._started
        else:
            with suppress(OSError):  # A dead worker is noticed by `poll`.
                self.connection.send_bytes(message)

    def poll(self) -> Verdict | InputError | None:
        """The result, or None while the job goes on. Stops a worker that has failed or is out of time."""
        if self._unsent:
            return self._cut_short(self._unsent)
        try:
            while self.connection.poll():
                kind, content = self.connection.recv()
                if kind == "interim":
                    self._best = Verdict(self.job.claim, **content)
                elif kind == "failure":
                    return self._cut_short(content)
                else:
                    return (
                        self._finished(Verdict(self.job.claim, **content)) if kind == "verdict" else InputError(content)
                    )
        except (EOFError, OSError):
            return self._ended(self.stop())
        if time.monotonic() < self.deadline:
            return None
        waited = f"{backstop(self.job.timeout):g} s on the wall clock"
        return self._cut_short(f"{self._at_limit}, which allows {waited}", timed_out=True)

    @property
    def _at_limit(self) -> str:
        return f"the search reached the time limit of {self.job.timeout:g} s"

    def _finished(self, verdict: Verdict) -> Verdict:
        return replace(verdict, reason=f"{verdict.reason}; {self._at_limit}") if verdict.timed_out else verdict

    def _ended(self, status: int) -> Verdict:
        if status in OUT_OF_TIME_STATUSES:
            return self._cut_short(self._at_limit, timed_out=True)
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return self._cut_short(f"the search crashed or ran out of memory ({cause})")

    def _cut_short(self, cause: str, *, timed_out: bool = False) -> Verdict:
        self.stop()
        reason = "; ".join(filter(None, [self._best.reason, cause]))
        seconds = min(time.monotonic() - self._started, self.job.timeout)
        return replace(self._best, reason=reason, seconds=seconds, timed_out=timed_out)

    def stop(self) -> int:
        """Kill the process with any that it started, and return its exit status."""
        if not self.alive:
            return 0
        status = self._process.kill()
        self.alive = False
        self.connection.close()
        return status
