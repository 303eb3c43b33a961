"""The identities of the limit, against sampled Wishart spectra with the terms of order 1/N taken off."""

from functools import lru_cache

import numpy as np
import sympy
from properties.sampling import Identity, scalar, side
from scipy.integrate import cumulative_trapezoid
from scipy.linalg import eigh_tridiagonal

from symgeo import collapse_threshold, wishart_eigenvalues
from symgeo.proofs import cost, cutoff, marchenko_pastur, numerical_forms, other_losses, phases
from symgeo.syntax.reading import read_expression
from symgeo.syntax.sympy_bridge import to_sympy
from symgeo.terms import unfold
from symgeo.theory import epsilon_pca, spikes
from symgeo.theory import marchenko_pastur as law

N, DRAWS = 360, 160
RATIOS = [0.25, 0.5]
ANGLES = np.linspace(0, np.pi, 20_001)
HUGE, CORNER = 10**6, 1000
TRACY_WIDOM_MEAN = -1.2065


def f(lam):
    return 1 / lam + np.log(lam)


@lru_cache(maxsize=len(RATIOS))
def _pool(alpha, seed):
    return wishart_eigenvalues(N, round(N / alpha), DRAWS, seed=seed)


def spectra(rng, alpha):
    """Largest first. All identities share the draws of a run, whose seed is the first word of the generator's."""
    return _pool(alpha, int(rng.bit_generator.seed_seq.entropy[0]))


def at_angle(t, alpha):
    return 1 + alpha + 2 * np.sqrt(alpha) * np.cos(t)


def offset(g, alpha):
    """The term of order one in the mean of a sum of g over the eigenvalues of a real Wishart matrix."""
    values = g(at_angle(ANGLES, alpha))
    return (values[0] + values[-1]) / 4 - values.mean() / 2


def mean_of(g, rng, alpha):
    """For each draw, the mean of g over the spectrum, with two moments of known mean as control variates."""
    lam = spectra(rng, alpha)
    samples = g(lam).mean(axis=1) - offset(g, alpha) / N
    controls = np.stack([lam.mean(axis=1) - 1, (lam**2).mean(axis=1) - (1 + alpha + alpha / N)], axis=1)
    # The weights come from the other half of the draws, so that they add no bias.
    halves = np.split(np.arange(DRAWS), 2)
    weights = [
        np.linalg.lstsq(controls[h] - controls[h].mean(axis=0), samples[h] - samples[h].mean())[0] for h in halves
    ]
    return np.concatenate([samples[h] - controls[h] @ w for h, w in zip(halves, weights[::-1], strict=True)])


def above(g):
    return lambda rng, alpha, lambda_cut: mean_of(lambda lam: g(lam) * (lam > lambda_cut), rng, alpha)


def at_the_angle(sampler):
    return lambda rng, alpha, t, **others: sampler(rng, alpha=alpha, lambda_cut=at_angle(t, alpha), **others)


def rank_at(alpha, cut):
    """The rank, not a whole number, that eq. 21 gives to the cutoff."""
    inside = at_angle(ANGLES, alpha)
    mass = cumulative_trapezoid(2 * np.sin(ANGLES) ** 2 / (np.pi * inside), ANGLES, initial=0)
    return N * np.interp(-cut, -inside, mass)


def error(rng, alpha, lambda_cut, epsilon):
    return mean_of(lambda lam: f(np.where(lam > lambda_cut, lam, epsilon)) - 1, rng, alpha)


def data_bias(rng, alpha, lambda_cut):
    """The divergence of the e-mixture of the models of one rank, as its value plus each draw's influence on it."""
    kept = rank_at(alpha, lambda_cut)
    inverses = 1 / spectra(rng, alpha)[:, : round(kept)]
    mean = inverses.mean(axis=0)
    total = np.sum(f(1 / mean) - 1) + (inverses - mean) @ (1 - 1 / mean) + (kept - round(kept)) * (f(lambda_cut) - 1)
    return (total - offset(lambda lam: (f(lam) - f(lambda_cut)) * (lam > lambda_cut), alpha)) / N


def in_the_rank(g, order):
    """g at the last kept eigenvalue, or its derivative in the kept fraction, from a fit to the eigenvalues nearby."""

    def sampler(rng, alpha, lambda_cut):
        centre = rank_at(alpha, lambda_cut) + offset(lambda lam: 1.0 * (lam > lambda_cut), alpha)
        reach = int(0.7 * min(centre, N - centre))
        ranks = np.arange(round(centre) - reach, round(centre) + reach)
        lam = np.polynomial.polynomial.polyfit((ranks + 0.5 - centre) / N, spectra(rng, alpha)[:, ranks].T, 6)
        step = 1e-6
        return g(lam[0]) if order == 0 else (g(lam[0] + step * lam[1]) - g(lam[0] - step * lam[1])) / (2 * step)

    return sampler


