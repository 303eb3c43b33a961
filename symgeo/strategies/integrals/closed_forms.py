"""The search for a closed form: make a move, then evaluate the integrals and limits that it leaves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import derivative
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import FALSE, Certificate, Goal, defined, evaluates
from symgeo.kernel.rules import integrals, logic
from symgeo.kernel.rules.integral_table import from_table, mellin_transform
from symgeo.kernel.rules.integrals import Integral
from symgeo.strategies import operators
from symgeo.strategies.integrals.antiderivatives import parts_to_differentiate, primitive, separated
from symgeo.strategies.integrals.breaks import break_moves, finite_ends
from symgeo.strategies.integrals.fractions import log_size
from symgeo.strategies.integrals.products import at, binomial, degree, product, summands
from symgeo.strategies.integrals.questions import as_case
from symgeo.strategies.integrals.substitutions import (
    centre,
    change,
    hinted_substitutions,
    substitution_moves,
    trigonometric_moves,
)
from symgeo.strategies.integrals.tables import arc, on_arc, table_moves
from symgeo.strategies.integrals.tasks import Move, Task
from symgeo.strategies.integrals.waves import single_waves, waves
from symgeo.strategies.proposals import propose
from symgeo.strategies.search import Proof, Search
from symgeo.strategies.steps import at_once, subtracting
from symgeo.strategies.subjects import is_operator
from symgeo.terms import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Term,
    call,
    is_infinite,
    num,
    order,
    substitute,
    subterms,
)

Result: TypeAlias = tuple[Term, Certificate]
_MOST_SUBPROBLEMS = 250
_COST_OF_FAILURE = 16
_MOST_DETOURS = 4
_PLACEHOLDER = Term("var", (), "#x")
_LARGEST_FOR_SYMPY = 30


class Evaluator:
    """Evaluates one integral and those that it leads to, within a fixed count of them."""

    def __init__(self, search: Search, depth: int) -> None:
        self.search, self.depth = search, depth
        self._left = _MOST_SUBPROBLEMS
        self._failed: dict[tuple[Context, Term], int] = {}
        self._shapes: dict[Hashable, tuple[int, Term]] = {}

    def integral(self, context: Context, term: Term, detours: int = _MOST_DETOURS) -> Result | None:
        """`detours` is how many substitutions and integrations by parts may still be nested."""
        key = "closed form", context, term
        if key in self.search.memory:
            return self.search.memory[key]
        if self._failed.get((context, term), -1) >= detours or self._left <= 0:
            return None
        self.search.check_time()
        self._left -= 1
        self._failed[context, term] = detours
        with suppress(Rejected):
            task = Task(self.search, Integral.of(context, term), self.depth)
            if self._is_circular(task, term, detours):
                return None
            for move, cost in _moves(task, detours):
                if found := self.after(task, term, move, detours - cost):
                    self.search.memory[key] = found = self._tidied(context, term, found)
                    return found
                if self._left <= 0:
                    break
        self._left -= _COST_OF_FAILURE
        return None

    def _is_circular(self, task: Task, term: Term, detours: int) -> bool:
        """Whether substitutions have led back to an integral that is still unsolved, but for a constant factor."""
        if orientation(task) is not True:
            return False
        shape = at(task, product(task, task.body).shape, _PLACEHOLDER)
        key = task.context, shape, task.lo, task.hi
        earlier, original = self._shapes.setdefault(key, (detours, term))
        return earlier > detours and ("closed form", task.context, original) not in self.search.memory

    def after(self, task: Task, term: Term, move: Move, detours: int) -> Result | None:
        goals = self.search.subgoals(move.rule, Goal(task.context, evaluates(term, term)), *move.args)
        if goals is None:
            return None
        left = goals[-1].proposition.args[0]
        # A move that leads to other integrals mostly fails there, so its own conditions are left until last.
        is_last = not any(node.op == "integrate" for node in subterms(left))
        if is_last and task.prove_all(goals[:-1], move) is None:
            doubts = task.doubts(goals[0].proposition) if move.rule is from_table else []
            if any(as_case(self.search, task.context, doubt) for doubt in doubts):
                # The entry applies in some cases only, which no other method will change.
                self._left = 0
            return None
        found = self.resolved(task.context, left, detours)
        proofs = task.prove_all(goals[:-1], move) if found else None
        if found is None or proofs is None:
            return None
        return found[0], Certificate(move.rule, move.args, (*proofs, found[1]))

    def resolved(self, context: Context, term: Term, detours: int = _MOST_DETOURS) -> Result | None:
        """The term with each operator in it evaluated."""
        steps: list[tuple[Term, Result]] = []
        while part := next((node for node in subterms(term) if is_operator(node)), None):
            if part.op == "integrate":
                found = self.integral(context, part, detours)
            else:
                found = operators.evaluate(self.search, context, part, self.depth)
            if found is None or len(steps) > _MOST_SUBPROBLEMS:
                return None
            steps.append((part, found))
            term = logic.replaced(term, part, found[0])
        proof = Certificate(integrals.identical)
        for part, (value, certificate) in reversed(steps):
            proof = Certificate(logic.replace, (part, value), (certificate, proof))
        return term, proof

    def _tidied(self, context: Context, term: Term, found: Result) -> Result:
        with suppress(Rejected):
            value = context.simplified(found[0])
            same = self.search.by(logic.by_equality, Goal(context, evaluates(found[0], value)))
            if same and self.search.shows(context, defined(value)):
                return value, Certificate(logic.replace, (term, found[0]), (found[1], same))
        return found


def _nowhere(task: Task) -> Proof:
    """No point lies between equal ends, so the integrand may be taken for 0 there."""
    search, (above, below) = task.search, task.integral.segment().facts

    def not_below(goal: Goal) -> Proof:
        return subtracting(search, goal, ((above, ONE),), then=partial(at_once, search))

    contradiction = search.by(logic.contradicts, Goal(task.inside, FALSE), below, plans={0: not_below})
    return contradiction and Certificate(logic.absurd, (), (contradiction,))


def orientation(task: Task) -> Move | bool:
    """True if the ends are in order, False if that is not known, or else the move to make."""
    if task.lo is INFINITY or task.hi is MINUS_INFINITY:
        return Move(integrals.reverse_ends)
    if is_infinite(task.lo) or is_infinite(task.hi):
        return True
    if task.context.equal(task.lo, task.hi):
        return Move(integrals.linearity, ((),), comparison=_nowhere(task))
    sign = task.needed_sign(task.hi - task.lo)
    return Move(integrals.reverse_ends) if sign < 0 else sign > 0


def _moves(task: Task, detours: int) -> Iterator[tuple[Move, int]]:
    way = orientation(task)
    if way is not True:
        yield from [(way, 0)] if way else ()
        return
    if inner := inner_operators(task):
        yield inner, 0
        return
    methods: list[tuple[Callable[[Task], Iterator[Move]], int]] = [(_hinted_antiderivatives, 0)]
    is_first = detours == _MOST_DETOURS
    if is_first:
        methods.append((hinted_substitutions, 1))
    methods += [(break_moves, 0), (table_moves, 0), (_mellin, 0), (_antiderivative, 0)]
    methods += [(_flat_mirror, 0), (_sums, 0), (_harmonics, 0)]
    if detours > 0:
        methods += [
            (_mirror, 1),
            (_tangent, 1),
            (_inverted, 1),
            (trigonometric_moves, 1),
            (_by_parts, 1),
            (substitution_moves, 1),
        ]
    if is_first and task.depth > 1:
        methods.append((_proposed, 0))
    for method, cost in methods:
        with suppress(Rejected):
            for move in method(task):
                yield move, cost
                if method is break_moves:
                    return


def inner_operators(task: Task) -> Move | None:
    if not any(is_operator(node) for node in subterms(task.body)):
        return None
    found = Evaluator(task.search, task.depth).resolved(task.inside, task.body)
    if found is None:
        return None
    return Move(integrals.linearity, (((ONE, found[0]),),), comparison=found[1])


def by_antiderivative(task: Task, found: Term, rest: Term = ZERO) -> Move:
    return Move(integrals.antiderivative, (found, rest, task.closed_for(found)))


def hinted_primitives(task: Task) -> Iterator[Term]:
    """The hint's variable is the one that the claim does not have, or else any of its variables."""
    known = task.context.free | task.integral.over(task.body).free
    for hint in task.search.hints("antiderivative"):
        for name in sorted(hint.free - known or hint.free, key=order):
            found = substitute(hint, {name: task.x})
            with suppress(Rejected):
                if found.free <= known | {task.x} and task.shows(Term("==", (derivative(found, task.x), task.body))):
                    yield found


