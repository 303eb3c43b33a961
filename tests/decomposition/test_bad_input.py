import numpy as np
import pytest

from symgeo.decomposition import (
    BoltzmannMachine,
    Categorical,
    DiagonalGaussian,
    DiamondGaussian,
    Discrete,
    ExponentialFamily,
    FullGaussian,
    Gaussian,
    RestrictedBoltzmannMachine,
    boltzmann_experiment,
    decompose,
)
from symgeo.errors import InputError

COIN, COINS, UNIT = Discrete([0.5, 0.5]), Categorical(2), Gaussian(np.eye(2))
CASES = {
    "not positive definite": lambda: Gaussian([[1, 2], [2, 1]]),
    "covariance is not positive": lambda: Gaussian(np.outer([0.1, 0.7], [0.1, 0.7])),
    "not symmetric": lambda: Gaussian([[1, 0.5], [0, 1]]),
    "must be square": lambda: Gaussian([[1, 0]]),
    r"finite, but entry \[1, 1\]": lambda: Gaussian([[1, 0], [0, np.nan]]),
    "real numbers": lambda: Gaussian([[1j]]),
    "sum to 1": lambda: Discrete([1, 2]),
    "entry 0 is -1": lambda: Discrete([-1, 2]),
    "rank must be from 0 to 2": lambda: DiamondGaussian(2, rank=3, epsilon=1),
    "epsilon must be": lambda: DiamondGaussian(2, rank=1, epsilon=0),
    "prior must be": lambda: Categorical(2, prior=0),
    "spins must be from 1 to 22": lambda: BoltzmannMachine(100),
    "given twice": lambda: BoltzmannMachine(3, edges=[(0, 1), (1, 0)]),
    "to itself": lambda: BoltzmannMachine(3, edges=[(1, 1)]),
    r"edge \(1, 3\)": lambda: BoltzmannMachine(3, edges=[(1, 3)]),
    "pairs of spins": lambda: BoltzmannMachine(3, edges=[0, 1]),
    "must have 6 entries": lambda: BoltzmannMachine(3).model([1]),
    "state numbers": lambda: BoltzmannMachine(2).fit([-1, 1]),
    "model is not a member": lambda: BoltzmannMachine(2, edges=[]).parameters(Discrete([0.4, 0.1, 0.1, 0.4])),
    "hidden must be": lambda: RestrictedBoltzmannMachine(10, 20),
    "base must be positive": lambda: ExponentialFamily([[0], [1]], base=[0, 1]),
    "2 columns": lambda: FullGaussian(2).fit(np.ones((5, 3))),
    "truth must be": lambda: decompose(np.eye(2), FullGaussian(2), [UNIT]),
    "instance of Family": lambda: decompose(UNIT, FullGaussian, [UNIT]),
    "expected a Discrete on 2": lambda: decompose(UNIT, COINS, [COIN]),
    "model 1: expected a Gaussian in 2": lambda: decompose(UNIT, FullGaussian(2), [UNIT, Gaussian([[1]])]),
    "model 0 is not a member": lambda: decompose(UNIT, DiagonalGaussian(2), [Gaussian([[2, 1], [1, 2]])]),
    "infinite: model 1": lambda: decompose(COIN, COINS, [COIN, Discrete([1, 0])]),
    "model 0 must be": lambda: decompose(COIN, COINS, learner=np.mean, samples=3),
    "models is empty": lambda: decompose(COIN, COINS, []),
    "list of distributions": lambda: decompose(COIN, COINS, COIN),
    "not both": lambda: decompose(COIN, COINS, [COIN], samples=3),
    "or samples": lambda: decompose(COIN, COINS),
    "non-negative and not all zero": lambda: decompose(COIN, COINS, [COIN], weights=[0]),
    "trials must be": lambda: decompose(COIN, COINS, samples=3, trials=1),
    "each sample size": lambda: boltzmann_experiment(samples=[0]),
}


@pytest.mark.parametrize("message", CASES)
def test_error_names_the_cause(message):
    with pytest.raises(InputError, match=message):
        CASES[message]()


def test_a_model_of_weight_zero_does_not_count():
    assert decompose(COIN, COINS, [COIN, Discrete([1, 0])], weights=[3, 0]).ge == 0
