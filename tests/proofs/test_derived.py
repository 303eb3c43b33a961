"""The closed forms of the bundled proofs follow from their definitions, and the claims notice a wrong definition."""

import pytest
from sympy import Determinant, Identity, Trace, exp, pi, sqrt

from symgeo import Claim, derive_closed_form, verify
from symgeo.proofs import cost, gaussian, interpolation, phases, spikes
from symgeo.running.mutations import redefined
from symgeo.syntax.reading import read_expression


def changed(claim, name, body):
    (definition,) = (each for each in claim.definitions if each.name == name)
    return redefined(claim, definition, read_expression(body))


def outcome(statement, where):
    return verify(Claim("test", statement, where=list(where)), timeout=60)[0].outcome


_v, _Sigma, _X = gaussian.v, gaussian.Sigma, interpolation.X
_NARROWER = exp(-Trace(_v.T * _Sigma.I * _v)) / sqrt(pi**gaussian.N * Determinant(_Sigma))
CHANGES = [
    (cost.edge_gap_derived, "f", "2/t + log(t)"),
    (cost.slope_derived, "f", "1/t + 2*log(t)"),
    (gaussian.kl_derived, "p", _NARROWER),
    (gaussian.model_error_derived, "KL", Trace(gaussian.Sigma1.I * gaussian.Sigma0 - Identity(gaussian.N))),
    (interpolation.risk_derived, "beta_hat", 2 * _X.T * (_X * _X.T).I * interpolation.y),
]


@pytest.mark.slow
@pytest.mark.parametrize(("derived", "name", "body"), CHANGES, ids=[claim.id for claim, *_ in CHANGES])
def test_a_derived_form_changes_with_its_definition(derived, name, body):
    start, before = changed(derived, name, body).statement.args
    again = derive_closed_form("again", start, where=list(derived.conditions))
    assert again.statement.args[1] is not before
    assert verify(again, timeout=60)[0].outcome == "proved"
    assert outcome(changed(derived, name, body).statement, derived.conditions) == "refuted"


def test_the_gaussian_divergence_rests_on_a_density_of_mass_one():
    assert gaussian.true_density in gaussian.density_transport.lemmas
    assert gaussian.density_transport in gaussian.kl_derived.steps[0].lemmas
    sevenfold = changed(gaussian.true_density, "p", 7 * gaussian.density.body)
    assert outcome(sevenfold.statement, sevenfold.conditions) == "refuted"


def test_the_error_at_rank_zero_is_computed_from_the_divergence():
    doubled = changed(phases.rank_zero, "KL", 2 * gaussian.KL.body)
    assert outcome(doubled.statement, doubled.conditions) != "proved"


def test_the_shift_of_the_cutoff_is_refuted_by_the_true_variance_and_not_by_its_form():
    """Where the true variance lies below the floor, the cutoff does move up."""
    claim = spikes.spike_shift.claim
    assert outcome(claim.statement, ["theta == -9/10, q == 1, epsilon == 1/2, lambda == epsilon"]) == "proved"
