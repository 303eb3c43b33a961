import math
import tracemalloc
from itertools import combinations, product

import numpy as np
import pytest
from scipy import special, stats

from symgeo.decomposition import (
    BoltzmannMachine,
    Categorical,
    Discrete,
    ExponentialFamily,
    Family,
    Projection,
    RestrictedBoltzmannMachine,
    boltzmann_experiment,
    decompose,
)

NON_CONSTANT = Discrete(np.array([0, 1, 1, 1, 1, 1, 1, 0]) / 6)


def pair_statistics(spins):
    states = np.array(list(product((-1, 1), repeat=spins)))
    return np.column_stack([states, *(states[:, i] * states[:, j] for i, j in combinations(range(spins), 2))])


def test_hidden_variables_give_negative_bias():
    models = [Discrete([4 / 11 if state in (seen, 7 - seen) else 1 / 22 for state in range(8)]) for seen in range(1, 7)]
    split = decompose(NON_CONSTANT, RestrictedBoltzmannMachine(3, 1), models, weights=[1] * 6)
    assert split.data_bias == pytest.approx(math.log(686 / 729) / 3, abs=1e-9)
    assert split.data_bias_kl == pytest.approx(0.0568, abs=1e-4)
    assert split.mixture.probabilities * 14 == pytest.approx([1, 2, 2, 2, 2, 2, 2, 1])
    assert np.sort(split.projection.probabilities) * 18 == pytest.approx([1, 1, 2, 2, 2, 2, 4, 4], abs=1e-5)
    assert split.local
    assert split.curved
    assert not RestrictedBoltzmannMachine(3, 1).contains(split.mixture)


def test_rbm_is_the_marginal_of_its_joint_machine_and_fits_its_members_globally():
    rbm = RestrictedBoltzmannMachine(3, 2)
    parameters = np.random.default_rng(0).normal(size=11)
    marginal = rbm.joint.model(parameters).probabilities.reshape(8, 4).sum(axis=1)
    assert rbm.model(parameters).probabilities == pytest.approx(marginal)
    assert rbm.parameters(rbm.model(parameters)) == pytest.approx(parameters)
    model, local = rbm.project(Discrete(marginal))
    assert not local
    assert model.probabilities == pytest.approx(marginal, abs=1e-6)


def test_boltzmann_transform_matches_plain_enumeration():
    rng = np.random.default_rng(0)
    machine, statistics = BoltzmannMachine(7), pair_statistics(7)
    parameters = rng.normal(size=28)
    model = machine.model(parameters)
    assert model.probabilities == pytest.approx(special.softmax(statistics @ parameters))
    assert machine.parameters(Discrete(model.probabilities)) == pytest.approx(parameters)
    assert np.array_equal(machine.configurations(range(128)), statistics[:, :7])
    truth = Discrete(rng.dirichlet(np.ones(128)))
    for family in (machine, ExponentialFamily(statistics)):
        moments = family.project(truth).model.probabilities @ statistics
        assert moments == pytest.approx(truth.probabilities @ statistics, abs=1e-10)


def test_twenty_spins_match_the_solved_chain():
    chain = BoltzmannMachine(20, edges=[(i, i + 1) for i in range(19)])
    truth = chain.model([0] * 20 + [0.5] * 19)
    assert truth.entropy() == pytest.approx(math.log(2) + 19 * stats.bernoulli(special.expit(1)).entropy())
    halves = BoltzmannMachine(20, edges=[(i, i + 1) for i in range(19) if i != 9])
    lost = math.log(2) - stats.bernoulli(special.expit(1)).entropy()
    assert truth.kl(halves.project(truth).model) == pytest.approx(lost)


def test_an_ensemble_does_not_hold_its_tables():
    machine = BoltzmannMachine(14, edges=[])
    models = [machine.model(fields) for fields in np.random.default_rng(0).normal(size=(100, 14))]
    tracemalloc.start()
    decompose(models[0], machine, models)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25 * 8 * machine.states


