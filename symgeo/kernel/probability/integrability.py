"""How many moments a random quantity has, read off its formula by the inequalities of Hölder and Minkowski.

The *weight* of a term is a number w such that |term|^(1/w) is integrable where the term is defined. A bounded term
has weight 0, an integrable one at most 1, and a product at most the sum of its factors' weights. A matrix has
the weight of its norm.
"""

from fractions import Fraction
from functools import cached_property
from math import inf
from typing import TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.probability.facts import integrated, law_of, said, sure_facts
from symgeo.kernel.probability.laws import FAMILIES, Law
from symgeo.kernel.probability.outcome import Outcome
from symgeo.kernel.rules.measure_ranges import body_at, enter
from symgeo.terms import BINDERS, ONE, Sort, Term, call, is_infinite, is_random, up_to_renaming
from symgeo.terms.matrices import has_matrices, squared_part, transposed
from symgeo.terms.probability import RANGES, branches, event_of, is_atom

Weight: TypeAlias = Fraction | float
_BOUNDED, _ALL_MOMENTS = Fraction(0), Fraction(1, 10**6)
_NO_LARGER_THAN_PARTS = frozenset(
    {
        "add",
        "neg",
        "abs",
        "min",
        "max",
        "floor",
        "trace",
        "matrix_add",
        "matrix_transpose",
        "atan",
        "asinh",
        "tanh",
        "sin",
        "cos",
    }
)
_CONTINUOUS = frozenset({"exp", "sinh", "cosh"})


def _key(term: Term) -> Term:
    return up_to_renaming(collected(term) if term.sort is Sort.NUMBER else term)


def _is_listed(fact: Term, term: Term) -> bool:
    """Whether a sure fact says that the term is one of some numbers."""
    if fact.op == "either":
        return all(_is_listed(part, term) for part in fact.args)
    return fact.op == "==" and fact.args[0] is term and not is_random(fact.args[1])


def is_discrete(context: Context, term: Term) -> bool:
    """Whether the term takes finitely many values, if it is defined."""
    if not is_random(term) or event_of(term):
        return True
    if any(fact.op == "is_discrete" and term in fact.args for fact in said(context, term)):
        return True
    law = law_of(context, term)
    if law is not None and law.data in FAMILIES and Law(law).family.whole and Law(law).is_bounded:
        return True
    if any(_is_listed(fact, term) for fact in sure_facts(context, term)):
        return True
    if term.op == "expectation":
        return all(is_discrete(context, part) for part in term.args[1:])
    if term.op in RANGES:
        found = _at_any_index(context, term)
        return found is not None and is_discrete(*found)
    return not is_atom(term) and term.op not in BINDERS and all(is_discrete(context, part) for part in term.args)


def _at_any_index(context: Context, term: Term) -> tuple[Context, Term] | None:
    """The body of a binder over finitely many fixed indices."""
    if any(is_infinite(end) or is_random(end) for end in term.args[2:]):
        return None
    inside, index = enter(context, term.args[2:], term)
    return inside, body_at(term, index)


