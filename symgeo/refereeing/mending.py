"""Searches for what would put a failing link right. Floating point picks the candidates, and each must be proved."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symgeo.errors import InputError
from symgeo.refereeing.asking import Answers, Asking
from symgeo.refereeing.blame import Case
from symgeo.refereeing.conventions import definedness
from symgeo.refereeing.cues import Role
from symgeo.refereeing.edits import Edit, edits, missing_conditions, rescaled
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.evaluation import UNDEFINED, NoValueError, Point
from symgeo.refereeing.matching import canonical
from symgeo.refereeing.premises import quantities
from symgeo.refereeing.questions import Question
from symgeo.refereeing.screening import is_slow, look_at
from symgeo.syntax.latex_reading.tree import Node, apply, number
from symgeo.syntax.latex_reading.writing import describe

_MOST_EDITS, _MOST_SLOW_EDITS, _MOST_CONDITIONS, _MOST_FROM_THE_TEXT = 600, 80, 40, 20
_MOST_ASKED, _MOST_ASKED_BLIND = 2, 10  # sent to the prover, when floating point has and has not vetted them
Rescue = tuple[tuple[Node, ...], Entry | None]  # conditions, and where the document has them


def mend(question: Question, answers: Answers) -> Asking[Edit | None]:
    """The first small edit that is proved to make the link true."""
    most_loose = 3 if question.problem.goal.text == "==" else 0
    written = Counter(map(canonical, question.problem.selection.goal.walk()))
    may_cancel = most_loose and all(written[canonical(part)] > 1 for part in question.loose)
    if (question.hinges_on_unknowns and not may_cancel) or len(question.loose) > most_loose or _is_bare_name(question):
        return None
    if question.look.failed:
        candidates = _vetted(question)
    else:
        is_refuted = answers.known(question, "refuted") and not question.unknowns
        candidates = _spread(question.problem.goal) if is_refuted else []
    for edit in candidates:
        with suppress(InputError):
            mended = question.with_goal(edit.goal)
            if mended is not None and (yield from answers.seek(mended, "proved")):
                return edit
    return None


def _vetted(question: Question) -> list[Edit]:
    goal, points = question.problem.goal, [*question.look.failed, *question.look.passed]
    most = _MOST_SLOW_EDITS if is_slow(question.statement, points) else _MOST_EDITS
    promising: list[tuple[bool, float, int, Edit]] = []
    for edit in [*edits(goal)[:most], *rescaled(goal, _ratio(question))]:
        statement = question.restated(edit.goal)
        if statement is not None and look_at(statement, points, is_quick=True).holds and not _is_vacuous(edit):
            promising.append((edit.kind != "direction", _slack(statement, points), len(promising), edit))
            if len(promising) == _MOST_ASKED * (1 if goal.text == "==" else 6):
                break
    return [edit for *_, edit in sorted(promising)[:_MOST_ASKED]]


def _spread(goal: Node) -> list[Edit]:
    """Edits to the right side, a few of each kind."""
    seen: dict[str, int] = {}
    ranked: list[tuple[int, int, Edit]] = []
    for edit in edits(goal):
        if edit.goal.args[0] == goal.args[0] and edit.kind != "name":
            seen[edit.kind] = seen.get(edit.kind, 0) + 1
            ranked.append((seen[edit.kind], len(ranked), edit))
    return [edit for *_, edit in sorted(ranked, key=lambda rank: rank[:2])][:_MOST_ASKED_BLIND]


def _is_bare_name(question: Question) -> bool:
    """As in x = 2y with nothing known of x: an edit would only restate it."""
    return any(side.op in ("symbol", "index") for side in question.statement.args) and bool(question.loose)


def _is_vacuous(edit: Edit) -> bool:
    left, right = edit.goal.args
    if edit.goal.text != "==" and edit.kind in ("sign", "exponent") and edit.new in (left, right):
        return True  # -x <= |y| and x² >= 0 mend nothing
    return (left == right and left.size < 6) or (edit.kind == "name" and (edit.goal.size < 12 or left == right))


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
        ratio = float(left) / float(right)
        return ratio if abs(ratio) < 100 else 0.0
    except (*UNDEFINED, NoValueError):
        return 0.0


def rescue(case: Case, answers: Answers) -> Asking[Rescue]:
    """Conditions under which the link is proved: the document's own, from elsewhere, or else the usual ones."""
    asked = 0
    stated = list(islice(_from_the_text(case), _MOST_FROM_THE_TEXT))
    values = [option for option in stated if option[1] and option[1].defined and not option[1].value.free]
    for conditions, source in (*(option for option in stated if option not in values), *_usual(case.question), *values):
        saved = case.question.given(*conditions)
        if saved.seems_true or (saved.points is None and source is not None):
            if (yield from answers.seek(saved, "proved")):
                return conditions, source
            asked += 1
            if asked > _MOST_ASKED:
                break
    return (), None


def _from_the_text(case: Case) -> Iterator[Rescue]:
    for entry in case.unused:
        is_trial_value = entry.role is Role.CASE and entry.sign == "=" and not case.is_near(entry)
        if entry.node is None or entry.node.op not in ("relation", "and") or is_trial_value:
            continue
        if entry.role.is_given and quantities(entry.node) & case.names:
            yield (entry.node,), entry


def _usual(question: Question) -> list[Rescue]:
    if question.look.fails_everywhere:
        return []
    goal = question.problem.selection.goal
    names = [name for name in quantities(goal) if name.op == "symbol" and name not in question.abstraction.arrays]
    options = list(islice(missing_conditions(sorted(names, key=describe)), _MOST_CONDITIONS))
    if not question.look.failed and (needed := definedness(goal)):
        options.insert(0, tuple(needed))
    return [(conditions, None) for conditions in options]


def other_base(question: Question) -> str:
    """A base of the logarithm for which the link seems to hold."""
    goal = question.problem.goal
    if r"\log" not in question.problem.link.latex or not question.points:
        return ""
    for base in ("2", "10") if goal.text == "==" else ("2",):
        statement = question.restated(_in_base(goal, number(base)))
        if statement is not None and look_at(statement, question.points).holds:
            return base
    return ""


def _in_base(node: Node, base: Node) -> Node:
    node = node.map(lambda arg: _in_base(arg, base))
    return apply("log", node.args[0], base) if node.op == "function" and node.text == "log" else node
