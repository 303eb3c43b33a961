"""Decides one link: proves it, or else finds out whether it is wrong and what would mend it."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.refereeing.blame import Case
from symgeo.refereeing.context import Context
from symgeo.refereeing.cues import Role
from symgeo.refereeing.edits import Edit, edits, missing_conditions, rescaled
from symgeo.refereeing.entries import NAMES, Entry, base_of
from symgeo.refereeing.evaluation import UNDEFINED, NoValueError, Point
from symgeo.refereeing.kinds import Kinds
from symgeo.refereeing.premises import quantities
from symgeo.refereeing.questions import Posed, Problem, Question
from symgeo.refereeing.rounding import rounded
from symgeo.refereeing.screening import is_slow, look_at
from symgeo.syntax.latex_reading.tree import INFINITY, ZERO, Node, apply, negative, number, relation
from symgeo.syntax.latex_reading.writing import describe

_MOST_EDITS, _MOST_SLOW_EDITS, _MOST_CONDITIONS = 600, 80, 40
_MOST_ASKED, _MOST_ASKED_BLIND = 2, 10  # edits sent to the prover, when floating point has and has not vetted them
_LARGEST_GOAL = 600

Answer = Verdict | InputError


@dataclass
class Outcome:
    status: str
    reason: str
    question: Question | None = None
    verdict: Verdict | None = None
    edit: Edit | None = None  # proved to mend the link
    conditions: tuple[Node, ...] = ()  # proved to save it


Inquiry = Generator[Posed, Answer, Outcome]


def _is(answer: Answer | None, outcome: str) -> bool:
    return isinstance(answer, Verdict) and answer.outcome == outcome


class Judge:
    """Each inquiry yields the claims that it needs decided, and is sent their verdicts."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._premise_worthy: dict[Entry, bool] = {}

    def inquire(self, link: Entry) -> Inquiry:
        if link.formula.mark == "skip":
            return Outcome("unread", "a note says to skip it")
        if link.node is None:
            is_given = link.role.is_given and link.sign
            return (
                Outcome("given", f"{link.role.value}, not read: {link.trouble}")
                if is_given
                else Outcome("unread", link.trouble)
            )
        try:
            return (yield from _Inquiry(self, link, link.node).run())
        except InputError as error:
            return Outcome("undecided", str(error))
        except RecursionError:
            return Outcome("undecided", "it is nested too deeply to check")

    def may_serve(self, entry: Entry) -> bool:
        """An earlier link is no premise if it looks like a false identity, and of no use if it is plain algebra."""
        if entry.parts:
            return all(self.may_serve(part) or self._looks_true(part) for part in entry.parts)
        if entry not in self._premise_worthy:
            question = self._bare(entry)
            is_suspect = question is None or (
                not question.loose and bool(question.look.failed) and self._is_equation(entry)
            )
            self._premise_worthy[entry] = not is_suspect and not self._looks_true(entry)
        return self._premise_worthy[entry]

    def _is_equation(self, entry: Entry) -> bool:
        return entry.node is not None and entry.node.text == "=="

    def _looks_true(self, entry: Entry) -> bool:
        question = self._bare(entry)
        return question is not None and question.look.holds

    def _bare(self, entry: Entry) -> Question | None:
        if entry.node is None or entry.node.op != "relation" or entry.node.size > _LARGEST_GOAL:
            return None
        try:
            return Problem(entry, entry.node, Kinds(entry.vocabulary, ()), unfolds=False, is_narrow=True).coarse
        except InputError:
            return None


