"""The split of KL generalization error into model error, data bias and variance."""

from symgeo.decomposition.boltzmann import BoltzmannMachine
from symgeo.decomposition.conformance import check_family
from symgeo.decomposition.discrete import Discrete
from symgeo.decomposition.experiment import BoltzmannExperiment, boltzmann_experiment
from symgeo.decomposition.exponential import Categorical, ExponentialFamily
from symgeo.decomposition.gaussian import DiagonalGaussian, DiamondGaussian, EigenEpsilonPCA, FullGaussian, Gaussian
from symgeo.decomposition.interface import Distribution, Family, Projection
from symgeo.decomposition.rbm import RestrictedBoltzmannMachine
from symgeo.decomposition.split import Decomposition, StandardErrors, decompose

__all__ = [
    "BoltzmannExperiment",
    "BoltzmannMachine",
    "Categorical",
    "Decomposition",
    "DiagonalGaussian",
    "DiamondGaussian",
    "Discrete",
    "Distribution",
    "EigenEpsilonPCA",
    "ExponentialFamily",
    "Family",
    "FullGaussian",
    "Gaussian",
    "Projection",
    "RestrictedBoltzmannMachine",
    "StandardErrors",
    "boltzmann_experiment",
    "check_family",
    "decompose",
]
