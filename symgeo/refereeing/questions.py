"""A link and its premises as a claim that the prover can take."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symgeo.errors import InputError
from symgeo.refereeing import reductions
from symgeo.refereeing.abstraction import Abstraction, Detail
from symgeo.refereeing.conventions import definedness, without_repeats
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.evaluation import Layout, Point
from symgeo.refereeing.kinds import COLUMN, Kinds, family, letter_of
from symgeo.refereeing.premises import Premise, Selection, admissibility, instances, places, quantities, throughout
from symgeo.refereeing.properties import OF_FUNCTIONS, OF_MATRICES
from symgeo.refereeing.reductions import Reduction
from symgeo.refereeing.screening import Look, look_at, sample
from symgeo.refereeing.shannon import shannon_layout
from symgeo.syntax.latex_reading.tree import IMAGINARY, MOMENTS, Node, apply, symbol
from symgeo.syntax.latex_reading.writing import Writer, bound_variables, describe

_SIZE = symbol(r"\mathrm{dim}")
_GLANCE = 2
_USUALLY_RANDOM = ("X", "Y", "Z", "U", "V", "W")
_DECLARATIONS = ("real", "complex", "shape")
_HINTS_OF_KIND = ("vector", "matrix", "random")


@dataclass(frozen=True)
class Posed:
    """A claim as text."""

    statement: str
    where: tuple[str, ...]
    integer: tuple[str, ...]


def _whole(goal: Node) -> Reduction:
    return Reduction(goal)


def _reduced(goal: Node) -> Reduction | None:
    inner = reductions.inside(goal)
    terms = reductions.termwise(inner.goal if inner else goal)
    if inner and terms:
        return Reduction(terms.goal, inner.conditions + terms.conditions, inner.principles + terms.principles)
    return inner or terms


class Problem:
    """A goal with the facts chosen for it. It can be put to the prover in up to four ways."""

    def __init__(
        self, link: Entry, goal: Node, kinds: Kinds, facts: Sequence[Entry] = (), *, unfolds: bool, is_narrow: bool
    ) -> None:
        self.link, self.goal, self.facts, self.kinds = link, goal, facts, kinds
        self.unfolds, self.is_narrow = unfolds, is_narrow
        self.selection = Selection(goal, facts, unfolds=unfolds, is_narrow=is_narrow)

    @property
    def has_derived_premises(self) -> bool:
        return any(not entry.role.is_given for entry in self.coarse.sources)

    def with_goal(self, goal: Node) -> Problem:
        return Problem(self.link, goal, self.kinds, self.facts, unfolds=self.unfolds, is_narrow=self.is_narrow)

    def ask(self, reduce: Callable[[Node], Reduction | None], detail: Detail) -> Question | None:
        reduction = reduce(self.selection.goal)
        return None if reduction is None else Question(self, reduce, reduction, detail)

    @cached_property
    def coarse(self) -> Question:
        """With sums, integrals and expectations as unknowns."""
        return Question(self, _whole, Reduction(self.selection.goal), Detail.COARSE)

    @cached_property
    def reduced(self) -> Question | None:
        """Inside the sums and integrals."""
        return self.ask(_reduced, Detail.COARSE)

    @cached_property
    def exact(self) -> Question:
        exact = Question(self, _whole, Reduction(self.selection.goal), Detail.EXACT)
        return self.coarse if exact.statement == self.coarse.statement and not exact.abstraction.arrays else exact

    @cached_property
    def informed(self) -> Question:
        goal = self.selection.goal
        has_known_function = any(
            part.op in ("call", "grad") and part.args[0] in self.kinds.functions for part in goal.walk()
        )
        has_entropy = self.link.vocabulary.has_entropies and any(map(shannon_layout, goal.walk()))
        is_informed = has_known_function or has_entropy
        return Question(self, _whole, Reduction(goal), Detail.INFORMED) if is_informed else self.exact

    @property
    def questions(self) -> list[Question]:
        """The cheapest first."""
        return list(dict.fromkeys(filter(None, [self.coarse, self.reduced, self.exact, self.informed])))


class Question:
    def __init__(
        self,
        problem: Problem,
        reduce: Callable[[Node], Reduction | None],
        reduction: Reduction,
        detail: Detail,
        extra: tuple[Node, ...] = (),
    ) -> None:
        self.problem, self.reduce, self.reduction, self.detail = problem, reduce, reduction, detail
        self.is_coarse = detail is Detail.COARSE
        stated = list(self._stated(reduction.goal))
        formulas = [reduction.goal, *(node for node, _ in stated)]
        self.abstraction = Abstraction(problem.kinds, formulas, detail)
        self._complex = {p.node.args[0] for p in problem.selection.premises if p.node.op == "complex"}
        self.statement = self._abstracted(reduction.goal)
        has_arrays = bool(self.abstraction.arrays)
        self.premises: list[Premise] = []
        conditions = [self.abstraction(node) for node in (*reduction.conditions, *extra)]
        for node, premise in stated:
            condition = self.abstraction(node)
            is_of_a_square = condition.op == "property" and condition.args[0].op == "mul"  # its root has the property
            if not is_of_a_square and (has_arrays or not condition.free & set(self.abstraction.arrays)):
                conditions.append(condition)
                self.premises.append(premise)
        names = self.statement.free.union(*(condition.free for condition in conditions))
        self.conditions = tuple(dict.fromkeys([*conditions, *self.abstraction.signs(names)]))

    def _stated(self, goal: Node) -> Iterator[tuple[Node, Premise]]:
        for premise in self.problem.selection.premises:
            for node in instances(premise, goal):
                core = next(part for part in node.walk() if part.op != "all")
                if core.op == "follows":
                    yield from ((condition, premise) for condition in admissibility(core.args[1]) if core is node)
                if self._can_use(core, goal) and (core is node or not self.is_coarse):
                    yield node, premise

    def _can_use(self, fact: Node, goal: Node) -> bool:
        if fact.op in _DECLARATIONS or (fact.op == "property" and fact.text in _HINTS_OF_KIND):
            return False
        if fact.op == "follows" or fact.text in ("iid", "independent"):
            return (goal.has(*MOMENTS) and not self.is_coarse) or self.detail is Detail.INFORMED
        if fact.op == "property" and fact.text in OF_FUNCTIONS:
            return self.detail is Detail.INFORMED
        return fact.op != "tends" or goal.has("order")

    def _abstracted(self, goal: Node) -> Node:
        if IMAGINARY in goal.walk() or self._complex & goal.free:
            if goal.op != "relation":
                raise InputError("complex numbers are compared only by =")
            goal = reductions.real_and_imaginary(goal, self._complex)
        return self.abstraction(goal)

    def restated(self, goal: Node) -> Node | None:
        """Another goal in the terms of this question, to be looked at on the same points."""
        reduction = self.reduce(self.problem.selection.unfolded(goal)[0])
        try:
            return None if reduction is None else self._abstracted(reduction.goal)
        except InputError:
            return None

    def given(self, *extra: Node) -> Question:
        unfolded = tuple(self.problem.selection.unfolded(node)[0] for node in extra)
        return Question(self.problem, self.reduce, self.reduction, self.detail, extra=unfolded)

    @cached_property
    def sources(self) -> list[Entry]:
        """Every entry that the question rests on."""
        selection = self.problem.selection
        declared = [p for p in selection.premises if p.node.op in _DECLARATIONS or p.node.text in _HINTS_OF_KIND]
        entries = [entry for premise in (*self.premises, *declared) for entry in premise.sources]
        return sorted({*selection.definitions, *entries}, key=lambda entry: entry.order)

    @cached_property
    def unknowns(self) -> list[Node]:
        """The parts of unknown meaning in the statement."""
        return [
            node
            for name, node in self.abstraction.unknowns.items()
            if name in self.statement.free and node.op not in ("index", "pow")
        ]

    def _original(self, leaf: Node) -> Node:
        return self.abstraction.unknowns.get(leaf.head, leaf)

    @cached_property
    def _leaves(self) -> list[tuple[Node, tuple[tuple[Node, Node, Node], ...]]]:
        formulas = (self.statement, *self.conditions)
        formulas = tuple(formula for formula in formulas if not formula.has("range"))
        running = set().union(*map(bound_variables, formulas))
        found = (place for formula in formulas for place in places(formula))
        leaves = (
            (p.args[0], ()) if p.op == "entry" else (p, ranges)
            for p, ranges in found
            if p.op in ("symbol", "index", "entry")
        )
        return list(dict.fromkeys(leaf for leaf in leaves if leaf[0] not in running))

    @cached_property
    def random(self) -> frozenset[Node]:
        """What is declared random, and what occurs only inside expectations and may be."""
        kinds, formulas = self.problem.kinds, (self.statement, *self.conditions)
        moments = [part for formula in formulas for part in formula.walk() if part.op in MOMENTS]
        outside = set().union(*(_outside_moments(formula) for formula in formulas if formula.op == "relation"))
        found = set()
        for moment in moments:
            leaves = [part for part, _ in places(moment) if part.op in ("symbol", "index") and part.head in moment.free]
            declared = {leaf.head for leaf in leaves if kinds.is_random(self._original(leaf))}
            found |= declared
            for leaf in leaves:
                is_parameter = declared and self._original(leaf).op == "symbol" and not letter_of(leaf).isupper()
                is_constant = leaf.head in outside and letter_of(leaf) not in _USUALLY_RANDOM
                is_fixed = family(leaf) in kinds.fixed or is_constant or leaf in self.integers
                found |= set() if is_parameter or is_fixed else {leaf.head}
        return frozenset(found)

    @cached_property
    def integers(self) -> frozenset[Node]:
        found: set[Node] = set()
        for formula in (self.statement, *self.conditions, *definedness(self.statement)):
            for part in formula.walk():
                counted = part.args[2:] if part.op in ("sum", "product", "all") else ()
                counted = part.args[1:] if part.op in ("index", "entry", "range") else counted
                counted = part.args if part.op == "integer" else counted
                plain = [node for node in counted if not node.has("function", "div", "index", "pow")]
                found |= formula.free & frozenset().union(*(node.free for node in plain))
        return frozenset(found)

    @cached_property
    def implied(self) -> list[Node]:
        """That the statement is defined. Not so for a variable that the text says is any real number."""
        free = {p.node.args[0] for p in self.problem.selection.premises if p.node.op == "real"}
        free -= set().union(*(condition.free for condition in self.conditions))
        arrays = set(self.abstraction.arrays)
        moving = {condition.args[0] for condition in self.conditions if condition.op == "tends"}
        conditions = [c for formula in (self.statement, *self.conditions) for c in definedness(formula, self.integers)]
        kept = [c for c in conditions if not (c.free <= free and c.op == "relation") and c not in self.conditions]
        kept = [c for c in kept if not (c.op == "relation" and c.args[0] in arrays) and not c.free & moving]
        return without_repeats(kept, [part for condition in self.conditions for part in _conjuncts(condition)])

    @cached_property
    def shapes(self) -> tuple[list[Node], Node, bool]:
        """The declarations of the arrays, the size of an identity matrix, and whether the sizes are the text's own."""
        arrays, sizes = self.abstraction.arrays, self.abstraction.sizes
        leaves = [(leaf, ranges) for leaf, ranges in self._leaves if leaf.head in arrays]
        stated = {leaf: sizes.get(family(arrays[leaf.head][1])) for leaf, _ in leaves}
        is_stated = all(stated.values()) and not self.statement.has("identity")
        known = {size for shape in stated.values() for size in shape or ()}
        size = known.pop() if len(known) == 1 else _SIZE
        declarations = []
        for leaf, ranges in leaves:
            square = (size,) * (1 if arrays[leaf.head][0] == COLUMN else 2)
            declarations.append(throughout(Node("shape", (leaf, *((is_stated and stated[leaf]) or square))), ranges))
        return declarations, size, is_stated

    @cached_property
    def _layout(self) -> Layout:
        declared = [next(part for part in node.walk() if part.op == "shape") for node in self.shapes[0]]
        shapes = tuple((node.args[0].head, node.args[1:]) for node in declared)
        properties = [node for node in self.conditions if node.op == "property" and node.args[0].op == "symbol"]
        structures = tuple((node.args[0], node.text) for node in properties if node.text in OF_MATRICES)
        laws = tuple(node for node in self.conditions if node.op == "follows" and node.args[0].op == "symbol")
        sizes = frozenset().union(*(size.free for _, shape in shapes for size in shape))
        return Layout(self.integers | sizes, self.random, shapes, structures, laws, self.shapes[1])

    @cached_property
    def points(self) -> list[Point] | None:
        """A few are enough where the first of them show that an unknown quantity matters."""
        first = sample(self.conditions, self._layout, _GLANCE)
        is_settled = not first or (self.hinges_on_unknowns and look_at(self.statement, first).failed)
        return first if is_settled else sample(self.conditions, self._layout)

    @cached_property
    def look(self) -> Look:
        return look_at(self.statement, self.points or ())

    @cached_property
    def loose(self) -> list[Node]:
        """The quantities that stand on one side only, and that no premise ties to the others."""
        parts = [part for part in self.statement.walk() if part.op == "relation"] if self.statement.op == "and" else []
        left, right = (parts[0] if parts else self.statement).args[:2]
        is_equation = self.statement.text == "==" or bool(parts)
        tying = [
            c for c in self.conditions if not is_equation or c.op == "follows" or any(p.text == "==" for p in c.walk())
        ]
        tying = [c for c in tying if c not in self.abstraction.signs(c.free)]
        ends = {size for shape in self.abstraction.sizes.values() for size in shape}
        loose = (quantities(left) ^ quantities(right)).difference(
            *map(quantities, tying), self.integers - left.free - right.free, ends
        )
        defining = (entry.value.free for entry in self.problem.selection.definitions)
        loose -= self.problem.goal.free & frozenset().union(*defining)  # these may well cancel
        quantified = self.problem.link.quantified
        return sorted((self._original(name.head) for name in loose if name.head.text not in quantified), key=describe)

    @property
    def hinges_on_unknowns(self) -> bool:
        return any(part in self.unknowns for part in self.loose)

    @cached_property
    def writer(self) -> Writer:
        return Writer([self.statement, *self.conditions])

    @cached_property
    def setting(self) -> list[Node]:
        """The declarations that the statement needs."""
        functions = {
            p.args[0] for formula in (self.statement, *self.conditions) for p in formula.walk() if p.op == "call"
        }
        random = [
            throughout(Node("property", (leaf,), "random"), r) for leaf, r in self._leaves if leaf.head in self.random
        ]
        unknown = [Node("property", (name,), "function") for name in sorted(functions, key=describe)]
        parts = (part for formula in (self.statement, *self.conditions) for part in formula.walk())
        discrete = tuple(dict.fromkeys(name for part in parts if part.op == "shannon" for name in part.args))
        finite = [Node("property", discrete, "discrete")] if discrete else []
        return list(dict.fromkeys([*self.shapes[0], *random, *unknown, *finite]))

    @cached_property
    def posed(self) -> Posed:
        def written(node: Node) -> str:
            return self.writer.text(_with_size(node, self.shapes[1]))

        conditions = [part for c in (*self.setting, *self.conditions, *self.implied) for part in _conjuncts(c)]
        listed = [c for c in conditions if not (c.op == "integer" and c.args[0] in self.integers)]
        used = self.statement.free.union(*(condition.free for condition in listed))
        ranging = {part.args[0] for condition in listed for part in condition.walk() if part.op == "range"}
        integers = sorted(written(name) for name in (self.integers & used) - ranging)
        return Posed(written(self.statement), tuple(dict.fromkeys(map(written, listed))), tuple(integers))


def _conjuncts(node: Node) -> list[Node]:
    return [part for arg in node.args for part in _conjuncts(arg)] if node.op == "and" else [node]


def _with_size(node: Node, size: Node) -> Node:
    return apply("eye", size) if node.op == "identity" else node.map(lambda arg: _with_size(arg, size))


def _outside_moments(node: Node) -> set[Node]:
    if node.op in ("symbol", "index"):
        return {node.head}
    return set() if node.op in MOMENTS else set().union(*map(_outside_moments, node.args))
