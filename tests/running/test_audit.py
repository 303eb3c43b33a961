import sympy

from symgeo import Claim, Experiment, Step, Verdict, derive
from symgeo.claims.loading import load
from symgeo.running import batch, runner
from symgeo.running.audit import audit
from symgeo.running.mutations import mutants
from symgeo.terms import unfold


def findings(claim):
    verdicts = runner.run(load([claim]), [claim])
    assert verdicts[claim].ok
    found = audit([claim], verdicts, most=20, timeout=20, seed=0, jobs=1)[claim]
    return {finding.mutant.change: finding.status for finding in found}


def test_each_kind_of_mutant_is_made_and_the_number_is_bounded():
    verdict = Verdict(Claim("a", "log(x) <= x - 1", where="x > 0"), "supported", "")
    made = [(mutant.kind, repr(mutant.claim)) for mutant in mutants(verdict, 20, 0)]
    assert sorted(made) == [
        ("constant", "<Claim a: log(x) <= x - 2 where x > 0>"),
        ("hypothesis", "<Claim a: log(x) <= x - 1>"),
        ("opposite", "<Claim a: log(x) > x - 1 where x > 0>"),
        ("sign", "<Claim a: log(x) <= -x - 1 where x > 0>"),
        ("sign", "<Claim a: log(x) <= x + 1 where x > 0>"),
    ]
    assert [mutant.kind for mutant in mutants(verdict, 4, 0)] == ["opposite", "sign", "constant", "hypothesis"]


def test_a_needless_hypothesis_survives_as_still_true():
    found = findings(Claim("a", "x*x >= 0", where="x > 3"))
    assert found == {"x*x >= 0 becomes x*x < 0": "killed", "x*x >= 0 becomes x*x >= 1": "still true"} | {
        "x > 3 is dropped": "still true"
    }


def test_an_experiment_too_noisy_to_fail_is_unexplained():
    def experiment(noise):
        return Claim("a", "m == 1", experiment=Experiment("m", lambda rng: rng.normal(1, noise, 100)))

    assert set(findings(experiment(0.01)).values()) == {"killed"}
    assert set(findings(experiment(100)).values()) == {"unexplained"}


def test_a_mutant_that_follows_from_the_original_is_explained():
    found = findings(Claim("a", "m - 1 < 0", experiment=Experiment("m", lambda rng: 0.5)))
    assert found["-1 becomes -2"] == "still true"


def test_a_refutation_is_audited_at_its_witness():
    assert list(findings(Claim("a", "x*x > 0", expect="refuted")).values()) == ["killed"]
    assert list(findings(Claim("a", "x/x == 1", expect="refuted")).values()) == ["still false"]


def test_a_checker_that_accepts_everything_is_found_out(monkeypatch):
    real = runner.check("1 > 0")
    monkeypatch.setattr(batch, "decide", lambda claim, lemmas, **options: Verdict(claim, real.outcome, ""))
    assert findings(Claim("a", "x*x >= 0"))["x*x >= 0 becomes x*x < 0"] == "unexplained"


def test_matrix_claims_are_mutated_without_changing_a_size():
    n = sympy.Symbol("n")
    a = sympy.MatrixSymbol("A", n, n)
    claim = Claim("a", sympy.Eq(sympy.Transpose(a + a.T), a + a.T, evaluate=False))
    made = mutants(Verdict(claim, "supported", ""), 20, 0)
    assert sorted(mutant.kind for mutant in made) == ["opposite", "sign", "sign", "sign", "sign"]
    assert all(mutant.claim.symbols == claim.symbols for mutant in made)


def test_a_definition_that_the_claim_does_not_pin_down_survives():
    density, ratio = "p(x, s) = exp(-x^2/(2*s))/sqrt(2*pi*s)", "r(x, s) = log(p(x, 1)/p(x, s))"
    found = findings(Claim("a", "r(x, s) == x^2*(1/s - 1)/2 + log(s)/2", where="s > 0", define=[density, ratio]))
    assert (found["p is doubled"], found["r is doubled"]) == ("still true", "killed")


def test_a_changed_definition_reaches_the_steps_and_the_definitions_that_use_it():
    claim = derive("a", "g(x)", [Step("==", "2*x + 1"), Step(">", "2*x")], define=["f(t) = 2*t", "g(t) = f(t) + 1"])
    made = {mutant.change: mutant.claim for mutant in mutants(Verdict(claim, "proved", ""), 20, 0)}
    assert str(unfold(made["f is doubled"].steps[0].statement)) == "4*x + 1 == 2*x + 1"
    assert str(unfold(claim.steps[0].statement)) == "2*x + 1 == 2*x + 1"
