"""What the search says of itself, and what it must not depend on."""

import itertools
import time

import flint
import pytest

from symgeo import Claim, Step, check, derive, verify
from symgeo.running import decide as deciding
from symgeo.running.decide import decide
from symgeo.strategies.prover import new_search


def test_a_slow_machine_gives_the_same_certificate(monkeypatch):
    claim = Claim("claim", "exp(x) >= 1 + x + x^2/2", where="x >= 0")
    quick = decide(claim, {}, seconds=60, seed=0)
    ticks = itertools.count()
    monkeypatch.setattr(time, "process_time", lambda: next(ticks))
    decide(claim, {}, seconds=10**9, seed=0)
    just_enough = next(ticks) + 1
    assert decide(claim, {}, seconds=just_enough, seed=0) == quick
    assert (quick.outcome, quick.timed_out) == ("proved", False)
    assert decide(claim, {}, seconds=3, seed=0).timed_out


def test_a_stage_that_runs_out_of_moves_is_resumed(monkeypatch):
    for name in ("_FEW_MOVES", "_SOME_MOVES", "_MANY_MOVES"):
        monkeypatch.setattr(deciding, name, 2)
    verdict = decide(Claim("claim", "log(x) <= x - 1", where="x > 0"), {}, seconds=60, seed=0)
    assert (verdict.outcome, verdict.timed_out) == ("proved", False)


def test_a_brief_search_stops_at_its_depth():
    claim = Claim("claim", "exp(x) >= 1 + x + x^2/2 + x^3/6 + x^4/24 + x^5/120", where="x >= 0")
    brief = decide(claim, {}, seconds=60, seed=0, depth=0)
    assert (brief.outcome, brief.timed_out) == ("supported", False)
    assert decide(claim, {}, seconds=60, seed=0).outcome == "proved"


def test_the_reason_names_the_goal_at_which_the_search_stuck(monkeypatch):
    def limited(**options):
        search = new_search(**options)
        tactic = search._tactic
        search._tactic = lambda search, goal, depth: (
            None if goal.proposition.op in "!=>" and "exp(x)" in str(goal.proposition) else tactic(search, goal, depth)
        )
        return search

    monkeypatch.setattr(deciding, "new_search", limited)
    monkeypatch.setattr(deciding, "_DEEPEST", 0)
    verdict = decide(Claim("claim", "0*log(exp(x) - x) == 0"), {}, seconds=60, seed=0)
    assert verdict.outcome == "supported"
    assert verdict.reason.endswith("the search stuck at exp(x) - x > 0")


def test_a_search_that_nests_too_deeply_says_so(monkeypatch):
    def bottomless(*arguments):
        raise RecursionError

    monkeypatch.setattr(deciding, "prove_claim", bottomless)
    assert "nested too deeply" in decide(Claim("claim", "1 > 0"), {}, seconds=60, seed=0).reason


@pytest.mark.slow
def test_a_derivation_of_200_steps_is_proved():
    (verdict,) = verify(derive("long", "x^2", [Step("<", f"x^2 + {k + 1}") for k in range(200)]), jobs=1)
    assert verdict.outcome == "proved"
    assert [step["verdict"] for step in verdict.record()["steps"]] == ["proved"] * 200


def test_the_callers_series_length_has_no_effect(monkeypatch):
    monkeypatch.setattr(flint.ctx, "cap", 3)
    assert check("integrate(exp(x)*cos(x)/sqrt(x), (x, 0, 1)) < 3").outcome == "proved"
    assert flint.ctx.cap == 3
