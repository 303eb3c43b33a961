"""Whether a `proved` or a `refuted` agrees with the evaluator."""

from contextlib import suppress
from random import Random

from oracle import Undefined, Unsure

from fuzzing.meaning import Point, truth
from fuzzing.meaning.chance import always
from fuzzing.sampling import Sampler
from symgeo.terms import subterms

AGREES, WRONG, UNCHECKED = "agrees", "wrong", "unchecked"
NUMERICAL = {"integrate", "oo", "limit", "as_tends", "law"}


def holds(proposition, at):
    """True, False, or None where it is undefined. A relation between random matrices is not marked as almost sure."""
    try:
        return always(lambda there: truth(proposition, there), at)
    except Undefined:
        return None


def is_numerical(claim):
    return any(node.op in NUMERICAL for node in subterms(claim.statement, bound=True))


def points(claim, tries):
    """Points at which the conditions hold, as far as can be seen."""
    random = Random(0)
    for _ in range(tries):
        with suppress(Unsure):
            at = Sampler(random, is_mild=is_numerical(claim)).point(claim)
            if all(holds(condition, at) for condition in claim.conditions):
                yield at


def judge_proof(claim, *, where_defined=False):
    """The finding, and the counterexample if there is one."""
    wanted, passed = (8 if is_numerical(claim) else 25) if claim.symbols else 1, 0
    for at in points(claim, 4 * wanted):
        with suppress(Unsure):
            found = holds(claim.statement, at)
            if found is False or (found is None and not where_defined):
                return WRONG, at.values
            passed += bool(found)
        if passed == wanted:
            break
    return AGREES if passed else UNCHECKED, None


def judge_witness(claim, witness):
    at, finding = Point(dict(witness)), AGREES
    for condition in claim.conditions:
        try:
            if not holds(condition, at):
                return WRONG, f"{condition} fails"
        except Unsure:
            finding = UNCHECKED
    at = Point(dict(witness))
    with suppress(Unsure):
        if not holds(claim.statement, at):
            return finding, None
        if not at.doubts:
            return WRONG, "the statement holds"
    return UNCHECKED, None
