"""Each identity with a sampled meaning fits its samples, and would not with an error of 2%."""

import pytest
from properties import gaussians, spaces, spectra
from properties.sampling import comparisons, passes

IDENTITIES = spaces.IDENTITIES | gaussians.IDENTITIES | spectra.IDENTITIES


@pytest.mark.parametrize("name", IDENTITIES)
def test_the_formula_fits_and_an_error_of_two_percent_does_not(name):
    found = comparisons(name, IDENTITIES[name])
    assert passes(found), found
    assert not passes(found, 1.02) and not passes(found, 0.98), found
