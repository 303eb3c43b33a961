"""The statements about limits and about the paper's figures, tested on sampled Wishart matrices."""

from typing import Any

import numpy as np
from sympy import Eq, Rational, lambdify, symbols

from symgeo import Claim, Erratum, Experiment, Figure, Remark, Section, define
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import exponential_family
from symgeo.theory import gaussian as divergences

from . import cutoff, gaussian
from .marchenko_pastur import LIMIT, RATIO, edges, mass, positive
from .numerical_forms import full_rank, full_rank_limit
from .papers import kl_paper

N, D = symbols("N D")
_SIZES: dict[str, Any] = {"integer": ["N", "D"], "define": cutoff.ERRORS}
_LARGE = [RATIO, "N == 300, D == N/alpha"]
_FIGURE = "N == 64, D == 96, epsilon == 1/2"
_DRAWS = 800
_TOP_PART = [{"alpha": "1/4", "c": "1/2"}, {"alpha": "1/4", "c": "3/2"}, {"alpha": "2/3", "c": "1/5"}]


def _spectra(rng: np.random.Generator, N: int, D: int, draws: int = 40) -> np.ndarray:
    from symgeo import wishart_eigenvalues

    return wishart_eigenvalues(N, D, draws, seed=int(rng.integers(2**32)))


def _top(rng: np.random.Generator, N: int, D: int, c: float, draws: int = 40) -> np.ndarray:
    """The eigenvalues that are kept at the rank whose limiting cutoff is c."""
    from symgeo import MarchenkoPastur

    return _spectra(rng, N, D, draws)[:, : round(N * MarchenkoPastur(N / D).sf(c))]


_VARIANCES = symbols("truth model")
_doubled_kl = lambdify(_VARIANCES, 2 * divergences.scalar_kl(*_VARIANCES), [{"log": np.log}])


def _terms(kept: np.ndarray, N: int, epsilon: float) -> dict[str, Any]:
    """The divergence of each trained diagonal model, and the terms of Theorem 2, all doubled and per dimension."""
    mixture = exponential_family.harmonic_mean(kept, lambda values: values.mean(axis=0))
    pinned = (N - kept.shape[1]) * _doubled_kl(1.0, epsilon)
    return {
        "error": (pinned + _doubled_kl(1.0, kept).sum(axis=1)) / N,
        "model": pinned / N,
        "bias": _doubled_kl(1.0, mixture).sum() / N,
        "variance": _doubled_kl(mixture, kept).sum(axis=1) / N,
    }


limits = Section(
    "From a finite dimension to the limit",
    "The passage to the limit rests on the Marchenko-Pastur theorem, which is cited and not proved. Each statement "
    "about it is therefore tested on sampled spectra, at the sizes and at a few of the points that its domain shows, "
    "with an allowance for the finite size. These are instances, and are supported and not proved.",
)

model_error = Claim(
    "me-closed-form",
    Eq(
        2 * gaussian.KL(gaussian.white, gaussian.projection) / gaussian.N,
        cutoff.cost.model_error(gaussian.K / gaussian.N, gaussian.epsilon),
    ),
    where=[*gaussian.RANKS, "N_V >= 1"],
    expect="proved",
    source=kl_paper("eq. 29"),
    about="The model error is linear in the kept fraction. This holds in every dimension, and needs no limit.",
    uses=gaussian.diamond_model_error,
)
law = Claim(
    "mp-law",
    "above == r(c)",
    where=_LARGE,
    source=kl_paper("eq. 20"),
    about="The fraction of the sample eigenvalues above a point is the mass of the density there. "
    "That this is a probability density with the stated edges is proved.",
    uses=[edges, positive, mass],
    experiment=Experiment(
        "above",
        lambda rng, N, D, c, **_: np.mean(_spectra(rng, N, D) > c, axis=1),
        at=[*_TOP_PART, {"alpha": "2/3", "c": 3}],
        allowance="1/(2*N)",
    ),
    **_SIZES,
)


def _extremes(rng: np.random.Generator, N: int, D: int, **_: float) -> dict[str, np.ndarray]:
    spectra = _spectra(rng, N, D)
    return {"least": spectra[:, -1], "largest": spectra[:, 0]}


extremes = Claim(
    "mp-extremes",
    ["least == lambda_minus", "largest == lambda_plus"],
    where=_LARGE,
    source=kl_paper("eq. 20"),
    about="The extreme sample eigenvalues approach the edges, at the slower rate that is usual there.",
    experiment=Experiment(
        ["least", "largest"], _extremes, at=[{"alpha": "1/4"}, {"alpha": "2/3"}], allowance="2/N^(2/3)"
    ),
    **_SIZES,
)