class _Inquiry:
    def __init__(self, judge: Judge, link: Entry, goal: Node) -> None:
        self.judge, self.link, self.goal = judge, link, goal
        self.answers: dict[Posed, Answer] = {}

    @cached_property
    def facts(self) -> list[Entry]:
        found = self.judge.context.facts_at(self.link)
        # To say a thing again does not prove it.
        return [e for e in found if e.node != self.goal or e.role.is_given or e.order > self.link.order]

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.link.vocabulary, [entry.node for entry in self.facts if entry.node])

    def problem(self, goal: Node, facts: list[Entry], *, unfolds: bool = True, is_narrow: bool = False) -> Problem:
        return Problem(self.link, goal, self.kinds, facts, unfolds=unfolds, is_narrow=is_narrow)

    def ask(self, question: Question) -> Generator[Posed, Answer, Answer]:
        if question.posed not in self.answers:
            self.answers[question.posed] = yield question.posed
        return self.answers[question.posed]

    def run(self) -> Inquiry:
        if self.link.role.is_given:
            return (yield from self.check_given())
        if obstacle := self.obstacle():
            return Outcome("undecided", obstacle)
        for entry in self.facts:
            if entry.node == self.goal and entry.role.is_given:
                return Outcome("given", f"it repeats {entry.place}")
        problems = self.problems()
        for problem in problems:
            if proved := (yield from self.prove(problem)):
                return proved
        usable = [problem for problem in problems if problem.coarse.points != []]
        if not usable or (len(usable) < len(problems) and problems[0] not in usable):
            return (yield from self.without_points(problems[0]))
        return (yield from self.diagnose(usable))

    def obstacle(self) -> str:
        goal = self.goal
        if goal.op != "relation":
            return "only equations and inequalities are checked"
        if goal.size > _LARGEST_GOAL:
            return "it is too large to check"
        orders = {part.text for part in goal.walk() if part.op == "order"}
        if orders - {"O", "o"}:
            return f"there is no method for {min(orders - {'O', 'o'})}(...)"
        if orders and not any(entry.node and entry.node.op == "tends" for entry in self.facts):
            return "its sentence does not say to which limit the order term refers"
        is_infinite = [INFINITY in (side, negative(side)) for side in goal.args]
        if any(is_infinite) and not (goal.text == "==" and goal.args[0].op == "limit"):
            return "a side is infinite"
        return ""

    def problems(self) -> list[Problem]:
        """From the hypotheses alone, then with the definitions, then with the earlier links."""
        given = [entry for entry in self.facts if entry.role.is_given]
        everything = [entry for entry in self.facts if entry.role.is_given or self.judge.may_serve(entry)]
        near = [e for e in everything if e.role.is_given or abs(e.sentence.number - self.link.sentence.number) <= 2]
        goal = rounded(self.goal)
        found = [self.problem(goal, given, unfolds=False, is_narrow=True)]
        found += [self.problem(goal, facts, is_narrow=True) for facts in (given, near, everything)]
        found += [self.problem(goal, facts) for facts in (given, near, everything)]
        distinct = {(p.selection.goal, tuple(premise.node for premise in p.selection.premises)): p for p in found[::-1]}
        return [problem for problem in found if problem in distinct.values()]

    def prove(self, problem: Problem) -> Generator[Posed, Answer, Outcome | None]:
        for question in problem.questions:
            look = question.look
            is_untested = not look.passed and not look.failed and question.points != []
            if look.holds or (
                is_untested and question in (problem.exact, problem.informed) and not _hinges_on_unknowns(question)
            ):
                answer = yield from self.ask(question)
                if isinstance(answer, Verdict) and answer.outcome == "proved":
                    return Outcome("proved", answer.reason, question, answer)
        return None

    def without_points(self, problem: Problem) -> Inquiry:
        answer = yield from self.ask(problem.coarse)
        if isinstance(answer, Verdict) and answer.outcome == "proved":
            return Outcome("proved", answer.reason, problem.coarse, answer)
        is_empty = isinstance(answer, InputError) and "empty" in str(answer)
        reason = "the conditions contradict each other" if is_empty else "no point was found that meets the conditions"
        return Outcome("undecided", reason, problem.coarse)

    def diagnose(self, problems: list[Problem]) -> Inquiry:
        """A link with the same quantities on both sides is judged on its hypotheses and definitions alone."""
        fullest = problems[-1]
        if any(question.look.holds and not self.is_refuted(question) for question in fullest.questions):
            return self.unsettled(fullest)
        own = [problem for problem in problems if not problem.has_derived_premises]
        narrow = [problem for problem in own if problem.is_narrow]
        for problem in dict.fromkeys([*narrow[-1:], *own[-1:], *own[:1], fullest]):
            is_hiding_definitions = problem not in (*narrow[-1:], *own[-1:], fullest)
            if problem is fullest or not problem.exact.loose:
                outcome = yield from self.charge(problem, fullest, needs_edit=is_hiding_definitions)
                if outcome is not None:
                    return outcome
        return self.unsettled(fullest)

    def is_refuted(self, question: Question) -> bool:
        return _is(self.answers.get(question.posed), "refuted")

    def charge(
        self, problem: Problem, fullest: Problem, *, needs_edit: bool
    ) -> Generator[Posed, Answer, Outcome | None]:
        exact = problem.informed if self.is_refuted(problem.informed) else problem.exact
        guide = next((question for question in problem.questions if not question.loose and question.look.failed), exact)
        edit = yield from self.mend(guide)
        if edit is None and guide is not exact:
            edit = yield from self.mend(exact)
        for question in dict.fromkeys([exact, guide]):
            is_suspect = edit is not None or (not needs_edit and question is exact and _is_self_contained(question))
            if is_suspect and (question.look.failed or self.is_refuted(question)):
                refutation = yield from self.ask(question)
                if isinstance(refutation, Verdict) and refutation.outcome == "refuted":
                    tried = fullest.exact.sources if fullest.exact.look.failed else []
                    return (yield from self.accuse(Case(self.judge.context, question, edit, tried), refutation))
        return None

    def unsettled(self, problem: Problem) -> Outcome:
        for question in reversed(problem.questions):
            supported = self.answers.get(question.posed)
            if isinstance(supported, Verdict) and supported.outcome == "supported":
                return Outcome("supported", supported.reason, question, supported)
        exact = problem.exact
        answer = self.answers.get(exact.posed)
        if isinstance(answer, InputError):
            return Outcome("undecided", f"the prover cannot take it: {answer}", exact)
        if answer is not None and answer.outcome == "undecided":
            return Outcome("undecided", answer.reason, exact, answer)
        letters = {base_of(part.head) for part in exact.loose if part.op in NAMES}
        for entry in self.judge.context.mentions(letters, self.link)[:5]:
            if entry.node is None and entry.sign and entry.role.is_given and entry.order < self.link.order:
                return Outcome("undecided", f"it may need {entry.place}, where {entry.trouble}", exact)
        needed = ", ".join(describe(part)[:50] for part in (exact.loose or exact.unknowns)[:3])
        return Outcome(
            "undecided", f"it needs more than was found about {needed}" if needed else "no proof was found", exact
        )

    def mend(self, question: Question) -> Generator[Posed, Answer, Edit | None]:
        """The first small edit that is proved to make the link true."""
        is_equation = self.goal.text == "=="
        if _hinges_on_unknowns(question) or len(question.loose) > (3 if is_equation else 0) or _is_bare_name(question):
            return None
        problem = question.problem
        for edit in self.promising_edits(question):
            with suppress(InputError):
                mended = problem.with_goal(edit.goal).ask(question.reduce, question.detail)
                if mended is not None and _is((yield from self.ask(mended)), "proved"):
                    return edit
        return None

    def promising_edits(self, question: Question) -> list[Edit]:
        look, goal = question.look, question.problem.goal
        candidates = [*edits(goal), *rescaled(goal, _ratio(question))]
        if not look.failed:
            return _spread(candidates, goal)[:_MOST_ASKED_BLIND] if self.is_refuted(question) else []
        points = [*look.failed, *look.passed]
        promising = []
        for edit in candidates[: _MOST_SLOW_EDITS if is_slow(question.statement, points) else _MOST_EDITS]:
            statement = question.restated(edit.goal)
            if statement is not None and look_at(statement, points, is_quick=True).holds and not _is_vacuous(edit):
                promising.append((edit.kind != "direction", _slack(statement, points), len(promising), edit))
                if len(promising) == _MOST_ASKED * (1 if goal.text == "==" else 6):
                    break
        return [edit for *_, edit in sorted(promising)[:_MOST_ASKED]]

    def accuse(self, case: Case, refutation: Verdict) -> Inquiry:
        question = case.question
        is_undefined = "undefined" in refutation.reason and not (self.goal.has("limit") and not question.look.passed)
        doubt = "a side is undefined there" if is_undefined else self.other_base(question) or case.doubt()
        conditions, source = yield from self.save(case)
        if source is not None:
            doubt = f"it holds if what {source.place} says applies here"
        if not doubt:
            return Outcome("error", refutation.reason, question, refutation, case.edit, conditions)
        return Outcome("query", doubt, question, refutation, case.edit if not conditions else None, conditions)

    def other_base(self, question: Question) -> str:
        if r"\log" not in self.link.latex or not question.points:
            return ""
        for base in ("2", "10") if self.goal.text == "==" else ("2",):
            statement = question.restated(_in_base(question.problem.goal, number(base)))
            if statement is not None and look_at(statement, question.points).holds:
                return f"it seems to hold if logarithms are to base {base}"
        return ""

    def save(self, case: Case) -> Generator[Posed, Answer, tuple[tuple[Node, ...], Entry | None]]:
        """Conditions under which the link is proved: the document's own, from elsewhere, or else the usual ones."""
        question = case.question
        stated = [
            entry
            for entry in case.unused
            if entry.role.is_given and entry.node and entry.node.op in ("relation", "and")
        ]
        stated = [entry for entry in stated if entry.role is not Role.CASE or entry.sign != "=" or case.is_near(entry)]
        options = [((entry.node,), entry) for entry in stated if entry.node and quantities(entry.node) & case.names][
            :20
        ]
        if not question.look.fails_everywhere and not question.abstraction.arrays:
            names = [
                name
                for name in sorted(quantities(question.problem.selection.goal), key=describe)
                if name.op == "symbol"
            ]
            needed = tuple(self.problem(question.problem.goal, [], unfolds=False).exact.implied)
            usual = [needed] * bool(needed and not question.look.failed) + list(
                islice(missing_conditions(names), _MOST_CONDITIONS)
            )
            options += [(conditions, None) for conditions in usual]
        asked = 0
        for conditions, source in options:
            saved = question.given(*conditions)
            if asked <= _MOST_ASKED and (saved.look.holds or (saved.points is None and source is not None)):
                asked += 1
                if _is((yield from self.ask(saved)), "proved"):
                    return conditions, source
        return (), None

    def check_given(self) -> Inquiry:
        """A definition is not checked, except that what it calls a probability must not be negative."""
        goal = self.goal
        if (
            goal.op == "relation"
            and goal.text == "=="
            and goal.args[0].op == "P"
            and not goal.args[1].has("P", "order")
        ):
            given = [entry for entry in self.facts if entry.role.is_given]
            question = self.problem(relation(">=", goal.args[1], ZERO), given).exact
            if question.look.fails_everywhere and not question.unknowns:
                answer = yield from self.ask(question)
                if isinstance(answer, Verdict) and answer.outcome == "refuted":
                    outcome = yield from self.accuse(Case(self.judge.context, question, None, []), answer)
                    outcome.reason = f"this probability is negative: {outcome.reason}"
                    return outcome
        return Outcome("given", self.link.role.value if self.link.role is not Role.CASE else "a condition")


