"""What some true relations make evident without any search: bounds, signs and integrality.

Every answer is about the points where the relations hold and the term asked about is defined.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from math import floor, lcm

from flint import arb, ctx

from symgeo.kernel.enclosure import BITS, Box, Enclosures
from symgeo.kernel.intervals import NONNEGATIVE, POSITIVE, REALS, Interval, down, up
from symgeo.kernel.linear import ANY, SIGNS, Linear, Signs, combined, difference, linear, product_signs, sum_signs
from symgeo.terms import HALF, ONE, PI, RELATIONS, Term, add, mul, num

_KEEPS_SIGN = frozenset({"atan", "asin", "sinh", "tanh", "asinh", "atanh", "erf", "LambertW"})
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
        if term in self._integers or term.op == "floor":
            return True
        if term.op == "num":
            return term.data.denominator == 1
        if term.op == "pow" and term.args[1].op == "num":
            return term.args[1].data >= 0 and all(map(self._is_whole, term.args))
        closed = ("add", "mul", "neg", "abs", "min", "max", "factorial", "gamma", "binomial")
        return term.op in closed and all(map(self._is_whole, term.args))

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
        op, args = term.op, term.args
        if op in _KEEPS_SIGN:
            return self.signs(args[0])
        match op:
            case "add":
                return reduce(sum_signs, map(self.signs, args))
            case "mul":
                return reduce(product_signs, map(self.signs, args))
            case "div":
                return product_signs(self.signs(args[0]), self.signs(args[1]) - {0})
            case "neg":
                return product_signs(self.signs(args[0]), SIGNS["<"])
            case "abs":
                return frozenset(map(abs, self.signs(args[0])))
            case "pow":
                return self._power_signs(*args)
            case "log":
                return self.signs(args[0] - 1)
            case "gamma" | "factorial" if self.signs(args[0] + int(op == "factorial")) <= {0, 1}:
                return SIGNS[">"]
            case "sin" | "cos":
                return self._sine_signs(args[0] if op == "sin" else args[0] + HALF * PI)
        return ANY

    def _power_signs(self, base: Term, exponent: Term) -> Signs:
        signs = self.signs(base)
        if exponent.op != "num":
            return signs | {1} if -1 not in signs else ANY if 0 in signs else SIGNS["!="]
        if exponent.data == 0:
            return SIGNS[">"]
        signs = signs if exponent.data > 0 else signs - {0}
        if exponent.data.denominator > 1:
            return signs - {-1}
        return signs if exponent.data % 2 else frozenset(map(abs, signs))

    def _sine_signs(self, angle: Term) -> Signs:
        """Decided only if the angle stays within one half-turn."""
        span = self.enclosures()(angle)
        if not (span.lo > -1e9 and span.hi < 1e9):
            return ANY
        turn = floor(float((span.lo + span.hi) / (2 * arb.pi())))
        gaps = self.signs(_over_pi(angle - turn * PI)) | self.signs(_over_pi((turn + 1) * PI - angle))
        return ANY if -1 in gaps else product_signs(gaps | {1}, SIGNS["<" if turn % 2 else ">"])


def _over_pi(term: Term) -> Term:
    """A term of the same sign, with any common factor pi taken out so that it is not rounded."""
    summands = []
    for part, coefficient in linear(term).items():
        factors = list(part.args if part.op == "mul" else [part])
        if PI not in factors:
            return term
        factors.remove(PI)
        summands.append(mul(coefficient, *factors))
    return add(*summands)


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
    if term.op == "abs" or (term.op == "pow" and term.args[1] is num(2)):
        reach = narrowed.hi if term.op == "abs" else up(narrowed.hi.sqrt())
        rest, shift = linear(term.args[0]), Interval(down(-reach), reach, narrowed.hi_open, narrowed.hi_open)
        if len(rest.keys() - {ONE}) == 1:
            (part,) = rest.keys() - {ONE}
            _narrow(box, part, shift.minus(Interval.of(rest.get(ONE, 0))).times(Interval.of(1 / rest[part])))
    elif term.op == "pow" and term.args[1] is HALF:
        _narrow(box, term.args[0], narrowed.meet(NONNEGATIVE).power(2))
    elif term.op == "log":
        _narrow(box, term.args[0], narrowed.rising(arb.exp, POSITIVE))
    elif term.op == "exp" and narrowed.hi > 0:
        _narrow(box, term.args[0], narrowed.meet(POSITIVE).rising(arb.log))
