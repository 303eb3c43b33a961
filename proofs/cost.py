"""The cost of one direction, and the shape of its graph."""

from sympy import symbols

from symgeo import Claim, Erratum, Section, Step, define, derive, derive_closed_form
from symgeo.theory import epsilon_pca as pca

from .papers import as_printed, kl_paper

t, epsilon = symbols("t epsilon")

f = define(
    "f(t)", pca.cost(t), about="A direction of true variance 1 that is given the variance t costs `(f(t) - 1)/2`."
)
conjugate = define(
    "conjugate(epsilon)",
    pca.conjugate_above(epsilon),
    latex=r"\tilde{\lambda}",
    about="The point above 1 that costs as much as the floor.",
)

section = Section("Lemmas on the cost", kind="appendix")

f_falls = Claim(
    "f-falls",
    "f(a) > f(b)",
    where="0 < a < b <= 1",
    define=f,
    expect="proved",
    hints={"between": ["t", "a", "b"]},
)
f_rises = Claim(
    "f-rises",
    "f(a) < f(b)",
    where="1 <= a < b",
    define=f,
    expect="proved",
    hints={"between": ["t", "b", "a"]},
)
f_unimodal = Claim(
    "f-unimodal",
    ["f(a) > f(b)", "f(1) == 1", "f(c) < f(d)"],
    where="0 < a < b <= 1 <= c < d",
    define=f,
    expect="proved",
    source=kl_paper("section 4.4"),
    about="The cost falls strictly to its least value at 1, and then rises strictly.",
    uses=[f_falls, f_rises.at(a="c", b="d")],
)
f_convex = Erratum(
    Claim(
        "f-convex",
        "diff(f(t), t, 2) >= 0",
        where="t > 0",
        define=f,
        expect="refuted",
        source=kl_paper("section 4.4 and proof of Proposition 2"),
        about="The paper calls the cost strictly convex on the whole half-line. It is concave beyond 2.",
        witness={"t": 3},
    ),
    correction=f_unimodal,
    summary="The cost `1/t + log(t)` is concave beyond 2. It is unimodal, which is all that the proofs need.",
    survives="Every conclusion. Convexity is used to count the roots of the first-order condition, and to find the "
    "largest cost on an interval. Unimodality does both.",
)

f_falls_back = Claim(
    "costlier-is-smaller",
    "a < b",
    where="0 < a <= 1, 0 < b <= 1, f(a) > f(b)",
    define=f,
    expect="proved",
    uses=f_falls.at(a="b", b="a"),
    hints={"split": ["a == b", "a > b"]},
    example={"a": "1/2", "b": 1},
)
f_below_level = Claim(
    "f-below-level",
    "f(t) < y",
    where="0 < a < t < b, f(a) <= y, f(b) <= y",
    define=f,
    expect="proved",
    about="Between two points the cost stays below any level that bounds it at both.",
    uses=[f_falls.at(b="t"), f_rises.at(a="t")],
    hints={"split": "t <= 1"},
    example={"a": "1/2", "t": 1, "b": 2, "y": 2},
)
f_at_most_level = Claim(
    "f-at-most-level",
    "f(t) <= y",
    where="0 < a <= t <= b, f(a) <= y, f(b) <= y",
    define=f,
    expect="proved",
    uses=f_below_level,
    hints={"split": ["t == a", "t == b"]},
    example={"a": 1, "t": 1, "b": 1, "y": 1},
)
endpoint_max = Claim(
    "endpoint-max",
    "f(t) <= max(f(a), f(b))",
    where="0 < a <= t <= b",
    define=f,
    expect="proved",
    source=kl_paper("proof of Proposition 2"),
    about="On any interval, the support included, the cost is largest at an end.",
    uses=f_at_most_level.at(y="max(f(a), f(b))"),
)

