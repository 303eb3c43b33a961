"""Time the Marchenko-Pastur numerics beside their peers, check that the answers agree, and print the tables of
docs/performance.md. Run it on a quiet machine: python benchmarks/speed.py

The exit status is 1 if a ratio is under its target.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import timeit
import venv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import mpmath
import numpy as np
from threadpoolctl import threadpool_limits

from symgeo import LimitSpectrum, MarchenkoPastur, collapse_threshold, wishart_eigenvalues
from symgeo.epsilon_pca import limit_errors, simulate

SYMGEO = [sys.executable, "-m", "symgeo"]
LONG = "simulate --dim 256 --samples 384 --epsilon 0.5 --trials 40000"
PEER_PACKAGE = "scikit-rmt==2.1.1"


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    ours: float
    theirs: float
    target: float


def timed(clock: str, work: Callable[[], Any], repeat: int) -> tuple[float, Any]:
    """The least time of several runs, and the answer."""
    answers = []
    times = timeit.repeat(lambda: answers.append(work()), timer=getattr(time, clock), number=1, repeat=repeat)
    return min(times), answers[-1]


def require(agree: Any, what: str) -> None:
    if not agree:
        sys.exit(f"the answers differ: {what}")


def threshold_by_quadrature(digits: int) -> mpmath.mpf:
    """One integral for each value of G, and a starting point that is right to two digits."""
    with mpmath.workdps(digits + 5):
        alpha = mpmath.mpf(2) / 3
        lower, upper = (1 - mpmath.sqrt(alpha)) ** 2, (1 + mpmath.sqrt(alpha)) ** 2

        def gap(floor: mpmath.mpf) -> mpmath.mpf:
            level = 1 / floor + mpmath.log(floor)
            return mpmath.quad(
                lambda u: (1 / u + mpmath.log(u) - level) * mpmath.sqrt((upper - u) * (u - lower)) / u, [floor, upper]
            )

        return mpmath.findroot(gap, (0.63, 0.631)).real


def thresholds(options: argparse.Namespace) -> Iterator[Row]:
    peer = {digits: timed(options.clock, partial(threshold_by_quadrature, digits), 3) for digits in (100, 300)}
    for engine, digits, target in ("arb", 100, 100), ("arb", 300, 300), ("mpmath", 100, 5):
        ours, value = timed(options.clock, partial(collapse_threshold, "2/3", digits=digits, engine=engine), 20)
        theirs, expected = peer[digits]
        require(abs(value - expected) < mpmath.mpf(10) ** -digits, f"the threshold to {digits} digits")
        yield Row(f"ε*(2/3), {digits} digits, {engine}", "`mpmath.findroot` over `quad`", ours, theirs, target)


def dense_spectra(dim: int, samples: int, trials: int) -> np.ndarray:
    generator = np.random.default_rng(1)
    draws = (generator.standard_normal((samples, dim)) for _ in range(trials))
    return np.array([np.linalg.eigvalsh(data.T @ data / samples)[::-1] for data in draws])


def spectra(options: argparse.Namespace) -> Iterator[Row]:
    for dim, trials, repeat, target in (64, 500, 20, 7), (1000, 4, 3, 8), (4000, 1, 2, 40):
        size = dim, dim * 3 // 2, trials
        ours, values = timed(options.clock, partial(wishart_eigenvalues, *size, seed=0), repeat)
        theirs, expected = timed(options.clock, partial(dense_spectra, *size), repeat)
        # No eigenvalue varies more than the largest, whose deviation is about 2.5 N^(-2/3).
        tolerance = 15 * dim ** (-2 / 3) / trials**0.5
        require(np.abs(values.mean(0) - expected.mean(0)).max() < tolerance, f"mean spectra at N = {dim}")
        yield Row(f"Wishart spectrum, N = {dim:,}", "dense `eigvalsh`", ours / trials, theirs / trials, target)


def literal_curve(trials: int) -> np.ndarray:
    """Equations 18 and 25 of the paper as they are written, for every draw and rank."""
    generator, errors = np.random.default_rng(1), np.empty((trials, 65))
    for trial in range(trials):
        data = generator.standard_normal((96, 64))
        values, vectors = np.linalg.eigh(data.T @ data / 96)
        for rank in range(65):
            model = (vectors * np.where(np.arange(64) >= 64 - rank, values, 0.5)) @ vectors.T
            errors[trial, rank] = (np.trace(np.linalg.inv(model)) - 64 + np.linalg.slogdet(model)[1]) / 2
    return errors.mean(axis=0)


def curves(options: argparse.Namespace) -> Iterator[Row]:
    ours, result = timed(options.clock, partial(simulate, 64, 96, 0.5, trials=800, seed=0), 10)
    theirs, expected = timed(options.clock, partial(literal_curve, 800), 1)
    require(np.all(np.abs(result.ge - expected) < 6 * result.ge_stderr + 1e-10), "Figure 3")
    yield Row("Figure 3, 800 draws, all ranks", "the literal matrices", ours, theirs, 100)


def silverstein_density(truth: np.ndarray, alpha: float, points: np.ndarray) -> np.ndarray:
    """The usual way: iterate Silverstein's equation, just off the real axis, at each point until it settles."""
    z = points * (1 + 1e-10j)
    v, active = -1 / (points * (1 + 1j)), np.arange(len(points))
    while len(active):
        updated = 1 / (alpha * np.mean(truth / (1 + truth * v[active, None]), axis=1) - z[active])
        moving = np.abs(updated - v[active]) > 1e-10 * np.abs(updated)
        v[active] = (v[active] + updated) / 2
        active = active[moving]
    return v.imag / (alpha * np.pi)


