"""The worked examples and the pitfalls of the interpolation paper. Decimals are exact."""

from sympy import (
    BlockMatrix,
    Identity,
    ImmutableMatrix,
    MatMul,
    MatrixExpr,
    MatrixSymbol,
    Rational,
    Trace,
    ZeroMatrix,
    symbols,
)

from symgeo import Claim, Erratum, Outcomes, Remark, define, expectation
from symgeo.theory import interpolation as theory

from .interpolation import Sigma, X, beta
from .papers import equal, risk_paper

unit_terms = theory.risk_terms(X, Sigma, beta, 1, 0)
signal = define(
    "S(X, Sigma, beta)",
    unit_terms.missed_signal,
    latex=r"R_{\mathrm{signal}}",
    about="The theorem's term for the missed signal.",
)
gain = define(
    "T(X, Sigma)",
    unit_terms.fitted_noise,
    latex=r"R_{\mathrm{noise}}",
    about="The theorem's term for fitted noise of variance 1.",
)

eigenvalues = symbols("lambda1:7")
listed = ", ".join(map(str, eigenvalues))
effective_rank = define(
    f"r({listed})", theory.effective_rank(eigenvalues, 6), latex=r"r_{\mathrm{eff}}", about="The effective rank."
)
tail_rank = define(
    "r_tail(lambda4, lambda5, lambda6)",
    theory.tail_rank(eigenvalues, 3, 6),
    about="The effective rank of what three observations leave out.",
)

NOISE, FRESH_NOISE = 0.2, 0.1
ISOTROPIC = [1] * 6
SPIKED = [4, 2, 1, 0.5, 0.25, 0.25]
DECAYING = [Rational(1, 2**power) for power in range(6)]
FOURTH, SIXTH = [0, 0, 0, 2, 0, 0], [0, 0, 0, 0, 0, 2]
design = define("X_3", BlockMatrix([[Identity(3), ZeroMatrix(3, 3)]]), about="The design of the examples.")()


def named(name: str, spectrum: list) -> MatrixExpr:
    return define(f"Sigma_{name}", ImmutableMatrix.diag(*spectrum))()


isotropic, spiked, decaying = named("iso", ISOTROPIC), named("spiked", SPIKED), named("decay", DECAYING)


def worked(id: str, number: int, covariance: MatrixExpr, coefficients: list, printed: tuple[float, ...]) -> Claim:
    """The claim that the fitted noise, the missed signal and the risk have the printed values."""
    missed = signal(design, covariance, ImmutableMatrix(coefficients))
    terms = theory.RiskTerms(FRESH_NOISE, missed, NOISE * gain(design, covariance))
    values = terms.fitted_noise, terms.missed_signal, terms.total
    return Claim(id, list(map(equal, values, printed)), expect="proved", source=risk_paper(f"example {number}"))


def ranks(id: str, spectrum: list, trace: float, whole: float, tail: float) -> Claim:
    return Claim(
        id,
        [
            equal(Trace(ImmutableMatrix.diag(*spectrum)), trace),
            equal(effective_rank(*spectrum), whole),
            equal(tail_rank(*spectrum[3:]), tail),
        ],
        expect="proved",
        source=risk_paper("effective dimension"),
    )


iso_example = worked("iso-example", 1, isotropic, [0, 0, 0, 1, 0.5, 0], (0.6, 1.25, 1.95))
spiked_coord4 = worked("spiked-coord4", 2, spiked, FOURTH, (1.4, 2, 3.5))
spiked_coord6 = worked("spiked-coord6", 2, spiked, SIXTH, (1.4, 1, 2.5))

tail = symbols("b4:7")
iso_comparison = Claim(
    "iso-comparison",
    equal(signal(design, isotropic, ImmutableMatrix([0, 0, 0, *tail])), 4),
    where="b4**2 + b5**2 + b6**2 == 4",
    example={"b4": 2, "b5": 0, "b6": 0},
    expect="proved",
    source=risk_paper("example 2"),
    about="Under isotropy, a squared norm of 4 costs 4 in whichever unobserved direction it lies.",
)

