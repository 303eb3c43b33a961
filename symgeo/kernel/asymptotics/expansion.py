"""The series of a term near a point. Having one shows that the term is defined near the point."""

from collections.abc import Hashable, Iterable
from functools import lru_cache, reduce

from symgeo.kernel.asymptotics.scale import Imprecise, Undetermined, iterated_log
from symgeo.kernel.asymptotics.series import Arithmetic
from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.goals import Cites, defined, integer
from symgeo.kernel.intervals import fraction
from symgeo.kernel.linear import SIGNS, difference
from symgeo.kernel.monomials import UNIT, Series
from symgeo.kernel.regularity import smoothness
from symgeo.terms import INFINITY, ONE, PI, ZERO, Operand, Term, call, fresh, is_infinite, lift, substitute
from symgeo.terms.operators.logic import BRANCHING, branches

MOST_ORDER = 40


class Expansion(Arithmetic):
    """x is t, -t or point + side/t. With `whole`, t runs through the whole numbers.

    The context only ever meets terms in which x is not the running variable, so it may speak of another x.
    `needs` collects what must hold, in order, and what is cited. `angles` has the phases that are known exactly.
    """

    def __init__(self, context: Context, limit: Term, order: int, whole: bool) -> None:
        super().__init__(context, order)
        self.limit, self.whole = limit, whole
        _, self.x, point = limit.args
        require(2 <= order <= MOST_ORDER and self.x.op == "var", "not a variable, or the order is out of range")
        self.needs: dict[Term | Cites, None] = {}
        self.angles: dict[Term, Series] = {}
        self._phase_of: dict[Hashable, Term] = {}
        if is_infinite(point):
            start = Series(((iterated_log(0), ONE if point is INFINITY else -ONE),))
        else:
            require(limit.data in (1, -1) and not whole, "a limit at a point has a side")
            start = self.plus(self._parameter(point), Series(((iterated_log(0, -1), lift(limit.data)),)))
        self._done = {self.x: start}

    def _parameter(self, term: Term) -> Series:
        if term.args or term.op == "oo":
            self.need(defined(term))
        return self.constant(term)

    def need(self, condition: Term) -> None:
        self.needs[condition] = None

    def cite(self, name: str) -> None:
        self.needs[Cites(name)] = None

    def phase(self, key: Hashable) -> Term:
        if key not in self._phase_of:
            self._phase_of[key] = fresh("phase", self.limit, self.x, *self.context.facts, *self.phases)
            self.phases.add(self._phase_of[key])
        return self._phase_of[key]

    def of(self, term: Term) -> Series:
        if term not in self._done:
            self._done[term] = self._expand(term) if self.x in term.free else self._parameter(term)
        return self._done[term]

    def _expand(self, term: Term) -> Series:
        record = FUNCTIONS.get(term.op)
        if record and record.series:
            return record.series(self, *term.args)
        if record and record.formula:
            return self.of(record.formula(*term.args))
        for value, condition in branches(term) if term.op in BRANCHING else ():
            if self._eventually(condition):
                return self.of(value)
        raise Rejected(f"no expansion of {term.op}")

    def _eventually(self, condition: Term) -> bool:
        """Whether the condition holds all near the point. If not, its opposite does."""
        if condition.op in ("and", "either"):
            return (all if condition.op == "and" else any)(map(self._eventually, condition.args))
        gap, relation = difference(condition)
        return self.eventual_sign(self.of(gap)) in SIGNS[relation]

    def near(self, term: Term) -> tuple[int, Term, Series]:
        """The sign of the infinity to which the term tends; or 0, its limit and the rest."""
        series = self.of(term)
        is_rough = any(self.trend(error) >= 0 for error in series.errors)
        if is_rough and (lead := self.lead(series)) and self.trend(lead[0]) > 0:
            return self.sign(lead[1]), ZERO, Series()
        large, constant, small = self.parts(series)
        return self.eventual_sign(large), constant, small

    def is_at(self, constant: Term, value: Operand) -> bool:
        """Whether a limit is a singular point. One that is not asked about must later be shown to be regular."""
        gap = self.tidy(constant - value)
        return 0 in self.signs(gap) and self.sign(gap) == 0

    def raise_to(self, base: Term, exponent: Term) -> Series:
        power = self.of(exponent)
        if self.x not in exponent.free:
            return self.power(self.of(base), self.tidy(exponent))
        sign = self.eventual_sign(self.of(base))
        if sign == 0:
            require(self.eventual_sign(power) > 0, "zero to a power that is not positive")
            return Series()
        size = self.exp(self.times(power, self.log(self.scaled(self.of(base), sign))))
        if sign > 0:
            return size
        known = self.context.without(self.x).given(integer(self.x)).known
        require(self.whole and known.is_integer(exponent), "a power of a negative number")
        return self.times(size, self.of(call("cos", PI * exponent)))

    def taylor(self, function: Term, centre: Term, small: Series) -> Series:
        """The function of its last argument, at centre + small, where it is smooth at the centre."""
        op, fixed = function.op, function.args[:-1]
        require(all(self.x not in arg.free for arg in fixed), "only the last argument may vary")
        u = fresh("u", *fixed)
        general = Term(op, (*fixed, u))
        self.needs |= dict.fromkeys(substitute(need, {u: centre}) for need in smoothness(general, u))
        return self.power_series(small, lambda n: substitute(_taylor_coefficient(general, n), {u: centre}))

    def wave(self, term: Term) -> Series:
        angle = self.of(term.args[0])
        if any(self.trend(error) >= 0 for error in angle.errors):
            return self.constant(call(term.op, self.phase(("angle", term.args[0]))))
        large, constant, small = self.parts(angle)
        if (half_turns := self._half_turns(large)) is not None:
            # A whole number of half-turns changes only the sign.
            turning = Series(((iterated_log(0), PI),))
            sign = call("cos", self._angle(turning)) if half_turns % 2 else ONE
            return self.scaled(self.taylor(term, constant, small), sign)
        return self.taylor(term, constant + self._angle(large) if large.terms else constant, small)

    def _angle(self, turning: Series) -> Term:
        self.angles[self.phase(turning)] = turning
        return self.phase(turning)

    def _half_turns(self, large: Series) -> int | None:
        """The whole number k, if the angle is k pi t and t is whole."""
        if not (self.whole and len(large.terms) == 1 and large.terms[0][0] == iterated_log(0)):
            return None
        count = self.tidy(large.terms[0][1] / PI)
        return int(count.data) if count.op == "num" and count.data.denominator == 1 else None

    def magnitude(self, series: Series) -> Series:
        try:
            return self.scaled(series, self.eventual_sign(series))
        except Undetermined as doubt:
            if not doubt.oscillates:
                raise
        except Imprecise:
            return Series((), self.largest(series.monomials))
        (monomial, coefficient), *_ = series.terms
        return self.series([(monomial, call("abs", coefficient))], series.monomials[1:])

    def extreme(self, side: int, parts: Iterable[Term]) -> Series:
        def further(first: Series, second: Series) -> Series:
            return first if self.eventual_sign(self.plus(first, self.scaled(second, -1))) == side else second

        return reduce(further, map(self.of, parts))

    def floor(self, term: Term) -> Series:
        series = self.of(term)
        if all(self.trend(monomial) <= 0 for monomial in series.monomials) and UNIT not in series.errors:
            _, constant, small = self.parts(series)
            span = self.context.known.span(constant)
            if span.is_bounded and not span.may_hold_integer:
                return self.constant(fraction(span.lo.floor()))
            if self.is_steady(constant):
                whole = call("floor", constant)
                on_step = self.sign(self.tidy(constant - whole)) == 0
                return self.constant(whole - int(on_step and self.eventual_sign(small) < 0))
        return self.plus(series, self.constant((call("cos", self.phase(("fraction", term))) - 1) / 2))