def slope(rng, alpha, lambda_cut, epsilon):
    """One more rank changes the doubled divergence by a difference of two costs."""
    return in_the_rank(lambda lam: f(lam) - f(epsilon), 0)(rng, alpha, lambda_cut)


def difference(rng, alpha, epsilon):
    """The error with the cutoff at the floor, less that of rank 0."""
    return mean_of(lambda lam: (f(lam) - f(epsilon)) * (lam > epsilon), rng, alpha)


def envelope(rng, alpha, epsilon, step=0.005):
    return (difference(rng, alpha, epsilon + step) - difference(rng, alpha, epsilon - step)) / (2 * step)


def threshold(rng, alpha):
    """The floor at which the sampled difference changes sign, by Newton's method, with each draw's own last step."""
    floor = 0.7
    for _ in range(4):
        roots = floor - difference(rng, alpha, floor) / envelope(rng, alpha, floor).mean()
        floor = roots.mean()
    return roots


def best_fraction(rng, alpha, epsilon):
    """For each draw, the kept fraction with the least divergence among all ranks."""
    gains = np.cumsum(f(spectra(rng, alpha)) - f(epsilon), axis=1)
    return np.argmin(np.hstack([np.zeros((DRAWS, 1)), gains]), axis=1) / N


def corner(rng, alpha, size, spike=1.0):
    """The top corner of the tridiagonal model of a huge sample, which holds its extreme eigenvectors."""
    samples, steps = HUGE / alpha, np.arange(size)
    diagonal, beside = rng.chisquare(samples - steps), rng.chisquare(HUGE - 1 - steps[:-1])
    diagonal[0] *= spike
    return (diagonal + np.append(0, beside)) / samples, np.sqrt(diagonal[:-1] * beside) / samples


def edges(rng, x):
    """The least and the largest eigenvalue in each draw, less the mean of their fluctuations."""
    bands = [corner(rng, x**2, CORNER) for _ in range(12)]
    ends = [
        [eigh_tridiagonal(*each, eigvals_only=True, select="i", select_range=(k, k))[0] for each in bands]
        for k in (0, CORNER - 1)
    ]
    shifts = (sign * TRACY_WIDOM_MEAN * x * (1 + sign * x) ** (4 / 3) / HUGE ** (2 / 3) for sign in (-1, 1))
    return [np.array(end) - shift for end, shift in zip(ends, shifts, strict=True)]


def edge_gap(rng, x):
    least, largest = edges(rng, x)
    return f(least) - f(largest)


def edge_gap_slope(rng, x, step=0.012):
    return (edge_gap(rng, x + step) - edge_gap(rng, x - step)) / (2 * step)


def spiked(part):
    def sampler(rng, alpha, spike):
        pairs = (eigh_tridiagonal(*corner(rng, alpha, 60, spike), select="i", select_range=(59, 59)) for _ in range(30))
        return [values[0] if part == "value" else vectors[0, 0] ** 2 for values, vectors in pairs]

    return sampler


def of_the_ledger(text):
    """The integrals go to SciPy, which is accurate enough here and far quicker than mpmath."""
    expression = to_sympy(unfold(read_expression(text, cutoff.ERRORS)), evaluate=True)
    return sympy.lambdify(list(expression.free_symbols), expression, "scipy")


def of_the_theory(expression):
    return scalar(unfold(read_expression(expression)))


def limit(formula, sampler, allowance=0.1 / N, **ranges):
    """The allowance is for what the correction of order 1/N leaves."""
    return Identity(formula, sampler, {"alpha": RATIOS, **ranges}, allowance)


