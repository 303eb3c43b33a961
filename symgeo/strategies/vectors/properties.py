"""What the properties of unknown functions, and facts about every point, say at the points in sight."""

from collections.abc import Iterator
from itertools import permutations

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, valid
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.rules import connectives, unknowns
from symgeo.strategies.search import Search
from symgeo.strategies.vectors.forms import SLOPE, Forms
from symgeo.strategies.vectors.lemmas import Apply, Lemma, Move, Show, generally
from symgeo.terms import RELATIONS, Sort, Term, call, conjuncts, fresh, is_random, substitute, subterms

_MOST_POINTS = 6
_MOST_INSTANCES = 40
_CITED = 2.0


def described(context: Context) -> set[Term]:
    """The functions of which the facts say something at every point."""
    found = {fact.args[0] for fact in context.facts if fact.op in unknowns.PROPERTIES}
    for fact in context.facts:
        calls = subterms(fact, bound=True) if fact.op == "for_every" else ()
        found |= {node.args[0] for node in calls if node.op in ("apply", "value_at", "gradient_at") and not node.data}
    return {function for function in found if function.op in ("function", "field")}


def _arguments(formula: Term, function: Term) -> Iterator[Term]:
    if formula.op == "for_every":
        yield from (x for x in _arguments(formula.args[0], function) if formula.args[1] not in x.free)
    elif formula.op == "implies":
        yield from (x for part in formula.args for x in _arguments(part, function))
    for node in subterms(formula):
        if node.op in ("apply", "value_at", "gradient_at") and node.args[0] is function and len(node.args) == 2:
            yield node.args[1]
        elif node.op == "diff" and node.args[0].args == (function, node.args[1]):
            yield node.args[2]


def is_differentiable(context: Context, function: Term) -> bool:
    return any(fact.op in ("is_smooth", "is_differentiable") and fact.args[0] is function for fact in context.facts)


def slope_at(goal: Goal, function: Term, x: Term, name: str) -> Term:
    """Of a plane that supports the function at x: the gradient if there is one, or else a new symbol."""
    gradient = unknowns.gradient(function, x)
    if is_differentiable(goal.context, function) or any(gradient in subterms(fact) for fact in goal.context.facts):
        return gradient
    symbol = fresh(name, goal.proposition, *goal.context.facts)
    return Term("matrix", function.args, symbol.data) if function.op == "field" else symbol


def plane(goal: Goal, fact: Term, x: Term, name: str) -> tuple[Move, Term]:
    """The move that supports a function at x, and the fact that it adds."""
    slope = slope_at(goal, fact.args[0], x, name)
    move = Apply(unknowns.supporting_plane, (fact, x, slope.data if slope.operator.symbol else None))
    return move, unknowns.supporting_fact(fact, x, slope)


def at_point(fact: Term, point: Term) -> tuple[Move, Term]:
    return Apply(connectives.at_value, (fact, point)), substitute(fact.args[0], {fact.args[1]: point})