def _hinted_antiderivatives(task: Task) -> Iterator[Move]:
    return (by_antiderivative(task, found) for found in hinted_primitives(task))


def _antiderivative(task: Task) -> Iterator[Move]:
    part = product(task, task.body)
    if on_arc(task, part) is not None and any(base.op == "log" for base in part.powers):
        return
    if (found := primitive(task, task.body)) is not None:
        yield by_antiderivative(task, found)


def _proposed(task: Task) -> Iterator[Move]:
    if task.body.size > _LARGEST_FOR_SYMPY or degree(task, product(task, task.body).growth) == 2:
        return
    key = "proposed antiderivative", task.body, task.x
    if key not in task.search.memory:
        task.search.memory[key] = propose(task.inside, _sympy_primitive, task.body, task.x)
    if isinstance(found := task.search.memory[key], Term):
        logs = [node for node in subterms(found) if node.op == "log" and not task.is_constant(node)]
        yield by_antiderivative(task, substitute(found, {node: log_size(task, node.args[0]) for node in logs}))


def _sympy_primitive(body: Any, x: Any) -> Any:
    import sympy

    found = sympy.integrate(body, x, meijerg=False, conds="none")
    return None if found.has(sympy.Integral) else found


def _flat_mirror(task: Task) -> Iterator[Move]:
    """Logarithms that add up to a constant with their mirror images must not be taken apart first."""
    if any(node.op == "log" for node in subterms(task.body)):
        yield from _mirror(task, must_be_flat=True)