_alpha, _z, _spike = sympy.symbols("alpha z spike")
_root = -sympy.sqrt((_z - law.lower_edge(_alpha)) * (_z - law.upper_edge(_alpha)))
_sizes = sympy.symbols("N D")
FULL_RANK = sympy.lambdify(_sizes, epsilon_pca.full_rank_error(*_sizes), "scipy")
MIDDLE, FLOORS, ANGLE = (0.7, 1.1), (0.15, 0.3), (1.2, 2.0)
IDENTITIES = {
    "mp-law": limit(of_the_ledger("r(lambda_cut)"), above(np.ones_like), lambda_cut=(0.4, 0.9)),
    "partial-sum-limit, inverses": limit(
        of_the_ledger("I_inv(lambda_cut)"), above(np.reciprocal), lambda_cut=(0.4, 0.8)
    ),
    "partial-sum-limit, logarithms": limit(of_the_ledger("I_log(lambda_cut)"), above(np.log), lambda_cut=MIDDLE),
    "tail-mass-closed-form": limit(
        scalar(side(marchenko_pastur.mass_closed_form)), at_the_angle(above(np.ones_like)), t=(1.6, 2.4)
    ),
    "tail-inverse-closed-form": limit(
        scalar(side(marchenko_pastur.inverse_closed_form)), at_the_angle(above(np.reciprocal)), t=(1.8, 2.4)
    ),
    "tail-log-closed-form": limit(
        scalar(side(marchenko_pastur.log_closed_form)), at_the_angle(above(np.log)), t=(1.5, 2.0)
    ),
    "bias-closed-form": limit(of_the_ledger("B(lambda_cut)"), data_bias, 0.02 / N, lambda_cut=(0.3, 0.5)),
    "ge-two-terms": limit(of_the_ledger("GE(lambda_cut, epsilon)"), error, lambda_cut=(0.8, 1.5), epsilon=FLOORS),
    "error-closed-form": limit(
        scalar(side(numerical_forms.error_closed_form)), at_the_angle(error), t=ANGLE, epsilon=FLOORS
    ),
    "full-rank-limit": limit(scalar(side(numerical_forms.full_rank_limit)), lambda rng, alpha: error(rng, alpha, 0, 1)),
    "fig3-full-rank": limit(
        lambda alpha: FULL_RANK(N, N / alpha),
        lambda rng, alpha: np.sum(f(spectra(rng, alpha)) - 1, axis=1) / 2,
    ),
    "chain-rule": limit(scalar(side(cutoff.chain_rule)), in_the_rank(np.positive, 1), 0.002, lambda_cut=MIDDLE),
    "marginal-rates": limit(
        scalar(side(cutoff.marginal_rates, 1)), lambda rng, **at: slope(rng, **at, epsilon=1), lambda_cut=(0.5, 0.6)
    ),
    "ge-derivative": limit(scalar(side(cutoff.ge_derivative)), slope, lambda_cut=MIDDLE, epsilon=FLOORS),
    "second-derivative": limit(
        scalar(side(cutoff.second_derivative.steps[1])),
        lambda rng, alpha, epsilon: in_the_rank(f, 1)(rng, alpha, epsilon),
        0.002,
        epsilon=(0.4, 0.6),
    ),
    "envelope": limit(scalar(side(phases.envelope.steps[1])), envelope, epsilon=(0.4, 0.7)),
    "threshold-unique": limit(lambda alpha: collapse_threshold(alpha, digits=8), threshold),
    "retain-all": limit(
        lambda alpha, epsilon: of_the_ledger("r(lambda_minus)")(alpha=alpha), best_fraction, epsilon=(0.02, 0.07)
    ),
    "interior": limit(of_the_ledger("r(epsilon)"), best_fraction, 0.3 / N, epsilon=(0.35, 0.6)),
    "collapse-corrected": limit(
        lambda alpha, epsilon: of_the_ledger("1 - r(lambda_plus)")(alpha=alpha),
        lambda rng, **at: 1 - best_fraction(rng, **at),
        epsilon=(0.77, 1.35),
    ),
    "mp-extremes, least": Identity(
        of_the_ledger("lambda_minus"), lambda rng, alpha: edges(rng, alpha**0.5)[0], {"alpha": (0.1, 0.6)}
    ),
    "mp-extremes, largest": Identity(
        of_the_ledger("lambda_plus"), lambda rng, alpha: edges(rng, alpha**0.5)[1], {"alpha": (0.1, 0.6)}
    ),
    "edge-gap": Identity(scalar(side(cost.edge_gap_derived)), edge_gap, {"x": (0.3, 0.8)}),
    # The allowance is the error of the central difference.
    "edge-gap-derivative": Identity(scalar(side(cost.slope_derived)), edge_gap_slope, {"x": (0.5, 0.6)}, 0.08),
    "cancellation-squared-error": limit(
        lambda alpha, lambda_cut, epsilon: scalar(side(other_losses.squared_error))(
            lambda_cut=lambda_cut, epsilon=epsilon
        ),
        lambda rng, alpha, lambda_cut, epsilon: in_the_rank(lambda lam: (lam - 1) ** 2 - (epsilon - 1) ** 2, 0)(
            rng, alpha, lambda_cut
        ),
        lambda_cut=MIDDLE,
        epsilon=FLOORS,
    ),
    "third moment": limit(
        of_the_theory(law.moment(3, _alpha)), lambda rng, alpha: mean_of(lambda lam: lam**3, rng, alpha)
    ),
    "Stieltjes transform": limit(
        of_the_theory(law.stieltjes(_z, _alpha, _root)),
        lambda rng, alpha, z: mean_of(lambda lam: 1 / (lam - z), rng, alpha),
        z=(-3, -1),
    ),
    "bbp-threshold": limit(of_the_theory(spikes.outlier(_spike, _alpha)), spiked("value"), spike=(3, 7)),
    "overlap of a spike": limit(of_the_theory(spikes.overlap(_spike, _alpha)), spiked("overlap"), spike=(3, 7)),
}
