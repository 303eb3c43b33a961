"""The main text of the report, in the order of the papers. What it does not hold stays in its chapter, at the back."""

from typing import Any

from symgeo import Erratum, Hypotheses, Section

from . import (
    boltzmann,
    boundary,
    cost,
    curved_class,
    cutoff,
    decomposition,
    diamond_family,
    experiments,
    exponential_families,
    gaussian,
    hidden_variables,
    interpolation,
    interpolation_examples,
    marchenko_pastur,
    other_losses,
    phases,
    projections,
    spikes,
    threshold,
)

_MODULES = [
    *(exponential_families, projections, boundary, decomposition, hidden_variables, cost, gaussian, curved_class),
    *(diamond_family, marchenko_pastur, cutoff, other_losses, phases, threshold, experiments, spikes),
    *(boltzmann, interpolation, interpolation_examples),
]


def _section(title: str, ids: str, text: str = "") -> Section:
    """The section that holds the items with these ids."""
    known: dict[str, Any] = {}
    for value in (value for module in _MODULES for value in vars(module).values()):
        for item in value if isinstance(value, list) else [value]:
            known[getattr(item.claim if isinstance(item, Erratum) else item, "id", "")] = item
    known |= {each.id: each for each in _HYPOTHESES}
    return Section(title, text, holds=[known[id] for id in ids.split()])


_HYPOTHESES = [
    Hypotheses("truth", exponential_families.TRUTH, about="The truth P is a density."),
    Hypotheses("model", exponential_families.MODEL, about="The model R is a positive density."),
    Hypotheses("reference", exponential_families.PROJECTION, about="So is Q₀."),
    Hypotheses("family", exponential_families.IN_FAMILY, about="Q₀ and R are members of one e-flat family."),
    Hypotheses(
        "projection",
        projections.IS_PROJECTION,
        define=projections.line,
        about="Q₀ is interior to such a line, and no point of the line nearby is nearer to the truth.",
    ),
    Hypotheses("trained", decomposition.TRAINED, about="The trained models are positive, and have an e-mixture."),
    Hypotheses("any-class", decomposition.ANY_CLASS, about="The averages converge absolutely."),
    Hypotheses(
        "flat-class", decomposition.FLAT_CLASS, about="Q₀ and the trained models are members of one e-flat family."
    ),
    Hypotheses("mixture", hidden_variables.IN_CLASS, about="The weight and the means of two product laws."),
    Hypotheses("fits", hidden_variables.FITS, about="The mixture gives each of the six strings some mass."),
    Hypotheses("spectrum", gaussian.SPECTRUM, about="The rank is possible, and the model has a density."),
    Hypotheses("ratio", marchenko_pastur.RATIO, about="There are more samples than dimensions.", standing=True),
    Hypotheses(
        "second-root",
        cutoff.SECOND_ROOT[1],
        define=cutoff.ERRORS,
        about="The floor is in the bulk, and has a second root.",
    ),
    Hypotheses("threshold", phases.THRESHOLD[1], define=phases.PHASES, about="This is the threshold of eq. 36."),
    Hypotheses("design", interpolation.DESIGN, about="The design is wide, and has full rank."),
    Hypotheses("training-noise", interpolation.TRAINING),
    Hypotheses(
        "fresh-point", interpolation.FRESH, about="The moments of a fresh observation, given the training data."
    ),
]

summary = Section(
    "What survives",
    "This report checks G. Kim, “Information-Geometric Decomposition of Generalization Error in Unsupervised Learning” "
    "(arXiv:2604.12340v1), and “Worked Risk Comparisons Across Covariance Models”, which names no author.\n\n"
    "The main results of both stand. In the first, the three-component decomposition (`three-term`), the local optimum "
    "of the cutoff at the floor (`local-minimum`) and, for floors up to 1, the three phases (`retain-all`, `interior`, "
    "`collapse-corrected`) are proved. The last two are proved of the paper's limiting formula; that this is the limit "
    "of the error rests on the Marchenko-Pastur theorem, which is cited and tested by simulation. In the second paper, "
    "the risk formula (`risk-theorem`) and every worked figure are right.\n\n"
    "The first paper has four errors, none of which changes those results. The six other refuted formulas below are "
    "not errors. All come from the first paper but the last.",
    kind="summary",
)

