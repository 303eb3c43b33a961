"""The phases of epsilon-PCA by alpha and epsilon: the paper's Figure 2, the floors above 1, and a spiked truth."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symgeo.errors import InputError
from symgeo.numerics.checks import positive_number, whole_number
from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import MPMATH
from symgeo.numerics.limit_spectrum.law import LimitSpectrum
from symgeo.numerics.thresholds import threshold_table
from symgeo.plots import style
from symgeo.simulation.epsilon_pca import simulate
from symgeo.simulation.phase_grid import ALPHAS, FLOORS_BELOW_ONE, grid_phases
from symgeo.theory.epsilon_pca import conjugate_above

_LOOK = {"retain-all": (style.BLUE, "o"), "interior": (style.GREEN, "s"), "collapse": (style.GREY, "^")}
_SPIKED_LOOK = _LOOK | {"spike only": (style.RED, "D")}
_TOP = 30
_MOST_SPIKED_DIMENSIONS = 1000


def phase_figure() -> Figure:
    """Shaded regions from the exact boundaries, and markers from brute-force minimisation on two 22 by 22 grids."""
    alphas = np.sin(np.linspace(0.001, np.pi / 2 - 0.001, 120)) ** 2
    rows = threshold_table(list(alphas), digits=8)
    edge, star, upper = (
        np.array([float(row[name]) for row in rows]) for name in ("lambda_minus", "epsilon_star", "epsilon_upper")
    )
    mirror = compile_formula(conjugate_above, MPMATH.arithmetic)
    mirrored_edge = np.array([float(min(mirror(MPMATH.exact(value)), 2 * _TOP)) for value in edge])

    figure = style.new_figure(3.9)
    below, above = figure.subplots(1, 2)
    _panel(below, alphas, [np.zeros_like(edge), edge, star], FLOORS_BELOW_ONE)
    below.set(ylim=(0, 1), ylabel=r"floor $\epsilon$", title="Floors below 1")
    _panel(above, alphas, [np.full_like(edge, 2 * _TOP), mirrored_edge, upper], np.geomspace(1.08, _TOP / 1.08, 22))
    above.set(yscale="log", ylim=(1, _TOP), title="Floors above 1")
    above.set_yticks([1, 2, 3, 5, 10, 20, 30], labels=["1", "2", "3", "5", "10", "20", "30"])
    handles, labels = below.get_legend_handles_labels()
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=5,
        frameon=False,
        columnspacing=1,
        handletextpad=0.4,
        fontsize=9,
        markerscale=2,
    )
    return figure


def _panel(axes: Axes, alphas: np.ndarray, bounds: list[np.ndarray], floors: np.ndarray) -> None:
    """`bounds` are where the three phases begin, from the outside towards epsilon = 1."""
    axes.plot(alphas, bounds[1], color=style.BLUE, label=r"$f(\epsilon)=f(\lambda_-)$")
    axes.plot(alphas, bounds[2], color=style.BLACK, label=r"$f(\epsilon)=f(\epsilon_*)$")
    phases = np.array(grid_phases(ALPHAS, floors))
    for (phase, (colour, marker)), start, stop in zip(
        _LOOK.items(), bounds, [*bounds[1:], np.ones_like(alphas)], strict=True
    ):
        axes.fill_between(alphas, start, stop, color=colour, alpha=0.13, linewidth=0)
        columns, rows = np.nonzero(phases == phase)
        axes.scatter(ALPHAS[columns], floors[rows], s=7, color=colour, marker=marker, linewidths=0, label=phase)
    axes.set(xlim=(0, 1), xlabel=r"$\alpha=N/D$")


def spiked_phase_figure(dim: int = 64, *, spike: float = 11, trials: int = 100) -> Figure:
    """The best rank with one spike: against its strength at D = 1.5 N, and against alpha for the given strength.

    The regions come from the limiting spectrum of these `dim` true eigenvalues, and the markers from simulation.
    """
    dim = whole_number("dim", dim, least=4, most=_MOST_SPIKED_DIMENSIONS)
    if not positive_number("spike", spike) > 1:
        raise InputError(f"a spike is a true eigenvalue above 1, not {spike:g}")
    figure = style.new_figure(3.9)
    by_strength, by_ratio = figure.subplots(1, 2, sharey=True)
    _spiked_panel(by_strength, dim, np.geomspace(1.01, 12, 81), lambda strength: (strength, 2 / 3), trials)
    by_strength.set(xscale="log", xlabel="true eigenvalue of the spike", ylabel=r"floor $\epsilon$")
    by_strength.set_xticks([2, 3, 5, 10], labels=["2", "3", "5", "10"])
    by_strength.set_xticks([], minor=True)
    by_strength.set_title(rf"$N={dim}$, $\alpha=2/3$")
    _spiked_panel(by_ratio, dim, np.linspace(0.02, 0.9, 81), lambda alpha: (spike, alpha), trials)
    by_ratio.set(xlabel=r"$\alpha=N/D$", title=rf"$N={dim}$, a spike of {spike:g}")
    figure.legend(
        *by_strength.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False, markerscale=2
    )
    return figure


def _spiked_panel(
    axes: Axes, dim: int, places: np.ndarray, setting: Callable[[float], tuple[float, float]], trials: int
) -> None:
    """`setting` gives the spike and alpha at each place on the horizontal axis."""
    floors = np.geomspace(0.01, 30, 400)
    predicted = []
    for strength, alpha in map(setting, places):
        limit = LimitSpectrum([strength, 1], alpha, weights=[1, dim - 1])
        errors = dim * limit.error(1, np.arange(dim + 1) / dim)
        predicted.append(_spiked_phases(errors, limit.rank_means(dim)[1], floors))

    marked_places, marked_floors, measured = places[4::8], floors[10::20], []
    for strength, alpha in map(setting, marked_places):
        result = simulate(dim, round(dim / alpha), 1, trials=trials, spikes=[strength], seed=0)
        measured.append(_spiked_phases(result.ge, result.variances, marked_floors))

    for phase, (colour, marker) in _SPIKED_LOOK.items():
        region = (np.array(predicted) == phase).T.astype(float)
        axes.contourf(places, floors, region, [0.5, 2], colors=[colour], alpha=0.18)
        columns, rows = np.nonzero(np.array(measured) == phase)
        axes.scatter(marked_places[columns], marked_floors[rows], 9, colour, marker=marker, linewidths=0, label=phase)
    axes.set_yscale("log")
    axes.set_yticks([0.01, 0.1, 1, 10], labels=["0.01", "0.1", "1", "10"])


def _spiked_phases(errors: np.ndarray, variances: np.ndarray, floors: np.ndarray) -> np.ndarray:
    """The phase at each floor, from the errors by rank at the floor 1 and the true variance of each direction."""
    changes = variances * (1 / floors[:, None] - 1) + np.log(floors[:, None])
    dropped = np.cumsum(changes[:, ::-1], axis=1)[:, ::-1]
    best = np.argmin(errors + np.pad(dropped, [(0, 0), (0, 1)]) / 2, axis=1)
    return np.select(
        [best == 0, best == 1, best == len(variances)], ["collapse", "spike only", "retain-all"], "interior"
    )
