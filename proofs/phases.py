"""The global optimum: three phases, and the threshold between the last two."""

from typing import Any

from sympy import symbols

from symgeo import Claim, Erratum, Figure, Remark, Section, Step, ThresholdTable, define, derive

from . import cost, cutoff, gaussian
from .marchenko_pastur import LIMIT, RATIO, TAILS, edges, lower, mass_positive, upper
from .papers import equal, kl_paper

G = define(
    "G(epsilon, alpha) = GE(epsilon, epsilon) - GE(lambda_plus, epsilon)",
    using=cutoff.ERRORS,
    about="The error at the local minimum less that of rank 0. Its root between the lower edge and 1 is the threshold.",
)
PHASES = (*cutoff.ERRORS, G, cost.conjugate)
THRESHOLD = [RATIO, "lambda_minus < epsilon_star < 1, G(epsilon_star, alpha) == 0"]
_ANY_CUTOFF = "lambda_minus <= lambda_cut <= lambda_plus"
_PROVED: dict[str, Any] = {"define": PHASES, "expect": "proved"}
_PROOF = kl_paper("proof of Proposition 2")
_NOTHING_KEPT = gaussian.KL(gaussian.white, gaussian.epsilon * gaussian.white)
_QUARTER = {"alpha": "1/4"}

section = Section("Lemmas on the three phases", kind="appendix")

rank_zero = Claim(
    "ge-rank-zero",
    [
        equal(_NOTHING_KEPT, gaussian.N * (cost.f(gaussian.epsilon) - 1) / 2),
        equal(_NOTHING_KEPT, gaussian.N / 2 * cutoff.error(upper(), gaussian.epsilon)),
    ],
    where=[RATIO, "epsilon > 0, N_V >= 1"],
    source=_PROOF,
    about="At rank 0 the model does not depend on the data. Its divergence, by eq. 25, is the value of eq. 31 there.",
    **_PROVED,
)
costlier_edge = Claim(
    "lower-edge-costlier",
    "f(lambda_minus) > f(lambda_plus)",
    where=RATIO,
    uses=cost.edge_gap_positive.at(x="sqrt(alpha)"),
    **_PROVED,
)
retain_any_floor = Claim(
    "retain-all-any-floor",
    "GE(lambda_minus, epsilon) < GE(lambda_cut, epsilon)",
    where=[RATIO, "epsilon > 0, f(epsilon) >= f(lambda_minus), lambda_minus < lambda_cut <= lambda_plus"],
    about="Full rank is best if the floor costs at least as much as the lower edge. Large floors do, as well as small.",
    uses=[
        edges,
        costlier_edge,
        cost.f_at_most_level.at(a=lower(), t="lambda_cut", b=upper(), y="f(epsilon)"),
        cutoff.middle_helps.at(a="lambda_minus", b="lambda_cut"),
    ],
    hints=TAILS,
    example={**_QUARTER, "epsilon": "1/4", "lambda_cut": 1},
    **_PROVED,
)
retain_all = Claim(
    "retain-all",
    "GE(lambda_minus, epsilon) < GE(lambda_cut, epsilon)",
    where=[RATIO, "0 < epsilon <= lambda_minus < lambda_cut <= lambda_plus"],
    source=kl_paper("Proposition 2 (1)"),
    about="With the floor at or below the lower edge, full rank beats every other.",
    uses=[edges, cost.f_falls.at(a="epsilon", b=lower()), retain_any_floor],
    hints={**TAILS, "split": "epsilon == lambda_minus"},
    **_PROVED,
)