first_paper = [
    Section(
        "Information-Geometric Decomposition",
        "The sections follow the paper's, whose numbers are in their titles. A claim with no source is an addition.",
        kind="part",
    ),
    _section(
        "Exponential families and the Pythagorean theorem (§2)",
        "cumulant eta-gradient emixture-closure truth model reference family projection projection-matches-means "
        "pythagoras-residual pythagoras pythagoras-boundary boundary-projection pythagoras-any-p",
        "Densities are taken with respect to any σ-finite measure μ on any space. An integral has a value only if it "
        "converges absolutely, so a condition that mentions one also says that it converges. Models are positive, and "
        "the truth P may vanish: `log(p^p)` stands for p log p, and is zero at p = 0. An e-flat family has densities "
        "exp(θ·F − c) for a statistic F with any number n of entries; a factor that all its members share is part of "
        "μ. Training sets m have any law ρ, and Q(m, v) is the model that is learnt from m.",
    ),
    _section(
        "The three-component decomposition (§3.1)",
        "geometry trained any-class flat-class three-term-residual three-term three-nonneg variance-identity "
        "variance-is-fbar emixture-unique de-split two-forms-agree alg-additive",
    ),
    _section(
        "Hidden variables (§3.2)",
        "rbm-mixture mixture marginal-not-eflat harmonium-exception fits hidden-projection negative-bias-hidden "
        "two-forms-differ prop1-follows joint-eflat sign-diagnostic any-nonaffine",
        "One hidden bit is enough to break flatness. The truth is uniform on the six strings of three bits that are "
        "not constant, and the models are the mixtures of two product laws.",
    ),
    _section(
        "The model of ε-PCA (§4.1)",
        "true-density density-transport wishart-scale class-shapes class-description class-not-eflat-plane "
        "class-not-eflat trained-model spectrum kl-spectrum",
        "Every statement here holds for each dimension and each rank, with no limit taken. A Gaussian is centred, and "
        "is named by its covariance.",
    ),
    _section(
        "The Marchenko-Pastur limit (§4.2)",
        "ratio mp-law mp-extremes cutoff-definition",
        "As the dimension and the sample size grow with `alpha = N_V/D` fixed, the sample eigenvalues fill an "
        "interval with a known density, and a rank is the same thing as a cutoff in that interval. This theorem is "
        "cited and not proved. Each statement about the limit is therefore tested on sampled spectra, with an "
        "allowance for the finite size, and is only supported.",
    ),
    _section(
        "The ⋄ family (§4.3)",
        "diamond-eflat rotation-lemma",
        "Its members are the centred Gaussians with a diagonal covariance whose entries after the first `N_K` all "
        "equal the floor ε.",
    ),
    _section(
        "The three components for ε-PCA (§4.4)",
        "gaussian-kl-derived gaussian-kl trace-logdet partial-sum-limit diamond-projection model-error-derived "
        "diamond-model-error me-closed-form harmonic-mean diamond-three-term quantile-limit bias-closed-form "
        "variance-vanishes ge-two-terms",
        "An error in lower case, such as me, is doubled and taken per dimension: the paper's ME is `N_V/2` times me.",
    ),
    _section(
        "The optimal cutoff (§4.4)",
        "chain-rule marginal-rates ge-derivative f-unimodal f-convex two-roots second-root slope-signs local-minimum "
        "optimal-rank other-root-max second-derivative thm3-equivalently cancellation-kl-only "
        "cancellation-squared-error cancellation-any-loss cutoff-alpha-free per-direction-rule",
        "A larger rank is a lower cutoff, and a derivative in the kept fraction is a quotient of two in the cutoff. "
        "The claims are about the formula of eq. 31. Theorem 3 speaks of the limit of the mean divergence itself, and "
        "that the two are equal rests on the Marchenko-Pastur theorem; `ge-two-terms` tests it.",
    ),
    _section(
        "The three phases (§4.5)",
        "retain-all threshold interior collapse collapse-corrected interior-any-floor threshold-unique ge-rank-zero "
        "ge1-sign endpoint-max edge-gap-derived edge-gap edge-gap-slope-derived edge-gap-derivative envelope "
        "difference-signs data-worthless fig2-grid phase-diagram threshold-monotone threshold-alpha-01 "
        "threshold-alpha-09 thresholds",
        "The cutoff at the lower edge keeps every direction, and the cutoff at the upper edge keeps none. A phase is "
        "stated by comparing its best cutoff with an arbitrary one.",
    ),
    _section(
        "The numerical illustration (§4.6)",
        "fig3-lemma-precision fig3-argmin figure-three fig3-closed-form-sum fig3-sample-sum fig3-full-rank "
        "full-rank-limit fig3-crossing",
    ),
    _section("Code lengths and distortion (§5)", "gibbs cross-entropy-split distortion rate-parameters"),
    _section(
        "Spikes (§6)",
        "spike-breaks-lemma spike-projection direction-change change-any-variance cutoff-any-covariance "
        "spike-best-rank spike-cutoff spike-shift bbp-threshold spikes",
        "The paper closes with a conjecture: spikes in the true covariance that are strong enough to be seen move the "
        "cutoff up. Keeping an eigenvalue equal to the floor leaves the model as it was, whatever the truth, so the "
        "floor is always a stationary cutoff, and with spikes it is a local minimum. It need not be the best cutoff.",
    ),
    _section(
        "The other open questions (§6)", "mean-precision negative-bias-pca kept-inverse-mean fvbm fvbm-chain boltzmann"
    ),
]

second_paper = [
    Section("Worked Risk Comparisons", "This paper does not number its sections or its equations.", kind="part"),
    _section(
        "The risk of minimum-norm interpolation",
        "design training-noise fresh-point shortest-solution interpolator projector risk-theorem error-split "
        "cross-term-zero quadratic-trace",
        "The design X is fixed, with n rows and p columns, so the training data are random only through their noise. "
        "Nothing is asked of the distributions beyond the stated moments. The paper's fresh feature has second moment "
        "`Sigma`; its proof needs that to hold given the training data, and the claims say so.",
    ),
    _section("A design along the axes", "aligned-matrices aligned-risk-derived corollary tail-bounds"),
    _section(
        "The worked examples",
        "iso-example spiked-coord4 spiked-coord6 iso-comparison decay-coord4 decay-coord6 rank-iso rank-spiked "
        "rank-decay rank-no-guarantee",
        "Three observations in six dimensions, with training noise of variance 0.2 and fresh noise of variance 0.1. "
        "Each figure is computed from the theorem's matrix formula, not from the corollary.",
    ),
    _section(
        "Fresh noise that depends on the feature",
        "pitfall-independent pitfall-dimension pitfall-cross-term",
        "U and V are independent fair signs, listed by their values at four equally likely outcomes. The training "
        "noise is V, the fresh feature is U, and the fresh noise is their product.",
    ),
]

beyond = Section("Beyond the papers", kind="part")