conjugate_root = Claim(
    "conjugate-root",
    ["f(conjugate(epsilon)) == f(epsilon)", "conjugate(epsilon) > 1"],
    where="0 < epsilon < 1",
    define=[f, conjugate],
    expect="proved",
    about="Lambert's function gives a second point with the cost of the floor.",
    uses=f_falls.at(a="epsilon", b=1),
)
_SECOND_ROOT = "0 < epsilon < 1 < lambda_tilde, f(lambda_tilde) == f(epsilon)"
_ROOTS = {"epsilon": "1/(2*log(2))", "lambda_tilde": "1/log(2)"}
between_roots = Claim(
    "cheap-between-roots",
    "(t - epsilon)*(lambda_tilde - t)*(f(t) - f(epsilon)) < 0",
    where=[_SECOND_ROOT, "t > 0, t != epsilon, t != lambda_tilde"],
    define=f,
    expect="proved",
    about="The cost is below that of the floor between the two roots, and above it outside them.",
    uses=[
        f_falls.at(a="t", b="epsilon"),
        f_below_level.at(a="epsilon", b="lambda_tilde", y="f(epsilon)"),
        f_rises.at(a="lambda_tilde", b="t"),
    ],
    hints={"split": ["t < epsilon", "t < lambda_tilde"]},
    example={**_ROOTS, "t": 1},
)
two_roots = Claim(
    "two-roots",
    [
        "f(conjugate(epsilon)) == f(epsilon)",
        "conjugate(epsilon) > 1",
        "(t - epsilon)*(t - conjugate(epsilon)) == 0",
    ],
    where="0 < epsilon < 1, t > 0, f(t) == f(epsilon)",
    define=[f, conjugate],
    expect="proved",
    source=kl_paper("section 4.4 and remark (c)"),
    about="The first-order condition has a root above 1 besides the floor itself, and no third one.",
    uses=[conjugate_root, between_roots.at(lambda_tilde=conjugate(epsilon))],
    hints={"split": ["t == epsilon", "t == conjugate(epsilon)"]},
    example={"epsilon": "1/2", "t": "1/2"},
)

gap = define(
    "Delta(x) = f((1 - x)^2) - f((1 + x)^2)",
    using=f,
    about="The cost at the lower edge less that at the upper, for `x = sqrt(alpha)`.",
)
_ROOT_OF_ALPHA = "0 < x < 1"
edge_gap_derived = derive_closed_form("edge-gap-derived", "Delta(x)", where="0 <= x < 1", define=gap, expect="proved")
edge_gap = as_printed(
    "edge-gap", edge_gap_derived, "4*x/(1 - x^2)^2 - 2*log((1 + x)/(1 - x))", source=kl_paper("proof of Proposition 2")
)
slope_derived = derive_closed_form(
    "edge-gap-slope-derived", "diff(Delta(x), x)", where=_ROOT_OF_ALPHA, define=gap, expect="proved"
)
edge_gap_derivative = derive(
    "edge-gap-slope",
    "diff(Delta(x), x)",
    [
        Step("=", slope_derived.statement.args[1], "The derived form.", uses=slope_derived),
        Step(">", "0", "Every factor is positive."),
    ],
    where=_ROOT_OF_ALPHA,
    define=gap,
    expect="proved",
)
edge_gap_rises = Claim(
    "edge-gap-increasing",
    "Delta(x) < Delta(y)",
    where="0 <= x < y < 1",
    define=gap,
    expect="proved",
    hints={"between": ["t", "y", "x"]},
)
edge_gap_positive = Claim(
    "edge-gap-positive",
    ["Delta(0) == 0", "Delta(x) > 0"],
    where=_ROOT_OF_ALPHA,
    define=gap,
    expect="proved",
    about="The lower edge is the costlier one, at every aspect ratio.",
    uses=edge_gap_rises.at(x=0, y="x"),
)
edge_gap_whole = Claim(
    "edge-gap-derivative",
    [
        "diff(Delta(x), x) == 4*x^2*(5 - x^2)/(1 - x^2)^3",
        "diff(Delta(x), x) > 0",
        "Delta(x) < Delta(y)",
        "Delta(x) > 0",
    ],
    where="0 < x < y < 1",
    define=gap,
    expect="proved",
    source=kl_paper("proof of Proposition 2"),
    about="The gap has the printed derivative, and so increases and is positive on the whole interval.",
    uses=[slope_derived, edge_gap_derivative, edge_gap_rises, edge_gap_positive],
)

model_error = define(
    "ME(r, epsilon)",
    pca.model_error(symbols("r"), epsilon).xreplace({pca.cost(epsilon) - 1: f(epsilon) - 1}),
    latex=r"\mathrm{me}",
    about="The model error, doubled and per dimension, when the fraction r of the directions is kept.",
)
