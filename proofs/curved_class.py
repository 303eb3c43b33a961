"""The class of epsilon-PCA is not e-flat, and its algebraic bias can be negative."""

import numpy as np
from sympy import (
    BlockDiagMatrix,
    Determinant,
    Expr,
    Identity,
    ImmutableMatrix,
    Integral,
    Inverse,
    MatMul,
    MatrixSymbol,
    Ne,
    Q,
    Rational,
    ZeroMatrix,
    cos,
    log,
    pi,
    sin,
    symbols,
)

from symgeo import Claim, Experiment, define
from symgeo.theory import gaussian

from .gaussian import KL, K, N, Sigma0, Sigma1, density, diagonal, epsilon, level, t, v
from .papers import equal, kl_paper

mixed = define(
    "Sigma_bar(Sigma0, Sigma1)",
    gaussian.e_mixture(Sigma0, Sigma1),
    about="The covariance whose inverse is the mean of the inverses.",
)


def _log_ratio(point: Expr) -> Expr:
    mean = (log(density(point, Sigma0)) + log(density(point, Sigma1))) / 2
    return mean - log(density(point, mixed(Sigma0, Sigma1)))


gaussian_mixture = Claim(
    "gaussian-emixture",
    equal(_log_ratio(v), _log_ratio(ZeroMatrix(N, 1))),
    where=[Q.positive_definite(Sigma0), Q.positive_definite(Sigma1)],
    expect="proved",
    about="The mean of two Gaussian log-densities differs by a constant from the one with that covariance, which is"
    " therefore their e-mixture.",
)

_harmonic = 2 * level * epsilon / (level + epsilon)
_plane, _rotation = Identity(2), MatrixSymbol("U", 2, 2)
_free, _frame = symbols("d"), ImmutableMatrix([[cos(t), -sin(t)], [sin(t), cos(t)]])

plane_not_flat = Claim(
    "class-not-eflat-plane",
    [
        equal(Determinant(MatMul(_frame, diagonal(_free, epsilon), _frame.T) - epsilon * _plane), 0),
        Determinant(mixed(diagonal(level, epsilon), diagonal(epsilon, level)) - epsilon * _plane) > 0,
    ],
    where=["epsilon > 0", level > 0, Ne(level, epsilon)],
    uses=gaussian_mixture,
    expect="proved",
    about="In the plane and at rank 1, every member of the class has the floor as an eigenvalue. The e-mixture of a"
    " member with its mirror image does not, so it lies outside the class. An e-flat class would contain it.",
)


def _two_levels(first: object, second: object) -> BlockDiagMatrix:
    """These variances in places 1 and N_K + 1, `level` between them, and the floor after them."""
    one = Identity(1)
    return BlockDiagMatrix(first * one, level * Identity(K - 1), second * one, epsilon * Identity(N - K - 1))


class_not_eflat = Claim(
    "class-not-eflat",
    [
        equal(mixed(_two_levels(level, epsilon), _two_levels(epsilon, level)), _two_levels(_harmonic, _harmonic)),
        Ne(_harmonic, epsilon),
    ],
    where=["0 < N_K < N_V", "epsilon > 0", level > 0, Ne(level, epsilon)],
    uses=[gaussian_mixture, plane_not_flat],
    assumes="beyond the plane, that the class is the covariances with at most `N_K` eigenvalues off the floor",
    expect="proved",
    source=kl_paper("section 4.1"),
    about="The same in every dimension. Each of the two covariances has `N_K` eigenvalues off the floor, and their"
    " e-mixture has one more.",
)

_half, _m = Rational(1, 2), symbols("m")
_nearest = diagonal(1, _half)
_precision = _frame * diagonal(_m, 1 / _half) * _frame.T
_mean_precision = define(
    "Pi(m)",
    _precision.applyfunc(lambda entry: Integral(entry, (t, 0, pi)) / pi),
    about="The mean inverse covariance of the trained models in the plane, at rank 1 and floor 1/2. The kept"
    " eigenvector has the angle t, and m is the mean of the inverse of the kept eigenvalue.",
)
_bias = define(
    "Bias_2(m)",
    KL(_plane, Inverse((1 + _m / 2) * _plane)) - KL(_plane, _nearest),
    latex=r"\mathrm{Bias}_{\mathrm{alg},2}",
    about="The algebraic bias of those models.",
)


def _inverse_of_largest(rng: np.random.Generator, D: int) -> np.ndarray:
    data = rng.standard_normal((20_000, D, 2))
    return 1 / np.linalg.eigvalsh(data.transpose(0, 2, 1) @ data / D)[:, -1]


mean_precision = Claim(
    "mean-precision", equal(_mean_precision(_m), (1 + _m / 2) * _plane), expect="proved", about="It is isotropic."
)
_to_member = KL(_plane, MatMul(_rotation, diagonal(level, _half), _rotation.T))
plane_projection = Claim(
    "plane-projection",
    _to_member >= KL(_plane, _nearest),
    where=[level > 0, Q.orthogonal(_rotation)],
    expect="proved",
)
plane_bias = Claim("plane-bias", _bias(_m) < 0, where="0 < m <= 5/4", expect="proved")
negative_bias_pca = Claim(
    "negative-bias-pca",
    [_to_member >= KL(_plane, _nearest), _bias(_m) < 0],
    where=[level > 0, Q.orthogonal(_rotation), "0 < m <= 5/4"],
    uses=[plane_projection, plane_bias, gaussian_mixture, mean_precision],
    assumes="the eigenvectors of an isotropic Gaussian sample are uniform, and independent of its eigenvalues",
    expect="proved",
    source=kl_paper("sections 3.2 and 6"),
    about="This is the learner of eq. 18. No member of the class is nearer to the truth than diag(1, 1/2), and yet the"
    " e-mixture of the trained models is nearer. `kept-inverse-mean` measures m.",
)
inverse_mean = Claim(
    "kept-inverse-mean",
    "m <= 1.25",
    where="D >= 3",
    integer="D",
    about="The mean of the inverse of the larger eigenvalue, for D samples in the plane.",
    experiment=Experiment("m", _inverse_of_largest, at=[{"D": 3}, {"D": 10}, {"D": 30}]),
)
