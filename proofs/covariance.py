"""The limiting spectrum of any true covariance, the worth of a spike, and the cutoff of Gavish and Donoho."""

from typing import Any

import numpy as np
from sympy import Expr, IndexedBase, Rational, Sum, sqrt, symbols

from symgeo import Claim, Experiment, Figure, ForAll, Section, define
from symgeo.theory import covariance, spikes

from .cutoff import change
from .marchenko_pastur import RATIO, lower, p, upper
from .papers import equal, kl_paper
from .spikes import outlier, projected

alpha, x, y, tau, theta, j, n = symbols("alpha x y tau theta j n")
least, greatest = symbols("tau_min tau_max")
levels, shares = IndexedBase("tau"), IndexedBase("h")

PAUL = "Paul's limits for an outlier and for the overlap of its eigenvector"

section = Section(
    "Any true covariance",
    "The first paper leaves a general covariance open. Let the true eigenvalues τ have the shares h. By Silverstein's "
    "equation, a sample eigenvalue of the limit is the mean of `z + alpha*z*tau/(z - tau)` at a point z = x + iy above "
    "the real axis where that mean is real. Ledoit and Péché give the true variance along its eigenvector as the "
    "squared modulus of z over the eigenvalue. These two limits are cited, and checked by simulation. What is proved "
    "here is the real form in which they are computed, and what follows from it. With `direction-change` they give "
    "the error at every rank, and so the global optimum.",
)

closeness = define(
    "kappa(t)", covariance.closeness(x, y, symbols("t")), about="The inverse squared distance from z to the point t."
)


def _mean(body: Expr) -> Expr:
    return Sum(shares[j] * body, (j, 1, n))


def _real_part(level: Expr) -> Expr:
    return x + alpha * level * (x * (x - level) + y**2) * closeness(level)


def _imaginary_part(level: Expr) -> Expr:
    return y * (1 - alpha * level**2 * closeness(level))


parts = Claim(
    "silverstein-parts",
    [
        equal(_real_part(tau) * (x - tau) - _imaginary_part(tau) * y, x * (x - tau) - y**2 + alpha * tau * x),
        equal(_real_part(tau) * y + _imaginary_part(tau) * (x - tau), y * (2 * x - tau) + alpha * tau * y),
    ],
    where="y > 0",
    expect="proved",
    about="The real and the imaginary part of one term of Silverstein's equation: multiplied by `z - tau`, they give "
    "those of `z*(z - tau) + alpha*z*tau`.",
)

_first_moment = _mean(levels[j] * closeness(levels[j]))
_ON_THE_CURVE = [
    "y > 0, alpha > 0, n >= 1",
    equal(Sum(shares[j], (j, 1, n)), 1),
    equal(_mean(alpha * levels[j] ** 2 * closeness(levels[j])), 1),
]
_surplus = Sum(shares[j], (j, 1, n)) - _mean(alpha * levels[j] ** 2 * closeness(levels[j]))
_on_curve = covariance.sample_eigenvalue(x, y, 1) * alpha * _first_moment
means = Claim(
    "silverstein-means",
    [
        equal(_mean(_imaginary_part(levels[j])), y * _surplus),
        equal(_mean(_real_part(levels[j])), x * _surplus + _on_curve),
    ],
    where="y > 0, n >= 1",
    integer=["n"],
    expect="proved",
    about="The means of the two parts share one term.",
)
real_eigenvalue = Claim(
    "silverstein-curve",
    [equal(_mean(_imaginary_part(levels[j])), 0), equal(_mean(_real_part(levels[j])), _on_curve)],
    uses=means,
    where=_ON_THE_CURVE,
    integer=["n"],
    expect="proved",
    about="For any number of true eigenvalues, the sample eigenvalue is real on one curve, where it is a sum of "
    "positive terms. So the true variance along its eigenvector is 1 over the mean of α·τ·κ(τ).",
)

variance_between = Claim(
    "variance-between",
    [alpha * least * _first_moment <= 1, alpha * greatest * _first_moment >= 1],
    where=[
        *_ON_THE_CURVE,
        "tau_min > 0",
        ForAll(shares[j] >= 0, (j, 1, n)),
        ForAll(levels[j] >= least, (j, 1, n)),
        ForAll(levels[j] <= greatest, (j, 1, n)),
    ],
    integer=["n"],
    expect="proved",
    about="That variance lies between the least and the greatest true eigenvalue, though the sample eigenvalues "
    "need not. This is why replacing each eigenvalue by it is a shrinkage.",
)