def _partial_sums(rng: np.random.Generator, N: int, D: int, c: float, **_: float) -> dict[str, np.ndarray]:
    kept = _top(rng, N, D, c)
    return {
        name: g(kept).sum(axis=1) / N
        for name, g in {"inverses": np.reciprocal, "logs": np.log, "sines": np.sin}.items()
    }


partial_sums = Claim(
    "partial-sum-limit",
    ["inverses == I_inv(c)", "logs == I_log(c)", "sines == integrate(sin(u)*p(u), (u, c, lambda_plus))"],
    where=_LARGE,
    source=kl_paper("eq. 26"),
    about="Sums of a function over the kept eigenvalues, divided by N. The paper's arrow leaves out this division. "
    "Three functions are tested; the allowance covers rounding the rank to a whole number.",
    assumes=LIMIT,
    experiment=Experiment(["inverses", "logs", "sines"], _partial_sums, at=_TOP_PART, allowance="(1 + 1/c)/N"),
    **_SIZES,
)
quantiles = Claim(
    "quantile-limit",
    "1/inverse == c",
    where=_LARGE,
    source=kl_paper("section 4.4"),
    about="The harmonic mean of the eigenvalue in place N r(c) from the top is close to c.",
    assumes=LIMIT,
    experiment=Experiment(
        "inverse", lambda rng, N, D, c, **_: 1 / _top(rng, N, D, c)[:, -1], at=_TOP_PART, allowance="3/N"
    ),
    **_SIZES,
)
bias = Claim(
    "bias-closed-form",
    "bias == I_inv(c) + I_log(c) - r(c)",
    where=_LARGE,
    source=kl_paper("eq. 30"),
    about="The divergence from the projection to the e-mixture of the trained models, doubled and per dimension.",
    assumes=LIMIT,
    experiment=Experiment(
        "bias", lambda rng, N, D, c, **_: _terms(_top(rng, N, D, c), N, 1.0)["bias"], at=_TOP_PART, allowance="1/(c*N)"
    ),
    **_SIZES,
)
variance = Claim(
    "variance-vanishes",
    "variance <= alpha/(1 - alpha)*log(N)/N",
    where=[RATIO, "D == N/alpha"],
    source=kl_paper("section 4.4"),
    about="The whole variance term in nats, not divided by the dimension. It is taken at full rank, which bounds it at "
    "every rank. At `N = 32`, 128 and 512 it lies below a bound that tends to zero.",
    experiment=Experiment(
        "variance",
        lambda rng, N, D, **_: N / 2 * _terms(_spectra(rng, N, D), N, 1.0)["variance"],
        at=[{"alpha": alpha, "N": size} for alpha in ("1/4", "2/3") for size in (32, 128, 512)],
    ),
    **_SIZES,
)
two_terms = Claim(
    "ge-two-terms",
    "error == ME(r(c), epsilon) + B(c)",
    where=[*_LARGE, "epsilon > 0"],
    source=kl_paper("eq. 31"),
    about="The mean divergence of the trained model, doubled and per dimension, is the sum of the two closed forms.",
    assumes=LIMIT,
    experiment=Experiment(
        "error",
        lambda rng, N, D, c, epsilon, **_: _terms(_top(rng, N, D, c), N, epsilon)["error"],
        at=[point | {"epsilon": floor} for point, floor in zip(_TOP_PART, ("1/2", 3, "1/4"), strict=True)],
        allowance="1/(c*N)",
    ),
    **_SIZES,
)

figures = Section("The paper's two numerical figures")


def _misplaced(rng: np.random.Generator) -> int:
    from symgeo import MarchenkoPastur, collapse_threshold
    from symgeo.simulation.phase_grid import ALPHAS, FLOORS_BELOW_ONE, grid_phases

    count = 0
    for alpha, found in zip(ALPHAS, grid_phases(), strict=True):
        boundaries = MarchenkoPastur(alpha).edges[0], float(collapse_threshold(float(alpha), digits=8))
        predicted = np.array(["retain-all", "interior", "collapse"])[np.searchsorted(boundaries, FLOORS_BELOW_ONE)]
        count += int(np.count_nonzero(predicted != found))
    return count


grid = Claim(
    "fig2-grid",
    "misplaced == 0",
    source=kl_paper("Figure 2"),
    about="On a 22 by 22 grid, the number of points at which direct minimisation over the rank finds another phase "
    "than the boundaries predict.",
    experiment=Experiment("misplaced", _misplaced),
)


def _rotation_gap(rng: np.random.Generator, N: int, D: int, epsilon: float) -> float:
    from symgeo.simulation.matrix_form import rotation_gap

    return rotation_gap(N, D, epsilon, trials=_DRAWS, seed=int(rng.integers(2**32)))