envelope = derive(
    "envelope",
    "diff(G(epsilon, alpha), epsilon)",
    [
        Step("=", "-r(epsilon)*diff(f(epsilon), epsilon)", "The terms from the moving cutoff cancel."),
        Step("=", "r(epsilon)*(1 - epsilon)/epsilon^2", "Put in the derivative of the cost."),
        Step(">", "0", "Some mass lies above the floor.", uses=[edges, mass_positive.at(lambda_cut="epsilon")]),
    ],
    where=[RATIO, "lambda_minus < epsilon < 1"],
    source=_PROOF,
    hints=TAILS,
    **_PROVED,
)
difference_rises = Claim(
    "difference-increasing",
    "G(a, alpha) < G(b, alpha)",
    where=[RATIO, "lambda_minus <= a < b <= 1"],
    uses=[edges, mass_positive.at(lambda_cut="t")],
    hints={**TAILS, "between": ["t", "a", "b"]},
    **_PROVED,
)
difference_signs = Claim(
    "difference-signs",
    ["G(lambda_minus, alpha) < 0", "G(1, alpha) > 0"],
    where=RATIO,
    source=_PROOF,
    about="The local minimum wins when the floor is at the lower edge, and rank 0 wins when it is at 1.",
    uses=[
        edges,
        retain_all.at(epsilon="lambda_minus", lambda_cut="lambda_plus"),
        cutoff.large_hurts.at(a=1, b="lambda_plus", epsilon=1),
    ],
    hints=TAILS,
    **_PROVED,
)
threshold_unique = Claim(
    "threshold-unique",
    ["G(lambda_minus, alpha) < 0", "G(1, alpha) > 0", "epsilon == epsilon_star"],
    where=[*THRESHOLD, "lambda_minus < epsilon < 1, G(epsilon, alpha) == 0"],
    source=kl_paper("eq. 36"),
    about="The difference changes sign, so it has a root; and any two roots are equal.",
    uses=[
        difference_signs,
        difference_rises.at(a="epsilon", b="epsilon_star"),
        difference_rises.at(a="epsilon_star", b="epsilon"),
    ],
    assumes="the intermediate value theorem",
    hints={**TAILS, "split": ["epsilon < epsilon_star", "epsilon > epsilon_star"]},
    example=_QUARTER,
    **_PROVED,
)

two_candidates = Claim(
    "two-candidates",
    "GE(epsilon, epsilon) < GE(lambda_cut, epsilon)",
    where=[
        RATIO,
        "lambda_minus < epsilon < 1, G(epsilon, alpha) <= 0, lambda_minus <= lambda_cut < lambda_plus, lambda_cut != "
        "epsilon",
    ],
    about="If the local minimum is no worse than rank 0, it beats every other positive rank.",
    uses=[
        edges,
        cutoff.small_hurts.at(a="lambda_cut", b="epsilon"),
        cutoff.middle_helps.at(a="epsilon", b="lambda_cut"),
        cost.f_falls.at(a="epsilon", b="lambda_cut"),
        cutoff.large_hurts.at(a="lambda_cut", b="lambda_plus"),
    ],
    hints={**TAILS, "split": ["lambda_cut < epsilon", "lambda_cut <= 1", "f(lambda_cut) <= f(epsilon)"]},
    example={**_QUARTER, "epsilon": "1/2", "lambda_cut": 1},
    **_PROVED,
)
interior = Claim(
    "interior",
    "GE(epsilon, epsilon) < GE(lambda_cut, epsilon)",
    where=[*THRESHOLD, "lambda_minus < epsilon < epsilon_star", _ANY_CUTOFF, "lambda_cut != epsilon"],
    source=kl_paper("Proposition 2 (2)"),
    about="Between the lower edge and the threshold, the cutoff at the floor beats every other.",
    uses=[edges, difference_rises.at(a="epsilon", b="epsilon_star"), two_candidates],
    hints={**TAILS, "split": "lambda_cut == lambda_plus"},
    example={**_QUARTER, "epsilon": "1/2", "lambda_cut": 1},
    **_PROVED,
)

