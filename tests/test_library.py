import json
import re
from pathlib import Path

import pytest

from symgeo import Claim, InputError, check, library, verify
from symgeo.claims.claim import theorem
from symgeo.kernel.errors import Rejected
from symgeo.kernel.rules.polynomial import TRUSTS_Z3
from symgeo.kernel.verdicts import checked

IDS = list(library.entries())
PROVED = [id for id in IDS if "cited" not in library.entries()[id]]
SIMPLEX = "n >= 1, all(p[i] > 0 and q[i] > 0, (i, 1, n)), sum(p[i], (i, 1, n)) == 1, sum(q[i], (i, 1, n)) == 1"


def replayed(id):
    return checked(theorem(id).claim, library.certificate_path(id).read_text(encoding="utf-8"), {})


@pytest.mark.parametrize("id", PROVED)
def test_a_theorem_that_is_not_cited_has_a_certificate_without_z3(id):
    verdict = replayed(id)
    assert verdict.outcome == "proved"
    assert TRUSTS_Z3 not in verdict.assumes


def test_every_certificate_belongs_to_a_theorem():
    assert {path.stem for path in (library.FOLDER / "certificates").iterdir()} == set(PROVED)


@pytest.mark.slow
@pytest.mark.parametrize("id", sorted(set(IDS) - set(PROVED)))
def test_a_cited_theorem_has_a_domain_and_no_counterexample(id):
    assert verify(theorem(id).claim, timeout=10)[0].outcome != "refuted"


def test_the_manual_lists_the_theorems():
    page = (Path(__file__).parents[1] / "docs" / "library.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w-]+)` \|.*\| (proved|cited) \|$", page, re.MULTILINE)
    assert rows == [(id, "proved" if id in PROVED and not replayed(id).assumes else "cited") for id in IDS]


@pytest.mark.slow
def test_a_theorem_is_applied_unasked_and_a_cited_one_is_shown_as_assumed():
    statement = "sum(abs(p[i] - q[i]), (i, 1, n))^2 <= 2*sum(p[i]*log(p[i]/q[i]), (i, 1, n))"
    verdict = check(statement, where=SIMPLEX)
    assert verdict.outcome == "proved"
    assert "Pinsker's inequality" in verdict.reason
    assert ("Pinsker's inequality" in verdict.assumes) == theorem("pinsker").is_cited


def test_a_theorem_can_be_named_with_values():
    use = {"id": "young", "values": {"a": "x", "b": "y", "p": "r", "q": "r/(r - 1)"}}
    claim = Claim("user", "x*y <= x^r/r + y^(r/(r - 1))/(r/(r - 1))", where="x >= 0, y >= 0, r > 1", uses=use)
    (verdict,) = verify(claim)
    assert (verdict.outcome, verdict.assumes) == ("proved", ())


def test_a_theorem_is_not_taken_outside_its_conditions():
    assert (
        verify(Claim("user", "(1 + x)^r >= 1 + r*x", where="x > -1, r >= 0", uses="bernoulli"))[0].outcome == "refuted"
    )


def test_an_unknown_id_is_refused_with_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'markov'"):
        Claim("user", "x^2 >= 0", uses="Markow")


def test_a_theorem_cannot_rest_on_itself():
    forged = json.loads(library.certificate_path("bernoulli").read_text(encoding="utf-8"))
    steps = forged["steps"]
    steps.append(["logic.assumption", [], []])
    steps.append(["logic.lemma", [{"theorem": "bernoulli", "values": []}], [len(steps) - 1] * 3])
    forged["proof"] = len(steps) - 1
    own = theorem("bernoulli").claim
    assert checked(Claim("user", own.statement, where=own.conditions), json.dumps(forged), {}).outcome == "proved"
    with pytest.raises(Rejected):
        checked(own, json.dumps(forged), {})


IID = "n >= 1, iid(X[i], (i, 1, n))"
MOMENTS = "random(X), X in R^d, u in R^d, S in R^(d, d), E[X*X.T] == S"
NOISY = "random(G), G in R^d, x in R^d, E[G] == grad(f, x), E[norm(G)^2] <= B, 0 < eta <= 1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false", "where"),
    [
        ("P(max(X[i], (i, 1, n)) <= 0) == P(X[1] <= 0)^n", "P(max(X[i], (i, 1, n)) <= 0) == P(X[1] <= 0)", IID),
        ("E[exp(Y)] <= exp((E - 1)*E[Y])", "E[exp(Y)] <= exp(E[Y])", "random(Y), 0 <= Y <= 1"),
        ("E[dot(u, X)^2] == u.T*S*u", "E[dot(u, X)^2] == trace(S)*norm(u)^2", MOMENTS),
        ("E[norm(X)^2] == trace(S)", "E[norm(X)^2] == trace(S*S)", MOMENTS),
        ("trace(inv(M)) >= d^2/trace(M)", "trace(inv(M)) <= d^2/trace(M)", "M in R^(d, d), pd(M)"),
        ("E[f(x - eta*G)] <= f(x) + eta^2*B", "E[f(x - eta*G)] <= f(x) - eta*B", f"{NOISY}, smooth(f, 2)"),
        (
            "E[norm(x - eta*G)^2] <= norm(x)^2 - 2*eta*(f(x) - f(0*x)) + eta^2*B",
            "E[norm(x - eta*G)^2] <= norm(x)^2 - 4*eta*(f(x) - f(0*x))",
            f"{NOISY}, convex(f), differentiable(f)",
        ),
    ],
)
def test_a_textbook_step_is_proved_and_its_neighbour_refuted(true, false, where):
    assert [check(statement, where=where, timeout=60).outcome for statement in (true, false)] == ["proved", "refuted"]