one_level = Claim(
    "silverstein-isotropic",
    [
        equal(1 / covariance.variance_along(closeness(1), alpha), 1),
        lower() < covariance.sample_eigenvalue(x, y, 1),
        covariance.sample_eigenvalue(x, y, 1) < upper(),
        equal(covariance.sample_density(x, y, alpha), p(covariance.sample_eigenvalue(x, y, 1))),
    ],
    where=[RATIO, "y > 0", equal(alpha, (x - 1) ** 2 + y**2)],
    expect="proved",
    about="If every true eigenvalue is 1, the curve is a half circle, every variance is 1, and the density is that of "
    "Marchenko and Pastur.",
)

_SPIKE = [RATIO, "theta > sqrt(alpha)"]
_seen = outlier(1 + theta)
spike_variance = Claim(
    "outlier-variance",
    [
        equal(projected(theta), (1 + theta) ** 2 / _seen),
        projected(theta) > 1,
        projected(theta) < 1 + theta,
        1 + theta < _seen,
    ],
    where=_SPIKE,
    expect="proved",
    about="At the real point `z = 1 + theta`, the formula of Ledoit and Péché agrees with Paul's overlap. An outlier "
    "overstates its spike, and the spike overstates the true variance along the outlier's eigenvector.",
)
strong_spike = Claim(
    "strong-spike-pays",
    change(_seen, projected(theta), symbols("epsilon")) < 0,
    where=[RATIO, "theta >= 4, 0 < epsilon <= 1"],
    expect="proved",
    assumes=PAUL,
    about="A spike of variance 5 or more is worth keeping at every floor up to 1. At those floors, rank 0 is then "
    "never the best.",
)
faint_spike = Claim(
    "faint-spike-costs",
    change(outlier(spikes.critical_spike(alpha)), projected(sqrt(alpha)), 1) > 0,
    where=RATIO,
    expect="proved",
    assumes=PAUL,
    about="At the transition a spike is not yet worth keeping at the floor 1: to be visible is not enough.",
)

threshold = define(
    "lambda_GD",
    covariance.gavish_donoho(alpha),
    latex=r"\lambda_{\mathrm{GD}}",
    about="The square of the threshold of Gavish and Donoho for singular values, for noise of variance 1.",
)
gavish_donoho = Claim(
    "gavish-donoho",
    ["lambda_GD > lambda_plus", "diff(lambda_GD, alpha) > 0", "2 < lambda_GD", "lambda_GD < 16/3"],
    where=RATIO,
    define=[threshold, upper],
    expect="proved",
    source=kl_paper("remark (b) after Theorem 3"),
    about="The cutoff that is best for the squared error of denoising lies above the whole bulk, and rises with the "
    "aspect ratio. The cutoff of Theorem 3 is the floor: it lies below 1 and does not depend on that ratio.",
)
square_case = Claim(
    "gavish-donoho-square",
    "sqrt(lambda_GD) == 4/sqrt(3)",
    where="alpha == 1",
    define=threshold,
    expect="proved",
    about="The constant that the remark quotes is the value for a square matrix.",
)

_LEVELS, _SHARES = (1, 3, 10), (1, 2, 2)


def _errors(rng: np.random.Generator, N_V: int, D: int, epsilon: float, r: float) -> dict[str, Any]:
    from symgeo import LimitSpectrum

    truth = np.repeat(_LEVELS, np.multiply(_SHARES, N_V // sum(_SHARES)))
    data = rng.standard_normal((30, D, N_V)) * np.sqrt(truth)
    values, vectors = np.linalg.eigh(data.transpose(0, 2, 1) @ data / D)
    model = np.where(np.arange(N_V) >= N_V - round(r * N_V), values, epsilon)
    divergences = ((truth @ vectors**2) / model + np.log(model / truth) - 1).sum(axis=1) / 2
    return {"sampled": divergences / N_V, "predicted": LimitSpectrum(truth, N_V / D).error(epsilon, r)}


general_error = Claim(
    "general-error",
    "sampled == predicted",
    where="N_V == 100, D == 200, epsilon == 2, 0 < r < 1",
    integer=["N_V", "D"],
    about="The error per dimension at three kept fractions r, for the true eigenvalues 1, 3 and 10 in the shares "
    "1/5, 2/5 and 2/5. It is sampled, and computed from the curve.",
    uses=real_eigenvalue,
    experiment=Experiment(
        ["sampled", "predicted"], _errors, at=[{"r": Rational(k, 10)} for k in (1, 5, 8)], allowance="1/(5*N_V)"
    ),
)


def _phase_figure() -> object:
    from symgeo.plots import spiked_phase_figure

    return spiked_phase_figure()


figure = Figure(
    "spiked-phases",
    "The best rank with one spike. The regions come from the limiting spectrum, and the markers from simulation. The "
    "spike hardly moves the boundaries of the isotropic phases, but a strong one turns collapse into keeping it alone.",
    _phase_figure,
)
