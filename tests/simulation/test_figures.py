import numpy as np
import pytest

from symgeo.plots import phase_figure, spike_figure, style
from symgeo.proofs import experiments


def test_the_markers_of_the_phase_diagram_lie_in_their_regions():
    for axes in phase_figure().axes:
        regions, markers = axes.collections[::2], axes.collections[1::2]
        assert sum(len(group.get_offsets()) for group in markers) == 22 * 22
        for region, group in zip(regions, markers, strict=True):
            assert len(group.get_offsets()) > 10
            assert region.get_paths()[0].contains_points(group.get_offsets()).all()


def test_the_curves_of_figure_three_add_up():
    total, *parts = (line.get_ydata() for line in experiments.figure.draw().axes[0].lines[:4])
    np.testing.assert_allclose(total, np.sum(parts, axis=0), rtol=0, atol=1e-12)
    assert np.argmin(total) == 40


def test_the_cutoff_in_the_spike_figure_stays_at_the_floor():
    _, last_kept, first_dropped = spike_figure(trials=60).axes[1].lines
    np.testing.assert_allclose((last_kept.get_ydata() + first_dropped.get_ydata()) / 2, 0.5, atol=0.03)


def test_an_interrupted_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    def interrupted(path, **options):
        path.write_text("half")
        raise KeyboardInterrupt

    figure, path = style.new_figure(), tmp_path / "figure.pdf"
    path.write_text("earlier")
    monkeypatch.setattr(figure, "savefig", interrupted)
    with pytest.raises(KeyboardInterrupt):
        style.save(figure, path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("figure.pdf", "earlier")]