class Integrability:
    def __init__(self, context: Context, about: Term) -> None:
        self.context, self.about = context, about
        self._noted: dict[Term, Weight] = {}
        for fact in said(context, about):
            for part in integrated(fact):
                self._note(part, Fraction(1))
        self._note_bounds(sure_facts(context, about))

    @cached_property
    def _outcome(self) -> Outcome:
        return Outcome(self.context, self.about)

    def _note_bounds(self, facts: list[Term]) -> None:
        above, below = set(), set()
        for fact in facts:
            if fact.op in ("<", "<=", ">", ">=", "=="):
                low, high = fact.args[::-1] if fact.op[0] == ">" else fact.args
                for small, large in [(low, high), (high, low)] if fact.op == "==" else [(low, high)]:
                    above |= set() if is_random(large) else {small}
                    below |= set() if is_random(small) else {large}
        for term in above:
            if term in below or _is_size(term):
                self._note(term, _BOUNDED)

    def _note(self, term: Term, weight: Weight) -> None:
        """Record a weight, and what it implies of the term's parts."""
        if not is_random(term):
            return
        self._noted[_key(term)] = min(weight, self._noted.get(_key(term), inf))
        moving = [part for part in term.args if is_random(part)]
        fixed = [part for part in term.args if not is_random(part)]
        if (root := squared_part(term)) is not None:
            self._note(root, weight / 2)
        elif term.op == "matrix_mul" and term.args[1:] == (transposed(term.args[0]),):
            self._note(term.args[0], weight / 2)  # the trace of V V' is the squared norm of V
        elif (
            term.op in ("abs", "neg")
            or (term.op == "matrix_add" and len(moving) == 1)
            or (term.op == "add" and (len(moving) == 1 or all(map(_is_size, moving))))
        ):
            for part in moving:
                self._note(part, weight)
        elif term.op == "pow" and term.args[1].op == "num" and term.args[1].data > 0:
            self._note(term.args[0], weight / term.args[1].data)
        elif term.op == "mul" and len(set(moving)) == 1 and all(0 not in self.context.signs(c) for c in fixed):
            self._note(moving[0], weight / len(moving))
        elif term.op == "div" and moving == [term.args[0]]:
            self._note(term.args[0], weight)

    def weight(self, term: Term) -> Weight:
        if not is_random(term):
            return _BOUNDED
        found = min(self._noted.get(_key(term), inf), self._by_law(term), self._by_parts(term))
        if found and term.sort is Sort.NUMBER and (is_discrete(self.context, term) or self._is_enclosed(term)):
            return _BOUNDED
        return found

    def _is_enclosed(self, term: Term) -> bool:
        if has_matrices(term):
            return False
        return self._outcome.context.known.enclosures()(self._outcome.value(term)).is_bounded

    def _by_law(self, term: Term) -> Weight:
        law = law_of(self.context, term)
        if law is not None and law.data == "MultivariateNormal":
            return _ALL_MOMENTS
        if law is None or not Law(law).family.has_all_moments:
            return inf
        return _BOUNDED if Law(law).is_bounded else _ALL_MOMENTS

    def _by_parts(self, term: Term) -> Weight:
        op, args = term.op, term.args
        if event_of(term):
            return _BOUNDED
        if op in _NO_LARGER_THAN_PARTS or op == "piecewise":
            return max(map(self.weight, branches(term) if op == "piecewise" else args))
        if op in ("mul", "matrix_mul", "matrix_scale"):
            return sum(map(self.weight, args))
        if op == "div" and args[0] is not ONE:
            return self.weight(args[0]) + self.weight(1 / args[1])
        if op == "pow":
            return self._of_power(*args)
        if op in _CONTINUOUS and self.weight(args[0]) == 0:
            return _BOUNDED
        if op == "exp":
            return self._of_exponential(args[0])
        if op in ("expectation", "matrix_expectation"):
            # By Jensen's inequality. Where it is defined at all, its body is integrable.
            return min(self.weight(args[0]), Fraction(1))
        if op in RANGES and (found := _at_any_index(self.context, term)):
            weight = Integrability(*found).weight(found[1])
            return inf if op == "product" and weight else weight
        return inf

    def _of_power(self, base: Term, exponent: Term) -> Weight:
        if is_random(exponent):
            return inf if is_random(base) or self.weight(exponent) else _BOUNDED
        if exponent.op == "num" and exponent.data:
            return self.weight(base if exponent.data > 0 else 1 / base) * abs(exponent.data)
        return _BOUNDED if -1 not in self.context.signs(exponent) and self.weight(base) == 0 else inf

    def _of_exponential(self, exponent: Term) -> Weight:
        """exp(k*u + c) is a power of exp(u), times a constant."""
        weights: list[Weight] = [inf]
        mine = {part: share for part, share in linear(exponent).items() if is_random(part)}
        for noted, weight in self._noted.items():
            if noted.op == "exp":
                theirs = {part: share for part, share in linear(noted.args[0]).items() if is_random(part)}
                ratios = {mine[part] / theirs[part] for part in mine} if mine.keys() == theirs.keys() else set()
                weights += [ratio * weight for ratio in ratios if len(ratios) == 1 and ratio > 0]
        return min(weights)


def _is_size(term: Term) -> bool:
    """Whether the term is never negative, whatever its parts are."""
    return Context().known.shows(call(">=", term, 0))
