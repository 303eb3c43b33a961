"""Trials in seeded blocks, run here, in worker processes or on a Dask cluster.

A block's random stream depends only on the seed and the block's index, and results come back in order. So the numbers
do not depend on who computes them.
"""

import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import numpy as np

from symgeo.errors import InputError
from symgeo.numerics.checks import whole_number

Result = TypeVar("Result")

MOST_TRIALS = 10**12
_MOST_JOBS = 4096
_CONNECT_SECONDS = 10


def run_blocks(
    work: Callable[[np.random.Generator, int], Result],
    trials: int,
    block: int,
    *,
    seed: int | np.random.Generator | None,
    jobs: int,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(generator, count)` for each block of at most `block` trials. Close the iterator to stop the work."""
    if seed is None:
        seed = np.random.SeedSequence().entropy  # type: ignore[assignment]
    elif isinstance(seed, np.random.Generator):
        seed = int.from_bytes(seed.bytes(16))
    task = partial(_run_block, work, whole_number("seed", seed, least=0, most=2**128 - 1), trials, block)
    indices = range(-(-trials // block))
    jobs = min(whole_number("jobs", jobs, most=_MOST_JOBS), len(indices))
    if scheduler is None and jobs == 1:
        yield from map(task, indices)
        return

    import joblib

    with _processes(jobs) if scheduler is None else _cluster(scheduler):
        results = joblib.Parallel(return_as="generator")(joblib.delayed(task)(index) for index in indices)
        try:
            # Not `yield from`, which would close `results` itself.
            for result in results:  # noqa: UP028
                yield result
        finally:
            # Stopping early ends the workers, and joblib would warn of the unused results.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                results.close()


def _run_block(
    work: Callable[[np.random.Generator, int], Result], seed: int, trials: int, block: int, index: int
) -> Result:
    generator = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index,)))
    return work(generator, min(block, trials - index * block))


@contextmanager
def _processes(jobs: int) -> Iterator[None]:
    import joblib

    try:
        with joblib.parallel_config(backend="loky", n_jobs=min(jobs, joblib.cpu_count()), inner_max_num_threads=1):
            yield
    except BrokenExecutor as error:
        raise InputError("a worker process died, perhaps for lack of memory: try fewer jobs") from error


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    import joblib

    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'symgeo[dask]'") from None
    try:
        get_address_host_port(address)
    except ValueError:
        raise InputError(f"a scheduler address has the form tcp://HOST:PORT, not {address!r}") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        try:
            with joblib.parallel_config(backend="dask", client=client, n_jobs=-1):
                yield
        except CancelledError as error:
            raise InputError(f"the Dask scheduler at {address} went away or cancelled the work") from error