def _mirror(task: Task, *, must_be_flat: bool = False) -> Iterator[Move]:
    if not is_infinite(task.lo) and not is_infinite(task.hi):
        total = task.tidy(task.lo + task.hi)
    elif task.lo is -task.hi:
        total = 2 * centre(task)
    else:
        return
    twice = task.inside.simplified(task.body + at(task, task.body, total - task.x))
    if must_be_flat and not task.is_constant(twice):
        return
    size = task.tidy(task.body).size
    loses_x = task.x in product(task, task.body).powers and task.x not in product(task, twice).powers
    if twice.size < (2 * size if loses_x else size) and not task.inside.equal(twice, 2 * task.body):
        yield Move(integrals.average_with_mirror, (total,), needs_convergence=True)


def _tangent(task: Task) -> Iterator[Move]:
    """x = r*tan(t) against the weight 1/(x**2 + r**2), if the integrand in t then has a mirror that simplifies it."""
    part, t = product(task, task.body), task.new_variable()
    if task.lo is not ZERO or all(base.op not in ("log", "atan") for base in part.powers):
        return
    for base, exponent in part.powers.items():
        if exponent is -ONE and (found := binomial(task, base)) and found[2] is num(2):
            r = task.tidy((found[0] / found[1]) ** HALF)
            last = HALF * PI if is_infinite(task.hi) else task.tidy(call("atan", task.hi / r))
            turned = task.changed(x=t, hi=last, body=at(task, task.body * base, r * call("tan", t)))
            if not last.free and any(_mirror(turned)):
                yield change(task, t, r * call("tan", t), 1, ZERO, last)


