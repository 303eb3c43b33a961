"""The statements about limits and about the paper's figures, tested on sampled Wishart matrices."""

from typing import Any

import numpy as np
from sympy import Rational, lambdify, symbols

from symgeo import Claim, Erratum, Experiment, Figure, Remark, define
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import exponential_family
from symgeo.theory import gaussian as divergences

from . import cutoff, gaussian
from .marchenko_pastur import LIMIT, RATIO, edges, mass, positive
from .numerical_forms import full_rank, full_rank_limit
from .papers import equal, kl_paper

N_V, D = symbols("N_V D")
_SIZES: dict[str, Any] = {"integer": ["N_V", "D"], "define": cutoff.ERRORS}
_LARGE = [RATIO, "N_V == 200, D == N_V/alpha"]
_FIGURE = "N_V == 64, D == 96, epsilon == 1/2"
_DRAWS, _BATCH = 800, 50
_TOP_PART = [
    {"alpha": "1/4", "lambda_cut": "1/2"},
    {"alpha": "1/4", "lambda_cut": "3/2"},
    {"alpha": "2/3", "lambda_cut": "1/5"},
]


def _spectra(rng: np.random.Generator, N_V: int, D: int, draws: int = 40) -> np.ndarray:
    from symgeo import wishart_eigenvalues

    return wishart_eigenvalues(N_V, D, draws, seed=int(rng.integers(2**32)))


def _top(rng: np.random.Generator, N_V: int, D: int, lambda_cut: float, draws: int = 40) -> np.ndarray:
    """The eigenvalues that are kept at the rank whose limiting cutoff is lambda_cut."""
    from symgeo import MarchenkoPastur

    return _spectra(rng, N_V, D, draws)[:, : round(N_V * MarchenkoPastur(N_V / D).sf(lambda_cut))]


_VARIANCES = symbols("truth model")
_doubled_kl = lambdify(_VARIANCES, 2 * divergences.scalar_kl(*_VARIANCES), [{"log": np.log}])


def _terms(kept: np.ndarray, N_V: int, epsilon: float) -> dict[str, Any]:
    """The divergence of each trained diagonal model, and the terms of Theorem 2, all doubled and per dimension."""
    mixture = exponential_family.harmonic_mean(kept, lambda values: values.mean(axis=0))
    pinned = (N_V - kept.shape[1]) * _doubled_kl(1.0, epsilon)
    return {
        "error": (pinned + _doubled_kl(1.0, kept).sum(axis=1)) / N_V,
        "model": pinned / N_V,
        "bias": _doubled_kl(1.0, mixture).sum() / N_V,
        "variance": _doubled_kl(mixture, kept).sum(axis=1) / N_V,
    }


