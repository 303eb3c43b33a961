"""epsilon-PCA on isotropic Gaussian data: keep the top sample eigenvalues and put the rest at the floor epsilon.

Unless a docstring says otherwise, an error here is a limit per dimension and doubled, 2 KL / N, as in the paper.
The cutoff is given by its angle t (see `marchenko_pastur`); the kept fraction is then `tail_mass(t, alpha)`.
"""

from sympy import Expr, LambertW, Sum, Symbol, digamma, exp, log, pi

from symgeo.theory import marchenko_pastur as law


def cost(t: Expr) -> Expr:
    """f(t). A direction of true variance 1, modelled with variance t, adds (f(t) - 1)/2 to the KL divergence."""
    return 1 / t + log(t)


def stable_excess(t: Expr) -> Expr:
    """f(t) - 1, in a form that keeps its digits near t = 1."""
    return log(t) - (t - 1) / t


def conjugate_above(epsilon: Expr) -> Expr:
    """The root above 1 of f(t) = f(epsilon)."""
    return -1 / LambertW(-exp(-cost(epsilon)))


def conjugate_below(epsilon: Expr) -> Expr:
    """The root below 1 of f(t) = f(epsilon)."""
    return -1 / LambertW(-exp(-cost(epsilon)), -1)


def model_error(r: Expr, epsilon: Expr) -> Expr:
    """Equation 29, for the kept fraction r."""
    return (1 - r) * (cost(epsilon) - 1)


def data_bias(t: Expr, alpha: Expr) -> Expr:
    """Equation 30."""
    return law.tail_inverse(t, alpha) + law.tail_log(t, alpha) - law.tail_mass(t, alpha)


def generalization_error(t: Expr, alpha: Expr, epsilon: Expr) -> Expr:
    """Equation 31."""
    return model_error(law.tail_mass(t, alpha), epsilon) + data_bias(t, alpha)


def threshold_function(t: Expr, alpha: Expr) -> Expr:
    """G: the error with cutoff and floor both at angle t, less that of rank 0. Its root below 1 is epsilon*."""
    floor = law.eigenvalue(t, alpha)
    return law.tail_inverse(t, alpha) + law.tail_log(t, alpha) - law.tail_mass(t, alpha) * cost(floor)


def threshold_slope(t: Expr, alpha: Expr) -> Expr:
    """dG/dt, which is -r f'(lam) dlam/dt."""
    floor = law.eigenvalue(t, alpha)
    return 2 * law.height(t, alpha) * law.tail_mass(t, alpha) * (floor - 1) / floor**2


def full_rank_limit(alpha: Expr) -> Expr:
    """The error when every eigenvalue is kept: `data_bias` at t = pi."""
    return 1 / (1 - alpha) - 2 - (1 - alpha) * log(1 - alpha) / alpha


def full_rank_error(dim: Expr, samples: Expr) -> Expr:
    """The exact expected KL in nats (not doubled, not per dimension) at full rank, for samples > dim + 1."""
    i = Symbol("i")
    log_determinant = dim * log(2 / samples) + Sum(digamma((samples - i) / 2), (i, 0, dim - 1))
    return (dim * samples / (samples - dim - 1) - dim + log_determinant) / 2


def finite_size_correction(t: Expr, alpha: Expr) -> Expr:
    """The term of order one in 2 KL = N generalization_error + correction + o(1), for real data.

    It is the mean (g(lam+) + g(lam-))/4 - (1/(2 pi)) int_0^pi g dt of a linear statistic, with g = f - f(cut) above
    the cut and 0 below it.
    """
    at_cut = cost(law.eigenvalue(t, alpha))
    arc = law.arc_inverse(t, alpha) + law.arc_log(t, alpha) - t * at_cut
    return (cost(law.upper_edge(alpha)) - at_cut) / 4 - arc / (2 * pi)


def keep_change(lam: Expr, variance: Expr, epsilon: Expr) -> Expr:
    """The change in 2 KL from keeping a sample eigenvalue lam whose direction has this true variance.

    It is exact in every realisation and for any true covariance.
    """
    return variance * (1 / lam - 1 / epsilon) + log(lam / epsilon)
