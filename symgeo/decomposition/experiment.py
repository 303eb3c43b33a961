"""Boltzmann machines of growing connectivity, trained on samples of a small Ising model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from symgeo.decomposition import inputs
from symgeo.decomposition.boltzmann import MOST_SPINS, BoltzmannMachine
from symgeo.decomposition.split import Decomposition, decompose
from symgeo.errors import InputError
from symgeo.numerics.checks import positive_number


@dataclass(frozen=True, kw_only=True)
class BoltzmannExperiment:
    """`results[edges, samples]` is the decomposition for the machine with that many edges, at that sample size."""

    spins: int
    coupling: float
    trials: int
    edges: tuple[int, ...]
    samples: tuple[int, ...]
    results: dict[tuple[int, int], Decomposition]

    def best_edges(self, samples: int) -> int:
        """The connectivity with the least estimated error at one of the sample sizes."""
        if samples not in self.samples:
            raise InputError(f"samples must be one of {self.samples}, not {samples!r}")
        return min(self.edges, key=lambda edges: self.results[edges, samples].ge)


def boltzmann_experiment(
    *,
    spins: int = 9,
    coupling: float = 0.4,
    samples: Sequence[int] = (32, 128, 512, 2048),
    trials: int = 300,
    seed: int = 0,
) -> BoltzmannExperiment:
    """Decompose the error for a ring of spins with no field, where spins at distance d have coupling `coupling`/d^2.

    The machines join all spins up to distance 0, 1, 2, ..., so only the last contains the truth. At each sample size
    they all see the same training sets, which makes their differences more precise than their standard errors suggest.
    """
    spins = inputs.count("spins", spins, 2, MOST_SPINS)
    coupling = positive_number("coupling", coupling)
    inputs.real_array("samples", samples, 1)
    sizes = tuple(sorted({inputs.count("each sample size", size, 1) for size in samples}))
    distances = {(i, j): min(j - i, spins - j + i) for i, j in combinations(range(spins), 2)}
    truth = BoltzmannMachine(spins).model([0] * spins + [coupling / distance**2 for distance in distances.values()])
    machines = [
        BoltzmannMachine(spins, edges=[edge for edge, distance in distances.items() if distance <= reach])
        for reach in range(spins // 2 + 1)
    ]
    seeds = inputs.generator(seed).integers(2**63, size=len(sizes))
    results = {
        (len(machine.edges), size): decompose(truth, machine, samples=size, trials=trials, seed=int(data_seed))
        for size, data_seed in zip(sizes, seeds, strict=True)
        for machine in machines
    }
    edges = tuple(len(machine.edges) for machine in machines)
    return BoltzmannExperiment(
        spins=spins, coupling=coupling, trials=trials, edges=edges, samples=sizes, results=results
    )
