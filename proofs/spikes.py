"""The cutoff when the truth is not isotropic, and the paper's conjecture on spikes."""

from typing import Any

import numpy as np
from sympy import Eq, Max, Ne, Q, Rational, symbols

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
    "cutoff up. They do not. Keeping an eigenvalue equal to the floor leaves the model as it was, whatever the truth, "
    "and the sign of the change on either side can be read off in every realisation.",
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
    "between the floor and 1. This is exact, in every dimension and for every sample.",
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

_CONJECTURE: dict[str, Any] = {
    "where": [RATIO, "theta > sqrt(alpha), 0 < epsilon < 1, s >= 1, 0 < c <= 1, delta(c, s, epsilon) == 0"],
    "define": [cost.f, change, projected],
    "expect": "refuted",
    "source": kl_paper("section 6"),
    "witness": {"alpha": "1/4", "theta": 10, "epsilon": "1/2", "c": "1/2", "s": 1},
}
spike_cutoff = Erratum(
    Claim(
        "spike-cutoff",
        "f(c) == f(V(theta))",
        about="The cutoff c is where keeping one more direction, of true variance s, changes nothing. At the witness "
        "it is the floor for every s, while the conjectured equation has the roots 0.263 and 10.73.",
        assumes="Paul's limit for the overlap of a spike with its sample eigenvector",
        **_CONJECTURE,
    ),
    correction=any_covariance,
    survives="No. The simpler rule of Theorem 3 holds for spiked data too: the cutoff is the floor.",
)
spike_shift = Erratum(
    Claim(
        "spike-shift",
        "c > epsilon",
        about="A spike above the transition is conjectured to raise the cutoff.",
        **_CONJECTURE,
    ),
    correction=any_covariance,
    survives="No. Spikes add to the gain from the first few directions, and so can end a collapse, "
    "but the cutoff stays at the floor.",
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
    "bulk as predicted, and the best cutoff stays at the floor.",
    _spike_figure,
)