def test_projection_at_infinite_parameters_is_approached():
    split = decompose(NON_CONSTANT, BoltzmannMachine(3), samples=10, trials=5, seed=0)
    assert split.model_error == pytest.approx(0, abs=1e-10)
    assert split.flatness_gap == pytest.approx(0, abs=1e-9)


def test_redundant_and_badly_scaled_statistics_give_the_binomial():
    heads = np.arange(7.0)
    statistics = np.column_stack([1e-9 * heads, 1e9 * heads + 5, np.full(7, 0.1)])
    family = ExponentialFamily(statistics, base=special.comb(6, heads))
    model = family.project(Discrete([0.5, 0, 0, 0.25, 0, 0, 0.25])).model
    assert model.probabilities == pytest.approx(stats.binom.pmf(heads, 6, 0.375))
    assert family.model(family.parameters(model)).probabilities == pytest.approx(model.probabilities)
    assert family.model([1e9, 0, 3]).probabilities == pytest.approx(stats.binom.pmf(heads, 6, special.expit(1)))


def test_sampled_coin_agrees_with_the_sum_over_all_datasets():
    truth, family, heads = Discrete([0.8, 0.2]), Categorical(2, prior=2), np.arange(7)
    chances, estimates = stats.binom.pmf(heads, 6, 0.2), (heads + 1) / 8
    exact = decompose(truth, family, [Discrete([1 - each, each]) for each in estimates], weights=chances)
    centre = special.expit(chances @ special.logit(estimates))
    assert exact.data_bias == pytest.approx(stats.entropy([0.8, 0.2], [1 - centre, centre]))
    assert exact.cross_entropy == pytest.approx(-chances @ (0.2 * np.log(estimates) + 0.8 * np.log(1 - estimates)))
    assert exact.cross_entropy == pytest.approx(exact.cross_entropy_floor + exact.data_bias + exact.variance)
    sampled = decompose(truth, family, samples=6, trials=1000, seed=0)
    for name in ("ge", "data_bias", "variance"):
        assert getattr(sampled, name) == pytest.approx(getattr(exact, name), abs=4 * getattr(sampled.stderr, name))


class Interval(Family):
    """Coins with a bias from 1/3 to 2/3: convex in the natural parameter, but not flat."""

    def project(self, truth):
        heads = np.clip(truth.probabilities[1], 1 / 3, 2 / 3)
        return Projection(Discrete([1 - heads, heads]))


def test_standard_errors_match_the_spread_of_repeated_runs():
    rng = np.random.default_rng(0)
    coins = [Discrete([1 - heads, heads]) for heads in np.linspace(0.4, 0.66, 9)]
    runs = [decompose(Discrete([0.9, 0.1]), Interval(), rng.choice(coins, 25)) for _ in range(150)]
    for name in runs[0].stderr._fields:
        spread = np.std([getattr(run, name) for run in runs])
        assert np.mean([getattr(run.stderr, name) for run in runs]) == pytest.approx(spread, rel=0.2)
    assert all(run.curved and run.data_bias > 0 for run in runs)


def test_bias_offset_is_the_bias_of_an_unbiased_learner():
    family, rng = BoltzmannMachine(5), np.random.default_rng(0)
    truth = family.model(np.zeros(15))
    runs = [decompose(truth, family, map(family.model, rng.normal(0, 0.03, (8, 15)))) for _ in range(60)]
    assert np.mean([run.data_bias for run in runs]) == pytest.approx(np.mean([run.bias_offset for run in runs]), 0.15)


def test_experiment_finds_that_more_data_support_more_edges():
    experiment = boltzmann_experiment(spins=6, samples=(5000, 60), trials=60)
    assert experiment.edges == (0, 6, 12, 15)
    assert experiment.best_edges(60) == 6
    assert experiment.best_edges(5000) > 6
    complete = experiment.results[15, 5000]
    assert complete.model_error == pytest.approx(0, abs=1e-12)
    assert complete.variance == pytest.approx(21 / (2 * 5000), abs=4 * complete.stderr.variance)
    assert not any(each.curved for each in experiment.results.values())
