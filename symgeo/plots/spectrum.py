"""The spectrum of a user's data, beside its held-out loss by rank."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from symgeo.numerics.marchenko_pastur import MarchenkoPastur
from symgeo.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, new_figure

if TYPE_CHECKING:
    from symgeo.estimators.summary import Summary


def spectrum_and_loss(summary: "Summary") -> Figure:
    figure = new_figure(3.7)
    left, right = figure.subplots(1, 2)
    _spectrum(left, summary)
    _loss(right, summary)
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize="small")
    return figure


def _spectrum(axes: Axes, summary: "Summary") -> None:
    spectrum, model = summary.spectrum, summary.model
    eigenvalues, rank = spectrum.eigenvalues, model.n_components_
    index = np.arange(1, len(eigenvalues) + 1)
    axes.plot(index[:rank], eigenvalues[:rank], "o", color=BLUE, markersize=3.5, label="kept")
    axes.plot(index[rank:], eigenvalues[rank:], "o", color=GREY, markersize=2, label="discarded")
    axes.axhline(model.epsilon_, color=ORANGE, label=f"floor ε = {model.epsilon_:.3g}")
    axes.axvline(rank + 0.5, color=RED, linestyle="--", linewidth=1, label=f"cutoff at rank {rank}")
    signals = slice(model.n_signals_)
    label = f"{model.n_signals_} signal{'s' * (model.n_signals_ != 1)}"
    axes.plot(index[signals], eigenvalues[signals], "o", color=GREEN, markersize=7, fillstyle="none", label=label)
    axes.set(xlabel="direction", ylabel="sample eigenvalue", yscale="log")
    if not len(eigenvalues):
        return

    law = MarchenkoPastur(spectrum.alpha)
    quantiles = law.isf((index - 0.5) / spectrum.dim)
    # The median ratio scales the law to the noise, whatever the spikes.
    variance = np.median(eigenvalues / quantiles)
    axes.plot(index, variance * quantiles, color=BLACK, linewidth=0.8, zorder=1.5, label="eigenvalues of pure noise")
    # The lower edge tends to 0 for square data, so it must not set the limits.
    bottom, top = axes.get_ylim()
    lower, upper = variance * np.array(law.edges)
    axes.axhspan(max(lower, bottom), upper, color=SKY, alpha=0.25, linewidth=0, label="Marchenko-Pastur bulk")
    axes.set_ylim(bottom, max(top, 1.1 * upper))


def _loss(axes: Axes, summary: "Summary") -> None:
    losses, rank = summary.losses, summary.model.n_components_
    axes.plot(losses, ".-", color=BLUE, markersize=3, linewidth=1)
    axes.axvline(rank, color=RED, linestyle="--", linewidth=1)
    axes.set(xlabel="rank", ylabel="held-out loss (nats a row)")
    axes.ticklabel_format(axis="y", useOffset=False)
    # Either end can be huge, and would flatten the minimum.
    height = min(losses.max() - losses.min(), 2 * max(np.median(losses) - losses.min(), summary.spectrum.dim / 4))
    height = max(height, summary.loss - losses.min())
    if height > 0:
        axes.set_ylim(losses.min() - 0.05 * height, losses.min() + 1.05 * height)
