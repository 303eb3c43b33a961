"""The risk of the minimum-norm interpolator: the theorem, its corollary and the tail bounds, for every n and p."""

from sympy import (
    BlockDiagMatrix,
    BlockMatrix,
    Identity,
    IndexedBase,
    MatMul,
    MatrixSymbol,
    Q,
    Trace,
    ZeroMatrix,
    symbols,
)

from symgeo import Claim, Column, Diagonal, ForAll, RandomMatrix, Step, define, derive, derive_closed_form, expectation
from symgeo.theory import interpolation as theory

from .papers import as_printed, equal, risk_paper

n, p, j, k, sigma, tau = symbols("n p j k sigma tau")
X, Sigma, M = MatrixSymbol("X", n, p), MatrixSymbol("Sigma", p, p), MatrixSymbol("M", n, n)
beta, w, y = MatrixSymbol("beta", p, 1), MatrixSymbol("w", p, 1), MatrixSymbol("y", n, 1)
x, noise, fresh_noise = RandomMatrix("x", p, 1), RandomMatrix("eps", n, 1), RandomMatrix("eps_new", 1, 1)
lam, coefficient = IndexedBase("lambda"), IndexedBase("b")

A = define("A", theory.right_inverse(X))()
P = define("P_X", theory.projector(X), about="The projection on the row space of the design.")()
fit = define("beta_hat(y)", theory.interpolator(X, y), about="The interpolator of the responses y.")
missed = define(
    "beta_perp",
    theory.unobserved_signal(X, beta),
    latex=r"\beta_{\perp}",
    about="The part of the signal that the design misses.",
)()
delta = define("delta", fit(X * beta + noise) - beta, about="The error of the fit to the noisy responses.")()
R = define(
    "R",
    expectation(Trace(x.T * beta + fresh_noise - x.T * fit(X * beta + noise)) ** 2),
    about="The prediction risk, over the training noise and a fresh observation.",
)()
terms = theory.risk_terms(X, Sigma, beta, sigma**2, tau**2)

DESIGN = ["n < p", Q.fullrank(X)]
TRAINING = [equal(expectation(noise), ZeroMatrix(n, 1)), equal(expectation(noise * noise.T), sigma**2 * Identity(n))]
FRESH = [
    equal(expectation(x * x.T, given=noise), Sigma),
    equal(expectation(fresh_noise, given=[x, noise]), ZeroMatrix(1, 1)),
    equal(expectation(Trace(fresh_noise) ** 2, given=[x, noise]), tau**2),
]


def squared_norm(vector: MatrixSymbol) -> Trace:
    return Trace(MatMul(vector.T, vector))


shortest = derive(
    "shortest-solution",
    squared_norm(w),
    [
        Step(
            "==",
            squared_norm(fit(y)) + squared_norm(w - fit(y)),
            "The fit lies in the row space, and its difference from another solution is orthogonal to that.",
        ),
        Step(">=", squared_norm(fit(y)), "The last term vanishes only if the two are the same vector."),
    ],
    where=[*DESIGN, equal(X * w, y)],
    expect="proved",
    source=risk_paper("setup"),
)

interpolator = Claim(
    "interpolator",
    [equal(X * fit(y), y), squared_norm(w) >= squared_norm(fit(y))],
    where=[*DESIGN, equal(X * w, y)],
    uses=shortest,
    expect="proved",
    source=risk_paper("setup"),
    about="The formula fits the responses, and no solution w is shorter.",
)

projector = Claim(
    "projector",
    [equal(MatMul(P, P), P), Q.symmetric(P), equal(P * X.T, X.T), equal(P, X.T * A.T)],
    where=DESIGN,
    expect="proved",
    source=risk_paper("definition"),
    about="It is an orthogonal projection that leaves each row of X as it is, and whose values are combinations of the"
    " rows.",
)

