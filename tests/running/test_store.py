"""Stored certificates save the search, and no file can change a verdict."""

import json
import random
import subprocess
import sys
from contextlib import suppress

import pytest
import sympy

from symgeo import Claim, Verdict, verify
from symgeo.claims.loading import load
from symgeo.kernel import verdicts
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Certificate
from symgeo.kernel.rules import logic, points, polynomial
from symgeo.running import batch
from symgeo.running.decide import decide
from symgeo.running.store import file_name
from symgeo.strategies.prover import new_search

CLAIMS = """
[[claim]]
id = "tangent"
statement = "log(u) <= u - 1"
where = ["u > 0"]

[[claim]]
id = "floor"
statement = "f(t) >= 1"
define = ["f(t) = 1/t + log(t)"]
where = ["t > 0"]
uses = [{ id = "tangent", values = { u = "1/t" } }]

[[claim]]
id = "strict"
statement = "x^2 > 0"
"""
OUTCOMES = ["proved", "proved", "refuted"]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "claims.toml").write_text(CLAIMS)
    return tmp_path / "claims.toml"


def run(file, **options):
    found = verify(file, jobs=1, **options)
    return [verdict.outcome for verdict in found], [verdict.replayed for verdict in found]


def stored(file):
    return [file.parent / ".symgeo" / file_name(claim) for claim in load([file]).claims]


def test_a_second_run_makes_no_search_and_gives_the_same_records(file, monkeypatch):
    first = verify(file, jobs=1)
    monkeypatch.setattr(batch, "decide", None)
    second = verify(file, jobs=1, timeout=1e-6)
    for searched, replayed in zip(first, second, strict=True):
        assert searched.record() | {"seconds": 0, "replayed": True} == replayed.record() | {"seconds": 0}
        assert searched.certificate == replayed.certificate
    assert [(verdict.outcome, verdict.replayed) for verdict in first] == [(outcome, False) for outcome in OUTCOMES]


def test_only_what_was_edited_is_searched_again(file):
    run(file)
    file.write_text(CLAIMS.replace('id = "strict"', 'id = "renamed"\nabout = "New prose."'))
    assert run(file) == (OUTCOMES, [True, True, True])
    file.write_text(CLAIMS.replace("1/t + log(t)", "1/t + log(t) - 1"))
    assert run(file) == (["proved", "refuted", "refuted"], [True, False, True])


def test_fresh_and_replay_and_another_folder(file, tmp_path):
    assert run(file, replay=True) == (["undecided"] * 3, [False] * 3)
    assert run(file, store=tmp_path / "a/b") == (OUTCOMES, [False] * 3)
    assert not (tmp_path / ".symgeo").exists()
    assert run(file, store=tmp_path / "a/b", replay=True) == (OUTCOMES, [True] * 3)
    assert run(file, store=tmp_path / "a/b", fresh=True) == (OUTCOMES, [False] * 3)


def test_a_proof_falls_with_its_lemma(file):
    run(file)
    stored(file)[0].unlink()
    assert run(file, replay=True)[0] == ["undecided", "undecided", "refuted"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: b"\xff\xfe" + text,
        lambda text: b"[" * 100_000,
        lambda text: text.replace(b'"format":1', b'"format":2'),
        lambda text: text.replace(b'"logic.', b'"retired.'),
    ],
)
def test_a_damaged_file_is_searched_again_and_replaced(file, damage):
    run(file)
    paths = stored(file)
    whole = [path.read_bytes() for path in paths]
    for path, text in zip(paths, whole, strict=True):
        path.write_bytes(damage(text))
    assert run(file, replay=True)[0] == ["undecided"] * 3
    assert run(file) == (OUTCOMES, [False] * 3)
    assert [path.read_bytes() for path in paths] == whole


def test_files_under_each_others_names_cost_only_time(file):
    run(file)
    paths = stored(file)
    texts = [path.read_text() for path in paths]
    for path, text in zip(paths, texts[1:] + texts[:1], strict=True):
        path.write_text(text)
    assert run(file) == (OUTCOMES, [False] * 3)


def test_a_replay_that_never_ends_is_followed_by_a_search(file, monkeypatch):
    run(file)
    stored(file)[0].unlink()
    stored(file)[1].unlink()
    monkeypatch.setattr(batch, "TIMEOUT", 0.5)
    monkeypatch.setattr(batch, "replay", lambda *arguments, **options: sum(range(10**15)))
    assert run(file, only="strict", timeout=0.5) == (["refuted"], [False])


