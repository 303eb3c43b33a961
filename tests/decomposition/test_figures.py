import io

import pytest

from symgeo.decomposition import boltzmann_experiment
from symgeo.plots import boltzmann_figure, geometry_figure


def test_sketch_names_the_three_components():
    figure = geometry_figure()
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    assert {"model error", "data bias", "variance"} <= {text.get_text().split("\n")[0] for text in figure.axes[0].texts}


def test_boltzmann_panels_show_the_experiment():
    experiment = boltzmann_experiment(spins=4, samples=[20], trials=5)
    figure = boltzmann_figure(experiment)
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    for axes, name in zip(figure.axes, ("ge", "model_error", "data_bias", "variance"), strict=True):
        edges, values = axes.lines[0].get_data()
        assert list(values) == pytest.approx([getattr(experiment.results[each, 20], name) for each in edges])
