"""How often `n_signals_` is exactly right on factor models, beside parallel analysis and Gavish and Donoho's threshold.

Run `python benchmarks/signals.py [DRAWS [SEED]]`. The output is Markdown, as in docs/data.md.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from symgeo import EpsilonPCA, MarchenkoPastur
from symgeo.epsilon_pca import gavish_donoho_cutoff

SHAPES = (60, 10), (500, 20), (200, 50), (2000, 25), (40, 120)


@dataclass(frozen=True)
class Truth:
    strengths: tuple[float, ...]
    """Each factor's squared loadings, summed, in units of the least that can be detected in noise of variance 1."""
    noise_range: float = 1
    """The ratio of the largest noise variance to the least."""
    mixed_units: bool = False
    heavy_tails: bool = False
    blocks: bool = False
    """Each column loads on one factor only, as the items of a survey do."""

    def draw(self, rng: np.random.Generator, samples: int, dim: int) -> np.ndarray:
        factors = len(self.strengths)
        loadings = rng.standard_normal((dim, factors))
        if self.blocks:
            loadings = rng.uniform(0.6, 1, (dim, 1)) * (np.arange(dim)[:, None] % factors == np.arange(factors))
        # However many rows there are, a factor is no weaker than a table of 4 rows to a column would need.
        sizes = np.multiply(self.strengths, np.sqrt(max(dim / samples, 1 / 4)))
        loadings = np.linalg.qr(loadings).Q * np.sqrt(sizes)
        noise = (
            rng.standard_t(5, (samples, dim)) * 0.6**0.5 if self.heavy_tails else rng.standard_normal((samples, dim))
        )
        data = rng.standard_normal((samples, factors)) @ loadings.T + noise * self.noise_range ** rng.uniform(
            -0.25, 0.25, dim
        )
        return data * 10 ** rng.uniform(-2, 2, dim) if self.mixed_units else data


TRUTHS = {
    "noise": Truth(()),
    "unequal noise": Truth((), 10),
    "unequal noise, heavy tails": Truth((), 10, heavy_tails=True),
    "1 factor, unequal noise": Truth((10,), 10),
    "3 factors": Truth((20, 14, 10)),
    "3 factors, unequal noise": Truth((20, 14, 10), 10),
    "3 factors, very unequal noise": Truth((20, 14, 10), 100),
    "3 factors, mixed units": Truth((20, 14, 10), 10, mixed_units=True),
    "3 factors, heavy tails": Truth((20, 14, 10), 10, heavy_tails=True),
    "3 blocks, unequal noise": Truth((10, 10, 10), 4, blocks=True),
    "3 weak factors": Truth((4, 3, 3)),
    "3 weak factors, unequal noise": Truth((4, 3, 3), 10),
    "1 dominant and 2 small": Truth((200, 8, 6)),
    "1 dominant and 2 small, unequal noise": Truth((200, 8, 6), 10),
}


def eigenvalues(data: np.ndarray) -> np.ndarray:
    centred = data - data.mean(axis=0)
    gram = centred.T @ centred if len(data) > data.shape[1] else centred @ centred.T
    return np.linalg.eigvalsh(gram)[::-1][: len(data) - 1] / (len(data) - 1)


def standardised(data: np.ndarray) -> np.ndarray:
    return data / data.std(axis=0, ddof=1)


@cache
def noise_percentiles(shape: tuple[int, int]) -> np.ndarray:
    rng = np.random.default_rng(0)
    return np.percentile([eigenvalues(standardised(rng.standard_normal(shape))) for _ in range(500)], 95, axis=0)


def parallel_analysis(data: np.ndarray) -> int:
    """Horn's method, with the 95th percentile of each eigenvalue of the correlations of noise."""
    return int(np.argmin(np.append(eigenvalues(standardised(data)) > noise_percentiles(data.shape), False)))


@cache
def cutoff_over_median(ratio: float) -> float:
    return gavish_donoho_cutoff(ratio) / MarchenkoPastur(ratio).median()


def gavish_donoho(data: np.ndarray) -> int:
    """Their rule for an unknown noise level, which is read from the median."""
    values, (small, large) = eigenvalues(data), sorted((len(data) - 1, data.shape[1]))
    return int((values > cutoff_over_median(small / large) * np.median(values)).sum())


METHODS: dict[str, Callable[[np.ndarray], int]] = {
    "`n_signals_`": lambda data: EpsilonPCA(1.0, 0).fit(data).n_signals_,
    "parallel analysis": parallel_analysis,
    "Gavish-Donoho": gavish_donoho,
    "Gavish-Donoho, standardised": lambda data: gavish_donoho(standardised(data)),
}


def main(draws: int = 40, seed: int = 2025) -> None:
    rng, table = np.random.default_rng(seed), []
    print("| truth |", " | ".join(METHODS), "|\n" + "|---" + "|--:" * len(METHODS) + "|")
    for name, truth in TRUTHS.items():
        tables = (truth.draw(rng, *shape) for shape in SHAPES for _ in range(draws))
        right = [[method(data) == len(truth.strengths) for method in METHODS.values()] for data in tables]
        table.append(np.mean(right, axis=0))
        print("|", name, "|", " | ".join(f"{share:.1%}" for share in table[-1]), "|", flush=True)
    print("| all |", " | ".join(f"{share:.1%}" for share in np.mean(table, axis=0)), "|")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))
