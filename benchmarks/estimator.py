"""EpsilonPCA beside scikit-learn's Ledoit-Wolf and PCA: accuracy on known truths, on real data, and speed.

Run `python benchmarks/estimator.py [truths|real|speed]...`. The output is Markdown, as in docs/data.md.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from scipy.linalg import toeplitz
from sklearn import datasets
from sklearn.base import BaseEstimator
from sklearn.covariance import LedoitWolf
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from symgeo import EpsilonPCA

DIM, SAMPLES, DRAWS = 64, 96, 50
GAIN = "gain on Ledoit-Wolf"
MODELS: dict[str, Callable[[], BaseEstimator]] = {
    "EpsilonPCA": EpsilonPCA,
    "with shrinkage=0": lambda: EpsilonPCA(shrinkage=0),
    "Ledoit-Wolf": LedoitWolf,
    'PCA("mle")': lambda: PCA("mle"),
}


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def spiked(*spikes: float) -> np.ndarray:
    return np.diag([*spikes, *np.ones(DIM - len(spikes))])


def kl(truth: np.ndarray, model: BaseEstimator) -> float:
    ratio = np.linalg.solve(model.get_covariance() if isinstance(model, PCA) else model.covariance_, truth)
    return (np.trace(ratio) - len(truth) - np.linalg.slogdet(ratio)[1]) / 2


def truths() -> None:
    """Mean KL from the truth to the fitted covariance."""
    cases = {
        "identity": np.eye(DIM),
        "7 × identity": 7 * np.eye(DIM),
        "spikes 25, 16, 9": spiked(25, 16, 9),
        "spikes 5, 4, 3": spiked(5, 4, 3),
        "one spike of 3": spiked(3),
        "eight spikes of 2": spiked(*[2] * 8),
        **{f"AR(1), {rho}": toeplitz(rho ** np.arange(DIM)) for rho in (0.2, 0.3, 0.5, 0.7, 0.9)},
        **{f"equicorrelation {rho}": rho + (1 - rho) * np.eye(DIM) for rho in (0.05, 0.5)},
        **{f"power law k^-{power}": np.diag(np.arange(1.0, DIM + 1) ** -power) for power in (0.5, 1, 2)},
    }
    header("truth", *MODELS, GAIN)
    rng = np.random.default_rng(2024)
    for name, truth in cases.items():
        draws = rng.standard_normal((DRAWS, SAMPLES, DIM)) @ np.linalg.cholesky(truth).T
        losses = np.array([[kl(truth, model().fit(data)) for model in MODELS.values()] for data in draws])
        row(name, *(f"{mean:.2f}" for mean in losses.mean(axis=0)), gain(-losses))


def gain(scores: np.ndarray) -> str:
    """The mean advantage of EpsilonPCA over Ledoit-Wolf on the same data, with its standard error."""
    differences = scores[:, 0] - scores[:, list(MODELS).index("Ledoit-Wolf")]
    return f"{differences.mean():+.2f} ± {differences.std(ddof=1) / len(differences) ** 0.5:.2f}"


def score(model: BaseEstimator, test: np.ndarray) -> float:
    try:
        return model.score(test)
    except np.linalg.LinAlgError:  # a singular covariance gives rows outside its span no density
        return -np.inf


def real() -> None:
    """Log-likelihood of a test row, over 20 random splits, each standardised by its training rows."""
    header("data", "training rows", *MODELS, GAIN)
    rng = np.random.default_rng(2024)
    for name in ("iris", "wine", "diabetes", "breast_cancer", "digits"):
        data = getattr(datasets, f"load_{name}")().data
        for size in (max(10, 3 * data.shape[1] // 2), len(data) // 2):
            scores = []
            for _ in range(20):
                train, test = np.split(rng.permutation(data), [size])
                scaler = StandardScaler().fit(train)
                train, test = scaler.transform(train), scaler.transform(test)
                scores.append([score(model().fit(train), test) for model in MODELS.values()])
            means = np.mean(scores, axis=0)
            cells = (f"**{mean:.2f}**" if round(mean, 2) == round(means.max(), 2) else f"{mean:.2f}" for mean in means)
            row(f"{name.replace('_', ' ')} ({data.shape[1]} columns)", size, *cells, gain(np.array(scores)))


def seconds(model: BaseEstimator, data: np.ndarray) -> float:
    times = []
    for _ in range(3 if data.size > 100_000 else 30):
        start = time.process_time()
        model.fit(data)
        times.append(time.process_time() - start)
    return min(times)


def speed() -> None:
    """CPU time of `fit` on one thread, as a multiple of full-solver PCA's."""
    models = {"ε and rank fixed": EpsilonPCA(0.5, 10), "ε fixed, cutoff": EpsilonPCA(0.5, "cutoff")}
    models |= {"ε fixed, phase": EpsilonPCA(0.5, "phase"), "ε fixed, auto": EpsilonPCA(0.5), "all auto": EpsilonPCA()}
    header("rows × columns", "PCA, ms", *models)
    rng = np.random.default_rng(2024)
    for shape in ((96, 64), (1000, 200), (2000, 500), (1000, 1000), (5000, 300), (20_000, 50), (200, 50_000)):
        data = rng.standard_normal(shape)
        peer = seconds(PCA(svd_solver="full"), data)
        ratios = (f"{seconds(model, data) / peer:.2f}" for model in models.values())
        row(f"{shape[0]:,} × {shape[1]:,}", f"{1000 * peer:.1f}", *ratios)
    tracemalloc.start()
    EpsilonPCA().fit(data).score(data)
    print(f"\nPeak memory to fit and score the last: {tracemalloc.get_traced_memory()[1] / data.nbytes:.1f} × the data")
    tracemalloc.stop()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (truths, real, speed)}
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
