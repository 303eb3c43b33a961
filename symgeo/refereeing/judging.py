"""Decides one link: proves it, or else finds out whether it is wrong."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.refereeing.abstraction import Detail
from symgeo.refereeing.asking import Answers, Asking, Outcome
from symgeo.refereeing.blame import Case
from symgeo.refereeing.context import Context
from symgeo.refereeing.cues import Role
from symgeo.refereeing.edits import likenesses, reversal
from symgeo.refereeing.entries import NAMES, Entry, base_of
from symgeo.refereeing.kinds import NUMBER, Kinds
from symgeo.refereeing.lemmas import bridges, further_premises
from symgeo.refereeing.mending import mend, other_base, rescue
from symgeo.refereeing.premises import Premise, quantities
from symgeo.refereeing.questions import Problem, Question
from symgeo.refereeing.rounding import rounded
from symgeo.refereeing.screening import look_at
from symgeo.refereeing.shannon import MOST_VARIABLES
from symgeo.syntax.latex_reading.tree import INFINITY, ZERO, Node, negative, relation, replaced
from symgeo.syntax.latex_reading.writing import describe

_LARGEST_GOAL = 600
_MOST_NEIGHBOURS = 3  # links, one edit away, that are tried when nothing else settles it
_MOST_ATTEMPTS = 4  # claims sent to the prover for the proof of one link


class Judge:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._alone: dict[Entry, Question | None] = {}

    def inquire(self, link: Entry, barred: Collection[Entry] = ()) -> Asking[Outcome]:
        """The `barred` links may not serve as premises."""
        if link.formula.mark == "skip":
            return Outcome("unread", "a note says to skip it")
        if link.node is None and link.role.is_given and link.sign:
            return Outcome("given", f"{link.role.value}, not read: {link.trouble}")
        if link.node is None:
            return Outcome("unread", link.trouble)
        try:
            return (yield from _Inquiry(self, link, link.node, barred).run())
        except InputError as error:
            return Outcome("undecided", str(error))
        except Exception as error:  # one link must not cost the rest of the paper
            return Outcome("undecided", f"the check failed with {type(error).__name__}: {error}"[:200])

    def may_serve(self, entry: Entry) -> bool:
        """An earlier link is no premise if it looks like a false identity, and of no use if it is plain algebra."""
        if entry.parts:
            return not any(map(self._is_suspect, entry.parts))
        question = self._by_itself(entry)
        return question is not None and not self._is_suspect(entry) and not question.seems_true

    def is_false_by_itself(self, entry: Entry) -> bool:
        """Whether it is an equation that is never defined, or fails with the same quantities on both sides."""
        with suppress(InputError):
            if entry.sign == "=" and (question := self._by_itself(entry)):
                exact = question.problem.exact
                is_undefined = any(look_at(needed, exact.points or ()).fails_everywhere for needed in exact.implied)
                return is_undefined or any(not way.loose and way.fails_at_a_glance for way in (question, exact))
        return False

    def _is_suspect(self, entry: Entry) -> bool:
        question = self._by_itself(entry)
        return question is None or (entry.sign == "=" and not question.loose and question.fails_at_a_glance)

    def _by_itself(self, entry: Entry) -> Question | None:
        if entry not in self._alone:
            self._alone[entry] = None
            if entry.node is not None and entry.node.op == "relation" and entry.node.size <= _LARGEST_GOAL:
                problem = Problem(entry, entry.node, Kinds(entry.vocabulary, entry.node), unfolds=False, is_narrow=True)
                with suppress(InputError):
                    self._alone[entry] = problem.coarse
        return self._alone[entry]


class _Inquiry:
    def __init__(self, judge: Judge, link: Entry, goal: Node, barred: Collection[Entry]) -> None:
        self.judge, self.link, self.goal, self.barred = judge, link, goal, barred
        self.answers = Answers()
        facts = judge.context.facts_at(link) if not link.role.is_given or _gives_a_probability(goal) else []
        facts = [entry for entry in facts if not any(part in barred for part in entry.parts or [entry])]
        # To say a thing again does not prove it.
        self.facts = [entry for entry in facts if entry.node != goal or entry.role.is_given or entry.order > link.order]
        self.given = [entry for entry in self.facts if entry.role.is_given]
        self.kinds = Kinds(link.vocabulary, goal, [entry.node for entry in self.facts if entry.node])

    def problem(self, goal: Node, facts: list[Entry], *, unfolds: bool = True, is_narrow: bool = False) -> Problem:
        return Problem(self.link, goal, self.kinds, facts, unfolds=unfolds, is_narrow=is_narrow)

    def run(self) -> Asking[Outcome]:
        if self.link.role.is_given:
            return (yield from self.check_given())
        for entry in self.given:
            if entry.node == self.goal:
                return Outcome("given", f"it repeats {entry.place}")
        if obstacle := self.obstacle():
            return Outcome("undecided", obstacle)
        problems = self.problems(self.goal)
        if outcome := (yield from self.prove(problems)):
            return outcome
        lemmas = yield from further_premises(self.judge.context, self.widest, self.show, self.barred)
        if lemmas and (outcome := (yield from self.prove(self.problems(self.goal, lemmas)))):
            return outcome
        if problems[0].coarse.has_no_points:
            return (yield from self.without_points(problems[0].coarse))
        outcome = yield from self.diagnose([problem for problem in problems if not problem.coarse.has_no_points])
        if outcome.status == "undecided":
            return (yield from self.by_a_neighbour(lemmas)) or (yield from self.against_an_earlier_link()) or outcome
        return outcome

    @cached_property
    def widest(self) -> Problem:
        return self.problem(self.goal, [e for e in self.facts if e.role.is_given or self.judge.may_serve(e)])

    def by_a_neighbour(self, lemmas: list[Entry]) -> Asking[Outcome | None]:
        """A link with unknown parts is in doubt if its reverse is proved, or the link with one part like another."""
        earlier = [entry.node for entry in self.widest.facts[:_MOST_NEIGHBOURS] if entry.node]
        for edit in islice(chain(reversal(self.goal), likenesses(self.goal, earlier)), _MOST_NEIGHBOURS):
            with suppress(InputError):
                proof = yield from self.prove(self.problems(edit.goal, lemmas))
                if proof is None or proof.question is None:
                    continue
                question = proof.question.with_goal(self.goal) or self.problem(self.goal, self.given).coarse
                if refutation := (yield from self.answers.seek(question, "refuted")):
                    doubt = "it may rest on something that was not found, but with one change it is proved"
                    return Outcome("query", doubt, question, refutation, edit)
        return None

    def against_an_earlier_link(self) -> Asking[Outcome | None]:
        """After L = A, the link L = B is in doubt if one small edit to B is proved to give A."""
        for entry, known, wanted in islice(bridges(self.widest), _MOST_NEIGHBOURS):
            if self.goal.text != "==" and wanted != self.goal.args[1]:
                continue  # many things may have the same bound
            with suppress(InputError):
                step = self.problem(relation("==", known, wanted), self.given, unfolds=False, is_narrow=True)
                question = next((q for q in step.questions if q.fails_at_a_glance and not q.loose), None)
                edit = (yield from mend(question, self.answers)) if question and wanted.size > 3 else None
                refutation = (yield from self.answers.seek(question, "refuted")) if question and edit else None
                if edit and refutation:
                    mended = edit._replace(goal=replaced(self.goal, wanted, edit.goal.args[1]))
                    is_proved = edit.goal.args[0] == known and "=" in self.goal.text
                    doubt = f"it does not agree with {entry.place}, though either may be the one that is wrong"
                    return Outcome("query", doubt, question, refutation, mended if is_proved else None)
        return None

    def prove(self, problems: list[Problem]) -> Asking[Outcome | None]:
        for question in islice(self.worth_asking(problems), _MOST_ATTEMPTS):
            if verdict := (yield from self.answers.seek(question, "proved")):
                return Outcome("proved", verdict.reason, question, verdict)
        return None

    def show(self, step: Node) -> Asking[Entry | None]:
        """A step on the way to the link, if it is proved from the hypotheses."""
        with suppress(InputError):
            for unfolds in (False, True):
                for question in self.problem(step, self.given, unfolds=unfolds, is_narrow=True).questions:
                    question = question.pruned
                    if question.seems_true and (verdict := (yield from self.answers.seek(question, "proved"))):
                        caveats = [*verdict.assumes, *question.caveats, *question.implied_texts]
                        shown = replace(self.link, node=step, role=Role.SHOWN, sign="", general={}, is_link=False)
                        return replace(shown, grounds=question.sources, caveats=caveats)
        return None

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

    def problems(self, goal: Node, lemmas: Sequence[Entry] = ()) -> list[Problem]:
        """From the hypotheses alone, then with the definitions, then with one earlier link, then with all."""
        everything = [*lemmas, *self.widest.facts]
        given = [entry for entry in everything if entry.role.is_given]
        near = [
            e
            for e in everything
            if e.role.is_given or e in lemmas or abs(e.sentence.number - self.link.sentence.number) <= 2
        ]
        goal = rounded(goal)
        found = [self.problem(goal, given, unfolds=False, is_narrow=True)]
        found += [self.problem(goal, facts, is_narrow=True) for facts in (given, near, everything)]
        found += [self.problem(goal, given), self.problem(goal, near, unfolds=False)]
        found += [self.problem(goal, facts) for facts in (near, everything)]
        sides = [quantities(side) for side in goal.args]
        needed = sides[0] ^ sides[1]
        costly = [entry for entry in everything if entry.node and Premise(entry.node, (entry,)).is_costly]
        nearest = (e for e in costly if e.node and e not in lemmas and needed and needed <= quantities(e.node))
        ranges = [entry for entry in everything if entry in lemmas or entry not in costly]
        found[2:2] = [self.problem(goal, [entry, *ranges], unfolds=False) for entry in islice(nearest, 2)]
        distinct = {(p.selection.goal, tuple(premise.node for premise in p.selection.premises)): p for p in found[::-1]}
        return [problem for problem in found if problem in distinct.values()]

    def worth_asking(self, problems: list[Problem]) -> Iterator[Question]:
        """More premises do not help a statement that seemed true without them, nor a search that ran out of time."""
        seemed_true: set[Node] = set()
        is_costly = False
        for whole in (question for problem in problems for question in problem.questions):
            is_plain = whole.is_coarse and not whole.statement.has("shannon")
            if is_costly and not is_plain:
                continue
            for question in () if whole.statement in seemed_true else dict.fromkeys([whole.pruned, whole]):
                if question.statement in seemed_true or not _may_be_provable(question):
                    continue
                yield question
                answer = self.answers.to(question)
                is_costly = is_costly or (isinstance(answer, Verdict) and answer.timed_out)
                if question.seems_true and not self.answers.known(question, "refuted"):
                    seemed_true.add(question.statement)

    def without_points(self, question: Question) -> Asking[Outcome]:
        if verdict := (yield from self.answers.seek(question, "proved")):
            return Outcome("proved", verdict.reason, question, verdict)
        answer = self.answers.to(question)
        is_empty = isinstance(answer, InputError) and "empty" in str(answer)
        reason = "the conditions contradict each other" if is_empty else "no point was found that meets the conditions"
        return Outcome("undecided", reason, question)

    def diagnose(self, problems: list[Problem]) -> Asking[Outcome]:
        """A link with the same quantities on both sides is judged on its hypotheses and definitions alone."""
        fullest = problems[-1]
        if any(question.seems_true and not self.answers.known(question, "refuted") for question in fullest.questions):
            return self.unsettled(fullest)
        own = [problem for problem in problems if not problem.has_derived_premises]
        narrow = [problem for problem in own if problem.is_narrow]
        for problem in dict.fromkeys([*narrow[-1:], *own[-1:], *own[:1], fullest]):
            is_hiding_definitions = problem not in (*narrow[-1:], *own[-1:], fullest)
            if problem is fullest or not self.faithful(problem).loose:
                outcome = yield from self.charge(problem, fullest, needs_edit=is_hiding_definitions)
                if outcome is not None:
                    return outcome
        return self.unsettled(fullest)

    def faithful(self, problem: Problem) -> Question:
        return problem.informed if self.answers.known(problem.informed, "refuted") else problem.exact

    def charge(self, problem: Problem, fullest: Problem, *, needs_edit: bool) -> Asking[Outcome | None]:
        """A refutation counts if the link looks like plain algebra, or if a small edit mends it."""
        answers = self.answers
        exact = self.faithful(problem)
        guide = next((question for question in problem.questions if not question.loose and question.look.failed), exact)
        edit = yield from mend(guide, answers)
        if edit is None and guide is not exact:
            edit = yield from mend(exact, answers)
        if edit is None and (needs_edit or not _is_self_contained(exact)):
            return None
        for question in dict.fromkeys([exact, guide] if edit else [exact]):
            seems_false = question.look.failed or answers.known(question, "refuted")
            if seems_false and (refutation := (yield from answers.seek(question, "refuted"))):
                tried = fullest.exact.sources if fullest.exact.look.failed else []
                return (yield from self.accuse(Case(self.judge.context, question, edit, tried), refutation))
        return None

    def accuse(self, case: Case, refutation: Verdict) -> Asking[Outcome]:
        question = case.question
        conditions, source = yield from rescue(case, self.answers)
        is_divergent = self.goal.has("limit") and not question.look.passed
        if source is not None:
            doubt = f"it holds if what {source.place} says applies here"
        elif "undefined" in refutation.reason and not is_divergent:
            doubt = "a side is undefined there"
        elif base := other_base(question):
            doubt = f"it seems to hold if logarithms are to base {base}"
        else:
            doubt = case.doubt(holds_on_a_range=bool(conditions))
        if not doubt:
            return Outcome("error", refutation.reason, question, refutation, case.edit, conditions)
        return Outcome("query", doubt, question, refutation, None if conditions else case.edit, conditions)

    def unsettled(self, problem: Problem) -> Outcome:
        for question in reversed(problem.questions):
            if verdict := self.answers.known(question, "supported"):
                return Outcome("supported", verdict.reason, question, verdict)
        exact = problem.exact
        if isinstance(answer := self.answers.to(exact), InputError):
            return Outcome("undecided", f"the prover cannot take it: {answer}", exact)
        if verdict := self.answers.known(exact, "undecided"):
            return Outcome("undecided", verdict.reason, exact, verdict)
        letters = {base_of(part.head) for part in exact.loose if part.op in NAMES}
        for entry in self.judge.context.mentions(letters, self.link)[:5]:
            if entry.node is None and entry.sign and entry.role.is_given and entry.order < self.link.order:
                return Outcome("undecided", f"it may need {entry.place}, where {entry.trouble}", exact)
        needed = ", ".join(describe(part)[:50] for part in (exact.loose or exact.unknowns)[:3])
        reason = f"it needs more than was found about {needed}" if needed else "no proof was found"
        return Outcome("undecided", reason, exact)

    def check_given(self) -> Asking[Outcome]:
        """A definition is not checked, except that what it calls a probability must not be negative."""
        if _gives_a_probability(self.goal):
            question = self.problem(relation(">=", self.goal.args[1], ZERO), self.given).exact
            is_negative = question.look.fails_everywhere and not question.unknowns
            if is_negative and (refutation := (yield from self.answers.seek(question, "refuted"))):
                outcome = yield from self.accuse(Case(self.judge.context, question, None, []), refutation)
                outcome.reason = f"this probability is negative: {outcome.reason}"
                return outcome
        return Outcome("given", self.link.role.value)


def _gives_a_probability(goal: Node) -> bool:
    return goal.op == "relation" and goal.text == "==" and goal.args[0].op == "P" and not goal.args[1].has("P", "order")


def _may_be_provable(question: Question) -> bool:
    if question.fails_at_a_glance:
        return False
    look, problem = question.look, question.problem
    is_untested = not look.passed and not look.failed and not question.has_no_points
    is_faithful = question in (problem.exact, problem.informed)
    if question.statement.has("shannon"):
        return (
            len(question.statement.free.union(*(condition.free for condition in question.conditions))) <= MOST_VARIABLES
        )
    numbers = [x for x in question.loose if x.op in ("symbol", "index") and problem.kinds.of(x) == NUMBER]
    if question.detail is Detail.INFORMED and not problem.kinds.functions.issuperset(numbers):
        return False
    return look.holds or (is_untested and is_faithful and not question.hinges_on_unknowns)


def _is_self_contained(question: Question) -> bool:
    """Whether the same unknown parts stand on both sides, so that the step looks like plain algebra."""
    statement, unknowns = question.statement, set(question.abstraction.unknowns)
    if question.loose or statement.has("shannon"):
        return False
    if any(not entry.role.is_given for entry in question.sources) and statement.text != "==":
        return False
    return statement.op != "relation" or statement.args[0].free & unknowns == statement.args[1].free & unknowns
