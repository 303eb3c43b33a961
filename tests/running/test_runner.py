"""The runner, with a stand-in for the search that misbehaves as each claim's id says."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from symgeo import Claim, InputError, Verdict, verify
from symgeo.running import batch, workers
from symgeo.running.processes import can_fork
from symgeo.running.schedule import Schedule

pytestmark = pytest.mark.skipif(not can_fork(), reason="the stand-in reaches the worker by a fork")


def stand_in(claim, lemmas, *, seconds, seed, depth, interim):
    if claim.id.startswith("interim"):
        interim(Verdict(claim, "undecided", "first"))
        interim(Verdict(claim, "supported", "second"))
    match claim.id.removeprefix("interim-"):
        case "hang":
            sum(range(10**15))  # in C, where no signal handler runs
        case "nap":
            time.sleep(0.3)
        case "sleep":
            time.sleep(1000)
        case "crash":
            os.abort()
        case "memory":
            bytes(5 * 2**30)
        case "bug":
            raise KeyError("oops")
        case "empty":
            raise InputError("the domain is empty")
    print("noise")
    assert all(verdict.claim is lemma for lemma, verdict in lemmas.items())
    reason = " ".join(f"{lemma.id}({verdict.reason})" for lemma, verdict in lemmas.items())
    return Verdict(claim, "supported", reason, effort={"pid": os.getpid(), "seed": seed})


@pytest.fixture(autouse=True)
def search(monkeypatch):
    monkeypatch.setattr(batch, "decide", stand_in)


def claim(id, **options):
    return Claim(id, "x > 0", **options)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_lemmas_come_first_and_workers_are_reused(capfd):
    base = claim("base")
    top = claim("top", uses=claim("middle", uses=base), steps=[claim("step", uses=base)])
    others = [claim(f"other{count}") for count in range(50)]
    verdicts = verify([top, *others], jobs=2, seed=7)
    assert [verdict.claim for verdict in verdicts] == [top, *others]
    assert verdicts[0].reason == "middle(base()) step(base())"
    assert verdicts[0].effort["seed"] == 7
    pids = {verdict.effort["pid"] for verdict in verdicts}
    assert len(pids) == 2
    assert not any(map(is_running, pids))
    assert capfd.readouterr().out == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_crash_is_contained():
    crash, memory, bug, after = verify([claim(id) for id in ("crash", "memory", "bug", "after")], jobs=1)
    assert [each.outcome for each in (crash, memory, bug, after)] == ["undecided"] * 3 + ["supported"]
    assert "crashed" in crash.reason
    assert "out of memory" in memory.reason
    assert "KeyError: 'oops'" in bug.reason


def test_a_hang_in_c_is_killed_and_the_last_interim_verdict_stands():
    hang, interim, after = verify([claim("hang"), claim("interim-hang"), claim("after")], timeout=0.2, jobs=2)
    assert (hang.outcome, hang.reason) == ("undecided", "the search reached the time limit of 0.2 s")
    assert (interim.outcome, interim.reason) == ("supported", f"second; {hang.reason}")
    assert after.outcome == "supported"
    assert [verdict.record()["timed_out"] for verdict in (hang, interim, after)] == [True, True, False]


def test_waiting_is_not_charged_to_a_claim_until_the_backstop(monkeypatch):
    (nap,) = verify(claim("nap"), timeout=0.2)
    assert (nap.outcome, nap.timed_out) == ("supported", False)
    monkeypatch.setattr(workers, "backstop", lambda timeout: 0.1)
    (sleep,) = verify(claim("sleep"))
    assert (sleep.outcome, sleep.timed_out) == ("undecided", True)
    assert "wall clock" in sleep.reason


def test_a_long_chain_is_scheduled_with_one_look_at_each_claim():
    class Link:
        looks = 0

        def __init__(self, *below):
            self.below = below

        @property
        def lemmas(self):
            Link.looks += 1
            return self.below

    chain = [Link()]
    for _ in range(5000):
        chain.append(Link(chain[-1]))
    schedule, order = Schedule(chain[::-1], known={chain[0]}), []
    while link := schedule.take():
        assert schedule.take() is None
        order.append(link)
        schedule.finish(link)
    assert order == chain[1:]
    assert Link.looks == 5000


def test_bad_input_found_by_a_worker_names_the_file(tmp_path):
    (tmp_path / "c.toml").write_text('[[claim]]\nid = "empty"\nstatement = "x > 0"')
    with pytest.raises(InputError, match=r"c\.toml: claim 'empty': the domain is empty"):
        verify(tmp_path)


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": float("nan")}, {"jobs": 0}, {"seed": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        verify(claim("a"), **options)


SLEEPER = """
import os, pathlib, time
from symgeo import Claim, Experiment
def measure(rng):
    pathlib.Path("pid.new").write_text(str(os.getpid()))
    os.rename("pid.new", "pid")
    time.sleep(100)
quick = Claim("quick", "x^2 >= 0")
slow = Claim("slow", "m > 0", experiment=Experiment("m", measure))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command_and_finished_work_is_kept(tmp_path, ending, status):
    (tmp_path / "slow.py").write_text(SLEEPER)
    with subprocess.Popen(
        [sys.executable, "-m", "symgeo", "verify", "slow.py", "--timeout", "100", "--jobs", "1", "--json"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as command:
        while not (tmp_path / "pid").exists():
            assert command.poll() is None
            time.sleep(0.05)
        command.send_signal(ending)
        # The pipe closes only when the worker, which shares it, has gone too.
        output, error = command.communicate(timeout=60)
    assert b"Traceback" not in error
    assert command.returncode == status
    assert [json.loads(path.read_text())["claim"] for path in (tmp_path / ".symgeo").iterdir()] == ["quick"]
    if ending == signal.SIGINT:
        assert [(record["id"], record["verdict"]) for record in json.loads(output)["claims"]] == [("quick", "proved")]
