"""The slope of the generalization error in the rank, and its one interior minimum."""

from typing import Any

from sympy import symbols

from symgeo import Claim, Remark, Section, Step, define, derive
from symgeo.theory import epsilon_pca as pca

from . import cost
from .marchenko_pastur import LAW, LIMIT, RATIO, TAILS, edges, mass, mass_falls, mass_positive, upper
from .papers import kl_paper

_COST = [cost.f, cost.model_error, *LAW]
bias = define("B(c) = I_inv(c) + I_log(c) - r(c)", using=_COST, about="The data bias, doubled and per dimension.")
error = define(
    "GE(c, epsilon) = ME(r(c), epsilon) + B(c)",
    using=[*_COST, bias],
    about="The generalization error in the limit, doubled and per dimension, for the cutoff c and the floor ε.",
)
slope = define(
    "S(c, epsilon) = diff(GE(c, epsilon), c)/diff(r(c), c)",
    using=[*LAW, error],
    about="The derivative of the error in the kept fraction.",
)
ERRORS = (*_COST, bias, error, slope)
INSIDE = [RATIO, "lambda_minus < c < lambda_plus"]
_PROVED: dict[str, Any] = {"define": ERRORS, "expect": "proved"}

section = Section(
    "The optimal cutoff",
    "Errors are doubled and taken per dimension, so a divergence in nats is N/2 times the value shown. "
    "A larger rank is a lower cutoff, and a derivative in the kept fraction is a quotient of two in the cutoff. "
    "The claims are about the formula of eq. 31. Theorem 3 speaks of the limit of the mean divergence itself, and that "
    "the two are equal rests on the Marchenko-Pastur theorem; `ge-two-terms` tests it.",
)

