"""The collapse threshold decreases with the aspect ratio, which the paper only observes."""

from typing import Any

from sympy import Expr, acos, log, pi, sqrt, symbols

from symgeo import Claim, Section, Step, define, derive
from symgeo.theory import marchenko_pastur as law

from . import cost
from .marchenko_pastur import RATIO, TAILS, arc_form, in_the_angle
from .numerical_forms import error_closed_form, threshold_form
from .papers import kl_paper
from .phases import PHASES, difference_rises

alpha, epsilon, t = symbols("alpha epsilon t")

_s, _lam, _phi = law.height(t, alpha), law.eigenvalue(t, alpha), law.phase(t, alpha)
_arc = arc_form(t)
_arc_squared = define("K_2(t)", in_the_angle(((1 + alpha) * _arc - 2 * _s / _lam) / (1 - alpha) ** 2))(t)


def _growth() -> Expr:
    """The integral of f' (s - phi) over the support above the angle t, by parts."""
    mass, logs = (
        pi * alpha * part for part in (law.tail_mass(t, alpha), law.tail_log(t, alpha) + law.tail_mass(t, alpha))
    )
    by_parts = (logs - alpha * law.arc_log(t, alpha) + _s * log(_lam)) / (1 - alpha)
    phase_log = define("K_log(t)", in_the_angle(by_parts), latex=r"K_{\log}")(t)
    rational = (t - (2 + alpha) * _arc + (1 - alpha) * _arc_squared) / 2
    return cost.f(_lam) * _phi - _s / _lam + mass - phase_log + rational


angle = define(
    "tau(epsilon, alpha)", law.angle(epsilon, alpha), latex=r"\vartheta", about="The angle of a point of the support."
)
explicit = define(
    "H(epsilon, alpha)",
    threshold_form(angle(epsilon, alpha), alpha),
    latex=r"G_{\vartheta}",
    about="The difference G in closed form.",
)
growth = define("M(t, alpha)", in_the_angle(_growth()), latex=r"\Gamma")
bend = define(
    "A(t, alpha)", in_the_angle((t - (2 + alpha) * _arc + (1 + alpha) * _arc_squared) / 2), latex=r"\Gamma_{1}"
)
middle = define("tau_1(alpha)", acos(-sqrt(alpha) / 2), latex=r"\vartheta_{1}", about="The angle of the eigenvalue 1.")
_PROVED: dict[str, Any] = {"define": [*PHASES, angle, explicit, growth, bend, middle], "expect": "proved"}
_INSIDE = [RATIO, "lambda_minus < epsilon < 1"]

section = Section(
    "Why the threshold decreases with the aspect ratio",
    "It is enough that the difference G grows with the aspect ratio at a fixed floor. Its derivative is a positive "
    "multiple of a function Γ, which is least at the floor 1. There Γ vanishes at the ratio 0, and its own derivative "
    "Γ₁ is elementary and positive.",
    kind="appendix",
)

