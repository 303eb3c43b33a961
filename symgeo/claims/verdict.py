"""What was found out about a claim, and on what grounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import symgeo
from symgeo.claims.claim import Claim
from symgeo.syntax.propositions import verdict_latex, witness_text
from symgeo.terms import Term

Outcome = Literal["proved", "refuted", "supported", "undecided"]


class Comparison(NamedTuple):
    """The two sides of one relation at one point of an experiment. `relation` indexes the statement's conjuncts."""

    point: Mapping[str, float]
    relation: int
    left: float
    right: float
    tolerance: float


@dataclass(frozen=True)
class Verdict:
    """Python cannot seal a constructor: by convention, and by a test, only the kernel makes a proved or refuted one.

    Such a verdict has the JSON text that the kernel checked as its `certificate`, which
    `symgeo.kernel.certificates.read_certificate` turns into rules and arguments. `steps` are the verdicts of the
    claim's steps, and `seconds` is CPU time. An experiment's `measurements` are the first that it made. `sides`
    are the values, for a reader, of the relation that fails at the witness.
    """

    claim: Claim
    outcome: Outcome
    reason: str
    assumes: tuple[str, ...] = ()
    witness: Mapping[str, Term] | None = None
    effort: Mapping[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    replayed: bool = False
    timed_out: bool = False
    certificate: str | None = None
    measurements: tuple[Comparison, ...] = ()
    steps: tuple["Verdict", ...] = ()
    sides: tuple[str, str] | None = None

    @property
    def ok(self) -> bool:
        """Whether the claim met its author's expectation."""
        return self.outcome in (("proved", "supported") if self.claim.expect == "holds" else (self.claim.expect,))

    def record(self) -> dict[str, Any]:
        """The verdict as plain data, as `--json` prints it."""
        return {
            "id": self.claim.id,
            "statement": str(self.claim.statement),
            "where": self.claim.domain_text,
            "source": self.claim.source,
            "verdict": self.outcome,
            "expect": self.claim.expect,
            "ok": self.ok,
            "assumes": list(self.assumes),
            "witness": None if self.witness is None else {name: str(value) for name, value in self.witness.items()},
            "sides": self.sides and list(self.sides),
            "reason": self.reason,
            "effort": dict(self.effort),
            "seconds": round(self.seconds, 3),
            "replayed": self.replayed,
            "timed_out": self.timed_out,
            "uses": [use.lemma.id for use in self.claim.uses if isinstance(use.lemma, Claim)],
            "steps": [step.record() for step in self.steps],
        }

    def __repr__(self) -> str:
        point = witness_text(self.witness or {})
        return f"{self.outcome}{f' at {point}' if point else ''}: {self.reason}"

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {verdict_latex(self)}$"

    def _repr_markdown_(self) -> str:
        # Through the lazy public name, since explanations are built far above this layer.
        return str(symgeo.explain(self)._repr_markdown_())
