import numpy as np
import pytest

from symgeo import Claim, Experiment, InputError, cross_check
from symgeo.running.experiments import run_experiment


def squares(rng, s):
    return rng.normal(0, s, 20_000) ** 2


def outcome(statement, experiment, seed=0, **domain):
    return run_experiment(Claim("c", statement, experiment=experiment, **domain), seed)


def test_a_mean_supports_the_right_formula_and_not_one_a_tenth_off():
    experiment = Experiment("m", squares, at=[{"s": "1/2"}, {"s": 3}])
    right = outcome("m == s^2", experiment, where="s > 0")
    assert right.outcome == "supported"
    assert right.effort.items() >= {"points": 2, "samples": 40_000, "false_alarm": 1e-6}.items()
    wrong = outcome("m == 1.1*s^2", experiment, where="s > 0")
    assert wrong.outcome == "undecided"
    assert "s = 1/2" in wrong.reason


def test_false_alarms_come_at_the_stated_rate():
    experiment = Experiment("m", lambda rng: rng.normal(1, 1, 12), false_alarm=0.1)
    alarms = sum(outcome("m == 1", experiment, seed).outcome != "supported" for seed in range(1000))
    assert 60 <= alarms <= 140  # 100, within four standard deviations


def test_the_domain_fixes_parameters_and_integer_ranges_are_run_through():
    seen = []

    def measure(rng, n, k, x):
        seen.append((n, k, x))
        return {"total": sum(range(k + 1)), "unused": 0}

    domain = {"where": ["n == 4", "0 < k <= n", "k != 2", "x == k/n"], "integer": ["n", "k"]}
    assert outcome("total == summation(j, (j, 0, k))", Experiment("total", measure), **domain).outcome == "supported"
    assert seen == [(4, 1, 0.25), (4, 3, 0.75), (4, 4, 1.0)]
    assert type(seen[0][1]) is int


def test_a_single_value_gets_no_statistical_slack_and_must_hold_in_every_trial():
    assert outcome("u < 0.99", Experiment("u", lambda rng: rng.random(), trials=2)).outcome == "supported"
    assert outcome("u < 0.99", Experiment("u", lambda rng: rng.random(), trials=2000)).outcome == "undecided"
    assert outcome("abs(k - 40) < 1", Experiment("k", lambda rng: 41)).outcome == "undecided"
    assert outcome("abs(k - 40) <= 1", Experiment("k", lambda rng: 41)).outcome == "supported"


def test_an_allowance_forgives_a_bias_of_its_size_and_is_stated():
    def variance(rng, n):
        return rng.normal(size=(20_000, n)).var(axis=1)

    domain = {"where": "n == 10", "integer": "n"}
    assert outcome("v == 1", Experiment("v", variance), **domain).outcome == "undecided"
    allowed = Experiment("v", variance, allowance="1/n")
    assert "allowing a bias of 1/n" in outcome("v == 1", allowed, **domain).reason
    assert outcome("v == 1.1", allowed, **domain).outcome == "undecided"


@pytest.mark.parametrize(("statement", "result"), [("m < 1", np.nan), ("m/m == 1", 0), ("sqrt(m)^2 < 1", -1)])
def test_an_undefined_side_supports_nothing(statement, result):
    assert outcome(statement, Experiment("m", lambda rng: result)).outcome == "undecided"


@pytest.mark.parametrize(
    ("where", "experiment", "message"),
    [
        ("s > 0", Experiment("m", squares), "nothing fixes the parameter s"),
        ("s > 0", Experiment("m", squares, at=[{"s": -1}]), "domain is empty at s = -1"),
        ("s == 1, m > 0", Experiment("m", squares), "m is measured"),
        ("s == 1", Experiment("q", squares), "'q' is not a variable"),
        ("s == 1", Experiment("m", lambda rng, s: [1, 2]), "10 or more samples"),
        ("s == 1", Experiment("m", lambda rng, s: {"q": 1}), "no measurement of m"),
    ],
)
def test_a_misdescribed_experiment_is_refused(where, experiment, message):
    with pytest.raises(InputError, match=message):
        outcome("m == s^2", experiment, where=where)


def log_ratios(rng, m, s):
    x = rng.normal(size=20_000)
    return np.log(s) + (x - m) ** 2 / (2 * s**2) - x**2 / 2


KL_DOMAIN = ["-2 <= m <= 2", "1/2 < s < 3"]


def test_cross_check_accepts_the_gaussian_divergence():
    verdict = cross_check("log(s) + (1 + m^2)/(2*s^2) - 1/2", where=KL_DOMAIN, sampler=log_ratios)
    assert verdict.outcome == "supported"
    assert verdict.effort["samples"] == 20_000 * verdict.effort["points"] >= 400_000


@pytest.mark.parametrize(
    "formula",
    ["log(s) + (1 + m^2)/(2*s^2) - 0.45", "log(s) + (1 + 1.1*m^2)/(2*s^2) - 1/2", "-log(s) + (1 + m^2)/(2*s^2) - 1/2"],
)
def test_cross_check_catches_a_wrong_constant_or_sign(formula):
    with pytest.raises(AssertionError, match=r"the formula is .* but the mean is .* at m = .*, s = "):
        cross_check(formula, where=KL_DOMAIN, sampler=log_ratios)


def test_cross_check_of_an_implementation_shrinks_to_the_simplest_failure():
    domain = {"where": "0 <= k <= n, n <= 30", "integer": ["k", "n"]}
    assert cross_check("n - k", **domain, implementation=lambda n, k: abs(n - k)).outcome == "supported"
    with pytest.raises(AssertionError, match="at n = 7 "):
        cross_check("n", where="0 <= n <= 30", integer="n", implementation=lambda n: min(n, 6))
    with pytest.raises(AssertionError, match="the value is"):
        cross_check("log(1 + exp(x))", implementation=lambda x: np.logaddexp(0, x) * (1 + 1e-7))


def test_cross_check_refuses_an_empty_domain_and_a_missing_function():
    with pytest.raises(InputError, match="no point of the domain"):
        cross_check("x", where="x > 1, x < 0", implementation=lambda x: x)
    with pytest.raises(InputError, match="either a sampler or"):
        cross_check("x")
