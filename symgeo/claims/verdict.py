"""What was found out about a claim, and on what grounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from symgeo.claims.claim import Claim
from symgeo.terms import Term

Outcome = Literal["proved", "refuted", "supported", "undecided"]


@dataclass(frozen=True)
class Verdict:
    """Python cannot seal a constructor: by convention, and by a test, only the kernel makes a proved or refuted one."""

    claim: Claim
    outcome: Outcome
    reason: str
    assumes: tuple[str, ...] = ()
    witness: Mapping[str, Term] | None = None
    effort: Mapping[str, float] = field(default_factory=dict)
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        """Whether the claim met its author's expectation."""
        return self.outcome in (("proved", "supported") if self.claim.expect == "holds" else (self.claim.expect,))

    def record(self) -> dict[str, Any]:
        """The verdict as plain data, as `--json` prints it."""
        return {
            "id": self.claim.id,
            "statement": str(self.claim.statement),
            "where": [str(condition) for condition in self.claim.conditions],
            "source": self.claim.source,
            "verdict": self.outcome,
            "expect": self.claim.expect,
            "ok": self.ok,
            "assumes": list(self.assumes),
            "witness": None if self.witness is None else {name: str(value) for name, value in self.witness.items()},
            "reason": self.reason,
            "effort": dict(self.effort),
            "seconds": round(self.seconds, 3),
        }

    def __repr__(self) -> str:
        point = ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())
        return f"{self.outcome}{f' at {point}' if point else ''}: {self.reason}"

    def _repr_latex_(self) -> str:
        from symgeo.syntax.latex import verdict_latex

        return f"$\\displaystyle {verdict_latex(self)}$"
