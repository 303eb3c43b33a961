"""One record for each function of numbers. An operator with no record is opaque to the kernel."""

from symgeo.kernel.errors import Rejected
from symgeo.kernel.functions import (
    arithmetic,
    bessel,
    error_function,
    exponential,
    gamma,
    incomplete_gamma,
    polylogarithms,
    powers,
    trigonometric,
)
from symgeo.kernel.functions.record import Function
from symgeo.terms import Term

_SUBJECTS = (
    arithmetic,
    powers,
    exponential,
    trigonometric,
    error_function,
    gamma,
    incomplete_gamma,
    polylogarithms,
    bessel,
)
FUNCTIONS: dict[str, Function] = {record.name: record for subject in _SUBJECTS for record in subject.RECORDS}


def varying(term: Term, moving: frozenset[Term]) -> Function:
    """The record that says how a call varies with the `moving` variables."""
    record = FUNCTIONS[term.op]
    if record.fixed is None or moving.isdisjoint(term.args[record.fixed].free):
        return record
    if record.unfixed is None:
        raise Rejected(f"nothing is known of how {term.op} varies with its order")
    return record.unfixed
