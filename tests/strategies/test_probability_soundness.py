"""The normal forms of random quantities have checked proofs, and keep their values on finite spaces."""

from itertools import islice
from random import Random

import pytest
from fuzzing.judging import points
from fuzzing.meaning import value
from fuzzing.of_structures import a_quantity, a_setting
from oracle import Undefined, Unsure

from symgeo import Claim
from symgeo.kernel.goals import check
from symgeo.kernel.verdicts import truth_goal
from symgeo.strategies.probability.normal_form import normal_forms
from symgeo.strategies.probability.steps import equation
from symgeo.strategies.prover import new_search
from symgeo.terms import unfold


def values_compared(seed):
    random = Random(seed)
    conditions, leaves = a_setting(random)
    claim = Claim("fuzz", f"{a_quantity(random, leaves)} == 0", where=conditions)
    context, written = truth_goal(claim).context, claim.statement.args[0]
    found = normal_forms(new_search(), context, [unfold(written)])
    for old, new, proof in found:
        check(equation(context, old, new), proof)
    compared = 0
    for at in islice(points(claim, 20), 3):
        for old, new, *_ in [(written, unfold(written)), *found]:
            try:
                expected = float(value(old, at))
            except (Undefined, Unsure):
                continue
            assert float(value(new, at)) == pytest.approx(expected, abs=1e-9), (claim, new)
            compared += old is not written
    return compared


@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 20), marks=pytest.mark.slow)])
def test_normal_forms_keep_their_values(seeds):
    assert sum(map(values_compared, seeds)) > 0
