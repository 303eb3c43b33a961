"""The three-component decomposition of the generalization error, and what holds without flatness."""

from typing import Any

from sympy import Abs, Lambda, Rational, Sum, Symbol, exp, log

from symgeo import Citation, Claim, Figure, Finite, ForAll, Measure, Remark, Section, Step, derive
from symgeo.theory import exponential_family as theory

from .decomposition_terms import Space, average, m, rho, trained_theta
from .exponential_families import (
    EXAMPLE_PROJECTION,
    PROJECTION,
    Q0,
    STATISTIC,
    TRUTH,
    TWO_POINTS,
    F,
    P,
    dot,
    entropy,
    gap,
    i,
    integral,
    model_error,
    models_nonnegative,
    mu,
    n,
    nonnegative,
    theta0,
    v,
)
from .papers import equal, kl_paper
from .projections import ON_THE_SPOT, no_residual

DATA = Space(((v, mu),))
_Q, _mixture, _mass = DATA.trained, DATA.mixture, DATA.mass
_error, _bias, _variance = DATA.error, DATA.bias, DATA.variance

_to_mixture = DATA.named(
    "KL_PQbar", DATA.from_truth(_mixture), r"\mathrm{KL}(P\|\bar{Q})", "The error of the e-mixture."
)
_algebraic = DATA.named(
    "Bias_alg",
    theory.algebraic_bias(P(v), Q0(v), _mixture, integral),
    r"\mathrm{Bias}_{\mathrm{alg}}",
    "The algebraic form of the data bias (eq. 12).",
)
_data_error = DATA.named("DE", _error - model_error(), r"\mathrm{DE}", "The data error.")
_code_length = DATA.named(
    "CE", average(theory.cross_entropy(P(v), _Q, integral)), r"\mathrm{CE}", "The mean cross-entropy."
)
_least_length = DATA.named(
    "H_PQ0", theory.cross_entropy(P(v), Q0(v), integral), "H(P;Q_0)", "The cross-entropy of the projection."
)

TRAINED = [
    equal(average(1), 1),
    rho.everywhere(mu.everywhere(_Q > 0, v), m),
    rho.everywhere(equal(integral(_Q), 1), m),
    _mass > 0,
]
_SPREAD = [*TRAINED, Finite(average(integral(_mixture * Abs(log(_Q)))))]
ANY_CLASS = [*TRUTH, Finite(entropy()), *_SPREAD, Finite(average(integral(P(v) * Abs(log(_Q)))))]
_ANY_REFERENCE = [*ANY_CLASS, *PROJECTION, Finite(model_error())]

# Two equally likely training sets, whose models have odds 1 and 9.
_TWO_SETS = {
    "rho": Measure({0: Rational(1, 2), 1: Rational(1, 2)}),
    "Q": Lambda((m, v), (5 + 4 * m * (2 * v - 1)) / 10),
}
_PARAMETERS = {"theta_hat": Lambda((m, i), m * log(9)), "c_hat": Lambda(m, log(2) + m * log(5))}
_CURVED_EXAMPLE = TWO_POINTS | _TWO_SETS | {"Q0": EXAMPLE_PROJECTION["Q0"]}
FLAT_EXAMPLE = _CURVED_EXAMPLE | STATISTIC | EXAMPLE_PROJECTION | _PARAMETERS


def _geometry() -> Any:
    from symgeo.plots import geometry_figure

    return geometry_figure()


section = Section("Lemmas on the decomposition", kind="appendix")

geometry = Figure(
    "geometry",
    "The truth, its m-projection, the trained models and their e-mixture, with the three components between them.",
    _geometry,
)

normalised = Claim(
    "emixture-normalised",
    equal(integral(_mixture), 1),
    where=TRAINED,
    example={"mu": TWO_POINTS["mu"]} | _TWO_SETS,
    expect="proved",
    source=kl_paper("eq. 6"),
)

variance_value = Claim(
    "variance-value",
    equal(_variance, DATA.free_energy),
    where=_SPREAD,
    example={"mu": TWO_POINTS["mu"]} | _TWO_SETS,
    expect="proved",
    about="Once the two integrals are exchanged, the mean of log Q cancels against the logarithm of the e-mixture.",
)

variance_sign = derive(
    "variance-nonnegative",
    _variance,
    [
        Step(">=", average(integral(_mixture - _Q)), "The integrands compare at every point."),
        Step("==", 0, "All these densities have mass 1."),
    ],
    where=[*TRAINED, Finite(_variance)],
    example={"mu": TWO_POINTS["mu"]} | _TWO_SETS,
    expect="proved",
)

