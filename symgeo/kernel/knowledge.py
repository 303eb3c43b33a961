"""What some true relations make evident without any search: bounds, signs and integrality.

Every answer is about the points where the relations hold and the term asked about is defined.
"""

from fractions import Fraction
from functools import lru_cache
from math import floor, lcm
from typing import NamedTuple

from flint import arb, ctx

from symgeo.kernel.enclosure import BITS, Box, Enclosures
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.functions.record import Whole
from symgeo.kernel.intervals import NONNEGATIVE, POSITIVE, REALS, Interval
from symgeo.kernel.linear import ANY, SIGNS, Linear, Signs, combined, difference, linear, product_signs, sum_signs
from symgeo.terms import ONE, RELATIONS, Term, num, subterms
from symgeo.terms.operators.logic import BRANCHING, branches

_RANGES = {SIGNS[">"]: POSITIVE, SIGNS[">="]: NONNEGATIVE, SIGNS["=="]: Interval(arb(0), arb(0))}
_PROPAGATION_ROUNDS = 3
_MOST_CHAINED_FACTS = 16


class _Relation(NamedTuple):
    """`form R 0`. A new bound on any term that it `reads` may let it narrow its parts further."""

    form: Linear
    signs: Signs
    reads: frozenset[Term]


@lru_cache(maxsize=8192)
def digested(facts: tuple[Term, ...]) -> "Knowledge":
    return Knowledge(facts)


class Knowledge:
    """It starts from what all but the last fact make evident, since contexts grow a fact at a time."""

    def __init__(self, facts: tuple[Term, ...]) -> None:
        self._earlier = digested(facts[:-1]) if facts else None
        self._integers = {fact.args[0] for fact in facts if fact.op == "integer"}
        self._relations: list[_Relation] = []
        if self._earlier and facts[-1].op != "integer":  # which may tighten any earlier relation
            self._relations, facts = [*self._earlier._relations], facts[-1:]
        self._first_new = len(self._relations)
        self._relations += [self._relation(fact) for fact in facts if fact.op in RELATIONS]
        self._boxes: dict[int, Enclosures] = {}
        self._signs: dict[Term, Signs] = {}

    def _relation(self, fact: Term) -> _Relation:
        form, signs = self._tightened(*difference(fact))
        parts = form.keys() - {ONE}
        reads = [node for part in parts for node in subterms(part, bound=True)] if len(parts) > 1 else []
        return _Relation(form, signs, frozenset(reads))

    def _tightened(self, expression: Term, relation: str) -> tuple[Linear, Signs]:
        form = linear(expression)
        parts = {part: coefficient for part, coefficient in form.items() if part is not ONE}
        if relation[0] != ">" or not parts or not all(map(self._is_whole, parts)):
            return form, SIGNS[relation]
        # A whole number above a bound is at least the next whole number.
        scale = Fraction(lcm(*(coefficient.denominator for coefficient in parts.values())))
        bound = -scale * form.get(ONE, 0)
        least = floor(bound) + 1 if relation == ">" else -floor(-bound)
        return combined(linear(num(-least)), parts, scale), SIGNS[">="]

    def _is_whole(self, term: Term) -> bool:
        if term in self._integers:
            return True
        if term.op == "num":
            return term.data.denominator == 1
        if term.op == "pow" and term.args[1].op == "num":
            return term.args[1].data >= 0 and all(map(self._is_whole, term.args))
        if term.op in BRANCHING:
            return all(self._is_whole(value) for value, _ in branches(term))
        whole = FUNCTIONS[term.op].whole if term.op in FUNCTIONS else None
        return whole is Whole.ALWAYS or (whole is Whole.AT_WHOLE_ARGUMENTS and all(map(self._is_whole, term.args)))

    def is_integer(self, term: Term) -> bool:
        if self._is_whole(term):
            return True
        if term.op == "pow":
            return all(map(self.is_integer, term.args)) and -1 not in self.signs(term.args[1])
        form = linear(term)
        if form == {term: 1}:
            return term.op == "mul" and all(map(self.is_integer, term.args))
        return all(coefficient.denominator == 1 and self.is_integer(part) for part, coefficient in form.items())

    def is_fractional(self, term: Term) -> bool:
        """Whether a fact says that the term is not a whole number."""
        whole = Term("floor", (term,))
        return any(whole in relation.form for relation in self._relations) and 0 not in self.signs(term - whole)

    def enclosures(self, bits: int = BITS) -> Enclosures:
        if bits not in self._boxes:
            earlier = self._earlier.enclosures(bits) if self._earlier else Enclosures({}, bits)
            with ctx.workprec(bits):
                box = self._propagated(earlier.box, bits)
            self._boxes[bits] = earlier if box == earlier.box else Enclosures(box, bits)
        return self._boxes[bits]

    def span(self, term: Term) -> Interval:
        return self.enclosures()(term)

    def _propagated(self, start: Box, bits: int) -> Box:
        """Narrow the box by the new relations, and then by those that read a bound that has moved."""
        box, relations = dict(start), self._relations
        due = set(range(self._first_new, len(relations)))
        for _ in range(_PROPAGATION_ROUNDS):
            for index, (form, signs, _reads) in enumerate(relations):
                if index in due and signs in _RANGES and len(form) <= 6:
                    due.remove(index)
                    moved = _narrow_parts(box, form, signs, bits)
                    due.update(place for place, other in enumerate(relations) if not other.reads.isdisjoint(moved))
        return box

    def signs(self, term: Term) -> Signs:
        """The signs that the term can have."""
        if term not in self._signs:
            signs = self.enclosures()(term).signs
            if len(signs) > 1:
                signs &= self._by_structure(term)
            if len(signs) > 1:
                with ctx.workprec(BITS):
                    signs &= self._by_facts(linear(term), 2 if len(self._relations) <= _MOST_CHAINED_FACTS else 1)
            self._signs[term] = signs
        return self._signs[term]

    def shows(self, proposition: Term) -> bool:
        if proposition.op == "integer":
            return self.is_integer(proposition.args[0])
        if proposition.op in ("and", "or"):
            return (all if proposition.op == "and" else any)(map(self.shows, proposition.args))
        if proposition.op not in RELATIONS:
            return False
        expression, relation = difference(proposition)
        return self.signs(expression) <= SIGNS[relation]

    def _by_facts(self, form: Linear, steps: int) -> Signs:
        signs = _span(form, self.enclosures()).signs
        for fact, fact_signs, _ in self._relations if steps else ():
            for weight in {form[part] / fact[part] for part in fact if part in form and part is not ONE}:
                if len(signs) <= 1:
                    return signs
                rest = combined(form, fact, -weight)
                rest_signs = self._by_facts(rest, steps - 1 if len(rest) <= min(len(form) + 1, 4) else 0)
                signs &= sum_signs(product_signs(fact_signs, SIGNS[">" if weight > 0 else "<"]), rest_signs)
        return signs

    def _by_structure(self, term: Term) -> Signs:
        record = FUNCTIONS.get(term.op)
        return record.signs(self, *term.args) if record and record.signs else ANY


