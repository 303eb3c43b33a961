"""The phases of epsilon-PCA in the plane of alpha and epsilon (the paper's Figure 2, and the floors above 1)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import MPMATH
from symgeo.numerics.thresholds import threshold_table
from symgeo.plots import style
from symgeo.simulation.phase_grid import ALPHAS, FLOORS_BELOW_ONE, grid_phases
from symgeo.theory.epsilon_pca import conjugate_above

_LOOK = {"retain-all": (style.BLUE, "o"), "interior": (style.GREEN, "s"), "collapse": (style.GREY, "^")}
_TOP = 30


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