def _inverted(task: Task) -> Iterator[Move]:
    """x = 1/t keeps the weight 1/(x**2 + 1), and folds a half-line onto the unit interval."""
    part, t = product(task, task.body), task.new_variable()
    if task.hi is not INFINITY or all(base.op != "log" for base in part.powers):
        return
    if any(exponent is -ONE and binomial(task, base) == (ONE, ONE, num(2)) for base, exponent in part.powers.items()):
        if task.lo is ZERO:
            yield Move(integrals.split_range, ((ONE,),))
        elif task.lo is ONE:
            yield change(task, t, 1 / t, -1, ONE, ZERO)


def _harmonics(task: Task) -> Iterator[Move]:
    """A Fourier integral: a product of sines and cosines is a sum of single ones."""
    if (is_infinite(task.lo) or is_infinite(task.hi)) and (parts := single_waves(task)):
        yield Move(integrals.linearity, (parts,))


def _mellin(task: Task) -> Iterator[Move]:
    found = waves(task, task.body) if task.lo is ZERO and task.hi is INFINITY else None
    if found and len(found) == 1 and not task.shows(call(">", found[0].s + len(found[0].sines) * found[0].p, 0)):
        return
    if any(wave.decay is not ZERO or wave.cosines or wave.sines for wave in found or ()):
        yield Move(mellin_transform, (found,), needs_convergence=True)


def _sums(task: Task) -> Iterator[Move]:
    if (flat := task.tidy(task.body)) is ZERO:
        yield Move(integrals.linearity, ((),))
        return
    if task.is_constant(flat) and not task.is_constant(task.body):
        yield Move(integrals.linearity, (((flat, ONE),),))
        return
    part = product(task, task.body)
    pieces = summands(task, task.body, keep_polynomials=True)
    if len(pieces) == 1 and (rest := on_arc(task, part)) is not None:
        pieces = [piece.times(product(task, 1 / arc(task))) for piece in separated(task, rest, task.lo)]
    elif len(pieces) == 1:
        pieces = separated(task, part)
    if pieces and (len(pieces) > 1 or pieces[0].shape is not part.shape):
        yield Move(integrals.linearity, (tuple((task.tidy(piece.weight), piece.shape) for piece in pieces),))


def _by_parts(task: Task) -> Iterator[Move]:
    part = product(task, task.body)
    for factor, others in parts_to_differentiate(task, part):
        slope = derivative(factor, task.x)
        if on_arc(task, part) is not None:
            # Only the algebraic part of the antiderivative is used: it vanishes at the ends, and leaves a table entry.
            arcsines = [node for node in subterms(others) if node.op == "asin" and not task.is_constant(node)]
            algebraic = task.tidy(substitute(others, dict.fromkeys(arcsines, ZERO)))
            left = task.tidy(part.without(factor.args[0], factor).term - derivative(algebraic, task.x))
            if algebraic is not ZERO:
                yield by_antiderivative(task, algebraic * factor, left * factor - task.tidy(algebraic * slope))
            continue
        starts = [at(task, others, end) for end in finite_ends(task)]
        constants = [task.tidy(start) for start in starts if task.search.shows(task.context, defined(start))]
        singular = not all(task.closed_for(factor))
        for constant in dict.fromkeys([*constants, ZERO] if singular else [ZERO]):
            yield by_antiderivative(task, (others - constant) * factor, -(others - constant) * slope)


def evaluate(search: Search, context: Context, term: Term, depth: int) -> Result | None:
    """A closed form, and a certificate for `evaluates(term, closed form)`."""
    equations = (fact.args for fact in context.facts if fact.op == "==")
    if any(name in term.free and not value.free for name, value in equations):
        # The caller puts such values in first.
        return None
    return Evaluator(search, depth).integral(context, term)
