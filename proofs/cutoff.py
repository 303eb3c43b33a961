"""The slope of the generalization error in the rank, and its one interior minimum."""

from typing import Any

from sympy import symbols

from symgeo import Claim, Remark, Section, Step, define, derive
from symgeo.theory import epsilon_pca as pca

from . import cost
from .marchenko_pastur import LAW, LIMIT, RATIO, TAILS, edges, mass, mass_falls, mass_positive, upper
from .papers import kl_paper

_COST = [cost.f, cost.model_error, *LAW]
bias = define(
    "B(lambda_cut) = I_inv(lambda_cut) + I_log(lambda_cut) - r(lambda_cut)",
    using=_COST,
    latex=r"\mathrm{bias}",
    about="The data bias, doubled and per dimension.",
)
error = define(
    "GE(lambda_cut, epsilon) = ME(r(lambda_cut), epsilon) + B(lambda_cut)",
    using=[*_COST, bias],
    latex=r"\mathrm{ge}",
    about="The generalization error in the limit, doubled and per dimension (eq. 31).",
)
slope = define(
    "S(lambda_cut, epsilon) = diff(GE(lambda_cut, epsilon), lambda_cut)/diff(r(lambda_cut), lambda_cut)",
    using=[*LAW, error],
    latex=r"\mathrm{ge}'",
    about="The derivative of the error in the kept fraction r.",
)
curvature = define(
    "T(lambda_cut, epsilon) = diff(S(lambda_cut, epsilon), lambda_cut)/diff(r(lambda_cut), lambda_cut)",
    using=[*LAW, slope],
    latex=r"\mathrm{ge}''",
    about="The second derivative of the error in the kept fraction r.",
)
ERRORS = (*_COST, bias, error, slope, curvature)
INSIDE = [RATIO, "lambda_minus < lambda_cut < lambda_plus"]
_PROVED: dict[str, Any] = {"define": ERRORS, "expect": "proved"}

section = Section("Lemmas on the error as a function of the cutoff", kind="appendix")

chain_rule = Claim(
    "chain-rule",
    [
        "1/diff(r(lambda_cut), lambda_cut) == -1/p(lambda_cut)",
        "diff(I_inv(lambda_cut), lambda_cut) == -p(lambda_cut)/lambda_cut",
        "diff(I_log(lambda_cut), lambda_cut) == -p(lambda_cut)*log(lambda_cut)",
    ],
    where=INSIDE,
    source=kl_paper("section 4.4"),
    about="The first line is the derivative of the cutoff in the kept fraction.",
    hints=TAILS,
    **_PROVED,
)
marginal_rates = Claim(
    "marginal-rates",
    [
        "diff(ME(r(lambda_cut), epsilon), lambda_cut)/diff(r(lambda_cut), lambda_cut) == -(f(epsilon) - 1)",
        "diff(B(lambda_cut), lambda_cut)/diff(r(lambda_cut), lambda_cut) == f(lambda_cut) - 1",
    ],
    where=[*INSIDE, "epsilon > 0"],
    source=kl_paper("eq. 32"),
    about="One more direction saves the cost of the floor and pays that of its own eigenvalue.",
    hints=TAILS,
    **_PROVED,
)
ge_derivative = derive(
    "ge-derivative",
    "S(lambda_cut, epsilon)",
    [
        Step(
            "=",
            "((f(epsilon) - 1)*p(lambda_cut) - p(lambda_cut)/lambda_cut - p(lambda_cut)*log(lambda_cut) + "
            "p(lambda_cut))/(-p(lambda_cut))",
            "Differentiate in the cutoff.",
        ),
        Step("=", "f(lambda_cut) - f(epsilon)", "The density cancels."),
    ],
    where=[*INSIDE, "epsilon > 0"],
    source=kl_paper("eq. 33"),
    hints=TAILS,
    **_PROVED,
)
second_derivative = derive(
    "second-derivative",
    "T(epsilon, epsilon)",
    [
        Step("=", "-diff(f(epsilon), epsilon)/p(epsilon)", "Differentiate the slope once more."),
        Step("=", "(1 - epsilon)/(epsilon^2*p(epsilon))", "Put in the derivative of the cost."),
        Step(">", "0", "The floor is below 1 and inside the support."),
    ],
    where=[RATIO, "lambda_minus < epsilon < 1"],
    source=kl_paper("proof of Theorem 3"),
    hints=TAILS,
    **_PROVED,
)