variance_is_fbar = Claim(
    "variance-is-fbar",
    [equal(_variance, DATA.free_energy), DATA.free_energy >= 0],
    where=_SPREAD,
    uses=[variance_value, variance_sign],
    example={"mu": TWO_POINTS["mu"]} | _TWO_SETS,
    expect="proved",
    source=kl_paper("proof of Theorem 2"),
    about="The variance is the constant of eq. 6, so it does not depend on the truth.",
)

variance_identity = derive(
    "variance-identity",
    _error,
    [
        Step("==", -entropy() - integral(P(v) * average(log(_Q))), "Exchange the average and the integral."),
        Step("==", _to_mixture + DATA.free_energy, "The definition of the e-mixture."),
        Step("==", _to_mixture + _variance, "The value of the variance.", uses=variance_value),
    ],
    where=ANY_CLASS,
    example=TWO_POINTS | _TWO_SETS,
    expect="proved",
    source=kl_paper("eq. 11"),
    about="No flatness is needed.",
)

unique = Remark(
    "emixture-unique",
    "The paper calls the e-mixture the only point at which the error splits in this way. For one truth it is not: the"
    " truth itself splits the error, into zero and the whole. The e-mixture is the only point that does so for every"
    " truth at once.",
    source=kl_paper("remark after Theorem 2"),
)

additive = derive(
    "alg-additive",
    _error,
    [
        Step("==", _to_mixture + _variance, "The variance identity.", uses=variance_identity),
        Step("==", model_error() + _algebraic + _variance, "Split the logarithm at Q₀."),
    ],
    where=_ANY_REFERENCE,
    example=_CURVED_EXAMPLE,
    expect="proved",
    source=kl_paper("after eq. 13"),
    about="With the algebraic bias the three terms add up in every model class. Q₀ need not even be the projection.",
)

de_split = Claim(
    "de-split",
    equal(_data_error, _algebraic + _variance),
    where=_ANY_REFERENCE,
    uses=additive,
    example=_CURVED_EXAMPLE,
    expect="proved",
    source=kl_paper("after eq. 12"),
)

three_nonneg = Claim(
    "three-nonneg",
    [model_error() >= 0, _bias >= 0, _variance >= 0],
    where=[*TRUTH, *PROJECTION, *TRAINED, Finite(model_error()), Finite(_bias), Finite(_variance)],
    uses=[normalised, nonnegative.at(R=Lambda(v, Q0(v))), models_nonnegative.at(R=Lambda(v, _mixture)), variance_sign],
    example=_CURVED_EXAMPLE,
    expect="proved",
    source=kl_paper("Theorem 2"),
    about="Each term is a divergence between densities, in any model class. Flatness is what makes them add up.",
)


holder = Citation(
    "Hölder's inequality, by which a geometric mean of densities has a finite mass",
    _mass > 0,
    where=[*TRAINED[:3], mu.everywhere(Finite(average(log(_Q))), v)],
)

_mean_exponent = dot(average(trained_theta[m, i]))
closure = Claim(
    "emixture-closure",
    mu.everywhere(equal(_mixture, exp(_mean_exponent - log(theory.partition_function(_mean_exponent, integral)))), v),
    where=[equal(average(1), 1), *DATA.trained_in_family(F(i, v)), TRAINED[2]],
    uses=holder,
    example={"mu": TWO_POINTS["mu"]} | _TWO_SETS | STATISTIC | _PARAMETERS,
    expect="proved",
    source=kl_paper("eq. 6"),
    about="The mean of the natural parameters, if it exists, belongs to the family, and its member is the e-mixture.",
)

FLAT_CLASS = [*DATA.flat(F(i, v), entropy()), *DATA.mixture_has_means(F(i, v))]

matched = derive(
    "three-term-matched",
    _error,
    [
        Step("==", _to_mixture + _variance, "The variance identity, in which only finite sums are now exchanged."),
        Step("==", model_error() + _bias + _variance, "The e-mixture is in the family, and the means match."),
    ],
    where=[*FLAT_CLASS, DATA.means_match(F(i, v))],
    example=FLAT_EXAMPLE,
    expect="proved",
    about="Theorem 2 for a member Q₀ that matches the means of the statistic.",
)

