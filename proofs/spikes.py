"""The cutoff when the truth is not isotropic, and the paper's conjecture on spikes."""

from typing import Any

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal
from sympy import Expr, ImmutableMatrix, MatrixSymbol, Max, Ne, Q, Rational, Trace, symbols

from symgeo import Claim, Erratum, Experiment, Figure, PositiveSemidefinite, Section, define
from symgeo.theory import spikes

from . import cost, gaussian
from .cutoff import change
from .marchenko_pastur import RATIO, upper
from .papers import equal, kl_paper

alpha, theta, spike = symbols("alpha theta sigma")

outlier = define(
    "Lambda(sigma)",
    spikes.outlier(spike, alpha),
    latex=r"\lambda_{\mathrm{out}}",
    about="Where a true eigenvalue σ shows in the sample.",
)
projected = define(
    "V(theta)",
    1 + theta * spikes.overlap(1 + theta, alpha),
    latex=r"\sigma^{2}_{\mathrm{spike}}",
    about="The true variance along the sample eigenvector of a spike of strength θ.",
)

section = Section("Lemmas on spikes", kind="appendix")

change_sign = Claim(
    "change-sign",
    "(lambda - epsilon)*delta(lambda, s, epsilon) < 0",
    where="0 < epsilon < 1, 0 < lambda <= 1, lambda != epsilon, s >= 1",
    define=[change, cost.f],
    expect="proved",
    about="More true variance along a direction only strengthens the isotropic verdict on it.",
    uses=[cost.f_falls.at(a="lambda", b="epsilon"), cost.f_falls.at(a="epsilon", b="lambda")],
    hints={"split": "lambda < epsilon"},
)

_even = define(
    "s_0(lambda, epsilon) = lambda*epsilon*log(lambda/epsilon)/(lambda - epsilon)",
    about="The true variance at which the eigenvalue λ is as good as the floor.",
)
any_variance = Claim(
    "change-any-variance",
    [
        "delta(epsilon, s, epsilon) == 0",
        "delta(lambda, s, epsilon) == (1/lambda - 1/epsilon)*(s - s_0(lambda, epsilon))",
        "(s_0(lambda, epsilon) - lambda)*(epsilon - s_0(lambda, epsilon)) > 0",
    ],
    where="epsilon > 0, lambda > 0, lambda != epsilon",
    define=[change, _even],
    expect="proved",
    about="With `direction-change`, this covers every true covariance. The floor is always a stationary cutoff. Any "
    "other eigenvalue is worth keeping if the true variance along it is on its side of a point between it and the "
    "floor. So where the truth has variances below the floor, the cutoff at the floor need not be the best.",
    hints={"split": "lambda < epsilon"},
)

_C, _u, _level, _floor = gaussian.C, gaussian.u, gaussian.level, gaussian.epsilon
_kept = gaussian.KL(gaussian.Sigma0, _C + (_level - _floor) * _u * _u.T)
any_covariance = Claim(
    "cutoff-any-covariance",
    (_level - _floor) * (2 * _kept - 2 * gaussian.KL(gaussian.Sigma0, _C)) < 0,
    where=[
        Q.positive_definite(gaussian.Sigma0),
        PositiveSemidefinite(gaussian.Sigma0 - gaussian.white),
        Q.positive_definite(_C),
        gaussian.UNIT,
        equal(_C * _u, _floor * _u),
        "0 < epsilon < 1, 0 < lambda <= 1",
        Ne(_level, _floor),
    ],
    expect="proved",
    about="Let the truth be the identity plus any spikes, and let the model C be at the floor along the sample "
    "eigenvector u. Keeping its eigenvalue raises the divergence if that is below the floor, and lowers it if it is "
    "between the floor and 1. This is exact, in every dimension and for every sample. It is a local statement, "
    "which says nothing of the eigenvalues above 1.",
    uses=[
        gaussian.direction_change,
        gaussian.direction_variance,
        change_sign.at(s=gaussian.variance_along),
    ],
    example={
        gaussian.N: 1,
        gaussian.Sigma0: gaussian.diagonal(2),
        _C: gaussian.diagonal(Rational(1, 2)),
        _u: gaussian.diagonal(1),
        _floor: "1/2",
        _level: 1,
    },
)

