"""A sketch of the three components on an e-flat family. The positions are schematic."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Polygon

from symgeo.plots import style

_SHEET = ((0.0, 0.0), (8.4, 0.0), (10.0, 2.9), (1.6, 2.9))
_TRUTH, _PROJECTION, _MIXTURE = (2.6, 4.7), (2.6, 1.4), (6.9, 1.4)
_SPREAD = ((1.5, 0.25), (0.9, 0.85), (-0.2, 0.8), (-1.15, 0.5), (-1.2, -0.7), (-0.45, -0.95), (0.6, -0.75))


def geometry_figure() -> Figure:
    """The truth, its m-projection, the trained models and their e-mixture, with the divergences between them."""
    figure = style.new_figure(3.3)
    axes = figure.subplots()
    axes.set(xlim=(-0.1, 10.1), ylim=(-0.1, 5.1), aspect="equal")
    axes.set_axis_off()
    axes.add_patch(Polygon(_SHEET, facecolor="#f1f4f7", edgecolor=style.GREY, linewidth=0.8))
    axes.text(0.45, 0.15, r"e-flat family $\mathcal{M}$", color=style.GREY)

    models = np.add(_MIXTURE, _SPREAD)
    for model in models:
        axes.plot(*np.transpose([_MIXTURE, model]), "--", color=style.BLUE, linewidth=0.9)
    axes.plot(*models.T, "o", color=style.BLUE, markersize=4)
    axes.annotate("$Q^m$", models[0], (6, -3), textcoords="offset points", color=style.BLUE, fontsize=12)

    for start, end, colour in ((_TRUTH, _PROJECTION, style.RED), (_PROJECTION, _MIXTURE, style.GREEN)):
        arrow = FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=14, shrinkA=5, shrinkB=5)
        arrow.set(color=colour, linewidth=1.6, zorder=3)
        axes.add_patch(arrow)
    right_angle = np.add(_PROJECTION, [(0, 0.35), (0.35, 0.35), (0.35, 0)])
    axes.plot(*right_angle.T, color=style.GREY, linewidth=0.8)

    for point, name, offset, colour in (
        (_TRUTH, "$P$", (-16, -3), style.RED),
        (_PROJECTION, "$Q^0$", (-22, -4), style.BLACK),
        (_MIXTURE, r"$\bar{Q}$", (12, -12), style.GREEN),
    ):
        axes.plot(*point, "o", color=colour, markersize=7, zorder=4)
        axes.annotate(name, point, offset, textcoords="offset points", color=colour, fontsize=12)

    for place, text, colour in (
        ((3.5, 3.7), "model error\n" r"$\mathrm{KL}(P\,\|\,Q^0)$", style.RED),
        ((4.3, 0.9), "data bias\n" r"$\mathrm{KL}(Q^0\,\|\,\bar{Q})$", style.GREEN),
        ((7.2, 3.4), "variance\n" r"$\langle\mathrm{KL}(\bar{Q}\,\|\,Q^m)\rangle_m$", style.BLUE),
    ):
        axes.text(*place, text, color=colour, ha="center", va="center")
    return figure