chain_rule = Claim(
    "chain-rule",
    ["1/diff(r(c), c) == -1/p(c)", "diff(I_inv(c), c) == -p(c)/c", "diff(I_log(c), c) == -p(c)*log(c)"],
    where=INSIDE,
    source=kl_paper("section 4.4"),
    about="The first line is the derivative of the cutoff in the kept fraction.",
    hints=TAILS,
    **_PROVED,
)
marginal_rates = Claim(
    "marginal-rates",
    ["diff(ME(r(c), epsilon), c)/diff(r(c), c) == -(f(epsilon) - 1)", "diff(B(c), c)/diff(r(c), c) == f(c) - 1"],
    where=[*INSIDE, "epsilon > 0"],
    source=kl_paper("eq. 32"),
    about="One more direction saves the cost of the floor and pays that of its own eigenvalue.",
    hints=TAILS,
    **_PROVED,
)
ge_derivative = derive(
    "ge-derivative",
    "S(c, epsilon)",
    [
        Step("=", "((f(epsilon) - 1)*p(c) - p(c)/c - p(c)*log(c) + p(c))/(-p(c))", "Differentiate in the cutoff."),
        Step("=", "f(c) - f(epsilon)", "The density cancels."),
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
    define=[
        *ERRORS,
        define(
            "T(c, epsilon) = diff(S(c, epsilon), c)/diff(r(c), c)",
            using=ERRORS,
            about="The second derivative of the error in the kept fraction.",
        ),
    ],
    expect="proved",
    source=kl_paper("proof of Theorem 3"),
    hints=TAILS,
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

_SECOND_ROOT = [RATIO, "lambda_minus < epsilon < 1 < v, f(v) == f(epsilon)"]
_EXAMPLE = {"alpha": "1/4", "epsilon": "1/(2*log(2))", "v": "1/log(2)", "c": 1}
local_minimum = derive(
    "local-minimum",
    "(c - epsilon)*(v - c)*S(c, epsilon)",
    [
        Step("=", "(c - epsilon)*(v - c)*(f(c) - f(epsilon))", "The slope is a difference of costs."),
        Step("<", "0", "The cost is low just between the roots.", uses=[edges, cost.between_roots.at(t="c")]),
    ],
    where=[*_SECOND_ROOT, "lambda_minus < c < lambda_plus, c != epsilon, c != v"],
    source=kl_paper("Theorem 3, eq. 34"),
    assumes=LIMIT,
    about="As the rank grows, the error rises until the cutoff reaches the second root v, falls until it reaches the "
    "floor, and rises from there. So the floor is the only interior local minimum.",
    hints=TAILS,
    example=_EXAMPLE,
    **_PROVED,
)
optimal_rank = Claim(
    "optimal-rank",
    ["GE(epsilon, epsilon) < GE(c, epsilon)", "0 < r(epsilon)", "r(epsilon) < 1"],
    where=[*_SECOND_ROOT, "lambda_minus <= c <= lambda_plus, c <= v, c != epsilon"],
    source=kl_paper("Theorem 3, eq. 35"),
    assumes=LIMIT,
    about="The rank N r(ε) is interior, and beats every other whose cutoff is at most the second root.",
    uses=[
        edges,
        mass,
        mass_falls.at(a="lambda_minus", b="epsilon"),
        mass_positive.at(c="epsilon"),
        small_hurts.at(a="c", b="epsilon"),
        cost.f_at_most_level.at(a="epsilon", t="c", b="v", y="f(epsilon)"),
        middle_helps.at(a="epsilon", b="c"),
    ],
    hints={**TAILS, "split": "c < epsilon"},
    example=_EXAMPLE,
    **_PROVED,
)
other_root_max = Claim(
    "other-root-max",
    "GE(v, epsilon) > GE(c, epsilon)",
    where=[*_SECOND_ROOT, "v <= lambda_plus, epsilon < c <= lambda_plus, c != v"],
    source=kl_paper("Theorem 3 and remark (c)"),
    assumes=LIMIT,
    about="Where the second root lies in the support it is a local maximum. It need not lie there: at `alpha = 1/4` "
    "and `epsilon = 1/2` it is about 2.46, and the support ends at 2.25.",
    uses=[
        edges,
        cost.f_below_level.at(a="epsilon", t="c", b="v", y="f(epsilon)"),
        middle_helps.at(a="c", b="v"),
        large_hurts.at(a="v", b="c"),
    ],
    hints={**TAILS, "split": "c < v"},
    example=_EXAMPLE,
    **_PROVED,
)
alpha_free = Claim(
    "cutoff-alpha-free",
    ["S(epsilon, epsilon) == 0", "abs(S(c, epsilon)) > 0"],
    where=[RATIO, "lambda_minus < epsilon < 1, lambda_minus < c < 1, c != epsilon"],
    source=kl_paper("remark (b)"),
    about="Whatever the aspect ratio, the one stationary cutoff below 1 is the floor.",
    uses=[edges, cost.f_falls.at(a="c", b="epsilon"), cost.f_falls.at(a="epsilon", b="c")],
    hints={**TAILS, "split": "c < epsilon"},
    **_PROVED,
)

change = define(
    "delta(c, s, epsilon)",
    pca.keep_change(*symbols("c s epsilon")),
    about="Twice the change in the divergence from keeping the eigenvalue c, if the true variance along it is s.",
)
root_in_bulk = Claim(
    "second-root-in-bulk",
    "v < lambda_plus",
    where=[*_SECOND_ROOT, "f(epsilon) < f(lambda_plus)"],
    about="The second root is in the bulk whenever the floor costs less than the upper edge, as floors near 1 do.",
    uses=[edges, cost.f_rises.at(a=upper(), b="v")],
    hints={"split": ["v == lambda_plus", "v > lambda_plus"]},
    example={name: _EXAMPLE[name] for name in ("alpha", "epsilon", "v")},
    **_PROVED,
)
per_direction_rule = Claim(
    "per-direction-rule",
    [
        "delta(c, 1, epsilon) == f(c) - f(epsilon)",
        "f(c) > f(epsilon)",
        "conjugate(9/10) < (1 + sqrt(1/4))^2",
    ],
    where="0 < epsilon < 1 < v < c, f(v) == f(epsilon)",
    define=[cost.f, cost.conjugate, change],
    expect="proved",
    source=kl_paper("remark (c)"),
    about="A rule that judged each direction alone would drop every eigenvalue c above the second root v. "
    "That root can lie in the bulk: the last line is the case `alpha = 1/4`, `epsilon = 9/10`.",
    uses=cost.f_rises.at(a="v", b="c"),
    example={"epsilon": _EXAMPLE["epsilon"], "v": _EXAMPLE["v"], "c": 2},
)

rate_parameters = Remark(
    "rate-parameters",
    "The rate-distortion reading counts one parameter for each kept eigenvalue. That is right for the diagonal family. "
    "The model itself must also describe its kept eigenvectors.",
    source=kl_paper("section 5.2"),
)
