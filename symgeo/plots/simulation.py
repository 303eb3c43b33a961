"""Simulated epsilon-PCA: the error and its parts by rank (the paper's Figure 3), and what spikes do to it."""

from collections.abc import Sequence
from typing import Any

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
    layout: list[Any] = [["error", "error"]]
    if result.phase is None:
        layout.append(["eigenvalues", "variances"])
    if result.spikes:
        layout.append(["outlier", "overlap"])
    figure = style.new_figure(1.8 + 2 * len(layout))
    panels = figure.subplot_mosaic(layout, height_ratios=[3, 2, 2][: len(layout)])
    axes = panels["error"]
    if result.phase is None:
        _direction_panels(panels["eigenvalues"], panels["variances"], result)
    if result.spikes:
        limits = [(spike.true_eigenvalue, spike.predicted_outlier, spike.predicted_overlap) for spike in result.spikes]
        _spike_panels(panels["outlier"], panels["overlap"], result.spikes, limits, "x")
    ranks, dot = np.arange(result.dim + 1), "." if result.dim <= 24 else ""
    axes.plot(ranks, result.ge, color=style.BLACK, marker=dot, linewidth=2, label="generalization error")
    axes.plot(ranks, result.model_error, "--", color=style.RED, marker=dot, label="model error")
    axes.plot(ranks, result.data_bias, "-.", color=style.GREEN, marker=dot, label="data bias")
    axes.plot(ranks, result.variance, color=style.BLUE, marker=dot, linewidth=1, label="variance")
    axes.plot(ranks, result.limit.ge, ":", color=style.SKY, marker=dot, linewidth=1.5, label="predicted error")
    best, predicted = result.best_rank, result.limit.best_rank
    axes.plot(best, result.ge[best], "o", color=style.ORANGE, clip_on=False, zorder=4, label=f"best rank: {best}")
    axes.axvline(predicted, color=style.GREY, linestyle=":", label=f"predicted rank: {predicted:.1f}")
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
    """One growing spike at N = 64, D = 96. The outlier follows BBP.

    Cutting at the floor is a local optimum at both floors shown. It is the best choice at 0.5, and not at 0.8.
    """
    dim, samples = 64, 96
    strengths = [1.2, 1.6, 2.2, 3, 5, 11, 20, 50]
    results = [simulate(dim, samples, 0.5, trials=trials, spikes=[spike], seed=0) for spike in strengths]
    shown = [1.2, 5, 11]
    figure = style.new_figure(5.2)
    (low_floor, high_floor), (outliers, overlaps) = figure.subplots(2, 2)
    _floor_panel(low_floor, [results[strengths.index(spike)] for spike in shown])
    _floor_panel(high_floor, [simulate(dim, samples, 0.8, trials=trials, spikes=[spike], seed=0) for spike in shown])
    low_floor.set(ylabel="generalization error (nats)", ylim=(5, 18))
    high_floor.set(ylim=(0, 6.5))
    figure.legend(
        *low_floor.get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False, fontsize=8
    )

    limits = [(spike, *predict_spike(spike, dim / samples, np.ones(1))) for spike in np.geomspace(1.1, 55, 200)]
    _spike_panels(outliers, overlaps, [result.spikes[0] for result in results], limits, "-")
    ticks = [1, 2, 5, 10, 20, 50]
    for axes in outliers, overlaps:
        axes.set(xscale="log", xlabel=_SPIKE_LABEL)
        axes.set_xticks(ticks, labels=map(str, ticks))
    outliers.set_yscale("log")
    outliers.set_yticks(ticks[1:], labels=map(str, ticks[1:]))
    outliers.set_yticks([], minor=True)
    return figure


def _floor_panel(axes: Axes, results: Sequence[Simulation]) -> None:
    """The error by rank for three spikes at one floor, with the best rank and the one that cuts at the floor."""
    for result, colour, line in zip(results, (style.SKY, style.PURPLE, style.BLACK), ("-", "--", "-"), strict=True):
        axes.plot(result.ge, line, color=colour, label=f"spike {result.spikes[0].true_eigenvalue:g}")
    best = [(result.best_rank, result.ge[result.best_rank]) for result in results]
    at_floor = [(rank := round(result.predicted_rank), result.ge[rank]) for result in results]
    axes.plot(*np.transpose(best), "o", color=style.ORANGE, markersize=6, label="best rank")
    axes.plot(*np.transpose(at_floor), "|", color=style.GREEN, markersize=10, mew=1.5, label="cutoff at the floor")
    axes.set(xlabel="rank", title=rf"$\epsilon={results[0].epsilon:g}$")


def _direction_panels(eigenvalues: Axes, variances: Axes, result: Simulation) -> None:
    """Each direction's sample eigenvalue and true variance, beside their limits."""
    directions, positive = np.arange(1, result.dim + 1), slice(result.samples)
    for axes, measured, predicted, label in (
        (eigenvalues, result.eigenvalues[positive], result.limit.eigenvalues[positive], "sample eigenvalue"),
        (variances, result.variances, result.limit.variances, "true variance"),
    ):
        axes.plot(directions[: len(measured)], measured, "o", color=style.BLUE, markersize=2.5, label="simulated")
        axes.plot(directions[: len(measured)], predicted, color=style.BLACK, linewidth=0.8, label="limit")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(xlabel="direction", ylabel=label, yscale="log")
    eigenvalues.legend(frameon=False, fontsize=8)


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
