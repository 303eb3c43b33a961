"""The Marchenko-Pastur law, its tail integrals, and their closed forms."""

from typing import Any

from sympy import Expr, Integral, Mul, symbols

from symgeo import Claim, Section, define
from symgeo.theory import marchenko_pastur as law

from .papers import kl_paper

alpha, lambda_cut, t, u = symbols("alpha lambda_cut t u")

lower = define("lambda_minus", law.lower_edge(alpha), about="The lower edge of the spectrum.")
upper = define("lambda_plus", law.upper_edge(alpha), about="The upper edge.")
p = define(
    "p(u)",
    law.density(u, alpha).xreplace({law.lower_edge(alpha): lower(), law.upper_edge(alpha): upper()}),
    latex=r"p_{\mathrm{MP}}",
    about="The Marchenko-Pastur density.",
)


def _tail(integral: Integral) -> Integral:
    """The same integral, with the density and the edge called by their names."""
    return Integral(integral.function / law.density(u, alpha) * p(u), (u, lambda_cut, upper()))


r = define(
    "r(lambda_cut)",
    _tail(law.tail_mass_integral(lambda_cut, alpha)),
    about="The fraction of the eigenvalues above the cutoff.",
)
inverse_tail = define(
    "I_inv(lambda_cut)",
    _tail(law.tail_inverse_integral(lambda_cut, alpha)),
    latex="I_{-1}",
    about="The sum of the inverses of the kept eigenvalues, per dimension.",
)
log_tail = define(
    "I_log(lambda_cut)",
    _tail(law.tail_log_integral(lambda_cut, alpha)),
    latex=r"I_{\log}",
    about="The sum of their logarithms, per dimension.",
)

eigenvalue = define("lam(t)", law.eigenvalue(t, alpha), latex=r"\lambda", about="The point of the support at angle t.")
phase = define("phi(t)", law.phase(t, alpha))
_DILOGARITHMS = dict(zip(law.dilogarithms(t, alpha), ("Lambda_1", "Lambda_2"), strict=True))
_PARTS = {law.phase(t, alpha): phase(t), law.eigenvalue(t, alpha): eigenvalue(t)}
_PARTS |= {part: define(f"{name}(t)", part)(t) for part, name in _DILOGARITHMS.items()}


def _named(head: str, formula: Expr, latex: str) -> Any:
    """Names a formula in the angle, and lets `in_the_angle` recognise it by its one sum from now on."""
    named = define(head, in_the_angle(formula), latex=latex)
    (total,) = (factor for factor in Mul.make_args(formula) if factor.is_Add and factor.has(t))
    _PARTS[total] = named(t) * total / formula
    return named


def in_the_angle(formula: Expr) -> Expr:
    """The same formula, with its recurring parts called by their names."""
    return formula.xreplace(_PARTS)


weight = define(
    "w(t)", in_the_angle(law.angle_density(t, alpha)), latex=r"p_{\mathrm{angle}}", about="The density of the angle."
)
mass_form = _named("r_closed(t)", law.tail_mass(t, alpha), r"\hat{r}")
inverse_form = _named("I_inv_closed(t)", law.tail_inverse(t, alpha), r"\hat{I}_{-1}")
_shifted_log = _named("J_closed(t)", law.tail_log(t, alpha) + law.tail_mass(t, alpha), r"\hat{J}")
log_form = define("I_log_closed(t)", in_the_angle(law.tail_log(t, alpha)), latex=r"\hat{I}_{\log}")
arc_form = _named("K(t)", law.arc_inverse(t, alpha), "K_{1}")

LAW = (lower, upper, p, r, inverse_tail, log_tail, eigenvalue, phase, weight)
RATIO = "0 < alpha < 1"
LIMIT = "the Marchenko-Pastur theorem"
TAILS = {"keep": ["r(lambda_cut)", "I_inv(lambda_cut)", "I_log(lambda_cut)"]}
_PROVED: dict[str, Any] = {"define": LAW, "expect": "proved"}

section = Section(
    "The Marchenko-Pastur integrals in closed form",
    "In the angle that parametrises the support, the three integrals above the cutoff have closed forms.",
    kind="appendix",
)

edges = Claim(
    "mp-edges",
    ["0 < lambda_minus", "lambda_minus < 1", "1 < lambda_plus", "p(lambda_minus) == 0", "p(lambda_plus) == 0"],
    where=RATIO,
    about="The edges lie on either side of 1, and the density vanishes at both.",
    **_PROVED,
)
positive = Claim("mp-positive", "p(u) > 0", where=[RATIO, "lambda_minus < u < lambda_plus"], **_PROVED)
angle_range = Claim(
    "angle-range",
    ["lambda_minus < lam(t)", "lam(t) < lambda_plus", "lam(0) == lambda_plus", "lam(pi) == lambda_minus"],
    where=[RATIO, "0 < t < pi"],
    about="The angle runs through the support from the top.",
    **_PROVED,
)
angle_density = Claim(
    "angle-density",
    "p(lam(t))*2*sqrt(alpha)*sin(t) == w(t)",
    where=[RATIO, "0 < t < pi"],
    about="The change of variable removes the square root.",
    **_PROVED,
)


def _closed_form(id: str, tail: str, closed: object, about: str = "") -> Claim:
    return Claim(
        id,
        f"{tail}(lam(t)) == {tail}_closed(t)",
        where=[RATIO, "0 <= t <= pi"],
        define=[*LAW, closed],
        expect="proved",
        about=about,
        uses=angle_density.at(t="s"),
        hints={**TAILS, "between": ["s", "t", 0]},
    )


mass_closed_form = _closed_form(
    "tail-mass-closed-form",
    "r",
    mass_form,
    "Both sides vanish at the upper edge and have the same derivative. The tables evaluate this and the next two.",
)
inverse_closed_form = _closed_form("tail-inverse-closed-form", "I_inv", inverse_form)
log_closed_form = _closed_form("tail-log-closed-form", "I_log", log_form)

mass = Claim(
    "mp-mass",
    "r(lambda_minus) == 1",
    where=RATIO,
    about="The density has total mass 1, so there is no atom at zero.",
    uses=mass_closed_form.at(t="pi"),
    hints=TAILS,
    **_PROVED,
)
mass_falls = Claim(
    "tail-mass-falls",
    "r(a) > r(b)",
    where=[RATIO, "lambda_minus <= a < b <= lambda_plus"],
    hints={**TAILS, "between": ["t", "a", "b"]},
    **_PROVED,
)
mass_positive = Claim(
    "tail-mass-positive",
    "r(lambda_cut) > 0",
    where=[RATIO, "lambda_minus <= lambda_cut < lambda_plus"],
    hints={**TAILS, "between": ["t", "lambda_cut", "lambda_plus"]},
    **_PROVED,
)
cutoff_definition = Claim(
    "cutoff-definition",
    ["r(lambda_minus) == 1", "r(a) > r(b)", "r(lambda_plus) == 0"],
    where=[RATIO, "lambda_minus <= a < b <= lambda_plus"],
    source=kl_paper("eq. 21"),
    about="The tail mass falls strictly from 1 to 0, so each kept fraction has exactly one cutoff.",
    uses=[mass, mass_falls],
    assumes="the intermediate value theorem",
    hints=TAILS,
    **_PROVED,
)
