"""Integrals over an abstract measure. What they mean is laid down in `symgeo.kernel.rules.measure_ranges`."""

from fractions import Fraction
from typing import Any

from symgeo.terms.table import MEASURE, NUMBER, PROPOSITION, a_name, declare


def _are_atoms(data: Any) -> bool:
    return type(data) is tuple and all(
        type(atom) is tuple and [type(part) for part in atom] == [Fraction, Fraction] for atom in data
    )


declare("measure", (), MEASURE, data=a_name, symbol=True)
# The data is pairs of a point and its mass.
declare("measure_atoms", (), MEASURE, data=_are_atoms)
declare("integral_over", (NUMBER, NUMBER, MEASURE), NUMBER, binds=True)
declare("is_everywhere", (PROPOSITION, NUMBER, MEASURE), PROPOSITION, binds=True)
