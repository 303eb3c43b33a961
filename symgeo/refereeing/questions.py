"""A link and its premises as a claim that the prover can take."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from symgeo.errors import InputError
from symgeo.refereeing import reductions
from symgeo.refereeing.abstraction import Abstraction, Detail
from symgeo.refereeing.blocks import blockwise
from symgeo.refereeing.conventions import definedness, without_repeats
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.evaluation import Layout, Point
from symgeo.refereeing.kinds import Kinds, family
from symgeo.refereeing.moments import law_of, on_both_sides, random_names
from symgeo.refereeing.posed import Posed, conjuncts
from symgeo.refereeing.premises import Premise, Selection, admissibility, instances, places, quantities, throughout
from symgeo.refereeing.properties import OF_FUNCTIONS, OF_MATRICES
from symgeo.refereeing.reductions import Reduction, whole
from symgeo.refereeing.screening import Look, look_at, sample
from symgeo.refereeing.shannon import independence, relations_between, shannon_layout
from symgeo.refereeing.shapes import Shapes
from symgeo.refereeing.termwise import EXPECTATION, within
from symgeo.syntax.latex_reading.tree import IMAGINARY, MOMENTS, Node
from symgeo.syntax.latex_reading.writing import Writer, bound_variables, describe

_GLANCE = 2
_DECLARATIONS = ("real", "complex", "shape")
_HINTS_OF_KIND = ("vector", "matrix", "random", "law")


Reducer = Callable[[Node, Kinds], Reduction | None]


class Problem:
    """A goal with the facts chosen for it. It can be put to the prover in several ways."""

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

    def ask(self, reduce: Reducer, detail: Detail) -> Question | None:
        reduction = reduce(self.selection.goal, self.kinds)
        return None if reduction is None else Question(self, reduce, reduction, detail)

    @cached_property
    def coarse(self) -> Question:
        """With sums, integrals and expectations as unknowns."""
        return Question(self, whole, Reduction(self.selection.goal), Detail.COARSE)

    @cached_property
    def reduced(self) -> Question | None:
        """Inside the sums, integrals and expectations."""
        return self.ask(within, Detail.COARSE)

    @cached_property
    def written_out(self) -> Question | None:
        """The same with the products of its vectors in view, or else block by block."""
        question = self.ask(blockwise, Detail.EXACT) or self.ask(within, Detail.EXACT)
        return None if question and self.reduced and question.statement == self.reduced.statement else question

    @cached_property
    def halfway(self) -> Question | None:
        """With only its sums in view, as where norms telescope, or only its expectations, if the sums are in those."""
        goal = self.selection.goal
        if not goal.has("sum") or not goal.has("norm", "dot", *MOMENTS):
            return None
        is_within = any(part.op in MOMENTS and part.has("sum") for part in goal.walk())
        return self.ask(whole, Detail.AVERAGED if is_within else Detail.SUMMED)

    @cached_property
    def exact(self) -> Question:
        exact = Question(self, whole, Reduction(self.selection.goal), Detail.EXACT)
        return self.coarse if exact.statement == self.coarse.statement and not exact.abstraction.arrays else exact

    @cached_property
    def informed(self) -> Question:
        goal = self.selection.goal
        has_known_function = any(
            part.op in ("call", "grad") and part.args[0] in self.kinds.functions for part in goal.walk()
        )
        has_entropy = self.link.vocabulary.has_entropies and any(map(shannon_layout, goal.walk()))
        is_informed = has_known_function or has_entropy
        return Question(self, whole, Reduction(goal), Detail.INFORMED) if is_informed else self.exact

    @property
    def questions(self) -> list[Question]:
        """The cheapest first."""
        return list(
            dict.fromkeys(
                filter(None, [self.coarse, self.reduced, self.written_out, self.halfway, self.exact, self.informed])
            )
        )


class Question:
    def __init__(
        self,
        problem: Problem,
        reduce: Reducer,
        reduction: Reduction,
        detail: Detail,
        extra: tuple[Node, ...] = (),
        left_out: frozenset[Premise] = frozenset(),
    ) -> None:
        self.problem, self.reduce, self.reduction, self.detail = problem, reduce, reduction, detail
        self.is_coarse = detail not in (Detail.EXACT, Detail.INFORMED)
        stated = [(node, premise) for node, premise in self._stated(reduction.goal) if premise not in left_out]
        formulas = [reduction.goal, *(node for node, _ in stated)]
        self.abstraction = Abstraction(problem.kinds, formulas, detail)
        self._complex = {p.node.args[0] for p in problem.selection.premises if p.node.op == "complex"}
        statement = self._abstracted(reduction.goal)
        has_arrays = bool(self.abstraction.arrays)
        self.premises: list[Premise] = []
        conditions = [self.abstraction(node) for node in (*reduction.conditions, *problem.selection.domain, *extra)]
        abstracted = [(node, self.abstraction(node), premise) for node, premise in stated]
        arrays, sizes = self.abstraction.arrays, self.abstraction.sizes
        self._shapes = Shapes(
            {name: kind for name, (kind, _) in arrays.items()},
            {name: sizes[family(written)] for name, (_, written) in arrays.items() if family(written) in sizes},
        )
        if arrays and not self._shapes.fits(statement):
            raise InputError("the sizes of its vectors and matrices do not fit")
        for node, condition, premise in abstracted:
            is_of_a_square = condition.op == "property" and condition.args[0].op == "mul"  # its root has the property
            if condition.text == "independent" and statement.has("shannon"):
                conditions += independence(node.args, statement, self.abstraction.unknowns)
            elif is_of_a_square or (condition.free & set(arrays) and not (has_arrays and self._shapes.fits(condition))):
                continue
            else:
                conditions.append(condition)
            self.premises.append(premise)
        conditions += filter(self._shapes.fits, self.abstraction.signs([statement, *conditions]))
        conditions += relations_between([statement, *conditions], self.abstraction.unknowns)
        self.statement = self._shapes.sized(statement)
        self.conditions = tuple(dict.fromkeys(map(self._shapes.sized, conditions)))

    def _stated(self, goal: Node) -> Iterator[tuple[Node, Premise]]:
        for premise in self.problem.selection.premises:
            for node in instances(premise, goal):
                core = next(part for part in node.walk() if part.op != "all")
                if core.op == "follows":
                    yield from ((condition, premise) for condition in admissibility(core.args[1]) if core is node)
                if self._can_use(core, goal) and (core is node or not self.is_coarse or self.detail is Detail.SUMMED):
                    yield node, premise

    def _can_use(self, fact: Node, goal: Node) -> bool:
        if fact.op in _DECLARATIONS or (fact.op == "property" and fact.text in _HINTS_OF_KIND):
            return False
        if fact.op == "follows" or fact.text in ("iid", "independent"):
            laws = {law_of(part) for part in goal.walk() if part.op in MOMENTS}
            return (laws == {None} and not self.is_coarse) or (not laws and self.detail is Detail.INFORMED)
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
        reduction = self.reduce(self.problem.selection.unfolded(goal)[0], self.problem.kinds)
        try:
            return None if reduction is None else self._shapes.sized(self._abstracted(reduction.goal))
        except InputError:
            return None

    def with_goal(self, goal: Node) -> Question | None:
        """Another goal, put in the same way."""
        return self.problem.with_goal(goal).ask(self.reduce, self.detail)

    def given(self, *extra: Node) -> Question:
        unfolded = tuple(self.problem.selection.unfolded(node)[0] for node in extra)
        return Question(self.problem, self.reduce, self.reduction, self.detail, extra=unfolded)

    @cached_property
    def pruned(self) -> Question:
        """Without the equations and earlier links that it seems not to need: each makes a proof harder to find."""
        spare = [premise for premise in dict.fromkeys(self.premises) if premise.is_costly]
        if not spare or not (self.seems_true or self.has_no_points):
            return self
        bare = Question(self.problem, self.reduce, self.reduction, self.detail, left_out=frozenset(spare))
        if bare.seems_true:
            return bare
        best, left_out = self, frozenset[Premise]()
        for premise in reversed(spare) if self.seems_true and len(spare) > 1 else ():
            trial = Question(self.problem, self.reduce, self.reduction, self.detail, left_out=left_out | {premise})
            if trial.seems_true:
                best, left_out = trial, left_out | {premise}
        return best

    @cached_property
    def sources(self) -> list[Entry]:
        """Every entry that the question rests on."""
        selection = self.problem.selection
        declared = [p for p in selection.premises if p.node.op in _DECLARATIONS or p.node.text in _HINTS_OF_KIND]
        entries = [entry for premise in (*self.premises, *declared) for entry in premise.sources]
        entries += [ground for entry in entries for ground in entry.grounds]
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
        return random_names(formulas, self.reduction.goal, kinds, self.abstraction.unknowns, self.integers)

    @cached_property
    def taken_as_fixed(self) -> list[Node]:
        """What stands both inside and outside an expectation, and is not declared to be a constant."""
        is_used = self.statement.has(*MOMENTS) or EXPECTATION in self.reduction.principles
        declared = self.problem.kinds.fixed | self.integers | self.random
        return sorted(on_both_sides(self.problem.selection.goal) - declared, key=describe) if is_used else []

    @property
    def caveats(self) -> list[str]:
        """What a verdict on it takes on trust, beyond what the prover names."""
        own = [f"{describe(name)} is not random" for name in self.taken_as_fixed]
        return [*self.reduction.principles, *own, *(caveat for source in self.sources for caveat in source.caveats)]

    @property
    def implied_texts(self) -> list[str]:
        return [self.writer.text(node) for node in self.implied]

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
        return without_repeats(kept, [part for condition in self.conditions for part in conjuncts(condition)])

    @cached_property
    def shapes(self) -> list[Node]:
        """The declarations of the arrays."""
        leaves = [(leaf, ranges) for leaf, ranges in self._leaves if leaf.head in self.abstraction.arrays]
        return [throughout(Node("shape", (leaf, *self._shapes.of(leaf.head))), ranges) for leaf, ranges in leaves]

    @cached_property
    def _layout(self) -> Layout:
        declared = [next(part for part in node.walk() if part.op == "shape") for node in self.shapes]
        shapes = tuple((node.args[0].head, node.args[1:]) for node in declared)
        properties = [node for node in self.conditions if node.op == "property" and node.args[0].op == "symbol"]
        structures = tuple((node.args[0], node.text) for node in properties if node.text in OF_MATRICES)
        laws = tuple(node for node in self.conditions if node.op == "follows" and node.args[0].op == "symbol")
        sizes = frozenset().union(*(size.free for _, shape in shapes for size in shape))
        sizes = sizes.union(*(part.free for part in self.statement.walk() if part.op == "identity"))
        return Layout(self.integers | sizes, self.random, shapes, structures, laws)

    @cached_property
    def _first_points(self) -> list[Point] | None:
        return sample(self.conditions, self._layout, _GLANCE)

    @property
    def has_no_points(self) -> bool:
        """Whether none was found that meets the conditions."""
        return self._first_points == []

    @cached_property
    def fails_at_a_glance(self) -> bool:
        return bool(look_at(self.statement, self._first_points or (), is_quick=True).failed)

    @property
    def seems_true(self) -> bool:
        return not self.fails_at_a_glance and self.look.holds

    @cached_property
    def points(self) -> list[Point] | None:
        """A few are enough where the first of them show that an unknown quantity matters."""
        is_settled = not self._first_points or (self.fails_at_a_glance and self.hinges_on_unknowns)
        return self._first_points if is_settled else sample(self.conditions, self._layout)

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
        tying = [c for c in tying if c not in self.abstraction.signs([c])]
        ends = {size for shape in self.abstraction.sizes.values() for size in shape}
        loose = (quantities(left) ^ quantities(right)).difference(
            *map(quantities, tying), self.integers - left.free - right.free, ends
        )
        defining = (entry.value.free for entry in self.problem.selection.definitions)
        loose -= self.problem.goal.free & frozenset().union(*defining)  # these may well cancel
        quantified = self.problem.link.quantified
        return sorted((self._original(name.head) for name in loose if name.head not in quantified), key=describe)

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
        return list(dict.fromkeys([*self.shapes, *random, *unknown, *finite]))

    @cached_property
    def posed(self) -> Posed:
        written = self.writer.text
        conditions = [part for c in (*self.setting, *self.conditions, *self.implied) for part in conjuncts(c)]
        listed = [c for c in conditions if not (c.op == "integer" and c.args[0] in self.integers)]
        used = self.statement.free.union(*(condition.free for condition in listed))
        ranging = {part.args[0] for condition in listed for part in condition.walk() if part.op == "range"}
        integers = sorted(written(name) for name in (self.integers & used) - ranging)
        return Posed(written(self.statement), tuple(dict.fromkeys(map(written, listed))), tuple(integers))
