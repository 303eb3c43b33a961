"""What some true relations make evident without any search: bounds, signs and integrality.

Every answer is about the points where the relations hold and the term asked about is defined.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import floor, lcm

from flint import arb, ctx

from symgeo.kernel.enclosure import BITS, Box, Enclosures
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.functions.record import Whole
from symgeo.kernel.intervals import NONNEGATIVE, POSITIVE, REALS, Interval
from symgeo.kernel.linear import ANY, SIGNS, Linear, Signs, combined, difference, linear, product_signs, sum_signs
from symgeo.terms import ONE, RELATIONS, Term, num

_RANGES = {SIGNS[">"]: POSITIVE, SIGNS[">="]: NONNEGATIVE, SIGNS["=="]: Interval(arb(0), arb(0))}
_PROPAGATION_ROUNDS = 3
_MOST_CHAINED_FACTS = 16


class Knowledge:
    def __init__(self, facts: Iterable[Term]) -> None:
        facts = list(facts)
        self._integers = {fact.args[0] for fact in facts if fact.op == "integer"}
        self._forms = [self._tightened(*difference(fact)) for fact in facts if fact.op in RELATIONS]
        self._boxes: dict[int, Enclosures] = {}
        self._signs: dict[Term, Signs] = {}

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
        bounds = sorted(
            (pair for pair in self._forms if pair[1] in _RANGES), key=lambda pair: len(pair[0].keys() - {ONE})
        )
        coupled = any(len(form.keys() - {ONE}) > 1 or any(part.args for part in form) for form, _ in bounds)
        for _ in range(_PROPAGATION_ROUNDS if coupled else 1):
            for form, signs in bounds:
                enclosures = Enclosures(dict(box), bits)
                for part in form.keys() - {ONE} if len(form) <= 6 else ():
                    rest = {other: -weight / form[part] for other, weight in form.items() if other is not part}
                    slack = _RANGES[signs] if form[part] > 0 else _RANGES[signs].negated()
                    _narrow(box, part, slack.plus(_span(rest, enclosures)))
        return box

    def signs(self, term: Term) -> Signs:
        """The signs that the term can have."""
        if term not in self._signs:
            signs = self.enclosures()(term).signs
            if len(signs) > 1:
                signs &= self._by_structure(term)
            if len(signs) > 1:
                with ctx.workprec(BITS):
                    signs &= self._by_facts(linear(term), 2 if len(self._forms) <= _MOST_CHAINED_FACTS else 1)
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
        for fact, fact_signs in self._forms if steps else ():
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