cheaper_floor = Claim(
    "cheaper-floor",
    "GE(lambda_cut, a) - GE(lambda_plus, a) >= GE(lambda_cut, b) - GE(lambda_plus, b)",
    where=[RATIO, "lambda_minus <= lambda_cut < lambda_plus, a > 0, b > 0, f(a) <= f(b)"],
    about="The less the floor costs, the worse any rank compares with rank 0.",
    uses=[edges, mass_positive],
    hints=TAILS,
    example={**_QUARTER, "lambda_cut": 1, "a": 1, "b": 2},
    **_PROVED,
)
collapse_any_floor = Claim(
    "collapse-any-floor",
    "GE(lambda_plus, epsilon) <= GE(lambda_cut, epsilon)",
    where=[*THRESHOLD, "epsilon > 0, f(epsilon) <= f(epsilon_star)", _ANY_CUTOFF],
    about="Rank 0 is best if the floor costs no more than the threshold.",
    uses=[edges, cheaper_floor.at(a="epsilon", b="epsilon_star"), two_candidates.at(epsilon="epsilon_star")],
    hints={**TAILS, "split": ["lambda_cut == lambda_plus", "lambda_cut == epsilon_star"]},
    example={**_QUARTER, "epsilon": 1, "lambda_cut": 1},
    **_PROVED,
)
collapse_corrected = Claim(
    "collapse-corrected",
    "GE(lambda_plus, epsilon) <= GE(lambda_cut, epsilon)",
    where=[*THRESHOLD, "epsilon_star <= epsilon <= conjugate(epsilon_star)", _ANY_CUTOFF],
    source=kl_paper("Proposition 2 (3), corrected"),
    about="Collapse lasts from the threshold to its conjugate root above 1, which is about 1.43547 at `alpha = 1/4`.",
    uses=[
        edges,
        cost.conjugate_root.at(epsilon="epsilon_star"),
        cost.f_at_most_level.at(
            a="epsilon_star", t="epsilon", b=cost.conjugate(symbols("epsilon_star")), y="f(epsilon_star)"
        ),
        collapse_any_floor,
    ],
    hints=TAILS,
    example={**_QUARTER, "epsilon": 1, "lambda_cut": 1},
    **_PROVED,
)
same_cost = Claim(
    "conjugate-floors",
    "GE(lambda_cut, epsilon) == GE(lambda_cut, m)",
    where=[RATIO, _ANY_CUTOFF, "epsilon > 0, m > 0, f(m) == f(epsilon)"],
    about="The error depends on the floor only through its cost, so the phases above 1 mirror those below.",
    hints=TAILS,
    example={**_QUARTER, "lambda_cut": 1, "m": "1/(2*log(2))", "epsilon": "1/log(2)"},
    **_PROVED,
)
interior_any_floor = Claim(
    "interior-any-floor",
    "GE(m, epsilon) < GE(lambda_cut, epsilon)",
    where=[
        *THRESHOLD,
        "epsilon > 0, f(epsilon_star) < f(epsilon) < f(lambda_minus), 0 < m < 1, f(m) == f(epsilon)",
        _ANY_CUTOFF,
        "lambda_cut != m",
    ],
    about="For every floor whose cost lies between those of the other two phases, the best cutoff is the point m "
    "below 1 with the same cost. With the two claims on full rank and rank 0, this covers all positive floors.",
    uses=[
        edges,
        cost.f_falls_back.at(a=lower(), b="m"),
        cost.f_falls_back.at(a="m", b="epsilon_star"),
        interior.at(epsilon="m"),
        same_cost,
        same_cost.at(lambda_cut="m"),
    ],
    hints=TAILS,
    example={**_QUARTER, "lambda_cut": 1, "m": "3/(8*log(2))", "epsilon": "3/(2*log(2))"},
    **_PROVED,
)

