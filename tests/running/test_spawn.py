"""Workers on a system like Windows: no fork, no `resource`, no process groups and few signals."""

import json
import os
import subprocess
import sys

import pytest

LACKS = """
import os, signal, sys
sys.modules["resource"] = None
for name in ("fork", "killpg", "setpgid"):
    delattr(os, name)
for name in ("SIGKILL", "SIGPROF", "SIGTTOU", "setitimer", "pthread_sigmask"):
    delattr(signal, name)
"""
CLAIMS = """
import functools, threading
import neighbour, sympy
from symgeo import Citation, Claim, Experiment, Step, define, derive

f, x = define("f(t) = t^2 + 1"), sympy.Symbol("x")
lemma = Claim("lemma", f(x) > 0)
cited = Citation("a bound", "y < 2")
chain = derive("chain", "f(x) + 1", [Step(">", "1"), Step(">", "y - 1", uses=cited)], define=f, uses=lemma)
false = Claim("false", "f(x) > 1", define=f, expect="refuted")

@functools.cache
def cached(n):
    return n and cached(n - 1) + neighbour.ONE

def measuring(scale):
    return Experiment("m", lambda rng: scale * cached(2) * len(f.parameters))

closure = Claim("closure", "m == f(3)", define=f, experiment=measuring(5))
locked = Claim("locked", "m == 2", experiment=measuring(threading.Lock()))

def spin(rng):
    while True:
        pass

endless = Claim("endless", "m > 0", experiment=Experiment("m", spin))
"""
# With no `__main__` guard, as a script written for forked workers has none.
SCRIPT = """
import json, symgeo
def records(*only, **options):
    return {v.claim.id: v.record() for v in symgeo.verify("claims.py", only=only, jobs=1, **options)}
print(json.dumps(CALLS))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(LACKS)
    (tmp_path / "claims.py").write_text(CLAIMS)
    (tmp_path / "neighbour.py").write_text("ONE = 1")
    path = os.pathsep.join([str(tmp_path / "site"), *filter(None, [os.environ.get("PYTHONPATH")])])

    def run(calls):
        (tmp_path / "script.py").write_text(SCRIPT.replace("CALLS", calls))
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}, "timeout": 300}
        done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, **options)
        assert done.stderr == ""
        return json.loads(done.stdout)

    return run


def test_claims_with_lemmas_definitions_and_closures_reach_a_new_interpreter(run):
    found = run('records("lemma", "chain", "false", "closure", "locked")')
    assert [record["verdict"] for record in found.values()] == ["proved", "proved", "refuted", "supported", "undecided"]
    assert found["chain"]["assumes"] == ["a bound"]
    assert "cannot be sent to a worker" in found["locked"]["reason"]


@pytest.mark.slow
def test_the_cpu_limit_and_the_store_need_no_signal(run):
    *_, again, limited = run('[records("chain"), records("chain"), records("endless", timeout=1)]')
    assert again["chain"]["replayed"]
    assert limited["endless"]["timed_out"]
    assert limited["endless"]["reason"] == "the search reached the time limit of 1 s"