error_split = Claim(
    "error-split",
    equal(delta, A * noise - missed),
    where=DESIGN,
    expect="proved",
    source=risk_paper("proof of the theorem"),
)

cross_term_zero = Claim(
    "cross-term-zero",
    equal(
        expectation(Trace(delta.T * Sigma * delta)),
        Trace(missed.T * Sigma * missed) + expectation(Trace(noise.T * A.T * Sigma * A * noise)),
    ),
    where=[*DESIGN, *TRAINING],
    uses=error_split,
    expect="proved",
    source=risk_paper("proof of the theorem"),
    about="The terms that are linear in the training noise have mean zero.",
)

quadratic_trace = Claim(
    "quadratic-trace",
    [
        equal(expectation(Trace(noise.T * M * noise)), Trace(M * expectation(noise * noise.T))),
        equal(expectation(Trace(noise.T * A.T * Sigma * A * noise)), terms.fitted_noise),
    ],
    where=[*DESIGN, *TRAINING],
    expect="proved",
    source=risk_paper("proof of the theorem"),
)

risk_theorem = derive(
    "risk-theorem",
    R,
    [
        Step("==", expectation(Trace(fresh_noise - x.T * delta) ** 2), "The true signal cancels."),
        Step(
            "==",
            tau**2 + expectation(Trace(x.T * delta) ** 2),
            "Given the feature and the training data, the fresh noise has mean zero and a known square.",
        ),
        Step("==", tau**2 + expectation(Trace(delta.T * Sigma * delta)), "Average over the feature, given the data."),
        Step(
            "==",
            tau**2 + Trace(missed.T * Sigma * missed) + expectation(Trace(noise.T * A.T * Sigma * A * noise)),
            "Split the error into missed signal and fitted noise.",
            uses=cross_term_zero,
        ),
        Step("==", terms.total, "Average over the training noise.", uses=quadratic_trace),
    ],
    where=[*DESIGN, *TRAINING, *FRESH],
    expect="proved",
    source=risk_paper("theorem"),
    about="The three terms are fresh noise, signal outside the row space, and fitted training noise.",
)


first_axes = BlockMatrix([[Identity(n), ZeroMatrix(n, p - n)]])
coordinate_projector = BlockDiagMatrix(Identity(n), ZeroMatrix(p - n, p - n))
aligned_terms = theory.aligned_risk_terms(lam.__getitem__, coefficient.__getitem__, n, p, sigma**2, tau**2)

aligned_matrices = Claim(
    "aligned-matrices",
    [Q.fullrank(X), equal(P, coordinate_projector), equal(theory.noise_gain(X), coordinate_projector)],
    where=["n < p", equal(X, first_axes)],
    expect="proved",
    source=risk_paper("aligned designs"),
)

risk_derived = derive_closed_form(
    "aligned-risk-derived",
    R,
    where=[
        "n < p",
        equal(X, first_axes),
        equal(Sigma, Diagonal(lam[j], (j, 1, p))),
        equal(beta, Column(coefficient[j], (j, 1, p))),
        *TRAINING,
        *FRESH,
    ],
    expect="proved",
    about="From the definition of the risk, and not from the theorem.",
)
corollary = as_printed(
    "corollary",
    risk_derived,
    aligned_terms.total,
    source=risk_paper("corollary"),
    about="The observed eigenvalues weigh the training noise, and the others weigh the signal.",
)

lower, upper = theory.tail_bounds(lam.__getitem__, coefficient.__getitem__, n, p)

tail_bounds = Claim(
    "tail-bounds",
    [lower <= aligned_terms.missed_signal, aligned_terms.missed_signal <= upper],
    where=["1 <= n < p", ForAll(ForAll(lam[k] <= lam[j], (k, j, p)), (j, 1, p))],
    integer=["n", "p"],
    expect="proved",
    source=risk_paper("after the corollary"),
    about="For eigenvalues in descending order, the missed signal lies between its squared norm times the last"
    " eigenvalue and that norm times the first unobserved one.",
)
