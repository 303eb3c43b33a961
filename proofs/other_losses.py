"""The slope in the rank for losses other than the divergence."""

from typing import Any

from sympy import Expr, Function, IndexedBase, Sum, symbols

from symgeo import Claim, Erratum, define

from .cutoff import INSIDE
from .marchenko_pastur import LAW
from .papers import equal, kl_paper

_N, _K, _i, _epsilon = symbols("N_V N_K i epsilon")
_g, _eigenvalue = Function("g"), IndexedBase("lambda")


def _total(rank: Expr) -> Expr:
    return Sum(_g(_eigenvalue[_i]), (_i, 1, rank)) + (_N - rank) * _g(_epsilon)


any_loss = Claim(
    "cancellation-any-loss",
    equal(_total(_K + 1) - _total(_K), _g(_eigenvalue[_K + 1]) - _g(_epsilon)),
    where="0 <= N_K < N_V",
    integer=["N_K", "N_V"],
    expect="proved",
    about="Let the loss be the sum of any function g over the model's eigenvalues. One more rank changes it by a "
    "difference of two values of g, in every dimension and for every sample. No density enters.",
)

_squared = define("g_2(t) = (t - 1)^2", about="The squared error of one variance.")
_frobenius = define(
    "L(lambda_cut, epsilon) = (1 - r(lambda_cut))*g_2(epsilon) + integrate(g_2(u)*p(u), (u, lambda_cut, lambda_plus))",
    using=[*LAW, _squared],
    about="The squared Frobenius distance of the model's covariance from the true one, per dimension.",
)
_slope = define(
    "S_L(lambda_cut, epsilon, alpha) = diff(L(lambda_cut, epsilon), lambda_cut)/diff(r(lambda_cut), lambda_cut)",
    using=[*LAW, _frobenius],
    about="Its derivative in the kept fraction.",
)
_SQUARED: dict[str, Any] = {"define": [*LAW, _squared, _frobenius, _slope], "hints": {"keep": "L(lambda_cut, epsilon)"}}

squared_error = Claim(
    "cancellation-squared-error",
    [
        "S_L(lambda_cut, epsilon, alpha) == g_2(lambda_cut) - g_2(epsilon)",
        "S_L(lambda_cut, epsilon, alpha) == (lambda_cut - epsilon)*(lambda_cut - (2 - epsilon))",
    ],
    where=[*INSIDE, "epsilon > 0"],
    expect="proved",
    about="In the limit too the density cancels. The stationary cutoffs are the floor and its mirror image in 1.",
    **_SQUARED,
)
cancellation = Erratum(
    Claim(
        "cancellation-kl-only",
        "a == b",
        where=[
            "0 < a < 1, 0 < b < 1, epsilon > 0, (1 - sqrt(a))^2 < lambda_cut < 1, (1 - sqrt(b))^2 < lambda_cut",
            "S_L(lambda_cut, epsilon, a) == 0, S_L(lambda_cut, epsilon, b) == 0",
        ],
        expect="refuted",
        source=kl_paper("remark (a)"),
        about="The paper says that for any other loss, such as the squared error, the density would not cancel and the "
        "optimal cutoff would depend on the aspect ratio. Then two ratios a and b would not share a stationary cutoff.",
        example={"a": "1/4", "b": "1/4", "lambda_cut": "1/2", "epsilon": "1/2"},
        witness={"a": "1/4", "b": "4/9", "lambda_cut": "1/2", "epsilon": "1/2"},
        **_SQUARED,
    ),
    correction=[squared_error, any_loss],
    summary="The density cancels for the squared error too. Any sum over the eigenvalues changes by a difference.",
    survives="Theorem 3, which does not depend on the remark. The cancellation comes from the loss being a sum over "
    "eigenvalues, and is not special to the divergence.",
)
