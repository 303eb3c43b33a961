"""The diagonal Gaussians whose last variances are pinned at the floor form an e-flat family."""

from sympy import Expr, IndexedBase, Lambda, Rational, Sum, log, pi, symbols

from symgeo import Claim, Finite, ForAll, Measure, define
from symgeo.theory import exponential_family as theory

from .decomposition_terms import average, m, rho
from .gaussian import diagonal_kl, diamond_projection, log_normal, scalar_kl
from .papers import equal, kl_paper

_N, _K, _epsilon, _i = symbols("N_V N_K epsilon i")
_v, _d, _trained = map(IndexedBase, ["v", "d", "d_hat"])


_natural = define("theta_d(i)", -1 / (2 * _d[_i]), latex=r"\theta", about="The natural parameters.")(_i)


def _over(body: Expr, first: Expr = 1, last: Expr = _N) -> Expr:
    return Sum(body, (_i, first, last))


eflat = Claim(
    "diamond-eflat",
    equal(
        _over(log_normal(_v[_i], _d[_i])),
        _over(_natural * _v[_i] ** 2, last=_K)
        - _over(log(-pi / _natural) / 2, last=_K)
        + _over(log_normal(_v[_i], _epsilon), first=_K + 1),
    ),
    where=[
        _K >= 0,
        _K <= _N,
        _epsilon > 0,
        ForAll(_d[_i] > 0, (_i, 1, _N)),
        ForAll(equal(_d[_i], _epsilon), (_i, _K + 1, _N)),
    ],
    example={_N: 2, _K: 1, _epsilon: 1, "d": Lambda(_i, 3 - _i), "v": Lambda(_i, _i)},
    expect="proved",
    source=kl_paper("eq. 22"),
    about="This is the form of eq. 5, with the squares of the kept coordinates as the statistic. The second sum is the"
    " cumulant function, and the third is the same for every member.",
)

_variance = _trained[m, _i]
_harmonic = define(
    "d_bar(i)", theory.harmonic_mean(_variance, average), about="The harmonic mean over training sets of a variance."
)(_i)
_constant = define(
    "F_diamond",
    _over(average(log(_variance)) - log(_harmonic)) / 2,
    latex=r"\bar{F}_{\diamond}",
    about="The constant of eq. 6 for these models.",
)()

harmonic_mean = Claim(
    "harmonic-mean",
    [
        equal(average(_over(log_normal(_v[_i], _variance))) + _constant, _over(log_normal(_v[_i], _harmonic))),
        ForAll(equal(_harmonic, _epsilon), (_i, _K + 1, _N)),
    ],
    where=[
        _K >= 0,
        _K <= _N,
        _epsilon > 0,
        equal(average(1), 1),
        ForAll(rho.everywhere(_variance > 0, m), (_i, 1, _N)),
        ForAll(rho.everywhere(equal(_variance, _epsilon), m), (_i, _K + 1, _N)),
        ForAll((average(1 / _variance) > 0) & Finite(average(log(_variance))), (_i, 1, _N)),
    ],
    integer=_K,
    example={_N: 2, _K: 1, _epsilon: 1, "d_hat": Lambda((m, _i), 1 + m * (2 - _i)), "v": Lambda(_i, _i)}
    | {"rho": Measure({0: Rational(1, 2), 1: Rational(1, 2)})},
    expect="proved",
    source=kl_paper("section 4.4"),
    about="The mean of the log-densities differs by a constant from the log-density at the harmonic means, so that"
    " Gaussian is the e-mixture, and the constant is the one of eq. 6. The pinned variances stay at the floor.",
)


def _kept(truth: Expr, model: Expr) -> Expr:
    """The divergence between two members, which differ in the kept coordinates alone."""
    return _over(scalar_kl(truth, model), last=_K)


_pinned = (_N - _K) * scalar_kl(1, _epsilon)

three_term = Claim(
    "diamond-three-term",
    equal(average(_kept(1, _variance) + _pinned), _pinned + _kept(1, _harmonic) + average(_kept(_harmonic, _variance))),
    where=[
        _K >= 0,
        _K <= _N,
        _epsilon > 0,
        equal(average(1), 1),
        ForAll(rho.everywhere(_variance > 0, m), (_i, 1, _K)),
        ForAll((average(1 / _variance) > 0) & Finite(average(log(_variance))), (_i, 1, _K)),
    ],
    integer=_K,
    uses=[diagonal_kl, eflat, harmonic_mean, diamond_projection],
    example={_N: 2, _K: 1, _epsilon: 1, "d_hat": Lambda((m, _i), 1 + m)}
    | {"rho": Measure({0: Rational(1, 2), 1: Rational(1, 2)})},
    expect="proved",
    source=kl_paper("Theorem 2 for the ⋄ models, before eq. 28"),
    about="The mean error is the model error, plus the data bias, plus the variance, in every dimension and for any"
    " learner of the variances. The projection is that of `diamond-projection`, the e-mixture that of `harmonic-mean`,"
    " and each divergence is eq. 25 for diagonal covariances (`diagonal-kl`).",
)
