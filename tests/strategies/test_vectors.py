"""Claims about norms, spectra, gradients and unknown functions. Each true one has a false neighbour."""

import pytest

from symgeo import Claim
from symgeo.kernel.rules.unknowns import COCOERCIVITY, DESCENT_LEMMA, FERMAT
from symgeo.kernel.verdicts import truth_goal
from symgeo.running.decide import decide
from symgeo.strategies.prover import new_search

VECTORS, SQUARE = "x, y, z in R^d", "A, B in R^(d, d)"
DESCENT = "T >= 1; all(x[t] in R^d, (t, 0, T)); L > 0; smooth(f, L)"
DESCENT += "; all(x[t + 1] == x[t] - grad(f, x[t])/L, (t, 0, T - 1))"
# A statement with a gap, what fills it truly and falsely, and the conditions.
QUICK = {
    "young": ("dot(x, y) <= norm(x)^2/(2*c) + c*norm(y)^2/{}", 2, 3, "x, y in R^d; c > 0"),
    "reverse-triangle": ("abs(norm(x) - norm(y)) {} norm(x - y)", "<=", "==", "x, y in R^d"),
    "three": ("norm(x + y + z)^2 <= {}*(norm(x)^2 + norm(y)^2 + norm(z)^2)", 3, 2, VECTORS),
    "dimension": ("norm(x, 1) <= {}*norm(x)", "sqrt(d)", 4, "x in R^d"),
    "trace": ("trace(A)^2 <= {}*trace(A*A)", "d", 4, "A in R^(d, d); pd(A)"),
    "weyl": ("eigmax(A + B) {} eigmax(A) + eigmax(B)", "<=", ">=", f"{SQUARE}; symmetric(A); symmetric(B)"),
    "resolvent": ("norm(inv(A + c*eye(d)), 2) <= 1/{}", "c", "(2*c)", "A in R^(d, d); psd(A); c > 0"),
    "loewner": ("{}", "inv(B) <= inv(A)", "A^2 <= B^2", f"{SQUARE}; pd(A); A <= B"),
    "log-det": ("log(det(A)) <= trace(A) - {}", "d", "2*d", "A in R^(d, d); pd(A)"),
    "derivative": ("diff(trace(t*A), t) == {}trace(A)", "", "t*", "A in R^(d, d)"),
    "gradient": ("diff(x.T*A*x, x) == {}*x", "(A + A.T)", "2*A", "A in R^(d, d); x in R^d"),
    "log-det-gradient": ("diff(log(det(A)), A) == inv(A){}", ".T", "", "A in R^(d, d); det(A) > 0"),
    "subadditive": ("f(a + b) {} f(a) + f(b)", "<=", "<", "concave(f); f(0) >= 0; a >= 0; b >= 0"),
    "growth": (
        "f(x) - f(y) >= mu*norm(x - y)^2/{}",
        2,
        1,
        "x, y in R^d; strongly_convex(f, mu); differentiable(f); mu > 0; forall(z, f(y) <= f(z))",
    ),
    "jensen": (
        "f(sum(x[t], (t, 1, T))/T) {} sum(f(x[t]), (t, 1, T))/T",
        "<=",
        ">=",
        "T >= 1; all(x[t] in R^d, (t, 1, T)); convex(f)",
    ),
}
SLOW = {
    "chain": ("norm(x - z) <= {}", "a + b", "max(a, b)", f"{VECTORS}; norm(x - y) <= a; norm(y - z) <= b"),
    "spectral-triangle": ("norm(A + B, 2) {} norm(A, 2) + norm(B, 2)", "<=", "==", "A, B in R^(n, d)"),
    "ridge": ("norm(inv(X.T*X + c*eye(d))*X.T, 2) <= 1/(2*{})", "sqrt(c)", "c", "X in R^(n, d); c > 0"),
    "contraction": (
        "norm(x - eta*grad(f, x) - (y - eta*grad(f, y))) <= (1 - eta*{})*norm(x - y)",
        "mu",
        "L",
        "x, y in R^d; strongly_convex(f, mu); smooth(f, L); 0 < mu < L; 0 < eta <= 2/(L + mu)",
    ),
    "convex-rate": ("f(x[T]) - f(u) <= L*norm(x[0] - u)^2/({}*T)", 2, 8, f"{DESCENT}; convex(f); u in R^d"),
    "best-gradient": (
        "{} <= 2*L*(f(x[0]) - m)/T",
        "min(norm(grad(f, x[t]))^2, (t, 0, T - 1))",
        "norm(grad(f, x[T]))^2",
        f"{DESCENT}; forall(y, f(y) >= m)",
    ),
}
CASES = [
    *(pytest.param(*case, id=name) for name, case in QUICK.items()),
    *(pytest.param(*case, id=name, marks=pytest.mark.slow) for name, case in SLOW.items()),
]


def claim(statement, conditions, expect="holds"):
    return Claim("c", statement, where=conditions.split("; "), expect=expect)


def verdict(*args):
    return decide(claim(*args), {}, seconds=600, seed=0, depth=3)


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "true", "false", "conditions"), CASES)
def test_a_true_claim_is_proved_and_its_neighbour_refuted(statement, true, false, conditions):
    assert verdict(statement.format(true), conditions).outcome == "proved"
    assert verdict(statement.format(false), conditions, "refuted").outcome == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "true", "false", "conditions"), CASES[: len(QUICK)])
def test_a_false_claim_has_no_proof(statement, true, false, conditions):
    assert new_search(seconds=600).prove(truth_goal(claim(statement.format(false), conditions)), 1) is None


@pytest.mark.parametrize(
    ("statement", "conditions", "assumed"),
    [
        ("f((x + y)/2) <= (f(x) + f(y))/2", "convex(f)", ()),
        ("f(x - grad(f, x)) <= f(x)", "smooth(f, 2)", (DESCENT_LEMMA,)),
        (
            "dot(grad(f, x) - grad(f, y), x - y) >= norm(grad(f, x) - grad(f, y))^2",
            "smooth(f, 1); convex(f)",
            (COCOERCIVITY,),
        ),
        ("grad(f, x) == 0", "differentiable(f); forall(z, f(x) <= f(z))", (FERMAT,)),
    ],
)
def test_only_the_theorems_that_are_needed_are_assumed(statement, conditions, assumed):
    found = verdict(statement, f"x, y in R^d; {conditions}")
    assert (found.outcome, found.assumes) == ("proved", assumed)


@pytest.mark.parametrize(
    ("statement", "conditions"),
    [
        ("f(y) >= f(x) + dot(grad(f, x), y - x)", "x, y in R^d; convex(f)"),
        ("eigmin(A) <= eigmax(A)", "A in R^(d, d)"),
        ("x[2]^2 <= norm(x)^2", "x in R^d"),
    ],
)
def test_what_may_be_undefined_is_refuted(statement, conditions):
    found = verdict(statement, conditions, "refuted")
    assert found.outcome == "refuted"
    assert "undefined" in found.reason


def test_a_large_witness_is_short_to_read():
    found = verdict("log(det(eye(d) + A)) <= 2*log(1 + trace(A))", "A in R^(d, d); psd(A); A <= eye(d)", "refuted")
    assert {name: str(given) for name, given in found.witness.items()} == {"d": "6", "A": "eye(6)"}