_direction = theta0[i] - average(trained_theta[m, i])
_residual = Sum(_direction * gap(i), (i, 1, n))
# The two training sets have the odds 1 and 9, so their e-mixture has the odds 3, as this truth has.
_ODDS_THREE = Lambda(v, (1 + 2 * v) / 4)
_EXAMPLE = FLAT_EXAMPLE | ON_THE_SPOT | {"P": _ODDS_THREE, "Q0": _ODDS_THREE, "theta0": Lambda(i, log(3)), "c0": log(4)}
_HAS_MEAN = [ForAll(Finite(average(trained_theta[m, i])), (i, 1, n))]
orthogonal = no_residual("three-term-no-residual", _direction, FLAT_CLASS, _EXAMPLE, ["rho", "theta_hat"], _HAS_MEAN)
linearity = orthogonal.lemmas[0]  # A name here puts it in the appendix.
_PROJECTED: dict[str, Any] = {"where": list(orthogonal.conditions), "example": _EXAMPLE, "expect": "proved"}

_ANY_MEMBER: dict[str, Any] = {
    "where": [*FLAT_CLASS, ForAll(Finite(gap(i)), (i, 1, n))],
    "example": FLAT_EXAMPLE,
    "expect": "proved",
}
with_residual = derive(
    "three-term-residual",
    _error,
    [
        Step("==", _to_mixture + _variance, "The variance identity, in which only finite sums are now exchanged."),
        Step("==", model_error() + _bias + _residual + _variance, "The e-mixture is in the family."),
    ],
    about="For any member Q₀ of the family, the decomposition is off by one inner product.",
    **_ANY_MEMBER,
)
bias_residual = Claim("two-forms-residual", equal(_algebraic, _bias + _residual), **_ANY_MEMBER)

three_term = Claim(
    "three-term",
    "GE == KL_PQ0 + Bias + Var",
    define=[model_error, *(part.definition for part in (_error, _bias, _variance))],
    uses=[with_residual, orthogonal],
    source=kl_paper("Theorem 2, eq. 3 and 9"),
    about="The trained models lie in an e-flat family, in which Q₀ is the argmin of the divergence. As in Theorem 1,"
    " Q₀ must be interior, here on the line that leads to the e-mixture. The other conditions make the terms finite.",
    **_PROJECTED,
)

two_forms = Claim(
    "two-forms-agree",
    equal(_algebraic, _bias),
    uses=[bias_residual, orthogonal],
    source=kl_paper("eq. 13"),
    **_PROJECTED,
)

cross_entropy_split = derive(
    "cross-entropy-split",
    _code_length,
    [
        Step("==", entropy() + _error, "Each cross-entropy is the entropy plus a divergence."),
        Step("==", entropy() + model_error() + _algebraic + _variance, "The three terms add up.", uses=additive),
        Step("==", _least_length + _algebraic + _variance, "The same for the cross-entropy of Q₀."),
    ],
    where=_ANY_REFERENCE,
    example=_CURVED_EXAMPLE,
    expect="proved",
    source=kl_paper("eq. 38"),
    about="The mean code length exceeds that of Q₀ by the algebraic bias and the variance, in any model class.",
)

_h = Symbol("h")
_joint = Space(((v, mu), (_h, Measure("nu"))), "VH")
_statistic = _joint.function("F", i)

joint = Claim(
    "joint-eflat",
    equal(
        _joint.error,
        _joint.named("ME", _joint.from_truth(_joint.projection), r"\mathrm{ME}@") + _joint.bias + _joint.variance,
    ),
    where=[
        *_joint.flat(_statistic, theory.entropy(_joint.truth, _joint.integral)),
        *_joint.mixture_has_means(_statistic),
        _joint.means_match(_statistic),
    ],
    example=FLAT_EXAMPLE
    | {"nu": Measure({0: Rational(1, 2), 1: Rational(1, 2)}), "F": Lambda((i, v, _h), v)}
    | {name: Lambda((*FLAT_EXAMPLE[name].variables, _h), FLAT_EXAMPLE[name].expr) for name in ("P", "Q0", "Q")},
    expect="proved",
    source=kl_paper("remark on joint and visible loss"),
    about="With hidden variables h, the decomposition holds for the error on pairs (v, h). This is "
    "`three-term-matched`, with the integral written as two. The projection is taken to match the means; "
    "`projection-matches-means` shows, on any space, that an interior one does.",
)
