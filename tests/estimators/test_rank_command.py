import json

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from symgeo import EpsilonPCA
from symgeo.cli import main
from symgeo.estimators.spectrum import decompose
from symgeo.estimators.summary import anisotropy, summarise
from symgeo.plots.spectrum import spectrum_and_loss

NOISE = np.random.default_rng(0).standard_normal((120, 12))
SPIKED = NOISE * [5, 4, *np.ones(10)]


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(values, *arguments):
        lines = [",".join(["site", *(f"x{i}" for i in range(values.shape[1]))])]
        lines += [",".join([f"s{i}", *map(str, row)]) for i, row in enumerate(values)]
        (tmp_path / "data.csv").write_text("\n".join(lines))
        return main(["rank", "data.csv", *arguments]), *capsys.readouterr()

    return run


def test_text(run):
    status, out, _ = run(SPIKED)
    assert status == 0
    for words in (
        "120 rows, 12 columns",
        "left out column 'site'",
        "signals        2",
        "2 (chosen",
        "does not describe",
        "above the",
    ):
        assert words in out
    assert "consistent with isotropic noise" in run(NOISE)[1]


def test_json_and_saved_model(run):
    record = json.loads(run(SPIKED, "--json", "--save", "model.npz")[1])
    assert (record["rank"], record["samples"], record["dim"], record["isotropic"]) == (2, 120, 12, False)
    assert record["epsilon"] == pytest.approx(1, abs=0.1)
    truth = multivariate_normal(cov=np.diag([25, 16, *np.ones(10)]))
    assert record["held_out_loss"] == pytest.approx(-truth.logpdf(SPIKED).mean(), abs=0.3)

    with np.load("model.npz") as saved:
        directions, floor = saved["components"], saved["epsilon"]
        covariance = directions.T * (saved["variances"] - floor) @ directions + floor * np.eye(12)
        assert list(saved["columns"]) == record["columns"] == [f"x{i}" for i in range(12)]
        np.testing.assert_allclose(saved["mean"], SPIKED.mean(axis=0))
    np.testing.assert_allclose(covariance, EpsilonPCA().fit(SPIKED).covariance_)


def test_standardizing_removes_the_units(run):
    correlated = NOISE + 2 * NOISE[:, :1]
    in_units = correlated * np.logspace(-4, 7, 12)
    plain = json.loads(run(correlated, "--standardize", "--json")[1])
    scaled = json.loads(run(in_units, "--standardize", "--json", "--save", "model.npz")[1])
    assert (scaled["rank"], scaled["held_out_loss"]) == (plain["rank"], pytest.approx(plain["held_out_loss"]))
    correlations = np.linalg.eigvalsh(np.corrcoef(correlated.T))[::-1]
    np.testing.assert_allclose(scaled["eigenvalues"], correlations * 120 / 119)
    with np.load("model.npz") as saved:
        np.testing.assert_allclose(saved["scale"], in_units.std(axis=0))
        np.testing.assert_allclose(saved["mean"] * saved["scale"], in_units.mean(axis=0))
    assert "constant or repeat" in run(np.column_stack([in_units, np.full(120, 0.1)]), "--standardize")[1]


def test_shrinkage(run):
    shares = [json.loads(run(SPIKED, "--json", "--shrinkage", rule)[1]) for rule in ("0.25", "nonlinear")]
    assert (shares[0]["shrinkage"], shares[0]["nonlinear"], shares[1]["nonlinear"]) == (0.25, False, True)


def test_rules(run):
    record = json.loads(run(NOISE, "--epsilon", "3/4", "--rank", "cutoff", "--assume-centered", "--json")[1])
    assert record["epsilon"] == 0.75
    assert record["rank"] == (np.linalg.eigvalsh(NOISE.T @ NOISE / 120) > 0.75).sum()


@pytest.mark.parametrize(
    ("values", "arguments", "note"),
    [
        (np.column_stack([SPIKED, np.ones(120)]), [], "constant or repeat"),
        (np.column_stack([SPIKED, SPIKED.sum(axis=1)]), [], "exactly in 12 dimension"),
        (NOISE * [1e4, *np.ones(11)], [], "--standardize"),
        (NOISE[:6], ["--rank", "9"], "only 5 directions"),
    ],
)
def test_notes(run, values, arguments, note):
    assert note in run(values, *arguments)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--epsilon", "0"], "positive"),
        (["--epsilon", "nan"], "positive"),
        (["--rank", "-1"], "whole number"),
        (["--rank", "13"], "more than the 12"),
        (["--shrinkage", "2"], "share from 0 to 1"),
        (["--shrinkage", "0.5", "--no-shrinkage"], "not both"),
        (["--plot", "plot.doc"], "must end in"),
        (["--save", "data.csv"], "must end in"),
        (["--save", "no/model.npz"], "cannot write"),
        (["--drop-rows", "5-2"], "range"),
        (["--drop-rows", "4-999"], "at least 3 rows"),
        (["--delimiter", "ab"], "single character"),
        (["--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_bad_input_is_one_line(run, arguments, message):
    status, out, err = run(SPIKED, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_plot_file(run, tmp_path):
    assert run(SPIKED, "--plot", "plot.svg")[0] == 0
    assert "cutoff at rank 2" in (tmp_path / "plot.svg").read_text()


def test_plotted_bulk_is_that_of_the_noise():
    data = 3 * np.random.default_rng(0).standard_normal((400, 100)) * [9, *np.ones(99)]
    left, _ = spectrum_and_loss(summarise(EpsilonPCA().fit(data), data)).axes
    (band,) = left.patches
    assert (band.get_y(), band.get_y() + band.get_height()) == pytest.approx((9 * 0.25, 9 * 2.25), rel=0.05)


@pytest.mark.parametrize("shape", [(96, 64), (20, 80), (200, 3)])
def test_noise_is_seldom_called_anisotropic(shape):
    rng = np.random.default_rng(0)
    assert sum(bool(anisotropy(decompose(rng.standard_normal(shape), centre=True))) for _ in range(200)) <= 2


def test_a_wide_spectrum_without_outliers_is_anisotropic():
    data = np.random.default_rng(0).standard_normal((400, 100)) * np.repeat([1, 0.01], [92, 8])
    assert "more spread out" in anisotropy(decompose(data, centre=True))
