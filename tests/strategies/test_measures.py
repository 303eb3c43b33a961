"""Claims about unknown sequences and abstract integrals, decided end to end."""

import pytest
from sympy import Abs, Derivative, Eq, Function, IndexedBase, Rational, Sum, Symbol, exp, log, symbols

from symgeo import Claim, Finite, ForAll, InputError, Measure
from symgeo.running.decide import decide

a, b, d, w, x, A = map(IndexedBase, "abdwxA")
i, j, k, m, n, c, lo, hi, t, u, v = symbols("i j k m n c lo hi t u v")
f, g, p, q = map(Function, "fgpq")
mu, rho = Measure("mu"), Measure("rho")


def S(body, index=i, first=1, last=n):
    return Sum(body, (index, first, last))


def I(body):  # noqa: E743
    return mu.integral(body, v)


def each(condition):
    return ForAll(condition, (i, 1, n))


def verdict(statement, where=(), seconds=20, **options):
    return decide(Claim("claim", statement, where=where, **options), {}, seconds=seconds, seed=0)


WEIGHTS = [n >= 1, each(w[i] >= 0), Eq(S(w[i]), 1)]
RANGE = [each(x[i] >= lo), each(x[i] <= hi)]
DENSITIES = [mu.everywhere(p(v) > 0, v), mu.everywhere(q(v) > 0, v), Eq(I(p(v)), 1), Eq(I(q(v)), 1)]
MEAN = S(x[j], j) / n

TRUE = {
    "linear": (Eq(S(2 * a[i] + c * b[i] + c), 2 * S(a[i]) + c * S(b[j], j) + n * c), [n >= 0]),
    "weighted-mean": ([S(w[i] * x[i]) >= lo, S(w[i] * x[i]) <= hi], WEIGHTS + RANGE),
    "unnormalised-weights": (S(w[i] * x[i]) <= hi * S(w[i]), [n >= 0, each(w[i] >= 0), *RANGE]),
    "cost": (S(1 / d[i] + log(d[i])) >= n, [n >= 0, each(d[i] > 0)]),
    "positive": (S(exp(a[i])) > 0, [n >= 1]),
    "quotient": (S(w[i] * x[i]) / S(w[i]) <= hi, [n >= 1, each(w[i] > 0), *RANGE]),
    "variance": (Eq(S((x[i] - MEAN) ** 2), S(x[i] ** 2) - n * MEAN**2), [n >= 1]),
    "squares": (S((x[i] - MEAN) ** 2) >= 0, [n >= 1]),
    "split": (Eq(S(a[i]), S(a[i], last=k) + S(a[i], first=k + 1)), [k >= 0, k <= n]),
    "peel": (Eq(S(a[i], last=n + 1), S(a[i]) + a[n + 1]), [n >= 0]),
    "one-term": (a[k] <= S(a[i]), [each(a[i] >= 0), k >= 1, k <= n]),
    "partial-sum": (S(a[i], last=k) <= S(a[i]), [each(a[i] >= 0), k >= 0, k <= n]),
    "pinned": (Eq(S(log(d[i])), S(log(d[i]), last=k) + (n - k) * log(c)),
               [each(d[i] > 0), ForAll(Eq(d[i], c), (i, k + 1, n)), k >= 0, k <= n, c > 0]),
    "telescope": (Eq(S(a[i + 1] - a[i]), a[n + 1] - a[1]), [n >= 1]),
    "reverse": (Eq(S(a[n + 1 - i]), S(a[i])), [n >= 0]),
    "exchange": (Eq(S(a[i] * S(A[i, j] * b[j], j, 1, m)), S(b[j] * S(a[i] * A[i, j]), j, 1, m)), [n >= 0, m >= 0]),
    "transpose": (Eq(S(S(A[i, j], j)), S(S(A[j, i], j))), [n >= 0]),
    "square-of-sum": (Eq(S(S(a[i] * a[j], j)), S(a[i]) ** 2), [n >= 0]),
    "three-terms": (S(a[i] ** 2, last=3) >= S(a[i], last=3) ** 2 / 3, []),
    "discrete-gibbs": (S(a[i] * log(a[i] / b[i])) >= 0,
                       [n >= 1, each(a[i] > 0), each(b[i] > 0), Eq(S(a[i]), 1), Eq(S(b[i]), 1)]),
    "integral-linear": (Eq(I(2 * f(v) - c * g(v)), 2 * I(f(v)) - c * I(g(v))), [Finite(I(f(v))), Finite(I(g(v)))]),
    "part-converges": (Eq(I(g(v)), I(f(v) + g(v)) - I(f(v))), [Finite(I(f(v))), Finite(I(f(v) + g(v)))]),
    "triangle": (I(f(v)) <= I(Abs(f(v))), [Finite(I(f(v)))]),
    "product-converges": (2 * I(f(v) * g(v)) <= I(f(v) ** 2) + I(g(v) ** 2), [Finite(I(f(v) ** 2) + I(g(v) ** 2))]),
    "gibbs": (I(p(v) * log(p(v) / q(v))) >= 0, [*DENSITIES, Finite(I(p(v) * log(p(v) / q(v))))]),
    "positive-integral": (I(exp(f(v))) > 0, [Eq(I(1), 1), Finite(I(exp(f(v))))]),
    "sum-and-integral": (Eq(I(S(a[i] * f(i, v))), S(a[i] * I(f(i, v)))), [n >= 0, each(Finite(I(f(i, v))))]),
}  # fmt: skip

