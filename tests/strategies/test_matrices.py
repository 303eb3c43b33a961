"""Claims about matrices, as a user writes them."""

import pickle

import pytest
import sympy
from sympy import BlockMatrix, Determinant, Eq, Identity, Inverse, MatMul, MatrixSymbol, Ne, Q, Sum, Trace, ZeroMatrix

from symgeo import (
    Claim,
    Column,
    Diagonal,
    InputError,
    Outcomes,
    PositiveSemidefinite,
    RandomMatrix,
    Step,
    define,
    derive,
    expectation,
)
from symgeo.claims.document import with_lemmas
from symgeo.running.decide import decide
from symgeo.strategies import matrices
from symgeo.strategies.lemmas import prove_claim
from symgeo.strategies.prover import new_search
from symgeo.syntax.latex import latex

n, m, a, j = sympy.symbols("n m a j")
d = sympy.IndexedBase("d")
A, B, C, S, U = (MatrixSymbol(name, n, n) for name in "ABCSU")
X, Y, D, P = MatrixSymbol("X", n, m), MatrixSymbol("Y", m, n), MatrixSymbol("D", m, m), MatrixSymbol("P", 2, 2)
u, v, mu = (MatrixSymbol(name, n, 1) for name in ("u", "v", "mu"))
x, z = RandomMatrix("x", n, 1), RandomMatrix("z", n, 1)
In, Im, semidefinite = Identity(n), Identity(m), PositiveSemidefinite
MOMENTS = [Eq(expectation(x), mu), Eq(expectation((x - mu) * (x - mu).T), S)]
TALL = ["m <= n", Q.fullrank(X)]
HAT, CAPACITANCE = X * (X.T * X).I * X.T, D.I + Y * A.I * X

TRUE = {
    "cyclic": (Eq(Trace(X * Y), Trace(Y * X)), []),
    "woodbury": (
        Eq(Inverse(A + X * D * Y), A.I - A.I * X * Inverse(CAPACITANCE) * Y * A.I),
        [Q.invertible(A), Q.invertible(D), Q.invertible(CAPACITANCE)],
    ),
    "ridge": (Eq(Inverse(X.T * X + a * Im) * X.T, X.T * Inverse(X * X.T + a * In)), ["a > 0"]),
    "sherman-morrison": (
        Eq(Inverse(A + u * v.T), A.I - A.I * u * v.T * A.I / (1 + Trace(v.T * A.I * u))),
        [Q.invertible(A), Ne(1 + Trace(v.T * A.I * u), 0)],
    ),
    "sylvester": (Eq(Determinant(In + X * Y), Determinant(Im + Y * X)), []),
    "schur": (
        Eq(Determinant(BlockMatrix([[A, X], [Y, D]])), Determinant(A) * Determinant(D - Y * A.I * X)),
        [Q.invertible(A)],
    ),
    "block-inverse": (
        Eq(Inverse(BlockMatrix([[In, X], [ZeroMatrix(m, n), Im]])), BlockMatrix([[In, -X], [ZeroMatrix(m, n), Im]])),
        [],
    ),
    "degrees-of-freedom": (Eq(Trace(HAT), m), TALL),
    "residual-maker": (semidefinite(In - HAT), TALL),
    "skew": (Eq(Trace(u.T * A * u), 0), [Eq(A.T, -A)]),
    "entry": (Eq(A[0, n - 1], A[n - 1, 0]), [Q.symmetric(A)]),
    "sequence": (
        Eq(
            Trace(Column(d[j], (j, 1, n)).T * Diagonal(j, (j, 1, n)) * Column(d[j], (j, 1, n))),
            Sum(j * d[j] ** 2, (j, 1, n)),
        ),
        [],
    ),
    "cayley-hamilton": (Eq(P * P + Determinant(P) * Identity(2), Trace(P) * P), []),
    "definite-sum": (Determinant(A.I + B) > 0, [Q.positive_definite(A), semidefinite(B)]),
    "trace-of-product": (Trace(A * B) >= 0, [semidefinite(A), semidefinite(B)]),
    "cauchy-schwarz": (Trace(u.T * v) ** 2 <= Trace(u.T * u) * Trace(v.T * v), []),
    "quadratic-form": (Eq(expectation(Trace(x.T * A * x)), Trace(A * S) + Trace(mu.T * A * mu)), MOMENTS),
    "linear-map": (Eq(expectation((X.T * x - X.T * mu) * (X.T * x - X.T * mu).T), X.T * S * X), MOMENTS),
    "tower": (Eq(expectation(expectation(x, given=z)), mu), MOMENTS),
}
FALSE = {
    "commute": (Eq(A * B, B * A), []),
    "three-traces": (Eq(Trace(A * B * C), Trace(A * C * B)), []),
    "reflection": (Eq(Determinant(U), 1), [Q.orthogonal(U)]),
    "symmetric-product": (Q.symmetric(A * B), [Q.symmetric(A), Q.symmetric(B)]),
    "no-inverse": (Eq(MatMul(A.I, A), In, evaluate=False), []),
    "tall-frame": (Eq(X * X.T, In), [Eq(X.T * X, Im)]),
    "monotone-square": (semidefinite(A * A - B * B), [semidefinite(B), semidefinite(A - B)]),
    "forgotten-mean": (Eq(expectation(Trace(x.T * A * x)), Trace(A * S)), MOMENTS),
    "independence": (Eq(expectation(x * z.T), expectation(x) * expectation(z).T), []),
    "negative-entry": (Determinant(Diagonal(d[j], (j, 1, n))) >= 0, []),
}