def _span(form: Linear, enclosures: Enclosures) -> Interval:
    total = Interval.of(0)
    for part, coefficient in form.items():
        span = enclosures(part)
        total = total.plus(span if coefficient == 1 else span.times(enclosures(num(coefficient))))
    return total


def _narrow_parts(box: dict[Term, Interval], form: Linear, signs: Signs, bits: int) -> set[Term]:
    """Bound each part of a relation by the others, and return the terms whose bounds have moved."""
    before = dict(box)
    enclosures = Enclosures(before, bits)
    for part in form.keys() - {ONE}:
        rest = {other: -weight / form[part] for other, weight in form.items() if other is not part}
        slack = _RANGES[signs] if form[part] > 0 else _RANGES[signs].negated()
        _narrow(box, part, slack.plus(_span(rest, enclosures)))
    return {term for term, span in box.items() if span != before.get(term)}


def _narrow(box: dict[Term, Interval], term: Term, bound: Interval) -> None:
    """Record a bound on a term, and what it says of the term's argument."""
    narrowed = box.get(term, REALS).meet(bound)
    if narrowed.lo > narrowed.hi or not (bound.lo.is_finite() or bound.hi.is_finite()):
        return
    box[term] = narrowed
    if term.op in FUNCTIONS and (preimage := FUNCTIONS[term.op].preimage):
        inner, form = preimage(narrowed, *term.args), linear(term.args[0])
        _narrow(box, term.args[0], inner)
        if len(form.keys() - {ONE}) == 1 and term.args[0] not in form:
            (part,) = form.keys() - {ONE}
            _narrow(box, part, inner.minus(Interval.of(form.get(ONE, 0))).times(Interval.of(1 / form[part])))