def clusters(count: int) -> np.ndarray:
    return np.concatenate([np.linspace(1, 2, count // 2), np.linspace(30, 40, count // 2)])


def any_covariance(options: argparse.Namespace) -> Iterator[Row]:
    truth = clusters(5000)
    points = LimitSpectrum(truth, 0.5).ppf((np.arange(500) + 0.5) / 500)
    ours, values = timed(options.clock, lambda: LimitSpectrum(truth, 0.5).pdf(points), 5)
    theirs, expected = timed(options.clock, partial(silverstein_density, truth, 0.5, points), 1)
    require(np.allclose(values, expected, rtol=0, atol=1e-8), "the limiting density")
    yield Row("Density of 5,000 true values, 500 points", "fixed-point iteration", ours, theirs, 10)


def limit_spectra(options: argparse.Namespace) -> None:
    """The law, the error at every rank and the optimum. The error at full rank is known, whatever the truth."""

    def everything(truth: np.ndarray, alpha: float) -> tuple[int, float]:
        limit, floor = LimitSpectrum(truth, alpha), float(np.median(truth))
        limit.optimum(floor)
        return len(limit.intervals), limit.error(floor, np.linspace(0, 1, len(truth) + 1))[-1]

    truths = {
        "two clusters": clusters(5000),
        "power law k^-2": np.arange(1.0, 5001) ** -2,
        "geometric, over 12 decades": np.geomspace(1e-12, 1, 5000),
    }
    print("\n| 5,000 true values | α | intervals | time | error at full rank |\n|---|--:|--:|--:|--:|")
    for (name, truth), alpha in product(truths.items(), (0.5, 0.1, 0.01)):
        seconds, (intervals, full) = timed(options.clock, partial(everything, truth, alpha), 2)
        error = abs(full - limit_errors(alpha, 1, 1).ge)
        require(error < 1e-8, f"the error at full rank, for {name}")
        print(f"| {name} | {alpha} | {intervals:,} | {duration(seconds)} | {error:.0e} |", flush=True)


def distribution(options: argparse.Namespace) -> Iterator[Row]:
    law, generator = MarchenkoPastur(2 / 3), np.random.default_rng(0)
    points, levels = generator.uniform(*law.edges, 100_000), generator.random(100_000)
    with tempfile.TemporaryDirectory() as folder:
        python, archive = options.peer_python, Path(folder, "task.npz")
        if python is None:
            venv.create(Path(folder, "peer"), with_pip=True)
            python = Path(folder, "peer", "bin", "python")
            subprocess.run([python, "-m", "pip", "install", "--quiet", PEER_PACKAGE], check=True, stdout=sys.stderr)
        np.savez(archive, alpha=law.alpha, points=points, levels=levels[:2000])
        subprocess.run([python, Path(__file__).with_name("rmt_peer.py"), archive, options.clock], check=True)
        peer = dict(np.load(archive))
    ours, values = timed(options.clock, partial(law.cdf, points), 20)
    require(np.allclose(values, peer["cdf"], rtol=0, atol=1e-10), "cdf")
    yield Row("`cdf`, 100,000 points", "scikit-rmt", ours, float(peer["cdf_seconds"]), 1)
    ours, values = timed(options.clock, partial(law.ppf, levels), 20)
    require(np.allclose(values[:2000], peer["ppf"], rtol=0, atol=1e-9), "ppf")
    yield Row("`ppf`, 100,000 points", "scikit-rmt (50 × its time for 2,000)", ours, 50 * peer["ppf_seconds"], 1000)


# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL, check=True)
wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(wall, usage.ru_utime + usage.ru_stime, peak, file=sys.stderr)
"""


def run(command: list[str]) -> tuple[bytes, float, float, float]:
    """A command's output, wall seconds, CPU seconds and peak megabytes."""
    done = subprocess.run([sys.executable, "-c", MEASURE, *command], capture_output=True)
    if done.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    wall, cpu, peak = map(float, done.stderr.split())
    return done.stdout, wall, cpu, peak / 1e6


def workers(options: argparse.Namespace) -> Iterator[Row]:
    command = [*SYMGEO, *LONG.split(), "--json", "--jobs"]
    (one, theirs, *_), (two, ours, *_) = run([*command, "1"]), run([*command, "2"])
    require(one == two, "one job and two")
    yield Row("40,000 trials at N = 256, `--jobs 2`", "`--jobs 1`", ours, theirs, 1.6)


def start_up(options: argparse.Namespace) -> Iterator[Row]:
    def seconds(*command: str) -> float:
        return min(run(list(command))[1 if options.clock == "perf_counter" else 2] for _ in range(7))

    theirs, peer = seconds(sys.executable, "-c", "import sympy"), '`python -c "import sympy"`'
    yield Row("`symgeo --help`", peer, seconds(*SYMGEO, "--help"), theirs, 1)
    yield Row("`symgeo table --alpha 2/3`", peer, seconds(*SYMGEO, "table", "--alpha", "2/3"), theirs, 0.5)


COMPARISONS = {
    part.__name__: part for part in (thresholds, spectra, curves, any_covariance, distribution, workers, start_up)
}
LARGE = [
    "table --alpha 2/3 --digits 10000",
    "table --alpha 0.00005:0.99995:0.0001",
    "simulate --dim 64 --samples 96 --epsilon 0.5 --trials 800",
    "simulate --dim 64 --samples 96 --epsilon 0.5 --trials 8000",
    "simulate --dim 64 --samples 96 --epsilon 0.5 --trials 80000",
    "simulate --dim 640 --samples 960 --epsilon 0.5 --trials 800",
    "simulate --dim 20000 --samples 30000 --epsilon 0.5 --trials 2",
]


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=[*COMPARISONS, "limits", "large"], help="run just this part")
    parser.add_argument("--peer-python", help=f"a Python that has {PEER_PACKAGE}; by default one is set up for the run")
    parser.add_argument("--cpu", dest="clock", action="store_const", const="process_time", help="CPU time, not wall")
    parser.set_defaults(clock="perf_counter")
    options = parser.parse_args()
    chosen, missed = options.only or [*COMPARISONS, "limits", "large"], False

    print("| work | symgeo | peer | peer's time | ratio | target |\n|---|--:|---|--:|--:|--:|")
    with threadpool_limits(1):
        for row in (row for name in chosen if name in COMPARISONS for row in COMPARISONS[name](options)):
            ratio = row.theirs / row.ours
            missed |= ratio < row.target
            times = duration(row.ours), row.peer, duration(row.theirs)
            print(f"| {row.work}", *times, f"{float(f'{ratio:.3g}'):,g}×", f"{row.target:,g}× |", sep=" | ", flush=True)
        if "limits" in chosen:
            limit_spectra(options)
    if "large" in chosen:
        print("\n| command | time | peak memory |\n|---|--:|--:|")
        for command in LARGE:
            _, wall, cpu, megabytes = run([*SYMGEO, *command.split()])
            seconds = wall if options.clock == "perf_counter" else cpu
            print(f"| `symgeo {command}` | {duration(seconds)} | {megabytes:.0f} MB |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
