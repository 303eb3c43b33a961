"""Programs and files of each released commit, against today's code. They are taken from the git history."""

import doctest
import io
import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

import symgeo

ROOT = Path(__file__).parents[2]
RELEASES = ["1d172d2"]
MODULES = ["symgeo", "symgeo.decomposition", "symgeo.epsilon_pca", "symgeo.interpolation", "symgeo.plots"]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# Prints each public name's parameters, each command's flags, and the ids of the bundled claims.
SURFACE = f"""
import importlib, inspect, json, symgeo
from symgeo.claims.loading import load_bundled

found = {{"ids": [claim.id for claim in load_bundled().claims], "keys": list(symgeo.check("1 > 0").record())}}
for module in map(importlib.import_module, {MODULES}):
    for name in module.__all__:
        value = getattr(module, name)
        own = not isinstance(value, type) or not issubclass(value, Exception)
        parameters = inspect.signature(value).parameters.values() if own else ()
        places = [f"{{place}}:{{p.name}}" for place, p in enumerate(parameters) if p.kind is p.POSITIONAL_OR_KEYWORD]
        found[f"{{module.__name__}}.{{name}}"] = [*places, *(p.name for p in parameters)]
for name in ("check", "verify", "report", "audit", "table", "simulate", "rank"):
    command = getattr(importlib.import_module(f"symgeo.cli.{{name}}"), name)
    found[name] = [flag for option in command.params for flag in option.opts]
print(json.dumps(found))
"""


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    archive = subprocess.run(["git", "archive", request.param], cwd=ROOT, capture_output=True)
    if archive.returncode and not os.environ.get("CI"):
        pytest.skip("this copy has no git history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def python(code_folder, *arguments, cwd):
    environment = {**os.environ, "PYTHONPATH": str(code_folder)}
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_names_arguments_flags_keys_and_ids_are_kept(release, tmp_path):
    then, now = (json.loads(python(code, "-c", SURFACE, cwd=tmp_path)) for code in (release, ROOT))
    lost = {name: set(parts) - set(now.get(name, ())) for name, parts in then.items()}
    assert then.keys() <= now.keys()
    assert {name: parts for name, parts in lost.items() if parts} == {}


@pytest.mark.slow
def test_the_released_example_passes_as_a_users_file(release):
    verdicts = symgeo.verify(release / "examples" / "hoeffding", jobs=1)
    assert [verdict.ok for verdict in verdicts] == [True] * 5


@pytest.mark.slow
def test_the_released_proofs_pass_as_a_users_files(release):
    verdicts = symgeo.verify(release / "proofs", timeout=120)
    assert len(verdicts) == 186
    assert [verdict.claim.id for verdict in verdicts if not verdict.ok] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["api", "claims", "cli", "matrices", "measures", "testing", "numerics", "interpolation"]
)
def test_the_released_manual_still_runs(release, page, tmp_path, monkeypatch):
    """A reason may be worded otherwise today, so what counts is that nothing raises and that no outcome changes."""
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, title, text in BLOCK.findall((release / "docs" / f"{page}.md").read_text()):
        if title:
            Path(title).write_text(text)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, namespace, page, page, 0)
            assert doctest.DocTestRunner(SameOutcomes()).run(example, clear_globs=False).failed == 0
            namespace = example.globs


class SameOutcomes(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return re.findall(r"'(?:proved|refuted)'", want) == re.findall(r"'(?:proved|refuted)'", got)


@pytest.mark.slow
def test_a_saved_model_has_the_released_arrays(release, tmp_path):
    rng = np.random.default_rng(0)
    rows = 3 * rng.normal(size=(60, 1)) @ rng.normal(size=(1, 5)) + rng.normal(size=(60, 5))
    np.savetxt(tmp_path / "data.csv", rows, delimiter=",", header="a,b,c,d,e", comments="")
    for code, name in ((release, "then.npz"), (ROOT, "now.npz")):
        python(code, "-m", "symgeo", "rank", "data.csv", "--save", name, cwd=tmp_path)
    with np.load(tmp_path / "then.npz") as then, np.load(tmp_path / "now.npz") as now:
        assert {name: (then[name].ndim, then[name].dtype.kind) for name in then}.items() <= {
            name: (now[name].ndim, now[name].dtype.kind) for name in now
        }.items()
        assert list(now["columns"]) == list(then["columns"])
        np.testing.assert_allclose(now["mean"], then["mean"])
        np.testing.assert_allclose(abs(now["components"][0] @ then["components"][0]), 1)
