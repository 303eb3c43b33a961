"""A random formula as a combination of products, with weights that are known. Nothing here is trusted."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple, TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.probability.outcome import Outcome
from symgeo.strategies.probability.vectors import traces
from symgeo.terms import ONE, RELATIONS, ZERO, Term, add, call, is_random, mul, num, order
from symgeo.terms.matrices import without_roots
from symgeo.terms.probability import event_of, indicator

_MOST_PRODUCTS = 120
_HIGHEST_EXPANDED_POWER = 8


class Monomial(NamedTuple):
    """Bases with their powers, times the exponential of some terms with their rates."""

    powers: tuple[tuple[Term, Fraction], ...] = ()
    rates: tuple[tuple[Term, Term], ...] = ()

    @property
    def term(self) -> Term:
        factors: list[Term] = []
        for base, power in self.powers:
            if base.op == "summation" and power.denominator == 1 and power > 0:
                factors += [base] * int(power)
            else:
                factors.append(base**power if power > 0 else 1 / base**-power)
        return mul(*factors, *(call("exp", rate * part) for part, rate in self.rates))


Combination: TypeAlias = dict[Monomial, Term]
_UNIT = Monomial()


def _single(base: Term, power: Fraction = Fraction(1)) -> Combination:
    return {Monomial(((base, power),)): ONE}


def _plus(*parts: Combination) -> Combination:
    total: Combination = {}
    for part in parts:
        for monomial, weight in part.items():
            total[monomial] = total[monomial] + weight if monomial in total else weight
    return total


def _scaled(part: Combination, factor: Term) -> Combination:
    return {monomial: weight * factor for monomial, weight in part.items()}


def _not(event: Combination) -> Combination:
    return _plus({_UNIT: ONE}, _scaled(event, -ONE))


def sides_of(event: Term) -> tuple[Term, str, Term]:
    """A relation with its random part alone on the left, whose simplest summand is positive."""
    expression, relation = difference(event)
    form = linear(expression)
    moving = sorted((part for part in form if is_random(part)), key=order)
    require(bool(moving), "the event is certain or impossible")
    scale = form[moving[0]]
    left = add(*(form[part] / scale * part for part in moving))
    right = collected(-add(*(form[part] / scale * part for part in form if not is_random(part))))
    return left, relation if scale > 0 else relation.replace(">", "<"), right


class Expansion:
    """`is_fixed` tells the parts that may stand in a weight."""

    def __init__(self, context: Context, body: Term, is_fixed: Callable[[Term], bool]) -> None:
        self._context, self._body, self._is_fixed = context, body, is_fixed

    @cached_property
    def _outcome(self) -> Outcome:
        return Outcome(self._context, self._body)

    def _is_positive(self, term: Term) -> bool:
        return self._outcome.context.signs(self._outcome.value(term)) == {1}

    def _tidy(self, weight: Term) -> Term:
        if weight.op == "num" or is_random(weight):
            return collected(weight)
        return min(self._context.simplified(weight), collected(weight), key=lambda form: form.size)

    def of(self, term: Term) -> Combination:
        tidied = ((monomial, self._tidy(weight)) for monomial, weight in self._expanded(term).items())
        return {monomial: weight for monomial, weight in tidied if weight is not ZERO}

    def _expanded(self, term: Term) -> Combination:
        if self._is_fixed(term):
            return {_UNIT: term}
        if event := event_of(term):
            return self._event(event)
        args = term.args
        if term.op == "pow" and (unrooted := without_roots(term)) is not term:
            return self._expanded(unrooted)
        match term.op:
            case "trace":
                words = (
                    (self._expanded(weight), {_UNIT: word} if self._is_fixed(word) else _single(word))
                    for weight, word in traces(args[0])
                )
                return _plus(*(self._times(*pair) for pair in words))
            case "add":
                return _plus(*map(self._expanded, args))
            case "neg":
                return _scaled(self._expanded(args[0]), -ONE)
            case "mul":
                return reduce(self._times, map(self._expanded, args))
            case "div":
                return self._times(self._expanded(args[0]), self._power(args[1], -ONE))
            case "pow":
                return self._power(*args)
            case "exp":
                return self._exponential(args[0])
            case "cosh" | "sinh":
                falling = _scaled(self._exponential(-args[0]), ONE if term.op == "cosh" else -ONE)
                return _scaled(_plus(self._exponential(args[0]), falling), num(Fraction(1, 2)))
            case "log":
                return self._logarithm(args[0])
            case "abs":
                return self._size(args[0])
        return _single(term)

    def _times(self, first: Combination, second: Combination) -> Combination:
        require(len(first) * len(second) <= _MOST_PRODUCTS, "too many products")
        return _plus(*({self._product(a, b): u * v} for a, u in first.items() for b, v in second.items()))

    def _product(self, first: Monomial, second: Monomial) -> Monomial:
        powers, rates = dict(first.powers), dict(first.rates)
        for base, power in second.powers:
            powers[base] = Fraction(1) if event_of(base) else powers.get(base, 0) + power
        for part, rate in second.rates:
            rates[part] = self._tidy(rates[part] + rate) if part in rates else rate
        return Monomial(
            tuple((base, powers[base]) for base in sorted(powers, key=order) if powers[base]),
            tuple((part, rates[part]) for part in sorted(rates, key=order) if rates[part] is not ZERO),
        )

    def _power(self, base: Term, exponent: Term) -> Combination:
        if self._is_fixed(base) and self._is_fixed(exponent):
            return {_UNIT: 1 / base if exponent is -ONE else base**exponent}
        if base.op == "exp" or (self._is_fixed(base) and self._is_positive(base)):
            return self._exponential(exponent * (base.args[0] if base.op == "exp" else call("log", base)))
        if exponent.op != "num":
            return _single(base**exponent)
        power = exponent.data
        if power.denominator > 1:
            return _single(base, power)
        if base.op == "abs" and power % 2 == 0:
            base = base.args[0]
        parts = self.of(base)
        if 0 <= power <= _HIGHEST_EXPANDED_POWER:
            return reduce(self._times, [parts] * int(power), {_UNIT: ONE})
        if len(parts) != 1:
            return _single(base, power)
        ((monomial, weight),) = parts.items()
        powers = tuple((part, own * power) for part, own in monomial.powers)
        return {
            Monomial(powers, tuple((part, self._tidy(rate * power)) for part, rate in monomial.rates)): weight**power
        }

    def _exponential(self, exponent: Term) -> Combination:
        parts = self.of(exponent)
        constant = parts.pop(_UNIT, None)
        rates = sorted(((monomial.term, rate) for monomial, rate in parts.items()), key=lambda pair: order(pair[0]))
        return {Monomial((), tuple(rates)): ONE if constant is None else call("exp", constant)}

    def _logarithm(self, argument: Term) -> Combination:
        op, args = argument.op, argument.args
        if op == "exp":
            return self._expanded(args[0])
        if op == "pow" and self._is_positive(args[0]):
            return self._expanded(args[1] * call("log", args[0]))
        if op in ("mul", "div") and all(map(self._is_positive, args)):
            logs = [call("log", part) for part in args]
            return self._expanded(add(*logs) if op == "mul" else logs[0] - logs[1])
        return _single(call("log", argument))

    def _size(self, argument: Term) -> Combination:
        signs = self._outcome.context.signs(self._outcome.value(argument))
        if not {-1, 1} <= signs:
            return self._expanded(-argument if -1 in signs else argument)
        if argument.op == "mul":
            return reduce(self._times, (self._expanded(call("abs", part)) for part in argument.args))
        return _single(call("abs", argument))

    def _event(self, event: Term) -> Combination:
        if self._is_fixed(event):
            return {_UNIT: indicator(event)}
        if event.op == "and":
            return reduce(self._times, map(self._event, event.args))
        if event.op == "either":
            return _not(reduce(self._times, (_not(self._event(part)) for part in event.args)))
        if event.op not in RELATIONS:
            return _single(indicator(event))
        left, relation, right = sides_of(event)
        opposite = {"<": ">=", "<=": ">", "!=": "=="}.get(relation)
        basic = _single(indicator(call(opposite or relation, left, right)))
        return _not(basic) if opposite else basic
