"""Ball arithmetic over a domain that has been cut into boxes."""

from fractions import Fraction
from typing import TypeAlias

from flint import ctx

from symgeo.kernel.derivatives import derivative
from symgeo.kernel.enclosure import ELEMENTARY, Box, Enclosures
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Goal, rule
from symgeo.kernel.intervals import ABOVE_ALL, BELOW_ALL, REALS, Interval
from symgeo.kernel.linear import SIGNS, difference, linear
from symgeo.kernel.regularity import smoothness
from symgeo.kernel.taylor import taylor_bounds
from symgeo.terms import RELATIONS, Term, subterms, variables

# None, or (variable, where it is cut, the cuts below, the cuts above).
Cuts: TypeAlias = "tuple[Term, Fraction, Cuts, Cuts] | None"
MOST_BITS = 1 << 16
_HIGHEST_ORDER = 30


def _holds(proposition: Term, enclosures: Enclosures) -> bool:
    if proposition.op in ("and", "or"):
        return (all if proposition.op == "and" else any)(_holds(part, enclosures) for part in proposition.args)
    if proposition.op not in RELATIONS:
        return False
    expression, relation = difference(proposition)
    return enclosures(expression).signs <= SIGNS[relation]


class Cover:
    """Judges boxes for one goal."""

    def __init__(self, goal: Goal, bits: int) -> None:
        require(2 <= bits <= MOST_BITS, "precision out of range")
        self.expression, relation = difference(goal.proposition)
        self.wanted, self.bits = SIGNS[relation], bits
        self.variables = variables(self.expression)
        known = goal.context.known.enclosures(bits)
        self.start: Box = {**known.box, **{x: known(x) for x in self.variables}}
        self._facts = [
            (amount, SIGNS[kind])
            for amount, kind in (difference(fact) for fact in goal.context.facts if fact.op in RELATIONS)
            if len(amount.free) > 1 or any(part.args for part in linear(amount))
        ]
        self._explicit = all(node.op in ELEMENTARY for node in subterms(self.expression))

    def halves(self, box: Box, x: Term, cut: Fraction) -> tuple[Box, Box]:
        require(x.op == "var", "only a variable can be cut")
        with ctx.workprec(self.bits):
            point, span = Interval.of(cut), box.get(x, REALS)
        parts = span.meet(Interval(BELOW_ALL, point.hi)), span.meet(Interval(point.lo, ABOVE_ALL))
        require(all(part.lo <= part.hi for part in parts), "the cut misses the box")
        return {**box, x: parts[0]}, {**box, x: parts[1]}

    def closes(self, box: Box) -> bool:
        """Whether the relation holds all over the box, or the box misses the domain."""
        enclosures = Enclosures(box, self.bits)
        if enclosures(self.expression).signs <= self.wanted:
            return True
        free = Enclosures({x: span for x, span in box.items() if x.op == "var"}, self.bits)
        if any(free(amount).signs.isdisjoint(signs) for amount, signs in self._facts):
            return True
        if not (self._explicit and self.variables and all(box[x].is_bounded for x in self.variables)):
            return False
        if len(self.variables) == 1:
            (x,) = self.variables
            bounds = taylor_bounds(self.expression, x, box[x], min(1 + self.bits // 10, _HIGHEST_ORDER), self.bits)
            if Enclosures({**box, **bounds}, self.bits)(self.expression).signs <= self.wanted:
                return True
        # The mean value form looks at points outside the domain, so it may use no fact but the box.
        closure = Enclosures({x: Interval(box[x].lo, box[x].hi) for x in self.variables}, self.bits)
        with ctx.workprec(self.bits):
            return self._mean_value(self.expression, closure, 2 if len(self.variables) == 1 else 1).signs <= self.wanted

    def _mean_value(self, term: Term, over: Enclosures, order: int) -> Interval:
        """The value at a centre plus slopes times offsets, with each slope enclosed the same way."""
        direct = over(term)
        try:
            if not (order and all(_holds(condition, over) for condition in smoothness(term, *self.variables))):
                return direct
        except Rejected:
            return direct
        slopes = {x: self._mean_value(derivative(term, x), over, order - 1) for x in self.variables}
        centre = {}
        for x, slope in slopes.items():
            span = over.box[x]
            # Where the term is monotone, its least value is at an end.
            middle = span.lo if slope.lo >= 0 else span.hi if slope.hi <= 0 else span.ball.mid()
            middle = middle if term is self.expression else span.ball.mid()
            centre[x] = Interval(middle, middle) if span.lo <= middle <= span.hi else span
        total = Enclosures(centre, self.bits)(term)
        for x, slope in slopes.items():
            total = total.plus(slope.times(over.box[x].minus(centre[x])))
        return total.meet(direct)


@rule("ball arithmetic")
def by_boxes(goal: Goal, cuts: Cuts, bits: int) -> tuple[()]:
    cover = Cover(goal, bits)
    pending = [(cover.start, cuts)]
    while pending:
        box, cuts = pending.pop()
        if cuts is None:
            require(cover.closes(box), "ball arithmetic does not settle a box")
        else:
            pending += zip(cover.halves(box, cuts[0], cuts[1]), cuts[2:], strict=True)
    return ()
