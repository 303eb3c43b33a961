"""Taylor models of a term in t on 0 < t <= 2**-depth, where it may be singular, so that it can be integrated there.

A model maps (e, k) to a ball, and stands for the sum of c * t**e * L**k with L = -log(t). At each point where the term
is defined, it equals that sum for some choice of each c in its ball. Precision is Arb's current one.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from flint import arb, arb_series, ctx

from symgeo.kernel.context import Context
from symgeo.kernel.enclosure import enclose
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.intervals import ABOVE_ALL, Interval, ball, down, fraction, up
from symgeo.terms import HALF, PI, ZERO, Term, call, mul, num

Scale = tuple[Fraction, Fraction]
Model = dict[Scale, arb]
Scaled = tuple[Model, Term]  # A model times the exponential of an unbounded term, or of 0.

_UNIT: Scale = (Fraction(0), Fraction(0))
_LOG: Scale = (Fraction(0), Fraction(1))
_ORDER = 6
_MOST_TERMS = 8


def _smallness(scale: Scale) -> Scale:
    return scale[0], -scale[1]


def _shifted(model: Model, scale: Scale, power: Fraction | int = 1) -> Model:
    return {(e + power * scale[0], k + power * scale[1]): c for (e, k), c in model.items()}


def _is_bounded(model: Model) -> bool:
    return all(_smallness(scale) >= _UNIT for scale in model)


class EndModels:
    def __init__(self, t: Term, depth: int) -> None:
        require(depth >= 2, "L must exceed 1")
        self.t, self.least_log = t, depth * arb.const_log2()
        self.context = Context.of([call(">", t, 0)])
        self._done: dict[Term, Scaled] = {}

    def integral(self, term: Term) -> arb:
        """Contains the integral of the term from 0, which converges absolutely."""
        total = arb(0)
        for (e, k), c in self.plain(self.context.simplified(term)).items():
            require(_smallness((e + 1, k + 1)) > _UNIT, "the integral may diverge")
            if e == -1:
                total += c * self.least_log ** ball(k + 1) / ball(-k - 1)
            else:
                total += c * (ball(e + 1) * self.least_log).gamma_upper(ball(k + 1)) / ball(e + 1) ** ball(k + 1)
        return total

    def _scale_span(self, scale: Scale) -> Interval:
        e, k = scale
        if scale == _UNIT:
            return Interval.of(1)
        require(e * k <= 0 or ball(abs(e)) * self.least_log > ball(abs(k)), "a scale is not yet monotone")
        edge = (ball(k) * self.least_log.log() - ball(e) * self.least_log).exp()
        return Interval(arb(0), up(edge)) if _smallness(scale) > _UNIT else Interval(down(edge), ABOVE_ALL)

    def _span(self, model: Model) -> Interval:
        lead = min([*model, _UNIT], key=_smallness)
        parts = (self._scale_span(scale).times(Interval.of(c)) for scale, c in _shifted(model, lead, -1).items())
        return reduce(Interval.plus, parts, Interval.of(0)).times(self._scale_span(lead))

    def _sum(self, *models: Model) -> Model:
        total: Model = {}
        for model in models:
            for scale, c in model.items():
                total[scale] = total.get(scale, 0) + c
        require(all(c.is_finite() for c in total.values()), "a coefficient is unbounded")
        scales = sorted((scale for scale, c in total.items() if not c.is_zero()), key=_smallness)
        kept = {scale: total[scale] for scale in scales[:_MOST_TERMS]}
        if len(scales) > _MOST_TERMS:
            last = scales[_MOST_TERMS - 1]
            kept[last] += self._span(_shifted({scale: total[scale] for scale in scales[_MOST_TERMS:]}, last, -1)).ball
        return kept

    def _product(self, first: Model, second: Model) -> Model:
        return self._sum(*({s: c * d for s, d in _shifted(second, scale).items()} for scale, c in first.items()))

    def _composed(self, function: Callable[[arb_series], arb_series], model: Model) -> Model:
        """Taylor's theorem with Lagrange's remainder, for a bounded model."""
        centre, step = model.get(_UNIT, arb(0)), {scale: c for scale, c in model.items() if scale != _UNIT}
        reach = centre + self._span(step).ball.union(arb(0))
        require(_is_bounded(model) and reach.is_finite() and ctx.cap > _ORDER, "the argument is unbounded")
        try:
            near, far = (function(arb_series([point, 1], prec=_ORDER + 1)) for point in (centre, reach))
        except (ValueError, ZeroDivisionError):
            raise Rejected("the function is singular there") from None
        require(min(near.prec, far.prec) > _ORDER and far[0].is_finite(), "the function is singular there")
        total = self._sum({_UNIT: far[_ORDER]})
        for order in reversed(range(_ORDER)):
            total = self._sum(self._product(total, step), {_UNIT: near[order]})
        return total

    def _factored(self, model: Model) -> tuple[int, Scale, Model]:
        """A sign, a scale and a bounded, positive model whose product is the model."""
        require(model, "the term is zero")
        lead = min(model, key=_smallness)
        rest = _shifted(model, lead, -1)
        signs = self._span(rest).signs
        require(signs in ({1}, {-1}) and rest[_UNIT] != 0, "the sign is not settled")
        (sign,) = signs
        return sign, lead, {scale: sign * c for scale, c in rest.items()}

    def _power(self, model: Model, exponent: Fraction) -> Model:
        if exponent.denominator == 1 and 0 <= exponent <= 8:
            return reduce(self._product, [model] * int(exponent), {_UNIT: arb(1)})
        sign, lead, rest = self._factored(model)
        require(sign > 0 or exponent.denominator == 1, "a root of a negative number")
        size = self._composed(lambda series: (series.log() * ball(exponent)).exp(), rest)
        return self._product({_UNIT: arb(-1 if sign < 0 and exponent % 2 else 1)}, _shifted(size, lead, exponent))

    def _flattened(self, model: Model, exponent: Term) -> Model:
        """The model times exp(exponent), which is at most a power of t."""
        inner = self.plain(exponent)
        if _is_bounded(inner) or not model:
            return self._product(model, self._composed(arb_series.exp, inner)) if model else {}
        rate = -self._span(_shifted(inner, _LOG, -1)).hi
        require(rate.is_finite(), "the term may grow exponentially")
        enough = _ORDER - min(e for e, _ in model)
        power = enough if rate >= ball(enough) else fraction(down(rate))
        size = (self.least_log * (ball(power) - rate)).exp()
        return self._product(model, {(power, Fraction(0)): size.union(arb(0))})

    def _plus(self, first: Scaled, second: Scaled) -> Scaled:
        gap = ZERO if first[1] is second[1] else self.context.expanded(second[1] - first[1])
        if not _is_bounded(self.plain(gap)) and self._factored(self.plain(gap))[0] > 0:
            first, second, gap = second, first, -gap
        return self._sum(first[0], second[0] if gap is ZERO else self._flattened(second[0], gap)), first[1]

    def _plunges(self, term: Term) -> bool:
        """Whether the term falls exponentially fast, and is below -t**-3."""
        model, exponent = self.scaled(term)
        rate = self.plain(self.context.expanded(exponent))
        if _is_bounded(rate) or self._factored(rate)[0] < 0 or self._factored(model)[0] > 0:
            return False
        return self._span(self.plain(self.t**-3 / -term)).hi <= 1

    def plain(self, term: Term) -> Model:
        model, exponent = self.scaled(term)
        return model if exponent is ZERO else self._flattened(model, self.context.expanded(exponent))

    def scaled(self, term: Term) -> Scaled:
        if term not in self._done:
            self._done[term] = self._scaled(term)
        return self._done[term]

    def _scaled(self, term: Term) -> Scaled:
        op, args = term.op, term.args
        if self.t not in term.free:
            return self._sum({_UNIT: enclose(term, bits=ctx.prec).ball}), ZERO
        if term is self.t:
            return {(Fraction(1), Fraction(0)): arb(1)}, ZERO
        match op:
            case "add":
                return reduce(self._plus, map(self.scaled, args))
            case "mul":
                return reduce(lambda a, b: (self._product(a[0], b[0]), a[1] + b[1]), map(self.scaled, args))
            case "neg":
                return self.scaled(-1 * args[0])
            case "div":
                return self.scaled(args[0] * args[1] ** -1)
            case "pow" if args[0].op == "exp":
                return self.scaled(call("exp", args[1] * args[0].args[0]))
            case "pow" if args[0].op == "mul" and args[1] is num(-1):
                return self.scaled(mul(*(factor**-1 for factor in args[0].args)))
            case "exp" if self._plunges(args[0]):
                return {_UNIT: arb(0).union(arb(1))}, -(self.t**-3)
            case "pow" if args[1].op == "num":
                model, exponent = self.scaled(args[0])
                return self._power(model, args[1].data), exponent * args[1]
            case "exp" if not _is_bounded(self.plain(args[0])):
                return {_UNIT: arb(1)}, args[0]
            case "abs":
                model, exponent = self.scaled(args[0])
                lead = min(model, key=_smallness, default=_UNIT)
                sign = arb(0, 1) if 0 in self._span(_shifted(model, lead, -1)).signs else self._factored(model)[0]
                return {scale: sign * c for scale, c in model.items()}, exponent
            case "log":
                model, exponent = self.scaled(args[0])
                sign, (e, k), rest = self._factored(model)
                require(sign > 0, "the logarithm of a negative number")
                # 0 < log(L) < L.
                scale = {_LOG: ball(k) * arb(0).union(arb(1)) - ball(e)}
                return self._sum(self.plain(exponent), scale, self._composed(arb_series.log, rest)), ZERO
        return self._function(term)

    def _function(self, term: Term) -> Scaled:
        op, u = term.op, term.args[-1]
        if op in ("atan", "erfc") and not _is_bounded(self.plain(u)):
            sign = self._factored(self.plain(u))[0]
            if op == "atan":
                return self.scaled(sign * HALF * PI - call("atan", 1 / u))
            if sign < 0:
                return self.scaled(2 - call("erfc", -u))
            # For u > 0, erfc(u) * exp(u**2) * u * sqrt(pi) lies between 1 - 1/(2*u**2) and 1.
            slack = self._product({_UNIT: arb(0).union(arb(-0.5))}, self.plain(u**-2))
            return self._product(self._sum({_UNIT: arb(1)}, slack), self.plain(1 / (u * PI**HALF))), -(u**2)
        if op in FUNCTIONS and (taylor := FUNCTIONS[op].taylor):
            with suppress(Rejected):
                return self._composed(taylor, self.plain(u)), ZERO
        require(op in FUNCTIONS, "not a known function")
        spans = [self._span(self.plain(a)) if self.t in a.free else enclose(a, bits=ctx.prec) for a in term.args]
        return self._sum({_UNIT: FUNCTIONS[op].enclosure(*spans).ball}), ZERO
