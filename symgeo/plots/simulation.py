"""Simulated epsilon-PCA: the error and its parts by rank (the paper's Figure 3), and what spikes do to it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from symgeo.numerics.spikes import predict_spike
from symgeo.plots import style
from symgeo.simulation.epsilon_pca import Simulation, Spike, simulate

_SPIKE_LABEL = "true eigenvalue of the spike"


def error_figure(result: Simulation) -> Figure:
    """The error and its three components against the rank. Ranks of infinite expected error are shaded."""
    figure = style.new_figure(5.8 if result.spikes else 3.8)
    if result.spikes:
        panels = figure.subplot_mosaic([["error", "error"], ["outlier", "overlap"]], height_ratios=[3, 2])
        axes = panels["error"]
        limits = [(spike.true_eigenvalue, spike.predicted_outlier, spike.predicted_overlap) for spike in result.spikes]
        _spike_panels(panels["outlier"], panels["overlap"], result.spikes, limits, "x")
    else:
        axes = figure.subplots()
    ranks, dot = np.arange(result.dim + 1), "." if result.dim <= 24 else ""
    axes.plot(ranks, result.ge, color=style.BLACK, marker=dot, linewidth=2, label="generalization error")
    axes.plot(ranks, result.model_error, "--", color=style.RED, marker=dot, label="model error")
    axes.plot(ranks, result.data_bias, "-.", color=style.GREEN, marker=dot, label="data bias")
    axes.plot(ranks, result.variance, color=style.BLUE, marker=dot, linewidth=1, label="variance")
    best, rule = result.best_rank, "predicted rank" if result.phase else r"rank with cutoff $\epsilon$"
    axes.plot(best, result.ge[best], "o", color=style.ORANGE, clip_on=False, zorder=4, label=f"best rank: {best}")
    axes.axvline(result.predicted_rank, color=style.GREY, linestyle=":", label=f"{rule}: {result.predicted_rank:.1f}")
    if (first := result.infinite_from_rank) is not None:
        axes.axvspan(first - 0.5, result.dim + 0.5, color=style.GREY, alpha=0.2, linewidth=0, label="infinite error")
    # The error explodes near full rank, which would flatten the minimum.
    ceiling = max(1.5 * result.ge[0], 2.5 * result.ge[best])
    if 0 < ceiling < result.ge[np.isfinite(result.ge)].max():
        axes.set_ylim(min(0, result.data_bias.min()) - ceiling / 30, ceiling)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="rank", ylabel="nats")
    axes.set_title(rf"$N={result.dim}$, $D={result.samples}$, $\epsilon=${result.epsilon:g}, {result.trials:,} trials")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return figure


def spike_figure(*, trials: int = 200) -> Figure:
    """One growing spike at N = 64, D = 96, epsilon = 1/2: the outlier follows BBP, and the cutoff does not move."""
    dim, samples, epsilon = 64, 96, 0.5
    strengths = [1.2, 1.6, 2.2, 3, 5, 10, 20, 50]
    results = [simulate(dim, samples, epsilon, trials=trials, spikes=[spike], seed=0) for spike in strengths]
    figure = style.new_figure(5.2)
    (curves, cutoffs), (outliers, overlaps) = figure.subplots(2, 2)

    for index, colour, line in (7, style.BLACK, "-"), (4, style.PURPLE, "--"), (0, style.SKY, "-"):
        result = results[index]
        curves.plot(result.ge, line, color=colour, label=f"spike {strengths[index]:g}")
        curves.plot(result.best_rank, result.ge[result.best_rank], "o", color=style.ORANGE, markersize=4)
    curves.set(xlabel="rank", ylabel="generalization error (nats)", ylim=(5, 16))
    curves.legend(frameon=False, fontsize=8, loc="upper center")

    last, following = np.array([result.eigenvalues[result.best_rank - 1 :][:2] for result in results]).T
    cutoffs.axhline(epsilon, color=style.BLACK, linewidth=1, label=r"floor $\epsilon$")
    cutoffs.plot(strengths, last, "v", color=style.GREEN, markersize=4, label="last kept at the best rank")
    cutoffs.plot(strengths, following, "^", color=style.RED, markersize=4, label="first dropped")
    cutoffs.set(ylabel="mean sample eigenvalue", ylim=(0.25, 1))
    cutoffs.legend(frameon=False, fontsize=8)

    limits = [(spike, *predict_spike(spike, dim / samples, np.ones(1))) for spike in np.geomspace(1.1, 55, 200)]
    _spike_panels(outliers, overlaps, [result.spikes[0] for result in results], limits, "-")
    ticks = [1, 2, 5, 10, 20, 50]
    for axes in cutoffs, outliers, overlaps:
        axes.set(xscale="log", xlabel=_SPIKE_LABEL)
        axes.set_xticks(ticks, labels=map(str, ticks))
    outliers.set_yscale("log")
    outliers.set_yticks(ticks[1:], labels=map(str, ticks[1:]))
    outliers.set_yticks([], minor=True)
    return figure


def _spike_panels(
    outliers: Axes, overlaps: Axes, spikes: Sequence[Spike], limits: Sequence[tuple[float, float, float]], look: str
) -> None:
    """`limits` are triples of a true eigenvalue, its predicted outlier and its predicted overlap."""
    simulated = np.array([(spike.true_eigenvalue, spike.outlier, spike.overlap) for spike in spikes])
    predicted = np.array(limits)
    for column, axes in enumerate((outliers, overlaps), start=1):
        axes.plot(predicted[:, 0], predicted[:, column], look, color=style.BLACK, linewidth=1, label="BBP limit")
        axes.plot(simulated[:, 0], simulated[:, column], "o", color=style.BLUE, markersize=4, label="simulated")
    outliers.set(xlabel=_SPIKE_LABEL, ylabel="sample eigenvalue")
    outliers.legend(frameon=False, fontsize=8)
    overlaps.set(xlabel=_SPIKE_LABEL, ylabel="squared overlap", ylim=(-0.05, 1.05))
