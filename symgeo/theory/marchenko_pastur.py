"""The Marchenko-Pastur law of aspect ratio alpha = N/D, and its tail integrals for 0 < alpha < 1.

The closed forms are written in the angle t of lam = 1 + alpha + 2 sqrt(alpha) cos(t), which runs from 0 at the upper
edge to pi at the lower one. With z = sqrt(alpha) exp(it), lam is |1 + z|^2.
"""

from collections.abc import Callable

from sympy import Expr, Integral, S, Symbol, acos, atan, binomial, cos, log, pi, sin, sqrt

from symgeo.syntax.special import imag_dilog


def lower_edge(alpha: Expr) -> Expr:
    return (1 - sqrt(alpha)) ** 2


def upper_edge(alpha: Expr) -> Expr:
    return (1 + sqrt(alpha)) ** 2


def density(lam: Expr, alpha: Expr) -> Expr:
    """The density between the edges."""
    return sqrt((upper_edge(alpha) - lam) * (lam - lower_edge(alpha))) / (2 * pi * alpha * lam)


def moment(order: int, alpha: Expr) -> Expr:
    """The mean of lam^order, for order >= 1: a Narayana polynomial."""
    return sum(binomial(order, k) * binomial(order - 1, k) * alpha**k / (k + 1) for k in range(order))


def tail_integral(g: Callable[[Expr], Expr], cut: Expr, alpha: Expr) -> Expr:
    """The integral of g against the density, from `cut` to the upper edge. The variable of integration is `u`."""
    u = Symbol("u")
    if u in S(cut).free_symbols | S(alpha).free_symbols:
        raise ValueError("the name u is taken by the variable of integration")
    return Integral(g(u) * density(u, alpha), (u, cut, upper_edge(alpha)))


def tail_mass_integral(cut: Expr, alpha: Expr) -> Expr:
    """The definition of r, the fraction of eigenvalues above `cut`."""
    return tail_integral(lambda u: S.One, cut, alpha)


def tail_inverse_integral(cut: Expr, alpha: Expr) -> Expr:
    """The definition of I_-1."""
    return tail_integral(lambda u: 1 / u, cut, alpha)


def tail_log_integral(cut: Expr, alpha: Expr) -> Expr:
    """The definition of I_log."""
    return tail_integral(log, cut, alpha)


def eigenvalue(t: Expr, alpha: Expr) -> Expr:
    """The point of the support at angle t."""
    return 1 + alpha + 2 * sqrt(alpha) * cos(t)


def angle(lam: Expr, alpha: Expr) -> Expr:
    """The inverse of `eigenvalue` on [0, pi]."""
    return acos((lam - 1 - alpha) / (2 * sqrt(alpha)))


def angle_density(t: Expr, alpha: Expr) -> Expr:
    """The density of the angle: p(lam) |dlam/dt|."""
    return 2 * sin(t) ** 2 / (pi * eigenvalue(t, alpha))


def real_part(t: Expr, alpha: Expr) -> Expr:
    """Re z."""
    return sqrt(alpha) * cos(t)


def height(t: Expr, alpha: Expr) -> Expr:
    """s = Im z."""
    return sqrt(alpha) * sin(t)


def phase(t: Expr, alpha: Expr) -> Expr:
    """phi = arg(1 + z)."""
    return atan(height(t, alpha) / (1 + real_part(t, alpha)))


def tail_mass(t: Expr, alpha: Expr) -> Expr:
    """r in closed form, for the cut at angle t."""
    return (alpha * t - height(t, alpha) + (1 - alpha) * phase(t, alpha)) / (pi * alpha)


def tail_inverse(t: Expr, alpha: Expr) -> Expr:
    """I_-1 in closed form, for the cut at angle t."""
    turning = (alpha * t - (1 + alpha) * phase(t, alpha)) / (1 - alpha)
    return (turning + height(t, alpha) / eigenvalue(t, alpha)) / (pi * alpha)


def dilogarithms(t: Expr, alpha: Expr) -> tuple[Expr, Expr]:
    """Im Li2(-z) and Im Li2(-(z + alpha)/(1 - alpha))."""
    c, s = real_part(t, alpha), height(t, alpha)
    return imag_dilog(-c, -s), imag_dilog(-(c + alpha) / (1 - alpha), -s / (1 - alpha))


def tail_log(t: Expr, alpha: Expr) -> Expr:
    """I_log in closed form, for the cut at angle t."""
    s, phi = height(t, alpha), phase(t, alpha)
    log_lam = log(eigenvalue(t, alpha))
    near, far = dilogarithms(t, alpha)
    j = phi * log_lam / 2 - (t - phi) * log(1 - alpha) + far - near
    return (-2 * alpha * near - s * log_lam + (1 - alpha) * j) / (pi * alpha) - tail_mass(t, alpha)


def arc_inverse(t: Expr, alpha: Expr) -> Expr:
    """The integral of 1/lam over the angles from 0 to t, with no density."""
    return (t - 2 * phase(t, alpha)) / (1 - alpha)


def arc_log(t: Expr, alpha: Expr) -> Expr:
    """The integral of log(lam) over the angles from 0 to t, with no density."""
    return -2 * imag_dilog(-real_part(t, alpha), -height(t, alpha))


def stieltjes(z: Expr, alpha: Expr, root: Expr) -> Expr:
    """The mean of 1/(lam - z) for any alpha > 0, where root = sqrt(z - lam-) sqrt(z - lam+)."""
    return (1 - alpha - z + root) / (2 * alpha * z)


def stable_stieltjes(z: Expr, alpha: Expr, root: Expr) -> Expr:
    """`stieltjes` with its numerator rationalised, for where that numerator cancels."""
    return 2 / (1 - alpha - z - root)


def stable_density(lam: Expr, alpha: Expr, below: Expr, above: Expr) -> Expr:
    """`density` from the distances below = lam - lam- and above = lam+ - lam."""
    return sqrt(below) * sqrt(above) / (2 * pi * alpha * lam)


def stable_eigenvalue(sine: Expr, cosine: Expr, lower: Expr, upper: Expr) -> Expr:
    """`eigenvalue` from the sine and cosine of t/2 and the two edges."""
    return upper * cosine**2 + lower * sine**2


def stable_angle_density(sine: Expr, cosine: Expr, lam: Expr) -> Expr:
    """`angle_density` from the sine and cosine of t/2."""
    return 8 * sine**2 * cosine**2 / (pi * lam)


def sine_gap(t: Expr) -> Expr:
    return t - sin(t)


def atan_gap(y: Expr) -> Expr:
    return y - atan(y)


def stable_tail_mass(
    sine: Expr,
    cosine: Expr,
    t: Expr,
    x: Expr,
    plus: Expr,
    minus: Expr,
    sine_gap: Callable[[Expr], Expr] = sine_gap,
    atan_gap: Callable[[Expr], Expr] = atan_gap,
) -> Expr:
    """`tail_mass(t, x^2)` with no cancellation, from the sine and cosine of t/2, plus = 1 + x and minus = 1 - x.

    This is for 0 < t < pi. With -x for x it is the mass within the angle t of the lower edge.
    Floats need series for the two gaps near 0.
    """
    y = 2 * x * sine * cosine / (plus * cosine**2 + minus * sine**2)
    share = 1 / (1 + plus * cosine**2 / (minus * sine**2))
    return (sine_gap(t) + 4 * sine * cosine * share - plus * minus * atan_gap(y) / x**2) / pi
