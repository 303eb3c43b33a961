"""How the referee talks to the prover: a generator yields each claim that it needs decided, and is sent the answer."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.refereeing.edits import Edit
from symgeo.refereeing.posed import Posed
from symgeo.refereeing.questions import Question
from symgeo.syntax.latex_reading.tree import Node

Result = TypeVar("Result")
Answer = Verdict | InputError
Asking = Generator[Posed, Answer, Result]


@dataclass
class Outcome:
    status: str
    reason: str
    question: Question | None = None
    verdict: Verdict | None = None
    edit: Edit | None = None  # proved to mend the link
    conditions: tuple[Node, ...] = ()  # proved to save it


class Answers:
    """What the prover has said about one link."""

    def __init__(self) -> None:
        self._answers: dict[Posed, Answer] = {}

    def to(self, question: Question) -> Answer | None:
        return self._answers.get(question.posed)

    def known(self, question: Question, outcome: str) -> Verdict | None:
        """The verdict, if the question has been asked and had this outcome."""
        answer = self.to(question)
        return answer if isinstance(answer, Verdict) and answer.outcome == outcome else None

    def seek(self, question: Question, outcome: str) -> Asking[Verdict | None]:
        if question.posed not in self._answers:
            self._answers[question.posed] = yield question.posed
        return self.known(question, outcome)
