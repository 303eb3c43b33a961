"""The power of the Monte Carlo tests of the bundled proofs: `python benchmarks/power.py [RUNS]`.

Each run has its own seed, and so its own parameters and samples.
"""

import sys
from importlib import import_module
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
sampling = import_module("properties.sampling")
IDENTITIES = import_module("properties.test_sampled").IDENTITIES


def least_error_caught(found: list) -> float:
    """The relative error beyond which this run rejects the formula, in whichever direction is worse."""
    limits = [sorted((each.measured + sign * each.tolerance) / each.predicted for sign in (-1, 1)) for each in found]
    return max(1 - max(low for low, _ in limits), min(high for _, high in limits) - 1)


def main(runs: int) -> None:
    results: dict[str, list] = {name: [] for name in IDENTITIES}
    for seed in range(1, runs + 1):
        for name, identity in IDENTITIES.items():
            results[name].append(sampling.comparisons(name, identity, seed))
    print("| identity | false alarms | 2% caught | least error caught: median | worst |\n|---|---|---|---|---|")
    for name, found in results.items():
        alarms = sum(not sampling.passes(each) for each in found)
        caught = sum(not sampling.passes(each, factor) for each in found for factor in (0.98, 1.02))
        least = [least_error_caught(each) for each in found]
        print(f"| {name} | {alarms} of {runs} | {caught} of {2 * runs} | {median(least):.2%} | {max(least):.2%} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