_w = MatrixSymbol("w", gaussian.N, 1)
_spiked = define(
    "Sigma_theta", gaussian.white + theta * _w * _w.T, about="The identity with a spike of strength θ along w."
)()
_overlap = Trace(_w.T * _u)
spike_variance = Claim(
    "spike-variance",
    equal(Trace(_u.T * _spiked * _u), 1 + theta * _overlap**2),
    where=gaussian.UNIT,
    expect="proved",
    about="The true variance along a unit vector, from its overlap with the spike.",
)


def _change(level: Expr) -> Expr:
    """In the divergence from the spiked truth, when the model C takes this eigenvalue along u."""
    return gaussian.KL(_spiked, _C + (level - _floor) * _u * _u.T) - gaussian.KL(_spiked, _C)


def _divergences(rng: np.random.Generator, N_V: int, D: int, epsilon: float, theta: float) -> dict[str, Any]:
    truth = np.array([1 + theta, *[1] * (N_V - 1)])
    data = rng.standard_normal((100, D, N_V)) * np.sqrt(truth)
    values, vectors = np.linalg.eigh(data.transpose(0, 2, 1) @ data / D)
    values, along = values[:, ::-1], (truth @ vectors**2)[:, ::-1]
    kept, pinned = along / values + np.log(values), along / epsilon + np.log(epsilon)
    at_rank_zero = (pinned.sum(axis=1, keepdims=True) - N_V - np.log(truth).sum()) / 2
    by_rank = np.hstack([at_rank_zero, at_rank_zero + np.cumsum(kept - pinned, axis=1) / 2])
    at_floor = by_rank[np.arange(len(values)), np.sum(values > epsilon, axis=1)]
    return {"best": int(np.argmin(by_rank.mean(axis=0))), "one": by_rank[:, 1], "at_floor": at_floor}


best_rank = Claim(
    "spike-best-rank",
    ["best == 1", "one == 1.25", "at_floor == 2.73"],
    where="N_V == 64, D == 96, epsilon == 0.8, theta == 10",
    integer=["N_V", "D"],
    about="The floor is a local optimum, and need not be the best cutoff. With one spike of variance 11, the rank with "
    "the least mean error is 1. The other two measurements are the errors in nats at that rank and with the cutoff at "
    "the floor.",
    experiment=Experiment(["best", "one", "at_floor"], _divergences, allowance="0.005"),
)

_CONJECTURE: dict[str, Any] = {"expect": "refuted", "source": kl_paper("section 6")}
_VISIBLE = [RATIO, "theta > sqrt(alpha), 0 < epsilon < 1"]
_SPIKE = {"alpha": "1/4", "theta": 10, "epsilon": "1/2"}
_cut = symbols("lambda_cut")
spike_cutoff = Erratum(
    Claim(
        "spike-cutoff",
        equal(_change(_cut), 0),
        where=[
            *_VISIBLE,
            equal(cost.f(_cut), cost.f(projected(theta))),
            equal(Trace(_w.T * _w), 1),
            gaussian.UNIT,
            Q.positive_definite(_C),
            equal(_C * _u, _floor * _u),
        ],
        about="At a cutoff, keeping one more direction u leaves the divergence as it is. The paper expects the cutoff "
        "to have the cost of the projected variance of the spike. At the witness that variance is 10.73, and keeping "
        "an eigenvalue of this size in a direction of the bulk changes the divergence.",
        assumes="Paul's limit for the overlap of a spike with its sample eigenvector",
        witness={
            **_SPIKE,
            "lambda_cut": "440/41",
            gaussian.N: 2,
            _w: ImmutableMatrix([1, 0]),
            _u: ImmutableMatrix([0, 1]),
            _C: gaussian.diagonal(11, Rational(1, 2)),
        },
        **_CONJECTURE,
    ),
    correction=any_covariance,
    kind="conjecture",
    summary="With spikes, the one stationary cutoff up to 1 is still the floor. It is a local optimum only.",
    survives="The paper offers this as an expectation, and nothing rests on it. Locally, the simpler rule of Theorem 3 "
    "holds for spiked data too. The best rank can be another (`spike-best-rank`).",
)
spike_shift = Erratum(
    Claim(
        "spike-shift",
        "diff(delta(lambda, 1 + theta*q^2, epsilon), lambda) >= 0",
        where=[*_VISIBLE, "-1 <= q <= 1, lambda == epsilon"],
        define=change,
        about="If a visible spike moved the cutoff up, an eigenvalue just above the floor would not be worth keeping, "
        "and the change from keeping it would not fall at the floor. Here q is the overlap of its eigenvector with the "
        "spike, which gives the true variance by `spike-variance`.",
        witness={**_SPIKE, "q": "1/10", "lambda": "1/2"},
        **_CONJECTURE,
    ),
    correction=[any_covariance, best_rank],
    kind="conjecture",
    summary="The same conjecture. The stationary cutoff does not move up, though the best one can.",
    survives="Part of the idea. The local optimum stays at the floor, but in the collapse phase the best model can "
    "keep the spikes alone, and its cutoff is then far above the floor.",
)

