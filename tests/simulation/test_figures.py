import numpy as np
import pytest

from symgeo.plots import phase_figure, spike_figure, spiked_phase_figure, style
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


def test_the_spike_figure_shows_a_floor_that_is_the_best_cutoff_and_one_that_is_not():
    low, high = (axes.lines[-2:] for axes in spike_figure(trials=30).axes[:2])
    np.testing.assert_allclose(low[0].get_xdata(), low[1].get_xdata(), atol=1)
    assert high[0].get_xdata().tolist() == [0, 1, 1]
    assert (high[0].get_ydata()[-1], high[1].get_ydata()[-1]) == pytest.approx((1.25, 2.73), abs=0.06)


@pytest.mark.slow
def test_simulated_phases_with_a_spike_lie_in_the_predicted_regions():
    found = set()
    for axes in spiked_phase_figure(24, spike=6, trials=200).axes:
        inside = []
        for region, group in zip(axes.collections[::2], axes.collections[1::2], strict=True):
            if len(group.get_offsets()):
                found.add(group.get_label())
                inside += region.get_paths()[0].contains_points(group.get_offsets()).tolist()
        assert len(inside) == 200
        assert np.mean(inside) > 0.95
    assert found == {"retain-all", "interior", "spike only", "collapse"}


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
