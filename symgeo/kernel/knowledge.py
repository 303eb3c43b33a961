"""What some true relations make evident without any search: bounds, signs and integrality.

Every answer is about the points where the relations hold and the term asked about is defined.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor, lcm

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
_MOST_REMEMBERED_BOXES = 64


class _Relation:
    """`form R 0`. Many contexts share a fact, so it remembers the bounds that it gave in the boxes that it has met."""

    def __init__(self, form: Linear, signs: Signs) -> None:
        self.form, self.signs = form, signs
        self.parts = form.keys() - {ONE}
        self._bounds: dict[tuple[object, ...], tuple[Box, list[tuple[Term, Interval]]]] = {}

    @cached_property
    def _read(self) -> frozenset[Term]:
        """All the terms whose place in a box can affect `bounds`."""
        return frozenset(node for part in self.parts for node in subterms(part, bound=True) if len(self.parts) > 1)

    def bounds(self, box: Box, bits: int) -> list[tuple[Term, Interval]]:
        """For each part, where the relation puts it when the others lie in the box."""
        seen = {term: box[term] for term in self._read.intersection(box)}
        # Ends are told apart by address, since balls hash slowly. Keeping `seen` keeps those addresses taken.
        key = (bits, frozenset((term, id(s.lo), id(s.hi), s.lo_open, s.hi_open) for term, s in seen.items()))
        if (known := self._bounds.get(key)) is None:
            if len(self._bounds) >= _MOST_REMEMBERED_BOXES:
                self._bounds.clear()
            enclosures = Enclosures(seen, bits)
            known = self._bounds[key] = seen, [(part, self._bound(part, enclosures)) for part in self.parts]
        return known[1]

    def _bound(self, part: Term, enclosures: Enclosures) -> Interval:
        own = self.form[part]
        rest = {other: -weight / own for other, weight in self.form.items() if other is not part}
        slack = _RANGES[self.signs] if own > 0 else _RANGES[self.signs].negated()
        return slack.plus(_span(rest, enclosures))


@lru_cache(maxsize=4096)
def _relation(fact: Term) -> _Relation:
    expression, relation = difference(fact)
    return _Relation(linear(expression), SIGNS[relation])


@lru_cache(maxsize=4096)
def _rounded(relation: _Relation) -> _Relation:
    """For an inequality in whole parts: a whole number above a bound is at least the next whole number."""
    parts = {part: coefficient for part, coefficient in relation.form.items() if part is not ONE}
    scale = Fraction(lcm(*(coefficient.denominator for coefficient in parts.values())))
    bound = -scale * relation.form.get(ONE, 0)
    least = floor(bound) + 1 if relation.signs == SIGNS[">"] else -floor(-bound)
    return _Relation(combined(linear(num(-least)), parts, scale), SIGNS[">="])


class Knowledge:
    def __init__(self, facts: Iterable[Term]) -> None:
        facts = list(facts)
        self._integers = {fact.args[0] for fact in facts if fact.op == "integer"}
        self._relations = [self._tightened(_relation(fact)) for fact in facts if fact.op in RELATIONS]
        self._boxes: dict[int, Enclosures] = {}
        self._signs: dict[Term, Signs] = {}

    def _tightened(self, relation: _Relation) -> _Relation:
        is_inequality = relation.signs in (SIGNS[">"], SIGNS[">="])
        is_whole = relation.parts and all(map(self._is_whole, relation.parts))
        return _rounded(relation) if is_inequality and is_whole else relation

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

    def enclosures(self, bits: int = BITS) -> Enclosures:
        if bits not in self._boxes:
            with ctx.workprec(bits):
                self._boxes[bits] = Enclosures(self._propagated(bits), bits)
        return self._boxes[bits]

    def span(self, term: Term) -> Interval:
        return self.enclosures()(term)

    def _propagated(self, bits: int) -> Box:
        box: dict[Term, Interval] = {}
        ranged = sorted((each for each in self._relations if each.signs in _RANGES), key=lambda each: len(each.parts))
        coupled = any(len(each.parts) > 1 or any(part.args for part in each.parts) for each in ranged)
        for _ in range(_PROPAGATION_ROUNDS if coupled else 1):
            before = dict(box)
            for relation in ranged:
                for part, bound in relation.bounds(box, bits) if len(relation.form) <= 6 else ():
                    _narrow(box, part, bound)
            if box == before:
                break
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
        for relation in self._relations if steps else ():
            fact, fact_signs = relation.form, relation.signs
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