bend_to_right_angle = Claim(
    "bend-to-right-angle",
    "A(t, alpha) >= alpha*(t + sin(t)*cos(t))/16",
    where=[RATIO, "0 <= t <= pi/2"],
    hints={"between": ["y", "t", 0]},
    **_PROVED,
)
bend_past_right_angle = Claim(
    "bend-past-right-angle",
    "A(t, alpha) >= A(pi/2, alpha) - alpha^2*(t - pi/2)/8",
    where=[RATIO, "pi/2 <= t <= pi"],
    hints={"between": ["y", "t", "pi/2"]},
    **_PROVED,
)
middle_range = Claim("middle-angle-range", ["pi/2 < tau_1(alpha)", "tau_1(alpha) < 2*pi/3"], where=RATIO, **_PROVED)
bend_positive = derive(
    "bend-positive",
    "A(t, alpha)",
    [
        Step(
            ">=",
            "A(pi/2, alpha) - alpha^2*(t - pi/2)/8",
            "Little is lost past a right angle.",
            uses=bend_past_right_angle,
        ),
        Step(
            ">=",
            "alpha*pi/32 - alpha^2*(t - pi/2)/8",
            "This much is gained before it.",
            uses=bend_to_right_angle.at(t="pi/2"),
        ),
        Step(">", "0", "The gain is the larger."),
    ],
    where=[RATIO, "pi/2 <= t <= 2*pi/3"],
    **_PROVED,
)
growth_at_one = Claim(
    "growth-at-one",
    "M(tau_1(alpha), alpha) > 0",
    where=RATIO,
    about="The derivative of the left side is Γ₁ at the same angle.",
    uses=[middle_range.at(alpha="y"), bend_positive.at(t="tau_1(y)", alpha="y")],
    hints={"between": ["y", "alpha", 0]},
    **_PROVED,
)
angle_inside = Claim(
    "angle-inside",
    [
        "1 + alpha - 2*sqrt(alpha) < epsilon",
        "epsilon < 1 + alpha + 2*sqrt(alpha)",
        "0 < tau(epsilon, alpha)",
        "tau(epsilon, alpha) < pi",
        "lam(tau(epsilon, alpha)) == epsilon",
    ],
    where=_INSIDE,
    **_PROVED,
)
arctangent = Claim("arctangent-exceeds-sine", "atan(y) > y/sqrt(1 + y^2)", where="y > 0", expect="proved")
phase_exceeds = Claim(
    "phase-exceeds-height",
    "phi(t) > sqrt(alpha)*sin(t)",
    where=[RATIO, "0 < t < pi, lam(t) < 1"],
    uses=arctangent.at(y=_s / (1 + law.real_part(t, alpha))),
    example={"alpha": "1/4", "t": 3},
    **_PROVED,
)
growth_positive = Claim(
    "growth-positive",
    "M(tau(epsilon, alpha), alpha) > 0",
    where=_INSIDE,
    about="Γ grows as the floor falls below 1, where the slope of the cost and the factor beside it are both negative.",
    uses=[growth_at_one, angle_inside.at(epsilon="y"), phase_exceeds.at(t="tau(y, alpha)")],
    hints={"between": ["y", "epsilon", 1]},
    **_PROVED,
)
edge_falls = Claim("lower-edge-falls", "(1 - sqrt(b))^2 < (1 - sqrt(a))^2", where="0 < a < b < 1", expect="proved")
closed_form_grows = Claim(
    "closed-form-grows",
    "H(epsilon, a) < H(epsilon, b)",
    where="0 < a < b < 1, (1 - sqrt(a))^2 < epsilon < 1",
    about="The derivative in the aspect ratio is Γ over `pi*alpha^2`.",
    uses=[edge_falls.at(b="y"), angle_inside.at(alpha="y"), growth_positive.at(alpha="y")],
    hints={"between": ["y", "b", "a"]},
    **_PROVED,
)
in_closed_form = Claim(
    "difference-closed-form",
    "G(epsilon, alpha) == H(epsilon, alpha)",
    where=_INSIDE,
    uses=[angle_inside, error_closed_form.at(t=angle(epsilon, alpha))],
    hints=TAILS,
    **_PROVED,
)
monotone = Claim(
    "threshold-monotone",
    "epsilon_a > epsilon_b",
    where=[
        "0 < a < b < 1",
        "(1 - sqrt(a))^2 < epsilon_a < 1, G(epsilon_a, a) == 0",
        "(1 - sqrt(b))^2 < epsilon_b < 1, G(epsilon_b, b) == 0",
    ],
    source=kl_paper("section 4.5"),
    about="The fewer samples there are for each dimension, the lower the floor at which the model collapses.",
    uses=[
        edge_falls,
        in_closed_form.at(alpha="a", epsilon="epsilon_a"),
        in_closed_form.at(alpha="b", epsilon="epsilon_a"),
        closed_form_grows.at(epsilon="epsilon_a"),
        difference_rises.at(alpha="b", a="epsilon_a", b="epsilon_b"),
    ],
    hints={**TAILS, "split": ["epsilon_b == epsilon_a", "epsilon_a < epsilon_b"]},
    example={"a": "1/4", "b": "4/9"},
    define=PHASES,
    expect="proved",
)