model_error = Claim(
    "me-closed-form",
    equal(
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
    "above == r(lambda_cut)",
    where=_LARGE,
    source=kl_paper("eq. 20"),
    about="The fraction of the sample eigenvalues above a point is the mass of the density there. "
    "That this is a probability density with the stated edges is proved.",
    uses=[edges, positive, mass],
    experiment=Experiment(
        "above",
        lambda rng, N_V, D, lambda_cut, **_: np.mean(_spectra(rng, N_V, D) > lambda_cut, axis=1),
        at=[*_TOP_PART, {"alpha": "2/3", "lambda_cut": 3}],
        allowance="1/(2*N_V)",
    ),
    **_SIZES,
)


def _extremes(rng: np.random.Generator, N_V: int, D: int, **_: float) -> dict[str, np.ndarray]:
    spectra = _spectra(rng, N_V, D)
    return {"least": spectra[:, -1], "largest": spectra[:, 0]}


extremes = Claim(
    "mp-extremes",
    ["least == lambda_minus", "largest == lambda_plus"],
    where=_LARGE,
    source=kl_paper("eq. 20"),
    about="The extreme sample eigenvalues approach the edges, at the slower rate that is usual there.",
    experiment=Experiment(
        ["least", "largest"], _extremes, at=[{"alpha": "1/4"}, {"alpha": "2/3"}], allowance="2/N_V^(2/3)"
    ),
    **_SIZES,
)


def _partial_sums(rng: np.random.Generator, N_V: int, D: int, lambda_cut: float, **_: float) -> dict[str, np.ndarray]:
    kept = _top(rng, N_V, D, lambda_cut)
    return {
        name: g(kept).sum(axis=1) / N_V
        for name, g in {"inverses": np.reciprocal, "logs": np.log, "sines": np.sin}.items()
    }


partial_sums = Claim(
    "partial-sum-limit",
    [
        "inverses == I_inv(lambda_cut)",
        "logs == I_log(lambda_cut)",
        "sines == integrate(sin(u)*p(u), (u, lambda_cut, lambda_plus))",
    ],
    where=_LARGE,
    source=kl_paper("eq. 26"),
    about="Sums of a function over the kept eigenvalues, divided by `N_V`. The paper's arrow leaves out this division. "
    "Three functions are tested; the allowance covers rounding the rank to a whole number.",
    assumes=LIMIT,
    experiment=Experiment(
        ["inverses", "logs", "sines"], _partial_sums, at=_TOP_PART, allowance="(1 + 1/lambda_cut)/N_V"
    ),
    **_SIZES,
)
quantiles = Claim(
    "quantile-limit",
    "1/inverse == lambda_cut",
    where=_LARGE,
    source=kl_paper("section 4.4"),
    about="The harmonic mean of the eigenvalue in place `N_V*r(lambda_cut)` from the top is close to the cutoff.",
    assumes=LIMIT,
    experiment=Experiment(
        "inverse",
        lambda rng, N_V, D, lambda_cut, **_: 1 / _top(rng, N_V, D, lambda_cut)[:, -1],
        at=_TOP_PART,
        allowance="3/N_V",
    ),
    **_SIZES,
)
bias = Claim(
    "bias-closed-form",
    "bias == I_inv(lambda_cut) + I_log(lambda_cut) - r(lambda_cut)",
    where=_LARGE,
    source=kl_paper("eq. 30"),
    about="The divergence from the projection to the e-mixture of the trained models, doubled and per dimension.",
    assumes=LIMIT,
    experiment=Experiment(
        "bias",
        lambda rng, N_V, D, lambda_cut, **_: _terms(_top(rng, N_V, D, lambda_cut), N_V, 1.0)["bias"],
        at=_TOP_PART,
        allowance="1/(lambda_cut*N_V)",
    ),
    **_SIZES,
)
variance = Claim(
    "variance-vanishes",
    "variance <= alpha/(1 - alpha)*log(N_V)/N_V",
    where=[RATIO, "D == N_V/alpha"],
    source=kl_paper("section 4.4"),
    about="The whole variance term in nats, not divided by the dimension. It is taken at full rank, which bounds it "
    "at every rank. At `N_V = 32`, 128 and 512 it lies below a bound that tends to zero. The bound is a guess that "
    "fits, and the limit is not proved.",
    experiment=Experiment(
        "variance",
        lambda rng, N_V, D, **_: N_V / 2 * _terms(_spectra(rng, N_V, D), N_V, 1.0)["variance"],
        at=[{"alpha": alpha, "N_V": size} for alpha in ("1/4", "2/3") for size in (32, 128, 512)],
    ),
    **_SIZES,
)
two_terms = Claim(
    "ge-two-terms",
    "error == ME(r(lambda_cut), epsilon) + B(lambda_cut)",
    where=[*_LARGE, "epsilon > 0"],
    source=kl_paper("eq. 31"),
    about="The mean divergence of the trained model, doubled and per dimension, is the sum of the two closed forms.",
    assumes=LIMIT,
    experiment=Experiment(
        "error",
        lambda rng, N_V, D, lambda_cut, epsilon, **_: _terms(_top(rng, N_V, D, lambda_cut), N_V, epsilon)["error"],
        at=[point | {"epsilon": floor} for point, floor in zip(_TOP_PART, ("1/2", 3, "1/4"), strict=True)],
        allowance="1/(lambda_cut*N_V)",
    ),
    **_SIZES,
)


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


def _errors_by_updates(values: np.ndarray, vectors: np.ndarray, epsilon: float) -> np.ndarray:
    """For each draw, the divergence of the full matrix at ranks 0 to N_V. `vectors` has one eigenvector a row.

    Each rank adds (value - epsilon) u u' to the matrix. Its inverse follows by the Sherman-Morrison formula and its
    determinant by the determinant lemma, neither of which takes the vectors to be orthogonal.
    """
    draws, N_V = values.shape
    images, weights = np.zeros_like(vectors), np.zeros_like(values)  # the inverse is I/epsilon - sum of weight w w'
    changes = np.full((draws, N_V + 1), N_V * _doubled_kl(1.0, epsilon))
    for rank in range(N_V):
        u, earlier, step = vectors[:, rank], images[:, :rank], values[:, rank] - epsilon
        overlaps = weights[:, :rank] * (earlier @ u[:, :, None])[:, :, 0]
        images[:, rank] = w = u / epsilon - (overlaps[:, None] @ earlier)[:, 0]
        growth = 1 + step * (u * w).sum(axis=1)
        weights[:, rank] = step / growth
        changes[:, rank + 1] = np.log(growth) - weights[:, rank] * (w * w).sum(axis=1)
    return changes.cumsum(axis=1) / 2


def _rotation_gap(rng: np.random.Generator, N_V: int, D: int, epsilon: float) -> float:
    from symgeo.simulation.matrix_form import matrix_errors

    gap = 0.0
    for _ in range(_DRAWS // _BATCH):
        data = rng.standard_normal((_BATCH, D, N_V))
        values, vectors = np.linalg.eigh(data.transpose(0, 2, 1) @ data / D)
        values, vectors = values[:, ::-1], vectors.transpose(0, 2, 1)[:, ::-1].copy()
        # The rounding in their lengths would be divided by the square of the least eigenvalue.
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
        kept = np.insert(_doubled_kl(1.0, values).cumsum(axis=1), 0, 0, axis=1)
        diagonal = (kept + np.arange(N_V, -1, -1) * _doubled_kl(1.0, epsilon)) / 2
        by_updates, by_factors = _errors_by_updates(values, vectors, epsilon), matrix_errors(data[0], epsilon)
        gap = max(gap, np.abs(by_updates - diagonal).max(), np.abs(by_factors - diagonal[0]).max())
    return gap


lemma_precision = Claim(
    "fig3-lemma-precision",
    "gap < 1e-12",
    where=_FIGURE,
    integer=["N_V", "D"],
    source=kl_paper("section 4.6"),
    about="The largest difference in nats, over 800 draws and all ranks, between the divergence in full matrix form "
    "and that of the diagonal model. The matrix is inverted by rank-one updates, and in every fiftieth draw also by "
    "factoring it at each rank. The paper's 1e-14 is rounding error, and depends on the order of the sums.",
    experiment=Experiment("gap", _rotation_gap),
)


def _best_rank(rng: np.random.Generator, N_V: int, D: int, epsilon: float, **_: float) -> int:
    spectra = _spectra(rng, N_V, D, _DRAWS)
    return int(np.argmin([_terms(spectra[:, :rank], N_V, epsilon)["error"].mean() for rank in range(N_V + 1)]))


argmin = Claim(
    "fig3-argmin",
    "abs(best - N_V*r(epsilon)) <= 1",
    where=[RATIO, _FIGURE, "alpha == N_V/D"],
    source=kl_paper("section 4.6 and Figure 3"),
    about="The rank with the least mean error over 800 draws is within one of the prediction, which is about 40.3.",
    experiment=Experiment("best", _best_rank),
    **_SIZES,
)


def _residual(rng: np.random.Generator, N_V: int, D: int, epsilon: float) -> float:
    spectra = _spectra(rng, N_V, D, _DRAWS)
    ranks = (_terms(spectra[:, :rank], N_V, epsilon) for rank in range(N_V + 1))
    return max(abs(np.mean(at["error"] - at["model"] - at["bias"] - at["variance"])) for at in ranks) * N_V / 2


sample_sum = Claim(
    "fig3-sample-sum",
    "residual < 1e-12",
    where=_FIGURE,
    integer=["N_V", "D"],
    source=kl_paper("Figure 3, corrected"),
    about="With the harmonic means of the 800 sampled spectra as the e-mixture, the three terms add up to the mean "
    "error. The residual is the largest difference in nats over all ranks.",
    experiment=Experiment("residual", _residual),
)

_exact = define("GE_exact(N_V, D)", pca.full_rank_error(N_V, D), about="The expected divergence in nats at full rank.")
_WISHART = "the means of the inverse and of the log-determinant of a Wishart matrix"


def _at_full_rank(rng: np.random.Generator, N_V: int, D: int) -> dict[str, np.ndarray]:
    return {name: N_V / 2 * value for name, value in _terms(_spectra(rng, N_V, D, _DRAWS), N_V, 1.0).items()}


full_rank_error = Claim(
    "fig3-full-rank",
    ["error == GE_exact(N_V, D)", "variance < 1"],
    where="N_V == 64, D == 96",
    integer=["N_V", "D"],
    define=_exact,
    about="At full rank the sampled error, in nats, has the exact mean, and the variance term is below one nat.",
    experiment=Experiment(["error", "variance"], _at_full_rank),
)
closed_form_sum = Erratum(
    Claim(
        "fig3-closed-form-sum",
        "GE_exact(N_V, D) - N_V/2*B_full <= 1 + 4e-14",
        where=[RATIO, "N_V == 64, D == 96, alpha == N_V/D"],
        integer=["N_V", "D"],
        define=[_exact, full_rank],
        expect="refuted",
        source=kl_paper("section 4.6 and Figure 3"),
        about="The paper says that equations 29 and 30, with the variance, give the sampled error to 4e-14 at every "
        "rank. At full rank equation 29 is zero and the variance is below 1, so this inequality would follow. "
        "But the error is 52.40082 and equation 30 gives 49.57780: it is a limit, and `N_V` is 64.",
        assumes=[_WISHART, "the variance term at this size is below one nat, as `fig3-full-rank` measures"],
        witness={"N_V": 64, "D": 96, "alpha": Rational(2, 3)},
    ),
    correction=[sample_sum, full_rank_error, full_rank_limit],
    summary="Eq. 30 is a limit, and is 5% off at `N_V = 64`. The agreement to 4e-14 is that of Theorem 2 on the "
    "samples.",
    survives="The figure. Agreement to rounding is what Theorem 2 gives when the bias is computed from the same "
    "samples, so the figure checks that theorem, and not the closed form of the bias.",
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
    "at `N_V = 64`, `D = 96` and `epsilon = 1/2`. The terms are those of the ⋄ model. Its error is that of the model "
    "in full matrix form, as `rotation-lemma` proves and `fig3-lemma-precision` checks at every rank of 800 draws.",
    _figure_three,
)