# A witness is explicit, and the threshold is not. Any s with these properties is at or above it.
_PAST_THRESHOLD = [RATIO, "lambda_minus < s < 1, G(s, alpha) >= 0, epsilon >= s"]
_REFUTED: dict[str, Any] = {"define": PHASES, "expect": "refuted", "hints": TAILS}
collapse = Erratum(
    Claim(
        "collapse",
        "GE(lambda_plus, epsilon) <= GE(lambda_cut, epsilon)",
        where=[*_PAST_THRESHOLD, _ANY_CUTOFF],
        source=kl_paper("Proposition 2 (3)"),
        about="The paper has rank 0 best for every floor from the threshold on. The conditions on s say that it is at "
        "or above the threshold. A large floor is as poor a model as a small one, and then the data help again.",
        example={**_QUARTER, "s": "3/4", "epsilon": 1, "lambda_cut": 1},
        witness={**_QUARTER, "s": "3/4", "epsilon": 3, "lambda_cut": "1/4"},
        **_REFUTED,
    ),
    correction=[collapse_corrected, interior_any_floor],
    summary="Collapse ends again at a floor above 1. The proposition holds for all floors up to 1.",
    survives="The proposition for floors up to 1, which are all that the proof and the figure treat. "
    "Above 1 the three phases recur in reverse order.",
)
equivalently = Erratum(
    Claim(
        "thm3-equivalently",
        "GE(epsilon, epsilon) <= GE(lambda_cut, epsilon)",
        where=[RATIO, "lambda_minus < epsilon < 1", _ANY_CUTOFF],
        source=kl_paper("Theorem 3 and the last remark of section 4.4"),
        about="The theorem says “local minimum”, and then calls that model optimal. Here the word is read as globally "
        "optimal, for every floor between the lower edge and 1. Near 1, rank 0 is better.",
        assumes=LIMIT,
        witness={**_QUARTER, "epsilon": "9/10", "lambda_cut": "9/4"},
        **_REFUTED,
    ),
    correction=[cutoff.optimal_rank, interior],
    kind="reading",
    summary="“Optimal” means locally optimal. The paper's own Proposition 2 gives the global answer.",
    survives="All of it. The wording is loose, and section 4.5 of the paper makes the distinction itself.",
)
_band = define(
    "W(a, b) = GE(lambda_plus, epsilon) + GE(a, epsilon) - GE(b, epsilon)",
    using=PHASES,
    latex=r"\mathrm{ge}_{\mathrm{band}}",
    about="The error of the model that keeps only the eigenvalues between a and b.",
)
data_worthless = Erratum(
    Claim(
        "data-worthless",
        "W(a, b) >= GE(lambda_plus, epsilon)",
        where=[*_PAST_THRESHOLD, "epsilon < 1, lambda_minus <= a < b <= lambda_plus"],
        source=kl_paper("remark after Proposition 2"),
        about="The remark says that past the threshold the data are not worth using. Here that is read as a statement "
        "on other learners too: no band of eigenvalues would improve on rank 0.",
        example={**_QUARTER, "s": "3/4", "epsilon": "3/4", "a": 1, "b": 2},
        witness={**_QUARTER, "s": "9/10", "epsilon": "9/10", "a": "9/10", "b": 1},
        define=[*PHASES, _band],
        expect="refuted",
        hints=TAILS,
    ),
    correction=Claim(
        "band-helps",
        "W(epsilon, 1) < GE(lambda_plus, epsilon)",
        where=[RATIO, "lambda_minus <= epsilon < 1"],
        define=[*PHASES, _band],
        expect="proved",
        about="For every such floor, keeping the eigenvalues between it and 1 beats rank 0.",
        uses=[edges, cost.f_falls.at(a="epsilon", b=1), cutoff.middle_helps.at(a="epsilon", b=1)],
        hints=TAILS,
    ),
    kind="reading",
    summary="The remark is true of models that keep the largest eigenvalues, its subject. A band does better.",
    survives="The remark as it is meant, on models that keep the largest eigenvalues (`collapse-corrected`). The "
    "paper's remark (c) already notes that a rule for each direction would choose otherwise.",
)
ge1_sign = Remark(
    "ge1-sign",
    "The proof says that the error at full rank, less that at the local minimum, has the sign of the floor less the "
    "lower edge. This is true for floors from the lower edge to 1, where it is used. Below the edge there is no "
    "interior cutoff to compare with, and for large floors full rank is the best of all.",
    source=_PROOF,
)

threshold_bracket = Claim(
    "threshold-bracket",
    ["a < epsilon_star", "epsilon_star < b"],
    where=[*THRESHOLD, "lambda_minus <= a <= 1, lambda_minus <= b <= 1, G(a, alpha) < 0 < G(b, alpha)"],
    about="A change of sign locates the threshold. This is how the digits of the tables are certified.",
    uses=[difference_rises.at(a="epsilon_star", b="a"), difference_rises.at(a="b", b="epsilon_star")],
    hints={**TAILS, "split": ["a == epsilon_star", "b == epsilon_star", "a > epsilon_star", "b < epsilon_star"]},
    example={**_QUARTER, "a": "1/2", "b": "3/4"},
    **_PROVED,
)


def _threshold_value(id: str, ratio: str, below: str, above: str, printed: str) -> Claim:
    return Claim(
        id,
        [f"{below} < epsilon_star", f"epsilon_star < {above}"],
        where=f"(1 - sqrt({ratio}))^2 < epsilon_star < 1, G(epsilon_star, {ratio}) == 0",
        source=kl_paper("section 4.5"),
        about=f"The paper gives about {printed}.",
        uses=threshold_bracket.at(alpha=ratio, a=below, b=above),
        hints=TAILS,
        **_PROVED,
    )


threshold_values = [
    _threshold_value("threshold-alpha-01", "1/10", "0.799635", "0.799636", "0.8"),
    _threshold_value("threshold-alpha-09", "9/10", "0.599040", "0.599041", "0.6"),
]
table = ThresholdTable(
    "thresholds",
    "The edges of the spectrum, the collapse threshold, the fraction kept just below it, and its conjugate.",
)


def _phase_diagram() -> object:
    from symgeo.plots import phase_figure

    return phase_figure()


diagram = Figure(
    "phase-diagram",
    "The phases for floors below and above 1. The shading follows the exact boundaries. "
    "Each panel has a 22 by 22 grid of markers, which give the phase found by minimising the error over a fine grid of "
    "ranks.",
    _phase_diagram,
)
