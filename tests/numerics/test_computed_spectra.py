import numpy as np
import pytest

from symgeo import InputError
from symgeo.interpolation import effective_rank, tail_rank


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_errors_in_the_spectrum_of_a_singular_covariance_are_zeros(dtype):
    data = np.random.default_rng(0).standard_normal((3, 12)).astype(dtype)
    spectrum = np.linalg.eigvalsh(data.T @ data)[::-1]
    assert spectrum[-1] < 0
    assert effective_rank(spectrum) == pytest.approx(np.sum(data**2) / np.linalg.norm(data, 2) ** 2, rel=1e-5)
    with pytest.raises(InputError, match="zero from entry 3"):
        tail_rank(spectrum, 3)


def test_a_negative_value_beyond_rounding_is_refused():
    with pytest.raises(InputError, match="negative"):
        effective_rank([1.0, 0.5, -1e-9])
