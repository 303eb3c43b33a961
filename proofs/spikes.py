"""The cutoff when the truth is not isotropic, and the paper's conjecture on spikes."""

from typing import Any

import numpy as np
from sympy import Eq, Expr, ImmutableMatrix, MatrixSymbol, Max, Ne, Q, Rational, Trace, symbols

from symgeo import Claim, Erratum, Experiment, Figure, PositiveSemidefinite, Section, define
from symgeo.theory import spikes

from . import cost, gaussian
from .cutoff import change
from .marchenko_pastur import RATIO, upper
from .papers import kl_paper

alpha, theta, spike = symbols("alpha theta sigma")

outlier = define("Lambda(sigma)", spikes.outlier(spike, alpha), about="Where a true eigenvalue σ shows in the sample.")
projected = define(
    "V(theta)",
    1 + theta * spikes.overlap(1 + theta, alpha),
    about="The true variance along the sample eigenvector of a spike of strength θ.",
)

section = Section(
    "Spikes and other covariances",
    "The paper closes with a conjecture: spikes in the true covariance that are strong enough to be seen move the "
    "cutoff up. Keeping an eigenvalue equal to the floor leaves the model as it was, whatever the truth, so the floor "
    "is always a stationary cutoff, and with spikes it is a local minimum. It need not be the best cutoff.",
)

change_sign = Claim(
    "change-sign",
    "(c - epsilon)*delta(c, s, epsilon) < 0",
    where="0 < epsilon < 1, 0 < c <= 1, c != epsilon, s >= 1",
    define=[change, cost.f],
    expect="proved",
    about="More true variance along a direction only strengthens the isotropic verdict on it.",
    uses=[cost.f_falls.at(a="c", b="epsilon"), cost.f_falls.at(a="epsilon", b="c")],
    hints={"split": "c < epsilon"},
)

_even = define(
    "s_0(c, epsilon) = c*epsilon*log(c/epsilon)/(c - epsilon)",
    about="The true variance at which the eigenvalue c is as good as the floor.",
)
any_variance = Claim(
    "change-any-variance",
    [
        "delta(epsilon, s, epsilon) == 0",
        "delta(c, s, epsilon) == (1/c - 1/epsilon)*(s - s_0(c, epsilon))",
        "(s_0(c, epsilon) - c)*(epsilon - s_0(c, epsilon)) > 0",
    ],
    where="epsilon > 0, c > 0, c != epsilon",
    define=[change, _even],
    expect="proved",
    about="With `direction-change`, this covers every true covariance. The floor is always a stationary cutoff. Any "
    "other eigenvalue is worth keeping if the true variance along it is on its side of a point between it and the "
    "floor. So where the truth has variances below the floor, the cutoff at the floor need not be the best.",
    hints={"split": "c < epsilon"},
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
        Eq(_C * _u, _floor * _u),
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
        change_sign.at(c=_level, s=gaussian.variance_along),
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
    Eq(Trace(_u.T * _spiked * _u), 1 + theta * _overlap**2),
    where=gaussian.UNIT,
    expect="proved",
    about="The true variance along a unit vector, from its overlap with the spike.",
)


def _change(level: Expr) -> Expr:
    """In the divergence from the spiked truth, when the model C takes this eigenvalue along u."""
    return gaussian.KL(_spiked, _C + (level - _floor) * _u * _u.T) - gaussian.KL(_spiked, _C)


def _divergences(rng: np.random.Generator, N: int, D: int, epsilon: float, theta: float) -> dict[str, Any]:
    truth = np.array([1 + theta, *[1] * (N - 1)])
    data = rng.standard_normal((100, D, N)) * np.sqrt(truth)
    values, vectors = np.linalg.eigh(data.transpose(0, 2, 1) @ data / D)
    values, along = values[:, ::-1], (truth @ vectors**2)[:, ::-1]
    kept, pinned = along / values + np.log(values), along / epsilon + np.log(epsilon)
    at_rank_zero = (pinned.sum(axis=1, keepdims=True) - N - np.log(truth).sum()) / 2
    by_rank = np.hstack([at_rank_zero, at_rank_zero + np.cumsum(kept - pinned, axis=1) / 2])
    at_floor = by_rank[np.arange(len(values)), np.sum(values > epsilon, axis=1)]
    return {"best": int(np.argmin(by_rank.mean(axis=0))), "one": by_rank[:, 1], "at_floor": at_floor}


