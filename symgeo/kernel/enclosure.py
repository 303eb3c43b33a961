"""Bounds on a term over a box: the result contains its value at every point where it is defined."""

from collections.abc import Mapping
from functools import lru_cache, reduce

from flint import ctx

from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.functions.powers import rational_power
from symgeo.kernel.intervals import REALS, Interval
from symgeo.terms import Term
from symgeo.terms.operators.logic import BRANCHING, branches

Box = Mapping[Term, Interval]
BITS = 64
ELEMENTARY = frozenset(FUNCTIONS) | {"num", "var"}


class Enclosures:
    """Encloses terms over one box, remembering their parts. The box may bound any term, not only variables."""

    def __init__(self, box: Box, bits: int = BITS) -> None:
        self.box, self.bits = box, bits
        self._known: dict[Term, Interval] = {}

    def __call__(self, term: Term) -> Interval:
        if term in self._known:
            return self._known[term]
        with ctx.workprec(self.bits):
            return self._enclose(term)

    def _enclose(self, term: Term) -> Interval:
        result = self._known.get(term)
        if result is None:
            if term.op == "num":
                result = _constant(term, self.bits)
            elif term.op == "pow" and term.args[1].op == "num":
                result = rational_power(self._enclose(term.args[0]), term.args[1].data)
            elif record := FUNCTIONS.get(term.op):
                result = record.enclosure(*map(self._enclose, term.args))
            elif term.op in BRANCHING:
                result = reduce(Interval.join, (self._enclose(value) for value, _ in branches(term)))
            else:
                result = REALS
            if term in self.box:
                result = result.meet(self.box[term])
            # An empty result means that the term is defined nowhere. Later steps assume ordered ends.
            self._known[term] = result = REALS if result.lo > result.hi else result
        return result


@lru_cache(maxsize=4096)
def _constant(number: Term, bits: int) -> Interval:
    with ctx.workprec(bits):
        return Interval.of(number.data)


def enclose(term: Term, box: Box | None = None, bits: int = BITS) -> Interval:
    return Enclosures(box or {}, bits)(term)