lemma_precision = Claim(
    "fig3-lemma-precision",
    "gap < 1e-12",
    where=_FIGURE,
    integer=["N", "D"],
    source=kl_paper("section 4.6"),
    about="The largest difference in nats, over 800 draws and all ranks, between the divergence in full matrix form "
    "and that of the diagonal model. The paper's 1e-14 is rounding error, and depends on the order of the sums.",
    experiment=Experiment("gap", _rotation_gap),
)


def _best_rank(rng: np.random.Generator, N: int, D: int, epsilon: float, **_: float) -> int:
    spectra = _spectra(rng, N, D, _DRAWS)
    return int(np.argmin([_terms(spectra[:, :rank], N, epsilon)["error"].mean() for rank in range(N + 1)]))


argmin = Claim(
    "fig3-argmin",
    "abs(best - N*r(epsilon)) <= 1",
    where=[_FIGURE, "alpha == N/D"],
    source=kl_paper("section 4.6 and Figure 3"),
    about="The rank with the least mean error over 800 draws is within one of the prediction, which is about 40.3.",
    experiment=Experiment("best", _best_rank),
    **_SIZES,
)


def _residual(rng: np.random.Generator, N: int, D: int, epsilon: float) -> float:
    spectra = _spectra(rng, N, D, _DRAWS)
    ranks = (_terms(spectra[:, :rank], N, epsilon) for rank in range(N + 1))
    return max(abs(np.mean(at["error"] - at["model"] - at["bias"] - at["variance"])) for at in ranks) * N / 2


sample_sum = Claim(
    "fig3-sample-sum",
    "residual < 1e-12",
    where=_FIGURE,
    integer=["N", "D"],
    source=kl_paper("Figure 3, corrected"),
    about="With the harmonic means of the 800 sampled spectra as the e-mixture, the three terms add up to the mean "
    "error. The residual is the largest difference in nats over all ranks.",
    experiment=Experiment("residual", _residual),
)

_exact = define("GE_exact(N, D)", pca.full_rank_error(N, D), about="The expected divergence in nats at full rank.")
_WISHART = "the means of the inverse and of the log-determinant of a Wishart matrix"


def _at_full_rank(rng: np.random.Generator, N: int, D: int) -> dict[str, np.ndarray]:
    return {name: N / 2 * value for name, value in _terms(_spectra(rng, N, D, _DRAWS), N, 1.0).items()}


full_rank_error = Claim(
    "fig3-full-rank",
    ["error == GE_exact(N, D)", "variance < 1"],
    where="N == 64, D == 96",
    integer=["N", "D"],
    define=_exact,
    about="At full rank the sampled error, in nats, has the exact mean, and the variance term is below one nat.",
    experiment=Experiment(["error", "variance"], _at_full_rank),
)
closed_form_sum = Erratum(
    Claim(
        "fig3-closed-form-sum",
        "GE_exact(N, D) - N/2*B_full <= 1 + 4e-14",
        where="N == 64, D == 96, alpha == N/D",
        integer=["N", "D"],
        define=[_exact, full_rank],
        expect="refuted",
        source=kl_paper("section 4.6 and Figure 3"),
        about="The paper says that equations 29 and 30, with the variance, give the sampled error to 4e-14 at every "
        "rank. At full rank equation 29 is zero and the variance is below 1, so this inequality would follow. "
        "But the error is 52.40082 and equation 30 gives 49.57780: it is a limit, and N is 64.",
        assumes=[_WISHART, "the variance term at this size is below one nat, as `fig3-full-rank` measures"],
        witness={"N": 64, "D": 96, "alpha": Rational(2, 3)},
    ),
    correction=[sample_sum, full_rank_error, full_rank_limit],
    survives="Yes. Agreement to rounding is what Theorem 2 gives when the bias is computed from the same samples, "
    "so the figure checks that theorem, and not the closed form of the bias.",
)
crossing = Remark(
    "fig3-crossing",
    "In the figure the model error and the data bias cross near the optimal rank, which the paper reads as the balance "
    "of their slopes. Equal slopes do not make equal values. At `alpha = 1/10`, with the same floor and dimension, "
    "the curves cross at rank 56.9 and the optimum is at 63.1.",
    source=kl_paper("section 4.6"),
)


def _figure_three() -> object:
    from symgeo.epsilon_pca import simulate
    from symgeo.plots import error_figure

    return error_figure(simulate(64, 96, 0.5, trials=800, seed=0))


figure = Figure(
    "figure-three",
    "The mean error and its three terms against the rank, from 800 Wishart draws "
    "at `N = 64`, `D = 96` and `epsilon = 1/2`. The terms are those of the ⋄ model. Its error is that of the model "
    "in full matrix form, as `rotation-lemma` proves and `fig3-lemma-precision` checks at every rank of 800 draws.",
    _figure_three,
)
