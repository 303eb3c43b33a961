"""The formulas that the tables and the floating-point code evaluate, each tied to its definition."""

from typing import Any

from sympy import Expr, Integral, Rational, cos, log, pi, sin, sqrt, symbols

from symgeo import Claim, Section, define
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

from . import cost
from .marchenko_pastur import (
    RATIO,
    TAILS,
    eigenvalue,
    in_the_angle,
    inverse_closed_form,
    log_closed_form,
    lower,
    mass_closed_form,
    mass_form,
    p,
    upper,
    weight,
)
from .papers import equal
from .phases import PHASES

alpha, epsilon, t, u, z, root = symbols("alpha epsilon t u z R")
_ANGLE = [RATIO, "0 <= t <= pi"]
_CLOSED_FORMS = [mass_closed_form, inverse_closed_form, log_closed_form]

section = Section(
    "The formulas behind the numbers",
    "The tables and simulations evaluate closed forms in the angle. Some are rearranged, so that floating point keeps "
    "their digits.",
    kind="appendix",
)


def _named(head: str, formula: Expr, latex: str) -> Any:
    return define(head, in_the_angle(formula), latex=latex)


error_closed_form = Claim(
    "error-closed-form",
    ["GE(lam(t), epsilon) == GE_closed(t)", "G(lam(t), alpha) == G_closed(t, alpha)"],
    where=[*_ANGLE, "epsilon > 0"],
    define=[
        *PHASES,
        _named("GE_closed(t)", pca.generalization_error(t, alpha, epsilon), r"\widehat{\mathrm{ge}}"),
        threshold_form := _named("G_closed(t, alpha)", pca.threshold_function(t, alpha), r"\hat{G}"),
    ],
    expect="proved",
    about="The threshold is computed as a root of the second formula.",
    uses=_CLOSED_FORMS,
    hints=TAILS,
)
threshold_slope = Claim(
    "threshold-slope",
    "diff(G_closed(t, alpha), t) == G_slope(t)",
    where=[RATIO, "0 < t < pi"],
    define=[threshold_form, _named("G_slope(t)", pca.threshold_slope(t, alpha), r"\hat{G}'")],
    expect="proved",
    about="The derivative that Newton's method uses.",
)
full_rank_limit = Claim(
    "full-rank-limit",
    "B(lambda_minus) == B_full",
    where=RATIO,
    define=[
        *PHASES,
        full_rank := define(
            "B_full",
            pca.full_rank_limit(alpha),
            latex=r"\mathrm{bias}_{\mathrm{full}}",
            about="The error at full rank.",
        ),
    ],
    expect="proved",
    uses=[closed_form.at(t="pi") for closed_form in _CLOSED_FORMS],
    hints=TAILS,
)
_arcs = [Integral(1 / eigenvalue(u), (u, 0, t)), Integral(log(eigenvalue(u)), (u, 0, t))]
arcs = Claim(
    "arc-integrals",
    [
        equal(_arcs[0], in_the_angle(law.arc_inverse(t, alpha))),
        equal(_arcs[1], in_the_angle(law.arc_log(t, alpha))),
    ],
    where=_ANGLE,
    expect="proved",
    about="The two integrals in the finite-size correction.",
    hints={"keep": _arcs, "between": ["s", "t", 0]},
)
angle_inverse = Claim(
    "angle-of-eigenvalue",
    equal(law.angle(eigenvalue(t), alpha), t),
    where=_ANGLE,
    expect="proved",
)

stable_excess = Claim(
    "stable-excess",
    equal(pca.stable_excess(t), cost.f(t) - 1),
    where="t > 0",
    expect="proved",
    about="This form keeps its digits near 1.",
)
stable_density = Claim(
    "stable-density",
    equal(law.stable_density(u, alpha, u - lower(), upper() - u), p(u)),
    where=[RATIO, lower() <= u, u <= upper()],
    expect="proved",
)
stable_angle = Claim(
    "stable-half-angle",
    [
        equal(law.stable_eigenvalue(sin(t / 2), cos(t / 2), lower(), upper()), eigenvalue(t)),
        equal(law.stable_angle_density(sin(t / 2), cos(t / 2), eigenvalue(t)), weight(t)),
    ],
    where=_ANGLE,
    expect="proved",
)
stable_stieltjes = Claim(
    "stable-stieltjes",
    equal(law.stable_stieltjes(z, alpha, root), law.stieltjes(z, alpha, root)),
    where=["alpha > 0, z != 0", equal(root**2, (z - lower()) * (z - upper()))],
    expect="proved",
    about="The two forms of the Stieltjes transform agree, for either sign of the root. This is the real case.",
    example={"alpha": Rational(1, 4), "z": "5/2", "R": "3/4"},
)


_x = symbols("x")
_halves = define("s_h(t)", sin(t / 2))(t), define("c_h(t)", cos(t / 2))(t)
_gaps = define("g_sin(t)", law.sine_gap(t)), define("g_atan(t)", law.atan_gap(t))
_stable_mass = define("r_stable(t, x)", law.stable_tail_mass(*_halves, t, _x, 1 + _x, 1 - _x, *_gaps))

stable_mass = Claim(
    "stable-tail-mass",
    [
        equal(_stable_mass(t, sqrt(alpha)), mass_form(t)),
        equal(_stable_mass(t, -sqrt(alpha)), 1 - mass_form(pi - t)),
    ],
    where=[RATIO, "0 < t < pi"],
    expect="proved",
    about="The mass within an angle of the upper edge, and of the lower, with no cancellation.",
)