def test_a_stored_verdict_on_the_solvers_word_can_be_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "decide", lambda claim, lemmas, **options: on_the_word_of_z3(claim))
    claim = Claim("claim", "x^4 + y^4 + 1 > x*y")
    assert [run(claim, store=tmp_path, solver=solver) for solver in (False, True, False)] == [
        (["undecided"], [False]),
        (["proved"], [True]),
        (["undecided"], [False]),
    ]


def on_the_word_of_z3(claim):
    search, word = new_search(), Certificate(polynomial.by_z3, ((), False, 10**6))
    proof = search.by(logic.well_formed, verdicts.truth_goal(claim), plans={-1: word})
    return verdicts.proved(claim, proof, search.by(points.satisfied, verdicts.domain_goal(claim)), {})


def test_a_store_that_cannot_be_written_costs_only_time(file):
    (file.parent / ".symgeo").write_text("in the way")
    assert run(file) == run(file) == (OUTCOMES, [False] * 3)


@pytest.mark.slow
def test_runs_share_a_folder(file):
    command = [sys.executable, "-m", "symgeo", "verify", str(file), "--jobs", "1", "--fresh"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait(timeout=200) for each in runs] == [1, 1]
    assert set((file.parent / ".symgeo").iterdir()) == set(stored(file))
    assert run(file, replay=True) == (OUTCOMES, [True] * 3)


# A true statement, its domain, and a false one that is close to it.
TWINS = [
    ("log(x) <= x - 1", "x > 0", "log(x) < x - 1"),
    ("x^2 + y^2 >= 2*x*y", (), "x^2 + y^2 > 2*x*y"),
    ("integrate(exp(-a*x), (x, 0, oo)) == 1/a", "a > 0", "integrate(exp(-a*x), (x, 0, oo)) == a"),
    ("summation(1/2^k, (k, 0, oo)) == 2", (), "summation(1/2^k, (k, 1, oo)) == 2"),
    ("limit(sin(x)/x, x, 0) == 1", (), "limit(sin(x)/x, x, 0) == 0"),
    ("x/x == 1", "x != 0", "x/x == 1 + (x - 1)^2"),
]
JUNK = [-1, 0, 1, 2, True, False, None, 1.0, 2**70, "", "<", [], {}, {"term": 0}, {"listed": 0, "values": []}]


def places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def forged(text, rng):
    data = json.loads(text)
    for _ in range(rng.randint(0, 2)):
        spots = list(places(data))
        holder, key = rng.choice(spots)
        alike = [other[place] for other, place in spots if type(other[place]) is type(holder[key])]
        holder[key] = json.loads(json.dumps(rng.choice(alike if rng.random() < 0.7 else JUNK)))
    return json.dumps(data)


@pytest.mark.parametrize("forgeries", [60, pytest.param(1500, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("true", "where", "false"), TWINS)
def test_no_forgery_gives_a_wrong_verdict(true, where, false, forgeries):
    claims = {"proved": Claim("true", true, where=where), "refuted": Claim("false", false, where=where)}
    found = [decide(claim, {}, seconds=60, seed=0) for claim in claims.values()]
    assert [verdict.outcome for verdict in found] == list(claims)
    rng, accepted = random.Random(0), []
    for _ in range(forgeries):
        text = forged(rng.choice(found).certificate, rng)
        for right, claim in claims.items():
            # A worker takes any failure as a rejection.
            with suppress(Exception):
                accepted.append((verdicts.checked(claim, text, {}).outcome, right))
    assert set(accepted) == {("proved", "proved"), ("refuted", "refuted")}


def test_a_stored_proof_cannot_use_a_lemma_that_the_claim_no_longer_lists():
    lemma = Claim("lemma", "f > 1")
    user = Claim("user", "f > 0", uses=lemma)
    text = decide(user, {lemma: Verdict(lemma, "proved", "")}, seconds=60, seed=0).certificate
    with pytest.raises(Rejected, match="out of range"):
        verdicts.checked(Claim("user", "f > 0"), text, {lemma: Verdict(lemma, "proved", "")})


def test_a_bound_dummy_is_stored_under_one_name_and_captures_nothing():
    def claim():
        k, dummy = sympy.Symbol("k"), sympy.Dummy("k")
        return Claim("dummy", sympy.Eq(sympy.Sum(dummy * k, (dummy, 1, 3)), 6 * k))

    assert file_name(claim()) == file_name(claim())
    assert verify(claim())[0].outcome == "proved"
