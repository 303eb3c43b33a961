"""Claims about random variables get the right verdicts, with witnesses and reasons that a reader can use."""

from pathlib import Path

import pytest

from symgeo import Claim
from symgeo.running.decide import decide
from symgeo.strategies.structures import LAWS
from symgeo.syntax.random_witnesses import LATEX, random_parts

LINES = (Path(__file__).parents[1] / "data/probability-claims.txt").read_text().splitlines()[1:]
QUICK = {"var-indep", "chebyshev", "jensen-exp", "cs", "bayes", "total-var", "kl-exp", "bienayme", "dpi"}
QUICK |= {
    "diffusion-law",
    "memoryless",
    "hoeffding-lemma",
    "h-sum-dep",
    "no-mean",
    "normal-dep",
    "vec-sgd",
    "vec-wrong",
}


def verdict_on(statement, *where, depth=None):
    return decide(Claim("claim", statement, where=where), {}, seconds=120, seed=0, depth=depth)


def listed():
    for outcome, name, formulas in (line.split(maxsplit=2) for line in LINES):
        yield pytest.param(outcome, formulas.split("; "), id=name, marks=() if name in QUICK else pytest.mark.slow)


@pytest.mark.parametrize(("outcome", "formulas"), list(listed()))
def test_verdict(outcome, formulas):
    assert verdict_on(*formulas).outcome == outcome


def test_a_witness_is_a_table_of_outcomes():
    witness = verdict_on("E[1/X] <= 1/E[X]", "random(X)", "X >= 1", "finite(E[X])").witness
    assert list(random_parts(witness)) == ["X = {1 with probability 1/2, 2 with probability 1/2}"]
    assert r"\begin{cases} 1 & \text{with probability } \frac{1}{2}" in next(random_parts(witness, LATEX))


def test_a_missing_moment_is_refuted_by_a_heavy_tail():
    verdict = verdict_on("Var[a*X + b] == a^2*Var[X]", "random(X)", "finite(E[X])")
    assert "undefined" in verdict.reason
    assert list(random_parts(verdict.witness)) == ["X ~ Pareto(1, 2)"]


def test_what_is_taken_on_trust_is_listed():
    assert verdict_on("E[X^2] == s^2", "X ~ Normal(0, s)").assumes == ("the moments of the Normal distribution",)
    assert verdict_on("E[X]^2 <= E[X^2]", "random(X)", "finite(E[X^2])").assumes == ()


@pytest.mark.slow
def test_no_suspect_breaks_a_condition():
    claim = Claim("claim", "f(E[X]) <= E[f(X)]", where=["random(X)", "convex(f)", "0 <= X <= 1"])
    assert list(LAWS.suspects(claim, 0, False)) == []