def verdict(claim):
    found = {}
    for each in with_lemmas([claim]):
        found[each] = decide(each, found, seconds=60, seed=0)
    return found[claim]


def has_proof(claim):
    return prove_claim(new_search(), claim, 0) is not None


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    statement, where = TRUE[name]
    found = verdict(Claim(name, statement, where=where))
    assert (found.outcome, found.assumes) == ("proved", ())


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted_and_has_no_proof(name):
    claim = Claim(name, FALSE[name][0], where=FALSE[name][1])
    assert verdict(claim).outcome == "refuted"
    assert not has_proof(claim)


def test_sympy_confirms_a_witness():
    witness = verdict(Claim("commute", Eq(A * B, B * A))).witness
    first, second = (sympy.Matrix(sympy.sympify(str(witness[name]))) for name in "AB")
    assert first * second != second * first


def test_evidence_tells_true_from_false():
    where = [Q.positive_definite(B), semidefinite(A - B)]
    found = matrices.evidence(Claim("true", semidefinite(B.I - A.I), where=where), 0)
    assert found.outcome == "supported" and found.effort["points"] >= 20
    assert matrices.evidence(Claim("false", semidefinite(A.I - B.I), where=where), 0).outcome == "undecided"


def test_an_expectation_needs_its_moments():
    assert not has_proof(Claim("linear", Eq(expectation(A * x), A * expectation(x))))
    assert has_proof(Claim("linear", Eq(expectation(A * x), A * expectation(x)), where=MOMENTS))


def test_a_lemma_never_takes_a_random_value_for_a_constant():
    both = [*MOMENTS, Eq(expectation(z * z.T), In)]
    vector = Claim("vector", Eq(expectation(x * u.T), mu * u.T), where=MOMENTS)
    number = Claim("number", Eq(expectation(a * x), a * mu), where=MOMENTS)
    assert not has_proof(Claim("wrong", Eq(expectation(x * z.T), mu * z.T), where=both, uses=vector.at(u=z)))
    weight = Trace(u.T * z)
    assert not has_proof(Claim("wrong", Eq(expectation(weight * x), weight * mu), where=both, uses=number.at(a=weight)))


def test_a_lemma_applies_to_matrices_of_another_size():
    sum_of_diagonal = Claim("lemma", Eq(Trace(A), Sum(A[j, j], (j, 0, n - 1))))
    statement = Eq(Trace(D), Sum(D[j, j], (j, 0, m - 1)))
    assert has_proof(Claim("user", statement, uses=sum_of_diagonal.at(n=m, A=D)))
    assert has_proof(Claim("user", statement, uses=sum_of_diagonal.at(A=D)))
    assert not has_proof(Claim("user", statement, uses=sum_of_diagonal.at(n=m + 1, A=D)))


def test_a_derivation_of_matrices():
    hat = define("H", HAT)()
    steps = [Step("==", X * (X.T * X).I * X.T * hat), Step("==", hat), Step("<=", In)]
    assert verdict(derive("idempotent", MatMul(hat, hat), steps[:2], where=TALL)).outcome == "proved"
    assert verdict(derive("below", MatMul(hat, hat), steps, where=TALL)).outcome == "proved"
    assert verdict(derive("wrong", hat, [Step("==", In)], where=TALL)).outcome == "refuted"


def test_sizes_may_carry_assumptions():
    k = sympy.Symbol("k", integer=True, positive=True)
    M = MatrixSymbol("M", k, k)
    gram = define("G(M)", M.T * M)
    assert verdict(Claim("gram", Eq(gram(M.T), M * M.T))).outcome == "proved"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Eq(Trace(X * X), 0), "sizes n and m must be the same"),
        (lambda: Eq(A * X.T, X, evaluate=False), "sizes .* and .* must be the same"),
        (lambda: Eq(u.T * u, 1, evaluate=False), "take the Trace"),
        (lambda: Trace(x.T * x) >= 0, "inside an expectation"),
        (lambda: Q.symmetric(X), "must be a square matrix"),
        (lambda: Ne(A, B), "cannot be claimed unequal"),
        (lambda: Eq(A**a, A), "must be a whole number"),
        (lambda: Eq(Sum(Trace(Identity(j)), (j, 1, n)), 0), "variables of the whole claim"),
        (lambda: Eq(Outcomes(1, sympy.Matrix([1, 2])), x), "same shape"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        Claim("bad", make())


def test_printing():
    statement = Claim("shown", Eq(expectation(Trace(x.T * A.I * x), given=z), Trace(A - B.T))).statement
    assert str(statement) == "E[x.T*inv(A)*x | z] == trace(A - B.T)"
    assert latex(statement) == r"\mathbb{E}[x^{\top}\,A^{-1}\,x \mid z] = \operatorname{tr}(A - B^{\top})"
    assert pickle.loads(pickle.dumps(statement)) is statement


@pytest.mark.parametrize("name", TRUE)
def test_a_statement_goes_back_to_sympy(name):
    claim = Claim(name, TRUE[name][0])
    assert Claim(name, claim.relation).symbols == claim.symbols
