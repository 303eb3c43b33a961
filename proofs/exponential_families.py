"""Divergences and exponential families on any space, with any number of parameters."""

from sympy import (
    Derivative,
    Expr,
    Function,
    IndexedBase,
    Lambda,
    Rational,
    Subs,
    Sum,
    exp,
    log,
    symbols,
)

from symgeo import Claim, Finite, ForAll, Measure, Section, Step, define, derive
from symgeo.theory import exponential_family as theory

from .papers import equal, kl_paper

mu = Measure("mu")
i, n, p, q, t, v, c, c0 = symbols("i n p q t v c c0")
P, Q0, R, F = map(Function, ["P", "Q0", "R", "F"])
theta, theta0, u = map(IndexedBase, ["theta", "theta0", "u"])


def integral(body: Expr) -> Expr:
    return mu.integral(body, v)


def dot(parameter: Expr) -> Expr:
    """A natural parameter, given by its entry i, times the statistic."""
    return Sum(parameter * F(i, v), (i, 1, n))


def from_truth(model: Expr) -> Expr:
    return theory.divergence(P(v), model, integral, may_vanish=True)


appendices = Section(
    "Appendices",
    "The lemmas that the main text uses, and the formulas that the numerical code evaluates. They are checked in the "
    "same way. The hypotheses that were named earlier keep their names.",
    kind="part",
)
section = Section("Lemmas on exponential families", kind="appendix")

integrand = Claim(
    "divergence-integrand",
    equal(theory.p_log_p(p) - p * log(q), p * log(p / q)),
    where=[p > 0, q > 0],
    expect="proved",
    about="We write the integrand of a divergence from P as on the left, which is also defined, and zero, at p = 0.",
)

entropy = define("H_P", theory.entropy(P(v), integral), latex="H(P)", about="The entropy of the truth.")
cross_entropy = define("H_PR", theory.cross_entropy(P(v), R(v), integral), latex="H(P;R)", about="The cross-entropy.")
to_model = define("KL_PR", from_truth(R(v)), latex=r"\mathrm{KL}(P\|R)", about="The Kullback–Leibler divergence.")
model_error = define(
    "KL_PQ0", from_truth(Q0(v)), latex=r"\mathrm{KL}(P\|Q_0)", about="The model error, when Q₀ is the projection."
)
along = define(
    "KL_Q0R",
    theory.divergence(Q0(v), R(v), integral),
    latex=r"\mathrm{KL}(Q_0\|R)",
    about="The divergence between the two models.",
)

TRUTH = [mu.everywhere(P(v) >= 0, v), equal(integral(P(v)), 1)]
MODEL = [mu.everywhere(R(v) > 0, v), equal(integral(R(v)), 1)]
PROJECTION = [mu.everywhere(Q0(v) > 0, v), equal(integral(Q0(v)), 1)]

# The examples live on two points, with a statistic that tells them apart.
TWO_POINTS = {"mu": Measure({0: 1, 1: 1}), "P": Lambda(v, (1 + v) / 3)}
STATISTIC = {"n": 1, "F": Lambda((i, v), v)}
EXAMPLE_MODEL = {"R": Lambda(v, (1 + 2 * v) / 4)}
EXAMPLE_PROJECTION = {"Q0": Lambda(v, (1 + v) / 3), "theta0": Lambda(i, log(2)), "c0": log(3)}
EXAMPLE = TWO_POINTS | STATISTIC | EXAMPLE_MODEL | EXAMPLE_PROJECTION | {"theta": Lambda(i, log(3)), "c": log(4)}

gibbs = Claim(
    "gibbs",
    equal(to_model(), cross_entropy() - entropy()),
    where=[*TRUTH, *MODEL, Finite(entropy()), Finite(cross_entropy())],
    example=TWO_POINTS | EXAMPLE_MODEL,
    expect="proved",
    source=kl_paper("eq. 37"),
    about="The divergence is the excess of the cross-entropy over the entropy.",
)

nonnegative = derive(
    "divergence-nonnegative",
    to_model(),
    [
        Step(">=", integral(P(v) - R(v)), "The integrands compare at every point."),
        Step("==", 0, "Both densities have mass 1."),
    ],
    where=[*TRUTH, *MODEL, Finite(to_model())],
    example=TWO_POINTS | EXAMPLE_MODEL,
    expect="proved",
    about="Gibbs' inequality.",
)

