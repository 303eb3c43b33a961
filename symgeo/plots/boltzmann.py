"""The Boltzmann experiment: the error and its three components against connectivity, at each sample size."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symgeo.decomposition import BoltzmannExperiment
from symgeo.plots import style

_COLOURS = (style.ORANGE, style.GREEN, style.BLUE, style.PURPLE, style.RED, style.SKY)
_MARKERS = "os^Dv"


def boltzmann_figure(experiment: BoltzmannExperiment) -> Figure:
    """Four panels, with bars of two standard errors.

    A ring marks the best machine. Dotted lines give `bias_offset`: a bias near its line is not resolved.
    """
    figure = style.new_figure(5.2)
    (total, model), (bias, variance) = figure.subplots(2, 2, sharex=True)
    for index, samples in enumerate(experiment.samples):
        colour = _COLOURS[index % len(_COLOURS)]
        look = {"color": colour, "marker": _MARKERS[index % len(_MARKERS)], "markersize": 3.5, "linewidth": 1.2}
        results = [experiment.results[edges, samples] for edges in experiment.edges]
        for axes, name in ((total, "ge"), (bias, "data_bias"), (variance, "variance")):
            values, errors = np.array([(getattr(each, name), getattr(each.stderr, name)) for each in results]).T
            axes.errorbar(experiment.edges, values, 2 * errors, elinewidth=0.7, label=f"$D={samples}$", **look)
        bias.plot(experiment.edges, [each.bias_offset for each in results], ":", color=colour, linewidth=1)
        best = experiment.best_edges(samples)
        total.plot(best, experiment.results[best, samples].ge, "o", color=style.BLACK, fillstyle="none", markersize=10)
    _draw_model_error(model, experiment)

    for axes, title in (
        (total, "generalization error (ring: best)"),
        (model, "model error (any $D$)"),
        (bias, "data bias (dotted: resolution)"),
        (variance, "variance"),
    ):
        axes.set_title(title, fontsize=10)
        axes.set(yscale="log", xticks=experiment.edges)
    bias.set_ylim(bottom=min(each.bias_offset for each in experiment.results.values()) / 5)
    figure.supylabel("nats", fontsize=10)
    figure.supxlabel(f"edges of the machine on {experiment.spins} spins", fontsize=10)
    figure.legend(*total.get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    return figure


def _draw_model_error(axes: Axes, experiment: BoltzmannExperiment) -> None:
    # The complete graph contains the truth, and a logarithmic axis has no place for its zero.
    *partial, complete = experiment.edges
    errors = [experiment.results[edges, experiment.samples[0]].model_error for edges in partial]
    axes.plot(partial, errors, "o-", color=style.BLACK, markersize=3.5, linewidth=1.2)
    axes.text(0.97, 0.95, f"0 at {complete} edges", transform=axes.transAxes, ha="right", va="top", fontsize=9)