def _hinges_on_unknowns(question: Question) -> bool:
    return any(part in question.unknowns for part in question.loose)


def _is_self_contained(question: Question) -> bool:
    """Whether the same unknown parts stand on both sides, so that the step looks like plain algebra."""
    statement, unknowns = question.statement, set(question.abstraction.unknowns)
    if question.loose:
        return False
    if any(entry.role is Role.ASSERTED for entry in question.sources) and statement.text != "==":
        return False
    return statement.op != "relation" or statement.args[0].free & unknowns == statement.args[1].free & unknowns


def _is_bare_name(question: Question) -> bool:
    """As in x = 2y with nothing known of x: an edit would only restate it."""
    return any(side.op in ("symbol", "index") for side in question.statement.args) and bool(question.loose)


def _is_vacuous(edit: Edit) -> bool:
    left, right = edit.goal.args
    if edit.goal.text != "==" and edit.kind in ("sign", "exponent") and edit.new in (left, right):
        return True  # -x <= |y| and x² >= 0 mend nothing
    return (left == right and left.size < 6) or (edit.kind == "name" and (edit.goal.size < 12 or left == right))


def _spread(candidates: list[Edit], goal: Node) -> list[Edit]:
    """Edits to the right side, a few of each kind."""
    seen: dict[str, int] = {}
    ranked = []
    for edit in candidates:
        if edit.goal.args[0] == goal.args[0] and edit.kind not in ("name", "direction"):
            seen[edit.kind] = seen.get(edit.kind, 0) + 1
            ranked.append((seen[edit.kind], len(ranked), edit))
    return [edit for *_, edit in sorted(ranked, key=lambda rank: rank[:2])]


def _slack(statement: Node, points: list[Point]) -> float:
    """How loose an inequality is. The tightest mend is the likeliest to be what was meant."""
    total = 0.0
    for point in points[:12] if statement.op == "relation" and statement.text != "==" else ():
        with suppress(*UNDEFINED, NoValueError):
            left, right = (float(point.evaluate(side)) for side in statement.args)
            total += abs(left - right) / (abs(left) + abs(right))
    return total


def _ratio(question: Question) -> float:
    if question.statement.text != "==" or not question.look.failed:
        return 0.0
    try:
        left, right = (question.look.failed[0].evaluate(side) for side in question.statement.args)
        return left / right if abs(left / right) < 100 else 0.0
    except (*UNDEFINED, NoValueError):
        return 0.0


def _in_base(node: Node, base: Node) -> Node:
    node = node.map(lambda arg: _in_base(arg, base))
    return apply("log", node.args[0], base) if node.op == "function" and node.text == "log" else node