outlier_leaves = Claim(
    "outlier-leaves-bulk",
    [equal(outlier(spikes.critical_spike(alpha)), upper()), outlier(1 + theta) > upper()],
    where=[RATIO, "theta > sqrt(alpha)"],
    expect="proved",
    about="The predicted outlier meets the upper edge at the transition, and lies beyond it for every stronger spike.",
)
outlier_slope = Claim(
    "outlier-slope",
    equal(outlier(spike).diff(spike, evaluate=False), spikes.outlier_slope(spike, alpha)),
    where=[RATIO, "sigma > 1"],
    expect="proved",
    about="The derivative from which the overlap of the eigenvectors is computed.",
)


def _largest(rng: np.random.Generator, N_V: int, D: int, theta: float, **_: float) -> list[float]:
    """From the bidiagonal model of the sample, in which the spike scales the first entry."""
    largest = []
    for _draw in range(30):
        diagonal, beside = rng.chisquare(np.arange(D, D - N_V, -1)), rng.chisquare(np.arange(N_V - 1, 0, -1))
        diagonal[0] *= 1 + theta
        bands = diagonal + np.append(0, beside), np.sqrt(diagonal[:-1] * beside)
        largest.append(eigvalsh_tridiagonal(*bands, select="i", select_range=(N_V - 1, N_V - 1))[0] / D)
    return largest


bbp = Claim(
    "bbp-threshold",
    equal(symbols("largest"), outlier(Max(1 + theta, spikes.critical_spike(alpha)))),
    where=[RATIO, "N_V == 4000, D == N_V/alpha, theta == q*sqrt(alpha)"],
    integer=["N_V", "D"],
    source=kl_paper("section 6"),
    about="The transition of Baik, Ben Arous and Péché, which is cited and not proved. The largest sample eigenvalue "
    "stays at the edge while the strength of the spike is below `sqrt(alpha)`, and follows the outlier above that. It "
    "is tested at q times that strength.",
    uses=outlier_leaves,
    experiment=Experiment(
        "largest",
        _largest,
        at=[{"alpha": ratio, "q": q} for ratio in ("1/4", "16/25") for q in ("3/4", "4/3", 2)],
        allowance="2/N_V^(2/3)",
    ),
)


def _spike_figure() -> object:
    from symgeo.plots import spike_figure

    return spike_figure()


figure = Figure(
    "spikes",
    "One spike at `N_V = 64` and `D = 96`. Above, the error against the rank. At `epsilon = 1/2` the floor is the best "
    "cutoff. At `epsilon = 0.8` it is only a local optimum: with a spike of 11 the best rank is 1. Below, the largest "
    "sample eigenvalue and its overlap with the spike, beside their limits.",
    _spike_figure,
)