class Properties:
    def __init__(self, search: Search, goal: Goal, forms: Forms) -> None:
        self.search, self.goal, self.forms = search, goal, forms
        self.facts = [f for f in goal.context.facts if f.op in unknowns.PROPERTIES and f.args[0] in forms.functions]
        formulas = (goal.proposition, *reversed(goal.context.facts))
        self.points = {
            function: self._distinct([x for formula in formulas for x in _arguments(formula, function)])
            for function in sorted(forms.functions, key=lambda function: function.data)
        }

    def _distinct(self, points: list[Term]) -> list[Term]:
        found: dict[Term, Term] = {}
        for point in (point for point in points if not is_random(point)):
            algebra = self.forms.algebra
            key = algebra.written(point) if point.sort is Sort.MATRIX else self.goal.context.expanded(point)
            found.setdefault(key, point)
        return list(found.values())[:_MOST_POINTS]

    def add_gradient_steps(self) -> bool:
        """A fact about every point says most at a gradient step from a point in sight. Whether there is a new one."""
        before = dict(self.points)
        for fact in (fact for fact in self.facts if fact.op == "is_smooth"):
            function, bound = fact.args
            is_bounded = any(other.op == "for_every" and function in other.free for other in self.goal.context.facts)
            if is_bounded and 0 not in self.goal.context.signs(bound):
                known = self.points[function]
                steps = [unknowns.minus(x, unknowns.scaled(1 / bound, unknowns.gradient(function, x))) for x in known]
                self.points[function] = self._distinct([*known, *steps])
        return before != self.points

    def first_order(self) -> Iterator[Lemma]:
        """What most proofs need."""
        for fact in self.facts:
            pairs = list(permutations(self.points[fact.args[0]], 2))
            if fact.op in unknowns.CURVED:
                yield from self._planes(fact)
            elif fact.op == "is_smooth":
                yield from (self._cited((fact,), pair)[0] for pair in pairs)
            elif fact.op == "is_lipschitz":
                yield from (self._between(fact, *pair) for pair in pairs)
            elif fact.op != "is_differentiable" and fact.args[0].op == "function":
                ordered = (pair for pair in pairs if self.search.shows(self.goal.context, call("<=", *pair)))
                yield from (self._between(fact, *pair) for pair in ordered)
        for fact in self.goal.context.facts:
            if fact.op == "for_every":
                yield from list(self._instances(fact, ()))[:_MOST_INSTANCES]

    def finer(self, has_norms: bool) -> Iterator[Lemma]:
        """`has_norms` is whether the goal has norms that are not squared."""
        for fact in self.facts:
            function, points = fact.args[0], self.points[fact.args[0]]
            if fact.op == "is_lipschitz" and is_differentiable(self.goal.context, function):
                yield from (lemma for x in points for lemma in self._cited((fact,), (x,)))
            curved = [f for f in self.facts if f.args[0] is function and f.op in ("is_convex", "is_strongly_convex")]
            for x, y in permutations(points, 2) if fact.op == "is_smooth" else ():
                yield from (lemma for other in curved for lemma in self._cited((fact, other), (x, y)))
                yield from self._cited((fact,), (x, y))[1:] if not curved else ()
                is_implied = curved and not has_norms
                yield from [self._between(fact, x, y)] if points.index(x) < points.index(y) and not is_implied else []

    def _planes(self, fact: Term) -> Iterator[Lemma]:
        points = self.points[fact.args[0]]
        for place, x in enumerate(points):
            support, above = plane(self.goal, fact, x, f"{SLOPE}{self.facts.index(fact)}_{place}_")
            for move, instance in (at_point(above, y) for y in points if y is not x):
                yield Lemma(instance, (support, move))

    def _between(self, fact: Term, x: Term, y: Term) -> Lemma:
        return Lemma(unknowns.two_point_fact(fact, x, y), (Apply(unknowns.at_two_points, (fact, x, y)),))

    def _cited(self, facts: tuple[Term, ...], points: tuple[Term, ...]) -> list[Lemma]:
        moves = (Apply(unknowns.by_textbook, (facts, points)),)
        return [Lemma(part, moves, _CITED * len(facts)) for part in conjuncts(unknowns.cited_fact(facts, points)[1])]

    def _values_for(self, fact: Term) -> list[Term]:
        """The arguments of the fact's functions, or else whatever is in sight and of its kind."""
        x = fact.args[1]
        points = [point for function, known in self.points.items() if function in fact.free for point in known]
        if not points:
            nodes = (
                node for formula in (self.goal.proposition, *self.goal.context.facts) for node in subterms(formula)
            )
            points = [node for node in nodes if node.op in ("matrix", "matrix_item", "gradient_at")]
        fitting = (p for p in points if p.sort is x.sort and (x.op == "var" or shape(p) == shape(x)))
        return self._distinct(list(fitting))

    def _instances(self, fact: Term, moves: tuple[Move, ...]) -> Iterator[Lemma]:
        if fact.op in RELATIONS:
            yield Lemma(fact, moves)
        elif fact.op == "implies" and self.search.shows(self.goal.context, valid(fact.args[0])):
            for part in conjuncts(fact.args[1]):
                yield from self._instances(part, (*moves, Show(fact.args[0], generally), Show(part, generally)))
        elif fact.op == "for_every":
            for move, instance in (at_point(fact, x) for x in self._values_for(fact)):
                yield from (lemma for part in conjuncts(instance) for lemma in self._instances(part, (*moves, move)))
