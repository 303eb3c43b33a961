"""A few trials of each subject of tests/fuzzing, and that its evaluator would see a wrong verdict."""

from itertools import chain, count, islice
from random import Random

import pytest
from formulas import FUZZ
from fuzzing.judging import AGREES, WRONG, judge_proof, judge_witness
from fuzzing.trials import SUBJECTS, read, result_of

from symgeo.terms import num

QUICK = {"scalars": 10, "orders": 20, "LaTeX readings": 150}
MORE = {"scalars": 100, "forged certificates": 400, "optima": 20, "SymPy objects": 30}
SLOW = {subject: MORE.get(subject, 12) for subject in SUBJECTS if subject in MORE or subject not in QUICK}


def results(subject, number):
    """A search that is cut short gives no verdict, and so no wrong one. Every order is to be decided."""
    random, seconds = Random(f"{subject} {number}"), 600 if subject == "orders" else 0.5
    trials = chain.from_iterable(SUBJECTS[subject](random, seconds) for _ in count())
    return {trial.text: result_of(trial, seconds) for trial in islice(trials, number * FUZZ)}


@pytest.mark.parametrize(
    ("subject", "number"), [*QUICK.items(), *(pytest.param(*pair, marks=pytest.mark.slow) for pair in SLOW.items())]
)
def test_no_verdict_is_wrong(subject, number):
    found = results(subject, number)
    assert {text: result for text, result in found.items() if result.finding == WRONG} == {}
    agreeing = sum(result.finding == AGREES or result.outcome == "rejected" for result in found.values())
    assert agreeing == len(found) if subject == "orders" else agreeing > 0


# A claim with a gap, and what fills it truly and falsely.
NEAR_MISSES = [
    ("log(1 + x) {} x; x > -1", "<=", "<"),
    ("diff(abs(x)*x, x{}) >= -2", "", ", 2"),
    ("sum(1/k^{}, (k, 1, oo)) > 1", 2, 1),
    ("integrate(x^a, (x, 0, 1)) > 0; a {} -1", ">", ">="),
    ("limit(abs(x)/x, x, 0, {}) == 1", '"+"', '"+-"'),
    ("sin(x) == x + {}(x^3); x -> 0", "O", "o"),
    ("a[n] <= a[0]; n >= 0; all(a[i + 1] <= a[i], (i, {}, n - 1))", 0, 1),
    ("f(x + y) <= (f(2*x) + f(2*y))/2; x, y in R^d; {}(f)", "convex", "concave"),
    ("det(A) {} 0; A in R^(d, d); psd(A)", ">=", "<="),
    ("E[X*Y] == E[X]*E[Y]; discrete(X, Y); {}(X, Y)", "independent", "random"),
    ("E[X^{}] > 0; X ~ Pareto(1, 2)", 1, 2),
    ("entropy(X | Y) {} entropy(X); discrete(X, Y)", "<=", "=="),
]


@pytest.mark.parametrize(("text", "true", "false"), NEAR_MISSES)
def test_a_wrong_proof_would_be_seen(text, true, false):
    assert [judge_proof(read(text.format(gap)))[0] for gap in (true, false)] == [AGREES, WRONG]


@pytest.mark.parametrize(("x", "finding"), [(0, AGREES), (1, AGREES), (2, WRONG), (-1, WRONG)])
def test_a_wrong_witness_would_be_seen(x, finding):
    assert judge_witness(read("1/x < 1; x >= 0"), {"x": num(x)})[0] == finding