FALSE = {
    "lost-count": (Eq(S(a[i] + c), S(a[i]) + c), [n >= 0]),
    "negative-weights": (S(w[i] * x[i]) <= hi, [n >= 1, Eq(S(w[i]), 1), *RANGE]),
    "empty-sum": (S(exp(a[i])) > 0, [n >= 0]),
    "cost-too-high": (S(1 / d[i] + log(d[i])) > n, [n >= 1, each(d[i] > 0)]),
    "undefined-term": (S(1 / d[i] + log(d[i])) >= n, [n >= 1]),
    "product-of-sums": (Eq(S(a[i] * b[i]), S(a[i]) * S(b[i])), [n >= 1]),
    "off-by-one": (Eq(S(a[i]), S(a[i], last=k) + S(a[i], first=k)), [k >= 1, k <= n]),
    "not-each": (each(a[i] >= 0), [n >= 1, S(a[i]) >= 0]),
    "mass-is-not-one": (Eq(I(f(v) + 1), I(f(v)) + 1), [Finite(I(f(v))), Finite(I(1))]),
    "not-everywhere": (mu.everywhere(f(v) >= 0, v), [I(f(v)) >= 0]),
    "symmetric-divergence": (Eq(I(p(v) * log(p(v) / q(v))), I(q(v) * log(q(v) / p(v)))), DENSITIES),
}


@pytest.mark.parametrize("name", TRUE)
def test_proves(name):
    statement, where = TRUE[name]
    assert verdict(statement, where, integer=[k] * (name == "one-term")).outcome == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_refutes(name):
    assert verdict(*FALSE[name]).outcome == "refuted"


def test_fubini_is_cited_and_needs_absolute_convergence():
    statement = Eq(rho.integral(I(f(u, v)), u), I(rho.integral(f(u, v), u)))
    both_exist = [Finite(statement.lhs), Finite(statement.rhs)]
    found = verdict(statement, [*both_exist, Finite(rho.integral(I(Abs(f(u, v))), u))])
    assert (found.outcome, found.assumes) == ("proved", ("Fubini's theorem",))
    assert verdict(statement, both_exist, seconds=1).outcome != "proved"


def test_the_parts_of_a_convergent_integral_may_diverge():
    found = verdict(Eq(I(f(v) + g(v)), I(f(v)) + I(g(v))), [Finite(I(f(v) + g(v)))], seconds=1)
    assert found.outcome == "supported"
    assert "no integral can diverge" in found.reason


def test_differentiates_under_the_integral_sign():
    slope = Eq(Derivative(I(t**2 * f(v)), t), 2 * t * I(f(v)))
    hints = {"radius": 1, "bound": I(2 * (Abs(t) + 1) * Abs(f(v)))}
    assert verdict(slope, [Finite(I(f(v)))], hints=hints).outcome == "proved"


def test_a_witness_may_be_an_explicit_measure():
    found = verdict(I(v) >= 0, witness={"mu": Measure({-1: Rational(1, 2), 0: 3})})
    assert found.record()["witness"] == {"mu": "Measure({-1: 1/2, 0: 3})"}


def test_a_claim_prints_as_it_was_written():
    claim = Claim("claim", I(f(v)) >= 0, where=[mu.everywhere(f(v) >= 0, v), Finite(I(f(v)))])
    assert str(claim.statement) == str(claim.relation) == "mu.integral(f(v), v) >= 0"
    assert r"\int f(v)\,\mathrm{d}\mu(v)" in claim._repr_latex_()


def test_substitution_respects_the_bound_variable():
    assert I(f(v) * c).subs(v, 1) == I(f(v) * c)
    assert I(f(v) * c).subs(c, v).free_symbols == {v}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Measure(3),
        lambda: Measure({0: -1}),
        lambda: Measure({}),
        lambda: mu.integral(f(v), 2),
        lambda: mu.integral(f(v), Symbol("v", positive=True)),
        lambda: mu.integral("f(v)", v),
        lambda: mu.everywhere(f(v), v),
        lambda: Finite(f(v) > 0),
    ],
)
def test_bad_input_is_named(make):
    with pytest.raises(InputError):
        make()