models_nonnegative = derive(
    "model-divergence-nonnegative",
    along(),
    [
        Step(">=", integral(Q0(v) - R(v)), "The integrands compare at every point."),
        Step("==", 0, "Both densities have mass 1."),
    ],
    where=[*PROJECTION, *MODEL, Finite(along())],
    expect="proved",
    about="The same between two models.",
)

_Z = define(
    "Z(t)",
    theory.partition_function(dot(theta[i] + t * u[i]), integral),
    latex=r"Z_{\theta,u}",
    about="The partition function at θ + tu. Its logarithm is the cumulant function ψ.",
)
_eta = define(
    "eta(i)", integral(F(i, v) * exp(dot(theta[i]))) / _Z(0), about="The expectation parameters: the mean of F at θ."
)

cumulant = Claim(
    "cumulant",
    equal(c, log(theory.partition_function(dot(theta[i]), integral))),
    where=[n >= 0, mu.everywhere(equal(R(v), exp(dot(theta[i]) - c)), v), equal(integral(R(v)), 1)],
    expect="proved",
    source=kl_paper("eq. 5"),
    about="The constant that normalises a member of the family is ψ(θ).",
)

eta_gradient = Claim(
    "eta-gradient",
    equal(Subs(Derivative(log(_Z(t)), t), t, 0), Sum(u[i] * _eta(i), (i, 1, n))),
    where=[n >= 0, _Z(0) > 0, Finite(_Z(1)), Finite(_Z(-1)), ForAll(Finite(_eta(i)), (i, 1, n))],
    hints={
        "radius": Rational(1, 2),
        "bound": integral(2 * exp(dot(theta[i] + u[i])) + 2 * exp(dot(theta[i] - u[i]))),
    },
    example={"mu": TWO_POINTS["mu"], "theta": Lambda(i, log(2)), "u": Lambda(i, 2)} | STATISTIC,
    expect="proved",
    source=kl_paper("section 2.3"),
    about="The slope of ψ in the direction u is u·η whenever θ + u and θ − u are in the family. At an interior θ that"
    " is so for every short u, and hence η is the gradient of ψ.",
)

IN_FAMILY = [
    *TRUTH,
    Finite(entropy()),
    n >= 0,
    mu.everywhere(equal(Q0(v), exp(dot(theta0[i]) - c0)), v),
    equal(integral(Q0(v)), 1),
    mu.everywhere(equal(R(v), exp(dot(theta[i]) - c)), v),
    equal(integral(R(v)), 1),
]
gap = define(
    "Delta_F(i)",
    integral(P(v) * F(i, v)) - integral(Q0(v) * F(i, v)),
    about="How far the mean of the statistic under Q₀ falls short of its mean under the truth.",
)
_residual = Sum((theta0[i] - theta[i]) * gap(i), (i, 1, n))

residual = Claim(
    "pythagoras-residual",
    equal(to_model(), model_error() + along() + _residual),
    where=[*IN_FAMILY, ForAll(Finite(gap(i)), (i, 1, n))],
    example=EXAMPLE | {"P": Lambda(v, v)},
    expect="proved",
    about="For any two members Q₀ and R of an e-flat family, the Pythagorean identity is off by one inner product.",
)

matched = derive(
    "pythagoras-matched",
    to_model(),
    [
        Step("==", model_error() + along() + _residual, "Expand the logarithms of the two models.", uses=residual),
        Step("==", model_error() + along(), "The means of the statistic match."),
    ],
    where=[*IN_FAMILY, ForAll(equal(gap(i), 0), (i, 1, n))],
    example=EXAMPLE,
    expect="proved",
    about="The identity holds if Q₀ matches the means of the statistic.",
)

projection = derive(
    "m-projection",
    to_model(),
    [
        Step("==", model_error() + along() + _residual, "Expand the logarithms of the two models.", uses=residual),
        Step(">=", model_error() + along(), "No term of the sum is negative."),
        Step(">=", model_error(), "Gibbs' inequality.", uses=models_nonnegative),
    ],
    where=[*IN_FAMILY, ForAll((theta0[i] - theta[i]) * gap(i) >= 0, (i, 1, n))],
    example=EXAMPLE,
    expect="proved",
    about="So a member that matches the means is the m-projection. So is a member on the boundary of the family, if"
    " the only moves that would close the gap lead outside.",
)
