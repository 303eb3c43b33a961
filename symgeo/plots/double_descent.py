"""Risk against the number of features for random designs: the limit, its two terms, and a simulation."""

import math

import numpy as np
import sympy
from matplotlib.figure import Figure

from symgeo.numerics.checks import positive_number, whole_number
from symgeo.plots import style
from symgeo.simulation.interpolation import simulate_random_design
from symgeo.theory.interpolation import random_design_terms

_RATIOS = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.25, 1.5, 2, 3, 4.5, 7, 10)


def double_descent_figure(
    *, samples: int = 40, signal: float = 1.0, noise_variance: float = 0.2, trials: int = 100, seed: int = 0
) -> Figure:
    """Excess risk of minimum-norm least squares on isotropic Gaussian designs, where `signal` is |beta|^2."""
    samples = whole_number("samples", samples, most=2000)
    signal, noise = positive_number("signal", signal), positive_number("noise_variance", noise_variance)
    ratio = sympy.Symbol("ratio")
    terms = random_design_terms(ratio, signal, noise, 0)
    figure = style.new_figure()
    axes = figure.subplots()

    # The NaN breaks each curve at the pole.
    grid = np.concatenate([np.geomspace(0.09, 0.999, 300), [np.nan], np.geomspace(1.001, 11, 300)])
    for term, label, colour, line in (
        (terms.total, "limit", style.BLACK, "-"),
        (terms.missed_signal, "missed signal", style.RED, "--"),
        (terms.fitted_noise, "fitted noise", style.BLUE, ":"),
    ):
        axes.plot(grid, sympy.lambdify(ratio, term)(grid), line, color=colour, label=label)

    estimates = {
        dim: simulate_random_design(samples, dim, signal=signal, noise_variance=noise, trials=trials, seed=seed)
        for dim in sorted({max(1, round(samples * each)) for each in _RATIOS})
    }
    points = [(dim / samples, *estimate) for dim, estimate in estimates.items() if math.isfinite(estimate.stderr)]
    ratios, means, errors = np.array(points).T
    label = f"simulation, $n={samples}$ (±2 s.e.)"
    axes.errorbar(ratios, means, 2 * errors, fmt="o", markersize=4, color=style.GREEN, label=label, zorder=3)

    axes.axvline(1, color=style.GREY, linewidth=0.6)
    axes.set(xscale="log", xlim=(grid[0], grid[-1]), ylim=(0, 1.6 * max(signal, means.max())))
    axes.set_xticks([0.1, 0.2, 0.5, 1, 2, 5, 10], ["0.1", "0.2", "0.5", "1", "2", "5", "10"])
    axes.set(xlabel="features per sample, $p/n$", ylabel=r"excess risk, $R-\tau^2$")
    axes.legend(title=rf"$\|\beta\|^2={signal:g}$, $\sigma^2={noise:g}$", frameon=False, loc="upper left", fontsize=9)
    return figure
