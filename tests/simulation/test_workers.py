"""Worker processes, a Dask cluster on the loopback interface, and interruptions."""

import os
import pty
import signal
import socket
import subprocess
import sys
import termios
from dataclasses import asdict
from functools import partial

import joblib
import numpy as np
import psutil
import pytest
from joblib.externals.loky import get_reusable_executor

from symgeo import InputError
from symgeo.simulation import blocks
from symgeo.simulation.epsilon_pca import simulate


def test_worker_processes_change_no_bit():
    one, two = (simulate(40, 60, 0.5, trials=300, spikes=[5], seed=1, jobs=jobs) for jobs in (1, 2))
    np.testing.assert_equal(asdict(one), asdict(two))


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_changes_no_bit():
    distributed = pytest.importorskip("distributed")
    run = {"dim": 64, "samples": 96, "epsilon": 0.5, "trials": 12_000, "seed": 1}
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victim, killed_at = psutil.Process(cluster.workers[0].pid), []

        def kill_once(done):
            if not killed_at:
                killed_at.append(done)
                victim.kill()

        remote = simulate(**run, scheduler=cluster.scheduler_address, progress=kill_once)
        assert cluster.scheduler.n_tasks > 0
        assert not victim.is_running()
    assert killed_at[0] < run["trials"] / 2
    np.testing.assert_equal(asdict(remote), asdict(simulate(**run)))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(blocks, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match=f"cannot reach a Dask scheduler at {address}"):
            simulate(4, 8, 0.5, scheduler=address)


def test_a_cluster_without_workers_is_named(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(blocks, "_CONNECT_SECONDS", 1)
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None) as cluster,
        pytest.raises(InputError, match="has no workers"),
    ):
        simulate(4, 8, 0.5, scheduler=cluster.scheduler_address)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"symgeo\[dask\]"):
        simulate(4, 8, 0.5, scheduler="never used")


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_a_local_worker_that_dies_is_named_and_the_next_run_works():
    parent = os.getpid()

    def die(generator, count):
        assert os.getpid() != parent
        os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(InputError, match="a worker process died"):
        list(blocks.run_blocks(die, 4, 1, seed=0, jobs=2))
    assert list(blocks.run_blocks(lambda generator, count: count, 5, 2, seed=0, jobs=2)) == [2, 2, 1]


@pytest.mark.slow
@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_ctrl_c_leaves_no_process_and_no_file(tmp_path):
    plot = tmp_path / "plot.png"
    plot.write_text("earlier")
    arguments = f"simulate --dim 64 --samples 96 --epsilon 0.5 --trials 20000000 --jobs 2 --plot {plot.name}".split()
    command = [sys.executable, "-m", "symgeo", *arguments]
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    pipes = {"stdout": subprocess.PIPE, "stderr": terminal}
    # A test run in the background ignores SIGINT, and the command would inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, preexec_fn=listen, **pipes) as process:
        try:
            assert b"trials" in os.read(screen, 200)
            children = psutil.Process(process.pid).children(recursive=True)
            # A terminal signals the whole process group.
            os.killpg(process.pid, signal.SIGINT)
            out, _ = process.communicate(timeout=60)
            os.write(terminal, b"end")
            err = b""
            while not err.endswith(b"end"):
                err += os.read(screen, 4096)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert (process.returncode, out) == (130, b"")
    assert b"Traceback" not in err
    assert b"Warning" not in err
    assert len(children) >= 2
    _, left = psutil.wait_procs(children, timeout=1)
    assert [child for child in left if child.is_running() and child.status() != psutil.STATUS_ZOMBIE] == []
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("plot.png", "earlier")]


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_workers_are_new_interpreters_and_need_no_fork(monkeypatch):
    monkeypatch.delattr(os, "fork")
    monkeypatch.setattr(sys, "inherited_by_fork", True, raising=False)

    def look(generator, count):
        return os.getpid(), hasattr(sys, "inherited_by_fork")

    get_reusable_executor().shutdown()
    for pid, inherited in blocks.run_blocks(look, 2, 1, seed=0, jobs=2):
        assert (pid == os.getpid(), inherited) == (False, False)
