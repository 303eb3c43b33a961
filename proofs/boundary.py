"""A projection on the boundary of its family, where the Pythagorean identity fails."""

from sympy import Expr, Integral, Rational, exp, log, oo

from symgeo import Claim, Erratum, Step, define, derive
from symgeo.theory import exponential_family as theory

from .exponential_families import t, v
from .papers import equal, kl_paper
from .projections import pythagoras


def _on_half_line(body: Expr) -> Expr:
    return Integral(body, (v, 1, oo))


_heavy, _edge = 2 / v**3, 3 / v**4
_psi = define(
    "psi_4(t)",
    log(_on_half_line(exp(t * v) / v**4)),
    about="The cumulant function of the family exp(tv)/v⁴ on v ≥ 1, which is finite just for t ≤ 0.",
)


def _to_member(density: Expr) -> Expr:
    """The divergence from a density to the member at t, whose normalising constant is taken out of the integral."""
    return theory.divergence(density, exp(t * v) / v**4, _on_half_line) + _psi(t)


boundary_means = Claim(
    "pythagoras-boundary",
    [
        equal(_on_half_line(_heavy), 1),
        equal(_on_half_line(_edge), 1),
        equal(_on_half_line(v * _heavy) - _on_half_line(v * _edge), Rational(1, 2)),
    ],
    expect="proved",
    about="The truth 2/v³ has a larger mean than 3/v⁴, the member at t = 0, which is the last of the family.",
)

_normaliser = _on_half_line(exp(t * v) / v**4)
_to_edge = theory.divergence(_heavy, _edge, _on_half_line)
_tangent = exp(2 * t) * (1 + t * (v - 2))
normaliser_bound = derive(
    "boundary-normaliser",
    _normaliser,
    [
        Step("==", _on_half_line((exp(t * v) - _tangent) / v**4) + exp(2 * t) * (2 - t) / 6),
        Step(">=", exp(2 * t) * (2 - t) / 6, "The exponential lies above its tangent at 2."),
        Step(">=", exp(2 * t) / 3),
    ],
    where=t <= 0,
    expect="proved",
)
logarithm_bound = Claim("boundary-logarithm", "log(y) >= 2*t - log(3)", where="y >= exp(2*t)/3", expect="proved")
boundary_projection = derive(
    "boundary-projection",
    _to_member(_heavy),
    [
        Step("==", _to_edge - 2 * t + log(3) + _psi(t), "The truth has the mean 2."),
        Step(">=", _to_edge, uses=[normaliser_bound, logarithm_bound.at(y=_normaliser)]),
    ],
    where=t <= 0,
    expect="proved",
    about="No member is nearer to that truth than the one at t = 0. So the m-projection exists, on the boundary.",
)

any_truth = Erratum(
    Claim(
        "pythagoras-any-p",
        equal(
            _to_member(_heavy),
            _to_edge + _to_member(_edge),
        ),
        where=t <= 0,
        witness={t: -1},
        expect="refuted",
        source=kl_paper("Theorem 1"),
        about="The theorem is stated for an arbitrary truth, and does not say that the family is open. This is what it"
        " says of a family that includes its boundary, where `boundary-projection` puts the projection. The left side"
        " is larger by −t/2. In an open family this truth has no projection, and the theorem says nothing.",
    ),
    correction=pythagoras,
    kind="condition",
    summary="The projection must be interior to the family, as it is wherever the paper applies the theorem.",
    survives="The theorem, as it is commonly understood, and Theorem 2 with the same condition. The projections onto "
    "the Gaussian families of the paper are interior, so the results on ε-PCA stand.",
)
