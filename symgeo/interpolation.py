"""The risk of the minimum-norm interpolator: its three terms, their bounds, and simulators."""

from symgeo.numerics.interpolation import (
    aligned_risk,
    effective_rank,
    interpolation_risk,
    random_design_risk,
    tail_bounds,
    tail_rank,
)
from symgeo.simulation.interpolation import simulate_random_design, simulate_risk

__all__ = [
    "aligned_risk",
    "effective_rank",
    "interpolation_risk",
    "random_design_risk",
    "simulate_random_design",
    "simulate_risk",
    "tail_bounds",
    "tail_rank",
]
