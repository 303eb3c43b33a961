"""Referees a whole document."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from symgeo.claims.claim import Claim
from symgeo.errors import InputError
from symgeo.refereeing.asking import Answer, Asking, Outcome
from symgeo.refereeing.context import Context
from symgeo.refereeing.entries import Entry
from symgeo.refereeing.expansion import Expander
from symgeo.refereeing.judging import Judge
from symgeo.refereeing.links import FINDINGS, Link, link_of
from symgeo.refereeing.notes import Notes
from symgeo.refereeing.outline import Outline
from symgeo.refereeing.posed import Posed
from symgeo.refereeing.reading import read_entries
from symgeo.refereeing.sources import Sources
from symgeo.running import runner
from symgeo.running.store import FOLDER, Store

TIMEOUT = 3.0
_DEPTH = 2
PathLike = str | os.PathLike[str]
Prover = Callable[[Sequence[Posed]], Mapping[Posed, Answer]]


def referee(
    path: PathLike,
    *,
    notes: PathLike | None = None,
    allow: Iterable[PathLike] = (),
    timeout: float = TIMEOUT,
    jobs: int | None = None,
) -> list[Link]:
    """The links of a LaTeX or Markdown document, in order, each with its status.

    `notes` is a file of notes, and `allow` lists further folders that the document may input from.
    `timeout` is in seconds for each claim, and `jobs` is the number of processes.
    """
    context, _ = read_document(Path(path), notes=Path(notes) if notes else None, allow=map(Path, allow))
    return judge_links(context, new_prover(store=Path(path).parent / FOLDER, timeout=timeout, jobs=jobs))


def read_document(path: Path, *, notes: Path | None = None, allow: Iterable[Path] = ()) -> tuple[Context, list[str]]:
    """The document's entries, and warnings about what was not read."""
    sources, given = Sources(path, allow), Notes.read(notes) if notes else Notes()
    expander = Expander(sources, given)
    tokens = expander.run()
    given.check_all_placed()
    outline = Outline(tokens, expander.theorems)
    context = Context(outline, read_entries(outline))
    if not context.links and not sources.warnings:
        sources.warnings.append(f"{path}:1: warning: no display was found, nor any relation in a theorem or a proof")
    return context, sources.warnings


def new_prover(
    *,
    store: Path | None = None,
    fresh: bool = False,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
) -> Prover:
    """Decides each distinct claim once, by a brief search. `store` is the folder for certificates."""
    runner.check_options(timeout, 0, jobs)
    answers: dict[Posed, Answer] = {}

    def decide(questions: Sequence[Posed]) -> Mapping[Posed, Answer]:
        claims = {}
        for posed in dict.fromkeys(posed for posed in questions if posed not in answers):
            try:
                claims[Claim("link", posed.statement, where=posed.where, integer=posed.integer)] = posed
            except InputError as error:
                answers[posed] = InputError(str(error).removeprefix("claim 'link': "))
        kept = Store(dict.fromkeys(claims, store) if store else {}, fresh=fresh)
        results = runner.results(list(claims), timeout=timeout, jobs=jobs, store=kept, depth=_DEPTH)
        with closing(results) as stream:
            answers.update((claims[claim], result) for claim, result in stream)
        return answers

    return decide


def judge_links(
    context: Context,
    prover: Prover,
    chosen: Iterable[Entry] | None = None,
    *,
    settled: Callable[[int], None] | None = None,
) -> list[Link]:
    """All the inquiries go forward together, so that each round of claims can be decided in parallel.

    `settled` is called with 1 as each link is finished.
    """
    judge = Judge(context)
    entries = context.links if chosen is None else list(chosen)
    outcomes = _conclude({entry: judge.inquire(entry) for entry in entries}, prover, settled)
    # A link is judged again without a premise that is in doubt, and a false identity without any that is not proved.
    doubted = {entry for entry, outcome in outcomes.items() if outcome.status in FINDINGS}
    unproved = {entry for entry, outcome in outcomes.items() if outcome.status not in ("proved", "given")}
    again = {}
    for entry, outcome in outcomes.items():
        premises = _premises(outcome) if outcome.status in ("proved", "supported") else set()
        barred = unproved if premises & unproved and entry.is_chained and judge.is_false_by_itself(entry) else doubted
        if premises & barred:
            again[entry] = judge.inquire(entry, barred)
    outcomes |= _conclude(again, prover)
    _withdraw_unsound(outcomes)
    statuses = {entry: outcome.status for entry, outcome in outcomes.items()}
    return [link_of(entry, outcomes[entry], statuses) for entry in entries]


def _conclude(
    inquiries: Mapping[Entry, Asking[Outcome]], prover: Prover, settled: Callable[[int], None] | None = None
) -> dict[Entry, Outcome]:
    outcomes: dict[Entry, Outcome] = {}
    replies: dict[Entry, Answer | None] = dict.fromkeys(inquiries)
    while replies:
        waiting = {}
        for entry, reply in replies.items():
            try:
                waiting[entry] = next(inquiries[entry]) if reply is None else inquiries[entry].send(reply)
            except StopIteration as end:
                outcomes[entry] = end.value
                if settled:
                    settled(1)
        answers = prover(list(waiting.values()))
        replies = {entry: answers[posed] for entry, posed in waiting.items()}
    return outcomes


def _premises(outcome: Outcome) -> set[Entry]:
    sources = outcome.question.sources if outcome.question else []
    return {part for source in sources for part in source.parts or [source]}


def _withdraw_unsound(outcomes: dict[Entry, Outcome]) -> None:
    """A proof falls with a premise that is in doubt. A theorem is no better proved than the steps of its proof."""
    tainted = {entry for entry, outcome in outcomes.items() if outcome.status in FINDINGS}
    for entry in sorted(outcomes, key=lambda entry: (entry.scope.kind == "theorem", entry.order)):
        outcome = outcomes[entry]
        premises = _premises(outcome) if outcome.status in ("proved", "supported") else set()
        for premise in sorted(premises, key=lambda premise: premise.order):
            status = (
                outcomes[premise].status if premise in outcomes else "given" if premise.role.is_given else "not checked"
            )
            if premise in tainted or (premise.order > entry.order and status not in ("proved", "given")):
                tainted |= {entry} if premise in tainted else set()
                standing = "in doubt" if premise in tainted else status
                reason = f"it follows from {premise.place}, which is {standing}"
                outcomes[entry] = Outcome("undecided", reason, outcome.question)
                break