_LOWER_CUTOFF = {**TAILS, "between": ["t", "a", "b"]}
small_hurts = Claim(
    "small-eigenvalues-hurt",
    "GE(a, epsilon) > GE(b, epsilon)",
    where=[RATIO, "epsilon > 0, lambda_minus <= a < b <= 1, f(b) >= f(epsilon)"],
    about="Keeping eigenvalues that are too small raises the error.",
    uses=[edges, cost.f_falls.at(a="t")],
    hints=_LOWER_CUTOFF,
    example={"alpha": "1/4", "a": "1/4", "b": "1/2", "epsilon": 1},
    **_PROVED,
)
middle_helps = Claim(
    "middle-eigenvalues-help",
    "GE(a, epsilon) < GE(b, epsilon)",
    where=[RATIO, "epsilon > 0, lambda_minus <= a < b <= lambda_plus, f(a) <= f(epsilon), f(b) <= f(epsilon)"],
    about="Keeping eigenvalues that cost less than the floor lowers it.",
    uses=[edges, cost.f_below_level.at(y="f(epsilon)")],
    hints=_LOWER_CUTOFF,
    example={"alpha": "1/4", "a": 1, "b": 2, "epsilon": "1/4"},
    **_PROVED,
)
large_hurts = Claim(
    "large-eigenvalues-hurt",
    "GE(a, epsilon) > GE(b, epsilon)",
    where=[RATIO, "epsilon > 0, 1 <= a < b <= lambda_plus, f(a) >= f(epsilon)"],
    about="Keeping eigenvalues that are too large raises it again.",
    uses=[edges, cost.f_rises.at(b="t")],
    hints=_LOWER_CUTOFF,
    example={"alpha": "1/4", "a": "3/2", "b": 2, "epsilon": 1},
    **_PROVED,
)

SECOND_ROOT = [RATIO, "lambda_minus < epsilon < 1 < lambda_tilde, f(lambda_tilde) == f(epsilon)"]
_EXAMPLE = {"alpha": "1/4", "epsilon": "1/(2*log(2))", "lambda_tilde": "1/log(2)", "lambda_cut": 1}
slope_signs = derive(
    "slope-signs",
    "(lambda_cut - epsilon)*(lambda_tilde - lambda_cut)*S(lambda_cut, epsilon)",
    [
        Step(
            "=",
            "(lambda_cut - epsilon)*(lambda_tilde - lambda_cut)*(f(lambda_cut) - f(epsilon))",
            "The slope is a difference of costs.",
        ),
        Step("<", "0", "The cost is low just between the roots.", uses=[edges, cost.between_roots.at(t="lambda_cut")]),
    ],
    where=[*SECOND_ROOT, "lambda_minus < lambda_cut < lambda_plus, lambda_cut != epsilon, lambda_cut != lambda_tilde"],
    source=kl_paper("before Theorem 3"),
    about="As the rank grows, the error rises until the cutoff reaches the second root, falls until it reaches the "
    "floor, and rises from there.",
    hints=TAILS,
    example=_EXAMPLE,
    **_PROVED,
)
curvature_formula = Claim(
    "curvature-formula",
    "T(lambda_cut, epsilon) == (1 - lambda_cut)/(lambda_cut^2*p(lambda_cut))",
    where=[*INSIDE, "epsilon > 0"],
    hints=TAILS,
    **_PROVED,
)
concave_above_one = Claim(
    "concave-above-one",
    "T(lambda_cut, epsilon) < 0",
    where=[*INSIDE, "epsilon > 0, lambda_cut > 1"],
    uses=curvature_formula,
    hints=TAILS,
    **_PROVED,
)
local_minimum = Claim(
    "local-minimum",
    ["lambda_cut == epsilon", "S(epsilon, epsilon) == 0", "T(epsilon, epsilon) > 0"],
    where=[*INSIDE, "lambda_minus < epsilon < 1, S(lambda_cut, epsilon) == 0, T(lambda_cut, epsilon) >= 0"],
    source=kl_paper("Theorem 3, eq. 34"),
    assumes=LIMIT,
    about="The floor is the only interior local minimum. The conditions are those that any interior local minimum "
    "meets, and they force the cutoff to be the floor. The other two relations say that it is a strict minimum.",
    uses=[
        edges,
        ge_derivative,
        ge_derivative.at(lambda_cut="epsilon"),
        second_derivative,
        concave_above_one,
        cost.f_falls.at(a="lambda_cut", b="epsilon"),
        cost.f_falls.at(a="epsilon", b="lambda_cut"),
    ],
    hints={**TAILS, "split": ["lambda_cut > 1", "lambda_cut < epsilon", "lambda_cut > epsilon"]},
    example={"alpha": "1/4", "epsilon": "1/2", "lambda_cut": "1/2"},
    **_PROVED,
)
optimal_rank = Claim(
    "optimal-rank",
    ["GE(epsilon, epsilon) < GE(lambda_cut, epsilon)", "0 < r(epsilon)", "r(epsilon) < 1"],
    where=[
        *SECOND_ROOT,
        "lambda_minus <= lambda_cut <= lambda_plus, lambda_cut <= lambda_tilde, lambda_cut != epsilon",
    ],
    source=kl_paper("Theorem 3, eq. 35"),
    assumes=LIMIT,
    about="The rank N r(ε) is interior, and beats every other whose cutoff is at most the second root.",
    uses=[
        edges,
        mass,
        mass_falls.at(a="lambda_minus", b="epsilon"),
        mass_positive.at(lambda_cut="epsilon"),
        small_hurts.at(a="lambda_cut", b="epsilon"),
        cost.f_at_most_level.at(a="epsilon", t="lambda_cut", b="lambda_tilde", y="f(epsilon)"),
        middle_helps.at(a="epsilon", b="lambda_cut"),
    ],
    hints={**TAILS, "split": "lambda_cut < epsilon"},
    example=_EXAMPLE,
    **_PROVED,
)
other_root_max = Claim(
    "other-root-max",
    "GE(lambda_tilde, epsilon) > GE(lambda_cut, epsilon)",
    where=[
        *SECOND_ROOT,
        "lambda_tilde <= lambda_plus, epsilon < lambda_cut <= lambda_plus, lambda_cut != lambda_tilde",
    ],
    source=kl_paper("Theorem 3 and remark (c)"),
    assumes=LIMIT,
    about="Where the second root lies in the support it is a local maximum. It need not lie there: at `alpha = 1/4` "
    "and `epsilon = 1/2` it is about 2.46, and the support ends at 2.25.",
    uses=[
        edges,
        cost.f_below_level.at(a="epsilon", t="lambda_cut", b="lambda_tilde", y="f(epsilon)"),
        middle_helps.at(a="lambda_cut", b="lambda_tilde"),
        large_hurts.at(a="lambda_tilde", b="lambda_cut"),
    ],
    hints={**TAILS, "split": "lambda_cut < lambda_tilde"},
    example=_EXAMPLE,
    **_PROVED,
)
alpha_free = Claim(
    "cutoff-alpha-free",
    ["S(epsilon, epsilon) == 0", "abs(S(lambda_cut, epsilon)) > 0"],
    where=[RATIO, "lambda_minus < epsilon < 1, lambda_minus < lambda_cut < 1, lambda_cut != epsilon"],
    source=kl_paper("remark (b)"),
    about="Whatever the aspect ratio, the one stationary cutoff below 1 is the floor.",
    uses=[edges, cost.f_falls.at(a="lambda_cut", b="epsilon"), cost.f_falls.at(a="epsilon", b="lambda_cut")],
    hints={**TAILS, "split": "lambda_cut < epsilon"},
    **_PROVED,
)