decay_coord4 = worked("decay-coord4", 3, decaying, FOURTH, (0.35, 0.5, 0.95))
decay_coord6 = worked("decay-coord6", 3, decaying, SIXTH, (0.35, 0.125, 0.575))

rank_iso = ranks("rank-iso", ISOTROPIC, 6, 6, 3)
rank_spiked = ranks("rank-spiked", SPIKED, 8, 2, 2)
rank_decay = ranks("rank-decay", DECAYING, 1.96875, 1.96875, 1.75)

STEEP = [1, *[0.0002] * 5]
last_axes = BlockMatrix([[ZeroMatrix(3, 3), Identity(3)]])

rank_no_guarantee = Claim(
    "rank-no-guarantee",
    [
        equal(effective_rank(*STEEP), 1.001),
        equal(signal(last_axes, named("steep", STEEP), ImmutableMatrix([100, 0, 0, 0, 0, 0])), 10000),
    ],
    expect="proved",
    source=risk_paper("effective dimension and pitfall"),
    about="The effective rank is close to its least possible value, but the design misses the one direction that"
    " matters. Even without noise the risk is 10000.",
)


U, V = define("U", Outcomes(1, 1, -1, -1))(), define("V", Outcomes(1, -1, 1, -1))()
zero, row, plane_beta = ZeroMatrix(1, 1), ImmutableMatrix([[1, 0]]), MatrixSymbol("beta", 2, 1)
feature = define("x_U", BlockMatrix([[U], [zero]]), about="The fresh feature, padded with a zero.")()
one_row = define("X_1", row, about="The design of the pitfall.")()
error = define("delta_V", theory.interpolator(one_row, one_row * plane_beta + V) - plane_beta)()
cross_term = expectation(Trace(U * V * feature.T * error))
second_moment = expectation(feature * feature.T)

pitfall_independent = Claim(
    "pitfall-independent",
    [
        equal(expectation(U * V), zero),
        equal(expectation(U * V, given=V), zero),
        equal(MatMul(U, V, U, V), Identity(1)),
        equal(expectation(MatMul(U, V, U)), zero),
    ],
    expect="proved",
    source=risk_paper("pitfall"),
    about="The product is a sign with mean zero whatever V is, so it is a fair sign independent of V. It is also"
    " uncorrelated with the feature, as the paper says.",
)

pitfall_dimension = Remark(
    "pitfall-dimension",
    "The setup asks for more features than observations, so for at least two. The example's single feature is padded"
    " with a second that is always zero, which changes none of its numbers.",
    source=risk_paper("pitfall"),
)

pitfall_cross_term = Erratum(
    Claim(
        "pitfall-cross-term",
        equal(cross_term, 0),
        expect="refuted",
        source=risk_paper("pitfall"),
        about="The paper says only that the fresh noise is uncorrelated with the feature, which is true"
        " (`pitfall-independent`). A reader might infer that the example has no cross term. But that term also holds"
        " the estimation error, and with it V.",
    ),
    correction=Claim(
        "pitfall-corrected",
        [
            equal(cross_term, 1),
            equal(expectation(Trace(U * V - feature.T * error) ** 2), 0),
            equal(1 + signal(one_row, second_moment, plane_beta) + gain(one_row, second_moment), 2),
        ],
        expect="proved",
        source=risk_paper("pitfall, corrected"),
        about="The cross term is 1 and the risk is 0, where the theorem's formula gives 2.",
    ),
    kind="reading",
    summary="What the text says of its example is true, and the example is stronger: it does have a cross term.",
    survives="All of it. The warning stands, and the example shows more than the paper claims for it: without the"
    " conditional mean assumption, the theorem is false.",
)
