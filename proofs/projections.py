"""A projection that is interior to its family matches the means of the statistic, which gives Theorem 1."""

from typing import Any

from sympy import Expr, Function, Lambda, Sum, exp, log, symbols

from symgeo import Claim, Finite, ForAll, Step, define, derive

from . import exponential_families as families
from .exponential_families import (
    EXAMPLE,
    IN_FAMILY,
    PROJECTION,
    Q0,
    TRUTH,
    P,
    along,
    dot,
    entropy,
    from_truth,
    gap,
    i,
    integral,
    model_error,
    mu,
    n,
    t,
    theta,
    theta0,
    to_model,
    v,
)
from .papers import equal, kl_paper

_h = Function("h")
_scale = symbols("zeta")
_Z = define(
    "Z_h(t)", integral(Q0(v) * exp(t * _h(v))), about="The mass of Q₀ when it is tilted by t times a function h."
)
line = define(
    "KL_h(t)",
    from_truth(Q0(v) * exp(t * _h(v))) + log(_Z(t)),
    about="The divergence from the truth to that tilted density, once it is normalised. If h is a combination of the"
    " statistic, these densities are a line of the family through Q₀.",
)
_modelled, _true = integral(Q0(v) * _h(v)), integral(P(v) * _h(v))
_spread, _slope = 4 * (_Z(1) + _Z(-1)), _true - _modelled
_LEAST = "inf(KL_h(t), t, -1/2 <= t <= 1/2)"
_NEARBY = "-1/2 <= t <= 1/2"
_INTERIOR = [Finite(_Z(1)), Finite(_Z(-1)), Finite(_modelled)]
_FINITE = [Finite(entropy()), Finite(model_error()), Finite(_true)]
IS_PROJECTION = [*_INTERIOR, *_FINITE[1:], f"KL_h(0) == {_LEAST}"]
_ON_THE_LINE = [*TRUTH, *PROJECTION, *_INTERIOR, *_FINITE]


def _example(*names: str) -> dict[str, Any]:
    return {name: EXAMPLE[name] for name in ("mu", "Q0", *names)} | {"h": Lambda(v, 0)}


tilted_mass = Claim(
    "tilted-mass",
    _Z(t) > 0,
    where=[*PROJECTION, *_INTERIOR, "-1 <= t <= 1"],
    hints={"bound": integral(Q0(v) * exp(_h(v)) + Q0(v) * exp(-_h(v)))},
    example=_example() | {"t": 0},
    expect="proved",
    about="Between two members of a family, every tilted density has a finite mass.",
)
tilted_bound = Claim(
    "tilted-mass-bound",
    _Z(t) <= 1 + t * _modelled + t**2 * _spread,
    where=[*PROJECTION, *_INTERIOR, Finite(_Z(t)), _NEARBY],
    example=_example() | {"t": 0},
    expect="proved",
)
tilted_split = Claim(
    "tilted-divergence",
    equal(from_truth(Q0(v) * exp(t * _h(v))), model_error() - t * _true),
    where=[*TRUTH, PROJECTION[0], *_FINITE],
    example=_example("P") | {"t": 0},
    expect="proved",
)
tangent = Claim("logarithm-tangent", "log(y) <= y - 1", where="y > 0", expect="proved")
parabola = derive(
    "divergence-below-parabola",
    line(t),
    [
        Step("==", model_error() - t * _true + log(_Z(t)), uses=tilted_split),
        Step("<=", model_error() - t * _true + _Z(t) - 1, uses=tangent.at(y=_Z(t))),
        Step("<=", model_error() - t * _slope + t**2 * _spread, uses=tilted_bound),
    ],
    where=[*_ON_THE_LINE, _NEARBY],
    uses=tilted_mass,
    example=_example("P") | {"t": 0},
    expect="proved",
    about="Near Q₀ the divergence lies below a parabola whose slope is the gap between the two means of h.",
)
untilted = Claim(
    "untilted-divergence", equal(line(0), model_error()), where=_ON_THE_LINE, example=_example("P"), expect="proved"
)
at_least = Claim(
    "least-on-the-line",
    f"KL_h(s) >= {_LEAST}",
    where=[IS_PROJECTION[-1], "-1/2 <= s <= 1/2"],
    define=line,
    example=_example("P") | {"s": 0},
    expect="proved",
)

_STEP = "d/(2*b + d^2 + 1)"
short_step = Claim("short-step", [f"-1/2 <= {_STEP}", f"{_STEP} <= 1/2"], where="b >= 0", expect="proved")
level_parabola = Claim(
    "level-parabola",
    "d == 0",
    where=f"b >= 0, 0 >= {_STEP}*d - ({_STEP})^2*b",
    example={"d": 0, "b": 0},
    expect="proved",
    about="A parabola that does not fall at this one short step has no slope.",
)
_step = _slope / (2 * _spread + _slope**2 + 1)

means_match = Claim(
    "projection-matches-means",
    equal(_true, _modelled),
    where=[*TRUTH, *PROJECTION, Finite(entropy()), *IS_PROJECTION],
    define=line,
    uses=[
        tilted_mass.at(t=1),
        tilted_mass.at(t=-1),
        short_step.at(d=_slope, b=_spread),
        untilted,
        at_least.at(s=_step),
        parabola.at(t=_step),
        level_parabola.at(d=_slope, b=_spread),
    ],
    example=_example("P"),
    expect="proved",
    about="If Q₀ is nearest to the truth along a line on which it is interior, it gives h its true mean.",
)


def no_residual(
    id: str, direction: Expr, where: list[Any], example: dict[str, Any], names: list[str], needs: Any = ()
) -> Claim:
    """On the line that passes Q0 in this direction, given by its entry i, the gap between the means has no part.

    `names` are the direction's own symbols, and `needs` the conditions under which it is defined.
    """
    residual = Sum(direction * gap(i), (i, 1, n))
    towards = [_scale > 0, mu.everywhere(equal(_h(v), _scale * dot(direction)), v), ForAll(Finite(gap(i)), (i, 1, n))]
    linearity = Claim(
        f"{id}-linear",
        equal(_slope, _scale * residual),
        where=[n >= 0, *towards, *needs],
        example={name: example[name] for name in ("mu", "P", "Q0", "n", "F", "h", "zeta", "theta0", *names)},
        expect="proved",
    )
    return Claim(
        id,
        equal(residual, 0),
        where=[*where, *towards, *IS_PROJECTION],
        define=line,
        uses=[linearity, means_match],
        example=example,
        expect="proved",
    )


ON_THE_SPOT = {"h": Lambda(v, 0), "zeta": 1}
_EXAMPLE = EXAMPLE | ON_THE_SPOT | {"R": EXAMPLE["Q0"], "theta": EXAMPLE["theta0"], "c": EXAMPLE["c0"]}
orthogonal = no_residual("pythagoras-no-residual", theta0[i] - theta[i], IN_FAMILY, _EXAMPLE, ["theta"])
linearity = orthogonal.lemmas[0]  # A name here puts it in the appendix.

pythagoras = Claim(
    "pythagoras",
    equal(to_model(), model_error() + along()),
    uses=[families.residual, orthogonal],
    where=list(orthogonal.conditions),
    example=_EXAMPLE,
    expect="proved",
    source=kl_paper("Theorem 1, eq. 7"),
    about="Q₀ is the argmin of the divergence. That is needed only on a short piece, scaled by ζ, of the line of the"
    " family through Q₀ and R. The piece reaches to both sides of Q₀, so Q₀ is interior; the paper leaves this out.",
)