best_rank = Claim(
    "spike-best-rank",
    ["best == 1", "one == 1.25", "at_floor == 2.73"],
    where="N == 64, D == 96, epsilon == 0.8, theta == 10",
    integer=["N", "D"],
    about="The floor is a local optimum, and need not be the best cutoff. With one spike of variance 11, the rank with "
    "the least mean error is 1. The other two measurements are the errors in nats at that rank and with the cutoff at "
    "the floor.",
    experiment=Experiment(["best", "one", "at_floor"], _divergences, allowance="0.005"),
)

_CONJECTURE: dict[str, Any] = {"expect": "refuted", "source": kl_paper("section 6")}
_VISIBLE = [RATIO, "theta > sqrt(alpha), 0 < epsilon < 1"]
_SPIKE = {"alpha": "1/4", "theta": 10, "epsilon": "1/2"}
_cut = symbols("c")
spike_cutoff = Erratum(
    Claim(
        "spike-cutoff",
        Eq(_change(_cut), 0),
        where=[
            *_VISIBLE,
            Eq(cost.f(_cut), cost.f(projected(theta))),
            Eq(Trace(_w.T * _w), 1),
            gaussian.UNIT,
            Q.positive_definite(_C),
            Eq(_C * _u, _floor * _u),
        ],
        about="At a cutoff, keeping one more direction u leaves the divergence as it is. The paper expects the cutoff "
        "to have the cost of the projected variance of the spike. At the witness that variance is 10.73, and keeping "
        "an eigenvalue of this size in a direction of the bulk changes the divergence.",
        assumes="Paul's limit for the overlap of a spike with its sample eigenvector",
        witness={
            **_SPIKE,
            "c": "440/41",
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
        "diff(delta(c, 1 + theta*q^2, epsilon), c) >= 0",
        where=[*_VISIBLE, "-1 <= q <= 1, c == epsilon"],
        define=change,
        about="If a visible spike moved the cutoff up, an eigenvalue just above the floor would not be worth keeping, "
        "and the change from keeping it would not fall at the floor. Here q is the overlap of its eigenvector with the "
        "spike, which gives the true variance by `spike-variance`.",
        witness={**_SPIKE, "q": "1/10", "c": "1/2"},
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
    [Eq(outlier(spikes.critical_spike(alpha)), upper(), evaluate=False), outlier(1 + theta) > upper()],
    where=[RATIO, "theta > sqrt(alpha)"],
    expect="proved",
    about="The predicted outlier meets the upper edge at the transition, and lies beyond it for every stronger spike.",
)
outlier_slope = Claim(
    "outlier-slope",
    Eq(outlier(spike).diff(spike, evaluate=False), spikes.outlier_slope(spike, alpha), evaluate=False),
    where=[RATIO, "sigma > 1"],
    expect="proved",
    about="The derivative from which the overlap of the eigenvectors is computed.",
)


def _largest(rng: np.random.Generator, N: int, D: int, theta: float, **_: float) -> list[float]:
    scales = np.sqrt([1 + theta, *[1] * (N - 1)])
    samples = (rng.standard_normal((D, N)) * scales for _ in range(40))
    return [np.linalg.eigvalsh(data.T @ data / D)[-1] for data in samples]


bbp = Claim(
    "bbp-threshold",
    Eq(symbols("largest"), outlier(Max(1 + theta, spikes.critical_spike(alpha)))),
    where=[RATIO, "N == 200, D == N/alpha"],
    integer=["N", "D"],
    source=kl_paper("section 6"),
    about="The transition of Baik, Ben Arous and Péché, tested in one dimension N and at three strengths. The largest "
    "sample eigenvalue stays at the edge while the strength of the spike is below `sqrt(alpha)`, and follows the "
    "outlier above that.",
    uses=outlier_leaves,
    experiment=Experiment(
        "largest",
        _largest,
        at=[{"alpha": "1/4", "theta": strength} for strength in ("1/4", 1, 2)],
        allowance="3/(2*N^(2/3))",
    ),
)


def _spike_figure() -> object:
    from symgeo.plots import spike_figure

    return spike_figure()


figure = Figure(
    "spikes",
    "One spike of growing strength at `N = 64`, `D = 96` and `epsilon = 1/2`. The largest sample eigenvalue leaves the "
    "bulk as predicted, and the local optimum stays at the floor.",
    _spike_figure,
)