change = define(
    "delta(lambda, s, epsilon)",
    pca.keep_change(*symbols("lambda s epsilon")),
    latex=r"\delta_{\mathrm{keep}}",
    about="Twice the change in the divergence from keeping the eigenvalue λ, if the true variance along it is s.",
)
root_in_bulk = Claim(
    "second-root-in-bulk",
    "lambda_tilde < lambda_plus",
    where=[*SECOND_ROOT, "f(epsilon) < f(lambda_plus)"],
    about="The second root is in the bulk whenever the floor costs less than the upper edge, as floors near 1 do.",
    uses=[edges, cost.f_rises.at(a=upper(), b="lambda_tilde")],
    hints={"split": ["lambda_tilde == lambda_plus", "lambda_tilde > lambda_plus"]},
    example={name: _EXAMPLE[name] for name in ("alpha", "epsilon", "lambda_tilde")},
    **_PROVED,
)
per_direction_rule = Claim(
    "per-direction-rule",
    [
        "delta(lambda, 1, epsilon) == f(lambda) - f(epsilon)",
        "f(lambda) > f(epsilon)",
        "conjugate(9/10) < (1 + sqrt(1/4))^2",
    ],
    where="0 < epsilon < 1 < lambda_tilde < lambda, f(lambda_tilde) == f(epsilon)",
    define=[cost.f, cost.conjugate, change],
    expect="proved",
    source=kl_paper("remark (c)"),
    about="A rule that judged each direction alone would drop every eigenvalue λ above the second root. "
    "That root can lie in the bulk: the last line is the case `alpha = 1/4`, `epsilon = 9/10`.",
    uses=cost.f_rises.at(a="lambda_tilde", b="lambda"),
    example={"epsilon": _EXAMPLE["epsilon"], "lambda_tilde": _EXAMPLE["lambda_tilde"], "lambda": 2},
)

rate_parameters = Remark(
    "rate-parameters",
    "The rate-distortion reading counts one parameter for each kept eigenvalue. That is right for the diagonal family. "
    "The model itself must also describe its kept eigenvectors.",
    source=kl_paper("section 5.2"),
)