@lru_cache(maxsize=1024)
def _taylor_coefficient(function: Term, degree: int) -> Term:
    if degree == 0:
        return function
    u = function.args[-1]
    slope = derivative(_taylor_coefficient(function, degree - 1), u) / degree
    inside = [call(relation, u, end) for relation, end in ((">", -1), ("<", 1)) if function.op == "asin"]
    return slope if function.op in ("polylog", "LambertW") else Context.of(inside).expanded(slope)


@lru_cache(maxsize=2048)
def expand(context: Context, limit: Term, order: int, whole: bool, simplify: bool) -> tuple[Expansion, Series]:
    """The series of a limit's body. With `simplify` it is that of the normal form, in which more cancels exactly."""
    body, x, point = limit.args
    if simplify:
        # The running variable gets a new name, since the normal form is taken under the context.
        renamed = fresh(x.data, limit, x, *context.facts)
        body, x = substitute(body, {x: renamed}), renamed
    expansion = Expansion(context, Term("limit", (body, x, point), limit.data), order, whole)
    series = expansion.of(body)
    if simplify:
        near = [call(">", x if point is INFINITY else -x, 1)] if is_infinite(point) else []
        near = near or [call(">", limit.data * (x - point), ZERO)]
        series = expansion.of(context.given(*near, *[integer(x)] * whole).simplified(body))
    return expansion, series
